//! Sets of positions, a bit each, which come out in corpus order without a sort.

use std::ops::{BitAndAssign, BitOrAssign, SubAssign};

use lexometry_corpus_index::{Position, Span};

use super::text::Text;
use crate::Result;

/// A block is the tokens that share a `u64`. The lowest bit is its first.
pub(crate) const BLOCK: usize = u64::BITS as usize;

/// Some of the positions in one stretch of the corpus. Sets that are combined cover the same one.
#[derive(Clone, PartialEq)]
pub(crate) struct Marks {
    pub first_block: usize,
    pub blocks: Vec<u64>,
}

impl Marks {
    /// No marks, with room for those of `span` and for one more on each side.
    pub fn around(span: Span) -> Self {
        let first_block = span.start.index().saturating_sub(1) / BLOCK;
        Self {
            first_block,
            blocks: vec![0; span.end.index() / BLOCK + 1 - first_block],
        }
    }

    /// No marks, in the same stretch.
    pub fn cleared(&self) -> Self {
        Self {
            first_block: self.first_block,
            blocks: vec![0; self.blocks.len()],
        }
    }

    pub fn is_empty(&self) -> bool {
        self.blocks.iter().all(|&block| block == 0)
    }

    pub fn meets(&self, other: &Self) -> bool {
        self.blocks
            .iter()
            .zip(&other.blocks)
            .any(|(own, other)| own & other != 0)
    }

    #[inline]
    fn place(&self, at: Position) -> (usize, u64) {
        (
            at.index() / BLOCK - self.first_block,
            1 << (at.index() % BLOCK),
        )
    }

    #[inline]
    pub fn contains(&self, at: Position) -> bool {
        let (block, bit) = self.place(at);
        self.blocks[block] & bit != 0
    }

    #[inline]
    pub fn insert(&mut self, at: Position) {
        let (block, bit) = self.place(at);
        self.blocks[block] |= bit;
    }

    #[inline]
    pub fn remove(&mut self, at: Position) {
        let (block, bit) = self.place(at);
        self.blocks[block] &= !bit;
    }

    #[inline]
    pub fn insert_span(&mut self, span: Span) {
        if span.is_empty() {
            return;
        }
        let ((first, low), (last, high)) = (self.place(span.start), self.place(span.end - 1));
        let (from_low, up_to_high) = (low.wrapping_neg(), high | (high - 1));
        if first == last {
            self.blocks[first] |= from_low & up_to_high;
        } else {
            self.blocks[first] |= from_low;
            self.blocks[first + 1..last].fill(!0);
            self.blocks[last] |= up_to_high;
        }
    }

    /// The marks in order.
    #[inline]
    pub fn positions(&self) -> impl Iterator<Item = Position> {
        let numbered = self.blocks.iter().zip(self.first_block..);
        numbered.flat_map(|(&bits, block)| positions_in(block, bits))
    }

    /// What `make` gives for each mark, in order.
    pub fn collect<T>(&self, text: &Text, mut make: impl FnMut(Position) -> T) -> Result<Vec<T>> {
        let count = self
            .blocks
            .iter()
            .map(|bits| bits.count_ones() as usize)
            .sum();
        let (mut all, mut pace) = (Vec::with_capacity(count), text.watch.pace());
        for (&bits, block) in self.blocks.iter().zip(self.first_block..) {
            pace.step(8)?;
            all.extend(positions_in(block, bits).map(&mut make));
        }
        Ok(all)
    }

    /// Removes any mark at the end of a corpus of this length.
    pub fn remove_end(&mut self, len: usize) {
        if len / BLOCK < self.first_block + self.blocks.len() {
            self.remove(Position(len as u32));
        }
    }

    /// Moves each mark to the next position.
    pub fn step_right(&mut self) {
        for index in (1..self.blocks.len()).rev() {
            self.blocks[index] = self.blocks[index] << 1 | self.blocks[index - 1] >> (BLOCK - 1);
        }
        self.blocks[0] <<= 1;
    }

    /// Moves each mark to the position before it.
    pub fn step_left(&mut self) {
        let last = self.blocks.len() - 1;
        for index in 0..last {
            self.blocks[index] = self.blocks[index] >> 1 | self.blocks[index + 1] << (BLOCK - 1);
        }
        self.blocks[last] >>= 1;
    }

    /// Adds every position that a mark reaches by passing over those of `run`. An addition carries
    /// a mark to the end of its run, as in Cameron and others' MatchStar.
    pub fn spread_over(&mut self, run: &Self) {
        let mut carry = false;
        for (marks, &run) in self.blocks.iter_mut().zip(&run.blocks) {
            let sum;
            (sum, carry) = (*marks & run).carrying_add(run, carry);
            *marks |= sum ^ run;
        }
    }

    #[inline]
    fn combine(&mut self, other: &Self, combine: impl Fn(u64, u64) -> u64) {
        for (own, &other) in self.blocks.iter_mut().zip(&other.blocks) {
            *own = combine(*own, other);
        }
    }
}

impl BitAndAssign<&Self> for Marks {
    fn bitand_assign(&mut self, other: &Self) {
        self.combine(other, |own, other| own & other);
    }
}

impl BitOrAssign<&Self> for Marks {
    fn bitor_assign(&mut self, other: &Self) {
        self.combine(other, |own, other| own | other);
    }
}

impl SubAssign<&Self> for Marks {
    fn sub_assign(&mut self, other: &Self) {
        self.combine(other, |own, other| own & !other);
    }
}

/// The numbers of the set bits, from the lowest.
#[inline(always)]
pub(crate) fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// The positions that the bits of one block stand for.
#[inline(always)]
fn positions_in(block: usize, bits: u64) -> impl Iterator<Item = Position> {
    ones(bits).map(move |bit| Position((block * BLOCK + bit) as u32))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn marks(spans: &[(u32, u32)]) -> Marks {
        let mut marks = Marks::around(Span::new(Position(64), Position(320)));
        for &(start, end) in spans {
            marks.insert_span(Span::new(Position(start), Position(end)));
        }
        marks
    }

    #[test]
    fn marks_step_and_spread_across_blocks() {
        let mut moving = marks(&[(64, 65), (127, 129)]);
        moving.step_left();
        assert!(moving.positions().map(|at| at.0).eq([63, 126, 127]));
        moving.step_right();
        moving.spread_over(&marks(&[(70, 80), (120, 300)]));
        assert!(moving == marks(&[(64, 65), (127, 301)]));
    }
}
