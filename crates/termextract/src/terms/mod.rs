//! Ranked terms.

mod candidates;
mod classifier;
mod features;
mod lengths;
mod profile;
mod ranking;
mod uses;

use std::sync::Arc;

use candidates::{Candidate, Candidates};
pub use classifier::TermClassifier;
use lexometry_association::FrequencyList;
use lexometry_base::{Cell, Monitor, Ranked, Record, check, row};
use lexometry_concordance::Query;
use lexometry_corpus_index::{Span, View};
use lexometry_language::LanguageFilter;
pub use ranking::Ranking;
use rayon::prelude::*;
use serde::Serialize;

use crate::{Result, words::Words};

/// The fewest terms whose spelling is worth handing to another thread.
const MIN_JOB: usize = 1 << 9;

/// The most words in a term.
pub const MAX_TERM_LEN: usize = 16;

/// Finds and ranks the terms of a text, both single words and phrases.
///
/// Candidates begin and end with a content word, and have only linking words such as *of* between
/// those. In text with tags of a known set they must also be noun phrases. A sentence that is
/// repeated counts once. Chinese and Japanese that are still in characters are split into words
/// first.
///
/// ```
/// # use lexometry_association::FrequencyList;
/// # use lexometry_corpus_index::Corpus;
/// # use lexometry_termextract::TermExtractor;
/// let lines = ["The man turns the nacelle.", "A nacelle is no place for a man."];
/// let corpus = Corpus::from_segments(lines)?;
/// let counts = [("the", 900_000), ("man", 900), ("place", 500), ("turns", 90)];
/// let general = FrequencyList::from_iter(counts);
/// let terms = TermExtractor::new().reference(general).top(1).extract(&corpus)?;
/// assert_eq!((terms[0].text.as_str(), terms[0].frequency), ("nacelle", 2));
/// # Ok::<(), lexometry_termextract::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct TermExtractor {
    filter: Option<LanguageFilter>,
    reference: Option<Arc<FrequencyList>>,
    pattern: Option<Query>,
    ranking: Ranking,
    min_frequency: usize,
    min_len: usize,
    max_len: usize,
    top: usize,
    progress: Monitor,
}

/// A term and where it occurs.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Term {
    /// As it is usually written.
    pub text: String,
    /// How often it occurs, with repeated sentences counted once.
    pub frequency: usize,
    /// Higher for likelier terms.
    pub score: f64,
    /// Those occurrences, in corpus order.
    #[serde(skip)]
    pub spans: Vec<Span>,
}

impl Record for Term {
    const COLUMNS: &[&str] = crate::COLUMNS;

    fn cells(&self) -> impl AsRef<[Cell<'_>]> {
        row![&self.text, self.frequency, self.score]
    }
}

impl Default for TermExtractor {
    fn default() -> Self {
        Self::new()
    }
}

impl TermExtractor {
    /// An extractor of terms of one to four words, however rare: about half of all terms occur
    /// once.
    pub fn new() -> Self {
        let (ranking, progress) = Default::default();
        Self {
            filter: None,
            reference: None,
            pattern: None,
            ranking,
            min_frequency: 1,
            min_len: 1,
            max_len: 4,
            top: usize::MAX,
            progress,
        }
    }

    /// The filter. By default it is the built-in one of the language that the corpus records or,
    /// failing that, seems to be in.
    pub fn filter(self, filter: LanguageFilter) -> Self {
        Self {
            filter: Some(filter),
            ..self
        }
    }

    /// The word frequencies of general language, to compare with.
    pub fn reference(self, reference: FrequencyList) -> Self {
        Self {
            reference: Some(Arc::new(reference.folded())),
            ..self
        }
    }

    /// A corpus of general language to compare with, which is split into words as the text will be.
    pub fn reference_corpus(self, reference: impl Into<View>) -> Result<Self> {
        let words = Words::new(reference.into(), Some(&LanguageFilter::default()))?;
        Ok(self.reference(FrequencyList::from(&words.view)))
    }

    /// Takes as candidates all matches of a pattern, such as `[pos="ADJ"]* [pos="NOUN"]+`.
    pub fn pattern(self, pattern: Query) -> Self {
        Self {
            pattern: Some(pattern),
            ..self
        }
    }

    /// How candidates are scored.
    pub fn ranking(self, ranking: Ranking) -> Self {
        Self { ranking, ..self }
    }

    /// Keeps only terms seen this often or more.
    pub fn min_frequency(self, min_frequency: usize) -> Self {
        Self {
            min_frequency: min_frequency.max(1),
            ..self
        }
    }

    /// The fewest words in a term.
    pub fn min_len(self, min_len: usize) -> Self {
        Self { min_len, ..self }
    }

    /// The most words in a term, up to [`MAX_TERM_LEN`].
    pub fn max_len(self, max_len: usize) -> Self {
        Self { max_len, ..self }
    }

    /// Keeps only the best terms.
    pub fn top(self, top: usize) -> Self {
        Self { top, ..self }
    }

    /// Reports progress, and may cancel the work.
    pub fn progress(self, progress: impl Into<Monitor>) -> Self {
        Self {
            progress: progress.into(),
            ..self
        }
    }

    /// The terms of a corpus or view, best first. Ties are alphabetical.
    pub fn extract(&self, view: impl Into<View>) -> Result<Ranked<Term>> {
        let words = self.words(view.into())?;
        let candidates = Candidates::new(self, &words)?;
        let mut scored = self.ranking.score(self, &candidates)?;
        let total = scored.len();
        let alphabet = words.view.alphabet(total.min(self.top));
        let order = |a: &(f32, Candidate), b: &(f32, Candidate)| {
            let by_text = || alphabet.phrases(candidates.example(a.1), candidates.example(b.1));
            b.0.total_cmp(&a.0).then_with(by_text)
        };
        if self.top < total {
            scored.select_nth_unstable_by(self.top, order);
            scored.truncate(self.top);
        }
        scored.par_sort_unstable_by(order);
        let term = |(score, candidate): (f32, Candidate)| {
            let mut spans: Vec<_> = candidates.spans(candidate).collect();
            spans.sort_unstable();
            let text = words.view.phrase_spelling(&spans);
            for span in &mut spans {
                *span = words.original(*span);
            }
            Term {
                text,
                frequency: spans.len(),
                score: score.into(),
                spans,
            }
        };
        let rows = scored
            .into_par_iter()
            .with_min_len(MIN_JOB)
            .map(term)
            .collect();
        Ok(Ranked { rows, total })
    }

    /// Checks the options, and prepares a text.
    fn words(&self, view: View) -> Result<Words> {
        check::range("max_len", self.max_len, 1..=MAX_TERM_LEN)?;
        check::range("min_len", self.min_len, 1..=self.max_len)?;
        if let Some(reference) = &self.reference {
            reference.check_reference()?;
        }
        Words::new(view, self.filter.as_ref())
    }
}
