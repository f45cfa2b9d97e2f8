//! Counting the triples of a word, a relation and a collocate in one shard.

use foldhash::HashMap;
use lexometry_base::Monitor;
use lexometry_corpus_index::{Case, Position, Span, Stream, View, WordId};

use super::{
    grid::{Cells, Grid},
    links::{Link, Links},
};
use crate::{Contingency, Measure, Result, tasks::for_each_task};

/// A relation as one of its ends sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Relation {
    pub label: u32,
    /// The first words of its preposition, and then [`NO_WORD`].
    preposition: [WordId; 3],
}

const NO_WORD: WordId = WordId(u32::MAX);

/// What a word keeps company with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Context {
    pub relation: Relation,
    pub collocate: WordId,
}

impl Relation {
    pub fn preposition(self) -> impl Iterator<Item = WordId> {
        self.preposition.into_iter().filter(|&id| id != NO_WORD)
    }
}

impl Context {
    /// The same under another numbering of the words, if that has them all.
    pub fn renumbered(mut self, new_id: impl Fn(WordId) -> Option<WordId>) -> Option<Self> {
        let ids = self
            .relation
            .preposition
            .iter_mut()
            .chain([&mut self.collocate]);
        for id in ids.filter(|id| **id != NO_WORD) {
            *id = new_id(*id)?;
        }
        Some(self)
    }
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
        let word = |index: usize| match index < self.marker.len() {
            true => words.id(self.marker.start + index as u32),
            false => NO_WORD,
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
    /// The shard and the tokens of each occurrence, in no order.
    pub places: Vec<(usize, Span)>,
    /// How often the word has this relation to anything.
    pub relation_frequency: usize,
    pub score: f64,
    /// In how many of its occurrences the collocate is a pronoun.
    pub as_pronoun: usize,
}

impl Triple {
    pub fn is_pronoun(&self) -> bool {
        2 * self.as_pronoun > self.places.len()
    }

    pub fn add(&mut self, other: Self) {
        self.places.extend(other.places);
        self.as_pronoun += other.as_pronoun;
    }

    /// Whether the two words mostly lie too far apart to be part of one phrase.
    pub fn is_distant(&self) -> bool {
        const MAX_PHRASE: usize = 6;
        2 * self
            .places
            .iter()
            .filter(|it| it.1.len() > MAX_PHRASE)
            .count()
            >= self.places.len()
    }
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

pub(super) struct ShardCounter<'a> {
    pub shard: usize,
    pub view: &'a View,
    pub tags: Option<&'a View>,
    pub links: &'a Links,
    pub labels: usize,
    pub progress: &'a Monitor,
}

impl ShardCounter<'_> {
    /// The triples of some words, where they have a tag. They are not scored yet.
    pub fn profiles<const N: usize>(
        &self,
        words: [Option<WordId>; N],
        tag: Option<&str>,
    ) -> Result<[Profile; N]> {
        let (stream, has_tag) = (self.view.stream(), self.tag_test(tag));
        let places = places(self.view, words.into_iter().flatten().collect());
        let has_pronoun_tag = self.tag_test(Some("PRON"));
        let is_pronoun = |at| self.tags.is_some() && has_pronoun_tag(at);
        let none = || [(); N].map(|()| Profile::default());
        let shares = self.fold("finding the word", Some(&places), none, |profiles, link| {
            for end in End::both(link) {
                for (profile, word) in profiles.iter_mut().zip(words) {
                    if word == Some(stream.id(end.own)) && has_tag(end.own) {
                        let triple = profile.entry(end.context(stream)).or_default();
                        triple.places.push((self.shard, link.span()));
                        triple.as_pronoun += usize::from(is_pronoun(end.other));
                    }
                }
            }
        })?;
        let mut profiles = none();
        for share in shares {
            for (profile, more) in profiles.iter_mut().zip(share) {
                more.into_iter()
                    .for_each(|(context, it)| profile.entry(context).or_default().add(it));
            }
        }
        Ok(profiles)
    }

