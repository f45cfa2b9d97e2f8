//! Reading a source of any size a piece at a time.

use std::{
    fmt,
    fs::File,
    io::{Read, Seek, Write},
};

use super::{Contents, Encoding, Text, binary, encoding::Decoder, text::with_line_feeds};
use crate::{Error, ErrorKind, Result};

/// So many bytes are read at a time.
const BLOCK: usize = 4 << 20;

/// An open [`Source`](super::Source), of which the first few megabytes have been read.
///
/// ```
/// # use lexometry_base::Source;
/// let lines = "a line\n".repeat(1_000_000);
/// let mut pieces = Source::reader("long.txt", lines.as_bytes()).open()?;
/// let after_last_line = |text: &str| text.rfind('\n').map(|at| at + 1);
/// let first = pieces.next_piece(Default::default(), after_last_line)?.unwrap();
/// let second = pieces.next_piece(Default::default(), after_last_line)?.unwrap();
/// assert!(second.is_last && second.start.lines == first.text.lines().count());
/// # Ok::<(), lexometry_base::Error>(())
/// ```
#[doc(hidden)]
pub struct Pieces<'a> {
    /// What has been read but not decoded.
    head: Contents,
    /// Absent once it has ended.
    stream: Option<Box<dyn Read + 'a>>,
    decoder: Option<Decoder>,
    /// What has been decoded but not handed out, and where that begins.
    rest: String,
    start: Offset,
    is_finished: bool,
    max_bytes: usize,
}

/// How much of a text stands before some place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[doc(hidden)]
pub struct Offset {
    /// The line ends.
    pub lines: usize,
    /// The bytes, as UTF-8.
    pub bytes: usize,
    /// The characters, without a byte-order mark.
    pub characters: usize,
}

/// A stretch of the text of a source.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[doc(hidden)]
pub struct Piece {
    /// Its text, whose own lines count from one.
    pub text: Text,
    /// Where it begins.
    pub start: Offset,
    /// Whether the source ends with it.
    pub is_last: bool,
}

impl From<Text> for Piece {
    fn from(text: Text) -> Self {
        Self {
            text,
            start: Offset::default(),
            is_last: true,
        }
    }
}

impl<'a> Pieces<'a> {
    pub(super) fn new(name: String, stream: Box<dyn Read + 'a>) -> Result<Self> {
        let mut pieces = Self {
            head: Contents {
                name,
                bytes: Vec::new(),
            },
            stream: Some(stream),
            decoder: None,
            rest: String::new(),
            start: Offset::default(),
            is_finished: false,
            max_bytes: usize::try_from(super::MAX_BYTES).unwrap_or(usize::MAX),
        };
        pieces.read_block().map(|()| pieces)
    }

    /// Lowers the limit on what is held at once, which is 16 GiB.
    pub fn max_bytes(self, max_bytes: usize) -> Self {
        Self {
            max_bytes: max_bytes.min(self.max_bytes),
            ..self
        }
    }

    /// The first bytes.
    pub fn head(&self) -> &Contents {
        &self.head
    }

    /// Whether the [`head`](Self::head) is all there is.
    pub fn is_short(&self) -> bool {
        self.stream.is_none()
    }

    /// All the bytes at once.
    pub fn into_contents(mut self) -> Result<Contents> {
        while self.stream.is_some() {
            self.read_block()?;
            if self.head.bytes.len() > self.max_bytes {
                return Err(self.too_large("in a file that is read whole", "split the file"));
            }
        }
        Ok(self.head)
    }

    /// All the bytes in a temporary file, for a format that is not read in order.
    pub fn into_file(mut self) -> Result<File> {
        let failed = || Error::io(std::env::temp_dir());
        let mut file = tempfile::tempfile().map_err(failed())?;
        while !self.head.bytes.is_empty() {
            file.write_all(&self.head.bytes).map_err(failed())?;
            if file.stream_position().map_err(failed())? > super::MAX_BYTES {
                let error = Error::limit("bytes in one stream", super::MAX_BYTES);
                return Err(error.in_file(&self.head.name));
            }
            self.head.bytes.clear();
            self.read_block()?;
        }
        Ok(file)
    }

