//! Classification and regression trees.

mod cart;
mod grow;
mod histogram;
mod impurity;
mod node;
mod outcome;
mod print;
mod prune;
mod saved;
mod scan;
mod search;

use std::sync::Arc;

use lexometry_base::check;
use serde::{Deserialize, Serialize};

pub(crate) use self::node::Router;
pub use self::{
    cart::{Cart, Criterion, Pruning},
    outcome::{Classes, Numbers, Outcome},
    print::Rule,
};
use self::{
    impurity::Targets,
    node::{Node, Test},
};
use crate::{Error, Labels, Result, Table, symbols::place, table::Column};

/// Yes-or-no questions that lead to an answer. It prints as those questions, with the counts of
/// the training rows at each. Nothing recurses, so it may be of any depth.
///
/// A tree finds its features in a table by name, and needs only those that it asks about.
///
/// ```
/// use lexometry_rulesel::{Cart, Labels, Pruning, Table};
///
/// let train = Table::new().categorical("left tag", ["DET", "DET", "PRON", "AUX", "PART"])?;
/// let tags = Labels::new(["NOUN", "NOUN", "VERB", "VERB", "VERB"]);
/// let tree = Cart::new().pruning(Pruning::None).classify(&train, &tags)?;
///
/// let test = Table::new().categorical("left tag", ["DET", "ADV"])?;
/// assert_eq!(tree.predict(&test)?, ["NOUN", "VERB"]);
/// let rule = tree.explain(&test, 1)?;
/// assert_eq!(rule.to_string(), r#"if left tag is not "DET" then VERB (VERB 3)"#);
/// # Ok::<(), lexometry_rulesel::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(
    try_from = "saved::Layout<O::Saved>",
    into = "saved::Layout<O::Saved>",
    bound = "O: Outcome"
)]
pub struct Tree<O = Classes> {
    features: Vec<Arc<str>>,
    nodes: Vec<Node<String>>,
    outcome: O,
}

impl<O: Outcome> Tree<O> {
    /// Names the categories of nodes that were grown on `table`.
    fn new(table: &Table, nodes: &[Node<u32>], outcome: O) -> Self {
        let name = |feature: usize, &code: &u32| {
            let (_, column) = &table.columns[feature];
            Some(column.categories()[code as usize].clone())
        };
        let named = |node: &Node<u32>| {
            node.with_split(node.split.as_ref().map(|split| split.translate(name)))
        };
        Self {
            features: table.columns.iter().map(|(name, _)| name.clone()).collect(),
            nodes: nodes.iter().map(named).collect(),
            outcome,
        }
    }

