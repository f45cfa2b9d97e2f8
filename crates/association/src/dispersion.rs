//! How evenly occurrences are spread over a corpus.

use lexometry_base::{Cell, Record, row};
use lexometry_corpus_index::{Position, View};
use serde::{Deserialize, Serialize};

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

/// A view cut into parts, over which to measure [`Dispersion`].
///
/// ```
/// # use lexometry_association::Parts;
/// # use lexometry_corpus_index::Corpus;
/// let view = Corpus::from_documents([("one", "a b b b"), ("two", "a c c c")])?.view();
/// let spread = |word| Parts::documents(&view).dispersion(view.index().phrase([word]).positions());
/// assert_eq!((spread("a").range, spread("a").juilland_d, spread("a").gries_dp), (2, 1.0, 0.0));
/// assert_eq!((spread("b").range, spread("b").juilland_d, spread("b").gries_dp), (1, 0.0, 0.5));
/// # Ok::<(), lexometry_association::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Parts {
    view: View,
    parts: Vec<Part>,
}

#[derive(Clone, Copy, Debug)]
struct Part {
    start: Position,
    /// How many of the view's tokens it has.
    len: usize,
}

impl Parts {
    /// A part for each document that has tokens in the view.
    pub fn documents(view: impl Into<View>) -> Self {
        let view = view.into();
        let mut parts = Vec::<Part>::new();
        let mut current = None;
        for segment in view.segments().filter(|segment| !segment.is_empty()) {
            let document = Some(view.corpus().document_at(segment.start));
            match parts.last_mut() {
                Some(part) if current == document => part.len += segment.len(),
                _ => parts.push(Part {
                    start: segment.start,
                    len: segment.len(),
                }),
            }
            current = document;
        }
        Self { view, parts }
    }

    /// This many parts of equal size, for a corpus that is one long text.
    pub fn equal(view: impl Into<View>, count: usize) -> Self {
        let view = view.into();
        let count = count.clamp(1, view.len().max(1));
        // How many of the view's tokens come before a part.
        let offset = |part: usize| part * view.len() / count;
        let mut parts = Vec::new();
        let mut passed = 0;
        for span in view.spans() {
            while parts.len() < count && offset(parts.len()) < passed + span.len() {
                let part = parts.len();
                parts.push(Part {
                    start: span.start + (offset(part) - passed) as u32,
                    len: offset(part + 1) - offset(part),
                });
            }
            passed += span.len();
        }
        Self { view, parts }
    }

    /// The spread of these positions, in any order. Those outside the view are passed over.
    pub fn dispersion(&self, positions: &[Position]) -> Dispersion {
        let part_of = |&at: &Position| self.parts.partition_point(|part| part.start <= at) - 1;
        let inside = positions.iter().filter(|&&at| self.view.contains(at));
        let mut found: Vec<usize> = inside.map(part_of).collect();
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
            gries_dp += (count / found.len() as f64 - size / self.view.len() as f64).max(0.0);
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
