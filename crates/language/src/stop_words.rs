//! Lists of function words.

use std::sync::Arc;

use foldhash::HashSet;
use lexometry_base::{Encoding, Source, Text};

use crate::{Error, Language, Result, WordKind, fold, is_cjk};

/// A set of words, compared in their folded forms. It collects from any strings.
///
/// ```
/// # use lexometry_language::{Language, StopWords};
/// let french = StopWords::for_language(&Language::FRENCH)?;
/// assert!(french.contains("Les") && french.contains("l’") && !french.contains("chat"));
/// # Ok::<(), lexometry_language::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StopWords(Arc<HashSet<Box<str>>>);

impl StopWords {
    /// The list of the `stop-words` crate: NLTK's where it has one, and otherwise that of Stopwords
    /// ISO.
    pub fn for_language(language: &Language) -> Result<Self> {
        match ::stop_words::lookup(language.code()) {
            Some(words) => Ok(words.iter().collect()),
            None => Err(Error::parameter(format!(
                "there is no built-in list of stop words for `{language}`; read your own from a file"
            ))),
        }
    }

    /// The words of a text that look like function words: very frequent, or short and frequent.
    /// `counts` has each of its words with its frequency.
    pub fn from_frequencies<'a>(counts: impl Iterator<Item = (&'a str, u32)> + Clone) -> Self {
        const MIN_FREQUENCY: u32 = 30;
        let tokens: f64 = counts
            .clone()
            .map(|(_, frequency)| f64::from(frequency))
            .sum();
        let min_share = |word: &str| match word.chars().count() {
            _ if word.starts_with(is_cjk) => 0.003,
            ..=3 => 0.0003,
            4 => 0.001,
            _ => 0.005,
        };
        let looks_functional = |&(word, frequency): &(&str, u32)| {
            frequency >= MIN_FREQUENCY && f64::from(frequency) >= min_share(word) * tokens
        };
        counts
            .filter(looks_functional)
            .map(|(word, _)| word)
            .collect()
    }

    /// What a token is, where the listed words are the function words.
    pub fn kind(&self, word: &str) -> WordKind {
        WordKind::of(word, || self.contains(word))
    }

    /// Reads a UTF-8 file of words separated by white space or commas. A line that begins with `# `
    /// is a comment.
    pub fn read<'a>(source: impl Into<Source<'a>>) -> Result<Self> {
        Ok(Self::parse(&source.into().decode(Encoding::default())?))
    }

    /// Like [`read`](Self::read), for text that is decoded already.
    pub fn parse(text: &Text) -> Self {
        let lines = text
            .lines()
            .filter(|(_, line)| !line.trim_start().starts_with("# "));
        lines
            .flat_map(|(_, line)| line.split(|c: char| c.is_whitespace() || c == ','))
            .filter(|word| !word.is_empty())
            .collect()
    }

    /// Whether the word is listed. An elided `l'` is found under `l` too.
    pub fn contains(&self, word: &str) -> bool {
        !self.is_empty() && {
            let word = fold(word);
            self.0.contains(&*word)
                || word
                    .strip_suffix('\'')
                    .is_some_and(|elided| self.0.contains(elided))
        }
    }

    /// The folded words, in no order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.iter().map(|word| &**word)
    }

    /// Whether no word is listed.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<S: AsRef<str>> FromIterator<S> for StopWords {
    fn from_iter<I: IntoIterator<Item = S>>(words: I) -> Self {
        Self(Arc::new(
            words
                .into_iter()
                .map(|word| fold(word.as_ref()).into())
                .collect(),
        ))
    }
}
