//! Counting triples of a word, a relation and a collocate.

use foldhash::HashMap;
use lexometry_base::Monitor;
use lexometry_corpus_index::{Position, Span, Stream, View, WordId};

use super::links::{Link, Links};
use crate::{Contingency, Measure, Result, tasks::for_each_task};

/// A relation as one of its ends sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Relation {
    label: u32,
    /// The first words of its preposition.
    preposition: [Option<WordId>; 3],
}

/// What a word keeps company with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Context {
    pub relation: Relation,
    pub collocate: WordId,
}

/// One end of a link.
#[derive(Clone, Copy)]
struct End {
    own: Position,
    other: Position,
    label: u32,
    marker: Span,
}

impl End {
    #[inline(always)]
    fn both(link: Link) -> [Self; 2] {
        let Link {
            head,
            dependent,
            labels,
            marker,
        } = link;
        let end = |own, other, label| Self {
            own,
            other,
            label,
            marker,
        };
        [
            end(head, dependent, labels[0]),
            end(dependent, head, labels[1]),
        ]
    }

    #[inline(always)]
    fn context(self, words: Stream) -> Context {
        let word = |index: usize| {
            (index < self.marker.len()).then(|| words.id(self.marker.start + index as u32))
        };
        let relation = Relation {
            label: self.label,
            preposition: std::array::from_fn(word),
        };
        Context {
            relation,
            collocate: words.id(self.other),
        }
    }
}

/// One word's triples, by their contexts.
pub(super) type Profile = HashMap<Context, Triple>;

#[derive(Default)]
pub(super) struct Triple {
    /// The tokens of each occurrence, in no order.
    pub spans: Vec<Span>,
    /// How often the word has this relation to anything.
    pub relation_frequency: usize,
    pub score: f64,
}

/// Rychlý's logDice, from f(w,r,c), f(w,r,·) and f(·,r,c).
pub(super) fn log_dice(triple: usize, relation: usize, context: usize) -> f64 {
    let [pair, first, second] = [triple, relation, context].map(|count| count as u64);
    // The measure takes no account of the cases that have neither.
    Measure::LogDice.of(Contingency::counted(
        pair,
        first,
        second,
        first + second - pair,
    ))
}

pub(super) struct Counter<'a> {
    pub view: &'a View,
    pub tags: Option<View>,
    pub links: &'a Links,
    pub progress: &'a Monitor,
}

impl Counter<'_> {
    /// As in `obl:with_of`.
    pub fn name(&self, Relation { label, preposition }: Relation) -> String {
        let whole = self.view.whole();
        let words = preposition
            .into_iter()
            .flatten()
            .map(|id| whole.spelling(id));
        self.links.labels.name(label, &words.collect::<Vec<_>>())
    }

    /// The scored triples of some words, where they have a tag.
    pub fn profiles<const N: usize>(
        &self,
        words: [Option<WordId>; N],
        tag: Option<WordId>,
    ) -> Result<[Profile; N]> {
        let (stream, has_tag) = (self.view.stream(), self.tag_test(tag));
        let known: Vec<_> = words.into_iter().flatten().collect();
        let none = || [(); N].map(|()| Profile::default());
        let shares = self.fold("finding the word", Some(&known), none, |profiles, link| {
            for end in End::both(link) {
                for (profile, word) in profiles.iter_mut().zip(words) {
                    if word == Some(stream.id(end.own)) && has_tag(end.own) {
                        profile
                            .entry(end.context(stream))
                            .or_default()
                            .spans
                            .push(link.span());
                    }
                }
            }
        })?;
        let mut profiles = none();
        for share in shares {
            for (profile, more) in profiles.iter_mut().zip(share) {
                for (context, triple) in more {
                    profile
                        .entry(context)
                        .or_default()
                        .spans
                        .extend(triple.spans);
                }
            }
        }
        let contexts =
            self.context_frequencies(profiles.iter().flat_map(Profile::keys).copied())?;
        profiles
            .iter_mut()
            .for_each(|profile| score(profile, &contexts));
        Ok(profiles)
    }

    /// How often each word with a tag has each context: f(w,r,c).
    pub fn triples(&self, tag: Option<WordId>) -> Result<HashMap<(WordId, Context), usize>> {
        let (stream, has_tag) = (self.view.stream(), self.tag_test(tag));
        let shares = self.fold(
            "counting triples",
            None,
            HashMap::default,
            |counts, link| {
                for end in End::both(link).into_iter().filter(|end| has_tag(end.own)) {
                    *counts
                        .entry((stream.id(end.own), end.context(stream)))
                        .or_default() += 1;
                }
            },
        )?;
        Ok(summed(shares))
    }

    /// How often any word has each of some contexts: f(·,r,c). Others may be counted too.
    pub fn context_frequencies(
        &self,
        wanted: impl Iterator<Item = Context>,
    ) -> Result<HashMap<Context, usize>> {
        // A bit for each label that is wanted with a word spares most links the hashing.
        let bit = |label: u32| 1u64 << (label % u64::BITS);
        let mut labels = vec![0; self.view.vocabulary().len()];
        wanted.for_each(|it| labels[it.collocate.index()] |= bit(it.relation.label));
        let stream = self.view.stream();
        let shares = self.fold(
            "counting collocates",
            None,
            HashMap::default,
            |counts, link| {
                for end in End::both(link) {
                    if labels[stream.id(end.other).index()] & bit(end.label) != 0 {
                        *counts.entry(end.context(stream)).or_default() += 1;
                    }
                }
            },
        )?;
        Ok(summed(shares))
    }

    fn tag_test(&self, tag: Option<WordId>) -> impl Fn(Position) -> bool + Sync {
        let wanted = self.tags.as_ref().map(View::stream).zip(tag);
        move |at| wanted.is_none_or(|(tags, tag)| tags.id(at) == tag)
    }

    /// Adds every link to the state of one thread or another. See [`Links::for_each`] for `words`.
    fn fold<S: Send>(
        &self,
        stage: &str,
        words: Option<&[WordId]>,
        state: impl Fn() -> S + Sync,
        add: impl Fn(&mut S, Link) + Sync,
    ) -> Result<Vec<S>> {
        let parts = self.view.parts();
        let total = parts.len();
        for_each_task(parts, state, |state, number, part| {
            self.links
                .for_each(self.view, part, words, |link| add(state, link));
            self.progress.report(stage, number, total)
        })
    }
}

fn score(profile: &mut Profile, contexts: &HashMap<Context, usize>) {
    let mut relations = HashMap::<Relation, usize>::default();
    for (context, triple) in &*profile {
        *relations.entry(context.relation).or_default() += triple.spans.len();
    }
    for (context, triple) in profile {
        triple.relation_frequency = relations[&context.relation];
        triple.score = log_dice(
            triple.spans.len(),
            triple.relation_frequency,
            contexts[context],
        );
    }
}

fn summed<K: Eq + std::hash::Hash>(mut shares: Vec<HashMap<K, usize>>) -> HashMap<K, usize> {
    let mut sums = shares.pop().unwrap_or_default();
    for (key, count) in shares.into_iter().flatten() {
        *sums.entry(key).or_default() += count;
    }
    sums
}
