//! Keeping a segmenter to its own scripts.
//!
//! A word segmenter cuts `%s`, `e-mail`, `3.5` and `Zürich` to pieces. So in runs of other scripts
//! the default tokeniser decides.

use std::ops::Range;

use super::{Tokenizer, UnicodeWords, visible};
use crate::is_unspaced;

/// Passes a segmenter's `pieces` on. Those that lie in one word of another script become that word,
/// with the longest piece's values.
pub(super) fn keep_other_scripts<const N: usize>(
    text: &str,
    pieces: impl Iterator<Item = (Range<usize>, [impl AsRef<str>; N])>,
    emit: &mut dyn FnMut(Range<usize>, &[&str]),
) {
    let mut words = foreign_words(text).into_iter().peekable();
    let mut pieces = pieces
        .filter_map(|(bytes, values)| Some((visible(text, bytes)?, values)))
        .peekable();
    while let Some((mut bytes, mut values)) = pieces.next() {
        let mut longest = bytes.len();
        let mut inside = Vec::new();
        // Pieces and words may overlap in any way, so gather both until they end together.
        loop {
            inside.extend(std::iter::from_fn(|| {
                words.next_if(|word| word.start < bytes.end)
            }));
            let words_end = inside.last().map_or(0, |word| word.end);
            let Some((more, other)) = pieces.next_if(|(next, _)| next.start < words_end) else {
                break;
            };
            if more.len() > longest {
                (longest, values) = (more.len(), other);
            }
            bytes.end = more.end;
        }
        let values: [&str; N] = std::array::from_fn(|layer| values[layer].as_ref());
        // A dictionary may know a mixed word, such as `T恤`.
        if inside.is_empty() || text[bytes.clone()].contains(is_unspaced) {
            emit(bytes, &values);
        } else {
            inside.into_iter().for_each(|word| emit(word, &values));
        }
    }
}

/// The default tokeniser's tokens in the runs of spaced scripts.
fn foreign_words(text: &str) -> Vec<Range<usize>> {
    let mut words = Vec::new();
    let mut offset = 0;
    for piece in text.split_inclusive(is_unspaced) {
        let run = piece.strip_suffix(is_unspaced).unwrap_or(piece);
        if !run.is_empty() {
            UnicodeWords::new().tokenize(run, &mut |word, _| {
                words.push(offset + word.start..offset + word.end)
            });
        }
        offset += piece.len();
    }
    words
}
