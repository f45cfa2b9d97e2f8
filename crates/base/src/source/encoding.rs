//! Text encodings.

use std::str::FromStr;

use encoding_rs::DecoderResult;

use crate::{Error, ErrorKind, Result};

/// A text encoding, parsed from a label such as `big5`, `gb18030`, `shift_jis`, `euc-jp` or
/// `windows-1252`. The default is UTF-8. A byte-order mark overrules it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl Encoding {
    /// The encoding that a file declares for itself, in a label that could be read as ASCII. Such a
    /// file is not UTF-16, whatever it says.
    ///
    /// # Errors
    /// If the label is unknown.
    pub fn declared(label: &str) -> Result<Self> {
        let Self(named) = label.parse()?;
        Ok(Self(named.output_encoding()))
    }

    /// The decoder for a source that begins with these bytes.
    pub(super) fn decoder(self, head: &[u8]) -> Decoder {
        let encoding = encoding_rs::Encoding::for_bom(head).map_or(self.0, |(marked, _)| marked);
        Decoder(encoding.new_decoder_without_bom_handling())
    }
}

/// Decodes a source block by block.
pub(super) struct Decoder(encoding_rs::Decoder);

impl Decoder {
    pub fn decode(
        &mut self,
        bytes: &[u8],
        is_last: bool,
        lines_before: impl Fn() -> usize,
    ) -> Result<String> {
        let (mut text, mut rest) = (String::with_capacity(bytes.len() + 16), bytes);
        let is_malformed = loop {
            let (outcome, read) = self
                .0
                .decode_to_string_without_replacement(rest, &mut text, is_last);
            rest = &rest[read..];
            match outcome {
                DecoderResult::OutputFull => text.reserve(rest.len() * 3 / 2 + 16),
                outcome => break outcome != DecoderResult::InputEmpty,
            }
        };
        let encoding = self.0.encoding();
        // UTF-16 is full of zero bytes; in any other encoding they mark a binary file.
        let checked = if encoding.is_ascii_compatible() {
            bytes
        } else {
            text.as_bytes()
        };
        if memchr::memchr(0, checked).is_some() {
            let message = "this is not text: it holds NUL bytes. If it is UTF-16, say so with the \
                           `encoding` option";
            return Err(Error::new(ErrorKind::Decoding, message));
        } else if !is_malformed {
            return Ok(text);
        }
        let message = format!(
            "these bytes are not {}; name the file's own encoding with the `encoding` option",
            encoding.name()
        );
        let line = lines_before() + text.matches('\n').count() + 1;
        Err(Error::new(ErrorKind::Decoding, message).on_line(line))
    }
}

impl Default for Encoding {
    fn default() -> Self {
        Self(encoding_rs::UTF_8)
    }
}

impl FromStr for Encoding {
    type Err = Error;

    fn from_str(label: &str) -> Result<Self> {
        let common = [
            "utf-8",
            "utf-16le",
            "big5",
            "gb18030",
            "shift_jis",
            "euc-jp",
            "euc-kr",
            "windows-1252",
        ];
        let encoding = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        encoding
            .map(Self)
            .ok_or_else(|| Error::unknown("encoding", label, common))
    }
}
