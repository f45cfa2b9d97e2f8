//! Scoring beads by length: long sentences have long translations.

use statrs::function::{erf::erfc, gamma::ln_gamma};

use super::Bead;
use super::band::Cell;
use super::document::Document;
use super::priors::MAX_SIDE;
use super::search::Scorer;

/// How the lengths of a text and its translation relate.
#[derive(Debug, Clone, Copy)]
pub(super) struct Proportion {
    /// Target characters for each source character.
    pub(super) ratio: f32,
    /// The variance of the difference in length, for each character of the wordier language.
    pub(super) variance: f32,
}

impl Proportion {
    const GALE_CHURCH_VARIANCE: f32 = 6.8;
    /// Keeps a very literal translation from ruling out its own freer sentences.
    const MIN_VARIANCE: f32 = 0.5;

    /// Gale and Church's variance, with the given ratio.
    pub(super) fn new(ratio: f32) -> Self {
        Self {
            ratio,
            variance: Self::GALE_CHURCH_VARIANCE,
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
        let lengths = beads.iter().map(|bead| {
            [
                source.characters(bead.source.clone()),
                target.characters(bead.target.clone()),
            ]
        });
        let total =
            |side: usize| -> f64 { lengths.clone().map(|bead| f64::from(bead[side])).sum() };
        let ratio = blend(self.ratio, (total(1) / total(0)) as f32);

        // The median, since a few wrong beads would swamp a mean.
        let scales = Self::new(ratio).scales();
        let scaled_square = |lengths: [f32; 2]| {
            let (source, target) = (scales[0] * lengths[0], scales[1] * lengths[1]);
            (source - target).powi(2) / middle(source, target)
        };
        let mut squares: Vec<f32> = lengths.map(scaled_square).collect();
        let (_, &mut median, _) = squares.select_nth_unstable_by(beads.len() / 2, f32::total_cmp);
        let variance = blend(self.variance, median / MEDIAN_SQUARE).max(Self::MIN_VARIANCE);
        Self { ratio, variance }
    }

    /// What turns each side's characters into those of the wordier language.
    fn scales(self) -> [f32; 2] {
        [self.ratio.max(1.0), self.ratio.recip().max(1.0)]
    }

    /// `measure(side, length, sentences)` for each end and size of a span, on each side.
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

/// The length to which the variance is proportional.
#[inline(always)]
fn middle(source: f32, target: f32) -> f32 {
    /// Allows for headings and exclamations, whose translations vary more than their few
    /// characters suggest.
    const SLACK: f32 = 10.0;
    (source + target) / 2.0 + SLACK
}

/// Gale and Church (1993): the log of the two-tailed normal probability of the difference.
pub(super) struct NormalLengths {
    spans: [Vec<[f32; MAX_SIDE + 1]>; 2],
    variance: f32,
    /// The score at each hundredth of a standard deviation.
    tails: Vec<f32>,
}

impl NormalLengths {
    const STEPS_PER_DEVIATION: f32 = 100.0;
    /// Ten standard deviations. Beyond them, the first term of the tail's expansion is enough.
    const STEPS: u32 = 1000;

    pub(super) fn new(proportion: Proportion, documents: &[Document; 2]) -> Self {
        let tails = (0..Self::STEPS).map(|step| {
            let deviations = f64::from(step) / f64::from(Self::STEPS_PER_DEVIATION);
            erfc(deviations / std::f64::consts::SQRT_2).ln() as f32
        });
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
        let source = self.spans[0][end[0]][shape[0]];
        let target = self.spans[1][end[1]][shape[1]];
        let deviations = (source - target).abs() / (self.variance * (source + target) / 2.0).sqrt();
        let far_tail = || {
            -deviations * deviations / 2.0 - (deviations * std::f32::consts::FRAC_PI_2.sqrt()).ln()
        };
        let nearest_step = (deviations * Self::STEPS_PER_DEVIATION + 0.5) as usize;
        self.tails
            .get(nearest_step)
            .copied()
            .unwrap_or_else(far_tail)
    }
}

/// The log-likelihood ratio between a translation, whose difference in length follows Student's t,
/// and unrelated sentences, whose lengths follow a gamma distribution. A sentence left alone is
/// unrelated to anything, so it scores zero.
pub(super) struct LengthRatio {
    spans: [Vec<[Length; MAX_SIDE + 1]>; 2],
    variance: f32,
}

/// The length of a span of sentences.
#[derive(Clone, Copy)]
struct Length {
    characters: f32,
    /// Half the log density of that length by chance. Either side may be taken as the translation
    /// of the other, so each bears half.
    chance: f32,
}

impl LengthRatio {
    /// Keeps the power of the spread finite.
    const MAX_SPREAD: f32 = 1e3;
    const GAMMA_SHAPE: f32 = 2.0;
    /// Characters added to a length by chance, since very short lines are not that rare.
    const PADDING: f32 = 5.0;
    const FREEDOM: f32 = 8.0;
    /// The log density of Student's t at zero.
    const PEAK: f32 = -0.9501;

    /// With the usual spread of lengths, which is the safer guide for a search.
    pub(super) fn new(proportion: Proportion, documents: &[Document; 2]) -> Self {
        Self::with_chance(proportion, documents, [Self::GAMMA_SHAPE; 2], 0.0)
    }

    /// With the documents' own spread. Where all sentences are about as long, as in a phrase book,
    /// it then proves nothing that two of them are.
    pub(super) fn fitted(proportion: Proportion, documents: &[Document; 2]) -> Self {
        let shapes = documents
            .each_ref()
            .map(|it| Self::gamma_shape(it).max(Self::GAMMA_SHAPE));
        Self::with_chance(proportion, documents, shapes, Self::PADDING)
    }

    /// The squared mean of the lengths over their variance, drawn a little towards the usual one.
    fn gamma_shape(document: &Document) -> f32 {
        /// How many sentences the usual shape counts as.
        const WEIGHT: f32 = 2.0;
        let mean = document.mean_characters();
        let squares = (0..document.len()).map(|at| (document.length(at) / mean - 1.0).powi(2));
        (document.len() as f32 + WEIGHT) / (squares.sum::<f32>() + WEIGHT / Self::GAMMA_SHAPE)
    }

    /// Lengths by chance have these gamma shapes, and the documents' means plus `excess`.
    fn with_chance(
        proportion: Proportion,
        documents: &[Document; 2],
        shapes: [f32; 2],
        excess: f32,
    ) -> Self {
        let scales = [0, 1].map(|side| {
            (documents[side].mean_characters() * proportion.scales()[side] + excess) / shapes[side]
        });
        let log_gammas: [[f32; MAX_SIDE + 1]; 2] = shapes.map(|shape| {
            std::array::from_fn(|size| ln_gamma(f64::from(shape) * size.max(1) as f64) as f32)
        });
        let spans = proportion.spans(documents, |side, characters, size| {
            let scaled = (characters + Self::PADDING) / scales[side];
            let shape = shapes[side] * size as f32;
            let log_density =
                (shape - 1.0) * scaled.ln() - scaled - log_gammas[side][size] - scales[side].ln();
            Length {
                characters,
                chance: log_density / 2.0,
            }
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
        let source = self.spans[0][end[0]][shape[0]];
        let target = self.spans[1][end[1]][shape[1]];
        let variance = self.variance * middle(source.characters, target.characters);
        let difference = source.characters - target.characters;
        let spread = (1.0 + difference.powi(2) / (Self::FREEDOM * variance)).min(Self::MAX_SPREAD);
        // Student's density is its peak over the root of this, so one logarithm serves.
        let falloff = variance * spread.powi(Self::FREEDOM as i32 + 1);
        Self::PEAK - quick_ln(falloff) / 2.0 - source.chance - target.chance
    }
}

/// The natural logarithm of a positive number, to within 0.001: its exponent, and a cubic in its
/// mantissa. The exact one would be a quarter of all the work.
#[inline(always)]
fn quick_ln(x: f32) -> f32 {
    const FRACTION_BITS: u32 = f32::MANTISSA_DIGITS - 1;
    const EXPONENT_BIAS: i32 = f32::MAX_EXP - 1;
    /// The coefficients of the cubic that fits `ln(1 + fraction)` from 0 to 1.
    const CUBIC: [f32; 3] = [0.986_2, -0.406_9, 0.113_85];
    let exponent = (x.to_bits() >> FRACTION_BITS) as i32 - EXPONENT_BIAS;
    let fraction_bits = x.to_bits() & ((1 << FRACTION_BITS) - 1);
    let fraction = f32::from_bits(1f32.to_bits() | fraction_bits) - 1.0;
    let log_mantissa = fraction * (CUBIC[0] + fraction * (CUBIC[1] + fraction * CUBIC[2]));
    exponent as f32 * std::f32::consts::LN_2 + log_mantissa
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
