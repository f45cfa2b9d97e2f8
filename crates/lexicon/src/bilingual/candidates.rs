//! Scored candidates for entries, from matches or by Zhou, Liu and Yu's procedure.

use std::cmp::Reverse;

use lexometry_corpus_index::fold;
use rayon::prelude::*;

use super::{
    cooccurrence::{Cooccurrence, log_likelihood},
    matches::{Matches, units},
    parallel::{Parallel, both},
    side::Role,
};
use crate::Result;

/// A link that is under this share of both its ends' links is taken for an error of alignment.
const MIN_SHARE: f64 = 0.02;
/// Commands and names are copied into translations, but a real translation is of more use.
const COPY_WEIGHT: f64 = 0.25;

pub(super) struct Candidate {
    pub texts: [String; 2],
    /// The pairs in which the two translate each other.
    pub pairs: Vec<usize>,
    pub score: f64,
    pub has_content: bool,
}

/// Counts each match once a pair, and scores it by G² in the table of all matches.
pub(super) fn from_matches(
    parallel: &Parallel,
    matches: &Matches,
    min_frequency: usize,
) -> Vec<Candidate> {
    let units = units(parallel, matches);
    let mut found = Vec::new();
    for (pair, (source, target)) in units[0].rows.iter().zip(&units[1].rows).enumerate() {
        found.extend(source.iter().zip(target).map(|(source, target)| {
            (
                [source.id, target.id],
                pair,
                parallel.sides[0].has_content(source.span),
            )
        }));
    }
    found.par_sort_unstable();
    found.dedup_by_key(|&mut (ids, pair, _)| (ids, pair));
    let totals = both(|side| {
        let mut totals = vec![0; units[side].texts.len()];
        found
            .iter()
            .for_each(|(ids, ..)| totals[ids[side] as usize] += 1);
        totals
    });
    let groups = found
        .chunk_by(|a, b| a.0 == b.0)
        .filter(|group| group.len() >= min_frequency);
    let candidates = groups.filter_map(|group| {
        let (ids, _, has_content) = group[0];
        let totals = [0, 1].map(|side| totals[side][ids[side] as usize]);
        let texts = [0, 1].map(|side| &units[side].texts[ids[side] as usize]);
        let weight = if fold(texts[0]) == fold(texts[1]) {
            COPY_WEIGHT
        } else {
            1.0
        };
        (group.len() as f64 >= MIN_SHARE * totals[0].min(totals[1]) as f64).then(|| Candidate {
            texts: texts.map(String::clone),
            pairs: group.iter().map(|&(_, pair, _)| pair).collect(),
            score: weight * log_likelihood(group.len(), totals, found.len()),
            has_content,
        })
    });
    candidates.collect()
}

/// Table 2 of the paper. The score is t(c|e): a target's share of the source's co-occurrences,
/// where each pair counts with the product of the two words' counts. Function words are the
/// "vocabulary gaps" of step 4.
pub(super) fn by_zhou(
    parallel: &Parallel,
    min_frequency: usize,
    top: usize,
) -> Result<Vec<Candidate>> {
    let words = both(|side| parallel.sides[side].words(|role| role == Role::Content));
    let counts = Cooccurrence::new(words.each_ref())?;
    let text = |side: usize, id: u32| &words[side].texts[id as usize];
    let candidates = counts.map(|source, mut partners| {
        if counts.frequency(0, source) < min_frequency {
            return Vec::new();
        }
        let total: usize = partners.iter().map(|partner| partner.tokens).sum();
        partners.sort_unstable_by_key(|partner| {
            (
                Reverse((partner.tokens, partner.pairs)),
                text(1, partner.id),
            )
        });
        let best = partners.into_iter().take(top).map(|partner| {
            let is_shared =
                |&pair: &usize| words[1].rows[pair].iter().any(|word| word.id == partner.id);
            Candidate {
                texts: [text(0, source).clone(), text(1, partner.id).clone()],
                pairs: counts.pairs(0, source).filter(is_shared).collect(),
                score: partner.tokens as f64 / total as f64,
                has_content: true,
            }
        });
        best.collect()
    });
    Ok(candidates.into_iter().flatten().collect())
}
