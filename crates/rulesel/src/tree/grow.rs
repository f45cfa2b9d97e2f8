//! Growing a full tree, breadth first and without recursion.

use std::{collections::VecDeque, ops::Range};

use super::{
    Cart,
    impurity::{Measure, Sample, Targets},
    node::{Node, Split},
    search::Search,
};
use crate::{
    Result, Table,
    table::{Column, RankedRow},
};

/// A node's rows are a range of `rows`, and the same range of each list in `sorted`. Splitting it
/// partitions those ranges in place and in order, so that nothing is ever sorted again.
struct Grower<'a> {
    table: &'a Table,
    rows: Vec<u32>,
    /// For each column, the rows in its order; empty unless it is continuous.
    sorted: Vec<Vec<RankedRow>>,
    /// By row of the table, the answer to the latest question.
    answers: Vec<bool>,
    spare_rows: Vec<u32>,
    spare_ranked: Vec<RankedRow>,
}

/// Grows a tree on some distinct `rows` of `table`.
pub(super) fn grow<M: Measure>(
    cart: &Cart,
    table: &Table,
    targets: Targets,
    rows: &[usize],
) -> Result<Vec<Node<u32>>> {
    let mut grower = Grower::new(table, rows);
    let mut sample = Sample::new(table.len());
    let codes = table.columns.iter().map(|column| column.1.codes()).max();
    let mut search = Search::new(codes.unwrap_or(0), cart.min_leaf, cart.caution);
    let (mut nodes, mut settled) = (Vec::new(), 0);
    let mut pending = VecDeque::from([(0..rows.len(), 0)]);
    while let Some((range, depth)) = pending.pop_front() {
        cart.monitor.report("growing a tree", settled, rows.len())?;
        let mut node = sample.focus::<M>(targets, &grower.rows[range.clone()]);
        if depth < cart.max_depth && range.len() / 2 >= cart.min_leaf && node.impurity > 0.0 {
            // The children will come after this node and all that are waiting.
            let yes = nodes.len() + 1 + pending.len();
            node.split = grower.best_split::<M>(&mut search, &sample, range.clone(), yes);
        }
        if let Some(split) = &node.split {
            let middle = grower.partition(split, range.clone(), depth + 1 < cart.max_depth);
            pending.extend([
                (range.start..middle, depth + 1),
                (middle..range.end, depth + 1),
            ]);
        } else {
            settled += range.len();
        }
        nodes.push(node);
    }
    Ok(nodes)
}

impl<'a> Grower<'a> {
    fn new(table: &'a Table, rows: &[usize]) -> Self {
        let mut included = vec![false; table.len()];
        for &row in rows {
            included[row] = true;
        }
        let sorted = table.columns.iter().map(|column| match &*column.1 {
            Column::Continuous { sorted, .. } if rows.len() == table.len() => sorted.clone(),
            Column::Continuous { sorted, .. } => sorted
                .iter()
                .copied()
                .filter(|x| included[x.row as usize])
                .collect(),
            _ => Vec::new(),
        });
        Self {
            table,
            rows: rows.iter().map(|&row| row as u32).collect(),
            sorted: sorted.collect(),
            answers: included,
            spare_rows: vec![0; rows.len()],
            spare_ranked: vec![RankedRow::default(); rows.len()],
        }
    }

    /// The best split of a node; of equals, that of the first column.
    fn best_split<M: Measure>(
        &self,
        search: &mut Search,
        sample: &Sample,
        range: Range<usize>,
        yes: usize,
    ) -> Option<Split<u32>> {
        search.record = f64::NEG_INFINITY;
        let rows = &self.rows[range.clone()];
        let mut best = None;
        for (feature, (_, column)) in self.table.columns.iter().enumerate() {
            // A search gives a test only if it beats those of the columns before.
            let better = match &**column {
                Column::Categorical { codes, .. } => search.categorical::<M>(sample, rows, codes),
                Column::Discrete { levels, codes } => {
                    search.discrete::<M>(sample, rows, codes, levels)
                }
                Column::Continuous { numbers, .. } => {
                    let sorted = &self.sorted[feature][range.clone()];
                    search.continuous::<M>(sample, sorted, numbers)
                }
            };
            if let Some(test) = better {
                best = Some(Split { feature, test, yes });
            }
        }
        best
    }

    /// Puts the rows that answer yes first, and returns where the others begin. The sorted lists
    /// follow only if the children will be `searched`.
    fn partition(&mut self, split: &Split<u32>, range: Range<usize>, searched: bool) -> usize {
        let column = &self.table.columns[split.feature].1;
        for row in self.rows[range.clone()].iter().map(|&row| row as usize) {
            self.answers[row] = split.test.passes(column.value(row));
        }
        let answers = &self.answers[..];
        if searched {
            let passes = |entry: RankedRow| answers[entry.row as usize];
            for sorted in self.sorted.iter_mut().filter(|sorted| !sorted.is_empty()) {
                partition(&mut sorted[range.clone()], &mut self.spare_ranked, passes);
            }
        }
        let rows = &mut self.rows[range.clone()];
        range.start + partition(rows, &mut self.spare_rows, |row| answers[row as usize])
    }
}

/// A stable partition that counts the first part. Answers are unpredictable, so it writes each
/// item to both parts instead of branching.
fn partition<T: Copy>(items: &mut [T], spare: &mut [T], is_first: impl Fn(T) -> bool) -> usize {
    let mut first = 0;
    for place in 0..items.len() {
        let item = items[place];
        (items[first], spare[place - first]) = (item, item);
        first += usize::from(is_first(item));
    }
    let second = &mut items[first..];
    second.copy_from_slice(&spare[..second.len()]);
    first
}
