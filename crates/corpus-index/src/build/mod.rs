//! Building a corpus. Text waits in a queue, and each batch of it is tokenised on all threads.

mod derive;
mod interner;
mod merge;
mod outline;
mod shard;
mod sink;

use std::{ops::Range, sync::Arc};

pub(crate) use merge::layer_from_values;
use merge::{Piece, merge_layer};
use outline::Outline;
use rayon::prelude::*;
use shard::{Column, Recipe, Shard};

use crate::{
    Corpus, Error, Language, Monitor, Result, Token, Tokenizer, corpus::Structure,
    layer::WORD_IS_TAKEN, strings::Strings, tokenizer::UnicodeWords,
};

/// The most tokens, and the most segments, that one corpus holds.
pub const MAX_TOKENS: usize = u32::MAX as usize - 1024;

const BATCH_BYTES: usize = 16 << 20;
const SMALLEST_SHARE: usize = 32 << 10;

/// Builds a [`Corpus`] from your own strings or tokens.
///
/// ```
/// # use lexometry_corpus_index::{CorpusBuilder, Position, Token};
/// let mut builder = CorpusBuilder::new();
/// builder.start_document("memo").set_attribute("year", "2026").push_text("Raw text is tokenised.");
/// builder.push_token(Token { layers: &[("pos", "PROPN")], ..Token::new("New York") }).end_segment();
/// let corpus = builder.finish()?;
/// assert_eq!(corpus.word(Position(5)), "New York");
/// assert_eq!(corpus.view().layer("pos")?.frequency("PROPN"), 1);
/// # Ok::<(), lexometry_corpus_index::Error>(())
/// ```
pub struct CorpusBuilder {
    tokenizer: Arc<dyn Tokenizer>,
    /// What made the first tokens.
    made_by: Option<String>,
    language: Option<Language>,
    keep_offsets: bool,
    count_lines: bool,
    progress: Monitor,
    layers: Vec<String>,
    outline: Outline,
    queued_text: String,
    queue: Vec<Queued>,
    /// Ready-made tokens go to the first.
    shards: Vec<Shard>,
    pieces: Vec<Piece>,
    /// Whether the caller has ended a sentence in the open segment.
    sentences_given: bool,
    contractions: Vec<(Range<usize>, String)>,
    tokens: usize,
}

struct Queued {
    text: Range<usize>,
    offset: usize,
    kind: Unit,
}

#[derive(Clone, Copy, PartialEq)]
enum Unit {
    Segment,
    Sentence,
    LastSentence,
}

impl std::fmt::Debug for CorpusBuilder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("CorpusBuilder")
            .field("language", &self.language)
            .finish_non_exhaustive()
    }
}

impl Default for CorpusBuilder {
    fn default() -> Self {
        Self::new()
    }
}

impl CorpusBuilder {
    /// An empty builder with the default tokeniser.
    pub fn new() -> Self {
        Self {
            tokenizer: Arc::new(UnicodeWords::new()),
            made_by: None,
            language: None,
            keep_offsets: false,
            count_lines: true,
            progress: Monitor::default(),
            layers: Vec::new(),
            outline: Outline::default(),
            queued_text: String::new(),
            queue: Vec::new(),
            shards: vec![Shard::default()],
            pieces: Vec::new(),
            sentences_given: false,
            contractions: Vec::new(),
            tokens: 0,
        }
    }

    /// Sets the tokeniser for the text that follows.
    pub fn set_tokenizer(&mut self, tokenizer: impl Tokenizer + 'static) -> &mut Self {
        self.flush();
        self.tokenizer = Arc::new(tokenizer);
        self
    }

    /// Records which tokeniser made the ready-made tokens, if they come from another corpus.
    /// Queries and term extraction go by it.
    pub fn record_tokenizer(&mut self, name: &str) -> &mut Self {
        self.made_by = Some(name.into());
        self
    }

    /// Records the corpus's language, from which other crates take their stop words.
    pub fn set_language(&mut self, language: Language) -> &mut Self {
        self.language = Some(language);
        self
    }

    /// Keeps the byte offsets of the tokens of text, at 16 bytes a token.
    pub fn keep_offsets(&mut self, keep: bool) -> &mut Self {
        self.flush();
        self.keep_offsets = keep;
        self
    }

    /// Whether line breaks in the text that follows are line breaks of its source, as they are by
    /// default. Those in a JSON string are not.
    pub fn count_lines(&mut self, count: bool) -> &mut Self {
        self.flush();
        self.count_lines = count;
        self
    }

    /// Reports the progress of [`finish`](Self::finish).
    pub fn set_progress(&mut self, progress: impl Into<Monitor>) -> &mut Self {
        self.progress = progress.into();
        self
    }

    /// Begins a document, with no attributes.
    pub fn start_document(&mut self, name: &str) -> &mut Self {
        self.close_open_segment();
        self.outline.start_document(name);
        self
    }

    /// Gives the following segments of this document a value. An empty value takes it away.
    pub fn set_attribute(&mut self, name: &str, value: &str) -> &mut Self {
        self.outline.set_attribute(name, value);
        self
    }

