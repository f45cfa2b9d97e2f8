//! Folding, and the classes of characters and tokens that every crate agrees on.

use std::borrow::Cow;

use caseless::Caseless;
use unicode_normalization::UnicodeNormalization;

/// The form under which words are counted and matched by default: NFKC, case-folded, with one kind
/// of apostrophe and hyphen, and no soft hyphens.
///
/// ```
/// assert_eq!(lexometry_corpus_index::fold("Ｓtraße’s"), "strasse's");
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

/// Whether a token is a slot in a software message: `%s`, `%1$d`, `%(name)s`, `%NAME`, `{name}`,
/// `${name}`, `$(NAME)` or `$NAME$`.
pub fn is_placeholder(token: &str) -> bool {
    // Folding turns `%NAME` into `%name`, which must stay a placeholder.
    let folded_name =
        |name: &str| !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphabetic());
    placeholder_len(token) == Some(token.len()) || token.strip_prefix('%').is_some_and(folded_name)
}

/// The length in bytes of the placeholder that `text` begins with.
pub(crate) fn placeholder_len(text: &str) -> Option<usize> {
    const LONGEST_NAME: usize = 64;
    let bytes = text.as_bytes();
    let skip = |from: usize, wanted: fn(u8) -> bool| {
        from + bytes
            .iter()
            .skip(from)
            .take(LONGEST_NAME)
            .take_while(|&&byte| wanted(byte))
            .count()
    };
    let name_until = |from: usize, close: u8| {
        let end = skip(from, |byte| {
            byte.is_ascii_alphanumeric() || b"_.:".contains(&byte)
        });
        (bytes.get(end) == Some(&close)).then_some(end + 1)
    };
    let conversion = |from: usize| {
        let at = skip(
            skip(from, |byte| {
                byte.is_ascii_digit() || b"$.#+-*".contains(&byte)
            }),
            |byte| b"lhz".contains(&byte),
        );
        let ends_word = !bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase);
        bytes
            .get(at)
            .filter(|letter| letter.is_ascii_alphabetic() && ends_word)
            .map(|_| at + 1)
    };
    match bytes {
        [b'{', ..] => name_until(1, b'}'),
        [b'$', b'{', ..] => name_until(2, b'}'),
        [b'$', b'(', ..] => name_until(2, b')'),
        [b'$', first, ..] if first.is_ascii_alphabetic() => name_until(1, b'$'),
        [b'%', b'(', ..] => conversion(name_until(2, b')')?),
        [b'%', b'A'..=b'Z', b'A'..=b'Z', ..] => {
            Some(skip(1, |byte| byte.is_ascii_uppercase() || byte == b'_'))
        }
        [b'%', b'0'..=b'9', ..] => conversion(1).or(Some(skip(1, |byte| byte.is_ascii_digit()))),
        [b'%', ..] => conversion(1),
        _ => None,
    }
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

    #[test]
    fn placeholders_are_known_written_or_folded() {
        for token in [
            "%s", "%1$s", "%.2f", "%ld", "%(n)d", "%1", "%PRODUCT", "{0}", "{}", "${a}", "$(ARG1)",
            "$N$",
        ] {
            assert!(
                is_placeholder(token) && is_placeholder(&fold(token)),
                "{token}"
            );
        }
        assert!(
            !["%", "$5", "{a b}", "50%", "{"]
                .into_iter()
                .any(is_placeholder)
        );
    }
}
