//! Dictionaries, bilingual lexicons, thesauri and Chinese word morphology.

mod bilingual;
mod dictionary;
mod error;
mod morphology;
mod thesaurus;

pub use error::{Error, Result};
pub use {bilingual::*, dictionary::*, morphology::*, thesaurus::*};
