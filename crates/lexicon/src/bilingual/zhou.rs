//! Zhou, Liu and Yu's candidates for a word's translation (Table 2), and their filters.

use std::cmp::Reverse;

use foldhash::HashMap;
use lexometry_alignment::{
    cooccurrence::{Cooccurrence, PairItems, Partner},
    linking::compete,
    sides::{SOURCE, TARGET, both},
};
use lexometry_language::WordKind;
use rayon::prelude::*;

use super::{candidates::Candidate, word_classes::Classes};
use crate::Result;
use crate::evidence::{Links, Parallel, Units, WORDS, check_lengths};

/// A partner must occur with a word so many times as often as by chance, and with this G², which is
/// significant at 0.1%.
const MIN_LIFT: f64 = 2.0;
const MIN_SIGNIFICANCE: f64 = 10.83;
/// With fewer pairs than this, nothing can be told from chance.
const MIN_PAIRS: usize = 100;

/// The options of the procedure.
pub(super) struct Zhou {
    /// How often a source word must occur.
    pub min_frequency: usize,
    /// How many candidates it gets.
    pub top: usize,
    pub filters_by_tags: bool,
}

/// The words of both sides, and how often they occur together.
struct Counts {
    words: [Units; 2],
    together: Cooccurrence,
    classes: [Vec<Classes>; 2],
}

/// A source word's best partners in order, and the sum of all its co-occurrences.
struct Leaders {
    source: u32,
    partners: Vec<Partner>,
    total: usize,
}

impl Zhou {
    /// Table 2 as it stands. The score is t(c|e): a target's share of the source's co-occurrences,
    /// where each pair counts with the product of the two words' counts. Function words are the
    /// "vocabulary gaps" of step 4.
    pub fn candidates(&self, parallel: &Parallel) -> Result<Vec<Candidate>> {
        let counts = self.count(parallel, &[WordKind::Content])?;
        let leaders = self.leaders(&counts, |_, _| true);
        let candidates = leaders.par_iter().flat_map_iter(|it| {
            it.partners.iter().map(|partner| {
                let ids = [it.source, partner.item];
                Candidate {
                    texts: [SOURCE, TARGET].map(|side| counts.words[side].text(ids[side]).into()),
                    pairs: counts.together.shared_pairs(ids).collect(),
                    score: partner.joint as f64 / it.total as f64,
                    has_content: true,
                }
            })
        });
        Ok(candidates.collect())
    }

    /// Where in each pair a word meets one of its candidates, for the repairs to work on. The most
    /// frequent pairs of words go first, and a token is linked once.
    pub fn links(&self, parallel: &Parallel) -> Result<Links> {
        let counts = self.count(parallel, WORDS)?;
        let leaders = self.leaders(&counts, |partner, total| {
            !counts.is_by_chance(partner, total)
        });
        let mut joint = HashMap::default();
        for it in &leaders {
            let entry = |partner: &Partner| ([it.source, partner.item], partner.joint);
            joint.extend(it.partners.iter().map(entry));
        }
        let rows = (0..parallel.len()).into_par_iter().map(|pair| {
            let rows = counts.words.each_ref().map(|words| &words.rows[pair]);
            let units = |places: [usize; 2]| [SOURCE, TARGET].map(|side| rows[side][places[side]]);
            let weigh = |places| joint.get(&units(places).map(|unit| unit.id));
            let winners = compete(rows.map(<[_]>::len), weigh).into_iter();
            Vec::from_iter(winners.map(|places| units(places).map(|unit| unit.span.start)))
        });
        Ok(Links(rows.collect::<Vec<_>>().into_iter().collect()))
    }

    fn count(&self, parallel: &Parallel, kinds: &[WordKind]) -> Result<Counts> {
        let words = both(|side| parallel.sides[side].words(kinds));
        check_lengths(words.each_ref())?;
        let items =
            |side: usize| PairItems::every_token(words[side].ids(), words[side].texts.len());
        Ok(Counts {
            together: Cooccurrence::new(both(items)),
            classes: both(|side| {
                Classes::of(&parallel.sides[side], &words[side], self.filters_by_tags)
            }),
            words,
        })
    }

    /// The most frequent partners of each source word that suit it, and that `is_wanted` takes
    /// when it is given the partner and the source's total.
    fn leaders(
        &self,
        counts: &Counts,
        is_wanted: impl Fn(&Partner, usize) -> bool + Sync,
    ) -> Vec<Leaders> {
        let ranks = alphabetical_ranks(&counts.words[TARGET].texts);
        counts
            .together
            .map_sources(self.min_frequency, |source, mut partners| {
                let total = partners.iter().map(|partner| partner.joint).sum();
                let own = counts.classes[SOURCE][source as usize];
                partners.retain(|partner| {
                    own.suits(counts.classes[TARGET][partner.item as usize])
                        && is_wanted(partner, total)
                });
                keep_leaders(&mut partners, self.top, &ranks);
                partners.sort_by_cached_key(|partner| {
                    let pairs = counts.together.shared_pairs([source, partner.item]).count();
                    (
                        Reverse((partner.joint, pairs)),
                        ranks[partner.item as usize],
                    )
                });
                // A copy, since the list has the room of all the partners.
                let partners = partners[..self.top.min(partners.len())].to_vec();
                Leaders {
                    source,
                    partners,
                    total,
                }
            })
    }
}

impl Counts {
    /// The paper's sign of a null correspondence: a partner that is merely frequent.
    fn is_by_chance(&self, partner: &Partner, total: usize) -> bool {
        let frequency = self.together.frequency(TARGET, partner.item);
        let share_of_text = frequency as f64 / self.words[TARGET].rows.items().len() as f64;
        let (observed, expected) = (partner.joint as f64, share_of_text * total as f64);
        let significance = || 2.0 * (observed * (observed / expected).ln() - observed + expected);
        self.together.pair_count() >= MIN_PAIRS
            && (observed < MIN_LIFT * expected || significance() < MIN_SIGNIFICANCE)
    }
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
