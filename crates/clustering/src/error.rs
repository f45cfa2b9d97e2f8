//! What can go wrong.

use lexometry_corpus_index::Cancelled;

/// The result of a fallible function of this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a clustering or a cut could not be computed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An option is out of its range.
    #[error("`{name}` is {found}, but must be from {min} to {max}")]
    Parameter {
        /// The option.
        name: &'static str,
        /// Its value.
        found: usize,
        /// The smallest value allowed.
        min: usize,
        /// The largest value allowed.
        max: usize,
    },
    /// There are fewer words or points than clusters.
    #[error("cannot make {clusters} clusters of {items} items: ask for fewer clusters")]
    TooFewItems {
        /// The number of words or points.
        items: usize,
        /// The number of clusters asked for.
        clusters: usize,
    },
    /// The distances between all points do not fit in the memory budget.
    #[error(
        "a hierarchy of {points} points needs {} MiB, and the budget is {} MiB: \
         raise the minimum frequency or the budget, or use another method",
        needed >> 20,
        budget >> 20
    )]
    TooManyPoints {
        /// The number of points.
        points: usize,
        /// The bytes that their distances take.
        needed: usize,
        /// The bytes allowed.
        budget: usize,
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
    /// A coordinate is not a number, or is too large to square.
    #[error("row {row}, column {column} holds {value}: coordinates must be within ±1e15")]
    Coordinate {
        /// Its row, from zero.
        row: usize,
        /// Its column, from zero.
        column: usize,
        /// The coordinate.
        value: f64,
    },
    /// An edge's weight is negative, infinite or not a number.
    #[error("the weight of the edge between nodes {from} and {to} is negative or not finite")]
    Weight {
        /// The index of one end.
        from: usize,
        /// The index of the other end.
        to: usize,
    },
    /// Integer weights add up to more than 2⁶⁰.
    #[error("the weights add up to more than 2^60: scale them down, or use floats")]
    WeightsTooLarge,
    /// The threshold of a splitting is negative, infinite or not a number.
    #[error("the threshold is negative or not finite")]
    Threshold,
    /// A tree was asked of classes that have none.
    #[error("these classes have no tree: use Brown's method or a hierarchy")]
    NoTree,
    /// The progress monitor stopped the work.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    /// Output could not be written.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

/// Checks that an option lies from `min` to `max`.
pub(crate) fn check_range(name: &'static str, found: usize, min: usize, max: usize) -> Result<()> {
    if (min..=max).contains(&found) {
        Ok(())
    } else {
        Err(Error::Parameter {
            name,
            found,
            min,
            max,
        })
    }
}

/// Checks that two sizes agree.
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

/// Checks that `items` can fill `clusters` clusters.
pub(crate) fn check_clusters(clusters: usize, items: usize) -> Result<()> {
    check_range("clusters", clusters, 1, u32::MAX as usize)?;
    if clusters <= items {
        Ok(())
    } else {
        Err(Error::TooFewItems { items, clusters })
    }
}
