//! One thread's share of the tokens, under its own numbering of the words.

use std::ops::Range;

use lexometry_language::{
    is_cjk,
    wrapping::{Hyphenation, LineStart, Unwrapped},
};

use super::column::{Column, LOOKAHEAD};
use crate::{
    Tokenizer,
    layer::{ENDS_SEGMENT, ENDS_SENTENCE, SPACE_BEFORE},
};

#[derive(Default)]
pub(super) struct Shard {
    /// The ids carry the flags.
    pub words: Column,
    pub layers: Vec<Column>,
    pub segment_lens: Vec<u32>,
    /// For each line break inside a segment, the token after it.
    pub line_breaks: Vec<usize>,
    pub offsets: Vec<[u64; 2]>,
    pub segment_start: usize,
    /// The tokens whose values wait no longer.
    settled: usize,
}

/// How much a shard holds.
#[derive(Clone, Copy, Default)]
pub(super) struct Size {
    pub tokens: usize,
    pub segments: usize,
}

/// How many tokens may wait for the ids of their ready-made values.
const MAX_WAITING: usize = 1 << 15;

/// How to turn text into tokens.
#[derive(Clone, Copy)]
pub(super) struct Recipe<'a> {
    pub tokenizer: &'a dyn Tokenizer,
    /// The layer that takes each value that the tokeniser gives.
    pub layers: &'a [usize],
    pub keep_offsets: bool,
    pub count_lines: bool,
}

impl Shard {
    pub fn len(&self) -> usize {
        self.words.ids.len()
    }

    pub fn size(&self) -> Size {
        Size {
            tokens: self.len(),
            segments: self.segment_lens.len(),
        }
    }

    #[inline]
    pub fn push_word(&mut self, word: &str, space_before: bool) {
        self.push_flags(space_before);
        self.words.set_last(word);
    }

    /// Numbers all the values that wait.
    pub fn settle(&mut self) {
        self.columns().for_each(Column::settle);
    }

    fn columns(&mut self) -> impl Iterator<Item = &mut Column> {
        [&mut self.words].into_iter().chain(&mut self.layers)
    }

    /// Adds a token that has no id yet.
    #[inline]
    fn push_flags(&mut self, space_before: bool) {
        let spaced = space_before && self.len() > self.segment_start;
        self.words.ids.push(if spaced { SPACE_BEFORE } else { 0 });
    }

    #[inline]
    fn number_word(&mut self, token: usize, word: &str, key: u64) {
        self.words.ids[token] |= self.words.words.number(word, key);
    }

    /// Numbers the latest tokens, whose look-ups have been under way since they were found.
    fn number_waiting(&mut self, waiting: &[(&str, u64)]) {
        let tokens = self.len() - waiting.len()..;
        tokens
            .zip(waiting)
            .for_each(|(token, &(word, key))| self.number_word(token, word, key));
    }

    /// Gives the latest token its value on a layer.
    #[inline]
    pub fn push_value(&mut self, layer: usize, value: &str) {
        let len = self.len();
        if layer >= self.layers.len() {
            self.layers.resize_with(layer + 1, Column::default);
        }
        let column = &mut self.layers[layer];
        column.pad(len - 1);
        if column.ids.len() < len {
            column.ids.push(0);
        }
        column.set_last(value);
    }

    /// Gives the latest token its place in the source.
    pub fn push_offsets(&mut self, bytes: Range<usize>) {
        self.offsets.resize(self.len() - 1, [0; 2]);
        self.offsets.push([bytes.start as u64, bytes.end as u64]);
    }

    pub fn end_sentence(&mut self) {
        if let Some(last) = self.words.ids[self.segment_start..].last_mut() {
            *last |= ENDS_SENTENCE;
        }
    }

