//! Scored candidates for entries.

use lexometry_alignment::sides::{SOURCE, TARGET, both};
use lexometry_language::{fold, is_han};
use rayon::prelude::*;

use super::matches::{Matches, units};

use crate::evidence::{Parallel, TermPair, Units, log_likelihood};

/// A link that is under this share of both its ends' links is taken for an error of alignment.
const MIN_SHARE: f64 = 0.02;
/// Commands and names are copied into translations, but a real translation is of more use.
const COPY_WEIGHT: f64 = 0.25;

/// The share of its score that a compound passes on to its part, if it is at most so many times as
/// frequent.
const COMPOUND_WEIGHT: f64 = 0.5;
const MAX_COMPOUND_RATIO: usize = 4;

pub(super) struct Candidate {
    pub texts: [String; 2],
    /// The pairs in which the two translate each other.
    pub pairs: Vec<usize>,
    pub score: f64,
    pub has_content: bool,
}

impl From<TermPair> for Candidate {
    fn from(
        TermPair {
            texts,
            pairs,
            score,
            ..
        }: TermPair,
    ) -> Self {
        Self {
            texts,
            pairs,
            score,
            has_content: true,
        }
    }
}

/// A match in one pair.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Sighting {
    /// The numbers of its two texts.
    ids: [u32; 2],
    pair: usize,
    has_content: bool,
}

/// Each match once a pair, with equal matches together, and the texts as they are shown.
struct Sightings {
    all: Vec<Sighting>,
    units: [Units; 2],
}

impl Sightings {
    fn new(parallel: &Parallel, matches: &Matches) -> Self {
        let mut units = units(parallel, matches);
        for (side, units) in parallel.sides.iter().zip(&mut units) {
            side.respell_phrases(units);
        }
        let [sources, targets] = &units;
        let mut all = Vec::new();
        for pair in 0..parallel.len() {
            for (source, target) in sources.rows[pair].iter().zip(&targets.rows[pair]) {
                let has_content = parallel.sides[SOURCE].has_content(source.span);
                all.push(Sighting {
                    ids: [source.id, target.id],
                    pair,
                    has_content,
                });
            }
        }
        all.par_sort_unstable();
        all.dedup_by_key(|sighting| (sighting.ids, sighting.pair));
        Self { all, units }
    }

    fn by_source(&self) -> impl Iterator<Item = &[Sighting]> {
        self.all.chunk_by(|a, b| a.ids[SOURCE] == b.ids[SOURCE])
    }

    /// How many each text of one side has.
    fn totals(&self, side: usize) -> Vec<usize> {
        let mut totals = vec![0; self.units[side].texts.len()];
        for sighting in &self.all {
            totals[sighting.ids[side] as usize] += 1;
        }
        totals
    }

    fn texts(&self, sighting: &Sighting) -> [&str; 2] {
        [SOURCE, TARGET].map(|side| self.units[side].text(sighting.ids[side]))
    }

    /// The candidate that the sightings of the `same` match make.
    fn candidate(&self, same: &[Sighting], score: f64) -> Candidate {
        Candidate {
            texts: self.texts(&same[0]).map(str::to_owned),
            pairs: same.iter().map(|sighting| sighting.pair).collect(),
            score,
            has_content: same[0].has_content,
        }
    }
}

fn by_match(sightings: &[Sighting]) -> impl Iterator<Item = &[Sighting]> {
    sightings.chunk_by(|a, b| a.ids == b.ids)
}

/// Counts each match once a pair, and scores it by its share of its source's matches.
pub(super) fn by_share(
    parallel: &Parallel,
    matches: &Matches,
    min_frequency: usize,
) -> Vec<Candidate> {
    let sightings = Sightings::new(parallel, matches);
    let mut candidates = Vec::new();
    for of_source in sightings.by_source() {
        for same in by_match(of_source).filter(|same| same.len() >= min_frequency) {
            let share = same.len() as f64 / of_source.len() as f64;
            candidates.push(sightings.candidate(same, share));
        }
    }
    candidates
}

/// Counts each match once a pair, and scores it by G² in the table of all matches.
pub(super) fn by_log_likelihood(
    parallel: &Parallel,
    matches: &Matches,
    min_frequency: usize,
) -> Vec<Candidate> {
    let sightings = Sightings::new(parallel, matches);
    let totals = both(|side| sightings.totals(side));
    let weigh = |same: &[Sighting]| {
        let totals = [SOURCE, TARGET].map(|side| totals[side][same[0].ids[side] as usize]);
        let texts = sightings.texts(&same[0]);
        let is_copy = fold(texts[SOURCE]) == fold(texts[TARGET]);
        let weight = if is_copy { COPY_WEIGHT } else { 1.0 };
        let is_usual = same.len() as f64 >= MIN_SHARE * totals[SOURCE].min(totals[TARGET]) as f64;
        Weighed {
            texts,
            count: same.len(),
            score: weight * log_likelihood(same.len(), totals, sightings.all.len()),
            is_entry: is_usual && same.len() >= min_frequency,
        }
    };
    let mut candidates = Vec::new();
    for of_source in sightings.by_source() {
        let rivals: Vec<_> = by_match(of_source).map(weigh).collect();
        for (same, it) in by_match(of_source)
            .zip(&rivals)
            .filter(|(_, it)| it.is_entry)
        {
            let compounds = rivals.iter().filter(|rival| it.is_part_of(rival));
            let gained = COMPOUND_WEIGHT * compounds.map(|it| it.score).sum::<f64>();
            candidates.push(sightings.candidate(same, it.score + gained));
        }
    }
    candidates
}

/// A match over all its pairs.
struct Weighed<'a> {
    texts: [&'a str; 2],
    count: usize,
    score: f64,
    is_entry: bool,
}

impl Weighed<'_> {
    /// Whether another translation of the same source is this one with more Chinese characters, as
    /// 山上 is 山. A segmenter makes one word of those, though the rest translates something else.
    fn is_part_of(&self, rival: &Self) -> bool {
        let (own, other) = (self.texts[TARGET], rival.texts[TARGET]);
        other.len() > own.len()
            && self.count * MAX_COMPOUND_RATIO >= rival.count
            && other.contains(own)
            && other.chars().all(is_han)
    }
}
