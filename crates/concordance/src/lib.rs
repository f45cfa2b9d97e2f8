//! Searching a corpus, and reading the hits as key words in context (KWIC).
//!
//! A [`Query`] is plain text with wildcards, CQL, a fuzzy phrase, or built in code. Finding it
//! gives a [`Concordance`] to sort, sample, filter and count, whose [`Line`]s are built only as
//! they are read.
//!
//! ```
//! use lexometry_concordance::{Key, Query};
//! use lexometry_corpus_index::Corpus;
//!
//! let corpus = Corpus::from_segments(["Open the dialog box now.", "Both dialog boxes close."])?;
//! let hits = Query::parse("dialog box*")?.find(&corpus)?.sort_by([Key::Right])?;
//! let after: Vec<_> = hits.lines().map(|line| line.right()).collect();
//! assert_eq!(after, ["close.", "now."]);
//! # Ok::<(), lexometry_concordance::Error>(())
//! ```

mod compile;
mod concordance;
mod edits;
mod engine;
mod error;
mod frequency;
mod hit;
mod key;
mod limits;
mod line;
mod query;
mod search;
mod sort;

pub use concordance::Concordance;
pub use edits::{Edit, Fuzzy};
pub use frequency::{AttributeFrequency, AttributeOrder, Frequency};
pub use hit::{Hit, Hits};
pub use key::Key;
pub use lexometry_base::{Error, ErrorKind, Result};
pub use lexometry_corpus_index::Comparison;
pub use limits::Limits;
pub use line::{Context, Line, Lines};
pub use query::{
    Condition, Element, MAX_DISTANCE, MAX_LABELS, MAX_NESTING, MAX_QUERY_BYTES, MAX_TOKEN_PATTERNS,
    Operand, Query, Strategy,
};
