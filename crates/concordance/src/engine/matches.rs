//! Hits with what their labels mark, and which of them a strategy keeps.

use lexometry_corpus_index::Span;

use crate::{Hit, Strategy};

#[derive(Clone, Debug)]
pub(crate) struct Matches {
    pub hits: Vec<Hit>,
    /// The number of labels.
    width: usize,
    /// Rows of a span for each label, which is empty if it marks nothing. Row 0 is all empty.
    captures: Vec<Span>,
}

impl Matches {
    /// These hits, whose labels mark nothing.
    pub fn new(width: usize, hits: Vec<Hit>) -> Self {
        Self {
            hits,
            width,
            captures: vec![Span::default(); width],
        }
    }

    #[inline]
    pub fn captures(&self, hit: Hit) -> &[Span] {
        &self.captures[hit.row as usize * self.width..][..self.width]
    }

    /// Adds a hit with as many of `captures` as there are labels, and gives them to be changed.
    #[inline]
    pub fn push(&mut self, hit: Hit, captures: &[Span]) -> &mut [Span] {
        let start = self.captures.len();
        self.hits.push(Hit {
            row: start.checked_div(self.width).unwrap_or(0) as u32,
            ..hit
        });
        self.captures.extend_from_slice(&captures[..self.width]);
        &mut self.captures[start..]
    }

    /// Adds some of the hits of another list.
    pub fn extend(&mut self, other: &Self, hits: &[Hit]) {
        if self.width == 0 {
            return self
                .hits
                .extend(hits.iter().map(|&hit| Hit { row: 0, ..hit }));
        }
        hits.iter()
            .for_each(|&hit| _ = self.push(hit, other.captures(hit)));
    }
}

/// Copies the labels that mark something.
pub(super) fn overlay(captures: &mut [Span], more: &[Span]) {
    for (own, more) in captures
        .iter_mut()
        .zip(more)
        .filter(|(_, more)| !more.is_empty())
    {
        *own = *more;
    }
}

/// Keeps the hits that a strategy wants, in order.
pub(super) fn select(hits: &mut Vec<Hit>, strategy: Strategy) {
    if !hits.is_sorted_by_key(|hit| hit.span) {
        hits.sort_by_key(|hit| hit.span);
    }
    match strategy {
        Strategy::All(_) => hits.dedup_by_key(|hit| hit.span),
        Strategy::Longest => keep_outermost(hits, |hit| hit.span),
        Strategy::Innermost => keep_innermost(hits),
        Strategy::EachStart => hits.dedup_by_key(|hit| hit.span.start),
        Strategy::Shortest | Strategy::EachTree => {
            hits.dedup_by_key(|hit| hit.span.start);
            let is_in_order = hits.is_sorted_by_key(|hit| hit.span.end);
            if !is_in_order {
                hits.sort_by_key(|hit| hit.span.end);
            }
            hits.dedup_by_key(|hit| hit.span.end);
            if !is_in_order {
                hits.sort_by_key(|hit| hit.span);
            }
        }
    }
}

/// Of items in order of their starts, keeps those that lie in no other. Their ends are then in
/// order too.
pub(crate) fn keep_outermost<T: Copy>(items: &mut Vec<T>, span: impl Fn(&T) -> Span) {
    items.dedup_by(|later, kept| {
        let (own, other) = (span(later), span(kept));
        if own.start == other.start && own.end > other.end {
            *kept = *later;
        }
        own.start == other.start || own.end <= other.end
    });
}

/// Of sorted hits, keeps those that hold no other.
pub(super) fn keep_innermost(hits: &mut Vec<Hit>) {
    hits.dedup_by_key(|hit| hit.span.start);
    hits.reverse();
    hits.dedup_by(|earlier, kept| earlier.span.end >= kept.span.end);
    hits.reverse();
}
