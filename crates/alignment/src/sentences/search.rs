//! The dynamic programme that every method shares: the best path of beads through a band, and
//! the posterior probability of each bead on it.
//!
//! A path remembers whether its last bead left a source or a target sentence alone. Leaving the
//! next one alone too can then be cheap, so that a missing chapter is one gap and not a smear.

use std::ops::Range;

use rayon::prelude::*;

use super::Bead;
use super::band::{Band, Cell};

/// The source and target sentences in each kind of bead with both sides filled.
pub(super) const SHAPES: [[usize; 2]; 13] = [
    [1, 1],
    [1, 2],
    [2, 1],
    [2, 2],
    [1, 3],
    [3, 1],
    [1, 4],
    [4, 1],
    [2, 3],
    [3, 2],
    [1, 5],
    [5, 1],
    [3, 3],
];
/// The most sentences on one side of a bead.
pub(super) const MAX_SIDE: usize = 5;
/// The shapes of a sentence left alone.
const GAPS: [[usize; 2]; 2] = [[1, 0], [0, 1]];
/// A path's state after a bead with both sides filled. States 0 and 1 follow the gaps.
const PAIRED: usize = 2;
const IMPOSSIBLE: f64 = f64::NEG_INFINITY;

/// The probability of each kind of bead.
#[derive(Debug, Clone)]
pub(super) struct Priors {
    pub(super) shapes: [f32; SHAPES.len()],
    /// Of leaving a source or a target sentence alone.
    pub(super) gaps: [f32; 2],
    /// Of doing so once more.
    pub(super) longer_gap: f32,
}

impl Priors {
    /// Gale and Church's (1993) table.
    pub(super) const GALE_CHURCH: Self = Self {
        shapes: [
            0.89, 0.089, 0.089, 0.011, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0,
        ],
        gaps: [0.0099; 2],
        longer_gap: 0.0099,
    };

    /// The commonest kinds of [`GENERAL`](Self::GENERAL), which are enough for a rough pass.
    pub(super) const ROUGH: Self = Self {
        shapes: [
            0.7, 0.09, 0.09, 0.015, 0.015, 0.015, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0,
        ],
        ..Self::GENERAL
    };

    /// For translations of any kind, before anything is known about them.
    pub(super) const GENERAL: Self = Self {
        shapes: [
            0.7, 0.09, 0.09, 0.015, 0.015, 0.015, 0.003, 0.003, 0.003, 0.003, 0.0007, 0.0007,
            0.0007,
        ],
        gaps: [0.01; 2],
        longer_gap: 0.4,
    };

    /// The shares of each kind among `beads`, drawn towards the general ones.
    pub(super) fn estimate(beads: &[Bead]) -> Self {
        /// How many beads the general priors count as.
        const WEIGHT: f32 = 30.0;
        let mut shapes: Vec<_> = beads.iter().map(Bead::shape).collect();
        shapes.dedup_by(|a, b| a == b && GAPS.contains(a));
        let share = |shape: [usize; 2], general: f32| {
            let count = shapes.iter().filter(|&&other| other == shape).count();
            (count as f32 + WEIGHT * general) / (shapes.len() as f32 + WEIGHT)
        };
        Self {
            shapes: std::array::from_fn(|kind| share(SHAPES[kind], Self::GENERAL.shapes[kind])),
            gaps: [0, 1].map(|side| share(GAPS[side], Self::GENERAL.gaps[side])),
            ..Self::GENERAL
        }
    }
}

/// Judges beads: the higher the score, the likelier, on a natural-log scale.
pub(super) trait Scorer: Sync {
    /// The score of the bead of this shape that ends at this cell. One side may be empty.
    fn score(&self, end: Cell, shape: [usize; 2]) -> f32;
}

/// No opinion.
impl Scorer for () {
    fn score(&self, _: Cell, _: [usize; 2]) -> f32 {
        0.0
    }
}

/// Scorers add up.
impl<A: Scorer, B: Scorer> Scorer for (&A, &B) {
    #[inline(always)]
    fn score(&self, end: Cell, shape: [usize; 2]) -> f32 {
        self.0.score(end, shape) + self.1.score(end, shape)
    }
}

pub(super) struct Search<'a, S> {
    band: &'a Band,
    scorer: &'a S,
    /// Each kind of bead that can occur: its shape, the state that it leads to, and its log
    /// prior after each state. The one that starts in its own row comes last.
    kinds: Vec<([usize; 2], usize, [f64; 3])>,
}

/// A bead that ends at some cell.
struct Step {
    start: usize,
    kind: usize,
    score: f32,
}

