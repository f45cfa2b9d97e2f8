//! Which phrases may be terms, read off the suffix array.

use std::{
    hash::{Hash, Hasher},
    sync::atomic::{AtomicUsize, Ordering},
};

use foldhash::HashSet;
use lexometry_concordance::Strategy;
use lexometry_corpus_index::{Position, Span, Stream};
use lexometry_language::Role;
use rayon::prelude::*;

use super::{TermExtractor, lengths::Lengths};
use crate::{
    Result,
    tagset::{Patterns, untagged_sentences},
    words::Words,
};

/// A phrase, as a run of the suffix array. Candidates sort alphabetically.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Candidate {
    first_rank: u32,
    pub len: u8,
    ranks: u32,
}

impl Candidate {
    fn range(self) -> std::ops::Range<usize> {
        self.first_rank as usize..(self.first_rank + self.ranks) as usize
    }
}

/// The candidates of one text.
pub(super) struct Candidates<'a> {
    pub words: &'a Words,
    /// Each sentence once.
    pub sentences: Vec<Span>,
    extractor: &'a TermExtractor,
    suffixes: &'a [Position],
    lcp: &'a [u8],
    /// For each position, the lengths at which a candidate begins there.
    lens: Vec<Lengths>,
}

impl<'a> Candidates<'a> {
    pub fn new(extractor: &'a TermExtractor, words: &'a Words) -> Result<Self> {
        let view = &words.view;
        let mark = || -> Result<_> {
            let stream = view.stream();
            let mut seen = HashSet::default();
            let sentences: Vec<_> = view
                .sentences()
                .filter(|&span| seen.insert(Sentence { stream, span }))
                .collect();
            Ok((mark_lens(extractor, words, &sentences)?, sentences))
        };
        let (index, marked) = rayon::join(|| view.index(), mark);
        let (lens, sentences) = marked?;
        Ok(Self {
            words,
            sentences,
            extractor,
            suffixes: index.suffixes(),
            lcp: index.lcp(),
            lens,
        })
    }

    /// The occurrences at which a phrase is a candidate.
    pub fn spans(&self, candidate: Candidate) -> impl Iterator<Item = Span> + Clone {
        let len = usize::from(candidate.len);
        self.suffixes[candidate.range()]
            .iter()
            .filter(move |start| self.lens[start.index()].contains(len))
            .map(move |&start| Span::at(start, len))
    }

    /// One place where the phrase stands.
    pub fn example(&self, candidate: Candidate) -> Span {
        Span::at(self.suffixes[candidate.range().start], candidate.len.into())
    }

    /// `measure` of every candidate, in alphabetical order.
    pub fn map<T: Send>(&self, measure: impl Fn(Candidate) -> T + Sync) -> Result<Vec<T>> {
        let view = &self.words.view;
        let stream = view.stream();
        let tasks = view
            .index()
            .repeats(1..=1, self.extractor.min_frequency)
            .split();
        let task_count = tasks.len();
        let finished = AtomicUsize::new(0);
        let parts = tasks.into_par_iter().map(|first_words| {
            let mut found = Vec::new();
            for word in first_words {
                // One pass fetches the text and learns which lengths are worth a visit.
                let lens = self.lens_at(stream.visit(word.positions(), |&start| start));
                let word = Candidate {
                    first_rank: word.rank() as u32,
                    len: 1,
                    ranks: word.frequency() as u32,
                };
                self.descend(word, lens, &mut |candidate| found.push(measure(candidate)));
            }
            let done = finished.fetch_add(1, Ordering::Relaxed);
            self.extractor
                .progress
                .report("scoring candidates", done, task_count)?;
            Ok(found)
        });
        let parts: Vec<Vec<T>> = parts.collect::<Result<_>>()?;
        Ok(parts.into_iter().flatten().collect())
    }

