//! How freely a string combines with its neighbours.

use std::ops::RangeInclusive;

use lexometry_base::Tally;
use lexometry_corpus_index::{NeighbourCounts, Occurrences, Repeats, Span, Stream, View};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// How varied the tokens on one side of a string are. Each segment edge counts as a neighbour
/// unlike any other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Variety {
    /// The branching entropy in bits, after Harris: −Σ *p* log₂ *p*.
    pub entropy: f32,
    /// Tung and Lee's entropy from 0 to 1: divided by log₂ of the string's frequency, and 0 if that
    /// is 1.
    pub normalised: f32,
    /// Feng, Chen, Deng and Zheng's accessor variety: the number of distinct neighbours.
    pub accessors: u32,
}

impl Variety {
    /// The variety of these neighbours.
    pub fn of(neighbours: &NeighbourCounts) -> Self {
        let mut sums = Sums::default();
        for &(_, count) in &neighbours.words {
            sums.add(count);
        }
        sums.finish(sums.tokens + neighbours.edges)
    }
}

/// What a [`Variety`] needs to know of the counts of the neighbours.
#[derive(Clone, Copy, Default)]
struct Sums {
    tokens: u32,
    types: u32,
    /// Σ count · log₂ count
    weight: f64,
}

impl Sums {
    #[inline]
    fn add(&mut self, count: u32) {
        self.tokens += count;
        self.types += 1;
        if count > 1 {
            self.weight += f64::from(count) * f64::from(count).log2();
        }
    }

    #[inline]
    fn finish(self, frequency: u32) -> Variety {
        let edges = frequency - self.tokens;
        let accessors = self.types + edges;
        if accessors < 2 {
            return Variety {
                accessors,
                ..Variety::default()
            };
        }
        let most = f64::from(frequency).log2();
        let entropy = most - self.weight / f64::from(frequency);
        Variety {
            entropy: entropy as f32,
            normalised: (entropy / most) as f32,
            accessors,
        }
    }
}

/// The variety on both sides of a string. A word or a term is free on both; a fragment is bound on
/// one.
///
/// ```
/// # use lexometry_association::Branching;
/// # use lexometry_corpus_index::Corpus;
/// let view = Corpus::from_segments(["a dialog box opens", "the dialog box closes"])?.view();
/// let dialog = Branching::of(&view.index().phrase(["dialog"]));
/// assert_eq!((dialog.left.entropy, dialog.right.entropy), (1.0, 0.0));
/// # Ok::<(), lexometry_association::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Branching {
    /// One occurrence, from which to read the string.
    pub example: Span,
    /// How often the string occurs.
    pub frequency: u32,
    /// Where its occurrences begin in the view's
    /// [suffixes](lexometry_corpus_index::Index::suffixes).
    pub rank: u32,
    /// The variety before it.
    pub left: Variety,
    /// The variety after it.
    pub right: Variety,
}

impl Branching {
    /// The branching of one string.
    pub fn of(string: &Occurrences) -> Self {
        let left = Variety::of(&string.left_neighbours());
        let right = Variety::of(&string.right_neighbours());
        Self::new(string, left, right)
    }

    /// The branching of every string with a length in `lens` that occurs `min_frequency` times or
    /// more, in one pass and in alphabetical order.
    pub fn of_all(
        view: impl Into<View>,
        lens: RangeInclusive<usize>,
        min_frequency: usize,
    ) -> Vec<Self> {
        let view = view.into();
        let stream = view.stream();
        let tallies = || [(); 2].map(|()| Tally::new(view.vocabulary().len()));
        let measure = |tallies: &mut [Tally<u32>; 2], strings: Repeats| -> Vec<Self> {
            strings
                .map(|string| Self::count(stream, &string, tallies))
                .collect()
        };
        let tasks = view.index().repeats(lens, min_frequency).split();
        let parts: Vec<_> = tasks.into_par_iter().map_init(tallies, measure).collect();
        parts.concat()
    }

    /// Like [`of`](Self::of), without allocating. The tallies are empty before and after.
    #[inline]
    fn count(stream: Stream, string: &Occurrences, [left, right]: &mut [Tally<u32>; 2]) -> Self {
        let last = string.phrase_len() as u32 - 1;
        for &start in stream.visit(string.positions(), |&start| start) {
            if let Some(id) = stream.before(start).next() {
                left.add(id.0, 1);
            }
            if let Some(id) = stream.after(start + last).next() {
                right.add(id.0, 1);
            }
        }
        let variety = |tally: &mut Tally<u32>| {
            let mut sums = Sums::default();
            tally.drain(|_, count| sums.add(count));
            sums.finish(string.frequency() as u32)
        };
        Self::new(string, variety(left), variety(right))
    }

    fn new(string: &Occurrences, left: Variety, right: Variety) -> Self {
        Self {
            example: string.example(),
            frequency: string.frequency() as u32,
            rank: string.rank() as u32,
            left,
            right,
        }
    }
}
