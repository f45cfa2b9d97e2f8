//! The jumps of the hidden Markov model: from the word that the last link chose to the next.

use super::hmm::MAX_LEN;
use super::vector::LANES;

/// Jumps of this distance and beyond share a weight.
const FAR: usize = 15;
/// How many distances have a weight of their own.
pub(super) const DISTANCES: usize = 2 * FAR + 1;
/// Where distance zero is in a kernel.
const CENTRE: usize = MAX_LEN + 2 * LANES;

/// The weight of each jump, from `-FAR` to `FAR`.
#[derive(Debug, Clone)]
pub(super) struct Jumps {
    weights: [f32; DISTANCES],
    /// The weight of every distance, with zero at [`CENTRE`].
    ahead: Vec<f32>,
    /// `ahead`, mirrored.
    behind: Vec<f32>,
    /// Running sums of `ahead`.
    sums: Vec<f64>,
}

impl Jumps {
    /// No jump is ruled out, and no product becomes denormal.
    pub(super) const MIN_WEIGHT: f32 = 1e-4;

    pub(super) fn new(weights: [f32; DISTANCES]) -> Self {
        let ahead: Vec<f32> = (0..=2 * CENTRE)
            .map(|at| weights[bucket(at, CENTRE)])
            .collect();
        let mut sums = vec![0.0];
        for (at, &weight) in ahead.iter().enumerate() {
            sums.push(sums[at] + f64::from(weight));
        }
        Self {
            weights,
            behind: ahead.iter().rev().copied().collect(),
            ahead,
            sums,
        }
    }

    /// A mild preference for the next word.
    pub(super) fn initial() -> Self {
        const DECAY: f32 = 0.8;
        let next_word = bucket(1, 0);
        Self::new(std::array::from_fn(|at| {
            1.0 / (1.0 + at.abs_diff(next_word) as f32).powf(DECAY)
        }))
    }

    /// The kernel that carries weight along the jumps among `len` words.
    #[inline(always)]
    pub(super) fn forward_kernel(&self, len: usize) -> &[f32] {
        &self.ahead[CENTRE - len..]
    }

    /// The kernel that carries it back against them.
    #[inline(always)]
    pub(super) fn backward_kernel(&self, len: usize) -> &[f32] {
        &self.behind[CENTRE - len..]
    }

    pub(super) fn weights(&self) -> [f32; DISTANCES] {
        self.weights
    }

    pub(super) fn weight(&self, from: usize, to: usize) -> f32 {
        self.ahead[CENTRE + to - from]
    }

    /// The weight of all jumps from a position to the positions `1..=len`.
    pub(super) fn total(&self, from: usize, len: usize) -> f32 {
        (self.sums[CENTRE + len + 1 - from] - self.sums[CENTRE + 1 - from]) as f32
    }
}

/// Which of the [`DISTANCES`] a jump has.
pub(super) fn bucket(to: usize, from: usize) -> usize {
    (to + FAR).saturating_sub(from).min(2 * FAR)
}

/// The paths that stand at one position before one observed word.
pub(super) struct Departure {
    pub(super) from: usize,
    /// The weight of the paths up to the jump.
    pub(super) past: f32,
    /// The weight of the paths on from there, summed over all jumps.
    pub(super) future: f32,
    /// One over the weight of all jumps from there.
    pub(super) share: f32,
}

/// How often each jump was taken, and how often it could have been.
#[derive(Debug, Clone, Default)]
pub(super) struct JumpCounts {
    taken: [f64; DISTANCES],
    offered: [f64; DISTANCES],
}

impl JumpCounts {
    /// Counts the jumps of a departure, given the weight of the paths on from each position.
    #[inline(always)]
    pub(super) fn count(&mut self, departure: Departure, futures: &[f32], jumps: &Jumps) {
        const NEGLIGIBLE: f32 = 0.01;
        let Departure {
            from,
            past,
            future,
            share,
        } = departure;
        if past * future > NEGLIGIBLE {
            for (to, onward) in futures.iter().enumerate().skip(1) {
                self.taken[bucket(to, from)] += f64::from(past * jumps.weight(from, to) * onward);
                self.offered[bucket(to, from)] += f64::from(past * future * share);
            }
        }
    }

    pub(super) fn add(&mut self, other: &Self) {
        for at in 0..DISTANCES {
            self.taken[at] += other.taken[at];
            self.offered[at] += other.offered[at];
        }
    }

    /// The weights that would make the jumps taken most likely, drawn a little towards `old`.
    pub(super) fn estimate(&self, old: &Jumps) -> Jumps {
        let weights: [f32; DISTANCES] = std::array::from_fn(|at| {
            ((self.taken[at] + 1.0) / (self.offered[at] + 1.0 / f64::from(old.weights[at]))) as f32
        });
        let largest = weights.into_iter().fold(0.0, f32::max);
        Jumps::new(weights.map(|weight| (weight / largest).max(Jumps::MIN_WEIGHT)))
    }
}
