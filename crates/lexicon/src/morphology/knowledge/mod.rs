//! What a dictionary knows of characters and two-character words, boiled down to numbers. A model
//! carries it, and so needs no dictionary once it is trained.

mod character;
mod embedding;
mod listing;
mod saved;
mod script;

use std::collections::BTreeMap;

pub(super) use self::{
    character::{CLASSES, Character, shares},
    embedding::{PROFILE_LEN, SPACES},
    listing::{CUES, Listing},
    saved::SavedKnowledge,
};
use lexometry_base::Monitor;
use lexometry_language::is_han;
use rayon::prelude::*;

use self::script::Script;
use super::{MorphologyFeatures, Word, as_word, counts::PARTS, syllable::Syllable};
use crate::{Dictionary, Entry, Error, Result};

pub(super) struct Knowledge {
    script: Script,
    characters: BTreeMap<char, Character>,
    words: BTreeMap<Word, Listing>,
    /// Stands in for any character that the dictionary lacks.
    unknown: Character,
}

/// A dictionary's entries for single characters and for two-character words, by headword.
#[derive(Default)]
struct Entries<'a> {
    characters: BTreeMap<char, Vec<&'a Entry>>,
    words: BTreeMap<Word, Vec<&'a Entry>>,
}

/// A word in traditional characters, with its syllables as far as they are known.
pub(super) struct Spoken {
    pub word: Word,
    pub syllables: Option<[Syllable; 2]>,
}

impl Knowledge {
    /// Gathers as much as `features` need.
    pub fn gather(
        dictionary: &Dictionary,
        features: MorphologyFeatures,
        monitor: &Monitor,
    ) -> Result<Self> {
        const STAGE: &str = "studying the dictionary";
        monitor.report(STAGE, 0, 2)?;
        let entries = Entries::of(dictionary);
        let characters = entries
            .characters
            .par_iter()
            .map(|(&c, own)| (c, Character::new(c, own)));
        let mut characters: BTreeMap<_, _> = characters.collect();
        check_characters(&characters, features)?;
        if features != MorphologyFeatures::Paper {
            embedding::embed(&entries, &mut characters);
        }
        monitor.report(STAGE, 1, 2)?;
        let script = Script::new(dictionary, &entries);
        let mut knowledge = Self {
            script,
            characters,
            words: BTreeMap::new(),
            unknown: Character::default(),
        };
        let listings = entries
            .words
            .par_iter()
            .map(|(&word, own)| (word, Listing::new(word, own, &entries, &knowledge)));
        knowledge.words = listings.collect();
        knowledge.learn_habits();
        Ok(knowledge)
    }

    /// Gives each character the mean cues of the words that it begins, and of those that it ends.
    fn learn_habits(&mut self) {
        for (word, listing) in &self.words {
            for (place, c) in word.iter().enumerate() {
                if let Some(character) = self.characters.get_mut(c) {
                    character.habits[place].add(listing);
                }
            }
        }
    }

    pub fn character(&self, character: char) -> &Character {
        self.characters.get(&character).unwrap_or(&self.unknown)
    }

    pub fn listing(&self, word: Word) -> Option<&Listing> {
        self.words.get(&word)
    }

    /// The word as the dictionary writes it, and as it pronounces it unless that is given.
    pub fn recognise(&self, word: Word, syllables: Option<[Syllable; 2]>) -> Spoken {
        let word = if self.words.contains_key(&word) {
            word
        } else {
            self.script.traditional(word)
        };
        Spoken {
            word,
            syllables: syllables.or_else(|| self.listing(word)?.syllables.clone()),
        }
    }

    /// Whether every number is one that a unit vector can hold, give or take rounding.
    pub fn is_sound(&self) -> bool {
        let mut numbers = self
            .characters
            .values()
            .flat_map(|it| it.meanings.iter().chain([&it.profile]).flatten());
        numbers.all(|number| number.abs() <= 2.0)
    }
}

/// Refuses a dictionary that says nothing of what these features are made of.
fn check_characters(
    characters: &BTreeMap<char, Character>,
    features: MorphologyFeatures,
) -> Result<()> {
    let has_parts_of_speech = |character: &Character| character.total.senses != [0; PARTS];
    let lacking = match features {
        MorphologyFeatures::Paper if !characters.values().any(has_parts_of_speech) => {
            "parts of speech, as moedict has"
        }
        _ if characters.is_empty() => "definitions, as moedict and CC-CEDICT have",
        _ => return Ok(()),
    };
    let problem = format!("the dictionary has no entries for single characters with {lacking}");
    Err(Error::parameter(problem))
}

impl<'a> Entries<'a> {
    fn of(dictionary: &'a Dictionary) -> Self {
        let mut entries = Self::default();
        for entry in dictionary.entries() {
            if let Some(word) = as_word(&entry.headword) {
                entries.words.entry(word).or_default().push(entry);
            } else if let Ok(character) = entry.headword.parse()
                && is_han(character)
            {
                entries.characters.entry(character).or_default().push(entry);
            }
        }
        entries
    }
}

/// The definitions that are written in Chinese, each as far as its first full stop, which leaves
/// out quotations.
fn definitions<'a>(entries: &[&'a Entry]) -> impl Iterator<Item = &'a str> {
    let all = entries.iter().flat_map(|entry| entry.glosses());
    all.filter(|it| is_chinese(it))
        .filter_map(|it| it.split('。').next())
}

/// The definitions that are not, and so presumably are in English, without those of names.
fn glosses<'a>(entries: &[&'a Entry]) -> impl Iterator<Item = &'a str> {
    let is_name = |entry: &Entry| {
        entry
            .readings
            .first()
            .is_some_and(|it| it.starts_with(char::is_uppercase))
    };
    let only_names = entries.iter().all(|entry| is_name(entry));
    let all = entries
        .iter()
        .filter(move |entry| only_names || !is_name(entry))
        .flat_map(|entry| entry.glosses());
    all.filter(|it| !is_chinese(it))
}

fn is_chinese(definition: &str) -> bool {
    const OPENING: usize = 4;
    !definition
        .chars()
        .take(OPENING)
        .any(|c| c.is_ascii_alphabetic())
}

/// The words of a gloss that are long enough to carry meaning.
fn content_words(gloss: &str) -> impl Iterator<Item = &str> {
    gloss
        .split(|c: char| !c.is_ascii_alphabetic())
        .filter(|word| word.len() > 2 && !matches!(*word, "the" | "and" | "for" | "sth"))
}
