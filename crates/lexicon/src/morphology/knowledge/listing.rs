//! What a word's own entries give away about its structure.

use lexometry_corpus_index::is_han;
use serde::{Deserialize, Serialize};

use super::{Entries, Knowledge, content_words, definitions, glosses, shares};
use crate::{
    Entry,
    morphology::{Word, syllable::Syllable},
};

/// The number of cues in a listing.
pub(in crate::morphology) const CUES: usize = 42;

#[derive(Serialize, Deserialize)]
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
            syllables: readings.find_map(|it| Syllable::parse_two(it)),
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
fn chinese_cues([first, second]: Word, own: &[&Entry], knowledge: &Knowledge) -> Vec<f32> {
    let definition = definitions(own).next().unwrap_or_default();
    let chars: Vec<char> = definition.chars().filter(|&c| is_han(c)).collect();
    let (head, tail) = (
        &chars[..chars.len().min(2)],
        &chars[chars.len().saturating_sub(2)..],
    );
    let (before, after) = definition.rsplit_once('的').unwrap_or_default();
    let places = definition.find(first).zip(definition.rfind(second));
    let between = places
        .and_then(|(start, end)| definition.get(start..end))
        .unwrap_or_default();
    let flags = [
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
    ];
    let mut cues = flags.map(f32::from).to_vec();
    for end in [head, tail] {
        let shares = end
            .iter()
            .map(|&c| shares(knowledge.character(c).total.senses));
        cues.extend((0..3).map(|class| shares.clone().map(|it| it[class] / 2.0).sum::<f32>()));
    }
    // Whether the definition ends with something like the first character, or like the second.
    for part in [first, second].map(|c| knowledge.character(c)) {
        cues.push(
            tail.iter()
                .map(|&c| part.likeness(knowledge.character(c))[0])
                .fold(0.0, f32::max),
        );
    }
    cues
}

/// A gloss shows the word's part of speech, and which of the characters it means the same as.
fn english_cues(word: Word, own: &[&Entry], entries: &Entries) -> [f32; 13] {
    const PARTICLES: [&str; 12] = [
        "up", "out", "off", "down", "away", "back", "into", "in", "open", "through", "over", "to",
    ];
    let glosses: Vec<&str> = glosses(own).collect();
    let share = |test: &dyn Fn(&str) -> bool| {
        glosses.iter().filter(|gloss| test(gloss)).count() as f32 / glosses.len().max(1) as f32
    };
    let after_verb = |gloss: &str, words: &[&str]| {
        gloss.starts_with("to ") && gloss.split(' ').skip(2).any(|word| words.contains(&word))
    };
    let ends_with = |gloss: &str, endings: &[&str]| endings.iter().any(|it| gloss.ends_with(it));
    let [first, second] = word.map(|c| {
        let own = entries.characters.get(&c).map_or(&[][..], Vec::as_slice);
        super::glosses(own)
            .flat_map(content_words)
            .collect::<Vec<_>>()
    });
    let begins_like = |part: &[&str]| {
        share(&|gloss| {
            content_words(gloss)
                .next()
                .is_some_and(|it| part.contains(&it))
        })
    };
    let goes_on_like =
        |part: &[&str]| share(&|gloss| content_words(gloss).skip(1).any(|it| part.contains(&it)));
    [
        f32::from(!glosses.is_empty()),
        share(&|gloss| gloss.starts_with("to ")),
        share(&|gloss| after_verb(gloss, &PARTICLES)),
        share(&|gloss| after_verb(gloss, &["a", "an", "the", "one's", "sb's"])),
        share(&|gloss| gloss.contains(" and ")),
        share(&|gloss| ends_with(gloss, &["ly"])),
        share(&|gloss| {
            ends_with(
                gloss,
                &["ed", "ous", "ful", "ive", "ant", "less", "ble", "ic"],
            )
        }),
        share(&|gloss| !gloss.trim_start_matches("to ").contains(' ')),
        f32::from(
            own.iter()
                .flat_map(|entry| &entry.features)
                .any(|it| it.starts_with("CL:")),
        ),
        begins_like(&first),
        begins_like(&second),
        goes_on_like(&first),
        goes_on_like(&second),
    ]
}
