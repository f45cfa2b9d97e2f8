//! Queries, which know nothing of any corpus until they are run.

mod condition;
mod cql;
mod dialect;
mod element;
mod hint;
mod operand;
mod structure;
mod walk;
pub(crate) mod word_pattern;

use std::ops::{Bound, RangeBounds};

pub use condition::Condition;
pub(crate) use condition::Logic;
pub use element::Element;
use lexometry_base::check;
pub use operand::Operand;
pub(crate) use operand::{Function, Term};
pub(crate) use structure::{Child, Placement, Sides, TARGET};

use crate::{Error, Fuzzy, Result, engine::Unit};

/// The longest query text.
pub const MAX_QUERY_BYTES: usize = 100_000;
/// The deepest nesting of parentheses, negations and repetitions.
pub const MAX_NESTING: usize = 100;
/// The most token patterns in a query once `{m,n}` is written out. Alternative single tokens count
/// as one.
pub const MAX_TOKEN_PATTERNS: usize = 1024;
/// The most labels in a query.
pub const MAX_LABELS: usize = 32;
/// The greatest fuzzy distance, as a number of the cheapest edit.
pub const MAX_DISTANCE: usize = 16;

/// What to search for.
///
/// A hit is the shortest match from its start, and of hits with the same end only the earliest is
/// kept, as in CQP's standard strategy. No hit is empty, and only a whole element leaves its
/// segment.
///
/// ```
/// # use lexometry_concordance::{Condition, Query};
/// # use lexometry_corpus_index::Corpus;
/// let corpus = Corpus::from_segments(["the very end of it"])?;
/// let built = Query::token(Condition::is("word", "the"))
///     .then(Query::token(Condition::any()).repeat(0..=3))
///     .then(Query::parse("of")?);
/// for query in [built, Query::cql(r#""the" []{0,3} "of""#)?, Query::parse("the * of")?] {
///     assert_eq!(query.find(&corpus)?.lines().next().unwrap().keyword(), "the very end of");
/// }
/// # Ok::<(), lexometry_concordance::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Query {
    pub(crate) node: Node,
    pub(crate) within_sentence: bool,
    pub(crate) strategy: Strategy,
    /// The most hits that are wanted.
    pub(crate) first: usize,
}

/// Which of the matches are hits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Strategy {
    /// CQP's standard: the shortest match from each start, and of those with the same end only the
    /// earliest.
    #[default]
    Shortest,
    /// The longest match from each start, unless it lies inside another.
    Longest,
    /// Every match of up to this many tokens.
    All(usize),
    /// CQP's `(?shortest)`: the matches that hold no other.
    Innermost,
    /// CQP's `(?traditional)`: the shortest match from each start.
    EachStart,
    /// `(?each)`: a dependency's head is a hit for each way of choosing its dependents, as
    /// treesearch counts. Other queries have their standard hits.
    EachTree,
}

