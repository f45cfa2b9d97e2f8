//! Finding a short text inside a much longer translation, so that only that stretch is searched.
//!
//! A few runs of its sentences are slid along the whole long text by their lengths alone. The
//! square root of a length has about the same variance whatever its size, so a bead costs a
//! subtraction and a square, and a row of the table is filled several cells at a time.

use std::{f32::consts::PI, ops::Range};

use rayon::prelude::*;

use crate::sides::both;

/// The most runs that are looked for, and their number of sentences.
const PROBES: usize = 6;
const PROBE_LEN: usize = 160;
/// The ratios of lengths to try, as multiples of that of the mean sentences, likeliest first.
const RATIOS: [f32; 12] = [
    1.0, 1.12, 0.89, 1.25, 0.8, 1.4, 0.71, 1.57, 0.64, 1.8, 0.56, 0.48,
];
/// How many of them are tried for a literal translation.
const LITERAL_RATIOS: usize = 3;
/// The sentences of the short and the long text in each kind of bead, and its cost.
const KINDS: [(usize, usize, f32); 5] = [
    (1, 1, 0.6),
    (1, 2, 1.8),
    (2, 1, 1.8),
    (1, 3, 3.0),
    (3, 1, 3.0),
];
const GAP_COST: f32 = 4.5;
/// The precision of lengths in a literal translation, and in a free one.
const LITERAL: f32 = 1.2;
const FREE: f32 = 0.4;
/// No bead costs more for its lengths.
const MAX_MISFIT: f32 = 8.0;
/// Two runs vouch for each other if the text between them is as long as expected, within this
/// share.
const TOLERANCE: f64 = 0.12;
/// The share by which a stretch is longer than its text suggests, and the sentences besides.
const SLACK: f64 = 1.2;
const MARGIN: usize = 10;

/// Whether the search of all of both texts would be mostly wasted.
pub(super) fn are_very_unequal(short: usize, long: usize) -> bool {
    const TIMES: usize = 5;
    const MORE_SENTENCES: usize = 2000;
    short > 0 && long > TIMES * short + MORE_SENTENCES
}

/// The stretches of a long text in which the parts of a short one lie, given the lengths of their
/// sentences. They may overlap. `anchors` is asked only if lengths do not settle it.
pub(super) fn locate(
    short: &[f32],
    long: &[f32],
    anchors: impl FnOnce() -> Vec<Hit>,
) -> Vec<Range<usize>> {
    let finder = Finder::new(short, long);
    let [literal, free] =
        [LITERAL, FREE].map(|precision| RATIOS.map(|ratio| Fit { ratio, precision }));
    for &fit in literal[..LITERAL_RATIOS]
        .iter()
        .chain(&free)
        .filter(|&&fit| finder.is_promising(fit))
    {
        let hits = finder.hits(fit);
        let agreeing = hits
            .array_windows()
            .filter(|&&pair| finder.agree(pair, fit.ratio));
        let mut sure: Vec<_> = agreeing.flatten().copied().collect();
        sure.dedup();
        if !sure.is_empty() {
            return finder.stretches(&sure, fit.ratio);
        }
    }
    let guesses = [finder.hits(literal[0]), anchors()];
    guesses
        .iter()
        .flat_map(|hits| finder.stretches(hits, 1.0))
        .collect()
}

/// A place in the short text, and the likeliest one for it in the long text.
type Hit = [usize; 2];

/// How the lengths of a translation are taken to follow those of its original.
#[derive(Clone, Copy)]
struct Fit {
    /// As a multiple of the ratio of the mean sentences.
    ratio: f32,
    /// One over twice the variance of the difference of two roots.
    precision: f32,
}

struct Finder<'a> {
    short: &'a [f32],
    long: &'a [f32],
    /// The mean length of a sentence in each.
    means: [f32; 2],
    text: LongText,
}

impl<'a> Finder<'a> {
    fn new(short: &'a [f32], long: &'a [f32]) -> Self {
        let means = [short, long].map(|lengths| (sum(lengths) / lengths.len() as f64) as f32);
        let text = LongText::new(long, means[0].max(means[1]) / means[1]);
        Self {
            short,
            long,
            means,
            text,
        }
    }

