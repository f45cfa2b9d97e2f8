//! Building a corpus. Text waits in a queue, and each batch of it is tokenised on all threads.

mod characters;
mod column;
mod derive;
mod finish;
mod interner;
mod marks;
mod merge;
mod outline;
mod pieces;
mod queue;
mod sentences;
mod shard;
mod sink;

use std::{ops::Range, sync::Arc};

use characters::Characters;
use marks::{EdgeId, Marks, Place};
use merge::Piece;
pub(crate) use merge::{blank_layer, layer_from_values, refold};
use outline::Outline;
use pieces::Mending;
pub(crate) use pieces::bytes_per_token;
use queue::Queue;
use shard::{Recipe, Shard, Size};

use crate::{Language, Monitor, Token, Tokenizer, tokenizer::UnicodeWords};

/// The most tokens, and the most segments, that one corpus holds.
pub const MAX_TOKENS: usize = u32::MAX as usize - 1024;

/// A window of ready-made tokens ends after so many, as one of raw text does after some bytes.
const WINDOW_TOKENS: usize = 1 << 20;

/// Builds a [`Corpus`](crate::Corpus) from your own strings or tokens.
///
/// ```
/// # use lexometry_corpus_index::{CorpusBuilder, Position, Token};
/// let mut builder = CorpusBuilder::new();
/// builder.start_document("memo").set_attribute("year", "2026");
/// builder.push_text("Raw text is tokenised.");
/// let name = Token { layers: &[("pos", "PROPN")], ..Token::new("New York") };
/// builder.push_token(name).end_segment();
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
    marks: Marks,
    characters: Characters,
    queue: Queue,
    /// Ready-made tokens go to the first.
    shards: Vec<Shard>,
    pieces: Vec<Piece>,
    /// Whether the caller has ended a sentence in the open segment.
    sentences_given: bool,
    contractions: Vec<(Range<usize>, String)>,
    tokens: usize,
    /// The tokens when the last window of ready-made ones ended.
    window_start: usize,
    mending: Mending,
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
            marks: Marks::default(),
            characters: Characters::default(),
            queue: Queue::default(),
            shards: vec![Shard::default()],
            pieces: Vec::new(),
            sentences_given: false,
            contractions: Vec::new(),
            tokens: 0,
            window_start: 0,
            mending: Mending::default(),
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

    /// Records the corpus's language, which its case, its sentences, its order and its stop words
    /// follow.
    pub fn set_language(&mut self, language: Language) -> &mut Self {
        self.language = Some(language);
        self
    }

    /// Keeps the byte and character offsets of the tokens of text, at 24 bytes a token.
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
        self.queue.end_window();
        self.window_start = self.tokens;
        if self.queue.is_full() {
            self.flush();
        }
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
    /// or nothing between two CJK characters and after a hyphen that cuts a word.
    pub fn push_text(&mut self, text: &str) -> &mut Self {
        self.characters.next = Some(0);
        self.push_text_at(text, 0)
    }

    /// Like [`push_text`](Self::push_text), for text that stands at byte `offset` of its source.
    pub fn push_text_at(&mut self, text: &str, offset: usize) -> &mut Self {
        self.enqueue([text], offset, true);
        if self.keep_offsets {
            self.characters
                .add_text(self.outline.lines.len() - 1, text, offset);
        }
        self.characters.next = None;
        self
    }

    /// Adds one segment whose sentences are known.
    pub fn push_sentences(
        &mut self,
        sentences: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> &mut Self {
        self.enqueue(sentences, 0, false)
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
        for (usual, (name, value)) in token.layers.iter().enumerate() {
            // Nearly every token gives its layers in the order of the first.
            let layer = match self.layers.get(usual) {
                Some(known) if known.bytes().eq(name.bytes()) => usual,
                _ => self.layer_number(name),
            };
            self.shards[0].push_value(layer, value);
        }
        if let Some(bytes) = token.bytes {
            self.shards[0].push_offsets(bytes);
        }
        self.tokens += 1;
        self
    }

    /// Says which characters of its source the latest token is, if it was pushed with its bytes.
    pub fn set_characters(&mut self, characters: std::ops::Range<usize>) -> &mut Self {
        let has_bytes = self.shards[0].offsets.len() == self.shards[0].len();
        if self.open_tokens() > 0 && has_bytes {
            self.characters.add_copy(self.tokens - 1, Some(characters));
        }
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
        let before = Size {
            tokens: shard.segment_start,
            ..shard.size()
        };
        shard.end_segment();
        self.add_piece(0, before);
        self.outline
            .add_segment(!std::mem::take(&mut self.sentences_given));
        if self.tokens - self.window_start >= WINDOW_TOKENS {
            self.window_start = self.tokens;
            self.outline.end_window();
        }
        self
    }

    /// Opens an element here: before the next token, or the next segment. Elements may nest and
    /// overlap. Attributes with empty values are left out.
    pub fn open_element(&mut self, name: &str, attributes: &[(&str, &str)]) -> &mut Self {
        self.open_element_at(name, attributes, 0)
    }

    /// Closes the innermost open element of this name here. If there is none, nothing happens.
    pub fn close_element(&mut self, name: &str) -> &mut Self {
        self.close_element_at(name, 0)
    }

    /// Opens an element at a byte of the text that is pushed next, or of its sentences end to end.
    /// An element has every token that it overlaps.
    pub fn open_element_at(
        &mut self,
        name: &str,
        attributes: &[(&str, &str)],
        byte: usize,
    ) -> &mut Self {
        let edge = self.marks.open(name, attributes);
        self.place_edge(edge, byte);
        self
    }

    /// Closes an element at a byte of the text that is pushed next.
    pub fn close_element_at(&mut self, name: &str, byte: usize) -> &mut Self {
        if let Some(edge) = self.marks.close(name) {
            self.place_edge(edge, byte);
        }
        self
    }

    /// An edge inside raw text finds its token when that text is tokenised.
    fn place_edge(&mut self, edge: EdgeId, byte: usize) {
        let here = Place {
            segment: self.outline.lines.len() as u32,
            token: self.open_tokens() as u32,
        };
        self.marks.place(edge, here);
        if byte > 0 {
            self.queue.await_text(edge, byte);
        }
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

    /// Queues a whole segment of raw text.
    fn enqueue<S: AsRef<str>>(
        &mut self,
        parts: impl IntoIterator<Item = S>,
        offset: usize,
        find_sentences: bool,
    ) -> &mut Self {
        self.close_open_segment();
        self.queue.push_segment(parts, offset);
        self.outline.add_segment(find_sentences);
        if self.queue.is_between_windows() {
            self.outline.end_window();
        }
        if self.queue.is_full() {
            self.flush();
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
        let before: Vec<_> = self.shards.iter().map(Shard::size).collect();
        for (edge, token) in self.queue.tokenize(&mut self.shards, recipe) {
            self.marks.move_to_token(edge, token);
        }
        for shard in 0..self.shards.len() {
            let before = before.get(shard).copied().unwrap_or_default();
            self.tokens += self.shards[shard].len() - before.tokens;
            self.add_piece(shard, before);
        }
    }

    /// Notes that what a shard has gained since it had a size comes next in the corpus.
    fn add_piece(&mut self, shard: usize, before: Size) {
        let now = self.shards[shard].size();
        match self.pieces.last_mut() {
            _ if now.segments == before.segments => {}
            Some(last) if last.shard == shard => {
                (last.tokens.end, last.segments.end) = (now.tokens, now.segments)
            }
            _ => self.pieces.push(Piece {
                shard,
                tokens: before.tokens..now.tokens,
                segments: before.segments..now.segments,
            }),
        }
    }
}
