//! Where bytes come from, and how they become text.

use std::{
    fmt,
    fs::File,
    io::Read,
    path::{Path, PathBuf},
    str::FromStr,
};

use flate2::read::MultiGzDecoder;

use crate::{Error, ErrorKind, Result};

/// The most bytes that one source may hold, after unzipping.
const MAX_BYTES: u64 = 16 << 30;

/// A text encoding, parsed from a label such as `big5`, `gb18030`, `shift_jis`, `euc-jp` or
/// `windows-1252`. The default is UTF-8. A byte-order mark overrules it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl Encoding {
    fn decode(self, bytes: Vec<u8>) -> Result<String> {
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
                let lossy = encoding.decode_without_bom_handling(&bytes).0;
                let readable = lossy
                    .split(char::REPLACEMENT_CHARACTER)
                    .next()
                    .unwrap_or_default();
                let message = format!(
                    "these bytes are not {}; name the file's own encoding with the `encoding` option",
                    encoding.name()
                );
                let line = 1 + readable.matches('\n').count();
                Err(Error::new(ErrorKind::Decoding, message).on_line(line))
            }
            _ => Err(Error::new(
                ErrorKind::Decoding,
                "this is not text: it holds NUL bytes. If it is UTF-16, say so with the \
                 `encoding` option",
            )),
        }
    }
}

/// Old Macintosh programs, and spreadsheets that imitate them, end lines with a lone carriage
/// return.
fn with_line_feeds(text: String) -> String {
    let count = |end: u8| memchr::memchr_iter(end, text.as_bytes()).count();
    let mostly_lone =
        text.contains('\r') && count(b'\r') >= 2 * count(b'\n') && !text.contains("\r\r\n");
    if mostly_lone {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text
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

/// A file or a stream to read. Paths convert to it. A name that
/// ends in `.gz` is unzipped.
///
/// ```
/// # use lexometry_base::Source;
/// let text = Source::reader("menu.txt", &b"caf\xe9"[..]).decode("windows-1252".parse()?)?;
/// assert_eq!(text.as_str(), "café");
/// # Ok::<(), lexometry_base::Error>(())
/// ```
pub struct Source<'a> {
    path: PathBuf,
    stream: Option<Box<dyn Read + 'a>>,
}

impl<P: AsRef<Path>> From<P> for Source<'_> {
    fn from(path: P) -> Self {
        Self::path(path)
    }
}

impl<'a> Source<'a> {
    /// A file.
    pub fn path(path: impl AsRef<Path>) -> Self {
        Self {
            path: path.as_ref().into(),
            stream: None,
        }
    }

    /// Any stream. Its name appears in messages, and its extension tells the format as a file's
    /// would.
    pub fn reader(name: &str, stream: impl Read + 'a) -> Self {
        Self {
            path: name.into(),
            stream: Some(Box::new(stream)),
        }
    }

    /// The path, unless this is a stream.
    pub fn file(&self) -> Option<&Path> {
        self.stream.is_none().then_some(&self.path)
    }

    /// Reads everything and decodes it.
    ///
    /// # Errors
    /// Bytes that do not decode are an error with their line, and so are binary data and more than
    /// 16 GiB.
    pub fn decode(self, encoding: Encoding) -> Result<Text> {
        let name = self.path.display().to_string();
        match self.read().and_then(|bytes| encoding.decode(bytes)) {
            Ok(text) => Ok(Text {
                name,
                text: with_line_feeds(text),
            }),
            Err(error) => Err(error.in_file(name)),
        }
    }

    fn read(self) -> Result<Vec<u8>> {
        let too_large = || Error::limit("bytes in one file", MAX_BYTES);
        let (mut stream, size): (Box<dyn Read>, u64) = match self.stream {
            Some(stream) => (stream, 0),
            None => {
                let file = File::open(&self.path)?;
                let size = file.metadata()?.len();
                (Box::new(file), size)
            }
        };
        if size > MAX_BYTES {
            return Err(too_large());
        }
        if self
            .path
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
        {
            stream = Box::new(MultiGzDecoder::new(stream));
        }
        let mut bytes = Vec::new();
        bytes
            .try_reserve_exact(size as usize)
            .map_err(std::io::Error::from)?;
        stream.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > MAX_BYTES {
            return Err(too_large());
        }
        Ok(bytes)
    }
}

impl fmt::Debug for Source<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Source").field(&self.path).finish()
    }
}

/// The decoded text of a [`Source`], with the name that messages about it use.
#[derive(Clone, Debug)]
pub struct Text {
    name: String,
    text: String,
}

impl Text {
    /// Text that is at hand already.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            text: text.into(),
        }
    }

    /// The source's path or name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name's extension in lower case, looking past `.gz`.
    pub fn extension(&self) -> String {
        let name = self.name.to_lowercase();
        let extension = Path::new(name.strip_suffix(".gz").unwrap_or(&name)).extension();
        extension.unwrap_or_default().to_string_lossy().into()
    }

    /// The text, without a byte-order mark.
    pub fn as_str(&self) -> &str {
        self.text.trim_start_matches('\u{feff}')
    }

    /// Each line's number, counted from one, and its text without the line end.
    pub fn lines(&self) -> impl Iterator<Item = (usize, &str)> {
        (1..).zip(lines(&self.text).map(|(_, line)| line))
    }

    /// The error for a fault on a line of this text.
    pub fn error(&self, line: usize, problem: impl fmt::Display) -> Error {
        Error::syntax(problem).in_file(&self.name).on_line(line)
    }

    /// With any byte-order mark, so that offsets into it are offsets into a UTF-8 file.
    pub fn raw(&self) -> &str {
        &self.text
    }
}

/// Each line's byte offset and text. A byte-order mark may begin any line of files that were
/// concatenated.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut start = 0;
    let unfinished = (!text.is_empty() && !text.ends_with('\n')).then_some(text.len());
    memchr::memchr_iter(b'\n', text.as_bytes())
        .chain(unfinished)
        .map(move |end| {
            let line =
                text[std::mem::replace(&mut start, end + 1)..end].trim_start_matches('\u{feff}');
            (end - line.len(), line.trim_end_matches('\r'))
        })
}
