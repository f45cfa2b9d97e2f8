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
        let unwrapped =
            memchr::memchr(b'\n', text.as_bytes()).map(|_| Unwrapped::new(text, hyphenation));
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
            while lines
                .get(line)
                .is_some_and(|next| next.unwrapped <= bytes.start)
            {
                line += 1;
                self.break_line(recipe);
            }
            self.push_flags(match previous_end.replace(bytes.end) {
                Some(end) => text.get(end..bytes.start).is_some_and(is_space),
                // Sentences that come apart have a space between them, except in Chinese and
                // Japanese.
                None => !word.starts_with(is_cjk),
            });
            waiting[count] = (
                word,
                self.words.words.prepare(&text[bytes.start..], word.len()),
            );
            count = (count + 1) % LOOKAHEAD;
            if count == 0 {
                self.number_waiting(&waiting);
            }
            recipe
                .layers
                .iter()
                .zip(values)
                .for_each(|(&layer, value)| self.push_value(layer, value));
            if recipe.keep_offsets || noted.is_some() {
                let last_line = lines.partition_point(|next| next.unwrapped < bytes.end);
                let start = offset + wrapped_offset(bytes.start, &lines[..line]);
                let end = offset + wrapped_offset(bytes.end, &lines[..last_line]);
                if let Some(noted) = &mut noted {
                    noted.push(start..end);
                }
                if recipe.keep_offsets {
                    self.push_offsets(start..end);
                }
            }
        });
        self.number_waiting(&waiting[..count]);
        lines[line..].iter().for_each(|_| self.break_line(recipe));
    }

    fn break_line(&mut self, recipe: Recipe) {
        if recipe.count_lines && self.len() > self.segment_start {
            self.line_breaks.push(self.len());
        }
    }
}

/// The byte of the wrapped text that stands at `at` once it is unwrapped, on the last of `lines`.
fn wrapped_offset(at: usize, lines: &[LineStart]) -> usize {
    lines
        .last()
        .map_or(at, |line| at - line.unwrapped + line.wrapped)
}

/// Whether the text between two tokens has white space, and not only invisible marks.
#[inline]
fn is_space(gap: &str) -> bool {
    gap.starts_with(' ') || gap.contains(char::is_whitespace)
}
