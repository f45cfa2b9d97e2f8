//! Where to start looking: the rarest part that every match must contain.

use std::borrow::Cow;

use lexometry_base::array::Buffer;
use lexometry_corpus_index::{Candidates, Index, Occurrences, Position, Span, WordId};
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
    /// The most tokens of a match that lie before the place.
    before: usize,
}

/// Starting everywhere in this many tokens costs about as much as sorting and visiting one place.
const TOKENS_PER_PLACE: usize = 512;
/// So many places are always visited.
const FEW_PLACES: usize = 32;
/// A set with more than this part of the vocabulary, or of the text, is found sooner by reading.
const LISTED_PART: usize = 8;
/// Marking this many tokens from the index costs about as much as reading one in a page of a
/// mapped file that is still untouched.
const MARKS_PER_READ: usize = 128;

/// The most sets whose tokens are marked beforehand.
const MARKED_SETS: usize = 8;

impl<'a> Anchor<'a> {
    pub fn of_phrases(phrases: impl IntoIterator<Item = Occurrences<'a>>) -> Self {
        Self {
            lists: phrases
                .into_iter()
                .map(Occurrences::into_positions)
                .collect(),
            before: 0,
        }
    }

    pub fn union(anchors: impl IntoIterator<Item = Option<Self>>) -> Option<Self> {
        anchors
            .into_iter()
            .try_fold(Self::default(), |mut all, anchor| {
                let anchor = anchor?;
                all.lists.extend(anchor.lists);
                Some(Self {
                    before: all.before.max(anchor.before),
                    ..all
                })
            })
    }

    pub fn cheapest(anchors: impl IntoIterator<Item = Self>) -> Option<Self> {
        anchors.into_iter().min_by_key(|it| (it.len(), it.before))
    }

    pub fn len(&self) -> usize {
        self.lists.iter().map(|list| list.len()).sum()
    }

    /// Each place as a span, in no order.
    pub fn tokens(&self) -> impl Iterator<Item = Span> {
        self.lists
            .iter()
            .flat_map(|list| list.iter().map(|&at| Span::at(at, 1)))
    }

