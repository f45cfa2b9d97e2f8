//! The token-level suffix array, after Manber and Myers, and the questions that it answers.

mod occurrences;
mod planes;
mod repeats;
mod sort;
mod spill;
mod values;

use std::{cmp::Ordering, ops::Range};

pub use occurrences::{NeighbourCounts, Occurrences};
pub(crate) use planes::BLOCK;
pub use planes::{ValueMasks, ones};
pub use repeats::Repeats;
pub(crate) use sort::SuffixArray;
pub use values::Candidates;
pub(crate) use values::{Lists, ValueIndex};

use lexometry_base::array::prefetch;

use crate::{Position, Stream, View, WordId};

/// Suffixes are ordered by this many tokens at most, which bounds the length of listed repeats.
/// Longer phrases are still found.
pub const MAX_DEPTH: usize = 255;

/// A view's suffix array. Finding a phrase takes time logarithmic in the frequency of its first
/// word.
///
/// ```
/// # use lexometry_corpus_index::Corpus;
/// let view = Corpus::from_segments(["to be or not to be"])?.view();
/// let index = view.index();
/// assert_eq!(index.phrase(["to", "be"]).frequency(), 2);
/// let repeats = index.repeats(1..=5, 2);
/// let repeats: Vec<_> = repeats.map(|repeat| view.phrase(repeat.example())).collect();
/// assert_eq!(repeats, ["be", "to", "to be"]);
/// # Ok::<(), lexometry_corpus_index::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Index<'a> {
    view: &'a View,
    stream: Stream<'a>,
    suffixes: &'a [Position],
    lcp: &'a [u8],
    pub(crate) buckets: &'a [u32],
}

impl std::fmt::Debug for Index<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Index").field(self.view).finish()
    }
}

impl<'a> Index<'a> {
    pub(crate) fn new(view: &'a View, array: &'a SuffixArray) -> Self {
        Self {
            view,
            stream: view.stream(),
            suffixes: &array.suffixes,
            lcp: &array.lcp,
            buckets: &array.buckets,
        }
    }

