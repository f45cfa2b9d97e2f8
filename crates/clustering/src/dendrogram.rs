//! Binary trees of merges.

use std::io::Write;

use lexometry_base::check;
use serde::Serialize;

use crate::{
    Result,
    labels::{check_clusters, renumber},
};

/// A tree over *n* leaves. Nodes 0 to *n* − 1 are the leaves, and merge *i* makes node *n* + *i*.
///
/// ```
/// use lexometry_clustering::{Hierarchy, Linkage, Points};
///
/// let points = Points::dense(&ndarray::array![[0.0], [1.0], [5.0]])?;
/// let tree = Hierarchy::new().linkage(Linkage::Single).cluster(&points)?;
/// assert_eq!(tree.cut_at(2.0), [0, 0, 1]);
/// let mut newick = Vec::new();
/// tree.write_newick(&["a", "b", "c"], &mut newick)?;
/// assert_eq!(newick, b"('c':4,('a':1,'b':1):3);\n");
/// # Ok::<(), lexometry_clustering::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Dendrogram {
    leaves: usize,
    merges: Vec<Merge>,
}

/// An inner node of a [`Dendrogram`]; see there for an example.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Merge {
    /// The two nodes that are merged.
    pub children: [usize; 2],
    /// The distance between them or, for Brown classes, the bits of information lost so far.
    pub height: f64,
    /// The number of leaves below.
    pub size: usize,
}

impl Dendrogram {
    /// Leaves that are yet to be joined; there is at least one.
    pub(crate) fn new(leaves: usize) -> Self {
        Self {
            leaves,
            merges: Vec::new(),
        }
    }

    /// Merges two nodes, and returns the new one.
    pub(crate) fn join(&mut self, children: [usize; 2], height: f64) -> usize {
        let size = children
            .iter()
            .map(|&node| self.merge(node).map_or(1, |merge| merge.size))
            .sum();
        self.merges.push(Merge {
            children,
            height,
            size,
        });
        self.leaves + self.merges.len() - 1
    }

    fn merge(&self, node: usize) -> Option<&Merge> {
        self.merges.get(node.checked_sub(self.leaves)?)
    }

    fn height(&self, node: usize) -> f64 {
        self.merge(node).map_or(0.0, |merge| merge.height)
    }

    /// The number of leaves.
    pub fn leaves(&self) -> usize {
        self.leaves
    }

    /// The merges, in the order in which they were made.
    pub fn merges(&self) -> &[Merge] {
        &self.merges
    }

    /// Each leaf's cluster when `clusters` are left, numbered in order of first appearance.
    ///
    /// # Errors
    /// `clusters` is zero or exceeds the number of leaves.
    pub fn cut(&self, clusters: usize) -> Result<Vec<u32>> {
        check_clusters(clusters, self.leaves)?;
        Ok(self.labels_after(self.leaves - clusters))
    }

    /// Each leaf's cluster just before the first merge that is higher than `height`.
    pub fn cut_at(&self, height: f64) -> Vec<u32> {
        self.labels_after(
            self.merges
                .iter()
                .take_while(|merge| merge.height <= height)
                .count(),
        )
    }

    /// Each leaf's cluster once so many merges are made.
    fn labels_after(&self, merges: usize) -> Vec<u32> {
        // From the top down, each node hands its label to its children.
        let mut labels: Vec<u32> = (0..(self.leaves + merges) as u32).collect();
        for (step, merge) in self.merges[..merges].iter().enumerate().rev() {
            for child in merge.children {
                labels[child] = labels[self.leaves + step];
            }
        }
        labels.truncate(self.leaves);
        renumber(&mut labels, self.leaves + merges);
        labels
    }

    /// The labels of [`cut`](Self::cut), and the tree that has those clusters as its leaves.
    pub(crate) fn top(&self, clusters: usize) -> Result<(Vec<u32>, Self)> {
        let labels = self.cut(clusters)?;
        let mut top = Self::new(clusters);
        let mut node_of: Vec<usize> = labels.iter().map(|&label| label as usize).collect();
        for merge in &self.merges {
            let [a, b] = merge.children.map(|child| node_of[child]);
            node_of.push(if a == b {
                a
            } else {
                top.join([a, b], merge.height)
            });
        }
        Ok((labels, top))
    }

    /// The way from the root to each leaf: `0` for a first child and `1` for a second.
    pub fn paths(&self) -> Vec<String> {
        let mut paths = vec![String::new(); self.leaves];
        paths.resize(self.leaves + self.merges.len(), String::new());
        for merge in self.merges.iter().rev() {
            let path = paths.pop().unwrap_or_default();
            paths[merge.children[0]] = format!("{path}0");
            paths[merge.children[1]] = path + "1";
        }
        paths
    }

    /// Writes the tree in Newick format, with a quoted name for each leaf. A branch's length is
    /// the difference between the heights of its ends.
    ///
    /// # Errors
    /// There is not one name for each leaf, or writing fails.
    pub fn write_newick(&self, names: &[impl AsRef<str>], mut writer: impl Write) -> Result<()> {
        /// What is still to be written. A stack of these copes with trees of any depth.
        enum Item {
            Node(usize),
            Text(String),
        }
        check::size("names", self.leaves, names.len())?;
        let mut text = String::new();
        let root = self.leaves + self.merges.len() - 1;
        let mut pending = vec![Item::Node(root)];
        while let Some(item) = pending.pop() {
            match item {
                Item::Text(part) => text += &part,
                Item::Node(leaf) if leaf < self.leaves => text += &quoted(names[leaf].as_ref()),
                Item::Node(node) => {
                    let [first, second] = self.merges[node - self.leaves].children;
                    let length = |child| (self.height(node) - self.height(child)) as f32;
                    text.push('(');
                    pending.push(Item::Text(format!(":{})", length(second))));
                    pending.push(Item::Node(second));
                    pending.push(Item::Text(format!(":{},", length(first))));
                    pending.push(Item::Node(first));
                }
            }
        }
        Ok(writeln!(writer, "{text};")?)
    }
}

/// A Newick label: quotes are doubled, and line breaks, which it cannot hold, become spaces.
fn quoted(name: &str) -> String {
    // Some parsers take `\'` for an escaped quote, so such a name goes unquoted if it can.
    if name.ends_with('\\')
        && !name.contains(|c: char| c.is_whitespace() || "()[]':;,_".contains(c))
    {
        return name.into();
    }
    format!("'{}'", name.replace('\'', "''").replace(['\n', '\r'], " "))
}
