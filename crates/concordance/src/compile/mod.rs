//! A query against one corpus: every word, wildcard and regular expression becomes a set of that
//! corpus's ids.

pub(crate) mod anchor;
pub(crate) mod fuzzy;
mod literal;
mod plain;
mod test;

use lexometry_base::check;
use lexometry_corpus_index::{Case, View, WordId};
pub(crate) use test::Test;

use crate::{
    Error, MAX_NESTING, MAX_TOKEN_PATTERNS, Result,
    error::reversed_bounds,
    query::{
        Logic, Node,
        word_pattern::{Matches, WordPattern},
    },
};

/// A regular expression over tokens.
pub(crate) enum Pattern {
    Token(Test),
    Sequence(Vec<Pattern>),
    Alternatives(Vec<Pattern>),
    Repeat(Box<Pattern>, usize, Option<usize>),
}

impl Pattern {
    /// The number of token patterns once repetitions are written out.
    pub fn size(&self) -> usize {
        match self {
            Self::Token(_) => 1,
            Self::Sequence(parts) | Self::Alternatives(parts) => {
                parts.iter().map(Self::size).fold(0, usize::saturating_add)
            }
            Self::Repeat(inner, min, max) => inner
                .size()
                .max(1)
                .saturating_mul(max.unwrap_or(*min).max(1)),
        }
    }

    /// The most tokens in a match; `usize::MAX` if there is no bound.
    pub fn max_len(&self) -> usize {
        match self {
            Self::Token(_) => 1,
            Self::Sequence(parts) => parts
                .iter()
                .map(Self::max_len)
                .fold(0, usize::saturating_add),
            Self::Alternatives(parts) => parts.iter().map(Self::max_len).max().unwrap_or(0),
            Self::Repeat(inner, _, max) => {
                inner.max_len().saturating_mul(max.unwrap_or(usize::MAX))
            }
        }
    }

    fn any_token() -> Self {
        Self::Token(Test::all(Vec::new()))
    }

    fn sequence(mut parts: Vec<Self>) -> Self {
        if parts.len() == 1 {
            parts.remove(0)
        } else {
            Self::Sequence(parts)
        }
    }

    /// Alternative single tokens become one test, so a long word list is still one token pattern.
    fn alternatives(choices: Vec<Self>) -> Self {
        let (mut tests, mut others) = (Vec::new(), Vec::new());
        for choice in choices {
            match choice {
                Self::Token(test) => tests.push(test),
                other => others.push(other),
            }
        }
        others.extend((!tests.is_empty()).then(|| Self::Token(Test::either(tests))));
        if others.len() == 1 {
            others.remove(0)
        } else {
            Self::Alternatives(others)
        }
    }
}

/// The corpus as tests see it.
pub(crate) struct Compiler {
    /// The whole corpus on each layer, folded and then written. The first has the suffix array.
    pub sources: Vec<View>,
    /// The layer and case of the view being searched.
    own: usize,
}

impl Compiler {
    pub fn new(view: &View) -> Result<Self> {
        let (whole, mut sources, mut own) = (view.corpus().view(), Vec::new(), 0);
        for name in view.corpus().layers() {
            if name == view.layer_name() {
                own = sources.len() + usize::from(!view.is_folded());
            }
            sources.extend([whole.layer(name)?, whole.layer(name)?.case(Case::Written)]);
        }
        Ok(Self { sources, own })
    }

    pub fn pattern(&self, node: &Node) -> Result<Pattern> {
        let pattern = self.node(node, 0)?;
        let what = "token patterns in a query, with repetitions written out";
        check::limit(what, pattern.size(), MAX_TOKEN_PATTERNS)?;
        Ok(pattern)
    }

    fn node(&self, node: &Node, depth: usize) -> Result<Pattern> {
        let depth = deeper(depth)?;
        let all = |nodes: &[Node]| {
            nodes
                .iter()
                .map(|node| self.node(node, depth))
                .collect::<Result<Vec<_>>>()
        };
        match *node {
            Node::Token(ref condition) => self.test(&condition.0, depth).map(Pattern::Token),
            Node::Plain(ref symbols) => self.plain(symbols),
            Node::Fuzzy(..) => Err(Error::parameter(
                "a fuzzy query cannot be part of a longer one",
            )),
            Node::Sequence(ref nodes) => all(nodes).map(Pattern::sequence),
            Node::Alternatives(ref nodes) => all(nodes).map(Pattern::alternatives),
            Node::Repeat(_, min, Some(max)) if min > max => {
                Err(Error::parameter(reversed_bounds(min, max)))
            }
            Node::Repeat(ref inner, min, max) => Ok(Pattern::Repeat(
                Box::new(self.node(inner, depth)?),
                min,
                max,
            )),
        }
    }

    fn test(&self, logic: &Logic, depth: usize) -> Result<Test> {
        let depth = deeper(depth)?;
        let all = |parts: &[Logic]| {
            parts
                .iter()
                .map(|part| self.test(part, depth))
                .collect::<Result<Vec<_>>>()
        };
        match logic {
            Logic::Value { layer, pattern } => {
                self.sources[0].layer(layer)?;
                let folded = self
                    .sources
                    .iter()
                    .position(|source| source.layer_name() == layer)
                    .unwrap_or_default();
                self.matching(folded, pattern)
            }
            Logic::All(parts) => all(parts).map(Test::all),
            Logic::Either(parts) => all(parts).map(Test::either),
            Logic::Not(inner) => self.test(inner, depth).map(Test::negated),
        }
    }

    /// The test for a pattern on the layer whose folded source this is.
    fn matching(&self, folded: usize, pattern: &WordPattern) -> Result<Test> {
        let Matches {
            keys,
            mut spellings,
        } = pattern.words(&self.sources[folded])?;
        if !pattern.ignore_case {
            return Ok(self.one_of(folded + 1, spellings));
        }
        let by_key = self.one_of(folded, keys);
        if let Test::In(_, keys) = &by_key {
            spellings.retain(|&id| !keys.contains(self.sources[folded + 1].folded_id(id).index()));
        }
        if spellings.is_empty() {
            return Ok(by_key);
        }
        Ok(Test::either(vec![
            by_key,
            self.one_of(folded + 1, spellings),
        ]))
    }

    /// The folded source of the layer being searched. The written one follows it.
    fn own_folded(&self) -> usize {
        self.own - self.own % 2
    }

    fn one_of(&self, source: usize, words: impl IntoIterator<Item = WordId>) -> Test {
        Test::one_of(source, self.sources[source].vocabulary().len(), words)
    }

    fn own_view(&self) -> &View {
        &self.sources[self.own]
    }

    /// Whether the suffix array can find a source's values.
    fn is_indexed(source: usize) -> bool {
        source < 2
    }
}

fn deeper(depth: usize) -> Result<usize> {
    // One pair of parentheses can hold a repetition of alternative sequences.
    if depth > 4 * MAX_NESTING {
        return Err(Error::limit("levels of nesting in a query", MAX_NESTING));
    }
    Ok(depth + 1)
}