    /// Every position of the view, ordered by the ids from there to the end of its segment (or
    /// [`MAX_DEPTH`] of them), and then by position.
    pub fn suffixes(&self) -> &'a [Position] {
        self.suffixes
    }

    /// How many tokens, up to [`MAX_DEPTH`], each suffix shares with the one before it.
    pub fn lcp(&self) -> &'a [u8] {
        self.lcp
    }

    /// The occurrences of a sequence of words, which are folded if the view is.
    pub fn phrase(&self, words: impl IntoIterator<Item = impl AsRef<str>>) -> Occurrences<'a> {
        let ids: Option<Vec<_>> = words
            .into_iter()
            .map(|word| self.view.id(word.as_ref()))
            .collect();
        self.find(&ids.unwrap_or_default())
    }

    /// The occurrences of a sequence of ids. An empty sequence has none.
    pub fn find(&self, ids: &[WordId]) -> Occurrences<'a> {
        let ranks = self.ranks(&ids[..ids.len().min(MAX_DEPTH)]);
        if ids.len() <= MAX_DEPTH {
            return self.occurrences(ranks, ids.len());
        }
        let whole = |&start: &Position| self.compare(start, &ids[1..]).is_eq();
        let positions: Vec<_> = self.suffixes[ranks].iter().copied().filter(whole).collect();
        Occurrences {
            view: self.view,
            positions: positions.into(),
            lcp: &[],
            len: ids.len(),
            rank: 0,
        }
    }

    /// Every n-gram with a length in `lens` (up to [`MAX_DEPTH`]) that occurs `min_frequency` times
    /// or more, in one pass. They come in alphabetical order, so each follows its own prefixes.
    pub fn repeats(
        &self,
        lens: std::ops::RangeInclusive<usize>,
        min_frequency: usize,
    ) -> Repeats<'a> {
        Repeats::new(*self, lens, min_frequency)
    }

    #[inline]
    fn occurrences(&self, ranks: Range<usize>, len: usize) -> Occurrences<'a> {
        Occurrences {
            view: self.view,
            positions: self.suffixes[ranks.clone()].into(),
            rank: ranks.start,
            lcp: &self.lcp[ranks],
            len,
        }
    }

    /// Finds sorted phrases one after another, given how many ids each shares with the last. The
    /// search keeps within the ranks of those, and does not go back.
    pub(crate) fn finder(self) -> impl FnMut(&[WordId], usize) -> Occurrences<'a> {
        // The ranks of each beginning of the last phrase.
        let mut beginnings: Vec<Range<usize>> = Vec::new();
        move |ids, shared| {
            if ids.len() > MAX_DEPTH {
                return self.find(ids);
            }
            let shared = shared.min(beginnings.len());
            let mut passed = beginnings.get(shared).map_or(0, |ranks| ranks.start);
            beginnings.truncate(shared);
            for depth in shared..ids.len() {
                beginnings.push(match beginnings.last() {
                    None => self.ranks(&ids[..1]),
                    Some(outer) => {
                        let start = std::mem::take(&mut passed).clamp(outer.start, outer.end);
                        self.narrow(start..outer.end, depth, &ids[depth..=depth])
                    }
                });
            }
            self.occurrences(beginnings.last().cloned().unwrap_or_default(), ids.len())
        }
    }

    fn ranks(&self, ids: &[WordId]) -> Range<usize> {
        let Some((first, rest)) = ids.split_first() else {
            return 0..0;
        };
        let Some(&[low, high]) = self.buckets.get(first.index()..first.index() + 2) else {
            return 0..0;
        };
        let bucket = low as usize..high as usize;
        if rest.is_empty() {
            bucket
        } else {
            self.narrow(bucket, 1, rest)
        }
    }

    /// Those of some ranks, whose suffixes share `depth` tokens, that go on with `rest`.
    #[inline]
    fn narrow(&self, bucket: Range<usize>, depth: usize, rest: &[WordId]) -> Range<usize> {
        /// Most phrases are rare, and their last rank is found sooner by reading this many entries
        /// of `lcp`.
        const NEARBY: usize = 256;
        let compare = |rank: usize| self.compare(self.suffixes[rank] + (depth as u32 - 1), rest);
        // The search for the first rank also narrows down where the last one is.
        let (mut reached, mut beyond) = (bucket.start, bucket.end);
        let start = self.partition_point(bucket, |rank| {
            let order = compare(rank);
            match order {
                Ordering::Less => {}
                Ordering::Equal => reached = reached.max(rank + 1),
                Ordering::Greater => beyond = rank,
            }
            order.is_lt()
        });
        if reached <= start {
            return start..start;
        }
        let nearby = &self.lcp[reached..beyond.min(reached + NEARBY)];
        start
            ..match nearby
                .iter()
                .position(|&shared| usize::from(shared) < depth + rest.len())
            {
                Some(more) => reached + more,
                None => self
                    .partition_point(reached + nearby.len()..beyond, |rank| compare(rank).is_eq()),
            }
    }

    /// Orders what follows the first token of `suffix` against `rest`, looking no further than
    /// `rest` goes.
    #[inline]
    fn compare(&self, suffix: Position, rest: &[WordId]) -> Ordering {
        self.stream
            .after(suffix)
            .take(rest.len())
            .cmp(rest.iter().copied())
    }

    /// The first rank that is not `before`. Each probe waits for memory twice, so several are
    /// fetched at once.
    fn partition_point(
        &self,
        mut ranks: Range<usize>,
        mut before: impl FnMut(usize) -> bool,
    ) -> usize {
        const PARTS: usize = 16;
        while !ranks.is_empty() {
            let Range { start, end } = ranks;
            let probe = |part: usize| start + (end - start) * part / PARTS;
            (1..PARTS).for_each(|part| self.stream.prefetch(self.suffixes[probe(part)]));
            prefetch(self.lcp, start);
            let (mut low, mut high) = (0, PARTS);
            while high - low > 1 && !ranks.is_empty() {
                let (part, rank) = ((low + high) / 2, probe((low + high) / 2));
                if rank < ranks.start || rank < ranks.end && before(rank) {
                    (low, ranks.start) = (part, ranks.start.max(rank + 1));
                } else {
                    (high, ranks.end) = (part, rank);
                }
            }
        }
        ranks.start
    }
}
