//! Folding, and the classes of characters and tokens that every crate agrees on.

use std::borrow::Cow;

use caseless::Caseless;
use unicode_normalization::UnicodeNormalization;

/// The form under which words are counted and matched by default: NFKC, case-folded, with one kind
/// of apostrophe and hyphen, and no soft hyphens.
///
/// ```
/// assert_eq!(lexometry_language::fold("Ｓtraße’s"), "strasse's");
/// ```
pub fn fold(word: &str) -> Cow<'_, str> {
    if word.is_ascii() {
        let has_capital = word.bytes().any(|byte| byte.is_ascii_uppercase());
        return if has_capital {
            word.to_ascii_lowercase().into()
        } else {
            word.into()
        };
    }
    if word.chars().all(is_plainly_folded) {
        return word.into();
    }
    let unify = |c| match c {
        '’' | '‘' | 'ʼ' => '\'',
        '\u{2010}' | '\u{2011}' => '-',
        other => other,
    };
    word.chars()
        .filter(|&c| c != '\u{ad}')
        .nfkc()
        .default_case_fold()
        .nfkc()
        .map(unify)
        .collect()
}

/// The commonest characters that folding leaves alone, whatever their neighbours among these.
fn is_plainly_folded(c: char) -> bool {
    matches!(c, 'a'..='z' | '-' | 'à'..='ÿ' | 'а'..='я' | 'ぁ'..='ゖ' | 'ァ'..='ー' | '\u{4e00}'..='\u{9fff}')
}

/// Whether `c` is a Han character (a hanzi or kanji).
#[inline]
pub fn is_han(c: char) -> bool {
    matches!(c, '\u{4e00}'..='\u{9fff}' | '\u{3400}'..='\u{4dbf}' | '\u{f900}'..='\u{faff}' | '々' | '〇'
        | '\u{20000}'..='\u{3ffff}')
}

/// Whether `c` belongs to Chinese or Japanese writing, which puts no spaces between words: Han,
/// kana, bopomofo, and their punctuation and full-width forms. Korean is written with spaces and is
/// not included.
#[inline]
pub fn is_cjk(c: char) -> bool {
    is_han(c)
        || matches!(c, '\u{3000}'..='\u{312f}' | '\u{31f0}'..='\u{31ff}' | '\u{ff01}'..='\u{ff9f}')
}

/// Whether a token has no letter and no digit.
pub fn is_punctuation(token: &str) -> bool {
    !token.chars().any(char::is_alphanumeric)
}

/// Whether `c` is a hiragana.
pub fn is_hiragana(c: char) -> bool {
    matches!(c, 'ぁ'..='ゟ')
}

/// Whether `c` is a katakana, of either width, or the mark of a long vowel.
pub fn is_katakana(c: char) -> bool {
    matches!(c, 'ァ'..='ヺ' | 'ー' | 'ｦ'..='ﾟ')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folding_unifies_forms_and_is_stable() {
        for (written, folded) in [
            ("Cafe\u{301}", "café"),
            ("co\u{ad}op", "coop"),
            ("E\u{2011}Mail", "e-mail"),
            ("ﬁN", "fin"),
        ] {
            assert_eq!(fold(written), folded);
            assert_eq!(fold(folded), folded);
        }
    }

    #[test]
    fn the_shortcut_agrees_with_the_tables() {
        let plain: String = ('\0'..='\u{ffff}')
            .filter(|&c| is_plainly_folded(c))
            .collect();
        assert_eq!(fold(&format!("É{plain}")), format!("é{plain}"));
    }
}
