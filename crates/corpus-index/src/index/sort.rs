//! Building the suffix array.
//!
//! Positions are counting-sorted by their first token. Each bucket is then sorted on integer keys
//! that pack the next few ids above the position, so the text is read once a round instead of once
//! a comparison, and only ties go on to another round. The common prefixes fall out of the keys.
//! Stopping at [`MAX_DEPTH`] keeps the time linear on repetitive text.

use std::{cmp::Ordering, ops::Range};

use lexometry_base::array::{Array, Buffer, prefetch};
use rayon::prelude::*;

use super::MAX_DEPTH;
use crate::{Position, Span, Stream, View};

pub(crate) struct SuffixArray {
    /// Every position of the view, ordered by the rest of its segment, and then by position.
    pub suffixes: Array<Position>,
    /// How many tokens each suffix shares with the one before it.
    pub lcp: Array<u8>,
    /// Where the suffixes of each first word begin, and their total.
    pub buckets: Array<u32>,
}

impl SuffixArray {
    pub fn build(view: &View) -> Self {
        let mut buckets = vec![0];
        buckets.extend(view.frequencies().iter().scan(0, |total, count| {
            *total += count;
            Some(*total)
        }));
        let (mut suffixes, mut lcp) = (Buffer::zeroed(view.len()), Buffer::zeroed(view.len()));

        // Folding on the fly would cost a second cache miss at every look at the text.
        let decoded = (view.len() > view.corpus().len() / 4)
            .then(|| view.stream().decode_all())
            .flatten();
        let stream = decoded.as_deref().map_or(view.stream(), Stream::decoded);

        fill_buckets(view, stream, &buckets, &mut suffixes);
        sort_buckets(
            &Sorter::new(view, stream),
            &buckets,
            &mut suffixes,
            &mut lcp,
        );
        Self {
            suffixes: suffixes.freeze(),
            lcp: lcp.freeze(),
            buckets: buckets.into(),
        }
    }
}

/// The counting sort. Each thread fills the buckets of a range of words.
fn fill_buckets(view: &View, stream: Stream, buckets: &[u32], suffixes: &mut [Position]) {
    /// Each of them reads all the text, so more would only crowd the memory bus.
    const MOST_THREADS: usize = 8;
    let threads = rayon::current_num_threads().min(MOST_THREADS);
    let shares = word_ranges(buckets, view.len().div_ceil(threads).max(SMALLEST_TASK));
    let slices = split(suffixes, buckets, &shares);
    let fill = |(words, slice)| scatter(view.spans(), stream, buckets, words, slice);
    shares.into_par_iter().zip(slices).for_each(fill);
}

fn sort_buckets(sorter: &Sorter, buckets: &[u32], suffixes: &mut [Position], lcp: &mut [u8]) {
    /// Buckets differ so much in size that rayon's own splitting would leave threads idle.
    const TASKS_AT_ONCE: usize = 4;
    let tasks = word_ranges(buckets, SMALLEST_TASK);
    let (suffixes, lcp) = (
        split(suffixes, buckets, &tasks),
        split(lcp, buckets, &tasks),
    );
    let tasks = (tasks, suffixes, lcp)
        .into_par_iter()
        .with_max_len(TASKS_AT_ONCE);
    tasks.for_each_init(Vec::new, |keys, (words, suffixes, lcp)| {
        let first = buckets[words.start];
        for ends in buckets[words.start..=words.end].windows(2) {
            let bucket = (ends[0] - first) as usize..(ends[1] - first) as usize;
            sorter.sort_bucket(&mut suffixes[bucket.clone()], &mut lcp[bucket], keys);
        }
    });
}

pub(super) const SMALLEST_TASK: usize = 1 << 15;

/// Cuts the vocabulary into runs of words that have about `size` occurrences each.
pub(super) fn word_ranges(buckets: &[u32], size: usize) -> Vec<Range<usize>> {
    let (words, mut start, mut ranges) = (buckets.len() - 1, 0, Vec::new());
    while start < words {
        let end = buckets
            .partition_point(|&at| (at as usize) < buckets[start] as usize + size)
            .min(words);
        ranges.push(std::mem::replace(&mut start, end)..end);
    }
    ranges
}

