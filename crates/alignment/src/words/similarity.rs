//! Linking words by the likeness of their vectors in context.
//!
//! SimAlign (Jalili Sabet and others, 2020) and awesome-align (Dou and Neubig, 2021) take each
//! subword's best match. Here the cosines are the emissions of an untrained hidden Markov model, which
//! tells repeated words apart by their place. Its posteriors are blended with the trained model's.

use std::ops::Range;

use lexometry_corpus_index::{Bitext, Encoder, Span, Subword, View};

use crate::vectors::{Inspector, dot};
use crate::{Error, Result};

/// A word counts by no more than its first so many subwords, which bounds the work on debris.
const MAX_SUBWORDS: usize = 16;
/// What the trained model's probability of a link adds to the cosines of its subwords.
const HINT: f32 = 0.06;
/// That of the softmax which turns cosines into emissions.
const TEMPERATURE: f32 = 0.02;
/// The probability that a subword is emitted by nothing.
const NULL: f64 = 0.01;
/// The share of jumps that go near the next place, and how fast their weight falls with distance.
const NEAR: f64 = 0.4;
const DECAY: f64 = 0.2;
/// The trained model's share in the probability of a link.
const TRAINED: f32 = 0.2;

/// The subwords of the source and of the target, as unit vectors, in the order of their words.
pub(super) type Subwords = [Vec<Subword>; 2];

/// The words of one side of a pair, as they are written.
fn words(view: &View, span: Span) -> Vec<&str> {
    span.positions().map(|at| view.corpus().word(at)).collect()
}

pub(super) fn encode(
    encoder: &dyn Encoder,
    bitext: &Bitext,
    rows: Range<usize>,
    inspector: &mut Inspector,
) -> Result<Vec<Subwords>> {
    let pairs = rows.map(|row| bitext.pair(row));
    let sides = pairs.flat_map(|(source, target)| {
        [
            words(bitext.source(), source),
            words(bitext.target(), target),
        ]
    });
    let sentences = Vec::from_iter(sides);
    let mut encoded = encoder.subwords(&sentences)?;
    Inspector::count(encoded.len(), sentences.len())?;
    for (subwords, words) in encoded.iter_mut().zip(&sentences) {
        if !subwords.is_sorted_by_key(|it| it.word)
            || subwords.last().is_some_and(|it| it.word >= words.len())
        {
            return Err(Error::parameter(
                "the encoder gave subwords out of order, or of words that are not there",
            ));
        }
        let mut seen = vec![0; words.len()];
        subwords.retain(|it| {
            seen[it.word] += 1;
            seen[it.word] <= MAX_SUBWORDS
        });
        subwords
            .iter_mut()
            .try_for_each(|it| inspector.admit(&mut it.vector))?;
    }
    let mut sides = encoded.into_iter();
    Ok(std::iter::from_fn(|| Some([sides.next()?, sides.next()?])).collect())
}

/// The probability of each link between some words of a pair, source by source, given the trained
/// model's.
pub(super) fn blend(subwords: &Subwords, words: &[Range<usize>; 2], trained: &[f32]) -> Vec<f32> {
    let [sources, targets] = [0, 1].map(|side| {
        let from = |word| subwords[side].partition_point(|it| it.word < word);
        &subwords[side][from(words[side].start)..from(words[side].end)]
    });
    let link_of = |i: usize, j: usize| {
        (sources[i].word - words[0].start) * words[1].len() + targets[j].word - words[1].start
    };
    let (n, m) = (sources.len(), targets.len());
    let score = |i: usize, j: usize| {
        dot(&sources[i].vector, &targets[j].vector) + HINT * trained[link_of(i, j)]
    };
    let scores = Vec::from_iter((0..n * m).map(|cell| score(cell / m, cell % m)));
    let forward = posteriors(&emissions([n, m], |i, j| scores[i * m + j]), n);
    let reverse = posteriors(&emissions([m, n], |j, i| scores[i * m + j]), m);

    let mut best = vec![0.0_f32; trained.len()];
    for (i, j) in (0..n * m).map(|cell| (cell / m, cell % m)) {
        let agreed = (forward[j * n + i] * reverse[i * m + j]).sqrt();
        best[link_of(i, j)] = best[link_of(i, j)].max(agreed as f32);
    }
    best.iter()
        .zip(trained)
        .map(|(own, trained)| (own + TRAINED * (trained - own)).min(1.0))
        .collect()
}

/// For each observed subword in turn, the probability that each hidden one emits it.
fn emissions([hidden, observed]: [usize; 2], score: impl Fn(usize, usize) -> f32) -> Vec<f64> {
    let mut table = vec![0.0; hidden * observed];
    for i in 0..hidden {
        let weights =
            Vec::from_iter((0..observed).map(|j| f64::from(score(i, j) / TEMPERATURE).exp()));
        let total: f64 = weights.iter().sum();
        for (j, weight) in weights.into_iter().enumerate() {
            table[j * hidden + i] = weight / total;
        }
    }
    table
}

