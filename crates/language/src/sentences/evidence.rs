//! What a stretch of text shows about its own abbreviations and capitals.

use std::ops::Range;

use super::{
    passage::{Passage, WordToken},
    shape::Shape,
    stop::Stop,
};
use crate::without_marks;

/// The most letters in an abbreviation that is learned.
const LONGEST: usize = 10;
/// Kiss and Strunk's threshold, and their chance of a period after an abbreviation.
const MIN_SCORE: f64 = 0.3;
const PERIOD_AFTER_ABBREVIATION: f64 = 0.99;
/// Their test needs the usual chance of a period, which a short text would overstate.
const USUAL_PERIOD_RATE: f64 = 0.05;
/// A writer who begins this share of sentences in lower case does not care for capitals.
const CARELESS_SHARE: f64 = 0.03;

/// How one word is used.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Usage {
    tokens: u32,
    with_period: u32,
    /// Periods before a small letter, a comma or a number that is no year.
    periods_inside: u32,
    /// Periods at the end of a segment, or before a word that usually has no capital.
    periods_at_ends: u32,
    in_lower_case: u32,
    /// Capitals straight after another word.
    capitals_inside: u32,
}

impl Usage {
    fn without_period(self) -> u32 {
        self.tokens.saturating_sub(self.with_period)
    }

    /// Whether a capital marks this word as the first of a sentence.
    pub fn is_usually_lower(self) -> bool {
        self.in_lower_case > 0 && self.in_lower_case >= 5 * self.capitals_inside
    }

    /// Whether it is used as a whole word.
    pub fn stands_alone(self) -> bool {
        self.without_period() >= 2
    }
}

/// The usage of the words on either side of a period. It is kept from one stretch of text to the
/// next for its memory alone.
#[derive(Debug, Default)]
pub(super) struct Ledger {
    /// The row of each key. All other words share row 0, so that counting needs no branch.
    row_of_key: Vec<u32>,
    rows: Vec<Usage>,
    keys: Vec<u32>,
}

impl Ledger {
    fn clear(&mut self, key_count: usize) {
        if self.row_of_key.len() < key_count {
            self.row_of_key = vec![0; key_count];
        }
        for key in self.keys.drain(..) {
            self.row_of_key[key as usize] = 0;
        }
        self.rows = vec![Usage::default()];
    }

    fn watch(&mut self, key: u32) {
        if self.row_of_key[key as usize] == 0 {
            self.row_of_key[key as usize] = self.rows.len() as u32;
            self.rows.push(Usage::default());
            self.keys.push(key);
        }
    }

    #[inline]
    fn row(&mut self, key: u32) -> &mut Usage {
        &mut self.rows[self.row_of_key[key as usize] as usize]
    }

    /// Counts how the words are written. This visits every token, so each adds to one counter only.
    fn count<T: WordToken>(&mut self, passage: &Passage<T>, segments: &[Range<usize>]) {
        const KINDS: usize = 4;
        let (shapes, keys) = (passage.lexicon.shapes, passage.lexicon.keys);
        // Looking up and counting in two loops lets the cache misses of each overlap.
        let mut cells = Vec::with_capacity(segments.iter().map(Range::len).sum());
        for segment in segments {
            let mut follows_word = false;
            cells.extend(passage.tokens[segment.clone()].iter().map(|token| {
                let (shape, key) = (shapes[token.word()], keys[token.word()]);
                let is_capital_inside = (shape == Shape::Capital) & follows_word;
                let kind = u32::from(shape == Shape::Lower) + 2 * u32::from(is_capital_inside);
                follows_word = shape.is_word();
                self.row_of_key[key as usize] * KINDS as u32 + kind
            }));
        }
        let mut counts = vec![[0u32; KINDS]; self.rows.len()];
        for cell in cells {
            counts.as_flattened_mut()[cell as usize] += 1;
        }
        for (usage, [others, lower, capitals, _]) in self.rows.iter_mut().zip(counts) {
            usage.tokens = others + lower + capitals;
            (usage.in_lower_case, usage.capitals_inside) = (lower, capitals);
        }
    }
}

pub(super) struct Evidence<'a> {
    ledger: &'a mut Ledger,
    /// Whether sentences often begin in lower case.
    pub is_careless: bool,
    /// Whether numbers with a period stand inside sentences.
    pub has_ordinals: bool,
    /// Whether most sentences end with some other mark than the period.
    pub periods_are_rare: bool,
}

impl<'a> Evidence<'a> {
    pub fn gather<T: WordToken>(
        passage: &Passage<T>,
        segments: &[Range<usize>],
        stops: &[Stop],
        ledger: &'a mut Ledger,
    ) -> Self {
        let periods = || stops.iter().filter(|stop| stop.kind == Shape::Period);
        ledger.clear(passage.lexicon.keys.len());
        for stop in periods().filter(|stop| stop.next.is_some()) {
            let words = stop
                .before
                .into_iter()
                .chain(stop.next)
                .filter(|&at| passage.shape(at).is_word());
            words.for_each(|at| ledger.watch(passage.key(at)));
        }
        ledger.count(passage, segments);
        let full_stops = stops
            .iter()
            .filter(|stop| stop.kind == Shape::FullStop)
            .count();
        let mut evidence = Self {
            ledger,
            is_careless: false,
            has_ordinals: false,
            periods_are_rare: full_stops > periods().count(),
        };
        periods().for_each(|stop| evidence.count_period(passage, stop));
        evidence.judge_writer(passage, segments, stops);
        evidence
    }

