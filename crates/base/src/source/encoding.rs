//! Text encodings.

use std::str::FromStr;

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

    pub(super) fn decode(self, bytes: Vec<u8>) -> Result<String> {
        let encoding = encoding_rs::Encoding::for_bom(&bytes).map_or(self.0, |(marked, _)| marked);
        let decoded = if encoding == encoding_rs::UTF_8 {
            String::from_utf8(bytes).map_err(|error| error.into_bytes())
        } else {
            let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes);
            text.map(String::from).ok_or(bytes)
        };
        match decoded {
            Ok(text) if memchr::memchr(0, text.as_bytes()).is_none() => Ok(text),
            // UTF-16 is full of zero bytes; in any other encoding they mark a binary file.
            Err(bytes) if !bytes.contains(&0) || !encoding.is_ascii_compatible() => {
                Err(Self(encoding).misfit(&bytes))
            }
            _ => Err(Error::new(
                ErrorKind::Decoding,
                "this is not text: it holds NUL bytes. If it is UTF-16, say so with the \
                 `encoding` option",
            )),
        }
    }

    /// The error for bytes that do not decode, on the line of the first of them.
    fn misfit(self, bytes: &[u8]) -> Error {
        let lossy = self.0.decode_without_bom_handling(bytes).0;
        let readable = lossy.split(char::REPLACEMENT_CHARACTER).next();
        let line = 1 + readable.unwrap_or_default().matches('\n').count();
        let message = format!(
            "these bytes are not {}; name the file's own encoding with the `encoding` option",
            self.0.name()
        );
        Error::new(ErrorKind::Decoding, message).on_line(line)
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
