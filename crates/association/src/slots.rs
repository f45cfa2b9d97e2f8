//! The margins of the tables of word pairs.

use lexometry_corpus_index::{View, WordId};
use rayon::prelude::*;

use crate::Contingency;

/// The fewest words that are worth handing to another thread.
const MIN_JOB: usize = 1 << 14;

/// The pairs of places that lie within a window of each other, inside a segment.
#[derive(Clone, Debug)]
pub(crate) struct Slots {
    /// By word id.
    pub words: Vec<WordSlots>,
    pub total: u64,
}

/// In how many pairs of places a word is the first, and the second.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WordSlots {
    pub as_first: u64,
    pub as_second: u64,
}

impl Slots {
    /// Each token fills a whole window on each side, except near the edges of its segment.
    pub fn new(view: &View, window: usize) -> Self {
        let whole_windows = |&frequency: &u32| {
            let slots = u64::from(frequency) * window as u64;
            WordSlots {
                as_first: slots,
                as_second: slots,
            }
        };
        let frequencies = view.frequencies().par_iter().with_min_len(MIN_JOB);
        let mut words: Vec<WordSlots> = frequencies.map(whole_windows).collect();
        let stream = view.stream();
        for segment in view.segments() {
            // A token at an edge lacks a whole window there, its neighbour one place less, and so
            // on.
            let inwards = stream.ids(segment).zip(stream.ids(segment).rev());
            for (missing, (near_start, near_end)) in (1..=window as u64).rev().zip(inwards) {
                words[near_end.index()].as_first -= missing;
                words[near_start.index()].as_second -= missing;
            }
        }
        let total = words.iter().map(|word| word.as_first).sum();
        Self { words, total }
    }

    /// The table of two words that fill so many pairs of places.
    #[inline]
    pub fn table(&self, first: WordId, second: WordId, frequency: u32) -> Contingency {
        Contingency::counted(
            frequency.into(),
            self.words[first.index()].as_first,
            self.words[second.index()].as_second,
            self.total,
        )
    }
}
