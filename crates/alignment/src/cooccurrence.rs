//! Which items of two languages occur in the same pairs. Items are numbers, and may stand for
//! words, stems or terms.

use lexometry_association::{Contingency, Measure};
use lexometry_base::{Rows, Tally};
use rayon::prelude::*;

use crate::sides::{SOURCE, TARGET};

/// One language's items in each pair, and the pairs that hold each item. See [`Cooccurrence`] for
/// an example.
#[derive(Debug, Clone)]
pub struct PairItems {
    /// Ascending in each pair.
    items: Rows<u32>,
    holders: Rows<u32>,
}

impl PairItems {
    /// Counts an item once in each pair that holds it, so that all counts are of pairs.
    ///
    /// # Panics
    /// If an item is not below `item_count`.
    pub fn once_a_pair(
        pairs: impl IntoIterator<Item = impl IntoIterator<Item = u32>>,
        item_count: usize,
    ) -> Self {
        Self::new(pairs.into_iter().map(set).collect(), item_count)
    }

    /// Counts every token, so that a pair adds the product of two items' frequencies in it to their
    /// joint count.
    ///
    /// # Panics
    /// If an item is not below `item_count`.
    pub fn every_token(
        pairs: impl IntoIterator<Item = impl IntoIterator<Item = u32>>,
        item_count: usize,
    ) -> Self {
        Self::new(pairs.into_iter().map(sorted).collect(), item_count)
    }

    fn new(items: Rows<u32>, item_count: usize) -> Self {
        let holders = Rows::inverted(items.iter().map(|row| row.iter().copied()), item_count);
        Self { items, holders }
    }

    /// The pair of each counted occurrence of an item, in order.
    pub(crate) fn holders(&self, item: u32) -> &[u32] {
        &self.holders[item as usize]
    }

    /// An empty tally for [`count_in`](Self::count_in).
    pub(crate) fn tally(&self) -> Tally<usize> {
        Tally::new(self.holders.len())
    }

    /// The items of some pairs, in order of first appearance.
    pub(crate) fn count_in(&self, pairs: &[u32], tally: &mut Tally<usize>) -> Vec<Partner> {
        for &pair in pairs {
            for &item in &self.items[pair as usize] {
                tally.add(item, 1);
            }
        }
        let counts = tally.take().into_iter();
        counts
            .map(|(item, joint)| Partner { item, joint })
            .collect()
    }
}

/// A target item that shares pairs with some source item. See [`Cooccurrence`] for an example.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Partner {
    /// The target item.
    pub item: u32,
    /// How often the two occur together.
    pub joint: usize,
}

/// A source item and a target item that occur together more often than by chance.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Associated {
    pub(crate) items: [u32; 2],
    pub(crate) score: f32,
}

/// Counts of source items beside target items. They are summed in a dense array, one source item
/// at a time, so the table of all co-occurrences never exists.
///
/// ```
/// use lexometry_alignment::cooccurrence::{Cooccurrence, PairItems};
///
/// let source = PairItems::once_a_pair([vec![0, 1], vec![0]], 2);
/// let target = PairItems::once_a_pair([vec![2], vec![2, 2]], 3);
/// let counts = Cooccurrence::new([source, target]);
/// assert_eq!(counts.map_sources(1, |_, partners| partners[0].joint), [2, 1]);
/// ```
#[derive(Debug, Clone)]
pub struct Cooccurrence([PairItems; 2]);

impl Cooccurrence {
    /// Takes the source and the target.
    ///
    /// # Panics
    /// If they have different numbers of pairs.
    pub fn new(sides: [PairItems; 2]) -> Self {
        assert_eq!(sides[SOURCE].items.len(), sides[TARGET].items.len());
        Self(sides)
    }

    /// The number of pairs.
    pub fn pair_count(&self) -> usize {
        self.0[SOURCE].items.len()
    }

    /// How often an item of one [side](crate::sides) occurs.
    pub fn frequency(&self, side: usize, item: u32) -> usize {
        self.0[side].holders(item).len()
    }

    /// The pairs that hold both items, each once and in order.
    pub fn shared_pairs(&self, [source, target]: [u32; 2]) -> impl Iterator<Item = usize> {
        let repeats = self.0[SOURCE].holders(source).chunk_by(PartialEq::eq);
        let pairs = repeats.map(|same| same[0] as usize);
        pairs.filter(move |&pair| self.0[TARGET].items[pair].binary_search(&target).is_ok())
    }

