//! Zhou, Liu and Yu's bilingual shallow parsing, and the dictionaries that it yields.

mod chunker;
mod dictionaries;
mod matching;
mod rules;

use std::{cmp::Reverse, ops::Range};

pub use chunker::{Chunk, Chunker};
pub use dictionaries::ChunkAlignment;
use foldhash::HashMap;
use lexometry_base::Ranked;
use lexometry_corpus_index::{Bitext, Position, Span, View, WordId};
use lexometry_language::is_punctuation;
use matching::Matching;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::linking::compete;
use crate::sides::{SOURCE, TARGET, both};
use crate::{Result, WordPairs};

/// The most words on a side of a pair whose chunks are matched. Longer pairs stay unmatched.
const MAX_LEN: usize = 1000;

/// Two chunks that translate each other, or one that stays unmatched. See [`ChunkAlignment`] for an
/// example.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct ChunkMatch {
    /// The source chunk.
    pub source: Option<Chunk>,
    /// The target chunk.
    pub target: Option<Chunk>,
}

impl ChunkMatch {
    /// The source and target chunk, if it has both.
    pub fn both(&self) -> Option<[&Chunk; 2]> {
        Some([self.source.as_ref()?, self.target.as_ref()?])
    }

    fn side(&self, side: usize) -> Option<&Chunk> {
        [&self.source, &self.target][side].as_ref()
    }

    /// Whether it is more than punctuation.
    fn has_words(&self, views: &[View; 2]) -> bool {
        [SOURCE, TARGET].into_iter().any(|side| {
            let is_word = |position| !is_punctuation(views[side].word_at(position));
            self.side(side)
                .is_some_and(|chunk| chunk.span.positions().any(is_word))
        })
    }
}

/// A chunk of one side of a bitext, before any matching. See [`ChunkAligner::chunk`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PlacedChunk {
    /// Whether it is of the source.
    pub is_source: bool,
    /// Its pair, from zero.
    pub row: usize,
    /// The places of its words in their segment, from zero.
    pub words: Range<usize>,
    /// Its [kind](Chunk::kind).
    pub kind: String,
    /// Its words, as written.
    pub text: String,
}

/// Matches the chunks of a tagged bitext through a table of word pairs, in any order.
///
/// ```
/// use lexometry_alignment::{ChunkAligner, WordPairs};
/// use lexometry_corpus_index::{Bitext, Corpus};
///
/// let tags = ["VERB", "ADP", "DET", "NOUN"];
/// let english = Corpus::from_segments(["wait for the bus"])?.with_layer("pos", tags)?;
/// let chinese = Corpus::from_segments(["等 车"])?.with_layer("pos", ["VERB", "NOUN"])?;
/// let known: WordPairs = [("wait", "等"), ("bus", "车")].into_iter().collect();
/// let aligned = ChunkAligner::new().align(&Bitext::new(english, chinese)?, &known)?;
/// assert!(aligned.words().get("wait for", "等").is_some());
/// # Ok::<(), lexometry_alignment::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct ChunkAligner {
    chunkers: [Option<Chunker>; 2],
    min_score: f64,
}

impl Default for ChunkAligner {
    fn default() -> Self {
        Self {
            chunkers: [None, None],
            min_score: 0.2,
        }
    }
}

impl ChunkAligner {
    /// An aligner with the built-in rules for each side's language.
    pub fn new() -> Self {
        Self::default()
    }

    /// Other rules for the source.
    pub fn source_chunker(mut self, chunker: Chunker) -> Self {
        self.chunkers[0] = Some(chunker);
        self
    }

    /// Other rules for the target.
    pub fn target_chunker(mut self, chunker: Chunker) -> Self {
        self.chunkers[1] = Some(chunker);
        self
    }

    /// The score from which a word pair is trusted: 0.2 by default.
    pub fn min_score(self, min_score: f64) -> Self {
        Self { min_score, ..self }
    }

