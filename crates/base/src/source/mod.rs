//! Where bytes come from, and how they become text.

mod binary;
mod encoding;
mod text;
mod unpack;

use std::{
    fmt,
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

pub use encoding::Encoding;
pub use text::{Text, lines};
use unpack::Packing;

use crate::{Error, Result};

/// The most bytes that one source may hold, after unpacking.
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

    /// The path, or the name of the stream.
    pub fn name(&self) -> String {
        self.path.display().to_string()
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
        let name = self.name();
        let unpacked = self.stored().and_then(|stored| match Packing::of(&name) {
            Some(packing) => packing.unpack(&stored),
            None => Ok(stored),
        });
        match unpacked {
            Ok(bytes) => Ok(Contents { name, bytes }),
            Err(error) => Err(error.in_file(name)),
        }
    }

    fn stored(self) -> Result<Vec<u8>> {
        let too_large = || Error::limit("bytes in one file", MAX_BYTES);
        let mut bytes = Vec::new();
        let stream = match self.stream {
            Some(stream) => stream,
            None => {
                let file = File::open(&self.path)?;
                let size = file.metadata()?.len();
                if size > MAX_BYTES {
                    return Err(too_large());
                }
                let reserved = bytes.try_reserve_exact(size as usize);
                reserved.map_err(std::io::Error::from)?;
                Box::new(file)
            }
        };
        if stream.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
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
        match binary::refuse_known(&bytes).and_then(|()| encoding.decode(bytes)) {
            Ok(text) => Ok(Text::new(name, text::with_line_feeds(text))),
            Err(error) => Err(error.in_file(name)),
        }
    }

    /// The error for a file that lacks the structure of its binary format.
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
