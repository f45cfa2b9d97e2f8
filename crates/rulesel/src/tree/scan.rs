//! The purity at every threshold of a continuous feature.

use multiversion::multiversion;

use super::impurity::{Measure, Sample, Sides};
use crate::table::RankedRow;

/// Moves sorted rows one by one from the second side of a split to the first.
///
/// Only the running sums need a serial loop. The purities and their maximum are then found without
/// branches, several at a time.
#[derive(Default)]
pub(super) struct Scan {
    /// The sum in each slot of the first side.
    sums: Vec<f64>,
    /// After each row, the sum of the terms of each side.
    terms: Vec<[f64; 2]>,
    /// After each row, the purity of the sides; minus infinity where there can be no threshold.
    purities: Vec<f64>,
}

impl Scan {
    /// The best purity that a start of `sorted` gives when it joins the rows of `first`, and the
    /// number of thresholds. Together, the two hold the rows of the sample.
    pub fn run<M: Measure>(
        &mut self,
        sample: &Sample,
        first: &[RankedRow],
        sorted: &[RankedRow],
        min_leaf: usize,
    ) -> (f64, u32) {
        self.terms
            .resize(self.terms.len().max(sample.rows), [0.0; 2]);
        let (early, late) = self.terms.split_at_mut(first.len());
        let steps = early
            .iter_mut()
            .zip(first)
            .chain(late.iter_mut().zip(sorted));
        if sample.sums.len() <= 2 {
            terms_of_two_slots::<M>(sample, steps);
        } else {
            let mut sides = Sides::new(sample, &mut self.sums);
            for (terms, entry) in steps {
                let (slot, amount) = sample.cells[entry.row as usize];
                sides.move_row::<M>(slot as usize, amount);
                *terms = sides.terms;
            }
        }
        self.purities.resize(sorted.len().saturating_sub(1), 0.0);
        purities::<M>(&mut self.purities, late, sorted, first.len(), min_leaf)
    }

    /// How many of the sorted rows come before the first threshold that has this purity.
    pub fn rows_below(&self, purity: f64) -> usize {
        self.purities
            .iter()
            .take_while(|&&other| other != purity)
            .count()
            + 1
    }
}

/// Sets the terms of both sides after each row in turn has crossed. The two sums stay in registers.
#[inline]
fn terms_of_two_slots<'a, M: Measure>(
    sample: &Sample,
    steps: impl Iterator<Item = (&'a mut [f64; 2], &'a RankedRow)>,
) {
    let mut all = [0.0; 2];
    all[..sample.sums.len()].copy_from_slice(&sample.sums);
    let mut crossed = [0.0; 2];
    for (terms, entry) in steps {
        let (slot, amount) = sample.cells[entry.row as usize];
        // The slot is 0 or 1 and unpredictable, so multiplying by it beats a branch.
        let in_second = amount * f64::from(slot);
        crossed = [crossed[0] + (amount - in_second), crossed[1] + in_second];
        *terms = [
            M::term(crossed[0]) + M::term(crossed[1]),
            M::term(all[0] - crossed[0]) + M::term(all[1] - crossed[1]),
        ];
    }
}

/// Fills `purities`, and returns their maximum and the number of thresholds. So many rows are
/// `ahead` of the sorted ones.
#[multiversion(targets("x86_64+avx2"))]
fn purities<M: Measure>(
    purities: &mut [f64],
    terms: &[[f64; 2]],
    sorted: &[RankedRow],
    ahead: usize,
    min_leaf: usize,
) -> (f64, u32) {
    let (rows, min_leaf) = ((ahead + sorted.len()) as u32, min_leaf as u32);
    let (mut crossed, mut thresholds) = (ahead as u32, 0);
    let neighbours = sorted.iter().zip(sorted.get(1..).unwrap_or_default());
    for ((purity, &terms), (this, next)) in purities.iter_mut().zip(terms).zip(neighbours) {
        crossed += 1;
        let both =
            M::purity(terms[0], crossed.into()) + M::purity(terms[1], (rows - crossed).into());
        // No threshold parts equal numbers. `&` keeps the loop free of branches.
        let allowed =
            (this.rank != next.rank) & (crossed >= min_leaf) & (rows - crossed >= min_leaf);
        *purity = if allowed { both } else { f64::NEG_INFINITY };
        thresholds += u32::from(this.rank != next.rank);
    }
    (
        purities.iter().copied().fold(f64::NEG_INFINITY, f64::max),
        thresholds,
    )
}
