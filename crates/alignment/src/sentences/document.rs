//! Two documents, reduced to the lengths, cues, letters and paragraphs of their sentences.
//!
//! A cue is a word's first five letters, a number, a punctuation mark, or one or two Chinese or
//! Japanese characters. Both documents share one numbering, so identical cues have one number.

use std::ops::Range;

use foldhash::HashMap;
use lexometry_base::Rows;
use lexometry_corpus_index::{Span, View};
use lexometry_language::is_cjk;

use crate::WordPairs;
use crate::cooccurrence::set;
use crate::stems::cognate_key;

const STEM_LETTERS: usize = 5;

/// The largest thing that begins with a sentence.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Start {
    Sentence,
    Paragraph,
    /// No bead crosses this.
    Document,
}

pub(super) struct Document {
    /// How many characters come before each sentence, and then how many there are.
    pub(super) offsets: Vec<f64>,
    /// The set of cues in each sentence.
    pub(super) cues: Rows<u32>,
    /// Each sentence's letters and digits, folded, in UTF-8.
    pub(super) letters: Rows<u8>,
    pub(super) starts: Vec<Start>,
}

impl Document {
    pub(super) fn new() -> Self {
        Self {
            offsets: vec![0.0],
            cues: Rows::new(),
            letters: Rows::new(),
            starts: Vec::new(),
        }
    }

    /// Adds some sentences of another document, as a document of their own.
    pub(super) fn extend(&mut self, other: &Self, sentences: Range<usize>) {
        for at in sentences.clone() {
            self.push_length(other.length(at));
            self.cues.push(other.cues[at].iter().copied());
            self.letters.push(other.letters[at].iter().copied());
            let is_first = at == sentences.start;
            self.starts.push(if is_first {
                Start::Document
            } else {
                other.starts[at]
            });
        }
    }

    pub(super) fn push_length(&mut self, characters: f32) {
        let before = self.offsets[self.offsets.len() - 1];
        self.offsets.push(before + f64::from(characters.max(1.0)));
    }

    pub(super) fn length(&self, sentence: usize) -> f32 {
        self.characters(sentence..sentence + 1)
    }

    /// The letters and digits of one sentence or more.
    pub(super) fn letters_of(&self, sentences: Range<usize>) -> &[u8] {
        let [first, last] = [sentences.start, sentences.end - 1].map(|at| self.letters.range(at));
        &self.letters.items()[first.start..last.end]
    }

    pub(super) fn len(&self) -> usize {
        self.cues.len()
    }

    pub(super) fn characters(&self, sentences: Range<usize>) -> f32 {
        (self.offsets[sentences.end] - self.offsets[sentences.start]) as f32
    }

    pub(super) fn mean_characters(&self) -> f32 {
        self.characters(0..self.len()) / self.len() as f32
    }
}

/// The numbering of cues.
#[derive(Default)]
pub(super) struct Cues {
    singles: HashMap<String, u32>,
    bigrams: HashMap<[u32; 2], u32>,
}

impl Cues {
    pub(super) fn len(&self) -> usize {
        self.singles.len() + self.bigrams.len()
    }

    /// The document of some sentences, whose new cues are numbered on the way.
    pub(super) fn document(
        &mut self,
        view: &View,
        sentences: &[Span],
        starts: Vec<Start>,
    ) -> Document {
        let mut lengths = Vec::new();
        let (mut cues_of_word, mut letters_of_word) = (Rows::new(), Rows::new());
        for (_, word) in view.vocabulary().iter() {
            lengths.push(word.chars().count());
            cues_of_word.push(parts(word).into_iter().map(|part| self.number(part)));
            letters_of_word.push(word.matches(char::is_alphanumeric).flat_map(str::bytes));
        }
        let mut document = Document {
            starts,
            ..Document::new()
        };
        for &sentence in sentences {
            let words = || view.ids(sentence).map(|word| word.index());
            document.push_length(words().map(|word| lengths[word]).sum::<usize>() as f32);
            let singles = words().flat_map(|word| &cues_of_word[word]);
            document
                .cues
                .push(set(self.with_bigrams(singles, sentence.len())));
            document
                .letters
                .push(words().flat_map(|word| &letters_of_word[word]).copied());
        }
        document
    }

    fn number(&mut self, part: Part<String>) -> Part<u32> {
        let next = self.len() as u32;
        let cue = *self.singles.entry(part.cue).or_insert(next);
        Part {
            cue,
            is_character: part.is_character,
        }
    }

    /// The cues of a sentence of so many words, and one for each two adjacent characters in it.
    fn with_bigrams<'a>(
        &mut self,
        singles: impl Iterator<Item = &'a Part<u32>>,
        words: usize,
    ) -> Vec<u32> {
        let mut cues = Vec::with_capacity(2 * words);
        let mut last_character = None;
        for &Part { cue, is_character } in singles {
            cues.push(cue);
            if is_character && let Some(last) = last_character {
                let next = self.len() as u32;
                cues.push(*self.bigrams.entry([last, cue]).or_insert(next));
            }
            last_character = is_character.then_some(cue);
        }
        cues
    }

    /// A dictionary's entries as pairs of cues, as far as the documents have them.
    pub(super) fn translate(&self, dictionary: &WordPairs) -> Vec<[u32; 2]> {
        dictionary
            .iter()
            .filter_map(|pair| Some([self.find(&pair.source)?, self.find(&pair.target)?]))
            .collect()
    }

    /// The cue that stands for a phrase: its first two characters, or its longest word's stem.
    fn find(&self, phrase: &str) -> Option<u32> {
        let single = |part: &Part<String>| self.singles.get(&part.cue).copied();
        let phrase = lexometry_language::Folding::Simple.fold(phrase);
        let longest_word = phrase.split(' ').max_by_key(|word| word.len())?;
        match &parts(longest_word)[..] {
            [first, second, ..] if first.is_character && second.is_character => self
                .bigrams
                .get(&[single(first)?, single(second)?])
                .copied(),
            parts => single(parts.first()?),
        }
    }
}

/// A cue inside a word, as text or by its number.
struct Part<T> {
    cue: T,
    /// Whether it is a Chinese or Japanese character.
    is_character: bool,
}

fn parts(word: &str) -> Vec<Part<String>> {
    let stem_of = |text: &str| Part {
        cue: stem(text),
        is_character: false,
    };
    let mut parts = Vec::new();
    for piece in word.split_inclusive(is_cjk) {
        let (letters, character) = piece.split_at(piece.find(is_cjk).unwrap_or(piece.len()));
        // A hyphen parts the words of a compound, but by itself it is a mark like any other.
        let is_word = letters.contains(char::is_alphanumeric);
        let words = letters.split(|c| is_word && c == '-');
        parts.extend(words.filter(|word| !word.is_empty()).map(stem_of));
        if character.contains(char::is_alphanumeric) {
            parts.push(Part {
                cue: character.to_owned(),
                is_character: true,
            });
        } else if !character.is_empty() {
            parts.push(stem_of(character));
        }
    }
    parts
}

fn stem(word: &str) -> String {
    match word {
        "。" => ".".into(),
        "、" => ",".into(),
        "“" | "”" | "„" | "«" | "»" | "「" | "」" | "『" | "』" => "\"".into(),
        _ => cognate_key(word, STEM_LETTERS),
    }
}
