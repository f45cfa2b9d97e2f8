//! Trees as questions, as rules and as Graphviz graphs.

use std::{
    fmt,
    io::{BufWriter, Write},
};

use lexometry_base::escape;
use serde::{Deserialize, Serialize};

use super::{
    Outcome, Tree,
    node::{Split, Test},
};
use crate::Result;

/// The depth beyond which lines are numbered instead of indented further.
const MAX_INDENT: usize = 40;

/// The way to one leaf of a [`Tree`], in words; see there for an example.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rule {
    /// What holds of an example that gets there, from the root down.
    pub conditions: Vec<String>,
    /// The leaf's class or number.
    pub answer: String,
    /// The training rows that got there: the count of each class, or how many they are.
    pub evidence: String,
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.conditions.is_empty() {
            true => write!(f, "always")?,
            false => write!(f, "if {} then", self.conditions.join(" and "))?,
        }
        write!(f, " {} ({})", self.answer, self.evidence)
    }
}

impl<O: Outcome> fmt::Display for Tree<O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut pending = vec![(0, 0, "")];
        while let Some((node, depth, branch)) = pending.pop() {
            write!(f, "{:1$}", "", 2 * depth.min(MAX_INDENT))?;
            if depth > MAX_INDENT {
                write!(f, "[{depth}] ")?;
            }
            writeln!(
                f,
                "{branch}{} ({})",
                self.heading(node),
                self.evidence(node)
            )?;
            if let Some(split) = &self.nodes[node].split {
                pending.extend([
                    (split.yes + 1, depth + 1, "no: "),
                    (split.yes, depth + 1, "yes: "),
                ]);
            }
        }
        Ok(())
    }
}

impl<O: Outcome> Tree<O> {
    /// A rule for each leaf, the shortest first.
    pub fn rules(&self) -> impl Iterator<Item = Rule> {
        let parents = self.parents();
        let leaves = (0..self.nodes.len()).filter(|&node| self.nodes[node].split.is_none());
        leaves.map(move |leaf| self.rule(leaf, &parents))
    }

    /// Writes the tree in Graphviz's DOT language.
    ///
    /// # Errors
    /// Writing fails.
    pub fn write_dot(&self, writer: impl Write) -> Result<()> {
        let mut writer = BufWriter::new(writer);
        writeln!(writer, "digraph tree {{")?;
        for (n, node) in self.nodes.iter().enumerate() {
            let label = escape::dot(&format!("{}\n{}", self.heading(n), self.evidence(n)));
            let shape = if node.split.is_some() {
                "ellipse"
            } else {
                "box"
            };
            writeln!(writer, "  {n} [label={label}, shape={shape}];")?;
            if let Some(Split { yes, .. }) = node.split {
                writeln!(
                    writer,
                    "  {n} -> {yes} [label=yes];\n  {n} -> {} [label=no];",
                    yes + 1
                )?;
            }
        }
        writeln!(writer, "}}")?;
        Ok(writer.flush()?)
    }

    /// For each node but the root, the split that leads to it and its parent.
    pub(super) fn parents(&self) -> Vec<Option<(&Split<String>, usize)>> {
        let mut parents = vec![None; self.nodes.len()];
        for (parent, node) in self.nodes.iter().enumerate() {
            if let Some(split) = &node.split {
                parents[split.yes] = Some((split, parent));
                parents[split.yes + 1] = Some((split, parent));
            }
        }
        parents
    }

    pub(super) fn rule(&self, leaf: usize, parents: &[Option<(&Split<String>, usize)>]) -> Rule {
        let (mut conditions, mut node) = (Vec::new(), leaf);
        while let Some((split, parent)) = parents[node] {
            conditions.push(self.condition(split, node == split.yes));
            node = parent;
        }
        conditions.reverse();
        Rule {
            conditions,
            answer: self.heading(leaf),
            evidence: self.evidence(leaf),
        }
    }

    /// A node's question, or a leaf's answer.
    fn heading(&self, node: usize) -> String {
        let node = &self.nodes[node];
        match (&node.split, self.outcome.classes()) {
            (Some(split), _) => self.condition(split, true) + "?",
            (None, Some(classes)) => classes[node.answer as usize].clone(),
            (None, None) => node.answer.to_string(),
        }
    }

    fn evidence(&self, node: usize) -> String {
        let node = &self.nodes[node];
        let Some(classes) = self.outcome.classes() else {
            return format!("n = {}", node.rows);
        };
        let count = |&(class, count): &(u32, u32)| format!("{} {count}", classes[class as usize]);
        node.counts.iter().map(count).collect::<Vec<_>>().join(", ")
    }

    /// What holds of the examples that give this `answer` to a split.
    fn condition(&self, split: &Split<String>, answer: bool) -> String {
        let feature = &self.features[split.feature];
        match split.test {
            Test::OneOf(ref set) => {
                let verb = if answer { "is" } else { "is not" };
                format!("{feature} {verb} {}", categories(set))
            }
            // Every number is within this threshold, so it only parts them from the missing.
            Test::AtMost {
                threshold: f64::MAX..,
                missing: false,
                ..
            } => {
                let verb = if answer { "is not" } else { "is" };
                format!("{feature} {verb} missing")
            }
            Test::AtMost {
                threshold,
                missing,
                missing_seen,
            } => {
                let relation = if answer { "≤" } else { ">" };
                let with_missing = missing_seen && missing == answer;
                let or_missing = if with_missing { " or missing" } else { "" };
                format!("{feature} {relation} {threshold}{or_missing}")
            }
        }
    }
}

/// A set of categories, in words.
fn categories(set: &[String]) -> String {
    let name = |category: &String| match category.as_str() {
        "" => "missing".into(),
        name => escape::quoted(name),
    };
    let names: Vec<String> = set.iter().map(name).collect();
    let one_of = if names.len() > 1 { "one of " } else { "" };
    format!("{one_of}{}", names.join(", "))
}
