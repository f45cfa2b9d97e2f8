//! Decoded text and its lines.

use std::fmt;

use crate::{Error, table::Quoting};

/// The decoded text of a [`Source`](crate::Source), with the name that messages about it use.
#[derive(Clone, Debug)]
pub struct Text {
    name: String,
    text: String,
    pub(crate) quoting: Quoting,
}

impl Text {
    /// Text that is at hand already.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            text: text.into(),
            quoting: Quoting::default(),
        }
    }

    /// Says whether the cells are quoted, should this text be read as TSV.
    pub fn with_quoting(self, quoting: Quoting) -> Self {
        Self { quoting, ..self }
    }

    /// The source's path or name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name's extension in lower case, looking past `.gz` and `.zst`.
    pub fn extension(&self) -> String {
        super::extension(&self.name)
    }

    /// The text, without a byte-order mark.
    pub fn as_str(&self) -> &str {
        self.text.trim_start_matches('\u{feff}')
    }

    /// Each line's number, counted from one, and its text without the line end.
    pub fn lines(&self) -> impl Iterator<Item = (usize, &str)> {
        (1..).zip(lines(&self.text).map(|(_, line)| line))
    }

    /// The error for a fault on a line of this text.
    pub fn error(&self, line: usize, problem: impl fmt::Display) -> Error {
        Error::syntax(problem).in_file(&self.name).on_line(line)
    }

    /// With any byte-order mark, so that offsets into it are offsets into a UTF-8 file.
    #[doc(hidden)]
    pub fn raw(&self) -> &str {
        &self.text
    }
}

/// Each line's byte offset and text. A byte-order mark may begin any line of files that were
/// concatenated.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut start = 0;
    let unfinished = (!text.is_empty() && !text.ends_with('\n')).then_some(text.len());
    memchr::memchr_iter(b'\n', text.as_bytes())
        .chain(unfinished)
        .map(move |end| {
            let line =
                text[std::mem::replace(&mut start, end + 1)..end].trim_start_matches('\u{feff}');
            (end - line.len(), line.trim_end_matches('\r'))
        })
}

/// Old Macintosh programs, and spreadsheets that imitate them, end lines with a lone carriage
/// return.
pub(super) fn with_line_feeds(text: String) -> String {
    let count = |end: u8| memchr::memchr_iter(end, text.as_bytes()).count();
    let mostly_lone =
        text.contains('\r') && count(b'\r') >= 2 * count(b'\n') && !text.contains("\r\r\n");
    if mostly_lone {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text
    }
}
