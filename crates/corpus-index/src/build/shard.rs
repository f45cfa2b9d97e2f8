//! One thread's share of the tokens, under its own numbering of the words.

use std::ops::Range;

use lexometry_language::{
    is_cjk,
    sentences::{self, Cue},
};

use super::interner::Interner;
use crate::{
    Tokenizer,
    layer::{ENDS_SEGMENT, ENDS_SENTENCE, ID, SPACE_BEFORE},
};

/// The value of a token that came without one for a layer.
pub(super) const ABSENT: &str = "_";

#[derive(Default)]
pub(super) struct Column {
    pub words: Interner,
    pub ids: Vec<u32>,
}

impl Column {
    pub fn pad(&mut self, len: usize) {
        if self.ids.len() < len {
            self.ids.resize(len, self.words.intern(ABSENT));
        }
    }
}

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
    cues: Vec<Cue>,
}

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

    pub fn push_word(&mut self, word: &str, space_before: bool) {
        self.push_flags(space_before);
        self.number_word(
            self.len() - 1,
            word,
            self.words.words.prepare(word, word.len()),
        );
    }

    /// Adds a token that has no id yet.
    #[inline]
    fn push_flags(&mut self, space_before: bool) {
        let spaced = space_before && self.len() > self.segment_start;
        self.words.ids.push(if spaced { SPACE_BEFORE } else { 0 });
    }

    #[inline]
    fn number_word(&mut self, token: usize, word: &str, key: u64) {
        let id = self.words.words.number(word, key);
        if id as usize == self.cues.len() {
            self.cues.push(Cue::of(word));
        }
        self.words.ids[token] |= id;
    }

    /// Numbers the latest tokens, whose look-ups have been under way since they were found.
    fn number_waiting(&mut self, waiting: &[(&str, u64)]) {
        let tokens = self.len() - waiting.len()..;
        tokens
            .zip(waiting)
            .for_each(|(token, &(word, key))| self.number_word(token, word, key));
    }

    /// Gives the latest token its value on a layer.
    pub fn push_value(&mut self, layer: usize, value: &str) {
        let earlier = self.len() - 1;
        self.layers
            .resize_with(self.layers.len().max(layer + 1), Column::default);
        let column = &mut self.layers[layer];
        column.ids.truncate(earlier);
        column.pad(earlier);
        column.ids.push(column.words.intern(value));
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

    pub fn end_segment(&mut self, find_sentences: bool) {
        let tokens = &mut self.words.ids[self.segment_start..];
        if find_sentences {
            let cue = |&token: &u32| (self.cues[(token & ID) as usize], token & SPACE_BEFORE != 0);
            sentences::find_ends(tokens, cue, |token| *token |= ENDS_SENTENCE);
        }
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
    }

    /// Adds the tokens of `text`, which stands at byte `offset` of its source, to the open segment.
    pub fn push_text(&mut self, text: &str, offset: usize, recipe: Recipe) {
        let unwrapped = text.contains('\n').then(|| Unwrapped::new(text));
        let (text, lines) = unwrapped
            .as_ref()
            .map_or((text, &[][..]), |it| (&it.text, &it.lines));
        let in_source = |at: usize, lines: &[Line]| {
            offset
                + lines
                    .last()
                    .map_or(at, |line| at - line.start + line.source)
        };
        let first = self.len();
        let (mut end, mut line, mut waiting, mut count) = (0, 0, [("", 0); 32], 0);
        recipe.tokenizer.tokenize(text, &mut |bytes, values| {
            let Some(word) = text.get(bytes.clone()).filter(|word| !word.is_empty()) else {
                return;
            };
            while lines
                .get(line)
                .is_some_and(|next| next.start <= bytes.start)
            {
                line += 1;
                self.break_line(recipe);
            }
            let space_before = if self.len() == first {
                !word.starts_with(is_cjk)
            } else {
                bytes.start > end
            };
            self.push_flags(space_before);
            waiting[count] = (
                word,
                self.words.words.prepare(&text[bytes.start..], word.len()),
            );
            count = (count + 1) % waiting.len();
            if count == 0 {
                self.number_waiting(&waiting);
            }
            recipe
                .layers
                .iter()
                .zip(values)
                .for_each(|(&layer, value)| self.push_value(layer, value));
            if recipe.keep_offsets {
                let last_line = lines.partition_point(|next| next.start < bytes.end);
                self.push_offsets(
                    in_source(bytes.start, &lines[..line])
                        ..in_source(bytes.end, &lines[..last_line]),
                );
            }
            end = bytes.end;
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

/// Hard-wrapped text as one line. A line break is a space, or nothing between two CJK characters.
struct Unwrapped {
    text: String,
    /// Every line but the first.
    lines: Vec<Line>,
}

/// Where a line's first character stands in the unwrapped text, and in the original.
struct Line {
    start: usize,
    source: usize,
}

impl Unwrapped {
    fn new(wrapped: &str) -> Self {
        let mut rest = wrapped.split('\n');
        let first = rest.next().unwrap_or_default();
        let (mut text, mut lines, mut source) =
            (first.trim_end().to_owned(), Vec::new(), first.len() + 1);
        for line in rest {
            let content = line.trim();
            if !(content.is_empty() || text.ends_with(is_cjk) && content.starts_with(is_cjk)) {
                text.push(' ');
            }
            lines.push(Line {
                start: text.len(),
                source: source + line.len() - line.trim_start().len(),
            });
            text.push_str(content);
            source += line.len() + 1;
        }
        Self { text, lines }
    }
}
