//! A corpus with a choice of tokens, layer and case.

use std::{borrow::Cow, fmt, sync::Arc};

use lexometry_base::array::Array;
use lexometry_language::{Folding, is_cjk};
use rayon::prelude::*;

use crate::{
    Case, Corpus, Error, Index, Language, Position, Result, SegmentId, Span, Stream, Vocabulary,
    WordId,
    index::SuffixArray,
    layer::{Counts, Layer},
    once,
    selection::Selection,
};

/// What algorithms work on: a corpus with a choice of tokens, layer and case. `&Corpus` converts
/// to the default view, which is all its folded words. A view is cheap to clone, and clones share
/// their counts and suffix array.
///
/// ```
/// # use lexometry_corpus_index::{Case, Corpus, SegmentId};
/// let corpus = Corpus::from_segments(["The end", "the start", "the middle"])?;
/// assert_eq!(corpus.view().frequency("THE"), 3);
/// assert_eq!(corpus.view().case(Case::Written).frequency("the"), 2);
/// assert_eq!(corpus.view().select([SegmentId(0)]).frequency("the"), 1);
/// # Ok::<(), lexometry_corpus_index::Error>(())
/// ```
#[derive(Clone)]
pub struct View {
    pub(crate) corpus: Corpus,
    layer: usize,
    case: Case,
    pub(crate) selection: Arc<Selection>,
}

impl From<&Corpus> for View {
    fn from(corpus: &Corpus) -> Self {
        let everything = std::iter::once(0..corpus.segment_count() as u32);
        let selection = Arc::new(Selection::of_segments(corpus, everything));
        Self {
            corpus: corpus.clone(),
            layer: 0,
            case: Case::Folded,
            selection,
        }
    }
}

impl From<Corpus> for View {
    fn from(corpus: Corpus) -> Self {
        Self::from(&corpus)
    }
}

impl From<&View> for View {
    fn from(view: &View) -> Self {
        view.clone()
    }
}

impl View {
    pub(crate) fn selecting(&self, selection: Selection) -> Self {
        Self {
            selection: Arc::new(selection),
            ..self.clone()
        }
    }

    /// The same layer and case, on the tokens of another view of this corpus.
    pub(crate) fn on_tokens_of(&self, other: &Self) -> Self {
        Self {
            selection: other.selection.clone(),
            ..self.clone()
        }
    }

    /// The same choices in a corpus that has the same layers.
    pub(crate) fn in_corpus(&self, corpus: Corpus) -> Self {
        Self {
            corpus,
            ..self.clone()
        }
    }

    /// Whether it sees folded forms or written ones.
    #[doc(hidden)]
    pub fn own_case(&self) -> Case {
        self.case
    }

    /// The same segments and layer, folded or as written.
    pub fn case(&self, case: Case) -> Self {
        Self {
            case,
            ..self.clone()
        }
    }

    /// The same segments and case on another layer. The error lists the known layers.
    pub fn layer(&self, name: &str) -> Result<Self> {
        let layer = self.corpus.layers().position(|known| known == name);
        Ok(Self {
            layer: layer.ok_or_else(|| Error::unknown("layer", name, self.corpus.layers()))?,
            ..self.clone()
        })
    }

    /// The same view of this corpus [with another language](Corpus::with_language).
    pub fn with_language(&self, language: Language) -> Self {
        let corpus = self.corpus.with_language(language);
        let same_ids = corpus.layers[0].folding == self.corpus.layers[0].folding;
        let view = Self {
            corpus,
            ..self.clone()
        };
        if same_ids {
            view
        } else {
            view.selecting(self.selection.without_counts())
        }
    }

    /// The whole corpus behind the view.
    #[inline]
    pub fn corpus(&self) -> &Corpus {
        &self.corpus
    }

    /// The name of the view's layer.
    pub fn layer_name(&self) -> &str {
        &self.own_layer().name
    }

    /// The whole corpus, on the same layer and in the same case.
    pub fn whole(&self) -> Self {
        Self {
            layer: self.layer,
            case: self.case,
            ..self.corpus.view()
        }
    }

    /// The same segments on the layer of the words.
    pub fn words(&self) -> Self {
        Self {
            layer: 0,
            ..self.clone()
        }
    }

    pub(crate) fn is_on_words(&self) -> bool {
        self.layer == 0
    }

    /// Whether the view sees folded forms.
    pub fn is_folded(&self) -> bool {
        self.case == Case::Folded
    }

    /// The number of tokens in the view's segments.
    pub fn len(&self) -> usize {
        self.selection.tokens
    }

