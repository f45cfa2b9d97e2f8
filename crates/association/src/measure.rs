//! Association measures. Stefan Evert's thesis, "The Statistics of Word Cooccurrences", compares
//! most of them.

use std::f64::consts::LN_10;

use statrs::function::factorial::ln_binomial;

use crate::Contingency;

/// Turns a table into a score that is higher for stronger attraction. Closures of this shape
/// implement it.
pub trait Score: Send + Sync {
    /// The table's score.
    fn score(&self, table: Contingency) -> f64;

    /// The built-in measure that this is, if any. Finders treat frequency and Dice in their own
    /// ways.
    fn built_in(&self) -> Option<Measure> {
        None
    }
}

impl<F: Fn(Contingency) -> f64 + Send + Sync> Score for F {
    fn score(&self, table: Contingency) -> f64 {
        self(table)
    }
}

macro_rules! measures {
    ($($(#[$doc:meta])* $variant:ident $name:literal,)*) => {
        /// The built-in measures. *O* is the number of pairs and *E* the number that chance would
        /// give.
        ///
        /// None gives NaN. Those that take the logarithm of *O*, or divide by it, give −∞ when
        /// there are no pairs. Tests of independence are signed, so repulsion is negative. A table
        /// with an empty row or column shows no association and scores 0, except under `Frequency`,
        /// the Dice measures and `SimpleMaths`.
        ///
        /// ```
        /// # use lexometry_association::{Contingency, Measure};
        /// let measure: Measure = "log-likelihood".parse()?;
        /// assert!((measure.of(Contingency::new(110, 2552, 221, 31_777)?) - 270.72).abs() < 0.01);
        /// # Ok::<(), lexometry_association::Error>(())
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Measure {
            $($(#[$doc])* #[doc = concat!("\n\nIt parses from `", $name, "`.")] $variant,)*
        }

        impl Measure {
            /// Every measure.
            pub const ALL: &[Self] = &[$(Self::$variant),*];
        }

        lexometry_base::names!(Measure, "measure", { $($variant = $name),* });
    };
}

measures! {
    /// *O* itself.
    Frequency "frequency",
    /// Church and Hanks's pointwise mutual information, log₂(*O*/*E*).
    Pmi "pmi",
    /// Bouma's PMI divided by −log₂(*O*/*N*), from −1 to 1.
    Npmi "npmi",
    /// Daille's log₂(*O*³/*E*).
    Mi3 "mi3",
    /// Dice's 2*O*/(first + second).
    Dice "dice",
    /// Rychlý's 14 + log₂ Dice.
    LogDice "log-dice",
    /// (*O* − *E*)/√*O*.
    TScore "t-score",
    /// (*O* − *E*)/√*E*.
    ZScore "z-score",
    /// Pearson's χ² over all four cells.
    ChiSquared "chi-squared",
    /// χ² with Yates's correction for continuity.
    ChiSquaredYates "chi-squared-yates",
    /// Gale and Church's φ², which is χ²/*N*.
    PhiSquared "phi-squared",
    /// Dunning's G² = 2 Σ *O* ln(*O*/*E*) over all four cells.
    LogLikelihood "log-likelihood",
    /// −log₁₀ of the one-sided *p* of Fisher's exact test for attraction, so repulsion is near
    /// zero.
    Fisher "fisher",
    /// ΔP: P(second | first) − P(second | not first).
    DeltaP "delta-p",
    /// ΔP the other way: P(first | second) − P(first | not second).
    DeltaPReverse "delta-p-reverse",
    /// The natural logarithm of O₁₁O₂₂/O₁₂O₂₁. If a cell is zero, ½ is added to each.
    OddsRatio "odds-ratio",
    /// Hardie's log₂ of P(second | first)/P(second | not first). A count of zero is taken as ½.
    LogRatio "log-ratio",
    /// Kilgarriff's [`SimpleMaths`], adding 1.
    SimpleMaths "simple-maths",
}

impl Measure {
    /// The table's score.
    #[inline]
    pub fn of(self, table: Contingency) -> f64 {
        // The literature's names: a has both things, b only the first, c only the second, and d
        // neither.
        let [a, b, c, d] = table.cells().map(|cell| cell as f64);
        let (first, not_first) = (a + b, c + d);
        let (second, not_second) = (a + c, b + d);
        let total = a + b + c + d;
        let margins = first * not_first * second * not_second;
        let expected = table.expected();
        let sign = if table.is_repulsion() { -1.0 } else { 1.0 };
        let dice = || 2.0 * a / (first + second).max(1.0);
        let phi_squared =
            |correction: f64| sign * ((a * d - b * c).abs() - correction).powi(2) / margins;
        // A correction for zero cells may not turn repulsion into attraction, nor the reverse.
        let with_true_sign = |score: f64| if score * sign < 0.0 { 0.0 } else { score };
        match self {
            Self::Frequency => a,
            Self::Dice => dice(),
            Self::LogDice => 14.0 + dice().log2(),
            Self::SimpleMaths => SimpleMaths(1.0).score(table),
            _ if margins == 0.0 => 0.0,
            Self::Pmi => (a / expected).log2(),
            Self::Npmi if a == 0.0 => -1.0,
            Self::Npmi => ((a / expected).ln() / ((b + c + d) / a).ln_1p()).clamp(-1.0, 1.0),
            Self::Mi3 => (a.powi(3) / expected).log2(),
            Self::TScore => (a - expected) / a.sqrt(),
            Self::ZScore => (a - expected) / expected.sqrt(),
            Self::ChiSquared => total * phi_squared(0.0),
            Self::ChiSquaredYates => total * phi_squared(total / 2.0),
            Self::PhiSquared => phi_squared(0.0),
            Self::LogLikelihood => sign * g_squared([a, b, c, d]),
            Self::Fisher => fisher(table),
            Self::DeltaP => a / first - c / not_first,
            Self::DeltaPReverse => a / second - b / not_second,
            Self::OddsRatio => with_true_sign(odds_ratio([a, b, c, d]).ln()),
            Self::LogRatio => {
                with_true_sign((a.max(0.5) / first / (c.max(0.5) / not_first)).log2())
            }
        }
    }
}

/// If a cell is zero, a half is added to each.
#[inline]
fn odds_ratio(cells: [f64; 4]) -> f64 {
    let half = if cells.contains(&0.0) { 0.5 } else { 0.0 };
    let [a, b, c, d] = cells.map(|cell| cell + half);
    a * d / (b * c)
}

/// Dunning's G² of the four cells, without a sign.
#[inline]
fn g_squared([a, b, c, d]: [f64; 4]) -> f64 {
    let total = a + b + c + d;
    let term = |cell: f64, row: f64, column: f64| {
        if cell == 0.0 {
            0.0
        } else {
            cell * (cell * total / (row * column)).ln()
        }
    };
    let sum = term(a, a + b, a + c)
        + term(b, a + b, b + d)
        + term(c, c + d, a + c)
        + term(d, c + d, b + d);
    2.0 * sum.max(0.0)
}

/// Sums the shorter tail of the hypergeometric distribution relative to its first term, which keeps
/// a tiny *p* from underflowing.
fn fisher(table: Contingency) -> f64 {
    let [a, b, c, d] = table.cells();
    // Fewer pairs here are more pairs in the table with its columns exchanged.
    let [a, b, c, d] = match table.is_repulsion() {
        true if a == 0 || d == 0 => return 0.0,
        true => [b + 1, a - 1, d - 1, c + 1],
        false => [a, b, c, d],
    };
    let first_term =
        ln_binomial(a + b, a) + ln_binomial(c + d, c) - ln_binomial(table.total(), a + c);
    let (mut sum, mut term) = (1.0, 1.0);
    for step in 0..b.min(c) {
        term *=
            (b - step) as f64 * (c - step) as f64 / ((a + step + 1) as f64 * (d + step + 1) as f64);
        sum += term;
        if term < sum * f64::EPSILON {
            break;
        }
    }
    let tail = (first_term + sum.ln()).min(0.0);
    let ln_p = if table.is_repulsion() {
        (-tail.exp()).ln_1p()
    } else {
        tail
    };
    -ln_p / LN_10
}

impl Score for Measure {
    #[inline]
    fn score(&self, table: Contingency) -> f64 {
        self.of(table)
    }

    fn built_in(&self) -> Option<Measure> {
        Some(*self)
    }
}

/// Kilgarriff's keyness: the ratio of the rates per million here and in the reference, with this
/// positive number added to each. A larger one favours commoner words.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SimpleMaths(pub f64);

impl Score for SimpleMaths {
    fn score(&self, table: Contingency) -> f64 {
        let [a, b, c, d] = table.cells().map(|cell| cell as f64);
        let added = self.0.max(f64::MIN_POSITIVE);
        let per_million = |count: f64, size: f64| count * 1e6 / size.max(1.0);
        (per_million(a, a + b) + added) / (per_million(c, c + d) + added)
    }
}
