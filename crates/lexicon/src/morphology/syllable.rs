//! Mandarin syllables, in the notations that dictionaries use.

use unicode_normalization::UnicodeNormalization;

pub(super) const NEUTRAL: u8 = 5;

/// A sound and its tone, so that `hǎo` equals `hao3`.
#[derive(Debug, Clone, PartialEq, Eq)]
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

    /// Reads two syllables with a space between them.
    pub fn parse_two(text: &str) -> Option<[Self; 2]> {
        let mut syllables = text.split_whitespace().map(Self::parse);
        Some([syllables.next()?, syllables.next()?]).filter(|_| syllables.next().is_none())
    }

    pub fn is_neutral(&self) -> bool {
        self.tone == NEUTRAL
    }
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
