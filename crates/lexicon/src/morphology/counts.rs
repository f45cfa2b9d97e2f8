//! The paper's features: how a character's senses and examples spread over the parts of speech.

use serde::{Deserialize, Serialize};

use super::syllable::Syllable;
use crate::{Dictionary, Entry, Sense};

/// The number of the paper's parts of speech.
pub(super) const PARTS: usize = 9;
/// The names of the paper's nine parts of speech, in its order.
const PARTS_OF_SPEECH: [&[&str]; PARTS] = [
    &["形", "a", "adj", "adjective"],
    &["名", "n", "noun"],
    &["動", "动", "v", "verb"],
    &["副", "d", "adv", "adverb"],
    &["助", "u", "aux", "auxiliary"],
    &["連", "连", "c", "conj", "conjunction"],
    &["代", "r", "pron", "pronoun"],
    &["介", "p", "prep", "preposition"],
    &["歎", "嘆", "叹", "e", "int", "interjection"],
];

/// The paper's feature vector *f* for one character (§5.2). Its parts of speech are adjective,
/// noun, verb, adverb, auxiliary, conjunction, pronoun, preposition and interjection, in that
/// order.
///
/// ```
/// use lexometry_corpus_index::Text;
/// use lexometry_lexicon::{CharacterCounts, Dictionary};
///
/// let table = "headword,reading,pos,examples\n好,hǎo,形,好東西;好朋友\n好,hào,動,好學\n";
/// let dictionary = Dictionary::parse(&Text::new("characters.csv", table))?;
/// let counts = CharacterCounts::pronounced(&dictionary, '好', "hao3");
/// assert_eq!(counts.examples[0], [0, 0, 2, 0, 0, 0]);
/// assert_eq!(CharacterCounts::unpronounced(&dictionary, '好').senses[..3], [1, 0, 1]);
/// # Ok::<(), lexometry_lexicon::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CharacterCounts {
    /// For each part of speech, the number of senses.
    pub senses: [u16; 9],
    /// For each part of speech, the examples in which the character comes first and those in which
    /// it comes last, among examples of two, then three, then four characters.
    pub examples: [[u16; 6]; 9],
}

impl CharacterCounts {
    /// The number of counts.
    pub(super) const LEN: usize = PARTS + PARTS * 6;

    /// *f*ₚ: the counts under one pronunciation, in pinyin (`hǎo` or `hao3`) or bopomofo. They are
    /// zero if the dictionary lacks it.
    pub fn pronounced(dictionary: &Dictionary, character: char, pronunciation: &str) -> Self {
        let wanted = Syllable::parse(pronunciation.trim());
        let fits = |entry: &&Entry| {
            entry
                .readings
                .iter()
                .any(|it| Syllable::parse(it) == wanted)
        };
        Self::of(
            character,
            dictionary
                .get(&character.to_string())
                .into_iter()
                .filter(fits),
        )
    }

    /// *f*ᵤₚ: the sums over all of a character's pronunciations.
    pub fn unpronounced(dictionary: &Dictionary, character: char) -> Self {
        Self::of(character, dictionary.get(&character.to_string()))
    }

    pub(super) fn of<'a>(character: char, entries: impl IntoIterator<Item = &'a Entry>) -> Self {
        let mut counts = Self::default();
        let add = |count: &mut u16, yes: bool| *count = count.saturating_add(yes.into());
        for sense in entries.into_iter().flat_map(|entry| &entry.senses) {
            let Some(part) = part_of_speech(sense) else {
                continue;
            };
            add(&mut counts.senses[part], true);
            for example in &sense.examples {
                if let len @ 2..=4 = example.chars().count() {
                    let slots = &mut counts.examples[part][2 * (len - 2)..];
                    add(&mut slots[0], example.starts_with(character));
                    add(&mut slots[1], example.ends_with(character));
                }
            }
        }
        counts
    }

    /// The counts in the order of the paper's equation 1.
    pub(super) fn values(&self) -> impl Iterator<Item = f32> {
        self.senses
            .iter()
            .chain(self.examples.as_flattened())
            .map(|&count| count.into())
    }
}

/// The place of a sense's part of speech among the nine.
pub(super) fn part_of_speech(sense: &Sense) -> Option<usize> {
    let tag = sense
        .part_of_speech
        .as_deref()?
        .trim_end_matches(['詞', '词', '.']);
    PARTS_OF_SPEECH
        .iter()
        .position(|names| names.iter().any(|name| name.eq_ignore_ascii_case(tag)))
}
