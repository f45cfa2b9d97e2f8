//! Gale and Church's (1991) word correspondence: pairs of words are selected by φ², and matched
//! within each sentence pair along the path with the likeliest slopes.
//!
//! A match scores `log P(slope | fan-in) P(fan-in)`. Its slope is its distance from the last word
//! matched, and its fan-in is how many words could match the same one: 1, 2 or many.

use lexometry_association::Measure;
use rayon::prelude::*;

use super::generative::{Piece, Workspace};
use super::jumps::{DISTANCES, bucket};
use super::table::{Row, Table};
use super::training::Training;
use crate::cooccurrence::{Cooccurrence, PairItems};
use crate::sides::{SOURCE, TARGET};

/// The φ² from which a pair of words is selected. Function words are in so many pairs that theirs
/// is low even with their translations.
const MIN_PHI_SQUARED: f64 = 0.0005;
/// In one pair, a word may match those whose φ² is this share of its best partner's.
const MIN_SHARE: f32 = 0.3;
/// The score of leaving a word unmatched, which the rarest slopes do not reach.
const UNMATCHED: f32 = -9.0;
const FAN_INS: usize = 3;
/// A word with more equal partners says nothing, and would make the search cubic.
const MAX_CANDIDATES: usize = 32;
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

impl Match {
    /// Where every path begins: before the first word.
    const START: Self = Self {
        observed: 0,
        position: 0,
        fan_in: 0,
        score: 0.0,
        previous: 0,
    };
}

impl Slopes {
    /// A preference for the next word, before anything is learned.
    fn initial() -> Self {
        const LOG_PEAK: f32 = -2.0;
        let next_word = bucket(1, 0);
        let log_probability = |slope: usize| LOG_PEAK - (slope.abs_diff(next_word) as f32).ln_1p();
        Self([std::array::from_fn(log_probability); FAN_INS])
    }

    /// The likeliest matches, given the positions from 1 to `len` that each observed word may
    /// match. Scores are relative to leaving every word unmatched.
    fn best_path(&self, candidates: &[Vec<usize>], len: usize) -> Vec<Match> {
        let mut rivals = vec![0; len + 1];
        for &position in candidates.iter().flatten() {
            rivals[position] += 1;
        }
        let mut matches = vec![Match::START];
        // For each position, the best match so far that stands there.
        let mut best: Vec<Option<usize>> = vec![None; len + 1];
        best[0] = Some(0);
        for (observed, positions) in candidates.iter().enumerate() {
            let first_new = matches.len();
            for &position in positions {
                let fan_in = rivals[position].min(FAN_INS) - 1;
                let ways = best.iter().flatten().map(|&previous| {
                    let slope = self.0[fan_in][bucket(position, matches[previous].position)];
                    let score = matches[previous].score + slope - UNMATCHED;
                    Match {
                        observed,
                        position,
                        fan_in,
                        score,
                        previous,
                    }
                });
                matches.extend(ways.max_by(|a, b| a.score.total_cmp(&b.score)));
            }
            // Only now, so that no match follows another of the same word.
            for (at, new) in matches.iter().enumerate().skip(first_new) {
                if best[new.position].is_none_or(|old| matches[old].score < new.score) {
                    best[new.position] = Some(at);
                }
            }
        }
        let by_score = |&a: &usize, &b: &usize| matches[a].score.total_cmp(&matches[b].score);
        trace(
            &matches,
            best.into_iter().flatten().max_by(by_score).unwrap_or(0),
        )
    }
}

/// The path that ends with a match, without the start.
fn trace(matches: &[Match], mut last: usize) -> Vec<Match> {
    let mut path = Vec::new();
    while last > 0 {
        path.push(matches[last]);
        last = matches[last].previous;
    }
    path.reverse();
    path
}

impl Correspondence {
    pub(super) fn train(training: &Training) -> Self {
        let mut model = Self {
            table: select_pairs(training),
            slopes: Slopes::initial(),
        };
        for _ in 0..ROUNDS {
            model.slopes = model.estimate_slopes(&training.pieces);
        }
        model
    }

    /// The slopes along the best paths of a sample, with one added to each count.
    fn estimate_slopes(&self, pieces: &[Piece]) -> Slopes {
        let mut counts = [[1.0f32; DISTANCES]; FAN_INS];
        for &piece in pieces.iter().step_by(pieces.len() / SAMPLE + 1) {
            let mut last = Match::START;
            for step in self.best_path(piece, TARGET) {
                counts[step.fan_in][bucket(step.position, last.position)] += 1.0;
                last = step;
            }
        }
        let total: f32 = counts.as_flattened().iter().sum();
        Slopes(counts.map(|counts| counts.map(|count| (count / total).ln())))
    }

