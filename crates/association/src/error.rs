//! What can go wrong in counting and scoring.

use std::ops::RangeInclusive;

use lexometry_corpus_index::{Cancelled, Language};

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure, with the facts needed to mend it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message shows what its fields mean")]
pub enum Error {
    #[error(
        "no table has {pair} pairs among {first} firsts and {second} seconds in a total of {total}"
    )]
    Table {
        pair: u64,
        first: u64,
        second: u64,
        total: u64,
    },
    #[error("{name} is {found}; it must be from {} to {}", allowed.start(), allowed.end())]
    Parameter {
        name: &'static str,
        found: usize,
        allowed: RangeInclusive<usize>,
    },
    #[error("there is no built-in list of stop words for `{language}`; read your own from a file")]
    NoStopWords { language: Language },
    #[error("the reference has no words")]
    EmptyReference,
    #[error(transparent)]
    Corpus(#[from] lexometry_corpus_index::Error),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

pub(crate) fn check(
    name: &'static str,
    found: usize,
    allowed: RangeInclusive<usize>,
) -> Result<()> {
    if allowed.contains(&found) {
        Ok(())
    } else {
        Err(Error::Parameter {
            name,
            found,
            allowed,
        })
    }
}
