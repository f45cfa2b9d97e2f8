//! Zhou, Liu and Yu's two remedies (§2.1): for words with no translation, and for partial matches.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};
use lexometry_corpus_index::{Position, Span};

use super::{
    matches::{MAX_LEN, Matches, hull, owner, units},
    parallel::{Parallel, both},
    side::{Role, Side, Units},
};

/// How often a function word, and a content word, must occur to be said to have no translation.
const MIN_EVIDENCE: [usize; 2] = [10, 100];
/// A word has no translation if less than this share of its occurrences is matched at all.
const MIN_MATCHED: f64 = 0.05;
/// A function word that is this share of the text is often linked by chance. It has a translation
/// only if one partner takes [`MIN_USUAL`] of its occurrences.
const VERY_FREQUENT: f64 = 0.005;
const MIN_USUAL: f64 = 0.3;
/// How often a function word must follow a span in one match, and may in its others, to join it.
const NEARLY_ALWAYS: f64 = 0.8;
const SELDOM: f64 = 0.3;
/// Each round widens a match by one word.
const ROUNDS: usize = 3;

/// Finds each side's words that have no translation, commonest first, and drops their matches.
pub(super) fn drop_untranslated(parallel: &Parallel, matches: &mut Matches) -> [Vec<String>; 2] {
    let units = units(parallel, matches);
    let untranslated = both(|side| {
        let words = parallel.sides[side].words(|role| role != Role::Mark);
        let mut usages = vec![Usage::default(); words.texts.len()];
        for (pair, row) in words.rows.iter().enumerate() {
            for word in row {
                let usage = &mut usages[word.id as usize];
                usage.is_content |= parallel.sides[side].has_content(word.span);
                let owner = owner(&matches[pair], side, word.span.start);
                usage
                    .partners
                    .push(owner.map(|owner| units[1 - side].rows[pair][owner].id));
            }
        }
        let tokens = words.rows.iter().map(Vec::len).sum();
        let found = usages.into_iter().zip(words.texts);
        let found = found.map(|(usage, word)| (Reverse(usage.partners.len()), word, usage));
        let mut found: Vec<_> = found
            .filter_map(|(count, word, usage)| {
                usage.lacks_translation(tokens).then_some((count, word))
            })
            .collect();
        found.sort_unstable();
        found.into_iter().map(|(_, word)| word).collect::<Vec<_>>()
    });
    let sets = untranslated
        .each_ref()
        .map(|words| words.iter().collect::<HashSet<_>>());
    for (pair, row) in matches.iter_mut().enumerate() {
        let text =
            |side: usize, at: usize| &units[side].texts[units[side].rows[pair][at].id as usize];
        let mut keep = (0..).map(|at| (0..2).all(|side| !sets[side].contains(text(side, at))));
        row.retain(|_| keep.next() == Some(true));
    }
    untranslated
}

/// What each occurrence of a word is matched with.
#[derive(Clone, Default)]
struct Usage {
    is_content: bool,
    partners: Vec<Option<u32>>,
}

impl Usage {
    fn lacks_translation(mut self, tokens: usize) -> bool {
        let frequency = self.partners.len();
        let share = |count: usize, of: usize| count as f64 / of as f64;
        self.partners.retain(Option::is_some);
        self.partners.sort_unstable();
        let usual = self
            .partners
            .chunk_by(PartialEq::eq)
            .map(<[_]>::len)
            .max()
            .unwrap_or(0);
        let is_filler = !self.is_content
            && share(frequency, tokens) >= VERY_FREQUENT
            && share(usual, frequency) < MIN_USUAL;
        frequency >= MIN_EVIDENCE[usize::from(self.is_content)]
            && (is_filler || share(self.partners.len(), frequency) < MIN_MATCHED)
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
            for Widening {
                pair, at, position, ..
            } in widenings
            {
                let row = &mut matches[pair];
                if owner(row, side, position).is_none() && row[at][side].len() < MAX_LEN {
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
        for (at, spans) in row.iter().enumerate() {
            let ids = [side, 1 - side].map(|side| units[side].rows[pair][at].id);
            *counts.matches.entry(ids).or_default() += 1;
            *counts.spans.entry(ids[0]).or_default() += 1;
            let neighbours = neighbours(&parallel.sides[side], pair, spans[side]);
            for (neighbour, position) in neighbours.filter(|it| owner(row, side, it.1).is_none()) {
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
        let (role, is_before) = (side.role(at), at < span.start);
        let is_content = role == Role::Content;
        let is_ending = role == Role::Function && !is_before && side.is_attached(at);
        (is_content || is_ending).then(|| {
            (
                Neighbour {
                    word: side.lemma(at),
                    is_before,
                    is_content,
                },
                at,
            )
        })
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
            return beside >= 2 && share > 0.5;
        }
        // Adding one makes a span that has no other matches fail.
        let elsewhere = || {
            f64::from(self.beside_span[&(span, neighbour)] - beside + 1)
                / f64::from(self.spans[&span] - total + 1)
        };
        beside >= 3 && share >= NEARLY_ALWAYS && elsewhere() < SELDOM
    }
}
