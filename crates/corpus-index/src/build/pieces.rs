//! The builder's part in a collection: how large it has grown, where it may be cut, and copying
//! documents out of shards.

use std::ops::Range;

use super::{CorpusBuilder, marks::EdgeId};
use crate::{Corpus, DocumentId, SegmentId, Span, View, selection::Selection};

/// What one distinct value costs while it is numbered, sorted, folded, collated and saved.
const BYTES_PER_TYPE: usize = 160;
const BYTES_PER_SEGMENT: usize = 24;
/// Text that is still to be split is taken to have a token in so many bytes.
const TEXT_BYTES_PER_TOKEN: usize = 4;

/// The most memory that a token takes while a corpus of so many layers is built and saved.
pub(crate) fn bytes_per_token(layers: usize) -> usize {
    6 + 9 * layers
}

impl CorpusBuilder {
    /// About how many bytes it would take at most to finish and save the corpus so far, apart from
    /// its documents, attributes and elements.
    pub(crate) fn footprint(&self) -> usize {
        let offsets = if self.keep_offsets { 56 } else { 0 };
        let tokens = self.tokens + self.queue.len() / TEXT_BYTES_PER_TOKEN;
        let columns = self
            .shards
            .iter()
            .flat_map(|it| it.layers.iter().chain([&it.words]));
        let values = columns.map(|column| column.size());
        tokens * (bytes_per_token(1 + self.layers.len()) + offsets)
            + values
                .map(|(types, bytes)| types * BYTES_PER_TYPE + 6 * bytes)
                .sum::<usize>()
            + self.outline.lines.len() * BYTES_PER_SEGMENT
    }

    /// Whether the rest of the document would read the same in another builder. Hyphens and
    /// sentences are judged by what else their window holds.
    pub(crate) fn is_between_windows(&self) -> bool {
        let has_given_sentences =
            self.queue.is_empty() && self.outline.unsplit.last() == Some(&false);
        has_given_sentences
            || self.outline.window_ends.last() == Some(&(self.outline.lines.len() as u32))
    }

    /// Splits the text that waits if it could take up this much room, so that its words are known.
    /// It must be called [between windows](Self::is_between_windows) or documents.
    pub(crate) fn catch_up(&mut self, room: usize) {
        // At worst, there is a new word in every eight bytes.
        if self.queue.len() / 8 * BYTES_PER_TYPE > room {
            self.flush();
        }
    }

    pub(crate) fn document_count(&self) -> u32 {
        self.outline.document_starts.len() as u32
    }

    /// Adds sorted runs of the documents of a corpus, each as it is.
    pub(crate) fn push_documents(&mut self, corpus: &Corpus, runs: &[Range<u32>]) {
        self.flush();
        self.made_by
            .get_or_insert_with(|| corpus.tokenizer().into());
        let segments = runs.iter().map(|run| segments_of(corpus, run));
        let view = corpus
            .view()
            .selecting(Selection::of_segments(corpus, segments));
        self.copy(&view, runs, &[]);
    }

    /// Adds what a view has of some documents, and joins what seams have cut. With `keeps_empty`,
    /// documents without tokens stay too.
    pub(crate) fn push_run(&mut self, view: &View, run: Range<u32>, keeps_empty: bool) {
        let segments = segments_of(view.corpus(), &run);
        let span = view
            .corpus()
            .span_of(SegmentId(segments.start)..SegmentId(segments.end));
        self.mending.is_on = true;
        if keeps_empty {
            self.push_documents(view.corpus(), &[run]);
        } else if view.tokens_in(span) > 0 {
            self.copy(&view.within([span]), &[], &[]);
        }
        self.mending.next_run(self.outline.lines.len());
    }
}

fn segments_of(corpus: &Corpus, documents: &Range<u32>) -> Range<u32> {
    let starts = &corpus.structure.documents;
    starts[documents.start as usize]..starts[documents.end as usize]
}

/// Joins the pieces of documents and elements, as the runs of a collection are copied in order.
#[derive(Default)]
pub(super) struct Mending {
    is_on: bool,
    /// The segments so far, and whether the last run added any.
    segments: usize,
    has_previous: bool,
    /// The elements that the last run left open, and those that this one does.
    open: Vec<(String, EdgeId)>,
    left_open: Vec<(String, EdgeId)>,
}

impl Mending {
    fn next_run(&mut self, segments: usize) {
        self.has_previous = std::mem::replace(&mut self.segments, segments) < segments;
        self.open = std::mem::take(&mut self.left_open);
    }

    /// Whether a document is the rest of the one before.
    pub fn continues(&self, corpus: &Corpus, id: DocumentId) -> bool {
        let mut starts = corpus.seams().iter().filter(|seam| seam.is_start);
        self.has_previous && starts.any(|seam| seam.document.is_some_and(|(own, _)| own == id))
    }

    /// The start of the element that this one is the rest of.
    pub fn first_piece(&mut self, corpus: &Corpus, name: &str, span: Span) -> Option<EdgeId> {
        let open = self.open.iter().position(|(open, _)| open == name)?;
        let is_cut = corpus
            .seams_in(name)
            .any(|seam| seam.is_start && seam.at == span.start);
        is_cut.then(|| self.open.remove(open).1)
    }

    /// Notes an element that may go on in the next run.
    pub fn note(&mut self, corpus: &Corpus, name: &str, span: Span, start: EdgeId) {
        if self.is_on
            && corpus
                .seams_in(name)
                .any(|seam| !seam.is_start && seam.at == span.end)
        {
            self.left_open.push((name.into(), start));
        }
    }
}
