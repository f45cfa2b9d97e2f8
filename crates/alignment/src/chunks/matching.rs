//! Matching the chunks of one pair, where each language may move the other's boundaries.

use lexometry_corpus_index::{Position, Span};

use super::{Chunk, ChunkMatch};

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

    /// The linked words of a span, in order, each with the chunk opposite that it leads to.
    fn counterparts(&self, side: usize, span: Span) -> Vec<(Position, usize)> {
        let inside = self
            .links
            .iter()
            .filter(|link| span.range().contains(&link[side].index()));
        let mut found: Vec<_> = inside
            .map(|link| (link[side], self.holder(1 - side, link[1 - side])))
            .collect();
        found.sort_unstable();
        found
    }

    /// Cuts each chunk whose parts translate different chunks, one part each: 一杯|水, 出去|玩.
    pub(super) fn split(&mut self, side: usize) {
        let mut parts = Vec::new();
        for chunk in &self.chunks[side] {
            let mut runs = self.counterparts(side, chunk.span);
            // A preposition is no phrase by itself.
            runs.retain(|run| chunk.kind != "PP" || run.0 > chunk.span.start);
            runs.dedup_by_key(|run| run.1);
            let interleaves = runs
                .iter()
                .enumerate()
                .any(|(at, run)| runs[..at].iter().any(|other| other.1 == run.1));
            let cuts = runs
                .iter()
                .skip(1)
                .filter(|_| !interleaves)
                .map(|run| run.0);
            let mut start = chunk.span.start;
            for end in cuts.chain([chunk.span.end]) {
                parts.push(Chunk {
                    span: Span::new(std::mem::replace(&mut start, end), end),
                    kind: chunk.kind.clone(),
                });
            }
        }
        self.chunks[side] = parts;
    }

    /// Gives a preposition to the chunk before it, if the other language has none there and goes
    /// straight on from that chunk to the noun: *wait for* | *the bus*, *a glass of* | *water*.
    pub(super) fn reattach_prepositions(&mut self, side: usize) {
        for at in 1..self.chunks[side].len() {
            let [before, phrase] = [at - 1, at].map(|at| &self.chunks[side][at]);
            if phrase.kind != "PP" || !matches!(&*before.kind, "VG" | "NP") {
                continue;
            }
            let (left, right) = (
                self.counterparts(side, before.span),
                self.counterparts(side, phrase.span),
            );
            let (Some(&(_, left)), Some(&(word, right))) = (left.last(), right.first()) else {
                continue;
            };
            let opposite = &self.chunks[1 - side];
            if word > phrase.span.start
                && right == left + 1
                && opposite[right].kind == "NP"
                && opposite[left].kind == before.kind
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
    fn is_convincing(&self, tie: [usize; 2], links: usize) -> bool {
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
        let mut ties: Vec<[usize; 2]> = self
            .links
            .iter()
            .map(|link| [0, 1].map(|side| self.holder(side, link[side])))
            .collect();
        ties.sort_unstable();
        let mut ties: Vec<_> = ties.chunk_by(|a, b| a == b).collect();
        ties.sort_by_key(|same| std::cmp::Reverse(same.len()));

        // Each match's first and last chunk on each side, and the match that each chunk is in.
        let mut groups: Vec<[[usize; 2]; 2]> = Vec::new();
        let mut owners = self
            .chunks
            .each_ref()
            .map(|chunks| vec![None; chunks.len()]);
        for tie in ties
            .into_iter()
            .filter(|same| self.is_convincing(same[0], same.len()))
            .map(|same| same[0])
        {
            let (group, side) = match [owners[0][tie[0]], owners[1][tie[1]]] {
                [Some(_), Some(_)] => continue,
                [Some(group), None] => (group, 1),
                [None, Some(group)] => (group, 0),
                [None, None] => {
                    (0..2).for_each(|side| owners[side][tie[side]] = Some(groups.len()));
                    groups.push(tie.map(|chunk| [chunk; 2]));
                    continue;
                }
            };
            let [first, last] = groups[group][side];
            if tie[side] + 1 == first || tie[side] == last + 1 {
                groups[group][side] = [first.min(tie[side]), last.max(tie[side])];
                owners[side][tie[side]] = Some(group);
            }
        }

        let joined = |side: usize, [first, last]: [usize; 2]| {
            let [first, last] = [first, last].map(|at| &self.chunks[side][at]);
            Some(Chunk {
                span: Span::new(first.span.start, last.span.end),
                kind: first.kind.clone(),
            })
        };
        let sources = owners[0].iter().enumerate().filter_map(|(at, owner)| {
            match owner.map(|group| groups[group]) {
                Some([source, target]) => (source[0] == at).then(|| ChunkMatch {
                    source: joined(0, source),
                    target: joined(1, target),
                }),
                None => Some(ChunkMatch {
                    source: joined(0, [at; 2]),
                    target: None,
                }),
            }
        });
        let left_over = (0..owners[1].len()).filter(|&at| owners[1][at].is_none());
        sources
            .chain(left_over.map(|at| ChunkMatch {
                source: None,
                target: joined(1, [at; 2]),
            }))
            .collect()
    }
}
