//! The dynamic programme that every method shares: the best path of beads through a band, and
//! the posterior probability of each bead on it.
//!
//! A path remembers whether its last bead left a source or a target sentence alone. Leaving the
//! next one alone too can then be cheap, so that a missing chapter is one gap and not a smear.

use std::ops::Range;

use rayon::prelude::*;

use super::Bead;
use super::band::{Band, Cell};
use super::priors::{GAPS, Priors, SHAPES};

/// A path's state after a bead with both sides filled. States 0 and 1 follow the gaps.
const PAIRED: usize = 2;
const STATES: usize = 3;
const IMPOSSIBLE: f64 = f64::NEG_INFINITY;

/// A log weight for each state.
type ByState = [f64; STATES];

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

impl<S: Scorer> Scorer for &S {
    #[inline(always)]
    fn score(&self, end: Cell, shape: [usize; 2]) -> f32 {
        S::score(self, end, shape)
    }
}

impl<S: Scorer> Scorer for Option<S> {
    #[inline(always)]
    fn score(&self, end: Cell, shape: [usize; 2]) -> f32 {
        self.as_ref().map_or(0.0, |it| it.score(end, shape))
    }
}

/// A scorer with a weight.
pub(super) struct Scaled<S>(pub f32, pub S);

impl<S: Scorer> Scorer for Scaled<S> {
    fn score(&self, end: Cell, shape: [usize; 2]) -> f32 {
        self.0 * self.1.score(end, shape)
    }
}

/// Scorers add up.
impl<A: Scorer, B: Scorer> Scorer for (A, B) {
    #[inline(always)]
    fn score(&self, end: Cell, shape: [usize; 2]) -> f32 {
        self.0.score(end, shape) + self.1.score(end, shape)
    }
}

pub(super) struct Search<'a, S> {
    band: &'a Band,
    scorer: &'a S,
    /// Each kind of bead that can occur. The one that starts in its own row comes last.
    kinds: Vec<Kind>,
}

/// A kind of bead.
#[derive(Clone, Copy)]
struct Kind {
    shape: [usize; 2],
    /// The state that it leads to.
    state: usize,
    /// Its log prior after each state.
    priors: ByState,
}

/// A bead that ends at some cell.
struct Step<'a> {
    /// The number of the cell at which it starts.
    start: usize,
    kind: &'a Kind,
    score: f64,
}

impl<'a, S: Scorer> Search<'a, S> {
    pub(super) fn new(band: &'a Band, priors: &Priors, scorer: &'a S) -> Self {
        let log = |prior: f32| f64::from(prior).ln();
        let mut kinds = Vec::new();
        for (shape, prior) in SHAPES.into_iter().zip(priors.shapes) {
            if prior > 0.0 {
                kinds.push(Kind {
                    shape,
                    state: PAIRED,
                    priors: [log(prior); STATES],
                });
            }
        }
        for (side, shape) in GAPS.into_iter().enumerate() {
            let mut gap = Kind {
                shape,
                state: side,
                priors: [log(priors.gaps[side]); STATES],
            };
            gap.priors[side] = log(priors.longer_gap);
            kinds.push(gap);
        }
        Self {
            band,
            scorer,
            kinds,
        }
    }

    /// The best path, traced back from the last cell. Its beads have no confidence yet.
    pub(super) fn best_path(&self) -> Vec<Bead> {
        let best = self.forward(|a, b| if a > b { a } else { b });
        let mut beads = Vec::new();
        let mut end = self.band.last();
        // What it adds, in each state, to go on by the bead that was traced last.
        let mut onward = [0.0; STATES];
        while end != [0, 0] {
            let ways = self.steps(end).flat_map(|Step { start, kind, score }| {
                let before = best[start];
                (0..STATES).map(move |from| {
                    (
                        before[from] + kind.priors[from] + score + onward[kind.state],
                        kind,
                    )
                })
            });
            let (_, kind) = ways
                .max_by(|(weight, _), (other, _)| weight.total_cmp(other))
                .expect("a gap leads to every cell of a band");
            let start = [end[0] - kind.shape[0], end[1] - kind.shape[1]];
            beads.push(Bead {
                source: start[0]..end[0],
                target: start[1]..end[1],
                confidence: 0.0,
            });
            end = start;
            onward = kind.priors;
        }
        beads.reverse();
        beads
    }

    /// Sets each bead's confidence to its posterior, and returns the log of all paths' weight.
    pub(super) fn weigh(&self, beads: &mut [Bead]) -> f64 {
        let (before, after) = rayon::join(|| self.forward(log_add), || self.backward());
        let total = after[0][PAIRED];
        let posterior = |bead: &Bead| -> Option<f64> {
            let Step { start, kind, score } = self
                .steps(bead.end())
                .find(|step| step.kind.shape == bead.shape())?;
            let rest = score + after[self.band.index(bead.end())?][kind.state] - total;
            let through = |from: usize| (before[start][from] + kind.priors[from] + rest).exp();
            Some((0..STATES).map(through).sum())
        };
        for bead in beads {
            bead.confidence = posterior(bead).unwrap_or(0.0).min(1.0) as f32;
        }
        total
    }

