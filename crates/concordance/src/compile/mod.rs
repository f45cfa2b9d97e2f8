//! A query against one corpus: every word, wildcard and regular expression becomes a set of that
//! corpus's ids, and every element a set of its positions.

mod anchor;
mod condition;
mod elements;
pub(crate) mod fuzzy;
mod literal;
mod pattern;
mod plain;
mod plan;
mod tree;

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering},
};

use lexometry_base::check;
use lexometry_corpus_index::{Case, Collection, Corpus, Position, Span, View, WordId};

use crate::{
    Error, Fuzzy, Limits, MAX_LABELS, MAX_NESTING, Query, Result,
    engine::{self, Bounds, Marks, Matches, Test, Text, Wanted},
    limits::Watch,
    query::word_pattern::{Budget, MatchingWords, WordPattern},
};

/// Each set of positions takes a bit for every token of the corpus.
const MAX_POSITION_SETS: usize = 256;

pub(crate) struct Found {
    pub matches: Matches,
    /// The number of all hits, unless the search stopped before it knew.
    pub total: Option<usize>,
    pub labels: Vec<String>,
    /// A fuzzy query's options and tokens.
    pub fuzzy: Option<(Fuzzy, Vec<String>)>,
}

pub(crate) fn find(
    query: &Query,
    text: &Collection,
    shard: usize,
    limits: &Limits,
    watch: Watch,
) -> Result<Found> {
    let view = &text.shards()[shard];
    let kept = limits.max_hits.unwrap_or(usize::MAX).min(query.first);
    // One hit more shows whether there are others.
    let counted = if limits.count_all {
        query.first
    } else {
        kept.saturating_add(1).min(query.first)
    };
    let mut compiler = Compiler::new(query, text, shard, watch, counted < usize::MAX)?;
    let bounds = Bounds::of(view, query.unit());
    let (plan, known_total) = compiler.plan_and_total(query, view, &bounds, kept)?;
    let wanted = Wanted {
        labels: compiler.labels.len(),
        kept,
        counted: if known_total.is_some() { kept } else { counted },
    };
    let (matches, found) = engine::run(&plan, &compiler.text(), bounds.hull(), wanted)?;
    let is_all_counted = found < counted || counted == query.first;
    let total = known_total.or(is_all_counted.then_some(found));
    Ok(Found {
        matches,
        total: total.map(|total| total.min(query.first)),
        labels: compiler.labels,
        fuzzy: plan.into_fuzzy(),
    })
}

/// The corpus as tests see it.
pub(crate) struct Compiler {
    /// The whole corpus on each layer, folded and then written. The first has the suffix array.
    sources: Vec<View>,
    /// The layer and case of the view being searched.
    own: usize,
    /// What the view is a shard of, and its number there.
    collection: Collection,
    shard: usize,
    labels: Vec<String>,
    budget: Budget,
    position_sets: AtomicUsize,
    /// Whether the search may stop early, so that work on the whole corpus would be wasted.
    is_hurried: bool,
}

impl Compiler {
    fn new(
        query: &Query,
        text: &Collection,
        shard: usize,
        watch: Watch,
        is_hurried: bool,
    ) -> Result<Self> {
        let view = &text.shards()[shard];
        let (whole, mut sources, mut own) = (view.corpus().view(), Vec::new(), 0);
        for name in view.corpus().layers() {
            if name == view.layer_name() {
                own = sources.len() + usize::from(!view.is_folded());
            }
            sources.extend([whole.layer(name)?, whole.layer(name)?.case(Case::Written)]);
        }
        let labels = query.labels();
        check::limit("labels in a query", labels.len(), MAX_LABELS)?;
        Ok(Self {
            sources,
            own,
            labels: labels.into_iter().map(String::from).collect(),
            budget: Budget::new(watch),
            collection: text.clone(),
            shard,
            position_sets: AtomicUsize::new(0),
            is_hurried,
        })
    }

    fn corpus(&self) -> &Corpus {
        self.sources[0].corpus()
    }

    fn text(&self) -> Text<'_> {
        Text::new(&self.sources, &self.budget.watch)
    }

    /// The number of a label of the query.
    fn slot(&self, label: &str) -> Result<usize> {
        let slot = self.labels.iter().position(|known| known == label);
        slot.ok_or_else(|| Error::unknown("label", label, &self.labels))
    }

    /// The folded source of a layer. The written one follows it.
    fn folded_source(&self, layer: &str) -> Option<usize> {
        let find = |name: &str| self.sources.iter().position(|it| it.layer_name() == name);
        // CoNLL-U's own names for its columns serve too.
        find(layer).or_else(|| match layer {
            "form" => find("word"),
            "upos" => find("pos"),
            _ => None,
        })
    }

    /// The test for a pattern on the layer whose folded source this is.
    fn matching(&self, folded: usize, pattern: &WordPattern) -> Result<Test> {
        let MatchingWords {
            keys,
            mut spellings,
        } = pattern.words(&self.sources[folded], &self.budget)?;
        if !pattern.ignore_case {
            return Ok(self.one_of(folded + 1, spellings));
        }
        let by_key = self.one_of(folded, keys);
        if let Test::In(keys) = &by_key {
            spellings.retain(|&id| {
                !keys
                    .ids
                    .contains(self.sources[folded + 1].folded_id(id).index())
            });
        }
        if spellings.is_empty() {
            return Ok(by_key);
        }
        Ok(Test::either(vec![
            by_key,
            self.one_of(folded + 1, spellings),
        ]))
    }

    /// The folded source of the layer being searched.
    fn own_folded(&self) -> usize {
        self.own - self.own % 2
    }

    fn one_of(&self, source: usize, words: impl IntoIterator<Item = WordId>) -> Test {
        Test::one_of(source, self.sources[source].vocabulary().len(), words)
    }

    /// The test for the tokens of some spans.
    fn marked(&self, spans: impl IntoIterator<Item = Span>) -> Result<Test> {
        let what = "tags, attributes and inner queries in one query";
        check::limit(
            what,
            self.position_sets.fetch_add(1, Ordering::Relaxed) + 1,
            MAX_POSITION_SETS,
        )?;
        let mut marks = Marks::around(Span::at(Position(0), self.corpus().len()));
        let mut pace = self.budget.watch.pace();
        for span in spans {
            pace.step(1 + span.len() / 64)?;
            marks.insert_span(span);
        }
        Ok(Test::Marked(Arc::new(marks)))
    }

    /// How often the whole collection has each word of a source.
    fn frequencies(&self, source: usize) -> Result<Vec<u64>> {
        let view = &self.sources[source];
        let case = view.own_case();
        let whole = self.collection.whole().layer(view.layer_name())?.case(case);
        let joint = whole.vocabulary()?;
        let (all, ids) = (joint.frequencies(&whole), 0..view.vocabulary().len() as u32);
        Ok(ids
            .map(|id| all[joint.joint_id(self.shard, WordId(id)).index()])
            .collect())
    }

    fn own_view(&self) -> &View {
        &self.sources[self.own]
    }

    /// Whether a source is that of the words, which the suffix array orders.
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
