//! A layer of few values as bit planes, after O'Neil and Quass's bit-sliced index. A tag takes five
//! or six bits a token, and one instruction tests 64 tokens.

use lexometry_base::array::{Array, Buffer};
use rayon::prelude::*;

use crate::{
    Corpus, View, WordId,
    layer::{ENDS_SEGMENT, ENDS_SENTENCE, Layer},
    once,
};

/// The tokens of a block are the bits of one `u64`, from the lowest up.
pub(crate) const BLOCK: usize = u64::BITS as usize;
const BLOCKS_PER_TASK: usize = 1 << 10;
/// A set that takes more prefixes than this to describe is tested sooner token by token.
const MOST_PREFIXES: usize = 24;

/// Tests 64 tokens at a time for a set of values. [`View::value_masks`] gives one.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct ValueMasks {
    /// For each block, a word for each bit of the ids, from the highest down.
    planes: Array<u64>,
    bits: usize,
    /// The set, or its complement.
    prefixes: Vec<Prefix>,
    is_complement: bool,
}

/// The ids that share some leading bits.
#[derive(Clone, Debug)]
struct Prefix {
    /// For each leading bit, a word that turns the tokens with that bit into ones.
    flips: [u64; 8],
    /// Ones for each further bit.
    ignored: [u64; 8],
}

impl From<Vec<u64>> for Prefix {
    fn from(flips: Vec<u64>) -> Self {
        Self {
            flips: std::array::from_fn(|bit| flips.get(bit).copied().unwrap_or(0)),
            ignored: std::array::from_fn(|bit| all_or_none(bit >= flips.len())),
        }
    }
}

impl ValueMasks {
    /// Clears the bits of the tokens that have another value. Bit `b` of `masks[n]` is the token at
    /// `64 * (first_block + n) + b`.
    pub fn retain(&self, first_block: usize, masks: &mut [u64]) {
        // With a fixed number of planes, the loop over them is unrolled.
        let retain = match self.bits {
            1 => Self::retain_by::<1>,
            2 => Self::retain_by::<2>,
            3 => Self::retain_by::<3>,
            4 => Self::retain_by::<4>,
            5 => Self::retain_by::<5>,
            6 => Self::retain_by::<6>,
            7 => Self::retain_by::<7>,
            _ => Self::retain_by::<8>,
        };
        retain(self, first_block, masks);
    }

    fn retain_by<const BITS: usize>(&self, first_block: usize, masks: &mut [u64]) {
        let complement = all_or_none(self.is_complement);
        let (blocks, _) = self.planes[first_block * BITS..].as_chunks::<BITS>();
        // Passing over empty masks leaves the pages of a mapped file untouched.
        for (mask, planes) in masks.iter_mut().zip(blocks).filter(|(mask, _)| **mask != 0) {
            let mut in_set = 0;
            for Prefix { flips, ignored } in &self.prefixes {
                let agreeing = (0..BITS).map(|bit| planes[bit] ^ flips[bit] | ignored[bit]);
                in_set |= agreeing.fold(!0, |all, bits| all & bits);
            }
            *mask &= in_set ^ complement;
        }
    }
}

impl View {
    /// A fast test for the `wanted` ids of this view's vocabulary, anywhere in the corpus. Only
    /// layers of up to 256 values, such as tags, have one, and not for a very scattered set.
    #[doc(hidden)]
    pub fn value_masks(&self, wanted: impl Fn(WordId) -> bool) -> Option<ValueMasks> {
        let layer = self.own_layer();
        let bits = layer.plane_count().filter(|_| !self.is_on_words())?;
        let own_id = |written: usize| match self.is_folded() {
            true => WordId(layer.folds[written]),
            false => WordId(written as u32),
        };
        let describe = |is_complement: bool| {
            let members: Vec<_> = (0..layer.written.len())
                .map(|id| wanted(own_id(id)) != is_complement)
                .collect();
            (prefixes(&members, bits), is_complement)
        };
        let (prefixes, is_complement) =
            std::cmp::min_by_key(describe(false), describe(true), |(all, _)| all.len());
        (prefixes.len() <= MOST_PREFIXES).then(|| ValueMasks {
            planes: layer.planes(bits).clone(),
            bits,
            prefixes: prefixes.into_iter().map(Prefix::from).collect(),
            is_complement,
        })
    }
}

