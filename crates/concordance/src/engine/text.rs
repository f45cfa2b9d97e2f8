//! What the matchers read.

use lexometry_corpus_index::{Corpus, Position, Stream, View};

use crate::limits::Watch;

pub(crate) struct Text<'a> {
    /// The whole corpus on each layer, folded and then written.
    pub sources: &'a [View],
    pub streams: Vec<Stream<'a>>,
    pub watch: &'a Watch,
}

impl<'a> Text<'a> {
    pub fn new(sources: &'a [View], watch: &'a Watch) -> Self {
        Self {
            sources,
            streams: sources.iter().map(View::stream).collect(),
            watch,
        }
    }

    pub fn corpus(&self) -> &'a Corpus {
        self.sources[0].corpus()
    }
}

/// What no match leaves.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Unit {
    Segment,
    Sentence,
}

impl Unit {
    /// Whether no match may go on past this token. The streams of all layers know.
    #[inline(always)]
    pub fn ends_at(self, stream: Stream, position: Position) -> bool {
        match self {
            Self::Segment => stream.ends_segment(position),
            Self::Sentence => stream.ends_sentence(position),
        }
    }

    /// A bit for each token that ends one.
    pub fn ends(self, corpus: &Corpus) -> &[u64] {
        match self {
            Self::Segment => corpus.segment_ends(),
            Self::Sentence => corpus.sentence_ends(),
        }
    }
}
