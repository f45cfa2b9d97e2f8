//! The tokens that a view has chosen.

use std::{ops::Range, sync::OnceLock};

use lexometry_base::array::{Array, Buffer};

use crate::{
    Corpus, Position, SegmentId, Span,
    layer::{Counts, ENDS_SEGMENT, ENDS_SENTENCE},
};

pub(crate) struct Selection {
    /// Sorted runs that do not touch, of the segments that are chosen wholly or in part.
    pub segments: Vec<Range<u32>>,
    /// Sorted runs of the chosen tokens.
    pub spans: Vec<Span>,
    pub tokens: usize,
    /// By layer and case. A view of the whole corpus uses its layer's instead.
    pub counts: Vec<[Counts; 2]>,
    /// If a span begins or ends inside a segment: a copy of each layer's tokens in which a segment
    /// ends there. That keeps every phrase and window inside the spans, with no test in any inner
    /// loop.
    cut_tokens: Option<Vec<OnceLock<Array<u32>>>>,
}

impl Selection {
    /// `runs` are in order.
    pub fn of_segments(corpus: &Corpus, runs: impl Iterator<Item = Range<u32>>) -> Self {
        let segments = merged(runs);
        let spans = segments
            .iter()
            .map(|run| corpus.span_of(SegmentId(run.start)..SegmentId(run.end)));
        Self::new(corpus.layers.len(), spans.collect(), segments, false)
    }

    /// `spans` are in order of their starts, and may overlap.
    pub fn of_spans(corpus: &Corpus, spans: impl Iterator<Item = Span>) -> Self {
        let runs = merged(
            spans
                .filter(|span| !span.is_empty())
                .map(|span| span.start.0..span.end.0),
        );
        let spans: Vec<_> = runs
            .into_iter()
            .map(|run| Span::new(Position(run.start), Position(run.end)))
            .collect();
        let segments_of =
            |span: &Span| corpus.segment_at(span.start).0..corpus.segment_at(span.end - 1).0 + 1;
        let segments = merged(spans.iter().map(segments_of));
        let stream = corpus.written();
        let is_whole =
            |span: &Span| stream.starts_segment(span.start) && stream.ends_segment(span.end - 1);
        let is_cut = !spans.iter().all(is_whole);
        Self::new(corpus.layers.len(), spans, segments, is_cut)
    }

    fn new(layers: usize, spans: Vec<Span>, segments: Vec<Range<u32>>, is_cut: bool) -> Self {
        Self {
            tokens: spans.iter().map(|span| span.len()).sum(),
            spans,
            segments,
            counts: (0..layers).map(|_| Default::default()).collect(),
            cut_tokens: is_cut.then(|| vec![OnceLock::new(); layers]),
        }
    }

    pub fn without_counts(&self) -> Self {
        Self::new(
            self.counts.len(),
            self.spans.clone(),
            self.segments.clone(),
            self.is_cut(),
        )
    }

    /// Whether it has only a part of some segment.
    pub fn is_cut(&self) -> bool {
        self.cut_tokens.is_some()
    }

    /// A layer's `tokens` as this selection sees them.
    #[inline]
    pub fn tokens_of<'a>(&'a self, layer: usize, tokens: &'a [u32]) -> &'a [u32] {
        match &self.cut_tokens {
            None => tokens,
            Some(copies) => copies[layer].get_or_init(|| self.cut(tokens)),
        }
    }

    fn cut(&self, tokens: &[u32]) -> Array<u32> {
        let mut copy = Buffer::zeroed(tokens.len());
        copy.copy_from_slice(tokens);
        let edges = self.spans.iter().flat_map(|span| [span.start, span.end]);
        for last in edges.filter_map(|edge| edge.index().checked_sub(1)) {
            copy[last] |= ENDS_SEGMENT | ENDS_SENTENCE;
        }
        copy.freeze()
    }

    /// Each segment that is chosen, or each chosen part of one.
    pub fn pieces<'a>(
        &'a self,
        corpus: &'a Corpus,
    ) -> impl Iterator<Item = (SegmentId, Span)> + Clone {
        self.segments
            .iter()
            .cloned()
            .flatten()
            .map(SegmentId)
            .flat_map(move |id| {
                let segment = corpus.segment(id);
                let whole = (!self.is_cut()).then_some(segment);
                let spans = if self.is_cut() { &self.spans[..] } else { &[] };
                whole
                    .into_iter()
                    .chain(parts_in(spans, segment))
                    .map(move |span| (id, span))
            })
    }
}

/// The parts of the sorted, disjoint `spans` that lie in `outer`.
pub(crate) fn parts_in(spans: &[Span], outer: Span) -> impl Iterator<Item = Span> + Clone {
    let rest = &spans[spans.partition_point(|span| span.end <= outer.start)..];
    let overlapping = rest.iter().take_while(move |span| span.start < outer.end);
    overlapping
        .map(move |span| span.intersection(outer))
        .filter(|part| !part.is_empty())
}

/// Runs in order of their starts, with those that touch or overlap as one.
fn merged(runs: impl Iterator<Item = Range<u32>>) -> Vec<Range<u32>> {
    let mut merged: Vec<Range<u32>> = Vec::new();
    for run in runs {
        match merged.last_mut() {
            Some(last) if last.end >= run.start => last.end = last.end.max(run.end),
            _ => merged.push(run),
        }
    }
    merged
}
