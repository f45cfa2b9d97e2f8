//! A vocabulary in the order of its language's dictionaries.

use std::{cmp::Ordering, sync::MutexGuard};

use lexometry_base::{Rows, array::Array};
use lexometry_language::Collation;
use rayon::prelude::*;

use crate::{Case, Language, Span, Stream, View, WordId};

const WORDS_PER_TASK: usize = 1 << 13;

/// The rank of each id of one vocabulary.
#[derive(Clone)]
pub(crate) struct Ranks {
    pub language: Option<Language>,
    pub case: Case,
    pub ranks: Array<u32>,
}

/// A view's words in the alphabetical order of its language, as numbers, so that sorting text is a
/// sort of integers. Spellings of one word are adjacent, with capitals last.
///
/// ```
/// # use lexometry_corpus_index::Corpus;
/// let view = Corpus::from_segments(["Zaun Äpfel Baum"])?.view();
/// let order = view.word_order();
/// let rank = |word| view.id(word).map(|id| order.rank(id));
/// assert_eq!([rank("Äpfel"), rank("Baum"), rank("Zaun")], [Some(0), Some(1), Some(2)]);
/// # Ok::<(), lexometry_corpus_index::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct WordOrder {
    view: View,
    ranks: Array<u32>,
}

impl WordOrder {
    /// A word's place among the words of the vocabulary.
    #[inline]
    pub fn rank(&self, id: WordId) -> u32 {
        self.ranks[id.index()]
    }

    /// The rank of each id.
    #[inline]
    pub fn ranks(&self) -> &[u32] {
        &self.ranks
    }

    /// Orders two phrases word by word.
    pub fn compare(&self, first: Span, second: Span) -> Ordering {
        let (stream, ranks) = (self.view.stream(), self.ranks());
        let ranks_in = |span| stream.ids(span).map(|id| ranks[id.index()]);
        ranks_in(first).cmp(ranks_in(second))
    }

    /// A table through which [`RankedText::stream`] gives ranks at the cost of ids.
    #[doc(hidden)]
    pub fn text(&self) -> RankedText {
        RankedText::new(&self.view, &self.ranks)
    }
}

/// A view's text with each word's [rank](WordOrder) in place of its id.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct RankedText {
    view: View,
    table: Array<u32>,
}

impl RankedText {
    /// `ranks` has one for each of the view's ids.
    pub(crate) fn new(view: &View, ranks: &Array<u32>) -> Self {
        let table = match view.is_folded() {
            true => {
                let (folds, ranks) = (view.own_layer().folds.iter(), &**ranks);
                folds
                    .map(|&id| ranks[id as usize])
                    .collect::<Vec<_>>()
                    .into()
            }
            false => ranks.clone(),
        };
        Self {
            view: view.clone(),
            table,
        }
    }

    /// The stream, whose ids are ranks.
    #[inline]
    pub fn stream(&self) -> Stream<'_> {
        self.view.stream().through(&self.table)
    }
}

impl View {
    /// The alphabetical order of the vocabulary. It is worked out on first use, and saved with the
    /// corpus.
    pub fn word_order(&self) -> WordOrder {
        if let Some(known) = self.known_word_order() {
            return known;
        }
        let (language, case) = (self.corpus().language().cloned(), self.own_case());
        let ranks = Array::from(match case {
            Case::Folded => {
                let word = |id| self.word(WordId(id as u32));
                collate(
                    self.vocabulary().len(),
                    word,
                    &Collation::new(language.as_ref()),
                )
            }
            Case::Written => self.rank_spellings(),
        });
        self.known_ranks().push(Ranks {
            language,
            case,
            ranks: ranks.clone(),
        });
        WordOrder {
            view: self.clone(),
            ranks,
        }
    }

    /// The same, if it has been worked out.
    pub(crate) fn known_word_order(&self) -> Option<WordOrder> {
        let key = (self.corpus().language(), self.own_case());
        let known = self.known_ranks();
        let found = known
            .iter()
            .find(|it| (it.language.as_ref(), it.case) == key)?;
        Some(WordOrder {
            view: self.clone(),
            ranks: found.ranks.clone(),
        })
    }

    fn known_ranks(&self) -> MutexGuard<'_, Vec<Ranks>> {
        self.own_layer()
            .ranks
            .lock()
            .expect("nothing panics under this lock")
    }

    /// Written forms follow the order of their keys. Capitals have the lower ids, so those of one
    /// key are taken backwards.
    fn rank_spellings(&self) -> Vec<u32> {
        let keys = self.case(Case::Folded).word_order();
        let (key_ranks, folds) = (keys.ranks(), &*self.own_layer().folds);
        let by_key = (0..folds.len() as u32)
            .rev()
            .map(|id| (key_ranks[folds[id as usize] as usize], id));
        invert(
            Rows::grouped(key_ranks.len(), by_key)
                .items()
                .iter()
                .copied(),
        )
    }
}

/// The rank of each of `len` words. Those that collate alike keep their order.
pub(crate) fn collate<'a>(
    len: usize,
    word: impl Fn(usize) -> &'a str + Sync,
    collation: &Collation,
) -> Vec<u32> {
    let keys_from = |first: usize| {
        let (mut keys, mut key) = (Rows::new(), Vec::new());
        for id in first..len.min(first + WORDS_PER_TASK) {
            collation.write_key(word(id), &mut key);
            keys.push(key.drain(..));
        }
        keys
    };
    let keys: Vec<Rows<u8>> = (0..len)
        .into_par_iter()
        .step_by(WORDS_PER_TASK)
        .map(keys_from)
        .collect();
    let mut order: Vec<(&[u8], u32)> = keys.iter().flat_map(Rows::iter).zip(0..).collect();
    // Code point order is nearly right already, which a merge sort makes use of.
    order.par_sort();
    invert(order.iter().map(|&(_, id)| id))
}

/// The place of each id in `order`.
fn invert(order: impl ExactSizeIterator<Item = u32>) -> Vec<u32> {
    let mut ranks = vec![0; order.len()];
    order
        .zip(0..)
        .for_each(|(id, rank)| ranks[id as usize] = rank);
    ranks
}