#[derive(Clone, Debug)]
pub(crate) enum Node {
    Token(Condition),
    /// Its tokens depend on how the corpus is split.
    Plain(Vec<Symbol>),
    Fuzzy(String, Fuzzy),
    Sequence(Vec<Node>),
    Alternatives(Vec<Node>),
    Repeat(Box<Node>, usize, Option<usize>),
    Label(String, Box<Node>),
    /// The edges of elements, and the look ahead, take no token.
    Start(Element),
    End(Element),
    Ahead(Condition),
    Whole(Element),
    Constrained(Box<Node>, Condition),
    /// The hits of `node` that have, or lack, a hit of `other` in some place.
    Placed {
        node: Box<Node>,
        other: Box<Node>,
        placement: Placement,
        is_wanted: bool,
    },
    Expanded(Box<Node>, Element, Sides),
    /// One token with a further condition.
    Also(Box<Node>, Condition),
    /// One token with its dependents.
    Governs(Box<Node>, Vec<Child>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Symbol {
    Char(char),
    /// `?`
    One,
    /// `*`
    Any,
    /// `|`, between the letters of a word.
    Or,
}

impl Symbol {
    /// The character, unless this is a wildcard.
    pub fn char(self) -> Option<char> {
        match self {
            Self::Char(c) => Some(c),
            Self::One | Self::Any | Self::Or => None,
        }
    }

    pub fn is_wildcard(self) -> bool {
        self.char().is_none()
    }
}

impl Query {
    /// Words as one would write them, on the view's layer and in its case.
    ///
    /// Inside a word, `?` is one character and `*` any run of them. Standing alone, or next to
    /// characters that are tokens by themselves, `?` is one token and `*` a gap of any length.
    /// Inside a word, `|` means either side of it. A backslash makes the next character literal.
    /// Text without wildcards matches any run of tokens that spells it.
    pub fn parse(text: &str) -> Result<Self> {
        let mut chars = checked(text)?.trim().chars();
        let symbols = std::iter::from_fn(|| {
            chars.next().map(|c| match c {
                '?' => Symbol::One,
                '*' => Symbol::Any,
                '|' => Symbol::Or,
                '\\' => Symbol::Char(chars.next().unwrap_or(c)),
                _ => Symbol::Char(c),
            })
        });
        Ok(Node::Plain(symbols.collect()).into())
    }

    /// Like [`parse`](Self::parse), with every character literal.
    pub fn literal(text: &str) -> Result<Self> {
        Ok(Node::Plain(checked(text)?.chars().map(Symbol::Char).collect()).into())
    }

    /// A query in the language of Oliver Christ's and Stefan Evert's CQP, such as
    /// `[pos="ADJ"]+ "box(es)?"%c`. Case matters unless `%c` follows, whatever the view.
    pub fn cql(text: &str) -> Result<Self> {
        cql::parse(checked(text)?)
    }

    /// Words that may be misspelt, within an edit distance. `?` and `*` are literal here.
    ///
    /// Among overlapping matches, the hit is the one with the smallest distance, then the length
    /// nearest the query's, then the leftmost.
    pub fn fuzzy(text: &str, fuzzy: Fuzzy) -> Result<Self> {
        fuzzy.check()?;
        Ok(Node::Fuzzy(checked(text)?.into(), fuzzy).into())
    }

    /// One token that meets a condition.
    pub fn token(condition: Condition) -> Self {
        Node::Token(condition).into()
    }

    /// This query followed by another.
    pub fn then(self, next: Self) -> Self {
        self.joined(next, |node, next| match (node, next) {
            (Node::Sequence(mut nodes), next) => {
                nodes.push(next);
                Node::Sequence(nodes)
            }
            (node, next) => Node::Sequence(vec![node, next]),
        })
    }

    /// This query or another.
    pub fn or(self, other: Self) -> Self {
        self.joined(other, |node, other| match node {
            Node::Alternatives(mut nodes) => {
                nodes.push(other);
                Node::Alternatives(nodes)
            }
            node => Node::Alternatives(vec![node, other]),
        })
    }

    /// This query a number of times in a row, such as `0..=1` or `1..`.
    pub fn repeat(self, times: impl RangeBounds<usize>) -> Self {
        let min = match times.start_bound() {
            Bound::Included(&min) => min,
            Bound::Excluded(&below) => below.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let max = match times.end_bound() {
            Bound::Included(&max) => Some(max),
            Bound::Excluded(&above) => Some(above.saturating_sub(1)),
            Bound::Unbounded => None,
        };
        self.map(|node| Node::Repeat(Box::new(node), min, max))
    }

    /// Keeps each hit inside one sentence. It holds for the whole of any query that this becomes
    /// part of.
    pub fn within_sentence(self) -> Self {
        Self {
            within_sentence: true,
            ..self
        }
    }

    /// Chooses which matches are hits. Set it on the finished query; fuzzy queries have their own
    /// rule.
    pub fn strategy(self, strategy: Strategy) -> Self {
        Self { strategy, ..self }
    }

    /// What no match leaves.
    pub(crate) fn unit(&self) -> Unit {
        match self.within_sentence {
            true => Unit::Sentence,
            false => Unit::Segment,
        }
    }

    fn map(self, change: impl FnOnce(Node) -> Node) -> Self {
        Self {
            node: change(self.node),
            ..self
        }
    }

    fn joined(self, other: Self, join: impl FnOnce(Node, Node) -> Node) -> Self {
        Self {
            within_sentence: self.within_sentence || other.within_sentence,
            node: join(self.node, other.node),
            ..self
        }
    }
}

impl From<Node> for Query {
    fn from(node: Node) -> Self {
        Self {
            node,
            within_sentence: false,
            strategy: Strategy::default(),
            first: usize::MAX,
        }
    }
}

fn checked(text: &str) -> Result<&str> {
    check::limit("bytes in a query", text.len(), MAX_QUERY_BYTES)?;
    if text.trim().is_empty() {
        return Err(Error::syntax("the query is empty"));
    }
    Ok(text)
}
