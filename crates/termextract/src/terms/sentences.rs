//! Each sentence once, so that boilerplate makes no terms.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::{HashSet, quality::FixedState};
use lexometry_corpus_index::{Span, Stream, View};

/// The sentences of a view that repeat no earlier one.
pub(super) fn distinct(view: &View) -> Vec<Span> {
    let (stream, mut seen) = (view.stream(), HashSet::default());
    let is_new = |&span: &Span| seen.insert(Sentence { stream, span });
    view.sentences().filter(is_new).collect()
}

/// The sentences of the shards so far. Each is kept as a hash of 64 bits.
#[derive(Default)]
pub(super) struct Seen(HashSet<u64>);

impl Seen {
    /// The sentences of a view that repeat no earlier one, here or in another shard.
    pub fn new_sentences(&mut self, view: &View) -> Vec<Span> {
        let (state, words) = (FixedState::default(), view.vocabulary().iter());
        let hashes: Vec<u64> = words.map(|(_, word)| state.hash_one(word)).collect();
        let is_new = |&span: &Span| {
            let mut hasher = state.build_hasher();
            view.ids(span)
                .for_each(|id| hasher.write_u64(hashes[id.index()]));
            self.0.insert(hasher.finish())
        };
        view.sentences().filter(is_new).collect()
    }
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
