//! The default tokeniser.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use super::{Tokenizer, address::addresses, elision::Elision, for_each_chunk, visible};
use crate::{Language, is_cjk, placeholder::placeholder_len};

type Emit<'a> = &'a mut dyn FnMut(Range<usize>, &[&str]);

/// Unicode word boundaries (UAX #29), except that hyphenated words, addresses and placeholders stay
/// whole, underscores at a word's edge split off, and so do elided words in languages that have
/// them. Each Han character is a token.
///
/// ```
/// # use lexometry_language::{Language, Tokenizer, tokenizer::UnicodeWords};
/// let french = UnicodeWords::for_language(&Language::FRENCH);
/// let tokens = french.split("l'arc-en-ciel d'aujourd'hui");
/// assert_eq!(tokens,  ["l'", "arc-en-ciel", "d'", "aujourd'hui"]);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct UnicodeWords {
    elision: Elision,
    splits_addresses: bool,
}

impl UnicodeWords {
    /// The name that corpora record for this tokeniser.
    pub const NAME: &str = "unicode";

    /// The tokeniser for no language in particular.
    pub fn new() -> Self {
        Self::default()
    }

    /// The tokeniser that knows the elided words of French, Italian or Catalan.
    pub fn for_language(language: &Language) -> Self {
        Self {
            elision: Elision::of(language),
            ..Self::new()
        }
    }

    /// The tokeniser that made the corpora saved in format 1, and that queries on them need. It
    /// cuts addresses to pieces, and knows only the commonest elided words.
    #[doc(hidden)]
    pub fn of_format_1(self) -> Self {
        Self {
            elision: self.elision.only_common(),
            splits_addresses: true,
        }
    }

    /// Splits a run without ASCII spaces that is more than a plain word.
    fn split_chunk(&self, text: &str, chunk: Range<usize>, emit: Emit) {
        let mut done = chunk.start;
        if !self.splits_addresses {
            for address in addresses(&text[chunk.clone()]) {
                self.split_words(text, done..chunk.start + address.start, emit);
                done = chunk.start + address.end;
                emit(chunk.start + address.start..done, &[]);
            }
        }
        self.split_words(text, done..chunk.end, emit);
    }

    fn split_words(&self, text: &str, chunk: Range<usize>, emit: Emit) {
        let mut at = chunk.start;
        while at < chunk.end {
            let rest = &text[at..chunk.end];
            if starts_with_two_han(rest) {
                emit(at..at + HAN_LEN, &[]);
                at += HAN_LEN;
                continue;
            }
            let is_percentage =
                rest.starts_with('%') && text[..at].ends_with(|c: char| c.is_ascii_digit());
            if let Some(len) = placeholder_len(rest).filter(|_| !is_percentage) {
                emit(at..at + len, &[]);
                at += len;
                continue;
            }
            let mut len = first_word(rest);
            // Some texts have a space after an elided word: `d' abord`.
            if ["'", "’"].contains(&&rest[len..]) && self.elision.is_common(&rest[..len]) {
                len = rest.len();
            }
            while let Some(next) = after_hyphen(&rest[..len], &rest[len..]) {
                len = rest.len() - next.len() + first_word(next);
            }
            if let Some(word) = visible(text, at..at + len) {
                self.split_edges(text, word, emit);
            }
            at += len;
        }
    }

    /// Splits off the underscores at a word's edges, and its elided words.
    fn split_edges(&self, text: &str, word: Range<usize>, emit: Emit) {
        let mut at = word.start;
        let mut cut_at = |end: usize| {
            if at < end {
                emit(at..end, &[]);
                at = end;
            }
        };
        let mut start = word.end - text[word.clone()].trim_start_matches('_').len();
        let end = start + text[start..word.end].trim_end_matches('_').len();
        cut_at(start);
        while let Some(len) = self.elision.first_part(&text[start..end]) {
            start += len;
            cut_at(start);
        }
        cut_at(end);
        cut_at(word.end);
    }
}

/// The bytes of a common Han character.
const HAN_LEN: usize = '中'.len_utf8();

/// Whether the first character is a common Han one, with no mark or selector after it.
#[inline]
fn starts_with_two_han(text: &str) -> bool {
    text.chars()
        .take(2)
        .all(|c| matches!(c, '\u{4e00}'..='\u{9fff}'))
}

