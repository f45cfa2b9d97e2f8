//! A candidate as a vector for the classifier.

use std::collections::BTreeSet;

use lexometry_base::Monitor;
use lexometry_corpus_index::{Position, Span, View};

use super::{
    MAX_TERM_LEN,
    candidates::Candidates,
    features::{Evidence, Features},
};
use crate::{Result, tagset::tag_view};

/// Under the paper's features, each length up to this has weights of its own.
const LENGTHS: usize = 4;
/// A bias, the relative frequency and the mutual information.
const PAPER_NUMBERS: usize = 3;

/// What a [`TermClassifier`](crate::TermClassifier) looks at.
///
/// ```
/// use lexometry_termextract::TermFeatures;
/// assert_eq!("paper".parse::<TermFeatures>()?, TermFeatures::Paper);
/// # Ok::<(), lexometry_termextract::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum TermFeatures {
    /// `full`: frequency, mutual information, the first and last tags, and all that the default
    /// ranker looks at.
    #[default]
    Full,
    /// `paper`: Su, Wu and Chang's three. They are the frequency over the mean of the candidates of
    /// that length, the mutual information of the words, and their tags if the text has any.
    Paper,
}

lexometry_base::names!(TermFeatures, "features", { Full = "full", Paper = "paper" });

/// The layout of a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scheme {
    /// The first of the [`Features`], as saved in format 1.
    Early,
    Full,
    Paper,
}

#[derive(Clone, Debug)]
pub(super) struct Encoding {
    pub scheme: Scheme,
    /// Sorted. Each has a feature for each place in a candidate.
    pub tags: Vec<String>,
}

impl Encoding {
    /// With the tags of those views that have any.
    pub fn new<'a>(features: TermFeatures, views: impl Iterator<Item = &'a View>) -> Self {
        let mut tags = BTreeSet::new();
        for view in views.filter_map(tag_view) {
            tags.extend(view.vocabulary().iter().map(|(_, tag)| tag.to_owned()));
        }
        Self {
            scheme: match features {
                TermFeatures::Full => Scheme::Full,
                TermFeatures::Paper => Scheme::Paper,
            },
            tags: tags.into_iter().collect(),
        }
    }

    /// The length of a vector. The places of tags are the first, the last and, in the paper's
    /// scheme, any between.
    pub fn dimensions(&self) -> usize {
        let places = if self.scheme == Scheme::Paper { 3 } else { 2 };
        self.numbers() + places * self.tags.len()
    }

    /// How many features come before the tags. In the full scheme, single words and phrases each
    /// have their own, and phrases a bias.
    fn numbers(&self) -> usize {
        match self.scheme {
            Scheme::Early => 2 * Features::COUNT_IN_VERSION_1 + 1,
            Scheme::Full => 2 * Features::COUNT + 1,
            Scheme::Paper => LENGTHS * PAPER_NUMBERS,
        }
    }

    /// What encodes the candidates of one text.
    pub fn encoder<'a>(
        &'a self,
        evidence: &'a Evidence,
        candidates: &Candidates,
    ) -> Result<Encoder<'a>> {
        Ok(Encoder {
            encoding: self,
            evidence,
            tags: tag_view(&evidence.words.view),
            mean_frequencies: match self.scheme {
                Scheme::Paper => mean_frequencies(candidates)?,
                _ => Vec::new(),
            },
        })
    }
}

pub(super) struct Encoder<'a> {
    encoding: &'a Encoding,
    evidence: &'a Evidence,
    tags: Option<View>,
    /// Of the candidates of each length.
    mean_frequencies: Vec<f32>,
}

impl Encoder<'_> {
    /// The sparse vector of the phrase that occurs at `spans`, in the form that it has at
    /// `example`.
    pub fn encode(&self, spans: &[Span], example: Span) -> Vec<(usize, f32)> {
        let features = self.evidence.features(spans, example);
        let mut row = Vec::new();
        let mut places = vec![(0, example.start), (1, example.end - 1)];
        if self.encoding.scheme == Scheme::Paper {
            let relative = features.frequency - self.mean_frequencies[example.len()].ln();
            let first = (example.len().min(LENGTHS) - 1) * PAPER_NUMBERS;
            row.extend((first..).zip([1.0, relative, features.mutual_information]));
            let inner = example
                .positions()
                .skip(1)
                .take(example.len().saturating_sub(2));
            places.extend(inner.map(|at| (2, at)));
        } else {
            let (count, is_phrase) = (self.encoding.numbers() / 2, example.len() > 1);
            let first = if is_phrase { count } else { 0 };
            row.extend((first..first + count).zip(features.values()));
            row.push((2 * count, f32::from(is_phrase)));
        }
        let tags = places
            .into_iter()
            .filter_map(|(place, at)| self.tag_column(place, at));
        row.extend(
            BTreeSet::from_iter(tags)
                .into_iter()
                .map(|column| (column, 1.0)),
        );
        row
    }

    fn tag_column(&self, place: usize, at: Position) -> Option<usize> {
        let (known, own) = (&self.encoding.tags, self.tags.as_ref()?.word_at(at));
        let tag = known.binary_search_by(|tag| tag.as_str().cmp(own)).ok()?;
        Some(self.encoding.numbers() + place * known.len() + tag)
    }
}

/// The mean frequency of the candidates of each length; 1 where there is none.
fn mean_frequencies(candidates: &Candidates) -> Result<Vec<f32>> {
    let measure = |_, spans: &mut [Span]| Some((spans[0].len(), spans.len()));
    let mut sums = vec![(0, 0); MAX_TERM_LEN + 1];
    for (len, frequency) in candidates.filter_map(&Monitor::default(), measure)? {
        sums[len] = (sums[len].0 + frequency, sums[len].1 + 1);
    }
    let mean = |(tokens, types): (usize, usize)| tokens.max(1) as f32 / types.max(1) as f32;
    Ok(sums.into_iter().map(mean).collect())
}
