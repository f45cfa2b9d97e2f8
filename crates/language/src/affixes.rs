//! The first and the last characters of a word.

/// The first `len` characters, or all if there are fewer.
///
/// ```
/// assert_eq!(lexometry_language::beginning("étés", 3), "été");
/// ```
#[inline]
#[doc(hidden)]
pub fn beginning(word: &str, len: usize) -> &str {
    let next = word.char_indices().nth(len);
    next.map_or(word, |(end, _)| &word[..end])
}

/// The last `len` characters, or all if there are fewer.
///
/// ```
/// assert_eq!(lexometry_language::ending("étés", 2), "és");
/// ```
#[inline]
#[doc(hidden)]
pub fn ending(word: &str, len: usize) -> &str {
    let first = word.char_indices().rev().take(len).last();
    first.map_or("", |(start, _)| &word[start..])
}
