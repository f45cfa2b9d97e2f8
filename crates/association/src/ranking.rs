//! Keeping the best rows without holding or sorting the rest.
//!
//! Rows that show repulsion come after all others, whatever the measure says of them. Ties are
//! alphabetical.

use lexometry_base::Ranked;
use rayon::prelude::*;

/// A score as an integer that is smaller for better rows. The last bit of the score makes room for
/// repulsion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank(u64);

const SIGN: u64 = 1 << 63;

impl Rank {
    #[inline]
    pub fn new(score: f64, repulsion: bool) -> Self {
        let bits = (score.max(f64::NEG_INFINITY) + 0.0).to_bits();
        let descending = if bits & SIGN == 0 {
            !bits & !SIGN
        } else {
            bits
        };
        Self(u64::from(repulsion) << 63 | descending >> 1)
    }

    pub fn score(self) -> f64 {
        let descending = self.0 << 1;
        f64::from_bits(if descending & SIGN == 0 {
            !descending & !SIGN & !1
        } else {
            descending
        })
    }
}

/// The `top` smallest of the rows pushed, in memory for twice as many.
pub(crate) struct Best<T> {
    top: usize,
    rows: Vec<T>,
    /// No row from this one on can be among the best.
    pub cutoff: Option<T>,
    pub total: usize,
}

impl<T: Ord + Copy + Send> Best<T> {
    pub fn new(top: usize) -> Self {
        Self {
            top,
            rows: Vec::new(),
            cutoff: None,
            total: 0,
        }
    }

    #[inline]
    pub fn push(&mut self, row: T) {
        self.total += 1;
        if self.cutoff.is_none_or(|cutoff| row < cutoff) {
            self.rows.push(row);
            if self.rows.len() / 2 > self.top {
                self.prune();
            }
        }
    }

    fn prune(&mut self) {
        if self.rows.len() > self.top {
            self.cutoff = Some(*self.rows.select_nth_unstable(self.top).1);
            self.rows.truncate(self.top);
        }
    }

    /// The best of all, in order.
    pub fn merge(mut all: Vec<Self>) -> Ranked<T> {
        let mut best = all.pop().unwrap_or_else(|| Self::new(0));
        best.rows.reserve_exact(
            all.iter()
                .map(|other| other.rows.len())
                .sum::<usize>()
                .min(best.top),
        );
        for other in all {
            best.total += other.total;
            best.rows.extend(other.rows);
            best.prune();
        }
        best.prune();
        best.rows.par_sort_unstable();
        Ranked {
            rows: best.rows,
            total: best.total,
        }
    }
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
