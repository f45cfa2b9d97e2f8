//! The weighted matcher: an edit distance over tokens, from each start near a place.

use std::collections::BTreeMap;

use lexometry_corpus_index::{Position, Span, Stream, View};

use super::text::Text;
use crate::{
    Hit,
    compile::fuzzy::FuzzyPattern,
    edits::{first_row, next_row},
};

/// A match. Its fields are in the order of preference.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    distance: usize,
    /// How far its length is from the query's.
    length_gap: usize,
    span: Span,
}

pub(super) fn find(
    pattern: &FuzzyPattern,
    view: &View,
    text: &Text,
    places: &[Position],
) -> Vec<Hit> {
    let mut scanner = Scanner::new(pattern, view, text);
    let mut hits = Vec::new();
    let mut overlapping = Vec::new();
    let (mut next_start, mut furthest_end) = (Position(0), Position(0));
    for &place in view.stream().visit(places, |&place| place) {
        // The starts from which a match could reach this place, and that have not been tried.
        let earlier = Span::new(next_start, place)
            .positions()
            .rev()
            .take(scanner.longest.saturating_sub(1));
        let first = earlier
            .take_while(|&position| !text.ends_unit(position))
            .last()
            .unwrap_or(place);
        next_start = place + 1;
        for start in Span::new(first, next_start).positions() {
            if start >= furthest_end {
                choose(&mut overlapping, &mut hits);
            }
            scanner.matches_from(start, |candidate| {
                furthest_end = furthest_end.max(candidate.span.end);
                overlapping.push(candidate);
            });
        }
    }
    choose(&mut overlapping, &mut hits);
    hits
}

/// Wagner and Fischer's table, a row for each token of the text.
struct Scanner<'a> {
    pattern: &'a FuzzyPattern,
    view: &'a View,
    stream: Stream<'a>,
    text: &'a Text<'a>,
    query_len: usize,
    /// The cost of deleting each word of the query.
    deletions: Vec<usize>,
    /// The most tokens in a match.
    longest: usize,
    row: Vec<usize>,
}

impl<'a> Scanner<'a> {
    fn new(pattern: &'a FuzzyPattern, view: &'a View, text: &'a Text) -> Self {
        let FuzzyPattern { fuzzy, words } = pattern;
        // A match that begins or ends with an insertion loses to the one inside it, so a query of
        // one word has no room for any.
        let insertions = if words.len() > 1 { fuzzy.edits() } else { 0 };
        Self {
            pattern,
            view,
            stream: view.stream(),
            text,
            query_len: words.iter().map(|word| fuzzy.len(&word.text)).sum(),
            deletions: words
                .iter()
                .map(|word| fuzzy.cost_of_deleting(&word.text))
                .collect(),
            longest: words.len() + insertions,
            row: Vec::new(),
        }
    }

    #[inline]
    fn matches_from(&mut self, start: Position, mut found: impl FnMut(Candidate)) {
        let FuzzyPattern { fuzzy, words } = self.pattern;
        let far = if fuzzy.by_tokens {
            fuzzy.replacement
        } else {
            fuzzy.distance + 1
        };
        let deletion = |word: usize| self.deletions[word];
        first_row(&mut self.row, words.len(), deletion);
        let mut len = 0;
        for at in Span::at(start, self.longest).positions() {
            let id = self.stream.id(at);
            let token = self.view.word(id);
            let replacement = |word: usize| words[word].near.get(&id).copied().unwrap_or(far);
            let smallest = next_row(
                &mut self.row,
                fuzzy.cost_of_inserting(token),
                deletion,
                replacement,
            );
            len += fuzzy.len(token);
            let distance = self.row[words.len()];
            if distance <= fuzzy.distance {
                found(Candidate {
                    distance,
                    length_gap: len.abs_diff(self.query_len),
                    span: Span::new(start, at + 1),
                });
            }
            if smallest > fuzzy.distance || self.text.ends_unit(at) {
                break;
            }
        }
    }
}

/// Keeps each candidate that overlaps no better one that is kept.
fn choose(candidates: &mut Vec<Candidate>, hits: &mut Vec<Hit>) {
    let hit = |Candidate { distance, span, .. }| Hit {
        span,
        distance: distance as u32,
    };
    if candidates.len() < 2 {
        return hits.extend(candidates.drain(..).map(hit));
    }
    candidates.sort_unstable();
    let mut kept = BTreeMap::<Position, Hit>::new();
    for candidate in candidates.drain(..).map(hit) {
        if kept
            .range(..candidate.span.end)
            .next_back()
            .is_none_or(|(_, before)| before.span.end <= candidate.span.start)
        {
            kept.insert(candidate.span.start, candidate);
        }
    }
    hits.extend(kept.into_values());
}
