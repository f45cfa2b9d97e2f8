//! A corpus with a choice of segments, layer and case.

use std::{borrow::Cow, collections::BTreeMap, fmt, ops::Range, sync::Arc};

use lexometry_language::{fold, is_cjk};
use rayon::prelude::*;

use crate::{
    Case, Corpus, Error, Index, Language, Position, Result, SegmentId, Span, Stream, Vocabulary,
    WordId,
    index::SuffixArray,
    layer::{Counts, Layer},
    once,
};

/// What algorithms work on: a corpus with a choice of segments, layer and case. `&Corpus` converts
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
    corpus: Corpus,
    layer: usize,
    case: Case,
    selection: Arc<Selection>,
}

struct Selection {
    /// Sorted runs of segments that do not touch, and their tokens.
    segments: Vec<Range<u32>>,
    spans: Vec<Span>,
    tokens: usize,
    /// By layer and case. A view of the whole corpus uses its layer's instead.
    counts: Vec<[Counts; 2]>,
}

impl From<&Corpus> for View {
    fn from(corpus: &Corpus) -> Self {
        Self::new(
            corpus,
            0,
            Case::Folded,
            std::iter::once(0..corpus.segment_count() as u32),
        )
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
    fn new(
        corpus: &Corpus,
        layer: usize,
        case: Case,
        runs: impl Iterator<Item = Range<u32>>,
    ) -> Self {
        let mut segments: Vec<Range<u32>> = Vec::new();
        for run in runs {
            match segments.last_mut() {
                Some(last) if last.end == run.start => last.end = run.end,
                _ => segments.push(run),
            }
        }
        let spans: Vec<_> = segments
            .iter()
            .map(|run| corpus.span_of(SegmentId(run.start)..SegmentId(run.end)))
            .collect();
        let tokens = spans.iter().map(|span| span.len()).sum();
        let counts = corpus.layers.iter().map(|_| Default::default()).collect();
        Self {
            corpus: corpus.clone(),
            layer,
            case,
            selection: Arc::new(Selection {
                segments,
                spans,
                tokens,
                counts,
            }),
        }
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

    /// The subcorpus of this view's segments that pass a test.
    pub fn filter(&self, mut keep: impl FnMut(SegmentId) -> bool) -> Self {
        let kept = self
            .segment_ids()
            .filter(|&id| keep(id))
            .map(|id| id.0..id.0 + 1);
        Self::new(&self.corpus, self.layer, self.case, kept)
    }

    /// The subcorpus of this view's segments that are among `ids`.
    pub fn select(&self, ids: impl IntoIterator<Item = SegmentId>) -> Self {
        let mut chosen = vec![false; self.corpus.segment_count()];
        for id in ids
            .into_iter()
            .filter(|id| id.index() < self.corpus.segment_count())
        {
            chosen[id.index()] = true;
        }
        self.filter(|id| chosen[id.index()])
    }

    /// The subcorpus in which an attribute has one of these values. A value that the corpus has
    /// only in another letter case stands for that one; one that it lacks is an error that lists
    /// those it has.
    pub fn with_attribute(
        &self,
        name: &str,
        values: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self> {
        let attribute = self.corpus.attribute(name)?;
        let mut wanted = foldhash::HashSet::default();
        for value in values {
            let (value, folded) = (value.as_ref(), fold(value.as_ref()));
            let mut found: Vec<_> = attribute
                .values()
                .filter(|known| fold(known) == folded)
                .collect();
            if found.is_empty() {
                return Err(Error::unknown("attribute value", value, attribute.values()));
            } else if found.contains(&value) {
                found.retain(|known| *known == value);
            }
            wanted.extend(found);
        }
        let runs = attribute.runs().filter(|(_, value)| wanted.contains(value));
        Ok(self.select(runs.flat_map(|(run, _)| (run.start.0..run.end.0).map(SegmentId))))
    }

    /// The subcorpus that meets conditions written `KEY=VALUE`. Conditions on one key are
    /// alternatives, and those on different keys must all hold.
    ///
    /// ```
    /// # use lexometry_corpus_index::CorpusBuilder;
    /// let mut builder = CorpusBuilder::new();
    /// for (year, text) in [("1990", "one"), ("2000", "two"), ("2010", "three")] {
    ///     builder.set_attribute("year", year).push_text(text);
    /// }
    /// assert_eq!(builder.finish()?.view().subcorpus(["year=1990", "year=2010"])?.len(), 2);
    /// # Ok::<(), lexometry_corpus_index::Error>(())
    /// ```
    pub fn subcorpus(&self, conditions: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        let mut values_by_key = BTreeMap::<String, Vec<String>>::new();
        for condition in conditions {
            let condition = condition.as_ref();
            let Some((key, value)) = condition.split_once('=') else {
                return Err(Error::syntax(format!("`{condition}` is not KEY=VALUE")));
            };
            values_by_key
                .entry(key.into())
                .or_default()
                .push(value.into());
        }
        values_by_key
            .iter()
            .try_fold(self.clone(), |view, (key, values)| {
                view.with_attribute(key, values)
            })
    }

    /// The same view of this corpus [with another language](Corpus::with_language).
    pub fn with_language(&self, language: Language) -> Self {
        Self {
            corpus: self.corpus.with_language(language),
            ..self.clone()
        }
    }

    /// The rest of the corpus, on the same layer and in the same case.
    pub fn complement(&self) -> Self {
        let runs = &self.selection.segments;
        let starts = [0].into_iter().chain(runs.iter().map(|run| run.end));
        let ends = runs
            .iter()
            .map(|run| run.start)
            .chain([self.corpus.segment_count() as u32]);
        Self::new(
            &self.corpus,
            self.layer,
            self.case,
            starts.zip(ends).map(|(start, end)| start..end),
        )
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

    /// The same segments on the layer of the words.
    pub fn words(&self) -> Self {
        Self {
            layer: 0,
            ..self.clone()
        }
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

    /// The ids of the view's segments, in order.
    pub fn segment_ids(&self) -> impl Iterator<Item = SegmentId> + Clone {
        self.selection
            .segments
            .iter()
            .cloned()
            .flatten()
            .map(SegmentId)
    }

    /// The view's segments, in order.
    pub fn segments(&self) -> impl Iterator<Item = Span> + Clone {
        self.segment_ids().map(|id| self.corpus.segment(id))
    }

    /// The view's sentences, in order.
    pub fn sentences(&self) -> impl Iterator<Item = Span> {
        self.spans()
            .iter()
            .flat_map(|&span| self.corpus.sentences_in(span))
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
                let cut = if last + 1 == end {
                    end
                } else {
                    self.corpus.segment(self.corpus.segment_at(last)).end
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

    /// A string in the form that this view holds: folded, or left as it is.
    pub fn form<'a>(&self, word: &'a str) -> Cow<'a, str> {
        if self.is_folded() {
            fold(word)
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

    /// Ids and boundaries by position. Take it once, outside a loop.
    #[inline]
    pub fn stream(&self) -> Stream<'_> {
        self.own_layer().stream(self.case)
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

    /// A span in the view's forms, as one string. Tokens are parted by a space, except Chinese and
    /// Japanese words that were written without one.
    pub fn phrase(&self, span: Span) -> String {
        let mut phrase = String::new();
        for position in span.positions() {
            let word = self.word_at(position);
            let in_cjk = phrase.ends_with(is_cjk) || word.starts_with(is_cjk);
            let joined = self.layer == 0 && in_cjk && !self.stream().space_before(position);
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
        once::racing::<Vec<u32>>(&self.counts().frequencies, || {
            match self.counts().suffixes.get() {
                Some(suffixes) => suffixes
                    .buckets
                    .windows(2)
                    .map(|ends| ends[1] - ends[0])
                    .collect(),
                None if self.is_folded() => {
                    self.fold_counts(self.case(Case::Written).frequencies())
                }
                None => self.count_words(),
            }
        })
    }

    /// The view's suffix array. It is built on first use, unless it came with a saved corpus.
    /// Threads that ask meanwhile wait for it.
    pub fn index(&self) -> Index<'_> {
        /// Below this many tokens, starting threads takes longer than sorting twice.
        const LARGE: usize = 1 << 14;
        let (cell, build) = (&self.counts().suffixes, || SuffixArray::build(self));
        let suffixes = if self.len() < LARGE {
            once::racing(cell, build)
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
        let whole = self.len() == self.corpus.len();
        &(if whole {
            &self.own_layer().counts
        } else {
            &self.selection.counts[self.layer]
        })[self.case as usize]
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
