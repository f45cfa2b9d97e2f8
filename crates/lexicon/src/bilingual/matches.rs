//! From links between words to matches between spans, one to one within each pair.

use lexometry_alignment::{
    WordAligner,
    linking::compete,
    sides::{SOURCE, TARGET, both},
};
use lexometry_base::Monitor;
use lexometry_corpus_index::{Position, Span};
use lexometry_language::WordKind;
use rayon::prelude::*;

use crate::Result;
use crate::evidence::{Keywords, Parallel, Scores, Side, Units};

/// The kinds of token that can be matched.
pub(super) const WORDS: &[WordKind] = &[WordKind::Content, WordKind::Function];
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
        let [source, target] = parallel.pair(pair);
        let mut links = alignment.links(pair).to_vec();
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
    let words = both(|side| parallel.sides[side].words(WORDS));
    let scores = Scores::above(MIN_SCORE, words.each_ref())?;
    let matches = (0..parallel.len()).into_par_iter().map(|pair| {
        let [sources, targets] = words.each_ref().map(|words| &words.rows[pair]);
        let score =
            |[source, target]: [usize; 2]| scores.get([sources[source].id, targets[target].id]);
        let spans = |[source, target]: [usize; 2]| [sources[source].span, targets[target].span];
        let winners = compete([sources.len(), targets.len()], score);
        winners.into_iter().map(spans).collect()
    });
    Ok(matches.collect())
}

/// Each link, the surest first, begins a match or widens one by an adjacent content word.
fn join(sides: &[Side; 2], links: impl Iterator<Item = [Position; 2]>) -> Vec<Match> {
    let mut matches: Vec<Match> = Vec::new();
    let is_mark = |side: usize, word| sides[side].kind(word) == WordKind::Mark;
    for link in links {
        if is_mark(SOURCE, link[SOURCE]) || is_mark(TARGET, link[TARGET]) {
            continue;
        }
        let (owner, side) = match [SOURCE, TARGET].map(|side| owner(&matches, side, link[side])) {
            [None, None] => {
                matches.push(link.map(|at| Span::at(at, 1)));
                continue;
            }
            [Some(owner), None] => (owner, TARGET),
            [None, Some(owner)] => (owner, SOURCE),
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
pub(super) fn add_terms(parallel: &Parallel, keywords: &[Keywords; 2], matches: &mut Matches) {
    matches.par_iter_mut().enumerate().for_each(|(pair, row)| {
        let mut terms = Vec::new();
        for side in [SOURCE, TARGET] {
            for unit in &keywords[side].maximum.rows[pair] {
                terms.extend(term(&parallel.sides, row, side, unit.span));
            }
        }
        terms.sort_unstable();
        terms.dedup();
        row.extend(terms);
    });
}

/// A compound of one side with its translation, if it has two matches or more that form one.
fn term(sides: &[Side; 2], matches: &[Match], side: usize, compound: Span) -> Option<Match> {
    let is_part =
        |spans: &Match| spans[side].start < compound.end && compound.start < spans[side].end;
    let join = |a: Match, b: Match| [hull(a[SOURCE], b[SOURCE]), hull(a[TARGET], b[TARGET])];
    let mut parts = matches.iter().copied().filter(is_part);
    let first_two = join(parts.next()?, parts.next()?);
    let mut term = parts.fold(first_two, join);
    term[side] = hull(term[side], compound);
    let is_whole = |side: usize| {
        let is_in_part = |word| owner(matches, side, word).is_some_and(|at| is_part(&matches[at]));
        is_compound(&sides[side], term[side], is_in_part)
    };
    (is_whole(SOURCE) && is_whole(TARGET)).then_some(term)
}

/// Whether a span runs from content word to content word, and is made of matched parts. One
/// function word may link them, as in "table of contents" and 線の太さ.
fn is_compound(side: &Side, span: Span, is_in_part: impl Fn(Position) -> bool) -> bool {
    let edges = [span.start, span.end - 1].map(|word| side.kind(word));
    if span.len() > MAX_LEN || edges != [WordKind::Content; 2] {
        return false;
    }
    let mut others = span.positions().filter(|&word| !is_in_part(word));
    match others.next() {
        None => true,
        Some(word) => side.kind(word) == WordKind::Function && others.next().is_none(),
    }
}
