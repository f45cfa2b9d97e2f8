//! Which units of two languages occur in the same pairs, and competitive linking.

use lexometry_association::{Contingency, Measure};
use rayon::prelude::*;

use super::{parallel::both, side::Units};
use crate::{Error, Result};

/// The most units on one side of a pair. Every one is weighed against all of the other side's.
const MAX_UNITS: usize = 5000;

/// Dunning's G² of two things that occur `joint` times together and `marginals` times in `total`
/// cases; zero where they repel each other.
pub(crate) fn log_likelihood(joint: usize, marginals: [usize; 2], total: usize) -> f64 {
    let [first, second] = marginals.map(|count| count as u64);
    match Contingency::new(joint as u64, first, second, total as u64) {
        Ok(table) if !table.is_repulsion() => Measure::LogLikelihood.of(table),
        _ => 0.0,
    }
}

/// A target unit that shares pairs with some source unit.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Partner {
    pub id: u32,
    /// The number of pairs that hold both.
    pub pairs: usize,
    /// The sum over those pairs of the product of the two units' counts.
    pub tokens: usize,
}

pub(crate) struct Cooccurrence<'a> {
    units: [&'a Units; 2],
    /// For each side and unit, the pairs that hold it and how often each does.
    holders: [Vec<Vec<(u32, u32)>>; 2],
}

impl<'a> Cooccurrence<'a> {
    pub fn new(units: [&'a Units; 2]) -> Result<Self> {
        let longest = units
            .iter()
            .flat_map(|units| &units.rows)
            .map(Vec::len)
            .max()
            .unwrap_or(0);
        if longest > MAX_UNITS {
            let (name, expected) = (
                "the length of a pair",
                "5000 words at most; align sentences first",
            );
            return Err(Error::Parameter {
                name,
                found: longest as f64,
                expected,
            });
        }
        let holders = both(|side| {
            let mut holders = vec![Vec::<(u32, u32)>::new(); units[side].texts.len()];
            for (pair, row) in (0..).zip(&units[side].rows) {
                for unit in row {
                    match holders[unit.id as usize].last_mut() {
                        Some((last, count)) if *last == pair => *count += 1,
                        _ => holders[unit.id as usize].push((pair, 1)),
                    }
                }
            }
            holders
        });
        Ok(Self { units, holders })
    }

    /// The pairs that hold a unit, in order.
    pub fn pairs(&self, side: usize, id: u32) -> impl ExactSizeIterator<Item = usize> {
        self.holders[side][id as usize]
            .iter()
            .map(|&(pair, _)| pair as usize)
    }

    /// How often a unit occurs.
    pub fn frequency(&self, side: usize, id: u32) -> usize {
        self.holders[side][id as usize]
            .iter()
            .map(|&(_, count)| count as usize)
            .sum()
    }

    /// Visits each source unit with its partners. They are summed in a dense array, one source at
    /// a time, so the table of all co-occurrences never exists.
    pub fn map<T: Send>(&self, visit: impl Fn(u32, Vec<Partner>) -> T + Sync) -> Vec<T> {
        const UNSEEN: (usize, u32) = (usize::MAX, u32::MAX);
        // For each target, its place among the partners and the last pair in which it was seen.
        let unseen = || vec![UNSEEN; self.holders[1].len()];
        let sources = self.holders[0].par_iter().enumerate().with_min_len(64);
        let visited = sources.map_init(unseen, |seen, (source, holders)| {
            let mut partners = Vec::new();
            for &(pair, count) in holders {
                for target in &self.units[1].rows[pair as usize] {
                    let seen = &mut seen[target.id as usize];
                    if *seen == UNSEEN {
                        seen.0 = partners.len();
                        partners.push(Partner {
                            id: target.id,
                            ..Partner::default()
                        });
                    }
                    let partner = &mut partners[seen.0];
                    partner.pairs += usize::from(std::mem::replace(&mut seen.1, pair) != pair);
                    partner.tokens += count as usize;
                }
            }
            partners
                .iter()
                .for_each(|partner| seen[partner.id as usize] = UNSEEN);
            visit(source as u32, partners)
        });
        visited.collect()
    }

    /// The units whose G² over pairs is above `min_score`.
    pub fn scores(&self, min_score: f64) -> Scores {
        Scores(self.map(|source, partners| {
            let scored = partners.into_iter().map(|Partner { id, pairs, .. }| {
                let marginals = [self.pairs(0, source).len(), self.pairs(1, id).len()];
                (
                    id,
                    log_likelihood(pairs, marginals, self.units[0].rows.len()),
                )
            });
            let mut scored: Vec<_> = scored.filter(|&(_, score)| score > min_score).collect();
            scored.sort_unstable_by_key(|&(id, _)| id);
            scored
        }))
    }
}

/// Each source unit's targets in order, with their scores.
pub(crate) struct Scores(Vec<Vec<(u32, f64)>>);

impl Scores {
    pub fn get(&self, [source, target]: [u32; 2]) -> Option<f64> {
        let row = &self.0[source as usize];
        row.binary_search_by_key(&target, |&(id, _)| id)
            .ok()
            .map(|at| row[at].1)
    }
}

/// Melamed's competitive linking within one pair with `lens` units a side: takes the places of the
/// two units with the highest weight, strikes both out, and repeats. Of equal weights, the one
/// nearest the diagonal goes first. Units that `weigh` gives nothing are never linked.
pub(crate) fn compete<W: PartialOrd>(
    lens: [usize; 2],
    weigh: impl Fn([usize; 2]) -> Option<W>,
) -> Vec<[usize; 2]> {
    let places = (0..lens[0]).flat_map(|source| (0..lens[1]).map(move |target| [source, target]));
    let mut candidates: Vec<_> = places.filter_map(|at| Some((weigh(at)?, at))).collect();
    let skew = |[source, target]: [usize; 2]| {
        ((2 * source + 1) * lens[1]).abs_diff((2 * target + 1) * lens[0])
    };
    candidates.sort_by(|a, b| {
        let by_weight = b.0.partial_cmp(&a.0).unwrap_or(std::cmp::Ordering::Equal);
        by_weight.then_with(|| skew(a.1).cmp(&skew(b.1)))
    });
    let mut taken = lens.map(|len| vec![false; len]);
    let winners = candidates
        .into_iter()
        .map(|(_, at)| at)
        .filter(|&[source, target]| {
            let is_free = !taken[0][source] && !taken[1][target];
            if is_free {
                (taken[0][source], taken[1][target]) = (true, true);
            }
            is_free
        });
    winners.collect()
}
