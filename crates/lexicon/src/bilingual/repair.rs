//! Zhou, Liu and Yu's two remedies (§2.1): for words with no translation, and for partial matches.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};
use lexometry_alignment::sides::{SOURCE, TARGET, both};
use lexometry_corpus_index::{Position, Span};
use lexometry_language::WordKind;

use super::matches::{Matches, Owners, hull, units};
use crate::evidence::{MAX_LEN, Parallel, Side, Units, WORDS};

/// How often a function word, and a content word, must occur to be said to have no translation.
const MIN_FUNCTION_WORD_EVIDENCE: usize = 10;
const MIN_CONTENT_WORD_EVIDENCE: usize = 100;
/// A word has no translation if less than this share of its occurrences is matched at all.
const MIN_MATCHED: f64 = 0.05;
/// A function word that is this share of the text is often linked by chance. It has a translation
/// only if one partner takes [`MIN_USUAL`] of its occurrences.
const VERY_FREQUENT: f64 = 0.005;
const MIN_USUAL: f64 = 0.3;
/// How often a content word must stand beside a match to join it.
const MOSTLY: f64 = 0.5;
/// How often a function word must follow a span in one match, and may in its others, to join it.
const NEARLY_ALWAYS: f64 = 0.8;
const SELDOM: f64 = 0.3;
/// How often a content word, and an ending, must be seen beside a match to join it.
const MIN_BESIDE: u32 = 2;
const MIN_ENDINGS: u32 = 3;
/// Each round widens a match by one word.
const ROUNDS: usize = 3;

/// Finds each side's words that have no translation, commonest first, and drops their matches.
pub(super) fn drop_untranslated(parallel: &Parallel, matches: &mut Matches) -> [Vec<String>; 2] {
    let units = units(parallel, matches);
    let untranslated =
        both(|side| untranslated_words(&parallel.sides[side], side, matches, &units[1 - side]));
    let sets: [HashSet<&str>; 2] = untranslated
        .each_ref()
        .map(|words| words.iter().map(String::as_str).collect());
    for (pair, row) in matches.iter_mut().enumerate() {
        let is_untranslated = |side: usize, at: usize| {
            sets[side].contains(units[side].text(units[side].rows[pair][at].id))
        };
        let kept = (0..row.len())
            .filter(|&at| !is_untranslated(SOURCE, at) && !is_untranslated(TARGET, at));
        *row = kept.map(|at| row[at]).collect();
    }
    untranslated
}

/// One side's words that have no translation, given the texts of the matches opposite.
fn untranslated_words(
    text: &Side,
    side: usize,
    matches: &Matches,
    opposite: &Units,
) -> Vec<String> {
    let words = text.words(WORDS);
    let mut usages = vec![Usage::default(); words.texts.len()];
    for (pair, row) in words.rows.iter().enumerate() {
        let owners = Owners::new(text.segments[pair], &matches[pair], side);
        for word in row {
            let usage = &mut usages[word.id as usize];
            usage.frequency += 1;
            usage.is_content |= text.has_content(word.span);
            if let Some(at) = owners.of(word.span.start) {
                usage.partners.push(opposite.rows[pair][at].id);
            }
        }
    }
    let tokens = words.rows.items().len();
    let mut found = Vec::new();
    for (mut usage, word) in usages.into_iter().zip(words.texts) {
        if usage.lacks_translation(tokens) {
            found.push((Reverse(usage.frequency), word));
        }
    }
    found.sort_unstable();
    found.into_iter().map(|(_, word)| word).collect()
}

/// What each occurrence of a word is matched with.
#[derive(Clone, Default)]
struct Usage {
    is_content: bool,
    frequency: usize,
    /// The text opposite each occurrence that is matched at all.
    partners: Vec<u32>,
}

impl Usage {
    fn lacks_translation(&mut self, tokens: usize) -> bool {
        let min_evidence = if self.is_content {
            MIN_CONTENT_WORD_EVIDENCE
        } else {
            MIN_FUNCTION_WORD_EVIDENCE
        };
        if self.frequency < min_evidence {
            return false;
        }
        let share = |count: usize, of: usize| count as f64 / of as f64;
        self.partners.sort_unstable();
        let repeats = self.partners.chunk_by(PartialEq::eq);
        let usual = repeats.map(<[_]>::len).max().unwrap_or(0);
        let is_filler = !self.is_content
            && share(self.frequency, tokens) >= VERY_FREQUENT
            && share(usual, self.frequency) < MIN_USUAL;
        is_filler || share(self.partners.len(), self.frequency) < MIN_MATCHED
    }
}

