//! New corpora from old ones, which keep their documents, elements, attributes and source lines.

use std::ops::Range;

use super::{CorpusBuilder, marks::EdgeId};
use crate::{
    Case, Corpus, DocumentId, Position, Result, Span, Token, Tokenizer, View, attribute::Extent,
    selection::parts_in,
};

impl Corpus {
    /// These corpora one after another, rebuilt from their stored tokens.
    pub fn join<'a>(corpora: impl IntoIterator<Item = &'a Corpus>) -> Result<Self> {
        let mut builder = CorpusBuilder::new();
        for corpus in corpora {
            builder.push_corpus(corpus);
        }
        builder.finish()
    }

    /// The same segments, split by another tokeniser. Its layers replace the old ones.
    pub fn retokenize(&self, tokenizer: impl Tokenizer + 'static) -> Result<Self> {
        let mut builder = CorpusBuilder::new();
        builder
            .set_tokenizer(tokenizer)
            .follow(&self.view(), &[], |builder, segment, edges| {
                builder.push_as_text(self, segment, edges)
            });
        builder.finish()
    }

    /// The same text with each of `spans` as one token, whose values on other layers are joined by
    /// spaces. A span that overlaps an earlier one or leaves its segment is passed over.
    pub fn merge_tokens(&self, spans: impl IntoIterator<Item = Span>) -> Result<Self> {
        let mut spans: Vec<_> = spans.into_iter().collect();
        spans.sort_unstable_by_key(|span| (span.start, std::cmp::Reverse(span.end)));
        let mut builder = CorpusBuilder::new();
        builder
            .record_tokenizer("given")
            .copy(&self.view(), &[], &spans);
        builder.finish()
    }

    /// This corpus without the segments from `count` on, which must all be empty.
    pub(crate) fn first_segments(&self, count: usize) -> Self {
        let clamp = |starts: &[u32]| {
            starts
                .iter()
                .map(|&start| start.min(count as u32))
                .collect::<Vec<_>>()
                .into()
        };
        let mut structure = (*self.structure).clone();
        structure.segments = structure.segments[..=count].to_vec().into();
        structure.lines = structure.lines[..count].to_vec().into();
        structure.documents = clamp(&structure.documents);
        for attribute in &mut structure.attributes {
            attribute.segments = structure.segments.clone();
            if let Extent::Segments(starts) = &mut attribute.extent {
                *starts = clamp(starts);
            }
        }
        Self {
            layers: self.layers.clone(),
            structure: structure.into(),
        }
    }
}

impl View {
    /// The view's tokens as a corpus of their own, with all their layers, attributes and elements.
    pub fn to_corpus(&self) -> Result<Corpus> {
        if self.len() == self.corpus().len() {
            return Ok(self.corpus().clone());
        }
        let mut builder = CorpusBuilder::new();
        builder
            .record_tokenizer(self.corpus().tokenizer())
            .copy(self, &[], &[]);
        builder.finish()
    }
}

/// The edges of elements, each with its position in the old corpus, in order.
type Edges<'a> = &'a [(Position, EdgeId)];

impl CorpusBuilder {
    /// Adds all the documents of a corpus, token for token.
    pub fn push_corpus(&mut self, corpus: &Corpus) -> &mut Self {
        self.flush();
        self.made_by
            .get_or_insert_with(|| corpus.tokenizer().into());
        self.copy(&corpus.view(), &[], &[]);
        self
    }

    /// Adds a view's tokens, with each of the sorted spans `merged` as one. See
    /// [`follow`](Self::follow) for `kept`.
    pub(super) fn copy(&mut self, view: &View, kept: &[Range<u32>], merged: &[Span]) {
        let corpus = view.corpus();
        let layers = corpus.layers[1..]
            .iter()
            .map(|layer| self.layer_number(&layer.name))
            .collect();
        let copier = Copier {
            corpus,
            layers,
            merged,
        };
        self.follow(view, kept, |builder, segment, edges| {
            copier.copy_segment(builder, segment, edges)
        });
    }

