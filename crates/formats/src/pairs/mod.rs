//! The readers and writers of files that hold both sides of a bitext.

mod pair;
mod table;
mod tmx;
mod write;

use lexometry_base::{Result, Text};
use lexometry_language::Language;
pub use pair::{TextPair, TextPairs};
pub use write::{write_tmx, write_tsv};

use crate::BitextFormat;

/// What the readers of pairs may be told.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PairOptions {
    /// The source and target language, which pick a TMX's variants and a table's columns.
    pub languages: Option<[Language; 2]>,
    /// The names of a table's source and target columns.
    pub columns: Option<[String; 2]>,
}

/// The pairs of one file.
pub fn read_pairs<'a>(
    text: &'a Text,
    layout: BitextFormat,
    options: &PairOptions,
) -> Result<TextPairs<'a>> {
    let languages = options.languages.clone();
    match layout {
        BitextFormat::Tmx => tmx::read(text, languages),
        BitextFormat::Table => table::read(text, languages, options.columns.as_ref()),
        BitextFormat::Bars => Ok(TextPairs {
            pairs: read_bars(text)?,
            languages,
        }),
    }
}

fn read_bars(text: &Text) -> Result<Vec<TextPair<'_>>> {
    let mut pairs = Vec::new();
    for (number, line) in text.lines().filter(|(_, line)| !line.trim().is_empty()) {
        match line.split_once("|||") {
            Some((source, target)) if !target.contains("|||") => {
                pairs.push(TextPair::new(number, [source, target]));
            }
            _ => return Err(text.error(number, "expected `source ||| target`")),
        }
    }
    Ok(pairs)
}
