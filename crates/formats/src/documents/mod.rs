//! The readers of monolingual formats.

#[cfg(any(feature = "docx", feature = "epub"))]
mod archive;
mod conllu;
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

use file::File;
use lexometry_base::{Contents, Encoding, Error, Monitor, Result, Text, table::Quoting};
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
}

/// Reports one file's documents to `sink`, with `attributes` and `file` on every segment. An empty
/// file is one empty document.
///
/// # Errors
/// Besides faults in the file, if the format needs a cargo feature that is off.
pub fn read_documents(
    contents: Contents,
    format: Format,
    attributes: &[(&str, String)],
    options: &DocumentOptions,
    sink: &mut dyn Sink,
) -> Result<()> {
    let (text, binary) = match format {
        Format::Docx | Format::Epub | Format::Parquet => {
            (Text::new(&contents.name, ""), Some(contents))
        }
        _ => (declared::decode(contents, format, options.encoding)?, None),
    };
    let text = text.with_quoting(options.quoting);
    let mut file = File::new(&text, attributes, options, sink);
    read_file(&mut file, format, binary)?;
    file.document();
    Ok(())
}

/// `binary` has the bytes of a format that is not text.
fn read_file(file: &mut File, format: Format, binary: Option<Contents>) -> Result<()> {
    let options = file.options;
    let field = options.text_field.as_deref().unwrap_or("text");
    if let Some(layout) = format.bitext_layout() {
        return side::read(file, layout);
    }
    match (format, binary) {
        (Format::Text, _) => {
            read_prose(file.text.raw(), 1, true, file.document());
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
        (Format::Docx, Some(contents)) => docx::read(file, &contents),
        #[cfg(feature = "epub")]
        (Format::Epub, Some(contents)) => epub::read(file, &contents),
        #[cfg(feature = "parquet")]
        (Format::Parquet, Some(contents)) => parquet::read(file, contents, field),
        // Each of those features is named after its format.
        _ => Err(Error::needs_feature("this file", format.name()).in_file(file.text.name())),
    }
}
