//! The rows of a sketch: which are kept, their order, and their examples.

use std::{
    cmp::Reverse,
    hash::{BuildHasher, Hasher},
};

use foldhash::{HashMap, quality::FixedState};
use lexometry_base::{Cell, Ranked, Record, row};
use lexometry_concordance::Concordance;
use lexometry_corpus_index::{Span, View};
use lexometry_language::is_punctuation;
use rayon::prelude::*;
use serde::Serialize;

use super::{
    Sketcher,
    triples::{Context, Counter, Profile},
};
use crate::Result;

/// One collocate of a word in one relation. See [`Sketcher`] for an example.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SketchRow {
    /// Such as `amod` or `obl:with` where the collocate is the dependent, and `obj_of` where it is
    /// the head.
    pub relation: String,
    /// The collocate, as it is usually written.
    pub collocate: String,
    /// How often the word has this relation to it.
    pub frequency: usize,
    /// Its logDice.
    pub score: f64,
    /// The commonest phrase from the one word to the other, and of equals the shortest.
    pub example: String,
    /// How often the word has this relation to anything.
    pub relation_frequency: usize,
    #[serde(skip)]
    spans: Vec<Span>,
}

impl SketchRow {
    /// Each occurrence, from the one word to the other, in the corpus that was sketched.
    pub fn concordance(&self, view: impl Into<View>) -> Result<Concordance> {
        Concordance::from_spans(view.into().words(), self.spans.iter().copied())
    }
}

impl Record for SketchRow {
    const COLUMNS: &[&str] = &["relation", "collocate", "frequency", "score", "example"];

    fn cells(&self) -> impl AsRef<[Cell<'_>]> {
        row![
            &self.relation,
            &self.collocate,
            self.frequency,
            self.score,
            &self.example
        ]
    }
}

/// A row that may be listed.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub context: Context,
    pub frequency: usize,
    pub relation_frequency: usize,
    /// Whether the options leave it out, though it counts among the rows.
    pub is_hidden: bool,
    /// Rows compete by their scores, in their relation only with others of their kind.
    pub score: f64,
    pub kind: u8,
    /// Within a relation, rows are shown from the highest down.
    pub height: f64,
}

/// The rows that a sketcher's options allow, in order, each with the name of its relation.
pub(super) fn choose(
    sketcher: &Sketcher,
    counter: &Counter,
    candidates: impl Iterator<Item = Candidate>,
) -> Ranked<(String, Context)> {
    let view = &sketcher.view;
    let is_wanted = |it: &Candidate| {
        it.frequency >= sketcher.min_frequency && !is_punctuation(view.word(it.context.collocate))
    };
    let named = |it: Candidate| (counter.name(it.context.relation), it);
    let mut rows: Vec<_> = candidates.filter(is_wanted).map(named).collect();
    let (total, alphabet) = (rows.len(), view.alphabet(rows.len()));
    rows.retain(|(_, it)| !it.is_hidden);
    rows.sort_by(|(a_name, a), (b_name, b)| {
        (b.score.total_cmp(&a.score))
            .then(b.frequency.cmp(&a.frequency))
            .then_with(|| alphabet.words(a.context.collocate, b.context.collocate))
            .then_with(|| (a_name, a.context).cmp(&(b_name, b.context)))
    });
    let mut taken = HashMap::<_, usize>::default();
    rows.retain(|(_, it)| {
        let taken = taken.entry((it.context.relation, it.kind)).or_default();
        *taken += 1;
        *taken <= sketcher.per_relation
    });
    rows.truncate(sketcher.top);
    rows.sort_by(|(a_name, a), (b_name, b)| {
        let by_relation = (b.relation_frequency, a_name).cmp(&(a.relation_frequency, b_name));
        by_relation
            .then(a.kind.cmp(&b.kind))
            .then(b.height.total_cmp(&a.height))
    });
    let rows = rows.into_iter().map(|(name, it)| (name, it.context));
    Ranked {
        rows: rows.collect(),
        total,
    }
}

pub(super) fn list(sketcher: &Sketcher, counter: &Counter, profile: &Profile) -> Ranked<SketchRow> {
    let candidates = profile.iter().map(|(&context, triple)| Candidate {
        context,
        frequency: triple.spans.len(),
        relation_frequency: triple.relation_frequency,
        score: triple.score,
        is_hidden: sketcher.hides(triple),
        kind: 0,
        height: triple.score,
    });
    let Ranked { rows, total } = choose(sketcher, counter, candidates);
    let whole = sketcher.view.whole();
    let words = whole.words();
    let row = |(relation, context): (String, Context)| {
        let triple = &profile[&context];
        let mut spans = triple.spans.clone();
        spans.sort_unstable();
        SketchRow {
            relation,
            collocate: whole.spelling(context.collocate).into(),
            frequency: spans.len(),
            score: triple.score,
            example: commonest_phrase(&words, &spans),
            relation_frequency: triple.relation_frequency,
            spans,
        }
    };
    Ranked {
        rows: rows.into_par_iter().map(row).collect(),
        total,
    }
}

/// `spans` are in order, and there is at least one.
fn commonest_phrase(words: &View, spans: &[Span]) -> String {
    let (stream, mut phrases) = (words.stream(), HashMap::<u64, Vec<Span>>::default());
    for &span in stream.visit(spans, |span| span.start) {
        let mut hasher = FixedState::default().build_hasher();
        stream.ids(span).for_each(|id| hasher.write_u32(id.0));
        hasher.write_usize(span.len());
        phrases.entry(hasher.finish()).or_default().push(span);
    }
    let commonest = phrases
        .into_values()
        .min_by_key(|same| (Reverse(same.len()), same[0].len(), same[0]));
    words.phrase_spelling(&commonest.unwrap_or_default())
}
