//! What a reader of pairs gives.

use std::borrow::Cow;

use lexometry_language::Language;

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
}

impl<'a> TextPair<'a> {
    /// A pair that begins on `line`.
    pub fn new(line: usize, sides: [impl Into<Cow<'a, str>>; 2]) -> Self {
        Self {
            line,
            sides: sides.map(Into::into),
        }
    }
}
