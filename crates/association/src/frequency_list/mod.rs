//! Words and their counts, apart from any corpus.

mod published;
mod read;

use std::{cell::LazyCell, cmp::Reverse};

use foldhash::HashMap;
use lexometry_base::{Cell, Encoding, Source, Tabular, Text, row};
use lexometry_corpus_index::{Collection, Corpus, Counts, Request, Statistic, Totals, View};
use lexometry_language::{Collation, Folding};

use crate::{Error, Result, ranking::for_rows};

/// A frequency list. It converts from a corpus, view or collection, and collects from pairs of a
/// word and a count.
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
    /// two and no header. A word that is listed twice has the sum, and a last row that is the sum
    /// of the others is no word. A column `per_million` gives the [`total`](Self::total) of a list
    /// that leaves words out.
    ///
    /// It also reads lists as they are published: Leipzig's `-words.txt`, lines of `word count` or
    /// `count word`, and a JSON object of words. Numbers that are all between 0 and 1, as
    /// wordfreq's are, become counts in a billion.
    pub fn read<'a>(source: impl Into<Source<'a>>) -> Result<Self> {
        Self::parse(&source.into().decode(Encoding::default())?)
    }

    /// Like [`read`](Self::read), for text that is decoded already.
    pub fn parse(text: &Text) -> Result<Self> {
        read::parse(text)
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
    #[doc(hidden)]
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

    /// The size of the corpus: the sum of all counts, unless its table says that there was more.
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
    pub fn folded(mut self) -> Self {
        let folding = Folding::Full;
        let unfolded = self
            .counts
            .extract_if(|word, _| folding.fold(word) != **word);
        let unfolded: Vec<_> = unfolded.collect();
        for (word, count) in unfolded {
            let sum = self.counts.entry(folding.fold(&word).into()).or_default();
            *sum = sum.saturating_add(count);
        }
        self
    }

    /// Whether the corpus had tokens that are not listed.
    fn is_partial(&self) -> bool {
        self.counts.values().sum::<u64>() < self.total
    }

    /// Looks up words, or the keys of a folding. A list with no `ß` at all, such as wordfreq's or a
    /// Swiss one, has `ss`.
    pub(crate) fn finder(&self, folding: Option<Folding>) -> impl Fn(&str) -> u64 {
        let unfolded = self.counts.iter().filter_map(|(word, &count)| {
            let key = folding?.fold(word);
            (key != **word).then_some((key, count))
        });
        let by_key: Self = unfolded.collect();
        let frequency = move |word: &str| self.frequency(word) + by_key.frequency(word);
        let lacks_sharp_s = LazyCell::new(|| !self.counts.keys().any(|word| word.contains('ß')));
        move |word| match frequency(word) {
            0 if word.contains('ß') && *lacks_sharp_s => frequency(&word.replace('ß', "ss")),
            frequency => frequency,
        }
    }
}

/// Commonest first, in the columns that [`FrequencyList::read`] takes.
impl Tabular for FrequencyList {
    fn columns(&self) -> Vec<&str> {
        let mut columns = vec!["word", "frequency"];
        columns.extend(self.is_partial().then_some("per_million"));
        columns
    }

    fn table_rows(&self) -> impl Iterator<Item = impl AsRef<[Cell<'_>]>> {
        let width = self.columns().len();
        self.sorted().into_iter().map(move |(word, count)| {
            let per_million = 1e6 * count as f64 / self.total as f64;
            row![word, count, per_million][..width].to_vec()
        })
    }

    fn total_rows(&self) -> usize {
        self.len()
    }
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

/// A text's [`FrequencyList`], as a statistic that can be counted anywhere.
#[derive(Clone, Copy, Debug, Default)]
pub struct WordFrequencies;

impl Statistic for WordFrequencies {
    type Output = FrequencyList;

    fn count_shard(&self, text: &Collection, shard: usize, request: &Request) -> Result<Counts> {
        request.answer(text, shard)
    }

    fn score(&self, totals: &mut Totals) -> Result<FrequencyList> {
        let words = totals.words()?;
        let spellings = for_rows(&words, 0..words.len(), |some| totals.spellings(some))?;
        Ok(spellings
            .into_iter()
            .zip(words.iter().map(|(_, counts)| counts[0]))
            .collect())
    }
}

impl From<&Collection> for FrequencyList {
    fn from(text: &Collection) -> Self {
        WordFrequencies
            .run(text)
            .expect("words can always be counted here")
    }
}

impl From<&View> for FrequencyList {
    fn from(view: &View) -> Self {
        Self::from(&Collection::from(view))
    }
}

impl From<&Corpus> for FrequencyList {
    fn from(corpus: &Corpus) -> Self {
        Self::from(&corpus.view())
    }
}
