//! Words of unspaced languages from ICU4X.

use std::ops::Range;

use icu_segmenter::{WordSegmenter, WordSegmenterBorrowed};

use super::{Tokenizer, foreign::keep_other_scripts};
use crate::is_katakana;

/// Japanese, Chinese, Thai, Khmer, Lao and Burmese words by ICU's built-in dictionaries, with no
/// set-up.
///
/// ```
/// # use lexometry_language::{Tokenizer, tokenizer::Icu};
/// assert_eq!(Icu::new().split("ファイルを保存"), ["ファイル", "を", "保存"]);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Icu(WordSegmenterBorrowed<'static>);

impl Icu {
    /// The segmenter.
    pub fn new() -> Self {
        Self(WordSegmenter::new_dictionary(Default::default()))
    }
}

impl Default for Icu {
    fn default() -> Self {
        Self::new()
    }
}

impl Tokenizer for Icu {
    fn name(&self) -> &str {
        "icu"
    }

    fn tokenize(&self, text: &str, emit: &mut dyn FnMut(Range<usize>, &[&str])) {
        // ICU cuts loanwords that its dictionary lacks into syllables, so a run of katakana is kept
        // whole.

        let in_katakana =
            |&at: &usize| text[..at].ends_with(is_katakana) && text[at..].starts_with(is_katakana);
        let mut start = 0;
        let ends = self.0.segment_str(text).filter(|at| !in_katakana(at));
        keep_other_scripts(
            text,
            ends.map(|end| (std::mem::replace(&mut start, end)..end, [""; 0])),
            emit,
        );
    }
}
