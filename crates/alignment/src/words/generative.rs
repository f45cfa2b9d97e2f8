//! IBM model 1 and the hidden Markov model, in both directions over one table of counts.

use std::hint::select_unpredictable;

use super::classes::Token;
use super::hmm::{JumpCounts, Jumps, Lattice};
use super::table::Table;

/// The probability that a word comes from nothing.
const NULL_PROBABILITY: f32 = 0.2;
/// What is added to the count of two words that are spelled alike, and of any other two.
const ALIKE_COUNT: f32 = 1.0;
const UNSEEN_COUNT: f32 = 3e-4;

/// The source and target words of a pair, neither empty nor longer than the lattice takes.
pub(super) type Piece<'a> = [&'a [Token]; 2];

/// The parameters of both directions. Index 0 of each array is about the source language.
#[derive(Debug, Clone)]
pub(super) struct Generative {
    /// How often each pair of classes is linked. Divided by a row's or a column's sum, this is the
    /// translation probability in either direction.
    pub(super) table: Table,
    /// How often each class is linked to nothing.
    pub(super) unlinked: [Vec<f32>; 2],
    /// The jumps over each language; IBM model 1 has none.
    pub(super) jumps: Option<[Jumps; 2]>,
    /// What turns a count into the probability of an emission by each class.
    scales: [Vec<f32>; 2],
    /// The probability that nothing emits each class.
    nulls: [Vec<f32>; 2],
}

/// The matrices for one pair, reused from pair to pair.
#[derive(Debug, Default)]
pub(super) struct Workspace {
    /// The lattices whose hidden words are the source's and the target's.
    pub(super) lattices: [Lattice; 2],
    /// Each cell's slot in its row of the table, source word by source word.
    pub(super) slots: Vec<u32>,
    weights: Vec<f32>,
    scales: [Vec<f32>; 2],
}

impl Workspace {
    /// The posteriors of a link in the two directions.
    #[inline(always)]
    pub(super) fn posteriors(&self, source: usize, target: usize) -> [f32; 2] {
        [
            self.lattices[0].posterior(target, source),
            self.lattices[1].posterior(source, target),
        ]
    }
}

impl Generative {
    /// Every sum and every count of unlinked words is smoothed by adding one.
    pub(super) fn new(table: Table, unlinked: [Vec<f32>; 2], jumps: Option<[Jumps; 2]>) -> Self {
        let mut linked = unlinked.each_ref().map(|counts| vec![0.0f64; counts.len()]);
        for (source, row) in table.rows().iter().enumerate() {
            for (target, count) in row.entries() {
                linked[0][source] += f64::from(count);
                linked[1][target as usize] += f64::from(count);
            }
        }
        let scales = linked.map(|sums| {
            sums.into_iter()
                .map(|sum| (1.0 - NULL_PROBABILITY) / (sum as f32 + 1.0))
                .collect()
        });
        let nulls = unlinked.each_ref().map(|counts| {
            let total: f32 = counts.iter().map(|count| count + 1.0).sum();
            counts
                .iter()
                .map(|count| NULL_PROBABILITY * (count + 1.0) / total)
                .collect()
        });
        Self {
            table,
            unlinked,
            jumps,
            scales,
            nulls,
        }
    }

    /// Leaves the posteriors of both directions in the workspace.
    pub(super) fn infer(
        &self,
        piece: Piece,
        work: &mut Workspace,
        counts: Option<&mut [JumpCounts; 2]>,
    ) {
        let [source, target] = piece;
        work.slots.resize(source.len() * target.len(), 0);
        work.weights.resize(source.len() * target.len(), 0.0);
        let rows = work
            .slots
            .chunks_exact_mut(target.len())
            .zip(work.weights.chunks_exact_mut(target.len()));
        for (&word, (slots, weights)) in source.iter().zip(rows) {
            let row = self.table.rows()[word.class as usize].finder();
            for (other, (slot, weight)) in target.iter().zip(slots.iter_mut().zip(weights)) {
                let (found, count) = row(other.class);
                let prior = select_unpredictable(
                    word.spelling == other.spelling,
                    ALIKE_COUNT,
                    UNSEEN_COUNT,
                );
                (*slot, *weight) = (found as u32, count + prior);
            }
        }
        for (hidden, observed) in [(0, 1), (1, 0)] {
            let nulls = piece[observed]
                .iter()
                .map(|word| self.nulls[observed][word.class as usize]);
            work.lattices[hidden].reset(piece[hidden].len(), nulls);
            work.scales[hidden].clear();
            work.scales[hidden].extend(
                piece[hidden]
                    .iter()
                    .map(|word| self.scales[hidden][word.class as usize]),
            );
        }
        let rows = work.weights.chunks_exact(target.len());
        for (j, emissions) in work.lattices[0].emissions().enumerate() {
            for (i, (emission, scale)) in emissions.iter_mut().zip(&work.scales[0]).enumerate() {
                *emission = work.weights[i * target.len() + j] * scale;
            }
        }
        for (emissions, weights) in work.lattices[1].emissions().zip(rows) {
            for ((emission, weight), scale) in
                emissions.iter_mut().zip(weights).zip(&work.scales[1])
            {
                *emission = weight * scale;
            }
        }
        let mut counts = counts.map(|counts| counts.iter_mut());
        for (side, lattice) in work.lattices.iter_mut().enumerate() {
            let jumps = self.jumps.as_ref().map(|jumps| &jumps[side]);
            lattice.infer(jumps, counts.as_mut().and_then(Iterator::next));
        }
    }
}
