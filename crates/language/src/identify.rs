//! Telling a text's language from its commonest words and, through `whatlang`, its letters.

use std::fmt;

use crate::{Language, StopWords, filter::BUILT_IN, is_han, is_hiragana};

/// How many of the commonest words are looked at.
const COMMONEST: usize = 300;
/// In its own language, a list of stop words covers this share of the tokens or more.
const OWN_COVERAGE: f64 = 0.3;
/// The shares of passages that make a language a text's own, and a part of it that matters.
const PLAIN_MAJORITY: f64 = 0.5;
const PLAIN_MINORITY: f64 = 0.2;
/// The languages that have stop words but no filter of ours.
const OTHERS: [&str; 17] = [
    "it", "pt", "ru", "da", "no", "fi", "hu", "ro", "ca", "el", "tr", "ar", "he", "pl", "cs", "uk",
    "ko",
];

impl Language {
    /// A text's language. `counts` has each of its words with its frequency. `passages` gives some
    /// of the text, and is called only if the words leave a doubt.
    pub fn identify<'a>(
        counts: impl Iterator<Item = (&'a str, u32)>,
        passages: impl FnOnce() -> Vec<String>,
    ) -> Self {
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
        if let [(commonest, share), ..] = &shares(&passages())[..]
            && *share >= PLAIN_MAJORITY
        {
            return commonest.clone();
        }
        let others = OTHERS.iter().filter_map(|code| code.parse().ok()).collect();
        let (other_covered, other) = best(&words, others);
        if other_covered > covered * 3 / 2 {
            other
        } else {
            language
        }
    }

    /// Languages that are too close to tell apart by their letters have the same group.
    fn group(&self) -> &str {
        match self.list_code() {
            "da" | "no" => "no",
            "bs" | "hr" | "sr" => "hr",
            "id" | "ms" => "id",
            code => code,
        }
    }

    fn is_detectable(&self) -> bool {
        whatlang::Lang::all()
            .iter()
            .filter_map(|&lang| language_of(lang))
            .any(|it| it.group() == self.group())
    }
}

/// A reason to distrust work that takes a text to be in one language. It prints as advice.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum LanguageDoubt {
    /// The text is plainly in the second language, though the first was named.
    Mistaken(Language, Language),
    /// The text is plainly a mix of these languages, each with its share.
    Mixed(Vec<(Language, f64)>),
}

impl LanguageDoubt {
    /// The doubt that some passages of a text raise, if any.
    pub fn about(passages: &[String], named: Option<&Language>) -> Option<Self> {
        let mut shares = shares(passages);
        shares.retain(|&(_, share)| share >= PLAIN_MINORITY);
        match (&shares[..], named) {
            // A language that `whatlang` lacks is taken for its neighbours.
            (_, Some(named)) if !named.is_detectable() => None,
            ([(found, share)], Some(named))
                if found.group() != named.group() && *share >= PLAIN_MAJORITY =>
            {
                Some(Self::Mistaken(named.clone(), found.clone()))
            }
            ([_, _, ..], _) => Some(Self::Mixed(shares)),
            _ => None,
        }
    }
}

impl fmt::Display for LanguageDoubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Mistaken(named, found) => write!(
                f,
                "the language is given as `{named}`, but the text looks like `{found}`"
            ),
            Self::Mixed(shares) => {
                let share = |(language, share): &(Language, f64)| {
                    format!("`{language}` {:.0}%", share * 100.0)
                };
                let shares: Vec<_> = shares.iter().map(share).collect();
                write!(
                    f,
                    "the text is a mix of languages ({}); take one at a time",
                    shares.join(", ")
                )
            }
        }
    }
}

fn language_of(lang: whatlang::Lang) -> Option<Language> {
    lang.code()
        .parse::<Language>()
        .ok()?
        .list_code()
        .parse()
        .ok()
}

/// The share of `passages` that is surely in each language, the largest first.
fn shares(passages: &[String]) -> Vec<(Language, f64)> {
    let mut shares: Vec<(Language, f64)> = Vec::new();
    let sure = passages
        .iter()
        .filter_map(|passage| whatlang::detect(passage))
        .filter(whatlang::Info::is_reliable);
    for language in sure.filter_map(|info| language_of(info.lang())) {
        let one = 1.0 / passages.len() as f64;
        match shares
            .iter_mut()
            .find(|(known, _)| known.group() == language.group())
        {
            Some((_, share)) => *share += one,
            None => shares.push((language, one)),
        }
    }
    shares.sort_by(|a, b| b.1.total_cmp(&a.1));
    shares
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
