//! The readers and writers of files that hold both sides of a bitext.

mod inline;
mod memory;
mod pair;
mod po;
mod table;
mod tmx;
mod write;
mod xliff;

use lexometry_base::{Contents, Encoding, Error, Result, Text, table::Quoting};
use lexometry_language::Language;
use memory::Memory;
pub use memory::lacks_language;
pub(crate) use pair::push_side;
pub use pair::{TextPair, TextPairs};
pub(crate) use table::language_column;
pub use write::{write_tmx, write_tsv};

use crate::{BitextFormat, SkipReason, Skipping, declared};

/// What the readers of pairs may be told.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PairOptions {
    /// The source and target language, which pick a memory's variants and a table's columns.
    pub languages: Option<[Language; 2]>,
    /// The names of a table's source and target columns.
    pub columns: Option<[String; 2]>,
    /// The encoding of files without a byte-order mark, if it is not what they declare or UTF-8.
    pub encoding: Option<Encoding>,
    /// Whether the cells of TSV are quoted.
    pub quoting: Quoting,
    /// What is done about bad records, and where all that is left out is noted.
    pub skipping: Skipping,
}

/// The text of a file of pairs, for [`read_pairs`].
pub fn decode(contents: Contents, layout: BitextFormat, options: &PairOptions) -> Result<Text> {
    let text = declared::decode(contents, layout.as_format(), options.encoding)?;
    Ok(text.with_quoting(options.quoting))
}

/// The pairs of one file.
pub fn read_pairs<'a>(
    text: &'a Text,
    layout: BitextFormat,
    options: &PairOptions,
) -> Result<TextPairs<'a>> {
    let PairOptions {
        languages,
        skipping,
        ..
    } = options;
    match layout {
        BitextFormat::Table => table::read(text, options),
        BitextFormat::Bars => Ok(TextPairs {
            pairs: read_bars(text, skipping)?,
            languages: languages.clone(),
        }),
        _ => read_memory(text, layout, languages.iter().flatten(), skipping)?.pairs(text, options),
    }
}

/// The units of a file that names its languages. The `wanted` ones stand in for any that it omits.
pub(crate) fn read_memory<'a>(
    text: &Text,
    layout: BitextFormat,
    wanted: impl Iterator<Item = &'a Language>,
    skipping: &Skipping,
) -> Result<Memory> {
    let wanted: Vec<_> = wanted.cloned().collect();
    match layout {
        BitextFormat::Tmx => tmx::read(text, skipping),
        BitextFormat::Po => po::read(text, &wanted, skipping),
        BitextFormat::Xliff => xliff::read(text, &wanted, skipping),
        BitextFormat::Table | BitextFormat::Bars => Err(Error::parameter(
            "this bitext does not name its languages, so neither side can be read as a corpus",
        )
        .in_file(text.name())),
    }
}

fn read_bars<'a>(text: &'a Text, skipping: &Skipping) -> Result<Vec<TextPair<'a>>> {
    let mut pairs = Vec::new();
    for (number, line) in text.lines().filter(|(_, line)| !line.trim().is_empty()) {
        match line.split_once("|||") {
            Some((source, target)) if !target.contains("|||") => {
                pairs.push(TextPair::new(number, [source, target]));
            }
            _ => {
                let error = text.error(number, "expected `source ||| target`");
                skipping.pass_over(SkipReason::BadRecord, error)?;
            }
        }
    }
    Ok(pairs)
}
