//! Where to start looking: the rarest part that every match must contain.

use fixedbitset::FixedBitSet;
use lexometry_corpus_index::{Occurrences, Position, WordId};

use super::{Compiler, Pattern, Test};

/// Places of which every match holds one. There may be more of them than matches.
pub(crate) struct Anchor<'a> {
    /// Straight from the suffix array.
    pub listed: Vec<Occurrences<'a>>,
    pub given: Vec<&'a [Position]>,
    /// Sets of ids, each in its source, to be found by a pass over the text.
    pub scanned: Vec<(usize, &'a FixedBitSet)>,
    /// About how many places there are.
    pub places: usize,
    /// The most tokens of a match that lie beyond the place.
    pub after: usize,
}

/// Reading this many tokens in a pass costs about as much as visiting one place.
const TOKENS_PER_PLACE: usize = 16;
/// So does running the matcher over this many tokens beyond a place.
const MATCHED_TOKENS_PER_PLACE: usize = 4;
/// A gap of any length ends with its segment, after about this many tokens.
const USUAL_SEGMENT: usize = 40;
/// A set with more than this part of the vocabulary is found sooner by a pass than word by word.
const LISTED_PART: usize = 8;

impl<'a> Anchor<'a> {
    pub fn listed(listed: Vec<Occurrences<'a>>) -> Self {
        Self {
            places: listed.iter().map(Occurrences::frequency).sum(),
            listed,
            given: Vec::new(),
            scanned: Vec::new(),
            after: 0,
        }
    }

    pub fn union(anchors: impl IntoIterator<Item = Option<Self>>) -> Option<Self> {
        anchors
            .into_iter()
            .try_fold(Self::listed(Vec::new()), |mut all, anchor| {
                let anchor = anchor?;
                all.listed.extend(anchor.listed);
                all.given.extend(anchor.given);
                all.scanned.extend(anchor.scanned);
                Some(Self {
                    places: all.places + anchor.places,
                    after: all.after.max(anchor.after),
                    ..all
                })
            })
    }

    /// The places that need no pass over the text, in no order.
    pub fn positions(&self) -> impl Iterator<Item = Position> {
        let listed = self.listed.iter().map(Occurrences::positions);
        listed.chain(self.given.iter().copied()).flatten().copied()
    }

    fn followed_by(self, tokens: usize) -> Self {
        Self {
            after: self.after.saturating_add(tokens),
            ..self
        }
    }
}

impl Compiler {
    /// `None` if a match may stand anywhere.
    pub fn anchor<'a>(&'a self, pattern: &'a Pattern) -> Option<Anchor<'a>> {
        match pattern {
            Pattern::Token(test) => self.anchor_of_test(test),
            Pattern::Alternatives(choices) => {
                Anchor::union(choices.iter().map(|choice| self.anchor(choice)))
            }
            Pattern::Repeat(_, 0, _) => None,
            // The place is the one in the last repetition.
            Pattern::Repeat(inner, ..) => self.anchor(inner),
            Pattern::Sequence(parts) => self.anchor_of_sequence(parts),
        }
    }

    /// The cheapest among the anchors of the parts, and the phrases that runs of single words make.
    fn anchor_of_sequence<'a>(&'a self, parts: &'a [Pattern]) -> Option<Anchor<'a>> {
        let mut anchors = Vec::new();
        let mut phrase = Vec::new();
        let mut tokens_after = 0;
        for part in parts.iter().rev() {
            anchors.extend(
                self.anchor(part)
                    .map(|anchor| anchor.followed_by(tokens_after)),
            );
            if let Pattern::Token(test) = part
                && let Some(word) = self.only_word(test)
            {
                phrase.insert(0, word);
            } else {
                phrase.clear();
            }
            if phrase.len() > 1 {
                let found = self.sources[0].index().find(&phrase);
                anchors.push(Anchor::listed(vec![found]).followed_by(tokens_after));
            }
            tokens_after = tokens_after.saturating_add(part.max_len());
        }
        self.cheapest(anchors)
    }

    pub(super) fn cheapest<'a>(
        &self,
        anchors: impl IntoIterator<Item = Anchor<'a>>,
    ) -> Option<Anchor<'a>> {
        let pass = self.sources[0].len() / TOKENS_PER_PLACE;
        anchors.into_iter().min_by_key(|anchor| {
            let visits_per_place = 1 + anchor.after.min(USUAL_SEGMENT) / MATCHED_TOKENS_PER_PLACE;
            anchor.places * visits_per_place + anchor.scanned.len() * pass
        })
    }

    pub(super) fn anchor_of_test<'a>(&'a self, test: &'a Test) -> Option<Anchor<'a>> {
        let nothing = Anchor::listed(Vec::new());
        match test {
            Test::In(source, set) => {
                let view = &self.sources[*source];
                if Self::is_indexed(*source) && set.count_ones(..) <= set.len() / LISTED_PART + 1 {
                    let mut words: Vec<_> = set
                        .ones()
                        .map(|id| view.folded_id(WordId(id as u32)))
                        .collect();
                    words.sort_unstable();
                    words.dedup();
                    let index = self.sources[0].index();
                    return Some(Anchor::listed(
                        words.into_iter().map(|word| index.find(&[word])).collect(),
                    ));
                }
                let frequencies = view.frequencies();
                Some(Anchor {
                    places: set.ones().map(|id| frequencies[id] as usize).sum(),
                    scanned: vec![(*source, set)],
                    ..nothing
                })
            }
            Test::All(parts) => {
                self.cheapest(parts.iter().filter_map(|part| self.anchor_of_test(part)))
            }
            Test::Either(parts) => {
                Anchor::union(parts.iter().map(|part| self.anchor_of_test(part)))
            }
            Test::At(positions) => Some(Anchor {
                places: positions.len(),
                given: vec![positions],
                ..nothing
            }),
            Test::Not(_) | Test::SpaceBefore => None,
        }
    }

    /// The one folded word that can pass a test.
    fn only_word(&self, test: &Test) -> Option<WordId> {
        match test {
            Test::In(source, set) if Self::is_indexed(*source) => {
                let mut words = set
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
