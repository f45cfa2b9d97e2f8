//! The corpus: its tokens, its structure, and the way back from a position to the text.

use std::{
    fmt,
    ops::Range,
    path::Path,
    sync::{Arc, OnceLock},
};

use lexometry_base::array::Array;
use serde::{Deserialize, Serialize};

use crate::{
    Attribute, Case, CorpusBuilder, DocumentId, Elements, Error, Language, Position, Reader,
    Result, SegmentId, Span, Stream, View,
    build::layer_from_values,
    documents::DocumentFinder,
    layer::{Layer, WORD_IS_TAKEN},
    origin::Origin,
    strings::{Strings, range_of},
};

/// Documents, made of segments, made of tokens. It is immutable, cheap to clone, and shared freely
/// among threads.
///
/// ```
/// # use lexometry_corpus_index::{Corpus, SegmentId};
/// let corpus = Corpus::from_documents([("notes", "It works. Try it!\n\nA second paragraph.")])?;
/// assert_eq!((corpus.len(), corpus.segment_count(), corpus.sentences().count()), (10, 2, 3));
/// let second = corpus.segment(SegmentId(1));
/// assert_eq!(corpus.text(second), "A second paragraph.");
/// assert_eq!(corpus.locate(second).to_string(), "notes:3");
/// # Ok::<(), lexometry_corpus_index::Error>(())
/// ```
#[derive(Clone)]
pub struct Corpus {
    /// The words come first.
    pub(crate) layers: Arc<[Arc<Layer>]>,
    pub(crate) structure: Arc<Structure>,
}

/// Everything but the layers.
#[derive(Clone)]
pub(crate) struct Structure {
    pub origin: Origin,
    pub language: Option<Language>,
    /// The first token of each segment, and the number of tokens.
    pub segments: Array<u32>,
    /// The first segment of each document, and the number of segments.
    pub documents: Array<u32>,
    pub document_names: Strings,
    pub attributes: Vec<Attribute>,
    pub elements: Vec<Elements>,
    /// The source line on which each segment begins.
    pub lines: Array<u32>,
    /// For each line break inside a segment, the token after it.
    pub line_breaks: Array<u32>,
    /// Each token's bytes in its source; empty unless they were asked for.
    pub offsets: Array<[u64; 2]>,
    /// The same in characters, for plain text.
    pub characters: Array<[u32; 2]>,
    /// Runs of tokens that are written otherwise than their words spell (`da` + `la` as `dalla`),
    /// and how.
    pub contractions: Array<[u32; 2]>,
    pub contracted_forms: Strings,
    pub document_finder: OnceLock<DocumentFinder>,
    /// Present if this is a shard of an open collection.
    pub seams: Option<Vec<crate::Seam>>,
}

/// Where a span stands in the source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Location {
    /// The document's name.
    pub document: String,
    /// The file that the document was read from, if any.
    pub file: Option<String>,
    /// The line on which the span begins, counted from one. In CoNLL-U and VRT it is the segment's
    /// first line.
    pub line: usize,
    /// The span's tokens, counted from the start of the document.
    pub tokens: Range<usize>,
    /// The span's bytes, if the corpus keeps offsets.
    pub bytes: Option<Range<usize>>,
    /// The same in code points, after any byte-order mark. They are known for prose, the line
    /// formats and the text field of a record.
    pub characters: Option<Range<usize>>,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.document, self.line)
    }
}

