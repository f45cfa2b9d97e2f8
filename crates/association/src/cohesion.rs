//! How well an n-gram holds together at its weakest split.
//!
//! A split is a pair like any other. Its cases are the gaps between adjacent tokens; the first
//! thing is that the left part ends there, and the second that the right part begins there.

use lexometry_corpus_index::{Index, Occurrences, Stream, View, WordId};

use crate::{
    Contingency, options::Options, ranking::Rank, segment_starts::SegmentStarts, slots::Slots,
};

pub(crate) struct Cohesion<'a> {
    index: Index<'a>,
    stream: Stream<'a>,
    slots: Slots,
    /// Absent for bigrams, whose right part is a word, which `slots` knows.
    segment_starts: Option<SegmentStarts>,
}

impl<'a> Cohesion<'a> {
    pub fn new(view: &'a View, max_len: usize) -> Self {
        Self {
            index: view.index(),
            stream: view.stream(),
            slots: Slots::new(view, 1),
            segment_starts: (max_len > 2).then(|| SegmentStarts::new(view)),
        }
    }

    /// How many occurrences have a token after them. Those that have none sort first.
    pub fn followed(&self, phrase: &Occurrences) -> u64 {
        let positions = phrase.positions();
        let last = phrase.phrase_len() as u32 - 1;
        let at_end = |&start: &_| self.stream.ends_segment(start + last);
        // Most phrases never end a segment, and one look then saves the search.
        let unfollowed = if at_end(&positions[0]) {
            positions.partition_point(at_end)
        } else {
            0
        };
        (positions.len() - unfollowed) as u64
    }

    /// How many occurrences have a token before them.
    fn preceded(&self, ids: &[WordId]) -> u64 {
        let (Some(segment_starts), [_, _, ..]) = (&self.segment_starts, ids) else {
            return self.slots.words[ids[0].index()].as_second;
        };
        let found = self.index.find(ids);
        let ranks = found.rank()..found.rank() + found.frequency();
        found.frequency() as u64 - segment_starts.among(ranks)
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
