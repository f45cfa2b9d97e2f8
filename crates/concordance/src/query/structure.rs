//! Building queries on elements, labels and dependencies.

use std::ops::RangeInclusive;

use super::{Condition, Element, Node, Query};

/// Where the hits of another query must lie.
#[derive(Clone, Debug)]
pub(crate) enum Placement {
    Around,
    Inside,
    /// With the start at one of these offsets: below zero from the hit's first token, and above it
    /// from its last.
    Near(RangeInclusive<i32>),
}

/// Which ends of a hit move to those of its element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sides {
    Both,
    Left,
    Right,
}

/// A dependent that a token must have, or must lack.
#[derive(Clone, Debug)]
pub(crate) struct Child {
    pub node: Node,
    pub is_wanted: bool,
}

/// The label that `@` sets.
pub(crate) const TARGET: &str = "target";

impl Query {
    /// Whole elements: `<name/>`. They may be longer than a segment.
    pub fn element(element: impl Into<Element>) -> Self {
        Node::Whole(element.into()).into()
    }

    /// The place where an element starts, which takes no token: `<name>`. With an
    /// [`end_of`](Self::end_of) later in the same sequence, it encloses exactly one element.
    pub fn start_of(element: impl Into<Element>) -> Self {
        Node::Start(element.into()).into()
    }

    /// The place where an element ends: `</name>`.
    pub fn end_of(element: impl Into<Element>) -> Self {
        Node::End(element.into()).into()
    }

    /// A place whose next token meets a condition, which does not take that token: `[: … :]`.
    pub fn ahead(condition: Condition) -> Self {
        Node::Ahead(condition).into()
    }

    /// Captures this query's tokens under a label: `name:…`. CQL's `@` is the label `target`.
    ///
    /// ```
    /// # use lexometry_concordance::{Condition, Query};
    /// # use lexometry_corpus_index::Corpus;
    /// let query = Query::parse("make a")?.then(Query::token(Condition::any()).label("thing"));
    /// let hits = query.find(Corpus::from_segments(["They make a point."])?)?;
    /// assert_eq!(hits.lines().next().unwrap().capture("thing").unwrap(), "point");
    /// # Ok::<(), lexometry_concordance::Error>(())
    /// ```
    pub fn label(self, name: &str) -> Self {
        self.map(|node| Node::Label(name.into(), Box::new(node)))
    }

    /// Only the matches whose labelled tokens meet a global constraint: `:: …`. It is tested before
    /// the shortest match is chosen.
    ///
    /// ```
    /// # use lexometry_concordance::{Comparison, Condition, Operand, Query};
    /// # use lexometry_corpus_index::Corpus;
    /// let any = |label| Query::token(Condition::any()).label(label);
    /// let word = |label| Operand::value_at(label, "word");
    /// let same = Condition::compare(word("a"), Comparison::Equal, word("b"));
    /// let query = any("a").then(Query::parse("by")?).then(any("b")).such_that(same);
    /// assert_eq!(query.find(Corpus::from_segments(["day by day, stop by now"])?)?.len(), 1);
    /// # Ok::<(), lexometry_concordance::Error>(())
    /// ```
    pub fn such_that(self, constraint: Condition) -> Self {
        self.map(|node| Node::Constrained(Box::new(node), constraint))
    }

    /// Searches only inside the hits of another query, such as [elements](Self::element).
    pub fn within(self, outer: Self) -> Self {
        self.placed(Placement::Around, outer, true)
    }

    /// Keeps the hits that lie in no hit of another query.
    pub fn not_within(self, outer: Self) -> Self {
        self.placed(Placement::Around, outer, false)
    }

    /// Keeps the hits that hold a match of another query.
    pub fn containing(self, inner: Self) -> Self {
        self.placed(Placement::Inside, inner, true)
    }

    /// Keeps the hits that hold no match of another query.
    pub fn not_containing(self, inner: Self) -> Self {
        self.placed(Placement::Inside, inner, false)
    }

    /// Keeps the hits that have one of another query at one of these offsets in their segment,
    /// where -1 is the token before and 1 the token after: `(meet A B -3 3)`.
    pub fn meeting(self, other: Self, offsets: RangeInclusive<i32>) -> Self {
        self.placed(Placement::Near(offsets), other, true)
    }

    /// Widens each hit to the outermost elements that hold its ends: `expand to s`. Hits that
    /// become the same count once, and an end that lies in no element stays.
    pub fn expand_to(self, element: impl Into<Element>) -> Self {
        self.map(|node| Node::Expanded(Box::new(node), element.into(), Sides::Both))
    }

    /// Like [`expand_to`](Self::expand_to), for the start alone.
    pub fn expand_left_to(self, element: impl Into<Element>) -> Self {
        self.map(|node| Node::Expanded(Box::new(node), element.into(), Sides::Left))
    }

    /// Like [`expand_to`](Self::expand_to), for the end alone.
    pub fn expand_right_to(self, element: impl Into<Element>) -> Self {
        self.map(|node| Node::Expanded(Box::new(node), element.into(), Sides::Right))
    }

    /// This token as the head of a dependent: `A -relation-> B`. The relation is a regular
    /// expression over the whole of `deprel`. Both queries are one token each, and may have
    /// dependents of their own. Each wanted dependent is a different token.
    ///
    /// ```
    /// # use lexometry_concordance::{Condition, Query};
    /// # use lexometry_corpus_index::Corpus;
    /// let corpus = Corpus::from_segments(["make good tea"])?
    ///     .with_layer("head", ["0", "3", "1"])?
    ///     .with_layer("deprel", ["root", "amod", "obj"])?;
    /// let object = Query::token(Condition::any()).label("x");
    /// let hits = Query::parse("make")?.with_child("obj", object)?.find(&corpus)?;
    /// assert_eq!(hits.lines().next().unwrap().capture("x").unwrap(), "tea");
    /// # Ok::<(), lexometry_concordance::Error>(())
    /// ```
    pub fn with_child(self, relation: &str, child: Self) -> crate::Result<Self> {
        Ok(self.governing(Condition::matches("deprel", relation)?, child, true))
    }

    /// This token, if it has no such dependent: `A !-relation-> B`.
    pub fn without_child(self, relation: &str, child: Self) -> crate::Result<Self> {
        Ok(self.governing(Condition::matches("deprel", relation)?, child, false))
    }

    /// This token, if it is the root of its sentence: `^--> A`.
    pub fn root(self) -> Self {
        self.also(Condition::is("head", "0"))
    }

    /// Only the first hits: `cut 20`. Set it on the finished query.
    pub fn first(self, hits: usize) -> Self {
        Self {
            first: hits,
            ..self
        }
    }

    /// This query of one token, which must also meet a condition.
    pub(super) fn also(self, condition: Condition) -> Self {
        self.map(|node| Node::Also(Box::new(node), condition))
    }

    pub(super) fn governing(self, relation: Condition, child: Self, is_wanted: bool) -> Self {
        self.joined(child.also(relation), |head, node| {
            let (head, mut children) = match head {
                Node::Governs(head, children) => (head, children),
                head => (Box::new(head), Vec::new()),
            };
            children.push(Child { node, is_wanted });
            Node::Governs(head, children)
        })
    }

    fn placed(self, placement: Placement, other: Self, is_wanted: bool) -> Self {
        self.joined(other, |node, other| Node::Placed {
            node: Box::new(node),
            other: Box::new(other),
            placement,
            is_wanted,
        })
    }
}
