//! Splitting text into tokens.
//!
//! ```
//! use lexometry_language::{Tokenizer, tokenizer::UnicodeWords};
//!
//! let tokens = UnicodeWords::new().split("Right-click %s, 中文");
//! assert_eq!(tokens,  ["Right-click", "%s", ",", "中", "文"]);
//! ```

mod address;
mod elision;
#[cfg(any(feature = "icu", feature = "jieba", feature = "vibrato"))]
mod foreign;
#[cfg(feature = "icu")]
mod icu;
#[cfg(feature = "jieba")]
mod jieba;
mod unicode;
#[cfg(feature = "vibrato")]
mod vibrato;

use std::{ops::Range, sync::Arc};

pub use address::is_address;
#[cfg(feature = "icu")]
pub use icu::Icu;
#[cfg(feature = "jieba")]
pub use jieba::Jieba;
pub use unicode::UnicodeWords;
use unicode_segmentation::UnicodeSegmentation;
#[cfg(feature = "vibrato")]
pub use vibrato::Vibrato;

use crate::{Language, Result, text::is_ignorable};

/// Splits a segment's text into tokens.
pub trait Tokenizer: Send + Sync {
    /// The name that a corpus records.
    fn name(&self) -> &str;

    /// The layers, such as `pos`, for which it gives each token a value.
    fn layers(&self) -> &[&str] {
        &[]
    }

    /// Calls `emit` for each token in order, with its bytes in `text` and its value on each layer.
    fn tokenize(&self, text: &str, emit: &mut dyn FnMut(Range<usize>, &[&str]));

    /// The tokens of `text`.
    fn split<'a>(&self, text: &'a str) -> Vec<&'a str> {
        let mut tokens = Vec::new();
        self.tokenize(text, &mut |bytes, _| tokens.extend(text.get(bytes)));
        tokens
    }
}

impl<T: Tokenizer + ?Sized> Tokenizer for Arc<T> {
    fn name(&self) -> &str {
        (**self).name()
    }

    fn layers(&self) -> &[&str] {
        (**self).layers()
    }

    fn tokenize(&self, text: &str, emit: &mut dyn FnMut(Range<usize>, &[&str])) {
        (**self).tokenize(text, emit);
    }
}

/// The best tokeniser of whole words that needs no set-up: jieba for Chinese, ICU for other
/// unspaced languages, and [`UnicodeWords`] for the rest.
///
/// # Errors
/// If the cargo feature that the language needs is off. No other tokeniser stands in, so that
/// features never change a result.
pub fn for_words(language: &Language) -> Result<Arc<dyn Tokenizer>> {
    match language.list_code() {
        "zh" => segmenter("jieba"),
        "ja" | "th" | "km" | "lo" | "my" => segmenter("icu"),
        _ => Ok(Arc::new(UnicodeWords::for_language(language))),
    }
}

/// The tokeniser of this [name](Tokenizer::name), as it is made for a language, unless it needs a
/// model or a dictionary.
///
/// # Errors
/// If its cargo feature is off.
pub fn by_name(name: &str, language: Option<&Language>) -> Result<Option<Arc<dyn Tokenizer>>> {
    Ok(Some(match name {
        UnicodeWords::NAME => {
            Arc::new(language.map(UnicodeWords::for_language).unwrap_or_default())
        }
        "whitespace" => Arc::new(WhiteSpace),
        "characters" => Arc::new(Characters),
        "jieba" | "icu" => segmenter(name)?,
        _ => return Ok(None),
    }))
}

fn segmenter(feature: &str) -> Result<Arc<dyn Tokenizer>> {
    match feature {
        #[cfg(feature = "jieba")]
        "jieba" => Ok(Arc::new(Jieba::new())),
        #[cfg(feature = "icu")]
        "icu" => Ok(Arc::new(Icu::new())),
        _ => Err(crate::Error::parameter(format!(
            "this text's words need the cargo feature `{feature}`; turn it on, or learn a \
             `termextract::Segmenter` from the text and use that as the tokeniser"
        ))),
    }
}

/// For text that is already split by spaces, tabs or ideographic spaces. A no-break space stays
/// inside its token.
#[derive(Clone, Copy, Debug, Default)]
pub struct WhiteSpace;

impl Tokenizer for WhiteSpace {
    fn name(&self) -> &str {
        "whitespace"
    }

    fn tokenize(&self, text: &str, emit: &mut dyn FnMut(Range<usize>, &[&str])) {
        for_each_field(text, |field| emit(field, &[]));
    }
}

/// Makes a token of each character but white space. Combining marks stay with their character.
#[derive(Clone, Copy, Debug, Default)]
pub struct Characters;

impl Tokenizer for Characters {
    fn name(&self) -> &str {
        "characters"
    }

    fn tokenize(&self, text: &str, emit: &mut dyn FnMut(Range<usize>, &[&str])) {
        let graphemes = text
            .grapheme_indices(true)
            .map(|(start, grapheme)| start..start + grapheme.len());
        graphemes
            .filter_map(|bytes| visible(text, bytes))
            .for_each(|bytes| emit(bytes, &[]));
    }
}

/// Visits the runs between ASCII and ideographic spaces.
#[inline]
#[doc(hidden)]
pub fn for_each_field(text: &str, mut visit: impl FnMut(Range<usize>)) {
    let mut start = 0;
    for part in text.split('\u{3000}') {
        for_each_chunk(part, |chunk| visit(start + chunk.start..start + chunk.end));
        start += part.len() + '\u{3000}'.len_utf8();
    }
}

/// Visits the runs between ASCII spaces. Their edges are found 64 bytes at a time, as a bit mask,
/// which avoids a mispredicted branch at the end of every word.
#[inline]
fn for_each_chunk(text: &str, mut visit: impl FnMut(Range<usize>)) {
    let (mut start, mut inside) = (0, false);
    for (block, bytes) in text.as_bytes().chunks(64).enumerate() {
        let mut padded = [b' '; 64];
        padded[..bytes.len()].copy_from_slice(bytes);
        let flags =
            padded.map(|byte| u8::from(byte != b' ' && byte.wrapping_sub(b'\t') > b'\r' - b'\t'));
        // The multiplication gathers the low bits of eight bytes into the top byte.
        let gather =
            |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        let filled = flags
            .as_chunks()
            .0
            .iter()
            .rev()
            .fold(0, |mask, eight| mask << 8 | gather(eight));
        let mut edges = filled ^ (filled << 1 | u64::from(inside));
        while edges != 0 {
            let at = block * 64 + edges.trailing_zeros() as usize;
            if inside {
                visit(start..at);
            }
            (start, inside, edges) = (at, !inside, edges & (edges - 1));
        }
    }
    if inside {
        visit(start..text.len());
    }
}

/// `bytes` without white space and invisible marks at its ends, unless nothing is left.
fn visible(text: &str, bytes: Range<usize>) -> Option<Range<usize>> {
    let is_blank = |c: char| c.is_whitespace() || c.is_control() || is_ignorable(c);
    // These choose the look of the character before them: an emoji, a kanji, a flag.
    let is_selector = |c: char| matches!(c, '\u{fe00}'..='\u{fe0f}' | '\u{e0020}'..='\u{e01ef}');
    let rest = text[bytes.clone()].trim_start_matches(is_blank);
    let start = bytes.end - rest.len();
    let len = rest
        .trim_end_matches(|c| is_blank(c) && !is_selector(c))
        .len();
    (len > 0).then_some(start..start + len)
}
