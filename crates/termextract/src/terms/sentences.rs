//! Each sentence once, so that boilerplate makes no terms.

use std::hash::{BuildHasher, Hasher};

use foldhash::{HashSet, quality::FixedState};
use lexometry_corpus_index::{Span, View};
use rayon::prelude::*;

/// The sentences of the texts so far. Each is kept as a hash of 64 bits.
#[derive(Default)]
pub(super) struct Seen(HashSet<u64>);

impl Seen {
    /// The sentences of a view that repeat no earlier one, here or in another shard.
    pub fn new_sentences(&mut self, view: &View) -> Vec<Span> {
        let (state, words) = (FixedState::default(), view.vocabulary().iter());
        let hashes: Vec<u64> = words.map(|(_, word)| state.hash_one(word)).collect();
        let stream = view.stream();
        let hashed = |span: Span| {
            let mut hasher = state.build_hasher();
            stream
                .ids(span)
                .for_each(|id| hasher.write_u64(hashes[id.index()]));
            (span, hasher.finish())
        };
        let parts = view.parts().into_par_iter();
        let all: Vec<_> = parts
            .flat_map_iter(|part| stream.sentences_in(part).map(hashed))
            .collect();
        self.0.reserve(all.len());
        all.into_iter()
            .filter_map(|(span, hash)| self.0.insert(hash).then_some(span))
            .collect()
    }
}
