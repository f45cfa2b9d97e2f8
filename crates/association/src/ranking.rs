//! Keeping the best rows without holding or sorting the rest.

use std::cmp::Ordering;

use lexometry_base::{Ranked, Rows};
use lexometry_corpus_index::{Alphabet, Collection, Counts, View};
use rayon::prelude::*;

/// A score as an integer that is smaller for better rows. The last bit of the score makes room for
/// repulsion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank(u64);

const SIGN: u64 = 1 << 63;

impl Rank {
    #[inline]
    pub fn new(score: f64, repulsion: bool) -> Self {
        // NaN becomes −∞, and −0 becomes 0.
        let bits = (score.max(f64::NEG_INFINITY) + 0.0).to_bits();
        let group = if repulsion { SIGN } else { 0 };
        Self(group | (reverse_positive(bits) >> 1))
    }

    pub fn score(self) -> f64 {
        // The last bit was lost, and comes back as 0.
        f64::from_bits(reverse_positive(self.0 << 1) & !1)
    }
}

/// The bits of negative floats already grow as the floats fall. This makes those of the others do
/// so too, and undoes itself.
#[inline]
fn reverse_positive(bits: u64) -> u64 {
    if bits & SIGN == 0 {
        !bits & !SIGN
    } else {
        bits
    }
}

/// Gives the shape of a result list to a type that keeps compact `rows`, and whose `iter` turns
/// them into items.
macro_rules! result_list {
    ($list:ty, $item:ty) => {
        impl $list {
            /// The number of rows.
            pub fn len(&self) -> usize {
                self.rows.len()
            }

            /// Whether there are no rows.
            pub fn is_empty(&self) -> bool {
                self.rows.is_empty()
            }

            /// The number of rows before `top` cut the list.
            pub fn total(&self) -> usize {
                self.rows.total
            }
        }

        impl<'a> IntoIterator for &'a $list {
            type Item = $item;
            type IntoIter = Box<dyn ExactSizeIterator<Item = $item> + 'a>;

            fn into_iter(self) -> Self::IntoIter {
                Box::new(self.iter())
            }
        }

        impl serde::Serialize for $list {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_seq(self.iter())
            }
        }
    };
}
pub(crate) use result_list;

/// A row of a list. Its own order is by rank and then by ids, which is nearly alphabetical.
pub(crate) trait Listed: Ord + Copy + Send + Sync {
    fn rank(&self) -> Rank;

    /// The alphabetical order, which settles ties.
    fn alphabetically(&self, other: &Self, view: &View, alphabet: &Alphabet) -> Ordering;
}

/// The `top` best of some rows of `counts`, in order. Ties are alphabetical.
pub(crate) fn best_rows(
    mut rows: Vec<(Rank, usize)>,
    top: usize,
    counts: &Counts,
    text: &Collection,
) -> Ranked<(Rank, usize)> {
    let total = rows.len();
    if top < total {
        // Only the rows that tie with the last one need their words to tell whether they stay.
        let (cutoff, _) = *rows.select_nth_unstable(top).1;
        rows.retain(|&(rank, _)| rank < cutoff || rank == cutoff && top > 0);
    }
    rows.par_sort_unstable();
    let order = alphabetical(&rows, counts, text, |a, b| a.0 == b.0, |row| row.1);
    let rows = order.into_iter().take(top).map(|at| rows[at]).collect();
    Ranked { rows, total }
}

/// The places of sorted rows, with each run of ties in the alphabetical order of its phrases.
pub(crate) fn alphabetical<T>(
    rows: &[T],
    counts: &Counts,
    text: &Collection,
    is_tie: impl Fn(&T, &T) -> bool,
    row_of: impl Fn(&T) -> usize,
) -> Vec<usize> {
    let mut words = Rows::new();
    for tie in rows.chunk_by(&is_tie) {
        for row in tie {
            words.push(counts.phrase(row_of(row)).words().filter(|_| tie.len() > 1));
        }
    }
    let ranks = text.ranks(words.items());
    let (mut order, mut start): (Vec<_>, _) = ((0..rows.len()).collect(), 0);
    for tie in rows.chunk_by(&is_tie) {
        order[start..start + tie.len()].sort_unstable_by_key(|&at| &ranks[words.range(at)]);
        start += tie.len();
    }
    order
}

