//! The words that are typical of a corpus.

use lexometry_base::{Cell, Ranked, Record, row};
use lexometry_corpus_index::{Case, View};
use serde::Serialize;

use crate::{
    Contingency, FrequencyList, Result,
    options::{Options, Verdict, shared_options},
    ranking::Best,
};

/// Ranks a corpus's words by keyness against a reference. The usual measures are log-likelihood,
/// log ratio and simple maths.
///
/// The cases of each table are the tokens of both. The first thing is to be in this corpus, and the
/// second to be the word.
///
/// ```
/// # use lexometry_association::Keywords;
/// # use lexometry_corpus_index::Corpus;
/// let manual = Corpus::from_segments(["the menu and the menu bar"])?;
/// let general = Corpus::from_segments(["the cat and the dog in the bar"])?;
/// assert_eq!(Keywords::new().find(&manual, &general)?[0].word, "menu");
/// # Ok::<(), lexometry_association::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Keywords {
    options: Options,
}

/// A word and how much it stands out.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Keyword {
    /// The word, on the view's layer, as it is usually written.
    pub word: String,
    /// How often it occurs here.
    pub frequency: usize,
    /// How often it occurs in the reference.
    pub reference_frequency: u64,
    /// Its keyness.
    pub score: f64,
}

impl Record for Keyword {
    const COLUMNS: &[&str] = &["word", "frequency", "score", "reference"];

    fn cells(&self) -> impl AsRef<[Cell<'_>]> {
        row![
            &self.word,
            self.frequency,
            self.score,
            self.reference_frequency
        ]
    }
}

impl Keywords {
    /// A finder that ranks by log-likelihood.
    pub fn new() -> Self {
        Self::default()
    }

    shared_options!();

    /// The keywords against another corpus or subcorpus, which is read on the same layer and in the
    /// same case.
    pub fn find(
        &self,
        view: impl Into<View>,
        reference: impl Into<View>,
    ) -> Result<Ranked<Keyword>> {
        let view = view.into();
        let case = if view.is_folded() {
            Case::Folded
        } else {
            Case::Written
        };
        let reference = reference.into().layer(view.layer_name())?.case(case);
        self.find_in_list(view, &FrequencyList::from(&reference))
    }

    /// The keywords against a frequency list, which is folded if the view is.
    pub fn find_in_list(
        &self,
        view: impl Into<View>,
        reference: &FrequencyList,
    ) -> Result<Ranked<Keyword>> {
        reference.check_reference()?;
        let view = view.into();
        let folded = view
            .is_folded()
            .then(|| reference.clone().folded_by(view.folding()));
        let reference = folded.as_ref().unwrap_or(reference);
        let size = view.len() as u64;
        let total = size + reference.total();
        let in_reference = reference.finder();
        let mut best = Best::new(self.options.top, &view);
        for ((id, word), &count) in view.vocabulary().iter().zip(view.frequencies()) {
            if count as usize >= self.options.min_frequency
                && self.options.verdict(word) == Verdict::Wanted
            {
                let here = u64::from(count);
                let table = Contingency::new(here, size, here + in_reference(word), total)?;
                best.push((self.options.rank(table), id));
            }
        }
        let best = Best::merge(vec![best]);
        let keywords = best.iter().map(|&(rank, id)| Keyword {
            word: view.spelling(id).into(),
            frequency: view.frequencies()[id.index()] as usize,
            reference_frequency: in_reference(view.word(id)),
            score: rank.score(),
        });
        Ok(Ranked {
            rows: keywords.collect(),
            total: best.total,
        })
    }
}
