//! One direction of the alignment model, on one sentence pair.
//!
//! Each *observed* word comes from one *hidden* word opposite, or from nothing. IBM model 1
//! chooses that word with no regard to order. The hidden Markov model of Vogel, Ney and Tillmann
//! (1996) chooses it by the jump from the last one chosen.
//!
//! A jump's weight depends only on its distance, so a step of forward-backward is a convolution
//! with one small array. Rows are padded with zeros to whole vectors.

use pulp::{Arch, Simd, WithSimd};

use super::jumps::{Departure, JumpCounts, Jumps};
use super::vector::{LANES, add_product, convolve, mix, multiply, product, sum};

/// The most words on a side that the lattice takes at once.
pub(crate) const MAX_LEN: usize = 400;

/// Reusable matrices with a row for each observed word. Column 0 is the start of the sentence,
/// and column `i + 1` is hidden word `i`.
#[derive(Debug, Default)]
pub(super) struct Lattice {
    hidden: usize,
    width: usize,
    emissions: Vec<f32>,
    /// The probability of each observed word's coming from nothing.
    nulls: Vec<f32>,
    posteriors: Vec<f32>,
    null_posteriors: Vec<f32>,
    /// Row `j`: where the chain stands before observed word `j`, scaled to sum to one.
    standing: Vec<f32>,
    scales: Vec<f32>,
    /// One over the weight of all jumps from each position.
    shares: Vec<f32>,
    scratch: Vec<f32>,
}

impl Lattice {
    /// Begins a pair, given the probability of each observed word's coming from nothing.
    pub(super) fn reset(&mut self, hidden: usize, nulls: impl Iterator<Item = f32>) {
        self.nulls.clear();
        self.nulls.extend(nulls);
        (self.hidden, self.width) = (hidden, (hidden + 1).next_multiple_of(LANES));
        for matrix in [&mut self.emissions, &mut self.posteriors] {
            matrix.clear();
            matrix.resize(self.nulls.len() * self.width, 0.0);
        }
    }

    /// For each observed word, the probability of its coming from each hidden word.
    #[inline(always)]
    pub(super) fn emissions(&mut self) -> impl Iterator<Item = &mut [f32]> {
        self.emissions
            .chunks_exact_mut(self.width)
            .map(|row| &mut row[1..=self.hidden])
    }

    /// The posterior probability that an observed word came from each hidden word.
    #[inline(always)]
    pub(super) fn posteriors(&self, observed: usize) -> &[f32] {
        &self.posteriors[observed * self.width + 1..][..self.hidden]
    }

    #[inline(always)]
    pub(super) fn posterior(&self, observed: usize, hidden: usize) -> f32 {
        self.posteriors[observed * self.width + 1 + hidden]
    }

    /// For each observed word, the posterior probability that it came from nothing.
    pub(super) fn null_posteriors(&self) -> impl Iterator<Item = f32> {
        self.null_posteriors.iter().copied()
    }

    /// Records a link that was chosen by other means.
    pub(super) fn choose(&mut self, observed: usize, hidden: usize) {
        self.posteriors[observed * self.width + 1 + hidden] = 1.0;
    }

    /// Finds the posteriors: by the hidden Markov model given jumps, or else by IBM model 1.
    pub(super) fn infer(&mut self, jumps: Option<&Jumps>, counts: Option<&mut JumpCounts>) {
        Arch::new().dispatch(Inference {
            lattice: self,
            jumps,
            counts,
        });
    }

    /// IBM model 1: each row of emissions, scaled to sum to one with the null word's.
    #[inline(always)]
    fn ignore_order(&mut self, simd: impl Simd) {
        let rows = self.emissions.chunks_exact(self.width).zip(&self.nulls);
        for ((emissions, null), row) in rows.zip(self.posteriors.chunks_exact_mut(self.width)) {
            let scale = 1.0 / (sum(simd, emissions) + null * self.hidden as f32);
            mix(simd, row, (emissions, scale), (emissions, 0.0));
        }
    }

    /// Leaves in `posteriors` the weight of the paths that arrive at each hidden word.
    #[inline(always)]
    fn forward(&mut self, simd: impl Simd, jumps: &Jumps) {
        self.start_chain(jumps);
        let (hidden, width) = (self.hidden, self.width);
        let leaving = &mut self.scratch[..width];
        for (observed, &null) in self.nulls.iter().enumerate() {
            let row = observed * width..(observed + 1) * width;
            let (before, after) = self.standing[row.start..][..2 * width].split_at_mut(width);
            let arriving = &mut self.posteriors[row.clone()];
            product(simd, leaving, before, &self.shares, 1.0);
            convolve(
                simd,
                arriving,
                &leaving[..=hidden],
                jumps.forward_kernel(hidden),
            );
            multiply(simd, arriving, &self.emissions[row], 1.0);
            let scale = 1.0 / (sum(simd, arriving) + null);
            // A word that comes from nothing leaves the chain where it stood.
            mix(simd, after, (arriving, scale), (before, null * scale));
            self.scales.push(scale);
        }
    }

