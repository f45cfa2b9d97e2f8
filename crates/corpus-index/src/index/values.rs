//! Finding the values of a large layer, such as lemmas, through the index of the words.
//!
//! Nearly all the tokens of a word have the same lemma. So each value lists the words that usually
//! have it, and only the tokens that depart from their word's usual value are listed one by one.

use lexometry_base::{Rows, array::Array};
use rayon::prelude::*;

use crate::{Case, Position, Span, View, WordId, layer::Layer, once};

const TOKENS_PER_TASK: usize = 1 << 18;

/// Both lists have a row for each folded value.
pub(crate) struct ValueIndex {
    /// The folded words that usually have the value.
    pub words: Lists,
    /// The positions of the other tokens that have it.
    pub exceptions: Lists,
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
    fn build(words: &Layer, layer: &Layer) -> Self {
        let (len, keys) = (words.tokens.len(), layer.folded.len());
        let usual = usual_values(words, layer);
        // Going by written ids spares most tokens two look-ups.
        let usual_by_spelling: Vec<_> =
            words.folds.iter().map(|&key| usual[key as usize]).collect();
        let (spellings, values) = (words.stream(Case::Written), layer.stream(Case::Written));
        let folds = &*layer.folds;
        let exceptions_from = |start: usize| {
            let part = Span::at(Position(start as u32), TOKENS_PER_TASK.min(len - start));
            let tokens = spellings
                .ids(part)
                .zip(values.ids(part))
                .zip(part.positions());
            let unusual = tokens.filter_map(|((word, value), at)| {
                let usual = usual_by_spelling[word.index()];
                let is_usual = value == usual || folds[value.index()] == folds[usual.index()];
                (!is_usual).then(|| (folds[value.index()], at.0))
            });
            unusual.collect::<Vec<_>>()
        };
        let starts = (0..len).into_par_iter().step_by(TOKENS_PER_TASK);
        let exceptions: Vec<_> = starts.map(exceptions_from).collect();
        let usual_keys = usual.iter().map(|value| folds[value.index()]);
        Self {
            words: Rows::grouped(keys, usual_keys.zip(0..)).into(),
            exceptions: Rows::grouped(keys, exceptions.iter().flatten().copied()).into(),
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

impl View {
    /// Whether [`index`](Self::index) has been built, or came with a saved corpus.
    pub fn has_index(&self) -> bool {
        self.counts().suffixes.get().is_some()
    }

    /// Whether this layer has all that queries otherwise work out on first use, as the layers of a
    /// saved corpus have.
    pub fn is_prepared(&self) -> bool {
        self.own_layer().shortcuts.are_saved
    }

    /// Lists of positions in the whole corpus, among which are all those that have one of these
    /// ids. No position is listed twice.
    ///
    /// There are none until the corpus's default view [has its index](Self::has_index), nor on a
    /// layer that has [`value_masks`](Self::value_masks).
    pub fn candidates(&self, ids: impl IntoIterator<Item = WordId>) -> Option<Vec<&[Position]>> {
        let index = self.corpus.layers[0].counts[Case::Folded as usize]
            .suffixes
            .get()?;
        let (suffixes, buckets) = (&*index.suffixes, &*index.buckets);
        let of_word = |word: u32| {
            &suffixes[buckets[word as usize] as usize..buckets[word as usize + 1] as usize]
        };
        let values = match self.is_on_words() {
            true => None,
            false => Some(self.value_index()?),
        };
        let mut keys: Vec<_> = ids.into_iter().map(|id| self.folded_id(id)).collect();
        keys.sort_unstable();
        keys.dedup();
        let mut lists = Vec::new();
        for key in keys {
            match values {
                None => lists.push(of_word(key.0)),
                Some(ValueIndex { words, exceptions }) => {
                    lists.extend(words.row(key).iter().map(|&word| of_word(word)));
                    lists.push(bytemuck::cast_slice(exceptions.row(key)));
                }
            }
        }
        Some(lists)
    }

    /// The index of a further layer that has too many values for planes.
    pub(crate) fn value_index(&self) -> Option<&ValueIndex> {
        let (words, layer) = (&self.corpus.layers[0], self.own_layer());
        let build = || ValueIndex::build(words, layer);
        let is_large = !self.is_on_words() && layer.plane_count().is_none();
        is_large.then(|| once::racing(&layer.shortcuts.values, build))
    }
}
