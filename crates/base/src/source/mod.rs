//! Where bytes come from, and how they become text.

mod binary;
mod encoding;
mod pieces;
mod text;
mod unpack;

use std::{
    fmt,
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

pub use encoding::Encoding;
pub use pieces::{Offset, Piece, Pieces};
pub use text::{Text, lines};
use unpack::Packing;

use crate::{Error, Result};

/// The most bytes of one source that are held at once, after unpacking.
const MAX_BYTES: u64 = 16 << 30;

/// A file or a stream to read. Paths convert to it. A name that ends in `.gz` or `.zst` is
/// unpacked.
///
/// ```
/// # use lexometry_base::Source;
/// let text = Source::reader("menu.txt", &b"caf\xe9"[..]).decode("windows-1252".parse()?)?;
/// assert_eq!(text.as_str(), "café");
/// # Ok::<(), lexometry_base::Error>(())
/// ```
pub struct Source<'a> {
    path: PathBuf,
    /// Unless it is the path.
    name: Option<String>,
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
            name: None,
            stream: None,
        }
    }

    /// Any stream. Its name appears in messages, and its extension tells the format as a file's
    /// would.
    pub fn reader(name: &str, stream: impl Read + 'a) -> Self {
        Self {
            path: name.into(),
            name: None,
            stream: Some(Box::new(stream)),
        }
    }

    /// The same source under another name.
    pub fn named(self, name: &str) -> Self {
        Self {
            name: Some(name.into()),
            ..self
        }
    }

    /// The path, unless this is a stream.
    pub fn file(&self) -> Option<&Path> {
        self.stream.is_none().then_some(&self.path)
    }

    /// The path, or the name of the stream.
    pub fn name(&self) -> String {
        (self.name.clone()).unwrap_or_else(|| self.path.display().to_string())
    }

    /// The name's extension in lower case, looking past `.gz` and `.zst`.
    pub fn extension(&self) -> String {
        extension(&self.name())
    }

    /// Reads everything and decodes it.
    ///
    /// # Errors
    /// Those of [`read`](Self::read) and [`Contents::decode`].
    pub fn decode(self, encoding: Encoding) -> Result<Text> {
        self.read()?.decode(encoding)
    }

    /// Reads everything.
    ///
    /// # Errors
    /// If there are more than 16 GiB, or more than 1 GiB that were packed into less than a
    /// two-hundredth of their size.
    pub fn read(self) -> Result<Contents> {
        self.check_size()?;
        self.open()?.into_contents()
    }

    /// Refuses a file that is too large to be held whole, without reading any of it.
    #[doc(hidden)]
    pub fn check_size(&self) -> Result<()> {
        let size = self.file().and_then(|path| path.metadata().ok());
        if size.is_some_and(|it| it.len() > MAX_BYTES) {
            return Err(Error::limit("bytes in one file", MAX_BYTES).in_file(self.name()));
        }
        Ok(())
    }

    /// Begins to read, for a source of any size.
    ///
    /// # Errors
    /// Now or later, if more than 1 GiB were packed into less than a two-hundredth of their size.
    #[doc(hidden)]
    pub fn open(self) -> Result<Pieces<'a>> {
        let name = self.name();
        let named = |error: Error| error.in_file(&name);
        let stored = match self.stream {
            Some(stream) => stream,
            None => Box::new(File::open(&self.path).map_err(|error| named(error.into()))?),
        };
        let stream = match Packing::of(&name) {
            Some(packing) => packing.unpack(stored).map_err(named)?,
            None => stored,
        };
        Pieces::new(name, stream)
    }
}

impl fmt::Debug for Source<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Source").field(&self.path).finish()
    }
}

/// The bytes of a [`Source`], with the name that messages about it use.
#[derive(Clone, Debug)]
pub struct Contents {
    /// The source's path or name.
    pub name: String,
    /// All of it, unpacked.
    pub bytes: Vec<u8>,
}

impl Contents {
    /// The text.
    ///
    /// # Errors
    /// Bytes that do not decode are an error with their line. So is binary data, and for a PDF or
    /// another known kind the message says how to convert it.
    pub fn decode(self, encoding: Encoding) -> Result<Text> {
        let Self { name, bytes } = self;
        let decode = |()| encoding.decoder(&bytes).decode(&bytes, true, || 0);
        match binary::refuse_known(&bytes).and_then(decode) {
            Ok(text) => Ok(Text::new(name, text::with_line_feeds(text))),
            Err(error) => Err(error.in_file(name)),
        }
    }

    /// The error for a file that lacks the structure of its binary format.
    #[doc(hidden)]
    pub fn not_a(&self, format: &str, cause: impl fmt::Display) -> Error {
        let problem = match binary::refuse_known(&self.bytes) {
            Err(other_kind) => other_kind,
            Ok(()) => Error::syntax(format!("this is not {format}, or it is damaged: {cause}")),
        };
        problem.in_file(&self.name)
    }
}

fn extension(name: &str) -> String {
    let path = Path::new(name);
    let unpacked = match Packing::of(name) {
        Some(_) => Path::new(path.file_stem().unwrap_or_default()),
        None => path,
    };
    let extension = unpacked.extension().unwrap_or_default();
    extension.to_string_lossy().to_lowercase()
}
