//! The numbers that describe a word to a learner.

use std::iter::repeat;

use lexometry_base::names;
use ndarray::Array2;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    CharacterCounts,
    knowledge::{CLASSES, CUES, Character, Knowledge, PROFILE_LEN, SPACES, Spoken, shares},
    syllable::NEUTRAL,
};

/// What a model is told about a word.
///
/// ```
/// use lexometry_lexicon::MorphologyFeatures;
///
/// assert_eq!("characters".parse::<MorphologyFeatures>()?, MorphologyFeatures::Characters);
/// # Ok::<(), lexometry_lexicon::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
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

names!(MorphologyFeatures, "feature set", {
    Paper = "paper",
    Characters = "characters",
    Full = "full",
});

/// Adjacent features of one kind. Their values lie roughly between 0 and 1, the paper's counts
/// aside.
#[derive(Clone, Copy)]
pub(super) struct Group {
    pub len: usize,
    /// How much the group as a whole counts in the distance between two words.
    pub weight: f32,
    values: fn(&Subject) -> Vec<f32>,
}

/// Three sets of shares and one of sizes; verbal glosses, senses, and the neutral tone.
const GRAMMAR_LEN: usize = 4 * CLASSES + 3;
/// The mean cues, and the words formed in each place.
const HABITS_LEN: usize = CUES + 2;
/// The counts as pronounced and in all, and the tone.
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
        let (ours, theirs) = (first.known, second.known);
        let [our_shares, their_shares] = [first, second].map(|part| shares(part.counts().senses));
        let common_shares = our_shares.iter().zip(their_shares).map(|(a, b)| a.min(b));
        let common_definers = ours.defined_by.intersection(&theirs.defined_by).count();
        let lesser_signs = [
            f32::from(ours.radical.is_some() && ours.radical == theirs.radical),
            f32::from(ours.defined_by.contains(&second.character)),
            f32::from(theirs.defined_by.contains(&first.character)),
            common_shares.sum(),
            damped(common_definers as f32),
        ];
        let mut values = ours.likeness(theirs).to_vec();
        values.extend(lesser_signs.map(|sign| sign / 2.0));
        values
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
        // The counts of examples alternate between the first place and the last.
        let examples_in = |place: usize| {
            counts.examples.map(|by_length| {
                let in_place = by_length[place..].iter().step_by(2);
                in_place.copied().fold(0, u16::saturating_add)
            })
        };
        let senses = counts.senses.map(f32::from);
        let is_neutral = self.pronounced.is_some_and(|(_, tone)| tone == NEUTRAL);

        let mut values = Vec::with_capacity(GRAMMAR_LEN);
        values.extend(shares(counts.senses));
        values.extend(shares(examples_in(self.place)));
        values.extend(shares(examples_in(1 - self.place)).map(|share| share / 2.0));
        values.extend(senses[..CLASSES].iter().copied().map(damped));
        values.push(f32::from(self.known.verbal_glosses) / 100.0);
        values.push(damped(senses.iter().sum()));
        values.push(is_neutral.into());
        values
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
