//! The two-by-two table behind every score.

use serde::Serialize;

use crate::{Error, Result};

/// How often two things occur together, alone, and not at all. No cell is ever negative.
///
/// ```
/// # use lexometry_association::{Contingency, Measure};
/// let table = Contingency::new(20, 42, 20, 14_307_668)?;
/// assert_eq!(table.cells(), [20, 22, 0, 14_307_626]);
/// assert!((Measure::Pmi.of(table) - 18.38).abs() < 0.01);
/// assert!(Contingency::new(5, 3, 9, 100).is_err());
/// # Ok::<(), lexometry_association::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Contingency {
    pair: u64,
    first: u64,
    second: u64,
    total: u64,
}

impl Contingency {
    /// The table of `total` cases, of which `first` have the first thing, `second` the second, and
    /// `pair` both.
    #[inline]
    pub fn new(pair: u64, first: u64, second: u64, total: u64) -> Result<Self> {
        if pair <= first.min(second) && first <= total && second - pair <= total - first {
            Ok(Self {
                pair,
                first,
                second,
                total,
            })
        } else {
            Err(impossible(pair, first, second, total))
        }
    }

    /// The table with these cells, which any counts are.
    #[inline]
    pub fn from_cells(both: u32, first_only: u32, second_only: u32, neither: u32) -> Self {
        let [pair, first_only, second_only, neither] =
            [both, first_only, second_only, neither].map(u64::from);
        Self {
            pair,
            first: pair + first_only,
            second: pair + second_only,
            total: pair + first_only + second_only + neither,
        }
    }

    /// For counts that are sets of the same cases, and so fit by construction.
    #[inline]
    pub(crate) fn counted(pair: u64, first: u64, second: u64, total: u64) -> Self {
        Self::new(pair, first, second, total).expect("the counts come from one set of cases")
    }

    /// The cases with both, the first only, the second only, and neither: O₁₁, O₁₂, O₂₁ and O₂₂.
    #[inline]
    pub fn cells(self) -> [u64; 4] {
        let second_only = self.second - self.pair;
        [
            self.pair,
            self.first - self.pair,
            second_only,
            self.total - self.first - second_only,
        ]
    }

    /// The cases with both things.
    #[inline]
    pub fn pair(self) -> u64 {
        self.pair
    }

    /// The cases with the first thing.
    #[inline]
    pub fn first(self) -> u64 {
        self.first
    }

    /// The cases with the second thing.
    #[inline]
    pub fn second(self) -> u64 {
        self.second
    }

    /// All cases.
    #[inline]
    pub fn total(self) -> u64 {
        self.total
    }

    /// How many pairs chance would give.
    #[inline]
    pub fn expected(self) -> f64 {
        self.first as f64 * self.second as f64 / self.total.max(1) as f64
    }

    /// Whether there are fewer pairs than chance would give.
    #[inline]
    pub fn is_repulsion(self) -> bool {
        u128::from(self.pair) * u128::from(self.total)
            < u128::from(self.first) * u128::from(self.second)
    }
}

#[cold]
fn impossible(pair: u64, first: u64, second: u64, total: u64) -> Error {
    Error::parameter(format!(
        "no table has {pair} pairs among {first} firsts and {second} seconds in a total of {total}"
    ))
}