    /// Whether two neighbouring runs are found side by side.
    fn is_promising(&self, fit: Fit) -> bool {
        let middle = self.short.len() / 2;
        let len = middle.min(PROBE_LEN);
        let run = |nth| middle - len + nth * len..middle + nth * len;
        self.agree(both(|nth| self.find(run(nth), fit)), fit.ratio)
    }

    /// The hits of runs from all over the short text: two at least, unless it is only a few lines.
    fn hits(&self, fit: Fit) -> Vec<Hit> {
        const SHORTEST: usize = 40;
        let sentences = self.short.len();
        let len = sentences.div_ceil(2).clamp(SHORTEST, PROBE_LEN);
        let starts = (0..sentences)
            .into_par_iter()
            .step_by(sentences.div_ceil(PROBES).max(len));
        starts
            .map(|start| self.find(start..sentences.min(start + len), fit))
            .collect()
    }

    fn find(&self, run: Range<usize>, fit: Fit) -> Hit {
        let scale = fit.ratio * self.means[0].max(self.means[1]) / self.means[0];
        let costs = self
            .text
            .costs(&roots(&self.short[run.clone()], scale), fit.precision);
        let cheapest = costs.iter().enumerate().min_by(|a, b| a.1.total_cmp(b.1));
        [run.end, cheapest.map_or(0, |(end, _)| end)]
    }

    /// The characters of the long text that would translate some sentences of the short one.
    fn expected(&self, sentences: Range<usize>, ratio: f32) -> f64 {
        sum(&self.short[sentences]) * f64::from(ratio * self.means[1] / self.means[0])
    }

    fn agree(&self, [first, second]: [Hit; 2], ratio: f32) -> bool {
        let expected = self.expected(first[0]..second[0], ratio);
        let between = self.long.get(first[1]..second[1]);
        between.is_some_and(|between| (sum(between) - expected).abs() < TOLERANCE * expected)
    }

    /// Around each hit, the sentences that would translate the short text from the hit before it to
    /// the hit after it.
    fn stretches(&self, hits: &[Hit], ratio: f32) -> Vec<Range<usize>> {
        let reach = |sentences: Range<usize>, outwards: &mut dyn Iterator<Item = &f32>| {
            let mut characters = self.expected(sentences, ratio) * SLACK;
            let is_needed = |&&length: &&f32| {
                characters -= f64::from(length);
                characters > 0.0
            };
            outwards.take_while(is_needed).count() + MARGIN
        };
        let around = |(number, &[own, end]): (usize, &Hit)| {
            let from = number.checked_sub(1).map_or(0, |before| hits[before][0]);
            let to = hits
                .get(number + 1)
                .map_or(self.short.len(), |next| next[0]);
            let (before, after) = self.long.split_at(end);
            let back = reach(from..own, &mut before.iter().rev());
            let forth = reach(own..to, &mut after.iter());
            end.saturating_sub(back)..self.long.len().min(end + forth)
        };
        hits.iter().enumerate().map(around).collect()
    }
}

fn sum(lengths: &[f32]) -> f64 {
    lengths.iter().copied().map(f64::from).sum()
}

/// A number for each span of sentences, by its size less one and its end.
type BySpan = [Vec<f32>; 3];

/// The roots of the lengths of spans.
fn roots(lengths: &[f32], scale: f32) -> BySpan {
    std::array::from_fn(|extra| {
        let span = |end: usize| &lengths[end.saturating_sub(extra + 1)..end];
        let root = |end| (span(end).iter().sum::<f32>() * scale).sqrt();
        (0..=lengths.len()).map(root).collect()
    })
}

struct LongText {
    roots: BySpan,
    /// To match a rare length is worth more.
    rarities: BySpan,
}

