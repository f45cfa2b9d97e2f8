//! A hit in its context.

use std::{collections::BTreeMap, fmt};

use lexometry_corpus_index::{Case, Corpus, Location, Position, Span, Stream, Window};
use serde::{Serialize, ser::SerializeStruct};
use unicode_width::UnicodeWidthStr;

use crate::{Concordance, Edit, Hit};

/// How much is shown on each side of a hit. It never goes beyond the hit's segment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Context {
    /// This many tokens.
    Tokens(usize),
    /// As many whole tokens as fit in this many terminal columns.
    Width(usize),
    /// The rest of the sentence.
    Sentence,
    /// The rest of the segment.
    Segment,
}

impl Default for Context {
    fn default() -> Self {
        Self::Width(40)
    }
}

/// One line of a concordance. Its text is built when it is asked for. It prints with the hit in
/// brackets, and with the left side padded so that hits line up.
///
/// ```
/// # use lexometry_concordance::{Context, Query};
/// # use lexometry_corpus_index::Corpus;
/// let corpus = Corpus::from_segments(["Please close the Box, then wait."])?;
/// let hits = Query::parse("box")?.find(&corpus)?.context(Context::Width(10));
/// assert_eq!(hits.lines().next().unwrap().to_string(), " close the [Box] , then");
/// # Ok::<(), lexometry_concordance::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub(crate) concordance: &'a Concordance,
    /// The hit.
    pub hit: Hit,
}

impl<'a> Line<'a> {
    /// The text before the hit.
    pub fn left(&self) -> String {
        let (corpus, span) = (self.corpus(), self.hit.span);
        let start = match self.concordance.context {
            Context::Tokens(left) => self.widen(left, 0).start,
            Context::Width(width) => {
                let before = (1..)
                    .zip(self.stream().before(span.start))
                    .map(|(steps, _)| span.start - steps);
                self.fitting(before, width).unwrap_or(span.start)
            }
            Context::Sentence => corpus.sentence_at(span.start).start,
            Context::Segment => corpus.segment(corpus.segment_at(span.start)).start,
        };
        corpus.text(Span::new(start, span.start))
    }

    /// The hit as it was written.
    pub fn keyword(&self) -> String {
        self.corpus().text(self.hit.span)
    }

    /// The text after the hit.
    pub fn right(&self) -> String {
        let (corpus, span) = (self.corpus(), self.hit.span);
        let end = match self.concordance.context {
            Context::Tokens(right) => self.widen(0, right).end,
            Context::Width(width) => {
                let after = (0..)
                    .zip(self.stream().after(span.end - 1))
                    .map(|(steps, _)| span.end + steps);
                self.fitting(after, width).map_or(span.end, |last| last + 1)
            }
            Context::Sentence => corpus.sentence_at(span.end - 1).end,
            Context::Segment => corpus.segment(corpus.segment_at(span.end - 1)).end,
        };
        corpus.text(Span::new(span.end, end))
    }

    /// The text that a label of the query marks in this hit, if any.
    pub fn capture(&self, label: &str) -> Option<String> {
        self.captures().find(|&(name, _)| name == label)?.1
    }

    /// Each label of the query, with the text that it marks, if any.
    pub fn captures(&self) -> impl ExactSizeIterator<Item = (&'a str, Option<String>)> + use<'a> {
        let (labels, corpus) = (self.concordance.labels().iter(), self.corpus());
        let spans = labels.zip(self.concordance.captures(self.hit));
        spans.map(|(label, span)| (label.as_str(), span.map(|span| corpus.text(span))))
    }

    /// The name of the hit's document.
    pub fn document(&self) -> &'a str {
        self.corpus()
            .document_name(self.corpus().document_at(self.hit.span.start))
    }

    /// Where the hit stands in its source.
    pub fn location(&self) -> Location {
        self.corpus().locate(self.hit.span)
    }

