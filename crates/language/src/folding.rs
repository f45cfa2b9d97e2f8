//! Which written forms count as one word.

use std::borrow::Cow;

use icu_casemap::CaseMapperBorrowed;
use icu_locale_core::langid;
use icu_normalizer::{ComposingNormalizerBorrowed, DecomposingNormalizerBorrowed};
use icu_properties::{
    CodePointMapData,
    props::{GeneralCategory, GeneralCategoryGroup},
};

use crate::{
    Language,
    text::{is_greek, is_ignorable},
};

const CASES: CaseMapperBorrowed = CaseMapperBorrowed::new();
const NFC: ComposingNormalizerBorrowed = ComposingNormalizerBorrowed::new_nfc();
const NFKC: ComposingNormalizerBorrowed = ComposingNormalizerBorrowed::new_nfkc();
const NFD: DecomposingNormalizerBorrowed = DecomposingNormalizerBorrowed::new_nfd();

/// A way to make the key under which a word is matched and counted. Each takes the word to NFKC,
/// with one kind of apostrophe and hyphen. Keys are not words, and are never shown.
///
/// ```
/// # use lexometry_language::Folding;
/// assert_ne!(Folding::Simple.fold("Maße"), Folding::Simple.fold("Masse"));
/// assert_eq!(Folding::Turkic.fold("ILIK"), Folding::Turkic.fold("ılık"));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Folding {
    /// Unicode's simple case folding, without default-ignorable characters. Words that differ in
    /// lower case stay apart.
    #[default]
    Simple,
    /// The same, but `I` is the capital of `ı`, as in Turkish and Azerbaijani.
    Turkic,
    /// Unicode's full case folding, which also unites `ß` with `ss`. See [`fold`].
    Full,
}

lexometry_base::names!(Folding, "folding", { Simple = "simple", Turkic = "turkic", Full = "full" });

impl Folding {
    /// The folding of text in a language.
    pub fn for_language(language: Option<&Language>) -> Self {
        match language.map(Language::code) {
            Some("tr" | "az") => Self::Turkic,
            _ => Self::Simple,
        }
    }

    /// A word's key.
    pub fn fold(self, word: &str) -> Cow<'_, str> {
        if word.is_ascii() && !(self == Self::Turkic && word.contains('I')) {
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
        let folded: String = match self {
            Self::Full => CASES
                .fold_string(&NFKC.normalize(&word.replace('\u{ad}', "")))
                .into(),
            _ => NFKC
                .normalize(&without_ignorables(word))
                .chars()
                .map(|c| self.fold_letter(c))
                .collect(),
        };
        NFKC.normalize(&folded).chars().map(plain_mark).collect()
    }

    fn fold_letter(self, c: char) -> char {
        match c {
            'I' if self == Self::Turkic => 'ı',
            // Its lower case is `i` in every language, though its folding is only in Turkic ones.
            'İ' => 'i',
            _ => CASES.simple_fold(c),
        }
    }

    /// The key of a word written in capitals, where that is not the word's own key: capitals write
    /// `ß` as `SS`, and leave out Greek accents.
    ///
    /// ```
    /// # use lexometry_language::Folding;
    /// assert_eq!(Folding::Simple.key_in_capitals("Straße").unwrap(), Folding::Simple.fold("STRASSE"));
    /// assert_eq!(Folding::Simple.key_in_capitals("Strasse"), None);
    /// ```
    #[doc(hidden)]
    pub fn key_in_capitals(self, word: &str) -> Option<String> {
        if word.is_ascii() || self == Self::Full {
            return None;
        }
        let rules = match self {
            _ if word.contains(is_greek) => langid!("el"),
            Self::Turkic => langid!("tr"),
            _ => langid!("und"),
        };
        let key = self.fold(word);
        let in_capitals = self
            .fold(&CASES.uppercase_to_string(&key, &rules))
            .into_owned();
        (in_capitals != key).then_some(in_capitals)
    }
}

