//! The search for the set of target words that best goes with a collocation: single words first,
//! then ever larger sets, each made of a good smaller one and one more word.

use lexometry_association::Measure;

use crate::cooccurrence::{PairItems, Partner, contingency, set};

/// How many target words are candidates, and how many sets of each size are extended.
const CANDIDATES: usize = 20;
/// The most content words in a translation.
const MAX_WORDS: usize = 6;
/// The Dice coefficient that a translation must reach.
const MIN_DICE: f64 = 0.1;
/// The share of each part's pairs with the collocation that a larger set of words must keep.
/// Otherwise a word that happens to be in two of those pairs would join the translation.
const MIN_KEPT: f64 = 0.4;

/// Target words, and the pairs that hold them all. Every list is ascending.
#[derive(Clone)]
pub(super) struct Group {
    pub(super) words: Vec<u32>,
    pairs: Vec<u32>,
    /// Those of the pairs that hold the collocation too.
    pub(super) joint: Vec<u32>,
    pub(super) dice: f64,
}

pub(super) struct Search<'a> {
    pub(super) words: &'a PairItems,
    /// The pairs that hold the collocation.
    pub(super) collocation: &'a [u32],
    /// The number of all pairs.
    pub(super) total: usize,
    pub(super) min_frequency: usize,
}

impl Search<'_> {
    pub(super) fn best_group(&self) -> Option<Group> {
        let singles = self.single_words();
        let mut best: Option<Group> = None;
        let mut level = singles.clone();
        for _ in 0..MAX_WORDS {
            level.sort_by(|a, b| {
                b.dice
                    .total_cmp(&a.dice)
                    .then_with(|| a.words.cmp(&b.words))
            });
            level.dedup_by(|a, b| a.words == b.words);
            level.truncate(CANDIDATES);
            let Some(first) = level.first() else { break };
            if first.dice >= MIN_DICE && best.as_ref().is_none_or(|best| first.dice > best.dice) {
                best = Some(first.clone());
            }
            let to_beat = best.as_ref().map_or(MIN_DICE, |best| best.dice);
            let mut larger = Vec::new();
            for group in &level {
                larger.extend(
                    singles
                        .iter()
                        .filter_map(|word| self.extend(group, word, to_beat)),
                );
            }
            level = larger;
        }
        best
    }

    /// The words that a translation may be made of. One of them may have a low Dice coefficient by
    /// itself, so G² chooses them.
    fn single_words(&self) -> Vec<Group> {
        let mut candidates = Vec::new();
        for Partner { item, joint } in self
            .words
            .count_in(self.collocation, &mut self.words.tally())
        {
            let frequency = self.words.holders(item).len();
            let is_attracted = joint * self.total >= frequency * self.collocation.len();
            if joint >= self.min_frequency && is_attracted {
                candidates.push((item, self.score(Measure::LogLikelihood, joint, frequency)));
            }
        }
        candidates.sort_by(|(_, score), (_, other)| other.total_cmp(score));
        let group = |&(word, _): &(u32, f64)| {
            let pairs = self.words.holders(word);
            self.group(vec![word], pairs.to_vec(), common(self.collocation, pairs))
        };
        candidates.iter().take(CANDIDATES).map(group).collect()
    }

    /// A group with one more word, if that can still lead to a Dice coefficient of `to_beat`.
    fn extend(&self, group: &Group, single: &Group, to_beat: f64) -> Option<Group> {
        if group.words.contains(&single.words[0]) {
            return None;
        }
        let joint = common(&group.joint, &single.joint);
        let before = group.joint.len().max(single.joint.len());
        if joint.len() < self.min_frequency || (joint.len() as f64) < MIN_KEPT * before as f64 {
            return None;
        }
        // At best, the words occur nowhere but with the collocation.
        if self.score(Measure::Dice, joint.len(), joint.len()) < to_beat {
            return None;
        }
        let words = set(group.words.iter().chain(&single.words).copied());
        Some(self.group(words, common(&group.pairs, &single.pairs), joint))
    }

    fn group(&self, words: Vec<u32>, pairs: Vec<u32>, joint: Vec<u32>) -> Group {
        let dice = self.score(Measure::Dice, joint.len(), pairs.len());
        Group {
            words,
            pairs,
            joint,
            dice,
        }
    }

    /// The association of the collocation with something that is in `frequency` pairs.
    fn score(&self, measure: Measure, joint: usize, frequency: usize) -> f64 {
        measure.of(contingency(
            joint,
            [self.collocation.len(), frequency],
            self.total,
        ))
    }
}

