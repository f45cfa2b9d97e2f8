//! The one error of every crate.

use std::{
    fmt::{self, Display},
    io,
    path::Path,
};

/// A result with Lexometry's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

type Cause = Box<dyn std::error::Error + Send + Sync>;

/// A failure. Its message names the place and the cause, and says what to do next.
///
/// ```
/// # use lexometry_base::{ErrorKind, Source};
/// let error = Source::reader("menu.txt", &b"tea\ncaf\xe9"[..]).decode(Default::default()).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Decoding);
/// assert_eq!(error.place().line, Some(2));
/// ```
#[derive(thiserror::Error)]
#[error(transparent)]
pub struct Error(Box<Details>);

#[derive(Debug, thiserror::Error)]
#[error("{}{message}", place.prefix())]
struct Details {
    kind: ErrorKind,
    place: Place,
    message: String,
    #[source]
    cause: Option<Cause>,
}

/// What sort of failure an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file or stream could not be read or written. The source is the [`io::Error`].
    Io,
    /// Bytes are not text, or not in the encoding named.
    Decoding,
    /// A file or a query breaks the rules of its format.
    Syntax,
    /// An option or argument is out of range, unknown, or does not fit the data.
    Parameter,
    /// The input is past a stated limit.
    Limit,
    /// A saved file is foreign, of another kind, too new, cut short or corrupt.
    Damaged,
    /// The caller stopped the work.
    Cancelled,
}

/// Where an [`Error`] arose, as far as that is known.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// A file's path, or the name given to a stream.
    pub file: Option<String>,
    /// The line of that file, counted from one.
    pub line: Option<usize>,
    /// The byte of a query.
    pub offset: Option<usize>,
}

impl Place {
    fn prefix(&self) -> String {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => format!("{file}:{line}: "),
            (Some(file), None) => format!("{file}: "),
            (None, _) => String::new(),
        }
    }
}

impl Error {
    /// What sort of failure this is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Where it arose.
    pub fn place(&self) -> &Place {
        &self.0.place
    }

    /// The cause and what to do next, without the place.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// An error with no place yet.
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self(Box::new(Details {
            kind,
            place: Place::default(),
            message: message.to_string(),
            cause: None,
        }))
    }

    /// An [`ErrorKind::Parameter`].
    pub fn parameter(message: impl Display) -> Self {
        Self::new(ErrorKind::Parameter, message)
    }

    /// An [`ErrorKind::Syntax`]. [`Text::error`](crate::Text::error) gives one with its place.
    pub fn syntax(message: impl Display) -> Self {
        Self::new(ErrorKind::Syntax, message)
    }

    /// An [`ErrorKind::Limit`]: there are more of `what` than `limit`.
    pub fn limit(what: &str, limit: impl Display) -> Self {
        Self::new(
            ErrorKind::Limit,
            format!("too many {what}: the limit is {limit}"),
        )
    }

    /// An [`ErrorKind::Parameter`]: reading `what` needs a cargo feature that is off.
    #[doc(hidden)]
    pub fn needs_feature(what: &str, feature: &str) -> Self {
        Self::parameter(format!(
            "reading {what} needs the cargo feature `{feature}`"
        ))
    }

    /// An [`ErrorKind::Parameter`]: `found` is not among the `known` names of this kind of thing.
    pub fn unknown(what: &str, found: &str, known: impl IntoIterator<Item = impl Display>) -> Self {
        const SHOWN: usize = 30;
        let mut known = known.into_iter();
        let shown: Vec<_> = known
            .by_ref()
            .take(SHOWN)
            .map(|name| name.to_string())
            .collect();
        let choices = match (shown.join(", "), known.count()) {
            _ if shown.is_empty() => "there are none".into(),
            (shown, 0) => format!("the choices are {shown}"),
            (shown, more) => format!("the choices are {shown} and {more} more"),
        };
        Self::parameter(format!("unknown {what} `{found}`; {choices}"))
    }

    /// For `map_err`: turns a failure to read or write `path` into an error that names it.
    pub fn io(path: impl AsRef<Path>) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::from(cause).in_file(path.as_ref().display())
    }

    /// The same error, placed in a file.
    pub fn in_file(mut self, name: impl Display) -> Self {
        self.0.place.file = Some(name.to_string());
        self
    }

    /// The same error, placed on a line of its file.
    pub fn on_line(mut self, line: usize) -> Self {
        self.0.place.line = Some(line);
        self
    }

    /// The same error, placed at a byte of a query.
    pub fn at_offset(mut self, offset: usize) -> Self {
        self.0.place.offset = Some(offset);
        self
    }

    /// The same error, with `cause` as its [`source`](std::error::Error::source).
    pub fn caused_by(mut self, cause: impl Into<Cause>) -> Self {
        self.0.cause = Some(cause.into());
        self
    }
}

impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Self {
        Self::new(ErrorKind::Io, &cause).caused_by(cause)
    }
}

/// A `main` that returns an error prints this form, so it is the message too.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.kind())
    }
}

#[cfg(test)]
mod tests {
    use std::error::Error as _;

    use super::*;

    #[test]
    fn a_failure_to_read_names_the_file_and_keeps_its_cause() {
        let error = Error::io("a.txt")(io::ErrorKind::NotFound.into());
        assert_eq!(error.to_string(), "a.txt: entity not found");
        let cause = error.source().unwrap().downcast_ref::<io::Error>();
        assert_eq!(cause.unwrap().kind(), io::ErrorKind::NotFound);
    }

    #[test]
    fn a_long_list_of_choices_is_cut() {
        let message = Error::unknown("page", "x", 1..=32).to_string();
        assert!(message.ends_with("29, 30 and 2 more"), "{message}");
    }
}
