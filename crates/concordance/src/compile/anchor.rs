//! Where to start looking: the rarest part that every match must contain.

use std::borrow::Cow;

use lexometry_corpus_index::{Index, Occurrences, Position, Span, View, WordId};
use rayon::prelude::*;

use super::Compiler;
use crate::{
    Result,
    engine::{Pattern, Places, Shortcut, Test, ValueSet},
    sort::sort_in_steps,
};

/// Places of which every match holds one. There may be more of them than matches.
#[derive(Default)]
pub(super) struct Anchor<'a> {
    lists: Vec<Cow<'a, [Position]>>,
    /// The most tokens of a match that lie beyond the place.
    after: usize,
}

/// Sweeping this many tokens costs about as much as visiting one place.
const TOKENS_PER_PLACE: usize = 128;
/// So does running the matcher over this many tokens beyond a place.
const MATCHED_TOKENS_PER_PLACE: usize = 4;
/// A gap of any length ends with its segment, after about this many tokens.
const USUAL_SEGMENT: usize = 40;
/// A set with more than this part of the vocabulary, or of the text, is found sooner by reading.
const LISTED_PART: usize = 8;
/// A sweep marks the tokens of this many sets beforehand.
const MARKED_SETS: usize = 4;

impl<'a> Anchor<'a> {
    pub fn of_phrases(phrases: impl IntoIterator<Item = Occurrences<'a>>) -> Self {
        Self {
            lists: phrases
                .into_iter()
                .map(Occurrences::into_positions)
                .collect(),
            after: 0,
        }
    }

    pub fn union(anchors: impl IntoIterator<Item = Option<Self>>) -> Option<Self> {
        anchors
            .into_iter()
            .try_fold(Self::default(), |mut all, anchor| {
                let anchor = anchor?;
                all.lists.extend(anchor.lists);
                Some(Self {
                    after: all.after.max(anchor.after),
                    ..all
                })
            })
    }

    pub fn cheapest(anchors: impl IntoIterator<Item = Self>) -> Option<Self> {
        anchors.into_iter().min_by_key(Self::cost)
    }

    pub fn len(&self) -> usize {
        self.lists.iter().map(|list| list.len()).sum()
    }

    fn cost(&self) -> usize {
        self.len() * (1 + self.after.min(USUAL_SEGMENT) / MATCHED_TOKENS_PER_PLACE)
    }

    /// Each place as a span, in no order.
    pub fn tokens(&self) -> impl Iterator<Item = Span> {
        self.lists
            .iter()
            .flat_map(|list| list.iter().map(|&at| Span::at(at, 1)))
    }

    fn followed_by(self, tokens: usize) -> Self {
        Self {
            after: self.after.saturating_add(tokens),
            ..self
        }
    }
}

