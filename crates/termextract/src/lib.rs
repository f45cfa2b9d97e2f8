//! Terms, multi-word units and Chinese words from raw text, with no tagger and no training.
//!
//! | To find | Use |
//! |---|---|
//! | A text's terminology, ranked | [`TermExtractor`] |
//! | The same, learned from your own term list | [`TermClassifier`] |
//! | Noun phrases and their base forms, to build on | [`NounPhrases`] |
//! | Recurring multi-word units, by Merkel and Andersson's Frasse | [`UnitExtractor`] |
//! | Phrases with gaps | [`TemplateExtractor`] |
//! | The shortest and longest keywords of each sentence | [`KeywordUnits`], [`UnitCount`] |
//! | Chinese words | [`Segmenter`], [`NewWordFinder`], [`PairGrouper`], [`Adjusted`] |
//!
//! ```
//! use lexometry_corpus_index::Corpus;
//! use lexometry_termextract::TermExtractor;
//!
//! let lines = ["Open the dialog box.", "It is in a dialog box, as you see."];
//! let corpus = Corpus::from_segments(lines)?;
//! assert_eq!(TermExtractor::new().extract(&corpus)?[0].text, "dialog box");
//! # Ok::<(), lexometry_termextract::Error>(())
//! ```

mod chinese;

mod keyword_units;

mod tagset;
mod templates;
mod terms;
mod units;
mod words;

pub use chinese::{
    Adjusted, Adjustment, NewWord, NewWordFinder, PairGrouper, Segmenter, SegmenterTrainer,
    insert_spaces,
};
pub use keyword_units::{KeywordUnits, UnitCount};
pub use lexometry_base::{Error, ErrorKind, Result};
pub use lexometry_language::LanguageFilter;
pub use templates::{Template, TemplateExtractor};
pub use terms::{
    MAX_TERM_LEN, NounPhrases, Ranking, Term, TermClassifier, TermExtractor, TermFeatures, TermKey,
};
pub use units::{Subsumption, Unit, UnitExtractor, UnitOrder};

/// The columns that all kinds of units share as a table.
const COLUMNS: &[&str] = &["term", "frequency", "score"];

/// Positions mean nothing outside their corpus, so only their number is serialised.
fn serialize_len<T, S: serde::Serializer>(spans: &[T], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_u64(spans.len() as u64)
}
