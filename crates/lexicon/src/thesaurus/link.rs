//! A link between two keywords, and tables of them.

use lexometry_base::{Source, Text, table::Sheet};
use serde::{Deserialize, Serialize};

use crate::{Result, bilingual::Translation};

/// A source keyword and a target keyword that seem to translate each other.
///
/// ```
/// use lexometry_corpus_index::Text;
/// use lexometry_lexicon::KeywordLink;
///
/// let table = Text::new("links.csv", "source,target,frequency\nkeyword,キーワード,39\n");
/// assert_eq!(KeywordLink::parse(&table)?, [KeywordLink::new("keyword", "キーワード", 39)]);
/// # Ok::<(), lexometry_lexicon::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct KeywordLink {
    /// The keyword of the source language.
    pub source: String,
    /// The keyword of the target language.
    pub target: String,
    /// The link's capacity: the number of pairs in which it was found.
    pub frequency: u32,
}

impl KeywordLink {
    /// A link that was found `frequency` times.
    pub fn new(source: impl Into<String>, target: impl Into<String>, frequency: u32) -> Self {
        Self {
            source: source.into(),
            target: target.into(),
            frequency,
        }
    }

    /// Reads a UTF-8 table, TSV or CSV, with the columns `source`, `target` and `frequency`.
    ///
    /// # Errors
    /// If it cannot be read, a column is missing, or a row lacks a keyword or a frequency.
    pub fn read<'a>(source: impl Into<Source<'a>>) -> Result<Vec<Self>> {
        Self::parse(&source.into().decode(Default::default())?)
    }

    /// Like [`read`](Self::read), for text that is decoded already.
    pub fn parse(text: &Text) -> Result<Vec<Self>> {
        let table = Sheet::parse(text)?;
        let mut links = Vec::new();
        for (line, [source, target, frequency]) in
            table.select(["source", "target", "frequency"])?
        {
            if source.is_empty() || target.is_empty() {
                return Err(text.error(line, "expected a source keyword and a target keyword"));
            }
            let Ok(frequency @ 1..) = frequency.parse() else {
                let most = u32::MAX;
                let problem = format!("expected a frequency from 1 to {most}, found `{frequency}`");
                return Err(text.error(line, problem));
            };
            links.push(Self::new(source, target, frequency));
        }
        Ok(links)
    }

    pub(super) fn keywords(&self) -> [&str; 2] {
        [&self.source, &self.target]
    }
}

impl From<&Translation> for KeywordLink {
    fn from(translation: &Translation) -> Self {
        let frequency = translation.frequency.try_into().unwrap_or(u32::MAX);
        Self::new(&translation.source, &translation.target, frequency)
    }
}
