//! From simplified characters to traditional ones, as a dictionary's variants show the way.

use std::collections::{BTreeMap, BTreeSet};

use super::Entries;
use crate::{
    Dictionary,
    morphology::{Word, as_word},
};

pub(super) struct Script {
    pub(super) words: BTreeMap<Word, Word>,
    /// The commonest traditional form of each simplified character that usually has another.
    pub(super) characters: BTreeMap<char, char>,
    /// The characters that simplified writing never uses.
    pub(super) traditional_only: BTreeSet<char>,
}

impl Script {
    pub fn new(dictionary: &Dictionary, entries: &Entries) -> Self {
        let pairs = character_pairs(dictionary);
        // Of the pairs of one simplified character, the commonest comes last and stays.
        let mut characters: BTreeMap<char, char> = pairs.iter().copied().collect();
        let traditional = pairs.iter().map(|&(_, traditional)| traditional);
        let traditional_only = traditional
            .filter(|c| !characters.contains_key(c))
            .collect();
        characters.retain(|simplified, traditional| simplified != traditional);
        Self {
            words: traditional_words(entries),
            characters,
            traditional_only,
        }
    }

    /// A listed word's own traditional form, or else the likeliest for each character.
    pub fn traditional(&self, word: Word) -> Word {
        match self.words.get(&word) {
            Some(&listed) => listed,
            None if word.iter().any(|c| self.traditional_only.contains(c)) => word,
            None => word.map(|c| self.characters.get(&c).copied().unwrap_or(c)),
        }
    }
}

/// The headword of each two-character variant. Of several, the best described one wins.
fn traditional_words(entries: &Entries) -> BTreeMap<Word, Word> {
    let mut listed: Vec<_> = entries.words.iter().collect();
    listed.sort_by_cached_key(|(_, own)| own.iter().map(|entry| entry.senses.len()).sum::<usize>());
    let mut words = BTreeMap::new();
    for (&word, own) in listed {
        let variants = own.iter().flat_map(|entry| &entry.variants);
        for simplified in variants.filter_map(|variant| as_word(variant)) {
            words.insert(simplified, word);
        }
    }
    words
}

/// Each character of a variant with the headword's character in its place, the rarest pair first.
/// An entry with no variant tells nothing, since its dictionary may record none.
fn character_pairs(dictionary: &Dictionary) -> Vec<(char, char)> {
    let mut counts = BTreeMap::<(char, char), usize>::new();
    for entry in dictionary.entries() {
        for variant in &entry.variants {
            if variant.chars().count() == entry.headword.chars().count() {
                for pair in variant.chars().zip(entry.headword.chars()) {
                    *counts.entry(pair).or_default() += 1;
                }
            }
        }
    }
    let mut pairs: Vec<_> = counts.into_iter().collect();
    pairs.sort_by_key(|&(_, count)| count);
    pairs.into_iter().map(|(pair, _)| pair).collect()
}
