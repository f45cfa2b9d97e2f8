//! Chinese words and tags from `jieba-rs`.

use std::{fmt, ops::Range, sync::LazyLock};

use super::{Tokenizer, foreign::keep_other_scripts};

static JIEBA: LazyLock<jieba_rs::Jieba> = LazyLock::new(jieba_rs::Jieba::new);

/// Chinese words by Sun Junyi's jieba, with its tags (`n`, `v`, `uj`, …) as the layer `pos`.
///
/// ```
/// # use lexometry_language::{Tokenizer, tokenizer::Jieba};
/// assert_eq!(Jieba::new().split("打开%s对话框"), ["打开", "%s", "对话框"]);
/// ```
#[derive(Clone, Copy)]
pub struct Jieba(&'static jieba_rs::Jieba);

impl Jieba {
    /// The segmenter with jieba's own dictionary.
    pub fn new() -> Self {
        Self(&JIEBA)
    }
}

impl Default for Jieba {
    fn default() -> Self {
        Self::new()
    }
}

impl Tokenizer for Jieba {
    fn name(&self) -> &str {
        "jieba"
    }

    fn layers(&self) -> &[&str] {
        &["pos"]
    }

    fn tokenize(&self, text: &str, emit: &mut dyn FnMut(Range<usize>, &[&str])) {
        let pieces = self
            .0
            .tag(text, true)
            .into_iter()
            .map(|word| (word.byte_start..word.byte_end, [word.tag]));
        keep_other_scripts(text, pieces, emit);
    }
}

impl fmt::Debug for Jieba {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Jieba")
    }
}