impl Corpus {
    /// Reads a file, a folder or a saved index with a default [`Reader`].
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Reader::new().read([path.as_ref()])
    }

    /// One document with these segments, split by the default tokeniser.
    pub fn from_segments(segments: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        let mut builder = CorpusBuilder::new();
        for segment in segments {
            builder.push_text(segment.as_ref());
        }
        builder.finish()
    }

    /// Named documents of prose, in which a blank line begins a paragraph.
    pub fn from_documents(
        documents: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    ) -> Result<Self> {
        let mut builder = CorpusBuilder::new();
        for (name, prose) in documents {
            builder
                .start_document(name.as_ref())
                .push_prose(prose.as_ref());
        }
        builder.finish()
    }

    /// The default view: every segment's folded words.
    pub fn view(&self) -> View {
        View::from(self)
    }

    /// The number of tokens.
    #[inline]
    pub fn len(&self) -> usize {
        self.layers[0].tokens.len()
    }

    /// Whether there are no tokens.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The language, if the reader or builder was told it.
    pub fn language(&self) -> Option<&Language> {
        self.structure.language.as_ref()
    }

    /// The names of the layers, beginning with `word`.
    pub fn layers(&self) -> impl ExactSizeIterator<Item = &str> {
        self.layers.iter().map(|layer| layer.name.as_str())
    }

    /// This corpus with a layer that has a value for each token, in place of any other of that
    /// name. All other arrays are shared.
    pub fn with_layer(
        &self,
        name: &str,
        values: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self> {
        if name == self.layers[0].name {
            return Err(Error::parameter(WORD_IS_TAKEN));
        }
        let layer = Arc::new(layer_from_values(name, values, &self.layers[0])?);
        let layers = self
            .layers
            .iter()
            .filter(|old| old.name != name)
            .cloned()
            .chain([layer])
            .collect();
        Ok(Self {
            layers,
            structure: self.structure.clone(),
        })
    }

    /// The number of segments, empty ones included.
    pub fn segment_count(&self) -> usize {
        self.structure.segments.len() - 1
    }

    /// A segment's tokens.
    #[inline]
    pub fn segment(&self, id: SegmentId) -> Span {
        self.span_of(id..SegmentId(id.0 + 1))
    }

    /// The tokens of a run of segments.
    #[inline]
    pub fn span_of(&self, segments: Range<SegmentId>) -> Span {
        let starts = &*self.structure.segments;
        Span::new(
            Position(starts[segments.start.index()]),
            Position(starts[segments.end.index()]),
        )
    }

    /// Every segment's tokens, in order.
    pub fn segments(&self) -> impl ExactSizeIterator<Item = Span> + Clone {
        self.structure
            .segments
            .windows(2)
            .map(|ends| Span::new(Position(ends[0]), Position(ends[1])))
    }

    /// The segment that holds a token.
    pub fn segment_at(&self, position: Position) -> SegmentId {
        SegmentId(range_of(&self.structure.segments, position.0) as u32)
    }

    /// Every sentence, in order.
    pub fn sentences(&self) -> impl Iterator<Item = Span> {
        self.sentences_in(Span::at(Position(0), self.len()))
    }

    /// The sentences of a segment, or of any other span that holds whole ones.
    pub fn sentences_in(&self, span: Span) -> impl Iterator<Item = Span> {
        self.written().sentences_in(span)
    }

    /// The sentence that holds a token.
    pub fn sentence_at(&self, position: Position) -> Span {
        let (stream, mut first, mut last) = (self.written(), position, position);
        while !stream.starts_sentence(first) {
            first.0 -= 1;
        }
        while !stream.ends_sentence(last) {
            last.0 += 1;
        }
        Span::new(first, last + 1)
    }

    /// The number of documents, empty ones included.
    pub fn document_count(&self) -> usize {
        self.structure.document_names.len()
    }

    /// A document's name: its file, or the id that the file gave it.
    pub fn document_name(&self, id: DocumentId) -> &str {
        self.structure.document_names.get(id.index())
    }

    /// A document's segments.
    pub fn document_segments(&self, id: DocumentId) -> Range<SegmentId> {
        let starts = &*self.structure.documents;
        SegmentId(starts[id.index()])..SegmentId(starts[id.index() + 1])
    }

    /// A document's tokens.
    pub fn document(&self, id: DocumentId) -> Span {
        self.span_of(self.document_segments(id))
    }

    /// The document that holds a token.
    #[inline]
    pub fn document_at(&self, position: Position) -> DocumentId {
        self.document_finder().find(position)
    }

    /// The document that holds a segment.
    pub fn document_of(&self, segment: SegmentId) -> DocumentId {
        DocumentId(range_of(&self.structure.documents, segment.0) as u32)
    }

    /// A token as it was written.
    #[inline]
    pub fn word(&self, position: Position) -> &str {
        self.layers[0].written.word(self.written().id(position))
    }

    /// A span as it was written, with one space wherever there was white space or a segment ended.
    pub fn text(&self, span: Span) -> String {
        let (stream, contractions) = (self.written(), &*self.structure.contractions);
        let (words, starts) = (
            &*self.layers[0].written.words.bytes,
            &*self.layers[0].written.words.starts,
        );
        let mut contraction = contractions.partition_point(|&[start, _]| start < span.start.0);
        let (mut at, mut text) = (span.start, Vec::with_capacity(span.len() * 8));
        while at < span.end {
            if at > span.start && (stream.space_before(at) || stream.starts_segment(at)) {
                text.push(b' ');
            }
            match contractions.get(contraction) {
                Some(&[start, end]) if start == at.0 && end <= span.end.0 => {
                    text.extend_from_slice(self.structure.contracted_forms.raw(contraction));
                    (at.0, contraction) = (end, contraction + 1);
                }
                _ => {
                    let id = stream.id(at).index();
                    text.extend_from_slice(&words[starts[id] as usize..starts[id + 1] as usize]);
                    at.0 += 1;
                }
            }
        }
        String::from_utf8(text).expect("words are checked when they are built or opened")
    }

    /// A span's bytes in its source, if the corpus keeps them.
    pub(crate) fn bytes(&self, span: Span) -> Option<Range<usize>> {
        let offsets = self.structure.offsets.get(span.range())?;
        let (start, end) = (offsets.first()?[0], offsets.last()?[1]);
        // No token is empty, so zeros stand for a token that came without offsets.
        (offsets[0][1] > 0 && end > 0).then_some(start as usize..end as usize)
    }

    /// Like [`bytes`](Self::bytes), in characters.
    pub(crate) fn characters(&self, span: Span) -> Option<Range<usize>> {
        let tokens = self.structure.characters.get(span.range())?;
        let (&[start, first_end], &[_, end]) = (tokens.first()?, tokens.last()?);
        (first_end > 0 && end > 0).then_some(start as usize..end as usize)
    }

    /// The runs of tokens whose written form is not what their words spell, such as `dalla` for
    /// `da` and `la`.
    pub fn contractions(&self) -> impl Iterator<Item = (Span, &str)> {
        let spans = self
            .structure
            .contractions
            .iter()
            .map(|&[start, end]| Span::new(Position(start), Position(end)));
        spans.zip(self.structure.contracted_forms.iter())
    }

    /// Where a span of one token or more stands in the source.
    pub fn locate(&self, span: Span) -> Location {
        let Structure {
            lines, line_breaks, ..
        } = &*self.structure;
        let segment = self.segment_at(span.start);
        let document = self.document_of(segment);
        let breaks_up_to =
            |position: Position| line_breaks.partition_point(|&after| after <= position.0);
        let inner_breaks = breaks_up_to(span.start) - breaks_up_to(self.segment(segment).start);
        let token_number = |at| {
            self.tokens_elsewhere(document) + Span::new(self.document(document).start, at).len()
        };

        Location {
            document: self.document_name(document).into(),
            file: self
                .files()
                .and_then(|it| it.value(segment))
                .map(String::from),
            line: lines[segment.index()] as usize + inner_breaks,
            tokens: token_number(span.start)..token_number(span.end),
            bytes: self.bytes(span),
            characters: self.characters(span),
        }
    }

    /// The words as they were written, with every boundary, by position.
    #[inline]
    pub fn written(&self) -> Stream<'_> {
        self.layers[0].stream(Case::Written)
    }

    #[inline]
    pub(crate) fn document_finder(&self) -> &DocumentFinder {
        let Structure {
            documents,
            segments,
            document_finder,
            ..
        } = &*self.structure;
        let starts = || {
            documents
                .iter()
                .map(|&segment| segments[segment as usize])
                .collect()
        };
        document_finder.get_or_init(|| DocumentFinder::new(starts(), self.len()))
    }
}

impl fmt::Debug for Corpus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Corpus")
            .field("documents", &self.document_count())
            .field("segments", &self.segment_count())
            .field("tokens", &self.len())
            .field("layers", &self.layers().collect::<Vec<_>>())
            .finish()
    }
}
