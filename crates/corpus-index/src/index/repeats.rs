//! One pass over all repeated n-grams. Each is a run of suffixes that share at least its length.

use std::ops::{Range, RangeInclusive};

use super::{
    Index, MAX_DEPTH, Occurrences,
    sort::{SMALLEST_TASK, word_ranges},
};

/// The iterator of [`Index::repeats`].
#[derive(Clone)]
pub struct Repeats<'a> {
    index: Index<'a>,
    min_len: usize,
    max_len: usize,
    min_frequency: usize,
    /// The ranks still to visit.
    ranks: Range<usize>,
    /// Where the run of each prefix of the next n-gram ends, shortest prefix first.
    prefix_ends: Vec<usize>,
}

impl std::fmt::Debug for Repeats<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Repeats")
            .field("ranks", &self.ranks)
            .finish_non_exhaustive()
    }
}

impl<'a> Repeats<'a> {
    pub(super) fn new(index: Index<'a>, lens: RangeInclusive<usize>, min_frequency: usize) -> Self {
        let (min_len, max_len) = (*lens.start(), MAX_DEPTH.min(*lens.end()));
        let ranks = 0..if min_len.max(1) <= max_len {
            index.suffixes.len()
        } else {
            0
        };
        Self {
            index,
            min_len,
            max_len,
            min_frequency,
            ranks,
            prefix_ends: Vec::new(),
        }
    }

    /// Limits a pass that has not begun to the n-grams with these first words.
    pub fn beginning_with(self, words: RangeInclusive<crate::WordId>) -> Self {
        let first_rank = |id: usize| {
            self.index
                .buckets
                .get(id)
                .map_or(self.ranks.end, |&rank| rank as usize)
        };
        let end = self.ranks.end.min(first_rank(words.end().index() + 1));
        Self {
            ranks: first_rank(words.start().index())..end,
            ..self
        }
    }

    /// Cuts a pass that has not begun into consecutive parts for threads, never between n-grams
    /// with the same first word. The parts do not depend on the number of threads.
    pub fn split(self) -> Vec<Self> {
        let buckets = self.index.buckets;
        let parts = word_ranges(buckets, SMALLEST_TASK).into_iter();
        let ranks = parts.map(|words| {
            buckets[words.start] as usize..self.ranks.end.min(buckets[words.end] as usize)
        });
        ranks
            .map(|ranks| Self {
                ranks,
                ..self.clone()
            })
            .collect()
    }
}

impl<'a> Iterator for Repeats<'a> {
    type Item = Occurrences<'a>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let Index {
            lcp,
            stream,
            suffixes,
            ..
        } = self.index;
        loop {
            let (start, limit) = (
                self.ranks.start,
                self.prefix_ends.last().copied().unwrap_or(self.ranks.end),
            );
            if start >= limit {
                self.prefix_ends.pop()?;
                continue;
            }
            let len = self.prefix_ends.len() + 1;
            let frequency = 1 + lcp[start + 1..limit]
                .iter()
                .take_while(|&&shared| usize::from(shared) >= len)
                .count();
            // A lone suffix may have ended with the prefix.
            let exists = || {
                frequency > 1
                    || len == 1
                    || !stream.ends_segment(suffixes[start] + (len as u32 - 2))
            };
            let wanted = frequency >= self.min_frequency && exists();
            if wanted && len < self.max_len {
                self.prefix_ends.push(start + frequency);
            } else {
                self.ranks.start += frequency;
            }
            if wanted && len >= self.min_len {
                return Some(self.index.occurrences(start..start + frequency, len));
            }
        }
    }
}
