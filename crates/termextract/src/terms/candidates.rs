//! Which phrases may be terms, with the occurrences of each one's variants together.

use std::{
    ops::RangeInclusive,
    sync::atomic::{AtomicUsize, Ordering},
};

use bytemuck::{Pod, Zeroable};
use lexometry_base::{
    Monitor,
    array::{Buffer, prefetch},
};
use lexometry_concordance::{Query, Strategy};
use lexometry_corpus_index::{Position, Span, View};
use lexometry_language::{Role, WordForm};
use rayon::prelude::*;

use super::{TermKey, features::Evidence, lengths::Lengths};
use crate::{
    Result,
    tagset::{Patterns, untagged_sentences},
};

/// About how many occurrences one task takes.
const TASK: usize = 1 << 14;
/// How many occurrences ahead the text is fetched.
const AHEAD: usize = 16;

/// What makes a phrase a candidate.
pub(super) struct Rules<'a> {
    pub lens: RangeInclusive<usize>,
    pub min_frequency: usize,
    /// The user's own, in place of that of the tag set.
    pub pattern: Option<&'a Query>,
    /// Whether words like *next* may begin a phrase.
    pub takes_modifiers: bool,
}

/// From the highest bits down: most of a key, a start, and a length less one. So sorting brings a
/// term's occurrences together, in corpus order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
struct Occurrence(u128);

impl Occurrence {
    const LEN_BITS: u32 = super::MAX_TERM_LEN.ilog2();
    const SPAN_BITS: u32 = u32::BITS + Self::LEN_BITS;

    fn new(key: TermKey, span: Span) -> Self {
        let start = u128::from(span.start.0) << Self::LEN_BITS;
        Self(key.0 >> Self::SPAN_BITS << Self::SPAN_BITS | start | (span.len() - 1) as u128)
    }

    fn span(self) -> Span {
        let len = self.0 as usize % super::MAX_TERM_LEN + 1;
        Span::at(Position((self.0 >> Self::LEN_BITS) as u32), len)
    }

    fn has_key_of(&self, other: &Self) -> bool {
        self.0 >> Self::SPAN_BITS == other.0 >> Self::SPAN_BITS
    }
}

/// A phrase with all its variants: the place of its first occurrence among the [`Candidates`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Candidate(usize);

/// The candidates of one text.
pub(super) struct Candidates {
    view: View,
    occurrences: Buffer<Occurrence>,
    min_frequency: usize,
}

impl Candidates {
    pub fn new(evidence: &Evidence, rules: &Rules) -> Result<Self> {
        let stream = evidence.words.view.stream();
        let lens = mark_lens(evidence, rules)?;
        let starting_at = |(start, lens): (Position, Lengths)| {
            let mut key = TermKey::default();
            (1..=lens.longest()).filter_map(move |len| {
                let span = Span::at(start, len);
                key = evidence.variants.extend(key, stream.id(span.end - 1));
                lens.contains(len).then(|| Occurrence::new(key, span))
            })
        };
        let count = |part: &[Lengths]| part.iter().map(|lens| lens.count()).sum();
        let counts: Vec<usize> = lens.par_chunks(TASK).map(count).collect();
        let mut occurrences = Buffer::zeroed(counts.iter().sum());
        let mut rest = &mut occurrences[..];
        let rooms: Vec<_> = counts
            .iter()
            .flat_map(|&count| rest.split_off_mut(..count))
            .collect();
        rooms.into_par_iter().enumerate().for_each(|(task, room)| {
            let starts = (task as u32 * TASK as u32..).map(Position);
            let found = starts
                .zip(lens[task * TASK..].iter().copied())
                .flat_map(starting_at);
            room.iter_mut()
                .zip(found)
                .for_each(|(place, it)| *place = it);
        });
        occurrences.par_sort_unstable();
        Ok(Self {
            view: evidence.words.view.clone(),
            occurrences,
            min_frequency: rules.min_frequency,
        })
    }

    /// The occurrences of a candidate, in corpus order.
    pub fn spans(&self, Candidate(first): Candidate) -> impl Iterator<Item = Span> {
        let rest: &[Occurrence] = &self.occurrences[first..];
        let own = rest.iter().take_while(|other| other.has_key_of(&rest[0]));
        own.map(|occurrence| occurrence.span())
    }

