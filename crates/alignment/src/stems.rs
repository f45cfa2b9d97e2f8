//! What stands in for a stemmer in any language: a word's first letters.

use unicode_normalization::UnicodeNormalization;

/// What a word has in common with its cognate in another language: the digits of a number, however
/// they are grouped, or else its first letters without their accents.
pub(crate) fn cognate_key(word: &str, letters: usize) -> String {
    if word.starts_with(|c: char| c.is_ascii_digit()) {
        return word.replace(|c: char| !c.is_ascii_digit(), "");
    }
    let is_accent = |c: &char| ('\u{300}'..='\u{36f}').contains(c);
    word.nfd()
        .filter(|c| !is_accent(c))
        .nfc()
        .take(letters)
        .collect()
}
