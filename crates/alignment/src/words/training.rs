//! Expectation maximisation by agreement (Liang, Taskar and Klein, 2006): a link counts as the
//! product of its posteriors in the two directions.

use foldhash::HashMap;
use lexometry_base::{Rows, Tally, check};
use rayon::prelude::*;

use super::generative::{Generative, Piece, Workspace};
use super::jumps::JumpCounts;
use super::table::{Entry, Row, Table};
use crate::sides::{SOURCE, TARGET, both};

use crate::Result; //BLANK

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
    /// Slots of the table, each with a count.
    links: Vec<(usize, f32)>,
    /// Classes of each language, each with a count.
    unlinked: [Vec<(u32, f32)>; 2],
    jumps: [JumpCounts; 2],
}

/// The counts of one iteration.
struct Totals {
    links: Vec<f64>,
    unlinked: [Vec<f64>; 2],
    jumps: [JumpCounts; 2],
}

impl Totals {
    fn add(&mut self, units: Vec<Expectations>) {
        for unit in units {
            for (slot, count) in unit.links {
                self.links[slot] += f64::from(count);
            }
            for side in [SOURCE, TARGET] {
                for &(class, count) in &unit.unlinked[side] {
                    self.unlinked[side][class as usize] += f64::from(count);
                }
                self.jumps[side].add(&unit.jumps[side]);
            }
        }
    }
}

