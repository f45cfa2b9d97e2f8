//! Where hits may lie.

use lexometry_base::check;
use lexometry_corpus_index::{Corpus, Position, Span, View};

use super::{
    matcher::{MAX_OVERLAP, OVERLAPPING},
    matches::keep_outermost,
    text::{Text, Unit},
};
use crate::Result;

#[derive(Clone)]
pub(crate) struct Bounds {
    /// A hit lies wholly in one of these. They may overlap, but none holds another.
    regions: Vec<Span>,
    pub unit: Unit,
}

impl Bounds {
    pub fn of(view: &View, unit: Unit) -> Self {
        let regions = view.spans().iter().filter(|span| !span.is_empty());
        Self {
            regions: regions.copied().collect(),
            unit,
        }
    }

    /// What is also inside one of `spans`, which are in order of their starts.
    pub fn inside(&self, mut spans: Vec<Span>) -> Self {
        keep_outermost(&mut spans, |&span| span);
        let mut regions: Vec<_> = spans
            .into_iter()
            .flat_map(|span| self.parts_in(span))
            .collect();
        regions.sort();
        keep_outermost(&mut regions, |&span| span);
        Self {
            regions,
            unit: self.unit,
        }
    }

    /// What is also inside one sentence.
    pub fn in_sentences(&self) -> Self {
        Self {
            unit: Unit::Sentence,
            ..self.clone()
        }
    }

    /// From the first region to the last.
    pub fn hull(&self) -> Span {
        let ends = self.regions.first().zip(self.regions.last());
        ends.map_or_else(Span::default, |(first, last)| {
            Span::new(first.start, last.end)
        })
    }

    /// The parts of the regions that lie in `outer`.
    pub fn parts_in(&self, outer: Span) -> impl Iterator<Item = Span> + use<'_> {
        let rest = &self.regions[self.regions.partition_point(|it| it.end <= outer.start)..];
        let overlapping = rest.iter().take_while(move |it| it.start < outer.end);
        overlapping
            .map(move |it| it.intersection(outer))
            .filter(|part| !part.is_empty())
    }

    /// Whether a span may be a hit, if it may also be longer than a segment.
    pub fn admits(&self, text: &Text, span: Span) -> bool {
        let ends_sentence = |at| text.streams[0].ends_sentence(at);
        last_from(&self.regions, span.start, |&it| it).is_some_and(|it| span.end <= it.end)
            && (self.unit == Unit::Segment || !span.positions().rev().skip(1).any(ends_sentence))
    }
}

/// The tokens of the segment that holds one.
pub(super) fn segment_at(corpus: &Corpus, at: Position) -> Span {
    corpus.segment(corpus.segment_at(at))
}

/// Among items in order of their starts, the last that starts at or before a position.
pub(super) fn last_from<T>(items: &[T], at: Position, span: impl Fn(&T) -> Span) -> Option<&T> {
    items[..items.partition_point(|it| span(it).start <= at)].last()
}

/// Spans in order of their starts, dealt into the fewest lists in which none overlap.
pub(crate) fn levels(spans: impl IntoIterator<Item = Span>) -> Result<Vec<Vec<Span>>> {
    let mut levels: Vec<Vec<Span>> = Vec::new();
    for span in spans.into_iter().filter(|span| !span.is_empty()) {
        match levels
            .iter_mut()
            .find(|level| level[level.len() - 1].end <= span.start)
        {
            Some(level) => level.push(span),
            None => levels.push(vec![span]),
        }
        check::limit(OVERLAPPING, levels.len(), MAX_OVERLAP)?;
    }
    Ok(levels)
}