    pub fn end_segment(&mut self) {
        let tokens = &mut self.words.ids[self.segment_start..];

        if let Some(last) = tokens.last_mut() {
            *last |= ENDS_SEGMENT | ENDS_SENTENCE;
        }
        self.segment_lens.push(tokens.len() as u32);
        self.segment_start = self.len();
        while self
            .line_breaks
            .pop_if(|after| *after == self.segment_start)
            .is_some()
        {}
        if self.len() - self.settled >= MAX_WAITING {
            self.columns().for_each(Column::lend);
            self.settled = self.len();
        }
    }

    /// Adds the tokens of `text`, which stands at byte `offset` of its source, to the open segment.
    /// Their bytes in the source are added to `noted`.
    pub fn push_text(
        &mut self,
        text: &str,
        offset: usize,
        recipe: Recipe,
        hyphenation: &Hyphenation,
        mut noted: Option<&mut Vec<Range<usize>>>,
    ) {
        let is_wrapped = memchr::memchr(b'\n', text.as_bytes()).is_some();
        let unwrapped = is_wrapped.then(|| Unwrapped::new(text, hyphenation));
        let (text, lines) = unwrapped
            .as_ref()
            .map_or((text, &[][..]), |it| (it.text(), it.lines()));
        self.words.take_back();
        let mut previous_end = None;
        let mut line = 0;
        let (mut waiting, mut count) = ([("", 0); LOOKAHEAD], 0);
        recipe.tokenizer.tokenize(text, &mut |bytes, values| {
            let Some(word) = text.get(bytes.clone()).filter(|word| !word.is_empty()) else {
                return;
            };
            while line < lines.len() && lines[line].unwrapped <= bytes.start {
                line += 1;
                self.break_line(recipe);
            }
            self.push_flags(is_spaced(
                text,
                previous_end.replace(bytes.end),
                bytes.start,
            ));
            let key = self.words.words.prepare(&text[bytes.start..], word.len());
            waiting[count] = (word, key);
            count = (count + 1) % LOOKAHEAD;
            if count == 0 {
                self.number_waiting(&waiting);
            }
            for (&layer, value) in recipe.layers.iter().zip(values) {
                self.push_value(layer, value);
            }
            if recipe.keep_offsets || noted.is_some() {
                self.note_bytes(source_bytes(bytes, lines, offset), recipe, &mut noted);
            }
        });
        self.number_waiting(&waiting[..count]);
        lines[line..].iter().for_each(|_| self.break_line(recipe));
    }

    /// Keeps the latest token's bytes in its source, for the corpus or for the edges of elements.
    fn note_bytes(
        &mut self,
        bytes: Range<usize>,
        recipe: Recipe,
        noted: &mut Option<&mut Vec<Range<usize>>>,
    ) {
        if let Some(noted) = noted {
            noted.push(bytes.clone());
        }
        if recipe.keep_offsets {
            self.push_offsets(bytes);
        }
    }

    fn break_line(&mut self, recipe: Recipe) {
        if recipe.count_lines && self.len() > self.segment_start {
            self.line_breaks.push(self.len());
        }
    }
}

/// Where some bytes of unwrapped text stand in a source, in which that text begins at `offset`.
fn source_bytes(bytes: Range<usize>, lines: &[LineStart], offset: usize) -> Range<usize> {
    let in_source = |at: usize, on_line_of: usize| {
        let begun = &lines[..lines.partition_point(|line| line.unwrapped <= on_line_of)];
        offset
            + begun
                .last()
                .map_or(at, |line| at - line.unwrapped + line.wrapped)
    };
    in_source(bytes.start, bytes.start)..in_source(bytes.end, bytes.end - 1)
}

/// Whether white space, and not only invisible marks, stands before the token at `start`.
#[inline]
fn is_spaced(text: &str, previous_end: Option<usize>, start: usize) -> bool {
    let is_space = |gap: &str| gap.starts_with(' ') || gap.contains(char::is_whitespace);
    match previous_end {
        Some(end) => text.get(end..start).is_some_and(is_space),
        // Sentences that come apart have a space between them, except in Chinese and Japanese.
        None => !text[start..].starts_with(is_cjk),
    }
}
