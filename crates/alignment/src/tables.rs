//! The results of this crate as tables.

use lexometry_base::{Cell, Record, Tabular, row};

use crate::{
    ChunkAlignment, CollocationTranslation, PhrasePair, PhraseTable, PlacedChunk,
    SentenceAlignment, WordPair, WordPairs,
};

/// A row for each bead, with its text, and its file if several were paired.
impl Tabular for SentenceAlignment {
    fn columns(&self) -> Vec<&str> {
        let mut columns = vec!["source", "target", "confidence"];
        columns.extend((self.documents().len() > 1).then_some("file"));
        columns
    }

    fn table_rows(&self) -> impl Iterator<Item = impl AsRef<[Cell<'_>]>> {
        let width = self.columns().len();
        self.iter().map(move |bead| {
            let (source, target) = self.text(bead);
            Vec::from_iter(
                row![source, target, bead.confidence, self.file(bead)]
                    .into_iter()
                    .take(width),
            )
        })
    }

    fn total_rows(&self) -> usize {
        self.len()
    }
}

impl Record for WordPair {
    const COLUMNS: &[&str] = &["source", "target", "frequency", "score"];

    fn cells(&self) -> impl AsRef<[Cell<'_>]> {
        row![&self.source, &self.target, self.frequency, self.score]
    }
}

impl Tabular for WordPairs {
    fn columns(&self) -> Vec<&str> {
        WordPair::COLUMNS.into()
    }

    fn table_rows(&self) -> impl Iterator<Item = impl AsRef<[Cell<'_>]>> {
        self.iter().map(WordPair::cells)
    }

    fn total_rows(&self) -> usize {
        self.len()
    }
}

impl Record for PhrasePair {
    const COLUMNS: &[&str] = &[
        "source",
        "target",
        "frequency",
        "score",
        "target_given_source",
        "source_given_target",
    ];

    fn cells(&self) -> impl AsRef<[Cell<'_>]> {
        phrase_cells(self.clone())
    }
}

/// Takes the pair, since a [`PhraseTable`] keeps none to borrow from.
fn phrase_cells<'a>(pair: PhrasePair) -> [Cell<'a>; 6] {
    row![
        pair.source,
        pair.target,
        pair.frequency,
        pair.score,
        pair.target_given_source,
        pair.source_given_target,
    ]
}

impl Tabular for PhraseTable {
    fn columns(&self) -> Vec<&str> {
        PhrasePair::COLUMNS.into()
    }

    fn table_rows(&self) -> impl Iterator<Item = impl AsRef<[Cell<'_>]>> {
        self.iter().map(phrase_cells)
    }

    fn total_rows(&self) -> usize {
        self.len()
    }
}

impl Record for CollocationTranslation {
    const COLUMNS: &[&str] = &["source", "target", "frequency", "score", "form", "example"];

    fn cells(&self) -> impl AsRef<[Cell<'_>]> {
        let form = if self.is_rigid { "rigid" } else { "flexible" };
        let (source, target) = (&self.source, &self.target);
        row![
            source,
            target,
            self.frequency,
            self.score,
            form,
            &self.example
        ]
    }
}

/// Pairs are counted from 1, like the lines of a file.
impl Record for PlacedChunk {
    const COLUMNS: &[&str] = &["side", "pair", "start", "words", "kind", "text"];

    fn cells(&self) -> impl AsRef<[Cell<'_>]> {
        let side = if self.is_source { "source" } else { "target" };
        let Self { row, words, .. } = self;
        row![
            side,
            row + 1,
            words.start,
            words.len(),
            &self.kind,
            &self.text
        ]
    }
}

/// A row for each match, in [brackets](ChunkAlignment::brackets). Pairs are counted from 1.
impl Tabular for ChunkAlignment {
    fn columns(&self) -> Vec<&str> {
        vec!["pair", "source", "target"]
    }

    fn table_rows(&self) -> impl Iterator<Item = impl AsRef<[Cell<'_>]>> {
        (1usize..)
            .zip(self.matches())
            .flat_map(move |(pair, matches)| {
                matches.iter().map(move |found| {
                    let [source, target] = self.brackets(found);
                    row![pair, source, target]
                })
            })
    }

    fn total_rows(&self) -> usize {
        self.matches().iter().map(Vec::len).sum()
    }
}
