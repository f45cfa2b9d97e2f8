//! Every short string of a text, scored by how much it behaves like a word.
//!
//! The entropy of the next character falls inside a word and rises at its end (Harris). Magistry
//! and Sagot standardise that change among strings of one length, and sum both directions.

use lexometry_association::Branching;
use lexometry_corpus_index::{Position, Span, View};
use rayon::prelude::*;

/// The longest word that is learned without a word list.
pub(super) const MAX_LEN: usize = 4;

pub(super) struct Lattice {
    pub strings: Vec<Branching>,
    /// For each position, the string of each length that begins there, as far as its run goes.
    pub at: Vec<[u32; MAX_LEN]>,
    pub scores: Vec<f32>,
}

/// The weight of a string's mutual information, and the cost of each character beyond two.
const COHESION: f32 = 0.3;
const LENGTH_COST: f32 = 1.5;

impl Lattice {
    pub fn new(view: &View) -> Self {
        let (strings, suffixes) = (
            Branching::of_all(view, 1..=MAX_LEN, 1),
            view.index().suffixes(),
        );
        let mut by_rank = vec![[0; MAX_LEN]; view.len()];
        for (number, string) in (0..).zip(&strings) {
            by_rank[string.rank as usize..][..string.frequency as usize]
                .iter_mut()
                .for_each(|own| own[string.example.len() - 1] = number);
        }
        let mut at = vec![[0; MAX_LEN]; view.len()];
        suffixes
            .iter()
            .zip(by_rank)
            .for_each(|(start, own)| at[start.index()] = own);
        let mut lattice = Self {
            strings,
            at,
            scores: Vec::new(),
        };
        lattice.scores = lattice.score(view.len() as f32);
        lattice
    }

    #[inline]
    pub fn number(&self, start: Position, len: usize) -> usize {
        self.at[start.index()][len - 1] as usize
    }

    fn score(&self, characters: f32) -> Vec<f32> {
        let part = |start, len| &self.strings[self.number(start, len)];
        // The changes in entropy on the left and the right, and the mutual information at the
        // weakest split.
        let measure = |string: &Branching| {
            let (Span { start, .. }, len) = (string.example, string.example.len());
            if len == 1 {
                return [string.left.entropy, string.right.entropy, 0.0];
            }
            let by_chance = (1..len).map(|cut| {
                part(start, cut).frequency as f32
                    * part(start + cut as u32, len - cut).frequency as f32
            });
            let information =
                (string.frequency as f32 * characters / by_chance.fold(0.0, f32::max)).log2();
            [
                string.left.entropy - part(start + 1, len - 1).left.entropy,
                string.right.entropy - part(start, len - 1).right.entropy,
                information,
            ]
        };
        let measures: Vec<_> = self
            .strings
            .par_iter()
            .with_min_len(1 << 12)
            .map(measure)
            .collect();

        // For each length and side: the count, sum and sum of squares.
        let mut sums = [[[0f64; 3]; 2]; MAX_LEN];
        for (string, changes) in self.strings.iter().zip(&measures) {
            for ([count, sum, squares], &change) in
                sums[string.example.len() - 1].iter_mut().zip(changes)
            {
                (*count, *sum, *squares) = (
                    *count + 1.0,
                    *sum + f64::from(change),
                    *squares + f64::from(change).powi(2),
                );
            }
        }
        let spread = |[count, sum, squares]: [f64; 3]| {
            (
                (sum / count) as f32,
                (squares / count - (sum / count).powi(2)).max(1e-6).sqrt() as f32,
            )
        };
        let spreads = sums.map(|sides| sides.map(spread));
        let score = |(string, measures): (&Branching, [f32; 3])| {
            let len = string.example.len();
            let autonomy: f32 = spreads[len - 1]
                .iter()
                .zip(measures)
                .map(|((mean, deviation), change)| (change - mean) / deviation)
                .sum();
            autonomy / 2.0 * len as f32 + COHESION * measures[2]
                - LENGTH_COST * len.saturating_sub(2) as f32
        };
        self.strings
            .par_iter()
            .zip(measures)
            .with_min_len(1 << 12)
            .map(score)
            .collect()
    }
}

/// Viterbi's best cut of `len` characters. `words(start, offer)` offers the length and score of
/// each word that may begin there, one character among them; `take` gets the start and length of
/// each chosen word in order.
#[inline]
pub(super) fn best_path(
    len: usize,
    best: &mut Vec<(f32, usize)>,
    mut words: impl FnMut(usize, &mut dyn FnMut(usize, f32)),
    mut take: impl FnMut(usize, usize),
) {
    best.clear();
    best.resize(len + 1, (0.0, 0));
    // From the right, so that the path is read from the left.
    for start in (0..len).rev() {
        let mut choice = (f32::NEG_INFINITY, 1);
        words(start, &mut |len, score| {
            if score + best[start + len].0 > choice.0 {
                choice = (score + best[start + len].0, len);
            }
        });
        best[start] = choice;
    }
    let mut start = 0;
    while start < len {
        take(start, best[start].1);
        start += best[start].1;
    }
}
