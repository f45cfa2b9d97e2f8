//! What a word's letters say about it.

/// The kinds of characters in a word, as a name that a reader of a tree understands.
pub(super) fn shape(word: &str) -> &'static str {
    let has = |test: fn(char) -> bool| word.chars().any(test);
    let inner_capital = word.chars().skip(1).any(char::is_uppercase);
    match (has(char::is_alphabetic), has(char::is_numeric)) {
        (false, false) => "symbols",
        (false, true) => "number",
        _ if word.contains('@') || word.contains("://") => "address",
        (true, true) => "letters and digits",
        _ if inner_capital && !has(char::is_lowercase) => "ALL CAPITALS",
        _ if inner_capital => "mIxed",
        _ if has(char::is_uppercase) => "Capitalised",
        _ if has(|c| c == '-') => "hyphen-ated",
        _ => "lower case",
    }
}
