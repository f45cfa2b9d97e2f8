//! What a dictionary says about a word.

use lexometry_base::{Cell, Record, row};
use serde::{Deserialize, Serialize};

/// A word with one pronunciation. It has the fields of the CKIP and Behavior dictionaries (Hsu,
/// Chang and Su, §3.2); a source fills those that it has.
///
/// ```
/// use lexometry_lexicon::Entry;
///
/// let entry = Entry { variants: vec!["連絡".into()], ..Entry::new("聯絡") };
/// assert_eq!(entry.spellings().collect::<Vec<_>>(), ["聯絡", "連絡"]);
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    /// The word.
    pub headword: String,
    /// Its other spellings, such as the simplified one.
    pub variants: Vec<String>,
    /// Its pronunciation, in each notation that the source gives.
    pub readings: Vec<String>,
    /// Its part of speech, in the source's own tags.
    pub part_of_speech: Option<String>,
    /// The field that it belongs to.
    pub domain: Option<String>,
    /// How often it occurs.
    pub frequency: Option<u64>,
    /// Semantic features and usage labels.
    pub features: Vec<String>,
    /// The radical under which a Han character is listed.
    pub radical: Option<char>,
    /// Its meanings.
    pub senses: Vec<Sense>,
    /// Its equivalents in another language, without notes.
    pub translations: Vec<String>,
    /// Words of like meaning.
    pub synonyms: Vec<String>,
}

/// One meaning of an [`Entry`].
///
/// ```
/// let sense = lexometry_lexicon::Sense::new("to be fond of");
/// assert!(sense.examples.is_empty());
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sense {
    /// The definition or gloss, with its notes.
    pub definition: String,
    /// The part of speech in this meaning.
    pub part_of_speech: Option<String>,
    /// Words and sentences that show it.
    pub examples: Vec<String>,
}

impl Entry {
    /// An entry with only a headword.
    pub fn new(headword: impl Into<String>) -> Self {
        Self {
            headword: headword.into(),
            ..Self::default()
        }
    }

    /// The headword, then the variants.
    pub fn spellings(&self) -> impl Iterator<Item = &str> + Clone {
        std::iter::once(&self.headword)
            .chain(&self.variants)
            .map(String::as_str)
    }

    /// The definitions, then the translations that are not part of one.
    pub fn glosses(&self) -> impl Iterator<Item = &str> {
        let definitions = self.senses.iter().map(|sense| sense.definition.as_str());
        let is_new = |word: &&str| {
            !self
                .senses
                .iter()
                .any(|sense| sense.definition.contains(word))
        };
        definitions.chain(self.translations.iter().map(String::as_str).filter(is_new))
    }
}

/// Searches give references, so those are the rows.
impl Record for &Entry {
    const COLUMNS: &'static [&'static str] = &[
        "headword",
        "variants",
        "readings",
        "pos",
        "frequency",
        "glosses",
    ];

    fn cells(&self) -> impl AsRef<[Cell<'_>]> {
        let frequency = self.frequency.map(|count| count.to_string());
        row![
            &self.headword,
            self.variants.join("; "),
            self.readings.join("; "),
            self.part_of_speech.as_deref().unwrap_or_default(),
            frequency.unwrap_or_default(),
            self.glosses().collect::<Vec<_>>().join(" / "),
        ]
    }
}

impl Sense {
    /// A sense with only a definition.
    pub fn new(definition: impl Into<String>) -> Self {
        Self {
            definition: definition.into(),
            ..Self::default()
        }
    }
}
