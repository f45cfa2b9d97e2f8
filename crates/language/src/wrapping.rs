//! Hard-wrapped text as one line, with the words that line ends have cut in two made whole.

use foldhash::HashMap;

use crate::is_cjk;

const SOFT_HYPHEN: char = '\u{ad}';
const HYPHENS: [char; 3] = ['-', '\u{2010}', SOFT_HYPHEN];

/// The words before which a hyphen stands for a part left out, as in `Ein- und Ausgabe`.
const CONJUNCTIONS: &str = "and or nor to und oder bzw sowie bis als wie noch en of och og eller ja tai sekä või és vagy et ou";

/// How often a document writes a cut word solid, and how often with its hyphen.
#[derive(Clone, Copy, Debug, Default)]
struct Spellings {
    solid: u32,
    hyphenated: u32,
}

/// What a stretch of a document says about the hyphens at the ends of its lines.
///
/// ```
/// # use lexometry_language::wrapping::{Hyphenation, Unwrapped};
/// let text = "a well-\nknown inter-\nview, like each interview";
/// let unwrapped = Unwrapped::new(text, &Hyphenation::learn(text));
/// assert_eq!(unwrapped.text(), "a well-known interview, like each interview");
/// ```
#[derive(Clone, Debug, Default)]
pub struct Hyphenation {
    /// By each cut word in lower case, without its hyphen.
    words: HashMap<String, Spellings>,
}

/// What becomes of a line break.
enum Joint {
    Space,
    Nothing,
    /// The hyphen before it goes too.
    Solid,
}

impl Hyphenation {
    /// Counts the other spellings of the words that `text` cuts at the ends of lines.
    pub fn learn(text: &str) -> Self {
        let mut words = HashMap::default();
        for (at, _) in text.match_indices('\n') {
            let before = text[..at].trim_end_matches([' ', '\t', '\r']);
            if let Some((head, tail)) =
                cut_word(before, text[at + 1..].trim_start_matches([' ', '\t']))
            {
                words.insert(key(head, tail), Spellings::default());
            }
        }
        let mut learned = Self { words };
        if !learned.words.is_empty() {
            text.split(|c: char| !c.is_alphanumeric() && !HYPHENS.contains(&c))
                .for_each(|word| learned.count(word));
        }
        learned
    }

    fn count(&mut self, word: &str) {
        let word = word.replace(SOFT_HYPHEN, "").to_lowercase();
        let mut previous = "";
        for part in word.split(HYPHENS) {
            if let Some(spellings) = self.words.get_mut(part) {
                spellings.solid += 1;
            }
            if !previous.is_empty()
                && !part.is_empty()
                && let Some(spellings) = self.words.get_mut(&[previous, part].concat())
            {
                spellings.hyphenated += 1;
            }
            previous = part;
        }
    }

    fn joint(&self, before: &str, after: &str) -> Joint {
        let Some((head, tail)) = cut_word(before, after) else {
            let is_unspaced = before.ends_with(is_cjk) && after.starts_with(is_cjk);
            return if is_unspaced || after.is_empty() {
                Joint::Nothing
            } else {
                Joint::Space
            };
        };
        let Spellings { solid, hyphenated } = self
            .words
            .get(&key(head, tail))
            .copied()
            .unwrap_or_default();
        let is_conjunction = || {
            CONJUNCTIONS.split(' ').any(|word| word == tail)
                && !after[tail.len()..].starts_with(HYPHENS)
        };
        if before.ends_with(SOFT_HYPHEN) || solid > 0 && solid >= hyphenated {
            Joint::Solid
        } else if hyphenated == 0 && is_conjunction() {
            Joint::Space
        } else {
            Joint::Nothing
        }
    }
}

/// The two parts of the word that a hyphen at the end of `before` cuts, if it cuts one.
fn cut_word<'a>(before: &'a str, after: &'a str) -> Option<(&'a str, &'a str)> {
    // Marks such as vowel signs count as alphabetic, but combining accents do not.
    let in_word =
        |c: char| (c.is_alphanumeric() || ('\u{300}'..='\u{36f}').contains(&c)) && !is_cjk(c);
    let before = before.strip_suffix(HYPHENS)?;
    let head = &before[before.trim_end_matches(in_word).len()..];
    let tail = &after[..after.len() - after.trim_start_matches(in_word).len()];
    (!head.is_empty() && !tail.is_empty()).then_some((head, tail))
}

/// Numbers are never written solid, whatever other numbers the text has: `10-` and `20` is a range.
fn key(head: &str, tail: &str) -> String {
    let glue = if head.ends_with(char::is_numeric) {
        " "
    } else {
        ""
    };
    [head, glue, tail].concat().to_lowercase()
}

/// Hard-wrapped text as one line. A line break is a space, or nothing between two CJK characters
/// and inside a hyphenated word.
#[derive(Clone, Debug)]
pub struct Unwrapped {
    text: String,
    lines: Vec<LineStart>,
}

/// Where a line's first character stands.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct LineStart {
    /// Its byte in the unwrapped text.
    pub unwrapped: usize,
    /// Its byte in the original.
    pub wrapped: usize,
}

impl Unwrapped {
    /// Joins the lines of `wrapped`.
    pub fn new(wrapped: &str, hyphenation: &Hyphenation) -> Self {
        let mut rest = wrapped.split('\n');
        let first = rest.next().unwrap_or_default();
        let mut text = first.trim_end().to_owned();
        let mut lines = Vec::new();
        let mut previous = first.trim_end();
        let mut offset = first.len() + 1;
        for line in rest {
            let content = line.trim();
            match hyphenation.joint(previous, content) {
                Joint::Space => text.push(' '),
                Joint::Nothing => {}
                Joint::Solid => _ = text.pop(),
            }
            let indent = line.len() - line.trim_start().len();
            lines.push(LineStart {
                unwrapped: text.len(),
                wrapped: offset + indent,
            });
            text.push_str(content);
            previous = if content.is_empty() {
                previous.trim_end_matches(HYPHENS)
            } else {
                content
            };
            offset += line.len() + 1;
        }
        Self { text, lines }
    }

    /// The text on one line.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where each line but the first begins.
    pub fn lines(&self) -> &[LineStart] {
        &self.lines
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hyphen_goes_only_where_the_text_shows_that_it_should() {
        for (wrapped, whole) in [
            ("Wasser\u{ad}\nfall", "Wasserfall"),
            ("Re-\r\n  port the report", "Report the report"),
            ("co-\nop, co-op, co-op, coop", "co-op, co-op, co-op, coop"),
            (
                "pre-\nand post-war, up-\nto-date",
                "pre- and post-war, up-to-date",
            ),
            ("col-\nor or color", "color or color"),
            ("10-\n20 of 1020", "10-20 of 1020"),
            ("so --\nyes -\nno", "so -- yes - no"),
            ("中\n文\nand", "中文 and"),
        ] {
            assert_eq!(
                Unwrapped::new(wrapped, &Hyphenation::learn(wrapped)).text(),
                whole
            );
        }
    }
}
