//! The part of a query that is a regular expression over tokens.

use std::sync::Arc;

use lexometry_base::check;
use lexometry_corpus_index::Span;

use super::{Compiler, deeper};
use crate::{
    Condition, Element, Error, MAX_LABELS, MAX_TOKEN_PATTERNS, Result, Strategy,
    engine::{Assertion, Matches, Pattern, Ranges},
    error::reversed_bounds,
    query::Node,
};

/// Compiles one pattern.
pub(super) struct PatternCompiler<'a> {
    compiler: &'a Compiler,
    /// The hits of its inner queries that have labels, in order of their ends.
    pub inner: Vec<Matches>,
}

pub(super) fn check_size(size: usize) -> Result<()> {
    check::limit(
        "token patterns in a query, with repetitions written out",
        size,
        MAX_TOKEN_PATTERNS,
    )
}

impl<'a> PatternCompiler<'a> {
    pub fn new(compiler: &'a Compiler) -> Self {
        Self {
            compiler,
            inner: Vec::new(),
        }
    }

    pub fn pattern(&mut self, node: &Node, depth: usize) -> Result<Pattern> {
        let (compiler, depth) = (self.compiler, deeper(depth)?);
        Ok(match node {
            Node::Token(condition) => match compiler.token(&condition.0, depth)? {
                (test, None) => Pattern::Token(test),
                (test, Some(check)) => Pattern::Checked(test, Arc::new(check)),
            },
            Node::Plain(symbols) => compiler.plain(symbols)?,
            Node::Fuzzy(..) => {
                return Err(Error::parameter(
                    "a fuzzy query cannot be part of a longer one",
                ));
            }
            Node::Sequence(nodes) => self.sequence(nodes, depth)?,
            Node::Alternatives(nodes) => Pattern::alternatives(
                nodes
                    .iter()
                    .map(|it| self.pattern(it, depth))
                    .collect::<Result<_>>()?,
            ),
            &Node::Repeat(_, min, Some(max)) if min > max => {
                return Err(Error::parameter(reversed_bounds(min, max)));
            }
            Node::Repeat(inner, min, max) => {
                Pattern::Repeat(Box::new(self.pattern(inner, depth)?), *min, *max)
            }
            Node::Label(name, inner) => {
                Pattern::Label(compiler.slot(name)?, Box::new(self.pattern(inner, depth)?))
            }
            Node::Start(element) => {
                Pattern::Assert(Assertion::Opens(compiler.first_tokens(element)?))
            }
            Node::End(element) => {
                Pattern::Assert(Assertion::Previous(compiler.last_tokens(element)?))
            }
            Node::Ahead(condition) => self.look_ahead(condition, depth)?,
            Node::Whole(element) => self.any_of(&compiler.ranges(element)?)?,
            _ => self.inner_query(node, depth)?,
        })
    }

    fn look_ahead(&self, condition: &Condition, depth: usize) -> Result<Pattern> {
        match self.compiler.token(&condition.0, depth)? {
            (test, None) => Ok(Pattern::Assert(Assertion::Next(test))),
            _ => Err(Error::parameter(
                "a look ahead cannot refer to a label; use a global constraint",
            )),
        }
    }

    /// A start tag and the next end tag of its name enclose one element.
    fn sequence(&mut self, nodes: &[Node], depth: usize) -> Result<Pattern> {
        let compiler = self.compiler;
        let closes = |start: &Node, end: &Element| match start {
            Node::Start(it) => compiler.element_name(it) == compiler.element_name(end),
            _ => false,
        };
        let mut parts: Vec<(&Node, Option<Pattern>)> = Vec::new();
        for node in nodes {
            let opening = match node {
                Node::End(end) => parts.iter().rposition(|(start, _)| closes(start, end)),
                _ => None,
            };
            let pattern = match opening.map(|at| parts.split_off(at)) {
                Some(enclosed) => Some(self.enclosed(enclosed, depth)?),
                // It waits to see whether it is closed.
                None if matches!(node, Node::Start(_)) => None,
                None => Some(self.pattern(node, depth)?),
            };
            parts.push((node, pattern));
            check_size(parts.len())?;
        }
        self.finish_sequence(parts, depth)
    }

    fn finish_sequence(
        &mut self,
        parts: Vec<(&Node, Option<Pattern>)>,
        depth: usize,
    ) -> Result<Pattern> {
        let finished = parts
            .into_iter()
            .map(|(node, done)| done.map_or_else(|| self.pattern(node, depth), Ok));
        finished.collect::<Result<_>>().map(Pattern::sequence)
    }

    /// `parts` begin with the start tag.
    fn enclosed(
        &mut self,
        mut parts: Vec<(&Node, Option<Pattern>)>,
        depth: usize,
    ) -> Result<Pattern> {
        let (Node::Start(element), _) = parts.remove(0) else {
            unreachable!("the parts were split at a start tag");
        };
        let inner = self.finish_sequence(parts, depth)?;
        check::limit(
            "levels of nesting in a query",
            inner.depth(),
            4 * crate::MAX_NESTING,
        )?;
        self.spanning(&self.compiler.ranges(element)?, &inner)
    }

    /// The matches of a pattern that are exactly one of some ranges.
    fn spanning(&self, ranges: &Ranges, inner: &Pattern) -> Result<Pattern> {
        let edges = self.compiler.edges(ranges)?;
        check_size(inner.size().max(1).saturating_mul(edges.len()))?;
        let enclose = |edges| Pattern::Enclosed(Box::new(edges), Box::new(inner.clone()));
        Ok(Pattern::alternatives(
            edges.into_iter().map(enclose).collect(),
        ))
    }

    /// The pattern that matches each of some ranges, whatever it holds.
    fn any_of(&self, ranges: &Ranges) -> Result<Pattern> {
        let spans = match ranges {
            Ranges::Listed(spans) if spans.iter().all(|span| span.len() == 1) => {
                return self.compiler.firsts_of(spans).map(Pattern::Token);
            }
            Ranges::Listed(spans) => &spans[..],
            Ranges::Sentences => &[],
        };
        let filled = self.spanning(
            ranges,
            &Pattern::Repeat(Box::new(Pattern::ANY_TOKEN), 1, None),
        )?;
        let empty: Vec<Span> = spans
            .iter()
            .copied()
            .filter(|span| span.is_empty())
            .collect();
        if empty.is_empty() {
            return Ok(filled);
        }
        let at_empty = Pattern::Assert(Assertion::Next(self.compiler.firsts_of(&empty)?));
        Ok(Pattern::Alternatives(vec![filled, at_empty]))
    }

    /// What is no regular expression is found first, and each of its matches may then stand here.
    fn inner_query(&mut self, node: &Node, depth: usize) -> Result<Pattern> {
        let mut found = self
            .compiler
            .find_inner(node, Strategy::All(usize::MAX), depth)?;
        let pattern = self.any_of(&Ranges::Listed(
            found.hits.iter().map(|hit| hit.span).collect(),
        ))?;
        if node.labels().is_empty() {
            return Ok(pattern);
        }
        found.hits.sort_by_key(|hit| hit.span.end);
        self.inner.push(found);
        check::limit("inner queries with labels", self.inner.len(), MAX_LABELS)?;
        Ok(Pattern::Label(
            self.compiler.labels.len() + self.inner.len() - 1,
            Box::new(pattern),
        ))
    }
}
