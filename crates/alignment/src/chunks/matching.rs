//! Matching the chunks of one pair, where each language may move the other's boundaries.

use std::{cmp::Reverse, ops::Range};

use lexometry_corpus_index::{Position, Span};

use super::{Chunk, ChunkMatch};
use crate::sides::{SOURCE, TARGET};

/// A linked word, and the chunk opposite that its link leads to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Counterpart {
    word: Position,
    chunk: usize,
}

/// A source chunk and a target chunk that links lead between.
type Tie = [usize; 2];

/// Runs of neighbouring chunks that translate each other.
struct Groups {
    /// The source and target chunks of each group.
    members: Vec<[Range<usize>; 2]>,
    /// The group that each chunk of each side is in.
    owners: [Vec<Option<usize>>; 2],
}

impl Groups {
    /// Begins a group with two free chunks, or adds a free one to the group that it is next to.
    fn add(&mut self, tie: Tie) {
        match [SOURCE, TARGET].map(|side| self.owners[side][tie[side]]) {
            [Some(_), Some(_)] => {}
            [Some(group), None] => self.extend(group, TARGET, tie[TARGET]),
            [None, Some(group)] => self.extend(group, SOURCE, tie[SOURCE]),
            [None, None] => {
                for side in [SOURCE, TARGET] {
                    self.owners[side][tie[side]] = Some(self.members.len());
                }
                self.members.push(tie.map(|chunk| chunk..chunk + 1));
            }
        }
    }

    fn extend(&mut self, group: usize, side: usize, chunk: usize) {
        let run = &mut self.members[group][side];
        if chunk + 1 == run.start || chunk == run.end {
            *run = run.start.min(chunk)..run.end.max(chunk + 1);
            self.owners[side][chunk] = Some(group);
        }
    }
}

/// The chunks of both sides of a pair, and its one-to-one word links.
pub(super) struct Matching {
    pub(super) chunks: [Vec<Chunk>; 2],
    pub(super) links: Vec<[Position; 2]>,
}

impl Matching {
    /// The chunk that holds a word.
    fn holder(&self, side: usize, word: Position) -> usize {
        self.chunks[side].partition_point(|chunk| chunk.span.end <= word)
    }

    /// The linked words of a span, in order.
    fn counterparts(&self, side: usize, span: Span) -> Vec<Counterpart> {
        let mut found = Vec::new();
        for link in &self.links {
            if span.range().contains(&link[side].index()) {
                let chunk = self.holder(1 - side, link[1 - side]);
                found.push(Counterpart {
                    word: link[side],
                    chunk,
                });
            }
        }
        found.sort_unstable();
        found
    }

    /// Cuts each chunk whose parts translate different chunks, one part each: 一杯|水, 出去|玩.
    pub(super) fn split(&mut self, side: usize) {
        let mut parts = Vec::new();
        for chunk in &self.chunks[side] {
            let mut start = chunk.span.start;
            for end in self.cuts(side, chunk).into_iter().chain([chunk.span.end]) {
                parts.push(Chunk {
                    span: Span::new(start, end),
                    kind: chunk.kind.clone(),
                });
                start = end;
            }
        }
        self.chunks[side] = parts;
    }

    /// The words at which a chunk begins to translate another chunk; none if it ever returns to an
    /// earlier one.
    fn cuts(&self, side: usize, chunk: &Chunk) -> Vec<Position> {
        let mut runs = self.counterparts(side, chunk.span);
        // A preposition is no phrase by itself.
        runs.retain(|run| chunk.kind != "PP" || run.word > chunk.span.start);
        runs.dedup_by_key(|run| run.chunk);
        for (at, run) in runs.iter().enumerate() {
            if runs[..at].iter().any(|earlier| earlier.chunk == run.chunk) {
                return Vec::new();
            }
        }
        runs.iter().skip(1).map(|run| run.word).collect()
    }

