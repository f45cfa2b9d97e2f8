//! Gale and Church's (1991) word correspondence: pairs of words are selected by φ², and matched
//! within each sentence pair along the path with the likeliest slopes.
//!
//! A match scores `log P(slope | fan-in) P(fan-in)`. Its slope is its distance from the last word
//! matched, and its fan-in is how many words could match the same one: 1, 2 or many.

use lexometry_association::Measure;
use rayon::prelude::*;

use super::generative::{Piece, Workspace};
use super::hmm::{DISTANCES, bucket};
use super::table::{Row, Table};
use super::training::Training;
use crate::cooccurrence::{Cooccurrence, set};

/// The φ² from which a pair of words is selected.
const MIN_PHI_SQUARED: f64 = 0.05;
/// The score of leaving a word unmatched, which the rarest slopes do not reach.
const UNMATCHED: f32 = -6.0;
const FAN_INS: usize = 3;
/// Rounds of estimating the slopes from the best paths, and about how many pairs each looks at.
const ROUNDS: usize = 2;
const SAMPLE: usize = 5000;

/// `log P(slope, fan-in)`.
#[derive(Debug, Clone)]
pub(super) struct Slopes(pub(super) [[f32; DISTANCES]; FAN_INS]);

#[derive(Debug, Clone)]
pub(super) struct Correspondence {
    /// The φ² of the selected pairs.
    pub(super) table: Table,
    pub(super) slopes: Slopes,
}

/// A match, and the best path that ends with it.
#[derive(Clone, Copy)]
struct Match {
    observed: usize,
    /// The place of the word that it matches, from 1.
    position: usize,
    fan_in: usize,
    score: f32,
    previous: usize,
}

impl Correspondence {
    pub(super) fn train(training: &Training) -> Self {
        let (pieces, classes) = (&training.pieces, training.classes);
        let sets = [0, 1].map(|side| {
            pieces
                .iter()
                .map(|piece| set(piece[side].iter().map(|word| word.class)))
                .collect()
        });
        let mut rows = vec![Vec::new(); classes[0]];
        for pair in
            Cooccurrence::new(sets, classes).associated(Measure::PhiSquared, MIN_PHI_SQUARED)
        {
            if !training.prior.contains_key(&pair.items.into()) {
                rows[pair.items[0] as usize].push((pair.items[1], pair.score));
            }
        }
        // A dictionary's pairs are as good as perfectly associated.
        training
            .prior
            .keys()
            .for_each(|&(source, target)| rows[source as usize].push((target, 1.0)));
        let table = Table::new(rows.par_iter().map(|entries| Row::new(entries)).collect());
        let near_first =
            std::array::from_fn(|slope| -2.0 - (slope.abs_diff(bucket(1, 0)) as f32).ln_1p());
        let mut model = Self {
            table,
            slopes: Slopes([near_first; FAN_INS]),
        };
        for _ in 0..ROUNDS {
            let mut counts = [[1.0f32; DISTANCES]; FAN_INS];
            for &piece in pieces.iter().step_by(pieces.len() / SAMPLE + 1) {
                let mut last = 0;
                for step in model.best_path(piece, 1) {
                    counts[step.fan_in]
                        [bucket(step.position, std::mem::replace(&mut last, step.position))] += 1.0;
                }
            }
            let total: f32 = counts.as_flattened().iter().sum();
            model.slopes = Slopes(counts.map(|counts| counts.map(|count| (count / total).ln())));
        }
        model
    }

    /// Marks each direction's best path in the workspace.
    pub(super) fn infer(&self, piece: Piece, work: &mut Workspace) {
        for (hidden, lattice) in work.lattices.iter_mut().enumerate() {
            lattice.reset(piece[hidden].len(), piece[1 - hidden].iter().map(|_| 0.0));
            self.best_path(piece, hidden)
                .iter()
                .for_each(|step| lattice.choose(step.observed, step.position - 1));
        }
    }

    /// Matches each word of the other side with at most one of the side `hidden`.
    fn best_path(&self, piece: Piece, hidden: usize) -> Vec<Match> {
        let strength = |observed: usize, position: usize| {
            let (i, j) = if hidden == 0 {
                (position - 1, observed)
            } else {
                (observed, position - 1)
            };
            self.table.rows()[piece[0][i].class as usize].finder()(piece[1][j].class).1
        };
        // A word's candidates are those about as strongly associated with it as the strongest.
        let positions = 1..=piece[hidden].len();
        let candidates = (0..piece[1 - hidden].len()).map(|observed| {
            let strongest = positions
                .clone()
                .map(|position| strength(observed, position))
                .fold(f32::MIN_POSITIVE, f32::max);
            positions
                .clone()
                .filter(|&position| strength(observed, position) > strongest / 2.0)
                .collect()
        });
        // A word with so many equal partners says nothing, and would make the search cubic.
        let candidates: Vec<Vec<usize>> = candidates
            .map(|all: Vec<_>| if all.len() > 32 { Vec::new() } else { all })
            .collect();
        let mut fan_ins = vec![0; piece[hidden].len() + 1];
        candidates
            .iter()
            .flatten()
            .for_each(|&position| fan_ins[position] += 1);

        let mut matches = vec![Match {
            observed: 0,
            position: 0,
            fan_in: 0,
            score: 0.0,
            previous: 0,
        }];
        // For each position, the best match so far that stands there.
        let mut best: Vec<Option<usize>> = vec![None; fan_ins.len()];
        best[0] = Some(0);
        for (observed, candidates) in candidates.iter().enumerate() {
            let first = matches.len();
            for &position in candidates {
                let fan_in = fan_ins[position].min(FAN_INS) - 1;
                let ways = best.iter().flatten().map(|&previous| {
                    let slope = self.slopes.0[fan_in][bucket(position, matches[previous].position)];
                    Match {
                        observed,
                        position,
                        fan_in,
                        score: matches[previous].score + slope - UNMATCHED,
                        previous,
                    }
                });
                matches.extend(ways.max_by(|a, b| a.score.total_cmp(&b.score)));
            }
            for (at, new) in matches.iter().enumerate().skip(first) {
                if best[new.position].is_none_or(|old| matches[old].score < new.score) {
                    best[new.position] = Some(at);
                }
            }
        }
        let last = best
            .into_iter()
            .flatten()
            .max_by(|&a, &b| matches[a].score.total_cmp(&matches[b].score));
        let trail =
            std::iter::successors(last, |&at| Some(matches[at].previous)).take_while(|&at| at > 0);
        let mut path: Vec<Match> = trail.map(|at| matches[at]).collect();
        path.reverse();
        path
    }
}
