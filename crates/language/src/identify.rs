//! Telling a text's language from its commonest words.

use crate::{Language, StopWords, filter::BUILT_IN, is_han, is_hiragana};

/// How many of the commonest words are looked at.
const COMMONEST: usize = 300;
/// In its own language, a list of stop words covers this share of the tokens or more.
const OWN_COVERAGE: f64 = 0.3;
/// The languages that have stop words but no filter of ours.
const OTHERS: [&str; 17] = [
    "it", "pt", "ru", "da", "no", "fi", "hu", "ro", "ca", "el", "tr", "ar", "he", "pl", "cs", "uk",
    "ko",
];

impl Language {
    /// The language whose script or stop words cover most of a text. `counts` has each of its words
    /// with its frequency.
    pub fn identify<'a>(counts: impl Iterator<Item = (&'a str, u32)>) -> Self {
        let mut words: Vec<_> = counts.map(|(word, count)| (count, word)).collect();
        let tokens: f64 = words.iter().map(|&(count, _)| f64::from(count)).sum();
        if words.len() > COMMONEST {
            words.select_nth_unstable_by(COMMONEST, |a, b| b.cmp(a));
            words.truncate(COMMONEST);
        }
        let (covered, language) = best(&words, BUILT_IN.map(|(language, _)| language).into());
        if covered as f64 >= OWN_COVERAGE * tokens {
            return language;
        }
        let others = OTHERS.iter().filter_map(|code| code.parse().ok()).collect();
        let (other_covered, other) = best(&words, others);
        if other_covered > covered * 3 / 2 {
            other
        } else {
            language
        }
    }
}

/// The first of the languages that cover most tokens, and how many.
fn best(words: &[(u32, &str)], languages: Vec<Language>) -> (u64, Language) {
    let covered = languages
        .into_iter()
        .rev()
        .map(|language| (coverage(words, &language), language));
    covered
        .max_by_key(|&(tokens, _)| tokens)
        .unwrap_or((0, Language::ENGLISH))
}

fn coverage(words: &[(u32, &str)], language: &Language) -> u64 {
    let tokens = |fits: &dyn Fn(&str) -> bool| -> u64 {
        words
            .iter()
            .filter(|(_, word)| fits(word))
            .map(|&(count, _)| u64::from(count))
            .sum()
    };
    match language.code() {
        "zh" => tokens(&|word| word.starts_with(is_han)),
        // Japanese has about as many kanji as hiragana, and Chinese has no hiragana.
        "ja" => 4 * tokens(&|word| word.starts_with(is_hiragana)),
        _ => {
            StopWords::for_language(language).map_or(0, |list| tokens(&|word| list.contains(word)))
        }
    }
}