/// The length of the first word by UAX #29. The commonest cases need no tables.
fn first_word(text: &str) -> usize {
    let bytes = text.as_bytes();
    let plain = bytes
        .iter()
        .take_while(|byte| byte.is_ascii_alphanumeric())
        .count();

    match (plain, &bytes[plain..]) {
        (1.., []) => plain,
        (1.., [mark, rest @ ..])
            if mark.is_ascii()
                && *mark != b'_'
                && (rest.is_empty() || !b".,;:'".contains(mark)) =>
        {
            plain
        }
        (0, [mark, rest @ ..])
            if mark.is_ascii() && *mark != b'_' && rest.first().is_none_or(u8::is_ascii) =>
        {
            1
        }
        _ if starts_with_two_han(text) => HAN_LEN,
        _ => text.split_word_bounds().next().map_or(text.len(), str::len),
    }
}

/// What follows the hyphen that begins `rest`, if that hyphen joins two words.
fn after_hyphen<'a>(word: &str, rest: &'a str) -> Option<&'a str> {
    let joins = |c: char| c.is_alphanumeric() && !is_cjk(c);
    let next = rest.strip_prefix(['-', '\u{2010}', '\u{2011}'])?;
    (word.starts_with(|c| joins(c) || c == '_') && !word.ends_with('_') && next.starts_with(joins))
        .then_some(next)
}

impl Tokenizer for UnicodeWords {
    fn name(&self) -> &str {
        Self::NAME
    }

    fn tokenize(&self, text: &str, emit: &mut dyn FnMut(Range<usize>, &[&str])) {
        for_each_chunk(text, |chunk| {
            let bytes = &text.as_bytes()[chunk.clone()];
            let plain = bytes
                .iter()
                .take_while(|byte| byte.is_ascii_alphanumeric())
                .count();
            // Nearly all chunks are a word, a mark, or a word with a mark after it.
            match (plain, &bytes[plain..]) {
                (1.., []) | (0, [b'!'..=b'~']) => emit(chunk, &[]),
                (1.., [b',' | b'.' | b';' | b':' | b')' | b'!' | b'?']) => {
                    emit(chunk.start..chunk.end - 1, &[]);
                    emit(chunk.end - 1..chunk.end, &[]);
                }
                _ => self.split_chunk(text, chunk, emit),
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn exceptions_to_unicode_boundaries() {
        let split = |text| UnicodeWords::new().split(text).join("|");
        assert_eq!(
            split("_New_ file_name -- well-known -x"),
            "_|New|_|file_name|-|-|well-known|-|x"
        );
        assert_eq!(
            split("Copy %1$s to {name}: 50%off"),
            "Copy|%1$s|to|{name}|:|50|%|off"
        );
        assert_eq!(
            split("don't pay 3,000.50\u{a0}€。中文カタカナ"),
            "don't|pay|3,000.50|€|。|中|文|カタカナ"
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            cases: 2000,
            ..Default::default()
        })]

        #[test]
        fn shortcuts_agree_with_the_standard(text in "[ab1_.,;:'\"(é中文\u{301}カ-]{1,6}") {
            prop_assert_eq!(first_word(&text), text.split_word_bounds().next().unwrap().len());
        }

        #[test]
        fn the_commonest_chunks_are_split_like_any_other(chunk in "[ab1]{0,3}[!-~]") {
            let (tokenizer, mut expected) = (UnicodeWords::for_language(&Language::FRENCH), Vec::new());
            tokenizer.split_chunk(&chunk, 0..chunk.len(), &mut |bytes, _| expected.push(&chunk[bytes]));
            prop_assert_eq!(tokenizer.split(&chunk), expected);
        }

        #[test]
        fn chunks_are_the_runs_between_spaces(text in "[a \t中]{0,140}") {
            let mut chunks = Vec::new();
            for_each_chunk(&text, |chunk| chunks.push(&text[chunk]));
            prop_assert_eq!(chunks, text.split_ascii_whitespace().collect::<Vec<_>>());
        }

        #[test]
        fn no_visible_character_is_lost(text in "[ald1_.%{}'é中 -]{0,20}") {
            let tokens = UnicodeWords::for_language(&Language::FRENCH).split(&text);
            prop_assert_eq!(tokens.concat(), text.replace(' ', ""));
        }
    }
}