    /// Adds a segment's sentences as raw text.
    fn push_as_text(&mut self, corpus: &Corpus, segment: Span, mut edges: Edges) {
        let mut sentences = Vec::new();
        let mut bytes_before = 0;
        for sentence in corpus.sentences_in(segment) {
            let mut text = String::new();
            let mut done = sentence.start;
            let mut write_up_to = |end: Position, text: &mut String| {
                if done < end {
                    let is_spaced = done > sentence.start && corpus.written().space_before(done);
                    text.extend([
                        if is_spaced { " " } else { "" },
                        &corpus.text(Span::new(done, end)),
                    ]);
                    done = end;
                }
            };
            for &(position, edge) in take_before(&mut edges, sentence.end) {
                write_up_to(position, &mut text);
                self.place_edge(edge, bytes_before + text.len());
            }
            write_up_to(sentence.end, &mut text);
            bytes_before += text.len();
            sentences.push(text);
        }
        self.push_sentences(sentences);
    }

    /// Repeats the outline and the elements of a view. `push_segment` adds one segment for each of
    /// its own, and places the edges that lie before its last token. Given sorted runs of `kept`
    /// documents, it repeats exactly those, even if they are empty.
    fn follow(
        &mut self,
        view: &View,
        kept: &[Range<u32>],
        mut push_segment: impl FnMut(&mut Self, Span, Edges),
    ) {
        let corpus = view.corpus();
        self.language = self.language.take().or_else(|| corpus.language().cloned());
        let is_whole = view.len() == corpus.len();
        let edges = self.add_elements_of(view);
        let mut edges = &edges[..];
        let attributes = corpus.attributes().iter();
        let of_segments: Vec<_> = attributes.filter(|it| it.is_of_segments()).collect();
        let mut pieces = view.pieces().peekable();
        for document in (0..corpus.document_count() as u32).map(DocumentId) {
            let end = corpus.document_segments(document).end;
            let is_kept = match kept.get(kept.partition_point(|run| run.end <= document.0)) {
                Some(run) => run.start <= document.0,
                None => is_whole && kept.is_empty(),
            };
            let has_tokens = pieces.peek().is_some_and(|&(segment, _)| segment < end);
            if (is_kept || has_tokens) && !self.mending.continues(corpus, document) {
                self.start_document(corpus.document_name(document));
            }
            while let Some((segment, span)) = pieces.next_if(|&(segment, _)| segment < end) {
                for attribute in &of_segments {
                    let value = attribute.value(segment).unwrap_or_default();
                    self.set_attribute(attribute.name(), value);
                }
                self.set_line(corpus.structure.lines[segment.index()] as usize);
                for &(_, edge) in take_before(&mut edges, span.start + 1) {
                    self.place_edge(edge, 0);
                }
                push_segment(self, span, take_before(&mut edges, span.end));
            }
        }
        edges.iter().for_each(|&(_, edge)| self.place_edge(edge, 0));
    }

    /// Adds the elements that reach into a view, and gives their edges, which are still to be
    /// placed.
    fn add_elements_of(&mut self, view: &View) -> Vec<(Position, EdgeId)> {
        let corpus = view.corpus();
        let is_kept = |span: &&Span| match span.is_empty() {
            true => view.len() == corpus.len() || view.contains(span.start),
            false => parts_in(view.spans(), **span).next().is_some(),
        };
        let mut edges = Vec::new();
        for elements in &corpus.structure.elements {
            // Each attribute lists its elements in the same order, so it is read alongside.
            let own = corpus.attributes().iter().filter(|it| !it.is_of_segments());
            let key_of = |name| str::strip_prefix(name, elements.name())?.strip_prefix('.');
            let mut keys: Vec<_> = own
                .filter_map(|it| Some((key_of(it.name())?, it.spans().peekable())))
                .collect();
            for span in elements.spans() {
                let values = keys.iter_mut().filter_map(|(key, given)| {
                    Some((*key, given.next_if(|(own, _)| own == span)?.1))
                });
                let values: Vec<_> = values.collect();
                if is_kept(&span) {
                    let name = elements.name();
                    let earlier = self.mending.first_piece(corpus, name, *span);
                    let start = earlier.unwrap_or_else(|| self.marks.add(name, &values));
                    self.mending.note(corpus, name, *span, start);
                    edges.extend(earlier.is_none().then_some((span.start, start)));
                    edges.push((span.end, start.end()));
                }
            }
        }
        edges.sort_unstable();
        edges
    }
}

