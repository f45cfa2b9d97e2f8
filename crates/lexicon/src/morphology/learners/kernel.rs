//! The Gaussian kernel, and the dual problem of a support vector machine.

use ndarray::{Array1, Array2, ArrayView2, Axis};
use rand::{SeedableRng, rngs::ChaCha8Rng, seq::SliceRandom};
use rayon::prelude::*;

/// How many rows of a kernel are computed by one matrix product.
const BLOCK: usize = 256;
/// The search ends when no example misses its optimal margin by more than this.
const TOLERANCE: f32 = 0.01;
const MAX_PASSES: usize = 200;

/// exp(−‖x − y‖²), with a row for each of `rows` and a column for each of `columns`.
pub(super) fn kernel(rows: ArrayView2<f32>, columns: ArrayView2<f32>) -> Array2<f32> {
    let squares = |points: ArrayView2<f32>| points.map_axis(Axis(1), |point| point.dot(&point));
    // ‖x − y‖² is ‖x‖² + ‖y‖² − 2x·y, so one matrix product does nearly all the work.
    let mut cells = rows.dot(&columns.t());
    let across = squares(columns);
    for (mut row, own) in cells.rows_mut().into_iter().zip(squares(rows)) {
        row.zip_mut_with(&across, |cell, other| {
            *cell = (2.0 * *cell - own - other).min(0.0).exp()
        });
    }
    cells
}

/// The kernel between all pairs of examples. Sixteen bits a cell are precise enough, and halve the
/// memory that the solver streams through.
pub(super) struct Gram {
    len: usize,
    cells: Vec<u16>,
}

impl Gram {
    const ONE: f32 = u16::MAX as f32;

    pub fn new(points: ArrayView2<f32>) -> Self {
        let len = points.nrows();
        let blocks: Vec<_> = points.axis_chunks_iter(Axis(0), BLOCK).collect();
        let mut cells = vec![0; len * len];
        let fill = |(cells, block): (&mut [u16], _)| {
            for (cell, value) in cells.iter_mut().zip(kernel(block, points)) {
                *cell = (value * Self::ONE + 0.5) as u16;
            }
        };
        cells.par_chunks_mut(BLOCK * len).zip(blocks).for_each(fill);
        Self { len, cells }
    }

    /// Solves the machine with squared hinge loss and no bias, by dual coordinate descent (Hsieh et
    /// al. 2008). `costs` has the price of each example's loss, negated for the negative class and
    /// zero to leave it out.
    ///
    /// Returns each example's coefficient and its decision value.
    pub fn solve(&self, costs: &[f32]) -> (Array1<f32>, Array1<f32>) {
        let (mut coefficients, mut decisions) = (vec![0.0f32; self.len], vec![0.0f32; self.len]);
        let mut order: Vec<_> = (0..self.len).filter(|&at| costs[at] != 0.0).collect();
        let mut random = ChaCha8Rng::seed_from_u64(0);
        for _ in 0..MAX_PASSES {
            order.shuffle(&mut random);
            let mut settled = true;
            for &at in &order {
                let sign = costs[at].signum();
                // The squared loss acts as this much more on the kernel's diagonal, which is 1.
                let softness = 0.5 / costs[at].abs();
                let weight = sign * coefficients[at];
                let shortfall = 1.0 - sign * decisions[at] - softness * weight;
                let step = (shortfall / (1.0 + softness)).max(-weight);
                if step.abs() * (1.0 + softness) > TOLERANCE {
                    settled = false;
                    coefficients[at] += sign * step;
                    add_row(
                        &mut decisions,
                        &self.cells[at * self.len..][..self.len],
                        sign * step / Self::ONE,
                    );
                }
            }
            if settled {
                break;
            }
        }
        (coefficients.into(), decisions.into())
    }
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn add_row(sums: &mut [f32], row: &[u16], factor: f32) {
    sums.iter_mut()
        .zip(row)
        .for_each(|(sum, &cell)| *sum += factor * f32::from(cell));
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 64,
            rng_seed: RngSeed::Fixed(11),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        /// The optimum is where each coefficient is twice its cost times its example's hinge
        /// loss.
        #[test]
        fn solutions_are_optimal_under_the_plain_kernel(
            examples in vec((any::<[i8; 3]>(), -3..=3i8), 1..30),
        ) {
            let points = examples.iter().map(|it| it.0.map(|x| f32::from(x) / 100.0));
            let points = Array2::from(Vec::from_iter(points));
            let costs: Vec<f32> = examples.iter().map(|it| it.1.into()).collect();
            let (coefficients, decisions) = Gram::new(points.view()).solve(&costs);
            for (at, point) in points.rows().into_iter().enumerate() {
                let kernel = |other| (-(&point - &points.row(other)).pow2().sum()).exp();
                let terms = coefficients.iter().enumerate();
                let plain: f32 = terms.map(|(other, factor)| factor * kernel(other)).sum();
                prop_assert!((plain - decisions[at]).abs() < 1e-2);
                let optimal = 2.0 * costs[at] * (1.0 - costs[at].signum() * plain).max(0.0);
                prop_assert!((coefficients[at] - optimal).abs() < 0.1);
            }
        }
    }
}
