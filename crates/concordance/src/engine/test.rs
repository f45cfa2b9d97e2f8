//! Conditions on one token, as sets of ids and of positions.

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use lexometry_corpus_index::{Position, Span, ValueMasks, WordId};

use super::{
    check::{Compare, Frame},
    marks::{BLOCK, Marks, ones},
    text::Text,
};
use crate::Result;

#[derive(Clone)]
pub(crate) enum Test {
    In(ValueSet),
    /// With no parts, any token.
    All(Vec<Test>),
    Either(Vec<Test>),
    Not(Box<Test>),
    SpaceBefore,
    StartsSentence,
    EndsSentence,
    /// The token is among these, which cover the whole corpus.
    Marked(Arc<Marks>),
    /// A comparison that names no label.
    Compare(Arc<Compare>),
}

/// Some of the ids of one source.
#[derive(Clone)]
pub(crate) struct ValueSet {
    pub source: usize,
    pub ids: FixedBitSet,
    pub shortcut: Option<Shortcut>,
}

/// How a set's tokens are found without reading them all.
#[derive(Clone)]
pub(crate) enum Shortcut {
    Planes(ValueMasks),
    /// They are among these.
    Among(Arc<Marks>),
    /// They are just these.
    Exactly(Arc<Marks>),
}

impl Test {
    pub const ANY: Self = Self::All(Vec::new());

    pub fn one_of(
        source: usize,
        vocabulary_len: usize,
        words: impl IntoIterator<Item = WordId>,
    ) -> Self {
        let mut ids = FixedBitSet::with_capacity(vocabulary_len);
        ids.extend(words.into_iter().map(WordId::index));
        Self::In(ValueSet {
            source,
            ids,
            shortcut: None,
        })
    }

    pub fn all(parts: Vec<Self>) -> Self {
        let flat = parts.into_iter().flat_map(|part| match part {
            Self::All(inner) => inner,
            other => vec![other],
        });
        Self::combine(flat, FixedBitSet::intersect_with, Self::All)
    }

    pub fn either(parts: Vec<Self>) -> Self {
        Self::combine(parts, FixedBitSet::union_with, Self::Either)
    }

    pub fn negated(self) -> Self {
        match self {
            Self::In(mut set) => {
                set.ids.toggle_range(..);
                Self::In(set)
            }
            other => Self::Not(Box::new(other)),
        }
    }

    /// Merges the sets on each source, so that most conditions come down to one look-up.
    fn combine(
        parts: impl IntoIterator<Item = Self>,
        merge: fn(&mut FixedBitSet, &FixedBitSet),
        group: fn(Vec<Self>) -> Self,
    ) -> Self {
        let mut kept = Vec::new();
        for part in parts {
            let same_source = kept.iter_mut().find_map(|earlier| match (earlier, &part) {
                (Self::In(set), Self::In(more)) if set.source == more.source => Some((set, more)),
                _ => None,
            });
            match same_source {
                Some((set, more)) => merge(&mut set.ids, &more.ids),
                None => kept.push(part),
            }
        }
        if kept.len() == 1 {
            kept.remove(0)
        } else {
            group(kept)
        }
    }

    pub fn is_any(&self) -> bool {
        matches!(self, Self::All(parts) if parts.is_empty())
    }

    /// About how many steps it takes for one token.
    pub fn cost(&self) -> usize {
        match self {
            Self::All(parts) | Self::Either(parts) => {
                1 + parts.iter().map(Self::cost).sum::<usize>()
            }
            Self::Not(inner) => inner.cost(),
            Self::Compare(_) => 8,
            _ => 1,
        }
    }

