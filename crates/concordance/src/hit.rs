//! One match of a query.

use lexometry_corpus_index::Span;

/// One match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hit {
    /// Its tokens.
    pub span: Span,
    /// Its distance from a fuzzy query; zero for other queries.
    pub distance: u32,
    /// Where its concordance keeps its captures.
    pub(crate) row: u32,
}

impl Hit {
    #[inline]
    pub(crate) fn exact(span: Span) -> Self {
        Self {
            span,
            distance: 0,
            row: 0,
        }
    }
}
