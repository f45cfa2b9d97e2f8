//! A lexicon in the forms that other tools take.

use std::io::Write;

use lexometry_alignment::{WordPair, WordPairs};
use lexometry_base::{Cell, Record, Tabular, row};

use super::{Lexicon, Translation};
use crate::Result;
use crate::dictionary::{Dictionary, Entry};

impl Record for Translation {
    const COLUMNS: &[&str] = WordPair::COLUMNS;

    fn cells(&self) -> impl AsRef<[Cell<'_>]> {
        row![&self.source, &self.target, self.frequency, self.score]
    }
}

impl Tabular for Lexicon {
    fn columns(&self) -> Vec<&str> {
        self.translations.columns()
    }

    fn table_rows(&self) -> impl Iterator<Item = impl AsRef<[Cell<'_>]>> {
        self.translations.table_rows()
    }

    fn total_rows(&self) -> usize {
        self.len()
    }
}

impl Lexicon {
    /// Writes a header and the columns `source`, `target`, `frequency` and `score`. Unlike the
    /// tables of [`Tabular`], it has every digit of the scores.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write_tsv(&self, out: impl Write) -> Result<()> {
        let rows = self
            .iter()
            .map(|it| row![&it.source, &it.target, it.frequency, it.score.to_string()]);
        lexometry_base::TableFormat::Tsv.write(out, Translation::COLUMNS, rows)
    }

    /// A dictionary with an entry for each source. Its translations are in order, best first, and
    /// its frequency is the sum of theirs.
    ///
    /// # Errors
    /// If the entries pass a dictionary's limits.
    pub fn to_dictionary(&self) -> Result<Dictionary> {
        let entries = self.by_source.values().map(|places| {
            let translations = places.iter().map(|&place| &self.translations[place]);
            Entry {
                headword: self.translations[places[0]].source.clone(),
                translations: translations.clone().map(|it| it.target.clone()).collect(),
                frequency: Some(translations.map(|it| it.frequency as u64).sum()),
                ..Entry::default()
            }
        });
        Dictionary::new(entries)
    }

    /// The plain table that the aligners take as a dictionary.
    pub fn to_word_pairs(&self) -> WordPairs {
        let pair = |it: &Translation| WordPair {
            frequency: it.frequency,
            score: it.score,
            ..WordPair::new(&it.source, &it.target)
        };
        self.iter().map(pair).collect()
    }
}
