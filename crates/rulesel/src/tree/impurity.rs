//! What is to be predicted, and how mixed it is within a node.
//!
//! Each row adds an amount to a slot: 1 to the slot of its class or, in regression, its number to
//! the only slot. Gini impurity is then the variance of the class indicators, so the two share
//! their arithmetic.

use std::sync::LazyLock;

use super::node::Node;

/// The class or number of each row.
#[derive(Clone, Copy)]
pub(super) enum Targets<'a> {
    Classes { codes: &'a [u32], classes: usize },
    Numbers(&'a [f64]),
}

impl Targets<'_> {
    /// What it costs to give `row` the answer of `node`: 1 for a wrong class, or the squared error.
    pub fn cost<C>(self, row: usize, node: &Node<C>) -> f64 {
        match self {
            Self::Classes { codes, .. } => f64::from(f64::from(codes[row]) != node.answer),
            Self::Numbers(numbers) => (numbers[row] - node.answer).powi(2),
        }
    }
}

/// The targets of one node's rows, as slots and amounts.
#[derive(Default)]
pub(super) struct Sample {
    /// By row of the table; only the node's rows are up to date.
    pub cells: Vec<(u32, f64)>,
    /// The sum in each slot. Only the classes in the node have one, and the commonest is first.
    pub sums: Vec<f64>,
    /// In classification, the slot of each of the node's rows in turn; otherwise empty.
    pub classes: Vec<u16>,
    pub rows: usize,
    pub impurity: f64,
    /// The sum of the slots' terms.
    terms: f64,
    /// Working memory, by class.
    slots: Vec<u32>,
}

impl Sample {
    pub fn new(rows: usize) -> Self {
        Self {
            cells: vec![(0, 0.0); rows],
            ..Self::default()
        }
    }

    /// Turns to the node that has these `rows`, and returns it as a leaf.
    pub fn focus<M: Measure>(&mut self, targets: Targets, rows: &[u32]) -> Node<u32> {
        self.rows = rows.len();
        self.sums.clear();
        let mut counts = Vec::new();
        let (answer, squares) = match targets {
            Targets::Classes { codes, classes } => {
                counts = self.focus_on_classes(codes, classes, rows);
                let (commonest, _) = counts[0];
                (commonest.into(), rows.len() as f64)
            }
            Targets::Numbers(numbers) => self.focus_on_numbers(numbers, rows),
        };
        self.terms = self.sums.iter().map(|&sum| M::term(sum)).sum();
        self.impurity = (M::ceiling(squares) - M::purity(self.terms, self.rows as f64)).max(0.0);
        Node {
            rows: rows.len() as u32,
            answer,
            impurity: self.impurity,
            counts,
            split: None,
        }
    }

    /// Gives each class among the rows a slot. Returns those classes and their counts, commonest
    /// first.
    fn focus_on_classes(&mut self, codes: &[u32], classes: usize, rows: &[u32]) -> Vec<(u32, u32)> {
        // `slots` first holds the count of each class, and then its slot.
        self.slots.clear();
        self.slots.resize(classes, 0);
        for &row in rows {
            self.slots[codes[row as usize] as usize] += 1;
        }
        let all = (0..).zip(self.slots.iter().copied());
        let mut counts: Vec<(u32, u32)> = all.filter(|&(_, count)| count > 0).collect();
        counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        for (slot, &(class, count)) in (0..).zip(&counts) {
            self.slots[class as usize] = slot;
            self.sums.push(count.into());
        }
        self.classes.clear();
        self.classes.extend(rows.iter().map(|&row| {
            let slot = self.slots[codes[row as usize] as usize];
            self.cells[row as usize] = (slot, 1.0);
            slot as u16
        }));
        counts
    }