impl<'a, S: Scorer> Search<'a, S> {
    pub(super) fn new(band: &'a Band, priors: &Priors, scorer: &'a S) -> Self {
        let log = |prior: f32| f64::from(prior).ln();
        let paired = SHAPES
            .into_iter()
            .zip(priors.shapes)
            .filter(|&(_, prior)| prior > 0.0);
        let mut kinds: Vec<_> = paired
            .map(|(shape, prior)| (shape, PAIRED, [log(prior); 3]))
            .collect();
        for side in 0..2 {
            let mut logs = [log(priors.gaps[side]); 3];
            logs[side] = log(priors.longer_gap);
            kinds.push((GAPS[side], side, logs));
        }
        Self {
            band,
            scorer,
            kinds,
        }
    }

    /// The best path. Its beads have no confidence yet.
    pub(super) fn best_path(&self) -> Vec<Bead> {
        let best = self.forward(|a, b| if a > b { a } else { b });
        let (mut beads, mut end) = (Vec::new(), self.band.last());
        // What it adds, in each state, to go on by the bead that was traced last.
        let mut onward = [0.0; 3];
        while end != [0, 0] {
            let ways = self.steps(end).flat_map(|step| {
                let (_, state, priors) = self.kinds[step.kind];
                let before = best[step.start];
                (0..3).map(move |from| {
                    (
                        before[from] + priors[from] + f64::from(step.score) + onward[state],
                        step.kind,
                    )
                })
            });
            let (_, kind) = ways
                .max_by(|a, b| a.0.total_cmp(&b.0))
                .expect("a gap leads to every cell of a band");
            let ([sources, targets], _, priors) = self.kinds[kind];
            let start = [end[0] - sources, end[1] - targets];
            beads.push(Bead {
                source: start[0]..end[0],
                target: start[1]..end[1],
                confidence: 0.0,
            });
            (end, onward) = (start, priors);
        }
        beads.reverse();
        beads
    }

    /// Sets each bead's confidence to its posterior, and returns the log of all paths' weight.
    pub(super) fn weigh(&self, beads: &mut [Bead]) -> f64 {
        let (before, after) = rayon::join(|| self.forward(log_add), || self.backward());
        let total = after[0][PAIRED];
        let posterior = |end: Cell, shape: [usize; 2]| {
            let step = self
                .steps(end)
                .find(|step| self.kinds[step.kind].0 == shape)?;
            let (_, state, priors) = self.kinds[step.kind];
            let rest = f64::from(step.score) + after[self.band.index(end)?][state] - total;
            Some(
                (0..3)
                    .map(|from| (before[step.start][from] + priors[from] + rest).exp())
                    .sum::<f64>(),
            )
        };
        for bead in beads {
            bead.confidence = posterior(bead.end(), bead.shape()).unwrap_or(0.0).min(1.0) as f32;
        }
        total
    }

    #[inline(always)]
    fn steps(&self, end: Cell) -> impl Iterator<Item = Step> {
        self.kinds
            .iter()
            .enumerate()
            .filter_map(move |(kind, &(shape, ..))| {
                let start = self
                    .band
                    .index([end[0].checked_sub(shape[0])?, end[1].checked_sub(shape[1])?])?;
                Some(Step {
                    start,
                    kind,
                    score: self.scorer.score(end, shape),
                })
            })
    }

    /// The columns of row `i` at which a bead of this shape can end.
    fn ends(&self, i: usize, [sources, targets]: [usize; 2]) -> Range<usize> {
        let (starts, row) = (
            i.checked_sub(sources)
                .map_or(0..0, |start| self.band.row(start)),
            self.band.row(i),
        );
        (starts.start + targets).max(row.start)..(starts.end + targets).min(row.end)
    }

    /// For each cell and state, the scores of the paths that lead there, joined by `join`. It goes
    /// row by row and kind by kind, so that the inner loops run over neighbouring cells.
    fn forward(&self, join: impl Fn(f64, f64) -> f64) -> Vec<[f64; 3]> {
        const ROWS_AT_ONCE: usize = 512;
        let mut table = vec![[IMPOSSIBLE; 3]; self.band.cells()];
        table[0][PAIRED] = 0.0;
        // The states of each finished cell joined, since a paired bead may follow any alike.
        let mut joined = Vec::with_capacity(table.len());
        let score_row = |&i: &usize| {
            let mut scores = Vec::with_capacity(self.kinds.len() * self.band.row(i).len());
            for &(shape, ..) in &self.kinds {
                scores.extend(
                    self.ends(i, shape)
                        .map(|j| self.scorer.score([i, j], shape)),
                );
            }
            scores
        };
        let rows: Vec<usize> = (0..=self.band.last()[0]).collect();
        for rows in rows.chunks(ROWS_AT_ONCE) {
            // Scoring is most of the work, and needs no order.
            for (&i, scores) in rows
                .iter()
                .zip(rows.par_iter().map(score_row).collect::<Vec<_>>())
            {
                let mut scores = scores.into_iter().map(f64::from);
                for &(shape, state, priors) in &self.kinds {
                    let ends = self.ends(i, shape);
                    let Some(j) = ends.clone().next() else {
                        continue;
                    };
                    let [start, end] =
                        [[i - shape[0], j - shape[1]], [i, j]].map(|cell| self.band.number(cell));
                    for (at, score) in (0..ends.len()).zip(&mut scores) {
                        let before = if state == PAIRED {
                            joined[start + at] + priors[PAIRED]
                        } else {
                            let [a, b, c] = table[start + at];
                            join(join(a + priors[0], b + priors[1]), c + priors[2])
                        };
                        table[end + at][state] = join(table[end + at][state], before + score);
                    }
                }
                let row = &table[joined.len()..][..self.band.row(i).len()];
                joined.extend(row.iter().map(|&[a, b, c]| join(join(a, b), c)));
            }
        }
        table
    }

