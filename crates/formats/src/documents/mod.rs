//! The readers of monolingual formats.

mod conllu;
mod elements;
mod file;
mod lines;
mod prose;
mod records;
mod vrt;
mod xml;

use file::File;
use lexometry_base::{Monitor, Result, Text};
pub use lines::Tagged;
pub use prose::read_prose;

use crate::{Format, Sink};

/// What the readers may be told.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DocumentOptions {
    /// The JSONL field or CSV column that holds the text, if it is not `text`.
    pub text_field: Option<String>,
    /// The names of a VRT file's columns, in place of those that it declares.
    pub columns: Option<Vec<String>>,
    /// Whether a blank line is an empty segment, as on one side of a bitext.
    pub line_for_line: bool,
    /// Hears of progress through a long file.
    pub progress: Monitor,
}

/// Reports one file's documents to `sink`, with `attributes` and `file` on every segment. An empty
/// file is one empty document.
pub fn read_documents(
    text: &Text,
    format: Format,
    attributes: &[(&str, String)],
    options: &DocumentOptions,
    sink: &mut dyn Sink,
) -> Result<()> {
    let mut file = File::new(text, attributes, &options.progress, sink);
    let field = options.text_field.as_deref().unwrap_or("text");
    match format {
        Format::Text => read_prose(text.raw(), 1, true, file.document()),
        Format::Lines | Format::Tokens | Format::Tagged => {
            lines::read(&mut file, format, options.line_for_line)?;
        }
        Format::Conllu => conllu::read(&mut file)?,
        Format::Vrt => vrt::read(&mut file, options.columns.as_deref())?,
        Format::Xml => xml::read(&mut file)?,
        Format::Jsonl => records::read_jsonl(&mut file, field)?,
        Format::Csv => records::read_table(&mut file, field)?,
    }
    file.document();
    Ok(())
}
