//! Which file translates which.
//!
//! Paths and shared cues propose pairs, and aligning their sentences tests them. The cue pairs
//! learned from that propose again, so texts with no word in common are paired too. An encoder
//! proposes pairs among the files that this leaves in doubt.

mod content;
mod likeness;
mod paths;
mod result;

use content::{Candidate, Profiles};
use foldhash::{HashMap, HashSet};
pub use result::{DocumentPair, DocumentPairs};

use super::batch::{Batch, Matches, Part};
use super::side::Side;
use super::vectors::SentenceVectors;
use crate::{Result, linking::winners};

const MAX_ROUNDS: usize = 6;
/// The share of matched text below which a pair is not believed.
const MIN_SHARE: f32 = 0.5;
/// The evidence that a pair needs if its paths say nothing. A few sentences may fit by chance.
const MIN_EVIDENCE: f32 = 3.5;

/// With this much evidence, a pair needs no second opinion.
const AMPLE_EVIDENCE: f32 = 30.0;

/// The numbers of a source file and a target file.
type Files = [usize; 2];

/// Two files and their aligned sentences.
pub(super) struct Paired {
    pub(super) files: Files,
    pub(super) matches: Matches,
}

/// The pairs, in the order of their sources.
pub(super) fn pair_files(
    sides: &[Side; 2],
    batch: &Batch,
    vectors: Option<&SentenceVectors>,
) -> Result<Vec<Paired>> {
    let profiles = Profiles::new(sides, batch);
    let mut candidates = profiles.candidates(&[]);
    let mut proposer = Proposer::new(sides, &candidates);
    let (mut paired, mut learned) = (Vec::<Paired>::new(), Vec::new());
    for _ in 0..MAX_ROUNDS {
        let mut proposed = proposer.propose(&paired, &candidates);
        paired.retain(|it| proposed.binary_search(&it.files).is_ok());
        if paired.len() == proposed.len() {
            break;
        }
        // A few further pairs have little to teach the others.
        let learns_anew = 4 * paired.len() < 3 * proposed.len();
        if learns_anew {
            paired.clear();
            learned.clear();
        }
        proposed.retain(|files| paired.binary_search_by_key(files, |it| it.files).is_err());
        let parts: Vec<_> = proposed.iter().map(|&files| part(sides, files)).collect();
        let aligned = batch.align(&parts, Some(&learned), None)?;
        if learns_anew {
            learned = aligned.cue_pairs;
            candidates = profiles.candidates(&learned);
        }
        let found = proposed.into_iter().zip(aligned.parts);
        paired.extend(found.map(|(files, matches)| Paired { files, matches }));
        proposer.review(&mut paired);
        paired.sort_by_key(|it| it.files);
    }
    let Some(vectors) = vectors else {
        return Ok(paired);
    };
    paired.retain(|it| proposer.is_named(&it.files) || it.matches.evidence >= AMPLE_EVIDENCE);
    let mut proposed = Vec::from_iter(paired.iter().map(|it| it.files));
    proposed.extend(likeness::pair(
        &left_over(sides, &proposed),
        sides,
        batch,
        vectors,
    )?);
    proposed.sort_unstable();
    let parts: Vec<_> = proposed.iter().map(|&files| part(sides, files)).collect();
    let found = proposed
        .into_iter()
        .zip(batch.align(&parts, Some(&learned), Some(vectors))?.parts);
    let mut paired = found
        .map(|(files, matches)| Paired { files, matches })
        .collect();
    proposer.review(&mut paired);
    Ok(paired)
}

/// The files of each side that have sentences, and are in no pair.
fn left_over(sides: &[Side; 2], pairs: &[Files]) -> [Vec<usize>; 2] {
    [0, 1].map(|side| {
        let (files, taken) = (
            &sides[side].files,
            HashSet::from_iter(pairs.iter().map(|it| it[side])),
        );
        (0..files.len())
            .filter(|file| !taken.contains(file) && !files[*file].sentences.is_empty())
            .collect()
    })
}

pub(super) fn part(sides: &[Side; 2], files: Files) -> Part {
    [0, 1].map(|side| sides[side].files[files[side]].sentences.clone())
}

struct Proposer {
    counts: [usize; 2],
    /// The pairs that paths suggest, sorted.
    by_path: Vec<Files>,
    /// How often each pair's sentences have failed to align.
    failures: HashMap<Files, usize>,
}

impl Proposer {
    /// Paths are ignored if the content mostly contradicts them, as when each side numbers its
    /// files in its own way.
    fn new(sides: &[Side; 2], candidates: &[Candidate]) -> Self {
        let mut by_path = paths::pair(sides);
        let named = [0, 1].map(|side| HashSet::from_iter(by_path.iter().map(|it| it[side])));
        let is_named = |it: &&Candidate| (0..2).any(|side| named[side].contains(&it.files[side]));
        let clear = candidates.iter().filter(|it| it.is_clear).filter(is_named);
        let agreeing = clear
            .clone()
            .filter(|it| by_path.binary_search(&it.files).is_ok());
        if 2 * agreeing.count() < clear.count() {
            by_path.clear();
        }
        Self {
            counts: sides.each_ref().map(|side| side.files.len()),
            by_path,
            failures: HashMap::default(),
        }
    }

    fn is_named(&self, files: &Files) -> bool {
        self.by_path.binary_search(files).is_ok()
    }

    /// Drops the pairs that did not align, unless their paths pair them and paths have mostly been
    /// right.
    fn review(&mut self, paired: &mut Vec<Paired>) {
        let is_sound = |it: &Paired, is_named: bool| {
            it.matches.share >= MIN_SHARE && (is_named || it.matches.evidence >= MIN_EVIDENCE)
        };
        let (mut sound_named, mut sound_unnamed) = (0, 0);
        for pair in paired.iter() {
            let is_named = self.is_named(&pair.files);
            match (is_sound(pair, is_named), is_named) {
                (true, true) => sound_named += 1,
                (true, false) => sound_unnamed += 1,
                (false, _) => *self.failures.entry(pair.files).or_default() += 1,
            }
        }
        if sound_named < sound_unnamed && 2 * sound_named < self.by_path.len() {
            self.by_path.clear();
        }
        paired.retain(|it| self.is_named(&it.files) || is_sound(it, false));
    }

    /// One-to-one pairs, sorted. Paths come first, then clear likeness, then the pairs that aligned
    /// well, and then the likest files.
    fn propose(&self, paired: &[Paired], candidates: &[Candidate]) -> Vec<Files> {
        let failures = |files: &Files| self.failures.get(files).copied().unwrap_or(0);
        let has_not_failed = |files: &Files| failures(files) == 0;
        let named = self.by_path.iter().copied();
        // What has been learned since may save a clear pair that failed once.
        let clear = candidates
            .iter()
            .filter(|it| it.is_clear && failures(&it.files) < 2);
        let sound = paired.iter().filter(|it| it.matches.share >= MIN_SHARE);
        let best_first = (named.clone().filter(has_not_failed))
            .chain(clear.map(|it| it.files))
            .chain(sound.map(|it| it.files))
            .chain(candidates.iter().map(|it| it.files).filter(has_not_failed))
            // Files of one name belong together if nothing else claims them.
            .chain(named);
        let mut pairs = winners(self.counts, best_first);
        pairs.sort_unstable();
        pairs
    }
}
