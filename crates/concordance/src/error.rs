//! The errors that queries have in common.

use std::fmt::Display;

use lexometry_base::Error;
use unicode_width::UnicodeWidthStr;

/// What is wrong at one byte of a text that may be part of a longer query.
pub(crate) struct Fault {
    pub at: usize,
    pub problem: String,
}

impl Fault {
    pub fn new(at: usize, problem: impl Display) -> Self {
        Self {
            at,
            problem: problem.to_string(),
        }
    }

    /// The error, which shows the query with a caret under the place.
    pub fn in_query(self, query: &str) -> Error {
        let shown = |text: &str| text.replace(char::is_control, " ");
        let indent = " ".repeat(shown(query.get(..self.at).unwrap_or(query)).width());
        let message = format!("{}\n  {}\n  {indent}^", self.problem, shown(query));
        Error::syntax(message).at_offset(self.at)
    }
}

pub(crate) fn reversed_bounds(min: usize, max: usize) -> String {
    format!("a repetition of at least {min} cannot be at most {max}")
}
