//! The words that are typical of a corpus.

use lexometry_base::{Cell, Ranked, Record, row};
use lexometry_corpus_index::{Case, DocumentId, View, WordId};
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
    min_documents: usize,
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

    /// Keeps only words that this many documents of the view hold, so that one long text cannot
    /// make a keyword.
    pub fn min_documents(self, min_documents: usize) -> Self {
        Self {
            min_documents,
            ..self
        }
    }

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
        let shares_ids = std::ptr::eq(view.vocabulary(), reference.vocabulary());
        if !shares_ids || reference.is_empty() {
            return self.find_in_list(view, &FrequencyList::from(&reference));
        }
        let counts = reference.frequencies();
        self.rank(&view, reference.len() as u64, |id| {
            counts[id.index()].into()
        })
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
        let in_reference = reference.finder();
        self.rank(&view, reference.total(), |id| in_reference(view.word(id)))
    }

    fn rank(
        &self,
        view: &View,
        reference_size: u64,
        in_reference: impl Fn(WordId) -> u64,
    ) -> Result<Ranked<Keyword>> {
        let (size, frequencies) = (view.len() as u64, view.frequencies());
        let documents = (self.min_documents > 1).then(|| document_frequencies(view));
        let is_wanted = |id: WordId| {
            frequencies[id.index()] as usize >= self.options.min_frequency
                && (documents.as_ref())
                    .is_none_or(|it| it[id.index()] as usize >= self.min_documents)
                && self.options.verdict(view.word(id)) == Verdict::Wanted
        };
        let mut best = Best::new(self.options.top, view);
        for id in (0..frequencies.len() as u32)
            .map(WordId)
            .filter(|&id| is_wanted(id))
        {
            let here = u64::from(frequencies[id.index()]);
            let everywhere = here + in_reference(id);
            let table = Contingency::new(here, size, everywhere, size + reference_size)?;
            best.push((self.options.rank(table), id));
        }
        let best = Best::merge(vec![best]);
        let keywords = best.iter().map(|&(rank, id)| Keyword {
            word: view.spelling(id).into(),
            frequency: frequencies[id.index()] as usize,
            reference_frequency: in_reference(id),
            score: rank.score(),
        });
        Ok(Ranked {
            rows: keywords.collect(),
            total: best.total,
        })
    }
}

/// For each id, the number of documents in which the view has it.
fn document_frequencies(view: &View) -> Vec<u32> {
    let (corpus, stream) = (view.corpus(), view.stream());
    // Each word's count, beside the last document that raised it.
    let mut counts = vec![(0, DocumentId(u32::MAX)); view.vocabulary().len()];
    for (segment, span) in view.pieces().filter(|(_, span)| !span.is_empty()) {
        let document = corpus.document_of(segment);
        for id in stream.ids(span) {
            let (count, latest) = &mut counts[id.index()];
            *count += u32::from(std::mem::replace(latest, document) != document);
        }
    }
    counts.into_iter().map(|(count, _)| count).collect()
}
