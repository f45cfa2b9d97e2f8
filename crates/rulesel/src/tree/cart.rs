//! The options of tree learning.

use lexometry_base::{Monitor, check};
use rayon::prelude::*;

use super::{
    Classes, Numbers, Outcome, Tree,
    grow::grow,
    impurity::{Entropy, Squares, Targets},
    node::Node,
    prune::{best_price, prune, trials},
};
use crate::{
    CrossValidation, Fold, Labels, Result, Table,
    checks::{check_number, check_some_rows, check_weight},
};

/// How mixed a node's classes are. Regression always uses the variance. See [`Cart`] for an
/// example.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Criterion {
    /// 1 − Σ *p*².
    #[default]
    Gini,
    /// −Σ *p* ln *p*.
    Entropy,
}

/// How a full tree is cut back. See [`Cart`] for an example.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Pruning {
    /// Not at all; [`Tree::prune`] can then do it with a validation set.
    None,
    /// To the subtree that minimises its error rate or mean squared error on the training rows,
    /// plus this price for each leaf.
    Price(f64),
    /// Likewise, at the price that does best in cross-validation with this many folds. That grows
    /// one more tree for each fold, in parallel.
    CrossValidation(usize),
}

/// Learns classification and regression trees (Breiman et al. 1984; Hsu, Chang and Su, §2.5.2).
///
/// A missing category is a category like any other, and one that was never seen answers no. A
/// missing number goes to the side that suited such rows in training, or else to the larger side.
///
/// ```
/// use lexometry_rulesel::{Cart, Criterion, Labels, Pruning, Table};
///
/// let table = Table::from_array(&ndarray::array![[1.0], [2.0], [8.0], [9.0]])?;
/// let cart = Cart::new().criterion(Criterion::Entropy).pruning(Pruning::None).max_depth(1);
/// let classifier = cart.classify(&table, &Labels::new(["low", "low", "high", "high"]))?;
/// assert_eq!(classifier.predict(&table)?, ["low", "low", "high", "high"]);
/// let regressor = cart.regress(&table, &[1.0, 2.0, 10.0, 12.0])?;
/// assert_eq!(regressor.predict(&table)?, [1.5, 1.5, 11.0, 11.0]);
/// # Ok::<(), lexometry_rulesel::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Cart {
    criterion: Criterion,
    pruning: Pruning,
    seed: u64,
    pub(super) max_depth: usize,
    pub(super) min_leaf: usize,
    pub(super) caution: f64,
    pub(super) monitor: Monitor,
}

impl Default for Cart {
    fn default() -> Self {
        Self {
            criterion: Criterion::Gini,
            pruning: Pruning::CrossValidation(3),
            seed: 0,
            max_depth: usize::MAX,
            min_leaf: 1,
            caution: 2.0,
            monitor: Monitor::default(),
        }
    }
}

impl Cart {
    /// Gini impurity, and pruning by three-fold cross-validation.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the measure of impurity for classification.
    pub fn criterion(self, criterion: Criterion) -> Self {
        Self { criterion, ..self }
    }

    /// Sets how the tree is pruned.
    pub fn pruning(self, pruning: Pruning) -> Self {
        Self { pruning, ..self }
    }

    /// Seeds the folds of pruning; 0 by default.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Asks at most this many questions of an example; no limit by default.
    pub fn max_depth(self, max_depth: usize) -> Self {
        Self { max_depth, ..self }
    }

    /// Leaves at least this many training rows in each leaf; 1 by default.
    pub fn min_leaf(self, min_leaf: usize) -> Self {
        Self { min_leaf, ..self }
    }

    /// Sets how wary to be of questions that were picked from very many, such as large sets of rare
    /// words, which fit the training rows by chance; 2 by default, and 0 for Breiman's own
    /// procedure.
    ///
    /// A question's gain is lowered by `caution` × ln *q* times the node's impurity per row, where
    /// *q* is the number of its feature's thresholds, or of sets of as many of its categories.
    pub fn caution(self, caution: f64) -> Self {
        Self { caution, ..self }
    }

    /// Reports progress to a monitor, which can also cancel the work.
    pub fn progress(self, monitor: impl Into<Monitor>) -> Self {
        Self {
            monitor: monitor.into(),
            ..self
        }
    }

    /// Learns to tell each row's label.
    ///
    /// # Errors
    /// There are no rows, or not one label for each; there are more than 4,096 classes; an option
    /// is out of range; or the work is cancelled.
    pub fn classify(&self, table: &Table, labels: &Labels) -> Result<Tree<Classes>> {
        labels.check(table.len())?;
        let targets = Targets::Classes {
            codes: &labels.codes,
            classes: labels.classes.len(),
        };
        self.learn(
            table,
            targets,
            &labels.codes,
            Classes(labels.classes.clone()),
        )
    }

    /// Learns to tell each row's number.
    ///
    /// # Errors
    /// There are no rows, or not one number for each; a number is NaN or beyond ±10¹⁰⁰; an option
    /// is out of range; or the work is cancelled.
    pub fn regress(&self, table: &Table, numbers: &[f64]) -> Result<Tree<Numbers>> {
        check_numbers(table, numbers)?;
        self.learn(
            table,
            Targets::Numbers(numbers),
            &vec![0; numbers.len()],
            Numbers,
        )
    }

    fn learn<O: Outcome>(
        &self,
        table: &Table,
        targets: Targets,
        strata: &[u32],
        outcome: O,
    ) -> Result<Tree<O>> {
        check::that(self.min_leaf > 0, "min_leaf", 0, "at least 1")?;
        check_weight("caution", self.caution)?;
        let whole = || self.grow(table, targets, &Vec::from_iter(0..table.len()));
        let nodes = match self.pruning {
            Pruning::None => whole()?,
            Pruning::Price(price) => {
                check_weight("the price of a leaf", price)?;
                prune(&whole()?, price)
            }
            Pruning::CrossValidation(_) if table.len() == 1 => whole()?,
            Pruning::CrossValidation(folds) => {
                let folds = CrossValidation::new(folds.min(table.len()))
                    .seed(self.seed)
                    .stratify(strata)?;
                let (nodes, price) =
                    rayon::join(whole, || self.best_price(table, targets, folds.collect()));
                prune(&nodes?, price?)
            }
        };
        Ok(Tree::new(table, &nodes, outcome))
    }

    fn best_price(&self, table: &Table, targets: Targets, folds: Vec<Fold>) -> Result<f64> {
        let value = |row, feature: usize| table.columns[feature].1.value(row);
        let test = |fold: Fold| {
            Ok(trials(
                &self.grow(table, targets, &fold.train)?,
                targets,
                fold.test.into_iter(),
                value,
            ))
        };
        let trials: Vec<_> = folds.into_par_iter().map(test).collect::<Result<_>>()?;
        Ok(best_price(trials.into_iter().flatten().collect()))
    }

    fn grow(&self, table: &Table, targets: Targets, rows: &[usize]) -> Result<Vec<Node<u32>>> {
        match (targets, self.criterion) {
            (Targets::Classes { .. }, Criterion::Entropy) => {
                grow::<Entropy>(self, table, targets, rows)
            }
            _ => grow::<Squares>(self, table, targets, rows),
        }
    }
}

/// Checks that `numbers` can be the targets of the rows of `table`.
pub(super) fn check_numbers(table: &Table, numbers: &[f64]) -> Result<()> {
    check::size("numbers", table.len(), numbers.len())?;
    for (row, &number) in numbers.iter().enumerate() {
        check_number(row, number)?;
    }
    check_some_rows(numbers.len())
}
