//! The sparse table of weights between source and target classes.
//!
//! Training looks up every word of a pair against every word opposite, hundreds of millions of
//! times, and a hit is about as likely as a miss. So each row is a cuckoo hash table: a lookup is
//! two loads and no branch, and nothing has to be remembered for each cell of the corpus.

use std::hint::select_unpredictable;

use rayon::prelude::*;

/// A target class and its weight.
pub(super) type Entry = (u32, f32);

const VACANT: Entry = (u32::MAX, 0.0);

/// The weights of one source class.
#[derive(Debug, Clone)]
pub(super) struct Row(Box<[Entry]>);

impl Row {
    /// The last slot is always vacant: it is where a miss leads.
    pub(super) fn new(entries: &[Entry]) -> Self {
        // With two homes a key, insertion nearly always succeeds in a table under half full.
        let mut capacity = entries.len() * 9 / 4 + 1;
        loop {
            let mut row = Self(vec![VACANT; capacity + 1].into());
            if entries.iter().all(|&entry| row.insert(entry)) {
                return row;
            }
            capacity += capacity / 4 + 1;
        }
    }

    fn insert(&mut self, mut entry: Entry) -> bool {
        const MAX_EVICTIONS: usize = 200;
        let mut slot = homes(&self.0, entry.0)[0];
        for _ in 0..MAX_EVICTIONS {
            entry = std::mem::replace(&mut self.0[slot], entry);
            if entry.0 == VACANT.0 {
                return true;
            }
            let [first, second] = homes(&self.0, entry.0);
            slot = if slot == first { second } else { first };
        }
        false
    }

    /// What gives the slot of a target class, and its weight, which is zero if the row lacks it.
    #[inline(always)]
    pub(super) fn finder(&self) -> impl Fn(u32) -> (usize, f32) {
        let slots = &*self.0;
        move |target| {
            let [first, second] = homes(slots, target);
            let slot = select_unpredictable(slots[second].0 == target, second, slots.len() - 1);
            let slot = select_unpredictable(slots[first].0 == target, first, slot);
            (slot, slots[slot].1)
        }
    }

    pub(super) fn sorted_entries(&self) -> Vec<Entry> {
        let mut entries: Vec<Entry> = self.entries().collect();
        entries.sort_unstable_by_key(|entry| entry.0);
        entries
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = Entry> {
        self.0.iter().copied().filter(|entry| entry.0 != VACANT.0)
    }
}

/// The two slots that a target class can be in.
#[inline(always)]
fn homes(slots: &[Entry], target: u32) -> [usize; 2] {
    /// Multiplicative hashing, by the fractions of the golden ratio and of √2.
    const FACTORS: [u32; 2] = [0x9E37_79B1, 0x6A09_E667];
    let capacity = slots.len() as u64 - 1;
    // The high half of the product scales a hash to the capacity, with no division.
    let home = |factor: u32| ((u64::from(target.wrapping_mul(factor)) * capacity) >> 32) as usize;
    [home(FACTORS[0]), home(FACTORS[1])]
}

/// A row for each source class. Slots are numbered through all the rows.
#[derive(Debug, Clone)]
pub(super) struct Table {
    rows: Vec<Row>,
    first_slots: Vec<usize>,
}

impl Table {
    /// What an entry costs in training: its share of the slots, with a count for each, and its
    /// copy in the next iteration's table.
    pub(super) const BYTES_PER_ENTRY: usize = 48;

    pub(super) fn new(rows: Vec<Row>) -> Self {
        let mut first_slots = vec![0];
        for (source, row) in rows.iter().enumerate() {
            first_slots.push(first_slots[source] + row.0.len());
        }
        Self { rows, first_slots }
    }

    pub(super) fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// The weight of two classes, which is zero if the table lacks them.
    #[inline]
    pub(super) fn weight(&self, source: u32, target: u32) -> f32 {
        let (_, weight) = self.rows[source as usize].finder()(target);
        weight
    }

    pub(super) fn slots(&self) -> usize {
        self.first_slots[self.rows.len()]
    }

    pub(super) fn first_slot(&self, source: u32) -> usize {
        self.first_slots[source as usize]
    }

    /// The table whose weights are `weight(source, target, slot)`, without those that are zero.
    pub(super) fn reweighted(&self, weight: impl Fn(u32, u32, usize) -> f32 + Sync) -> Self {
        let rows = self.rows.par_iter().enumerate().map(|(source, row)| {
            let entries: Vec<Entry> = (self.first_slots[source]..)
                .zip(&row.0)
                .filter(|(_, entry)| entry.0 != VACANT.0)
                .map(|(slot, &(target, _))| (target, weight(source as u32, target, slot)))
                .filter(|entry| entry.1 > 0.0)
                .collect();
            Row::new(&entries)
        });
        Self::new(rows.collect())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::config())]

        #[test]
        fn a_row_answers_like_a_map(
            map in prop::collection::btree_map(0..500u32, 0.1..9f32, 0..300),
        ) {
            let row = Row::new(&map.clone().into_iter().collect::<Vec<_>>());
            for target in 0..500 {
                prop_assert_eq!(
                    row.finder()(target).1,
                    map.get(&target).copied().unwrap_or(0.0)
                );
            }
        }
    }
}
