//! The places where a sentence may end: a terminator with the marks that trail it.

use std::ops::Range;

use icu_properties::props::Script;

use super::{
    passage::{Passage, WordToken},
    shape::Shape,
};
use crate::text::script;

/// The most tokens in a bracketed footnote mark, and the most marks before a sentence's first word.
const REACH: usize = 6;
/// So many marks in a row draw a line.
const RULE_MARKS: usize = 3;

pub(super) struct Stop {
    /// `Period`, `Ellipsis`, `Stop`, `FullStop` or `Rule`.
    pub kind: Shape,
    /// The token before the terminator.
    pub before: Option<usize>,
    /// The token with which the sentence would end.
    pub last: usize,
    /// Whether a quotation mark or a bracket closes after the terminator.
    pub is_closed: bool,
    /// The first word of what follows, past opening marks, or else its first mark. There is none at
    /// the end of a segment.
    pub next: Option<usize>,
    pub segment_start: usize,
    pub segment_end: usize,
}

pub(super) fn find<T: WordToken>(
    passage: &Passage<T>,
    segment: Range<usize>,
    stops: &mut Vec<Stop>,
) {
    let mut scanner = Scanner {
        passage,
        segment: segment.clone(),
        in_quotation: false,
    };
    let mut at = segment.start;
    let shapes = passage.lexicon.shapes;
    let is_notable = |token: &T| shapes[token.word()].may_end_sentence();
    while let Some(skipped) = passage.tokens[at..segment.end].iter().position(is_notable) {
        at += skipped;
        let end = match passage.shape(at) {
            Shape::Quote => {
                scanner.note_quote(at);
                None
            }
            Shape::Rule => scanner.rule(at, stops),
            shape if shape.is_terminator() => scanner.terminator(at, shape, stops),
            Shape::LocalStop if scanner.is_local_stop(at) => {
                scanner.terminator(at, Shape::Stop, stops)
            }
            _ => None,
        };
        at = end.unwrap_or(at + 1);
    }
}

struct Scanner<'a, T> {
    passage: &'a Passage<'a, T>,
    segment: Range<usize>,
    /// Whether a straight double quotation mark is open.
    in_quotation: bool,
}

