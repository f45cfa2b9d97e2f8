//! How well an n-gram holds together at its weakest split.
//!
//! A split is a pair like any other. Its cases are the gaps between adjacent tokens; the first
//! thing is that the left part ends there, and the second that the right part begins there.

use foldhash::HashMap;
use lexometry_corpus_index::{Index, Occurrences, Repeats, Stream, View, WordId};
use rayon::prelude::*;

use crate::{
    Contingency, options::Options, ranking::Rank, segment_starts::SegmentStarts, slots::Slots,
};

pub(crate) struct Cohesion<'a> {
    index: Index<'a>,
    slots: Slots,
    /// Absent for bigrams, whose right part is a word, which `slots` knows.
    segment_starts: Option<SegmentStarts>,
    /// What [`preceded`](Self::preceded) gives for short repeated phrases, if that was asked for.
    known: HashMap<Key, u32>,
}

/// The ids of a short phrase, and then [`NO_WORD`].
type Key = [WordId; KEY_LEN];
const KEY_LEN: usize = 4;
const NO_WORD: WordId = WordId(u32::MAX);

#[inline]
fn key(mut ids: impl Iterator<Item = WordId>) -> Option<Key> {
    let key = std::array::from_fn(|_| ids.next().unwrap_or(NO_WORD));
    ids.next().is_none().then_some(key)
}

impl<'a> Cohesion<'a> {
    pub fn new(view: &'a View, max_len: usize) -> Self {
        Self {
            index: view.index(),
            slots: Slots::new(view, 1),
            segment_starts: (max_len > 2).then(|| SegmentStarts::new(view)),
            known: HashMap::default(),
        }
    }

    /// Works out all the short right parts in one pass. That is quicker than a search for each,
    /// where most n-grams are going to be scored in full.
    pub fn prepare(&mut self, view: &View, max_len: usize, min_frequency: usize) {
        let Some(segment_starts) = &self.segment_starts else {
            return;
        };
        let (stream, longest) = (view.stream(), KEY_LEN.min(max_len - 1));
        let tasks = self
            .index
            .repeats(2..=longest, min_frequency.max(2))
            .split();
        let count = |task: Repeats| {
            let parts = task.map(|it| (it.example(), segment_starts.preceded(&it) as u32));
            let parts: Vec<_> = parts.collect();
            let fetched = stream.visit(&parts, |(example, _)| example.start);
            Vec::from_iter(
                fetched.filter_map(|&(example, count)| Some((key(stream.ids(example))?, count))),
            )
        };
        let counts: Vec<_> = tasks.into_par_iter().map(count).collect();
        self.known.reserve(counts.iter().map(Vec::len).sum());
        self.known.extend(counts.into_iter().flatten());
    }

    /// How many occurrences have a token before them.
    fn preceded(&self, ids: &[WordId]) -> u64 {
        let (Some(segment_starts), [_, _, ..]) = (&self.segment_starts, ids) else {
            return self.slots.words[ids[0].index()].as_second;
        };
        match key(ids.iter().copied()).and_then(|key| self.known.get(&key)) {
            Some(&count) => count.into(),
            None => segment_starts.preceded(&self.index.find(ids)),
        }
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
        let margins = (1..ids.len())
            .rev()
            .map(|split| (followed[split - 1], self.preceded(&ids[split..])));
        let table =
            |(left, right)| Contingency::counted(frequency as u64, left, right, self.slots.total);
        weakest(options, margins.map(table), cutoff)
    }
}

/// How many occurrences have a token after them. Those that have none sort first.
pub(crate) fn followed(stream: Stream, phrase: &Occurrences) -> u64 {
    let positions = phrase.positions();
    let last = phrase.phrase_len() as u32 - 1;
    let at_end = |&start: &_| stream.ends_segment(start + last);
    // Most phrases never end a segment, and one look then saves the search.
    let unfollowed = if at_end(&positions[0]) {
        positions.partition_point(at_end)
    } else {
        0
    };
    (positions.len() - unfollowed) as u64
}

/// The rank of the weakest of some splits, or of any that is past `cutoff`.
#[inline]
pub(crate) fn weakest(
    options: &Options,
    splits: impl Iterator<Item = Contingency>,
    cutoff: Option<Rank>,
) -> Rank {
    let mut weakest = None;
    for table in splits {
        weakest = weakest.max(Some(options.rank(table)));
        if cutoff.is_some() && weakest > cutoff {
            break;
        }
    }
    weakest.unwrap_or(Rank::new(0.0, false))
}
