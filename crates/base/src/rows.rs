//! A list of lists in two flat arrays.

use std::ops::{Index, IndexMut, Range};

/// Rows of differing lengths, stored end to end. With `(column, value)` items it is a sparse
/// matrix.
///
/// ```
/// # use lexometry_base::Rows;
/// let words_by_sentence: Rows<u32> = [vec![2, 0], vec![], vec![2]].into_iter().collect();
/// let sentences_by_word = Rows::inverted(words_by_sentence.iter().map(|row| row.iter().copied()), 3);
/// assert_eq!(sentences_by_word[2], [0, 2]);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub struct Rows<T> {
    items: Vec<T>,
    /// Where each row starts, and then where the last one ends.
    bounds: Vec<usize>,
}

impl<T> Rows<T> {
    /// No rows yet.
    pub fn new() -> Self {
        Self {
            items: Vec::new(),
            bounds: vec![0],
        }
    }

    /// The number of rows.
    #[inline]
    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The items of all rows, end to end.
    #[inline]
    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// Where a row stands in [`items`](Self::items).
    #[inline]
    pub fn range(&self, row: usize) -> Range<usize> {
        self.bounds[row]..self.bounds[row + 1]
    }

    /// Adds a row.
    #[inline]
    pub fn push(&mut self, row: impl IntoIterator<Item = T>) {
        self.items.extend(row);
        self.bounds.push(self.items.len());
    }

    /// Each row in turn.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[T]> + DoubleEndedIterator + Clone {
        self.bounds
            .windows(2)
            .map(|bounds| &self.items[bounds[0]..bounds[1]])
    }
}

impl<T: Copy + Default> Rows<T> {
    /// A row for each key below `keys`, with its items in the order in which they came. This is a
    /// counting sort, which reads `pairs` twice.
    pub fn grouped(keys: usize, pairs: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        // Each key's cursor sits one place after its bound. Placing the key's items moves it to the
        // row's end, which is the next key's bound.
        let mut bounds = vec![0; keys + 2];
        pairs
            .clone()
            .for_each(|(key, _)| bounds[key as usize + 2] += 1);
        for key in 2..bounds.len() {
            bounds[key] += bounds[key - 1];
        }
        let mut items = vec![T::default(); bounds.pop().unwrap_or_default()];
        pairs.for_each(|(key, item)| {
            let cursor = &mut bounds[key as usize + 1];
            items[*cursor] = item;
            *cursor += 1;
        });
        Self { items, bounds }
    }
}

impl Rows<u32> {
    /// For each key below `keys`, the numbers of the rows that hold it: ascending, and repeated as
    /// often as the key is.
    pub fn inverted<R>(rows: impl Iterator<Item = R> + Clone, keys: usize) -> Self
    where
        R: IntoIterator<Item = u32, IntoIter: Clone>,
    {
        let numbered = |(row, number): (R, u32)| row.into_iter().map(move |key| (key, number));
        Self::grouped(keys, rows.zip(0..).flat_map(numbered))
    }
}

impl<T> Default for Rows<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Index<usize> for Rows<T> {
    type Output = [T];

    #[inline]
    fn index(&self, row: usize) -> &[T] {
        &self.items[self.range(row)]
    }
}

impl<T> IndexMut<usize> for Rows<T> {
    #[inline]
    fn index_mut(&mut self, row: usize) -> &mut [T] {
        let range = self.range(row);
        &mut self.items[range]
    }
}

impl<T, R: IntoIterator<Item = T>> FromIterator<R> for Rows<T> {
    fn from_iter<I: IntoIterator<Item = R>>(rows: I) -> Self {
        let mut all = Self::new();
        rows.into_iter().for_each(|row| all.push(row));
        all
    }
}
