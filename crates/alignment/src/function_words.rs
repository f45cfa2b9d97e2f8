//! The words that say nothing about a phrase's meaning.

use lexometry_association::StopWords;
use lexometry_corpus_index::{View, is_cjk, is_placeholder, is_punctuation};

/// What a word can be in a phrase.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Content,
    Function,
    /// Punctuation and placeholders.
    Mark,
}

/// The role of each word of a vocabulary. Function words are the language's stop words or, where
/// the language is not known, the words that are very frequent or short and frequent.
pub(crate) fn roles(view: &View) -> Vec<Role> {
    let stop_words = view
        .corpus()
        .language()
        .and_then(|language| StopWords::for_language(language).ok());
    let looks_functional = |word: &str, frequency: u32| {
        let min_share = match word.chars().count() {
            _ if word.starts_with(is_cjk) => 0.003,
            ..=3 => 0.0003,
            4 => 0.001,
            _ => 0.005,
        };
        frequency >= 30 && f64::from(frequency) >= min_share * view.len() as f64
    };
    let role = |word: &str, frequency: u32| match &stop_words {
        _ if is_punctuation(word) || is_placeholder(word) => Role::Mark,
        Some(stop_words) if stop_words.contains(word) => Role::Function,
        None if looks_functional(word, frequency) => Role::Function,
        _ => Role::Content,
    };
    view.vocabulary()
        .iter()
        .map(|(id, word)| role(word, view.frequencies()[id.index()]))
        .collect()
}
