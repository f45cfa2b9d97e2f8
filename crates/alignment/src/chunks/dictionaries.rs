//! Matched chunks, and the dictionaries that they add up to.

use std::collections::BTreeMap;

use foldhash::HashMap;
use lexometry_base::Ranked;
use lexometry_corpus_index::View;

use super::ChunkMatch;
use crate::phrases::Counts;
use crate::sides::{SOURCE, TARGET};
use crate::{PhrasePair, WordPair, WordPairs};

/// The matched chunks of a bitext, and the dictionaries of Zhou, Liu and Yu's Table 3.
///
/// ```
/// # use lexometry_alignment::{ChunkAligner, WordPairs};
/// # use lexometry_corpus_index::{Bitext, Corpus};
/// let side = Corpus::from_segments(["new york"])?.with_layer("pos", ["PROPN", "PROPN"])?;
/// let aligned = ChunkAligner::new().align(&Bitext::new(&side, &side)?, &WordPairs::default())?;
/// assert!(aligned.matches()[0][0].both().is_some());
/// assert_eq!(aligned.phrases()[0].target, "new york");
/// assert_eq!(aligned.patterns()[0].target, "NP1");
/// # Ok::<(), lexometry_alignment::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct ChunkAlignment {
    pub(super) views: [View; 2],
    pub(super) rows: Vec<Vec<ChunkMatch>>,
}

impl ChunkAlignment {
    /// For each pair, its source chunks in order, matched or not, and then its unmatched target
    /// chunks. Punctuation is left out.
    pub fn matches(&self) -> &[Vec<ChunkMatch>] {
        &self.rows
    }

    /// The source and target of a match as `[KIND text]`, with `ε` for a side that it lacks.
    ///
    /// # Panics
    /// If the match is not of this bitext.
    pub fn brackets(&self, found: &ChunkMatch) -> [String; 2] {
        [SOURCE, TARGET].map(|side| match found.side(side) {
            Some(chunk) => format!(
                "[{} {}]",
                chunk.kind,
                self.views[side].corpus().text(chunk.span)
            ),
            None => "ε".into(),
        })
    }

    /// The share of all chunks, of both sides, that are matched; zero if there are none.
    pub fn matched_share(&self) -> f64 {
        let all = self.rows.iter().flatten();
        let paired = all.clone().filter_map(ChunkMatch::both).count();
        let chunks = all.count() + paired;
        2.0 * paired as f64 / chunks.max(1) as f64
    }

    /// The phrase dictionary: matches with two words or more on each side, by descending score.
    pub fn phrases(&self) -> Ranked<PhrasePair> {
        count(self.texts(|shorter| shorter > 1))
    }

    /// The word list: matches with one word on a side. A pair's score is the geometric mean of
    /// its probabilities in the two directions.
    pub fn words(&self) -> WordPairs {
        let pairs = count(self.texts(|shorter| shorter == 1));
        let word_pair = |pair: PhrasePair| WordPair {
            frequency: pair.frequency,
            score: (pair.target_given_source * pair.source_given_target).sqrt(),
            ..WordPair::new(pair.source, pair.target)
        };
        pairs.into_iter().map(word_pair).collect()
    }

    /// The dictionary of sentence patterns, such as `NP1 VG2 PP3` and `NP1 PP3 VG2`. Matched
    /// chunks share a number, and an unmatched one has `?`.
    pub fn patterns(&self) -> Ranked<PhrasePair> {
        let has_match = |row: &&Vec<ChunkMatch>| row.iter().any(|found| found.both().is_some());
        let rows = self.rows.iter().filter(has_match);
        count(rows.map(|row| [SOURCE, TARGET].map(|side| pattern(row, side))))
    }

    /// The text of the matches whose shorter side has a `wanted` number of words.
    fn texts(&self, wanted: impl Fn(usize) -> bool) -> impl Iterator<Item = [String; 2]> {
        let matched = self.rows.iter().flatten().filter_map(ChunkMatch::both);
        matched
            .filter(move |[source, target]| wanted(source.span.len().min(target.span.len())))
            .map(|chunks| {
                [SOURCE, TARGET].map(|side| self.views[side].usual_phrase(chunks[side].span))
            })
    }
}

/// The kinds of one side's chunks in their order, each with the number of its match.
fn pattern(row: &[ChunkMatch], side: usize) -> String {
    let mut labels = Vec::new();
    let mut number = 0;
    for found in row {
        let mark = if found.both().is_some() {
            number += 1;
            number.to_string()
        } else {
            "?".into()
        };
        if let Some(chunk) = found.side(side) {
            labels.push((chunk.span.start, format!("{}{mark}", chunk.kind)));
        }
    }
    labels.sort_unstable();
    let labels: Vec<String> = labels.into_iter().map(|(_, label)| label).collect();
    labels.join(" ")
}

/// The distinct pairs of texts, by descending score and then by text.
fn count(occurrences: impl Iterator<Item = [String; 2]>) -> Ranked<PhrasePair> {
    let mut joint = BTreeMap::new();
    let mut marginals = <[HashMap<String, usize>; 2]>::default();
    let mut total = 0;
    for texts in occurrences {
        for side in [SOURCE, TARGET] {
            *marginals[side].entry(texts[side].clone()).or_default() += 1;
        }
        *joint.entry(texts).or_default() += 1;
        total += 1;
    }
    let mut pairs = Vec::with_capacity(joint.len());
    for (texts, frequency) in joint {
        let marginals = [SOURCE, TARGET].map(|side| marginals[side][&texts[side]]);
        pairs.push(Counts::new(frequency, marginals, total).of(texts));
    }
    pairs.sort_by(|a, b| b.score.total_cmp(&a.score));
    pairs.into()
}
