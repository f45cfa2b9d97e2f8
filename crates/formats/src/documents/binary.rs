//! Files that are not text, whose parts are read as they are needed.

use std::{fs::File, io::Read, path::Path};

use lexometry_base::{Contents, Result, Source};

pub(super) struct Binary {
    /// Its first few megabytes.
    pub head: Contents,
    /// All of it, unless the head is.
    pub file: Option<File>,
}

impl Binary {
    /// A long stream or packed file is copied to a temporary file.
    pub fn open(source: Source) -> Result<Self> {
        let path = source.file().map(Path::to_owned);
        let pieces = source.open()?;
        if pieces.is_short() {
            return Ok(Self {
                head: pieces.into_contents()?,
                file: None,
            });
        }
        let head = pieces.head().clone();
        let plain = path.and_then(|path| unpacked_file(&path, &head));
        let file = Some(plain.map_or_else(|| pieces.into_file(), Ok)?);
        Ok(Self { head, file })
    }
}

/// The file at `path`, if it is a regular one that begins as its contents do.
fn unpacked_file(path: &Path, head: &Contents) -> Option<File> {
    let (mut file, mut start) = (path.is_file().then(|| File::open(path))?.ok()?, [0; 4]);
    file.read_exact(&mut start).ok()?;
    head.bytes.starts_with(&start).then_some(file)
}