    /// Whether the view has no tokens.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether the view's segments hold a token.
    #[inline]
    pub fn contains(&self, position: Position) -> bool {
        let spans = &self.selection.spans;
        spans
            .get(spans.partition_point(|span| span.end <= position))
            .is_some_and(|span| span.start <= position)
    }

    /// How many tokens of a span the view has.
    pub fn tokens_in(&self, span: Span) -> usize {
        self.parts_in(span).map(Span::len).sum()
    }

    /// The parts of a span that the view has.
    pub fn parts_in(&self, span: Span) -> impl Iterator<Item = Span> {
        crate::selection::parts_in(self.spans(), span)
    }

    /// The ids of the view's segments, in order.
    pub fn segment_ids(&self) -> impl Iterator<Item = SegmentId> + Clone {
        self.selection
            .segments
            .iter()
            .cloned()
            .flatten()
            .map(SegmentId)
    }

    /// The view's segments, in order. Where it has only parts of one, each part is a segment.
    pub fn segments(&self) -> impl Iterator<Item = Span> + Clone {
        self.pieces().map(|(_, span)| span)
    }

    /// Each of [`segments`](Self::segments), with the segment of the corpus that it lies in.
    pub fn pieces(&self) -> impl Iterator<Item = (SegmentId, Span)> + Clone {
        self.selection.pieces(&self.corpus)
    }

    /// The view's sentences, in order.
    pub fn sentences(&self) -> impl Iterator<Item = Span> {
        self.spans()
            .iter()
            .flat_map(|&span| self.stream().sentences_in(span))
    }

    /// The view's tokens as the fewest runs of whole segments.
    pub fn spans(&self) -> &[Span] {
        &self.selection.spans
    }

    /// The view's tokens as runs of whole segments of a size to hand to a thread. They do not
    /// depend on the number of threads.
    pub fn parts(&self) -> Vec<Span> {
        const PART: u32 = 1 << 16;
        let mut parts = Vec::new();
        for &Span { mut start, end } in self.spans() {
            while start < end {
                let last = start + (end.0 - start.0 - 1).min(PART);
                let cut = match last + 1 == end {
                    true => end,
                    false => self
                        .corpus
                        .segment(self.corpus.segment_at(last))
                        .end
                        .min(end),
                };
                parts.push(Span::new(std::mem::replace(&mut start, cut), cut));
            }
        }
        parts
    }

    /// The words that this view's ids stand for.
    #[inline]
    pub fn vocabulary(&self) -> &Vocabulary {
        self.own_layer().vocabulary(self.case)
    }

    /// How the words of this layer are folded.
    pub fn folding(&self) -> Folding {
        self.own_layer().folding
    }

