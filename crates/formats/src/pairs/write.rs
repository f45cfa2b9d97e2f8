//! Writing pairs.

use std::io::Write;

use lexometry_base::{
    Result, TableFormat, Text, escape, row,
    table::{Quoting, Sheet},
};
use lexometry_language::Language;

use super::{TextPair, tmx::OWN_PROPERTIES};

/// The attributes that TMX gives to `<tu>` itself. Any other is a property.
const UNIT_ATTRIBUTES: [&str; 12] = [
    "tuid",
    "o-encoding",
    "datatype",
    "usagecount",
    "lastusagedate",
    "creationtool",
    "creationtoolversion",
    "creationdate",
    "creationid",
    "changedate",
    "changeid",
    "segtype",
];

/// Writes the header `source`, `target` and then a pair a line. Cells are quoted only if the pairs'
/// own quotation marks would otherwise be taken for quoting.
pub fn write_tsv(
    mut out: impl Write,
    pairs: impl IntoIterator<Item = (String, String)>,
) -> Result<()> {
    let rows = pairs
        .into_iter()
        .map(|(source, target)| row![source, target]);
    let mut plain = Vec::new();
    TableFormat::Tsv.write(&mut plain, &["source", "target"], rows)?;
    let plain = String::from_utf8_lossy(&plain);
    if reads_back(&plain)? {
        out.write_all(plain.as_bytes())?;
    } else {
        for line in plain.lines() {
            writeln!(
                out,
                "\"{}\"",
                line.replace('"', "\"\"").replace('\t', "\"\t\"")
            )?;
        }
    }
    Ok(out.flush()?)
}

fn reads_back(tsv: &str) -> Result<bool> {
    if !tsv.contains("\"\"") {
        return Ok(true);
    }
    let text = Text::new("pairs.tsv", tsv);
    let unquoted = text.clone().with_quoting(Quoting::Never);
    let (read, meant) = (Sheet::parse(&text)?, Sheet::parse(&unquoted)?);
    let mut rows = read.rows().iter().zip(meant.rows());
    Ok(rows.all(|(read, meant)| read.cells().eq(meant.cells())))
}

/// Writes TMX 1.4b, with each pair's attributes on its unit.
pub fn write_tmx<'a>(
    mut out: impl Write,
    [from, to]: [&Language; 2],
    pairs: impl IntoIterator<Item = TextPair<'a>>,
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
    for pair in pairs {
        start_unit(&mut out, &pair.attributes)?;
        for (language, text) in [from, to].iter().zip(&pair.sides) {
            let text = escape::xml(text);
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

fn start_unit(mut out: impl Write, attributes: &[(String, String)]) -> Result<()> {
    let escaped = attributes
        .iter()
        .map(|(name, value)| (escape::xml(name), escape::xml(value)));
    let (own, properties): (Vec<_>, Vec<_>) =
        escaped.partition(|(name, _)| UNIT_ATTRIBUTES.contains(&name.as_str()));
    write!(out, "<tu")?;
    for (name, value) in own {
        write!(out, r#" {name}="{value}""#)?;
    }
    writeln!(out, ">")?;
    for (name, value) in properties {
        let prefix = if OWN_PROPERTIES.contains(&name.as_str()) {
            "x-"
        } else {
            ""
        };
        match name.as_str() {
            "note" => writeln!(out, "  <note>{value}</note>")?,
            _ => writeln!(out, r#"  <prop type="{prefix}{name}">{value}</prop>"#)?,
        }
    }
    Ok(())
}
