//! IBM model 1 and the hidden Markov model, in both directions over one table of counts.

use std::hint::select_unpredictable;

use super::classes::Token;
use super::hmm::Lattice;
use super::jumps::{JumpCounts, Jumps};
use super::table::Table;
use crate::sides::{SOURCE, TARGET};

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
        self.look_up(piece, work);
        self.set_emissions(piece, work);
        let mut counts = counts.into_iter().flatten();
        for (side, lattice) in work.lattices.iter_mut().enumerate() {
            lattice.infer(self.jumps.as_ref().map(|jumps| &jumps[side]), counts.next());
        }
    }

    /// After [`infer`](Self::infer) on the same piece: the posteriors with no regard to word order.
    pub(super) fn infer_without_order(&self, piece: Piece, work: &mut Workspace) {
        self.set_emissions(piece, work);
        for lattice in &mut work.lattices {
            lattice.infer(None, None);
        }
    }

    /// Finds the slot and the smoothed count of each source word with each target word. Both
    /// directions use them, so the table is consulted once.
    #[inline(always)]
    fn look_up(&self, [source, target]: Piece, work: &mut Workspace) {
        work.slots.resize(source.len() * target.len(), 0);
        work.weights.resize(source.len() * target.len(), 0.0);
        let slot_rows = work.slots.chunks_exact_mut(target.len());
        let weight_rows = work.weights.chunks_exact_mut(target.len());
        for (&word, (slots, weights)) in source.iter().zip(slot_rows.zip(weight_rows)) {
            let find = self.table.rows()[word.class as usize].finder();
            for (other, (slot, weight)) in target.iter().zip(slots.iter_mut().zip(weights)) {
                let (found, count) = find(other.class);
                let is_alike = word.spelling == other.spelling;
                *slot = found as u32;
                *weight = count + select_unpredictable(is_alike, ALIKE_COUNT, UNSEEN_COUNT);
            }
        }
    }

    /// Turns the counts into each direction's probabilities.
    #[inline(always)]
    fn set_emissions(&self, piece: Piece, work: &mut Workspace) {
        for (hidden, observed) in [(SOURCE, TARGET), (TARGET, SOURCE)] {
            let null_of = |word: &Token| self.nulls[observed][word.class as usize];
            let scale_of = |word: &Token| self.scales[hidden][word.class as usize];
            work.lattices[hidden].reset(piece[hidden].len(), piece[observed].iter().map(null_of));
            work.scales[hidden].clear();
            work.scales[hidden].extend(piece[hidden].iter().map(scale_of));
        }
        // The weights have a row for each source word, so this direction reads them by column.
        let targets = piece[TARGET].len();
        for (target, emissions) in work.lattices[SOURCE].emissions().enumerate() {
            for (source, (emission, scale)) in
                emissions.iter_mut().zip(&work.scales[SOURCE]).enumerate()
            {
                *emission = work.weights[source * targets + target] * scale;
            }
        }
        let rows = work.weights.chunks_exact(targets);
        for (emissions, weights) in work.lattices[TARGET].emissions().zip(rows) {
            let cells = emissions.iter_mut().zip(weights).zip(&work.scales[TARGET]);
            for ((emission, weight), scale) in cells {
                *emission = weight * scale;
            }
        }
    }
}
