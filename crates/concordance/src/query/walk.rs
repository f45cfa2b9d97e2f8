//! Questions about the parts of a query.

use super::{Logic, Node, Query, Term};

impl Query {
    /// The names of its labels, each once, from left to right. `@` is the label `target`.
    pub fn labels(&self) -> Vec<&str> {
        self.node.labels()
    }
}

impl Node {
    pub fn labels(&self) -> Vec<&str> {
        let mut labels = Vec::new();
        for node in self.parts() {
            if let Self::Label(name, _) = node
                && !labels.contains(&name.as_str())
            {
                labels.push(name.as_str());
            }
        }
        labels
    }

    /// This node and all that are inside it, from left to right.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        let mut unvisited = vec![self];
        std::iter::from_fn(move || {
            let node = unvisited.pop()?;
            match node {
                Self::Sequence(nodes) | Self::Alternatives(nodes) => {
                    unvisited.extend(nodes.iter().rev())
                }
                Self::Repeat(inner, ..)
                | Self::Label(_, inner)
                | Self::Constrained(inner, _)
                | Self::Expanded(inner, ..)
                | Self::Also(inner, _) => unvisited.push(inner),
                Self::Placed { node, other, .. } => unvisited.extend([&**other, node]),
                Self::Governs(head, children) => {
                    unvisited.extend(children.iter().rev().map(|child| &child.node));
                    unvisited.push(head);
                }
                _ => {}
            }
            Some(node)
        })
    }
}

impl Logic {
    /// The conditions that must all hold.
    pub fn conjuncts(&self) -> Vec<&Self> {
        match self {
            Self::All(parts) => parts.iter().collect(),
            other => vec![other],
        }
    }

    /// A layer, attribute or element that it asks about without saying of which token.
    pub fn unlabelled_name(&self, is_label: &dyn Fn(&str) -> bool) -> Option<&str> {
        match self {
            Self::Value { layer, .. } => Some(layer),
            Self::Has(name) => (!is_label(name)).then_some(name),
            Self::Starts(element) | Self::Ends(element) => Some(&element.name),
            Self::All(parts) | Self::Either(parts) => {
                parts.iter().find_map(|it| it.unlabelled_name(is_label))
            }
            Self::Not(inner) => inner.unlabelled_name(is_label),
            Self::Compare(left, _, right) => left.unlabelled_name().or(right.unlabelled_name()),
            Self::At(..) => None,
        }
    }
}

impl Term {
    fn unlabelled_name(&self) -> Option<&str> {
        match self {
            Self::Value { label: None, name } => Some(name),
            Self::Difference(left, right) => left.unlabelled_name().or(right.unlabelled_name()),
            Self::Function(_, inner) => inner.unlabelled_name(),
            _ => None,
        }
    }
}
