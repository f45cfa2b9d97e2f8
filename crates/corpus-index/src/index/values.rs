//! Finding the values of a large layer, such as lemmas or spellings, through the index of the
//! folded words, without reading the layer.
//!
//! Nearly all the tokens of a word have the same lemma. So each value lists the words that usually
//! have it, and only the tokens that depart from their word's usual value are listed one by one.

use std::collections::BTreeSet;

use lexometry_base::{
    Rows,
    array::{Array, Buffer},
};
use rayon::prelude::*;

use super::{BLOCK, ones};
use crate::{Case, Position, Result, Span, View, WordId, layer::Layer, once};

const BLOCKS_PER_TASK: usize = 1 << 12;

/// Both lists have a row for each written value.
pub(crate) struct ValueIndex {
    /// The folded words that usually have the value.
    pub words: Lists,
    /// The positions of the other tokens that have it.
    pub exceptions: Lists,
    /// A bit for each token that is among the exceptions.
    pub departures: Array<u64>,
}

/// Rows of numbers, which can lie in a mapped file.
pub(crate) struct Lists {
    /// Where each row starts, and where the last one ends.
    pub starts: Array<u32>,
    pub items: Array<u32>,
}

impl Lists {
    fn row(&self, value: WordId) -> &[u32] {
        &self.items[self.starts[value.index()] as usize..self.starts[value.index() + 1] as usize]
    }
}

impl From<Rows<u32>> for Lists {
    fn from(rows: Rows<u32>) -> Self {
        let ends = (0..rows.len()).map(|row| rows.range(row).end as u32);
        Self {
            starts: [0].into_iter().chain(ends).collect::<Vec<_>>().into(),
            items: rows.items().to_vec().into(),
        }
    }
}

impl ValueIndex {
    /// `usual` has a written value of `layer` for each folded word.
    fn build(words: &Layer, layer: &Layer, usual: &[WordId]) -> Self {
        let (len, values) = (words.tokens.len(), layer.written.len());
        // Going by written ids spares each token a look-up.
        let usual_by_spelling: Vec<_> =
            words.folds.iter().map(|&key| usual[key as usize]).collect();
        let (spellings, own) = (words.stream(Case::Written), layer.stream(Case::Written));
        let find_exceptions = |(task, blocks): (usize, &mut [u64])| {
            let mut exceptions = Vec::new();
            for (bits, block) in blocks.iter_mut().zip(task * BLOCKS_PER_TASK..) {
                let first = block * BLOCK;
                let tokens = Span::at(Position(first as u32), BLOCK.min(len - first));
                let pairs = spellings.ids(tokens).zip(own.ids(tokens)).rev();
                *bits = pairs.fold(0, |bits, (word, value)| {
                    bits << 1 | u64::from(value != usual_by_spelling[word.index()])
                });
                let positions = ones(*bits).map(|bit| tokens.start + bit as u32);
                exceptions.extend(positions.map(|at| (own.id(at).0, at.0)));
            }
            exceptions
        };
        let mut departures = Buffer::zeroed(len.div_ceil(BLOCK));
        let tasks = departures.par_chunks_mut(BLOCKS_PER_TASK).enumerate();
        let exceptions: Vec<_> = tasks.map(find_exceptions).collect();
        Self {
            words: Rows::grouped(values, usual.iter().map(|value| value.0).zip(0..)).into(),
            exceptions: Rows::grouped(values, exceptions.iter().flatten().copied()).into(),
            departures: departures.freeze(),
        }
    }
}

/// For each folded word, the written value that most of its tokens have, by Boyer and Moore's
/// majority vote. Where none has a majority, any will do.
fn usual_values(words: &Layer, layer: &Layer) -> Vec<WordId> {
    let all = Span::at(Position(0), words.tokens.len());
    let mut leaders = vec![(WordId(0), 0u32); words.folded.len()];
    let values = layer.stream(Case::Written).ids(all);
    for (word, value) in words.stream(Case::Folded).ids(all).zip(values) {
        let (leader, lead) = &mut leaders[word.index()];
        *leader = if *lead == 0 { value } else { *leader };
        *lead = if *leader == value {
            *lead + 1
        } else {
            *lead - 1
        };
    }
    leaders.into_iter().map(|(leader, _)| leader).collect()
}

/// For each folded word, its commonest written form.
fn commonest_spellings(written: &View) -> Vec<WordId> {
    let words = written.own_layer();
    let mut commonest = vec![(0, WordId(0)); words.folded.len()];
    for ((&key, &frequency), id) in words.folds.iter().zip(written.frequencies()).zip(0..) {
        commonest[key as usize] = commonest[key as usize].max((frequency, WordId(id)));
    }
    commonest.into_iter().map(|(_, id)| id).collect()
}

/// Where some values may stand, as [`View::candidates`] lists it.
#[derive(Clone, Debug, Default)]
#[doc(hidden)]
pub struct Candidates<'a> {
    /// The tokens of the words that usually have one of the values.
    usual: Vec<&'a [Position]>,
    /// Further tokens that have one.
    certain: Vec<&'a [Position]>,
    /// Which of the usual tokens are not to be trusted, if that is known.
    departures: Option<&'a [u64]>,
}

