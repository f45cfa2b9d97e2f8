//! The elements that a query names, as spans and as tests of their edges.

use lexometry_corpus_index::{Attribute, Ordinal, Seam, Span};

use super::{Compiler, deeper};
use crate::{
    Element, Error, ErrorKind, Result,
    engine::{Edges, Ranges, Test, Unit, levels},
    query::{Function, Logic, Term},
};

impl Compiler {
    /// The element and the attribute in a name such as `text_genre`.
    pub(super) fn split_name<'a>(&self, name: &'a str) -> Option<(&'a str, &Attribute)> {
        if self.corpus().element_names().any(|known| known == name) {
            return None;
        }
        name.match_indices('_').find_map(|(at, _)| {
            let attribute = self
                .corpus()
                .element_attribute(&name[..at], &name[at + 1..]);
            Some((&name[..at], attribute.ok()?))
        })
    }

    /// The name without any attribute.
    pub(super) fn element_name<'a>(&self, element: &'a Element) -> &'a str {
        self.split_name(&element.name)
            .map_or(&element.name, |(name, _)| name)
    }

    /// In order of their starts.
    pub(super) fn spans(&self, element: &Element) -> Result<Vec<Span>> {
        let elements = self.corpus().elements(self.element_name(element))?;
        let Some(condition) = &element.condition else {
            return Ok(elements.spans().to_vec());
        };
        let meets = self.meeting(condition, element, elements.spans(), 0)?;
        let spans = elements.spans().iter().zip(meets);
        Ok(spans
            .filter_map(|(&span, meets)| meets.then_some(span))
            .collect())
    }

    pub(super) fn ranges(&self, element: &Element) -> Result<Ranges> {
        match element.is_sentence() {
            true => Ok(Ranges::Sentences),
            false => self.spans(element).map(Ranges::Listed),
        }
    }

    /// The [`ranges`](Self::ranges) of elements that are to be hits.
    pub(super) fn whole_ranges(&self, element: &Element) -> Result<Ranges> {
        let (ranges, name) = (self.ranges(element)?, self.element_name(element));
        let view = &self.collection.shards()[self.shard];
        let is_cut = |&span: &Span| {
            self.corpus().seams_in(name).any(|seam| is_at(seam, span)) && view.tokens_in(span) > 0
        };
        match &ranges {
            Ranges::Listed(spans)
                if !self.corpus().seams().is_empty() && spans.iter().any(is_cut) =>
            {
                Err(Error::new(
                    ErrorKind::Limit,
                    format!(
                        "a hit cannot be a whole `{name}`, since one is split between shards; \
                         search for its first token with <{name}> [], or use `within`"
                    ),
                ))
            }
            _ => Ok(ranges),
        }
    }

    /// Leaves out the pieces of elements that start, or end, only because their shard does.
    fn without_cut(&self, mut spans: Vec<Span>, element: &Element, is_start: bool) -> Vec<Span> {
        let seams = self.corpus().seams_in(self.element_name(element));
        for seam in seams.filter(|seam| seam.is_start == is_start) {
            // The outermost elements are the ones that go on, and they are listed first.
            if let Some(piece) = spans.iter().position(|&span| is_at(seam, span)) {
                spans.remove(piece);
            }
        }
        spans
    }

    /// An empty element starts at the token after it.
    pub(super) fn first_tokens(&self, element: &Element) -> Result<Test> {
        match self.ranges(element)? {
            Ranges::Sentences => Ok(Test::StartsSentence),
            Ranges::Listed(spans) => self.firsts_of(&self.without_cut(spans, element, true)),
        }
    }

    /// An empty element ends at the token before it.
    pub(super) fn last_tokens(&self, element: &Element) -> Result<Test> {
        match self.ranges(element)? {
            Ranges::Sentences => Ok(Test::Ends(Unit::Sentence)),
            Ranges::Listed(spans) => self.lasts_of(&self.without_cut(spans, element, false)),
        }
    }

    pub(super) fn firsts_of(&self, spans: &[Span]) -> Result<Test> {
        self.marked(spans.iter().map(|span| Span::at(span.start, 1)))
    }

    fn lasts_of(&self, spans: &[Span]) -> Result<Test> {
        let ends = spans.iter().filter(|span| span.end.0 > 0);
        self.marked(ends.map(|span| Span::at(span.end - 1, 1)))
    }

    /// The edges of some ranges, for each level of their nesting.
    pub(super) fn edges(&self, ranges: &Ranges) -> Result<Vec<Edges>> {
        let Ranges::Listed(spans) = ranges else {
            return Ok(vec![Edges {
                firsts: Test::StartsSentence,
                lasts: Test::Ends(Unit::Sentence),
            }]);
        };
        let edges = |level: &Vec<Span>| {
            Ok(Edges {
                firsts: self.firsts_of(level)?,
                lasts: self.lasts_of(level)?,
            })
        };
        levels(spans.iter().copied())?.iter().map(edges).collect()
    }

    /// Whether each of an element's `spans` meets a condition on its attributes.
    fn meeting(
        &self,
        logic: &Logic,
        element: &Element,
        spans: &[Span],
        depth: usize,
    ) -> Result<Vec<bool>> {
        let depth = deeper(depth)?;
        let meeting = |part: &Logic| self.meeting(part, element, spans, depth);
        let where_value =
            |key: &str, test: &dyn Fn(&str) -> bool| self.where_value(element, key, spans, test);
        match logic {
            Logic::Value { layer, pattern } => where_value(layer, &pattern.tester(&self.budget)?),
            Logic::Has(key) => where_value(key, &|_| true),
            Logic::Not(inner) => Ok(meeting(inner)?.iter().map(|it| !it).collect()),
            Logic::All(parts) => join(spans.len(), true, parts.iter().map(meeting)),
            Logic::Either(parts) => join(spans.len(), false, parts.iter().map(meeting)),
            Logic::Compare(left, comparison, right)
                if let (Some(key), Some(bound)) = (key_of(left), bound_of(right)) =>
            {
                let order = |value: &str| Ordinal::parse(value)?.compare(bound);
                where_value(key, &|value| {
                    order(value).is_some_and(|it| comparison.holds(it))
                })
            }
            _ => Err(Error::parameter(format!(
                "a tag compares attributes with quoted values, numbers or dates, as in <{} id=\"a1\">",
                element.name
            ))),
        }
    }

    /// Whether each of `spans` has a value of an attribute that passes a test.
    fn where_value(
        &self,
        element: &Element,
        key: &str,
        spans: &[Span],
        test: &dyn Fn(&str) -> bool,
    ) -> Result<Vec<bool>> {
        let attribute = match (key, self.split_name(&element.name)) {
            ("", Some((_, attribute))) => attribute,
            ("", None) => {
                let name = &element.name;
                return Err(Error::parameter(format!(
                    "name an attribute of `{name}`, as in <{name} id=\"a1\">"
                )));
            }
            (key, _) => self
                .corpus()
                .element_attribute(self.element_name(element), key)?,
        };
        let mut pace = self.budget.watch.pace();
        let passes = |&span: &Span| {
            pace.step(32)
                .map(|()| attribute.value_of(span).is_some_and(test))
        };
        spans.iter().map(passes).collect()
    }
}

/// For each of `len` elements, whether all of some conditions hold, or else whether any does.
fn join(
    len: usize,
    needs_all: bool,
    parts: impl Iterator<Item = Result<Vec<bool>>>,
) -> Result<Vec<bool>> {
    let mut joined = vec![needs_all; len];
    for part in parts {
        for (all, one) in joined.iter_mut().zip(part?) {
            *all = if needs_all { *all && one } else { *all || one };
        }
    }
    Ok(joined)
}

/// Whether a span lies on this shard's side of a seam, and touches it.
fn is_at(seam: &Seam, span: Span) -> bool {
    seam.at == if seam.is_start { span.start } else { span.end }
}

fn key_of(term: &Term) -> Option<&str> {
    match term {
        Term::Value { label: None, name } => Some(name),
        Term::Function(Function::Number, inner) => key_of(inner),
        _ => None,
    }
}

fn bound_of(term: &Term) -> Option<Ordinal> {
    match term {
        Term::Number(number) => Some(Ordinal::Number(*number)),
        Term::Text(text) => Ordinal::parse(text),
        _ => None,
    }
}
