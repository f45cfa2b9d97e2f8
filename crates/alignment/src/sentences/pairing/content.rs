//! Files that share rare cues: the cosine of their tf-idf vectors, with each target cue standing
//! for the source cue that it translates.

use lexometry_base::{Rows, Tally};
use rayon::prelude::*;

use super::Files;
use crate::sentences::{batch::Batch, side::Side};

/// A cue in more target files than this is not counted, which keeps the time linear.
const MAX_HOLDERS: usize = 500;
/// The most candidates of one source file.
const MAX_CANDIDATES: usize = 10;
/// A candidate is at least this share as good as the best of either of its files.
const MIN_SHARE_OF_BEST: f32 = 0.6;
/// A clear candidate is so many times as good as any rival, and has so many cues in common.
const CLEAR_LEAD: f32 = 1.5;
const CLEAR_CUES: usize = 5;

/// Two files that may translate each other.
pub(super) struct Candidate {
    pub(super) files: Files,
    likeness: f32,
    shared_cues: usize,
    pub(super) is_clear: bool,
}

/// The cues of every file, each with the number of sentences that hold it.
pub(super) struct Profiles {
    counts: [Rows<(u32, f32)>; 2],
    /// The logarithm of each file's number of sentences.
    sizes: [Vec<f32>; 2],
    cues: usize,
}

impl Profiles {
    pub(super) fn new(sides: &[Side; 2], batch: &Batch) -> Self {
        let mut tally = Tally::new(batch.cues);
        let counts = [0, 1].map(|side| {
            let profiles = sides[side].files.iter().map(|file| {
                for sentence in file.sentences.clone() {
                    batch.documents[side].cues[sentence]
                        .iter()
                        .for_each(|&cue| tally.add(cue, 1.0));
                }
                tally.take()
            });
            profiles.collect()
        });
        let sizes = sides.each_ref().map(|side| {
            side.files
                .iter()
                .map(|file| (file.sentences.len() as f32).ln_1p())
                .collect()
        });
        Self {
            counts,
            sizes,
            cues: batch.cues,
        }
    }

    /// The likeliest pairs of files, best first, given which cues translate each other.
    pub(super) fn candidates(&self, cue_pairs: &[[u32; 2]]) -> Vec<Candidate> {
        let [sources, targets] = self.vectors(cue_pairs);
        let entries = (0..).zip(targets.iter()).flat_map(|(file, vector)| {
            vector
                .iter()
                .map(move |&(cue, weight)| (cue, (file, weight)))
        });
        let holders = Rows::grouped(self.cues, entries);
        let tallies = || (Tally::new(targets.len()), Tally::new(targets.len()));
        let of_source = |(products, shared): &mut (Tally<f32>, Tally<usize>), source: usize| {
            for &(cue, weight) in &sources[source] {
                for &(target, other) in &holders[cue as usize] {
                    products.add(target, weight * other);
                    shared.add(target, 1);
                }
            }
            let mut found = Vec::from_iter(products.iter().map(|(target, cosine)| {
                self.candidate([source, target as usize], cosine, shared.get(target))
            }));
            products.clear();
            shared.clear();
            found.sort_by(|a, b| b.likeness.total_cmp(&a.likeness));
            found.truncate(MAX_CANDIDATES);
            found
        };
        let found = (0..sources.len())
            .into_par_iter()
            .map_init(tallies, of_source);
        ranked(found.flatten().collect(), [sources.len(), targets.len()])
    }

    /// Files of unlike sizes are less alike.
    fn candidate(&self, files: Files, cosine: f32, shared_cues: usize) -> Candidate {
        let imbalance = (self.sizes[0][files[0]] - self.sizes[1][files[1]]).abs();
        Candidate {
            files,
            likeness: cosine * (-imbalance / 2.0).exp(),
            shared_cues,
            is_clear: false,
        }
    }

    /// Unit vectors over the cues that both sides have.
    fn vectors(&self, cue_pairs: &[[u32; 2]]) -> [Rows<(u32, f32)>; 2] {
        let counts = [self.counts[0].clone(), self.translated_targets(cue_pairs)];
        let mut holders = vec![[0_usize; 2]; self.cues];
        for side in [0, 1] {
            counts[side]
                .items()
                .iter()
                .for_each(|&(cue, _)| holders[cue as usize][side] += 1);
        }
        let files = (counts[0].len() + counts[1].len() + 1) as f32;
        let weighed = |&(cue, count): &(u32, f32)| {
            let [sources, targets] = holders[cue as usize];
            let (fewer, more) = (sources.min(targets) as f32, sources.max(targets) as f32);
            // A cue that is far commoner on one side is a word of that language.
            let rarity = (files / (2.0 * more)).ln() * (fewer / more).sqrt();
            (rarity > 0.0 && targets <= MAX_HOLDERS).then(|| (cue, (1.0 + count.ln()) * rarity))
        };
        counts.map(|side| {
            let unit_vector = |profile: &[(u32, f32)]| {
                let vector: Vec<_> = profile.iter().filter_map(weighed).collect();
                let norm = vector.iter().map(|(_, it)| it * it).sum::<f32>().sqrt();
                vector
                    .into_iter()
                    .map(move |(cue, weight)| (cue, weight / norm))
            };
            side.iter().map(unit_vector).collect()
        })
    }

    fn translated_targets(&self, cue_pairs: &[[u32; 2]]) -> Rows<(u32, f32)> {
        let mut as_source: Vec<u32> = (0..self.cues as u32).collect();
        for &[source, target] in cue_pairs.iter().filter(|[source, target]| source != target) {
            as_source[target as usize] = source;
        }
        let mut tally = Tally::new(self.cues);
        let profiles = self.counts[1].iter().map(|profile| {
            profile
                .iter()
                .for_each(|&(cue, count)| tally.add(as_source[cue as usize], count));
            tally.take()
        });
        profiles.collect()
    }
}

/// Sorts candidates, drops those far behind a rival, and marks those far ahead of all.
fn ranked(mut candidates: Vec<Candidate>, counts: [usize; 2]) -> Vec<Candidate> {
    candidates.sort_by(|a, b| b.likeness.total_cmp(&a.likeness));
    let mut best_two = counts.map(|files| vec![[0.0; 2]; files]);
    for candidate in &candidates {
        for side in [0, 1] {
            let mut free = best_two[side][candidate.files[side]].iter_mut();
            if let Some(place) = free.find(|likeness| **likeness == 0.0) {
                *place = candidate.likeness;
            }
        }
    }
    candidates.retain_mut(|it| {
        let top = |rank: usize| {
            f32::max(
                best_two[0][it.files[0]][rank],
                best_two[1][it.files[1]][rank],
            )
        };
        it.is_clear = it.shared_cues >= CLEAR_CUES && it.likeness >= CLEAR_LEAD * top(1);
        it.likeness >= MIN_SHARE_OF_BEST * top(0)
    });
    candidates
}
