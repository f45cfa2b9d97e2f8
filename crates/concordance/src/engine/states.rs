//! Sets of an automaton's states.

use std::ops::{BitAnd, BitOr, Not};

/// A set of `64 * N` states.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct States<const N: usize>([u64; N]);

impl<const N: usize> States<N> {
    pub const NONE: Self = Self([0; N]);

    pub fn only(state: usize) -> Self {
        Self(std::array::from_fn(|block| {
            u64::from(block == state / 64) << (state % 64)
        }))
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    #[inline(always)]
    pub fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    /// The first eight states as a number, and the others.
    #[inline(always)]
    pub fn split_first_eight(mut self) -> (usize, Self) {
        let first_eight = self.0[0] as usize & 0xff;
        self.0[0] &= !0xff;
        (first_eight, self)
    }

    /// These states or none, without a branch.
    #[inline(always)]
    pub fn when(self, condition: bool) -> Self {
        Self(
            self.0
                .map(|bits| bits & u64::from(condition).wrapping_neg()),
        )
    }

    #[inline(always)]
    pub fn for_each(self, mut visit: impl FnMut(usize)) {
        for (block, mut bits) in self.0.into_iter().enumerate() {
            while bits != 0 {
                visit(block * 64 + bits.trailing_zeros() as usize);
                bits &= bits - 1;
            }
        }
    }
}

impl<const N: usize> BitOr for States<N> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|block| self.0[block] | other.0[block]))
    }
}

impl<const N: usize> BitAnd for States<N> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|block| self.0[block] & other.0[block]))
    }
}

impl<const N: usize> Not for States<N> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(self.0.map(|bits| !bits))
    }
}