    /// The lengths at which a candidate begins at any of these positions.
    fn lens_at<'p>(&self, starts: impl Iterator<Item = &'p Position>) -> Lengths {
        starts.fold(Lengths::NONE, |all, start| {
            all.union(self.lens[start.index()])
        })
    }

    /// Visits a phrase, if it is a candidate, and then its extensions. `lens` are those of all its
    /// occurrences.
    fn descend(&self, phrase: Candidate, lens: Lengths, visit: &mut dyn FnMut(Candidate)) {
        let len = usize::from(phrase.len);
        let min_frequency = self.extractor.min_frequency;
        if len >= self.extractor.min_len && self.spans(phrase).nth(min_frequency - 1).is_some() {
            visit(phrase);
        }
        if !lens.has_more_than(len) {
            return;
        }
        // Suffixes that share more than this phrase are the occurrences of one extension.
        let mut first_rank = phrase.first_rank;
        for run in self.lcp[phrase.range()].chunk_by(|_, &shared| shared > phrase.len) {
            let longer = Candidate {
                first_rank,
                len: phrase.len + 1,
                ranks: run.len() as u32,
            };
            let lens = self.lens_at(self.suffixes[longer.range()].iter());
            if run.len() >= min_frequency && lens.has_more_than(len) {
                self.descend(longer, lens, visit);
            }
            first_rank += longer.ranks;
        }
    }
}

/// For each position, the lengths that pass the filter, and the pattern if there is one.
fn mark_lens(extractor: &TermExtractor, words: &Words, sentences: &[Span]) -> Result<Vec<Lengths>> {
    let allowed = filter_lens(extractor, words, sentences);
    let pattern = match (&extractor.pattern, Patterns::of(&words.view)) {
        (Some(own), _) => own.clone(),
        (None, Some(tags)) => tags.term()?,
        (None, None) => return Ok(allowed),
    };
    let mut matched = vec![Lengths::NONE; allowed.len()];
    let hits = pattern
        .strategy(Strategy::All(extractor.max_len))
        .find(&words.view)?;
    for span in hits.spans() {
        let start = span.start.index();
        if span.len() <= extractor.max_len && allowed[start].contains(span.len()) {
            matched[start] = matched[start].union(Lengths::only(span.len()));
        }
    }
    if extractor.pattern.is_none() {
        for sentence in untagged_sentences(&words.view) {
            matched[sentence.range()].copy_from_slice(&allowed[sentence.range()]);
        }
    }
    Ok(matched)
}

/// For each position, the lengths of the phrases that may begin there, by their words' roles.
fn filter_lens(extractor: &TermExtractor, words: &Words, sentences: &[Span]) -> Vec<Lengths> {
    let view = &words.view;
    let stream = view.stream();
    let ids = view.vocabulary().iter();
    let slight: Vec<bool> = ids.map(|(id, _)| words.is_slight(id)).collect();
    // With the user's own pattern, any function word may stand inside a term.
    let may_be_inside = |role: Role| {
        let is_function = role.is(Role::NON_STARTER) && role.is(Role::NON_ENDER);
        let may_link = extractor.pattern.is_some() || role.is(Role::LINKING);
        !role.is(Role::PROHIBITED) && (may_link || !is_function)
    };
    let mut lens = vec![Lengths::NONE; view.corpus().len()];
    for sentence in sentences {
        // The lengths at which a phrase from here reaches a word that may end it.
        let mut ends = Lengths::NONE;
        for at in sentence.positions().rev() {
            let id = stream.id(at);
            let role = words.role(id);
            ends = if may_be_inside(role) {
                ends.lengthened().with_one(!role.is(Role::NON_ENDER))
            } else {
                Lengths::NONE
            };
            let own = if role.is(Role::NON_STARTER) {
                Lengths::NONE
            } else {
                ends.without_one(slight[id.index()])
            };
            lens[at.index()] = own.up_to(extractor.max_len);
        }
    }
    lens
}

/// A sentence that is equal to any other with the same ids.
struct Sentence<'a> {
    stream: Stream<'a>,
    span: Span,
}

impl Hash for Sentence<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        for id in self.stream.ids(self.span) {
            id.hash(hasher);
        }
    }
}

impl PartialEq for Sentence<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.stream.ids(self.span).eq(self.stream.ids(other.span))
    }
}

impl Eq for Sentence<'_> {}
