//! From candidates to scores.

use foldhash::HashMap;
use lexometry_base::Monitor;
use lexometry_corpus_index::Span;

use super::{
    TermClassifier, TermKey,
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

/// A candidate's score, and an occurrence of its base form.
#[derive(Clone, Copy)]
pub(super) struct Scored {
    pub score: f32,
    pub base: Span,
    pub candidate: Candidate,
}

impl Ranking {
    pub(super) fn score(
        &self,
        evidence: &Evidence,
        candidates: &Candidates,
        progress: &Monitor,
    ) -> Result<Vec<Scored>> {
        let mut scored = candidates.filter_map(progress, |candidate, spans| {
            let base = evidence.base_form(spans);
            let score = match self {
                Self::Formula => formula(&evidence.features(spans, base), evidence.has_reference),
                _ => spans.len() as f32,
            };
            Some(Scored {
                score,
                base,
                candidate,
            })
        })?;
        match self {
            Self::Formula => {}
            Self::CValue => frequencies_to_c_values(evidence, &mut scored),
            Self::Classifier(classifier) => classifier.score(evidence, candidates, &mut scored)?,
        }
        Ok(scored)
    }
}

/// Whether it belongs to the domain, stands as a unit, behaves like a noun phrase, and is no name
/// or identifier. The weights are those of the table in the guide.
pub(super) fn formula(it: &Features, has_reference: bool) -> f32 {
    let is_phrase = it.len > 1.0;
    let topic = match has_reference {
        true => 0.5 * (it.specificity + it.family_specificity),
        false => 0.25 * it.family_frequency,
    };
    let everyday = 1.5 * it.common + it.general + it.has_common_modifier;
    let domain = topic + it.burstiness - everyday;

    // A fragment, such as *preserved ejection*, is frequent but never free.
    let recurrence = if is_phrase {
        1.25
    } else {
        0.5 + 0.25 * it.compound
    };
    let length = 0.5 * (it.len - 1.0 + it.has_linking_word);
    let unit = recurrence * it.free_frequency - length - 1.5 * it.dangling;

    let verb = 1.5 * it.first_after_subject + 2.0 * it.last_before_object + it.first_verbal;
    // A field has its adjectives and verbs too, but no clauses.
    let no_noun = if is_phrase { 1.25 } else { 0.75 } * it.is_no_noun;
    let clause = verb + no_noun + 1.5 * it.begins_with_participle + 2.0 * it.has_possessive;

    let name =
        2.0 * (it.name + it.has_odd_word) + 3.0 * it.code + it.has_acronym + it.has_foreign_word;
    domain + unit - clause - name
}

/// The longer candidates that contain a phrase.
#[derive(Default)]
struct Hosts {
    count: u32,
    total_frequency: f64,
    /// A host may contain the phrase twice, and counts once.
    latest: Option<Candidate>,
}

fn frequencies_to_c_values(evidence: &Evidence, phrases: &mut [Scored]) {
    let key = |span| evidence.variants.key(&evidence.words.view, span);
    let mut hosts = HashMap::<TermKey, Hosts>::default();
    for host in &*phrases {
        for len in 1..host.base.len() {
            for start in host.base.positions().take(host.base.len() - len + 1) {
                let hosts = hosts.entry(key(Span::at(start, len))).or_default();
                if hosts.latest.replace(host.candidate) != Some(host.candidate) {
                    hosts.count += 1;
                    hosts.total_frequency += f64::from(host.score);
                }
            }
        }
    }
    for phrase in phrases {
        let mean = |hosts: &Hosts| hosts.total_frequency / f64::from(hosts.count);
        let nested = hosts.get(&key(phrase.base)).map_or(0.0, mean) as f32;
        phrase.score = (phrase.base.len() as f32 + 1.0).log2() * (phrase.score - nested);
    }
}