impl<'a> Candidates<'a> {
    /// Lists among which are all the positions of the values. One may be listed twice.
    pub fn lists(&self) -> impl Iterator<Item = &'a [Position]> {
        self.usual.iter().chain(&self.certain).copied()
    }

    /// Whether [`positions`](Self::positions) gives only those of the values. It does, except for
    /// the written words of a file of format 1.
    pub fn is_exact(&self) -> bool {
        self.usual.is_empty() || self.departures.is_some()
    }

    /// The positions of the values, each once, in no order.
    pub fn positions(&self) -> impl Iterator<Item = Position> {
        let departs = |at: Position| {
            let block = self.departures.map_or(0, |all| all[at.index() / BLOCK]);
            block >> (at.index() % BLOCK) & 1 != 0
        };
        let usual = self
            .usual
            .iter()
            .copied()
            .flatten()
            .filter(move |&&at| !departs(at));
        usual.chain(self.certain.iter().copied().flatten()).copied()
    }

    /// Like [`positions`](Self::positions), as bits in blocks that were empty: bit `b` of
    /// `blocks[n]` for `64 * n + b`. Now and then it tells `advance` how many more it has set, which
    /// may stop it.
    pub fn mark(
        &self,
        blocks: &mut [u64],
        mut advance: impl FnMut(usize) -> Result<()>,
    ) -> Result<()> {
        const AT_ONCE: usize = 1 << 12;
        let mut insert = |blocks: &mut [u64], lists: &[&[Position]]| {
            let mut chunks = lists.iter().flat_map(|list| list.chunks(AT_ONCE));
            chunks.try_for_each(|positions| {
                for at in positions {
                    blocks[at.index() / BLOCK] |= 1 << (at.index() % BLOCK);
                }
                advance(positions.len())
            })
        };
        insert(blocks, &self.usual)?;
        for (bits, departing) in blocks.iter_mut().zip(self.departures.unwrap_or_default()) {
            *bits &= !departing;
        }
        insert(blocks, &self.certain)
    }
}

impl View {
    /// Whether [`index`](Self::index) has been built, or came with a saved corpus.
    pub fn has_index(&self) -> bool {
        self.counts().suffixes.get().is_some()
    }

    /// Whether this layer has all that queries otherwise work out on first use, as the layers of a
    /// saved corpus have.
    #[doc(hidden)]
    pub fn is_prepared(&self) -> bool {
        self.own_layer().shortcuts.are_saved
    }

    /// Where in the whole corpus some distinct ids stand.
    ///
    /// That is not known until the corpus's default view [has its index](Self::has_index), nor on
    /// a layer that has [`value_masks`](Self::value_masks).
    #[doc(hidden)]
    pub fn candidates(&self, ids: impl IntoIterator<Item = WordId>) -> Option<Candidates<'_>> {
        let words = &self.corpus.layers[0];
        let index = words.counts[Case::Folded as usize].suffixes.get()?;
        let (suffixes, buckets) = (&*index.suffixes, &*index.buckets);
        let of_word = |word: u32| {
            &suffixes[buckets[word as usize] as usize..buckets[word as usize + 1] as usize]
        };
        let mut found = Candidates::default();
        if self.is_on_words() && self.is_folded() {
            found
                .certain
                .extend(ids.into_iter().map(|id| of_word(id.0)));
        } else if let Some(values) = self.value_index_for_query() {
            for value in self.written_ids(ids) {
                found
                    .usual
                    .extend(values.words.row(value).iter().map(|&word| of_word(word)));
                found
                    .certain
                    .push(bytemuck::cast_slice(values.exceptions.row(value)));
            }
            found.departures = Some(&values.departures);
        } else if self.is_on_words() {
            let keys: BTreeSet<_> = ids.into_iter().map(|id| self.folded_id(id)).collect();
            found
                .usual
                .extend(keys.into_iter().map(|key| of_word(key.0)));
        } else {
            return None;
        }
        Some(found)
    }

    /// The written ids that these ids of the view stand for.
    fn written_ids(&self, ids: impl IntoIterator<Item = WordId>) -> Vec<WordId> {
        if !self.is_folded() {
            return ids.into_iter().collect();
        }
        let mut is_wanted = vec![false; self.vocabulary().len()];
        ids.into_iter()
            .for_each(|key| is_wanted[key.index()] = true);
        let folds = self.own_layer().folds.iter().zip(0..);
        let wanted = folds.filter(|&(&key, _)| is_wanted[key as usize]);
        wanted.map(|(_, id)| WordId(id)).collect()
    }

    /// A file is often opened for one query, which reading the layer answers sooner than indexing it.
    fn value_index_for_query(&self) -> Option<&ValueIndex> {
        match self.corpus.structure.origin.is_saved {
            true => self.own_layer().shortcuts.values.get(),
            false => self.value_index(),
        }
    }

    /// The index of the written words, or of a further layer that has too many values for planes.
    pub(crate) fn value_index(&self) -> Option<&ValueIndex> {
        let (words, layer) = (&self.corpus.layers[0], self.own_layer());
        let build = || {
            let usual = match self.is_on_words() {
                true => commonest_spellings(&self.whole().case(Case::Written)),
                false => usual_values(words, layer),
            };
            ValueIndex::build(words, layer, &usual)
        };
        let has_planes = !self.is_on_words() && layer.plane_count().is_some();
        (!has_planes).then(|| once::racing(&layer.shortcuts.values, build))
    }
}