    fn preceded_by(self, tokens: usize) -> Self {
        Self {
            before: self.before.saturating_add(tokens),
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

    /// How often the corpus has a sequence of single words, which its index knows.
    pub(super) fn phrase_frequency(&self, pattern: &Pattern) -> Option<usize> {
        let Pattern::Sequence(tokens) = pattern else {
            return None;
        };
        let word = |token: &Pattern| match token {
            Pattern::Token(Test::In(set)) if set.source == 0 => {
                let mut ids = set.ids.ones();
                let only = ids.next().filter(|_| ids.next().is_none());
                only.map(|id| lexometry_corpus_index::WordId(id as u32))
            }
            _ => None,
        };
        let ids: Vec<_> = tokens.iter().map(word).collect::<Option<_>>()?;
        Some(self.sources[0].index().find(&ids).frequency())
    }

    /// An anchor's places, if visiting them is faster than starting everywhere.
    pub(super) fn places(&self, anchor: &Anchor) -> Result<Option<Places>> {
        if !self.are_few(anchor.len()) {
            return Ok(None);
        }
        let mut positions = anchor.lists.concat();
        sort_in_steps(&mut positions, 1, &self.budget.watch)?;
        positions.dedup();
        Ok(Some(Places {
            positions,
            before: anchor.before,
        }))
    }

    /// Lets sets of ids be tested without reading the text: by the planes of their layer or, for the
    /// rarest of the others, by the index. `places` are the only ones that will be looked at.
    pub(super) fn add_shortcuts(
        &self,
        sets: Vec<&mut ValueSet>,
        places: Option<&Places>,
    ) -> Result<()> {
        let Some(most_marks) = self.most_marks(places) else {
            return Ok(());
        };
        let mut listed = Vec::new();
        for set in sets {
            let source = &self.sources[set.source];
            self.budget
                .watch
                .prepare(source, |it| _ = it.value_masks(|_| true))?;
            set.shortcut = source
                .value_masks(|id| set.ids.contains(id.index()))
                .map(Shortcut::Planes);
            if let Some(candidates) = self.candidates(set).filter(Candidates::is_exact) {
                let len: usize = candidates.lists().map(<[_]>::len).sum();
                listed.extend((len <= most_marks).then_some((len, candidates, set)));
            }
        }
        listed.sort_by_key(|&(len, ..)| len);
        listed.truncate(MARKED_SETS);
        let are_few = listed
            .iter()
            .rev()
            .nth(1)
            .is_none_or(|&(len, ..)| self.are_few(len));
        let add = |(len, candidates, set): (_, Candidates, &mut ValueSet)| {
            set.shortcut = Some(self.shortcut(&candidates, len)?);
            Ok(())
        };
        match are_few {
            true => listed.into_iter().try_for_each(add),
            false => listed.into_par_iter().try_for_each(add),
        }
    }

    /// The most tokens of one set that are worth marking, unless no shortcut is worth making.
    fn most_marks(&self, places: Option<&Places>) -> Option<usize> {
        let tokens = self.corpus().len();
        Some(match places.map(|it| it.positions.len()) {
            Some(..=FEW_PLACES) => return None,
            _ if self.is_hurried => tokens / TOKENS_PER_PLACE,
            Some(places) => (places * MARKS_PER_READ).min(tokens / LISTED_PART),
            None => tokens / LISTED_PART,
        })
    }

    /// Whether so many positions are sorted sooner than a bit is kept for every token.
    fn are_few(&self, positions: usize) -> bool {
        positions <= FEW_PLACES + self.corpus().len() / TOKENS_PER_PLACE
    }

    /// The tokens of about `len` candidates.
    fn shortcut(&self, candidates: &Candidates, len: usize) -> Result<Shortcut> {
        /// The blocks in a huge page. Whole ones spare a large set hundreds of page faults.
        const PAGE: usize = 1 << 18;
        let watch = &self.budget.watch;
        if self.are_few(len) {
            let mut positions: Vec<_> = candidates.positions().collect();
            sort_in_steps(&mut positions, 1, watch)?;
            return Ok(Shortcut::Listed(positions.into()));
        }
        let mut blocks = Buffer::zeroed(match self.corpus().len().div_ceil(64) {
            blocks @ ..PAGE => blocks,
            blocks => blocks.next_multiple_of(PAGE),
        });
        let mut pace = watch.pace();
        candidates.mark(&mut blocks, |marked| pace.step(marked))?;
        Ok(Shortcut::Marked(blocks.freeze()))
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
            // Of a repetition, the place is the one in the first round.
            Pattern::Repeat(inner, ..) | Pattern::Label(_, inner) | Pattern::Enclosed(_, inner) => {
                self.anchor(inner)
            }
            Pattern::Sequence(parts) => self.anchor_of_sequence(parts),
        }
    }

    /// The cheapest among the anchors of the parts, and the phrases that runs of single words make.
    fn anchor_of_sequence(&self, parts: &[Pattern]) -> Option<Anchor<'_>> {
        let (mut anchors, mut phrase, mut tokens_before) = (Vec::new(), Vec::new(), 0usize);
        for part in parts {
            anchors.extend(self.anchor(part).map(|it| it.preceded_by(tokens_before)));
            match part {
                Pattern::Token(test) if let Some(word) = self.only_word(test) => phrase.push(word),
                _ => phrase.clear(),
            }
            tokens_before = tokens_before.saturating_add(part.max_len());
            if phrase.len() > 1
                && let Some(index) = self.index()
            {
                let anchor = Anchor::of_phrases([index.find(&phrase)]);
                anchors.push(anchor.preceded_by(tokens_before - phrase.len()));
            }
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

    fn anchor_of_set(&self, set: &ValueSet) -> Option<Anchor<'_>> {
        Some(Anchor {
            lists: self.candidates(set)?.lists().map(Cow::Borrowed).collect(),
            before: 0,
        })
    }

    /// Where the index says that a set's tokens stand, unless the set is large.
    fn candidates(&self, ValueSet { source, ids, .. }: &ValueSet) -> Option<Candidates<'_>> {
        match ids.count_ones(..) {
            0 => return Some(Candidates::default()),
            count if count > ids.len() / LISTED_PART + 1 => return None,
            _ if Self::is_indexed(*source) => _ = self.index()?,
            _ => {}
        }
        let source = &self.sources[*source];
        // If the search is stopped meanwhile, the next check says so.
        self.budget
            .watch
            .prepare(source, |it| _ = it.candidates([]))
            .ok()?;
        source.candidates(ids.ones().map(|id| WordId(id as u32)))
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
