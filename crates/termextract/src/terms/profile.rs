//! What all of a word's occurrences, and those of words like it, say about it. This stands in for a
//! tagger.

use foldhash::HashMap;
use lexometry_association::FrequencyList;
use lexometry_corpus_index::{Case, Position, WordId, fold, is_cjk};
use rayon::prelude::*;

use super::candidates::Candidates;
use crate::Role;

/// The rate of a word that the reference lacks.
const RAREST: f64 = 30e-9;
/// A word recurs if it was last seen within this many tokens.
const NEARBY: u32 = 200;
/// Words that share this many first letters are a family.
const STEM_LETTERS: usize = 6;
/// A rare word borrows its habits from words with the same last letters, which count as this many
/// occurrences.
const ENDING_LETTERS: usize = 3;
const ENDING_WEIGHT: f32 = 2.0;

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
}

#[derive(Clone, Copy, Default)]
struct Counts {
    tokens: u32,
    /// Opening, closing and verbal uses.
    habits: [u32; 3],
    inside_sentence: u32,
    capitalised: u32,
    acronym: u32,
    cluttered: u32,
    recurring: u32,
    last_seen: u32,
}

/// A profile for each id.
pub(super) fn profiles(
    candidates: &Candidates,
    reference: Option<&FrequencyList>,
    tokens: f64,
) -> Vec<Profile> {
    let (words, counts) = (candidates.words, count(candidates));
    let forms: Vec<_> = words
        .view
        .vocabulary()
        .iter()
        .map(|(_, word)| fold(word))
        .collect();
    let rates: Vec<_> = forms
        .iter()
        .map(|word| reference.map_or(1.0, |list| reference_rate(list, word)))
        .collect();

    // For each ending: its number of words, and the sums of their habits. For each stem: its count
    // and rate.
    const UNSEEN_ENDING: (f32, [f32; 3]) = (1.0, [0.3, 0.3, 0.15]);
    let (mut endings, mut families, mut singulars) = (
        HashMap::default(),
        HashMap::<_, [f64; 2]>::default(),
        HashMap::<_, u8>::default(),
    );
    for (id, own) in counts
        .iter()
        .enumerate()
        .filter(|&(id, own)| own.tokens > 0 && words.role(WordId(id as u32)).is_content())
    {
        let (size, habits) = endings.entry(ending(&forms[id])).or_insert(UNSEEN_ENDING);
        *size += 1.0;
        habits
            .iter_mut()
            .zip(own.habits)
            .for_each(|(sum, count)| *sum += count as f32 / own.tokens as f32);
        let family = families.entry(stem(&forms[id])).or_default();
        *family = [family[0] + f64::from(own.tokens), family[1] + rates[id]];
        *singulars.entry(singular(&forms[id])).or_default() |=
            1 << u8::from(forms[id].ends_with('s'));
    }

    let profile = |(id, own): (usize, &Counts)| {
        let (word, seen) = (&*forms[id], own.tokens.max(1) as f32);
        let (size, habits) = endings.get(ending(word)).copied().unwrap_or(UNSEEN_ENDING);
        let habit = |kind: usize| {
            (own.habits[kind] as f32 + ENDING_WEIGHT * habits[kind] / size) / (seen + ENDING_WEIGHT)
        };
        let [family_count, family_rate] = families
            .get(stem(word))
            .copied()
            .unwrap_or([seen.into(), rates[id]]);
        let specificity = |count: f64, rate: f64| {
            if reference.is_some() {
                (count / tokens / rate).log10() as f32
            } else {
                0.0
            }
        };
        let letters: usize = word.chars().map(|c| if is_cjk(c) { 3 } else { 1 }).sum();
        let is_plain =
            |c: char| c.is_alphabetic() || "-'".contains(c) || !c.is_ascii() && !c.is_numeric();
        Profile {
            frequency: seen.ln(),
            family_frequency: family_count.ln() as f32,
            specificity: specificity(seen.into(), rates[id]),
            family_specificity: specificity(family_count, family_rate),
            opens: habit(0),
            closes: habit(1),
            verbal: habit(2),
            capitalised: own.capitalised as f32 / (own.inside_sentence as f32 + 0.1),
            clutter: own.cluttered as f32 / seen,
            burstiness: own.recurring as f32 / seen,
            length: (letters.clamp(1, 12) as f32).ln(),
            general: words.role(WordId(id as u32)).is(Role::GENERAL).into(),
            unlisted: reference
                .is_some_and(|list| list.frequency(word) == 0)
                .into(),
            has_plural: (singulars.get(singular(word)) == Some(&0b11)).into(),
            odd: (letters < 3 || !word.chars().all(is_plain)).into(),
            hyphen: word.contains('-').into(),
            acronym: (own.acronym > own.tokens / 2).into(),
        }
    };
    counts
        .par_iter()
        .enumerate()
        .with_min_len(1 << 11)
        .map(profile)
        .collect()
}

