//! How often each class is next to each other class.
//!
//! With *h*(*n*) = *n* ln *n*, the mutual information of adjacent classes is, up to constants, the
//! sum of *h* over this table's cells less the sums of *h* over its two margins. Merging and
//! exchanging both maximise that.

use std::sync::LazyLock;

use super::bigrams::{Bigrams, LEFT, RIGHT, opposite};

/// *n* ln *n* for the small counts that make up nearly all of the table.
static SMALL: LazyLock<Vec<f64>> = LazyLock::new(|| (0..1 << 16).map(n_ln_n).collect());

#[cold]
fn n_ln_n(n: u64) -> f64 {
    n as f64 * (n.max(1) as f64).ln()
}

/// The table of adjacent classes, stored both ways so that rows and columns are contiguous.
///
/// After the classes that are being learned comes one for the words that have none yet, and then
/// one for each fixed context.
pub(super) struct Counts {
    /// How many classes are being learned.
    pub classes: usize,
    /// How many there are in all.
    pub size: usize,
    cells: [Vec<u32>; 2],
    /// How many contexts each class has on each side.
    pub totals: [Vec<u64>; 2],
    small: &'static [f64],
}

impl Counts {
    /// The table for `classes` classes, given the class of every context of `bigrams`.
    pub fn new(bigrams: &Bigrams, class_of: &[u32], classes: usize) -> Self {
        let size = classes + 1 + bigrams.fixed;
        let cells = [vec![0; size * size], vec![0; size * size]];
        let totals = [vec![0; size], vec![0; size]];
        let mut counts = Self {
            classes,
            size,
            cells,
            totals,
            small: &SMALL,
        };
        counts.count_words(bigrams, class_of);
        counts.mirror_fixed_contexts();
        for side in [LEFT, RIGHT] {
            for class in 0..size {
                let row = counts.row(side, class);
                counts.totals[side][class] = row.iter().map(|&count| u64::from(count)).sum();
            }
        }
        counts
    }

    /// Fills the rows of the classes of words.
    fn count_words(&mut self, bigrams: &Bigrams, class_of: &[u32]) {
        // Taking the words class by class keeps one row in the cache.
        let mut words: Vec<usize> = (0..bigrams.words()).collect();
        words.sort_by_key(|&word| class_of[word]);
        for side in [LEFT, RIGHT] {
            for &word in &words {
                let row = &mut self.cells[side][class_of[word] as usize * self.size..];
                for &(context, count) in &bigrams.contexts[side][word] {
                    row[class_of[context as usize] as usize] += count;
                }
            }
        }
    }

    /// Fixed contexts have no lists of neighbours, so their rows are read off their columns.
    fn mirror_fixed_contexts(&mut self) {
        for fixed in self.classes + 1..self.size {
            for class in 0..=self.classes {
                for side in [LEFT, RIGHT] {
                    let count = self.get(opposite(side), class, fixed);
                    self.cells[side][fixed * self.size + class] = count as u32;
                }
            }
        }
    }

    /// How often `class` has each class on that `side`.
    pub fn row(&self, side: usize, class: usize) -> &[u32] {
        &self.cells[side][class * self.size..][..self.size]
    }

    /// How often `class` has `context` on that `side`.
    pub fn get(&self, side: usize, class: usize, context: usize) -> u64 {
        self.cells[side][class * self.size + context].into()
    }

    /// Changes how often `class` has `context` on that `side`.
    pub fn add(&mut self, side: usize, class: usize, context: usize, change: i64) {
        for (side, class, context) in [(side, class, context), (opposite(side), context, class)] {
            let cell = &mut self.cells[side][class * self.size + context];
            *cell = cell.wrapping_add(change as u32);
            self.totals[side][class] = self.totals[side][class].wrapping_add_signed(change);
        }
    }

    /// *n* ln *n*, which is 0 at 0.
    #[inline]
    pub fn h(&self, n: u64) -> f64 {
        self.small
            .get(n as usize)
            .copied()
            .unwrap_or_else(|| n_ln_n(n))
    }

    /// What *h* gains when a count of `n` grows by `more`.
    #[inline]
    pub fn growth(&self, n: u64, more: u64) -> f64 {
        self.h(n + more) - self.h(n)
    }

    /// The quantity that is maximised.
    #[cfg(test)]
    pub fn objective(&self) -> f64 {
        let cells: f64 = self.cells[RIGHT].iter().map(|&n| self.h(n.into())).sum();
        cells
            - self
                .totals
                .iter()
                .flatten()
                .map(|&n| self.h(n))
                .sum::<f64>()
    }
}