    /// Visits each source item that occurs `min_frequency` times or more, with its partners. The
    /// work is parallel, and the results are in the order of the items.
    pub fn map_sources<T: Send>(
        &self,
        min_frequency: usize,
        visit: impl Fn(u32, Vec<Partner>) -> T + Sync,
    ) -> Vec<T> {
        /// Each task clears a tally of its own, which so many items repay.
        const MIN_ITEMS_A_TASK: usize = 64;
        let [sources, targets] = &self.0;
        (0..sources.holders.len() as u32)
            .into_par_iter()
            .with_min_len(MIN_ITEMS_A_TASK)
            .filter(|&source| sources.holders(source).len() >= min_frequency)
            .map_init(
                || targets.tally(),
                |tally, source| visit(source, targets.count_in(sources.holders(source), tally)),
            )
            .collect()
    }

    /// The items that share two pairs or more and reach `min_score`, by source item.
    pub(crate) fn associated(&self, measure: Measure, min_score: f64) -> Vec<Associated> {
        const MIN_JOINT: usize = 2;
        let total = self.pair_count();
        let by_source = self.map_sources(MIN_JOINT, |source, partners| {
            let mut found = Vec::new();
            for Partner { item, joint } in partners {
                let marginals = [self.frequency(SOURCE, source), self.frequency(TARGET, item)];
                let beats_chance = joint * total > marginals[0] * marginals[1];
                // Two items that are in every pair cannot beat chance, and still belong together.
                let is_inseparable = marginals == [joint; 2];
                if joint < MIN_JOINT || !(beats_chance || is_inseparable) {
                    continue;
                }
                let score = measure.of(contingency(joint, marginals, total));
                if score >= min_score {
                    found.push(Associated {
                        items: [source, item],
                        score: score as f32,
                    });
                }
            }
            found
        });
        by_source.concat()
    }
}

/// The table of two things that occur `joint` times together, and `marginals` times in `total`
/// cases.
///
/// # Panics
/// If no cases can give these counts.
#[doc(hidden)]
pub fn contingency(joint: usize, marginals: [usize; 2], total: usize) -> Contingency {
    let [first, second] = marginals.map(|count| count as u64);
    Contingency::new(joint as u64, first, second, total as u64)
        .expect("the counts are of the same cases")
}

fn sorted(items: impl IntoIterator<Item = u32>) -> Vec<u32> {
    let mut items: Vec<u32> = items.into_iter().collect();
    items.sort_unstable();
    items
}

/// The distinct items, in ascending order.
pub(crate) fn set(items: impl IntoIterator<Item = u32>) -> Vec<u32> {
    let mut items = sorted(items);
    items.dedup();
    items
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*};

    use super::*;

    const ITEMS: u32 = 5;

    proptest! {
        #![proptest_config(crate::testing::config())]

        #[test]
        fn joint_counts_equal_looking_at_every_pair(
            pairs in vec([vec(0..ITEMS, 0..6), vec(0..ITEMS, 0..6)], 0..12),
            counts_tokens: bool,
        ) {
            let counts = Cooccurrence::new([SOURCE, TARGET].map(|side| {
                let rows = pairs.iter().map(|pair| pair[side].clone());
                if counts_tokens {
                    PairItems::every_token(rows, ITEMS as usize)
                } else {
                    PairItems::once_a_pair(rows, ITEMS as usize)
                }
            }));
            let times = |row: &[u32], item: u32| {
                let tokens = row.iter().filter(|&&other| other == item).count();
                if counts_tokens { tokens } else { tokens.min(1) }
            };
            for (source, partners) in counts.map_sources(0, |item, found| (item, found)) {
                for target in 0..ITEMS {
                    let products = pairs.iter().map(|[a, b]| times(a, source) * times(b, target));
                    let partner = partners.iter().find(|partner| partner.item == target);
                    let joint = partner.map_or(0, |partner| partner.joint);
                    prop_assert_eq!(joint, products.clone().sum::<usize>());
                    let shared = counts.shared_pairs([source, target]).count();
                    prop_assert_eq!(shared, products.filter(|&product| product > 0).count());
                }
            }
        }
    }
}