    /// The corresponding segment of the corpus given to [`Concordance::translated_by`].
    pub fn translation(&self) -> Option<String> {
        let other = self.concordance.translation.as_ref()?;
        Some(other.text(other.segment(self.corpus().segment_at(self.hit.span.start))))
    }

    /// The cheapest edits from a fuzzy query to this hit; none for other queries.
    pub fn edits(&self) -> Vec<Edit> {
        let Some((fuzzy, query)) = &self.concordance.fuzzy else {
            return Vec::new();
        };
        let view = self.concordance.view_of(self.hit);
        let hit: Vec<_> = self
            .hit
            .span
            .positions()
            .map(|at| view.word_at(at))
            .collect();
        let mut edits =
            fuzzy.edit_path(&query.iter().map(String::as_str).collect::<Vec<_>>(), &hit);
        // The edits were found between keys. What the hit has is shown as it is written.
        let written = view.case(Case::Written);
        let tokens = self
            .hit
            .span
            .positions()
            .map(|at| (view.word_at(at), written.word_at(at)));
        fuzzy.respell(&mut edits, tokens);
        edits
    }

    fn corpus(&self) -> &'a Corpus {
        self.concordance.view_of(self.hit).corpus()
    }

    fn stream(&self) -> Stream<'a> {
        self.corpus().written()
    }

    fn widen(&self, left: usize, right: usize) -> Span {
        self.stream().widen(self.hit.span, Window { left, right })
    }

    /// The last of the adjacent `positions` that still fits in `width` columns.
    fn fitting(&self, positions: impl Iterator<Item = Position>, width: usize) -> Option<Position> {
        let (stream, mut used, mut last) = (self.stream(), 0, None);
        for at in positions {
            let word = self.corpus().word(at);
            used += if word.is_ascii() {
                word.len()
            } else {
                word.width()
            };
            used +=
                usize::from(last.is_some_and(|last: Position| stream.space_before(last.max(at))));
            if used > width {
                break;
            }
            last = Some(at);
        }
        last
    }
}

/// Some of a concordance's lines, in order.
#[derive(Clone, Debug)]
pub struct Lines<'a> {
    concordance: &'a Concordance,
    hits: std::slice::Iter<'a, Hit>,
}

impl<'a> Lines<'a> {
    pub(crate) fn new(concordance: &'a Concordance, hits: &'a [Hit]) -> Self {
        Self {
            concordance,
            hits: hits.iter(),
        }
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        // Sorted hits lie all over the corpus, so the text of a later one is fetched meanwhile.
        const AHEAD: usize = 16;
        if let Some(upcoming) = self.hits.as_slice().get(AHEAD) {
            let corpus = self.concordance.view_of(*upcoming).corpus();
            corpus.written().prefetch(upcoming.span.start);
        }
        self.hits.next().map(|&hit| Line {
            concordance: self.concordance,
            hit,
        })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.hits.size_hint()
    }
}

impl ExactSizeIterator for Lines<'_> {}

impl fmt::Display for Line<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let left = self.left();
        let width = if let Context::Width(width) = self.concordance.context {
            width.min(1000)
        } else {
            0
        };
        write!(
            f,
            "{}{left} [{}] {}",
            " ".repeat(width.saturating_sub(left.width())),
            self.keyword(),
            self.right()
        )
    }
}

impl fmt::Debug for Line<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Line")
            .field(&self.left())
            .field(&self.keyword())
            .field(&self.right())
            .finish()
    }
}

impl Serialize for Line<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut line = serializer.serialize_struct("Line", 7)?;
        line.serialize_field("location", &self.location())?;
        line.serialize_field("left", &self.left())?;
        line.serialize_field("keyword", &self.keyword())?;
        line.serialize_field("right", &self.right())?;
        line.serialize_field("distance", &self.hit.distance)?;
        line.serialize_field("translation", &self.translation())?;
        let captures: BTreeMap<_, _> = self.captures().collect();
        line.serialize_field("captures", &captures)?;
        line.end()
    }
}
