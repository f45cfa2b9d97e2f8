//! The numbers that describe a word to a learner.

use std::{iter::repeat, str::FromStr};

use ndarray::Array2;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    CharacterCounts,
    knowledge::{CLASSES, CUES, Character, Knowledge, PROFILE_LEN, SPACES, Spoken, shares},
    syllable::NEUTRAL,
};
use crate::{Error, Result};

/// What a model is told about a word.
///
/// ```
/// use lexometry_lexicon::MorphologyFeatures;
///
/// assert_eq!("characters".parse::<MorphologyFeatures>()?, MorphologyFeatures::Characters);
/// # Ok::<(), lexometry_lexicon::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum MorphologyFeatures {
    /// `paper`: for each character, its [`CharacterCounts`] under its pronunciation and under all,
    /// and its tone (equation 2). What an unknown pronunciation would give is zero.
    Paper,
    /// `characters`: each character's parts of speech, its meaning, and what the words are like
    /// that it forms; and how alike the two characters are.
    Characters,
    /// `full`: those, and what the word's own entries say, if it has any.
    #[default]
    Full,
}

impl FromStr for MorphologyFeatures {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match &*name.to_lowercase() {
            "paper" => Ok(Self::Paper),
            "characters" => Ok(Self::Characters),
            "full" => Ok(Self::Full),
            _ => Err(lexometry_corpus_index::Error::unknown(
                "feature set",
                name,
                ["paper", "characters", "full"],
            )
            .into()),
        }
    }
}

/// Adjacent features of one kind. Their values lie roughly between 0 and 1, the paper's counts
/// aside.
#[derive(Clone, Copy)]
pub(super) struct Group {
    pub len: usize,
    /// How much the group as a whole counts in the distance between two words.
    pub weight: f32,
    values: fn(&Subject) -> Vec<f32>,
}

const GRAMMAR_LEN: usize = 4 * CLASSES + 3;
const HABITS_LEN: usize = CUES + 2;
const PAPER_LEN: usize = 2 * CharacterCounts::LEN + 1;

const PAPER: Group = Group {
    len: 2 * PAPER_LEN,
    weight: 1.0,
    values: |word| word.each(PAPER_LEN, Part::paper),
};
const GRAMMAR: Group = Group {
    len: 2 * GRAMMAR_LEN,
    weight: 1.0,
    values: |word| word.each(GRAMMAR_LEN, Part::grammar),
};
const MEANING: Group = Group {
    len: 2 * PROFILE_LEN,
    weight: 2.0,
    values: |word| word.each(PROFILE_LEN, |part| part.known.profile.clone()),
};
const HABITS: Group = Group {
    len: 2 * HABITS_LEN,
    weight: 1.0,
    values: |word| word.each(HABITS_LEN, Part::habits),
};
const LIKENESS: Group = Group {
    len: SPACES + 5,
    weight: 0.7,
    values: |word| word.likeness(),
};
const AS_EXAMPLE: Group = Group {
    len: 2 * CLASSES,
    weight: 0.3,
    values: |word| word.as_example(),
};
const OWN_ENTRY: Group = Group {
    len: CUES,
    weight: 0.8,
    values: |word| word.own_cues(),
};

/// A choice of features, and the knowledge that they are taken from.
#[derive(Serialize, Deserialize)]
pub(super) struct Describer {
    pub features: MorphologyFeatures,
    pub pronunciations: bool,
    pub knowledge: Knowledge,
}

impl Describer {
    pub fn groups(&self) -> &'static [Group] {
        match self.features {
            MorphologyFeatures::Paper => &[PAPER],
            MorphologyFeatures::Characters => &[GRAMMAR, MEANING, HABITS, LIKENESS],
            MorphologyFeatures::Full => {
                &[GRAMMAR, MEANING, HABITS, LIKENESS, AS_EXAMPLE, OWN_ENTRY]
            }
        }
    }

    /// The number of features.
    pub fn len(&self) -> usize {
        self.groups().iter().map(|group| group.len).sum()
    }

    /// A row of features for each word.
    pub fn describe(&self, words: &[&Spoken]) -> Array2<f32> {
        let (groups, len) = (self.groups(), self.len());
        let mut cells = vec![0.0; words.len() * len];
        cells
            .par_chunks_mut(len)
            .zip(words)
            .for_each(|(row, spoken)| {
                let subject = Subject::new(self, spoken);
                let values = groups
                    .iter()
                    .flat_map(|group| padded((group.values)(&subject), group.len));
                row.iter_mut()
                    .zip(values)
                    .for_each(|(cell, value)| *cell = value);
            });
        Array2::from_shape_vec((words.len(), len), cells).expect("there is a row for each word")
    }
}

/// What the dictionary lacks is zero.
fn padded(values: Vec<f32>, len: usize) -> impl Iterator<Item = f32> {
    values.into_iter().chain(repeat(0.0)).take(len)
}

