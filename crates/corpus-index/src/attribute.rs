//! Metadata on segments and on elements.

use std::{fmt, ops::Range, sync::OnceLock};

use lexometry_base::array::Array;

use crate::{
    Position, SegmentId, Span,
    strings::{Strings, range_of},
};

/// The value id of what has no value.
pub(crate) const NO_VALUE: u32 = u32::MAX;

/// A named property of segments, such as their genre, or of elements, such as `name.type`.
///
/// ```
/// # use lexometry_corpus_index::{CorpusBuilder, SegmentId};
/// let mut builder = CorpusBuilder::new();
/// builder.set_attribute("genre", "news").push_text("Rain is expected.");
/// let corpus = builder.finish()?;
/// assert_eq!(corpus.attribute("genre")?.value(SegmentId(0)), Some("news"));
/// # Ok::<(), lexometry_corpus_index::Error>(())
/// ```
#[derive(Clone)]
pub struct Attribute {
    pub(crate) name: String,
    pub(crate) extent: Extent,
    /// The value id of each run or element.
    pub(crate) ids: Array<u32>,
    pub(crate) values: Strings,
    /// The first token of each segment of the corpus, and the number of tokens.
    pub(crate) segments: Array<u32>,
    pub(crate) token_runs: OnceLock<TokenRuns>,
}

#[derive(Clone)]
pub(crate) enum Extent {
    /// The first segment of each run of one value, and the number of segments.
    Segments(Array<u32>),
    /// The elements that have the attribute, in the order in which they open.
    Elements(Array<Span>),
}

/// The value of every token, as the first token and the value id of each run.
#[derive(Clone, Default)]
pub(crate) struct TokenRuns {
    starts: Vec<u32>,
    ids: Vec<u32>,
}

impl TokenRuns {
    fn set_from(&mut self, start: Position, id: u32) {
        if self.starts.pop_if(|last| *last == start.0).is_some() {
            self.ids.pop();
        }
        if self.ids.last() != Some(&id) {
            self.starts.push(start.0);
            self.ids.push(id);
        }
    }

    /// Where spans overlap, the one that opened last gives the value.
    fn new(spans: impl Iterator<Item = (Span, u32)>) -> Self {
        let mut runs = Self::default();
        let mut open = vec![(Position(u32::MAX), NO_VALUE)];
        runs.set_from(Position(0), NO_VALUE);
        // An empty span past the end closes all the others.
        for (span, id) in spans.chain([(Span::at(Position(u32::MAX - 1), 0), NO_VALUE)]) {
            while let Some((end, _)) = open.pop_if(|(end, _)| *end <= span.start) {
                while open.pop_if(|(outer_end, _)| *outer_end <= end).is_some() {}
                runs.set_from(end, open.last().map_or(NO_VALUE, |&(_, id)| id));
            }
            if !span.is_empty() {
                runs.set_from(span.start, id);
                open.push((span.end, id));
            }
        }
        runs
    }
}

impl Attribute {
    /// The attribute's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The value that a whole segment has, if there is one.
    pub fn value(&self, segment: SegmentId) -> Option<&str> {
        if let Extent::Segments(starts) = &self.extent {
            return self.text(*self.ids.get(range_of(starts, segment.0))?);
        }
        let [start, end] = [0, 1].map(|next| Position(self.segments[segment.index() + next]));
        self.value_throughout(Span::new(start, end))
    }

    /// The value that all these tokens share, if they do.
    pub(crate) fn value_throughout(&self, span: Span) -> Option<&str> {
        let runs = self.token_runs();
        let run = range_of(&runs.starts, span.start.0);
        let is_covered = runs
            .starts
            .get(run + 1)
            .is_none_or(|&next| next >= span.end.0);
        self.text(runs.ids[run]).filter(|_| is_covered)
    }

    /// The value at a token, if it has one. Of nested elements, the innermost gives it.
    pub fn value_at(&self, position: Position) -> Option<&str> {
        let runs = self.token_runs();
        self.text(runs.ids[range_of(&runs.starts, position.0)])
    }

