//! What a word's own entries give away about its structure.

use lexometry_language::is_han;

use super::{Entries, Knowledge, content_words, definitions, glosses, shares};
use crate::{
    Entry,
    morphology::{Word, syllable::Syllable},
};

/// The number of cues in a listing.
pub(in crate::morphology) const CUES: usize = 42;

pub(in crate::morphology) struct Listing {
    pub syllables: Option<[Syllable; 2]>,
    /// How far each cue is present, from 0 to 255.
    pub(super) cues: Vec<u8>,
}

impl Listing {
    pub(super) fn new(
        word: Word,
        own: &[&Entry],
        entries: &Entries,
        knowledge: &Knowledge,
    ) -> Self {
        let cues = chinese_cues(word, own, knowledge)
            .into_iter()
            .chain(english_cues(word, own, entries))
            .chain([f32::from(entries.words.contains_key(&[word[1], word[0]]))]);
        let cues: Vec<u8> = cues.map(|cue| (cue * f32::from(u8::MAX)) as u8).collect();
        debug_assert_eq!(cues.len(), CUES);
        let mut readings = own.iter().flat_map(|entry| &entry.readings);
        Self {
            syllables: readings.find_map(|it| Syllable::parse_two(it).ok()),
            cues,
        }
    }

    /// How far each cue is present, from 0 to 1.
    pub fn cues(&self) -> impl Iterator<Item = f32> {
        self.cues
            .iter()
            .map(|&cue| f32::from(cue) / f32::from(u8::MAX))
    }
}

/// A definition often spells the structure out: 書桌 is 讀書用的桌子, and 父母 is 父親和母親.
fn chinese_cues(word: Word, own: &[&Entry], knowledge: &Knowledge) -> Vec<f32> {
    /// Adjective, noun and verb.
    const MAIN_CLASSES: usize = 3;
    let definition = definitions(own).next().unwrap_or_default();
    let chars: Vec<char> = definition.chars().filter(|&c| is_han(c)).collect();
    let (head, tail) = ends(&chars);
    let mut cues = wording(word, definition, &chars).map(f32::from).to_vec();
    // The parts of speech with which the definition begins, and those with which it ends.
    for end in [head, tail] {
        for class in 0..MAIN_CLASSES {
            let share = |&c: &char| shares(knowledge.character(c).total.senses)[class] / 2.0;
            cues.push(end.iter().map(share).sum());
        }
    }
    // Whether the definition ends with something like the first character, or like the second.
    for part in word.map(|c| knowledge.character(c)) {
        let likeness = |&c: &char| part.likeness(knowledge.character(c))[0];
        cues.push(tail.iter().map(likeness).fold(0.0, f32::max));
    }
    cues
}

/// The first two characters and the last two.
fn ends(chars: &[char]) -> (&[char], &[char]) {
    let len = chars.len().min(2);
    (&chars[..len], &chars[chars.len() - len..])
}

/// Where a definition, whose Han characters are `chars`, has the word's two, and how it joins them.
fn wording([first, second]: Word, definition: &str, chars: &[char]) -> [bool; 20] {
    let (head, tail) = ends(chars);
    let (before, after) = definition.rsplit_once('的').unwrap_or_default();
    let places = definition.find(first).zip(definition.rfind(second));
    let between = places
        .and_then(|(start, end)| definition.get(start..end))
        .unwrap_or_default();
    [
        !definition.is_empty(),
        head.contains(&first),
        head.contains(&second),
        tail.contains(&first),
        tail.contains(&second),
        chars.contains(&first),
        chars.contains(&second),
        !between.is_empty(),
        between.contains(['與', '和', '及', '、', '或', '而', '且']),
        between.contains('的'),
        (1..=4).contains(&after.chars().count()),
        before.contains(first),
        after.contains(second),
        definition.contains('、'),
        definition.contains(['與', '和', '及']),
        definition.contains('使'),
        definition.starts_with("形容")
            || definition.ends_with("樣子")
            || definition.ends_with('的'),
        definition.starts_with(['用', '以']),
        definition.contains(['名', '稱', '譯']),
        (1..=5).contains(&chars.len()),
    ]
}

const PARTICLES: &[&str] = &[
    "up", "out", "off", "down", "away", "back", "into", "in", "open", "through", "over", "to",
];
const DETERMINERS: &[&str] = &["a", "an", "the", "one's", "sb's"];
const ADJECTIVE_ENDINGS: &[&str] = &["ed", "ous", "ful", "ive", "ant", "less", "ble", "ic"];

/// A gloss shows the word's part of speech, and which of the characters it means the same as.
fn english_cues(word: Word, own: &[&Entry], entries: &Entries) -> [f32; 13] {
    let own_glosses: Vec<&str> = glosses(own).collect();
    let share = |test: &dyn Fn(&str) -> bool| {
        let passing = own_glosses.iter().filter(|gloss| test(gloss)).count();
        passing as f32 / own_glosses.len().max(1) as f32
    };
    let [first, second]: [Vec<&str>; 2] = word.map(|character| {
        let listed = entries.characters.get(&character);
        glosses(listed.map_or(&[], Vec::as_slice))
            .flat_map(content_words)
            .collect()
    });
    let begins_like = |gloss: &str, part: &[&str]| {
        content_words(gloss)
            .take(1)
            .any(|word| part.contains(&word))
    };
    let goes_on_like = |gloss: &str, part: &[&str]| {
        content_words(gloss)
            .skip(1)
            .any(|word| part.contains(&word))
    };
    let mut features = own.iter().flat_map(|entry| &entry.features);
    let has_classifier = features.any(|feature| feature.starts_with("CL:"));
    [
        f32::from(!own_glosses.is_empty()),
        share(&|gloss| gloss.starts_with("to ")),
        share(&|gloss| is_verb_with(gloss, PARTICLES)),
        share(&|gloss| is_verb_with(gloss, DETERMINERS)),
        share(&|gloss| gloss.contains(" and ")),
        share(&|gloss| gloss.ends_with("ly")),
        share(&|gloss| ADJECTIVE_ENDINGS.iter().any(|end| gloss.ends_with(end))),
        share(&|gloss| !gloss.trim_start_matches("to ").contains(' ')),
        f32::from(has_classifier),
        share(&|gloss| begins_like(gloss, &first)),
        share(&|gloss| begins_like(gloss, &second)),
        share(&|gloss| goes_on_like(gloss, &first)),
        share(&|gloss| goes_on_like(gloss, &second)),
    ]
}

/// Whether a gloss is "to" and a verb, with one of some words after it.
fn is_verb_with(gloss: &str, words: &[&str]) -> bool {
    gloss.starts_with("to ") && gloss.split(' ').skip(2).any(|word| words.contains(&word))
}
