//! What can go wrong in reading, building, saving and opening.

use std::{io, path::PathBuf};

use crate::Cancelled;

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure, with the facts needed to mend it. `name` is a file's path, or the name given to a
/// stream.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message shows what its fields mean")]
pub enum Error {
    #[error("{}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    #[error(
        "{name}:{line}: these bytes are not {encoding}; name the file's own encoding with the `encoding` option"
    )]
    Undecodable {
        name: String,
        line: usize,
        encoding: &'static str,
    },
    #[error(
        "{name} is not text: it holds NUL bytes. If it is UTF-16, say so with the `encoding` option"
    )]
    Binary { name: String },
    #[error("{name}:{line}: {problem}")]
    Malformed {
        name: String,
        line: usize,
        problem: String,
    },
    #[error("unknown {what} `{found}`; {}", choices(known))]
    Unknown {
        what: &'static str,
        found: String,
        known: Vec<String>,
    },
    #[error("`{found}` is not a language code such as `en`, `zh-TW` or `sr-Latn`")]
    LanguageCode { found: String },
    #[error("{name}: `{wanted}` could be {}; ask for one of them", variants.join(" or "))]
    AmbiguousLanguage {
        name: String,
        wanted: String,
        variants: Vec<String>,
    },
    #[error("{name} has no text in `{wanted}`; {}", choices(known))]
    MissingLanguage {
        name: String,
        wanted: String,
        known: Vec<String>,
    },
    #[error("TMX needs the two languages to be named")]
    NoLanguages,
    #[error(
        "the sides do not correspond: the source has {source_len} segments and the target {target_len}"
    )]
    UnequalSides {
        source_len: usize,
        target_len: usize,
    },
    #[error("layer `{layer}` has {found} values for {expected} tokens")]
    LayerLength {
        layer: String,
        found: usize,
        expected: usize,
    },
    #[error("the layer name `{layer}` is taken; choose another")]
    LayerName { layer: String },
    #[error("too many {what}: the limit is {limit}")]
    TooLarge { what: &'static str, limit: u64 },
    #[error("{} is not a file saved by Lexometry", path.display())]
    Foreign { path: PathBuf },
    #[error("{} holds a saved {found}, not the {expected} that was asked for", path.display())]
    WrongKind {
        path: PathBuf,
        found: String,
        expected: &'static str,
    },
    #[error("{} is in format {found}, newer than this release's {known}; upgrade Lexometry", path.display())]
    Newer {
        path: PathBuf,
        found: u32,
        known: u32,
    },
    #[error("{} is damaged: it is cut short, at {found} bytes of {expected}", path.display())]
    Truncated {
        path: PathBuf,
        found: u64,
        expected: u64,
    },
    #[error("{} is damaged: {problem}", path.display())]
    Damaged { path: PathBuf, problem: String },
    #[error("cannot write: {0}")]
    Write(#[from] io::Error),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl Error {
    /// An [`Error::Unknown`]: `found` is not among the `known` names of this kind of thing.
    pub fn unknown(
        what: &'static str,
        found: &str,
        known: impl IntoIterator<Item = impl ToString>,
    ) -> Self {
        Self::Unknown {
            what,
            found: found.into(),
            known: known.into_iter().map(|name| name.to_string()).collect(),
        }
    }

    pub(crate) fn io(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io {
            path: path.into(),
            cause,
        }
    }
}

fn choices(known: &[String]) -> String {
    const SHOWN: usize = 30;
    match known.len() {
        0 => "there are none".into(),
        1..=SHOWN => format!("the choices are {}", known.join(", ")),
        all => format!(
            "the choices are {} and {} more",
            known[..SHOWN].join(", "),
            all - SHOWN
        ),
    }
}
