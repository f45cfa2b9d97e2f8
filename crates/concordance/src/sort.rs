//! Sorting hits. Each round packs the next few symbols of a key above the hit's number and sorts
//! those integers, so the text is read once a round and only ties need another.

use rayon::prelude::*;

use crate::{Hit, Result, key::BoundKey, limits::Watch};

type Packed = u128;
const SYMBOL_BITS: u32 = Packed::BITS - u32::BITS;
const SYMBOLS_PER_ROUND: u32 = 8;
const PARALLEL: usize = 1 << 12;
/// So many items are sorted in a few milliseconds.
const STEP: usize = 1 << 17;

/// A stable sort.
pub(crate) fn sorted(hits: &[Hit], keys: &[BoundKey], watch: &Watch) -> Result<Vec<Hit>> {
    let mut order = filled(hits.len(), watch, |index| index as Packed)?;
    Sorter { hits, watch }.refine(&mut order, keys, 0)?;
    filled(hits.len(), watch, |index| {
        hits[order[index] as u32 as usize]
    })
}

/// The `item` for each index, made in steps between which the work may be stopped.
fn filled<T: Send>(len: usize, watch: &Watch, item: impl Fn(usize) -> T + Sync) -> Result<Vec<T>> {
    let mut items = Vec::with_capacity(len);
    for start in (0..len).step_by(STEP) {
        watch.check()?;
        let indexes = (start..len.min(start + STEP)).into_par_iter();
        items.par_extend(indexes.with_min_len(PARALLEL).map(&item));
    }
    Ok(items)
}

struct Sorter<'a> {
    hits: &'a [Hit],

    watch: &'a Watch,
}

impl Sorter<'_> {
    /// Sorts hits that agree on all earlier keys, and on `depth` symbols of the first of `keys`.
    fn refine(
        &self,
        mut order: &mut [Packed],
        mut keys: &[BoundKey],
        mut depth: usize,
    ) -> Result<()> {
        while let ([key, later @ ..], 2..) = (keys, order.len()) {
            self.check_now_and_then(order)?;
            let bits = key.bits();
            let count = (SYMBOL_BITS / bits).min(SYMBOLS_PER_ROUND);
            self.sort_round(order, key, depth, count)?;
            let same = |a: &Packed, b: &Packed| (a ^ b) >> u32::BITS == 0;
            // A key that has run out leaves its last symbol zero.
            let next = move |tie: &[Packed]| match (tie[0] >> u32::BITS).trailing_zeros() >= bits {
                true => (later, 0),
                false => (keys, depth + count as usize),
            };
            // The tie around the middle is taken by the loop. Others are at most half as large,
            // which bounds the stack.
            let middle = order[order.len() / 2];
            let start = order.partition_point(|packed| *packed < middle && !same(packed, &middle));
            let (before, rest) = order.split_at_mut(start);
            let (tie, after) =
                rest.split_at_mut(rest.partition_point(|packed| same(packed, &middle)));
            let refine_tie = |tie: &mut [Packed]| {
                let (keys, depth) = next(tie);
                self.refine(tie, keys, depth)
            };
            for side in [before, after] {
                match side.len() {
                    ..PARALLEL => side.chunk_by_mut(same).try_for_each(refine_tie)?,
                    _ => side.par_chunk_by_mut(same).try_for_each(refine_tie)?,
                }
            }
            ((keys, depth), order) = (next(tie), tie);
        }
        Ok(())
    }

    /// Of the many small ties, only a share that a hash picks looks at the clock.
    fn check_now_and_then(&self, tie: &[Packed]) -> Result<()> {
        const ONE_IN: u32 = 64;
        const GOLDEN_RATIO: u32 = 0x9E37_79B9;
        let is_picked = (tie[0] as u32).wrapping_mul(GOLDEN_RATIO) <= u32::MAX / ONE_IN;
        match is_picked || tie.len() >= ONE_IN as usize {
            true => self.watch.check(),
            false => Ok(()),
        }
    }

    /// Sorts by `count` symbols of a key, from the one at `depth` on.
    fn sort_round(
        &self,
        order: &mut [Packed],
        key: &BoundKey,
        depth: usize,
        count: u32,
    ) -> Result<()> {
        let pack = |chunk: &mut [Packed]| self.pack(chunk, key, depth, count);
        if order.len() < PARALLEL {
            pack(order);
            order.sort_unstable();
            return Ok(());
        }
        let chunks = order.par_chunks_mut(PARALLEL);
        chunks.try_for_each(|chunk| self.watch.check().map(|()| pack(chunk)))?;
        sort_in_steps(order, rayon::current_num_threads(), self.watch)
    }

    fn pack(&self, order: &mut [Packed], key: &BoundKey, depth: usize, count: u32) {
        const AHEAD: usize = 12;
        let (hit, bits) = (
            |packed: Packed| self.hits[packed as u32 as usize],
            key.bits(),
        );
        for index in 0..order.len() {
            if let Some(&upcoming) = order.get(index + AHEAD) {
                key.prefetch(hit(upcoming));
            }
            let (mut packed, mut missing) = (0, count);
            key.symbols(hit(order[index]), depth, count as usize, |symbol| {
                (packed, missing) = (packed << bits | Packed::from(symbol), missing - 1);
            });
            order[index] =
                packed << (missing * bits) << u32::BITS | Packed::from(order[index] as u32);
        }
    }
}

/// An unstable sort that can be stopped. It splits the items around pivots until each part is one
/// step for one thread, since the standard library's sort is about twice as fast as rayon's.
pub(crate) fn sort_in_steps<T: Ord + Copy + Send>(
    items: &mut [T],
    threads: usize,
    watch: &Watch,
) -> Result<()> {
    const SAMPLE: usize = 127;
    watch.check()?;
    if items.len() <= if threads < 2 { STEP } else { PARALLEL } {
        items.sort_unstable();
        return Ok(());
    }
    let mut sample: [T; SAMPLE] = std::array::from_fn(|index| items[index * items.len() / SAMPLE]);
    let pivot = *sample.select_nth_unstable(SAMPLE / 2).1;
    let mut middle = partition(items, watch, |item| item < pivot)?;
    let mut equal = 0;
    if middle == 0 {
        // The pivot is the least, and its copies are in place once they are in front.
        middle = partition(items, watch, |item| item == pivot)?;
        equal = middle;
    }
    let (low, high) = items.split_at_mut(middle);
    let mut sort_low = || sort_in_steps(&mut low[equal..], threads / 2, watch);
    let mut sort_high = || sort_in_steps(high, threads.div_ceil(2), watch);
    if threads < 2 {
        return sort_low().and_then(|()| sort_high());
    }
    let (low, high) = rayon::join(sort_low, sort_high);
    low.and(high)
}

/// Moves the items that go `first` to the front, without a branch, and gives their number.
fn partition<T: Copy>(items: &mut [T], watch: &Watch, first: impl Fn(T) -> bool) -> Result<usize> {
    let mut front = 0;
    for start in (0..items.len()).step_by(STEP) {
        watch.check()?;
        for index in start..items.len().min(start + STEP) {
            let goes_first = first(items[index]);
            items.swap(front, index);
            front += usize::from(goes_first);
        }
    }
    Ok(front)
}
