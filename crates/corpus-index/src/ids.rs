//! Numbers that only mean something inside one corpus.

use std::ops::{Add, Range, Sub};

use bytemuck::{Pod, Zeroable};

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
        #[repr(transparent)]
        pub struct $name(pub u32);

        impl $name {
            /// The number as an index into a slice.
            #[inline]
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

id!(
    /// A word's rank in its view's [`Vocabulary`](crate::Vocabulary): ids sort as their words do.
    WordId
);
id!(
    /// A token's number, counted from zero through the whole corpus.
    Position
);
id!(
    /// A segment's number, counted from zero through the whole corpus.
    SegmentId
);
id!(
    /// A document's number, counted from zero.
    DocumentId
);

impl Add<u32> for Position {
    type Output = Self;

    #[inline]
    fn add(self, tokens: u32) -> Self {
        Self(self.0 + tokens)
    }
}

impl Sub<u32> for Position {
    type Output = Self;

    #[inline]
    fn sub(self, tokens: u32) -> Self {
        Self(self.0 - tokens)
    }
}

/// A run of tokens. Methods that take a span expect one from their own corpus, and panic on one
/// beyond its end.
///
/// ```
/// # use lexometry_corpus_index::{Position, Span};
/// assert_eq!(Span::at(Position(3), 2).range(), 3..5);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Span {
    /// The first token.
    pub start: Position,
    /// The token after the last.
    pub end: Position,
}

impl Span {
    /// The tokens from `start` up to, but not including, `end`.
    #[inline]
    pub const fn new(start: Position, end: Position) -> Self {
        Self { start, end }
    }

    /// `len` tokens from `start` on.
    #[inline]
    pub const fn at(start: Position, len: usize) -> Self {
        Self {
            start,
            end: Position(start.0 + len as u32),
        }
    }

    /// The number of tokens.
    #[inline]
    pub const fn len(self) -> usize {
        self.end.0.saturating_sub(self.start.0) as usize
    }

    /// Whether there are no tokens.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The span as indexes into a slice that has an entry for each token.
    #[inline]
    pub const fn range(self) -> Range<usize> {
        self.start.index()..self.end.index()
    }

    /// The tokens that both spans have, which may be none.
    #[inline]
    pub fn intersection(self, other: Self) -> Self {
        let start = self.start.max(other.start);
        Self {
            start,
            end: self.end.min(other.end).max(start),
        }
    }

    /// Each position in turn.
    #[inline]
    pub fn positions(
        self,
    ) -> impl ExactSizeIterator<Item = Position> + DoubleEndedIterator + Clone {
        (self.start.0..self.end.0).map(Position)
    }
}

/// How many tokens to look at on each side of a hit. A number converts to that many on both sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    /// The tokens before.
    pub left: usize,
    /// The tokens after.
    pub right: usize,
}

impl From<usize> for Window {
    fn from(tokens: usize) -> Self {
        Self {
            left: tokens,
            right: tokens,
        }
    }
}
