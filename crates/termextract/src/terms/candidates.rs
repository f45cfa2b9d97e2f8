//! Which phrases may be terms, read off the suffix array.

use std::hash::{Hash, Hasher};

use foldhash::HashSet;
use lexometry_concordance::Strategy;
use lexometry_corpus_index::{Position, Span, Stream};
use rayon::prelude::*;

use super::TermExtractor;
use crate::{Result, Role, tagset::Tagset, words::Words};

/// A phrase, as a run of the suffix array. Candidates sort alphabetically.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Candidate {
    first_rank: u32,
    pub len: u8,
    ranks: u32,
}

pub(super) struct Candidates<'a> {
    pub words: &'a Words,
    /// Each sentence once.
    pub sentences: Vec<Span>,
    extractor: &'a TermExtractor,
    suffixes: &'a [Position],
    lcp: &'a [u8],
    /// For each position, a bit for each length at which a candidate begins there.
    lens: Vec<u16>,
}

impl<'a> Candidates<'a> {
    pub fn new(extractor: &'a TermExtractor, words: &'a Words) -> Result<Self> {
        let view = &words.view;
        let mark = || -> Result<_> {
            let (stream, mut seen) = (view.stream(), HashSet::default());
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
    pub fn spans(
        &self,
        Candidate {
            first_rank,
            len,
            ranks,
        }: Candidate,
    ) -> impl Iterator<Item = Span> + Clone {
        let starts = self.suffixes[first_rank as usize..][..ranks as usize].iter();
        starts
            .filter(move |start| self.lens[start.index()] >> (len - 1) & 1 == 1)
            .map(move |&start| Span::at(start, len.into()))
    }

    /// `measure` of every candidate, in alphabetical order.
    pub fn map<T: Send>(&self, measure: impl Fn(Candidate) -> T + Sync) -> Result<Vec<T>> {
        let (stream, tasks) = (
            self.words.view.stream(),
            self.words
                .view
                .index()
                .repeats(1..=1, self.extractor.min_frequency)
                .split(),
        );
        let (task_count, done) = (tasks.len(), std::sync::atomic::AtomicUsize::new(0));
        let parts = tasks.into_par_iter().map(|first_words| {
            let mut found = Vec::new();
            for word in first_words {
                // One pass fetches the text and learns which lengths are worth a visit.
                let lens = stream
                    .visit(word.positions(), |&start| start)
                    .fold(0, |all, start| all | self.lens[start.index()]);
                let word = Candidate {
                    first_rank: word.rank() as u32,
                    len: 1,
                    ranks: word.frequency() as u32,
                };
                self.descend(word, lens, &mut |candidate| found.push(measure(candidate)));
            }
            self.extractor.progress.report(
                "scoring candidates",
                done.fetch_add(1, std::sync::atomic::Ordering::Relaxed),
                task_count,
            )?;
            Ok(found)
        });
        Ok(parts
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .flatten()
            .collect())
    }

    /// Visits a phrase, if it is a candidate, and then its extensions. `lens` are those of all its
    /// occurrences.
    fn descend(&self, phrase: Candidate, lens: u16, visit: &mut dyn FnMut(Candidate)) {
        let TermExtractor {
            min_len,
            min_frequency,
            ..
        } = *self.extractor;
        if usize::from(phrase.len) >= min_len && self.spans(phrase).nth(min_frequency - 1).is_some()
        {
            visit(phrase);
        }
        if u32::from(lens) >> phrase.len == 0 {
            return;
        }
        let mut first_rank = phrase.first_rank;
        for run in self.lcp[first_rank as usize..][..phrase.ranks as usize]
            .chunk_by(|_, &shared| shared > phrase.len)
        {
            let lens = self.suffixes[first_rank as usize..][..run.len()]
                .iter()
                .fold(0, |all, start| all | self.lens[start.index()]);
            if run.len() >= min_frequency && lens >> phrase.len != 0 {
                self.descend(
                    Candidate {
                        first_rank,
                        len: phrase.len + 1,
                        ranks: run.len() as u32,
                    },
                    lens,
                    visit,
                );
            }
            first_rank += run.len() as u32;
        }
    }
}

fn mark_lens(extractor: &TermExtractor, words: &Words, sentences: &[Span]) -> Result<Vec<u16>> {
    let (view, stream) = (&words.view, words.view.stream());
    let mut lens = vec![0u16; view.corpus().len()];
    let slight: Vec<_> = view
        .vocabulary()
        .iter()
        .map(|(id, _)| words.is_slight(id))
        .collect();
    for sentence in sentences {
        // The lengths at which a phrase from the next token on reaches a word that may end it.
        let mut ends = 0u16;
        for at in sentence.positions().rev() {
            let (id, role) = (stream.id(at), words.role(stream.id(at)));
            let may_be_inside = !role.is(Role::PROHIBITED)
                && (extractor.pattern.is_some()
                    || role.is(Role::LINKING)
                    || !role.is(Role::NON_STARTER)
                    || !role.is(Role::NON_ENDER));
            ends = if may_be_inside {
                ends << 1 | u16::from(!role.is(Role::NON_ENDER))
            } else {
                0
            };
            let own = if role.is(Role::NON_STARTER) {
                0
            } else {
                ends & !u16::from(slight[id.index()])
            };
            lens[at.index()] = own & u16::MAX >> (u16::BITS as usize - extractor.max_len);
        }
    }
    let built_in = Tagset::of(view).map(Tagset::term);
    if let Some(pattern) = extractor.pattern.clone().map(Ok).or(built_in).transpose()? {
        let mut matched = vec![0; lens.len()];
        for span in pattern
            .strategy(Strategy::All(extractor.max_len))
            .find(view)?
            .spans()
            .filter(|span| span.len() <= extractor.max_len)
        {
            matched[span.start.index()] |= lens[span.start.index()] & 1 << (span.len() - 1);
        }
        lens = matched;
    }
    Ok(lens)
}

/// A sentence that is equal to any other with the same ids.
struct Sentence<'a> {
    stream: Stream<'a>,
    span: Span,
}

impl Hash for Sentence<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.stream.ids(self.span).for_each(|id| id.hash(hasher));
    }
}

impl PartialEq for Sentence<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.stream.ids(self.span).eq(self.stream.ids(other.span))
    }
}

impl Eq for Sentence<'_> {}