/// The loosest key of a word, by [`Folding::Full`]. Word lists and models compare words by it, so
/// that they serve a corpus with any folding.
///
/// ```
/// assert_eq!(lexometry_language::fold("Ｓtraße’s"), "strasse's");
/// ```
pub fn fold(word: &str) -> Cow<'_, str> {
    Folding::Full.fold(word)
}

/// The one form of all the texts that look alike: NFC, without default-ignorable characters.
pub fn canonical(word: &str) -> Cow<'_, str> {
    match without_ignorables(word) {
        Cow::Borrowed(word) if word.is_ascii() => word.into(),
        Cow::Borrowed(word) => NFC.normalize(word),
        Cow::Owned(word) => NFC.normalize(&word).into_owned().into(),
    }
}

/// A word without its accents, points, vowel signs and other combining marks, in any script.
pub fn without_marks(word: &str) -> Cow<'_, str> {
    if word.is_ascii() {
        return word.into();
    }
    let categories = CodePointMapData::<GeneralCategory>::new();
    let is_mark = |c: char| GeneralCategoryGroup::Mark.contains(categories.get(c));
    NFC.normalize_iter(NFD.normalize_iter(word.chars()).filter(|&c| !is_mark(c)))
        .collect()
}

/// Whether a word has capitals and no small letter.
pub fn is_in_capitals(word: &str) -> bool {
    word.contains(char::is_uppercase) && !word.contains(char::is_lowercase)
}

/// A token of nothing else keeps them, so that no key is empty.
fn without_ignorables(word: &str) -> Cow<'_, str> {
    if word.contains(is_ignorable) && !word.chars().all(is_ignorable) {
        word.replace(is_ignorable, "").into()
    } else {
        word.into()
    }
}

fn plain_mark(c: char) -> char {
    match c {
        '’' | '‘' | 'ʼ' => '\'',
        '\u{2010}' | '\u{2011}' => '-',
        other => other,
    }
}

/// The commonest characters that folding leaves alone, whatever their neighbours among these.
fn is_plainly_folded(c: char) -> bool {
    matches!(c, 'a'..='z' | '-' | 'à'..='ÿ' | 'а'..='я')
        || matches!(c, 'ぁ'..='ゖ' | 'ァ'..='ー' | '\u{4e00}'..='\u{9fff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    const ALL: [Folding; 3] = [Folding::Simple, Folding::Turkic, Folding::Full];

    #[test]
    fn folding_unifies_forms_and_is_stable() {
        let forms = [
            ("Cafe\u{301}", "café"),
            ("co\u{ad}op", "coop"),
            ("E\u{2011}Mail", "e-mail"),
            ("ﬁN", "fin"),
        ];
        for folding in ALL {
            for (written, key) in forms {
                assert_eq!((&*folding.fold(written), &*folding.fold(key)), (key, key));
            }
        }
    }

    #[test]
    fn only_case_and_invisible_characters_are_lost() {
        let same = |a, b| Folding::Simple.fold(a) == Folding::Simple.fold(b);
        assert!(
            same("ΦΩΣ", "φως")
                && same("GROẞ", "groß")
                && same("a\u{200d}b\u{fe0f}", "ab")
                && same("İ", "i")
        );
        assert!(!same("Buße", "Busse") && !same("πότε", "ποτέ") && !same("sık", "sik"));
        assert_eq!(Folding::Turkic.fold("ISI I\u{307}Z"), "ısı iz");
    }

    #[test]
    fn the_shortcut_agrees_with_the_tables() {
        let plain: String = ('\0'..='\u{ffff}')
            .filter(|&c| is_plainly_folded(c))
            .collect();
        for folding in ALL {
            assert_eq!(folding.fold(&format!("É{plain}")), format!("é{plain}"));
        }
    }

    #[test]
    fn marks_go_in_every_script() {
        assert_eq!(
            without_marks("été ёж كَتَبَ סֵפֶר ἄνω 한"),
            "ete еж كتب ספר ανω 한"
        );
    }
}