    /// The score of each bead of a path, with its log prior.
    pub(super) fn scores(&self, beads: &[Bead]) -> Vec<f32> {
        let mut state = PAIRED;
        let score = |bead: &Bead| {
            let kind = self.kinds.iter().find(|kind| kind.shape == bead.shape())?;
            let prior = kind.priors[std::mem::replace(&mut state, kind.state)];
            Some(prior as f32 + self.scorer.score(bead.end(), kind.shape))
        };
        beads.iter().filter_map(score).collect()
    }

    /// The beads inside the band that end at a cell.
    #[inline(always)]
    fn steps(&self, end: Cell) -> impl Iterator<Item = Step<'_>> {
        self.kinds.iter().filter_map(move |kind| {
            let [sources, targets] = kind.shape;
            let start = [end[0].checked_sub(sources)?, end[1].checked_sub(targets)?];
            Some(Step {
                start: self.band.index(start)?,
                kind,
                score: self.scorer.score(end, kind.shape).into(),
            })
        })
    }

    /// The columns of row `i` at which a bead of this shape can end.
    fn ends(&self, i: usize, [sources, targets]: [usize; 2]) -> Range<usize> {
        let Some(start_row) = i.checked_sub(sources) else {
            return 0..0;
        };
        let (starts, row) = (self.band.row(start_row), self.band.row(i));
        (starts.start + targets).max(row.start)..(starts.end + targets).min(row.end)
    }

    /// For each cell and state, the scores of the paths that lead there, joined by `join`.
    fn forward(&self, join: impl Fn(f64, f64) -> f64) -> Vec<ByState> {
        const ROWS_AT_ONCE: usize = 512;
        let mut table = vec![[IMPOSSIBLE; STATES]; self.band.cells()];
        table[0][PAIRED] = 0.0;
        // The states of each finished cell joined, since a paired bead may follow any alike.
        let mut joined = Vec::with_capacity(table.len());
        let row_count = self.band.last()[0] + 1;
        for first in (0..row_count).step_by(ROWS_AT_ONCE) {
            let rows = first..row_count.min(first + ROWS_AT_ONCE);
            // Scoring is most of the work, and needs no order.
            let scores: Vec<_> = rows
                .clone()
                .into_par_iter()
                .map(|i| self.score_row(i))
                .collect();
            for (i, scores) in rows.zip(scores) {
                self.fill_row(i, &scores, &mut table, &joined, &join);
                let row = &table[joined.len()..][..self.band.row(i).len()];
                joined.extend(row.iter().map(|&[a, b, c]| join(join(a, b), c)));
            }
        }
        table
    }

    /// The score of every bead that ends in a row, kind by kind.
    fn score_row(&self, i: usize) -> Vec<f32> {
        let mut scores = Vec::with_capacity(self.kinds.len() * self.band.row(i).len());
        for &Kind { shape, .. } in &self.kinds {
            scores.extend(
                self.ends(i, shape)
                    .map(|j| self.scorer.score([i, j], shape)),
            );
        }
        scores
    }

    /// One row of the forward table. It goes kind by kind, so that the inner loop runs over
    /// neighbouring cells.
    #[inline(always)]
    fn fill_row(
        &self,
        i: usize,
        scores: &[f32],
        table: &mut [ByState],
        joined: &[f64],
        join: impl Fn(f64, f64) -> f64,
    ) {
        let mut scores = scores.iter().copied().map(f64::from);
        for &Kind {
            shape,
            state,
            priors,
        } in &self.kinds
        {
            let ends = self.ends(i, shape);
            if ends.is_empty() {
                continue;
            }
            let start = self.band.number([i - shape[0], ends.start - shape[1]]);
            let end = self.band.number([i, ends.start]);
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
    }

    /// For each cell and state, the log of the weight of all paths from there to the end.
    fn backward(&self) -> Vec<ByState> {
        let mut table = vec![[IMPOSSIBLE; STATES]; self.band.cells()];
        table[self.band.cells() - 1] = [0.0; STATES];
        // The part that begins with a paired bead, which is the same for every state.
        let mut paired = vec![IMPOSSIBLE; table.len()];
        for i in (0..=self.band.last()[0]).rev() {
            for j in self.band.row(i).rev() {
                let end = self.band.number([i, j]);
                table[end] = table[end].map(|rest| log_add(rest, paired[end]));
                for Step { start, kind, score } in self.steps([i, j]) {
                    let rest = table[end][kind.state] + score;
                    if kind.state == PAIRED {
                        paired[start] = log_add(paired[start], rest + kind.priors[PAIRED]);
                    } else {
                        for (weight, prior) in table[start].iter_mut().zip(kind.priors) {
                            *weight = log_add(*weight, rest + prior);
                        }
                    }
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
            let (scorer, band) = (
                Arbitrary(scores),
                Band::new(vec![0..end[1] + 1; end[0] + 1]),
            );
            let search = Search::new(&band, &Priors::GENERAL, &scorer);
            let mut beads = search.best_path();
            search.weigh(&mut beads);

            let all = paths(end, &scorer);
            let best = all.iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
            let found: Path = beads
                .iter()
                .map(|bead| (bead.end(), bead.shape()))
                .collect();
            prop_assert_eq!(&found, &best.0);
            let total: f64 = all.iter().map(|path| path.1.exp()).sum();
            for (bead, step) in beads.iter().zip(&best.0) {
                let with_step = all.iter().filter(|path| path.0.contains(step));
                let through: f64 = with_step.map(|path| path.1.exp()).sum();
                prop_assert!((f64::from(bead.confidence) - through / total).abs() < 1e-3);
            }
        }
    }
}