    /// What `read` makes of the candidate of each item. Their occurrences and their text lie all
    /// over memory, so both are fetched ahead.
    pub fn map_scattered<I: Sync, T: Send>(
        &self,
        items: &[I],
        candidate: impl Fn(&I) -> Candidate + Sync,
        read: impl Fn(&I, Vec<Span>) -> T + Sync,
    ) -> Vec<T> {
        /// The fewest that are worth handing to another thread.
        const MIN_JOB: usize = 1 << 9;
        let (all, stream) = (&*self.occurrences, self.view.stream());
        let each = |(index, item)| {
            let first = |ahead: usize| items.get(index + ahead).map(|it| candidate(it).0);
            if let (Some(near), Some(far)) = (first(AHEAD / 2), first(AHEAD)) {
                prefetch(all, far);
                stream.prefetch(all[near].span().start);
            }
            read(item, self.spans(candidate(item)).collect())
        };
        items
            .par_iter()
            .enumerate()
            .with_min_len(MIN_JOB)
            .map(each)
            .collect()
    }

    /// What `measure` makes of each candidate and its occurrences, which it may reorder.
    pub fn filter_map<T: Send>(
        &self,
        progress: &Monitor,
        measure: impl Fn(Candidate, &mut [Span]) -> Option<T> + Sync,
    ) -> Result<Vec<T>> {
        let (all, stream) = (&*self.occurrences, self.view.stream());
        let (task_count, finished) = (all.len().div_ceil(TASK), AtomicUsize::new(0));
        let parts = (0..task_count).into_par_iter().map(|task| {
            let (mut found, mut spans) = (Vec::new(), Vec::new());
            let is_first = |&at: &usize| {
                if let Some(upcoming) = all.get(at + AHEAD) {
                    stream.prefetch(upcoming.span().start);
                }
                at == 0 || !all[at].has_key_of(&all[at - 1])
            };
            let own = task * TASK..all.len().min((task + 1) * TASK);
            for candidate in own.filter(is_first).map(Candidate) {
                spans.clear();
                spans.extend(self.spans(candidate));
                if spans.len() >= self.min_frequency {
                    found.extend(measure(candidate, &mut spans));
                }
            }
            let done = finished.fetch_add(1, Ordering::Relaxed);
            progress.report("scoring candidates", done, task_count)?;
            Ok(found)
        });
        let parts: Vec<Vec<T>> = parts.collect::<Result<_>>()?;
        Ok(parts.into_iter().flatten().collect())
    }
}

/// For each position, the lengths that pass the filter, and the pattern if there is one.
fn mark_lens(evidence: &Evidence, rules: &Rules) -> Result<Vec<Lengths>> {
    let view = &evidence.words.view;
    let max_len = *rules.lens.end();
    let allowed = filter_lens(evidence, rules);
    let pattern = match (rules.pattern, Patterns::of(view)) {
        (Some(own), _) => own.clone(),
        (None, Some(tags)) => tags.term()?,
        (None, None) => return Ok(allowed),
    };
    let mut matched = vec![Lengths::NONE; allowed.len()];
    for span in pattern.strategy(Strategy::All(max_len)).find(view)?.spans() {
        let start = span.start.index();
        if span.len() <= max_len && allowed[start].contains(span.len()) {
            matched[start] = matched[start].union(Lengths::only(span.len()));
        }
    }
    if rules.pattern.is_none() {
        for sentence in untagged_sentences(view) {
            matched[sentence.range()].copy_from_slice(&allowed[sentence.range()]);
        }
    }
    Ok(matched)
}

/// For each position, the lengths of the phrases that may begin there, by their words' roles.
fn filter_lens(evidence: &Evidence, rules: &Rules) -> Vec<Lengths> {
    let words = &evidence.words;
    let stream = words.view.stream();
    let ids = words.view.vocabulary().iter();
    let slight: Vec<bool> = ids.map(|(id, _)| words.is_slight(id)).collect();
    let code = words.code_marks();
    // With the user's own pattern, any function word may stand inside a term.
    let may_be_inside = |role: Role| {
        let is_function = role.is(Role::NON_STARTER) && role.is(Role::NON_ENDER);
        let may_link = rules.pattern.is_some() || role.is(Role::LINKING);
        !role.is(Role::PROHIBITED) && (may_link || !is_function)
    };
    let mut lens = vec![Lengths::NONE; words.view.corpus().len()];
    for sentence in &evidence.sentences {
        // The lengths at which a phrase from here reaches a word that may end it.
        let mut ends = Lengths::NONE;
        for at in sentence.positions().rev() {
            let id = stream.id(at);
            let role = words.role(id);
            let is_possessive = evidence.grammar.class(id).form == WordForm::Possessive;
            let longer = ends.lengthened();
            ends = if may_be_inside(role) && code.get(at.index()) != Some(&true) {
                longer.with_one(!role.is(Role::NON_ENDER) && !is_possessive)
            } else {
                Lengths::NONE
            };
            let own = if !role.is(Role::NON_STARTER) {
                ends.without_one(slight[id.index()])
            } else if rules.takes_modifiers
                && role.is(Role::MODIFIER)
                && words.role_after(at).is_content()
            {
                longer
            } else {
                Lengths::NONE
            };
            lens[at.index()] = own.within(&rules.lens);
        }
    }
    lens
}
