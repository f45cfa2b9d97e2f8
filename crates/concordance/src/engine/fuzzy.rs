//! The weighted matcher: an edit distance over tokens, from each start near a place.

use std::collections::BTreeMap;

use lexometry_corpus_index::{Position, Span, View};

use super::Text;
use crate::{
    Hit,
    compile::fuzzy::FuzzyPattern,
    edits::{first_row, next_row},
};

/// A match, in the order of preference: its distance, how far its length is from the query's, and
/// its place.
type Candidate = (usize, usize, Span);

pub(super) fn find(
    pattern: &FuzzyPattern,
    view: &View,
    text: &Text,
    places: &[Position],
) -> Vec<Hit> {
    let FuzzyPattern { fuzzy, words } = pattern;
    let (stream, vocabulary) = (view.stream(), view.vocabulary());
    let query_len: usize = words.iter().map(|word| fuzzy.len(&word.text)).sum();
    let deletions: Vec<_> = words
        .iter()
        .map(|word| fuzzy.cost_of_deleting(&word.text))
        .collect();
    let far = if fuzzy.by_tokens {
        fuzzy.replacement
    } else {
        fuzzy.distance + 1
    };
    // A match that begins or ends with an insertion loses to the one inside it, so one word has no
    // neighbours.
    let longest = if words.len() > 1 {
        words.len() + fuzzy.edits()
    } else {
        words.len()
    };

    let (mut hits, mut overlapping, mut row) = (Vec::new(), Vec::<Candidate>::new(), Vec::new());
    let (mut next_start, mut furthest_end) = (Position(0), Position(0));
    for &place in stream.visit(places, |&place| place) {
        let earlier = Span::new(next_start, place)
            .positions()
            .rev()
            .take(longest.saturating_sub(1));
        let first = earlier
            .take_while(|&position| !text.ends_unit(position))
            .last()
            .unwrap_or(place);
        next_start = place + 1;
        for start in Span::new(first, next_start).positions() {
            if start >= furthest_end {
                choose(&mut overlapping, &mut hits);
            }
            first_row(&mut row, words.len(), |word| deletions[word]);
            let mut len = 0;
            for at in Span::at(start, longest).positions() {
                let (id, word) = (stream.id(at), vocabulary.word(stream.id(at)));
                let replacement = |own: usize| words[own].near.get(&id).copied().unwrap_or(far);
                let smallest = next_row(
                    &mut row,
                    fuzzy.cost_of_inserting(word),
                    |own| deletions[own],
                    replacement,
                );
                len += fuzzy.len(word);
                if row[words.len()] <= fuzzy.distance {
                    overlapping.push((
                        row[words.len()],
                        len.abs_diff(query_len),
                        Span::new(start, at + 1),
                    ));
                    furthest_end = furthest_end.max(at + 1);
                }
                if smallest > fuzzy.distance || text.ends_unit(at) {
                    break;
                }
            }
        }
    }
    choose(&mut overlapping, &mut hits);
    hits
}

/// Keeps each candidate that overlaps no better one that is kept.
fn choose(candidates: &mut Vec<Candidate>, hits: &mut Vec<Hit>) {
    let hit = |(distance, _, span): Candidate| Hit {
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