fn split<'a, T>(
    mut rest: &'a mut [T],
    buckets: &[u32],
    ranges: &[Range<usize>],
) -> Vec<&'a mut [T]> {
    let lens = ranges
        .iter()
        .map(|words| (buckets[words.end] - buckets[words.start]) as usize);
    lens.map(|len| {
        rest.split_off_mut(..len)
            .expect("the buckets cover the array")
    })
    .collect()
}

/// Puts the positions of `words` in their buckets. Every thread reads all the text, and picks out
/// its own words without a branch, since half the guesses would be wrong.
fn scatter(
    spans: &[Span],
    stream: Stream,
    buckets: &[u32],
    words: Range<usize>,
    suffixes: &mut [Position],
) {
    const BLOCK: usize = 1024;
    const AHEAD: usize = 12;
    let mut next: Vec<u32> = buckets[words.clone()]
        .iter()
        .map(|start| start - buckets[words.start])
        .collect();
    let mut picked = [(0u32, Position(0)); BLOCK];
    for span in spans {
        for start in span.positions().step_by(BLOCK) {
            let block = Span::at(start, BLOCK.min(span.end.index() - start.index()));
            let mut count = 0;
            for (position, id) in block.positions().zip(stream.ids(block)) {
                let word = id.0.wrapping_sub(words.start as u32);
                picked[count % BLOCK] = (word, position);
                count += usize::from((word as usize) < next.len());
            }
            for (index, &(word, position)) in picked[..count].iter().enumerate() {
                if let Some(&(upcoming, _)) = picked[..count].get(index + AHEAD) {
                    prefetch(suffixes, next[upcoming as usize] as usize);
                }
                suffixes[next[word as usize] as usize] = position;
                next[word as usize] += 1;
            }
        }
    }
}

/// A key holds, from the top down, a few ids plus one (zero once the segment has ended) and the
/// position.
type Key = u128;
const POSITION_BITS: u32 = u32::BITS;

/// Suffixes that share so many tokens are likely to be copies, and to share many more.
const LONG_REPEAT: usize = 24;

struct Sorter<'a> {
    stream: Stream<'a>,
    id_bits: u32,
    ids_per_key: usize,
    /// How many whole ids fit in each number of bits, which saves a division for each suffix.
    whole_ids: [u8; Key::BITS as usize + 1],
    /// A bucket of this size would keep the other threads waiting, so they share its sort.
    shared_size: usize,
}

impl<'a> Sorter<'a> {
    fn new(view: &View, stream: Stream<'a>) -> Self {
        const MOST_IDS: usize = 12;
        let id_bits = (usize::BITS - view.vocabulary().len().leading_zeros()).max(1);
        Self {
            stream,
            id_bits,
            ids_per_key: MOST_IDS.min(((Key::BITS - POSITION_BITS) / id_bits) as usize),
            whole_ids: std::array::from_fn(|bits| (bits as u32 / id_bits) as u8),
            shared_size: (view.len() / 2 / rayon::current_num_threads()).max(SMALLEST_TASK),
        }
    }

    fn sort_bucket(&self, suffixes: &mut [Position], lcp: &mut [u8], keys: &mut Vec<Key>) {
        if suffixes.len() > 1 {
            keys.clear();
            keys.extend(suffixes.iter().map(|position| Key::from(position.0)));
            self.refine(keys, lcp, 1);
            suffixes
                .iter_mut()
                .zip(keys)
                .for_each(|(suffix, key)| *suffix = Position(*key as u32));
        }
    }

    /// Sorts suffixes that share their first `depth` tokens, and fills in all of `lcp` but its
    /// first entry.
    fn refine(&self, keys: &mut [Key], lcp: &mut [u8], depth: usize) {
        let ids = self.ids_per_key.min(MAX_DEPTH - depth);
        if keys.len() < self.shared_size {
            self.pack(keys, depth, ids);
            keys.sort_unstable();
        } else {
            keys.par_chunks_mut(SMALLEST_TASK)
                .for_each(|keys| self.pack(keys, depth, ids));
            keys.par_sort_unstable();
        }
        let mut tie_start = 0;
        for rank in 1..=keys.len() {
            let shared = keys
                .get(rank)
                .map_or(0, |&key| self.shared_ids(keys[rank - 1], key, ids));
            if let Some(lcp) = lcp.get_mut(rank) {
                *lcp = (depth + shared) as u8;
            }
            if shared < ids {
                if rank - tie_start > 1 && depth + ids < MAX_DEPTH {
                    let (keys, lcp) = (&mut keys[tie_start..rank], &mut lcp[tie_start..rank]);
                    match depth + ids {
                        depth @ ..LONG_REPEAT => self.refine(keys, lcp, depth),
                        depth => self.refine_by_pivot(keys, lcp, depth),
                    }
                }
                tie_start = rank;
            }
        }
    }

