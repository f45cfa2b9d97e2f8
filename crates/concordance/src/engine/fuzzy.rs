//! The weighted matcher: an edit distance over tokens, from each start near a place.

use std::collections::BTreeMap;

use lexometry_corpus_index::{Position, Span, Stream, View};

use super::{
    bounds::Bounds,
    marks::Marks,
    scan::Places,
    test::Test,
    text::{Text, Unit},
};
use crate::{
    Hit, Result,
    compile::fuzzy::FuzzyPattern,
    edits::{first_row, next_row},
    limits::Pace,
    sort::sort_in_steps,
};

/// A match. Its fields are in the order of preference.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    distance: usize,
    /// How far its length is from the query's.
    length_gap: usize,
    span: Span,
}

pub(crate) struct FuzzyScan {
    pub pattern: FuzzyPattern,
    /// The layer and case to search.
    pub source: usize,
    /// With no places, every token that passes `is_near` is one.
    pub places: Option<Places>,
    pub is_near: Test,
    pub bounds: Bounds,
}

impl FuzzyScan {
    pub(super) fn run(&self, text: &Text, window: Span) -> Result<Vec<Hit>> {
        let swept;
        let places = match &self.places {
            Some(places) => places,
            None => {
                let mut near = Marks::around(window);
                self.bounds
                    .parts_in(window)
                    .for_each(|part| near.insert_span(part));
                self.is_near.retain(text, &mut near)?;
                swept = Places {
                    positions: near.collect(text, |at| at)?,
                    before: 0,
                };
                &swept
            }
        };
        let mut scanner = Scanner::new(&self.pattern, &text.sources[self.source], self.bounds.unit);
        let (mut hits, mut pace) = (Vec::new(), text.watch.pace());
        for region in self.bounds.parts_in(window) {
            scanner.find(region, places.inside(region), &mut hits, &mut pace)?;
        }
        Ok(hits)
    }
}

/// Wagner and Fischer's table, a row for each token of the text.
struct Scanner<'a> {
    pattern: &'a FuzzyPattern,
    view: &'a View,
    stream: Stream<'a>,
    unit: Unit,
    query_len: usize,
    /// The cost of deleting each word of the query.
    deletions: Vec<usize>,
    /// The most tokens in a match.
    longest: usize,
    row: Vec<usize>,
}

impl<'a> Scanner<'a> {
    fn new(pattern: &'a FuzzyPattern, view: &'a View, unit: Unit) -> Self {
        let FuzzyPattern { fuzzy, words } = pattern;
        // A match that begins or ends with an insertion loses to the one inside it, so a query of
        // one word has no room for any.
        let insertions = if words.len() > 1 { fuzzy.edits() } else { 0 };
        Self {
            pattern,
            view,
            stream: view.stream(),
            unit,
            query_len: words.iter().map(|word| fuzzy.len(&word.text)).sum(),
            deletions: words
                .iter()
                .map(|word| fuzzy.cost_of_deleting(&word.text))
                .collect(),
            longest: words.len() + insertions,
            row: Vec::new(),
        }
    }

    /// Adds the hits in a region that hold one of the sorted `places`.
    fn find(
        &mut self,
        region: Span,
        places: &[Position],
        hits: &mut Vec<Hit>,
        pace: &mut Pace,
    ) -> Result<()> {
        let mut overlapping = Vec::new();
        let (mut next_start, mut furthest_end) = (region.start, region.start);
        for &place in self.stream.visit(places, |&place| place) {
            // The starts from which a match could reach this place, and that have not been tried.
            let earlier = Span::new(next_start, place).positions().rev();
            let reachable = earlier.take(self.longest.saturating_sub(1));
            let first = reachable
                .take_while(|&at| !self.unit.ends_at(self.stream, at))
                .last();
            next_start = place + 1;
            for start in Span::new(first.unwrap_or(place), next_start).positions() {
                pace.step(self.longest * self.longest)?;
                if start >= furthest_end {
                    choose(&mut overlapping, hits, pace)?;
                }
                self.matches_from(Span::new(start, region.end), |candidate| {
                    furthest_end = furthest_end.max(candidate.span.end);
                    overlapping.push(candidate);
                });
            }
        }
        choose(&mut overlapping, hits, pace)
    }

    /// Visits the matches that begin with the first token of `room`.
    #[inline]
    fn matches_from(&mut self, room: Span, mut found: impl FnMut(Candidate)) {
        let FuzzyPattern { fuzzy, words } = self.pattern;
        let far = if fuzzy.by_tokens {
            fuzzy.replacement
        } else {
            fuzzy.distance + 1
        };
        let deletion = |word: usize| self.deletions[word];
        first_row(&mut self.row, words.len(), deletion);
        let mut len = 0;
        for at in room.positions().take(self.longest) {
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
                    span: Span::new(room.start, at + 1),
                });
            }
            if smallest > fuzzy.distance || self.unit.ends_at(self.stream, at) {
                break;
            }
        }
    }
}

/// Keeps each candidate that overlaps no better one that is kept.
fn choose(candidates: &mut Vec<Candidate>, hits: &mut Vec<Hit>, pace: &mut Pace) -> Result<()> {
    let hit = |Candidate { distance, span, .. }| Hit {
        distance: distance as u32,
        ..Hit::exact(span)
    };
    if candidates.len() < 2 {
        hits.extend(candidates.drain(..).map(hit));
        return Ok(());
    }
    sort_in_steps(candidates, 1, pace.watch)?;
    let mut kept = BTreeMap::<Position, Hit>::new();
    for candidate in candidates.drain(..).map(hit) {
        pace.step(16)?;
        if kept
            .range(..candidate.span.end)
            .next_back()
            .is_none_or(|(_, before)| before.span.end <= candidate.span.start)
        {
            kept.insert(candidate.span.start, candidate);
        }
    }
    hits.extend(kept.into_values());
    Ok(())
}
