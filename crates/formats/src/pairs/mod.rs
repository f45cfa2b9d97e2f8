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
pub(crate) use po::before_last_entry;
pub(crate) use table::language_column;
pub use write::{write_tmx, write_tsv};

use crate::{
    BitextFormat, SkipReason, Skipping, declared,
    markup::{Stretch, XmlParser},
};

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
        _ => {
            let (mut reader, wanted) = (MemoryReader::default(), languages.as_ref());
            let wanted = wanted.map_or(&[][..], |both| both);
            reader
                .read(text.into(), layout, wanted, skipping)?
                .pairs(text, options)
        }
    }
}

/// Reads a file that names its languages.
#[derive(Default)]
pub(crate) struct MemoryReader {
    memory: Memory,
    xml: XmlParser,
    /// The numbers of the languages of a catalogue, once its header has been read.
    sides: Option<[usize; 2]>,
}

impl MemoryReader {
    /// The units that end in this stretch, and all the languages so far. The `wanted` ones stand in
    /// for any that the file omits.
    pub fn read(
        &mut self,
        stretch: Stretch,
        layout: BitextFormat,
        wanted: &[Language],
        skipping: &Skipping,
    ) -> Result<&Memory> {
        let Self { memory, xml, sides } = self;
        memory.units.clear();
        match layout {
            BitextFormat::Tmx => tmx::read(stretch, xml, skipping, memory)?,
            BitextFormat::Xliff => xliff::read(stretch, xml, wanted, skipping, memory)?,
            BitextFormat::Po => po::read(stretch, sides, wanted, skipping, memory)?,
            BitextFormat::Table | BitextFormat::Bars => {
                let problem = "this bitext does not name its languages, so neither side can be \
                               read as a corpus";
                return Err(Error::parameter(problem).in_file(stretch.text.name()));
            }
        }
        Ok(memory)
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
