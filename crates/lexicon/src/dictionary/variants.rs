//! Variant characters and words, and the walk through the spellings that sees through them.

use std::{collections::BTreeSet, sync::Arc};

use fst::raw::{Fst, Node, Output};
use lexometry_base::{Source, Text, table::Sheet};
use lexometry_language::fold;

use super::Dictionary;
use crate::Result;

/// The most spellings in a row of a table, each of which is paired with every other.
const MAX_ROW: usize = 100;

/// Pairs of characters or words that may stand for each other anywhere in a word, such as 證 and 証.
///
/// ```
/// use lexometry_lexicon::{Dictionary, Entry, VariantTable};
///
/// let table: VariantTable = [("證", "証"), ("連絡", "聯絡")].into_iter().collect();
/// let dictionary = Dictionary::new([Entry::new("保證")])?.with_variants(&table);
/// assert_eq!(dictionary.lookup("保証")[0].headword, "保證");
/// # Ok::<(), lexometry_lexicon::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct VariantTable(Arc<[(String, String)]>);

impl VariantTable {
    /// Reads a UTF-8 table from a path or a [`Source`]; see [`parse`](Self::parse).
    ///
    /// # Errors
    /// If it cannot be read or parsed.
    pub fn read<'a>(source: impl Into<Source<'a>>) -> Result<Self> {
        Self::parse(&source.into().decode(Default::default())?)
    }

    /// Parses TSV or CSV in which the cells of each row are variants of each other. A header that
    /// names a column `variant` or `variants` is passed over.
    ///
    /// # Errors
    /// If a row has only one cell, or more than 100.
    pub fn parse(text: &Text) -> Result<Self> {
        let (table, mut pairs) = (Sheet::parse(text)?, Vec::new());
        let header =
            table.find_header(|row| row.column("variant").or(row.column("variants")).is_some())?;
        for row in header.map_or(table.rows(), |(_, rows)| rows) {
            let cells: Vec<_> = row.cells().filter(|cell| !cell.is_empty()).collect();
            if !(2..=MAX_ROW).contains(&cells.len()) {
                let problem = format!("expected 2 to {MAX_ROW} spellings, a cell each");
                return Err(text.error(row.line, problem));
            }
            pairs.extend(
                cells
                    .iter()
                    .flat_map(|&one| cells.iter().map(move |&other| (one, other))),
            );
        }
        Ok(pairs.into_iter().collect())
    }

    /// Every pair, both ways round and in order.
    pub(super) fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0
            .iter()
            .map(|(one, other)| (one.as_str(), other.as_str()))
    }

    /// The pairs whose first member begins with `first`.
    fn beginning_with(&self, first: &str) -> impl Iterator<Item = &(String, String)> {
        let start = self.0.partition_point(|(one, _)| one.as_str() < first);
        self.0[start..]
            .iter()
            .take_while(move |(one, _)| one.starts_with(first))
    }
}

impl<S: AsRef<str>> FromIterator<(S, S)> for VariantTable {
    fn from_iter<I: IntoIterator<Item = (S, S)>>(pairs: I) -> Self {
        let folded = |word: S| fold(word.as_ref()).into_owned();
        let mut both_ways = BTreeSet::new();
        for (one, other) in pairs {
            let (one, other) = (folded(one), folded(other));
            if one != other && !one.is_empty() && !other.is_empty() {
                both_ways.insert((other.clone(), one.clone()));
                both_ways.insert((one, other));
            }
        }
        Self(both_ways.into_iter().collect())
    }
}

/// A point on a walk through the index of spellings.
#[derive(Clone, Copy)]
struct Cursor<'a> {
    /// How many bytes of the text lie behind it.
    consumed: usize,
    node: Node<'a>,
    output: Output,
}

impl<'a> Cursor<'a> {
    /// Passes over `written` in the text and `listed` in the index, if a spelling goes on so.
    #[inline]
    fn follow(mut self, index: &'a Fst<Vec<u8>>, written: &str, listed: &str) -> Option<Self> {
        for byte in listed.bytes() {
            let edge = self.node.transition(self.node.find_input(byte)?);
            self.node = index.node(edge.addr);
            self.output = self.output.cat(edge.out);
        }
        self.consumed += written.len();
        Some(self)
    }
}

impl Dictionary {
    /// Reports each listed spelling that the folded `text` begins with, directly or through the
    /// variant table: its bytes in `text`, and its run of entries. Only replacements that lead on
    /// in the index are followed.
    pub(super) fn listed_prefixes(&self, text: &str, mut found: impl FnMut(usize, u64)) {
        let index = self.index.spellings.as_fst();
        // The direct way is kept apart from the detours, so that a plain walk allocates nothing.
        let mut direct = Some(Cursor {
            consumed: 0,
            node: index.root(),
            output: Output::zero(),
        });
        let mut detours = Vec::new();
        let mut seen = BTreeSet::new();
        while let Some(cursor) = direct.take().or_else(|| detours.pop()) {
            if cursor.node.is_final() {
                let run = cursor.output.cat(cursor.node.final_output());
                found(cursor.consumed, run.value());
            }
            let rest = &text[cursor.consumed..];
            let Some(first) = rest.chars().next().map(|c| &rest[..c.len_utf8()]) else {
                continue;
            };
            direct = cursor.follow(index, first, first);
            for (written, listed) in self.variants.beginning_with(first) {
                if rest.starts_with(written)
                    && let Some(next) = cursor.follow(index, written, listed)
                    && seen.insert((next.consumed, next.node.addr(), next.output.value()))
                {
                    detours.push(next);
                }
            }
        }
    }
}
