//! What can go wrong in extracting.

use std::ops::RangeInclusive;

use lexometry_corpus_index::Cancelled;

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure, with the facts needed to mend it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message shows what its fields mean")]
pub enum Error {
    #[error("{name} is {found}; it must be from {} to {}", allowed.start(), allowed.end())]
    Parameter {
        name: &'static str,
        found: f64,
        allowed: RangeInclusive<f64>,
    },
    #[error(
        "training needs both terms and other candidates, but the list names {terms} of the {candidates} in the text"
    )]
    NothingToLearn { terms: usize, candidates: usize },
    #[error("the classifier was trained {} a reference, and must be used the same way", if *trained_with { "with" } else { "without" })]
    Reference { trained_with: bool },
    #[error(transparent)]
    Corpus(#[from] lexometry_corpus_index::Error),
    #[error(transparent)]
    Association(#[from] lexometry_association::Error),
    #[error(transparent)]
    Learning(#[from] lexometry_rulesel::Error),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

pub(crate) fn check(name: &'static str, found: f64, allowed: RangeInclusive<f64>) -> Result<()> {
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