/// The items that two ascending lists share.
fn common(a: &[u32], b: &[u32]) -> Vec<u32> {
    let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
    let is_shared = |item: &u32| long.binary_search(item).is_ok();
    short.iter().copied().filter(is_shared).collect()
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*};

    use super::*;

    /// Few enough words that the beam holds every set of each size.
    const WORDS: u32 = 6;

    /// Whether each pair has the collocation, and its target words as bits.
    struct Pairs(Vec<(bool, u32)>, usize);

    impl Pairs {
        /// The pairs with all these words: those that have the collocation too, and all.
        fn count(&self, words: u32) -> (usize, usize) {
            let holders = self.0.iter().filter(|(_, held)| held & words == words);
            (
                holders.clone().filter(|(has, _)| *has).count(),
                holders.count(),
            )
        }

        fn dice(&self, words: u32) -> f64 {
            let (joint, frequency) = self.count(words);
            2.0 * joint as f64 / (self.count(0).0 + frequency) as f64
        }

        /// Whether a set can be built up a word at a time, under the rules of the search.
        fn is_allowed(&self, words: u32) -> bool {
            let (joint, frequency) = self.count(words);
            if joint < self.1 {
                return false;
            }
            if words.count_ones() == 1 {
                return joint * self.0.len() >= frequency * self.count(0).0;
            }
            let keeps = |part| {
                self.is_allowed(part) && joint as f64 >= MIN_KEPT * self.count(part).0 as f64
            };
            let mut singles = (0..WORDS)
                .map(|word| 1 << word)
                .filter(|bit| words & bit != 0);
            singles.any(|single| keeps(single) && keeps(words ^ single))
        }
    }

    proptest! {
        #![proptest_config(crate::testing::config())]

        #[test]
        fn the_search_equals_scoring_every_set_of_words(
            rows in vec((any::<bool>(), 0..1u32 << WORDS, 0..1u32 << WORDS), 1..30),
            translation in 0..1u32 << WORDS,
            min_frequency in 1..4usize,
        ) {
            // Pairs with the collocation mostly hold its translation too.
            let plant = |&(has, noise, more): &(bool, u32, u32)| {
                (has, if has { noise | translation & (more | more >> 1) } else { noise })
            };
            let pairs = Pairs(rows.iter().map(plant).collect(), min_frequency);
            let words_of = |bits: u32| (0..WORDS).filter(move |word| bits >> word & 1 == 1);
            let targets = pairs.0.iter().map(|&(_, bits)| words_of(bits));
            let collocation: Vec<u32> =
                (0..rows.len() as u32).filter(|&row| rows[row as usize].0).collect();
            let search = Search {
                words: &PairItems::once_a_pair(targets, WORDS as usize),
                collocation: &collocation,
                total: rows.len(),
                min_frequency,
            };

            let is_good = |&bits: &u32| pairs.is_allowed(bits) && pairs.dice(bits) >= MIN_DICE;
            let mut sets: Vec<u32> = (1..1 << WORDS).filter(is_good).collect();
            sets.sort_by_key(|&bits| (bits.count_ones(), Vec::from_iter(words_of(bits))));
            sets.sort_by(|&a, &b| pairs.dice(b).total_cmp(&pairs.dice(a)));
            let expected = sets.first().map(|&bits| (words_of(bits).collect(), pairs.dice(bits)));
            prop_assert_eq!(search.best_group().map(|group| (group.words, group.dice)), expected);
        }
    }
}
