//! Good dictionary examples, after Kilgarriff, Husák, McAdam, Rundell and Rychlý's GDEX.

mod duplicates;
mod flaws;
mod judge;

use duplicates::Distinct;
pub use flaws::Flaw;
use foldhash::HashMap;
use judge::Judge;
use lexometry_base::{Monitor, check};
use lexometry_concordance::{Concordance, Context};
use lexometry_corpus_index::{Case, Span, View, WordId};
use rayon::prelude::*;

use crate::{Collocates, Error, Measure, Result};

/// A typical collocate stands this near the hit, and is among this many best.
const WINDOW: usize = 3;
const COLLOCATES: usize = 40;
const SENTENCES_PER_TASK: usize = 1 << 10;

/// Ranks a concordance's sentences as examples for a dictionary.
///
/// Each sentence has some of each [`Flaw`], and those with the least weighted sum come first. A
/// sentence appears once, and not at all if it shares two thirds of its words with a better one.
///
/// ```
/// # use lexometry_association::{Flaw, GoodExamples};
/// # use lexometry_concordance::Query;
/// # use lexometry_corpus_index::Corpus;
/// let corpus = Corpus::from_segments([
///     "tea >>> www.example.com",
///     "They like their tea with a little milk in the morning.",
///     "Most guests drink a cup of tea before they go to bed.",
/// ])?;
/// let hits = Query::parse("tea")?.find(&corpus)?;
/// let best = GoodExamples::new().weight(Flaw::Pronoun, 5.0).rank(hits)?;
/// assert_eq!(best.lines().next().unwrap().left(), "Most guests drink a cup of");
/// # Ok::<(), lexometry_association::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct GoodExamples {
    /// By [`Flaw`].
    weights: [f64; Flaw::ALL.len()],
    top: usize,
    progress: Monitor,
}

/// A sentence, and the number of the hit that it shows.
#[derive(Clone, Copy)]
struct Example {
    penalty: f64,
    sentence: Span,
    hit: usize,
}

impl Default for GoodExamples {
    fn default() -> Self {
        Self::new()
    }
}

impl GoodExamples {
    /// A ranker with each flaw's [usual weight](Flaw::usual_weight).
    pub fn new() -> Self {
        Self {
            weights: Flaw::ALL.map(Flaw::usual_weight),
            top: usize::MAX,
            progress: Monitor::default(),
        }
    }

    /// Sets how much a flaw counts. With 0 it is ignored, and below 0 it is sought.
    pub fn weight(mut self, flaw: Flaw, weight: f64) -> Self {
        self.weights[flaw as usize] = weight;
        self
    }

    /// Keeps only the best sentences.
    pub fn top(self, top: usize) -> Self {
        Self { top, ..self }
    }

    /// Reports progress to a monitor, which can also cancel the work.
    pub fn progress(self, progress: impl Into<Monitor>) -> Self {
        Self {
            progress: progress.into(),
            ..self
        }
    }

    /// The hits of the best sentences first, each with its whole sentence as its context.
    ///
    /// # Errors
    /// If a weight is not finite.
    pub fn rank(&self, hits: Concordance) -> Result<Concordance> {
        for weight in self.weights {
            check::that(weight.is_finite(), "a weight", weight, "a finite number")?;
        }
        let view = hits.text().as_view().ok_or_else(|| {
            Error::parameter(
                "good examples are chosen from one corpus; search the collection's `to_view()`",
            )
        })?;
        let words = view.whole().words().case(Case::Folded);
        let mut examples = self.judge(&hits, &words)?;
        examples.par_sort_by(|a, b| a.penalty.total_cmp(&b.penalty));
        let (mut distinct, mut best) = (Distinct::new(&words), Vec::new());
        for (done, example) in examples.iter().enumerate() {
            if best.len() == self.top {
                break;
            } else if done.is_multiple_of(SENTENCES_PER_TASK) {
                self.progress
                    .report("dropping duplicates", done, examples.len())?;
            }
            best.extend(distinct.insert(example.sentence).then_some(example.hit));
        }
        Ok(hits.select(best).context(Context::Sentence))
    }

    /// Each sentence that has a hit, in corpus order.
    fn judge(&self, hits: &Concordance, words: &View) -> Result<Vec<Example>> {
        let placed = with_sentences(hits);
        let sentences: Vec<_> = placed.chunk_by(|a, b| a.0 == b.0).collect();
        let judge = Judge::new(words, sentences.iter().map(|same| same[0].0));
        let typical = Typical::new(hits, words)?;
        let judge_sentence = |(done, same): (usize, &&[(Span, usize)])| {
            if done.is_multiple_of(SENTENCES_PER_TASK) {
                self.progress
                    .report("judging sentences", done, sentences.len())?;
            }
            let sentence = same[0].0;
            let scored = same
                .iter()
                .map(|&(_, hit)| (typical.near(hits.hits()[hit].span, sentence), hit));
            let best = scored.reduce(|best, next| if next.0 > best.0 { next } else { best });
            let (typicality, hit) = best.unwrap_or_default();
            let flaws = judge.flaws(sentence, hits.hits()[hit].span, typicality);
            let penalty = flaws
                .iter()
                .zip(self.weights)
                .map(|(flaw, weight)| flaw * weight)
                .sum();
            Ok(Example {
                penalty,
                sentence,
                hit,
            })
        };
        sentences
            .par_iter()
            .enumerate()
            .map(judge_sentence)
            .collect()
    }
}

/// The number of each hit after the sentence or sentences that it lies in, in corpus order.
fn with_sentences(hits: &Concordance) -> Vec<(Span, usize)> {
    let corpus = hits.view().corpus();
    let mut numbered: Vec<_> = hits.spans().zip(0..).collect();
    numbered.par_sort_unstable();
    // A long sentence is looked for once, however many hits it has.
    let mut latest = [Span::default(); 2];
    for (span, _) in &mut numbered {
        for (sentence, at) in latest.iter_mut().zip([span.start, span.end - 1]) {
            if !(sentence.start..sentence.end).contains(&at) {
                *sentence = corpus.sentence_at(at);
            }
        }
        *span = Span::new(latest[0].start, latest[1].end);
    }
    numbered
}

/// The hits' best collocates, each with a score from 0 to 1.
struct Typical {
    view: View,
    scores: HashMap<WordId, f64>,
}

impl Typical {
    fn new(hits: &Concordance, words: &View) -> Result<Self> {
        let view = words.layer("lemma").unwrap_or_else(|_| words.clone());
        let finder = Collocates::new()
            .window(WINDOW)
            .measure(Measure::LogDice)
            .top(COLLOCATES);
        let collocates = finder
            .stop_words(words.stop_words())
            .of(&view, hits.spans())?;
        let attracted = collocates.iter().filter(|it| !it.table.is_repulsion());
        // The last of them still counts for half.
        let scored = attracted.zip(0..).filter_map(|(it, rank): (_, u32)| {
            Some((
                view.id(it.word)?,
                1.0 - f64::from(rank) / (2 * COLLOCATES) as f64,
            ))
        });
        Ok(Self {
            scores: scored.collect(),
            view,
        })
    }

    /// The best score beside a hit in its sentence.
    fn near(&self, hit: Span, sentence: Span) -> f64 {
        let wide = self
            .view
            .stream()
            .widen(hit, WINDOW.into())
            .intersection(sentence);
        let sides = [
            Span::new(wide.start, hit.start),
            Span::new(hit.end, wide.end),
        ];
        let ids = sides.into_iter().flat_map(|side| self.view.ids(side));
        ids.filter_map(|id| self.scores.get(&id).copied())
            .fold(0.0, f64::max)
    }
}
