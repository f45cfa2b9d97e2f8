//! Classification and regression trees.

mod cart;
mod grow;
mod impurity;
mod node;
mod print;
mod prune;
mod scan;
mod search;

use std::{fmt::Debug, path::Path, sync::Arc};

use lexometry_corpus_index::envelope::{Archive, Kind, Writer};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

pub(crate) use self::node::Router;
pub use self::{
    cart::{Cart, Criterion, Pruning},
    print::Rule,
};
use self::{
    impurity::Targets,
    node::{Node, Test},
};
use crate::{Error, Labels, Result, Table, error::check_index, symbols::place, table::Column};

/// What a [`Tree`] predicts: [`Classes`] or [`Numbers`].
pub trait Outcome: Clone + Debug + Serialize + DeserializeOwned {
    /// A prediction: `&str` or `f64`.
    type Answer<'a>: Debug + Clone
    where
        Self: 'a;

    #[doc(hidden)]
    const KIND: Kind;

    #[doc(hidden)]
    fn answer(&self, stored: f64) -> Self::Answer<'_>;

    #[doc(hidden)]
    fn classes(&self) -> Option<&[String]>;
}

/// The outcome of a classification [`Tree`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Classes(Arc<[String]>);

impl Outcome for Classes {
    type Answer<'a> = &'a str;

    const KIND: Kind = Kind::new("classification tree", 1);

    fn answer(&self, class: f64) -> &str {
        &self.0[class as usize]
    }

    fn classes(&self) -> Option<&[String]> {
        Some(&self.0)
    }
}

/// The outcome of a regression [`Tree`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Numbers;

impl Outcome for Numbers {
    type Answer<'a> = f64;

    const KIND: Kind = Kind::new("regression tree", 1);

    fn answer(&self, mean: f64) -> f64 {
        mean
    }

    fn classes(&self) -> Option<&[String]> {
        None
    }
}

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
/// assert_eq!(tree.explain(&test, 1)?.to_string(), r#"if left tag is not "DET" then VERB (VERB 3)"#);
/// # Ok::<(), lexometry_rulesel::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Layout<O>", bound = "O: Outcome")]
pub struct Tree<O = Classes>(Layout<O>);

/// A tree that may not have been checked yet.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Layout<O> {
    features: Vec<Arc<str>>,
    nodes: Vec<Node<String>>,
    outcome: O,
}

impl<O: Outcome> TryFrom<Layout<O>> for Tree<O> {
    type Error = &'static str;

    fn try_from(tree: Layout<O>) -> Result<Self, Self::Error> {
        let sound = node::is_sound(
            &tree.nodes,
            tree.features.len(),
            tree.outcome.classes().map(<[_]>::len),
        );
        if sound {
            Ok(Self(tree))
        } else {
            Err("the nodes do not form a tree")
        }
    }
}

impl<O: Outcome> Tree<O> {
    /// Names the categories of nodes that were grown on `table`.
    fn new(table: &Table, nodes: Vec<Node<u32>>, outcome: O) -> Self {
        let name = |feature: usize, &code: &u32| {
            Some(table.columns[feature].1.categories()[code as usize].clone())
        };
        let named = |Node {
                         rows,
                         answer,
                         impurity,
                         counts,
                         split,
                     }: Node<u32>| Node {
            rows,
            answer,
            impurity,
            counts,
            split: split.map(|split| split.translate(name)),
        };
        let features = table
            .columns
            .iter()
            .map(|column| column.0.clone())
            .collect();
        Self(Layout {
            features,
            nodes: nodes.into_iter().map(named).collect(),
            outcome,
        })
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
        check_index("row", row, table.len())?;
        let (router, columns) = self.bind(table)?;
        Ok(self.rule(
            router.leaf(|feature| columns[feature].value(row)),
            &self.parents(),
        ))
    }

    /// The number of leaves.
    pub fn leaves(&self) -> usize {
        self.0.nodes.len().div_ceil(2)
    }

