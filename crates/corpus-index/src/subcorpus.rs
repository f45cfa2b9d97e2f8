//! Choosing a part of a view.

use std::collections::BTreeMap;

use foldhash::HashSet;
use lexometry_language::fold;

use crate::{
    Attribute, Error, Position, Result, SegmentId, Span, View,
    attribute::Extent,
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
        let mut wanted = HashSet::default();
        for value in values {
            wanted.extend(known_values(attribute, value.as_ref())?);
        }
        Ok(self.where_attribute(attribute, |value| wanted.contains(value)))
    }

    /// The subcorpus in which an attribute has a value that passes a test.
    pub fn where_attribute(&self, attribute: &Attribute, test: impl Fn(&str) -> bool) -> Self {
        if let Extent::Elements(_) = attribute.extent {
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

    /// The subcorpus that meets conditions written `KEY=VALUE`. Conditions on one key are
    /// alternatives, and those on different keys must all hold.
    ///
    /// ```
    /// # use lexometry_corpus_index::CorpusBuilder;
    /// let mut builder = CorpusBuilder::new();
    /// for (year, text) in [("1990", "one"), ("2000", "two"), ("2010", "three")] {
    ///     builder.set_attribute("year", year).push_text(text);
    /// }
    /// assert_eq!(builder.finish()?.view().subcorpus(["year=1990", "year=2010"])?.len(), 2);
    /// # Ok::<(), lexometry_corpus_index::Error>(())
    /// ```
    pub fn subcorpus(&self, conditions: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        let mut values_by_key = BTreeMap::<String, Vec<String>>::new();
        for condition in conditions {
            let condition = condition.as_ref();
            let Some((key, value)) = condition.split_once('=') else {
                return Err(Error::syntax(format!("`{condition}` is not KEY=VALUE")));
            };
            values_by_key
                .entry(key.into())
                .or_default()
                .push(value.into());
        }
        values_by_key
            .iter()
            .try_fold(self.clone(), |view, (key, values)| {
                view.with_attribute(key, values)
            })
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

/// The value itself, or else those that differ from it only in case.
fn known_values<'a>(attribute: &'a Attribute, value: &str) -> Result<Vec<&'a str>> {
    if let Some(exact) = attribute.values().find(|&known| known == value) {
        return Ok(vec![exact]);
    }
    let key = fold(value);
    let alike: Vec<_> = attribute
        .values()
        .filter(|known| fold(known) == key)
        .collect();
    if alike.is_empty() {
        return Err(Error::unknown("attribute value", value, attribute.values()));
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