impl Corpus {
    /// A bit for each token that ends a segment. Bit `b` of word `n` is the token at `64 * n + b`.
    #[doc(hidden)]
    pub fn segment_ends(&self) -> &[u64] {
        let words = &self.layers[0];
        let make = || flag_plane(&words.tokens, ENDS_SEGMENT);
        once::racing::<Array<u64>>(&words.shortcuts.segment_ends, make)
    }

    /// Like [`segment_ends`](Self::segment_ends), for sentences.
    #[doc(hidden)]
    pub fn sentence_ends(&self) -> &[u64] {
        let words = &self.layers[0];
        let make = || flag_plane(&words.tokens, ENDS_SENTENCE);
        once::racing::<Array<u64>>(&words.shortcuts.sentence_ends, make)
    }
}

impl Layer {
    /// The bits of an id, if they fit in a byte.
    pub(crate) fn plane_count(&self) -> Option<usize> {
        let highest_id = u8::try_from(self.written.len().saturating_sub(1)).ok()?;
        Some(highest_id.max(1).ilog2() as usize + 1)
    }

    pub(crate) fn planes(&self, bits: usize) -> &Array<u64> {
        once::racing(&self.shortcuts.planes, || {
            slice(&self.tokens, bits, |token| token as u8)
        })
    }
}

fn flag_plane(tokens: &[u32], flag: u32) -> Array<u64> {
    slice(tokens, 1, |token| u8::from(token & flag != 0))
}

/// The planes of the low `bits` of each token's `byte`.
fn slice(tokens: &[u32], bits: usize, byte: impl Fn(u32) -> u8 + Sync) -> Array<u64> {
    let mut planes = Buffer::zeroed(tokens.len().div_ceil(BLOCK) * bits);
    let blocks = planes.par_chunks_mut(bits).zip(tokens.par_chunks(BLOCK));
    blocks
        .with_min_len(BLOCKS_PER_TASK)
        .for_each(|(planes, tokens)| {
            let mut bytes = [0; BLOCK];
            for (own, &token) in bytes.iter_mut().zip(tokens) {
                *own = byte(token);
            }
            for (bit, plane) in planes.iter_mut().rev().enumerate() {
                *plane = bit_of_each(&bytes, bit);
            }
        });
    planes.freeze()
}

#[inline]
fn bit_of_each(bytes: &[u8; BLOCK], bit: usize) -> u64 {
    const LOWEST_BITS: u64 = 0x0101_0101_0101_0101;
    /// Multiplying by this adds the lowest bits of eight bytes into the top one.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let eights = bytes.as_chunks::<8>().0.iter().rev();
    eights.fold(0, |plane, &eight| {
        let lowest = u64::from_le_bytes(eight) >> bit & LOWEST_BITS;
        plane << 8 | lowest.wrapping_mul(GATHER) >> 56
    })
}

/// The fewest leading bits under which lie just the ids that are `members`.
fn prefixes(members: &[bool], bits: usize) -> Vec<Vec<u64>> {
    if !members.contains(&true) {
        return Vec::new();
    } else if !members.contains(&false) {
        return vec![Vec::new()];
    }
    let (zeros, ones) = members.split_at(members.len().min(1 << (bits - 1)));
    let under = |half, flip: u64| {
        let rests = prefixes(half, bits - 1).into_iter();
        rests.map(move |rest| [vec![flip], rest].concat())
    };
    under(zeros, !0).chain(under(ones, 0)).collect()
}

fn all_or_none(all: bool) -> u64 {
    u64::from(all).wrapping_neg()
}

/// The numbers of the set bits, from the lowest: which tokens of a block a mask stands for.
#[inline(always)]
#[doc(hidden)]
pub fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
