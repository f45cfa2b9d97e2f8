//! How strongly the units of two languages go together.

use lexometry_alignment::{
    cooccurrence::{Cooccurrence, PairItems, Partner, contingency},
    sides::{SOURCE, TARGET, both},
};
use lexometry_association::Measure;

use super::Units;
use crate::{Error, ErrorKind, Result};

/// The most units on one side of a pair. Every one is weighed against all of the other side's.
const MAX_UNITS: usize = 5000;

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
pub(crate) struct Scores(Vec<Vec<(u32, f64)>>);

impl Scores {
    /// The units whose G² over pairs is above `min_score`.
    pub fn above(min_score: f64, units: [&Units; 2]) -> Result<Self> {
        check_lengths(units)?;
        let counts = Cooccurrence::new(both(|side| {
            PairItems::once_a_pair(units[side].ids(), units[side].texts.len())
        }));
        Ok(Self(counts.map_sources(0, |source, partners| {
            let mut scored = Vec::new();
            for Partner { item, joint, .. } in partners {
                let marginals = [
                    counts.frequency(SOURCE, source),
                    counts.frequency(TARGET, item),
                ];
                let score = log_likelihood(joint, marginals, counts.pair_count());
                if score > min_score {
                    scored.push((item, score));
                }
            }
            scored.sort_unstable_by_key(|&(target, _)| target);
            scored
        })))
    }

    pub fn get(&self, [source, target]: [u32; 2]) -> Option<f64> {
        let row = &self.0[source as usize];
        let at = row.binary_search_by_key(&target, |&(id, _)| id).ok()?;
        Some(row[at].1)
    }
}
