//! Mandarin syllables, in the notations that dictionaries use.

use unicode_normalization::UnicodeNormalization;

use crate::{Error, Result};

pub(super) const NEUTRAL: u8 = 5;

/// A sound and its tone, so that `hǎo` equals `hao3`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Syllable {
    pub sound: String,
    /// From 1 to 4, or 5 for the neutral tone.
    pub tone: u8,
}

impl Syllable {
    /// Reads pinyin with a tone mark or number, or bopomofo.
    pub fn parse(text: &str) -> Self {
        let unmarked = if text.contains(|c| matches!(c, 'ㄅ'..='ㄯ')) {
            1
        } else {
            NEUTRAL
        };
        let mut syllable = Self {
            sound: String::new(),
            tone: unmarked,
        };
        for c in text.nfd().flat_map(char::to_lowercase) {
            match c {
                '1' | '\u{304}' | 'ˉ' => syllable.tone = 1,
                '2' | '\u{301}' | 'ˊ' => syllable.tone = 2,
                '3' | '\u{30c}' | 'ˇ' => syllable.tone = 3,
                '4' | '\u{300}' | 'ˋ' => syllable.tone = 4,
                '5' | '0' | '˙' => syllable.tone = NEUTRAL,
                ':' | '\u{308}' if syllable.sound.ends_with('u') => {
                    syllable.sound.pop();
                    syllable.sound.push('v');
                }
                _ => syllable.sound.push(c),
            }
        }
        syllable
    }

    /// Reads two syllables with a space or a tone number between them.
    pub fn parse_two(text: &str) -> Result<[Self; 2]> {
        let pieces = text.split_inclusive(|c: char| c.is_ascii_digit());
        let syllables: Vec<_> = pieces
            .flat_map(str::split_whitespace)
            .map(Self::parse)
            .collect();
        syllables.try_into().map_err(|_| {
            Error::parameter(format!(
                "`{text}` is not two syllables with a space between them"
            ))
        })
    }

    /// The pronunciation among the cells beside a word, which shows by its tones.
    pub fn among<'a>(cells: impl IntoIterator<Item = &'a str>) -> Result<Option<[Self; 2]>> {
        let found = cells
            .into_iter()
            .map(str::trim)
            .find(|it| is_pronunciation(it));
        found.map(Self::parse_two).transpose()
    }

    pub fn is_neutral(&self) -> bool {
        self.tone == NEUTRAL
    }
}

/// Whether a cell is bopomofo or pinyin with tones. A label such as `type2` has one digit.
fn is_pronunciation(cell: &str) -> bool {
    let sound = Syllable::parse(cell).sound.replace(char::is_whitespace, "");
    let is_marked = !cell.is_ascii() || cell.contains(' ') && cell.contains(char::is_numeric);
    let has_tones = is_marked
        || cell
            .split(char::is_numeric)
            .filter(|it| !it.is_empty())
            .count()
            == 2;
    let is_letter = |c: char| c.is_ascii_lowercase() || matches!(c, 'ㄅ'..='ㄯ');
    has_tones && !sound.is_empty() && sound.chars().all(is_letter)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn notations_agree() {
        for (marked, numbered) in [
            ("hǎo", "Hao3"),
            ("lǜ", "lu:4"),
            ("nǚ", "nv3"),
            ("zi", "zi5"),
        ] {
            assert_eq!(Syllable::parse(marked), Syllable::parse(numbered));
        }
        assert_eq!(
            ["ㄕㄨ", "ㄏㄠˋ", "˙ㄗ"].map(|it| Syllable::parse(it).tone),
            [1, 4, 5]
        );
    }
}
