//! The terms of a collection that is too large to be one corpus.
//!
//! Each shard names its best terms. All shards then count those, and the totals are scored. What is
//! known of a single word, such as whether it is a noun, is judged in each shard.

use std::{cmp::Reverse, collections::BTreeMap};

use foldhash::{HashMap, HashSet};
use lexometry_base::Ranked;
use lexometry_corpus_index::Collection;
use rayon::prelude::*;

use super::{
    Ranking, Term, TermExtractor, TermKey,
    candidates::Candidates,
    features::{Evidence, Features, HALF},
    ranking::{Scored, formula},
    sentences::Seen,
};
use crate::Result;

/// Each shard names four times as many terms as are wanted, within these bounds.
const MIN_NAMED: usize = 20_000;
const MAX_NAMED: usize = 200_000;

/// What all the shards say about one term.
struct Total {
    frequency: usize,
    /// The sums over its occurrences.
    features: [f64; Features::COUNT],
    score: f64,
    /// How often it is free on its less free side.
    free: f64,
    /// For each form, its occurrences in the shards that take it for the base form, and a weight
    /// that goes by its place among the others.
    forms: BTreeMap<String, (usize, usize)>,
}

impl TermExtractor {
    pub(super) fn extract_from_shards(&self, text: &Collection) -> Result<Ranked<Term>> {
        let text = text.with_language(text.largest_shard().language());
        // A term may be rare in each shard, and still be frequent enough in all.
        let finder = Self {
            filter: Some(
                self.filter
                    .clone()
                    .unwrap_or_else(|| text.largest_shard().language_filter()),
            ),
            min_frequency: 1,
            ..self.clone()
        };
        let named = finder.best_of_each_shard(&text, self.min_frequency)?;
        let mut totals = HashMap::<TermKey, Total>::default();
        finder.for_each_shard(&text, |evidence, candidates, scored| {
            let growth = text.len() as f32 / evidence.words.view.len() as f32;
            for it in scored
                .iter()
                .filter(|it| named.contains(&key_of(evidence, it)))
            {
                let total = totals
                    .entry(key_of(evidence, it))
                    .or_insert_with(Total::new);
                total.add(evidence, candidates, it, growth, &self.ranking);
            }
        })?;
        let frequent = totals
            .into_values()
            .filter(|it| it.frequency >= self.min_frequency);
        let mut rows: Vec<_> = frequent.map(|it| it.into_term(self)).collect();
        rows.sort_by(|a, b| {
            b.score
                .total_cmp(&a.score)
                .then_with(|| (&a.text, a.frequency).cmp(&(&b.text, b.frequency)))
        });
        let total = rows.len();
        rows.truncate(self.top);
        Ok(Ranked { rows, total })
    }

    /// The terms that some shard ranks high, and has its share of `min_frequency` of.
    fn best_of_each_shard(
        &self,
        text: &Collection,
        min_frequency: usize,
    ) -> Result<HashSet<TermKey>> {
        let per_shard = self.top.saturating_mul(4).clamp(MIN_NAMED, MAX_NAMED);
        let (mut named, share) = (
            HashSet::default(),
            min_frequency.div_ceil(text.shards().len()),
        );
        self.for_each_shard(text, |evidence, candidates, mut scored| {
            scored.retain(|it| candidates.spans(it.candidate).nth(share - 1).is_some());
            scored.par_sort_by(|a, b| b.score.total_cmp(&a.score));
            named.extend(scored.iter().take(per_shard).map(|it| key_of(evidence, it)));
        })?;
        Ok(named)
    }

    /// Scores the candidates of each shard in turn, in the sentences that no earlier one has.
    fn for_each_shard(
        &self,
        text: &Collection,
        mut visit: impl FnMut(&Evidence, &Candidates, Vec<Scored>),
    ) -> Result<()> {
        let mut seen = Seen::default();
        for view in text.shards().iter().filter(|view| !view.is_empty()) {
            let evidence = self.evidence_in(view.clone(), &mut seen)?;
            let candidates = self.candidates(&evidence)?;
            visit(
                &evidence,
                &candidates,
                self.ranking.score(&evidence, &candidates, &self.progress)?,
            );
        }
        Ok(())
    }
}

