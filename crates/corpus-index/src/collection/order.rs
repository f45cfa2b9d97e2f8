//! The order of a collection's documents, which is not that of its shards.

use std::ops::Range;

use super::{Collection, DEFAULT_MEMORY, Layout};
use crate::{Corpus, DocumentId, Position, SegmentId, Span, View};

/// Documents that follow one another both in their shard and in the collection.
#[derive(Clone, Debug)]
pub(super) struct Run {
    pub shard: usize,
    pub documents: Range<u32>,
    pub segments: Range<u32>,
    span: Span,
    /// Whether the first is the rest of the last document of the run before.
    pub continues: bool,
    /// The numbers of the first document and the first token in the collection.
    first_document: usize,
    first_token: usize,
}

impl Run {
    pub fn new(corpus: &Corpus, shard: usize, documents: Range<u32>) -> Self {
        let first_segment = |document: u32| corpus.structure.documents[document as usize];
        let segments = first_segment(documents.start)..first_segment(documents.end);
        Self {
            shard,
            span: corpus.span_of(SegmentId(segments.start)..SegmentId(segments.end)),
            documents,
            segments,
            continues: false,
            first_document: 0,
            first_token: 0,
        }
    }

    pub fn span(&self) -> Span {
        self.span
    }

    fn document_number(&self, id: DocumentId) -> usize {
        self.first_document + (id.0 - self.documents.start) as usize
    }
}

/// A place where a shard takes over from another in the middle of a document or an element, or
/// hands over to one.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[doc(hidden)]
pub struct Seam {
    /// The token after it.
    pub at: Position,
    /// Whether the shard takes over here.
    pub is_start: bool,
    /// The names of the elements that it cuts, the outermost first.
    pub elements: Vec<String>,
    /// If it cuts a document: that document in this shard, and its tokens in earlier ones.
    pub document: Option<(DocumentId, usize)>,
}

impl Corpus {
    /// Where the text of a collection's shard goes on in others.
    #[doc(hidden)]
    pub fn seams(&self) -> &[Seam] {
        self.structure.seams.as_deref().unwrap_or_default()
    }

    /// The seams that cut [elements](Self::elements) of a name, once for each that they cut.
    #[doc(hidden)]
    pub fn seams_in(&self, element: &str) -> impl Iterator<Item = &Seam> {
        let is_marked = self.element_names().any(|name| name == element);
        let is_document = !is_marked && ["text", "doc"].contains(&element);
        self.seams().iter().flat_map(move |seam| {
            let marked = seam.elements.iter().filter(|&name| name == element).count();
            std::iter::repeat_n(
                seam,
                marked + usize::from(is_document && seam.document.is_some()),
            )
        })
    }

    /// How many tokens of a document lie in earlier shards.
    pub(crate) fn tokens_elsewhere(&self, id: DocumentId) -> usize {
        let starts = self.seams().iter().filter(|seam| seam.is_start);
        let mut cut = starts.filter_map(|seam| seam.document);
        cut.find(|&(own, _)| own == id)
            .map_or(0, |(_, tokens)| tokens)
    }
}

impl Layout {
    pub(super) fn new(live: Vec<View>, mut runs: Vec<Run>) -> Self {
        let (mut documents, mut tokens) = (0usize, 0);
        let mut runs_of = vec![Vec::new(); live.len()];
        for (number, run) in runs.iter_mut().enumerate() {
            run.first_document = documents.saturating_sub(run.continues.into());
            run.first_token = tokens;
            documents = run.first_document + run.documents.len();
            tokens += run.span.len();
            runs_of[run.shard].push(number);
        }
        for own in &mut runs_of {
            own.sort_by_key(|&number| runs[number].documents.start);
        }
        Self {
            live,
            runs,
            runs_of,
            path: None,
            generation: 0,
            memory: DEFAULT_MEMORY,
            vocabularies: Default::default(),
        }
    }

    /// The last of a shard's runs that `has_begun`, or else its first.
    #[inline]
    fn run(&self, shard: usize, has_begun: impl Fn(&Run) -> bool) -> &Run {
        let own = &self.runs_of[shard];
        let begun = own.partition_point(|&number| has_begun(&self.runs[number]));
        &self.runs[own[begun.saturating_sub(1)]]
    }
}

impl Collection {
    /// The number of documents in the whole collection, empty ones included.
    pub fn document_count(&self) -> usize {
        let last = self.layout.runs.last();
        last.map_or(0, |run| run.first_document + run.documents.len())
    }

    /// The whole collection in order, as stretches of tokens, each with the number of its shard.
    #[doc(hidden)]
    pub fn stretches(&self) -> impl Iterator<Item = (usize, Span)> {
        self.layout.runs.iter().map(|run| (run.shard, run.span))
    }

    /// The chosen tokens in order, as [spans](View::spans), each with the number of its shard.
    pub fn spans(&self) -> impl Iterator<Item = (usize, Span)> {
        self.stretches().flat_map(|(shard, stretch)| {
            let parts = self.shards[shard].parts_in(stretch);
            parts.map(move |span| (shard, span))
        })
    }

    /// Whether a shard holds its documents in the order of the collection, as nearly all do.
    #[doc(hidden)]
    pub fn is_in_order(&self, shard: usize) -> bool {
        self.layout.runs_of[shard].is_sorted()
    }

    /// The number of a shard's token in the whole collection.
    #[inline]
    #[doc(hidden)]
    pub fn token_number(&self, shard: usize, at: Position) -> usize {
        let run = self.layout.run(shard, |run| run.span.start <= at);
        run.first_token + Span::new(run.span.start, at).len()
    }

    /// The number of a shard's document in the whole collection. The pieces of a split document
    /// share theirs.
    #[inline]
    #[doc(hidden)]
    pub fn document_number(&self, shard: usize, id: DocumentId) -> usize {
        let run = self.layout.run(shard, |run| run.documents.start <= id.0);
        run.document_number(DocumentId(id.0.max(run.documents.start)))
    }

    /// The documents of a shard that are pieces of larger ones, in order.
    pub(crate) fn split_documents(&self, shard: usize) -> Vec<DocumentId> {
        let seams = self.shards[shard].corpus().seams().iter();
        let mut ids: Vec<_> = seams.filter_map(|seam| Some(seam.document?.0)).collect();
        ids.sort_unstable();
        ids.dedup();
        ids
    }
}
