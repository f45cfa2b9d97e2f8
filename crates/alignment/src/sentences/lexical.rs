//! Scoring beads by cues that translate each other, after Wu (1994).
//!
//! In a translation, a cue's partner turns up with the cue's *reliability* `p`, or else by
//! chance, with a probability `q` that grows with the length of the span. So a missing partner
//! adds the log-likelihood ratio `ln(1 − p)`, and finding it gains `ln(1 + p / ((1 − p) q))` more.

use std::hint::select_unpredictable;

use lexometry_base::Rows;
use rayon::prelude::*;

use super::band::{Band, Cell};
use super::cue_pairs::CuePair;
use super::document::Document;
use super::priors::MAX_SIDE;
use super::search::Scorer;
use crate::sides::both;

/// Span lengths are rounded to this many steps, centred on the mean sentence.
const STEPS: usize = 32;
const MEAN_STEP: usize = STEPS / 2;
const STEPS_PER_DOUBLING: f32 = 4.0;

/// Cues are not independent, and each match is counted from both sides, so their sum is scaled.
const WEIGHT: f32 = 0.4;

/// One side's sentences, looking for their cues' partners on the other side.
pub(super) struct Seeker {
    /// The pairs that have a cue in each sentence.
    pairs: Rows<u32>,
    /// The sentences opposite that hold each pair's other cue.
    partners: Rows<u32>,
    /// Each sentence's score if no partner is found.
    misses: Vec<f32>,
    /// What finding each pair's partner gains, by the length of the span.
    gains: Vec<[f32; STEPS]>,
    /// The rounded length of the spans opposite, by end and size.
    steps: Vec<[u8; MAX_SIDE]>,
}

impl Seeker {
    /// The seekers of the source and of the target.
    pub(super) fn both(
        pairs: &[CuePair],
        documents: &[Document; 2],
        cue_count: usize,
    ) -> [Self; 2] {
        let held = both(|side| {
            let pairs_of_cue =
                Rows::inverted(pairs.iter().map(|pair| [pair.cues[side]]), cue_count);
            let mut held = Rows::default();
            for cues in documents[side].cues.iter() {
                held.push(
                    cues.iter()
                        .flat_map(|&cue| pairs_of_cue[cue as usize].iter().copied()),
                );
            }
            held
        });
        both(|side| {
            let reliabilities: Vec<f32> = pairs.iter().map(|pair| pair.reliability[side]).collect();
            Self::new(
                &reliabilities,
                &held[side],
                &held[1 - side],
                &documents[1 - side],
            )
        })
    }

    /// Takes each pair's reliability, and the pairs in each sentence here and opposite.
    fn new(reliabilities: &[f32], own: &Rows<u32>, other: &Rows<u32>, opposite: &Document) -> Self {
        let partners = Rows::inverted(
            other.iter().map(|pairs| pairs.iter().copied()),
            reliabilities.len(),
        );
        let gains = reliabilities
            .iter()
            .zip(partners.iter())
            .map(|(&reliability, partners)| {
                gains_by_step(
                    reliability,
                    partners.len() as f32 / (opposite.len() as f32 + 1.0),
                )
            });
        let miss_of_pair: Vec<f32> = reliabilities
            .iter()
            .map(|reliability| (1.0 - reliability).ln())
            .collect();
        let miss = |pairs: &[u32]| pairs.iter().map(|&pair| miss_of_pair[pair as usize]).sum();
        let steps_at = |end| std::array::from_fn(|extra| length_step(opposite, end, extra + 1));
        Self {
            pairs: own.clone(),
            misses: own.iter().map(miss).collect(),
            gains: gains.collect(),
            steps: (0..=opposite.len()).map(steps_at).collect(),
            partners,
        }
    }

    /// The number of sentences.
    pub(super) fn len(&self) -> usize {
        self.pairs.len()
    }

    /// The number of places at which a span opposite can end.
    pub(super) fn ends_opposite(&self) -> usize {
        self.steps.len()
    }