    /// Each feature's share of the impurity that the questions remove, highest first. All are 0 if
    /// they remove none.
    pub fn importances(&self) -> Vec<(&str, f64)> {
        let Layout {
            features, nodes, ..
        } = &self.0;
        let mut shares: Vec<_> = features.iter().map(|name| (&**name, 0.0)).collect();
        for (node, split) in nodes
            .iter()
            .filter_map(|node| Some((node, node.split.as_ref()?)))
        {
            let after = nodes[split.yes].impurity + nodes[split.yes + 1].impurity;
            shares[split.feature].1 += (node.impurity - after).max(0.0);
        }
        let total = shares
            .iter()
            .map(|share| share.1)
            .sum::<f64>()
            .max(f64::MIN_POSITIVE);
        shares.iter_mut().for_each(|share| share.1 /= total);
        shares.sort_by(|a, b| b.1.total_cmp(&a.1));
        shares
    }

    /// Saves the tree to a file of its own.
    ///
    /// # Errors
    /// The file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Ok(Writer::new(O::KIND).value("tree", self).save(path)?)
    }

    /// Opens a saved tree.
    ///
    /// # Errors
    /// The file cannot be read, holds something else, or is damaged.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Archive::open(path, O::KIND)?.value("tree")?)
    }

    /// The names of the features, in the order of the training table.
    pub(crate) fn features(&self) -> impl Iterator<Item = &str> {
        self.0.features.iter().map(|name| &**name)
    }

    /// The answer of each node.
    pub(crate) fn answers(&self) -> impl Iterator<Item = O::Answer<'_>> {
        (0..self.0.nodes.len()).map(|node| self.answer(node))
    }

    fn answer(&self, node: usize) -> O::Answer<'_> {
        self.0.outcome.answer(self.0.nodes[node].answer)
    }

    /// The splits in terms of the `code` of each feature's categories.
    pub(crate) fn router(&self, code: impl Fn(usize, &String) -> Option<u32>) -> Router {
        Router(
            self.0
                .nodes
                .iter()
                .map(|node| Some(node.split.as_ref()?.translate(&code)))
                .collect(),
        )
    }

    /// The splits in terms of the codes of `table`, and its column for each feature.
    fn bind<'a>(&self, table: &'a Table) -> Result<(Router, Vec<&'a Column>)> {
        static UNUSED: Column = Column::Continuous {
            numbers: Vec::new(),
            sorted: Vec::new(),
        };
        let find = |name: &Arc<str>| {
            table
                .columns
                .iter()
                .find(|column| column.0 == *name)
                .map(|column| &*column.1)
        };
        let columns: Vec<Option<&Column>> = self.0.features.iter().map(find).collect();
        for split in self.0.nodes.iter().filter_map(|node| node.split.as_ref()) {
            let kind = match (&split.test, columns[split.feature]) {
                (Test::OneOf(_), Some(Column::Categorical { .. })) => continue,
                (
                    Test::AtMost { .. },
                    Some(Column::Discrete { .. } | Column::Continuous { .. }),
                ) => continue,
                (Test::OneOf(_), _) => "categorical",
                (Test::AtMost { .. }, _) => "numeric",
            };
            return Err(Error::MissingColumn {
                name: self.0.features[split.feature].to_string(),
                kind,
            });
        }
        let columns: Vec<&Column> = columns
            .iter()
            .map(|column| column.unwrap_or(&UNUSED))
            .collect();
        let code = |feature: usize, name: &String| {
            Some(place(columns[feature].categories(), name)? as u32)
        };
        Ok((self.router(code), columns))
    }

    fn prune_for(&self, table: &Table, targets: Targets) -> Result<Self> {
        let (Router(splits), columns) = self.bind(table)?;
        let coded = |(
            &Node {
                rows,
                answer,
                impurity,
                ref counts,
                ..
            },
            split,
        ): (&Node<String>, _)| Node {
            rows,
            answer,
            impurity,
            counts: counts.clone(),
            split,
        };
        let nodes: Vec<_> = self.0.nodes.iter().zip(splits).map(coded).collect();
        let trials = prune::trials(&nodes, targets, 0..table.len(), |row, feature| {
            columns[feature].value(row)
        });
        let nodes = prune::prune(&self.0.nodes, prune::best_price(trials));
        Ok(Self(Layout {
            features: self.0.features.clone(),
            nodes,
            outcome: self.0.outcome.clone(),
        }))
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
        let classes = &self.0.outcome.0;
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