/// Widens partial matches. If most occurrences of a match have the same unmatched content word
/// beside them, as *clipboard*–ボード has クリップ, that word belongs to it. So does a function word
/// that is attached to nearly all, and that the span mostly lacks in its other matches: *length* is
/// 長さ, where *long* is 長い.
pub(super) fn widen(parallel: &Parallel, matches: &mut Matches) {
    for _ in 0..ROUNDS {
        let units = units(parallel, matches);
        let widenings = both(|side| widenings(parallel, matches, &units, side));
        if widenings.iter().all(Vec::is_empty) {
            break;
        }
        for (side, widenings) in widenings.into_iter().enumerate() {
            let mut taken = HashSet::default();
            for widening in widenings {
                let Widening {
                    pair, at, position, ..
                } = widening;
                let row = &mut matches[pair];
                if row[at][side].len() < MAX_LEN && taken.insert(position) {
                    row[at][side] = hull(row[at][side], Span::at(position, 1));
                }
            }
        }
    }
}

/// An unmatched word next to a matched span.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Neighbour<'a> {
    word: &'a str,
    is_before: bool,
    is_content: bool,
}

/// The neighbour at `position` of the match `at` of a pair.
struct Widening<'a> {
    pair: usize,
    at: usize,
    position: Position,
    /// The texts of the match: this side's, then the other's.
    ids: [u32; 2],
    neighbour: Neighbour<'a>,
}

/// The neighbours on one side that belong to their matches. A word between two matches comes first
/// for the one that has it most often.
fn widenings<'a>(
    parallel: &'a Parallel,
    matches: &Matches,
    units: &[Units; 2],
    side: usize,
) -> Vec<Widening<'a>> {
    let (mut counts, mut widenings) = (Counts::default(), Vec::new());
    for (pair, row) in matches.iter().enumerate() {
        let owners = Owners::new(parallel.sides[side].segments[pair], row, side);
        for (at, spans) in row.iter().enumerate() {
            let ids = [side, 1 - side].map(|side| units[side].rows[pair][at].id);
            *counts.matches.entry(ids).or_default() += 1;
            *counts.spans.entry(ids[0]).or_default() += 1;
            let neighbours = neighbours(&parallel.sides[side], pair, spans[side]);
            for (neighbour, position) in neighbours.filter(|it| owners.of(it.1).is_none()) {
                *counts.beside_match.entry((ids, neighbour)).or_default() += 1;
                *counts.beside_span.entry((ids[0], neighbour)).or_default() += 1;
                widenings.push(Widening {
                    pair,
                    at,
                    position,
                    ids,
                    neighbour,
                });
            }
        }
    }
    widenings.retain(|it| counts.belongs(it.ids, it.neighbour));
    widenings.sort_by_cached_key(|it| Reverse(counts.beside_match[&(it.ids, it.neighbour)]));
    widenings
}

/// The words that could widen a span: content words, and function words attached to its end.
fn neighbours(
    side: &Side,
    pair: usize,
    span: Span,
) -> impl Iterator<Item = (Neighbour<'_>, Position)> {
    let before = (span.start > side.segments[pair].start).then(|| span.start - 1);
    let after = (span.end < side.segments[pair].end).then_some(span.end);
    before.into_iter().chain(after).filter_map(move |at| {
        let is_before = at < span.start;
        let is_content = side.kind(at) == WordKind::Content;
        let is_ending = side.kind(at) == WordKind::Function && !is_before && side.is_attached(at);
        if !is_content && !is_ending {
            return None;
        }
        let word = side.lemma(at);
        Some((
            Neighbour {
                word,
                is_before,
                is_content,
            },
            at,
        ))
    })
}

/// How often each match, and each matched span of one side, occurs in all and beside each
/// neighbour.
#[derive(Default)]
struct Counts<'a> {
    matches: HashMap<[u32; 2], u32>,
    spans: HashMap<u32, u32>,
    beside_match: HashMap<([u32; 2], Neighbour<'a>), u32>,
    beside_span: HashMap<(u32, Neighbour<'a>), u32>,
}

impl Counts<'_> {
    fn belongs(&self, ids @ [span, _]: [u32; 2], neighbour: Neighbour) -> bool {
        let (beside, total) = (self.beside_match[&(ids, neighbour)], self.matches[&ids]);
        let share = f64::from(beside) / f64::from(total);
        if neighbour.is_content {
            return beside >= MIN_BESIDE && share > MOSTLY;
        }
        // Adding one makes a span that has no other matches fail.
        let elsewhere = || {
            f64::from(self.beside_span[&(span, neighbour)] - beside + 1)
                / f64::from(self.spans[&span] - total + 1)
        };
        beside >= MIN_ENDINGS && share >= NEARLY_ALWAYS && elsewhere() < SELDOM
    }
}
