//! A plain table of translations.

use std::{borrow::Cow, io::Write};

use foldhash::HashMap;
use lexometry_base::{
    Record, Source, TableFormat, escape, row,
    table::{Row, Sheet},
};
use lexometry_corpus_index::{Bitext, WordId};
use lexometry_language::Folding;
use serde::{Deserialize, Serialize};

use crate::{Result, WordAlignment};

/// A word or phrase and one of its translations.
///
/// ```
/// let pair = lexometry_alignment::WordPair::new("Haus", "house");
/// assert_eq!((pair.frequency, pair.score), (1, 1.0));
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct WordPair {
    /// The source word.
    pub source: String,
    /// The target word.
    pub target: String,
    /// How often the two were seen to translate each other.
    pub frequency: usize,
    /// How good a translation it is; higher is better.
    pub score: f64,
}

impl WordPair {
    /// A dictionary's entry, with frequency and score 1.
    pub fn new(source: impl Into<String>, target: impl Into<String>) -> Self {
        Self {
            source: source.into(),
            target: target.into(),
            frequency: 1,
            score: 1.0,
        }
    }
}

/// Word pairs, found in any letter case and ordered by source, then best score, then target. This
/// is what the aligners take as a dictionary, and what word links boil down to.
///
/// ```
/// use lexometry_alignment::WordPairs;
///
/// let pairs = WordPairs::from_iter([("Haus", "house"), ("Haus", "home"), ("Hund", "dog")]);
/// assert_eq!(pairs.translations("HAUS").len(), 2);
/// assert!(pairs.get("hund", "dog").is_some());
/// ```
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<WordPair>", into = "Vec<WordPair>")]
pub struct WordPairs(Vec<WordPair>);

impl WordPairs {
    /// Counts the linked words. A pair's score is the geometric mean of the shares that its links
    /// have of each word's occurrences, with each link weighed by its probability.
    ///
    /// # Errors
    /// If the links do not fit the bitext.
    pub fn from_links(bitext: &Bitext, links: &WordAlignment) -> Result<Self> {
        links.check(bitext)?;
        let views = bitext.sides();
        let mut counts: HashMap<[WordId; 2], (usize, f64)> = HashMap::default();
        for ((source, target), links) in bitext.pairs().zip(links.iter()) {
            for link in links {
                let words = [
                    views[0].id_at(source.start + link.source),
                    views[1].id_at(target.start + link.target),
                ];
                let (frequency, weight) = counts.entry(words).or_default();
                *frequency += 1;
                *weight += f64::from(link.probability);
            }
        }
        let pairs = counts.into_iter().map(|(words, (frequency, weight))| {
            let [first, second] =
                [0, 1].map(|side| f64::from(views[side].frequencies()[words[side].index()]));
            let pair = WordPair::new(views[0].spelling(words[0]), views[1].spelling(words[1]));
            WordPair {
                frequency,
                score: (weight / (first * second).sqrt()).min(1.0),
                ..pair
            }
        });
        Ok(pairs.collect())
    }

    /// Reads a TSV or CSV table from a path or a [`Source`]. A header names the columns `source`
    /// and `target`, and perhaps `frequency` and `score`; with none, the first two are the words.
    ///
    /// # Errors
    /// If it cannot be read, or a row lacks a word or has a bad number.
    pub fn read<'a>(source: impl Into<Source<'a>>) -> Result<Self> {
        let text = source.into().decode(Default::default())?;
        let table = Sheet::parse(&text)?;
        let header = table
            .optional_header(|row| row.column("source").and(row.column("target")).is_some())?;
        let column = |name| header.and_then(|(header, _)| header.column(name));
        let columns = Columns {
            source: column("source").unwrap_or(0),
            target: column("target").unwrap_or(1),
            frequency: column("frequency"),
            score: column("score"),
        };
        let rows = header.map_or(table.rows(), |(_, rows)| rows);
        let pair = |row: &Row| {
            columns
                .parse(row)
                .map_err(|problem| text.error(row.line, problem))
        };
        rows.iter().map(pair).collect()
    }

    /// Writes the table that [`read`](Self::read) reads. Unlike the tables of
    /// [`Tabular`](lexometry_base::Tabular), it has every digit of the scores.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write_tsv(&self, out: impl Write) -> Result<()> {
        let rows = self.iter().map(|pair| {
            let score = pair.score.to_string();
            row![&pair.source, &pair.target, pair.frequency, score]
        });
        TableFormat::Tsv.write(out, WordPair::COLUMNS, rows)
    }

    /// A source word's translations, best first.
    pub fn translations(&self, source: &str) -> &[WordPair] {
        let source = key(source);
        let rest = &self.0[self.0.partition_point(|pair| key(&pair.source) < source)..];
        &rest[..rest.partition_point(|pair| key(&pair.source) == source)]
    }

    /// The entry for two words.
    pub fn get(&self, source: &str, target: &str) -> Option<&WordPair> {
        let target = key(target);
        self.translations(source)
            .iter()
            .find(|pair| key(&pair.target) == target)
    }

    /// Every pair.
    pub fn iter(&self) -> std::slice::Iter<'_, WordPair> {
        self.0.iter()
    }

    /// The number of pairs.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there is no pair.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// Where a table has the fields of a word pair.
