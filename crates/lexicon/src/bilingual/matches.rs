//! From links between words to matches between spans, one to one within each pair.

use lexometry_alignment::WordAligner;
use lexometry_corpus_index::{Monitor, Position, Span};
use rayon::prelude::*;

use super::{
    cooccurrence::{Cooccurrence, compete},
    parallel::{Parallel, both},
    side::{Role, Side, Units},
};
use crate::Result;

/// The most tokens on one side of an entry.
pub(super) const MAX_LEN: usize = 8;
/// The G² that competitive linking asks for: significance at the 1% level.
const MIN_SCORE: f64 = 6.63;

/// A source span and the target span that translates it.
pub(crate) type Match = [Span; 2];

/// The matches of each pair.
pub(crate) type Matches = Vec<Vec<Match>>;

/// Matches from the word aligner's links.
pub(super) fn by_alignment(
    parallel: &Parallel,
    aligner: &WordAligner,
    monitor: &Monitor,
) -> Result<Matches> {
    let alignment = aligner
        .clone()
        .progress(monitor.clone())
        .align(&parallel.lemmatized()?)?;
    let matches = (0..parallel.len()).into_par_iter().map(|pair| {
        let ([source, target], mut links) = (parallel.pair(pair), alignment.links(pair).to_vec());
        links.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        let links = links
            .iter()
            .map(|link| [source.start + link.source, target.start + link.target]);
        join(&parallel.sides, links)
    });
    Ok(matches.collect())
}

/// Matches from competitive linking by G².
pub(super) fn by_log_likelihood(parallel: &Parallel) -> Result<Matches> {
    let words = both(|side| parallel.sides[side].words(|role| role != Role::Mark));
    let scores = Cooccurrence::new(words.each_ref())?.scores(MIN_SCORE);
    let matches = words[0]
        .rows
        .par_iter()
        .zip(&words[1].rows)
        .map(|(source, target)| {
            let score = |[i, j]: [usize; 2]| scores.get([source[i].id, target[j].id]);
            let winners = compete([source.len(), target.len()], score);
            winners
                .into_iter()
                .map(|[i, j]| [source[i].span, target[j].span])
                .collect()
        });
    Ok(matches.collect())
}

/// Each link, the surest first, begins a match or widens one by an adjacent content word.
fn join(sides: &[Side; 2], links: impl Iterator<Item = [Position; 2]>) -> Vec<Match> {
    let mut matches: Vec<Match> = Vec::new();
    for link in links.filter(|link| (0..2).all(|side| sides[side].role(link[side]) != Role::Mark)) {
        let (owner, side) = match [0, 1].map(|side| owner(&matches, side, link[side])) {
            [None, None] => {
                matches.push(link.map(|at| Span::at(at, 1)));
                continue;
            }
            [Some(owner), None] => (owner, 1),
            [None, Some(owner)] => (owner, 0),
            [Some(_), Some(_)] => continue,
        };
        let (span, word) = (&mut matches[owner][side], Span::at(link[side], 1));
        if !sides[side].has_content(word) {
            continue;
        }
        if !sides[side].has_content(*span) {
            *span = word;
        } else if span.len() < MAX_LEN && (word.end == span.start || word.start == span.end) {
            *span = hull(*span, word);
        }
    }
    matches
}

/// Which of a pair's matches holds a token.
pub(super) fn owner(matches: &[Match], side: usize, at: Position) -> Option<usize> {
    matches
        .iter()
        .position(|spans| spans[side].range().contains(&at.index()))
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

/// Adds a match for each maximum unit, of either language, whose words are matched to a compound
/// on the other side and to nothing else.
pub(super) fn add_terms(parallel: &Parallel, maximum: [&Units; 2], matches: &mut Matches) {
    matches.par_iter_mut().enumerate().for_each(|(pair, row)| {
        let units = (0..2).flat_map(|side| {
            maximum[side].rows[pair]
                .iter()
                .map(move |unit| (side, unit.span))
        });
        let mut terms: Vec<_> = units
            .filter_map(|(side, unit)| term(&parallel.sides, row, side, unit))
            .collect();
        terms.sort_unstable();
        terms.dedup();
        row.extend(terms);
    });
}

fn term(sides: &[Side; 2], matches: &[Match], side: usize, unit: Span) -> Option<Match> {
    let touches = |spans: &Match| spans[side].start < unit.end && unit.start < spans[side].end;
    let mut parts = matches.iter().copied().filter(touches);
    let join = |a: Match, b: Match| [hull(a[0], b[0]), hull(a[1], b[1])];
    let first_two = join(parts.next()?, parts.next()?);
    let mut term = parts.fold(first_two, join);
    term[side] = hull(term[side], unit);
    let is_whole = |side: usize| {
        let (span, role) = (term[side], |at| sides[side].role(at));
        let is_part = |at| owner(matches, side, at).is_some_and(|owner| touches(&matches[owner]));
        // One function word may link the parts, as in "table of contents" and 線の太さ.
        let mut others = span.positions().filter(|&at| !is_part(at));
        span.len() <= MAX_LEN
            && [span.start, span.end - 1].map(role) == [Role::Content; 2]
            && others
                .next()
                .is_none_or(|at| role(at) == Role::Function && others.next().is_none())
    };
    (is_whole(0) && is_whole(1)).then_some(term)
}
