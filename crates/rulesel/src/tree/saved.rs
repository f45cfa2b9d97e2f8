//! The saved form of a tree. These structs are version 1 of the format, and must not change.

use std::path::Path;

use lexometry_base::envelope::{Archive, Writer};
use serde::{Deserialize, Serialize};

use super::{
    Outcome, Tree,
    node::{self, Node, Split, Test},
};
use crate::Result;

#[derive(Serialize, Deserialize)]
pub(super) struct Layout<O> {
    features: Vec<String>,
    nodes: Vec<SavedNode>,
    outcome: O,
}

#[derive(Serialize, Deserialize)]
struct SavedNode {
    rows: u32,
    answer: f64,
    impurity: f64,
    counts: Vec<(u32, u32)>,
    split: Option<SavedSplit>,
}

#[derive(Serialize, Deserialize)]
struct SavedSplit {
    feature: usize,
    test: SavedTest,
    yes: usize,
}

#[derive(Serialize, Deserialize)]
enum SavedTest {
    OneOf(Vec<String>),
    AtMost {
        threshold: f64,
        missing: bool,
        missing_seen: bool,
    },
}

impl<O: Outcome> Tree<O> {
    /// Saves the tree to a file of its own.
    ///
    /// # Errors
    /// The file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Writer::new(O::KIND).value("tree", self).save(path)
    }

    /// Opens a saved tree.
    ///
    /// # Errors
    /// The file cannot be read, holds something else, or is damaged.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Archive::open(path, O::KIND)?.value("tree")
    }
}

impl<O: Outcome> From<Tree<O>> for Layout<O::Saved> {
    fn from(tree: Tree<O>) -> Self {
        Self {
            features: tree.features().map(String::from).collect(),
            nodes: tree.nodes.into_iter().map(SavedNode::from).collect(),
            outcome: tree.outcome.to_saved(),
        }
    }
}

impl<O: Outcome> TryFrom<Layout<O::Saved>> for Tree<O> {
    type Error = &'static str;

    fn try_from(layout: Layout<O::Saved>) -> Result<Self, Self::Error> {
        let tree = Self {
            features: layout.features.into_iter().map(Into::into).collect(),
            nodes: layout.nodes.into_iter().map(Node::from).collect(),
            outcome: O::from_saved(layout.outcome),
        };
        let classes = tree.outcome.classes().map(<[_]>::len);
        if !node::is_sound(&tree.nodes, tree.features.len(), classes) {
            return Err("the nodes do not form a tree");
        }
        Ok(tree)
    }
}

impl From<Node<String>> for SavedNode {
    fn from(node: Node<String>) -> Self {
        let split = node.split.map(|Split { feature, test, yes }| {
            let test = match test {
                Test::OneOf(set) => SavedTest::OneOf(set),
                Test::AtMost {
                    threshold,
                    missing,
                    missing_seen,
                } => SavedTest::AtMost {
                    threshold,
                    missing,
                    missing_seen,
                },
            };
            SavedSplit { feature, test, yes }
        });
        Self {
            rows: node.rows,
            answer: node.answer,
            impurity: node.impurity,
            counts: node.counts,
            split,
        }
    }
}

impl From<SavedNode> for Node<String> {
    fn from(node: SavedNode) -> Self {
        let split = node.split.map(|SavedSplit { feature, test, yes }| {
            let test = match test {
                SavedTest::OneOf(set) => Test::OneOf(set),
                SavedTest::AtMost {
                    threshold,
                    missing,
                    missing_seen,
                } => Test::AtMost {
                    threshold,
                    missing,
                    missing_seen,
                },
            };
            Split { feature, test, yes }
        });
        Self {
            rows: node.rows,
            answer: node.answer,
            impurity: node.impurity,
            counts: node.counts,
            split,
        }
    }
}
