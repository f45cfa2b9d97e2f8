//! Counts that are keyed by strings, so that those of any shards can be added up.

use std::{cmp::Ordering, fmt, ops::Range};

use lexometry_base::envelope;
use serde::{Deserialize, Serialize};

use crate::{Error, ErrorKind, Result, Span, View};

// UTF-8 has neither of these bytes.
const END_OF_WORD: u8 = 0xff;
const BEFORE_NOTE: u8 = 0xfe;

/// A table of counts with a row for each of some phrases, and some totals. It is what one shard
/// gives towards a [`Statistic`](crate::Statistic). The default is the sum of none.
///
/// A phrase may have further rows that are told apart by a note, such as one of its spellings.
///
/// ```
/// # use lexometry_corpus_index::Counts;
/// let (mut here, mut there) = (Counts::new(1), Counts::new(1));
/// here.push(["tea"], &[u32::MAX.into()]);
/// there.push(["tea"], &[5]);
/// there.push(["green", "tea"], &[2]);
/// let total = here.merge(Counts::from_bytes(&there.to_bytes()?)?)?;
/// assert_eq!((total.phrase(1).word(), total.row(1)), ("tea", &[(1 << 32) + 4][..]));
/// # Ok::<(), lexometry_corpus_index::Error>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Counts {
    width: usize,
    keys: Vec<u8>,
    ends: Vec<usize>,
    cells: Vec<u64>,
    totals: Vec<u64>,
}

#[derive(Deserialize)]
struct Unchecked {
    width: usize,
    keys: Vec<u8>,
    ends: Vec<usize>,
    cells: Vec<u64>,
    totals: Vec<u64>,
}

impl TryFrom<Unchecked> for Counts {
    type Error = &'static str;

    fn try_from(
        Unchecked {
            width,
            keys,
            ends,
            cells,
            totals,
        }: Unchecked,
    ) -> Result<Self, Self::Error> {
        let fits = ends.is_sorted()
            && ends.last().copied().unwrap_or(0) == keys.len()
            && ends.len().checked_mul(width) == Some(cells.len());
        let counts = Self {
            width,
            keys,
            ends,
            cells,
            totals,
        };
        fits.then_some(counts)
            .ok_or("the rows of the counts do not fit together")
    }
}

/// The words that a row of [`Counts`] is about. Phrases sort word by word, in code point order.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Phrase<'a>(&'a [u8]);

impl<'a> Phrase<'a> {
    /// Its words.
    #[inline]
    pub fn words(self) -> impl DoubleEndedIterator<Item = &'a str> + Clone {
        let text = |Phrase(word): Self| str::from_utf8(&word[..word.len() - 1]).unwrap_or_default();
        self.parts().map(text)
    }

    /// Each word as a phrase, which spares checking that it is text.
    #[inline]
    pub(crate) fn parts(self) -> impl DoubleEndedIterator<Item = Self> + Clone {
        self.0
            .split_inclusive(|&byte| byte == END_OF_WORD)
            .map(Self)
    }

    /// Its first word.
    #[inline]
    pub fn word(self) -> &'a str {
        self.words().next().unwrap_or_default()
    }

    /// The number of its words.
    #[inline]
    pub fn word_count(self) -> usize {
        self.0.iter().filter(|&&byte| byte == END_OF_WORD).count()
    }

    /// All of it but its last word.
    pub fn without_last(self) -> Self {
        let earlier = &self.0[..self.0.len().saturating_sub(1)];
        let end = earlier.iter().rposition(|&byte| byte == END_OF_WORD);
        Self(&self.0[..end.map_or(0, |end| end + 1)])
    }

    /// All of it but its first word.
    pub fn without_first(self) -> Self {
        let first = self.0.iter().position(|&byte| byte == END_OF_WORD);
        Self(&self.0[first.map_or(0, |end| end + 1)..])
    }
}

impl Ord for Phrase<'_> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        // Neighbours in a table begin alike, which is passed over eight bytes at a time.
        let chunks = self
            .0
            .as_chunks::<8>()
            .0
            .iter()
            .zip(other.0.as_chunks::<8>().0);
        let same = 8 * chunks.take_while(|(a, b)| a == b).count();
        // The two marks wrap around, to sort before all text.
        match self.0[same..]
            .iter()
            .zip(&other.0[same..])
            .find(|(a, b)| a != b)
        {
            Some((a, b)) => a.wrapping_add(2).cmp(&b.wrapping_add(2)),
            None => self.0.len().cmp(&other.0.len()),
        }
    }
}

