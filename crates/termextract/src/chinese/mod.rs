//! Chinese words without a dictionary.

mod adjust;
mod lattice;
mod new_words;
mod pairs;
mod segmenter;
mod train;

use std::ops::Range;

pub use adjust::{Adjusted, Adjustment};
use lexometry_corpus_index::{
    Corpus, CorpusBuilder, Tokenizer, View, is_han, tokenizer::UnicodeWords,
};
pub use new_words::{NewWord, NewWordFinder};
pub use pairs::PairGrouper;
pub use segmenter::Segmenter;
pub use train::SegmenterTrainer;

use crate::Result;

/// `text` with a space wherever two tokens touch. No character is changed or dropped.
///
/// ```
/// # use lexometry_corpus_index::tokenizer::UnicodeWords;
/// assert_eq!(lexometry_termextract::insert_spaces(&UnicodeWords::new(), "中文\tabc。"), "中 文\tabc 。");
/// ```
pub fn insert_spaces(tokenizer: &dyn Tokenizer, text: &str) -> String {
    let (mut spaced, mut done) = (String::with_capacity(text.len() * 4 / 3), 0);
    tokenizer.tokenize(text, &mut |token, _| {
        if let Some((between, word)) = text.get(done..token.start).zip(text.get(token.clone())) {
            spaced.extend([
                between,
                if done == 0 || between.contains(char::is_whitespace) {
                    ""
                } else {
                    " "
                },
                word,
            ]);
            done = token.end;
        }
    });
    spaced + &text[done..]
}

/// The runs of Han characters in `text`.
fn han_runs(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text[end..].find(is_han)?;
        end = text[start..]
            .find(|c| !is_han(c))
            .map_or(text.len(), |len| start + len);
        Some(start..end)
    })
}

/// The view's runs of Han characters as a corpus, a run a segment and a character a token.
/// Punctuation, numbers and Latin words thereby count as edges. Spaces between characters do not.
fn han_corpus(view: &View) -> Result<Corpus> {
    let mut builder = CorpusBuilder::new();
    builder.set_tokenizer(EachCharacter);
    for segment in view.segments() {
        let text = view.corpus().text(segment).replace(' ', "");
        han_runs(&text).for_each(|run| _ = builder.push_text(&text[run]));
    }
    Ok(builder.finish()?)
}

struct EachCharacter;

impl Tokenizer for EachCharacter {
    fn name(&self) -> &str {
        "han"
    }

    fn tokenize(&self, text: &str, emit: &mut dyn FnMut(Range<usize>, &[&str])) {
        text.char_indices()
            .for_each(|(start, c)| emit(start..start + c.len_utf8(), &[]));
    }
}

/// Tokenises like [`UnicodeWords`], except that `split` cuts each run of Han characters into words,
/// whose lengths in bytes it gives. A number keeps its `%`, 万 or 亿, and a doubled dash or ellipsis
/// is one token.
fn tokenize_runs(
    text: &str,
    emit: &mut dyn FnMut(Range<usize>, &[&str]),
    mut split: impl FnMut(&str, &mut dyn FnMut(usize)),
) {
    let (mut last, mut done) = (0..0, 0);
    for mut run in han_runs(text).chain(std::iter::once(text.len()..text.len())) {
        UnicodeWords::new().tokenize(&text[done..run.start], &mut |token, _| {
            let token = done + token.start..done + token.end;
            let (before, word) = (&text[last.clone()], &text[token.clone()]);
            let is_unit = ["%", "％", "‰"].contains(&word) && before.ends_with(char::is_numeric);
            if last.end == token.start && (is_unit || word == before && ["—", "…"].contains(&word))
            {
                last.end = token.end;
            } else if let finished = std::mem::replace(&mut last, token)
                && !finished.is_empty()
            {
                emit(finished, &[]);
            }
        });
        if last.end == run.start && text[last.clone()].ends_with(char::is_numeric) {
            last.end = run.end
                - text[run.clone()]
                    .trim_start_matches(['万', '亿', '萬', '億'])
                    .len();
            run.start = last.end;
        }
        if !last.is_empty() {
            emit(std::mem::take(&mut last), &[]);
        }
        done = run.start;
        split(&text[run], &mut |len| {
            emit(done..done + len, &[]);
            done += len;
        });
    }
}
