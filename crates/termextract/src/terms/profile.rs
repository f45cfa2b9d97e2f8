//! What all of a word's occurrences, and those of words like it, say about it. This stands in for a
//! tagger.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};
use lexometry_association::FrequencyList;
use lexometry_corpus_index::{Span, WordId};
use lexometry_language::{Role, beginning, fold, inflection::Inflection, is_cjk};
use rayon::prelude::*;

use super::uses::{self, AFTER_SUBJECT, BEFORE_OBJECT, CLOSES, HABITS, OPENS, Uses, VERBAL};
use crate::words::{MIN_JOB, Words};

/// The rate of a word that the reference lacks.
const RAREST: f64 = 30e-9;
/// Words that share this many first letters are a family.
const STEM_LETTERS: usize = 6;
/// A rare word borrows its habits from words with the same last letters, which count as this many
/// occurrences.
const ENDING_LETTERS: usize = 3;
const ENDING_WEIGHT: f32 = 2.0;

/// What is assumed of an ending before any word with it is seen.
const UNSEEN_ENDING: Ending = Ending {
    words: 1.0,
    habits: [0.3, 0.3, 0.15, 0.1, 0.1],
};
/// A word with fewer letters is odd, and one with more counts as no longer.
const MIN_LETTERS: usize = 3;
const MAX_LETTERS: usize = 12;
/// How many letters a Chinese, Japanese or Korean character is worth.
const CJK_LETTERS: usize = 3;
/// The fewest letters in each part of a compound that is written as one word.
const MIN_PART: usize = 4;
/// Keeps a share finite when there is nothing to count.
const SMOOTHING: f32 = 0.1;

/// Flags are 1 or 0, and frequencies are natural logarithms.
#[derive(Clone, Copy, Debug)]
pub(super) struct Profile {
    pub frequency: f32,
    pub family_frequency: f32,
    /// log₁₀ of the rate here over the rate in the reference.
    pub specificity: f32,
    pub family_specificity: f32,
    /// The share of occurrences after a determiner or preposition.
    pub opens: f32,
    /// The share before punctuation, a linking word or a postposition.
    pub closes: f32,
    /// The share after a pronoun or auxiliary, or before a determiner or preposition.
    pub verbal: f32,
    /// The share that are capitalised inside a sentence, acronyms aside.
    pub capitalised: f32,
    /// The share in lines of figures and symbols.
    pub clutter: f32,
    /// The share that recur nearby.
    pub burstiness: f32,
    /// The logarithm of the length in letters.
    pub length: f32,
    pub general: f32,
    pub unlisted: f32,
    /// Whether the text has it both with and without a final *s*.
    pub has_plural: f32,
    /// Whether it has a digit or symbol, or under three letters.
    pub odd: f32,
    pub hyphen: f32,
    pub acronym: f32,
    /// The shares after a subject or auxiliary, and before a determiner.
    pub after_subject: f32,
    pub before_object: f32,
    /// Whether it has the stem of a general or common word.
    pub common: f32,
    /// Whether it is two words of the text, written as one.
    pub compound: f32,
    /// Whether it is no word of the language: the reference has neither it nor its parts, or it
    /// is a symbol with Latin and Greek letters.
    pub foreign: f32,
    /// The share that are code.
    pub code: f32,
}

/// A profile for each id.
pub(super) fn profiles(
    words: &Words,
    sentences: &[Span],
    inflection: &Inflection,
    reference: Option<&FrequencyList>,
) -> Vec<Profile> {
    let uses = uses::count(words, sentences);
    let vocabulary = words.view.vocabulary().iter();
    let forms: Vec<_> = vocabulary.map(|(_, word)| fold(word)).collect();
    let rate = |form: &str| reference.map_or(1.0, |list| reference_rate(list, form));
    let rates: Vec<f64> = forms.iter().map(|form| rate(form)).collect();
    let word = |id: usize| Word {
        form: &forms[id],
        role: words.role(WordId(id as u32)),
        uses: &uses[id],
        rate: rates[id],
    };
    let common = words.filter.words_with(Role::GENERAL.with(Role::COMMON));
    let mut relatives = Relatives {
        common: common.map(|word| inflection.stem(word)).collect(),
        tokens: token_count(sentences),
        ..Relatives::default()
    };
    for word in (0..forms.len()).map(word) {
        if word.uses.tokens > 0 && word.role.is_content() {
            relatives.add(word);
        }
    }
    let ids = (0..forms.len()).into_par_iter().with_min_len(MIN_JOB);
    ids.map(|id| Profile::new(word(id), &relatives, inflection, reference))
        .collect()
}

/// The number of tokens in some sentences, and at least 1.
pub(super) fn token_count(sentences: &[Span]) -> f64 {
    sentences
        .iter()
        .map(|sentence| sentence.len() as f64)
        .sum::<f64>()
        .max(1.0)
}

/// What is known of one word by itself.
#[derive(Clone, Copy)]
struct Word<'a> {
    /// Folded.
    form: &'a str,
    role: Role,
    uses: &'a Uses,
    /// Its rate in the reference.
    rate: f64,
}

/// The content words of a text, pooled by their spelling.
#[derive(Default)]
struct Relatives<'a> {
    endings: HashMap<&'a str, Ending>,
    /// By stem.
    families: HashMap<&'a str, Family>,
    /// By singular: whether it occurs without a final *s*, and with one.
    numbers: HashMap<&'a str, [bool; 2]>,
    /// The Snowball stems of the filter's general and common words.
    common: HashSet<Cow<'a, str>>,
    /// The length of the text.
    tokens: f64,
}

/// The words with one ending, and the sum of their shares of each habit.
#[derive(Clone, Copy)]
struct Ending {
    words: f32,
    habits: [f32; HABITS],
}

