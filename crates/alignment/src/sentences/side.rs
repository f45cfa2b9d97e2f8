//! One language's text, as sentences in files.

use std::ops::Range;

use lexometry_corpus_index::{DocumentId, Span, View};

use super::document::Start;

/// What counts as a sentence.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Splitting {
    Prose,
    /// Each segment. Paragraphs are then parted by blank lines.
    Lines,
}

pub(super) struct Side {
    pub(super) view: View,
    pub(super) sentences: Vec<Span>,
    pub(super) files: Vec<File>,
}

pub(super) struct File {
    pub(super) name: String,
    pub(super) sentences: Range<usize>,
}

impl Side {
    pub(super) fn new(view: View, splitting: Splitting) -> Self {
        let sentences: Vec<_> = match splitting {
            Splitting::Prose => view.sentences().collect(),
            Splitting::Lines => view.segments().filter(|line| !line.is_empty()).collect(),
        };
        Self {
            files: files(&view, &sentences),
            view,
            sentences,
        }
    }

    /// Whether it is several files, or came from a folder.
    pub(super) fn is_collection(&self) -> bool {
        let has = |name: &str| {
            self.view
                .corpus()
                .attributes()
                .iter()
                .any(|it| it.name() == name)
        };
        has("file") && (has("folder") || self.files.len() > 1)
    }

    /// What begins with each sentence.
    pub(super) fn starts(&self, splitting: Splitting) -> Vec<Start> {
        let corpus = self.view.corpus();
        let place = |sentence: &Span| {
            let segment = corpus.segment_at(sentence.start);
            (corpus.document_of(segment), segment.index())
        };
        let places: Vec<_> = self.sentences.iter().map(place).collect();
        let later = places
            .array_windows()
            .map(|&[before, (document, segment)]| {
                match (splitting, document != before.0, segment - before.1) {
                    (Splitting::Prose, true, _) => Start::Document,
                    (Splitting::Prose, _, 1..) | (_, true, _) | (_, _, 2..) => Start::Paragraph,
                    _ => Start::Sentence,
                }
            });
        let mut starts: Vec<_> = [Start::Document].into_iter().chain(later).collect();
        starts.truncate(places.len());
        if self.is_collection() {
            for file in self.files.iter().filter(|file| !file.sentences.is_empty()) {
                starts[file.sentences.start] = Start::Document;
            }
        }
        starts
    }
}

/// The runs of documents that came from one file.
fn files(view: &View, sentences: &[Span]) -> Vec<File> {
    let corpus = view.corpus();
    let attribute = corpus.attributes().iter().find(|it| it.name() == "file");
    let file_of = |document: DocumentId| {
        let tokens = corpus.document(document);
        attribute
            .filter(|_| !tokens.is_empty())?
            .value_at(tokens.start)
    };
    let documents = (0..corpus.document_count() as u32).map(DocumentId);
    // An empty document has no attributes. It is an empty file if documents are named after files.
    let is_named_after_file =
        |it| file_of(it).is_none_or(|file| corpus.document_name(it).starts_with(file));
    let lists_empty = view.len() == corpus.len() && documents.clone().all(is_named_after_file);

    let mut files: Vec<File> = Vec::new();
    for document in documents {
        let tokens = corpus.document(document);
        let [start, end] =
            [tokens.start, tokens.end].map(|at| sentences.partition_point(|it| it.start < at));
        let name = file_of(document).unwrap_or(corpus.document_name(document));
        match files.last_mut() {
            _ if start == end && (!lists_empty || name.contains('#')) => {}
            Some(file) if file.name == name => file.sentences.end = end,
            _ => files.push(File {
                name: name.into(),
                sentences: start..end,
            }),
        }
    }
    files
}
