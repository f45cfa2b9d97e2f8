//! Conditions on one token, as sets of ids.

use fixedbitset::FixedBitSet;
use lexometry_corpus_index::{Position, Stream, WordId};

pub(crate) enum Test {
    /// The token's id in a source is in the set.
    In(usize, FixedBitSet),
    /// With no parts, any token.
    All(Vec<Test>),
    Either(Vec<Test>),
    Not(Box<Test>),
    SpaceBefore,
    /// The token is at one of these sorted positions.
    At(Vec<Position>),
}

impl Test {
    pub fn one_of(
        source: usize,
        vocabulary_len: usize,
        words: impl IntoIterator<Item = WordId>,
    ) -> Self {
        let mut set = FixedBitSet::with_capacity(vocabulary_len);
        set.extend(words.into_iter().map(WordId::index));
        Self::In(source, set)
    }

    pub fn all(parts: Vec<Self>) -> Self {
        Self::combine(parts, FixedBitSet::intersect_with, Self::All)
    }

    pub fn either(parts: Vec<Self>) -> Self {
        Self::combine(parts, FixedBitSet::union_with, Self::Either)
    }

    pub fn negated(self) -> Self {
        match self {
            Self::In(source, mut set) => {
                set.toggle_range(..);
                Self::In(source, set)
            }
            other => Self::Not(Box::new(other)),
        }
    }

    /// Merges the sets on each source, so that most conditions come down to one look-up.
    fn combine(
        parts: Vec<Self>,
        merge: fn(&mut FixedBitSet, &FixedBitSet),
        group: fn(Vec<Self>) -> Self,
    ) -> Self {
        let mut kept = Vec::new();
        for part in parts {
            let same_source = kept.iter_mut().find_map(|earlier| match (earlier, &part) {
                (Self::In(source, set), Self::In(other, more)) if source == other => {
                    Some((set, more))
                }
                _ => None,
            });
            match same_source {
                Some((set, more)) => merge(set, more),
                None => kept.push(part),
            }
        }
        if kept.len() == 1 {
            kept.remove(0)
        } else {
            group(kept)
        }
    }

    #[inline(always)]
    pub fn holds(&self, streams: &[Stream], position: Position) -> bool {
        match self {
            Self::In(source, set) => set.contains(streams[*source].id(position).index()),
            _ => self.compound_holds(streams, position),
        }
    }

    fn compound_holds(&self, streams: &[Stream], position: Position) -> bool {
        match self {
            Self::In(..) => self.holds(streams, position),
            Self::All(parts) => parts.iter().all(|part| part.holds(streams, position)),
            Self::Either(parts) => parts.iter().any(|part| part.holds(streams, position)),
            Self::Not(inner) => !inner.holds(streams, position),
            Self::SpaceBefore => streams[0].space_before(position),
            Self::At(positions) => positions.binary_search(&position).is_ok(),
        }
    }
}
