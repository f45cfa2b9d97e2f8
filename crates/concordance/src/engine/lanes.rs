//! A bit for each of 512 adjacent tokens. Its loops have a fixed length, so they become vector
//! instructions.

use std::{
    array,
    ops::{BitAnd, BitOr, Sub},
};

use lexometry_corpus_index::ones;

use super::marks::{BLOCK, first_bits};

pub(super) const LANES: usize = 8;
pub(super) const WIDTH: usize = LANES * BLOCK;

/// The blocks that [`Lanes`] reach into if they begin inside one.
pub(super) type Straddled = [u64; LANES + 1];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Lanes(pub [u64; LANES]);

impl Lanes {
    /// The first `count` tokens, or all of them.
    #[inline(always)]
    pub fn first(count: usize) -> Self {
        if count >= WIDTH {
            return Self([!0; LANES]);
        }
        Self(array::from_fn(|lane| {
            first_bits(count.saturating_sub(lane * BLOCK))
        }))
    }

    /// The bits of some blocks from position `at` on. There are zeros past their end.
    #[inline(always)]
    pub fn read(blocks: &[u64], at: usize) -> Self {
        let rest = blocks.get(at / BLOCK..).unwrap_or_default();
        let padded = || array::from_fn(|index| rest.get(index).copied().unwrap_or(0));
        let blocks: Straddled = rest.first_chunk().copied().unwrap_or_else(padded);
        let shift = at % BLOCK;
        Self(array::from_fn(|lane| {
            blocks[lane] >> shift | blocks[lane + 1] << 1 << (BLOCK - 1 - shift)
        }))
    }

    /// These bits as they lie in their blocks, if the first is the token at `at`.
    #[inline(always)]
    pub fn in_blocks(self, at: usize) -> Straddled {
        let (shift, mut blocks) = (at % BLOCK, [0; LANES + 1]);
        for (block, bits) in blocks.iter_mut().zip(self.0) {
            *block = bits << shift;
        }
        for (block, bits) in blocks[1..].iter_mut().zip(self.0) {
            *block |= bits >> 1 >> (BLOCK - 1 - shift);
        }
        blocks
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, bits| any | bits) == 0
    }

    #[inline(always)]
    pub fn remove(&mut self, token: usize) {
        self.0[token / BLOCK] &= !(1 << (token % BLOCK));
    }

    #[inline(always)]
    pub fn contains(self, token: usize) -> bool {
        self.0[token / BLOCK] >> (token % BLOCK) & 1 != 0
    }

    /// The number of each token that has its bit set, in order.
    #[inline(always)]
    pub fn tokens(self) -> impl Iterator<Item = usize> {
        let lanes = self.0.into_iter().enumerate();
        lanes.flat_map(|(lane, bits)| ones(bits).map(move |bit| lane * BLOCK + bit))
    }
}

macro_rules! operator {
    ($trait:ident, $method:ident, |$own:ident, $other:ident| $bits:expr) => {
        impl $trait for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                let combine = |$own: u64, $other: u64| $bits;
                Self(array::from_fn(|lane| combine(self.0[lane], other.0[lane])))
            }
        }
    };
}

operator!(BitAnd, bitand, |own, other| own & other);
operator!(BitOr, bitor, |own, other| own | other);
operator!(Sub, sub, |own, other| own & !other);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bits_go_into_blocks_and_back_at_any_offset() {
        let lanes = Lanes::first(WIDTH) - (Lanes::first(130) - Lanes::first(63));
        for at in [0, 1, 37, 63] {
            let blocks = lanes.in_blocks(at);
            assert_eq!(Lanes::read(&blocks, at), lanes);
            let tokens = Lanes::read(&blocks, at + 60).tokens();
            assert!(tokens.eq((0..3).chain(70..WIDTH - 60)));
        }
    }
}
