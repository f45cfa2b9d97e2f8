//! Reading dictionaries, whose format is told from their content.

mod edict;
mod moedict;
mod table;

use std::{io::Read, path::Path};

use lexometry_base::{Encoding, Source, Text, envelope};

use self::edict::Dialect;
use super::Dictionary;
use crate::Result;

/// How many filled lines are looked at to tell the format.
const TOP_LINES: usize = 20;

impl Dictionary {
    /// Reads a saved dictionary, or a UTF-8 file in any format that [`parse`](Self::parse) knows. A
    /// name that ends in `.gz` is unzipped.
    ///
    /// # Errors
    /// If the file cannot be read, has no entries, or has a malformed line, which is named.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Self::read_encoded(path, Encoding::default())
    }

    /// Like [`read`](Self::read), for text in another encoding. EDICT is published in EUC-JP.
    ///
    /// # Errors
    /// As for [`read`](Self::read).
    pub fn read_encoded(path: impl AsRef<Path>, encoding: Encoding) -> Result<Self> {
        let path = path.as_ref();
        if envelope::is_saved(path) {
            return Self::open(path);
        }
        Self::parse(&Source::path(path).decode(encoding)?)
    }

    /// Reads UTF-8 text from a stream. `name` appears in messages, and its extension counts as a
    /// file's would.
    ///
    /// # Errors
    /// As for [`read`](Self::read).
    pub fn from_reader(name: &str, stream: impl Read) -> Result<Self> {
        Self::parse(&Source::reader(name, stream).decode(Encoding::default())?)
    }

    /// Parses CC-CEDICT, EDICT or EDICT2, moedict JSON, a TSV or CSV table, or a list with a word a
    /// line.
    ///
    /// # Errors
    /// If there are no entries, or a line is malformed.
    pub fn parse(text: &Text) -> Result<Self> {
        let top: Vec<&str> = filled_lines(text)
            .take(TOP_LINES)
            .map(|(_, line)| line)
            .collect();
        let entries = if moedict::is_json(text) {
            moedict::entries(text)?
        } else if let Some(dialect) = Dialect::of(&top) {
            dialect.entries(text)?
        } else if table::is_table(text, &top) {
            table::entries(text)?
        } else {
            table::word_list(text)
        };
        if entries.is_empty() {
            return Err(text.error(1, "the dictionary has no entries"));
        }
        Self::new(entries)
    }
}

/// The lines that are neither blank nor comments, with their numbers. A hashtag is no comment.
fn filled_lines(text: &Text) -> impl Iterator<Item = (usize, &str)> {
    let is_comment = |line: &str| {
        line.strip_prefix('#')
            .is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
    };
    let trimmed = text.lines().map(|(number, line)| (number, line.trim()));
    trimmed.filter(move |(_, line)| !line.is_empty() && !is_comment(line))
}

/// The filled parts of a list.
fn split_list(list: &str, separators: &[char]) -> Vec<String> {
    list.split(separators)
        .map(str::trim)
        .filter(|it| !it.is_empty())
        .map(String::from)
        .collect()
}

/// Adds the items that a list lacks.
fn extend_distinct(list: &mut Vec<String>, items: impl IntoIterator<Item = String>) {
    /// Only so many of the latest items are compared, which keeps a huge list from taking quadratic
    /// time.
    const REMEMBERED: usize = 256;
    for item in items {
        if !list
            .iter()
            .rev()
            .take(REMEMBERED)
            .any(|known| *known == item)
        {
            list.push(item);
        }
    }
}
