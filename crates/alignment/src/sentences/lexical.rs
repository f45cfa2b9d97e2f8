//! Scoring beads by cues that translate each other, after Wu (1994).
//!
//! In a translation, a cue's partner turns up with the cue's *reliability* `p`, or else by
//! chance, with a probability `q` that grows with the length of the span. So a missing partner
//! adds the log-likelihood ratio `ln(1 − p)`, and finding it gains `ln(1 + p / ((1 − p) q))` more.

use lexometry_association::Measure;
use lexometry_association::Tally;
use rayon::prelude::*;

use super::Bead;
use super::band::{Band, Cell};
use super::document::Document;
use super::search::{MAX_SIDE, Scorer};
use crate::cooccurrence::{Associated, Cooccurrence, set};
use crate::rows::Rows;

/// Span lengths are rounded to this many steps, centred on the mean sentence.
const STEPS: usize = 32;
const STEPS_PER_DOUBLING: f32 = 4.0;

/// Cues are not independent, and each match is counted from both sides, so their sum is scaled.
const WEIGHT: f32 = 0.4;
/// How many beads the guess at a pair's reliability counts as, and the guess for a given pair.
const PRIOR_BEADS: f32 = 2.0;
const GIVEN_RELIABILITY: f32 = 0.7;
const MAX_RELIABILITY: f32 = 0.9;

/// A source cue and a target cue that translate each other.
pub(super) struct CuePair {
    cues: [u32; 2],
    /// For each side, how likely its cue is to be translated by the other.
    reliability: [f32; 2],
}

