//! The best question about one feature at one node.

use super::{
    histogram::{Histogram, MAX_ORDERS, Present},
    impurity::{Measure, Sample, Sides},
    node::Test,
    scan::Scan,
};
use crate::table::{MISSING, RankedRow};

/// How many rows at the node's mean are added to each category, for each unit of caution.
const PRIOR_ROWS: f64 = 10.0;

/// Finds questions, and keeps its working memory from node to node.
///
/// Among thousands of candidates, some question always fits by chance. So each is charged for the
/// number of others like it.
#[derive(Default)]
pub(super) struct Search {
    min_leaf: usize,
    caution: f64,
    /// The purity that the best question so far reaches, less its charge.
    pub record: f64,
    scan: Scan,
    side_sums: Vec<f64>,
    histogram: Histogram,
    /// Places in the histogram, with the keys by which they are sorted.
    order: Vec<(f64, usize)>,
    ln_factorials: Vec<f64>,
}

impl Search {
    /// A search among columns of at most so many codes.
    pub fn new(codes: usize, min_leaf: usize, caution: f64) -> Self {
        Self {
            min_leaf,
            caution,
            histogram: Histogram::new(codes),
            ln_factorials: vec![0.0],
            ..Self::default()
        }
    }

    /// The best threshold of a continuous column, if it beats the record. `sorted` holds the
    /// node's rows.
    pub fn continuous<M: Measure>(
        &mut self,
        sample: &Sample,
        sorted: &[RankedRow],
        numbers: &[f64],
    ) -> Option<Test<u32>> {
        let missing = sorted
            .iter()
            .rev()
            .take_while(|entry| entry.rank == MISSING)
            .count();
        let (known, missing) = sorted.split_at(sorted.len() - missing);
        let mut best = None;
        // The missing go last, as they are sorted; and if there are any, they are tried first too.
        let arrangements = [(&missing[..0], sorted), (missing, known)];
        let tried = if missing.is_empty() { 1 } else { 2 };
        for &(first, rest) in &arrangements[..tried] {
            let (purity, thresholds) = self.scan.run::<M>(sample, first, rest, self.min_leaf);
            if purity > self.record
                && self.beats(purity - self.price(sample) * f64::from(thresholds).ln())
            {
                let below = self.scan.rows_below(purity);
                let between = [below - 1, below].map(|place| numbers[rest[place].row as usize]);
                let missing_below = (!missing.is_empty()).then_some(!first.is_empty());
                best = Some(threshold(between, missing_below, 2 * below > sample.rows));
            }
        }
        best
    }

    /// The same for a discrete column, whose `codes` are places among its `levels`.
    pub fn discrete<M: Measure>(
        &mut self,
        sample: &Sample,
        rows: &[u32],
        codes: &[u32],
        levels: &[f64],
    ) -> Option<Test<u32>> {
        self.histogram.count(sample, rows, codes);
        self.sort(|_, present| present.code.into());
        let has_missing = levels[self.order.last()?.0 as usize].is_nan();
        let charge = self.price(sample) * ((self.histogram.present.len() - 1) as f64).ln();
        let mut best = None;
        let arrangements: &[bool] = if has_missing {
            &[false, true]
        } else {
            &[false]
        };
        for &missing_first in arrangements {
            self.order.rotate_right(usize::from(missing_first));
            // The missing alone against the rest was tried when they came last.
            let charge = |_: &[f64], taken| {
                if missing_first && taken == 1 {
                    f64::INFINITY
                } else {
                    charge
                }
            };
            if let Some((taken, crossed)) = self.sweep::<M>(sample, charge) {
                let between = [taken - 1, taken].map(|place| levels[self.order[place].0 as usize]);
                best = Some(threshold(
                    between,
                    has_missing.then_some(missing_first),
                    2 * crossed > sample.rows,
                ));
            }
        }
        best
    }

