//! Expectation maximisation by agreement (Liang, Taskar and Klein, 2006): a link counts as the
//! product of its posteriors in the two directions.

use foldhash::HashMap;
use lexometry_association::Tally;
use rayon::prelude::*;

use super::generative::{Generative, Piece, Workspace};
use super::hmm::JumpCounts;
use super::table::{Entry, Row, Table};
use crate::rows::Rows;

/// Pairs in a unit of parallel work. Units are summed in order, so threads do not change the sums.
const UNIT: usize = 64;
/// Units between two reports of progress.
const BATCH: usize = 64;
/// About how many pairs it takes to estimate the jumps.
const JUMP_SAMPLE: usize = 2000;
/// The least product of posteriors that is counted, in the hidden Markov model and in model 1.
const MIN_PRODUCT: f32 = 3e-3;
const MIN_SOFT_PRODUCT: f32 = 1.5e-4;
/// The share of the rarer class's frequency that a pair needs to enter the table, and to stay.
const FIRST_MIN_SHARE: f32 = 1e-3;
const MIN_SHARE: f32 = 2e-4;

/// A corpus to learn from.
pub(super) struct Training<'a> {
    pub(super) pieces: Vec<Piece<'a>>,
    /// How many classes each language has.
    pub(super) classes: [usize; 2],
    /// How often each class occurs.
    frequencies: [Vec<f32>; 2],
    /// Counts that a dictionary adds to pairs of classes.
    pub(super) prior: HashMap<(u32, u32), f32>,
    /// The most entries that the table may have.
    max_entries: usize,
}

/// What some pairs add to the counts.
#[derive(Default)]
struct Expectations {
    links: Vec<(usize, f32)>,
    unlinked: [Vec<(u32, f32)>; 2],
    jumps: [JumpCounts; 2],
}

impl<'a> Training<'a> {
    pub(super) fn new(
        pieces: Vec<Piece<'a>>,
        classes: [usize; 2],
        prior: HashMap<(u32, u32), f32>,
        memory_budget: usize,
    ) -> Self {
        let frequencies = |side: usize| {
            let mut counts = vec![0u32; classes[side]];
            pieces
                .iter()
                .flat_map(|piece| piece[side])
                .for_each(|word| counts[word.class as usize] += 1);
            counts.into_iter().map(|count| count as f32).collect()
        };
        let frequencies = rayon::join(|| frequencies(0), || frequencies(1)).into();
        Self {
            pieces,
            classes,
            frequencies,
            prior,
            max_entries: memory_budget / Table::BYTES_PER_ENTRY,
        }
    }

    /// The model after the first iteration of IBM model 1, which needs no table: each cell of a
    /// pair counts the same. It is built one source class at a time.
    pub(super) fn first_model(&self) -> Generative {
        let sources = self
            .pieces
            .iter()
            .map(|[source, _]| source.iter().map(|word| word.class));
        let holders = Rows::inverted(sources, self.classes[0]);
        let frequencies = &self.frequencies;
        let neighbours = |tally: &mut Tally<f32>, class: usize| {
            for &piece in &holders[class] {
                let [source, target] = self.pieces[piece as usize];
                let share = 2.0 / (source.len() + target.len()) as f32;
                target.iter().for_each(|word| tally.add(word.class, share));
            }
            let mut entries = tally.take();
            entries.retain_mut(|(target, count)| {
                *count = self.weight(class as u32, *target, *count, FIRST_MIN_SHARE);
                *count > 0.0
            });
            entries
        };
        let (classes, tally) = ((0..self.classes[0]).into_par_iter(), || {
            Tally::new(self.classes[1])
        });
        let mut cells = vec![0; self.classes[0]];
        for [source, target] in &self.pieces {
            source
                .iter()
                .for_each(|word| cells[word.class as usize] += target.len());
        }
        let at_most: usize = cells
            .into_iter()
            .map(|cells| cells.min(self.classes[1]))
            .sum();
        let max_row = if at_most <= self.max_entries {
            usize::MAX
        } else {
            let sizes = classes
                .clone()
                .map_init(tally, |tally, class| neighbours(tally, class).len());
            largest_cap(&sizes.collect::<Vec<_>>(), self.max_entries)
        };
        let rows = classes.map_init(tally, |tally, class| {
            let mut entries = neighbours(tally, class);
            if entries.len() > max_row {
                let overlap = |&(target, count): &Entry| {
                    count / (frequencies[0][class] + frequencies[1][target as usize])
                };
                entries.select_nth_unstable_by(max_row, |a, b| overlap(b).total_cmp(&overlap(a)));
                entries.truncate(max_row);
            }
            Row::new(&entries)
        });
        Generative::new(Table::new(rows.collect()), frequencies.clone(), None)
    }

