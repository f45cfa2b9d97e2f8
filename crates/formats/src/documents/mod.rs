//! The readers of monolingual formats.

#[cfg(any(feature = "docx", feature = "epub"))]
mod archive;
mod conllu;
mod cuts;
#[cfg(feature = "docx")]
mod docx;
#[cfg(feature = "epub")]
mod epub;
mod file;
mod flow;
#[cfg(feature = "html")]
mod html;
mod json;
mod lines;
#[cfg(feature = "markdown")]
mod markdown;
mod paragraph;
#[cfg(feature = "parquet")]
mod parquet;
mod prose;
mod records;
mod side;
mod subtitles;
mod tei;
mod vrt;
mod xml;

use std::path::{Path, PathBuf};

use file::{Carried, File};
use lexometry_base::{
    Contents, Encoding, Error, Monitor, Piece, Result, Source, Text, table::Quoting,
};
use lexometry_language::Language;
pub use lines::Tagged;
pub use prose::read_prose;

use crate::{Format, Sink, Skipping, declared};

/// What the readers may be told.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DocumentOptions {
    /// The encoding of files without a byte-order mark, if it is not what they declare or UTF-8.
    pub encoding: Option<Encoding>,
    /// The language, which picks the side of a bitext.
    pub language: Option<Language>,
    /// The field or column that holds the text of a record, if it is not `text`.
    pub text_field: Option<String>,
    /// The names of a VRT file's columns, in place of those that it declares.
    pub columns: Option<Vec<String>>,
    /// Whether the cells of TSV are quoted.
    pub quoting: Quoting,
    /// Whether a blank line is an empty segment, as on one side of a bitext.
    pub line_for_line: bool,
    /// What is done about bad records, and where all that is left out is noted.
    pub skipping: Skipping,
    /// Hears of progress through a long file.
    pub progress: Monitor,
    /// The most bytes of a file that may be held at once, if memory is short.
    pub max_bytes_at_once: Option<usize>,
}

/// Reports one file's documents to `sink`, with `attributes` and `file` on every segment. An empty
/// file is one empty document.
///
/// Prose, the line formats, CoNLL-U, VRT and Parquet are read a few megabytes at a time. So are
/// tables and JSON, given [`max_bytes_at_once`](DocumentOptions::max_bytes_at_once).
///
/// # Errors
/// Besides faults in the file, if the format needs a cargo feature that is off.
pub fn read_documents(
    source: Source,
    format: Format,
    attributes: &[(&str, String)],
    options: &DocumentOptions,
    sink: &mut dyn Sink,
) -> Result<()> {
    let path = source.file().map(Path::to_owned);
    let size = path
        .as_ref()
        .and_then(|it| it.metadata().ok())
        .map_or(0, |it| it.len() as usize);
    let mut pieces = source
        .open()?
        .max_bytes(options.max_bytes_at_once.unwrap_or(usize::MAX));
    let mut carried = Carried::default();
    let mut read = |mut piece: Piece, binary, carried: &mut Carried| {
        piece.text = piece.text.with_quoting(options.quoting);
        let mut file = File::new(&piece, attributes, options, sink, carried);
        read_file(&mut file, format, binary)?;
        if piece.is_last {
            file.document();
        }
        Ok(())
    };
    if matches!(format, Format::Docx | Format::Epub | Format::Parquet) {
        let text = Text::new(&pieces.head().name, "");
        let is_plain = |path: &PathBuf| format == Format::Parquet && is_parquet(path);
        let binary = match path.filter(|path| !pieces.is_short() && is_plain(path)) {
            Some(path) => Binary::File(path),
            None => Binary::Bytes(pieces.into_contents()?),
        };
        return read(text.into(), Some(binary), &mut carried);
    }
    let cut = |it: &Carried| cuts::of(format, options.max_bytes_at_once.is_some(), it.is_in_array);
    if cut(&carried).is_none() {
        let text = declared::decode(pieces.into_contents()?, format, options.encoding)?;
        return read(text.into(), None, &mut carried);
    }
    let encoding = declared::encoding(pieces.head(), format, options.encoding)?;
    while let Some(piece) = pieces.next_piece(encoding, |text| cut(&carried)?(text))? {
        let done = piece.start.bytes + piece.text.raw().len();
        carried.size = done.max(size);
        read(piece, None, &mut carried)?;
        if done > 1 << 20 {
            options.progress.report("reading", done, carried.size)?;
        }
    }
    Ok(())
}

/// A file in a format that is not text.
#[cfg_attr(not(feature = "parquet"), allow(dead_code))]
enum Binary {
    Bytes(Contents),
    /// A large one, whose parts are read as they are needed.
    File(PathBuf),
}

/// Whether a path is that of a regular file that begins as Parquet does, and so is not packed.
fn is_parquet(path: &Path) -> bool {
    let mut start = [0; 4];
    let read = |mut file: std::fs::File| std::io::Read::read_exact(&mut file, &mut start);
    path.is_file() && std::fs::File::open(path).and_then(read).is_ok() && start == *b"PAR1"
}

/// `binary` has the bytes of a format that is not text.
fn read_file(file: &mut File, format: Format, binary: Option<Binary>) -> Result<()> {
    let options = file.options;
    let field = options.text_field.as_deref().unwrap_or("text");
    if let Some(layout) = format.bitext_layout() {
        return side::read(file, layout);
    }
    match (format, binary) {
        (Format::Text, _) => {
            prose::read_piece(file.text.raw(), file.start, true, file.document());
            Ok(())
        }
        (Format::Lines | Format::Tokens | Format::Tagged, _) => {
            lines::read(file, format, options.line_for_line)
        }
        (Format::Conllu, _) => conllu::read(file),
        (Format::Vrt, _) => vrt::read(file, options.columns.as_deref()),
        (Format::Xml, _) => xml::read(file),
        (Format::Jsonl, _) => json::read_lines(file, field),
        (Format::Json, _) => json::read(file, field),
        (Format::Csv, _) => records::read_table(file, field),
        (Format::Subtitles, _) => subtitles::read(file),
        #[cfg(feature = "html")]
        (Format::Html, _) => html::read(file),
        #[cfg(feature = "markdown")]
        (Format::Markdown, _) => markdown::read(file),
        #[cfg(feature = "docx")]
        (Format::Docx, Some(Binary::Bytes(contents))) => docx::read(file, &contents),
        #[cfg(feature = "epub")]
        (Format::Epub, Some(Binary::Bytes(contents))) => epub::read(file, &contents),
        #[cfg(feature = "parquet")]
        (Format::Parquet, Some(binary)) => parquet::read(file, binary, field),
        // Each of those features is named after its format.
        _ => Err(Error::needs_feature("this file", format.name()).in_file(file.text.name())),
    }
}
