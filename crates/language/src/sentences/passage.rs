//! The text in which sentences are found.

use std::sync::OnceLock;

use super::{
    abbreviations::{self, Abbreviation},
    shape::Shape,
};
use crate::{Language, StopWords};

/// A token as the [`Splitter`](super::Splitter) needs it.
pub trait WordToken: Copy {
    /// Its word's number in the vocabulary.
    fn word(self) -> usize;

    /// Whether white space precedes it.
    fn space_before(self) -> bool;
}

#[derive(Debug)]
pub(super) struct Lexicon<'a> {
    pub language: Option<&'a Language>,
    pub words: &'a [&'a str],
    pub shapes: &'a [Shape],
    pub keys: &'a [u32],
    /// Most texts never need them.
    pub stop_words: OnceLock<StopWords>,
}

pub(super) struct Passage<'a, T> {
    pub lexicon: &'a Lexicon<'a>,
    pub tokens: &'a [T],
}

impl<'a, T: WordToken> Passage<'a, T> {
    #[inline]
    pub fn word(&self, at: usize) -> &'a str {
        self.lexicon.words[self.tokens[at].word()]
    }

    #[inline]
    pub fn shape(&self, at: usize) -> Shape {
        self.lexicon.shapes[self.tokens[at].word()]
    }

    /// The same number for all the spellings of a word.
    #[inline]
    pub fn key(&self, at: usize) -> u32 {
        self.lexicon.keys[self.tokens[at].word()]
    }

    #[inline]
    pub fn is_spaced(&self, at: usize) -> bool {
        self.tokens[at].space_before()
    }

    pub fn language_is(&self, codes: &[&str]) -> bool {
        self.lexicon
            .language
            .is_some_and(|language| codes.contains(&language.code()))
    }

    pub fn listed(&self, at: usize) -> Option<Abbreviation> {
        abbreviations::look_up(self.word(at), self.lexicon.language)
    }

    /// Text of no named language is tried with English's.
    pub fn is_stop_word(&self, at: usize) -> bool {
        let language = self.lexicon.language.unwrap_or(&Language::ENGLISH);
        let stop_words = self
            .lexicon
            .stop_words
            .get_or_init(|| StopWords::for_language(language).unwrap_or_default());
        stop_words.contains(self.word(at))
    }
}
