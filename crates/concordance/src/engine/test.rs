//! Conditions on one token, as sets of ids and of positions.

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use lexometry_base::array::Array;
use lexometry_corpus_index::{Position, Span, ValueMasks, WordId, ones};

use super::{
    check::{Compare, Frame},
    marks::{BLOCK, Marks},
    text::{Text, Unit},
};
use crate::Result;

/// The most blocks that are tested together.
const AT_ONCE: usize = 32;

#[derive(Clone)]
pub(crate) enum Test {
    In(ValueSet),
    /// With no parts, any token.
    All(Vec<Test>),
    Either(Vec<Test>),
    Not(Box<Test>),
    SpaceBefore,
    StartsSentence,
    /// The token is the last of its segment or sentence.
    Ends(Unit),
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
    /// A few tokens, in order.
    Listed(Arc<[Position]>),
    /// A bit for each token of the corpus.
    Marked(Array<u64>),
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
            Self::Ends(unit) => unit.ends_at(text.streams[0], at),
            Self::Marked(marks) => marks.contains(at),
            Self::Compare(compare) => compare.holds(text, Frame::of_token(at)),
        }
    }

    /// Keeps the marked tokens that pass.
    pub fn retain(&self, text: &Text, marks: &mut Marks) -> Result<()> {
        let (mut pace, cost) = (text.watch.pace(), self.cost() * AT_ONCE * BLOCK / 4);
        let firsts = (marks.first_block..).step_by(AT_ONCE);
        let runs = marks.blocks.chunks_mut(AT_ONCE).zip(firsts);
        for (blocks, first) in runs.filter(|(blocks, _)| blocks.iter().any(|&it| it != 0)) {
            pace.step(cost)?;
            self.retain_blocks(text, first, blocks);
        }
        Ok(())
    }

    /// Like [`retain`](Self::retain), for up to [`AT_ONCE`] blocks from number `first` on.
    pub(super) fn retain_blocks(&self, text: &Text, first: usize, blocks: &mut [u64]) {
        let corpus = text.corpus();
        match self {
            Self::In(set) => set.retain(text, first, blocks),
            Self::All(parts) => {
                // Bitwise tests go first, and leave fewer tokens to be read.
                let bitwise = parts.iter().filter(|part| part.is_bitwise());
                let in_order = bitwise.chain(parts.iter().filter(|part| !part.is_bitwise()));
                in_order.for_each(|part| part.retain_blocks(text, first, blocks));
            }
            Self::Either(parts) => keep_others(blocks, |failing| {
                for part in parts {
                    keep_others(failing, |passing| part.retain_blocks(text, first, passing));
                }
            }),
            Self::Not(inner) => keep_others(blocks, |it| inner.retain_blocks(text, first, it)),
            Self::Marked(marks) => keep(blocks, first, |block, _| marks.blocks[block]),
            Self::Ends(unit) => {
                let ends = unit.ends(corpus);
                keep(blocks, first, |block, _| ends[block]);
            }
            Self::StartsSentence => {
                let ends = corpus.sentence_ends();
                let before = |block: usize| block.checked_sub(1).map_or(!0, |it| ends[it]);
                keep(blocks, first, |block, _| {
                    ends[block] << 1 | before(block) >> (BLOCK - 1)
                });
            }
            Self::SpaceBefore | Self::Compare(_) => keep(blocks, first, |block, wanted| {
                one_by_one(block, wanted, |at| self.holds(text, at))
            }),
        }
    }

    /// Whether it tests a whole block without reading its tokens.
    pub(super) fn is_bitwise(&self) -> bool {
        match self {
            Self::In(set) => set.shortcut.is_some(),
            Self::All(parts) | Self::Either(parts) => parts.iter().all(Self::is_bitwise),
            Self::Not(inner) => inner.is_bitwise(),
            Self::Marked(_) | Self::Ends(_) | Self::StartsSentence => true,
            Self::SpaceBefore | Self::Compare(_) => false,
        }
    }
}

impl ValueSet {
    fn retain(&self, text: &Text, first: usize, blocks: &mut [u64]) {
        /// With more tokens than this to test, reading the whole block is faster.
        const MANY: u32 = 32;
        match &self.shortcut {
            Some(Shortcut::Planes(masks)) => return masks.retain(first, blocks),
            Some(Shortcut::Listed(positions)) => return keep_listed(blocks, first, positions),
            Some(Shortcut::Marked(marks)) => {
                let marks = &**marks;
                return keep(blocks, first, |block, _| marks[block]);
            }
            None => {}
        }
        let (stream, set) = (text.streams[self.source], self.ids.as_slice());
        let len = text.corpus().len();
        keep(blocks, first, |block, wanted| {
            if wanted.count_ones() <= MANY {
                return one_by_one(block, wanted, |at| has(set, stream.id(at)));
            }
            let tokens = Span::at(
                Position((block * BLOCK) as u32),
                BLOCK.min(len - block * BLOCK),
            );
            let ids = stream.ids(tokens).rev();
            ids.fold(0, |passed, id| passed << 1 | u64::from(has(set, id)))
        });
    }
}

/// Keeps the bits that `passing` gives for the number and the bits of each block that has any.
#[inline(always)]
fn keep(blocks: &mut [u64], first: usize, passing: impl Fn(usize, u64) -> u64) {
    for (bits, block) in blocks
        .iter_mut()
        .zip(first..)
        .filter(|(bits, _)| **bits != 0)
    {
        *bits &= passing(block, *bits);
    }
}

/// Keeps the bits of some sorted positions.
fn keep_listed(blocks: &mut [u64], first: usize, positions: &[Position]) {
    let mut listed = [0; AT_ONCE];
    let rest = &positions[positions.partition_point(|at| at.index() < first * BLOCK)..];
    for at in rest
        .iter()
        .take_while(|at| at.index() / BLOCK < first + blocks.len())
    {
        listed[at.index() / BLOCK - first] |= 1 << (at.index() % BLOCK);
    }
    keep(blocks, 0, |index, _| listed[index]);
}

/// Keeps the bits that `retain` would clear.
fn keep_others(blocks: &mut [u64], retain: impl FnOnce(&mut [u64])) {
    let retained = &mut [0; AT_ONCE][..blocks.len()];
    retained.copy_from_slice(blocks);
    retain(retained);
    blocks
        .iter_mut()
        .zip(retained)
        .for_each(|(bits, retained)| *bits &= !*retained);
}

/// Whether the blocks of a `FixedBitSet` hold an id, without a branch.
#[inline(always)]
pub(super) fn has(set: &[usize], id: WordId) -> bool {
    const BITS: usize = usize::BITS as usize;
    set[id.index() / BITS] >> (id.index() % BITS) & 1 != 0
}

/// Those of the `wanted` tokens of a block that pass.
#[inline(always)]
fn one_by_one(block: usize, wanted: u64, passes: impl Fn(Position) -> bool) -> u64 {
    let first = Position((block * BLOCK) as u32);
    ones(wanted).fold(0, |passed, bit| {
        passed | u64::from(passes(first + bit as u32)) << bit
    })
}
