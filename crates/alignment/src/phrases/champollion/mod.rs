//! Translating collocations by Dice, after Smadja, McKeown and Hatzivassiloglou (1996).

mod search;
mod translation;

use lexometry_concordance::Query;
use lexometry_corpus_index::Bitext;
use lexometry_language::WordKind;
use rayon::prelude::*;
use search::Search;
pub use translation::CollocationTranslation;

use super::word_kinds;
use crate::Result;
use crate::cooccurrence::{PairItems, set};

/// Finds the set of target words that best goes with a source collocation. It needs no word links.
///
/// ```
/// use lexometry_alignment::Champollion;
/// use lexometry_corpus_index::Bitext;
///
/// let bitext = Bitext::from_pairs([
///     ("make a decision", "prendre une décision"),
///     ("make this hard decision", "prendre cette dure décision"),
///     ("take the train", "prendre le train"),
///     ("a good decision", "une bonne décision"),
/// ])?;
/// let found = Champollion::new(&bitext).translate("make … decision")?.expect("it occurs twice");
/// assert_eq!((&*found.target, found.is_rigid), ("prendre … décision", false));
/// # Ok::<(), lexometry_alignment::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Champollion {
    bitext: Bitext,
    /// The content words of the target.
    words: PairItems,
    min_frequency: usize,
}

impl Champollion {
    /// Indexes a bitext. Function words are the target language's stop words or, if the bitext
    /// does not name its languages, the words that look like them by frequency and length.
    pub fn new(bitext: &Bitext) -> Self {
        let index_target = || {
            let target = bitext.target();
            let kinds = word_kinds(target);
            let content_words = |segment| {
                let words = target.ids(segment).map(|word| word.0);
                words.filter(|&word| kinds[word as usize] == WordKind::Content)
            };
            PairItems::once_a_pair(target.segments().map(content_words), kinds.len())
        };
        let (_, words) = rayon::join(|| bitext.source().index(), index_target);
        Self {
            bitext: bitext.clone(),
            words,
            min_frequency: 2,
        }
    }

    /// How many pairs must hold both a collocation and its translation: 2 by default.
    pub fn min_frequency(self, min_frequency: usize) -> Self {
        Self {
            min_frequency,
            ..self
        }
    }

    /// The best translation, if any is good enough. The collocation is a plain concordance query,
    /// in which `…` or `...` is a gap too: `make … decision*`. Of equals, the shorter wins.
    ///
    /// # Errors
    /// If the collocation is not a valid query.
    pub fn translate(&self, collocation: &str) -> Result<Option<CollocationTranslation>> {
        let query = Query::parse(&collocation.replace("...", "…").replace('…', " * "))?;
        let hits = query.find(self.bitext.source())?;
        let rows = hits
            .spans()
            .filter_map(|span| self.bitext.row_at(span.start));
        let search = Search {
            words: &self.words,
            collocation: &set(rows.map(|row| row as u32)),
            total: self.bitext.len(),
            min_frequency: self.min_frequency,
        };
        let best = search.best_group();
        Ok(best.map(|group| CollocationTranslation::new(&self.bitext, collocation, &group)))
    }

    /// Translates a list in parallel, and keeps its order.
    ///
    /// # Errors
    /// If a collocation is not a valid query.
    pub fn translate_all(
        &self,
        collocations: &[impl AsRef<str> + Sync],
    ) -> Result<Vec<Option<CollocationTranslation>>> {
        // Collected in two steps, so that the error is always that of the first bad query.
        let translate = |collocation| self.translate(AsRef::as_ref(collocation));
        let results: Vec<_> = collocations.par_iter().map(translate).collect();
        results.into_iter().collect()
    }
}
