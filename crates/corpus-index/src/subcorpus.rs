//! Choosing a part of a view.

use std::collections::BTreeMap;

use foldhash::HashSet;
use lexometry_language::fold;
use rayon::prelude::*;
use regex_automata::meta::Regex;

use crate::{
    Attribute, Collection, Comparison, Error, Ordinal, Position, Result, SegmentId, Span, View,
    selection::{Selection, parts_in},
};

impl View {
    /// The subcorpus of this view's segments that pass a test.
    pub fn filter(&self, mut keep: impl FnMut(SegmentId) -> bool) -> Self {
        let kept = self.segment_ids().filter(|&id| keep(id));
        if self.selection.is_cut() {
            return self.within(kept.map(|id| self.corpus.segment(id)));
        }
        self.selecting(Selection::of_segments(
            &self.corpus,
            kept.map(|id| id.0..id.0 + 1),
        ))
    }

    /// The subcorpus of this view's segments that are among `ids`.
    pub fn select(&self, ids: impl IntoIterator<Item = SegmentId>) -> Self {
        let mut chosen = vec![false; self.corpus.segment_count()];
        for id in ids {
            if let Some(chosen) = chosen.get_mut(id.index()) {
                *chosen = true;
            }
        }
        self.filter(|id| chosen[id.index()])
    }

    /// The subcorpus of this view's tokens that lie in any of `spans`, such as elements or hits. No
    /// phrase, gap or window leaves it. Spans that touch count as one.
    pub fn within(&self, spans: impl IntoIterator<Item = Span>) -> Self {
        let mut parts: Vec<_> = spans
            .into_iter()
            .flat_map(|span| parts_in(self.spans(), span))
            .collect();
        parts.sort_unstable();
        self.selecting(Selection::of_spans(&self.corpus, parts.into_iter()))
    }

    /// The subcorpus in which an attribute has one of these values. A value that the corpus has
    /// only in another letter case stands for that one; one that it lacks is an error that lists
    /// those it has.
    pub fn with_attribute(
        &self,
        name: &str,
        values: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self> {
        let attribute = self.corpus.attribute(name)?;
        let (known, mut wanted) = (Vec::from_iter(attribute.values()), HashSet::default());
        for value in values {
            wanted.extend(known_values(&known, value.as_ref())?);
        }
        Ok(self.where_attribute(attribute, |value| wanted.contains(value)))
    }

    /// The subcorpus in which an attribute has a value that passes a test.
    pub fn where_attribute(&self, attribute: &Attribute, test: impl Fn(&str) -> bool) -> Self {
        if !attribute.is_of_segments() {
            return self.within(
                attribute
                    .spans()
                    .filter(|(_, value)| test(value))
                    .map(|(span, _)| span),
            );
        }
        let runs = attribute.runs().filter(|(_, value)| test(value));
        self.select(runs.flat_map(|(run, _)| (run.start.0..run.end.0).map(SegmentId)))
    }

    /// The subcorpus that meets some conditions on attributes.
    ///
    /// | Condition | The value |
    /// |---|---|
    /// | `KEY=VALUE` | is this one, as in [`with_attribute`](Self::with_attribute) |
    /// | `KEY~REGEX` | holds a match of the regular expression; `^` and `$` tie it to the ends |
    /// | `KEY!=VALUE` | is another one, or is missing |
    /// | `KEY>=VALUE`, and `<=`, `>`, `<` | compares so as a number or date; see [`Ordinal`] |
    ///
    /// Conditions with `=` or `~` on one key are alternatives. All others must hold.
    ///
    /// ```
    /// # use lexometry_corpus_index::CorpusBuilder;
    /// let mut builder = CorpusBuilder::new();
    /// for (year, text) in [("990", "one"), ("2000", "two"), ("2010", "three")] {
    ///     builder.set_attribute("year", year).push_text(text);
    /// }
    /// let view = builder.finish()?.view();
    /// assert_eq!(view.subcorpus(["year=990", "year=2010"])?.len(), 2);
    /// assert_eq!(view.subcorpus(["year>=1000", "year!=2010"])?.len(), 1);
    /// # Ok::<(), lexometry_corpus_index::Error>(())
    /// ```
    pub fn subcorpus(&self, conditions: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        Ok(Collection::from(self).subcorpus(conditions)?.shards()[0].clone())
    }

    /// The distinct values of an attribute, without any that only other segments have.
    pub(crate) fn values_of<'a>(&self, attribute: &'a Attribute) -> Vec<&'a str> {
        if self.len() == self.corpus.len() {
            return attribute.values().collect();
        }
        let own = attribute
            .spans()
            .filter(|&(span, _)| self.contains(span.start));
        let mut seen = HashSet::default();
        own.map(|(_, value)| value)
            .filter(|&value| seen.insert(value))
            .collect()
    }

    /// The subcorpus of this view's tokens that another view of the same corpus lacks.
    pub fn without(&self, other: &Self) -> Self {
        let rest = other.complement();
        match rest.selection.is_cut() {
            true => self.within(rest.spans().iter().copied()),
            false => self.select(rest.segment_ids()),
        }
    }

    /// The rest of the corpus, on the same layer and in the same case.
    pub fn complement(&self) -> Self {
        let corpus = &self.corpus;
        self.selecting(if self.selection.is_cut() {
            let chosen = self.spans().iter().map(|span| span.start.0..span.end.0);
            let gaps = gaps(chosen, corpus.len())
                .map(|gap| Span::new(Position(gap.start), Position(gap.end)));
            Selection::of_spans(corpus, gaps)
        } else {
            Selection::of_segments(
                corpus,
                gaps(
                    self.selection.segments.iter().cloned(),
                    corpus.segment_count(),
                ),
            )
        })
    }
}