/// The tokens of the words with one stem, and the sum of their rates in the reference.
#[derive(Clone, Copy, Default)]
struct Family {
    tokens: f64,
    rate: f64,
}

impl<'a> Relatives<'a> {
    fn add(
        &mut self,
        Word {
            form, uses, rate, ..
        }: Word<'a>,
    ) {
        let ending = self.endings.entry(ending(form)).or_insert(UNSEEN_ENDING);
        ending.words += 1.0;
        for (sum, count) in ending.habits.iter_mut().zip(uses.habits) {
            *sum += count as f32 / uses.tokens as f32;
        }
        let family = self.families.entry(stem(form)).or_default();
        family.tokens += f64::from(uses.tokens);
        family.rate += rate;
        let numbers = self.numbers.entry(singular(form)).or_default();
        numbers[usize::from(form.ends_with('s'))] = true;
    }
}

impl Profile {
    fn new(
        word: Word,
        relatives: &Relatives,
        inflection: &Inflection,
        reference: Option<&FrequencyList>,
    ) -> Self {
        let Word { form, uses, .. } = word;
        let seen = uses.tokens.max(1) as f32;
        let ending = relatives
            .endings
            .get(ending(form))
            .unwrap_or(&UNSEEN_ENDING);
        let habit = |kind: usize| {
            let borrowed = ENDING_WEIGHT * ending.habits[kind] / ending.words;
            (uses.habits[kind] as f32 + borrowed) / (seen + ENDING_WEIGHT)
        };
        let alone = Family {
            tokens: seen.into(),
            rate: word.rate,
        };
        let family = *relatives.families.get(stem(form)).unwrap_or(&alone);
        let specificity = |family: Family| match reference {
            Some(_) => (family.tokens / relatives.tokens / family.rate).log10() as f32,
            None => 0.0,
        };
        let letters = letters(form);
        let is_known = |list: &FrequencyList| {
            let is_listed = |word: &str| list.frequency(word) > 0;
            form.split('-')
                .all(|part| is_listed(part) || is_compound(part, is_listed))
        };
        let is_in_text = |word: &str| relatives.numbers.contains_key(singular(word));
        Self {
            frequency: seen.ln(),
            family_frequency: family.tokens.ln() as f32,
            specificity: specificity(alone),
            family_specificity: specificity(family),
            opens: habit(OPENS),
            closes: habit(CLOSES),
            verbal: habit(VERBAL),
            capitalised: uses.capitalised as f32 / (uses.inside_sentence as f32 + SMOOTHING),
            clutter: uses.cluttered as f32 / seen,
            burstiness: uses.recurring as f32 / seen,
            length: (letters.clamp(1, MAX_LETTERS) as f32).ln(),
            general: word.role.is(Role::GENERAL).into(),
            unlisted: reference
                .is_some_and(|list| list.frequency(form) == 0)
                .into(),
            has_plural: (relatives.numbers.get(singular(form)) == Some(&[true; 2])).into(),
            odd: (letters < MIN_LETTERS || !form.chars().all(is_plain)).into(),
            hyphen: form.contains('-').into(),
            acronym: (uses.acronym > uses.tokens / 2).into(),
            code: uses.code as f32 / seen,
            after_subject: habit(AFTER_SUBJECT),
            before_object: habit(BEFORE_OBJECT),
            common: relatives.common.contains(&inflection.stem(form)).into(),
            compound: (!form.contains('-') && is_compound(form, is_in_text)).into(),
            foreign: (mixes_scripts(form) || !reference.is_none_or(is_known)).into(),
        }
    }
}

fn letters(word: &str) -> usize {
    let worth = |c| if is_cjk(c) { CJK_LETTERS } else { 1 };
    word.chars().map(worth).sum()
}

/// Whether a character is at home in an ordinary word. Beyond ASCII, that includes combining marks.
fn is_plain(c: char) -> bool {
    c.is_alphabetic() || "-'".contains(c) || (!c.is_ascii() && !c.is_numeric())
}

/// Whether a word is two others. Chinese and Japanese are in words already.
fn is_compound(word: &str, is_word: impl Fn(&str) -> bool) -> bool {
    let letters = word.chars().count();
    let cuts = word
        .char_indices()
        .take(letters.saturating_sub(MIN_PART - 1))
        .skip(MIN_PART);
    let mut parts = cuts.map(|(at, _)| word.split_at(at));
    // A linking *s* may stand between them.
    parts.any(|(first, second)| is_word(second) && (is_word(first) || is_word(singular(first))))
}

/// Whether a word is a formula's symbol, such as *λr*.
fn mixes_scripts(word: &str) -> bool {
    word.contains(|c: char| c.is_ascii_alphabetic()) && word.contains(|c| ('Ͱ'..='Ͽ').contains(&c))
}

fn singular(word: &str) -> &str {
    word.strip_suffix('s').unwrap_or(word)
}

fn stem(word: &str) -> &str {
    beginning(singular(word), STEM_LETTERS)
}

fn ending(word: &str) -> &str {
    lexometry_language::ending(word, ENDING_LETTERS)
}

/// A hyphenated word that the reference lacks is taken to be a tenth as common as its rarest part.
fn reference_rate(reference: &FrequencyList, word: &str) -> f64 {
    let rate = |word: &str| reference.frequency(word) as f64 / reference.total() as f64;
    // A small reference cannot tell that a word is rarer than half an occurrence in it.
    let floor = RAREST.max(0.5 / reference.total() as f64);
    let from_parts = || word.split('-').map(rate).fold(1.0, f64::min) / 10.0;
    floor.max(if rate(word) == 0.0 && word.contains('-') {
        from_parts()
    } else {
        rate(word)
    })
}
