//! One value for each token: the words, or their lemmas or tags.

use std::{
    cmp::Ordering,
    sync::{Mutex, OnceLock},
};

use lexometry_base::{
    Rows,
    array::{Array, Buffer, prefetch},
};
use lexometry_language::Folding;
use rayon::prelude::*;

use crate::{
    Position, Span, Vocabulary, Window, WordId,
    collation::Ranks,
    index::{SuffixArray, ValueIndex},
};

// A stored token is its written form's id with three flags on top, so one load serves a whole step
// of a scan.
pub(crate) const ENDS_SEGMENT: u32 = 1 << 31;
pub(crate) const ENDS_SENTENCE: u32 = 1 << 30;
pub(crate) const SPACE_BEFORE: u32 = 1 << 29;
pub(crate) const ID: u32 = SPACE_BEFORE - 1;

pub(crate) const WORD_IS_TAKEN: &str = "the layer name `word` is taken; choose another";

/// Which form of each token a view sees.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Case {
    /// The key that the corpus's [`Folding`] gives: `The` and `the` are one word.
    #[default]
    Folded,
    /// The form as it was written.
    Written,
}

pub(crate) struct Layer {
    pub name: String,
    pub tokens: Array<u32>,
    pub written: Vocabulary,
    pub folded: Vocabulary,
    /// The folded id of each written id.
    pub folds: Array<u32>,
    /// For the whole corpus, by [`Case`].
    pub counts: [Counts; 2],
    pub folding: Folding,
    /// The orders in which the words have been asked for.
    pub ranks: Mutex<Vec<Ranks>>,
    pub shortcuts: Shortcuts,
}

/// What lets a query pass over most of a layer. Each is made on first use, and saved.
#[derive(Default)]
pub(crate) struct Shortcuts {
    /// For a further layer of few values.
    pub planes: OnceLock<Array<u64>>,
    /// For a further layer of many, and for the written words.
    pub values: OnceLock<ValueIndex>,
    /// For the words.
    pub segment_ends: OnceLock<Array<u64>>,
    pub sentence_ends: OnceLock<Array<u64>>,
    /// The written ids of each folded one. It is not saved.
    pub spellings: OnceLock<Rows<u32>>,
    /// Whether they came from a file, and the layer's other caches with them.
    pub are_saved: bool,
}

/// What a view works out on first use.
#[derive(Default)]
pub(crate) struct Counts {
    pub frequencies: OnceLock<Array<u32>>,
    /// For a folded view, the written id that stands for each word.
    pub spellings: OnceLock<Array<u32>>,
    /// For a written view, how many sentences begin with each word.
    pub openings: OnceLock<Array<u32>>,
    pub suffixes: OnceLock<SuffixArray>,
}

impl Layer {
    #[inline]
    pub fn vocabulary(&self, case: Case) -> &Vocabulary {
        if case == Case::Folded {
            &self.folded
        } else {
            &self.written
        }
    }

    #[inline]
    pub fn stream(&self, case: Case) -> Stream<'_> {
        self.stream_of(&self.tokens, case)
    }

    /// The stream of this layer's `tokens`, which may have boundaries of their own.
    #[inline]
    pub fn stream_of<'a>(&'a self, tokens: &'a [u32], case: Case) -> Stream<'a> {
        Stream {
            tokens,
            folds: (case == Case::Folded).then(|| &*self.folds),
        }
    }
}

/// A view's ids and boundaries at any position of the corpus, for inner loops: every method is a
/// load or two.
///
/// ```
/// # use lexometry_corpus_index::{Corpus, Position};
/// let view = Corpus::from_segments(["a b", "A"])?.view();
/// let stream = view.stream();
/// assert_eq!(stream.id(Position(0)), stream.id(Position(2)));
/// assert!(stream.ends_segment(Position(1)));
/// # Ok::<(), lexometry_corpus_index::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Stream<'a> {
    tokens: &'a [u32],
    folds: Option<&'a [u32]>,
}