    /// Marks each direction's best path in the workspace.
    pub(super) fn infer(&self, piece: Piece, work: &mut Workspace) {
        for (hidden, lattice) in work.lattices.iter_mut().enumerate() {
            lattice.reset(piece[hidden].len(), piece[1 - hidden].iter().map(|_| 0.0));
            for step in self.best_path(piece, hidden) {
                lattice.choose(step.observed, step.position - 1);
            }
        }
    }

    /// Matches each word of the other side with at most one of the side `hidden`.
    fn best_path(&self, piece: Piece, hidden: usize) -> Vec<Match> {
        let observed = piece[1 - hidden].iter();
        let candidates: Vec<_> = observed
            .map(|word| self.candidates(word.class, piece, hidden))
            .collect();
        self.slopes.best_path(&candidates, piece[hidden].len())
    }

    /// The positions, from 1, of the hidden words that are about as strongly associated with a
    /// class as the strongest.
    fn candidates(&self, class: u32, piece: Piece, hidden: usize) -> Vec<usize> {
        let strengths = piece[hidden].iter().map(|word| match hidden {
            SOURCE => self.table.weight(word.class, class),
            _ => self.table.weight(class, word.class),
        });
        let strongest = strengths.clone().fold(f32::MIN_POSITIVE, f32::max);
        let strong = (1..)
            .zip(strengths)
            .filter(|&(_, strength)| strength > strongest * MIN_SHARE);
        let positions: Vec<usize> = strong.map(|(position, _)| position).collect();
        if positions.len() > MAX_CANDIDATES {
            Vec::new()
        } else {
            positions
        }
    }
}

/// The pairs of words whose φ² is high enough, and those of the dictionary.
fn select_pairs(training: &Training) -> Table {
    let counts = Cooccurrence::new([SOURCE, TARGET].map(|side| {
        let pairs = training
            .pieces
            .iter()
            .map(|piece| piece[side].iter().map(|word| word.class));
        PairItems::once_a_pair(pairs, training.classes[side])
    }));
    let mut rows = vec![Vec::new(); training.classes[SOURCE]];
    for pair in counts.associated(Measure::PhiSquared, MIN_PHI_SQUARED) {
        let [source, target] = pair.items;
        if !training.prior.contains_key(&(source, target)) {
            rows[source as usize].push((target, pair.score));
        }
    }
    // A dictionary's pairs are as good as perfectly associated.
    for &(source, target) in training.prior.keys() {
        rows[source as usize].push((target, 1.0));
    }
    Table::new(rows.par_iter().map(|entries| Row::new(entries)).collect())
}

#[cfg(test)]
mod tests {
    use proptest::{array::uniform, collection::vec, prelude::*, sample::subsequence};

    use super::*;

    /// Long enough for slopes that share a weight.
    const LEN: usize = 20;

    /// What matching a position after another gains over leaving the word unmatched.
    fn gain(slopes: &Slopes, candidates: &[Vec<usize>], position: usize, last: usize) -> f32 {
        let rivals = candidates
            .iter()
            .filter(|positions| positions.contains(&position));
        slopes.0[rivals.count().min(FAN_INS) - 1][bucket(position, last)] - UNMATCHED
    }

    /// The best score of all ways to match, or to skip, each word from `observed` on.
    fn exhaustive(slopes: &Slopes, candidates: &[Vec<usize>], observed: usize, last: usize) -> f32 {
        let Some(positions) = candidates.get(observed) else {
            return 0.0;
        };
        let rest = |last| exhaustive(slopes, candidates, observed + 1, last);
        let matched = positions
            .iter()
            .map(|&at| gain(slopes, candidates, at, last) + rest(at));
        matched.fold(rest(last), f32::max)
    }

    proptest! {
        #![proptest_config(crate::testing::config())]

        #[test]
        fn the_best_path_equals_trying_every_matching(
            candidates in vec(subsequence(vec![1, 2, 3, 5, 19, LEN], 0..4), 0..7),
            slopes in uniform(uniform(-9.0..0f32)),
        ) {
            let slopes = Slopes(slopes);
            let path = slopes.best_path(&candidates, LEN);
            prop_assert!(path.is_sorted_by(|a, b| a.observed < b.observed));
            let (mut score, mut last) = (0.0, 0);
            for step in path {
                prop_assert!(candidates[step.observed].contains(&step.position));
                score += gain(&slopes, &candidates, step.position, last);
                last = step.position;
            }
            prop_assert!((score - exhaustive(&slopes, &candidates, 0, 0)).abs() < 1e-3);
        }
    }
}