impl<'a> Training<'a> {
    pub(super) fn new(
        pieces: Vec<Piece<'a>>,
        classes: [usize; 2],
        prior: HashMap<(u32, u32), f32>,
        memory_budget: usize,
    ) -> Self {
        let frequencies = both(|side| {
            let mut counts = vec![0u32; classes[side]];
            for word in pieces.iter().flat_map(|piece| piece[side]) {
                counts[word.class as usize] += 1;
            }
            counts.into_iter().map(|count| count as f32).collect()
        });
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
    pub(super) fn first_model(&self) -> Result<Generative> {
        let sources = self
            .pieces
            .iter()
            .map(|[source, _]| source.iter().map(|word| word.class));
        let holders = Rows::inverted(sources, self.classes[SOURCE]);
        let max_row = self.max_row(&holders)?;
        let rows = self.map_first_rows(&holders, |source, mut entries| {
            if entries.len() > max_row {
                let dice = |&(target, count): &Entry| {
                    count
                        / (self.frequencies[SOURCE][source]
                            + self.frequencies[TARGET][target as usize])
                };
                entries.select_nth_unstable_by(max_row, |a, b| dice(b).total_cmp(&dice(a)));
                entries.truncate(max_row);
            }
            Row::new(&entries)
        });
        Ok(Generative::new(
            Table::new(rows),
            self.frequencies.clone(),
            None,
        ))
    }

    /// The most entries that one source class may have. They are counted only if the table might
    /// pass its budget, or the memory that there is.
    fn max_row(&self, holders: &Rows<u32>) -> Result<usize> {
        let check_room = |entries: usize| {
            let job = "the table of word pairs, unless its budget is lowered,";
            check::memory(job, entries * Table::BYTES_PER_ENTRY)
        };
        let most = self.most_entries_possible();
        if most <= self.max_entries && check_room(most).is_ok() {
            return Ok(usize::MAX);
        }
        let sizes = self.map_first_rows(holders, |_, entries| entries.len());
        check_room(self.max_entries.min(sizes.iter().sum()))?;
        Ok(largest_cap(&sizes, self.max_entries))
    }

    /// A quick upper bound on the pairs of classes that co-occur.
    fn most_entries_possible(&self) -> usize {
        let mut cells = vec![0; self.classes[SOURCE]];
        for [source, target] in &self.pieces {
            for word in *source {
                cells[word.class as usize] += target.len();
            }
        }
        cells
            .into_iter()
            .map(|cells| cells.min(self.classes[TARGET]))
            .sum()
    }

    /// Visits each source class with its entries after the first iteration, given the pieces that
    /// hold each.
    fn map_first_rows<T: Send>(
        &self,
        holders: &Rows<u32>,
        visit: impl Fn(usize, Vec<Entry>) -> T + Sync,
    ) -> Vec<T> {
        let row = |tally: &mut Tally<f32>, class: usize| {
            for &piece in &holders[class] {
                let [source, target] = self.pieces[piece as usize];
                let share = 2.0 / (source.len() + target.len()) as f32;
                for word in target {
                    tally.add(word.class, share);
                }
            }
            let mut entries = tally.take();
            entries.retain_mut(|(target, count)| {
                *count = self.weight(class as u32, *target, *count, FIRST_MIN_SHARE);
                *count > 0.0
            });
            visit(class, entries)
        };
        let classes = (0..self.classes[SOURCE]).into_par_iter();
        classes
            .map_init(|| Tally::new(self.classes[TARGET]), row)
            .collect()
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
    pub(super) fn improve(
        &self,
        model: Generative,
        report: impl Fn(usize) -> Result<()>,
    ) -> Result<Generative> {
        let mut totals = Totals {
            links: vec![0.0; model.table.slots()],
            unlinked: self.classes.map(|classes| vec![0.0; classes]),
            jumps: Default::default(),
        };
        // One thread adds up the last batch while the others start on the next.
        let mut pending = Vec::new();
        for (number, batch) in self.pieces.chunks(UNIT * BATCH).enumerate() {
            report(number * UNIT * BATCH)?;
            let expect = |work: &mut Workspace, unit| self.expect(&model, unit, work);
            let units = batch.par_chunks(UNIT).map_init(Workspace::default, expect);
            ((), pending) = rayon::join(|| totals.add(pending), || units.collect());
        }
        totals.add(pending);

        let Totals {
            links,
            unlinked,
            jumps,
        } = totals;
        let table = model.table.reweighted(|source, target, slot| {
            self.weight(source, target, links[slot] as f32, MIN_SHARE)
        });
        let unlinked =
            unlinked.map(|counts| counts.into_iter().map(|count| count as f32).collect());
        let jumps = model
            .jumps
            .map(|old| [SOURCE, TARGET].map(|side| jumps[side].estimate(&old[side])));
        Ok(Generative::new(table, unlinked, jumps))
    }

    fn expect(&self, model: &Generative, pieces: &[Piece], work: &mut Workspace) -> Expectations {
        let mut found = Expectations::default();
        let stride = self.pieces.len().div_ceil(JUMP_SAMPLE);
        for (number, &piece) in pieces.iter().enumerate() {
            let is_sampled = number % stride == 0;
            model.infer(piece, work, is_sampled.then_some(&mut found.jumps));
            for (hidden, observed) in [(SOURCE, TARGET), (TARGET, SOURCE)] {
                let classes = piece[observed].iter().map(|word| word.class);
                found.unlinked[observed]
                    .extend(classes.zip(work.lattices[hidden].null_posteriors()));
            }
            count_links(model, piece, work, &mut found.links);
        }
        found
    }
}

/// Adds the links of the piece in the workspace on which both directions agree.
#[inline(always)]
fn count_links(
    model: &Generative,
    [sources, targets]: Piece,
    work: &Workspace,
    links: &mut Vec<(usize, f32)>,
) {
    // Model 1 is unsure of everything, and the bare product would starve rare words early on.
    let is_soft = model.jumps.is_none();
    let min_product = if is_soft {
        MIN_SOFT_PRODUCT
    } else {
        MIN_PRODUCT
    };
    for (source, slots) in work.slots.chunks_exact(targets.len()).enumerate() {
        let first_slot = model.table.first_slot(sources[source].class);
        for (target, &reverse) in work.lattices[TARGET].posteriors(source).iter().enumerate() {
            let product = reverse * work.lattices[SOURCE].posterior(target, source);
            if product > min_product {
                let count = if is_soft {
                    (product + product.sqrt()) / 2.0
                } else {
                    product
                };
                links.push((first_slot + slots[target] as usize, count));
            }
        }
    }
}

/// The largest limit on each size that keeps their sum within `total`.
fn largest_cap(sizes: &[usize], total: usize) -> usize {
    let caps: Vec<usize> = (1..=sizes.iter().copied().max().unwrap_or(0)).collect();
    caps.partition_point(|&cap| sizes.iter().map(|&size| size.min(cap)).sum::<usize>() <= total)
        .max(1)
}