impl std::fmt::Debug for Stream<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Stream")
            .field("len", &self.tokens.len())
            .finish()
    }
}

impl<'a> Stream<'a> {
    #[inline(always)]
    fn decode(self, token: u32) -> WordId {
        WordId(
            self.folds
                .map_or(token & ID, |folds| folds[(token & ID) as usize]),
        )
    }

    #[inline(always)]
    fn has(self, position: Position, flag: u32) -> bool {
        self.tokens[position.index()] & flag != 0
    }

    /// The id of the token at `position`.
    #[inline(always)]
    pub fn id(self, position: Position) -> WordId {
        self.decode(self.tokens[position.index()])
    }

    /// The ids of the tokens in `span`.
    #[inline]
    pub fn ids(
        self,
        span: Span,
    ) -> impl ExactSizeIterator<Item = WordId> + DoubleEndedIterator + Clone + use<'a> {
        self.tokens[span.range()]
            .iter()
            .map(move |&token| self.decode(token))
    }

    /// Whether two spans have the same written words, with the same spaces between them.
    #[inline]
    pub(crate) fn are_written_alike(self, first: Span, second: Span) -> bool {
        let pairs = self.tokens[first.range()]
            .iter()
            .zip(&self.tokens[second.range()]);
        let mut seen = ID;
        first.len() == second.len()
            && pairs.fold(0, |unlike, (a, b)| {
                unlike | (a ^ b) & std::mem::replace(&mut seen, ID | SPACE_BEFORE)
            }) == 0
    }

    /// The ids after `position`, nearest first, to the end of its segment.
    #[inline]
    pub fn after(self, position: Position) -> impl Iterator<Item = WordId> + use<'a> {
        let pairs = self.tokens[position.index()..].windows(2);
        pairs
            .take_while(|pair| pair[0] & ENDS_SEGMENT == 0)
            .map(move |pair| self.decode(pair[1]))
    }

    /// The tokens with their ids decoded, for work that reads each one many times. It is a stream
    /// again through [`Self::decoded`].
    pub(crate) fn decode_all(self) -> Option<Buffer<u32>> {
        let mut decoded = self.folds.map(|_| Buffer::zeroed(self.tokens.len()))?;
        let chunks = decoded
            .par_chunks_mut(1 << 16)
            .zip(self.tokens.par_chunks(1 << 16));
        chunks.for_each(|(new, old)| {
            new.iter_mut()
                .zip(old)
                .for_each(|(new, &old)| *new = self.decode(old).0 | old & !ID)
        });
        Some(decoded)
    }

    /// The same tokens, with each written id given as its entry in `table`.
    pub(crate) fn through<'b>(self, table: &'b [u32]) -> Stream<'b>
    where
        'a: 'b,
    {
        Stream {
            tokens: self.tokens,
            folds: Some(table),
        }
    }

    pub(crate) fn decoded(tokens: &'a [u32]) -> Self {
        Self {
            tokens,
            folds: None,
        }
    }

    /// Like [`after`](Self::after) for exactly `count` ids, each plus one, and zero once the
    /// segment has ended. It does not branch on where that is.
    #[inline(always)]
    pub(crate) fn padded_after(
        self,
        position: Position,
        count: usize,
    ) -> impl Iterator<Item = u32> + use<'a> {
        let (mut previous, mut ended) = (self.tokens[position.index()], 0);
        (1..count + 1).map(move |step| {
            ended |= previous & ENDS_SEGMENT;
            previous = self.tokens[(position.index() + step).min(self.tokens.len() - 1)];
            (self.decode(previous).0 + 1) * u32::from(ended == 0)
        })
    }

    /// Compares up to `limit` of the ids [after](Self::after) two positions. Gives the number that
    /// they share, and the order of the first against the second.
    #[inline]
    pub(crate) fn compare_after(
        self,
        first: Position,
        second: Position,
        limit: usize,
    ) -> (usize, Ordering) {
        const STRIDE: usize = 32;
        let stretch = |start: usize| self.tokens.get(start..)?.first_chunk::<STRIDE>();
        let mut shared = 0;
        // Equal tokens inside a segment are passed over many at a time, in vectors.
        while shared + STRIDE <= limit
            && let (Some(a), Some(b)) = (
                stretch(first.index() + shared),
                stretch(second.index() + shared),
            )
            && a[1..]
                .iter()
                .zip(&b[1..])
                .fold(0, |bits, (a, b)| bits | a ^ b)
                == 0
            && (a.iter().fold(b[0], |bits, token| bits | token) & ENDS_SEGMENT) == 0
        {
            shared += STRIDE - 1;
        }
        let [mut a, mut b] = [first, second].map(|at| self.after(at + shared as u32));
        while shared < limit {
            match (a.next(), b.next()) {
                (Some(a), Some(b)) if a == b => shared += 1,
                (a, b) => return (shared, a.cmp(&b)),
            }
        }
        (limit, Ordering::Equal)
    }

    /// The ids before `position`, nearest first, to the start of its segment.
    #[inline]
    pub fn before(self, position: Position) -> impl Iterator<Item = WordId> + use<'a> {
        let earlier = self.tokens[..position.index()].iter().rev();
        earlier
            .take_while(|&&token| token & ENDS_SEGMENT == 0)
            .map(move |&token| self.decode(token))
    }

    /// A span of one token or more, widened by a window as far as its segment allows.
    #[inline]
    pub fn widen(self, span: Span, window: Window) -> Span {
        let before = self.before(span.start).take(window.left).count();
        Span::new(
            span.start - before as u32,
            span.end + self.after(span.end - 1).take(window.right).count() as u32,
        )
    }

    /// The sentences of a span that holds whole ones.
    pub fn sentences_in(self, span: Span) -> impl Iterator<Item = Span> + use<'a> {
        let mut start = span.start;
        let lasts = span
            .positions()
            .filter(move |&position| self.ends_sentence(position));
        lasts.map(move |last| Span::new(std::mem::replace(&mut start, last + 1), last + 1))
    }

    /// Whether the token is the first of its segment.
    #[inline(always)]
    pub fn starts_segment(self, position: Position) -> bool {
        position.0 == 0 || self.ends_segment(position - 1)
    }

    /// Whether the token is the last of its segment.
    #[inline(always)]
    pub fn ends_segment(self, position: Position) -> bool {
        self.has(position, ENDS_SEGMENT)
    }

    /// Whether the token is the first of its sentence.
    #[inline(always)]
    pub fn starts_sentence(self, position: Position) -> bool {
        position.0 == 0 || self.ends_sentence(position - 1)
    }

    /// Whether the token is the last of its sentence. The last token of a segment always is.
    #[inline(always)]
    pub fn ends_sentence(self, position: Position) -> bool {
        self.has(position, ENDS_SENTENCE)
    }

    /// Whether white space stood between the token and the one before it in its segment.
    #[inline(always)]
    pub fn space_before(self, position: Position) -> bool {
        self.has(position, SPACE_BEFORE)
    }

    /// Starts fetching the text at `position`, which need not exist, so that a later look at it
    /// does not wait.
    #[inline(always)]
    #[doc(hidden)]
    pub fn prefetch(self, position: Position) {
        prefetch(self.tokens, position.index());
    }

    /// The items of a list of places scattered over the corpus, with the text at upcoming ones
    /// prefetched.
    #[inline]
    #[doc(hidden)]
    pub fn visit<'b, T, F: Fn(&T) -> Position>(
        self,
        items: &'b [T],
        position: F,
    ) -> impl ExactSizeIterator<Item = &'b T> + use<'a, 'b, T, F> {
        const AHEAD: usize = 24;
        items
            .iter()
            .take(AHEAD)
            .for_each(|item| self.prefetch(position(item)));
        items.iter().enumerate().map(move |(index, item)| {
            if let Some(upcoming) = items.get(index + AHEAD) {
                self.prefetch(position(upcoming));
            }
            item
        })
    }
}