    /// Chunks both sides and matches them. Words that are spelled alike need no entry.
    ///
    /// # Errors
    /// If a side has no layer `pos`, or there are no rules for its language.
    pub fn align(&self, bitext: &Bitext, word_pairs: &WordPairs) -> Result<ChunkAlignment> {
        let views = bitext.sides();
        let [sources, targets] = both(|side| self.chunks_of(bitext, side));
        let scores = self.scores(views, word_pairs);
        // Chinese marks few boundaries, so the other language settles them.
        let unmarked = if chunker::is_mostly_han(&views[SOURCE]) {
            SOURCE
        } else {
            TARGET
        };
        let pairs = sources?.into_par_iter().zip(targets?).enumerate();
        let rows = pairs.map(|(row, chunks)| {
            let links = link_words(bitext.pair(row).into(), views, &scores);
            let mut matching = Matching {
                chunks: chunks.into(),
                links,
            };
            matching.split(unmarked);
            matching.reattach_prepositions(1 - unmarked);
            let mut matches = matching.matches();
            matches.retain(|found| found.has_words(views));
            matches
        });
        Ok(ChunkAlignment {
            rows: rows.collect(),
            views: views.clone(),
        })
    }

    /// The chunks that each side has by itself: all of the source's, and then the target's.
    ///
    /// # Errors
    /// As for [`align`](Self::align).
    pub fn chunk(&self, bitext: &Bitext) -> Result<Ranked<PlacedChunk>> {
        let mut placed = Vec::new();
        for (side, view) in bitext.sides().iter().enumerate() {
            let segments = self
                .chunks_of(bitext, side)?
                .into_iter()
                .zip(view.segments());
            for (row, (chunks, segment)) in segments.enumerate() {
                for Chunk { span, kind } in chunks {
                    let start = span.start.index() - segment.start.index();
                    placed.push(PlacedChunk {
                        is_source: side == SOURCE,
                        row,
                        words: start..start + span.len(),
                        kind,
                        text: view.corpus().text(span),
                    });
                }
            }
        }
        Ok(placed.into())
    }

    fn chunks_of(&self, bitext: &Bitext, side: usize) -> Result<Vec<Vec<Chunk>>> {
        let view = &bitext.sides()[side];
        match &self.chunkers[side] {
            Some(chunker) => chunker.chunk(view),
            None => Chunker::for_corpus(view)?.chunk(view),
        }
    }

    /// The scores of the trusted word pairs, and of the words that both sides spell alike.
    fn scores(
        &self,
        [source, target]: &[View; 2],
        word_pairs: &WordPairs,
    ) -> HashMap<[WordId; 2], f64> {
        let trusted = word_pairs
            .iter()
            .filter(|pair| pair.score >= self.min_score)
            .map(|pair| (&*pair.source, &*pair.target, pair.score));
        let alike = source
            .vocabulary()
            .iter()
            .map(|(_, word)| (word, word, 1.0));
        let words = trusted
            .chain(alike)
            .filter(|(first, second, _)| !is_punctuation(first) && !is_punctuation(second));
        words
            .filter_map(|(first, second, score)| {
                Some(([source.id(first)?, target.id(second)?], score))
            })
            .collect()
    }
}

/// Links words one to one: the best scores first and, of equals, those that start nearest to the
/// diagonal, and then the earliest.
fn link_words(
    pair: [Span; 2],
    views: &[View; 2],
    scores: &HashMap<[WordId; 2], f64>,
) -> Vec<[Position; 2]> {
    let lens = pair.map(|side| side.len());
    if lens[SOURCE].max(lens[TARGET]) > MAX_LEN {
        return Vec::new();
    }
    let [sources, targets]: [Vec<WordId>; 2] =
        [SOURCE, TARGET].map(|side| views[side].ids(pair[side]).collect());
    let winners = compete(lens, |[source, target]| {
        let score = *scores.get(&[sources[source], targets[target]])?;
        let off_diagonal = (source * lens[TARGET]).abs_diff(target * lens[SOURCE]);
        Some((score, Reverse((off_diagonal, source, target))))
    });
    let positions =
        |places: [usize; 2]| [SOURCE, TARGET].map(|side| pair[side].start + places[side] as u32);
    winners.into_iter().map(positions).collect()
}