    /// Like [`refine`](Self::refine), by how far each suffix goes with one of them. That settles a
    /// long repeat in one round.
    fn refine_by_pivot(&self, keys: &mut [Key], lcp: &mut [u8], depth: usize) {
        const EQUAL: usize = MAX_DEPTH;
        let last_shared = |key: Key| Position(key as u32) + (depth as u32 - 1);
        let (pivot, limit) = (last_shared(keys[keys.len() / 2]), MAX_DEPTH - depth);
        // Of those below the pivot, the longer a suffix goes with it the later it sorts. Above the
        // pivot it is the other way round.
        let place = |key: &mut Key| {
            let place = match self.stream.compare_after(last_shared(*key), pivot, limit) {
                (shared, Ordering::Less) => shared,
                (_, Ordering::Equal) => EQUAL,
                (shared, Ordering::Greater) => 2 * EQUAL - shared,
            };
            *key = (place as Key) << POSITION_BITS | Key::from(*key as u32);
        };
        if keys.len() < self.shared_size {
            keys.iter_mut().for_each(place);
            keys.sort_unstable();
        } else {
            keys.par_iter_mut().for_each(place);
            keys.par_sort_unstable();
        }
        let (mut start, mut previous) = (0, None);
        for tie in keys.chunk_by_mut(|a, b| a >> POSITION_BITS == b >> POSITION_BITS) {
            let (place, lcp) = (
                (tie[0] >> POSITION_BITS) as usize,
                &mut lcp[start..start + tie.len()],
            );
            let shared = depth
                + match place {
                    EQUAL => self.stream.compare_after(pivot, pivot, limit).0,
                    _ => place.min(2 * EQUAL - place),
                };
            if let Some(previous) = previous.replace(shared) {
                lcp[0] = shared.min(previous) as u8;
            }
            start += tie.len();
            if place == EQUAL {
                lcp[1..].fill(shared as u8);
            } else if tie.len() > 1 {
                self.refine(tie, lcp, shared);
            }
        }
    }

    fn pack(&self, keys: &mut [Key], depth: usize, ids: usize) {
        const AHEAD: usize = 24;
        let last_shared = |key: Key| Position(key as u32) + (depth as u32 - 1);
        let prefetch = |key: Key| {
            self.stream.prefetch(last_shared(key));
            self.stream.prefetch(last_shared(key) + ids as u32);
        };
        keys.iter().take(AHEAD).for_each(|&key| prefetch(key));
        // The mask tells the compiler that the shift is a short one.
        let (id_bits, free_bits) = (self.id_bits & 31, Key::BITS - ids as u32 * self.id_bits);
        for index in 0..keys.len() {
            if let Some(&upcoming) = keys.get(index + AHEAD) {
                prefetch(upcoming);
            }
            let next = self.stream.padded_after(last_shared(keys[index]), ids);
            let packed = next.fold(0, |packed: Key, id| packed << id_bits | Key::from(id));
            keys[index] = packed << free_bits | Key::from(keys[index] as u32);
        }
    }

    /// How many of their `ids` two keys share before they differ or their segments end.
    #[inline]
    fn shared_ids(&self, first: Key, second: Key, ids: usize) -> usize {
        let packed = |key: Key| key >> POSITION_BITS << POSITION_BITS;
        let equal = self.whole_ids[packed(first ^ second).leading_zeros() as usize];
        let used_bits = Key::BITS - packed(first).trailing_zeros();
        let present = self.whole_ids[(used_bits + self.id_bits - 1) as usize];
        ids.min(equal.min(present).into())
    }
}
