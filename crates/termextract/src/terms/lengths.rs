//! Sets of phrase lengths, small enough to keep one for each token.

use std::ops::RangeInclusive;

/// A set of lengths from 1 to [`MAX_TERM_LEN`](super::MAX_TERM_LEN). Length 1 is the lowest bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Lengths(u16);

impl Lengths {
    pub const NONE: Self = Self(0);

    pub fn only(len: usize) -> Self {
        Self(1 << (len - 1))
    }

    pub fn contains(self, len: usize) -> bool {
        self.0 & Self::only(len).0 != 0
    }

    pub fn count(self) -> usize {
        self.0.count_ones() as usize
    }

    /// 0 if there is none.
    pub fn longest(self) -> usize {
        (u16::BITS - self.0.leading_zeros()) as usize
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Each length plus one.
    pub fn lengthened(self) -> Self {
        Self(self.0 << 1)
    }

    /// With length 1, if the condition holds.
    pub fn with_one(self, condition: bool) -> Self {
        Self(self.0 | u16::from(condition))
    }

    /// Without length 1, if the condition holds.
    pub fn without_one(self, condition: bool) -> Self {
        Self(self.0 & !u16::from(condition))
    }

    pub fn within(self, lens: &RangeInclusive<usize>) -> Self {
        let up_to_end = u16::MAX >> (u16::BITS as usize - lens.end());
        Self(self.0 & up_to_end & u16::MAX << (lens.start() - 1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::MAX_TERM_LEN;

    #[test]
    fn the_longest_term_fits_and_nothing_beyond_it() {
        let longest = Lengths::only(MAX_TERM_LEN);
        assert!(longest.within(&(2..=MAX_TERM_LEN)).contains(MAX_TERM_LEN));
        assert_eq!(
            (longest.longest(), Lengths::NONE.longest()),
            (MAX_TERM_LEN, 0)
        );
        assert_eq!(longest.lengthened(), Lengths::NONE);
        assert_eq!(longest.with_one(true).within(&(1..=3)), Lengths::only(1));
    }
}