    /// Sizes the buffers, and puts the chain at the start of the sentence.
    #[inline(always)]
    fn start_chain(&mut self, jumps: &Jumps) {
        const SCRATCH_ROWS: usize = 3;
        let (hidden, width) = (self.hidden, self.width);
        self.shares.clear();
        self.shares
            .extend((0..=hidden).map(|from| 1.0 / jumps.total(from, hidden)));
        self.shares.resize(width, 0.0);
        self.scratch.resize(SCRATCH_ROWS * width, 0.0);
        self.scales.clear();
        self.standing.resize((self.nulls.len() + 1) * width, 0.0);
        self.standing[..width].fill(0.0);
        self.standing[0] = 1.0;
    }

    /// Multiplies `posteriors` by the weight of the paths that go on from each hidden word.
    #[inline(always)]
    fn backward(&mut self, simd: impl Simd, jumps: &Jumps, mut counts: Option<&mut JumpCounts>) {
        let (hidden, width) = (self.hidden, self.width);
        let (future, scratch) = self.scratch.split_at_mut(width);
        let (arriving, leaving) = scratch.split_at_mut(width);
        // The chain ends with a jump past the last hidden word.
        future.fill(0.0);
        for (from, ending) in future[..=hidden].iter_mut().enumerate() {
            *ending = jumps.weight(from, hidden + 1);
        }
        let at_end = &self.standing[self.nulls.len() * width..];
        product(simd, leaving, at_end, future, 1.0);
        let total = sum(simd, leaving);
        future.iter_mut().for_each(|ending| *ending /= total);

        let kernel = jumps.backward_kernel(hidden);
        for (observed, (&null, &scale)) in self.nulls.iter().zip(&self.scales).enumerate().rev() {
            let row = observed * width..(observed + 1) * width;
            multiply(simd, &mut self.posteriors[row.clone()], future, scale);
            product(simd, arriving, &self.emissions[row.clone()], future, scale);
            convolve(simd, leaving, &arriving[..=hidden], kernel);
            if let Some(counts) = counts.as_deref_mut() {
                for (from, standing) in self.standing[row][..=hidden].iter().enumerate() {
                    let share = self.shares[from];
                    let departure = Departure {
                        from,
                        past: standing * share,
                        future: leaving[from],
                        share,
                    };
                    counts.count(departure, &arriving[..=hidden], jumps);
                }
            }
            add_product(simd, future, null * scale, leaving, &self.shares);
        }
    }
}

/// The arguments of [`Lattice::infer`], on their way to the code for this processor.
struct Inference<'a> {
    lattice: &'a mut Lattice,
    jumps: Option<&'a Jumps>,
    counts: Option<&'a mut JumpCounts>,
}

impl WithSimd for Inference<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let lattice = self.lattice;
        if let Some(jumps) = self.jumps {
            lattice.forward(simd, jumps);
            lattice.backward(simd, jumps, self.counts);
        } else {
            lattice.ignore_order(simd);
        }
        lattice.null_posteriors.clear();
        for row in lattice.posteriors.chunks_exact(lattice.width) {
            lattice
                .null_posteriors
                .push((1.0 - sum(simd, row)).max(0.0));
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// The posteriors by listing every alignment; choice 0 is the null word.
    fn enumerated(emissions: &[Vec<f32>], null: f32, jumps: &Jumps) -> Vec<Vec<f64>> {
        let choices = emissions[0].len() + 1;
        let mut sums = vec![vec![0.0; choices]; emissions.len()];
        for code in 0..choices.pow(emissions.len() as u32) {
            let choice = |j: usize| code / choices.pow(j as u32) % choices;
            let (mut at, mut probability) = (0, 1.0);
            for (j, row) in emissions.iter().enumerate() {
                let total: f32 = (1..choices).map(|to| jumps.weight(at, to)).sum();
                probability *= f64::from(match choice(j) {
                    0 => null,
                    to => jumps.weight(std::mem::replace(&mut at, to), to) / total * row[to - 1],
                });
            }
            probability *= f64::from(jumps.weight(at, choices));
            (0..emissions.len()).for_each(|j| sums[j][choice(j)] += probability);
        }
        let total: f64 = sums[0].iter().sum();
        sums.iter()
            .map(|row| row[1..].iter().map(|sum| sum / total).collect())
            .collect()
    }

    proptest! {
        #![proptest_config(crate::testing::config())]

        #[test]
        fn forward_backward_equals_listing_every_alignment(
            emissions in (1..45usize).prop_flat_map(|hidden| {
                let observed = if hidden < 8 { 1..5 } else { 1..3 };
                prop::collection::vec(prop::collection::vec(0.001..1f32, hidden), observed)
            }),
            weights in prop::array::uniform31(0.01..1f32),
            null in 0.001..0.3f32,
        ) {
            let (jumps, mut lattice) = (Jumps::new(weights), Lattice::default());
            lattice.reset(emissions[0].len(), emissions.iter().map(|_| null));
            lattice.emissions().zip(&emissions).for_each(|(row, given)| row.copy_from_slice(given));
            lattice.infer(Some(&jumps), None);
            for (j, row) in enumerated(&emissions, null, &jumps).iter().enumerate() {
                for (&slow, &fast) in row.iter().zip(lattice.posteriors(j)) {
                    prop_assert!((slow - f64::from(fast)).abs() < 1e-4);
                }
            }
        }
    }
}
