//! Words and their counts, apart from any corpus.

use std::{cell::LazyCell, cmp::Reverse};

use foldhash::HashMap;
use lexometry_base::{Cell, Encoding, Source, Tabular, Text, row, table::Sheet};
use lexometry_corpus_index::{Corpus, View};
use lexometry_language::{Collation, Folding};

use crate::{Error, Result};

/// The most that one word may count, which keeps every sum exact.
const MAX_COUNT: u64 = 1 << 50;

/// A frequency list. It converts from a corpus or view, and collects from pairs of a word and a
/// count.
///
/// ```
/// # use lexometry_association::FrequencyList;
/// # use lexometry_corpus_index::Corpus;
/// let list = FrequencyList::from(&Corpus::from_segments(["to be or not to be"])?);
/// assert_eq!((list.sorted()[0], list.total()), (("be", 2), 6));
/// # Ok::<(), lexometry_association::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FrequencyList {
    counts: HashMap<Box<str>, u64>,
    total: u64,
}

impl FrequencyList {
    /// Reads a UTF-8 table with the columns `word` (or `ngram`) and `frequency`, or with just those
    /// two and no header. A word that is listed twice has the sum.
    pub fn read<'a>(source: impl Into<Source<'a>>) -> Result<Self> {
        Self::parse(&source.into().decode(Encoding::default())?)
    }

    /// Like [`read`](Self::read), for text that is decoded already.
    pub fn parse(text: &Text) -> Result<Self> {
        let table = Sheet::parse(text)?;
        let first = table.rows().first();
        let has_no_header = first.is_none_or(|row| row.width() == 2 && count(row.get(1)).is_some());
        let rows = if has_no_header {
            let rows = table.rows().iter();
            rows.map(|row| (row.line, [row.get(0), row.get(1)]))
                .collect()
        } else {
            // If neither header is there, the error names the usual one.
            let of_ngrams = |error| table.select(["ngram", "frequency"]).map_err(|_| error);
            table.select(["word", "frequency"]).or_else(of_ngrams)?
        };
        let entries = rows
            .into_iter()
            .map(|(line, [word, cell])| match count(cell) {
                Some(count) => Ok((word, count)),
                None => Err(text.error(
                    line,
                    format!("`{cell}` is not a count; write a whole number without separators"),
                )),
            });
        entries.collect()
    }

    /// The number of distinct words.
    pub fn len(&self) -> usize {
        self.counts.len()
    }

    /// Whether there are no words.
    pub fn is_empty(&self) -> bool {
        self.counts.is_empty()
    }

    /// Checks that a corpus can be compared with this list.
    ///
    /// # Errors
    /// It has no words.
    pub fn check_reference(&self) -> Result<()> {
        if self.is_empty() {
            return Err(Error::parameter("the reference has no words"));
        }
        Ok(())
    }

    /// The count of exactly this string.
    pub fn frequency(&self, word: &str) -> u64 {
        self.counts.get(word).copied().unwrap_or(0)
    }

    /// The sum of all counts.
    pub fn total(&self) -> u64 {
        self.total
    }

    /// Every word and its count, commonest first and then alphabetically.
    pub fn sorted(&self) -> Vec<(&str, u64)> {
        let mut all: Vec<_> = self
            .counts
            .iter()
            .map(|(word, &count)| (&**word, count))
            .collect();
        all.sort_unstable_by_key(|&(word, count)| (Reverse(count), word));
        let collation = Collation::new(None);
        all.sort_by(|a, b| b.1.cmp(&a.1).then_with(|| collation.compare(a.0, b.0)));
        all
    }

    /// The list with the counts of words that [fold](lexometry_language::fold) alike added up.
    pub fn folded(self) -> Self {
        self.folded_by(Folding::Full)
    }

    pub(crate) fn folded_by(mut self, folding: Folding) -> Self {
        let is_unfolded = |word: &Box<str>, _: &mut u64| folding.fold(word) != **word;
        let unfolded: Vec<_> = self.counts.extract_if(is_unfolded).collect();
        for (word, count) in unfolded {
            let sum = self.counts.entry(folding.fold(&word).into()).or_default();
            *sum = sum.saturating_add(count);
        }
        self
    }

    /// Looks words up. A list with no `ß` at all, such as wordfreq's or a Swiss one, has `ss`.
    pub(crate) fn finder(&self) -> impl Fn(&str) -> u64 {
        let lacks_sharp_s = LazyCell::new(|| !self.counts.keys().any(|word| word.contains('ß')));
        move |word| match self.frequency(word) {
            0 if word.contains('ß') && *lacks_sharp_s => self.frequency(&word.replace('ß', "ss")),
            frequency => frequency,
        }
    }
}

/// Commonest first, in the columns that [`FrequencyList::read`] takes.
impl Tabular for FrequencyList {
    fn columns(&self) -> Vec<&str> {
        vec!["word", "frequency"]
    }

    fn table_rows(&self) -> impl Iterator<Item = impl AsRef<[Cell<'_>]>> {
        self.sorted()
            .into_iter()
            .map(|(word, count)| row![word, count])
    }

    fn total_rows(&self) -> usize {
        self.len()
    }
}

/// A spreadsheet may write `12.0` or `1.2E+07`. `1.000` is one to some readers and a thousand to
/// others.
fn count(cell: &str) -> Option<u64> {
    let count = cell.parse().ok().or_else(|| {
        let number: f64 = cell.parse().ok()?;
        let is_whole = number >= 0.0 && number.fract() == 0.0;
        (is_whole && !cell.ends_with(".000")).then_some(number as u64)
    })?;
    (count <= MAX_COUNT).then_some(count)
}

impl<S: AsRef<str>> FromIterator<(S, u64)> for FrequencyList {
    fn from_iter<I: IntoIterator<Item = (S, u64)>>(entries: I) -> Self {
        let mut list = Self::default();
        for (word, count) in entries.into_iter().filter(|&(_, count)| count > 0) {
            let count = count.min(u64::MAX / 2 - list.total);
            *list.counts.entry(word.as_ref().into()).or_default() += count;
            list.total += count;
        }
        list
    }
}

impl From<&View> for FrequencyList {
    fn from(view: &View) -> Self {
        view.vocabulary()
            .iter()
            .zip(view.frequencies())
            .map(|((id, _), &count)| (view.spelling(id), count.into()))
            .collect()
    }
}

impl From<&Corpus> for FrequencyList {
    fn from(corpus: &Corpus) -> Self {
        Self::from(&corpus.view())
    }
}
