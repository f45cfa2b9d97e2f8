//! From simplified characters to traditional ones, as a dictionary's variants show the way.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::Entries;
use crate::{
    Dictionary,
    morphology::{Word, as_word},
};

#[derive(Serialize, Deserialize)]
pub(super) struct Script {
    words: BTreeMap<Word, Word>,
    /// The commonest traditional form of each simplified character that usually has another.
    characters: BTreeMap<char, char>,
    /// The characters that simplified writing never uses.
    traditional_only: BTreeSet<char>,
}

impl Script {
    pub fn new(dictionary: &Dictionary, entries: &Entries) -> Self {
        // Of the words that are simplified alike, the best described comes last and stays.
        let mut listed: Vec<_> = entries.words.iter().collect();
        listed.sort_by_cached_key(|(_, own)| {
            own.iter().map(|entry| entry.senses.len()).sum::<usize>()
        });
        let words = listed.into_iter().flat_map(|(&word, own)| {
            let variants = own.iter().flat_map(|entry| &entry.variants);
            variants.filter_map(move |variant| Some((as_word(variant)?, word)))
        });

        // An entry with no variant tells nothing, since its dictionary may record none.
        let mut counts = BTreeMap::<(char, char), usize>::new();
        for entry in dictionary.entries() {
            let is_parallel =
                |variant: &&String| variant.chars().count() == entry.headword.chars().count();
            for pair in entry
                .variants
                .iter()
                .filter(is_parallel)
                .flat_map(|it| it.chars().zip(entry.headword.chars()))
            {
                *counts.entry(pair).or_default() += 1;
            }
        }
        let mut pairs: Vec<_> = counts.into_iter().collect();
        pairs.sort_by_key(|&(_, count)| count);
        let mut characters: BTreeMap<char, char> = pairs.iter().map(|&(pair, _)| pair).collect();
        let traditional = pairs.iter().map(|&((_, traditional), _)| traditional);
        let traditional_only = traditional
            .filter(|it| !characters.contains_key(it))
            .collect();
        characters.retain(|simplified, traditional| simplified != traditional);
        Self {
            words: words.collect(),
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
