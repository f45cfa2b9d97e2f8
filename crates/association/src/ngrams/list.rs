//! N-grams as a result.

use std::cmp::Ordering;

use lexometry_base::{Cell, Ranked, Tabular, array::prefetch, row};
use lexometry_corpus_index::{Alphabet, DocumentCounter, Span, View};
use rayon::{iter::Either, prelude::*};
use serde::Serialize;

use crate::ranking::{Listed, Rank, result_list};

/// A phrase and its counts.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Ngram {
    /// Its words on the view's layer, as they are usually written.
    pub text: String,
    /// Its length in tokens.
    pub len: usize,
    /// How often it occurs.
    pub frequency: usize,
    /// In how many documents it occurs.
    pub documents: usize,
    /// Its cohesion.
    pub score: f64,
}

/// The result of [`Ngrams::find`](super::Ngrams::find), best first. That of a corpus takes 24 bytes
/// an n-gram. The table of single words also has `per_million`, from which a
/// [`FrequencyList`](crate::FrequencyList) knows the size of the corpus.
#[derive(Clone, Debug)]
pub struct NgramList {
    rows: Rows,
    /// The size of the text, if this is a list of its single words.
    tokens: Option<u64>,
}

#[derive(Clone, Debug)]
struct Rows {
    kept: Either<(View, Vec<Row>), Vec<Ngram>>,
    total: usize,
}

impl Rows {
    fn len(&self) -> usize {
        self.kept.as_ref().either(|(_, rows)| rows.len(), Vec::len)
    }

    fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

/// An n-gram as it is kept: a run of the suffix array. Rows sort best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Row {
    pub rank: Rank,
    pub first_suffix: u32,
    pub len: u8,
    pub frequency: u32,
}

impl Listed for Row {
    fn rank(&self) -> Rank {
        self.rank
    }

    fn alphabetically(&self, other: &Self, view: &View, alphabet: &Alphabet) -> Ordering {
        let suffixes = view.index().suffixes();
        let span = |row: &Self| Span::at(suffixes[row.first_suffix as usize], row.len.into());
        alphabet.phrases(span(self), span(other))
    }
}

impl NgramList {
    pub(super) fn in_index(
        view: &View,
        Ranked { rows, total }: Ranked<Row>,
        is_of_words: bool,
    ) -> Self {
        let kept = Either::Left((view.clone(), rows));
        Self {
            rows: Rows { kept, total },
            tokens: is_of_words.then_some(view.len() as u64),
        }
    }

    pub(super) fn written_out(Ranked { rows, total }: Ranked<Ngram>, tokens: Option<u64>) -> Self {
        let kept = Either::Right(rows);
        Self {
            rows: Rows { kept, total },
            tokens,
        }
    }

    /// The n-grams, best first. In a corpus, their text and document frequency are worked out as
    /// they are read.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Ngram> {
        match &self.rows.kept {
            Either::Left((view, rows)) => Either::Left(read_out(view, rows)),
            Either::Right(ngrams) => Either::Right(ngrams.iter().cloned()),
        }
    }
}

/// Rows are read out on all threads, some thousands at a time.
fn read_out(view: &View, rows: &[Row]) -> impl ExactSizeIterator<Item = Ngram> {
    const ROWS_PER_THREAD: usize = 1 << 10;
    let threads = rayon::current_num_threads().min(rows.len().div_ceil(ROWS_PER_THREAD).max(1));
    let mut counters: Vec<_> = (0..threads)
        .map(|_| DocumentCounter::new(view.corpus()))
        .collect();
    let mut ngrams = rows
        .chunks(threads * ROWS_PER_THREAD)
        .flat_map(move |some| {
            let shares = some.par_chunks(ROWS_PER_THREAD).zip(&mut counters);
            let read = shares.map(|(rows, documents)| read_share(view, rows, documents));
            read.collect::<Vec<_>>().into_iter().flatten()
        });
    rows.iter()
        .map(move |_| ngrams.next().expect("each row gives an n-gram"))
}

fn read_share(view: &View, rows: &[Row], documents: &mut DocumentCounter) -> Vec<Ngram> {
    /// The suffixes of a row are fetched so many rows ahead, and half as many its first occurrences.
    const AHEAD: usize = 16;
    let (suffixes, stream) = (view.index().suffixes(), view.stream());
    let positions = |row: &Row| &suffixes[row.first_suffix as usize..][..row.frequency as usize];
    let read = |(index, row): (usize, &Row)| {
        if let Some(far) = rows.get(index + AHEAD) {
            prefetch(suffixes, far.first_suffix as usize);
            let near = positions(&rows[index + AHEAD / 2]).iter().take(AHEAD);
            near.for_each(|&start| stream.prefetch(start));
        }
        let (positions, len) = (positions(row), usize::from(row.len));
        Ngram {
            text: view.ngram_spelling(positions.len(), |nth| Span::at(positions[nth], len)),
            len,
            frequency: positions.len(),
            documents: documents.count(positions),
            score: row.rank.score(),
        }
    };
    rows.iter().enumerate().map(read).collect()
}

result_list!(NgramList, Ngram);

impl Tabular for NgramList {
    fn columns(&self) -> Vec<&str> {
        let mut columns = vec!["ngram", "frequency", "documents", "score"];
        columns.extend(self.tokens.map(|_| "per_million"));
        columns
    }

    fn table_rows(&self) -> impl Iterator<Item = impl AsRef<[Cell<'_>]>> {
        self.iter().map(
            |Ngram {
                 text,
                 frequency,
                 documents,
                 score,
                 ..
             }| {
                if let Some(tokens) = self.tokens {
                    let per_million = 1e6 * frequency as f64 / tokens as f64;
                    Either::Left(row![text, frequency, documents, score, per_million])
                } else {
                    Either::Right(row![text, frequency, documents, score])
                }
            },
        )
    }

    fn total_rows(&self) -> usize {
        self.total()
    }
}
