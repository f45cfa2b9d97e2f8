//! From candidates to scores.

use foldhash::HashMap;
use lexometry_corpus_index::WordId;

use super::{
    TermClassifier, TermExtractor,
    candidates::{Candidate, Candidates},
    features::{Evidence, Features},
};
use crate::Result;

/// How term candidates are scored.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Ranking {
    /// A short formula that needs no training. The guide explains it.
    #[default]
    Formula,
    /// Frantzi and Ananiadou's C-value: log₂(words + 1) × (frequency − the mean frequency of the
    /// longer candidates that contain it). The 1 lets single words score.
    CValue,
    /// The probability that a trained classifier gives.
    Classifier(TermClassifier),
}

impl Ranking {
    pub(super) fn score(
        &self,
        extractor: &TermExtractor,
        candidates: &Candidates,
    ) -> Result<Vec<(f32, Candidate)>> {
        let reference = extractor.reference.as_deref();
        match self {
            Self::Formula => {
                let evidence = Evidence::new(candidates, reference);
                candidates.map(|candidate| {
                    (
                        formula(&evidence.features(candidate), reference.is_some()),
                        candidate,
                    )
                })
            }
            Self::CValue => c_values(candidates),
            Self::Classifier(classifier) => classifier.score(candidates, reference),
        }
    }
}

/// Whether it belongs to the domain, stands as a unit, behaves like a noun phrase, and looks like a
/// word at all.
fn formula(it: &Features, has_reference: bool) -> f32 {
    let domain = match has_reference {
        true => (it.specificity + it.family_specificity) / 2.0,
        false => 0.25 * it.family_frequency + it.burstiness,
    };
    let recurrence = if it.len > 1.0 { it.frequency } else { 0.0 };
    let freedom = 1.5 * (it.free_left + 0.3).min(1.0) * (it.free_right + 0.3).min(1.0);
    let unit = recurrence + freedom + it.has_hyphen - (it.len - 1.0) - 0.5 * it.has_linking_word;
    let noun =
        it.first_opens + it.last_closes - it.first_verbal - it.last_verbal + 0.5 * it.has_plural;
    domain + unit + noun - it.capitalised - 2.0 * (it.general + it.has_odd_word)
}

fn c_values(candidates: &Candidates) -> Result<Vec<(f32, Candidate)>> {
    let view = &candidates.words.view;
    let all = candidates.map(|candidate| {
        let ids: Box<[WordId]> = candidates
            .spans(candidate)
            .take(1)
            .flat_map(|span| view.ids(span))
            .collect();
        (ids, candidates.spans(candidate).count() as f32, candidate)
    })?;
    // The total frequency and the number of the longer candidates that contain each phrase, and the
    // last of them.
    let mut nests = HashMap::<&[WordId], (f64, u32, Option<Candidate>)>::default();
    for (ids, frequency, candidate) in &all {
        for part in (1..ids.len()).flat_map(|len| ids.windows(len)) {
            let (total, count, last) = nests.entry(part).or_default();
            if last.replace(*candidate) != Some(*candidate) {
                (*total, *count) = (*total + f64::from(*frequency), *count + 1);
            }
        }
    }
    let c_value = |(ids, frequency, candidate): &(Box<[WordId]>, f32, Candidate)| {
        let nested = nests
            .get(&**ids)
            .map_or(0.0, |&(total, count, _)| total / f64::from(count));
        (
            (ids.len() as f32 + 1.0).log2() * (frequency - nested as f32),
            *candidate,
        )
    };
    Ok(all.iter().map(c_value).collect())
}