    /// Gives a preposition to the chunk before it, if the other language has none there and goes
    /// straight on from that chunk to the noun: *wait for* | *the bus*, *a glass of* | *water*.
    pub(super) fn reattach_prepositions(&mut self, side: usize) {
        for at in 1..self.chunks[side].len() {
            let [before, phrase] = [at - 1, at].map(|at| &self.chunks[side][at]);
            if phrase.kind != "PP" || !matches!(&*before.kind, "VG" | "NP") {
                continue;
            }
            let left = self.counterparts(side, before.span).pop();
            let right = self.counterparts(side, phrase.span).into_iter().next();
            let (Some(left), Some(right)) = (left, right) else {
                continue;
            };
            let opposite = &self.chunks[1 - side];
            let is_preposition_unlinked = right.word > phrase.span.start;
            if is_preposition_unlinked
                && right.chunk == left.chunk + 1
                && opposite[right.chunk].kind == "NP"
                && opposite[left.chunk].kind == before.kind
            {
                let boundary = phrase.span.start + 1;
                self.chunks[side][at - 1].span.end = boundary;
                self.chunks[side][at].span.start = boundary;
                self.chunks[side][at].kind = "NP".into();
            }
        }
    }

    /// Whether so many links are enough to tie two chunks: they must cover a third of the longer,
    /// and verb groups must go with verb groups or adjectives unless they cover more.
    fn is_convincing(&self, tie: Tie, links: usize) -> bool {
        let chunks = [0, 1].map(|side| &self.chunks[side][tie[side]]);
        let longer = chunks[0].span.len().max(chunks[1].span.len());
        let has = |kinds: &[&str]| chunks.iter().any(|chunk| kinds.contains(&&*chunk.kind));
        if has(&["VG"]) && has(&["NP", "PP"]) {
            links > 1 && 2 * links > longer
        } else {
            3 * links >= longer
        }
    }

    /// Pairs the chunks that links tie together, in any order. Neighbours that translate one chunk
    /// become one; where they are not neighbours, the chunks with the most links win.
    pub(super) fn matches(&self) -> Vec<ChunkMatch> {
        let groups = self.groups();
        let mut matches = Vec::new();
        for (chunk, owner) in groups.owners[SOURCE].iter().enumerate() {
            match owner.map(|group| &groups.members[group]) {
                None => matches.push(ChunkMatch {
                    source: Some(self.chunks[SOURCE][chunk].clone()),
                    target: None,
                }),
                Some([sources, targets]) if sources.start == chunk => matches.push(ChunkMatch {
                    source: Some(self.joined(SOURCE, sources)),
                    target: Some(self.joined(TARGET, targets)),
                }),
                Some(_) => {}
            }
        }
        for (chunk, owner) in self.chunks[TARGET].iter().zip(&groups.owners[TARGET]) {
            if owner.is_none() {
                matches.push(ChunkMatch {
                    source: None,
                    target: Some(chunk.clone()),
                });
            }
        }
        matches
    }

    fn groups(&self) -> Groups {
        let tie_of =
            |link: &[Position; 2]| [SOURCE, TARGET].map(|side| self.holder(side, link[side]));
        let mut ties: Vec<Tie> = self.links.iter().map(tie_of).collect();
        ties.sort_unstable();
        let mut repeats: Vec<&[Tie]> = ties.chunk_by(PartialEq::eq).collect();
        repeats.sort_by_key(|same| Reverse(same.len()));

        let owners = self
            .chunks
            .each_ref()
            .map(|chunks| vec![None; chunks.len()]);
        let mut groups = Groups {
            members: Vec::new(),
            owners,
        };
        for same in repeats {
            if self.is_convincing(same[0], same.len()) {
                groups.add(same[0]);
            }
        }
        groups
    }

    /// A run of chunks as one, of the first one's kind.
    fn joined(&self, side: usize, run: &Range<usize>) -> Chunk {
        let (first, last) = (
            &self.chunks[side][run.start],
            &self.chunks[side][run.end - 1],
        );
        Chunk {
            span: Span::new(first.span.start, last.span.end),
            kind: first.kind.clone(),
        }
    }
}
