//! Writing pairs.

use std::io::Write;

use lexometry_base::{Result, TableFormat, escape, row};
use lexometry_language::Language;

/// Writes the header `source`, `target` and then a pair a line.
pub fn write_tsv(out: impl Write, pairs: impl IntoIterator<Item = (String, String)>) -> Result<()> {
    let rows = pairs
        .into_iter()
        .map(|(source, target)| row![source, target]);
    TableFormat::Tsv.write(out, &["source", "target"], rows)
}

/// Writes TMX 1.4b.
pub fn write_tmx(
    mut out: impl Write,
    [from, to]: [&Language; 2],
    pairs: impl IntoIterator<Item = (String, String)>,
) -> Result<()> {
    let version = env!("CARGO_PKG_VERSION");
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(out, r#"<tmx version="1.4">"#)?;
    write!(
        out,
        r#"<header creationtool="Lexometry" creationtoolversion="{version}" "#
    )?;
    write!(
        out,
        r#"segtype="sentence" o-tmf="none" adminlang="en" srclang="{from}" "#
    )?;
    writeln!(out, "datatype=\"plaintext\"/>\n<body>")?;
    for (source, target) in pairs {
        writeln!(out, "<tu>")?;
        for (language, text) in [(from, source), (to, target)] {
            let text = escape::xml(&text);
            writeln!(
                out,
                r#"  <tuv xml:lang="{language}"><seg>{text}</seg></tuv>"#
            )?;
        }
        writeln!(out, "</tu>")?;
    }
    writeln!(out, "</body>\n</tmx>")?;
    Ok(out.flush()?)
}
