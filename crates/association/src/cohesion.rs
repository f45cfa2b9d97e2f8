//! How well an n-gram holds together at its weakest split.
//!
//! A split is a pair like any other. Its cases are the gaps between adjacent tokens; the first
//! thing is that the left part ends there, and the second that the right part begins there.

use lexometry_corpus_index::{Index, Occurrences, Stream, View, WordId};
use rayon::prelude::*;

use crate::{Contingency, options::Options, pairs::Slots, ranking::Rank};

pub(crate) struct Cohesion<'a> {
    index: Index<'a>,
    stream: Stream<'a>,
    slots: Slots,
    /// For each 64 suffixes, which of them begin a segment, and how many before them do.
    segment_starts: Vec<(u64, u64)>,
}

impl<'a> Cohesion<'a> {
    pub fn new(view: &'a View, max_len: usize) -> Self {
        let (index, stream) = (view.index(), view.stream());
        // The right part of a bigram is a word, which `slots` knows.
        let suffixes = if max_len > 2 { index.suffixes() } else { &[] };
        let mut is_start = vec![
            0u64;
            if max_len > 2 {
                view.corpus().len() / 64 + 1
            } else {
                0
            }
        ];
        for segment in view
            .segments()
            .filter(|segment| max_len > 2 && !segment.is_empty())
        {
            is_start[segment.start.index() / 64] |= 1 << (segment.start.0 % 64);
        }
        let blocks = suffixes.par_chunks(64).with_min_len(1 << 9);
        let marks = blocks.map(|block| {
            block.iter().rev().fold(0, |bits, at| {
                bits << 1 | is_start[at.index() / 64] >> (at.0 % 64) & 1
            })
        });
        let mut segment_starts: Vec<_> = marks.map(|bits| (bits, 0)).collect();
        segment_starts.push((0, 0));
        segment_starts.iter_mut().fold(0, |total, (bits, before)| {
            *before = total;
            total + u64::from(bits.count_ones())
        });
        Self {
            index,
            stream,
            slots: Slots::new(view, 1),
            segment_starts,
        }
    }

    /// How many occurrences have a token after them. Those that have none sort first.
    pub fn followed(&self, phrase: &Occurrences) -> u64 {
        let (positions, last) = (phrase.positions(), phrase.phrase_len() as u32 - 1);
        let at_end = |&start: &_| self.stream.ends_segment(start + last);
        (positions.len()
            - if at_end(&positions[0]) {
                positions.partition_point(at_end)
            } else {
                0
            }) as u64
    }

    /// How many occurrences have a token before them.
    fn preceded(&self, ids: &[WordId]) -> u64 {
        if let [word] = ids {
            return self.slots.words[word.index()][1];
        }
        let starts_before = |rank: usize| {
            let (bits, before) = self.segment_starts[rank / 64];
            before + u64::from((bits & ((1 << (rank % 64)) - 1)).count_ones())
        };
        let found = self.index.find(ids);
        found.frequency() as u64
            - (starts_before(found.rank() + found.frequency()) - starts_before(found.rank()))
    }

    /// The rank of the weakest split, or of any that is past `cutoff`. `followed` has the count for
    /// each prefix. The last split comes first, because it needs no search.
    pub fn weakest(
        &self,
        options: &Options,
        ids: &[WordId],
        frequency: usize,
        followed: &[u64],
        cutoff: Option<Rank>,
    ) -> Rank {
        let mut weakest = None;
        for split in (1..ids.len()).rev() {
            let table = Contingency::counted(
                frequency as u64,
                followed[split - 1],
                self.preceded(&ids[split..]),
                self.slots.total,
            );
            weakest = weakest.max(Some(options.rank(table)));
            if cutoff.is_some() && weakest > cutoff {
                break;
            }
        }
        weakest.unwrap_or(Rank::new(0.0, false))
    }
}
