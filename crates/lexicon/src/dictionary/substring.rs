//! Substring search over the texts of all entries at once.

use lexometry_language::fold;
use suffix::SuffixTable;

/// Ends each text, so that no match runs on into the next.
const SEPARATOR: char = '\0';

/// A suffix array over folded texts, each of which belongs to an entry.
pub(super) struct Substrings {
    table: SuffixTable<'static, 'static>,
    /// Where each entry's texts end.
    ends: Vec<usize>,
}

impl Substrings {
    pub const MAX_BYTES: usize = u32::MAX as usize;

    /// Indexes the texts of each entry, unless they are too long.
    pub fn new<'a>(entries: impl Iterator<Item = impl Iterator<Item = &'a str>>) -> Option<Self> {
        let (mut joined, mut ends) = (String::new(), Vec::new());
        for texts in entries {
            for text in texts {
                joined.push_str(&fold(text));
                joined.push(SEPARATOR);
            }
            ends.push(joined.len());
        }
        (joined.len() <= Self::MAX_BYTES).then(|| Self {
            table: SuffixTable::new(joined),
            ends,
        })
    }

    /// The entry of each occurrence of `part`.
    pub fn owners(&self, part: &str) -> Vec<u32> {
        if part.contains(SEPARATOR) {
            return Vec::new();
        }
        let owner = |&at: &u32| self.ends.partition_point(|&end| end <= at as usize) as u32;
        self.table
            .positions(&fold(part))
            .iter()
            .map(owner)
            .collect()
    }
}
