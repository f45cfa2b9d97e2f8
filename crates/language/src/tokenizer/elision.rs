//! Words that lose their vowel and lean on the next one, like `l'` in `l'eau`.

use crate::{Language, fold, without_marks};

const APOSTROPHES: [char; 2] = ['\'', '’'];

/// The words whose apostrophe no longer parts two words.
const FIXED: [&str; 6] = [
    "aujourd'hui",
    "entr'a",
    "entr'o",
    "presqu'île",
    "prud'hom",
    "quelqu'un",
];
/// Catalan's pronouns that lean on the verb before them, as in `porta'l`.
const ENCLITICS: [&str; 7] = ["l", "ls", "m", "n", "ns", "s", "t"];

/// A language's elision.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Elision {
    /// The words that are elided whatever follows them, even a space.
    common: &'static str,
    /// Whether any other word is elided before a vowel.
    any_word: bool,
    has_enclitics: bool,
}

impl Elision {
    pub fn of(language: &Language) -> Self {
        let common = match language.code() {
            "fr" => "l d j m n s t c qu jusqu lorsqu puisqu quoiqu",
            "it" => "l d c m s t v un all dall dell nell sull quell quest",
            "ca" => "l d m n s t",
            _ => return Self::default(),
        };
        Self {
            common,
            any_word: true,
            has_enclitics: language.code() == "ca",
        }
    }

    pub fn only_common(self) -> Self {
        Self {
            any_word: false,
            has_enclitics: false,
            ..self
        }
    }

    pub fn is_common(self, word: &str) -> bool {
        self.common
            .split_whitespace()
            .any(|known| known.eq_ignore_ascii_case(word))
    }

    /// The length of the first of the words that `word` is made of, if it has several.
    #[inline]
    pub fn first_part(self, word: &str) -> Option<usize> {
        if self.common.is_empty() {
            return None;
        }
        let (head, rest) = word.split_once(APOSTROPHES)?;
        if rest.is_empty() || head.is_empty() {
            None
        } else if self.is_common(head) || self.any_word && is_elided(word, head, rest) {
            Some(word.len() - rest.len())
        } else {
            (self.has_enclitics && ENCLITICS.contains(&&*fold(rest))).then_some(head.len())
        }
    }
}

/// `O'Hara`, `chef-d'œuvre` and `McDonald's` are single words.
fn is_elided(word: &str, head: &str, rest: &str) -> bool {
    let (word, rest) = (fold(word), fold(rest));
    let starts_with_vowel = without_marks(&rest).starts_with(|c| "aeiouyhæœ".contains(c));
    let is_fixed = FIXED.iter().any(|fixed| word.starts_with(fixed));
    starts_with_vowel && head != "O" && !head.contains('-') && !is_fixed
}
