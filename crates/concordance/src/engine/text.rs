//! What a matcher reads.

use lexometry_corpus_index::{Position, Stream, View};

pub(super) struct Text<'a> {
    /// One for each of the compiler's sources.
    pub streams: Vec<Stream<'a>>,
    /// That of the view being searched, whose own edges end segments.
    pub boundaries: Stream<'a>,
    within_sentence: bool,
}

impl<'a> Text<'a> {
    pub fn new(view: &'a View, sources: &'a [View], within_sentence: bool) -> Self {
        let streams: Vec<_> = sources.iter().map(View::stream).collect();
        Self {
            boundaries: view.stream(),
            streams,
            within_sentence,
        }
    }

    /// Whether no hit may go on past this token.
    #[inline(always)]
    pub fn ends_unit(&self, position: Position) -> bool {
        if self.within_sentence {
            self.boundaries.ends_sentence(position)
        } else {
            self.boundaries.ends_segment(position)
        }
    }
}
