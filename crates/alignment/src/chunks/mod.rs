//! Zhou, Liu and Yu's bilingual shallow parsing, and the dictionaries that it yields.

mod chunker;
mod matching;
mod rules;

use std::collections::BTreeMap;

pub use chunker::{Chunk, Chunker};
use foldhash::HashMap;
use lexometry_corpus_index::{Bitext, Position, Span, View, WordId, is_punctuation};
use matching::Matching;
use rayon::prelude::*;

use crate::phrases::Counts;
use crate::{PhrasePair, Result, WordPair, WordPairs};

/// The most words on a side of a pair whose chunks are matched. Longer pairs stay unmatched.
const MAX_LEN: usize = 1000;

/// Two chunks that translate each other, or one that stays unmatched.
///
/// ```
/// let nothing = lexometry_alignment::ChunkMatch { source: None, target: None };
/// assert!(nothing.both().is_none());
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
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
}

/// Matches the chunks of a tagged bitext through a table of word pairs, in any order.
///
/// ```
/// use lexometry_alignment::{ChunkAligner, WordPairs};
/// use lexometry_corpus_index::{Bitext, Corpus};
///
/// let english = Corpus::from_segments(["wait for the bus"])?.with_layer("pos", ["VERB", "ADP", "DET", "NOUN"])?;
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
        let corpora = [bitext.source(), bitext.target()];
        let chunks = |side: usize| match &self.chunkers[side] {
            Some(chunker) => chunker.chunk(corpora[side]),
            None => Chunker::for_corpus(corpora[side])?.chunk(corpora[side]),
        };
        let (sources, targets) = rayon::join(|| chunks(0), || chunks(1));
        let views = corpora.map(|corpus| corpus.view());
        let scores = self.scores(&views, word_pairs);
        // Chinese marks few boundaries, so the other language settles them.
        let unmarked = usize::from(!chunker::is_mostly_han(corpora[0]));
        let rows = sources?
            .into_par_iter()
            .zip(targets?)
            .enumerate()
            .map(|(row, chunks)| {
                let mut matching = Matching {
                    chunks: chunks.into(),
                    links: link(bitext.pair(row).into(), &views, &scores),
                };
                matching.split(unmarked);
                matching.reattach_prepositions(1 - unmarked);
                let mut matches = matching.matches();
                let has_words = |side: usize, chunk: &Option<Chunk>| {
                    chunk
                        .iter()
                        .flat_map(|chunk| chunk.span.positions())
                        .any(|at| !is_punctuation(views[side].word_at(at)))
                };
                matches.retain(|it| has_words(0, &it.source) || has_words(1, &it.target));
                matches
            });
        Ok(ChunkAlignment {
            rows: rows.collect(),
            views,
        })
    }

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

/// Links words one to one: the best scores first and, of equals, the nearest to the diagonal.
fn link(
    pair: [Span; 2],
    views: &[View; 2],
    scores: &HashMap<[WordId; 2], f64>,
) -> Vec<[Position; 2]> {
    if pair.iter().any(|side| side.len() > MAX_LEN) {
        return Vec::new();
    }
    let place = |side: usize, at: Position| (at.0 - pair[side].start.0) as usize;
    let cells = pair[0]
        .positions()
        .flat_map(|i| pair[1].positions().map(move |j| [i, j]));
    let mut candidates: Vec<_> = cells
        .filter_map(|[i, j]| {
            Some((
                [i, j],
                *scores.get(&[views[0].id_at(i), views[1].id_at(j)])?,
            ))
        })
        .collect();
    let distance =
        |[i, j]: [Position; 2]| (place(0, i) * pair[1].len()).abs_diff(place(1, j) * pair[0].len());
    candidates.sort_by(|a, b| b.1.total_cmp(&a.1).then(distance(a.0).cmp(&distance(b.0))));
    let mut is_free = pair.map(|side| vec![true; side.len()]);
    let links = candidates.into_iter().map(|(link, _)| link).filter(|link| {
        let wins = (0..2).all(|side| is_free[side][place(side, link[side])]);
        (0..2).for_each(|side| is_free[side][place(side, link[side])] &= !wins);
        wins
    });
    links.collect()
}

