//! Chinese words without a dictionary.

mod adjust;
mod lattice;
mod new_words;
mod pairs;
mod places;
mod segmenter;
mod train;
#[cfg(test)]
mod twins;

use std::ops::Range;

pub use adjust::{Adjusted, Adjustment};
use lexometry_corpus_index::{Corpus, CorpusBuilder, View};
use lexometry_language::{Tokenizer, is_han, tokenizer::UnicodeWords};
pub use new_words::{NewWord, NewWordFinder};
pub use pairs::PairGrouper;
pub use segmenter::Segmenter;
pub use train::SegmenterTrainer;

use crate::Result;

const NUMERALS: &str = "〇零一二三四五六七八九十百千万萬亿億两兩";
/// The characters that stay with a number in figures before them.
const MAGNITUDES: [char; 4] = ['万', '亿', '萬', '億'];
const NUMBER_SIGNS: [&str; 3] = ["%", "％", "‰"];
/// The marks that Chinese writes twice.
const DOUBLED_MARKS: [&str; 2] = ["—", "…"];

/// `text` with a space wherever two tokens touch. No character is changed or dropped.
///
/// ```
/// # use lexometry_corpus_index::tokenizer::UnicodeWords;
/// # use lexometry_termextract::insert_spaces;
/// assert_eq!(insert_spaces(&UnicodeWords::new(), "中文\tabc。"), "中 文\tabc 。");
/// ```
pub fn insert_spaces(tokenizer: &dyn Tokenizer, text: &str) -> String {
    // At most, each character of three bytes gets a space.
    let mut spaced = String::with_capacity(text.len() * 4 / 3);
    let mut done = 0;
    tokenizer.tokenize(text, &mut |token, _| {
        let (Some(between), Some(word)) = (text.get(done..token.start), text.get(token.clone()))
        else {
            return;
        };
        spaced.push_str(between);
        if done > 0 && !between.contains(char::is_whitespace) {
            spaced.push(' ');
        }
        spaced.push_str(word);
        done = token.end;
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
        for run in han_runs(&text) {
            builder.push_text(&text[run]);
        }
    }
    builder.finish()
}

/// The view's segments as a corpus, a character a token, without their spaces.
fn characters(view: &View) -> Result<Corpus> {
    let mut builder = CorpusBuilder::new();
    builder.set_tokenizer(EachCharacter);
    for segment in view.segments() {
        builder.push_text(&view.corpus().text(segment).replace(' ', ""));
    }
    builder.finish()
}

struct EachCharacter;

impl Tokenizer for EachCharacter {
    fn name(&self) -> &str {
        "han"
    }

    fn tokenize(&self, text: &str, emit: &mut dyn FnMut(Range<usize>, &[&str])) {
        for (start, c) in text.char_indices() {
            emit(start..start + c.len_utf8(), &[]);
        }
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
    // The latest token is held back, since what follows may belong to it.
    let mut held = 0..0;
    let mut done = 0;
    let end_of_text = std::iter::once(text.len()..text.len());
    for mut run in han_runs(text).chain(end_of_text) {
        UnicodeWords::new().tokenize(&text[done..run.start], &mut |token, _| {
            let token = done + token.start..done + token.end;
            if held.end == token.start && continues(&text[held.clone()], &text[token.clone()]) {
                held.end = token.end;
                return;
            }
            let finished = std::mem::replace(&mut held, token);
            if !finished.is_empty() {
                emit(finished, &[]);
            }
        });
        if held.end == run.start && text[held.clone()].ends_with(char::is_numeric) {
            let rest = text[run.clone()].trim_start_matches(MAGNITUDES);
            run.start = run.end - rest.len();
            held.end = run.start;
        }
        if !held.is_empty() {
            emit(std::mem::take(&mut held), &[]);
        }
        done = run.start;
        split(&text[run], &mut |len| {
            emit(done..done + len, &[]);
            done += len;
        });
    }
}

/// Whether `token` belongs to the one that it touches on its left.
fn continues(before: &str, token: &str) -> bool {
    let ends_number = NUMBER_SIGNS.contains(&token) && before.ends_with(char::is_numeric);
    ends_number || (token == before && DOUBLED_MARKS.contains(&token))
}