    /// For each paired cue of a sentence: the sentences that hold its partner, and what finding it
    /// in one of mean length gains.
    pub(super) fn partners_of(&self, sentence: usize) -> impl Iterator<Item = (&[u32], f32)> {
        let pairs = self.pairs[sentence].iter().map(|&pair| pair as usize);
        pairs.map(|pair| (&self.partners[pair], self.gains[pair][MEAN_STEP]))
    }

    fn windows(&self, band: &Band) -> Vec<Window> {
        let sentences = (0..self.len()).into_par_iter();
        sentences
            .map(|sentence| self.window(sentence, band))
            .collect()
    }

    /// A sentence's scores against the spans that the band lets it meet. Each starts as if every
    /// partner were missing, and only the few partners nearby are visited.
    fn window(&self, sentence: usize, band: &Band) -> Window {
        let last_row = (sentence + MAX_SIDE).min(self.len());
        let ends = band.row(sentence + 1).start..band.row(last_row).end;
        let mut scores = vec![[self.misses[sentence]; MAX_SIDE]; ends.len()];
        for &pair in &self.pairs[sentence] {
            let (partners, gains) = (&self.partners[pair as usize], &self.gains[pair as usize]);
            let too_early =
                partners.partition_point(|&partner| partner as usize + MAX_SIDE < ends.start);
            for at in too_early..partners.len() {
                let partner = partners[at] as usize;
                if partner >= ends.end {
                    break;
                }
                // A span gains once, from the last of its sentences that has the partner.
                let next = partners.get(at + 1).map_or(ends.end, |&next| next as usize);
                let last_end = (partner + MAX_SIDE).min(next);
                for end in (partner + 1).max(ends.start)..(last_end + 1).min(ends.end) {
                    let spans = scores[end - ends.start].iter_mut().zip(self.steps[end]);
                    let too_short = end - partner - 1;
                    for (extra, (score, step)) in spans.enumerate() {
                        // Adding zero saves a branch, and the remainder a bounds check.
                        let gain = gains[usize::from(step) % STEPS];
                        *score += select_unpredictable(extra < too_short, 0.0, gain);
                    }
                }
            }
        }
        Window {
            first_end: ends.start,
            scores,
        }
    }
}

/// What finding a partner gains in a span of each length, given the share of sentences that have
/// it.
fn gains_by_step(reliability: f32, share: f32) -> [f32; STEPS] {
    const MIN_CHANCE: f32 = 1e-9;
    let odds = reliability / (1.0 - reliability);
    let log_absent = (1.0 - share).ln();
    std::array::from_fn(|step| {
        let sentences = ((step as f32 - MEAN_STEP as f32) / STEPS_PER_DOUBLING).exp2();
        let chance = (-(log_absent * sentences).exp_m1()).max(MIN_CHANCE);
        (odds / chance).ln_1p()
    })
}

/// The rounded length of the `size` sentences before `end`.
fn length_step(document: &Document, end: usize, size: usize) -> u8 {
    let sentences = document.characters(end.saturating_sub(size)..end) / document.mean_characters();
    let step = sentences.log2() * STEPS_PER_DOUBLING + MEAN_STEP as f32;
    step.round().clamp(0.0, STEPS as f32 - 1.0) as u8
}

/// One sentence's scores against the spans opposite, by their end and size.
struct Window {
    first_end: usize,
    scores: Vec<[f32; MAX_SIDE]>,
}

/// The cues' verdict on every bead in a band.
pub(super) struct Evidence([Vec<Window>; 2]);

impl Evidence {
    pub(super) fn new([source, target]: &[Seeker; 2], band: &Band) -> Self {
        Self([source.windows(band), target.windows(&band.transposed())])
    }
}

impl Scorer for Evidence {
    #[inline(always)]
    fn score(&self, end: Cell, shape: [usize; 2]) -> f32 {
        if shape[0] == 0 || shape[1] == 0 {
            return 0.0;
        }
        let mut sum = 0.0;
        for (side, other) in [(0, 1), (1, 0)] {
            for window in &self.0[side][end[side] - shape[side]..end[side]] {
                sum += window.scores[end[other] - window.first_end][shape[other] - 1];
            }
        }
        WEIGHT * sum
    }
}
