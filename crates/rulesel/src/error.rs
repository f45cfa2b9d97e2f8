//! What can go wrong.

use lexometry_corpus_index::Cancelled;

/// The result of a fallible function of this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a model could not be learned, applied, saved or opened.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An option or a size is out of its range.
    #[error("{name} is {found}, but must be {expected}")]
    Parameter {
        /// What was set or counted.
        name: &'static str,
        /// Its value.
        found: f64,
        /// The values allowed.
        expected: &'static str,
    },
    /// Two things that must correspond differ in size.
    #[error("expected {expected} {what}, found {found}")]
    Mismatch {
        /// What was counted.
        what: &'static str,
        /// How many there must be.
        expected: usize,
        /// How many there are.
        found: usize,
    },
    /// A row, column or item does not exist.
    #[error("there is no {what} {index}: there are {len}, numbered from 0")]
    OutOfRange {
        /// What was asked for.
        what: &'static str,
        /// Its number.
        index: usize,
        /// How many there are.
        len: usize,
    },
    /// There is nothing to learn from.
    #[error("there are no {what} to learn from")]
    Empty {
        /// What is lacking.
        what: &'static str,
    },
    /// A number is not one, or is too large to compute with.
    #[error("row {row} holds {value}: numbers must lie within ±1e100")]
    Number {
        /// Its row, from zero.
        row: usize,
        /// The number.
        value: f64,
    },
    /// A scoring function returned NaN or an infinity.
    #[error("the score of the candidates {chosen:?} is not finite")]
    Score {
        /// The candidates that it was given.
        chosen: Vec<usize>,
    },
    /// Two columns of a table share a name.
    #[error("the table already has a column `{name}`")]
    DuplicateColumn {
        /// The name.
        name: String,
    },
    /// A table lacks a column that a tree asks about.
    #[error("the tree needs a {kind} column `{name}`, and the table has none")]
    MissingColumn {
        /// The column's name.
        name: String,
        /// `numeric` or `categorical`.
        kind: &'static str,
    },
    /// A corpus lacks a layer, or a file could not be saved or opened.
    #[error(transparent)]
    Corpus(#[from] lexometry_corpus_index::Error),
    /// The progress monitor stopped the work.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    /// Output could not be written.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

/// Checks a parameter.
pub(crate) fn require(
    valid: bool,
    name: &'static str,
    found: f64,
    expected: &'static str,
) -> Result<()> {
    if valid {
        Ok(())
    } else {
        Err(Error::Parameter {
            name,
            found,
            expected,
        })
    }
}

/// Checks that a parameter is finite and not negative.
pub(crate) fn check_weight(name: &'static str, found: f64) -> Result<()> {
    require(
        (0.0..=1e100).contains(&found),
        name,
        found,
        "from 0 to 1e100",
    )
}

pub(crate) fn check_size(what: &'static str, expected: usize, found: usize) -> Result<()> {
    if expected == found {
        Ok(())
    } else {
        Err(Error::Mismatch {
            what,
            expected,
            found,
        })
    }
}

pub(crate) fn check_index(what: &'static str, index: usize, len: usize) -> Result<()> {
    if index < len {
        Ok(())
    } else {
        Err(Error::OutOfRange { what, index, len })
    }
}

/// Checks that a number can be squared and summed.
pub(crate) fn check_number(row: usize, value: f64) -> Result<()> {
    if value.abs() <= 1e100 {
        Ok(())
    } else {
        Err(Error::Number { row, value })
    }
}

/// The `items` with these numbers.
pub(crate) fn pick<T: Clone>(what: &'static str, items: &[T], indices: &[usize]) -> Result<Vec<T>> {
    let item =
        |&index: &usize| check_index(what, index, items.len()).map(|()| items[index].clone());
    indices.iter().map(item).collect()
}