/// The matched chunks of a bitext, and the dictionaries of Zhou, Liu and Yu's Table 3.
///
/// ```
/// # use lexometry_corpus_index::{Bitext, Corpus};
/// let side = Corpus::from_segments(["New York"])?.with_layer("pos", ["PROPN", "PROPN"])?;
/// let aligned = lexometry_alignment::ChunkAligner::new().align(&Bitext::new(side.clone(), side)?, &Default::default())?;
/// assert_eq!((&*aligned.phrases()[0].target, &*aligned.patterns()[0].target), ("new york", "NP1"));
/// # Ok::<(), lexometry_alignment::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct ChunkAlignment {
    views: [View; 2],
    rows: Vec<Vec<ChunkMatch>>,
}

impl ChunkAlignment {
    /// For each pair, its source chunks in order, matched or not, and then its unmatched target
    /// chunks. Punctuation is left out.
    pub fn matches(&self) -> &[Vec<ChunkMatch>] {
        &self.rows
    }

    /// The share of all chunks, of both sides, that are matched; zero if there are none.
    pub fn matched_share(&self) -> f64 {
        let matched = self
            .rows
            .iter()
            .flatten()
            .filter_map(ChunkMatch::both)
            .count();
        2.0 * matched as f64
            / (self.rows.iter().map(Vec::len).sum::<usize>() + matched).max(1) as f64
    }

    /// The phrase dictionary: matches with two words or more on each side, by descending score.
    pub fn phrases(&self) -> Vec<PhrasePair> {
        count(self.texts(|shorter| shorter > 1))
    }

    /// The word list: matches with one word on a side. A pair's score is the geometric mean of
    /// its probabilities in the two directions.
    pub fn words(&self) -> WordPairs {
        let pairs = count(self.texts(|shorter| shorter == 1))
            .into_iter()
            .map(|pair| WordPair {
                frequency: pair.frequency,
                score: (pair.target_given_source * pair.source_given_target).sqrt(),
                ..WordPair::new(pair.source, pair.target)
            });
        pairs.collect()
    }

    /// The dictionary of sentence patterns, such as `NP1 VG2 PP3` and `NP1 PP3 VG2`. Matched
    /// chunks share a number, and an unmatched one has `?`.
    pub fn patterns(&self) -> Vec<PhrasePair> {
        let pattern = |row: &[ChunkMatch], side: usize| {
            let (mut chunks, mut numbers) = (Vec::new(), 1..);
            for found in row {
                let label = found
                    .both()
                    .and_then(|_| numbers.next())
                    .map_or("?".into(), |number| number.to_string());
                chunks.extend(
                    [&found.source, &found.target][side]
                        .iter()
                        .map(|it| (it.span.start, format!("{}{label}", it.kind))),
                );
            }
            chunks.sort_unstable();
            chunks
                .into_iter()
                .map(|(_, name)| name)
                .collect::<Vec<_>>()
                .join(" ")
        };
        let matched = self
            .rows
            .iter()
            .filter(|row| row.iter().any(|it| it.both().is_some()));
        count(matched.map(|row| [0, 1].map(|side| pattern(row, side))))
    }

    /// The text of the matches whose shorter side has a `wanted` number of words.
    fn texts(&self, wanted: impl Fn(usize) -> bool) -> impl Iterator<Item = [String; 2]> {
        let matched = self.rows.iter().flatten().filter_map(ChunkMatch::both);
        let kept = matched
            .filter(move |[source, target]| wanted(source.span.len().min(target.span.len())));
        kept.map(|chunks| [0, 1].map(|side| self.views[side].phrase(chunks[side].span)))
    }
}

fn count(occurrences: impl Iterator<Item = [String; 2]>) -> Vec<PhrasePair> {
    let (mut joint, mut marginals, mut total) =
        (BTreeMap::new(), <[HashMap<String, usize>; 2]>::default(), 0);
    for texts in occurrences {
        (0..2).for_each(|side| *marginals[side].entry(texts[side].clone()).or_default() += 1);
        *joint.entry(texts).or_default() += 1;
        total += 1;
    }
    let pairs = joint.into_iter().map(|(texts, frequency)| {
        let marginals = [0, 1].map(|side| marginals[side][&texts[side]]);
        Counts::new(frequency, marginals, total).of(texts)
    });
    let mut pairs: Vec<_> = pairs.collect();
    pairs.sort_by(|a, b| b.score.total_cmp(&a.score));
    pairs
}
