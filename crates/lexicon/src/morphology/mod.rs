//! How a Chinese two-character word is built, told from dictionary knowledge (Huang, Ku and Chen
//! 2010).

mod annotations;
mod counts;
mod features;
mod knowledge;
mod labelled;
mod learners;
mod model;
mod saved;
mod syllable;
mod trainer;
mod types;

pub use self::{
    annotations::Annotations,
    counts::CharacterCounts,
    features::MorphologyFeatures,
    labelled::LabelledWords,
    learners::MorphologyLearner,
    model::{Analysis, MorphologyModel},
    trainer::{HeldOut, MorphologyTrainer},
    types::MorphologicalType,
};
use lexometry_language::{fold, is_han};

use crate::{Error, Result};

/// The two characters of a word.
type Word = [char; 2];

/// The characters of `text`, if it is two Han characters.
fn as_word(text: &str) -> Option<Word> {
    let mut chars = text.chars();
    match (chars.next(), chars.next(), chars.next()) {
        (Some(first), Some(second), None) if is_han(first) && is_han(second) => {
            Some([first, second])
        }
        _ => None,
    }
}

/// The same for a user's word, which is folded, and in which 々 repeats the first character.
fn parse_word(text: &str) -> Result<Word> {
    const SHOWN: usize = 40;
    match as_word(&fold(text.trim())) {
        Some([first, '々']) => Ok([first, first]),
        Some(word) => Ok(word),
        None => {
            let shown: String = text.chars().take(SHOWN).collect();
            Err(Error::parameter(format!(
                "`{shown}` is not two Han characters"
            )))
        }
    }
}