fn key_of(evidence: &Evidence, scored: &Scored) -> TermKey {
    evidence.variants.key(&evidence.words.view, scored.base)
}

impl Total {
    fn new() -> Self {
        Self {
            frequency: 0,
            features: [0.0; Features::COUNT],
            score: 0.0,
            free: 0.0,
            forms: BTreeMap::new(),
        }
    }

    /// The collection is `growth` times as large as the shard.
    fn add(
        &mut self,
        evidence: &Evidence,
        candidates: &Candidates,
        scored: &Scored,
        growth: f32,
        ranking: &Ranking,
    ) {
        let mut spans: Vec<_> = candidates.spans(scored.candidate).collect();
        let (frequency, mut features) = (spans.len(), evidence.features(&spans, scored.base));
        features.family_frequency += growth.ln();
        for (sum, value) in self.features.iter_mut().zip(features.values()) {
            *sum += f64::from(value) * frequency as f64;
        }
        self.frequency += frequency;
        self.free +=
            (frequency as f64 * f64::from(features.free_left.min(features.free_right))).round();
        // A C-value is a count itself.
        let weight = if matches!(ranking, Ranking::CValue) {
            1
        } else {
            frequency
        };
        self.score += f64::from(scored.score) * weight as f64;
        let (base, others) = evidence.texts(&mut spans);
        self.forms.entry(base).or_default().0 += frequency;
        for (form, place) in others.into_iter().zip(1..) {
            self.forms.entry(form).or_default().1 += frequency.div_ceil(place);
        }
    }

    fn into_term(self, finder: &TermExtractor) -> Term {
        let mean = |sum: f64| sum / self.frequency as f64;
        let score = match finder.ranking {
            Ranking::Formula => {
                let means = Features::from_values(self.features.map(|sum| mean(sum) as f32));
                let features = Features {
                    free_frequency: (self.free as f32 + HALF).ln(),
                    // Some shards may have *file system* where most have *filesystem*.
                    len: means.len.round(),
                    ..means
                };
                formula(&features, finder.reference.is_some()).into()
            }
            Ranking::CValue => self.score,
            Ranking::Classifier(_) => mean(self.score),
        };
        let mut forms: Vec<_> = self.forms.into_iter().collect();
        forms.sort_by_key(|&(_, votes)| Reverse(votes));
        let mut texts = forms.into_iter().map(|(text, _)| text);
        Term {
            text: texts.next().unwrap_or_default(),
            frequency: self.frequency,
            score,
            variants: texts.collect(),
            spans: Vec::new(),
        }
    }
}

#[cfg(test)]
mod tests {
    use lexometry_corpus_index::{Indexer, Language, Reader, Source};

    use super::*;

    #[test]
    fn counts_are_merged_and_a_repeated_sentence_counts_once() {
        let folder = tempfile::tempdir().unwrap();
        let indexer = Indexer::new(folder.path()).reader(Reader::new().language(Language::ENGLISH));
        for text in [
            "The rotor blade is long. We saw the rotor blade. It has a tower.",
            "The rotor blade is long. Ice forms on a rotor blade, and on the rotor blades.",
        ] {
            indexer
                .add([Source::reader("a.txt", text.as_bytes())])
                .unwrap();
        }
        let (text, finder) = (
            Collection::open(folder.path()).unwrap(),
            TermExtractor::new().min_len(2).min_frequency(3),
        );
        let (merged, whole) = (
            finder.extract_from_shards(&text).unwrap(),
            finder.extract(&text).unwrap(),
        );
        let row = |it: &Term| (it.text.clone(), it.frequency, it.variants.clone());
        assert_eq!(
            Vec::from_iter(merged.iter().map(row)),
            [("rotor blade".into(), 4, vec!["rotor blades".into()])]
        );
        assert_eq!(row(&merged[0]), row(&whole[0]));
        assert!(
            (merged[0].score - whole[0].score).abs() < 0.5,
            "{merged:?} {whole:?}"
        );
    }
}
