//! The readers of monolingual formats.

#[cfg(any(feature = "docx", feature = "epub"))]
mod archive;
#[cfg(any(feature = "docx", feature = "epub", feature = "parquet"))]
mod binary;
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

use file::{Carried, File};
use lexometry_base::{Encoding, Error, Monitor, Result, Source, table::Quoting};
use lexometry_language::Language;
pub use lines::Tagged;
pub use prose::read_prose;

use crate::{Format, Sink, Skipping, declared};

/// The most columns, or attributes of tokens, since each layer takes memory for every token.
const MAX_COLUMNS: usize = 256;

/// A file of up to this size is read without a report of progress.
const UNREPORTED_BYTES: usize = 1 << 20;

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

impl DocumentOptions {
    fn field(&self) -> &str {
        self.text_field.as_deref().unwrap_or("text")
    }

    fn max_bytes(&self) -> usize {
        self.max_bytes_at_once.unwrap_or(usize::MAX)
    }
}

/// Reports one file's documents to `sink`, with `attributes` and `file` on every segment. An empty
/// file is one empty document.
///
/// A file is read a few megabytes at a time. Tables, JSON and Markdown are read whole, unless
/// [`max_bytes_at_once`](DocumentOptions::max_bytes_at_once) is given.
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
    let mut carried = Carried::default();
    if matches!(format, Format::Docx | Format::Epub | Format::Parquet) {
        let no_text = lexometry_base::Text::new(source.name(), "").into();
        let mut file = File::new(&no_text, attributes, options, sink, &mut carried);
        read_binary(&mut file, format, source)?;
        file.document();
        return Ok(());
    }
    if cuts::is_read_whole(format, options) {
        source.check_size()?;
    }
    let metadata = source.file().and_then(|path| path.metadata().ok());
    let size = metadata.map_or(0, |it| it.len() as usize);
    let mut pieces = source.open()?.max_bytes(options.max_bytes());
    let encoding = declared::encoding(pieces.head(), format, options.encoding)?;
    while let Some(mut piece) =
        pieces.next_piece(encoding, |text| cuts::last(text, format, options, &carried))?
    {
        let done = piece.start.bytes + piece.text.raw().len();
        carried.size = done.max(size);
        piece.text = piece.text.with_quoting(options.quoting);
        let mut file = File::new(&piece, attributes, options, sink, &mut carried);
        read_text(&mut file, format)?;
        if piece.is_last {
            file.document();
        }
        if done > UNREPORTED_BYTES {
            options.progress.report("reading", done, carried.size)?;
        }
    }
    Ok(())
}

fn read_text(file: &mut File, format: Format) -> Result<()> {
    let (options, field) = (file.options, file.options.field());
    if let Some(layout) = format.bitext_layout() {
        return side::read(file, layout);
    }
    match format {
        Format::Text => {
            prose::read_piece(file.text.raw(), file.start, true, file.document());
            Ok(())
        }
        Format::Lines | Format::Tokens | Format::Tagged => {
            lines::read(file, format, options.line_for_line)
        }
        Format::Conllu => conllu::read(file),
        Format::Vrt => vrt::read(file, options.columns.as_deref()),
        Format::Xml => xml::read(file),
        Format::Jsonl => json::read_lines(file, field),
        Format::Json => json::read(file, field),
        Format::Csv => records::read_table(file, field),
        Format::Subtitles => subtitles::read(file),
        #[cfg(feature = "html")]
        Format::Html => html::read(file),
        #[cfg(feature = "markdown")]
        Format::Markdown => markdown::read(file),
        _ => Err(lacks_feature(format, file.text.name())),
    }
}

fn read_binary(file: &mut File, format: Format, source: Source) -> Result<()> {
    match (format, source) {
        #[cfg(feature = "docx")]
        (Format::Docx, source) => docx::read(file, binary::Binary::open(source)?),
        #[cfg(feature = "epub")]
        (Format::Epub, source) => epub::read(file, binary::Binary::open(source)?),
        #[cfg(feature = "parquet")]
        (Format::Parquet, source) => parquet::read(file, binary::Binary::open(source)?),
        _ => Err(lacks_feature(format, file.text.name())),
    }
}

/// Each feature is named after its format.
fn lacks_feature(format: Format, file: &str) -> Error {
    Error::needs_feature("this file", format.name()).in_file(file)
}
