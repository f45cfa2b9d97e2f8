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
pub(super) use paths::parted;
pub use result::{DocumentPair, DocumentPairs};

use super::batch::{Batch, Matches, Part};
use super::side::Side;
use super::vectors::SentenceVectors;
use crate::{Result, linking::winners};

const MAX_ROUNDS: usize = 6;
/// Once this share of the proposed pairs is aligned, the others have little to teach them.
const MOST: f64 = 0.75;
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
    let candidates = profiles.candidates(&[]);
    let mut pairing = Pairing {
        sides,
        batch,
        proposer: Proposer::new(sides, &candidates),
        paired: Vec::new(),
        learned: Vec::new(),
    };
    pairing.by_cues(&profiles, candidates)?;
    if let Some(vectors) = vectors {
        pairing.by_meaning(vectors)?;
    }
    Ok(pairing.paired)
}

/// The pairs so far.
struct Pairing<'a> {
    sides: &'a [Side; 2],
    batch: &'a Batch<'a>,
    proposer: Proposer,
    /// In the order of their files.
    paired: Vec<Paired>,
    /// The cue pairs that they have taught.
    learned: Vec<[u32; 2]>,
}

impl Pairing<'_> {
    /// Proposes and tests pairs, until no new one is proposed.
    fn by_cues(&mut self, profiles: &Profiles, mut candidates: Vec<Candidate>) -> Result<()> {
        for _ in 0..MAX_ROUNDS {
            let mut proposed = self.proposer.propose(&self.paired, &candidates);
            self.paired
                .retain(|it| proposed.binary_search(&it.files).is_ok());
            if self.paired.len() == proposed.len() {
                break;
            }
            let learns_anew = (self.paired.len() as f64) < MOST * proposed.len() as f64;
            if learns_anew {
                self.paired.clear();
                self.learned.clear();
            }
            proposed.retain(|files| {
                self.paired
                    .binary_search_by_key(files, |it| it.files)
                    .is_err()
            });
            let cue_pairs = self.test(proposed, None)?;
            if learns_anew {
                candidates = profiles.candidates(&cue_pairs);
                self.learned = cue_pairs;
            }
        }
        Ok(())
    }

    /// Lets an encoder pair the files that are in doubt, and aligns all pairs again with it.
    fn by_meaning(&mut self, vectors: &SentenceVectors) -> Result<()> {
        let is_sure = |it: &Paired| {
            self.proposer.is_named(&it.files) || it.matches.evidence >= AMPLE_EVIDENCE
        };
        let mut proposed = Vec::from_iter(self.paired.drain(..).filter(is_sure).map(|it| it.files));
        let doubtful = left_over(self.sides, &proposed);
        proposed.extend(likeness::pair(&doubtful, self.sides, self.batch, vectors)?);
        proposed.sort_unstable();
        self.test(proposed, Some(vectors))?;
        Ok(())
    }

    /// Aligns further pairs, and keeps those that pass. Gives the cue pairs that they teach.
    fn test(
        &mut self,
        proposed: Vec<Files>,
        vectors: Option<&SentenceVectors>,
    ) -> Result<Vec<[u32; 2]>> {
        let parts = Vec::from_iter(proposed.iter().map(|&files| part(self.sides, files)));
        let aligned = self.batch.align(&parts, Some(&self.learned), vectors)?;
        let found = proposed.into_iter().zip(aligned.parts);
        self.paired
            .extend(found.map(|(files, matches)| Paired { files, matches }));
        self.proposer.review(&mut self.paired);
        self.paired.sort_by_key(|it| it.files);
        Ok(aligned.cue_pairs)
    }
}

/// The files of each side that have sentences, and are in no pair.
fn left_over(sides: &[Side; 2], pairs: &[Files]) -> [Vec<usize>; 2] {
    [0, 1].map(|side| {
        let files = &sides[side].files;
        let taken = HashSet::from_iter(pairs.iter().map(|it| it[side]));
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
