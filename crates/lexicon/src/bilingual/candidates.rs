//! Scored candidates for entries, from matches or by Zhou, Liu and Yu's procedure.

use std::cmp::Reverse;

use lexometry_alignment::{
    cooccurrence::{Cooccurrence, PairItems, Partner},
    sides::{SOURCE, TARGET, both},
};
use lexometry_language::{WordKind, fold, is_han};
use rayon::prelude::*;

use super::matches::{Matches, units};
use crate::Result;
use crate::evidence::{Parallel, TermPair, Units, check_lengths, log_likelihood};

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

/// Each match once a pair, with equal matches together.
fn sightings(parallel: &Parallel, [sources, targets]: &[Units; 2]) -> Vec<Sighting> {
    let mut sightings = Vec::new();
    for pair in 0..parallel.len() {
        for (source, target) in sources.rows[pair].iter().zip(&targets.rows[pair]) {
            let has_content = parallel.sides[SOURCE].has_content(source.span);
            sightings.push(Sighting {
                ids: [source.id, target.id],
                pair,
                has_content,
            });
        }
    }
    sightings.par_sort_unstable();
    sightings.dedup_by_key(|sighting| (sighting.ids, sighting.pair));
    sightings
}

/// Counts each match once a pair, and scores it by G² in the table of all matches.
pub(super) fn from_matches(
    parallel: &Parallel,
    matches: &Matches,
    min_frequency: usize,
) -> Vec<Candidate> {
    let mut units = units(parallel, matches);
    for (side, units) in parallel.sides.iter().zip(&mut units) {
        side.respell_phrases(units);
    }
    let sightings = sightings(parallel, &units);
    let totals = both(|side| {
        let mut totals = vec![0; units[side].texts.len()];
        for sighting in &sightings {
            totals[sighting.ids[side] as usize] += 1;
        }
        totals
    });
    let weigh = |same: &[Sighting]| {
        let ids = same[0].ids;
        let totals = [SOURCE, TARGET].map(|side| totals[side][ids[side] as usize]);
        let texts = [SOURCE, TARGET].map(|side| units[side].text(ids[side]));
        let is_copy = fold(texts[SOURCE]) == fold(texts[TARGET]);
        let weight = if is_copy { COPY_WEIGHT } else { 1.0 };
        let is_usual = same.len() as f64 >= MIN_SHARE * totals[SOURCE].min(totals[TARGET]) as f64;
        Weighed {
            texts,
            count: same.len(),
            score: weight * log_likelihood(same.len(), totals, sightings.len()),
            is_entry: is_usual && same.len() >= min_frequency,
        }
    };
    let mut candidates = Vec::new();
    for of_source in sightings.chunk_by(|a, b| a.ids[SOURCE] == b.ids[SOURCE]) {
        let matches = of_source.chunk_by(|a, b| a.ids == b.ids);
        let rivals: Vec<_> = matches.clone().map(weigh).collect();
        for (same, it) in matches.zip(&rivals).filter(|(_, it)| it.is_entry) {
            let compounds = rivals.iter().filter(|rival| it.is_part_of(rival));
            candidates.push(Candidate {
                texts: it.texts.map(str::to_owned),
                pairs: same.iter().map(|sighting| sighting.pair).collect(),
                score: it.score + COMPOUND_WEIGHT * compounds.map(|it| it.score).sum::<f64>(),
                has_content: same[0].has_content,
            });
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

/// Table 2 of the paper. The score is t(c|e): a target's share of the source's co-occurrences,
/// where each pair counts with the product of the two words' counts. Function words are the
/// "vocabulary gaps" of step 4.
pub(super) fn by_zhou(
    parallel: &Parallel,
    min_frequency: usize,
    top: usize,
) -> Result<Vec<Candidate>> {
    let words = both(|side| parallel.sides[side].words(&[WordKind::Content]));
    check_lengths(words.each_ref())?;
    let counts = Cooccurrence::new(both(|side| {
        PairItems::every_token(words[side].ids(), words[side].texts.len())
    }));
    let ranks = alphabetical_ranks(&words[TARGET].texts);
    let candidates = counts.map_sources(min_frequency, |source, mut partners| {
        let total: usize = partners.iter().map(|partner| partner.joint).sum();
        keep_leaders(&mut partners, top, &ranks);
        let shared = |partner: Partner| {
            (
                partner,
                Vec::from_iter(counts.shared_pairs([source, partner.item])),
            )
        };
        let mut leaders: Vec<_> = partners.into_iter().map(shared).collect();
        leaders.sort_unstable_by_key(|(partner, pairs)| {
            (
                Reverse((partner.joint, pairs.len())),
                words[TARGET].text(partner.item),
            )
        });
        let candidate = |(partner, pairs): (Partner, _)| Candidate {
            texts: [words[SOURCE].text(source), words[TARGET].text(partner.item)]
                .map(str::to_owned),
            pairs,
            score: partner.joint as f64 / total as f64,
            has_content: true,
        };
        // Collecting in place would keep the room of all the partners.
        let mut candidates = Vec::new();
        candidates.extend(leaders.into_iter().take(top).map(candidate));
        candidates
    });
    Ok(candidates.into_iter().flatten().collect())
}

/// Keeps the `top` most frequent partners, and the alphabetically first of those that tie with the
/// last of them. In a long pair, thousands tie.
fn keep_leaders(partners: &mut Vec<Partner>, top: usize, ranks: &[u32]) {
    const MAX_TIES: usize = 64;
    let order = |partner: &Partner| (Reverse(partner.joint), ranks[partner.item as usize]);
    let room = top.saturating_add(MAX_TIES);
    if partners.len() > room {
        partners.select_nth_unstable_by_key(room, order);
        partners.truncate(room);
    }
    if partners.len() > top {
        let (_, &mut last, _) = partners.select_nth_unstable_by_key(top - 1, order);
        partners.retain(|partner| partner.joint >= last.joint);
    }
}

fn alphabetical_ranks(texts: &[String]) -> Vec<u32> {
    let mut order: Vec<usize> = (0..texts.len()).collect();
    order.sort_unstable_by_key(|&id| &texts[id]);
    let mut ranks = vec![0; texts.len()];
    for (rank, id) in (0..).zip(order) {
        ranks[id] = rank;
    }
    ranks
}
