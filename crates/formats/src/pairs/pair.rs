//! What a reader of pairs gives.

use std::borrow::Cow;

use lexometry_language::Language;

use crate::Sink;

/// The pairs of a file, not yet in tokens.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TextPairs<'a> {
    /// The pairs in order.
    pub pairs: Vec<TextPair<'a>>,
    /// The source and target language, as far as the file or the caller named them.
    pub languages: Option<[Language; 2]>,
}

/// A text and its translation.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TextPair<'a> {
    /// The line on which the pair begins.
    pub line: usize,
    /// The source and the target, of which either may be empty.
    pub sides: [Cow<'a, str>; 2],
    /// The names and values that describe it: a unit's properties, or a table's further columns.
    pub attributes: Vec<(String, String)>,
}

impl<'a> TextPair<'a> {
    /// A pair that begins on `line`.
    pub fn new(line: usize, sides: [impl Into<Cow<'a, str>>; 2]) -> Self {
        Self {
            line,
            sides: sides.map(Into::into),
            attributes: Vec::new(),
        }
    }

    /// Reports the source (0) or the target (1) as a segment of the open document, which comes from
    /// `file`.
    pub fn report(&self, side: usize, file: &str, sink: &mut dyn Sink) {
        push_side(sink, file, self.line, &self.attributes, &self.sides[side]);
    }
}

pub(crate) fn push_side(
    sink: &mut dyn Sink,
    file: &str,
    line: usize,
    attributes: &[(String, String)],
    text: &str,
) {
    for (name, value) in attributes {
        sink.set_attribute(name, value);
    }
    sink.set_line(line);
    sink.push_text(text, 0);
    // A unit may name the file that it once came from.
    for (name, _) in attributes {
        sink.set_attribute(name, if name == "file" { file } else { "" });
    }
}
