//! Scoring beads by length: long sentences have long translations.

use statrs::function::{erf::erfc, gamma::ln_gamma};

use super::Bead;
use super::band::Cell;
use super::document::Document;
use super::search::{MAX_SIDE, Scorer};

/// How the lengths of a text and its translation relate.
#[derive(Debug, Clone, Copy)]
pub(super) struct Proportion {
    /// Target characters for each source character.
    pub(super) ratio: f32,
    /// The variance of the difference in length, for each character of the wordier language.
    pub(super) variance: f32,
}

impl Proportion {
    /// Gale and Church's variance, with the given ratio.
    pub(super) fn new(ratio: f32) -> Self {
        Self {
            ratio,
            variance: 6.8,
        }
    }

    /// The proportion in these beads, drawn a little towards `self`.
    pub(super) fn estimate(self, beads: &[&Bead], [source, target]: &[Document; 2]) -> Self {
        /// How many beads the old values count as.
        const WEIGHT: f32 = 5.0;
        /// The median of a squared Student's t with 8 degrees of freedom.
        const MEDIAN_SQUARE: f32 = 0.5;
        if beads.is_empty() {
            return self;
        }
        let blend = |old: f32, new: f32| {
            old + (new - old) * beads.len() as f32 / (beads.len() as f32 + WEIGHT)
        };
        let lengths = beads.iter().map(|it| {
            [
                source.characters(it.source.clone()),
                target.characters(it.target.clone()),
            ]
        });
        let [sources, targets] =
            [0, 1].map(|side| lengths.clone().map(|it| f64::from(it[side])).sum::<f64>());
        let ratio = blend(self.ratio, (targets / sources) as f32);
        let [a, b] = Self::new(ratio).scales();
        let mut squares: Vec<f32> = lengths
            .map(|[x, y]| (a * x - b * y).powi(2) / middle(a * x, b * y))
            .collect();
        let median = *squares
            .select_nth_unstable_by(beads.len() / 2, f32::total_cmp)
            .1;
        Self {
            ratio,
            variance: blend(self.variance, median / MEDIAN_SQUARE).max(0.5),
        }
    }

    /// What turns each side's characters into those of the wordier language.
    fn scales(self) -> [f32; 2] {
        [self.ratio.max(1.0), self.ratio.recip().max(1.0)]
    }

    /// `measure(length, sentences)` for each end and size of a span, on each side.
    fn spans<T>(
        self,
        documents: &[Document; 2],
        measure: impl Fn(usize, f32, usize) -> T,
    ) -> [Vec<[T; MAX_SIDE + 1]>; 2] {
        [0, 1].map(|side| {
            let length = |end: usize, size| {
                documents[side].characters(end.saturating_sub(size)..end) * self.scales()[side]
            };
            let at = |end| std::array::from_fn(|size| measure(side, length(end, size), size));
            (0..=documents[side].len()).map(at).collect()
        })
    }
}

/// The length to which the variance is proportional. The constant allows for headings and
/// exclamations, whose translations vary more than their few characters suggest.
#[inline(always)]
fn middle(source: f32, target: f32) -> f32 {
    (source + target) / 2.0 + 10.0
}

/// Gale and Church (1993): the log of the two-tailed normal probability of the difference.
pub(super) struct NormalLengths {
    spans: [Vec<[f32; MAX_SIDE + 1]>; 2],
    variance: f32,
    /// The score at each hundredth of a standard deviation.
    tails: Vec<f32>,
}

impl NormalLengths {
    pub(super) fn new(proportion: Proportion, documents: &[Document; 2]) -> Self {
        let tails = (0..1000)
            .map(|step| erfc(f64::from(step) / 100.0 / std::f64::consts::SQRT_2).ln() as f32);
        let spans = proportion.spans(documents, |_, length, _| length);
        Self {
            spans,
            variance: proportion.variance,
            tails: tails.collect(),
        }
    }
}