    /// A string in the form that this view holds: folded, or left as it is.
    pub fn form<'a>(&self, word: &'a str) -> Cow<'a, str> {
        if self.is_folded() {
            self.folding().fold(word)
        } else {
            word.into()
        }
    }

    /// A word's id, after folding it if the view is folded.
    pub fn id(&self, word: &str) -> Option<WordId> {
        self.vocabulary().id(&self.form(word))
    }

    /// The word that an id stands for.
    #[inline]
    pub fn word(&self, id: WordId) -> &str {
        self.vocabulary().word(id)
    }

    /// The id that the folded view of this layer has for one of this view's ids.
    #[inline]
    pub fn folded_id(&self, id: WordId) -> WordId {
        if self.is_folded() {
            id
        } else {
            WordId(self.own_layer().folds[id.index()])
        }
    }

    /// Ids and boundaries by position, in which the view's own edges end segments. Take it once,
    /// outside a loop.
    #[inline(always)]
    pub fn stream(&self) -> Stream<'_> {
        let layer = self.own_layer();
        layer.stream_of(
            self.selection.tokens_of(self.layer, &layer.tokens),
            self.case,
        )
    }

    /// The id at a position.
    #[inline]
    pub fn id_at(&self, position: Position) -> WordId {
        self.stream().id(position)
    }

    /// The word at a position.
    #[inline]
    pub fn word_at(&self, position: Position) -> &str {
        self.word(self.id_at(position))
    }

    /// The ids in a span.
    #[inline]
    pub fn ids(
        &self,
        span: Span,
    ) -> impl ExactSizeIterator<Item = WordId> + DoubleEndedIterator + Clone {
        self.stream().ids(span)
    }

    /// A span in the view's forms, as one string: keys, if it is folded. To show it, take
    /// [`phrase_spelling`](Self::phrase_spelling). Tokens are parted by a space, except Chinese and
    /// Japanese words that were written without one.
    pub fn phrase(&self, span: Span) -> String {
        self.phrase_in(self.case, span)
    }

    pub(crate) fn phrase_in(&self, case: Case, span: Span) -> String {
        let (stream, vocabulary) = (
            self.own_layer().stream(case),
            self.own_layer().vocabulary(case),
        );
        let mut phrase = String::new();
        for position in span.positions() {
            let word = vocabulary.word(stream.id(position));
            let in_cjk = phrase.ends_with(is_cjk) || word.starts_with(is_cjk);
            let joined = self.layer == 0 && in_cjk && !stream.space_before(position);
            phrase.extend([
                if position == span.start || joined {
                    ""
                } else {
                    " "
                },
                word,
            ]);
        }
        phrase
    }

    /// How often a word occurs.
    pub fn frequency(&self, word: &str) -> usize {
        self.id(word)
            .map_or(0, |id| self.frequencies()[id.index()] as usize)
    }

    /// How often each id occurs in the view's segments. It is counted on first use.
    pub fn frequencies(&self) -> &[u32] {
        if !self.is_folded() {
            return self.written_frequencies();
        }
        let count = || match self.counts().suffixes.get() {
            Some(suffixes) => suffixes
                .buckets
                .windows(2)
                .map(|ends| ends[1] - ends[0])
                .collect(),
            None => self.fold_counts(self.written_frequencies()),
        };
        once::racing::<Array<u32>>(&self.counts().frequencies, || count().into())
    }

    pub(crate) fn written_frequencies(&self) -> &[u32] {
        let count = || self.case(Case::Written).count_words().into();
        once::racing::<Array<u32>>(&self.counts_in(Case::Written).frequencies, count)
    }

    /// The view's suffix array. It is built on first use, unless it came with a saved corpus.
    /// Threads that ask meanwhile wait for it.
    pub fn index(&self) -> Index<'_> {
        /// Below this many tokens, starting threads takes longer than sorting twice.
        const LARGE: usize = 1 << 14;
        let (cell, build) = (&self.counts().suffixes, || SuffixArray::build(self));
        let suffixes = if self.len() < LARGE {
            once::racing(cell, build)
        } else if self.corpus.structure.seams.is_some() {
            once::exactly_once(cell, || SuffixArray::build_mapped(self))
        } else {
            once::exactly_once(cell, build)
        };
        Index::new(self, suffixes)
    }

    /// Each word of the vocabulary with its frequency in the view's segments, which may be zero.
    pub fn word_counts(&self) -> impl ExactSizeIterator<Item = (&str, u32)> + Clone {
        let words = self.vocabulary().iter().map(|(_, word)| word);
        words.zip(self.frequencies().iter().copied())
    }

    fn fold_counts(&self, written: &[u32]) -> Vec<u32> {
        let mut folded = vec![0; self.vocabulary().len()];
        self.own_layer()
            .folds
            .iter()
            .zip(written)
            .for_each(|(&id, count)| folded[id as usize] += count);
        folded
    }

    fn count_words(&self) -> Vec<u32> {
        let (stream, parts, zeros) = (self.stream(), self.parts(), || {
            vec![0u32; self.vocabulary().len()]
        });
        let share = parts.len().div_ceil(rayon::current_num_threads()).max(4);
        let count = |parts: &[Span]| {
            let mut counts = zeros();
            parts
                .iter()
                .for_each(|&part| stream.ids(part).for_each(|id| counts[id.index()] += 1));
            counts
        };
        let add = |mut sums: Vec<u32>, more: Vec<u32>| {
            sums.iter_mut()
                .zip(more)
                .for_each(|(sum, count)| *sum += count);
            sums
        };
        parts
            .par_chunks(share)
            .map(count)
            .reduce_with(add)
            .unwrap_or_else(zeros)
    }

    #[inline]
    pub(crate) fn own_layer(&self) -> &Layer {
        &self.corpus.layers[self.layer]
    }

    pub(crate) fn counts(&self) -> &Counts {
        self.counts_in(self.case)
    }

    pub(crate) fn counts_in(&self, case: Case) -> &Counts {
        let whole = self.len() == self.corpus.len();
        &(if whole {
            &self.own_layer().counts
        } else {
            &self.selection.counts[self.layer]
        })[case as usize]
    }
}

impl fmt::Debug for View {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("View");
        fields
            .field("layer", &self.layer_name())
            .field("case", &self.case)
            .field("tokens", &self.len())
            .finish()
    }
}