impl Compiler {
    /// The suffix array, unless it is still to be built and the search may be stopped.
    pub(super) fn index(&self) -> Option<Index<'_>> {
        (self.sources[0].has_index() || !self.budget.watch.is_armed())
            .then(|| self.sources[0].index())
    }

    /// How many tokens of the corpus match a pattern of one value or several, if that is known
    /// without reading them.
    pub(super) fn frequency(&self, pattern: &Pattern) -> Option<usize> {
        let Pattern::Token(Test::In(set)) = pattern else {
            return None;
        };
        let source = &self.sources[set.source];
        if set.source == 0 {
            return self.anchor_of_set(set).map(|anchor| anchor.len());
        }
        let frequencies = source.is_prepared().then(|| source.frequencies())?;
        Some(set.ids.ones().map(|id| frequencies[id] as usize).sum())
    }

    /// An anchor's places, if visiting them is faster than a sweep.
    pub(super) fn places(&self, anchor: &Anchor) -> Result<Option<Places>> {
        if anchor.cost() > self.corpus().len().div_ceil(TOKENS_PER_PLACE) * 2 {
            return Ok(None);
        }
        let mut positions = anchor.lists.concat();
        sort_in_steps(&mut positions, 1, &self.budget.watch)?;
        positions.dedup();
        Ok(Some(Places {
            positions,
            after: anchor.after,
        }))
    }

    /// Prepares sets of ids for a sweep: by the planes of their layer or, for the rarest of the
    /// others, by the index.
    pub(super) fn add_shortcuts(&self, sets: Vec<&mut ValueSet>) -> Result<()> {
        let part = if self.is_hurried {
            TOKENS_PER_PLACE
        } else {
            LISTED_PART
        };
        let mut listed = Vec::new();
        for set in sets {
            self.budget.watch.check()?;
            let masks = self.sources[set.source].value_masks(|id| set.ids.contains(id.index()));
            set.shortcut = masks.map(Shortcut::Planes);
            let anchor = self
                .anchor_of_set(set)
                .filter(|it| it.len() <= self.corpus().len() / part);
            listed.extend(anchor.map(|anchor| (anchor, set)));
        }
        listed.sort_by_key(|(anchor, _)| anchor.len());
        listed.truncate(MARKED_SETS);
        listed.into_par_iter().try_for_each(|(anchor, set)| {
            let marks = self.marks(anchor.tokens())?;
            // The index is that of the folded words, and lists more for any other source.
            set.shortcut = Some(if set.source == 0 {
                Shortcut::Exactly(marks)
            } else {
                Shortcut::Among(marks)
            });
            Ok(())
        })
    }

    /// `None` if a match may stand anywhere.
    pub(super) fn anchor(&self, pattern: &Pattern) -> Option<Anchor<'_>> {
        self.budget.watch.check().ok()?;
        match pattern {
            Pattern::Token(test) | Pattern::Checked(test, _) => self.anchor_of_test(test),
            Pattern::Alternatives(choices) => {
                Anchor::union(choices.iter().map(|choice| self.anchor(choice)))
            }
            Pattern::Repeat(_, 0, _) | Pattern::Assert(_) => None,
            // Of a repetition, the place is the one in the last round.
            Pattern::Repeat(inner, ..) | Pattern::Label(_, inner) | Pattern::Enclosed(_, inner) => {
                self.anchor(inner)
            }
            Pattern::Sequence(parts) => self.anchor_of_sequence(parts),
        }
    }

    /// The cheapest among the anchors of the parts, and the phrases that runs of single words make.
    fn anchor_of_sequence(&self, parts: &[Pattern]) -> Option<Anchor<'_>> {
        let mut anchors = Vec::new();

        let mut phrase = Vec::new();
        let mut tokens_after = 0;
        for part in parts.iter().rev() {
            anchors.extend(
                self.anchor(part)
                    .map(|anchor| anchor.followed_by(tokens_after)),
            );
            match part {
                Pattern::Token(test) if let Some(word) = self.only_word(test) => {
                    phrase.insert(0, word)
                }
                _ => phrase.clear(),
            }
            if phrase.len() > 1
                && let Some(index) = self.index()
            {
                anchors.push(Anchor::of_phrases([index.find(&phrase)]).followed_by(tokens_after));
            }
            tokens_after = tokens_after.saturating_add(part.max_len());
        }
        Anchor::cheapest(anchors)
    }

    pub(super) fn anchor_of_test(&self, test: &Test) -> Option<Anchor<'_>> {
        match test {
            Test::In(set) => self.anchor_of_set(set),
            Test::All(parts) => {
                Anchor::cheapest(parts.iter().filter_map(|part| self.anchor_of_test(part)))
            }
            Test::Either(parts) => {
                Anchor::union(parts.iter().map(|part| self.anchor_of_test(part)))
            }
            _ => None,
        }
    }

    fn anchor_of_set(&self, ValueSet { source, ids, .. }: &ValueSet) -> Option<Anchor<'_>> {
        match ids.count_ones(..) {
            0 => return Some(Anchor::default()),
            count if count > ids.len() / LISTED_PART + 1 => return None,
            _ if Self::is_indexed(*source) => _ = self.index()?,
            _ => {
                let build_lists = |layer: &View| _ = layer.candidates([]);
                self.budget
                    .watch
                    .prepare(&self.sources[*source], build_lists)
                    .ok()?;
            }
        }
        let lists = self.sources[*source].candidates(ids.ones().map(|id| WordId(id as u32)))?;
        Some(Anchor {
            lists: lists.into_iter().map(Cow::Borrowed).collect(),
            after: 0,
        })
    }

    /// The one folded word that can pass a test.
    fn only_word(&self, test: &Test) -> Option<WordId> {
        match test {
            Test::In(ValueSet { source, ids, .. }) if Self::is_indexed(*source) => {
                let mut words = ids
                    .ones()
                    .map(|id| self.sources[*source].folded_id(WordId(id as u32)));
                words
                    .next()
                    .filter(|&first| words.all(|word| word == first))
            }
            Test::All(parts) => parts.iter().find_map(|part| self.only_word(part)),
            _ => None,
        }
    }
}
