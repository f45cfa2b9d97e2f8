//! The layout of knowledge in a file. Every list of keys is in ascending order.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{
    Knowledge, Listing,
    character::{Character, Habit, Reading},
    script::Script,
};
use crate::morphology::{CharacterCounts, syllable::Syllable};

#[derive(Serialize, Deserialize)]
pub(in crate::morphology) struct SavedKnowledge {
    traditional_words: Vec<([char; 2], [char; 2])>,
    traditional_characters: Vec<(char, char)>,
    traditional_only: Vec<char>,
    characters: Vec<(char, SavedCharacter)>,
    words: Vec<([char; 2], SavedListing)>,
}

#[derive(Serialize, Deserialize)]
struct SavedCharacter {
    readings: Vec<(Vec<SavedSyllable>, SavedCounts)>,
    total: SavedCounts,
    examples: Vec<([char; 2], [u16; 9])>,
    radical: Option<char>,
    verbal_glosses: u8,
    defined_by: Vec<char>,
    meanings: [Vec<f32>; 5],
    profile: Vec<f32>,
    /// The number of words, and the sums of their cues.
    habits: [(u32, Vec<u32>); 2],
}

#[derive(Serialize, Deserialize)]
struct SavedListing {
    syllables: Option<[SavedSyllable; 2]>,
    cues: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
struct SavedSyllable {
    sound: String,
    tone: u8,
}

#[derive(Serialize, Deserialize)]
struct SavedCounts {
    senses: [u16; 9],
    examples: [[u16; 6]; 9],
}

fn to_list<K: Copy, V, S>(map: &BTreeMap<K, V>, convert: impl Fn(&V) -> S) -> Vec<(K, S)> {
    map.iter()
        .map(|(&key, value)| (key, convert(value)))
        .collect()
}

fn to_map<K: Ord, V, S>(list: Vec<(K, S)>, convert: impl Fn(S) -> V) -> BTreeMap<K, V> {
    list.into_iter()
        .map(|(key, saved)| (key, convert(saved)))
        .collect()
}

impl SavedKnowledge {
    pub fn new(knowledge: &Knowledge) -> Self {
        let script = &knowledge.script;
        Self {
            traditional_words: to_list(&script.words, Clone::clone),
            traditional_characters: to_list(&script.characters, Clone::clone),
            traditional_only: script.traditional_only.iter().copied().collect(),
            characters: to_list(&knowledge.characters, SavedCharacter::new),
            words: to_list(&knowledge.words, SavedListing::new),
        }
    }

    pub fn restore(self) -> Knowledge {
        Knowledge {
            script: Script {
                words: self.traditional_words.into_iter().collect(),
                characters: self.traditional_characters.into_iter().collect(),
                traditional_only: self.traditional_only.into_iter().collect(),
            },
            characters: to_map(self.characters, SavedCharacter::restore),
            words: to_map(self.words, SavedListing::restore),
            unknown: Character::default(),
        }
    }
}

impl SavedCharacter {
    fn new(character: &Character) -> Self {
        let reading = |reading: &Reading| {
            let syllables = reading.syllables.iter().map(SavedSyllable::new).collect();
            (syllables, SavedCounts::new(&reading.counts))
        };
        let habit = |habit: &Habit| (habit.words, habit.sums.clone());
        Self {
            readings: character.readings.iter().map(reading).collect(),
            total: SavedCounts::new(&character.total),
            examples: to_list(&character.examples, Clone::clone),
            radical: character.radical,
            verbal_glosses: character.verbal_glosses,
            defined_by: character.defined_by.iter().copied().collect(),
            meanings: character.meanings.clone(),
            profile: character.profile.clone(),
            habits: character.habits.each_ref().map(habit),
        }
    }

    fn restore(self) -> Character {
        let reading = |(syllables, counts): (Vec<SavedSyllable>, SavedCounts)| Reading {
            syllables: syllables.into_iter().map(SavedSyllable::restore).collect(),
            counts: counts.restore(),
        };
        Character {
            readings: self.readings.into_iter().map(reading).collect(),
            total: self.total.restore(),
            examples: self.examples.into_iter().collect(),
            radical: self.radical,
            verbal_glosses: self.verbal_glosses,
            defined_by: self.defined_by.into_iter().collect(),
            meanings: self.meanings,
            profile: self.profile,
            habits: self.habits.map(|(words, sums)| Habit { words, sums }),
        }
    }
}

impl SavedListing {
    fn new(listing: &Listing) -> Self {
        let syllables = listing.syllables.as_ref();
        Self {
            syllables: syllables.map(|both| both.each_ref().map(SavedSyllable::new)),
            cues: listing.cues.clone(),
        }
    }

    fn restore(self) -> Listing {
        Listing {
            syllables: self.syllables.map(|both| both.map(SavedSyllable::restore)),
            cues: self.cues,
        }
    }
}

impl SavedSyllable {
    fn new(syllable: &Syllable) -> Self {
        Self {
            sound: syllable.sound.clone(),
            tone: syllable.tone,
        }
    }

    fn restore(self) -> Syllable {
        Syllable {
            sound: self.sound,
            tone: self.tone,
        }
    }
}

impl SavedCounts {
    fn new(counts: &CharacterCounts) -> Self {
        Self {
            senses: counts.senses,
            examples: counts.examples,
        }
    }

    fn restore(self) -> CharacterCounts {
        CharacterCounts {
            senses: self.senses,
            examples: self.examples,
        }
    }
}