/// Forward-backward over so many places. A subword that comes from nothing keeps the place.
fn posteriors(emissions: &[f64], places: usize) -> Vec<f64> {
    if emissions.is_empty() {
        return Vec::new();
    }
    let jumps = Jumps::new(places);
    let mut linked = Vec::with_capacity(emissions.len());
    let mut totals = Vec::new();

    let mut before = vec![1.0 / places as f64; places];
    for emitted in emissions.chunks(places) {
        let arriving = products(&jumps.onward(&before), emitted);
        let total = *totals.push_mut(arriving.iter().sum::<f64>() + NULL);
        linked.extend(arriving.iter().map(|it| it / total));
        advance(&mut before, &arriving, total);
    }

    let mut after = vec![1.0; places];
    let steps = linked.chunks_mut(places).zip(emissions.chunks(places));
    for ((linked, emitted), total) in steps.zip(totals).rev() {
        linked
            .iter_mut()
            .zip(&after)
            .for_each(|(it, after)| *it *= after);
        let leaving = jumps.backward(&products(&after, emitted));
        advance(&mut after, &leaving, total);
    }
    linked
}

fn products(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a * b).collect()
}

/// Takes the `weights` of the places past one subword, which either stays or has `jumped`.
fn advance(weights: &mut [f64], jumped: &[f64], total: f64) {
    for (weight, jumped) in weights.iter_mut().zip(jumped) {
        *weight = (*weight * NULL + jumped) / total;
    }
}

/// A jump goes anywhere, or else near the next place, by a geometric law. So a step takes linear
/// time.
struct Jumps {
    /// For each place, the share of near jumps over the sum of their weights.
    scales: Vec<f64>,
    anywhere: f64,
}

impl Jumps {
    fn new(places: usize) -> Self {
        let sums = smoothed(&[vec![1.0; places], vec![0.0]].concat());
        Self {
            scales: sums[1..].iter().map(|sum| NEAR / sum).collect(),
            anywhere: (1.0 - NEAR) / places as f64,
        }
    }

    /// The weight that arrives at each place from these.
    fn onward(&self, weights: &[f64]) -> Vec<f64> {
        let near = smoothed(&[vec![0.0], products(weights, &self.scales)].concat());
        let far = self.anywhere * weights.iter().sum::<f64>();
        near[..weights.len()]
            .iter()
            .map(|near| near + far)
            .collect()
    }

    /// The weight that each place can reach of these.
    fn backward(&self, weights: &[f64]) -> Vec<f64> {
        let near = smoothed(&[weights, &[0.0]].concat());
        let far = self.anywhere * weights.iter().sum::<f64>();
        near[1..]
            .iter()
            .zip(&self.scales)
            .map(|(near, scale)| near * scale + far)
            .collect()
    }
}

/// For each place, the sum of all the weights, each decayed by its distance.
fn smoothed(weights: &[f64]) -> Vec<f64> {
    let decay = (-DECAY).exp();
    let (mut sums, mut left, mut right) = (Vec::with_capacity(weights.len()), 0.0, 0.0);
    for weight in weights {
        left = *sums.push_mut(left * decay + weight);
    }
    for (sum, weight) in sums.iter_mut().zip(weights).rev() {
        *sum += right;
        right = (right + weight) * decay;
    }
    sums
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*};

    use super::*;

    fn jump(from: usize, to: usize, places: usize) -> f64 {
        let weight = |to: usize| (-DECAY * to.abs_diff(from + 1) as f64).exp();
        NEAR * weight(to) / (0..places).map(weight).sum::<f64>() + (1.0 - NEAR) / places as f64
    }

    /// The weight of all paths on from a place, or of those that visit one cell of the emissions.
    fn paths(rows: &[&[f64]], step: usize, from: usize, cell: Option<[usize; 2]>) -> f64 {
        let Some(row) = rows.get(step) else {
            return 1.0;
        };
        let must = cell.filter(|cell| cell[0] == step).map(|cell| cell[1]);
        let ends = (0..row.len()).filter(|&to| must.is_none_or(|it| it == to));
        let on = |to: usize| jump(from, to, row.len()) * row[to] * paths(rows, step + 1, to, cell);
        let unlinked = if must.is_none() { NULL } else { 0.0 };
        ends.map(on).sum::<f64>() + unlinked * paths(rows, step + 1, from, cell)
    }

    proptest! {
        #![proptest_config(crate::testing::config())]

        #[test]
        fn posteriors_equal_summing_every_path(places in 1..5usize, all in vec(0.0..0.2, 4..13)) {
            let rows = Vec::from_iter(all.chunks_exact(places).take(4));
            let weight = |cell| (0..places).map(|from| paths(&rows, 0, from, cell)).sum::<f64>();
            for (at, found) in posteriors(&rows.concat(), places).into_iter().enumerate() {
                let expected = weight(Some([at / places, at % places])) / weight(None);
                prop_assert!((found - expected).abs() < 1e-9);
            }
        }
    }
}