struct Columns {
    source: usize,
    target: usize,
    frequency: Option<usize>,
    score: Option<usize>,
}

impl Columns {
    fn parse(&self, row: &Row) -> Result<WordPair, String> {
        let cell = |column| row.get(column).trim();
        let not_a_number = |cell| format!("`{cell}` is not a number that fits its column");
        let mut pair = WordPair::new(cell(self.source), cell(self.target));
        if pair.source.is_empty() || pair.target.is_empty() {
            return Err("expected a source word and a target word".into());
        }
        if let Some(cell) = self.frequency.map(cell) {
            pair.frequency = cell.parse().map_err(|_| not_a_number(cell))?;
        }
        if let Some(cell) = self.score.map(cell) {
            pair.score = cell.parse().map_err(|_| not_a_number(cell))?;
            if !pair.score.is_finite() {
                return Err(not_a_number(cell));
            }
        }
        Ok(pair)
    }
}

fn key(word: &str) -> Cow<'_, str> {
    Folding::Simple.fold(word)
}

/// Pairs that differ only in case become one, with the sum of their frequencies, the best score,
/// and the spelling of the commonest.
impl From<Vec<WordPair>> for WordPairs {
    fn from(pairs: Vec<WordPair>) -> Self {
        let with_keys = |mut pair: WordPair| {
            let keys = [&mut pair.source, &mut pair.target].map(|word| {
                *word = escape::tsv(word).into();
                key(word).into_owned()
            });
            (keys, pair)
        };
        let mut pairs: Vec<_> = pairs.into_iter().map(with_keys).collect();
        pairs.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.frequency.cmp(&a.1.frequency)));
        pairs.dedup_by(|(keys, pair), (kept_keys, kept)| {
            if keys == kept_keys {
                kept.frequency = kept.frequency.saturating_add(pair.frequency);
                kept.score = kept.score.max(pair.score);
            }
            keys == kept_keys
        });
        pairs.sort_by(|(a_keys, a), (b_keys, b)| {
            a_keys[0].cmp(&b_keys[0]).then(b.score.total_cmp(&a.score))
        });
        Self(pairs.into_iter().map(|(_, pair)| pair).collect())
    }
}

impl From<WordPairs> for Vec<WordPair> {
    fn from(pairs: WordPairs) -> Self {
        pairs.0
    }
}

impl FromIterator<WordPair> for WordPairs {
    fn from_iter<I: IntoIterator<Item = WordPair>>(pairs: I) -> Self {
        Vec::from_iter(pairs).into()
    }
}

impl<S: Into<String>, T: Into<String>> FromIterator<(S, T)> for WordPairs {
    fn from_iter<I: IntoIterator<Item = (S, T)>>(pairs: I) -> Self {
        pairs
            .into_iter()
            .map(|(source, target)| WordPair::new(source, target))
            .collect()
    }
}

impl<'a> IntoIterator for &'a WordPairs {
    type Item = &'a WordPair;
    type IntoIter = std::slice::Iter<'a, WordPair>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl IntoIterator for WordPairs {
    type Item = WordPair;
    type IntoIter = std::vec::IntoIter<WordPair>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}
