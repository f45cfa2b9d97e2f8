//! What is known of one character.

use std::collections::{BTreeMap, BTreeSet};

use lexometry_language::is_han;

use super::{CUES, Listing, SPACES, definitions, glosses};
use crate::{
    Entry,
    morphology::{
        CharacterCounts, Word, as_word,
        counts::{PARTS, part_of_speech},
        syllable::Syllable,
    },
};

/// Adjective, noun, verb, adverb, and all other parts of speech as one.
pub(in crate::morphology) const CLASSES: usize = 5;

#[derive(Default)]
pub(in crate::morphology) struct Character {
    pub(super) readings: Vec<Reading>,
    /// The counts of all readings together.
    pub total: CharacterCounts,
    /// The two-character words that it gives as examples, with a 1 for each part of speech that
    /// they show.
    pub examples: BTreeMap<Word, [u16; PARTS]>,
    pub radical: Option<char>,
    /// The share of its English glosses that begin with "to", in percent.
    pub verbal_glosses: u8,
    /// The characters that its short definitions use.
    pub defined_by: BTreeSet<char>,
    /// Its unit vector in each space of meaning.
    pub meanings: [Vec<f32>; SPACES],
    /// A short unit vector that sums those up.
    pub profile: Vec<f32>,
    /// What the words are like that it begins, and those that it ends.
    pub habits: [Habit; 2],
}

pub(super) struct Reading {
    /// One pronunciation, in each notation.
    pub(super) syllables: Vec<Syllable>,
    pub(super) counts: CharacterCounts,
}

/// The sums of the cues of some words.
#[derive(Default)]
pub(in crate::morphology) struct Habit {
    pub words: u32,
    pub(super) sums: Vec<u32>,
}

impl Character {
    pub fn new(character: char, entries: &[&Entry]) -> Self {
        /// A longer phrase describes a character, and is no synonym of it.
        const SHORT: usize = 3;

        let phrases = definitions(entries).flat_map(|it| it.split(|c| !is_han(c)));
        let verbal = glosses(entries)
            .filter(|gloss| gloss.starts_with("to "))
            .count();
        Self {
            readings: readings(character, entries),
            total: CharacterCounts::of(character, entries.iter().copied()),
            examples: examples(entries),
            radical: entries.iter().find_map(|entry| entry.radical),
            verbal_glosses: (100 * verbal / glosses(entries).count().max(1)) as u8,
            defined_by: phrases
                .filter(|it| it.chars().count() <= SHORT)
                .flat_map(str::chars)
                .collect(),
            ..Self::default()
        }
    }

    /// The counts and the tone under a pronunciation. Tones change inside words, so failing an
    /// equal syllable the same sound will do; and a character with one reading needs none to be
    /// given.
    pub fn pronounced(&self, syllable: Option<&Syllable>) -> Option<(&CharacterCounts, u8)> {
        let find = |fits: &dyn Fn(&Syllable) -> bool| {
            self.readings
                .iter()
                .find(|it| it.syllables.iter().any(fits))
        };
        let reading = syllable
            .and_then(|wanted| {
                find(&|it| it == wanted).or_else(|| find(&|it| it.sound == wanted.sound))
            })
            .or(self.readings.first().filter(|_| self.readings.len() == 1))?;
        Some((
            &reading.counts,
            syllable
                .or(reading.syllables.first())
                .map_or(0, |it| it.tone),
        ))
    }

    /// The cosine between two characters in each space of meaning.
    pub fn likeness(&self, other: &Self) -> [f32; SPACES] {
        std::array::from_fn(|space| {
            self.meanings[space]
                .iter()
                .zip(&other.meanings[space])
                .map(|(a, b)| a * b)
                .sum()
        })
    }
}

impl Habit {
    pub fn add(&mut self, listing: &Listing) {
        self.words += 1;
        self.sums.resize(CUES, 0);
        self.sums
            .iter_mut()
            .zip(&listing.cues)
            .for_each(|(sum, &cue)| *sum += u32::from(cue));
    }

    /// The mean of each cue, drawn towards zero where there are few words.
    pub fn means(&self) -> impl Iterator<Item = f32> {
        self.sums
            .iter()
            .map(|&sum| sum as f32 / f32::from(u8::MAX) / (self.words as f32 + 1.0))
    }
}

/// The pronunciations under which a character has senses with a part of speech.
fn readings(character: char, entries: &[&Entry]) -> Vec<Reading> {
    // A table has a row for each sense, and each dictionary lists a pronunciation anew.
    let mut groups: Vec<(Vec<Syllable>, Vec<&Entry>)> = Vec::new();
    for &entry in entries {
        let own: Vec<Syllable> = entry
            .readings
            .iter()
            .map(|text| Syllable::parse(text))
            .collect();
        match groups
            .iter_mut()
            .find(|(known, _)| known.first() == own.first())
        {
            Some((_, members)) => members.push(entry),
            None => groups.push((own, vec![entry])),
        }
    }
    let mut readings = Vec::new();
    for (syllables, members) in groups {
        let counts = CharacterCounts::of(character, members);
        if counts.senses != [0; PARTS] {
            readings.push(Reading { syllables, counts });
        }
    }
    readings
}

fn examples(entries: &[&Entry]) -> BTreeMap<Word, [u16; PARTS]> {
    let mut examples = BTreeMap::<Word, [u16; PARTS]>::new();
    for sense in entries.iter().flat_map(|entry| &entry.senses) {
        let Some(part) = part_of_speech(sense) else {
            continue;
        };
        for word in sense.examples.iter().filter_map(|it| as_word(it)) {
            examples.entry(word).or_default()[part] = 1;
        }
    }
    examples
}

/// Counts by part of speech, as shares of each of the [`CLASSES`].
pub(in crate::morphology) fn shares(counts: [u16; PARTS]) -> [f32; CLASSES] {
    let total = counts
        .iter()
        .map(|&count| f32::from(count))
        .sum::<f32>()
        .max(1.0);
    let mut shares = [0.0; CLASSES];
    for (part, count) in counts.into_iter().enumerate() {
        shares[part.min(CLASSES - 1)] += f32::from(count) / total;
    }
    shares
}
