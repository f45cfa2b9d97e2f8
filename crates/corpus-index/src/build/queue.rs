//! Raw text that waits to be tokenised, a batch at a time, on all threads.

use std::ops::Range;

use lexometry_base::Rows;
use lexometry_language::wrapping::Hyphenation;
use rayon::prelude::*;

use super::{
    marks::EdgeId,
    shard::{Recipe, Shard},
};

const BATCH_BYTES: usize = 16 << 20;
const SMALLEST_SHARE: usize = 32 << 10;
/// Hyphenation is learned from a window of about so much of one document. A batch ends only where a
/// window does, so that a document reads the same in any corpus.
const WINDOW_BYTES: usize = 4 << 20;

#[derive(Default)]
pub(super) struct Queue {
    /// The parts of all segments, with an empty line after each.
    text: String,
    /// For each segment its text, or each of its sentences.
    parts: Rows<Range<usize>>,
    segments: Vec<Segment>,
    /// The edges of elements, each with its byte in its segment.
    edges: Vec<(EdgeId, usize)>,
    /// Where each window but the open one ends in `text`.
    window_ends: Vec<usize>,
    /// The windows in which a line may end in a hyphen.
    wrapped_windows: Vec<usize>,
}

struct Segment {
    /// Its byte in its source.
    offset: usize,
    window: usize,
    edges: Range<usize>,
    /// Where it ends in the queue's text.
    end: usize,
}

impl Queue {
    pub fn is_empty(&self) -> bool {
        self.segments.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.len() >= BATCH_BYTES && self.is_between_windows()
    }

    /// The bytes of text that wait.
    pub fn len(&self) -> usize {
        self.text.len()
    }

    pub fn is_between_windows(&self) -> bool {
        self.window_start() == self.len()
    }

    /// Notes that an edge lies at a byte of the next segment.
    pub fn await_text(&mut self, edge: EdgeId, byte: usize) {
        self.edges.push((edge, byte));
    }

    pub fn push_segment(
        &mut self,
        parts: impl IntoIterator<Item = impl AsRef<str>>,
        offset: usize,
    ) {
        let window = self.window_ends.len();
        self.parts.push(parts.into_iter().map(|part| {
            let (start, part) = (self.text.len(), part.as_ref());
            if self.wrapped_windows.last() != Some(&window)
                && memchr::memchr(b'\n', part.as_bytes()).is_some()
            {
                self.wrapped_windows.push(window);
            }
            self.text.extend([part, "\n\n"]);
            start..start + part.len()
        }));
        let edges = self.used_edges()..self.edges.len();
        self.segments.push(Segment {
            offset,
            window,
            edges,
            end: self.text.len(),
        });
        if self.text.len() - self.window_start() >= WINDOW_BYTES {
            self.end_window();
        }
    }

    pub fn end_window(&mut self) {
        if self
            .segments
            .last()
            .is_some_and(|last| last.window == self.window_ends.len())
        {
            self.window_ends.push(self.text.len());
        }
    }

    fn window_start(&self) -> usize {
        self.window_ends.last().copied().unwrap_or(0)
    }

    fn used_edges(&self) -> usize {
        self.segments.last().map_or(0, |last| last.edges.end)
    }

    /// Empties the queue into the shards, the first share into the first. Gives each edge's token
    /// in its segment.
    pub fn tokenize(&mut self, shards: &mut Vec<Shard>, recipe: Recipe) -> Vec<(EdgeId, u32)> {
        self.end_window();
        let hyphenations = self.learn_hyphenation();
        let none = Hyphenation::default();
        let shares = self.shares();
        shards.resize_with(shards.len().max(shares.len()), Shard::default);
        let tokenize_share = |(shard, share): (&mut Shard, Range<usize>)| {
            let mut placed = Vec::new();
            for number in share {
                let window = self
                    .wrapped_windows
                    .binary_search(&self.segments[number].window);
                let hyphenation = window.map_or(&none, |found| &hyphenations[found]);
                self.tokenize_segment(number, shard, recipe, hyphenation, &mut placed);
            }
            placed
        };
        let placed = shards
            .par_iter_mut()
            .zip(shares)
            .flat_map_iter(tokenize_share)
            .collect();

        self.edges.drain(..self.used_edges());
        self.text.clear();
        self.parts = Rows::new();
        self.segments.clear();
        self.window_ends.clear();
        self.wrapped_windows.clear();
        placed
    }

    fn learn_hyphenation(&self) -> Vec<Hyphenation> {
        let learn = |&window: &usize| {
            let start = window
                .checked_sub(1)
                .map_or(0, |previous| self.window_ends[previous]);
            Hyphenation::learn(&self.text[start..self.window_ends[window]])
        };
        self.wrapped_windows.par_iter().map(learn).collect()
    }

    /// Runs of segments with about equally much text, one for each thread.
    fn shares(&self) -> Vec<Range<usize>> {
        let bytes = self
            .text
            .len()
            .div_ceil(rayon::current_num_threads())
            .max(SMALLEST_SHARE);
        let mut shares: Vec<Range<usize>> = Vec::new();
        let mut start = 0;
        while start < self.segments.len() {
            let limit = (shares.len() + 1) * bytes;
            let end = (self.segments.partition_point(|segment| segment.end < limit) + 1)
                .clamp(start + 1, self.segments.len());
            shares.push(start..end);
            start = end;
        }
        shares
    }

    fn tokenize_segment(
        &self,
        number: usize,
        shard: &mut Shard,
        recipe: Recipe,
        hyphenation: &Hyphenation,
        placed: &mut Vec<(EdgeId, u32)>,
    ) {
        let Segment { offset, edges, .. } = &self.segments[number];
        let edges = &self.edges[edges.clone()];
        // The bytes of each token in its source, which are noted only if an edge needs them.
        let mut tokens = Vec::new();
        let mut part_offset = *offset;
        for part in &self.parts[number] {
            let noted = (!edges.is_empty()).then_some(&mut tokens);
            shard.push_text(
                &self.text[part.clone()],
                part_offset,
                recipe,
                hyphenation,
                noted,
            );
            shard.end_sentence();
            part_offset += part.len();
        }
        shard.end_segment();

        for (index, &(edge, byte)) in edges.iter().enumerate() {
            let is_empty =
                index > 0 && (edges[index - 1].0.end(), edges[index - 1].1) == (edge, byte);
            let token = match edge.is_end && !is_empty {
                true => tokens.partition_point(|token| token.start < offset + byte),
                false => tokens.partition_point(|token| token.end <= offset + byte),
            };
            placed.push((edge, token as u32));
        }
    }
}
