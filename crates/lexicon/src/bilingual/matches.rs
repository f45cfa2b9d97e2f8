//! From links between words to matches between spans.

use foldhash::HashSet;
use lexometry_alignment::sides::{SOURCE, TARGET, both};
use lexometry_corpus_index::{Position, Span};
use lexometry_language::WordKind;
use rayon::prelude::*;

use crate::Result;
use crate::evidence::{Links, MAX_LEN, Match, Parallel, Side, Units, spot};

/// The matches of each pair.
pub(super) type Matches = Vec<Vec<Match>>;

/// Which of a pair's matches holds each token of one side.
pub(super) struct Owners {
    segment: Span,
    places: Vec<Option<u32>>,
}

impl Owners {
    pub fn new(segment: Span, matches: &[Match], side: usize) -> Self {
        let mut owners = Self {
            segment,
            places: vec![None; segment.len()],
        };
        for (place, spans) in matches.iter().enumerate() {
            owners.set(spans[side], Some(place));
        }
        owners
    }

    pub fn of(&self, at: Position) -> Option<usize> {
        self.places[at.index() - self.segment.start.index()].map(|place| place as usize)
    }

    pub fn set(&mut self, span: Span, place: Option<usize>) {
        let start = span.start.index() - self.segment.start.index();
        self.places[start..start + span.len()].fill(place.map(|place| place as u32));
    }
}

/// The matches that links make, one to one within each pair.
pub(super) fn from_links(parallel: &Parallel, links: &Links) -> Matches {
    let pairs = (0..parallel.len()).into_par_iter();
    pairs
        .map(|pair| join(&parallel.sides, pair, &links.0[pair]))
        .collect()
}

/// Each link, the surest first, begins a match or widens one by an adjacent content word.
fn join(sides: &[Side; 2], pair: usize, links: &[[Position; 2]]) -> Vec<Match> {
    let mut matches: Vec<Match> = Vec::new();
    let mut owners =
        [SOURCE, TARGET].map(|side| Owners::new(sides[side].segments[pair], &[], side));
    let is_mark = |side: usize, word| sides[side].kind(word) == WordKind::Mark;
    for link in links {
        if is_mark(SOURCE, link[SOURCE]) || is_mark(TARGET, link[TARGET]) {
            continue;
        }
        let words = link.map(|at| Span::at(at, 1));
        let (owner, side) = match [SOURCE, TARGET].map(|side| owners[side].of(link[side])) {
            [None, None] => {
                for side in [SOURCE, TARGET] {
                    owners[side].set(words[side], Some(matches.len()));
                }
                matches.push(words);
                continue;
            }
            [Some(owner), None] => (owner, TARGET),
            [None, Some(owner)] => (owner, SOURCE),
            [Some(_), Some(_)] => continue,
        };
        let (span, word) = (&mut matches[owner][side], words[side]);
        if !sides[side].has_content(word) {
            continue;
        }
        if !sides[side].has_content(*span) {
            owners[side].set(*span, None);
            *span = word;
        } else if span.len() < MAX_LEN && (word.end == span.start || word.start == span.end) {
            *span = hull(*span, word);
        }
        owners[side].set(*span, Some(owner));
    }
    matches
}

pub(super) fn hull(first: Span, second: Span) -> Span {
    Span::new(first.start.min(second.start), first.end.max(second.end))
}

/// The texts of the matches on each side.
pub(super) fn units(parallel: &Parallel, matches: &Matches) -> [Units; 2] {
    both(|side| {
        parallel.sides[side].units(
            matches
                .iter()
                .map(|row| row.iter().map(|spans| spans[side])),
        )
    })
}

/// Adds the matches of the source's noun phrases of several words, in place of any that they had.
pub(super) fn add_phrases(
    parallel: &Parallel,
    links: &Links,
    min_frequency: usize,
    matches: &mut Matches,
) -> Result<()> {
    let source = &parallel.sides[SOURCE];
    let mut phrases = source.phrases.list(min_frequency)?;
    phrases.retain(|spans| spans.iter().any(|span| span.len() > 1));
    let mut found: Vec<Match> = spot(parallel, links, &phrases).concat();
    found.retain(|spans| spans[SOURCE].len() > 1);
    found.par_sort_unstable();
    let sources: HashSet<Span> = found.iter().map(|spans| spans[SOURCE]).collect();
    for row in matches.iter_mut() {
        row.retain(|spans| !sources.contains(&spans[SOURCE]));
    }
    for spans in found {
        matches[source.pair_at(spans[SOURCE].start)].push(spans);
    }
    Ok(())
}
