//! Which items of two languages occur in the same pairs.

use lexometry_association::Tally;
use lexometry_association::{Contingency, Measure};
use rayon::prelude::*;

use crate::rows::Rows;

/// A measure of two things that occur `joint` times together, and `marginals` times in `total`.
pub(crate) fn association(
    measure: Measure,
    joint: usize,
    marginals: [usize; 2],
    total: usize,
) -> f64 {
    let table = Contingency::new(
        joint as u64,
        marginals[0] as u64,
        marginals[1] as u64,
        total as u64,
    );
    measure.of(table.expect("the counts are of the same cases"))
}

/// A source item and a target item that occur together more often than by chance.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Associated {
    pub(crate) items: [u32; 2],
    pub(crate) score: f32,
}

/// For each side, the items in each pair and the pairs that hold each item.
pub(crate) struct Cooccurrence {
    sets: [Rows<u32>; 2],
    holders: [Rows<u32>; 2],
}

impl Cooccurrence {
    /// Takes each side's pairs as sets of items below `items`.
    pub(crate) fn new(sets: [Rows<u32>; 2], items: [usize; 2]) -> Self {
        let invert = |side: usize| {
            Rows::inverted(
                sets[side].iter().map(|set| set.iter().copied()),
                items[side],
            )
        };
        Self {
            holders: rayon::join(|| invert(0), || invert(1)).into(),
            sets,
        }
    }

    /// How many pairs hold an item.
    pub(crate) fn frequency(&self, side: usize, item: u32) -> usize {
        self.holders[side][item as usize].len()
    }

    /// How many pairs hold both items.
    pub(crate) fn joint(&self, [source, target]: [u32; 2]) -> usize {
        let holders = self.holders[0][source as usize].iter();
        holders
            .filter(|&&pair| self.sets[1][pair as usize].binary_search(&target).is_ok())
            .count()
    }

    /// The items that share two pairs or more and reach `min_score`, by source item.
    pub(crate) fn associated(&self, measure: Measure, min_score: f64) -> Vec<Associated> {
        let total = self.sets[0].len();
        let partners = |tally: &mut Tally<f32>, source: usize| {
            let holders = &self.holders[0][source];
            for &pair in holders {
                self.sets[1][pair as usize]
                    .iter()
                    .for_each(|&target| tally.add(target, 1.0));
            }
            let scored = tally.take().into_iter().filter_map(|(target, joint)| {
                let (joint, first, second) =
                    (joint as usize, holders.len(), self.frequency(1, target));
                let attracted =
                    joint >= 2 && (joint * total > first * second || first.max(second) == joint);
                let score =
                    attracted.then(|| association(measure, joint, [first, second], total))?;
                (score >= min_score).then_some(Associated {
                    items: [source as u32, target],
                    score: score as f32,
                })
            });
            scored.collect::<Vec<_>>()
        };
        let sources = (0..self.holders[0].len())
            .into_par_iter()
            .filter(|&source| self.holders[0][source].len() >= 2);
        sources
            .map_init(|| Tally::new(self.holders[1].len()), partners)
            .flatten_iter()
            .collect()
    }
}

/// The distinct items, in ascending order.
pub(crate) fn set(items: impl IntoIterator<Item = u32>) -> Vec<u32> {
    let mut items: Vec<u32> = items.into_iter().collect();
    items.sort_unstable();
    items.dedup();
    items
}
