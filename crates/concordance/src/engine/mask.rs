//! Sets of positions, a bit each, which come out in corpus order without a sort.

use std::ops::BitOrAssign;

use lexometry_corpus_index::{Position, Span};

const BLOCK: usize = u64::BITS as usize;

/// Some of the tokens of one block. The lowest bit is its first.
#[derive(Clone, Copy)]
pub(super) struct Mask(u64);

impl Mask {
    /// From whether each token of a block belongs.
    #[inline]
    pub fn of(belongs: impl DoubleEndedIterator<Item = bool>) -> Self {
        Self(
            belongs
                .rev()
                .fold(0, |bits, belongs| bits << 1 | u64::from(belongs)),
        )
    }

    #[inline]
    pub fn for_each_position(self, block: Span, mut visit: impl FnMut(Position)) {
        let mut bits = self.0;
        while bits != 0 {
            visit(block.start + bits.trailing_zeros());
            bits &= bits - 1;
        }
    }
}

impl BitOrAssign for Mask {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

/// `span` cut at each multiple of 64, so that a block lies in one word of a [`Bitmap`].
#[inline]
pub(super) fn blocks(span: Span) -> impl Iterator<Item = Span> {
    (span.start.index() / BLOCK..span.end.index().div_ceil(BLOCK)).map(move |word| {
        let whole = Span::at(Position((word * BLOCK) as u32), BLOCK);
        Span::new(whole.start.max(span.start), whole.end.min(span.end))
    })
}

/// Some of the tokens of a corpus.
pub(super) struct Bitmap(Vec<u64>);

impl Bitmap {
    pub fn new(tokens: usize, positions: impl Iterator<Item = Position>) -> Self {
        let mut words = vec![0; tokens.div_ceil(BLOCK)];
        positions.for_each(|at| words[at.index() / BLOCK] |= 1 << (at.index() % BLOCK));
        Self(words)
    }

    /// Its tokens in one of the [`blocks`].
    #[inline]
    pub fn mask(&self, block: Span) -> Mask {
        let from_start = self.0[block.start.index() / BLOCK] >> (block.start.index() % BLOCK);
        Mask(from_start & u64::MAX >> (BLOCK - block.len()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_blocks_of_a_span_give_just_its_positions_in_order() {
        let marked = [200, 2, 63, 64, 3, 129, 130].map(Position);
        let (bitmap, mut found) = (Bitmap::new(256, marked.into_iter()), Vec::new());
        for block in blocks(Span::new(Position(3), Position(130))) {
            let mut mask = bitmap.mask(block);
            mask |= Mask::of(block.positions().map(|at| at.0 == 100));
            mask.for_each_position(block, |at| found.push(at.0));
        }
        assert_eq!(found, [3, 63, 64, 100, 129]);
    }
}