    /// Says on which source line the next segment begins. By default it is the line after the last
    /// one's.
    pub fn set_line(&mut self, line: usize) -> &mut Self {
        self.outline.next_line = line.try_into().unwrap_or(u32::MAX);
        self
    }

    /// Adds one segment, even an empty one, and finds its sentences. A line break in it is a space,
    /// or nothing between two CJK characters.
    pub fn push_text(&mut self, text: &str) -> &mut Self {
        self.push_text_at(text, 0)
    }

    /// Like [`push_text`](Self::push_text), for text that stands at byte `offset` of its source.
    pub fn push_text_at(&mut self, text: &str, offset: usize) -> &mut Self {
        self.enqueue(text, offset, Unit::Segment)
    }

    /// Adds one segment whose sentences are known.
    pub fn push_sentences(
        &mut self,
        sentences: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> &mut Self {
        let mut offset = 0;
        for sentence in sentences {
            self.enqueue(sentence.as_ref(), offset, Unit::Sentence);
            offset += sentence.as_ref().len();
        }
        self.enqueue("", offset, Unit::LastSentence)
    }

    /// Adds a segment for each paragraph. A blank line or an ideographic-space indent begins one.
    /// Source lines are counted on from [`set_line`](Self::set_line).
    pub fn push_prose(&mut self, prose: &str) -> &mut Self {
        let first_line = self.outline.next_line.max(1) as usize;
        lexometry_formats::read_prose(prose, first_line, self.count_lines, self);
        self
    }

    /// Adds a token to the open segment, which [`end_segment`](Self::end_segment) closes.
    pub fn push_token(&mut self, token: Token) -> &mut Self {
        self.flush();
        self.made_by.get_or_insert_with(|| "given".into());
        self.shards[0].push_word(token.word, token.space_before);
        for (name, value) in token.layers {
            let layer = self.layer_number(name);
            self.shards[0].push_value(layer, value);
        }
        if let Some(bytes) = token.bytes {
            self.shards[0].push_offsets(bytes);
        }
        self.tokens += 1;
        self
    }

    /// Says that the last `tokens` tokens of the open segment are written together as `form`, like
    /// `dalla` for `da` and `la`. It is ignored if there are fewer, or if one of them is in a
    /// contraction already.
    pub fn contract(&mut self, tokens: usize, form: &str) -> &mut Self {
        let free = self.tokens - self.contractions.last().map_or(0, |(last, _)| last.end);
        if (1..=free.min(self.open_tokens())).contains(&tokens) {
            self.contractions
                .push((self.tokens - tokens..self.tokens, form.into()));
        }
        self
    }

    /// Ends a sentence at the last token. A segment in which this is never called has its sentences
    /// found for it.
    pub fn end_sentence(&mut self) -> &mut Self {
        self.shards[0].end_sentence();
        self.sentences_given = true;
        self
    }

    /// Ends the segment of the tokens pushed since the last one. It may be empty.
    pub fn end_segment(&mut self) -> &mut Self {
        self.flush();
        let shard = &mut self.shards[0];
        let before = (shard.segment_start, shard.segment_lens.len());
        shard.end_segment(!std::mem::take(&mut self.sentences_given));
        self.add_piece(0, before);
        self.outline.add_segment();
        self
    }

    /// The corpus. Its suffix array is built when it is first needed.
    ///
    /// # Errors
    /// If there are more than [`MAX_TOKENS`] tokens, or a further layer is called `word`.
    pub fn finish(mut self) -> Result<Corpus> {
        self.close_open_segment();
        self.flush();
        let largest = self.tokens.max(self.outline.lines.len());
        lexometry_base::check::limit("tokens or segments in one corpus", largest, MAX_TOKENS)?;
        if self.layers.iter().any(|name| name == "word") {
            return Err(Error::parameter(WORD_IS_TAKEN));
        }
        for shard in &mut self.shards {
            let len = shard.len();
            shard.layers.resize_with(self.layers.len(), Column::default);
            shard.layers.iter_mut().for_each(|column| column.pad(len));
        }
        let words: Vec<_> = self.shards.iter().map(|shard| &shard.words).collect();
        let mut layers = vec![Arc::new(merge_layer("word", &words, &self.pieces, None)?)];
        for (layer, name) in self.layers.iter().enumerate() {
            self.progress
                .report("numbering words", layer + 1, self.layers.len() + 1)?;
            let columns: Vec<_> = self
                .shards
                .iter()
                .map(|shard| &shard.layers[layer])
                .collect();
            layers.push(Arc::new(merge_layer(
                name,
                &columns,
                &self.pieces,
                Some(&layers[0].tokens),
            )?));
        }
        Ok(Corpus {
            layers: layers.into(),
            structure: Arc::new(self.into_structure()?),
        })
    }

    fn into_structure(mut self) -> Result<Structure> {
        let (mut segments, mut line_breaks, mut offsets, mut at) =
            (vec![0], Vec::new(), Vec::new(), 0);
        if self.shards.iter().any(|shard| !shard.offsets.is_empty()) {
            self.shards
                .iter_mut()
                .for_each(|shard| shard.offsets.resize(shard.len(), [0; 2]));
        }
        for Piece {
            shard,
            tokens,
            segments: own_segments,
        } in &self.pieces
        {
            let shard = &self.shards[*shard];
            let breaks = &shard.line_breaks[shard
                .line_breaks
                .partition_point(|&after| after < tokens.start)..];
            let breaks = breaks.iter().take_while(|&&after| after < tokens.end);
            line_breaks.extend(breaks.map(|after| at + (after - tokens.start) as u32));
            offsets.extend_from_slice(shard.offsets.get(tokens.clone()).unwrap_or_default());
            for len in &shard.segment_lens[own_segments.clone()] {
                at += len;
                segments.push(at);
            }
        }
        self.outline
            .document_starts
            .push(self.outline.lines.len() as u32);
        let contractions = self
            .contractions
            .iter()
            .map(|(tokens, _)| [tokens.start as u32, tokens.end as u32]);
        Ok(Structure {
            tokenizer: self.made_by.unwrap_or_else(|| self.tokenizer.name().into()),
            language: self.language,
            segments: segments.into(),
            attributes: self.outline.attributes()?,
            documents: self.outline.document_starts.into(),
            document_names: Strings::new(self.outline.document_names.iter().map(String::as_str))?,
            lines: self.outline.lines.into(),
            line_breaks: line_breaks.into(),
            offsets: offsets.into(),
            contractions: contractions.collect::<Vec<_>>().into(),
            contracted_forms: Strings::new(
                self.contractions.iter().map(|(_, form)| form.as_str()),
            )?,
            document_finder: Default::default(),
        })
    }

    fn open_tokens(&self) -> usize {
        self.shards[0].len() - self.shards[0].segment_start
    }

    fn close_open_segment(&mut self) {
        if self.open_tokens() > 0 {
            self.end_segment();
        }
    }

    fn layer_number(&mut self, name: &str) -> usize {
        self.layers
            .iter()
            .position(|known| known == name)
            .unwrap_or_else(|| {
                self.layers.push(name.into());
                self.layers.len() - 1
            })
    }

    fn enqueue(&mut self, text: &str, offset: usize, kind: Unit) -> &mut Self {
        self.close_open_segment();
        let start = self.queued_text.len();
        self.queued_text.push_str(text);
        self.queue.push(Queued {
            text: start..self.queued_text.len(),
            offset,
            kind,
        });
        if kind != Unit::Sentence {
            self.outline.add_segment();
            if self.queued_text.len() >= BATCH_BYTES {
                self.flush();
            }
        }
        self
    }

    #[inline]
    fn flush(&mut self) {
        if !self.queue.is_empty() {
            self.tokenize_queue();
        }
    }

    fn tokenize_queue(&mut self) {
        let tokenizer = self.tokenizer.clone();
        self.made_by.get_or_insert_with(|| tokenizer.name().into());
        let layers: Vec<_> = tokenizer
            .layers()
            .iter()
            .map(|name| self.layer_number(name))
            .collect();
        let recipe = Recipe {
            tokenizer: &*tokenizer,
            layers: &layers,
            keep_offsets: self.keep_offsets,
            count_lines: self.count_lines,
        };

        let share = (self.queued_text.len() / rayon::current_num_threads() + 1).max(SMALLEST_SHARE);
        let mut limit = share;
        let shares: Vec<_> = (self.queue.split_inclusive(|item| {
            let full = item.kind != Unit::Sentence && item.text.end >= limit;
            limit = if full {
                (item.text.end + 1).next_multiple_of(share)
            } else {
                limit
            };
            full
        }))
        .collect();
        self.shards
            .resize_with(self.shards.len().max(shares.len()), Shard::default);
        let tokenize = |(shard, items): (&mut Shard, &[Queued])| {
            let before = (shard.len(), shard.segment_lens.len());
            for item in items {
                shard.push_text(&self.queued_text[item.text.clone()], item.offset, recipe);
                match item.kind {
                    Unit::Sentence => shard.end_sentence(),
                    kind => shard.end_segment(kind == Unit::Segment),
                }
            }
            before
        };
        let starts: Vec<_> = self
            .shards
            .par_iter_mut()
            .zip(shares)
            .map(tokenize)
            .collect();
        for (shard, before) in starts.into_iter().enumerate() {
            self.tokens += self.shards[shard].len() - before.0;
            self.add_piece(shard, before);
        }
        self.queue.clear();
        self.queued_text.clear();
    }

    /// Notes that what a shard gained since it had so many tokens and segments comes next in the
    /// corpus.
    fn add_piece(&mut self, shard: usize, (tokens, segments): (usize, usize)) {
        let earlier = self.pieces.pop_if(|last| last.shard == shard);
        let (tokens, segments) = earlier.map_or((tokens, segments), |piece| {
            (piece.tokens.start, piece.segments.start)
        });
        let own = &self.shards[shard];
        self.pieces.push(Piece {
            shard,
            tokens: tokens..own.len(),
            segments: segments..own.segment_lens.len(),
        });
    }
}
