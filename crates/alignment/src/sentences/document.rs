//! Two documents, reduced to the lengths and the cues of their sentences.
//!
//! A cue is a word's first five letters, a number, a punctuation mark, or one or two Chinese or
//! Japanese characters. Both documents share one numbering, so identical cues have one number.

use std::ops::Range;

use foldhash::HashMap;
use lexometry_corpus_index::{Span, View, is_cjk};

use crate::WordPairs;
use crate::cooccurrence::set;
use crate::rows::Rows;
use crate::words::{prefix, without_accents};

const STEM_LETTERS: usize = 5;

pub(super) struct Document {
    /// How many characters come before each sentence, and then how many there are.
    pub(super) offsets: Vec<f64>,
    /// The set of cues in each sentence.
    pub(super) cues: Rows<u32>,
}

impl Document {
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

    pub(super) fn read(&mut self, view: &View, sentences: &[Span]) -> Document {
        let words = || view.vocabulary().iter().map(|(_, word)| word);
        let lengths: Vec<usize> = words().map(|word| word.chars().count()).collect();
        let mut singles = Rows::default();
        for word in words() {
            singles.push(parts(word).into_iter().map(|(part, is_character)| {
                let next = self.len() as u32;
                (*self.singles.entry(part).or_insert(next), is_character)
            }));
        }
        let mut document = Document {
            offsets: vec![0.0],
            cues: Rows::default(),
        };
        for &sentence in sentences {
            let (mut cues, mut last_character) = (Vec::with_capacity(2 * sentence.len()), None);
            for &(cue, is_character) in view.ids(sentence).flat_map(|word| &singles[word.index()]) {
                cues.push(cue);
                if let Some(last) = last_character.filter(|_| is_character) {
                    let next = self.len() as u32;
                    cues.push(*self.bigrams.entry([last, cue]).or_insert(next));
                }
                last_character = is_character.then_some(cue);
            }
            let length: usize = view.ids(sentence).map(|word| lengths[word.index()]).sum();
            document
                .offsets
                .push(document.offsets[document.len()] + length.max(1) as f64);
            document.cues.push(set(cues));
        }
        document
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
        let single = |part| self.singles.get(part).copied();
        match &parts(phrase.split(' ').max_by_key(|word| word.len())?)[..] {
            [(first, true), (second, true), ..] => self
                .bigrams
                .get(&[single(first)?, single(second)?])
                .copied(),
            parts => single(&parts.first()?.0),
        }
    }
}

/// A word's cues, each with whether it is a Chinese or Japanese character.
fn parts(word: &str) -> Vec<(String, bool)> {
    let mut parts = Vec::new();
    for piece in word.split_inclusive(is_cjk) {
        let (letters, character) = piece.split_at(piece.find(is_cjk).unwrap_or(piece.len()));
        let is_word = letters.contains(char::is_alphanumeric);
        let stems = letters
            .split(|c| is_word && c == '-')
            .filter(|part| !part.is_empty())
            .map(stem);
        parts.extend(stems.map(|stem| (stem, false)));
        match character {
            "" => {}
            _ if character.contains(char::is_alphanumeric) => {
                parts.push((character.to_owned(), true))
            }
            _ => parts.push((stem(character), false)),
        }
    }
    parts
}

fn stem(word: &str) -> String {
    match word {
        "。" => ".".into(),
        "、" => ",".into(),
        "“" | "”" | "„" | "«" | "»" | "「" | "」" | "『" | "』" => "\"".into(),
        _ if word.starts_with(|c: char| c.is_ascii_digit()) => {
            word.replace(|c: char| !c.is_ascii_digit(), "")
        }
        _ => prefix(&without_accents(word), STEM_LETTERS).into(),
    }
}