fn singular(word: &str) -> &str {
    word.strip_suffix('s').unwrap_or(word)
}

fn stem(word: &str) -> &str {
    let word = singular(word);
    &word[..word
        .char_indices()
        .nth(STEM_LETTERS)
        .map_or(word.len(), |(end, _)| end)]
}

fn ending(word: &str) -> &str {
    &word[word
        .char_indices()
        .nth_back(ENDING_LETTERS - 1)
        .map_or(0, |(start, _)| start)..]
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

fn count(candidates: &Candidates) -> Vec<Counts> {
    let (words, stream) = (candidates.words, candidates.words.view.stream());
    let written = words.view.case(Case::Written);
    // For each written form: whether it is capitalised, an acronym, and running text.
    let shape = |(_, word): (_, &str)| {
        let capitals = word.chars().filter(|c| c.is_uppercase()).count();
        let is_text = word.contains(char::is_lowercase) && word.len() > 1 || word.contains(is_cjk);
        [
            capitals == 1 && word.starts_with(char::is_uppercase),
            capitals > 1,
            is_text,
        ]
    };
    let (shapes, written): (Vec<_>, _) = (
        written.vocabulary().iter().map(shape).collect(),
        written.stream(),
    );
    let mut counts = vec![Counts::default(); words.view.vocabulary().len()];
    for &sentence in &candidates.sentences {
        let cluttered = written
            .ids(sentence)
            .filter(|id| shapes[id.index()][2])
            .count()
            * 5
            < sentence.len() * 3;
        let role = |at: Position| words.role(stream.id(at));
        for at in sentence.positions() {
            let (word, [capitalised, acronym, _]) = (
                &mut counts[stream.id(at).index()],
                shapes[written.id(at).index()],
            );
            let inside = at > sentence.start;
            let before = if inside {
                role(at - 1)
            } else {
                Role::PUNCTUATION
            };
            let after = if at + 1 < sentence.end {
                role(at + 1)
            } else {
                Role::PUNCTUATION
            };
            let closes = after.is(Role::PUNCTUATION.with(Role::LINKING).with(Role::FOLLOWER));
            let verbal = after.is(Role::INTRODUCER) && !closes
                || before.is(Role::PROHIBITED) && !before.is(Role::PUNCTUATION);
            let habits = [before.is(Role::INTRODUCER), closes, verbal];
            word.habits
                .iter_mut()
                .zip(habits)
                .for_each(|(count, holds)| *count += u32::from(holds));
            word.recurring += u32::from(word.tokens > 0 && at.0 - word.last_seen <= NEARBY);
            (word.tokens, word.last_seen) = (word.tokens + 1, at.0);
            word.inside_sentence += u32::from(inside);
            word.capitalised += u32::from(inside && capitalised);
            word.acronym += u32::from(acronym);
            word.cluttered += u32::from(cluttered);
        }
    }
    counts
}
