//! The nodes of a tree, and the way of an example through them.

use crate::table::Value;

/// A node. The root is the first, and children come after their parent.
///
/// `C` is a category: its name in a finished tree, and its code in a table while the tree is grown
/// or applied.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Node<C> {
    /// How many training rows reach it.
    pub rows: u32,
    /// Their most frequent class, or their mean.
    pub answer: f64,
    /// Their impurity times their number.
    pub impurity: f64,
    /// Each class that they have and its count, commonest first.
    pub counts: Vec<(u32, u32)>,
    pub split: Option<Split<C>>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Split<C> {
    pub feature: usize,
    pub test: Test<C>,
    /// The child for the answer yes. The other is the next node.
    pub yes: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Test<C> {
    /// Is the category one of these? They are sorted.
    OneOf(Vec<C>),
    /// Is the number at most the threshold? A missing one gets the answer `missing`.
    AtMost {
        threshold: f64,
        missing: bool,
        missing_seen: bool,
    },
}

impl<C> Node<C> {
    /// The same node with another split.
    pub fn with_split<D>(&self, split: Option<Split<D>>) -> Node<D> {
        Node {
            rows: self.rows,
            answer: self.answer,
            impurity: self.impurity,
            counts: self.counts.clone(),
            split,
        }
    }

    /// The training rows that its answer gets wrong or, in regression, their squared error.
    pub fn cost(&self) -> f64 {
        self.counts.first().map_or(self.impurity, |right| {
            f64::from(self.rows) - f64::from(right.1)
        })
    }
}

impl Test<u32> {
    #[inline]
    pub fn passes(&self, value: Value) -> bool {
        match (self, value) {
            (Self::OneOf(set), Value::Category(code)) => set.binary_search(&code).is_ok(),
            (
                &Self::AtMost {
                    threshold, missing, ..
                },
                Value::Number(number),
            ) => (number <= threshold) | (missing & number.is_nan()),
            _ => false,
        }
    }
}

impl<C> Split<C> {
    /// The same split, with each category replaced by what `translate` gives for the feature and
    /// it.
    pub fn translate<D: Ord>(&self, translate: impl Fn(usize, &C) -> Option<D>) -> Split<D> {
        let test = match self.test {
            Test::OneOf(ref set) => {
                let mut set: Vec<D> = set
                    .iter()
                    .filter_map(|c| translate(self.feature, c))
                    .collect();
                set.sort_unstable();
                Test::OneOf(set)
            }
            Test::AtMost {
                threshold,
                missing,
                missing_seen,
            } => Test::AtMost {
                threshold,
                missing,
                missing_seen,
            },
        };
        Split {
            feature: self.feature,
            test,
            yes: self.yes,
        }
    }
}

impl Split<u32> {
    /// The child to which an example goes, given the values of its features.
    pub fn child(&self, value: impl FnOnce(usize) -> Value) -> usize {
        self.yes + usize::from(!self.test.passes(value(self.feature)))
    }
}

/// A tree's splits in terms of some coding of the categories.
pub(crate) struct Router(pub Vec<Option<Split<u32>>>);

impl Router {
    /// The leaf that an example reaches, given the values of its features.
    pub fn leaf(&self, value: impl Fn(usize) -> Value) -> usize {
        let mut node = 0;
        while let Some(split) = &self.0[node] {
            node = split.child(&value);
        }
        node
    }
}

/// Whether `nodes` form one tree that asks about so many features and gives so many classes.
pub(super) fn is_sound<C>(nodes: &[Node<C>], features: usize, classes: Option<usize>) -> bool {
    // Children are allotted in the order of their parents, so each node has exactly one.
    let mut next_child = 1;
    let is_class = |class: usize| class < classes.unwrap_or(0);
    for (place, node) in nodes.iter().enumerate() {
        if let Some(split) = &node.split {
            if split.feature >= features || split.yes != next_child || split.yes <= place {
                return false;
            }
            next_child += 2;
        }
        let answer_is_known = classes.is_none() || is_class(node.answer as usize);
        if !answer_is_known
            || !node
                .counts
                .iter()
                .all(|&(class, _)| is_class(class as usize))
        {
            return false;
        }
    }
    next_child == nodes.len()
}
