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
                    let features = evidence.features(candidate);
                    (formula(&features, reference.is_some()), candidate)
                })
            }
            Self::CValue => c_values(candidates),
            Self::Classifier(classifier) => classifier.score(candidates, reference),
        }
    }
}

/// Whether it belongs to the domain, stands as a unit, behaves like a noun phrase, and looks like a
/// word at all. The weights are those of the table in the guide.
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

/// A candidate with what C-value needs to know of it.
struct Phrase {
    candidate: Candidate,
    ids: Box<[WordId]>,
    frequency: f32,
}

/// The longer candidates that contain a phrase.
#[derive(Default)]
struct Hosts {
    count: u32,
    total_frequency: f64,
    /// A host may contain the phrase twice, and counts once.
    latest: Option<Candidate>,
}

fn c_values(candidates: &Candidates) -> Result<Vec<(f32, Candidate)>> {
    let view = &candidates.words.view;
    let phrases = candidates.map(|candidate| {
        let spans = candidates.spans(candidate);
        let example = spans.clone().next().unwrap_or_default();
        Phrase {
            candidate,
            ids: view.ids(example).collect(),
            frequency: spans.count() as f32,
        }
    })?;
    let mut hosts = HashMap::<&[WordId], Hosts>::default();
    for host in &phrases {
        for part in (1..host.ids.len()).flat_map(|len| host.ids.windows(len)) {
            let hosts = hosts.entry(part).or_default();
            if hosts.latest.replace(host.candidate) != Some(host.candidate) {
                hosts.count += 1;
                hosts.total_frequency += f64::from(host.frequency);
            }
        }
    }
    let c_value = |phrase: &Phrase| {
        let mean = |hosts: &Hosts| hosts.total_frequency / f64::from(hosts.count);
        let nested = hosts.get(&*phrase.ids).map_or(0.0, mean) as f32;
        let weight = (phrase.ids.len() as f32 + 1.0).log2();
        (weight * (phrase.frequency - nested), phrase.candidate)
    };
    Ok(phrases.iter().map(c_value).collect())
}