    /// Notes whether the writer begins sentences with capitals, and writes ordinals with a period.
    fn judge_writer<T: WordToken>(
        &mut self,
        passage: &Passage<T>,
        segments: &[Range<usize>],
        stops: &[Stop],
    ) {
        let periods = stops.iter().filter(|stop| stop.kind == Shape::Period);
        let (mut lower_starts, mut starts) = (0, 0);
        let mut ordinals = 0;
        let mut count_start = |at: usize| {
            lower_starts += u32::from(passage.shape(at) == Shape::Lower);
            starts += 1;
        };
        segments
            .iter()
            .filter(|segment| !segment.is_empty())
            .for_each(|segment| count_start(segment.start));
        for (before, next) in periods.filter_map(|stop| stop.before.zip(stop.next)) {
            match passage.shape(before) {
                Shape::Number => ordinals += u32::from(passage.shape(next) == Shape::Lower),
                _ if self.usage(passage, before).stands_alone() => count_start(next),
                _ => {}
            }
        }
        self.is_careless = f64::from(lower_starts) > CARELESS_SHARE * f64::from(starts);
        self.has_ordinals = ordinals >= 2 && !self.is_careless;
    }

    fn count_period<T: WordToken>(&mut self, passage: &Passage<T>, stop: &Stop) {
        let is_inside = stop.next.is_some_and(|next| match passage.shape(next) {
            Shape::Lower | Shape::Comma | Shape::LocalStop => !stop.is_closed,
            Shape::Number => passage.word(next).len() != "1999".len(),
            _ => false,
        });
        let is_end = stop.next.is_none_or(|next| {
            passage.shape(next) == Shape::Capital && self.usage(passage, next).is_usually_lower()
        });
        if let Some(before) = stop.before {
            let usage = self.ledger.row(passage.key(before));
            usage.with_period += 1;
            usage.periods_inside += u32::from(is_inside);
            usage.periods_at_ends += u32::from(is_end);
        }
    }

    pub fn usage<T: WordToken>(&self, passage: &Passage<T>, at: usize) -> Usage {
        match self.ledger.row_of_key[passage.key(at) as usize] {
            0 => Usage::default(),
            row => self.ledger.rows[row as usize],
        }
    }

    /// Whether the text shows the word at `at` to be an abbreviation.
    pub fn is_abbreviation<T: WordToken>(&self, passage: &Passage<T>, at: usize) -> bool {
        let (usage, word) = (self.usage(passage, at), passage.word(at));
        if usage.without_period() * 2 > usage.with_period {
            return false;
        }
        let letters = word.chars().count();
        if letters > LONGEST || !word.chars().all(char::is_alphabetic) || passage.is_stop_word(at) {
            return false;
        }
        // Languages that put the verb last end most sentences with the same few short words. Only
        // what follows them tells them from abbreviations, and without capitals nothing does.
        if passage.shape(at) == Shape::Caseless {
            return self.periods_are_rare && letters <= 4 && usage.periods_at_ends == 0;
        }
        let seen_inside = usage.periods_inside > u32::from(self.is_careless);
        let never_ends = usage.with_period >= 2 && usage.periods_at_ends == 0;
        let mostly_inside =
            usage.periods_inside >= 2 && usage.periods_inside * 2 >= usage.with_period;
        mostly_inside
            || (seen_inside || never_ends) && punkt_score(usage, letters) >= MIN_SCORE
            || usage.without_period() == 0 && lacks_vowels(word)
    }
}

/// Kiss and Strunk's log-likelihood ratio for a word and the period, scaled down for long words and
/// for each occurrence without one.
fn punkt_score(usage: Usage, letters: usize) -> f64 {
    let (with, without) = (
        f64::from(usage.with_period),
        f64::from(usage.without_period()),
    );
    let log_likelihood = |rate: f64| with * rate.ln() + without * (1.0 - rate).ln();
    let ratio =
        2.0 * (log_likelihood(PERIOD_AFTER_ABBREVIATION) - log_likelihood(USUAL_PERIOD_RATE));
    ratio * (-(letters as f64)).exp() * (letters as f64).powf(-without)
}

/// Whether a word in the Latin, Greek or Cyrillic alphabet cannot be spoken, like `Mgr` and `χλμ`.
/// One in capitals is an acronym, which takes no period.
fn lacks_vowels(word: &str) -> bool {
    const VOWELS: &str = "aeiouyæœøıəαεηιουωаеиоуыэюяієъәөүұ";
    let is_consonant = |c: char| c < '\u{500}' && !VOWELS.contains(c);
    word.contains(char::is_lowercase)
        && without_marks(&word.to_lowercase())
            .chars()
            .all(is_consonant)
}