    /// For each cell and state, the log of the weight of all paths from there to the end.
    fn backward(&self) -> Vec<[f64; 3]> {
        let mut table = vec![[IMPOSSIBLE; 3]; self.band.cells()];
        table[self.band.cells() - 1] = [0.0; 3];
        // The part that begins with a paired bead, which is the same for every state.
        let mut paired = vec![IMPOSSIBLE; table.len()];
        let cells = (0..=self.band.last()[0])
            .rev()
            .flat_map(|i| self.band.row(i).rev().map(move |j| [i, j]));
        for (index, cell) in (0..table.len()).rev().zip(cells) {
            table[index] = table[index].map(|rest| log_add(rest, paired[index]));
            for step in self.steps(cell) {
                let (_, state, priors) = self.kinds[step.kind];
                let rest = table[index][state] + f64::from(step.score);
                if state == PAIRED {
                    paired[step.start] = log_add(paired[step.start], rest + priors[PAIRED]);
                } else {
                    table[step.start] =
                        [0, 1, 2].map(|from| log_add(table[step.start][from], rest + priors[from]));
                }
            }
        }
        table
    }
}

/// `ln(eᵃ + eᵇ)`.
#[inline(always)]
fn log_add(a: f64, b: f64) -> f64 {
    const NEGLIGIBLE: f64 = -10.0;
    let (high, low) = if a > b { (a, b) } else { (b, a) };
    if low - high > NEGLIGIBLE {
        high + f64::from((1.0 + ((low - high) as f32).exp()).ln())
    } else {
        high
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    struct Arbitrary(Vec<f32>);

    impl Scorer for Arbitrary {
        fn score(&self, [i, j]: Cell, [a, b]: [usize; 2]) -> f32 {
            self.0[((i * 5 + j) * 5 + a) * 5 + b]
        }
    }

    type Path = Vec<(Cell, [usize; 2])>;

    /// Every path to a cell, with its score.
    fn paths(end: Cell, scorer: &Arbitrary) -> Vec<(Path, f64)> {
        let priors = Priors::GENERAL;
        let mut all = if end == [0, 0] {
            vec![(Vec::new(), 0.0)]
        } else {
            Vec::new()
        };
        let kinds = SHAPES
            .into_iter()
            .zip(priors.shapes)
            .chain(GAPS.into_iter().zip(priors.gaps));
        for (shape, prior) in kinds.filter(|(shape, _)| shape[0] <= end[0] && shape[1] <= end[1]) {
            for (mut path, score) in paths([end[0] - shape[0], end[1] - shape[1]], scorer) {
                let goes_on =
                    GAPS.contains(&shape) && path.last().is_some_and(|last| last.1 == shape);
                let prior = if goes_on { priors.longer_gap } else { prior };
                path.push((end, shape));
                all.push((
                    path,
                    score + f64::from(prior.ln() + scorer.score(end, shape)),
                ));
            }
        }
        all
    }

    proptest! {
        #![proptest_config(crate::testing::config())]

        #[test]
        fn the_search_equals_listing_every_path(
            end in [1..5usize, 1..5usize],
            scores in prop::collection::vec(-6.0..6f32, 625),
        ) {
            let (scorer, band) = (Arbitrary(scores), Band::new(vec![0..end[1] + 1; end[0] + 1]));
            let search = Search::new(&band, &Priors::GENERAL, &scorer);
            let mut beads = search.best_path();
            search.weigh(&mut beads);

            let all = paths(end, &scorer);
            let best = all.iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
            prop_assert_eq!(&beads.iter().map(|bead| (bead.end(), bead.shape())).collect::<Path>(), &best.0);
            let total: f64 = all.iter().map(|path| path.1.exp()).sum();
            for (bead, step) in beads.iter().zip(&best.0) {
                let through: f64 = all.iter().filter(|path| path.0.contains(step)).map(|path| path.1.exp()).sum();
                prop_assert!((f64::from(bead.confidence) - through / total).abs() < 1e-3);
            }
        }
    }
}
