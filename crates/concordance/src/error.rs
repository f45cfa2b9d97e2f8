//! What can be wrong with a query.

use unicode_width::UnicodeWidthStr;

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A query that cannot be run, and why.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message shows what its fields mean")]
pub enum Error {
    /// `at` is a byte offset in `query`. The message shows the query with a caret under that place.
    #[error("{problem}\n{}", caret(query, *at))]
    Syntax {
        query: String,
        at: usize,
        problem: String,
    },
    #[error("the query is empty")]
    Empty,
    #[error("the query is too large: the limit is {limit} {what}")]
    TooLarge { what: &'static str, limit: usize },
    #[error("a repetition of at least {min} cannot be at most {max}")]
    Repetition { min: usize, max: usize },
    #[error("each fuzzy weight must be 1 or more")]
    ZeroWeight,
    #[error("a fuzzy query cannot be part of a longer one")]
    NestedFuzzy,
    #[error(
        "`{found}` is not a key; use left, right, match, document, distance or an offset such as -1, then :LAYER if needed"
    )]
    Key { found: String },
    #[error(transparent)]
    Corpus(#[from] lexometry_corpus_index::Error),
}

fn caret(query: &str, at: usize) -> String {
    let shown = |text: &str| text.replace(char::is_control, " ");
    format!(
        "  {}\n  {}^",
        shown(query),
        " ".repeat(shown(query.get(..at).unwrap_or(query)).width())
    )
}
