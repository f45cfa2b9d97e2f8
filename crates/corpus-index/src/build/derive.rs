//! New corpora from old ones, which keep their documents, attributes and source lines.

use super::CorpusBuilder;
use crate::{Case, Corpus, DocumentId, Position, Result, SegmentId, Span, Token, Tokenizer};

impl Corpus {
    /// These corpora one after another, rebuilt from their stored tokens. This is how a collection
    /// grows.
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
            .follow(self, |builder, segment| {
                builder.push_sentences(
                    self.sentences_in(segment)
                        .map(|sentence| self.text(sentence)),
                );
            });
        builder.finish()
    }

    /// The same text with each of `spans` as one token, whose values on other layers are joined by
    /// spaces. A span that overlaps an earlier one or leaves its segment is passed over.
    pub fn merge_tokens(&self, spans: impl IntoIterator<Item = Span>) -> Result<Self> {
        let mut spans: Vec<_> = spans.into_iter().collect();
        spans.sort_unstable_by_key(|span| (span.start, std::cmp::Reverse(span.end)));
        let mut builder = CorpusBuilder::new();
        builder.record_tokenizer("given").copy(self, &spans);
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
        structure
            .attributes
            .iter_mut()
            .for_each(|attribute| attribute.starts = clamp(&attribute.starts));
        Self {
            layers: self.layers.clone(),
            structure: structure.into(),
        }
    }
}

impl CorpusBuilder {
    /// Adds all the documents of a corpus, token for token.
    pub fn push_corpus(&mut self, corpus: &Corpus) -> &mut Self {
        self.flush();
        self.made_by
            .get_or_insert_with(|| corpus.tokenizer().into());
        self.copy(corpus, &[]);
        self
    }

    fn copy(&mut self, corpus: &Corpus, merged: &[Span]) {
        let (stream, offsets) = (corpus.written(), &*corpus.structure.offsets);
        let mut merged = merged.iter().peekable();
        let mut contractions = corpus.contractions().peekable();
        let mut line_breaks = corpus.structure.line_breaks.iter().peekable();
        let layers: Vec<_> = corpus.layers[1..]
            .iter()
            .map(|layer| (self.layer_number(&layer.name), layer))
            .collect();
        self.follow(corpus, |builder, segment| {
            let (mut at, mut last_merge) = (segment.start, Position(0));
            while at < segment.end {
                while merged
                    .next_if(|it| {
                        it.start < at || it.start == at && (it.end > segment.end || it.len() < 2)
                    })
                    .is_some()
                {}
                let span = merged
                    .next_if(|it| it.start == at)
                    .copied()
                    .unwrap_or(Span::at(at, 1));
                while line_breaks.next_if(|&&after| after <= at.0).is_some() {
                    let shard = &mut builder.shards[0];
                    shard.line_breaks.push(shard.len());
                }
                let joined = (span.len() > 1).then(|| corpus.text(span));
                builder.push_token(Token {
                    space_before: stream.space_before(at),
                    bytes: offsets
                        .get(span.range())
                        .map(|all| all[0][0] as usize..all[all.len() - 1][1] as usize),
                    ..Token::new(joined.as_deref().unwrap_or_else(|| corpus.word(at)))
                });
                for &(number, layer) in &layers {
                    let mut values = layer
                        .stream(Case::Written)
                        .ids(span)
                        .map(|id| layer.written.word(id));
                    match span.len() {
                        1 => {
                            builder.shards[0].push_value(number, values.next().unwrap_or_default())
                        }
                        _ => builder.shards[0]
                            .push_value(number, &values.collect::<Vec<_>>().join(" ")),
                    }
                }
                at = span.end;
                last_merge = if joined.is_some() { at } else { last_merge };
                while let Some((tokens, form)) =
                    contractions.next_if(|(tokens, _)| tokens.end <= at)
                {
                    if tokens.start >= last_merge {
                        builder.contract(tokens.len(), form);
                    }
                }
                if stream.ends_sentence(at - 1) {
                    builder.end_sentence();
                }
            }
            builder.end_segment();
        });
    }

    /// Repeats the outline of `corpus`, while `push_segment` adds one segment for each of its own.
    fn follow(&mut self, corpus: &Corpus, mut push_segment: impl FnMut(&mut Self, Span)) {
        self.language = self.language.take().or_else(|| corpus.language().cloned());
        for document in (0..corpus.document_count() as u32).map(DocumentId) {
            self.start_document(corpus.document_name(document));
            let segments = corpus.document_segments(document);
            for segment in (segments.start.0..segments.end.0).map(SegmentId) {
                for attribute in corpus.attributes() {
                    self.set_attribute(
                        attribute.name(),
                        attribute.value(segment).unwrap_or_default(),
                    );
                }
                self.set_line(corpus.structure.lines[segment.index()] as usize);
                push_segment(self, corpus.segment(segment));
            }
        }
    }
}