    /// The next few megabytes of text, up to the byte that `cut` picks in them. While it picks
    /// none, more are read. The first call's encoding holds for all. An empty source is one empty
    /// piece.
    ///
    /// # Errors
    /// Those of [`Contents::decode`].
    pub fn next_piece(
        &mut self,
        encoding: Encoding,
        cut: impl Fn(&str) -> Option<usize>,
    ) -> Result<Option<Piece>> {
        if self.is_finished {
            return Ok(None);
        }
        let end = self.read_to_cut(encoding, cut)?;
        let rest = self.rest.split_off(end);
        let text = Text::new(&self.head.name, std::mem::replace(&mut self.rest, rest));
        let start = self.start;
        if !self.is_finished {
            self.start = Offset {
                lines: start.lines + line_ends(text.raw()),
                bytes: start.bytes + end,
                characters: start.characters + text.as_str().chars().count(),
            };
        }
        Ok(Some(Piece {
            text,
            start,
            is_last: self.is_finished,
        }))
    }

    /// Decodes blocks until `cut` picks a byte of the text or the source ends, and gives that byte.
    fn read_to_cut(
        &mut self,
        encoding: Encoding,
        cut: impl Fn(&str) -> Option<usize>,
    ) -> Result<usize> {
        let mut searched = 0;
        loop {
            self.decode_block(encoding)
                .map_err(|error| error.in_file(&self.head.name))?;
            if self.is_finished {
                return Ok(self.rest.len());
            }
            // Looking again only when the text has doubled keeps the time linear.
            let is_at_limit = self.rest.len() > self.max_bytes;
            if self.rest.len() >= 2 * searched || is_at_limit {
                searched = self.rest.len();
                if let Some(end @ 1..) = cut(&self.rest) {
                    return Ok(end);
                }
            }
            if is_at_limit {
                let advice = "if each line is a segment, read it in the format `lines`; or else \
                              allow more memory";
                let error = self.too_large("in one paragraph, line or record", advice);
                return Err(error.on_line(self.start.lines + 1));
            }
        }
    }

    fn read_block(&mut self) -> Result<()> {
        if let Some(stream) = &mut self.stream {
            let read = stream.take(BLOCK as u64).read_to_end(&mut self.head.bytes);
            // A limit on unpacking comes through the stream as one of our own errors.
            let own = |error: std::io::Error| error.downcast::<Error>().unwrap_or_else(Error::from);
            if read.map_err(|error| own(error).in_file(&self.head.name))? < BLOCK {
                self.stream = None;
            }
        }
        Ok(())
    }

    fn decode_block(&mut self, encoding: Encoding) -> Result<()> {
        match self.decoder {
            Some(_) => self.read_block()?,
            None => binary::refuse_known(&self.head.bytes)?,
        }
        self.is_finished = self.stream.is_none();
        let decoder = self
            .decoder
            .get_or_insert_with(|| encoding.decoder(&self.head.bytes));
        // A last carriage return may be the first half of a line end.
        let returns = self.rest.split_off(self.rest.trim_end_matches('\r').len());
        let lines_before = || self.start.lines + line_ends(&self.rest);
        let mut text = decoder.decode(&self.head.bytes, self.is_finished, lines_before)?;
        self.head.bytes.clear();
        text.insert_str(0, &returns);
        let held = if self.is_finished {
            text.len()
        } else {
            text.trim_end_matches('\r').len()
        };
        let returns = text.split_off(held);
        let text = with_line_feeds(text);
        match self.rest.is_empty() {
            true => self.rest = text,
            false => self.rest.push_str(&text),
        }
        self.rest.push_str(&returns);
        Ok(())
    }

    fn too_large(&self, what: &str, advice: &str) -> Error {
        let problem = format!(
            "too many bytes {what}: the limit is {}; {advice}",
            self.max_bytes
        );
        Error::new(ErrorKind::Limit, problem).in_file(&self.head.name)
    }
}

fn line_ends(text: &str) -> usize {
    memchr::memchr_iter(b'\n', text.as_bytes()).count()
}

impl fmt::Debug for Pieces<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Pieces").field(&self.head.name).finish()
    }
}