/// Pairs cues one to one: those that are `given`, and those that go together in `beads`.
pub(super) fn pair_cues(
    given: &[[u32; 2]],
    beads: &[&Bead],
    documents: &[Document; 2],
    cues: usize,
) -> Vec<CuePair> {
    /// The G² from which a pair is believed.
    const MIN_SCORE: f32 = 14.0;
    /// Beads with more characters on a side say little about any one cue, and are slow to count.
    const MAX_CHARACTERS: f32 = 3000.0;
    let sides = |bead: &Bead| [bead.source.clone(), bead.target.clone()];
    let is_short = |bead: &&&Bead| {
        documents
            .iter()
            .zip(sides(bead))
            .all(|(it, side)| it.characters(side) < MAX_CHARACTERS)
    };
    let sets = |side: usize| {
        let cues = |bead: &&Bead| {
            set(sides(bead)[side]
                .clone()
                .flat_map(|it| documents[side].cues[it].iter().copied()))
        };
        beads.iter().filter(is_short).map(cues).collect()
    };
    let counts = Cooccurrence::new(rayon::join(|| sets(0), || sets(1)).into(), [cues; 2]);
    let totals = documents.each_ref().map(|document| {
        let mut totals = vec![0.0f32; cues];
        document
            .cues
            .items()
            .iter()
            .for_each(|&cue| totals[cue as usize] += 1.0);
        totals
    });
    let total = |side: usize, cues: [u32; 2]| totals[side][cues[side] as usize];

    let mut candidates = counts.associated(Measure::LogLikelihood, f64::from(MIN_SCORE));
    let present = given
        .iter()
        .filter(|&&cues| total(0, cues) * total(1, cues) > 0.0);
    // Of a word's several given translations, the one that is about as frequent comes first.
    let balance = |cues| total(0, cues).min(total(1, cues)) / total(0, cues).max(total(1, cues));
    candidates.extend(present.map(|&items| Associated {
        items,
        score: MIN_SCORE + balance(items),
    }));
    candidates.sort_by(|a, b| b.score.total_cmp(&a.score));

    let mut taken = [vec![false; cues], vec![false; cues]];
    let linked = candidates.into_iter().filter(|Associated { items, .. }| {
        let is_free = (0..2).all(|side| !taken[side][items[side] as usize]);
        (0..2).for_each(|side| taken[side][items[side] as usize] |= is_free);
        is_free
    });
    let pairs = linked.map(|Associated { items: cues, .. }| {
        let (joint, is_given) = (
            counts.joint(cues) as f32,
            given.binary_search(&cues).is_ok(),
        );
        let reliability = [0, 1].map(|side| {
            let frequency = counts.frequency(side, cues[side]) as f32;
            // A learned pair must not vouch for the very bead that it was learned from.
            let head_start = if is_given {
                PRIOR_BEADS
                    * GIVEN_RELIABILITY
                    * (total(1 - side, cues) / total(side, cues)).min(1.0)
            } else {
                -1.0
            };
            let found = (joint + head_start) / (frequency + PRIOR_BEADS);
            let chance = total(1 - side, cues) / (documents[1 - side].len() as f32 + 1.0);
            ((found - chance) / (1.0 - chance)).clamp(0.0, MAX_RELIABILITY)
        });
        CuePair { cues, reliability }
    });
    pairs.collect()
}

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
    pub(super) fn both(pairs: &[CuePair], documents: &[Document; 2], cues: usize) -> [Self; 2] {
        let held = |side: usize| -> Rows<u32> {
            let pairs_of = Rows::inverted(pairs.iter().map(|pair| [pair.cues[side]]), cues);
            let sentences = documents[side].cues.iter();
            sentences
                .map(|cues| {
                    cues.iter()
                        .flat_map(|&cue| pairs_of[cue as usize].iter().copied())
                })
                .collect()
        };
        let held: [_; 2] = rayon::join(|| held(0), || held(1)).into();
        let seeker = |side: usize| {
            let other = &documents[1 - side];
            let partners = Rows::inverted(
                held[1 - side].iter().map(|pairs| pairs.iter().copied()),
                pairs.len(),
            );
            let gains = pairs.iter().zip(partners.iter()).map(|(pair, partners)| {
                let odds = pair.reliability[side] / (1.0 - pair.reliability[side]);
                let absent = (1.0 - partners.len() as f32 / (other.len() as f32 + 1.0)).ln();
                std::array::from_fn(|step| {
                    let sentences =
                        ((step as f32 - STEPS as f32 / 2.0) / STEPS_PER_DOUBLING).exp2();
                    (odds / -(absent * sentences).exp_m1().min(-1e-9)).ln_1p()
                })
            });
            let misses: Vec<f32> = pairs
                .iter()
                .map(|pair| (1.0 - pair.reliability[side]).ln())
                .collect();
            let step = |end: usize, size: usize| {
                let sentences =
                    other.characters(end.saturating_sub(size)..end) / other.mean_characters();
                (sentences.log2() * STEPS_PER_DOUBLING + STEPS as f32 / 2.0)
                    .round()
                    .clamp(0.0, STEPS as f32 - 1.0) as u8
            };
            Self {
                misses: held[side]
                    .iter()
                    .map(|pairs| pairs.iter().map(|&pair| misses[pair as usize]).sum())
                    .collect(),
                gains: gains.collect(),
                steps: (0..=other.len())
                    .map(|end| std::array::from_fn(|size| step(end, size + 1)))
                    .collect(),
                pairs: held[side].clone(),
                partners,
            }
        };
        rayon::join(|| seeker(0), || seeker(1)).into()
    }

    /// The longest ascending chain of sentence pairs that rare cues tie together, wherever in the
    /// documents they are. This is what finds the way past a missing chapter.
    pub(super) fn anchors(&self) -> Vec<Cell> {
        /// How much likelier a tie must be than chance finding one anywhere.
        const MIN_ODDS: f32 = 7.5;
        const MAX_PARTNERS: usize = 100;
        let opposite = self.steps.len();
        let min_gain = (MIN_ODDS * opposite as f32).ln();
        let best_match = |tally: &mut Tally<f32>, sentence: usize| {
            for pair in self.pairs[sentence].iter().map(|&pair| pair as usize) {
                let (partners, gain) = (&self.partners[pair], self.gains[pair][STEPS / 2]);
                if partners.len() <= MAX_PARTNERS && gain > 0.0 {
                    partners
                        .iter()
                        .for_each(|&partner| tally.add(partner, gain));
                }
            }
            let (partner, gain) = tally
                .take()
                .into_iter()
                .max_by(|a, b| a.1.total_cmp(&b.1))?;
            (gain >= min_gain).then_some([sentence, partner as usize])
        };
        let matches = (0..self.pairs.len())
            .into_par_iter()
            .map_init(|| Tally::new(opposite), best_match);
        longest_chain(&matches.flatten().collect::<Vec<_>>())
    }

    /// Each sentence's scores against the spans that the band lets it meet.
    fn evidence(&self, band: &Band) -> Vec<Window> {
        let window = |sentence: usize| {
            let ends = band.row(sentence + 1).start
                ..band.row((sentence + MAX_SIDE).min(self.pairs.len())).end;
            let mut scores = vec![[self.misses[sentence]; MAX_SIDE]; ends.len()];
            for pair in self.pairs[sentence].iter().map(|&pair| pair as usize) {
                let partners = &self.partners[pair];
                let first =
                    partners.partition_point(|&partner| partner as usize + MAX_SIDE < ends.start);
                for (at, &partner) in partners
                    .iter()
                    .enumerate()
                    .skip(first)
                    .take_while(|it| (*it.1 as usize) < ends.end)
                {
                    // The spans in which this is the last sentence with the partner.
                    let (partner, next) = (
                        partner as usize,
                        partners.get(at + 1).map_or(ends.end, |&next| next as usize),
                    );
                    for end in (partner + 1).max(ends.start)
                        ..((partner + MAX_SIDE).min(next) + 1).min(ends.end)
                    {
                        let spans = scores[end - ends.start].iter_mut().zip(self.steps[end]);
                        for (score, step) in spans.skip(end - partner - 1) {
                            *score += self.gains[pair][usize::from(step) % STEPS];
                        }
                    }
                }
            }
            Window {
                first_end: ends.start,
                scores,
            }
        };
        (0..self.pairs.len()).into_par_iter().map(window).collect()
    }
}

/// The longest subsequence of cells, given by row, whose columns ascend too.
fn longest_chain(cells: &[Cell]) -> Vec<Cell> {
    let (mut tails, mut previous) = (Vec::<usize>::new(), Vec::new());
    for (at, cell) in cells.iter().enumerate() {
        let len = tails.partition_point(|&tail| cells[tail][1] < cell[1]);
        previous.push(len.checked_sub(1).map(|before| tails[before]));
        match tails.get_mut(len) {
            Some(tail) => *tail = at,
            None => tails.push(at),
        }
    }
    let mut chain: Vec<Cell> = std::iter::successors(tails.last().copied(), |&at| previous[at])
        .map(|at| cells[at])
        .collect();
    chain.reverse();
    chain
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
        Self([source.evidence(band), target.evidence(&band.transposed())])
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