impl Scorer for NormalLengths {
    #[inline(always)]
    fn score(&self, end: Cell, shape: [usize; 2]) -> f32 {
        let (source, target) = (
            self.spans[0][end[0]][shape[0]],
            self.spans[1][end[1]][shape[1]],
        );
        let deviations = (source - target).abs() / (self.variance * (source + target) / 2.0).sqrt();
        let far_tail = || {
            -deviations * deviations / 2.0 - (deviations * std::f32::consts::FRAC_PI_2.sqrt()).ln()
        };
        self.tails
            .get((deviations * 100.0 + 0.5) as usize)
            .copied()
            .unwrap_or_else(far_tail)
    }
}

/// The log-likelihood ratio between a translation, whose difference in length follows Student's t,
/// and unrelated sentences, whose lengths follow a gamma distribution. A sentence left alone is
/// unrelated to anything, so it scores zero.
pub(super) struct LengthRatio {
    /// Each span's length, and half the log density of that length by chance.
    spans: [Vec<[(f32, f32); MAX_SIDE + 1]>; 2],
    variance: f32,
}

impl LengthRatio {
    const GAMMA_SHAPE: f32 = 2.0;
    /// Characters added to a length by chance, since very short lines are not that rare.
    const PADDING: f32 = 5.0;
    const FREEDOM: f32 = 8.0;
    /// The log density of Student's t at zero.
    const PEAK: f32 = -0.9501;

    pub(super) fn new(proportion: Proportion, documents: &[Document; 2]) -> Self {
        let scales = [0, 1].map(|side| {
            documents[side].mean_characters() * proportion.scales()[side] / Self::GAMMA_SHAPE
        });
        let log_gammas: [f32; MAX_SIDE + 1] = std::array::from_fn(|size| {
            ln_gamma(f64::from(Self::GAMMA_SHAPE) * size.max(1) as f64) as f32
        });
        let spans = proportion.spans(documents, |side, length, size| {
            let (x, shape) = (
                (length + Self::PADDING) / scales[side],
                Self::GAMMA_SHAPE * size as f32,
            );
            (
                length,
                ((shape - 1.0) * x.ln() - x - log_gammas[size] - scales[side].ln()) / 2.0,
            )
        });
        Self {
            spans,
            variance: proportion.variance,
        }
    }
}

impl Scorer for LengthRatio {
    #[inline(always)]
    fn score(&self, end: Cell, shape: [usize; 2]) -> f32 {
        if shape[0] == 0 || shape[1] == 0 {
            return 0.0;
        }
        let (source, target) = (
            self.spans[0][end[0]][shape[0]],
            self.spans[1][end[1]][shape[1]],
        );
        let variance = self.variance * middle(source.0, target.0);
        let spread = (1.0 + (source.0 - target.0).powi(2) / (Self::FREEDOM * variance)).min(1e3);
        Self::PEAK
            - quick_ln(variance * spread.powi(Self::FREEDOM as i32 + 1)) / 2.0
            - source.1
            - target.1
    }
}

/// The natural logarithm of a positive number, to within 0.001: its exponent, and a cubic in its
/// mantissa. The exact one would be a quarter of all the work.
#[inline(always)]
fn quick_ln(x: f32) -> f32 {
    let exponent = (x.to_bits() >> 23) as i32 - 127;
    let fraction = f32::from_bits(x.to_bits() & 0x007F_FFFF | 0x3F80_0000) - 1.0;
    exponent as f32 * std::f32::consts::LN_2
        + fraction * (0.986_2 + fraction * (-0.406_9 + fraction * 0.113_85))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_quick_logarithm_is_near_the_exact_one() {
        for x in (0..5000).map(|step| 1e-3 * 1.01f32.powi(step)) {
            assert!((super::quick_ln(x) - x.ln()).abs() < 1e-3, "{x}");
        }
    }
}
