//! What can go wrong with dictionaries, lexicons, thesauri and morphology.

use lexometry_corpus_index::Cancelled;

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure, with the facts needed to mend it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message shows what its fields mean")]
pub enum Error {
    #[error("{name} is {found}; it must be {expected}")]
    Parameter {
        name: &'static str,
        found: f64,
        expected: &'static str,
    },
    #[error("{format} needs the two languages to be named")]
    NoLanguages { format: &'static str },
    #[error("entry {entry} of the dictionary has no headword")]
    BlankHeadword { entry: usize },
    #[error("`{word}` is not two Han characters")]
    NotTwoCharacters { word: String },
    #[error("`{pronunciation}` is not two syllables with a space between them")]
    NotTwoSyllables { pronunciation: String },
    #[error("`{word}` has no type; put it in a second column")]
    NoLabel { word: String },
    #[error("the dictionary has no entries for single characters with {with}")]
    NoCharacters { with: &'static str },
    #[error("cannot write: {0}")]
    Write(#[from] std::io::Error),
    #[error(transparent)]
    Corpus(#[from] lexometry_corpus_index::Error),
    #[error(transparent)]
    Alignment(#[from] lexometry_alignment::Error),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}