impl LongText {
    fn new(lengths: &[f32], scale: f32) -> Self {
        /// A length is compared with so many around it, since lists and prose differ.
        const NEIGHBOURS: usize = 32;
        let roots = roots(lengths, scale);
        let rarities = roots
            .each_ref()
            .map(|it| it.chunks(NEIGHBOURS).flat_map(rarities).collect());
        Self { roots, rarities }
    }

    /// For each end, the cost of the cheapest path through the whole probe. It may begin anywhere.
    fn costs(&self, probe: &BySpan, precision: f32) -> Vec<f32> {
        let at_peak = (PI / precision).ln() / 2.0;
        // The row that is being filled, and the three before it.
        let firsts = [f32::INFINITY, 0.0, f32::INFINITY, f32::INFINITY];
        let mut rows = firsts.map(|cost| vec![cost; self.roots[0].len()]);
        for end in 1..probe[0].len() {
            let probe = probe.each_ref().map(|roots| roots[end]);
            let [row, earlier @ ..] = &mut rows;
            for (cost, above) in row.iter_mut().zip(&earlier[0]) {
                *cost = above + GAP_COST;
            }
            for (own, others, kind_cost) in KINDS {
                let (root, fixed) = (probe[own - 1], kind_cost + at_peak);
                let spans = self.roots[others - 1][others..]
                    .iter()
                    .zip(&self.rarities[others - 1][others..]);
                let cells = row[others..].iter_mut().zip(&earlier[own - 1]);
                for ((cost, before), (other, rarity)) in cells.zip(spans) {
                    let misfit = less(precision * (root - other) * (root - other), MAX_MISFIT);
                    *cost = less(before + fixed + misfit - rarity, *cost);
                }
            }
            rows.rotate_right(1);
        }
        std::mem::take(&mut rows[1])
    }
}

/// Unlike `f32::min`, this is one vector instruction.
#[inline(always)]
fn less(one: f32, other: f32) -> f32 {
    if one < other { one } else { other }
}

/// Minus the log density of each value, under a normal distribution that fits them all.
fn rarities(values: &[f32]) -> impl Iterator<Item = f32> {
    const MIN_VARIANCE: f32 = 0.25;
    /// Keeps an outlier from deciding alone.
    const MAX_EXPONENT: f32 = 4.0;
    let mean = values.iter().sum::<f32>() / values.len() as f32;
    let squares = values.iter().map(move |value| (value - mean).powi(2));
    let variance = squares.clone().sum::<f32>() / values.len() as f32 + MIN_VARIANCE;
    let at_mean = (2.0 * PI * variance).ln() / 2.0;
    squares.map(move |square| at_mean + (square / (2.0 * variance)).min(MAX_EXPONENT))
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*};

    use super::*;

    /// The least cost of any path that takes `i` sentences of the probe and ends at `j`.
    fn cheapest(probe: &BySpan, long: &LongText, i: usize, j: usize) -> f32 {
        if i == 0 {
            return 0.0;
        }
        let fitting = KINDS
            .into_iter()
            .filter(|&(own, others, _)| own <= i && others <= j);
        let costs = fitting.map(|(own, others, cost)| {
            let difference = probe[own - 1][i] - long.roots[others - 1][j];
            let misfit = (FREE * difference.powi(2)).min(MAX_MISFIT) + (PI / FREE).sqrt().ln();
            let of_bead = cost + misfit - long.rarities[others - 1][j];
            cheapest(probe, long, i - own, j - others) + of_bead
        });
        costs.fold(cheapest(probe, long, i - 1, j) + GAP_COST, f32::min)
    }

    proptest! {
        #![proptest_config(crate::testing::config())]

        #[test]
        fn the_rows_equal_trying_every_path(
            short in vec(1.0..60f32, 1..5),
            long in vec(1.0..60f32, 3..12),
        ) {
            let (probe, long) = (roots(&short, 1.0), LongText::new(&long, 1.0));
            for (end, cost) in long.costs(&probe, FREE).into_iter().enumerate() {
                prop_assert!((cost - cheapest(&probe, &long, short.len(), end)).abs() < 1e-3);
            }
        }
    }
}
