//! Which words belong together, and which stand out.
//!
//! Every score comes from one [`Contingency`] table through a [`Measure`], or through your own
//! [`Score`]. In every list, rows that show repulsion come after all others, whatever the measure
//! says of them, and ties are alphabetical.
//!
//! | To find | Use |
//! |---|---|
//! | The words around a word, a phrase or any hits | [`Collocates`] |
//! | All adjacent or nearby word pairs | [`Pairs`] |
//! | All repeated phrases | [`Ngrams`] |
//! | How freely a string combines | [`Branching`] |
//! | The words that are typical of a corpus | [`Keywords`], [`FrequencyList`] |
//! | How evenly a word is spread | [`Parts`] |
//! | A word's collocates by grammatical relation, and words like it | [`Sketcher`] |
//! | The sentences that a dictionary could quote | [`GoodExamples`] |
//! | Change over time | [`Timeline`], [`Trends`] |
//!
//! ```
//! use lexometry_association::Collocates;
//! use lexometry_corpus_index::Corpus;
//!
//! let lines = ["strong tea please", "some strong tea", "a powerful car", "some car"];
//! let corpus = Corpus::from_segments(lines)?;
//! let collocates = Collocates::new().window(1).of_phrase(&corpus, ["tea"])?;
//! assert_eq!(collocates.iter().map(|it| (it.word, it.frequency)).next(), Some(("strong", 2)));
//! # Ok::<(), lexometry_association::Error>(())
//! ```

mod branching;
mod cohesion;
mod collocates;
mod contingency;
mod dispersion;
mod frequency_list;
mod good_examples;
mod keywords;
mod measure;
mod ngrams;
mod options;
mod pairs;
mod ranking;
mod segment_starts;
mod sketch;
mod slots;
mod tasks;
mod trends;
mod window_counts;

pub use branching::{Branching, Variety};
pub use collocates::{Collocate, CollocateList, Collocates};
pub use contingency::Contingency;
pub use dispersion::{Dispersion, Parts};
pub use frequency_list::{FrequencyList, WordFrequencies};
pub use good_examples::{Flaw, GoodExamples};
pub use keywords::{Keyword, Keywords};
pub use lexometry_base::Ranked;
pub use lexometry_base::{Error, ErrorKind, Result};
pub use lexometry_language::StopWords;
pub use measure::{Measure, Score, SimpleMaths};
pub use ngrams::{Ngram, NgramList, Ngrams};
pub use options::MAX_WINDOW;
pub use pairs::{Pair, PairList, Pairs};
pub use sketch::{SimilarWord, SketchDifference, SketchGrammar, SketchRow, Sketcher};
pub use trends::{Period, Rate, Timeline, Trend, Trends};
