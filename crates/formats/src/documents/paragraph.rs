//! One paragraph of marked-up text, and how it goes into a sink.

use std::{borrow::Cow, ops::Range};

use lexometry_language::Tokenizer;

use crate::{Sink, Token};

#[derive(Default)]
pub(super) struct Paragraph<'t> {
    /// It does not begin with white space.
    pub text: String,
    pub line: usize,
    pub edges: Vec<Edge<'t>>,
    /// The bytes at which a marked sentence begins or ends.
    pub cuts: Vec<usize>,
    /// The tokens that are marked as such, in order.
    pub words: Vec<Word<'t>>,
}

/// The start or the end of an element.
pub(super) struct Edge<'t> {
    pub byte: usize,
    pub name: &'t str,
    /// An end has none.
    pub attributes: Option<Vec<(&'t str, &'t str)>>,
}

pub(super) struct Word<'t> {
    pub bytes: Range<usize>,
    pub layers: Vec<(&'t str, Cow<'t, str>)>,
}

impl Edge<'_> {
    fn report(&self, byte: usize, sink: &mut dyn Sink) {
        match &self.attributes {
            Some(attributes) => sink.open_element(self.name, attributes, byte),
            None => sink.close_element(self.name, byte),
        }
    }

    /// An element has every token that it overlaps.
    fn precedes(&self, token: &Range<usize>) -> bool {
        self.byte <= token.start || self.attributes.is_some() && self.byte < token.end
    }
}

impl<'t> Paragraph<'t> {
    /// Drops the white space at the end, and moves what lay in it.
    pub fn trim_end(&mut self) {
        let len = self.text.trim_end().len();
        self.text.truncate(len);
        let edges = self.edges.iter_mut().map(|edge| &mut edge.byte);
        edges
            .rev()
            .take_while(|byte| **byte > len)
            .for_each(|byte| *byte = len);
        let cuts = self.cuts.iter_mut().rev();
        cuts.take_while(|byte| **byte > len)
            .for_each(|byte| *byte = len);
    }

    /// Reports its elements and, if it has any text, one segment.
    pub fn report(mut self, sink: &mut dyn Sink) {
        self.trim_end();
        if !self.text.is_empty() {
            sink.set_line(self.line);
        }
        if !self.words.is_empty() {
            return self.report_tokens(sink);
        }
        for edge in &self.edges {
            edge.report(edge.byte, sink);
        }
        match (self.text.is_empty(), self.cuts.is_empty()) {
            (true, _) => {}
            (false, true) => sink.push_text(&self.text, 0),
            (false, false) => sink.push_sentences(&self.sentences()),
        }
    }

    fn sentences(&self) -> Vec<String> {
        let starts = [0].into_iter().chain(self.cuts.iter().copied());
        let ends = self.cuts.iter().copied().chain([self.text.len()]);
        let sentences = starts
            .zip(ends)
            .map(|(start, end)| self.text[start..end].into());
        sentences.collect()
    }

    fn report_tokens(mut self, sink: &mut dyn Sink) {
        let words = self.all_words(&*sink.tokenizer());
        let mut edges = self.edges.iter().peekable();
        let mut cuts = self.cuts.iter().peekable();
        let mut previous_end = 0;
        for Word { bytes, layers } in words {
            while cuts.next_if(|&&cut| cut <= bytes.start).is_some() {
                sink.end_sentence();
            }
            while let Some(edge) = edges.next_if(|edge| edge.precedes(&bytes)) {
                edge.report(0, sink);
            }
            let layers: Vec<_> = layers
                .iter()
                .map(|(name, value)| (*name, &**value))
                .collect();
            let parts: Vec<_> = self.text[bytes.clone()].split_ascii_whitespace().collect();
            sink.push_token(Token {
                word: &parts.join(" "),
                space_before: self.text[previous_end..bytes.start].contains(char::is_whitespace),
                layers: &layers,
                bytes: None,
            });
            previous_end = bytes.end;
        }
        edges.for_each(|edge| edge.report(0, sink));
        if !self.cuts.is_empty() {
            sink.end_sentence();
        }
        sink.end_segment();
    }

    /// The marked tokens, and those of the loose text around them.
    fn all_words(&mut self, tokenizer: &dyn Tokenizer) -> Vec<Word<'t>> {
        let mut all: Vec<Word> = Vec::new();
        let mut start = 0;
        for marked in self.words.drain(..).map(Some).chain([None]) {
            let end = marked
                .as_ref()
                .map_or(self.text.len(), |word| word.bytes.start);
            tokenizer.tokenize(&self.text[start..end], &mut |bytes, _| {
                all.push(Word {
                    bytes: start + bytes.start..start + bytes.end,
                    layers: Vec::new(),
                });
            });
            start = marked.as_ref().map_or(end, |word| word.bytes.end);
            all.extend(marked);
        }
        all
    }
}
