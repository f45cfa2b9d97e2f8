//! Sorting hits. Each round packs the next few symbols of a key above the hit's number and sorts
//! those integers, so the text is read once a round and only ties need another.

use lexometry_corpus_index::Stream;
use rayon::prelude::*;

use crate::{Hit, key::BoundKey};

type Packed = u128;
const SYMBOL_BITS: u32 = Packed::BITS - u32::BITS;
const PARALLEL: usize = 1 << 12;

/// A stable sort.
pub(crate) fn sorted(hits: &[Hit], keys: &[BoundKey], stream: Stream) -> Vec<Hit> {
    let mut order: Vec<Packed> = (0..hits.len() as u32)
        .into_par_iter()
        .with_min_len(PARALLEL)
        .map(Packed::from)
        .collect();
    Sorter { hits, stream }.refine(&mut order, keys, 0);
    order
        .into_par_iter()
        .with_min_len(PARALLEL)
        .map(|packed| hits[packed as u32 as usize])
        .collect()
}

struct Sorter<'a> {
    hits: &'a [Hit],
    stream: Stream<'a>,
}

impl Sorter<'_> {
    /// Sorts hits that agree on all earlier keys, and on `depth` symbols of the first of `keys`.
    fn refine(&self, mut order: &mut [Packed], mut keys: &[BoundKey], mut depth: usize) {
        while let ([key, later @ ..], 2..) = (keys, order.len()) {
            let (bits, count) = (key.bits(), (SYMBOL_BITS / key.bits()).min(8));
            let pack = |chunk: &mut [Packed]| self.pack(chunk, key, depth, count);
            if order.len() < PARALLEL {
                pack(order);
                order.sort_unstable();
            } else {
                order.par_chunks_mut(PARALLEL).for_each(pack);
                sort_in_halves(order, rayon::current_num_threads());
            }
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
                self.refine(tie, keys, depth);
            };
            for side in [before, after] {
                match side.len() {
                    ..PARALLEL => side.chunk_by_mut(same).for_each(refine_tie),
                    _ => side.par_chunk_by_mut(same).for_each(refine_tie),
                }
            }
            ((keys, depth), order) = (next(tie), tie);
        }
    }

    fn pack(&self, order: &mut [Packed], key: &BoundKey, depth: usize, count: u32) {
        const AHEAD: usize = 12;
        let (hit, bits) = (
            |packed: Packed| self.hits[packed as u32 as usize],
            key.bits(),
        );
        for index in 0..order.len() {
            if let Some(&upcoming) = order.get(index + AHEAD) {
                self.stream.prefetch(hit(upcoming).span.end);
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

/// Splits at the median for each thread, since the standard library's sort is about twice as fast
/// as rayon's.
fn sort_in_halves(order: &mut [Packed], threads: usize) {
    if threads < 2 || order.len() < PARALLEL {
        return order.sort_unstable();
    }
    let (low, _, high) = order.select_nth_unstable(order.len() / 2);
    rayon::join(
        || sort_in_halves(low, threads / 2),
        || sort_in_halves(high, threads.div_ceil(2)),
    );
}