    /// The value of the element that has exactly these tokens. For an attribute of segments, it is
    /// the value at the first of them.
    pub fn value_of(&self, element: Span) -> Option<&str> {
        let Extent::Elements(spans) = &self.extent else {
            return self.value_at(element.start);
        };
        let first = spans.partition_point(|span| span.start < element.start);
        let same_start = spans[first..]
            .iter()
            .take_while(|span| span.start == element.start);
        let found = same_start
            .zip(&self.ids[first..])
            .find(|&(&span, _)| span == element);
        self.text(*found?.1)
    }

    /// The distinct values, in order of first appearance.
    pub fn values(&self) -> impl ExactSizeIterator<Item = &str> {
        self.values.iter()
    }

    /// The tokens and the value of each element, or of each run of segments, in order of their
    /// starts.
    pub fn spans(&self) -> impl Iterator<Item = (Span, &str)> {
        self.spans_and_ids()
            .filter_map(|(span, id)| Some((span, self.text(id)?)))
    }

    /// The runs of tokens that share their [value](Self::value_at), from the first token to the
    /// last.
    pub fn token_values(&self) -> impl Iterator<Item = (Span, Option<&str>)> {
        let TokenRuns { starts, ids } = self.token_runs();
        let ends = starts[1..].iter().chain(self.segments.last());
        let spans = starts
            .iter()
            .zip(ends)
            .map(|(&start, &end)| Span::new(Position(start), Position(end)));
        spans
            .zip(ids)
            .filter(|(span, _)| !span.is_empty())
            .map(|(span, &id)| (span, self.text(id)))
    }

    /// Each run of whole segments that share a value, in order.
    pub fn runs(&self) -> impl Iterator<Item = (Range<SegmentId>, &str)> {
        let whole_segments = |span: Span| {
            let first = self.segments.partition_point(|&start| start < span.start.0);
            first as u32..range_of(&self.segments, span.end.0) as u32
        };
        let runs: Vec<_> = match &self.extent {
            Extent::Segments(starts) => starts
                .windows(2)
                .zip(&*self.ids)
                .map(|(ends, &id)| (ends[0]..ends[1], self.text(id)))
                .collect(),
            Extent::Elements(_) => self
                .token_values()
                .map(|(span, value)| (whole_segments(span), value))
                .collect(),
        };
        let filled = runs.into_iter().filter(|(run, _)| !run.is_empty());
        filled.filter_map(|(run, value)| Some((SegmentId(run.start)..SegmentId(run.end), value?)))
    }

    /// Whether it describes segments, and not elements.
    pub(crate) fn is_of_segments(&self) -> bool {
        matches!(self.extent, Extent::Segments(_))
    }

    /// An attribute of this name and kind with no values, in a corpus that has these segments.
    pub(crate) fn blank(&self, segments: &Array<u32>) -> crate::Result<Self> {
        let (extent, ids) = match self.extent {
            Extent::Segments(_) => {
                let all = vec![0, segments.len() as u32 - 1];
                (Extent::Segments(all.into()), vec![NO_VALUE])
            }
            Extent::Elements(_) => (Extent::Elements(Vec::new().into()), Vec::new()),
        };
        Ok(Self {
            name: self.name.clone(),
            extent,
            ids: ids.into(),
            values: Strings::new([])?,
            segments: segments.clone(),
            token_runs: OnceLock::new(),
        })
    }

    fn text(&self, id: u32) -> Option<&str> {
        (id != NO_VALUE).then(|| self.values.get(id as usize))
    }

    fn spans_and_ids(&self) -> impl Iterator<Item = (Span, u32)> {
        let first_token = |segment: u32| Position(self.segments[segment as usize]);
        let span = move |index: usize| match &self.extent {
            Extent::Segments(starts) => {
                Span::new(first_token(starts[index]), first_token(starts[index + 1]))
            }
            Extent::Elements(spans) => spans[index],
        };
        self.ids
            .iter()
            .enumerate()
            .map(move |(index, &id)| (span(index), id))
    }

    fn token_runs(&self) -> &TokenRuns {
        self.token_runs
            .get_or_init(|| TokenRuns::new(self.spans_and_ids()))
    }
}

impl fmt::Debug for Attribute {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Attribute")
            .field("name", &self.name)
            .field("values", &self.values.len())
            .finish()
    }
}