impl PartialOrd for Phrase<'_> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Debug for Phrase<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.words()).finish()
    }
}

impl Counts {
    /// A table with no rows yet, and this many counts in each.
    pub fn new(width: usize) -> Self {
        Self {
            width,
            ..Self::default()
        }
    }

    /// The same rows with these totals.
    pub fn with_totals(self, totals: impl Into<Vec<u64>>) -> Self {
        Self {
            totals: totals.into(),
            ..self
        }
    }

    /// Adds a row, in any order. There must be a count for each column.
    #[inline]
    pub fn push<'a>(&mut self, words: impl IntoIterator<Item = &'a str>, counts: &[u64]) {
        assert_eq!(counts.len(), self.width, "a count for each column");
        for word in words {
            self.keys.extend_from_slice(word.as_bytes());
            self.keys.push(END_OF_WORD);
        }
        self.ends.push(self.keys.len());
        self.cells.extend_from_slice(counts);
    }

    /// Like [`push`](Self::push), for the words at a span of a view.
    #[inline]
    pub fn push_span(&mut self, view: &View, span: Span, counts: &[u64]) {
        for id in view.ids(span) {
            self.keys
                .extend_from_slice(view.vocabulary().words.raw(id.index()));
            self.keys.push(END_OF_WORD);
        }
        self.push([], counts);
    }

    /// Like [`push`](Self::push), for a phrase of another table.
    #[inline]
    pub fn push_phrase(&mut self, phrase: Phrase, counts: &[u64]) {
        self.keys.extend_from_slice(phrase.0);
        self.push([], counts);
    }

    /// Adds a row with a note on a phrase.
    pub fn push_note<'a>(
        &mut self,
        phrase: Phrase,
        note: impl IntoIterator<Item = &'a str>,
        counts: &[u64],
    ) {
        self.keys.extend_from_slice(phrase.0);
        self.keys.push(BEFORE_NOTE);
        self.push(note, counts);
    }

    /// The number of rows.
    #[inline]
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// One of the totals, which is zero if it was never given.
    pub fn total(&self, index: usize) -> u64 {
        self.totals.get(index).copied().unwrap_or(0)
    }

    /// The counts of a row.
    #[inline]
    pub fn row(&self, row: usize) -> &[u64] {
        &self.cells[row * self.width..][..self.width]
    }

    /// The phrase of a row.
    #[inline]
    pub fn phrase(&self, row: usize) -> Phrase<'_> {
        self.split(row).0
    }

    /// The note of a row, if it has one.
    pub fn note(&self, row: usize) -> Option<Phrase<'_>> {
        self.split(row).1
    }

    /// The phrase and the counts of each row.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Phrase<'_>, &[u64])> + Clone {
        (0..self.len()).map(|row| (self.phrase(row), self.row(row)))
    }

    /// Some of the rows, with the same totals.
    pub fn rows(&self, rows: impl IntoIterator<Item = usize>) -> Self {
        let mut some = Self::new(self.width).with_totals(&self.totals[..]);
        rows.into_iter()
            .for_each(|row| some.push_phrase(self.key(row), self.row(row)));
        some
    }

    /// The phrases of some rows, without counts.
    pub fn phrases(&self, rows: impl IntoIterator<Item = usize>) -> Self {
        let mut phrases = Self::new(0);
        rows.into_iter()
            .for_each(|row| phrases.push_phrase(self.phrase(row), &[]));
        phrases
    }

    /// The row of a phrase in a sorted table.
    pub fn find(&self, phrase: Phrase) -> Option<usize> {
        let (mut low, mut high) = (0, self.len());
        while low < high {
            let middle = low.midpoint(high);
            match self.key(middle).cmp(&phrase) {
                Ordering::Less => low = middle + 1,
                Ordering::Equal => return Some(middle),
                Ordering::Greater => high = middle,
            }
        }
        None
    }

    /// For each row of another table, the rows of this one that have its phrase. Both are sorted.
    pub fn along<'a>(&'a self, other: &'a Self) -> impl ExactSizeIterator<Item = Range<usize>> {
        let mut end = 0;
        other.iter().map(move |(phrase, _)| {
            let mut skip = |order| {
                let has_order = |&row: &usize| self.phrase(row).cmp(&phrase) == order;
                end += (end..self.len()).take_while(has_order).count();
                end
            };
            skip(Ordering::Less)..skip(Ordering::Equal)
        })
    }

    /// The same table in order, with equal rows added up.
    pub fn sorted(self) -> Self {
        if (1..self.len()).all(|row| self.key(row - 1) < self.key(row)) {
            return self;
        }
        let mut order: Vec<_> = (0..self.len()).collect();
        order.sort_by_key(|&row| self.key(row));
        let mut sorted = Self::new(self.width).with_totals(&self.totals[..]);
        for same in order.chunk_by(|&a, &b| self.key(a) == self.key(b)) {
            sorted.push_phrase(self.key(same[0]), self.row(same[0]));
            same[1..]
                .iter()
                .for_each(|&row| sorted.add_to_last(self.row(row)));
        }
        sorted
    }

    /// The sum of two tables, which is sorted. Any grouping and order of the same tables gives the
    /// same sum.
    ///
    /// # Errors
    /// If their rows differ in width.
    pub fn merge(self, other: Self) -> Result<Self> {
        let (mut first, mut second) = (self.sorted(), other.sorted());
        if first.is_empty() && first.width <= second.width || first.len() < second.len() {
            std::mem::swap(&mut first, &mut second);
        }
        first
            .totals
            .resize(first.totals.len().max(second.totals.len()), 0);
        add(&mut first.totals, &second.totals);
        if second.is_empty() {
            return Ok(first);
        } else if first.width != second.width {
            return Err(Error::parameter("these counts answer different requests"));
        }
        let mut sum = Self::new(first.width);
        sum.keys.reserve(first.keys.len() + second.keys.len());
        sum.ends.reserve(first.len() + second.len());
        sum.cells.reserve(first.cells.len() + second.cells.len());
        let mut others = (0..second.len()).peekable();
        for row in 0..first.len() {
            let key = first.key(row);
            while let Some(earlier) = others.next_if(|&it| second.key(it) < key) {
                sum.push_phrase(second.key(earlier), second.row(earlier));
            }
            sum.push_phrase(key, first.row(row));
            if let Some(same) = others.next_if(|&it| second.key(it) == key) {
                sum.add_to_last(second.row(same));
            }
        }
        others.for_each(|row| sum.push_phrase(second.key(row), second.row(row)));
        Ok(sum.with_totals(first.totals))
    }

    /// The bytes in which it goes to another process of the same release.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        envelope::to_bytes(self)
    }

    /// What [`to_bytes`](Self::to_bytes) was called on.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        envelope::from_bytes(bytes)
    }

    /// Checks that counts which came from elsewhere have the columns that were asked for.
    pub(super) fn check_width(&self, width: usize) -> Result<()> {
        if self.is_empty() || self.width == width {
            return Ok(());
        }
        Err(Error::new(
            ErrorKind::Parameter,
            "these counts answer another request",
        ))
    }

    /// A row's phrase together with its note.
    #[inline]
    fn key(&self, row: usize) -> Phrase<'_> {
        let start = row.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        Phrase(&self.keys[start..self.ends[row]])
    }

    #[inline]
    fn split(&self, row: usize) -> (Phrase<'_>, Option<Phrase<'_>>) {
        let Phrase(key) = self.key(row);
        match memchr::memchr(BEFORE_NOTE, key) {
            Some(at) => (Phrase(&key[..at]), Some(Phrase(&key[at + 1..]))),
            None => (Phrase(key), None),
        }
    }

    #[inline]
    fn add_to_last(&mut self, counts: &[u64]) {
        let start = self.cells.len() - self.width;
        add(&mut self.cells[start..], counts);
    }
}

#[inline]
fn add(sums: &mut [u64], counts: &[u64]) {
    for (sum, &count) in sums.iter_mut().zip(counts) {
        *sum = sum.saturating_add(count);
    }
}

impl fmt::Debug for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Counts")
            .field("rows", &self.len())
            .field("width", &self.width)
            .field("totals", &self.totals)
            .finish()
    }
}
