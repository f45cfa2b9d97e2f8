//! Merging the shards' numberings into one sorted vocabulary for each layer.

use std::ops::Range;

use lexometry_base::{array::Buffer, check};
use lexometry_language::fold;
use rayon::prelude::*;

use super::shard::Column;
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

/// One layer from each shard's column of it. Its flags come from `words`, or from the columns if
/// they are the words.
pub(super) fn merge_layer(
    name: &str,
    columns: &[&Column],
    pieces: &[Piece],
    words: Option<&[u32]>,
) -> Result<Layer> {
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

    let renumber = || {
        let mut tokens = Buffer::zeroed(pieces.iter().map(|piece| piece.tokens.len()).sum());
        let mut rest = &mut *tokens;
        let slices: Vec<_> = pieces
            .iter()
            .filter_map(|piece| rest.split_off_mut(..piece.tokens.len()))
            .collect();
        pieces.par_iter().zip(slices).for_each(|(piece, tokens)| {
            for (token, &old) in tokens
                .iter_mut()
                .zip(&columns[piece.shard].ids[piece.tokens.clone()])
            {
                *token = ranks[piece.shard][(old & ID) as usize] | old & !ID;
            }
        });
        tokens
            .iter_mut()
            .zip(words.unwrap_or_default())
            .for_each(|(token, word)| *token |= word & !ID);
        tokens.freeze()
    };
    let fold_all = || {
        let folded: Vec<_> = written.iter().map(fold).collect();
        number_in_order(&folded.iter().map(|word| &**word).collect::<Vec<_>>())
    };
    let (tokens, folded) = rayon::join(renumber, fold_all);
    let (folded, folds) = folded?;
    let (written, folded) = (Vocabulary::new(written), Vocabulary::new(folded));
    Ok(Layer {
        name: name.into(),
        tokens,
        written,
        folded,
        folds: folds.into(),
        counts: Default::default(),
    })
}

/// A further layer for a finished corpus whose stored tokens are `words`.
pub(crate) fn layer_from_values(
    name: &str,
    values: impl IntoIterator<Item = impl AsRef<str>>,
    words: &[u32],
) -> Result<Layer> {
    let mut column = Column::default();
    column.ids = values
        .into_iter()
        .map(|value| column.words.intern(value.as_ref()))
        .collect();
    check::size("values, one for each token", words.len(), column.ids.len())?;
    merge_layer(
        name,
        &[&column],
        &[Piece {
            shard: 0,
            tokens: 0..words.len(),
            segments: 0..0,
        }],
        Some(words),
    )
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
