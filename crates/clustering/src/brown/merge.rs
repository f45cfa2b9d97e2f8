//! Brown et al.'s greedy merging: always join the two classes that lose the least information.

use rayon::prelude::*;

use super::{
    bigrams::{LEFT, RIGHT},
    counts::Counts,
};

/// Later rows are longer, so threads share the first losses evenly only in jobs of this few rows.
const MAX_ROWS_TO_FILL: usize = 8;
/// The fewest rows whose update is worth handing to another thread.
const MIN_ROWS_TO_UPDATE: usize = 32;

/// Yields merges until one class is left.
pub(super) struct Merger {
    counts: Counts,
    /// One for each class that is still there, in order.
    rows: Vec<Row>,
}

/// What merging a class with each lower-numbered one would lose.
struct Row {
    class: usize,
    /// Infinite for classes that are gone.
    losses: Vec<f64>,
    best: Partner,
}

/// The class with which a merge loses least.
#[derive(Clone, Copy)]
struct Partner {
    class: usize,
    loss: f64,
}

/// Class `gone` joins the lower-numbered class `kept`.
pub(super) struct Merge {
    pub kept: usize,
    pub gone: usize,
    pub loss: f64,
}

impl Merger {
    pub fn new(counts: Counts) -> Self {
        let row = |class| {
            let contexts = Contexts::new(&counts, class);
            let losses: Vec<f64> = (0..class)
                .map(|other| contexts.loss(&counts, other))
                .collect();
            Row {
                class,
                best: least(&losses),
                losses,
            }
        };
        let rows = (0..counts.classes)
            .into_par_iter()
            .with_max_len(MAX_ROWS_TO_FILL)
            .map(row)
            .collect();
        Self { counts, rows }
    }

    /// Moves all counts of `gone` to `kept`.
    fn join_counts(&mut self, kept: usize, gone: usize) {
        for side in [LEFT, RIGHT] {
            for context in 0..self.counts.size {
                let count = self.counts.get(side, gone, context) as i64;
                if count > 0 {
                    self.counts.add(side, gone, context, -count);
                    self.counts.add(side, kept, context, count);
                }
            }
        }
    }

    /// Brings all rows up to date after a merge.
    fn update_losses(&mut self, kept: usize, gone: usize, pools: &[Pool; 2]) {
        let counts = &self.counts;
        let contexts = Contexts::new(counts, kept);
        // Gives the loss of the row's class with the merged one.
        let update = |row: &mut Row| {
            if row.class == kept {
                return (kept, f64::INFINITY);
            }
            let loss = contexts.loss(counts, row.class);
            for pool in pools {
                pool.lower(counts, row);
            }
            if row.class > kept {
                row.replace([(kept, loss), (gone, f64::INFINITY)]);
            }
            (row.class, loss)
        };
        let rows = self.rows.par_iter_mut().with_min_len(MIN_ROWS_TO_UPDATE);
        let losses: Vec<_> = rows.map(update).collect();

        // The losses with lower-numbered classes belong in the merged class's own row.
        let lower = self.rows.partition_point(|row| row.class < kept);
        let row = &mut self.rows[lower];
        for &(class, loss) in &losses[..lower] {
            row.losses[class] = loss;
        }
        row.best = least(&row.losses);
    }
}

impl Iterator for Merger {
    type Item = Merge;

    fn next(&mut self) -> Option<Merge> {
        // The first row has no class below it.
        let loss_of = |row: &usize| self.rows[*row].best.loss;
        let cheapest = (1..self.rows.len()).min_by(|a, b| loss_of(a).total_cmp(&loss_of(b)))?;
        let Row {
            class: gone, best, ..
        } = self.rows.remove(cheapest);
        let kept = best.class;

        // The pools must see the counts as they were before the merge.
        let classes = self.rows.iter().map(|row| row.class);
        let others = classes.filter(|&class| class != kept);
        let pools =
            [LEFT, RIGHT].map(|side| Pool::new(&self.counts, side, [kept, gone], others.clone()));
        self.join_counts(kept, gone);
        self.update_losses(kept, gone, &pools);
        Some(Merge {
            kept,
            gone,
            loss: best.loss,
        })
    }
}

impl Row {
    /// Sets the losses of those classes that are in this row.
    fn replace(&mut self, changes: [(usize, f64); 2]) {
        let mut stale = false;
        for (class, loss) in changes {
            if class < self.class {
                stale |= self.best.class == class || loss < self.best.loss;
                self.losses[class] = loss;
            }
        }
        if stale {
            self.best = least(&self.losses);
        }
    }
}

/// The first of the least losses.
fn least(losses: &[f64]) -> Partner {
    let mut best = Partner {
        class: 0,
        loss: f64::INFINITY,
    };
    for (class, &loss) in losses.iter().enumerate() {
        if loss < best.loss {
            best = Partner { class, loss };
        }
    }
    best
}

