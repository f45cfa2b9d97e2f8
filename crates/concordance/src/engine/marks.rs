//! Sets of positions, a bit each, which come out in corpus order without a sort.

use std::ops::{BitAndAssign, BitOrAssign, SubAssign};

use lexometry_corpus_index::{Position, Span, ones};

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
    /// No marks, with room for those of `span` and for one at its end.
    pub fn around(span: Span) -> Self {
        let first_block = span.start.index() / BLOCK;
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
        for (block, bits) in blocks_of(span) {
            self.blocks[block - self.first_block] |= bits;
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

/// A mask of the first `count` tokens of a block, or of all of them.
#[inline(always)]
pub(super) fn first_bits(count: usize) -> u64 {
    if count < BLOCK { (1 << count) - 1 } else { !0 }
}

/// The number of each block that a span reaches into, with the span's tokens in it.
#[inline(always)]
pub(super) fn blocks_of(span: Span) -> impl Iterator<Item = (usize, u64)> {
    let (start, end) = (span.start.index(), span.end.index());
    let blocks = start / BLOCK..if start < end { end.div_ceil(BLOCK) } else { 0 };
    blocks.map(move |block| {
        let before = |position: usize| first_bits(position.saturating_sub(block * BLOCK));
        (block, before(end) & !before(start))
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

    #[test]
    fn spans_become_bits_across_blocks() {
        for (start, end) in [(64, 64), (64, 65), (100, 128), (127, 129), (70, 300)] {
            let mut marks = Marks::around(Span::new(Position(0), Position(320)));
            marks.insert_span(Span::new(Position(start), Position(end)));
            assert!(marks.positions().map(|at| at.0).eq(start..end));
        }
    }
}
