//! What the tagger's trees can ask about a token: Lin's features, and what the lexicon and the
//! spelling say about it and its neighbours.

use lexometry_language::{beginning, ending, fold};

use super::{
    LinFeatures, TagLexicon,
    lexicon::Counts,
    lin::{self, NOTHING, Token},
    spelling::shape,
};
use crate::{symbols::Symbols, table::Value};

/// A tag with a smaller share of a word's tokens than this is left out of its possible tags.
const MIN_SHARE: f64 = 0.05;
/// The most characters that are dropped from a word's end to find a known stem.
const MAX_SUFFIX: usize = 4;
/// The fewest characters of a stem.
const MIN_STEM: usize = 3;

/// A fact about a word type.
#[derive(Debug, Clone, Copy)]
enum Fact {
    UsualTag,
    UsualShare,
    FoldedTag,
    PossibleTags,
    Frequency,
    Guess,
    GuessShare,
    StemTag,
    Shape,
    Ending1,
    Ending2,
    Ending3,
    Beginning,
    Length,
}

const FACTS: usize = Fact::Length as usize + 1;

/// The features beyond Lin's: a fact about the word at an offset.
const MORE_FEATURES: [(&str, Fact, isize); 18] = [
    ("shape", Fact::Shape, 0),
    ("previous shape", Fact::Shape, -1),
    ("next shape", Fact::Shape, 1),
    ("next word's set of possible tags", Fact::PossibleTags, 1),
    ("usual tag", Fact::UsualTag, 0),
    ("share of the usual tag", Fact::UsualShare, 0),
    ("usual tag in any case", Fact::FoldedTag, 0),
    ("set of possible tags", Fact::PossibleTags, 0),
    ("frequency", Fact::Frequency, 0),
    ("tag of like endings", Fact::Guess, 0),
    ("share of the tag of like endings", Fact::GuessShare, 0),
    ("tag of the stem", Fact::StemTag, 0),
    ("last letter", Fact::Ending1, 0),
    ("two-letter ending", Fact::Ending2, 0),
    ("three-letter ending", Fact::Ending3, 0),
    ("two-letter beginning", Fact::Beginning, 0),
    ("length", Fact::Length, 0),
    ("next word's two-letter ending", Fact::Ending2, 1),
];

pub(super) const FEATURES: usize = lin::FEATURES.len() + MORE_FEATURES.len();
/// How many of the first features a word's own tree may ask about. What the lexicon says about the
/// word itself could only tell that tree which part of the treebank it is in.
pub(super) const CONTEXT_FEATURES: usize = lin::FEATURES.len() + 4;

/// The name of each feature.
pub(super) fn names() -> impl Iterator<Item = &'static str> {
    lin::FEATURES
        .iter()
        .map(|feature| feature.0)
        .chain(MORE_FEATURES.iter().map(|feature| feature.0))
}

/// What is known of a written word before its context is seen.
#[derive(Debug, Clone)]
pub(super) struct Entry {
    /// The word with its usual tag.
    pub token: Token,
    facts: [Value; FACTS],
}

impl Entry {
    pub fn new(word: &str, lexicon: &TagLexicon, symbols: &mut Symbols) -> Self {
        let folded = fold(word);
        let (any_case, guess) = (lexicon.folded(&folded), lexicon.guess(word));
        let counts = lexicon.written(word).or(any_case);
        let usual =
            |counts: Option<&Counts>| counts.map_or("", |counts| lexicon.name(counts.usual()));
        let length = folded.chars().count();
        let stem = known_stem(&folded, lexicon);

        let tag = LinFeatures::new().tag(usual(counts.or(Some(guess))), symbols);
        let token = Token {
            word: symbols.add(&folded),
            tag,
        };
        let mut category = |name: &str| Value::Category(symbols.add(name));
        // In the order of `Fact`.
        let facts = [
            category(usual(counts)),
            Value::Number(counts.map_or(f64::NAN, Counts::share)),
            category(usual(any_case)),
            category(&any_case.map_or(String::new(), |counts| possible_tags(counts, lexicon))),
            Value::Number(lexicon.written(word).map_or(0, Counts::total) as f64),
            category(usual(Some(guess))),
            Value::Number(guess.share()),
            category(usual(stem)),
            category(shape(word)),
            category(ending(&folded, 1)),
            category(ending(&folded, 2)),
            category(ending(&folded, 3)),
            category(beginning(&folded, 2)),
            Value::Number(length as f64),
        ];
        Self { token, facts }
    }
}

/// The tags of a word's last part after a hyphen, or else of its longest known beginning.
fn known_stem<'a>(folded: &str, lexicon: &'a TagLexicon) -> Option<&'a Counts> {
    if let Some((_, last_part)) = folded.rsplit_once('-')
        && let Some(counts) = lexicon.folded(last_part)
    {
        return Some(counts);
    }
    let mut lens = (MIN_STEM..folded.chars().count()).rev().take(MAX_SUFFIX);
    lens.find_map(|len| lexicon.folded(beginning(folded, len)))
}

/// A word's tags, but for the very rare ones, as one name such as `NOUN/VERB`.
fn possible_tags(counts: &Counts, lexicon: &TagLexicon) -> String {
    let least = MIN_SHARE * counts.total() as f64;
    let likely = counts
        .tags
        .iter()
        .filter(|&&(_, count)| f64::from(count) >= least);
    let mut tags: Vec<&str> = likely.map(|&(tag, _)| lexicon.name(tag)).collect();
    tags.sort_unstable();
    tags.join("/")
}

/// A sentence that is being tagged from left to right.
#[derive(Default)]
pub(super) struct Sentence<'a> {
    entries: Vec<&'a Entry>,
    /// With the tags that are decided, and after those the usual ones.
    pub tokens: Vec<Token>,
}

impl<'a> Sentence<'a> {
    /// Turns to a sentence of these words.
    pub fn start(&mut self, entries: impl Iterator<Item = &'a Entry>) {
        self.entries.clear();
        self.entries.extend(entries);
        self.tokens.clear();
        self.tokens
            .extend(self.entries.iter().map(|entry| entry.token));
    }

    /// The value of a feature, by its place in [`names`], for the token at `place`.
    pub fn value(&self, feature: usize, place: usize) -> Value {
        let Some(more) = feature.checked_sub(lin::FEATURES.len()) else {
            return lin::FEATURES[feature].1.value(&self.tokens, place);
        };
        let (_, fact, offset) = MORE_FEATURES[more];
        let entry = self.entries.get(place.wrapping_add_signed(offset));
        entry.map_or(Value::Category(NOTHING), |entry| entry.facts[fact as usize])
    }
}
