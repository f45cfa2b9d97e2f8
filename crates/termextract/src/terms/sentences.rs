//! Each sentence once, so that boilerplate makes no terms.

use std::hash::{Hash, Hasher};

use foldhash::HashSet;
use lexometry_corpus_index::{Span, Stream, View};

/// The sentences of a view that repeat no earlier one.
pub(super) fn distinct(view: &View) -> Vec<Span> {
    let (stream, mut seen) = (view.stream(), HashSet::default());
    let is_new = |&span: &Span| seen.insert(Sentence { stream, span });
    view.sentences().filter(is_new).collect()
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
