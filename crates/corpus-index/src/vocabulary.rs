//! The distinct words of a layer.

use std::{borrow::Cow, cmp::Ordering, fmt, sync::OnceLock};

use lexometry_base::array::Array;
use lexometry_language::canonical;
use memchr::memmem;

use crate::{
    WordId,
    strings::{Strings, range_of},
};

/// Building the transducer takes over a hundred bytes for each byte of its longest key.
const MAX_KEY_BYTES: usize = 8192;

/// The distinct words of one layer, as written or folded, numbered in code point order. A subcorpus
/// shares the vocabulary of its corpus.
///
/// ```
/// # use lexometry_corpus_index::{Corpus, WordId};
/// let view = Corpus::from_segments(["The cat saw the dog"])?.view();
/// let words: Vec<_> = view.vocabulary().iter().map(|(_, word)| word).collect();
/// assert_eq!(words, ["cat", "dog", "saw", "the"]);
/// assert_eq!(view.vocabulary().id("dog"), Some(WordId(1)));
/// # Ok::<(), lexometry_corpus_index::Error>(())
/// ```
pub struct Vocabulary {
    pub(crate) words: Strings,
    /// Built when it is first searched or saved.
    pub(crate) fst: OnceLock<fst::Map<Array<u8>>>,
    pub(crate) irregular: OnceLock<Array<WordId>>,
}

impl Vocabulary {
    pub(crate) fn new(sorted_words: Strings) -> Self {
        Self {
            words: sorted_words,
            fst: OnceLock::new(),
            irregular: OnceLock::new(),
        }
    }

    /// The number of distinct words.
    #[inline]
    pub fn len(&self) -> usize {
        self.words.len()
    }

    /// Whether there are no words.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The word with this id.
    #[inline]
    pub fn word(&self, id: WordId) -> &str {
        self.words.get(id.index())
    }

    /// The id of exactly this string. [`View::id`](crate::View::id) folds it first where the view
    /// is folded.
    #[inline]
    pub fn id(&self, word: &str) -> Option<WordId> {
        if let Some(fst) = self.fst.get().filter(|_| word.len() <= MAX_KEY_BYTES) {
            return fst.get(word).map(|id| WordId(id as u32));
        }
        // A few look-ups are not worth building the transducer for.
        let (mut low, mut high) = (0, self.len());
        while low < high {
            let middle = low.midpoint(high);
            match self.words.raw(middle).cmp(word.as_bytes()) {
                Ordering::Less => low = middle + 1,
                Ordering::Equal => return Some(WordId(middle as u32)),
                Ordering::Greater => high = middle,
            }
        }
        None
    }

    /// Looks up so many words, which come in order, in time logarithmic in the distance between them.
    pub(crate) fn finder(&self, words: usize) -> impl FnMut(&str) -> Option<WordId> {
        /// Over a longer distance, each step is a cache miss, and the transducer is quicker.
        const NEAR: usize = 32;
        let (mut first, are_far_apart) = (0, self.fst.get().is_some() && words * NEAR < self.len());
        move |word| {
            if are_far_apart {
                return self.id(word);
            }
            let is_before = |id: usize| id < self.len() && self.words.raw(id) < word.as_bytes();
            let mut stride = 1;
            while is_before(first + stride - 1) {
                (first, stride) = (first + stride, stride * 2);
            }
            while stride > 1 {
                stride /= 2;
                first += if is_before(first + stride - 1) {
                    stride
                } else {
                    0
                };
            }
            (first < self.len() && self.words.raw(first) == word.as_bytes())
                .then_some(WordId(first as u32))
        }
    }

    /// Every word with its id, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (WordId, &str)> + Clone {
        self.words
            .iter()
            .enumerate()
            .map(|(id, word)| (WordId(id as u32), word))
    }

    /// The words that contain `part`, in order. One vectorised search runs over all the words at
    /// once.
    pub fn containing<'a>(&'a self, part: &'a [u8]) -> impl Iterator<Item = WordId> + 'a {
        let (finder, bytes, starts) = (
            memmem::Finder::new(part),
            &*self.words.bytes,
            &*self.words.starts,
        );
        let mut next = 0;
        std::iter::from_fn(move || {
            while next < self.len() {
                let from = starts[next] as usize;
                let at = from + finder.find(&bytes[from..])?;
                let id = if part.is_empty() {
                    next
                } else {
                    range_of(starts, at as u32)
                };
                next = id + 1;
                if at + part.len() <= starts[next] as usize {
                    return Some(WordId(id as u32));
                }
            }
            None
        })
    }

    /// The words that are not in their [canonical] form: those with a decomposed accent or an
    /// invisible character. Most corpora have few.
    #[doc(hidden)]
    pub fn irregular(&self) -> &[WordId] {
        let find = || {
            let irregular = self
                .iter()
                .filter(|&(_, word)| !word.is_ascii() && canonical(word) != word);
            irregular.map(|(id, _)| id).collect::<Vec<_>>().into()
        };
        self.irregular.get_or_init(find)
    }

    /// The transducer from words to ids, for prefix, range and automaton searches. A word of more
    /// than 8,192 bytes is there as that many, followed by its id.
    pub fn fst(&self) -> &fst::Map<impl AsRef<[u8]> + Sync> {
        self.fst.get_or_init(|| {
            let key = |id: usize| match self.words.raw(id).split_at_checked(MAX_KEY_BYTES) {
                Some((start, [_, ..])) => Cow::from([start, &(id as u32).to_be_bytes()].concat()),
                _ => self.words.raw(id).into(),
            };
            let entries = (0..self.len()).map(|id| (key(id), id as u64));
            let map = fst::Map::from_iter(entries).and_then(|map| map.map_data(Array::from));
            map.expect("the words are sorted and distinct")
        })
    }
}

impl fmt::Debug for Vocabulary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Vocabulary")
            .field("len", &self.len())
            .finish()
    }
}
