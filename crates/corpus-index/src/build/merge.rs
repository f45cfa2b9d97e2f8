//! Merging the shards' numberings into one sorted vocabulary for each layer.

use std::ops::Range;

use lexometry_base::{
    array::{Array, Buffer},
    check,
};
use lexometry_language::Folding;
use rayon::prelude::*;

use super::column::Column;
use crate::{
    Result, Vocabulary,
    layer::{ID, Layer},
    strings::Strings,
};

/// A stretch of the corpus that one shard holds.
pub(super) struct Piece {
    pub shard: usize,
    pub tokens: Range<usize>,
    pub segments: Range<usize>,
}

/// A layer whose tokens can still be given flags.
pub(super) struct Draft {
    pub tokens: Buffer<u32>,
    pub written: Strings,
    pub keys: Keys,
}

/// A vocabulary's folded forms.
pub(super) struct Keys {
    folding: Folding,
    folded: Strings,
    /// The folded id of each written id.
    pub folds: Vec<u32>,
}

impl Keys {
    /// Tags are no Turkish words, so only words and lemmas follow the language.
    fn new(layer: &str, written: &Strings, folding: Folding) -> Result<Self> {
        let is_text = ["word", "lemma"].contains(&layer);
        let folding = if folding == Folding::Turkic && !is_text {
            Folding::Simple
        } else {
            folding
        };
        let keys: Vec<_> = written.iter().map(|word| folding.fold(word)).collect();
        let (folded, folds) = number_in_order(&keys.iter().map(|key| &**key).collect::<Vec<_>>())?;
        Ok(Self {
            folding,
            folded,
            folds,
        })
    }

    fn into_layer(self, name: &str, tokens: Array<u32>, written: Strings) -> Layer {
        Layer {
            name: name.into(),
            tokens,
            written: Vocabulary::new(written),
            folded: Vocabulary::new(self.folded),
            folds: self.folds.into(),
            folding: self.folding,
            counts: Default::default(),
            ranks: Default::default(),
            shortcuts: Default::default(),
        }
    }
}

impl Draft {
    /// One layer from each shard's column of it.
    pub fn merge(
        name: &str,
        columns: &[&Column],
        pieces: &[Piece],
        folding: Folding,
    ) -> Result<Self> {
        let all_words: Vec<&str> = columns
            .iter()
            .flat_map(|column| column.words.iter())
            .collect();
        let (written, ranks) = number_in_order(&all_words)?;
        let mut rest = &ranks[..];
        let ranks: Vec<_> = columns
            .iter()
            .filter_map(|column| rest.split_off(..column.words.iter().len()))
            .collect();
        let (tokens, keys) = rayon::join(
            || renumber(columns, pieces, &ranks),
            || Keys::new(name, &written, folding),
        );
        Ok(Self {
            tokens,
            keys: keys?,
            written,
        })
    }

    /// Takes the boundaries and spaces of the layer of the words.
    pub fn with_flags_of(mut self, words: &[u32]) -> Self {
        self.tokens
            .iter_mut()
            .zip(words)
            .for_each(|(token, word)| *token |= word & !ID);
        self
    }

    pub fn finish(self, name: &str) -> Layer {
        self.keys
            .into_layer(name, self.tokens.freeze(), self.written)
    }
}

/// The pieces end to end, with each shard's ids replaced by their `ranks`.
fn renumber(columns: &[&Column], pieces: &[Piece], ranks: &[&[u32]]) -> Buffer<u32> {
    let mut tokens = Buffer::zeroed(pieces.iter().map(|piece| piece.tokens.len()).sum());
    let mut rest = &mut *tokens;
    let slices: Vec<_> = pieces
        .iter()
        .filter_map(|piece| rest.split_off_mut(..piece.tokens.len()))
        .collect();
    pieces.par_iter().zip(slices).for_each(|(piece, tokens)| {
        let own = &columns[piece.shard].ids[piece.tokens.clone()];
        for (token, &old) in tokens.iter_mut().zip(own) {
            *token = ranks[piece.shard][(old & ID) as usize] | old & !ID;
        }
    });
    tokens
}

/// A further layer for a finished corpus.
pub(crate) fn layer_from_values(
    name: &str,
    values: impl IntoIterator<Item = impl AsRef<str>>,
    words: &Layer,
) -> Result<Layer> {
    let mut column = Column::default();
    column.ids = values
        .into_iter()
        .map(|value| column.words.intern(value.as_ref()))
        .collect();
    check::size(
        "values, one for each token",
        words.tokens.len(),
        column.ids.len(),
    )?;
    let whole = Piece {
        shard: 0,
        tokens: 0..words.tokens.len(),
        segments: 0..0,
    };
    Ok(Draft::merge(name, &[&column], &[whole], words.folding)?
        .with_flags_of(&words.tokens)
        .finish(name))
}

/// A further layer on which no token has a value.
pub(crate) fn blank_layer(name: &str, words: &Layer) -> Result<Layer> {
    let written = Strings::new([super::column::ABSENT])?;
    let flags: Vec<u32> = words.tokens.iter().map(|word| word & !ID).collect();
    let keys = Keys::new(name, &written, words.folding)?;
    Ok(keys.into_layer(name, Array::from(flags).spilled(), written))
}

/// The same tokens under another folding.
pub(crate) fn refold(layer: &Layer, folding: Folding) -> Layer {
    let written = layer.written.words.clone();
    // Only 4 GiB of distinct keys would fail, and then the old ones serve.
    let keys = Keys::new(&layer.name, &written, folding).unwrap_or_else(|_| Keys {
        folding: layer.folding,
        folded: layer.folded.words.clone(),
        folds: layer.folds.to_vec(),
    });
    keys.into_layer(&layer.name, layer.tokens.clone(), written)
}

/// The distinct words in order, and the rank among them of each of `words`.
fn number_in_order(words: &[&str]) -> Result<(Strings, Vec<u32>)> {
    check::limit("distinct words", words.len(), ID as usize)?;
    // The first eight bytes settle most comparisons without a visit to the strings.
    let prefix = |word: &str| {
        u64::from_be_bytes(std::array::from_fn(|i| {
            word.as_bytes().get(i).copied().unwrap_or(0)
        }))
    };
    let mut order: Vec<_> = words
        .iter()
        .zip(0u32..)
        .map(|(word, index)| (prefix(word), index))
        .collect();
    order.par_sort_unstable_by(|a, b| {
        a.0.cmp(&b.0)
            .then_with(|| words[a.1 as usize].cmp(words[b.1 as usize]))
    });
    let (mut distinct, mut ranks) = (Vec::new(), vec![0; words.len()]);
    for (_, index) in order {
        if distinct.last() != Some(&words[index as usize]) {
            distinct.push(words[index as usize]);
        }
        ranks[index as usize] = distinct.len() as u32 - 1;
    }
    Ok((Strings::new(distinct)?, ranks))
}