/// Splits off the edges before a position.
fn take_before<'a>(edges: &mut Edges<'a>, end: Position) -> Edges<'a> {
    let count = edges
        .iter()
        .take_while(|&&(position, _)| position < end)
        .count();
    edges.split_off(..count).unwrap_or_default()
}

/// Copies tokens from a corpus.
struct Copier<'a> {
    corpus: &'a Corpus,
    /// The builder's number for each layer but the words.
    layers: Vec<usize>,
    /// The sorted spans that become one token each.
    merged: &'a [Span],
}

impl Copier<'_> {
    fn copy_segment(&self, builder: &mut CorpusBuilder, segment: Span, mut edges: Edges) {
        let structure = &*self.corpus.structure;
        let (line_breaks, contractions) = (&structure.line_breaks, &structure.contractions);
        let first_break = line_breaks.partition_point(|&after| after <= segment.start.0);
        let mut line_breaks = line_breaks[first_break..].iter().peekable();
        let first_contraction = contractions.partition_point(|&[start, _]| start < segment.start.0);
        let numbered = contractions.iter().enumerate();
        let mut contractions = numbered.skip(first_contraction).peekable();
        let mut last_merge = segment.start;
        let mut at = segment.start;
        while at < segment.end {
            let span = self.merged_at(at, segment.end).unwrap_or(Span::at(at, 1));
            while line_breaks.next_if(|&&after| after <= at.0).is_some() {
                let shard = &mut builder.shards[0];
                shard.line_breaks.push(shard.len());
            }
            self.copy_among_edges(builder, span, take_before(&mut edges, span.end));
            at = span.end;
            if span.len() > 1 {
                last_merge = at;
            }
            while let Some((number, &[start, end])) =
                contractions.next_if(|&(_, &[_, end])| end <= at.0)
            {
                if start >= last_merge.0 {
                    let form = structure.contracted_forms.get(number);
                    builder.contract((end - start) as usize, form);
                }
            }
            if at == segment.end || self.corpus.written().ends_sentence(at - 1) {
                builder.end_sentence();
            }
        }
        builder.end_segment();
    }

    /// An element has every token that it overlaps, so one that ends inside `span` ends after it.
    fn copy_among_edges(&self, builder: &mut CorpusBuilder, span: Span, edges: Edges) {
        let ends_inside =
            |&&(position, edge): &&(Position, EdgeId)| edge.is_end && position > span.start;
        for &(_, edge) in edges.iter().filter(|it| !ends_inside(it)) {
            builder.place_edge(edge, 0);
        }
        self.copy_token(builder, span);
        for &(_, edge) in edges.iter().filter(ends_inside) {
            builder.place_edge(edge, 0);
        }
    }

    /// The longest span to merge that starts here and stays in its segment.
    fn merged_at(&self, at: Position, segment_end: Position) -> Option<Span> {
        let rest = &self.merged[self.merged.partition_point(|span| span.start < at)..];
        let mut own = rest.iter().take_while(|span| span.start == at);
        own.find(|span| span.len() > 1 && span.end <= segment_end)
            .copied()
    }

    fn copy_token(&self, builder: &mut CorpusBuilder, span: Span) {
        let corpus = self.corpus;
        let joined = (span.len() > 1).then(|| corpus.text(span));
        builder.push_token(Token {
            space_before: corpus.written().space_before(span.start),
            bytes: corpus.bytes(span),
            ..Token::new(joined.as_deref().unwrap_or_else(|| corpus.word(span.start)))
        });
        let token = builder.tokens - 1;
        builder.characters.add_copy(token, corpus.characters(span));
        for (&number, layer) in self.layers.iter().zip(&corpus.layers[1..]) {
            let mut values = layer
                .stream(Case::Written)
                .ids(span)
                .map(|id| layer.written.word(id));
            match span.len() {
                1 => builder.shards[0].push_value(number, values.next().unwrap_or_default()),
                _ => builder.shards[0].push_value(number, &values.collect::<Vec<_>>().join(" ")),
            }
        }
    }
}