/// The word that is being described.
struct Subject<'a> {
    knowledge: &'a Knowledge,
    parts: [Part<'a>; 2],
}

/// One of its characters.
struct Part<'a> {
    character: char,
    /// 0 for the first, 1 for the second.
    place: usize,
    known: &'a Character,
    /// Its counts and tone as it is pronounced here.
    pronounced: Option<(&'a CharacterCounts, u8)>,
}

impl<'a> Subject<'a> {
    fn new(describer: &'a Describer, spoken: &Spoken) -> Self {
        let knowledge = &describer.knowledge;
        let part = |place: usize| {
            let (character, known) = (spoken.word[place], knowledge.character(spoken.word[place]));
            let pronounced = known.pronounced(spoken.syllables.as_ref().map(|both| &both[place]));
            Part {
                character,
                place,
                known,
                pronounced: pronounced.filter(|_| describer.pronunciations),
            }
        };
        Self {
            knowledge,
            parts: [0, 1].map(part),
        }
    }

    fn each(&self, len: usize, values: impl Fn(&Part<'a>) -> Vec<f32>) -> Vec<f32> {
        self.parts
            .iter()
            .flat_map(|part| padded(values(part), len))
            .collect()
    }

    /// The characters of a parallel word are alike in meaning and in grammar.
    fn likeness(&self) -> Vec<f32> {
        let [first, second] = &self.parts;
        let (ours, theirs) = (
            shares(first.counts().senses),
            shares(second.counts().senses),
        );
        let flags = [
            first.known.radical.is_some() && first.known.radical == second.known.radical,
            first.known.defined_by.contains(&second.character),
            second.known.defined_by.contains(&first.character),
        ];
        let overlap = ours.iter().zip(theirs).map(|(a, b)| a.min(b)).sum::<f32>();
        let shared = first
            .known
            .defined_by
            .intersection(&second.known.defined_by)
            .count();
        let others = flags
            .map(f32::from)
            .into_iter()
            .chain([overlap, damped(shared as f32)]);
        first
            .known
            .likeness(second.known)
            .into_iter()
            .chain(others.map(|it| it / 2.0))
            .collect()
    }

    /// Under which part of speech each character gives this word as an example.
    fn as_example(&self) -> Vec<f32> {
        let word = self.parts.each_ref().map(|part| part.character);
        self.each(CLASSES, |part| {
            shares(part.known.examples.get(&word).copied().unwrap_or_default()).to_vec()
        })
    }

    fn own_cues(&self) -> Vec<f32> {
        let listing = self
            .knowledge
            .listing(self.parts.each_ref().map(|part| part.character));
        listing
            .into_iter()
            .flat_map(|listing| listing.cues())
            .collect()
    }
}

impl Part<'_> {
    /// *F*(*C*, *P*) of the paper's equation 2.
    fn paper(&self) -> Vec<f32> {
        let none = CharacterCounts::default();
        let (counts, tone) = self.pronounced.unwrap_or((&none, 0));
        counts
            .values()
            .chain(self.known.total.values())
            .chain([tone.into()])
            .collect()
    }

    fn counts(&self) -> &CharacterCounts {
        self.pronounced
            .map_or(&self.known.total, |(counts, _)| counts)
    }

    /// Its parts of speech: by senses, and by the examples that have it in this place and in the
    /// other.
    fn grammar(&self) -> Vec<f32> {
        let counts = self.counts();
        let in_place = |place: usize| {
            shares(counts.examples.map(|row| {
                row[place..]
                    .iter()
                    .step_by(2)
                    .fold(0, |sum, &n| n.saturating_add(sum))
            }))
        };
        let senses = counts.senses.iter().map(|&count| f32::from(count));
        let sizes = senses.clone().take(CLASSES).map(damped);
        let spread = [
            shares(counts.senses),
            in_place(self.place),
            in_place(1 - self.place).map(|it| it / 2.0),
        ];
        let is_neutral = self.pronounced.is_some_and(|(_, tone)| tone == NEUTRAL);
        let rest = [
            f32::from(self.known.verbal_glosses) / 100.0,
            damped(senses.sum()),
            is_neutral.into(),
        ];
        spread
            .into_iter()
            .flatten()
            .chain(sizes)
            .chain(rest)
            .collect()
    }

    /// How many words it forms in each place, and what those are like that have it in this one.
    fn habits(&self) -> Vec<f32> {
        let sizes = self
            .known
            .habits
            .each_ref()
            .map(|habit| damped(habit.words as f32) / 2.0);
        sizes
            .into_iter()
            .chain(self.known.habits[self.place].means())
            .collect()
    }
}

/// A count on a logarithmic scale on which twenty is about 1.
fn damped(count: f32) -> f32 {
    count.ln_1p() / 3.0
}