impl Collection {
    /// The part that meets some conditions on attributes, as in [`View::subcorpus`].
    pub fn subcorpus(&self, conditions: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        let (mut chosen, whole) = (self.clone(), self.whole());
        let mut alternatives = BTreeMap::<&str, HashSet<&str>>::new();
        for condition in conditions {
            let (key, operator, value) = split_condition(condition.as_ref())?;
            let name = self.shards()[0].corpus.attribute(key)?.name();
            let values = operator.values(name, &whole.values_of(name)?, value)?;
            match operator {
                Operator::Matches | Operator::Compares(Comparison::Equal) => {
                    alternatives.entry(name).or_default().extend(values);
                }
                Operator::Compares(comparison) => {
                    chosen = chosen.having(name, &values, comparison != Comparison::NotEqual)?;
                }
            }
        }
        let mut alternatives = alternatives.into_iter();
        alternatives.try_fold(chosen, |chosen, (name, values)| {
            chosen.having(name, &values, true)
        })
    }

    /// The distinct values that the chosen tokens have of an attribute.
    pub fn values_of(&self, attribute: &str) -> Result<Vec<&str>> {
        let (mut values, mut seen) = (Vec::new(), HashSet::default());
        for view in self.shards() {
            let own = view
                .values_of(view.corpus.attribute(attribute)?)
                .into_iter();
            values.extend(own.filter(|&it| self.shards().len() == 1 || seen.insert(it)));
        }
        Ok(values)
    }

    /// The part that has one of these values of an attribute, or else the rest.
    fn having(&self, name: &str, values: &HashSet<&str>, is_wanted: bool) -> Result<Self> {
        let choose = |view: &View| {
            let having =
                view.where_attribute(view.corpus.attribute(name)?, |it| values.contains(it));
            Ok(if is_wanted {
                having
            } else {
                view.without(&having)
            })
        };
        Ok(self.with_shards(
            self.shards()
                .par_iter()
                .map(choose)
                .collect::<Result<_>>()?,
        ))
    }
}

#[derive(Clone, Copy)]
enum Operator {
    Compares(Comparison),
    Matches,
}

impl Operator {
    /// The values that a condition speaks of. For `!=` they are the unwanted ones.
    fn values<'a>(self, name: &str, known: &[&'a str], value: &str) -> Result<HashSet<&'a str>> {
        let comparison = match self {
            Self::Matches => {
                let regex = Regex::new(value).map_err(|error| {
                    Error::syntax(format!("`{value}` is not a regular expression")).caused_by(error)
                })?;
                return Ok(known
                    .iter()
                    .copied()
                    .filter(|&it| regex.is_match(it))
                    .collect());
            }
            Self::Compares(Comparison::Equal | Comparison::NotEqual) => {
                return Ok(known_values(known, value)?.into_iter().collect());
            }
            Self::Compares(comparison) => comparison,
        };
        let bound = Ordinal::parse(value).ok_or_else(|| {
            Error::parameter(format!(
                "`{value}` is not a number, nor a date such as 2020-03-05"
            ))
        })?;
        let order = |value| Ordinal::parse(value)?.compare(bound);
        // A stray `unknown` is only left out, but an attribute with no order is a mistake.
        if let Some(example) = known.first()
            && known.iter().copied().all(|it| order(it).is_none())
        {
            return Err(Error::parameter(format!(
                "the values of `{name}`, such as `{example}`, do not compare with `{value}`; they \
                 must be numbers, or dates such as 2020-03-05"
            )));
        }
        let holds = |&it: &&'a str| order(it).is_some_and(|order| comparison.holds(order));
        Ok(known.iter().copied().filter(holds).collect())
    }
}

/// A condition's key, its first operator, and its value.
fn split_condition(condition: &str) -> Result<(&str, Operator, &str)> {
    let split_at = |(at, _)| {
        let (key, rest) = condition.split_at(at);
        if let Some(regex) = rest.strip_prefix('~') {
            return Some((key, Operator::Matches, regex));
        }
        let (comparison, value) = Comparison::split_from(rest)?;
        Some((key, Operator::Compares(comparison), value))
    };
    condition.char_indices().find_map(split_at).ok_or_else(|| {
        Error::syntax(format!(
            "`{condition}` is not KEY=VALUE, nor the same with !=, >=, <=, >, < or ~"
        ))
    })
}

/// The value itself, or else those that differ from it only in case.
fn known_values<'a>(known: &[&'a str], value: &str) -> Result<Vec<&'a str>> {
    if let Some(exact) = known.iter().copied().find(|&it| it == value) {
        return Ok(vec![exact]);
    }
    let key = fold(value);
    let alike: Vec<_> = known.iter().copied().filter(|it| fold(it) == key).collect();
    if alike.is_empty() {
        return Err(Error::unknown(
            "attribute value",
            value,
            known.iter().copied(),
        ));
    }
    Ok(alike)
}

type Run = std::ops::Range<u32>;

/// What sorted runs leave of `0..len`.
fn gaps(runs: impl Iterator<Item = Run> + Clone, len: usize) -> impl Iterator<Item = Run> {
    let starts = [0].into_iter().chain(runs.clone().map(|run| run.end));
    let ends = runs.map(|run| run.start).chain([len as u32]);
    starts.zip(ends).map(|(start, end)| start..end)
}
