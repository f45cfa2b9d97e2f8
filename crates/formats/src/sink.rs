//! What readers report to.

use std::{ops::Range, sync::Arc};

use lexometry_language::Tokenizer;

/// A token that came ready-made. It is never split, merged or dropped.
#[derive(Clone, Debug)]
pub struct Token<'a> {
    /// The written form.
    pub word: &'a str,
    /// Whether white space precedes it.
    pub space_before: bool,
    /// Its value on each further layer, by the layer's name. On other layers it gets `_`.
    pub layers: &'a [(&'a str, &'a str)],
    /// Its bytes in its source, which a corpus gives back with each hit.
    pub bytes: Option<Range<usize>>,
}

impl<'a> Token<'a> {
    /// A word with a space before it and nothing else.
    pub fn new(word: &'a str) -> Self {
        Self {
            word,
            space_before: true,
            layers: &[],
            bytes: None,
        }
    }
}

/// Takes the documents and segments of a file, in order. A segment comes as raw text, as sentences
/// of raw text, or as tokens.
pub trait Sink {
    /// Begins a document, with no attributes.
    fn start_document(&mut self, name: &str);

    /// Gives the following segments of this document a value. An empty value takes it away.
    fn set_attribute(&mut self, name: &str, value: &str);

    /// Says on which source line the next segment begins.
    fn set_line(&mut self, line: usize);

    /// Says at which character of its source the next segment of raw text begins, if it stands
    /// there exactly as it is pushed.
    fn set_character(&mut self, _offset: usize) {}

    /// Takes a whole segment, which stands at byte `offset` of its source.
    fn push_text(&mut self, text: &str, offset: usize);

    /// Takes a whole segment whose sentences are known.
    fn push_sentences(&mut self, sentences: &[String]);

    /// What splits raw text here. A reader needs it for loose text among ready-made tokens.
    fn tokenizer(&self) -> Arc<dyn Tokenizer>;

    /// Takes the next token of the open segment.
    fn push_token(&mut self, token: Token);

    /// Opens an element at `byte` of the text that is pushed next, or of its sentences end to end.
    /// Zero is the present place, which is also how elements open among tokens and around segments.
    fn open_element(&mut self, name: &str, attributes: &[(&str, &str)], byte: usize);

    /// Closes the innermost open element of this name, at a place given in the same way.
    fn close_element(&mut self, name: &str, byte: usize);

    /// Says that the last `tokens` tokens are written together as `form`, like `dalla` for `da` and
    /// `la`.
    fn contract(&mut self, tokens: usize, form: &str);

    /// Ends a sentence at the last token.
    fn end_sentence(&mut self);

    /// Ends the segment of the tokens since the last one.
    fn end_segment(&mut self);
}
