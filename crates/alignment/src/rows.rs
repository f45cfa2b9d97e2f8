//! A list of lists in two flat arrays.

use std::ops::Index;

/// Rows of differing lengths, stored end to end.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Rows<T> {
    items: Vec<T>,
    /// Where each row starts, and then where the last one ends.
    bounds: Vec<usize>,
}

impl<T> Rows<T> {
    pub(crate) fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    pub(crate) fn items(&self) -> &[T] {
        &self.items
    }

    pub(crate) fn push(&mut self, row: impl IntoIterator<Item = T>) {
        self.items.extend(row);
        self.bounds.push(self.items.len());
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = &[T]> + Clone {
        self.bounds
            .windows(2)
            .map(|bounds| &self.items[bounds[0]..bounds[1]])
    }
}

impl Rows<u32> {
    /// For each key below `keys`, the numbers of the rows that hold it: ascending, and repeated
    /// as often as the key is.
    pub(crate) fn inverted<R>(rows: impl Iterator<Item = R> + Clone, keys: usize) -> Self
    where
        R: IntoIterator<Item = u32>,
    {
        let mut bounds = vec![0; keys + 1];
        rows.clone()
            .flatten()
            .for_each(|key| bounds[key as usize + 1] += 1);
        (0..keys).for_each(|key| bounds[key + 1] += bounds[key]);
        let (mut items, mut next) = (vec![0; bounds[keys]], bounds.clone());
        for (number, row) in rows.enumerate() {
            for key in row {
                items[next[key as usize]] = number as u32;
                next[key as usize] += 1;
            }
        }
        Self { items, bounds }
    }
}

impl<T> Default for Rows<T> {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            bounds: vec![0],
        }
    }
}

impl<T> Index<usize> for Rows<T> {
    type Output = [T];

    fn index(&self, row: usize) -> &[T] {
        &self.items[self.bounds[row]..self.bounds[row + 1]]
    }
}

impl<T, R: IntoIterator<Item = T>> FromIterator<R> for Rows<T> {
    fn from_iter<I: IntoIterator<Item = R>>(rows: I) -> Self {
        let mut all = Self::default();
        rows.into_iter().for_each(|row| all.push(row));
        all
    }
}
