//! Alphabetical order for the rows of a list.

use std::cmp::Ordering;

use lexometry_language::Collation;

use crate::{Case, Span, View, WordId, WordOrder};

/// Ranking the vocabulary pays once a list has a row for each so many of its words.
const WORDS_PER_ROW: usize = 8;

/// Orders a view's words and phrases as its [`WordOrder`] does. For a short list it compares the
/// words themselves, which spares ranking the whole vocabulary.
///
/// ```
/// # use lexometry_corpus_index::Corpus;
/// let view = Corpus::from_segments(["Zaun Äpfel Baum"])?.view();
/// let mut ids: Vec<_> = view.vocabulary().iter().map(|(id, _)| id).collect();
/// let alphabet = view.alphabet(ids.len());
/// ids.sort_by(|&a, &b| alphabet.words(a, b));
/// assert_eq!(view.spelling(ids[0]), "Äpfel");
/// # Ok::<(), lexometry_corpus_index::Error>(())
/// ```
#[derive(Debug)]
#[doc(hidden)]
pub struct Alphabet {
    view: View,
    means: Means,
}

#[derive(Debug)]
enum Means {
    Ranks(WordOrder),
    Keys(View, Box<Collation>),
}

impl View {
    /// The order for a list of about so many rows.
    #[doc(hidden)]
    pub fn alphabet(&self, rows: usize) -> Alphabet {
        let means = if let Some(order) = self.word_order_for(rows) {
            Means::Ranks(order)
        } else {
            let collation = Collation::new(self.corpus().language());
            Means::Keys(self.case(Case::Folded), collation.into())
        };
        let view = self.clone();
        Alphabet { view, means }
    }

    /// The order of all words, if that is known or pays for so many rows.
    pub(crate) fn word_order_for(&self, rows: usize) -> Option<WordOrder> {
        let pays = rows > self.vocabulary().len() / WORDS_PER_ROW;
        self.known_word_order()
            .or_else(|| pays.then(|| self.word_order()))
    }
}

impl Alphabet {
    /// Orders two words.
    #[inline]
    pub fn words(&self, first: WordId, second: WordId) -> Ordering {
        match &self.means {
            _ if first == second => Ordering::Equal,
            Means::Ranks(order) => order.rank(first).cmp(&order.rank(second)),
            Means::Keys(folded, collation) => {
                let key = |id| folded.word(self.view.folded_id(id));
                // Capitals have the lower ids, and come last.
                collation
                    .compare(key(first), key(second))
                    .then(second.cmp(&first))
            }
        }
    }

    /// Orders two phrases word by word.
    pub fn phrases(&self, first: Span, second: Span) -> Ordering {
        let mut pairs = self.view.ids(first).zip(self.view.ids(second));
        match pairs.find(|(first, second)| first != second) {
            Some((first, second)) => self.words(first, second),
            None => first.len().cmp(&second.len()),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use crate::{Case, Corpus, Language};

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 48, ..Default::default() })]

        #[test]
        fn comparing_words_agrees_with_their_ranks(text in "[aAäÄåzZßs1é -]{1,40}", written: bool) {
            let case = if written { Case::Written } else { Case::Folded };
            let corpus = Corpus::from_segments([text]).unwrap().with_language(Language::SWEDISH);
            let view = corpus.view().case(case);
            let (direct, ranked) = (view.alphabet(0), view.alphabet(usize::MAX));
            for (a, _) in view.vocabulary().iter() {
                for (b, _) in view.vocabulary().iter() {
                    prop_assert_eq!(direct.words(a, b), ranked.words(a, b));
                }
            }
        }
    }
}
