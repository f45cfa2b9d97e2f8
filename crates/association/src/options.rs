//! The options that all the finders share.

use std::{fmt, sync::Arc};

use lexometry_corpus_index::{Counts, View, WordId};
use lexometry_language::{StopWords, is_punctuation};
use rayon::prelude::*;

use crate::{Contingency, Measure, Score, ranking::Rank};

/// The most tokens on one side of a window.
pub const MAX_WINDOW: usize = 250;
/// The fewest words whose filtering is worth handing to another thread.
const MIN_JOB: usize = 1 << 12;

#[derive(Clone)]
pub(crate) struct Options {
    pub measure: Arc<dyn Score>,
    /// The same measure, unless it is the user's own.
    pub built_in: Option<Measure>,
    pub min_frequency: usize,
    pub top: usize,
    pub keep_punctuation: bool,
    pub stop_words: StopWords,
}

/// What the filters make of a word.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verdict {
    Wanted,
    StopWord,
    Punctuation,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            measure: Arc::new(Measure::LogLikelihood),
            built_in: Some(Measure::LogLikelihood),
            min_frequency: 2,
            top: usize::MAX,
            keep_punctuation: false,
            stop_words: StopWords::default(),
        }
    }
}

impl Options {
    #[inline]
    pub fn rank(&self, table: Contingency) -> Rank {
        Rank::new(
            self.measure.score(table),
            !self.by_frequency() && table.is_repulsion(),
        )
    }

    pub fn by_frequency(&self) -> bool {
        self.built_in == Some(Measure::Frequency)
    }

    pub fn filters_words(&self) -> bool {
        !self.keep_punctuation || !self.stop_words.is_empty()
    }

    #[inline]
    pub fn verdict(&self, word: &str) -> Verdict {
        match word {
            _ if !self.keep_punctuation && is_punctuation(word) => Verdict::Punctuation,
            _ if self.stop_words.contains(word) => Verdict::StopWord,
            _ => Verdict::Wanted,
        }
    }

    /// Whether a row of word frequencies is frequent enough, and passes the filters.
    pub fn wants(&self, words: &Counts, row: usize) -> bool {
        words.row(row)[0] >= self.min_frequency as u64
            && self.verdict(words.phrase(row).word()) == Verdict::Wanted
    }

    /// The verdict on each id of a view.
    pub fn verdicts(&self, view: &View) -> Vec<Verdict> {
        let ids = (0..view.vocabulary().len() as u32)
            .into_par_iter()
            .with_min_len(MIN_JOB);
        ids.map(|id| self.verdict(view.word(WordId(id)))).collect()
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options")
            .field("min_frequency", &self.min_frequency)
            .field("top", &self.top)
            .finish_non_exhaustive()
    }
}

/// The setters of [`Options`], for a finder that keeps them in `options`.
macro_rules! shared_options {
    () => {
        /// The measure to rank by: a [`Measure`](crate::Measure), or your own. The default is
        /// log-likelihood.
        pub fn measure(mut self, measure: impl $crate::Score + 'static) -> Self {
            self.options.built_in = measure.built_in();
            self.options.measure = std::sync::Arc::new(measure);
            self
        }

        $crate::options::listing_options!("2");
    };
}
pub(crate) use shared_options;

/// The setters that say what is listed, for a finder with this least frequency by default.
macro_rules! listing_options {
    ($min_frequency:literal) => {
        #[doc = concat!("Keeps only what is seen this often or more. The default is ", $min_frequency, ".")]
        pub fn min_frequency(mut self, min_frequency: usize) -> Self {
            self.options.min_frequency = min_frequency.max(1);
            self
        }

        /// Keeps only the best rows. The rest are counted, but neither held nor sorted.
        pub fn top(mut self, top: usize) -> Self {
            self.options.top = top;
            self
        }

        /// Lists punctuation too. It takes up its place in the text, and in the totals, either way.
        pub fn keep_punctuation(mut self, keep_punctuation: bool) -> Self {
            self.options.keep_punctuation = keep_punctuation;
            self
        }

        /// Leaves out rows that begin or end with one of these words.
        pub fn stop_words(mut self, stop_words: $crate::StopWords) -> Self {
            self.options.stop_words = stop_words;
            self
        }
    };
}
pub(crate) use listing_options;
