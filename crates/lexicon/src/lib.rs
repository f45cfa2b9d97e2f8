//! Dictionaries, bilingual lexicons, thesauri and Chinese word morphology.
//!
//! | To get | Use |
//! |---|---|
//! | The entries of CC-CEDICT, EDICT, moedict or your own table | [`Dictionary`] |
//! | Ranked translations from a bitext | [`Lexicon`] |
//! | Clusters of synonymous keywords from a bitext | [`Thesaurus`] |
//! | How a two-character Chinese word is built | [`MorphologyTrainer`], [`MorphologyModel`] |

mod bilingual;
mod dictionary;
mod error;
mod morphology;
mod thesaurus;

pub use bilingual::*;
pub use dictionary::*;
pub use error::{Error, Result};
pub use morphology::*;
pub use thesaurus::*;
