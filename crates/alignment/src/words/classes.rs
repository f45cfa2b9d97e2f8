//! The classes in which words share their statistics.
//!
//! A frequent word is a class by itself. Rarer words are pooled by their first letters, which
//! stands in for a stemmer in any language.

use foldhash::HashMap;
use lexometry_corpus_index::View;
use lexometry_language::{beginning, is_cjk, is_han};

use crate::stems::cognate_key;

/// How often a word must occur to be a class by itself.
const OWN_CLASS_FREQUENCY: u32 = 100;
const STEM_LETTERS: usize = 4;

/// A word as the model sees it.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Token {
    pub(super) class: u32,
    /// Equal for words of either language that begin alike, accents aside.
    pub(super) spelling: u32,
}

/// Whole words and stems, numbered from 1. Class 0 holds the words that training never saw.
#[derive(Debug, Clone, Default)]
pub(super) struct Classes {
    words: HashMap<String, u32>,
    stems: HashMap<String, u32>,
}

impl Classes {
    pub(super) fn new(words: Vec<String>, stems: Vec<String>) -> Self {
        let first_stem = words.len() as u32 + 1;
        Self {
            words: words.into_iter().zip(1..).collect(),
            stems: stems.into_iter().zip(first_stem..).collect(),
        }
    }

    /// Classes for the words of a view. Without `pooling`, each word is a class.
    pub(super) fn learn(view: &View, pooling: bool) -> Self {
        let (mut words, mut stems) = (Vec::new(), Vec::new());
        for ((_, word), &frequency) in view.vocabulary().iter().zip(view.frequencies()) {
            if frequency == 0 {
                continue;
            }
            if !pooling || frequency >= OWN_CLASS_FREQUENCY {
                words.push(word.to_owned());
            } else {
                stems.push(stem(word).to_owned());
            }
        }
        stems.sort_unstable();
        stems.dedup();
        Self::new(words, stems)
    }

    /// The arguments of [`Classes::new`].
    pub(super) fn names(&self) -> [Vec<String>; 2] {
        [&self.words, &self.stems].map(|classes| {
            let mut names: Vec<String> = classes.keys().cloned().collect();
            names.sort_by_cached_key(|name| classes[name]);
            names
        })
    }

    pub(super) fn len(&self) -> usize {
        1 + self.words.len() + self.stems.len()
    }

    pub(super) fn of(&self, word: &str) -> u32 {
        // A model that was trained on a corpus of format 1 has `ss` for `ß`.
        let loosely = word.contains('ß').then(|| word.replace('ß', "ss"));
        let forms = || [Some(word), loosely.as_deref()].into_iter().flatten();
        let own = forms().find_map(|form| self.words.get(form));
        let class = own.or_else(|| forms().find_map(|form| self.stems.get(stem(form))));
        class.copied().unwrap_or(0)
    }
}

/// Numbers for the spellings of both languages.
#[derive(Default)]
pub(super) struct Spellings(HashMap<String, u32>);

impl Spellings {
    pub(super) fn of(&mut self, word: &str) -> u32 {
        let spelling = if word.starts_with(is_cjk) {
            word.to_owned()
        } else {
            cognate_key(word, STEM_LETTERS)
        };
        let next = self.0.len() as u32;
        *self.0.entry(spelling).or_insert(next)
    }
}

/// One Han character, or two syllables, say as much as several letters.
fn stem(word: &str) -> &str {
    match word.chars().next() {
        Some(first) if is_han(first) => beginning(word, 1),
        Some(first) if is_cjk(first) => beginning(word, 2),
        _ => beginning(word, STEM_LETTERS),
    }
}
