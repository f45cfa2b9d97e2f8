//! All that Lexometry knows about languages: how text is cut into words and sentences, which forms
//! count as one word, and which words carry no content.
//!
//! ```
//! use lexometry_language::{Language, StopWords, Tokenizer, tokenizer};
//!
//! let words = tokenizer::for_words(&Language::FRENCH)?.split("L'eau de la rivière");
//! let stop_words = StopWords::for_language(&Language::FRENCH)?;
//! let content: Vec<_> = words.into_iter().filter(|word| !stop_words.contains(word)).collect();
//! assert_eq!(content, ["eau", "rivière"]);
//! # Ok::<(), lexometry_language::Error>(())
//! ```

mod affixes;
mod best_path;
mod collation;
mod filter;
mod folding;
#[cfg(feature = "identify")]
mod identify;
#[cfg(feature = "stems")]
pub mod inflection;
mod language;
mod placeholder;
mod roles;
#[doc(hidden)]
pub mod sentences;
mod stop_words;
mod tag_set;
mod text;
pub mod tokenizer;
#[doc(hidden)]
pub mod wrapping;

pub use affixes::{beginning, ending};
pub use best_path::BestPath;
pub use collation::Collation;
pub use filter::LanguageFilter;
pub use folding::{Folding, canonical, fold, is_in_capitals, without_marks};
#[cfg(feature = "identify")]
pub use identify::LanguageDoubt;
pub use language::Language;
pub use lexometry_base::{Error, ErrorKind, Result};
pub use placeholder::is_placeholder;
pub use roles::{Role, WordForm, WordKind};
pub use stop_words::{StopWords, WordUse};
pub use tag_set::TagSet;
pub use text::{is_cjk, is_han, is_hiragana, is_katakana, is_punctuation, is_unspaced};
pub use tokenizer::{Tokenizer, is_address};
