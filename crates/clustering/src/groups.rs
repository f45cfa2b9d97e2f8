//! Items grouped by a small key, in one array.

use std::ops::Index;

/// The items of each key, in the order in which they came.
#[derive(Debug, Clone)]
pub(crate) struct Groups<T> {
    starts: Vec<usize>,
    items: Vec<T>,
}

impl<T: Copy + Default> Groups<T> {
    /// Sorts `(key, item)` pairs, whose keys are below `keys`, by counting.
    pub fn new(keys: usize, pairs: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        let mut starts = vec![0; keys + 2];
        pairs
            .clone()
            .for_each(|(key, _)| starts[key as usize + 2] += 1);
        for key in 2..starts.len() {
            starts[key] += starts[key - 1];
        }
        let mut items = vec![T::default(); starts.pop().unwrap_or_default()];
        pairs.for_each(|(key, item)| {
            let next = &mut starts[key as usize + 1];
            items[*next] = item;
            *next += 1;
        });
        Self { starts, items }
    }
}

impl<T> Groups<T> {
    /// No groups yet.
    pub fn empty() -> Self {
        Self {
            starts: vec![0],
            items: Vec::new(),
        }
    }

    /// Adds the group of the next key.
    pub fn push(&mut self, items: impl Iterator<Item = T>) {
        self.items.extend(items);
        self.starts.push(self.items.len());
    }

    /// The number of keys.
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn iter(&self) -> impl Iterator<Item = &[T]> + Clone {
        self.starts
            .windows(2)
            .map(|range| &self.items[range[0]..range[1]])
    }
}

impl Groups<u32> {
    /// The indices that bear each label.
    pub fn of_labels(keys: usize, labels: &[u32]) -> Self {
        Self::new(keys, labels.iter().copied().zip(0..))
    }
}

impl<T> Index<u32> for Groups<T> {
    type Output = [T];

    fn index(&self, key: u32) -> &[T] {
        &self.items[self.starts[key as usize]..self.starts[key as usize + 1]]
    }
}

/// Renumbers labels, which are below `keys`, in order of first appearance; returns how many differ.
pub(crate) fn renumber(labels: &mut [u32], keys: usize) -> usize {
    let mut numbers = vec![None; keys];
    let mut count = 0;
    for label in labels {
        *label = *numbers[*label as usize].get_or_insert_with(|| {
            count += 1;
            count - 1
        });
    }
    count as usize
}