/// What `ask` says of some rows of `counts`, which may be in any order.
pub(crate) fn for_rows<T: Default + Clone>(
    counts: &Counts,
    rows: impl Iterator<Item = usize>,
    mut ask: impl FnMut(&Counts) -> crate::Result<Vec<T>>,
) -> crate::Result<Vec<T>> {
    /// This bounds the memory that the shards' answers take.
    const AT_ONCE: usize = 1 << 18;
    let mut rows: Vec<(usize, usize)> = rows.zip(0..).collect();
    rows.par_sort_unstable();
    let mut answers = vec![T::default(); rows.len()];
    for some in rows.chunks(AT_ONCE) {
        let own = ask(&counts.phrases(some.iter().map(|&(row, _)| row)))?;
        some.iter()
            .zip(own)
            .for_each(|(&(_, place), answer)| answers[place] = answer);
    }
    Ok(answers)
}

/// The `top` first of the rows pushed, in memory for twice as many.
pub(crate) struct Best<'a, T> {
    top: usize,
    rows: Vec<T>,
    view: &'a View,
    alphabet: Alphabet,
    /// No row from this one on can be among the best.
    pub cutoff: Option<T>,
    pub total: usize,
}

impl<'a, T: Listed> Best<'a, T> {
    pub fn new(top: usize, view: &'a View) -> Self {
        Self {
            top,
            rows: Vec::new(),
            view,
            alphabet: view.alphabet(0),
            cutoff: None,
            total: 0,
        }
    }

    #[inline]
    pub fn push(&mut self, row: T) {
        self.total += 1;
        let is_before = |cutoff| order(&row, &cutoff, self.view, &self.alphabet).is_lt();
        if self.cutoff.is_none_or(is_before) {
            self.rows.push(row);
            if self.rows.len() / 2 > self.top {
                self.prune();
            }
        }
    }

    fn prune(&mut self) {
        if self.rows.len() > self.top {
            let order = |a: &T, b: &T| order(a, b, self.view, &self.alphabet);
            self.cutoff = Some(*self.rows.select_nth_unstable_by(self.top, order).1);
            self.rows.truncate(self.top);
        }
    }

    /// The best of all, in order.
    pub fn merge(mut all: Vec<Self>) -> Ranked<T> {
        let Some(mut best) = all.pop() else {
            return Vec::new().into();
        };
        let more: usize = all.iter().map(|other| other.rows.len()).sum();
        best.rows.reserve_exact(more.min(best.top));
        for other in all {
            best.total += other.total;
            best.rows.extend(other.rows);
            best.prune();
        }
        best.prune();
        // A sort of integers leaves long runs for the merge sort that has to look at the words.
        best.rows.par_sort_unstable();
        let alphabet = best.view.alphabet(best.rows.len());
        best.rows
            .par_sort_by(|a, b| order(a, b, best.view, &alphabet));
        Ranked {
            rows: best.rows,
            total: best.total,
        }
    }
}

#[inline]
fn order<T: Listed>(first: &T, second: &T, view: &View, alphabet: &Alphabet) -> Ordering {
    let by_rank = first.rank().cmp(&second.rank());
    by_rank.then_with(|| first.alphabetically(second, view, alphabet))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_descend_and_give_their_scores_back() {
        let scores = [
            f64::INFINITY,
            14.0,
            0.5,
            0.0,
            -0.25,
            -3.0,
            f64::NEG_INFINITY,
        ];
        let ranks: Vec<_> = [false, true]
            .into_iter()
            .flat_map(|repulsion| scores.map(|it| Rank::new(it, repulsion)))
            .collect();
        assert!(ranks.is_sorted_by(|a, b| a < b));
        assert!(
            ranks
                .iter()
                .map(|rank| rank.score())
                .eq([scores, scores].concat())
        );
    }
}