    /// Puts the rows' numbers in the only slot. Returns their mean and their squared error.
    fn focus_on_numbers(&mut self, numbers: &[f64], rows: &[u32]) -> (f64, f64) {
        // Amounts are centred, so that a large mean costs no precision.
        let values = rows.iter().map(|&row| numbers[row as usize]);
        let first = numbers[rows[0] as usize];
        let mean = first + values.map(|value| value - first).sum::<f64>() / rows.len() as f64;
        let mut sum = 0.0;
        let mut squares = 0.0;
        for &row in rows {
            let amount = numbers[row as usize] - mean;
            self.cells[row as usize] = (0, amount);
            sum += amount;
            squares += amount.powi(2);
        }
        self.sums.push(sum);
        (mean, squares)
    }
}

/// The two sides of a split, while a sample's rows cross from the second to the first.
pub(super) struct Sides<'a> {
    all: &'a [f64],
    /// The sum in each slot of the first side.
    crossed: &'a mut [f64],
    /// The sum of the terms of each side.
    pub terms: [f64; 2],
}

impl<'a> Sides<'a> {
    /// No row has crossed yet. The sums are kept in `room`.
    #[inline]
    pub fn new(sample: &'a Sample, room: &'a mut Vec<f64>) -> Self {
        room.clear();
        room.resize(sample.sums.len(), 0.0);
        Self {
            all: &sample.sums,
            crossed: room,
            terms: [0.0, sample.terms],
        }
    }

    /// One row crosses, which changes the term of one slot on each side.
    #[inline]
    pub fn move_row<M: Measure>(&mut self, slot: usize, amount: f64) {
        let sum = &mut self.crossed[slot];
        let rest = self.all[slot] - *sum;
        self.terms[0] += M::term(*sum + amount) - M::term(*sum);
        self.terms[1] += M::term(rest - amount) - M::term(rest);
        *sum += amount;
    }

    /// Rows cross that have these `amounts` in the slots.
    #[inline]
    pub fn move_sums<M: Measure>(&mut self, amounts: &[f64]) {
        let mut terms = [0.0; 2];
        for ((sum, amount), all) in self.crossed.iter_mut().zip(amounts).zip(self.all) {
            *sum += amount;
            terms = [terms[0] + M::term(*sum), terms[1] + M::term(all - *sum)];
        }
        self.terms = terms;
    }
}

/// A measure of impurity. A split's gain is the purity of its two sides less that of the node.
pub(super) trait Measure {
    /// What one slot's sum contributes.
    fn term(sum: f64) -> f64;
    /// The purity of so many rows, from the sum of their terms.
    fn purity(terms: f64, rows: f64) -> f64;
    /// The purity if each row stood alone, from the sum of their squared amounts.
    fn ceiling(squares: f64) -> f64;

    /// The purity of two sides, from the terms of each, when so many of all the rows have crossed.
    #[inline]
    fn purity_of_sides(terms: [f64; 2], crossed: usize, rows: usize) -> f64 {
        Self::purity(terms[0], (crossed as u32).into())
            + Self::purity(terms[1], ((rows - crossed) as u32).into())
    }
}

/// Gini impurity, and variance.
pub(super) struct Squares;

impl Measure for Squares {
    fn term(sum: f64) -> f64 {
        sum * sum
    }

    fn purity(terms: f64, rows: f64) -> f64 {
        terms / rows
    }

    fn ceiling(squares: f64) -> f64 {
        squares
    }
}

/// Entropy, in nats.
pub(super) struct Entropy;

impl Measure for Entropy {
    fn term(count: f64) -> f64 {
        /// The counts whose logarithms are looked up, which nearly all are.
        const TABULATED: u32 = 4096;
        static SMALL: LazyLock<Vec<f64>> =
            LazyLock::new(|| (0..TABULATED).map(f64::from).map(n_ln_n).collect());
        SMALL
            .get(count as usize)
            .copied()
            .unwrap_or_else(|| n_ln_n(count))
    }

    fn purity(terms: f64, rows: f64) -> f64 {
        terms - Self::term(rows)
    }

    fn ceiling(_: f64) -> f64 {
        0.0
    }
}

fn n_ln_n(n: f64) -> f64 {
    n * n.max(1.0).ln()
}