/// The contexts that one class has, so that its losses cost no time for those it lacks.
struct Contexts {
    class: usize,
    counts: [Vec<(u32, u32)>; 2],
    /// The sum of *h* over those counts.
    own: f64,
}

impl Contexts {
    fn new(table: &Counts, class: usize) -> Self {
        let counts: [Vec<_>; 2] = [LEFT, RIGHT].map(|side| {
            (0..)
                .zip(table.row(side, class).iter().copied())
                .filter(|cell| cell.1 > 0)
                .collect()
        });
        let own = counts
            .iter()
            .flatten()
            .map(|cell| table.h(cell.1.into()))
            .sum();
        Self { class, counts, own }
    }

    /// What merging with `other` would lose.
    fn loss(&self, table: &Counts, other: usize) -> f64 {
        let joined = |a: u64, b: u64| table.growth(a, b) - table.h(b);
        let mut loss = self.own;
        for (side, counts) in self.counts.iter().enumerate() {
            let row = table.row(side, other);
            let growth =
                |&(context, n): &(u32, u32)| table.growth(row[context as usize].into(), n.into());
            loss -= counts.iter().map(growth).sum::<f64>();
            loss += joined(table.totals[side][self.class], table.totals[side][other]);
        }
        // The four cells between the two classes become one, not two rows and two columns.
        let pair = [self.class, other];
        let [[a, b], [c, d]] = pair.map(|first| pair.map(|second| table.get(RIGHT, first, second)));
        loss + joined(a, c) + joined(b, d) - joined(a + b, c + d)
    }
}

/// Two contexts on one side that become one. That makes classes that have them more alike.
struct Pool {
    /// The classes that have either context, in order.
    either: Vec<Neighbour>,
    /// Those that have the rarer one. A pair's loss changes only if one of the two is here.
    rarer: Vec<Neighbour>,
}

#[derive(Clone, Copy)]
struct Neighbour {
    class: usize,
    /// How often it has the commoner and the rarer context.
    counts: [u64; 2],
    /// What *h* gains when those two counts are added.
    gain: f64,
}

impl Pool {
    fn new(
        table: &Counts,
        side: usize,
        mut pair: [usize; 2],
        classes: impl Iterator<Item = usize>,
    ) -> Self {
        pair.sort_by_key(|&context| std::cmp::Reverse(table.totals[side][context]));
        let neighbour = |class| {
            let counts @ [a, b] = pair.map(|context| table.get(side, context, class));
            (a + b > 0).then(|| Neighbour {
                class,
                counts,
                gain: table.growth(a, b) - table.h(b),
            })
        };
        let either: Vec<_> = classes.filter_map(neighbour).collect();
        let rarer = either
            .iter()
            .copied()
            .filter(|neighbour| neighbour.counts[1] > 0)
            .collect();
        Self { either, rarer }
    }

    /// Lowers the losses of one row accordingly.
    fn lower(&self, table: &Counts, row: &mut Row) {
        let Ok(place) = self
            .either
            .binary_search_by_key(&row.class, |other| other.class)
        else {
            return;
        };
        let own = self.either[place];
        let has_rarer = own.counts[1] > 0;
        let others = if has_rarer { &self.either } else { &self.rarer };
        for other in others.iter().take_while(|other| other.class < row.class) {
            let commoner = own.counts[0] + other.counts[0];
            let rarer = own.counts[1] + other.counts[1];
            let loss = &mut row.losses[other.class];
            *loss -= table.growth(commoner, rarer) - table.h(rarer) - own.gain - other.gain;
            if *loss < row.best.loss {
                row.best = Partner {
                    class: other.class,
                    loss: *loss,
                };
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::brown::{
        exchange::Exchange,
        tests::{bigrams, config, segments},
    };

    proptest! {
        #![proptest_config(config())]

        #[test]
        fn each_merge_is_the_cheapest_by_a_recount(segments in segments()) {
            let bigrams = bigrams(&segments);
            let words = bigrams.words();
            let counts = |labels: &[u32]| Exchange::new(&bigrams, labels, words).counts;
            let joined = |labels: &[u32], a, b| -> Vec<u32> {
                labels.iter().map(|&label| if label == b { a } else { label }).collect()
            };
            let mut labels: Vec<u32> = (0..words as u32).collect();
            let merges: Vec<Merge> = Merger::new(counts(&labels)).collect();
            prop_assert_eq!(merges.len(), words - 1);
            for Merge { kept, gone, loss } in merges {
                let before = counts(&labels).objective();
                let recount = |a, b| before - counts(&joined(&labels, a, b)).objective();
                prop_assert!((recount(kept as u32, gone as u32) - loss).abs() < 1e-6);
                for (&a, &b) in labels.iter().flat_map(|a| labels.iter().map(move |b| (a, b))) {
                    prop_assert!(a >= b || recount(a, b) > loss - 1e-6);
                }
                labels = joined(&labels, kept as u32, gone as u32);
            }
        }
    }
}