    /// Collects its sets of ids.
    pub fn add_sets<'a>(&'a mut self, sets: &mut Vec<&'a mut ValueSet>) {
        match self {
            Self::In(set) => sets.push(set),
            Self::All(parts) | Self::Either(parts) => {
                parts.iter_mut().for_each(|part| part.add_sets(sets))
            }
            Self::Not(inner) => inner.add_sets(sets),
            _ => {}
        }
    }

    #[inline(always)]
    pub fn holds(&self, text: &Text, at: Position) -> bool {
        match self {
            Self::In(set) => set.ids.contains(text.streams[set.source].id(at).index()),
            _ => self.compound_holds(text, at),
        }
    }

    fn compound_holds(&self, text: &Text, at: Position) -> bool {
        match self {
            Self::In(_) => self.holds(text, at),
            Self::All(parts) => parts.iter().all(|part| part.holds(text, at)),
            Self::Either(parts) => parts.iter().any(|part| part.holds(text, at)),
            Self::Not(inner) => !inner.holds(text, at),
            Self::SpaceBefore => text.streams[0].space_before(at),
            Self::StartsSentence => text.streams[0].starts_sentence(at),
            Self::EndsSentence => text.streams[0].ends_sentence(at),
            Self::Marked(marks) => marks.contains(at),
            Self::Compare(compare) => compare.holds(text, Frame::of_token(at)),
        }
    }

    /// Keeps the marked tokens that pass.
    pub fn retain(&self, text: &Text, marks: &mut Marks) -> Result<()> {
        /// So many blocks stay in the cache, and take well under a millisecond.
        const BLOCKS_AT_ONCE: usize = 1 << 9;
        let firsts = (marks.first_block..).step_by(BLOCKS_AT_ONCE);
        let mut runs = marks.blocks.chunks_mut(BLOCKS_AT_ONCE).zip(firsts);
        runs.try_for_each(|(blocks, first)| self.retain_blocks(text, first, blocks))
    }

    fn retain_blocks(&self, text: &Text, first: usize, blocks: &mut [u64]) -> Result<()> {
        if blocks.iter().all(|&block| block == 0) {
            return Ok(());
        }
        text.watch.check()?;
        match self {
            Self::In(set) => set.retain(text, first, blocks),
            Self::All(parts) => {
                // Tests with a shortcut go first, and leave fewer tokens to be read.
                let (fast, slow): (Vec<_>, Vec<_>) = parts.iter().partition(|it| it.is_fast());
                for part in fast.into_iter().chain(slow) {
                    part.retain_blocks(text, first, blocks)?;
                }
            }
            Self::Either(parts) => {
                let mut failing = blocks.to_vec();
                for part in parts {
                    part.reject_blocks(text, first, &mut failing)?;
                }
                clear(blocks, &failing);
            }
            Self::Not(inner) => inner.reject_blocks(text, first, blocks)?,
            Self::Marked(marks) => keep(blocks, &marks.blocks[first..]),
            Self::EndsSentence => keep(blocks, &text.corpus().sentence_ends()[first..]),
            Self::StartsSentence => keep_after(blocks, first, text.corpus().sentence_ends()),
            Self::SpaceBefore | Self::Compare(_) => {
                for (bits, block) in blocks.iter_mut().zip(first..) {
                    *bits = passing(block, *bits, |at| self.holds(text, at));
                }
            }
        }
        Ok(())
    }

    fn reject_blocks(&self, text: &Text, first: usize, blocks: &mut [u64]) -> Result<()> {
        let mut passed = blocks.to_vec();
        self.retain_blocks(text, first, &mut passed)?;
        clear(blocks, &passed);
        Ok(())
    }

    fn is_fast(&self) -> bool {
        matches!(
            self,
            Self::In(ValueSet {
                shortcut: Some(_),
                ..
            }) | Self::Marked(_)
        )
    }
}

impl ValueSet {
    fn retain(&self, text: &Text, first: usize, blocks: &mut [u64]) {
        /// With more tokens than this to test, reading the whole block is faster.
        const MANY: u32 = 32;
        match &self.shortcut {
            Some(Shortcut::Planes(masks)) => return masks.retain(first, blocks),
            Some(Shortcut::Exactly(marks)) => return keep(blocks, &marks.blocks[first..]),
            Some(Shortcut::Among(marks)) => keep(blocks, &marks.blocks[first..]),
            None => {}
        }
        let (stream, len, set) = (
            text.streams[self.source],
            text.corpus().len(),
            self.ids.as_slice(),
        );
        for (bits, block) in blocks.iter_mut().zip(first..) {
            if bits.count_ones() <= MANY {
                *bits = passing(block, *bits, |at| has(set, stream.id(at)));
            } else {
                let tokens = Span::at(
                    Position((block * BLOCK) as u32),
                    BLOCK.min(len - block * BLOCK),
                );
                let ids = stream.ids(tokens).rev();
                *bits &= ids.fold(0, |passed, id| passed << 1 | u64::from(has(set, id)));
            }
        }
    }
}

/// Whether the blocks of a `FixedBitSet` hold an id, without a branch.
#[inline(always)]
pub(super) fn has(set: &[usize], id: WordId) -> bool {
    const BITS: usize = usize::BITS as usize;
    set[id.index() / BITS] >> (id.index() % BITS) & 1 != 0
}

/// Those of a block's `bits` whose tokens pass.
#[inline(always)]
fn passing(block: usize, bits: u64, passes: impl Fn(Position) -> bool) -> u64 {
    let first = Position((block * BLOCK) as u32);
    ones(bits).fold(0, |passed, bit| {
        passed | u64::from(passes(first + bit as u32)) << bit
    })
}

fn keep(blocks: &mut [u64], kept: &[u64]) {
    blocks
        .iter_mut()
        .zip(kept)
        .for_each(|(bits, kept)| *bits &= kept);
}

pub(super) fn clear(blocks: &mut [u64], cleared: &[u64]) {
    blocks
        .iter_mut()
        .zip(cleared)
        .for_each(|(bits, cleared)| *bits &= !cleared);
}

/// Keeps the tokens that follow one of `ends`, and the first of the corpus.
fn keep_after(blocks: &mut [u64], first: usize, ends: &[u64]) {
    let mut before = first.checked_sub(1).map_or(!0, |block| ends[block]);
    for (bits, &own) in blocks.iter_mut().zip(&ends[first..]) {
        *bits &= own << 1 | before >> (BLOCK - 1);
        before = own;
    }
}
