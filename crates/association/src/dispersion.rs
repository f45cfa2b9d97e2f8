//! How evenly occurrences are spread over a corpus.

use lexometry_corpus_index::{Position, View};
use serde::{Deserialize, Serialize};

/// Three measures of spread.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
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
    /// Each part's first token, and how many of the view's it has.
    parts: Vec<(Position, usize)>,
}

impl Parts {
    /// A part for each document that has tokens in the view.
    pub fn documents(view: impl Into<View>) -> Self {
        let (view, mut parts, mut current) = (view.into(), Vec::<(Position, usize)>::new(), None);
        for segment in view.segments().filter(|segment| !segment.is_empty()) {
            let document = Some(view.corpus().document_at(segment.start));
            match parts.last_mut() {
                Some((_, len)) if current == document => *len += segment.len(),
                _ => parts.push((segment.start, segment.len())),
            }
            current = document;
        }
        Self { view, parts }
    }

    /// This many parts of equal size, for a corpus that is one long text.
    pub fn equal(view: impl Into<View>, count: usize) -> Self {
        let view = view.into();
        let count = count.clamp(1, view.len().max(1));
        let (mut parts, mut before) = (Vec::new(), 0);
        let cut = |part: usize| part * view.len() / count;
        for span in view.spans() {
            while parts.len() < count && cut(parts.len()) < before + span.len() {
                parts.push((
                    span.start + (cut(parts.len()) - before) as u32,
                    cut(parts.len() + 1) - cut(parts.len()),
                ));
            }
            before += span.len();
        }
        Self { view, parts }
    }

    /// The spread of these positions, in any order. Those outside the view are passed over.
    pub fn dispersion(&self, positions: &[Position]) -> Dispersion {
        let inside = positions.iter().filter(|&&at| self.view.contains(at));
        let mut found: Vec<_> = inside
            .map(|&at| self.parts.partition_point(|&(start, _)| start <= at) - 1)
            .collect();
        found.sort_unstable();
        let (mut range, mut rates, mut squares, mut excess) = (0, 0.0, 0.0, 0.0);
        for run in found.chunk_by(|a, b| a == b) {
            let (count, size) = (run.len() as f64, self.parts[run[0]].1 as f64);
            (range, rates, squares) = (
                range + 1,
                rates + count / size,
                squares + (count / size).powi(2),
            );
            // The shares above and below expectation sum to the same, so only parts with
            // occurrences matter.
            excess += (count / found.len() as f64 - size / self.view.len() as f64).max(0.0);
        }
        let parts = self.parts.len() as f64;
        let juilland_d = match (range, self.parts.len()) {
            (0, _) => 0.0,
            (_, 1) => 1.0,
            _ => {
                1.0 - ((parts * squares / rates.powi(2) - 1.0) / (parts - 1.0))
                    .clamp(0.0, 1.0)
                    .sqrt()
            }
        };
        Dispersion {
            range,
            juilland_d,
            gries_dp: if range == 0 { 1.0 } else { excess },
        }
    }
}
