//! Zhou, Liu and Yu's two remedies (§2.1): for words with no translation, and for partial matches.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};
use lexometry_corpus_index::{Position, Span};

use super::{
    matches::{MAX_LEN, Match, Matches, hull, owner, units},
    parallel::{Parallel, both},
    side::Role,
};

/// How often a word must occur before it can be said to have no translation.
const MIN_EVIDENCE: usize = 10;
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
                usage.partners.push(owner.map(|owner| units[1 - side].rows[pair][owner].id));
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
    let sets = untranslated.each_ref().map(|words| words.iter().collect::<HashSet<_>>());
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
        let usual = self.partners.chunk_by(PartialEq::eq).map(<[_]>::len).max().unwrap_or(0);
        let is_filler = !self.is_content
            && share(frequency, tokens) >= VERY_FREQUENT
            && share(usual, frequency) < MIN_USUAL;
        frequency >= MIN_EVIDENCE
            && (is_filler || share(self.partners.len(), frequency) < MIN_MATCHED)
    }
}

/// Widens partial matches. If most occurrences of a match have the same unmatched content word
/// beside them, as *clipboard*–ボード has クリップ, that word belongs to it. So does a function word
/// that is attached to nearly all, and that the span mostly lacks in its other matches: *height* is
/// 高さ, where *high* is 高い.
pub(super) fn widen(parallel: &Parallel, matches: &mut Matches) {
    for _ in 0..ROUNDS {
        let units = units(parallel, matches);
        let (mut counts, mut openings) = (Counts::default(), Vec::new());
        for (pair, row) in matches.iter().enumerate() {
            for at in 0..row.len() {
                let ids = units.each_ref().map(|units| units.rows[pair][at].id);
                *counts.matches.entry(ids).or_default() += 1;
                (0..2).for_each(|side| *counts.spans.entry((side, ids[side])).or_default() += 1);
                for (neighbour, word) in free_neighbours(parallel, pair, row, at) {
                    *counts.beside_match.entry((ids, neighbour)).or_default() += 1;
                    *counts.beside_span.entry((ids[neighbour.side], neighbour)).or_default() += 1;
                    openings.push((ids, neighbour, pair, at, word));
                }
            }
        }
        openings.retain(|&(ids, neighbour, ..)| counts.belongs(ids, neighbour));
        if openings.is_empty() {
            break;
        }
        // A word between two matches goes to the one that has it most often.
        openings.sort_by_cached_key(|&(ids, neighbour, ..)| {
            Reverse(counts.beside_match[&(ids, neighbour)])
        });
        for (_, Neighbour { side, .. }, pair, at, word) in openings {
            let row = &mut matches[pair];
            if owner(row, side, word).is_none() && row[at][side].len() < MAX_LEN {
                row[at][side] = hull(row[at][side], Span::at(word, 1));
            }
        }
    }
}

/// An unmatched word next to one side of a match.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Neighbour<'a> {
    word: &'a str,
    side: usize,
    is_before: bool,
    is_content: bool,
}

/// How often each match and each matched span occurs, in all and beside each neighbour.
#[derive(Default)]
struct Counts<'a> {
    matches: HashMap<[u32; 2], u32>,
    spans: HashMap<(usize, u32), u32>,
    beside_match: HashMap<([u32; 2], Neighbour<'a>), u32>,
    beside_span: HashMap<(u32, Neighbour<'a>), u32>,
}

impl Counts<'_> {
    fn belongs(&self, ids: [u32; 2], neighbour: Neighbour) -> bool {
        let (beside, total) = (self.beside_match[&(ids, neighbour)], self.matches[&ids]);
        let share = f64::from(beside) / f64::from(total);
        if neighbour.is_content {
            return beside >= 2 && share > 0.5;
        }
        let span = ids[neighbour.side];
        let elsewhere = || {
            let others = self.spans[&(neighbour.side, span)] - total;
            f64::from(self.beside_span[&(span, neighbour)] - beside + 1) / f64::from(others + 1)
        };
        beside >= 3 && share >= NEARLY_ALWAYS && elsewhere() < SELDOM
    }
}

/// The unmatched words that could widen a match: content words, and function words attached to its end.
fn free_neighbours<'a>(
    parallel: &'a Parallel,
    pair: usize,
    row: &[Match],
    at: usize,
) -> impl Iterator<Item = (Neighbour<'a>, Position)> {
    let adjacent = (0..2).flat_map(move |side| {
        let (span, segment) = (row[at][side], parallel.pair(pair)[side]);
        let before = (span.start > segment.start).then(|| (side, true, span.start - 1));
        before.into_iter().chain((span.end < segment.end).then_some((side, false, span.end)))
    });
    adjacent.filter_map(|(side, is_before, at)| {
        let (words, role) = (&parallel.sides[side], parallel.sides[side].role(at));
        let is_content = role == Role::Content;
        let fits = is_content || role == Role::Function && !is_before && words.is_attached(at);
        (fits && owner(row, side, at).is_none())
            .then(|| (Neighbour { word: words.lemma(at), side, is_before, is_content }, at))
    })
}
