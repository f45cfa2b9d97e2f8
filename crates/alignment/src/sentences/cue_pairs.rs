//! Learning which cues translate each other, and how reliably.

use lexometry_association::Measure;

use super::Bead;
use super::document::Document;
use crate::cooccurrence::{Associated, Cooccurrence, PairItems};
use crate::linking::winners;
use crate::sides::{SOURCE, TARGET, both};

/// The G² from which a pair is believed.
const MIN_SCORE: f32 = 14.0;
/// Beads with more characters on a side say little about any one cue, and are slow to count.
const MAX_CHARACTERS: f32 = 3000.0;
/// How many beads the guess at a pair's reliability counts as, and the guess for a given pair.
const PRIOR_BEADS: f32 = 2.0;
const GIVEN_RELIABILITY: f32 = 0.7;
const MAX_RELIABILITY: f32 = 0.9;

/// A source cue and a target cue that translate each other.
pub(super) struct CuePair {
    pub(super) cues: [u32; 2],
    /// For each side, how likely its cue is to be translated by the other.
    pub(super) reliability: [f32; 2],
}

/// Pairs cues one to one: those that are `given`, which are sorted, and those that go together in
/// `beads`.
pub(super) fn pair_cues(
    given: &[[u32; 2]],
    beads: &[&Bead],
    documents: &[Document; 2],
    cue_count: usize,
) -> Vec<CuePair> {
    let counts = Counts::new(beads, documents, cue_count);
    let mut candidates = counts
        .in_beads
        .associated(Measure::LogLikelihood, MIN_SCORE.into());
    for &items in given {
        let [sources, targets] = counts.sentences_with(items);
        if sources > 0.0 && targets > 0.0 {
            // Of a word's several given translations, the one about as frequent comes first.
            let balance = sources.min(targets) / sources.max(targets);
            candidates.push(Associated {
                items,
                score: MIN_SCORE + balance,
            });
        }
    }
    candidates.sort_by(|a, b| b.score.total_cmp(&a.score));

    let best_first = candidates
        .iter()
        .map(|pair| pair.items.map(|cue| cue as usize));
    let cue_pair = |cues: [usize; 2]| {
        let cues = cues.map(|cue| cue as u32);
        let reliability = counts.reliability(cues, given.binary_search(&cues).is_ok());
        CuePair { cues, reliability }
    };
    winners([cue_count; 2], best_first)
        .into_iter()
        .map(cue_pair)
        .collect()
}

/// How often cues occur.
struct Counts<'a> {
    documents: &'a [Document; 2],
    in_beads: Cooccurrence,
    /// How many sentences of each whole document hold each cue.
    in_sentences: [Vec<f32>; 2],
}

impl<'a> Counts<'a> {
    fn new(beads: &[&Bead], documents: &'a [Document; 2], cue_count: usize) -> Self {
        let is_short = |bead: &&&Bead| {
            documents[SOURCE].characters(bead.source.clone()) < MAX_CHARACTERS
                && documents[TARGET].characters(bead.target.clone()) < MAX_CHARACTERS
        };
        let in_beads = Cooccurrence::new(both(|side| {
            let cues_of = |bead: &&Bead| {
                let sentences = bead.side(side);
                sentences.flat_map(move |sentence| documents[side].cues[sentence].iter().copied())
            };
            PairItems::once_a_pair(beads.iter().filter(is_short).map(cues_of), cue_count)
        }));
        let in_sentences = documents.each_ref().map(|document| {
            let mut totals = vec![0.0; cue_count];
            for &cue in document.cues.items() {
                totals[cue as usize] += 1.0;
            }
            totals
        });
        Self {
            documents,
            in_beads,
            in_sentences,
        }
    }

    fn sentences_with(&self, cues: [u32; 2]) -> [f32; 2] {
        [SOURCE, TARGET].map(|side| self.in_sentences[side][cues[side] as usize])
    }

    /// For each side, how often its cue has the other opposite it, beyond what chance explains.
    fn reliability(&self, cues: [u32; 2], is_given: bool) -> [f32; 2] {
        let joint = self.in_beads.shared_pairs(cues).count() as f32;
        let sentences = self.sentences_with(cues);
        [SOURCE, TARGET].map(|side| {
            let other = 1 - side;
            let head_start = if is_given {
                PRIOR_BEADS * GIVEN_RELIABILITY * (sentences[other] / sentences[side]).min(1.0)
            } else {
                // A learned pair must not vouch for the very bead that it was learned from.
                -1.0
            };
            let frequency = self.in_beads.frequency(side, cues[side]) as f32;
            let found = (joint + head_start) / (frequency + PRIOR_BEADS);
            let chance = sentences[other] / (self.documents[other].len() as f32 + 1.0);
            ((found - chance) / (1.0 - chance)).clamp(0.0, MAX_RELIABILITY)
        })
    }
}
