//! How strongly the units of two languages go together.

use lexometry_alignment::{
    cooccurrence::{Cooccurrence, PairItems, Partner, contingency},
    sides::{SOURCE, TARGET, both},
};
use lexometry_association::Measure;

use super::{Unit, Units};
use crate::{Error, ErrorKind, Result};

/// The most units on one side of a pair. Every one is weighed against all of the other side's.
const MAX_UNITS: usize = 5000;
/// How many scores are kept in all, at 16 bytes each. Long pairs make every two rare words look
/// related, so each source keeps its best targets: an equal share of these, within bounds.
const BUDGET: usize = 1 << 23;
const TARGETS_A_SOURCE: [usize; 2] = [8, 256];
/// Of the repeats of a word in a pair, so many nearest the diagonal can be linked to a token.
const REPEATS: usize = 16;

/// Refuses pairs that would take too long to weigh.
pub(crate) fn check_lengths(units: [&Units; 2]) -> Result<()> {
    let mut lens = units
        .iter()
        .flat_map(|units| units.rows.iter().map(<[_]>::len));
    let Some(len) = lens.find(|&len| len > MAX_UNITS) else {
        return Ok(());
    };
    let problem = format!(
        "a pair has {len} words on a side, and the limit is {MAX_UNITS}; align sentences first"
    );
    Err(Error::new(ErrorKind::Limit, problem))
}

/// Dunning's G² of two things that occur `joint` times together and `marginals` times in `total`
/// cases; zero where they repel each other.
pub(crate) fn log_likelihood(joint: usize, marginals: [usize; 2], total: usize) -> f64 {
    let table = contingency(joint, marginals, total);
    if table.is_repulsion() {
        0.0
    } else {
        Measure::LogLikelihood.of(table)
    }
}

/// Each source unit's targets in order, with their scores.
pub(crate) struct Scores(Vec<Box<[(u32, f64)]>>);

impl Scores {
    /// The units whose G² over pairs is above `min_score`, within the [`BUDGET`].
    pub fn above(min_score: f64, units: [&Units; 2]) -> Result<Self> {
        check_lengths(units)?;
        let [fewest, most] = TARGETS_A_SOURCE;
        let room = (BUDGET / units[SOURCE].texts.len().max(1)).clamp(fewest, most);
        let counts = Cooccurrence::new(both(|side| {
            PairItems::once_a_pair(units[side].ids(), units[side].texts.len())
        }));
        Ok(Self(counts.map_sources(0, |source, partners| {
            let mut scorer = Scorer::new(counts.frequency(SOURCE, source), counts.pair_count());
            let score = |it: &Partner| {
                (
                    it.item,
                    scorer.score(it.joint, counts.frequency(TARGET, it.item)),
                )
            };
            let mut scored: Vec<_> = partners
                .iter()
                .map(score)
                .filter(|it| it.1 > min_score)
                .collect();
            if scored.len() > room {
                // Units are numbered as they first come, so near numbers tend to stand opposite.
                let distance = |target: u32| (target.abs_diff(source), target);
                scored.select_nth_unstable_by(room, |a, b| {
                    b.1.total_cmp(&a.1)
                        .then_with(|| distance(a.0).cmp(&distance(b.0)))
                });
                scored.truncate(room);
            }
            scored.sort_unstable_by_key(|&(target, _)| target);
            scored[..].into()
        })))
    }

    pub fn get(&self, [source, target]: [u32; 2]) -> Option<f64> {
        let row = &self.0[source as usize];
        let at = row.binary_search_by_key(&target, |&(id, _)| id).ok()?;
        Some(row[at].1)
    }

    /// The places of those units of one pair that have a score, with it.
    pub fn in_pair(&self, [sources, targets]: [&[Unit]; 2]) -> Vec<([usize; 2], f64)> {
        let mut by_id: Vec<(u32, usize)> = targets.iter().map(|unit| unit.id).zip(0..).collect();
        by_id.sort_unstable();
        let repeats: Vec<_> = by_id.chunk_by(|a, b| a.0 == b.0).collect();
        let mut scored = Vec::new();
        for (source, unit) in sources.iter().enumerate() {
            let opposite = source * targets.len() / sources.len();
            let mut add = |same: &[(u32, usize)], score| {
                let nearest = same.partition_point(|&(_, target)| target < opposite);
                let first = nearest
                    .saturating_sub(REPEATS / 2)
                    .min(same.len().saturating_sub(REPEATS));
                let near = same[first..].iter().take(REPEATS);
                scored.extend(near.map(|&(_, target)| ([source, target], score)));
            };
            // The shorter list is looked up in the longer.
            let row = &self.0[unit.id as usize];
            if row.len() < repeats.len() {
                for &(id, score) in row {
                    if let Ok(at) = repeats.binary_search_by_key(&id, |same| same[0].0) {
                        add(repeats[at], score);
                    }
                }
            } else {
                for same in &repeats {
                    if let Some(score) = self.get([unit.id, same[0].0]) {
                        add(same, score);
                    }
                }
            }
        }
        scored
    }
}

/// G² for one source. Most of its partners are rare, and so have the same few counts.
struct Scorer {
    frequency: usize,
    pairs: usize,
    /// By the joint count and the partner's frequency, where both are small.
    known: [[Option<f64>; Self::SMALL]; Self::SMALL],
}

impl Scorer {
    const SMALL: usize = 16;

    fn new(frequency: usize, pairs: usize) -> Self {
        Self {
            frequency,
            pairs,
            known: Default::default(),
        }
    }

    fn score(&mut self, joint: usize, partner: usize) -> f64 {
        let work_out = || log_likelihood(joint, [self.frequency, partner], self.pairs);
        match self
            .known
            .get_mut(joint)
            .and_then(|row| row.get_mut(partner))
        {
            Some(known) => *known.get_or_insert_with(work_out),
            None => work_out(),
        }
    }
}

#[cfg(test)]
mod tests {
    use lexometry_corpus_index::Span;
    use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(3),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn the_scores_of_a_pair_equal_weighing_every_two_units(
            pairs in vec([vec(0..9u32, 0..8), vec(0..9u32, 0..8)], 1..10),
        ) {
            let unit = |&id: &u32| Unit { id, span: Span::default() };
            let units = [SOURCE, TARGET].map(|side| Units {
                rows: pairs.iter().map(|pair| pair[side].iter().map(unit)).collect(),
                texts: vec![String::new(); 9],
            });
            let count = |wanted: &dyn Fn(&[Vec<u32>; 2]) -> bool| pairs.iter().filter(|it| wanted(it)).count();
            let mut expected = Vec::new();
            for (i, source) in pairs[0][SOURCE].iter().enumerate() {
                for (j, target) in pairs[0][TARGET].iter().enumerate() {
                    let joint = count(&|[a, b]| a.contains(source) && b.contains(target));
                    let marginals = [count(&|[a, _]| a.contains(source)), count(&|[_, b]| b.contains(target))];
                    let score = log_likelihood(joint, marginals, pairs.len());
                    expected.extend((score > 1.0).then_some(([i, j], score)));
                }
            }
            let scores = Scores::above(1.0, units.each_ref()).unwrap();
            let mut found = scores.in_pair(units.each_ref().map(|units| &units.rows[0]));
            found.sort_by_key(|&(places, _)| places);
            prop_assert_eq!(found, expected);
        }
    }
}
