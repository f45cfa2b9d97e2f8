//! Frequency tables of hits.

use std::cmp::Reverse;

use foldhash::HashMap;
use lexometry_base::{Cell, Ranked, Record, row};
use lexometry_corpus_index::Ordinal;
use lexometry_language::Collation;
use serde::{Deserialize, Serialize};

use crate::{
    Concordance, Hit, Key, Result,
    key::BoundKey,
    limits::Watch,
    sort::{sort_in_steps, sorted},
};

/// How many hits share their values of some keys.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Frequency {
    /// The value of each key; empty where an offset lies outside the segment.
    pub values: Vec<String>,
    /// The number of hits.
    pub frequency: usize,
}

/// How many hits lie in the segments that have one value of an attribute.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AttributeFrequency {
    /// The value; empty for segments that have none.
    pub value: String,
    /// The number of hits.
    pub frequency: usize,
    /// The number of tokens in those segments of the view.
    pub tokens: usize,
    /// Hits per million of those tokens.
    pub per_million: f64,
}

/// The column by which a table of [`AttributeFrequency`] is sorted. It parses from the column's
/// name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum AttributeOrder {
    /// Numbers and dates in rising order, and then other values alphabetically.
    Value,
    /// The most hits first.
    #[default]
    Frequency,
    /// The most tokens first.
    Tokens,
    /// The highest rate first.
    PerMillion,
}

lexometry_base::names!(AttributeOrder, "column", {
    Value = "value", Frequency = "frequency", Tokens = "tokens", PerMillion = "per-million"
});

impl AttributeOrder {
    /// A number that is smaller for the rows that come first.
    fn key(self, row: &AttributeFrequency) -> f64 {
        match self {
            Self::Value => Ordinal::parse(&row.value).map_or(f64::INFINITY, Ordinal::number),
            Self::Frequency => -(row.frequency as f64),
            Self::Tokens => -(row.tokens as f64),
            Self::PerMillion => -row.per_million,
        }
    }
}

impl Record for Frequency {
    const COLUMNS: &[&str] = &["values", "frequency"];

    fn cells(&self) -> impl AsRef<[Cell<'_>]> {
        row![self.values.join(" "), self.frequency]
    }
}

impl Record for AttributeFrequency {
    const COLUMNS: &[&str] = &["value", "frequency", "tokens", "per_million"];

    fn cells(&self) -> impl AsRef<[Cell<'_>]> {
        row![&self.value, self.frequency, self.tokens, self.per_million]
    }
}

impl Concordance {
    /// Groups the hits by their values of `keys`, commonest first and then alphabetically.
    ///
    /// ```
    /// # use lexometry_concordance::{Key, Query};
    /// # use lexometry_corpus_index::Corpus;
    /// let corpus = Corpus::from_segments(["無奇不有", "不能不有", "真是無奇不有"])?;
    /// let hits = Query::parse("不有")?.find(&corpus)?;
    /// let table = hits.frequencies([Key::Offset(-2), Key::Offset(-1), Key::Match])?;
    /// assert_eq!((table[0].values.concat(), table[0].frequency), ("無奇不有".into(), 2));
    /// # Ok::<(), lexometry_concordance::Error>(())
    /// ```
    pub fn frequencies(&self, keys: impl IntoIterator<Item = Key>) -> Result<Ranked<Frequency>> {
        let (keys, watch) = (
            BoundKey::all(keys, self)?,
            self.limits.watch("grouping", self.len()),
        );

        let hits = sorted(self.hits(), &keys, &watch)?;
        let (mut groups, mut pace) = (groups(&hits, &keys, &watch)?, watch.pace());
        sort_in_steps(&mut groups, 1, &watch)?;
        keys.iter().try_for_each(|key| key.prepare_text(&watch))?;
        let row = |(Reverse(frequency), first): (Reverse<usize>, usize)| {
            let hits = &hits[first..first + frequency];
            pace.step(256 + hits[0].span.len())?;
            Ok(Frequency {
                values: keys.iter().map(|key| key.text(hits)).collect(),
                frequency,
            })
        };
        Ok(groups
            .into_iter()
            .map(row)
            .collect::<Result<Vec<_>>>()?
            .into())
    }