    /// A pair's weight in the next table. A count below `min_share` of the rarer class's frequency
    /// is dropped: lookups wait on memory, so a table that fits the cache is much faster.
    fn weight(&self, source: u32, target: u32, count: f32, min_share: f32) -> f32 {
        const MIN_COUNT: f32 = 0.001;
        let rarer = self.frequencies[0][source as usize].min(self.frequencies[1][target as usize]);
        let kept = if count < MIN_COUNT.max(min_share * rarer) {
            0.0
        } else {
            count
        };
        kept + self.prior.get(&(source, target)).copied().unwrap_or(0.0)
    }

    /// One iteration. `report` hears how many pairs are done, and may stop the work.
    pub(super) fn improve<E>(
        &self,
        model: Generative,
        report: impl Fn(usize) -> Result<(), E>,
    ) -> Result<Generative, E> {
        let mut links = vec![0.0f64; model.table.slots()];
        let mut unlinked = self.classes.map(|classes| vec![0.0f64; classes]);
        let mut jumps = <[JumpCounts; 2]>::default();
        let mut add = |units: Vec<Expectations>| {
            for unit in units {
                unit.links
                    .iter()
                    .for_each(|&(slot, count)| links[slot] += f64::from(count));
                for side in 0..2 {
                    for &(class, count) in &unit.unlinked[side] {
                        unlinked[side][class as usize] += f64::from(count);
                    }
                    jumps[side].add(&unit.jumps[side]);
                }
            }
        };
        // One thread adds up the last batch while the others start on the next.
        let mut pending = Vec::new();
        for (number, batch) in self.pieces.chunks(UNIT * BATCH).enumerate() {
            report(number * UNIT * BATCH)?;
            let units = batch
                .par_chunks(UNIT)
                .map_init(Workspace::default, |work, unit| {
                    self.expect(&model, unit, work)
                });
            ((), pending) = rayon::join(|| add(pending), || units.collect());
        }
        add(pending);

        let table = model.table.reweighted(|source, target, slot| {
            self.weight(source, target, links[slot] as f32, MIN_SHARE)
        });
        let unlinked =
            unlinked.map(|counts| counts.into_iter().map(|count| count as f32).collect());
        let jumps = model
            .jumps
            .map(|old| [0, 1].map(|side| jumps[side].estimate(&old[side])));
        Ok(Generative::new(table, unlinked, jumps))
    }

    fn expect(&self, model: &Generative, pieces: &[Piece], work: &mut Workspace) -> Expectations {
        let mut found = Expectations::default();
        let stride = self.pieces.len().div_ceil(JUMP_SAMPLE);
        // Model 1 is unsure of everything, and the bare product would starve rare words early on.
        let is_soft = model.jumps.is_none();
        let min_product = if is_soft {
            MIN_SOFT_PRODUCT
        } else {
            MIN_PRODUCT
        };
        for (number, &piece) in pieces.iter().enumerate() {
            model.infer(
                piece,
                work,
                (number % stride == 0).then_some(&mut found.jumps),
            );
            for (hidden, observed) in [(0, 1), (1, 0)] {
                let nulls = work.lattices[hidden].null_posteriors();
                found.unlinked[observed]
                    .extend(piece[observed].iter().map(|word| word.class).zip(nulls));
            }
            for (i, slots) in work.slots.chunks_exact(piece[1].len()).enumerate() {
                let first_slot = model.table.first_slot(piece[0][i].class);
                for (j, &reverse) in work.lattices[1].posteriors(i).iter().enumerate() {
                    let both = reverse * work.lattices[0].posterior(j, i);
                    if both > min_product {
                        found.links.push((
                            first_slot + slots[j] as usize,
                            if is_soft {
                                (both + both.sqrt()) / 2.0
                            } else {
                                both
                            },
                        ));
                    }
                }
            }
        }
        found
    }
}

/// The largest limit on each size that keeps their sum within `total`.
fn largest_cap(sizes: &[usize], total: usize) -> usize {
    let caps: Vec<usize> = (1..=sizes.iter().copied().max().unwrap_or(0)).collect();
    caps.partition_point(|&cap| sizes.iter().map(|&size| size.min(cap)).sum::<usize>() <= total)
        .max(1)
}
