//! Variant characters and words, and the walk through the spellings that sees through them.

use std::{collections::BTreeSet, sync::Arc};

use fst::raw::{Node, Output};
use lexometry_corpus_index::{Source, Text, fold, table::Table};

use super::Dictionary;
use crate::Result;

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
        let (table, mut pairs) = (Table::parse(text)?, Vec::new());
        let header =
            table.find_header(|row| row.column("variant").or(row.column("variants")).is_some())?;
        for row in header.map_or(table.rows(), |(_, rows)| rows) {
            let cells: Vec<_> = row.cells().filter(|cell| !cell.is_empty()).collect();
            if !(2..=100).contains(&cells.len()) {
                return Err(text
                    .error(row.line, "expected 2 to 100 spellings, a cell each")
                    .into());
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
        let both_ways = (pairs
            .into_iter()
            .map(|(one, other)| (folded(one), folded(other))))
        .filter(|(one, other)| one != other && !one.is_empty() && !other.is_empty())
        .flat_map(|(one, other)| [(other.clone(), one.clone()), (one, other)]);
        Self(both_ways.collect::<BTreeSet<_>>().into_iter().collect())
    }
}

impl Dictionary {
    /// Reports each listed spelling that the folded `text` begins with, directly or through the
    /// variant table: its bytes in `text`, and its run of entries. Only replacements that lead on
    /// in the index are followed.
    pub(super) fn listed_prefixes(&self, text: &str, mut found: impl FnMut(usize, u64)) {
        let fst = self.index.spellings.as_fst();
        let follow = |from: (Node<'_>, Output), part: &str| {
            part.bytes()
                .try_fold((fst.node(from.0.addr()), from.1), |(node, output), byte| {
                    let edge = node.transition(node.find_input(byte)?);
                    Some((fst.node(edge.addr), output.cat(edge.out)))
                })
        };
        let (mut detours, mut seen) = (Vec::new(), BTreeSet::new());
        let mut next = Some((0, (fst.root(), Output::zero())));
        while let Some((at, place @ (node, output))) = next.take().or_else(|| detours.pop()) {
            if node.is_final() {
                found(at, output.cat(node.final_output()).value());
            }
            let rest = &text[at..];
            let Some(first) = rest.chars().next().map(|c| &rest[..c.len_utf8()]) else {
                continue;
            };
            next = follow(place, first).map(|place| (at + first.len(), place));
            for (written, listed) in self.variants.beginning_with(first) {
                if rest.starts_with(written)
                    && let Some(place) = follow(place, listed)
                    && seen.insert((at + written.len(), place.0.addr(), place.1.value()))
                {
                    detours.push((at + written.len(), place));
                }
            }
        }
    }
}