    /// Counts the hits under each value of an attribute that the view has, with their rates,
    /// commonest first.
    pub fn frequencies_by_attribute(&self, name: &str) -> Result<Ranked<AttributeFrequency>> {
        self.sorted_frequencies_by_attribute(name, AttributeOrder::default())
    }

    /// Like [`frequencies_by_attribute`](Self::frequencies_by_attribute), in any order. Ties are
    /// alphabetical.
    pub fn sorted_frequencies_by_attribute(
        &self,
        name: &str,
        order: AttributeOrder,
    ) -> Result<Ranked<AttributeFrequency>> {
        let watch = self.limits.watch("grouping", self.len());
        let counts = self.counts_by_attribute(name, &watch)?;
        let collation = Collation::new(self.text().language());
        let (mut rows, mut pace) = (Vec::new(), watch.pace());
        for (value, Count { hits, tokens }) in counts.into_iter().filter(|it| it.1.tokens > 0) {
            pace.step(256)?;
            let row = AttributeFrequency {
                value: value.into(),
                frequency: hits,
                tokens,
                per_million: hits as f64 * 1e6 / tokens as f64,
            };
            let mut letters = Vec::new();
            collation.write_key(value, &mut letters);
            rows.push((ordered_bits(order.key(&row)), letters, row));
        }
        let keys = rows
            .iter()
            .map(|(number, letters, row)| (number, letters, &row.value));
        let mut keys: Vec<_> = keys.zip(0usize..).collect();
        sort_in_steps(&mut keys, 1, &watch)?;
        let sorted = keys
            .iter()
            .map(|&(_, index)| pace.step(32).map(|()| rows[index].2.clone()));
        Ok(sorted.collect::<Result<Vec<_>>>()?.into())
    }

    fn counts_by_attribute(&self, name: &str, watch: &Watch) -> Result<HashMap<&str, Count>> {
        let shards = self.text().shards();
        let attributes = shards.iter().map(|view| view.corpus().attribute(name));
        let attributes: Vec<_> = attributes.collect::<Result<_>>()?;
        let (mut counts, mut pace) = (HashMap::<&str, Count>::default(), watch.pace());
        for (view, attribute) in shards.iter().zip(&attributes) {
            for (span, value) in attribute.token_values() {
                pace.step(32)?;
                counts.entry(value.unwrap_or_default()).or_default().tokens += view.tokens_in(span);
            }
        }
        for hit in self.hits() {
            pace.step(32)?;
            let value = attributes[hit.shard()]
                .value_at(hit.span.start)
                .unwrap_or_default();
            counts.entry(value).or_default().hits += 1;
        }
        Ok(counts)
    }
}

/// The length and the start of each run of sorted hits that agree on all keys.
fn groups(hits: &[Hit], keys: &[BoundKey], watch: &Watch) -> Result<Vec<(Reverse<usize>, usize)>> {
    const AHEAD: usize = 24;
    let (mut groups, mut pace) = (Vec::new(), watch.pace());
    let (mut symbols, mut previous) = (Vec::new(), Vec::new());
    for (index, &hit) in hits.iter().enumerate() {
        if let (Some(key), Some(&upcoming)) = (keys.first(), hits.get(index + AHEAD)) {
            key.prefetch(upcoming);
        }
        symbols.clear();
        for key in keys {
            key.symbols(hit, 0, usize::MAX, |symbol| symbols.push(symbol));
            symbols.push(0);
        }
        pace.step(8 + symbols.len())?;
        match groups.last_mut() {
            Some((Reverse(len), _)) if symbols == previous => *len += 1,
            _ => groups.push((Reverse(1), index)),
        }
        std::mem::swap(&mut symbols, &mut previous);
    }
    Ok(groups)
}

#[derive(Default)]
struct Count {
    hits: usize,
    tokens: usize,
}

/// An integer that is ordered as [`f64::total_cmp`] orders the number.
fn ordered_bits(number: f64) -> i64 {
    let bits = number.to_bits() as i64;
    if bits < 0 { bits ^ i64::MAX } else { bits }
}
