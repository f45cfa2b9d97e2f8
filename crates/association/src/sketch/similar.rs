//! A distributional thesaurus, after Rychlý and Kilgarriff.

use foldhash::HashMap;
use lexometry_base::{Cell, Ranked, Record, row};
use lexometry_corpus_index::WordId;
use lexometry_language::is_punctuation;
use rayon::prelude::*;
use serde::Serialize;

use super::{
    Sketcher,
    merge::Counter,
    triples::{Context, log_dice},
};
use crate::Result;

/// A word that keeps the same company as another.
///
/// Its score is Σ (a + b − (a − b)² / 50) over the contexts that the two share, where a and b are
/// their logDice scores there, divided by the sum of all the scores of both. Scores below zero do
/// not count.
///
/// ```
/// # use lexometry_association::Sketcher;
/// # use lexometry_corpus_index::Corpus;
/// let corpus = Corpus::from_segments(["hot tea", "hot coffee", "fast car"])?
///     .with_layer("pos", ["ADJ", "NOUN"].repeat(3))?;
/// let similar = Sketcher::new(&corpus).min_frequency(1).similar("tea")?;
/// assert_eq!((similar.len(), &*similar[0].word, similar[0].score), (1, "coffee", 1.0));
/// # Ok::<(), lexometry_association::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SimilarWord {
    /// The word, as it is usually written.
    pub word: String,
    /// From 0 to 1.
    pub score: f64,
}

impl Record for SimilarWord {
    const COLUMNS: &[&str] = &["word", "score"];

    fn cells(&self) -> impl AsRef<[Cell<'_>]> {
        row![&self.word, self.score]
    }
}

/// A word, one of its contexts, and how often it has that.
type Counted = ((WordId, Context), usize);

pub(super) fn list(
    sketcher: &Sketcher,
    counter: &Counter,
    word: WordId,
    tag: Option<&str>,
) -> Result<Ranked<SimilarWord>> {
    let mut triples = Vec::from_iter(counter.triples(tag)?);
    let contexts = counter.context_frequencies(triples.iter().map(|&((_, context), _)| context))?;
    // In order, the triples of a word are adjacent, and every sum is taken in one way.
    triples.par_sort_unstable();
    let by_word: Vec<_> = triples.chunk_by(|a, b| a.0.0 == b.0.0).collect();
    let own = by_word.iter().find(|triples| triples[0].0.0 == word);
    let own = own.map(|it| scored(it, &contexts)).unwrap_or_default();
    let own_sum: f64 = own.iter().map(|&(_, score)| score).sum();
    let (own, frequencies) = (
        HashMap::from_iter(own),
        counter.joint.frequencies(counter.text),
    );

    let compare = |triples: &&[Counted]| {
        let other = triples[0].0.0;
        let is_wanted = other != word
            && frequencies[other.index()] as usize >= sketcher.min_frequency
            && !is_punctuation(counter.word(other));
        let score = is_wanted.then(|| similarity(&own, own_sum, &scored(triples, &contexts)))?;
        (score > 0.0).then_some((other, score))
    };
    let rows: Vec<_> = by_word.par_iter().filter_map(compare).collect();
    let (total, ranks) = (rows.len(), counter.ranks(rows.iter().map(|row| row.0)));
    let mut rows: Vec<_> = rows.into_iter().zip(ranks).collect();
    rows.sort_by(|(a, a_rank), (b, b_rank)| b.1.total_cmp(&a.1).then(a_rank.cmp(b_rank)));
    let row = |&((id, score), _): &((WordId, f64), u32)| SimilarWord {
        word: counter.spelling(id).into(),
        score,
    };
    Ok(Ranked {
        rows: rows.iter().take(sketcher.top).map(row).collect(),
        total,
    })
}

/// The contexts of one word that score above zero.
fn scored(triples: &[Counted], contexts: &HashMap<Context, usize>) -> Vec<(Context, f64)> {
    let mut scores = Vec::with_capacity(triples.len());
    for same_relation in triples.chunk_by(|a, b| a.0.1.relation == b.0.1.relation) {
        let in_relation = same_relation.iter().map(|&(_, count)| count).sum();
        let score = |&((_, context), count): &Counted| {
            (context, log_dice(count, in_relation, contexts[&context]))
        };
        scores.extend(
            same_relation
                .iter()
                .map(score)
                .filter(|&(_, score)| score > 0.0),
        );
    }
    scores
}

fn similarity(own: &HashMap<Context, f64>, own_sum: f64, other: &[(Context, f64)]) -> f64 {
    let (mut shared, mut all) = (0.0, own_sum);
    for (context, b) in other {
        shared += own
            .get(context)
            .map_or(0.0, |a| a + b - (a - b).powi(2) / 50.0);
        all += b;
    }
    shared / all
}
