//! Phrase pairs and their counts.

use lexometry_association::Measure;
use lexometry_corpus_index::{Span, View};
use serde::{Deserialize, Serialize};

use crate::cooccurrence::contingency;

/// A phrase and one of its translations.
///
/// ```
/// # use lexometry_alignment::{PhraseExtractor, WordAlignment};
/// # let bitext = lexometry_corpus_index::Bitext::from_pairs([("a", "x"), ("a", "y")])?;
/// # let links = WordAlignment::from_links([[(0, 0)], [(0, 0)]]);
/// let table = PhraseExtractor::new().unfiltered().extract(&bitext, &links)?;
/// let pair = table.iter().next().expect("there are two");
/// assert_eq!((pair.target_given_source, pair.source_given_target), (0.5, 1.0));
/// # Ok::<(), lexometry_alignment::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PhrasePair {
    /// The source phrase, as it is usually written.
    pub source: String,
    /// The target phrase, as it is usually written.
    pub target: String,
    /// How often they were paired.
    pub frequency: usize,
    /// This pair's share of the source phrase's pairs.
    pub target_given_source: f64,
    /// This pair's share of the target phrase's pairs.
    pub source_given_target: f64,
    /// The log-likelihood ratio G² of the two phrases among all pairs.
    pub score: f64,
}

/// Phrase pairs by descending score, then by source and target. A table can have millions, so it
/// holds their places in the bitext, and spells a pair out only when it is read.
///
/// ```
/// # use lexometry_alignment::{PhraseExtractor, WordAlignment};
/// # let bitext = lexometry_corpus_index::Bitext::from_pairs([("a", "x y z")])?;
/// # let links = WordAlignment::from_links([[(0, 1)]]);
/// let table = PhraseExtractor::new().unfiltered().extract(&bitext, &links)?;
/// let targets: Vec<String> = table.iter().map(|pair| pair.target).collect();
/// assert_eq!(targets, ["x y", "x y z", "y", "y z"]);
/// # Ok::<(), lexometry_alignment::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct PhraseTable {
    pub(super) views: [View; 2],
    pub(super) entries: Vec<Entry>,
}

impl PhraseTable {
    /// The number of pairs.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there is no pair.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The pairs, best first.
    pub fn iter(&self) -> PhrasePairs<'_> {
        PhrasePairs {
            views: &self.views,
            entries: self.entries.iter(),
        }
    }
}

impl<'a> IntoIterator for &'a PhraseTable {
    type Item = PhrasePair;
    type IntoIter = PhrasePairs<'a>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

/// As a list of [`PhrasePair`]s.
impl Serialize for PhraseTable {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self)
    }
}

/// The iterator over a [`PhraseTable`], which has an example.
#[derive(Debug, Clone)]
pub struct PhrasePairs<'a> {
    views: &'a [View; 2],
    entries: std::slice::Iter<'a, Entry>,
}

impl Iterator for PhrasePairs<'_> {
    type Item = PhrasePair;

    fn next(&mut self) -> Option<PhrasePair> {
        let entry = self.entries.next()?;
        let texts = [0, 1].map(|side| self.views[side].usual_phrase(entry.spans[side]));
        Some(entry.counts.of(texts))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.entries.size_hint()
    }
}

impl ExactSizeIterator for PhrasePairs<'_> {}

/// A pair of phrases, by an occurrence of each.
#[derive(Debug, Clone, Copy)]
pub(super) struct Entry {
    pub(super) spans: [Span; 2],
    pub(super) counts: Counts,
}

/// All of a phrase pair but its text.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Counts {
    frequency: u32,
    marginals: [u32; 2],
    pub(super) score: f64,
}

impl Counts {
    /// A pair seen `frequency` times among `total`, whose phrases are in `marginals` pairs.
    pub(crate) fn new(frequency: usize, marginals: [usize; 2], total: usize) -> Self {
        let score = Measure::LogLikelihood.of(contingency(frequency, marginals, total));
        Self {
            frequency: frequency as u32,
            marginals: marginals.map(|count| count as u32),
            score,
        }
    }

    pub(crate) fn of(self, [source, target]: [String; 2]) -> PhrasePair {
        let [target_given_source, source_given_target] = self
            .marginals
            .map(|all| f64::from(self.frequency) / f64::from(all));
        let (frequency, score) = (self.frequency as usize, self.score);
        PhrasePair {
            source,
            target,
            frequency,
            target_given_source,
            source_given_target,
            score,
        }
    }
}