    /// How often each word with a tag has each context: f(w,r,c).
    pub fn triples(&self, tag: Option<&str>) -> Result<HashMap<(WordId, Context), usize>> {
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

    /// How often any word has each of some contexts: f(·,r,c).
    pub fn context_frequencies(
        &self,
        wanted: impl Iterator<Item = Context> + Clone,
    ) -> Result<HashMap<Context, usize>> {
        let pairs = wanted.clone().map(|it| (it.relation.label, it.collocate));
        let grid = Grid::new(self.view, self.labels, pairs);
        let written = self.view.case(Case::Written);
        let (stream, spellings) = (self.view.stream(), written.stream());
        // Links with a preposition are too varied for the grid.
        let state = || (Cells::new(&grid), HashMap::<Context, usize>::default());
        let count = |(cells, others): &mut (Cells, HashMap<_, _>), link: Link| {
            let ends = End::both(link);
            if link.marker.is_empty() {
                let cell = |end: End| grid.cell_of_spelling(end.label, spellings.id(end.other));
                return cells.add([cell(ends[0]), cell(ends[1])]);
            }
            for end in ends {
                if grid.has_spelling(end.label, spellings.id(end.other)) {
                    *others.entry(end.context(stream)).or_default() += 1;
                }
            }
        };
        let shares = self
            .fold("counting collocates", None, state, count)?
            .into_iter();
        let shares: Vec<_> = shares
            .map(|(cells, others)| (cells.into_counts(), others))
            .collect();
        let frequency = |context: Context| {
            let cell = grid.cell(context.relation.label, context.collocate);
            let counts = shares
                .iter()
                .map(|(cells, others)| match context.relation.preposition {
                    [NO_WORD, ..] => cells[cell] as usize,
                    _ => others.get(&context).copied().unwrap_or(0),
                });
            (context, counts.sum())
        };
        Ok(wanted.map(frequency).collect())
    }

    fn tag_test(&self, tag: Option<&str>) -> impl Fn(Position) -> bool + Sync {
        let wanted = self
            .tags
            .zip(tag)
            .map(|(tags, tag)| (tags.stream(), tags.id(tag)));
        move |at| wanted.is_none_or(|(tags, tag)| Some(tags.id(at)) == tag)
    }

    /// Adds every link to the state of one thread or another. See [`Links::for_each`] for `places`.
    fn fold<S: Send>(
        &self,
        stage: &str,
        places: Option<&[Position]>,
        state: impl Fn() -> S + Sync,
        add: impl Fn(&mut S, Link) + Sync,
    ) -> Result<Vec<S>> {
        let parts = self.view.parts();
        let total = parts.len();
        for_each_task(parts, state, |state, number, part| {
            self.links.for_each(part, places, |link| add(state, link));
            self.progress.report(stage, number, total)
        })
    }
}

fn summed<K: Eq + std::hash::Hash>(mut shares: Vec<HashMap<K, usize>>) -> HashMap<K, usize> {
    let mut sums = shares.pop().unwrap_or_default();
    for (key, count) in shares.into_iter().flatten() {
        *sums.entry(key).or_default() += count;
    }
    sums
}

/// The tag of each of a word's tokens.
pub(super) fn tags_of(view: &View, tags: &View, word: WordId) -> Vec<WordId> {
    let places = places(view, vec![word]).into_iter();
    places
        .filter(|&at| view.contains(at))
        .map(|at| tags.id_at(at))
        .collect()
}

/// The positions of some words in the whole corpus, in order.
fn places(view: &View, mut words: Vec<WordId>) -> Vec<Position> {
    words.dedup();
    let stream = view.stream();
    let is_wanted = |&at: &Position| words.contains(&stream.id(at));
    let mut places: Vec<_> = match view.candidates(words.clone()) {
        Some(listed) if listed.is_exact() => listed.positions().collect(),
        _ => {
            let all = Span::at(Position(0), view.corpus().len());
            all.positions().filter(is_wanted).collect()
        }
    };
    places.sort_unstable();
    places
}