    /// The answer for each row.
    ///
    /// # Errors
    /// The table lacks a column that the tree asks about.
    pub fn predict(&self, table: &Table) -> Result<Vec<O::Answer<'_>>> {
        let (router, columns) = self.bind(table)?;
        let leaf = |row| router.leaf(|feature| columns[feature].value(row));
        Ok((0..table.len()).map(|row| self.answer(leaf(row))).collect())
    }

    /// The rule that gives one row its answer.
    ///
    /// # Errors
    /// The table lacks that row, or a column that the tree asks about.
    pub fn explain(&self, table: &Table, row: usize) -> Result<Rule> {
        check::index("row", row, table.len())?;
        let (router, columns) = self.bind(table)?;
        Ok(self.rule(
            router.leaf(|feature| columns[feature].value(row)),
            &self.parents(),
        ))
    }

    /// The number of leaves.
    pub fn leaves(&self) -> usize {
        self.nodes.len().div_ceil(2)
    }

    /// Each feature's share of the impurity that the questions remove, highest first. All are 0 if
    /// they remove none.
    pub fn importances(&self) -> Vec<(&str, f64)> {
        let mut removed = vec![0.0; self.features.len()];
        for node in &self.nodes {
            if let Some(split) = &node.split {
                let after = self.nodes[split.yes].impurity + self.nodes[split.yes + 1].impurity;
                removed[split.feature] += (node.impurity - after).max(0.0);
            }
        }
        let total = removed.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        let shares = removed.iter().map(|removed| removed / total);
        let mut importances: Vec<_> = self.features().zip(shares).collect();
        importances.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        importances
    }

    /// The names of the features, in the order of the training table.
    pub(crate) fn features(&self) -> impl Iterator<Item = &str> {
        self.features.iter().map(|name| &**name)
    }

    /// The feature of each question, and whether it is asked about as a category.
    pub(crate) fn questions(&self) -> impl Iterator<Item = (&str, bool)> {
        let splits = self.nodes.iter().filter_map(|node| node.split.as_ref());
        splits.map(|it| {
            (
                &*self.features[it.feature],
                matches!(it.test, Test::OneOf(_)),
            )
        })
    }

    /// The answer of each node.
    pub(crate) fn answers(&self) -> impl Iterator<Item = O::Answer<'_>> {
        (0..self.nodes.len()).map(|node| self.answer(node))
    }

    fn answer(&self, node: usize) -> O::Answer<'_> {
        self.outcome.answer(self.nodes[node].answer)
    }

    /// The splits in terms of the `code` of each feature's categories.
    pub(crate) fn router(&self, code: impl Fn(usize, &String) -> Option<u32>) -> Router {
        Router(
            self.nodes
                .iter()
                .map(|node| Some(node.split.as_ref()?.translate(&code)))
                .collect(),
        )
    }

    /// The splits in terms of the codes of `table`, and its column for each feature.
    fn bind<'a>(&self, table: &'a Table) -> Result<(Router, Vec<&'a Column>)> {
        /// Stands in for a feature that the table lacks and no split asks about.
        static UNUSED: Column = Column::Continuous {
            numbers: Vec::new(),
            sorted: Vec::new(),
        };
        let found: Vec<Option<&Column>> = self.features().map(|name| table.column(name)).collect();
        for split in self.nodes.iter().filter_map(|node| node.split.as_ref()) {
            let needs_categories = matches!(split.test, Test::OneOf(_));
            let has_categories =
                found[split.feature].map(|column| matches!(column, Column::Categorical { .. }));
            if has_categories != Some(needs_categories) {
                let name = &self.features[split.feature];
                let kind = if needs_categories {
                    "categorical"
                } else {
                    "numeric"
                };
                return Err(Error::parameter(format!(
                    "the tree needs a {kind} column `{name}`, and the table has none"
                )));
            }
        }
        let columns: Vec<&Column> = found
            .iter()
            .map(|column| column.unwrap_or(&UNUSED))
            .collect();
        let code = |feature: usize, name: &String| {
            Some(place(columns[feature].categories(), name)? as u32)
        };
        Ok((self.router(code), columns))
    }

    /// The subtree at the price that does best on a validation set.
    fn prune_for(&self, table: &Table, targets: Targets) -> Result<Self> {
        let (Router(splits), columns) = self.bind(table)?;
        let coded: Vec<Node<u32>> = self
            .nodes
            .iter()
            .zip(splits)
            .map(|(node, split)| node.with_split(split))
            .collect();
        let value = |row, feature: usize| columns[feature].value(row);
        let trials = prune::trials(&coded, targets, 0..table.len(), value);
        Ok(Self {
            features: self.features.clone(),
            nodes: prune::prune(&self.nodes, prune::best_price(trials)),
            outcome: self.outcome.clone(),
        })
    }
}

impl Tree<Classes> {
    /// Of the subtrees that are best at some price for a leaf, the smallest that gets the most
    /// rows of a validation set right.
    ///
    /// # Errors
    /// There are no rows or not one label for each, or the table lacks a column that is asked
    /// about.
    pub fn prune(&self, table: &Table, labels: &Labels) -> Result<Self> {
        labels.check(table.len())?;
        let classes = &self.outcome.0;
        // A class that the tree never saw gets a code of its own, and so is always an error.
        let code = |name| place(classes, name).unwrap_or(classes.len()) as u32;
        let codes: Vec<u32> = labels.iter().map(code).collect();
        self.prune_for(
            table,
            Targets::Classes {
                codes: &codes,
                classes: classes.len() + 1,
            },
        )
    }
}

impl Tree<Numbers> {
    /// Of the subtrees that are best at some price for a leaf, the smallest that has the least
    /// squared error on a validation set.
    ///
    /// # Errors
    /// There are no rows or not one finite number for each, or the table lacks a column that is
    /// asked about.
    pub fn prune(&self, table: &Table, numbers: &[f64]) -> Result<Self> {
        cart::check_numbers(table, numbers)?;
        self.prune_for(table, Targets::Numbers(numbers))
    }
}