impl<T: WordToken> Scanner<'_, T> {
    fn shape(&self, at: usize) -> Option<Shape> {
        self.segment.contains(&at).then(|| self.passage.shape(at))
    }

    fn word(&self, at: usize) -> &str {
        if self.segment.contains(&at) {
            self.passage.word(at)
        } else {
            ""
        }
    }

    /// The end of the segment counts as a space.
    fn is_spaced(&self, at: usize) -> bool {
        at >= self.segment.end || self.passage.is_spaced(at)
    }

    fn note_quote(&mut self, at: usize) {
        self.in_quotation ^= self.word(at) == "\"";
    }

    /// Keyboards give `;` for the Greek question mark, `:` for the Armenian stop and `|` for the
    /// danda.
    fn is_local_stop(&self, at: usize) -> bool {
        let script_of = |at: usize| self.word(at).chars().next_back().map(script);
        let before = at.checked_sub(1).and_then(script_of);
        match self.word(at) {
            ";" => {
                before == Some(Script::Greek) && self.word(at - 1).chars().count() > 1
                    || self.passage.language_is(&["el"])
            }
            ":" => before == Some(Script::Armenian),
            _ => matches!(
                before,
                Some(Script::Devanagari | Script::Bengali | Script::Gurmukhi)
            ),
        }
    }

    /// A line of marks is a sentence of its own. Returns the token after it.
    fn rule(&self, at: usize, stops: &mut Vec<Stop>) -> Option<usize> {
        let end = (at..self.segment.end).find(|&next| {
            self.shape(next) != Some(Shape::Rule) || next > at && self.is_spaced(next)
        });
        let end = end.unwrap_or(self.segment.end);
        let marks: usize = (at..end).map(|mark| self.word(mark).len()).sum();
        let is_first = at == self.segment.start;
        if marks >= RULE_MARKS && (is_first || self.is_spaced(at)) && self.is_spaced(end) {
            let follows_stop = stops.last().is_some_and(|stop| stop.last + 1 == at);
            if !is_first && !follows_stop {
                stops.push(self.stop(Shape::Rule, at, at, false));
            }
            stops.push(self.stop(Shape::Rule, at, end, false));
        }
        Some(end)
    }

    /// Notes the stop that begins at `at`, and returns the token after it.
    fn terminator(&mut self, at: usize, mut kind: Shape, stops: &mut Vec<Stop>) -> Option<usize> {
        let mut end = at + 1;
        while let Some(more) = self.shape(end).filter(|shape| shape.is_terminator()) {
            kind = match (kind, more) {
                (Shape::FullStop, _) | (_, Shape::FullStop) => Shape::FullStop,
                (Shape::Stop, _) | (_, Shape::Stop) => Shape::Stop,
                _ => Shape::Ellipsis,
            };
            end += 1;
        }
        // `(?)` and `[…]` are remarks inside a sentence.
        if at > 0
            && self.shape(at - 1) == Some(Shape::Opener)
            && self.shape(end) == Some(Shape::Closer)
        {
            return Some(end);
        }
        let mut is_closed = false;
        loop {
            if self.closes(end, kind) {
                self.note_quote(end);
                (end, is_closed) = (end + 1, true);
            } else if let Some(after) = self.trailer_end(end) {
                end = after;
            } else {
                break;
            }
            // In `?».` the sentence ends at the second terminator.
            if self.shape(end).is_some_and(Shape::is_terminator) {
                return Some(end);
            }
        }
        stops.push(self.stop(kind, at, end, is_closed));
        Some(end)
    }

    /// Whether a token after a terminator closes a bracket or a quotation.
    fn closes(&self, at: usize, kind: Shape) -> bool {
        match self.shape(at) {
            Some(Shape::Closer) => true,
            Some(Shape::Quote) => match (self.is_spaced(at), self.is_spaced(at + 1)) {
                (false, false) if kind != Shape::FullStop => true,
                (false, true) => true,
                (true, false)
                    if self
                        .shape(at + 1)
                        .is_some_and(|next| !next.is_terminator() && next != Shape::Comma) =>
                {
                    false
                }
                // Spaces say nothing in Chinese, in French or in ready-made tokens, so the mark
                // must.
                _ => {
                    ["»", "›", "”", "’", "''"].contains(&self.word(at))
                        || self.word(at) == "\"" && self.in_quotation
                }
            },
            _ => false,
        }
    }

    /// The end of the footnote mark or emoticon at `at`.
    fn trailer_end(&self, at: usize) -> Option<usize> {
        let is_attached = !self.is_spaced(at);
        match (self.shape(at)?, self.word(at)) {
            (Shape::Trailer, _) => Some(at + 1),
            (Shape::Rule, _) if is_attached => Some(at + 1),
            (Shape::Opener, "[")
                if is_attached
                    || self.shape(at + 1) == Some(Shape::Number) && self.word(at + 2) == "]" =>
            {
                (at + 1..at + REACH)
                    .find(|&close| self.word(close) == "]")
                    .map(|close| close + 1)
            }
            // A raised number that has lost its raising.
            (Shape::Number, digits) if is_attached && digits.len() <= 3 => {
                let is_between_sentences =
                    self.is_spaced(at + 1) && self.shape(at + 1) == Some(Shape::Capital);
                is_between_sentences.then_some(at + 1)
            }
            (Shape::LocalStop, _) if !is_attached => {
                let mouth = if self.word(at + 1) == "-" {
                    at + 2
                } else {
                    at + 1
                };
                ([")", "(", "D", "P", "p"].contains(&self.word(mouth)) && !self.is_spaced(mouth))
                    .then_some(mouth + 1)
            }
            _ => None,
        }
    }

    fn stop(&self, kind: Shape, first: usize, end: usize, is_closed: bool) -> Stop {
        let opens = |&at: &usize| {
            matches!(
                self.shape(at),
                Some(Shape::Opener | Shape::Quote | Shape::Mark | Shape::Rule)
            )
        };
        let first_word = (end..self.segment.end).take(REACH).find(|at| !opens(at));
        Stop {
            kind,
            before: (first > self.segment.start).then(|| first - 1),
            last: end - 1,
            is_closed,
            next: first_word.or((end < self.segment.end).then_some(end)),
            segment_start: self.segment.start,
            segment_end: self.segment.end,
        }
    }
}
