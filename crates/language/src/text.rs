//! The classes of characters and tokens that every crate agrees on.

use icu_properties::{
    CodePointMapData, CodePointSetData,
    props::{DefaultIgnorableCodePoint, Script},
};

/// Whether `c` is a Han character (a hanzi or kanji).
#[inline]
pub fn is_han(c: char) -> bool {
    matches!(c, '\u{4e00}'..='\u{9fff}' | '\u{3400}'..='\u{4dbf}' | '\u{f900}'..='\u{faff}')
        || matches!(c, '々' | '〇' | '\u{20000}'..='\u{3ffff}')
}

/// Whether `c` belongs to Chinese or Japanese writing, which puts no spaces between words: Han,
/// kana, bopomofo, and their punctuation and full-width forms. Korean is written with spaces and is
/// not included.
#[inline]
pub fn is_cjk(c: char) -> bool {
    is_han(c)
        || matches!(c, '\u{3000}'..='\u{312f}' | '\u{31f0}'..='\u{31ff}' | '\u{ff01}'..='\u{ff9f}')
}

/// Whether `c` belongs to any writing that puts no spaces between words: [`is_cjk`], Thai, Lao,
/// Khmer or Burmese.
#[inline]
pub fn is_unspaced(c: char) -> bool {
    !c.is_ascii()
        && (is_cjk(c)
            || matches!(
                script(c),
                Script::Thai | Script::Lao | Script::Khmer | Script::Myanmar
            ))
}

/// Whether `c` is a hiragana.
pub fn is_hiragana(c: char) -> bool {
    matches!(c, 'ぁ'..='ゟ')
}

/// Whether `c` is a katakana, of either width, or the mark of a long vowel.
pub fn is_katakana(c: char) -> bool {
    matches!(c, 'ァ'..='ヺ' | 'ー' | 'ｦ'..='ﾟ')
}

/// Whether a token has no letter and no digit.
pub fn is_punctuation(token: &str) -> bool {
    !token.chars().any(char::is_alphanumeric)
}

pub(crate) fn script(c: char) -> Script {
    CodePointMapData::<Script>::new().get(c)
}

pub(crate) fn is_greek(c: char) -> bool {
    script(c) == Script::Greek
}

/// Whether `c` is invisible by default, like a soft hyphen, a joiner or a direction mark.
#[inline]
pub(crate) fn is_ignorable(c: char) -> bool {
    // Most alphabets, and Chinese, Japanese and Korean, need no look-up.
    let is_plain = matches!(c, '\0'..='\u{ac}' | '\u{ae}'..='\u{34e}' | '\u{350}'..='\u{61b}')
        || matches!(c, '\u{3000}'..='\u{3163}' | '\u{3165}'..='\u{fdff}');
    !is_plain && CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(c)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shortcut_misses_no_ignorable_character() {
        let ranges = CodePointSetData::new::<DefaultIgnorableCodePoint>().iter_ranges();
        assert!(
            ranges
                .flatten()
                .filter_map(char::from_u32)
                .all(is_ignorable)
        );
    }
}
