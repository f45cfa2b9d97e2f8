//! What can go wrong.

use lexometry_corpus_index::{self as corpus, Cancelled};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an alignment could not be made, read or saved.
///
/// ```
/// use lexometry_alignment::{Error, WordAligner};
/// # let bitext = lexometry_corpus_index::Bitext::from_pairs([("a", "x")])?;
/// let refusal = WordAligner::new().memory_budget(0).align(&bitext);
/// assert!(matches!(refusal, Err(Error::Parameter { name: "memory_budget", .. })));
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Reading, writing or building text failed, or the work was cancelled.
    #[error(transparent)]
    Corpus(#[from] corpus::Error),
    /// An option is out of its range.
    #[error("{name} is {found}, but must be {expected}")]
    Parameter {
        /// The option.
        name: &'static str,
        /// Its value.
        found: String,
        /// The values that it can take.
        expected: &'static str,
    },
    /// Links belong to a different number of pairs than the bitext or the gold standard has.
    #[error("there are links for {found} pairs, but {expected} are needed")]
    RowCount {
        /// The rows of links.
        found: usize,
        /// The rows needed.
        expected: usize,
    },
    /// A link points past the end of its pair.
    #[error(
        "pair {} has {} and {} words, so it cannot have the link {}-{}; were the links made with another tokeniser?",
        row + 1, lens[0], lens[1], link[0], link[1]
    )]
    LinkOutOfRange {
        /// The pair, from zero.
        row: usize,
        /// The link's source and target word.
        link: [u32; 2],
        /// The lengths of the pair's sides.
        lens: [usize; 2],
    },
}

impl Error {
    /// Refuses an option's value unless it is `valid`.
    pub(crate) fn check(
        name: &'static str,
        found: impl ToString,
        valid: bool,
        expected: &'static str,
    ) -> Result<()> {
        if valid {
            Ok(())
        } else {
            Err(Self::Parameter {
                name,
                found: found.to_string(),
                expected,
            })
        }
    }
}

impl From<Cancelled> for Error {
    fn from(cancelled: Cancelled) -> Self {
        Self::Corpus(cancelled.into())
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::Corpus(error.into())
    }
}

/// The option of that name, or an error that lists the names.
pub(crate) fn named<T: Copy>(what: &'static str, name: &str, options: &[(&str, T)]) -> Result<T> {
    let found = options
        .iter()
        .find(|(known, _)| known.eq_ignore_ascii_case(name));
    let unknown = || corpus::Error::unknown(what, name, options.iter().map(|(known, _)| known));
    Ok(found.ok_or_else(unknown)?.1)
}
