//! Ranked terms.

mod candidates;
mod classifier;
mod encoding;
mod features;
mod forms;
mod grammar;
mod lengths;
mod merged;
mod noun_phrases;
mod profile;
mod ranking;
mod sentences;
mod uses;
mod variants;

use std::sync::Arc;

use candidates::{Candidates, Rules};
pub use classifier::TermClassifier;
pub use encoding::TermFeatures;
use features::Evidence;
use lexometry_association::FrequencyList;
use lexometry_base::{Cell, Monitor, Ranked, Record, check, row};
use lexometry_concordance::Query;
use lexometry_corpus_index::{Collection, DEFAULT_MEMORY, Span, View};
use lexometry_language::LanguageFilter;
pub use noun_phrases::NounPhrases;
pub use ranking::Ranking;
use ranking::Scored;
use rayon::prelude::*;
use sentences::Seen;
use serde::Serialize;
pub use variants::TermKey;

use crate::{Result, words::Words};

/// About how much memory extraction takes.
const BYTES_PER_TOKEN: usize = 35;

/// The most words in a term.
pub const MAX_TERM_LEN: usize = 16;

/// Finds and ranks the terms of a text, both single words and phrases.
///
/// Candidates begin and end with a content word, and have only linking words such as *of* between
/// those. In text with tags of a known set they must also be noun phrases. Inflections and
/// spellings are one term. A sentence that is repeated counts once, and `code` elements are passed
/// over. Chinese and Japanese that are still in characters are split into words first.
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
    /// Its base form: the lemma where the corpus has one, or else the nearest that the text has.
    pub text: String,
    /// How often it occurs in any form, with repeated sentences counted once.
    pub frequency: usize,
    /// Higher for likelier terms.
    pub score: f64,
    /// Its other inflections and spellings, the commonest first.
    pub variants: Vec<String>,
    /// Its occurrences, in corpus order. For a collection they lie in its
    /// [`to_view`](Collection::to_view), and a large one gives none.
    #[serde(skip)]
    pub spans: Vec<Span>,
}

impl Record for Term {
    const COLUMNS: &[&str] = &["term", "frequency", "score", "variants"];

    fn cells(&self) -> impl AsRef<[Cell<'_>]> {
        row![
            &self.text,
            self.frequency,
            self.score,
            self.variants.join("; ")
        ]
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
    pub fn reference_corpus(self, reference: impl Into<Collection>) -> Result<Self> {
        let reference = reference.into();
        if reference.as_view().is_none() && reference.largest_shard().is_in_words()? {
            return Ok(self.reference(FrequencyList::from(&reference)));
        }
        let words = Words::new(reference.to_view()?, Some(&LanguageFilter::default()))?;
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

    /// The terms of a corpus, view or collection, best first. Ties are alphabetical.
    ///
    /// A collection that would not fit in its memory as one corpus gives only the terms that are
    /// among the best of some shard, with their counts in all.
    pub fn extract(&self, text: impl Into<Collection>) -> Result<Ranked<Term>> {
        let text = text.into();
        let is_large = text.len() > text.memory().max(DEFAULT_MEMORY) / BYTES_PER_TOKEN;
        if text.as_view().is_none() && (is_large || text.check_fits().is_err()) {
            return self.extract_from_shards(&text);
        }
        let evidence = self.evidence(text.to_view()?)?;
        let candidates = self.candidates(&evidence)?;
        let mut scored = self.ranking.score(&evidence, &candidates, &self.progress)?;
        let (words, total) = (&evidence.words, scored.len());
        let alphabet = words.view.alphabet(total.min(self.top));
        let order = |a: &Scored, b: &Scored| {
            let by_text = || alphabet.phrases(a.base, b.base);
            b.score.total_cmp(&a.score).then_with(by_text)
        };
        if self.top < total {
            scored.select_nth_unstable_by(self.top, order);
            scored.truncate(self.top);
        }
        scored.par_sort_unstable_by(order);
        let term = |it: &Scored, mut spans: Vec<Span>| {
            let (text, variants) = evidence.texts(&mut spans);
            // Each form is in order already, which the stable sort makes use of.
            spans.sort();
            spans
                .iter_mut()
                .for_each(|span| *span = words.original(*span));
            Term {
                text,
                frequency: spans.len(),
                score: it.score.into(),
                variants,
                spans,
            }
        };
        let rows = candidates.map_scattered(&scored, |it| it.candidate, term);
        Ok(Ranked { rows, total })
    }

    /// Checks the options, and learns what a text says about its words.
    fn evidence(&self, view: View) -> Result<Evidence> {
        self.evidence_in(view, &mut Seen::default())
    }

    /// Like [`evidence`](Self::evidence), without the sentences of earlier texts.
    fn evidence_in(&self, view: View, seen: &mut Seen) -> Result<Evidence> {
        check::range("max_len", self.max_len, 1..=MAX_TERM_LEN)?;
        check::range("min_len", self.min_len, 1..=self.max_len)?;
        if let Some(reference) = &self.reference {
            reference.check_reference()?;
        }
        let words = Words::new(view, self.filter.as_ref())?;
        let sentences = seen.new_sentences(&words.view);
        Ok(Evidence::new(words, sentences, self.reference.as_deref()))
    }

    fn candidates(&self, evidence: &Evidence) -> Result<Candidates> {
        let rules = Rules {
            lens: self.min_len..=self.max_len,
            min_frequency: self.min_frequency,
            pattern: self.pattern.as_ref(),
            takes_modifiers: false,
        };
        Candidates::new(evidence, &rules)
    }
}
