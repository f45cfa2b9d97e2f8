//! Finding a short text inside a much longer translation, so that only that stretch is searched.
//!
//! A few runs of its sentences are slid along the whole long text by their lengths alone. The square
//! root of a length has about the same variance whatever its size, so a bead costs a subtraction and
//! a square, and a row of the table is filled several cells at a time.

use std::ops::Range;

use rayon::prelude::*;

/// The most runs that are looked for, and their number of sentences.
const PROBES: usize = 8;
const PROBE_LEN: usize = 80;
/// The ratios of lengths to try, as multiples of that of the mean sentences.
const RATIOS: [f32; 5] = [1.0, 0.85, 1.18, 0.72, 1.4];
/// The sentences of the short and the long text in each kind of bead, and its cost.
const KINDS: [(usize, usize, f32); 4] = [(1, 1, 0.0), (1, 2, 1.3), (2, 1, 1.3), (1, 3, 2.5)];
const GAP_COST: f32 = 6.0;
/// Twice the variance of the difference of two roots.
const SPREAD: f32 = 2.5;

/// Whether the search of all of both texts would be mostly wasted.
pub(super) fn are_very_unequal(short: usize, long: usize) -> bool {
    short > 0 && long > 5 * short + 2000
}

/// The stretches of the long text in which the parts of the short one most likely are, given the
/// lengths of their sentences. They may overlap.
pub(super) fn stretches(short: &[f32], long: &[f32]) -> Vec<Range<usize>> {
    let mean = |lengths: &[f32]| {
        lengths.iter().map(|&it| f64::from(it)).sum::<f64>() as f32 / lengths.len() as f32
    };
    let (short_mean, long_mean) = (mean(short), mean(long));
    let unit = short_mean.max(long_mean);
    let roots = Roots::new(long, unit / long_mean);
    let share = short.len().div_ceil(PROBES).max(PROBE_LEN);
    let probes: Vec<_> = short
        .chunks(share)
        .map(|it| &it[..it.len().min(PROBE_LEN)])
        .collect();
    let find =
        |probe: &[f32], ratio: f32| best_end(&Roots::new(probe, ratio * unit / short_mean), &roots);

    let trial = [probes[0], probes[(probes.len() - 1) / 2]];
    let cost_of = |ratio: f32| trial.iter().map(|probe| find(probe, ratio).1).sum::<f32>();
    let costs = RATIOS.par_iter().map(|&ratio| (cost_of(ratio), ratio));
    let (_, ratio) = costs
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .unwrap_or((0.0, 1.0));

    // A stretch reaches far enough to cover for a neighbour that went astray.
    let reach = 3 * share.min(short.len()) + 10;
    let around = |end: usize| end.saturating_sub(reach)..long.len().min(end + reach);
    probes
        .par_iter()
        .map(|probe| around(find(probe, ratio).0))
        .collect()
}

/// The roots of the lengths of spans, by their size less one and their end.
struct Roots([Vec<f32>; 3]);

impl Roots {
    fn new(lengths: &[f32], scale: f32) -> Self {
        Self(std::array::from_fn(|extra| {
            let span = |end: usize| &lengths[end.saturating_sub(extra + 1)..end];
            let root = |end| (span(end).iter().sum::<f32>() * scale / SPREAD).sqrt();
            (0..=lengths.len()).map(root).collect()
        }))
    }

    fn ends(&self) -> usize {
        self.0[0].len()
    }
}

/// Where in the long text the cheapest path through the whole probe ends, and its cost. It may
/// begin anywhere.
fn best_end(probe: &Roots, long: &Roots) -> (usize, f32) {
    // The row that is being filled, and the two before it.
    let mut rows = [f32::INFINITY, 0.0, f32::INFINITY].map(|cost| vec![cost; long.ends()]);
    for end in 1..probe.ends() {
        let [row, earlier @ ..] = &mut rows;
        for (cost, above) in row.iter_mut().zip(&earlier[0]) {
            *cost = above + GAP_COST;
        }
        for (own, others, kind_cost) in KINDS {
            let root = probe.0[own - 1][end];
            let cells = row.iter_mut().zip(&long.0[others - 1]).skip(others);
            for ((cost, other), before) in cells.zip(&earlier[own - 1]) {
                let through = before + kind_cost + (root - other) * (root - other);
                *cost = if through < *cost { through } else { *cost };
            }
        }
        rows.rotate_right(1);
    }
    let ends = rows[1].iter().copied().enumerate();
    ends.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*};

    use super::*;

    /// The least cost of any path that takes `i` sentences of the probe and ends at `j`.
    fn cheapest(probe: &Roots, long: &Roots, i: usize, j: usize) -> f32 {
        if i == 0 {
            return 0.0;
        }
        let fitting = KINDS
            .into_iter()
            .filter(|&(own, others, _)| own <= i && others <= j);
        let costs = fitting.map(|(own, others, cost)| {
            let difference = probe.0[own - 1][i] - long.0[others - 1][j];
            cheapest(probe, long, i - own, j - others) + cost + difference.powi(2)
        });
        costs.fold(cheapest(probe, long, i - 1, j) + GAP_COST, f32::min)
    }

    proptest! {
        #![proptest_config(crate::testing::config())]

        #[test]
        fn the_rows_equal_trying_every_path(probe in vec(1.0..60f32, 1..5), long in vec(1.0..60f32, 1..12)) {
            let (probe, long) = (Roots::new(&probe, 1.0), Roots::new(&long, 1.0));
            let cost_at = |end| cheapest(&probe, &long, probe.ends() - 1, end);
            let least = (0..long.ends()).map(cost_at).fold(f32::INFINITY, f32::min);
            let (end, cost) = best_end(&probe, &long);
            prop_assert!((cost - least).abs() < 1e-3 && (cost_at(end) - least).abs() < 1e-3);
        }
    }
}