    /// The best set of categories, if it beats the record.
    ///
    /// For two classes and for regression, the best set is a start of the categories in order of
    /// their mean (Breiman et al. 1984). With more classes, the orders of the commonest are tried.
    pub fn categorical<M: Measure>(
        &mut self,
        sample: &Sample,
        rows: &[u32],
        codes: &[u32],
    ) -> Option<Test<u32>> {
        self.histogram.count(sample, rows, codes);
        let (slots, categories) = (sample.sums.len(), self.histogram.present.len());
        for n in self.ln_factorials.len()..=categories {
            self.ln_factorials
                .push(self.ln_factorials[n - 1] + (n as f64).ln());
        }
        let (price, prior) = (self.price(sample), PRIOR_ROWS * self.caution);
        let mut best = None;
        let orders = if slots > 2 && categories > 2 {
            MAX_ORDERS.min(slots)
        } else {
            1
        };
        for slot in 0..orders {
            // The prior draws rare categories to the middle, away from the sets at either end.
            let mean = sample.sums[slot] / sample.rows as f64;
            self.sort(|sums, Present { rows, .. }| {
                (sums[slot] - mean * rows as f64) / (rows as f64 + prior)
            });
            // The number of sets of that size is a binomial coefficient.
            let charge =
                |ln: &[f64], taken| price * (ln[categories] - ln[taken] - ln[categories - taken]);
            if let Some((taken, crossed)) = self.sweep::<M>(sample, charge) {
                best = Some(self.named_set(taken, crossed, sample.rows));
            }
        }
        best
    }

    /// The question that parts the first `taken` codes of `order`, which have `crossed` of all
    /// `rows`, from the rest. It names the side with fewer categories; unseen ones go with the
    /// other.
    fn named_set(&self, taken: usize, crossed: usize, rows: usize) -> Test<u32> {
        let (first, second) = self.order.split_at(taken);
        let first_is_smaller = (taken, crossed) <= (second.len(), rows - crossed);
        let named = if first_is_smaller { first } else { second };
        let mut set: Vec<u32> = named
            .iter()
            .map(|&(_, place)| self.histogram.present[place].code)
            .collect();
        set.sort_unstable();
        Test::OneOf(set)
    }

    /// What a question is charged for each nat of choice that went into it.
    fn price(&self, sample: &Sample) -> f64 {
        self.caution * sample.impurity / sample.rows as f64
    }

    /// Whether `score` beats the record, which it then replaces.
    fn beats(&mut self, score: f64) -> bool {
        let beats = score > self.record;
        self.record = self.record.max(score);
        beats
    }

    /// Fills `order`, by a `key` of each code's sums and of the code itself.
    fn sort(&mut self, key: impl Fn(&[f64], Present) -> f64) {
        self.order.clear();
        let keys = self
            .histogram
            .iter()
            .map(|(sums, present)| key(sums, present));
        self.order.extend(keys.zip(0..));
        self.order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    }

    /// How many codes of `order`, and so how many rows, make the first side that beats the record
    /// by most. `charge` gets the logarithms of the factorials and that number of codes.
    fn sweep<M: Measure>(
        &mut self,
        sample: &Sample,
        charge: impl Fn(&[f64], usize) -> f64,
    ) -> Option<(usize, usize)> {
        let mut sides = Sides::new(sample, &mut self.side_sums);
        let (mut best, mut crossed) = (None, 0);
        for (taken, &(_, place)) in (1..self.order.len()).zip(&self.order) {
            crossed += self.histogram.cross::<M>(place, &mut sides);
            let score = M::purity_of_sides(sides.terms, crossed, sample.rows)
                - charge(&self.ln_factorials, taken);
            if score > self.record && crossed.min(sample.rows - crossed) >= self.min_leaf {
                (best, self.record) = (Some((taken, crossed)), score);
            }
        }
        best
    }
}

/// The question that separates two neighbouring numbers, of which the second may be missing.
/// If the node has no missing numbers, they will go with the larger side.
fn threshold([low, high]: [f64; 2], missing_below: Option<bool>, most_below: bool) -> Test<u32> {
    let middle = low / 2.0 + high / 2.0;
    let threshold = match high.is_nan() {
        true => low.max(f64::MAX),
        false if low <= middle && middle < high => middle,
        false => low,
    };
    Test::AtMost {
        threshold,
        missing: missing_below.unwrap_or(most_below),
        missing_seen: missing_below.is_some(),
    }
}
