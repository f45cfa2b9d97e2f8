//! How evenly occurrences are spread over a corpus.

use lexometry_base::{Cell, Record, row};
use lexometry_concordance::Hits;
use lexometry_corpus_index::{Collection, Position, Span};
use serde::{Deserialize, Serialize};

use crate::Result;

/// Three measures of spread.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Dispersion {
    /// The number of parts with an occurrence.
    pub range: usize,
    /// Juilland's D on the rates in the parts: 1 − (σ/μ)/√(parts − 1). It is 1 when they are equal,
    /// and 0 when there are several parts and only one, or none, has an occurrence.
    pub juilland_d: f64,
    /// Gries's deviation of proportions: half the sum of the differences between each part's share
    /// of the occurrences and of the tokens. It is 0 when even, and nears 1 when not.
    pub gries_dp: f64,
}

impl Record for Dispersion {
    const COLUMNS: &[&str] = &["range", "juilland_d", "gries_dp"];

    fn cells(&self) -> impl AsRef<[Cell<'_>]> {
        row![self.range, self.juilland_d, self.gries_dp]
    }
}

/// A text cut into parts, over which to measure [`Dispersion`].
///
/// ```
/// # use lexometry_association::Parts;
/// # use lexometry_corpus_index::Corpus;
/// let view = Corpus::from_documents([("one", "a b b b"), ("two", "a c c c")])?.view();
/// let spread = |word| Parts::documents(&view).of_phrase([word]);
/// assert_eq!((spread("a").range, spread("a").juilland_d, spread("a").gries_dp), (2, 1.0, 0.0));
/// assert_eq!((spread("b").range, spread("b").juilland_d, spread("b").gries_dp), (1, 0.0, 0.5));
/// # Ok::<(), lexometry_association::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Parts {
    text: Collection,
    parts: Vec<Part>,
}

#[derive(Clone, Copy, Debug)]
struct Part {
    /// The number of its first token in the whole text.
    start: usize,
    /// How many of the view's tokens it has.
    len: usize,
}

impl Parts {
    /// A part for each document that has tokens in the text.
    pub fn documents(text: impl Into<Collection>) -> Self {
        let text = text.into();
        let (mut parts, mut current) = (Vec::<Part>::new(), None);
        for (shard, mut rest) in text.spans() {
            let corpus = text.shards()[shard].corpus();
            while !rest.is_empty() {
                let id = corpus.document_at(rest.start);
                let own = rest.intersection(corpus.document(id));
                let document = Some(text.document_number(shard, id));
                match parts.last_mut() {
                    Some(part) if current == document => part.len += own.len(),
                    _ => parts.push(Part {
                        start: text.token_number(shard, own.start),
                        len: own.len(),
                    }),
                }
                (current, rest.start) = (document, own.end);
            }
        }
        Self { text, parts }
    }

    /// This many parts of equal size, for a corpus that is one long text.
    pub fn equal(text: impl Into<Collection>, count: usize) -> Self {
        let text = text.into();
        let (len, count) = (text.len(), count.clamp(1, text.len().max(1)));
        // How many of the text's tokens come before a part.
        let offset = |part: usize| (part as u128 * len as u128 / count as u128) as usize;
        let mut parts = Vec::new();
        let mut passed = 0;
        for (shard, span) in text.spans() {
            while parts.len() < count && offset(parts.len()) < passed + span.len() {
                let part = parts.len();
                parts.push(Part {
                    start: text.token_number(shard, span.start) + offset(part) - passed,
                    len: offset(part + 1) - offset(part),
                });
            }
            passed += span.len();
        }
        Self { text, parts }
    }

    /// The spread of a word or a sequence of words.
    pub fn of_phrase(&self, words: impl IntoIterator<Item = impl AsRef<str>>) -> Dispersion {
        self.of_spans(&self.text.phrase_spans(words))
    }

    /// The spread of some hits, in any order. Those that begin outside the text are passed over.
    pub fn of_hits(&self, hits: impl Hits) -> Result<Dispersion> {
        Ok(self.of_spans(&hits.by_shard(&self.text)?))
    }

    /// The spread of positions of a corpus, in any order. Those outside the view are passed over.
    ///
    /// # Panics
    /// On a collection of several shards, since a position does not say in which it lies.
    pub fn dispersion(&self, positions: &[Position]) -> Dispersion {
        let spans = positions.iter().map(|&at| Span::new(at, at));
        self.of_hits(spans)
            .expect("positions are those of one corpus")
    }

    fn of_spans(&self, by_shard: &[Vec<Span>]) -> Dispersion {
        let (mut found, tokens) = (Vec::new(), self.text.len());
        for (shard, (view, spans)) in self.text.shards().iter().zip(by_shard).enumerate() {
            let inside = spans.iter().filter(|span| view.contains(span.start));
            let numbers = inside.map(|span| self.text.token_number(shard, span.start));
            found.extend(numbers.map(|at| self.parts.partition_point(|part| part.start <= at) - 1));
        }
        if found.is_empty() {
            return Dispersion {
                range: 0,
                juilland_d: 0.0,
                gries_dp: 1.0,
            };
        }
        found.sort_unstable();

        let mut range = 0;
        let mut rates = 0.0;
        let mut squared_rates = 0.0;
        let mut gries_dp = 0.0;
        for run in found.chunk_by(|a, b| a == b) {
            let count = run.len() as f64;
            let size = self.parts[run[0]].len as f64;
            range += 1;
            rates += count / size;
            squared_rates += (count / size).powi(2);
            // The shares above and below expectation sum to the same, so only parts with
            // occurrences matter.
            gries_dp += (count / found.len() as f64 - size / tokens as f64).max(0.0);
        }
        let juilland_d = juilland_d(self.parts.len(), rates, squared_rates);
        Dispersion {
            range,
            juilland_d,
            gries_dp,
        }
    }
}

/// Juilland's D, from the sum of the rates in the parts and the sum of their squares.
fn juilland_d(parts: usize, rates: f64, squared_rates: f64) -> f64 {
    if parts == 1 {
        return 1.0;
    }
    let parts = parts as f64;
    let squared_variation = parts * squared_rates / rates.powi(2) - 1.0;
    1.0 - (squared_variation / (parts - 1.0)).clamp(0.0, 1.0).sqrt()
}
