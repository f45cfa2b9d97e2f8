//! The container of every saved index, model and dictionary: a kind, a format version, and named
//! sections with checksums.
//!
//! ```
//! use lexometry_corpus_index::envelope::{Archive, Kind, Writer};
//!
//! const MODEL: Kind = Kind::new("toy model", 1);
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("toy.lxm");
//! Writer::new(MODEL).value("name", &"toy").array("weights", &[0.5f32, 2.0]).save(&path)?;
//!
//! let archive = Archive::open(&path, MODEL)?;
//! assert_eq!(archive.value::<String>("name")?, "toy");
//! assert_eq!(archive.array::<f32>("weights")?, [0.5, 2.0]);
//! # Ok::<(), lexometry_corpus_index::Error>(())
//! ```

use std::{
    borrow::Cow,
    fs::{self, File},
    io::{self, BufWriter, Read, Write},
    ops::Range,
    path::{Path, PathBuf},
    sync::Arc,
};

use bincode::config::Config;
use bytemuck::{Pod, Zeroable};
use memmap2::Mmap;
use rayon::prelude::*;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{
    Error, Result,
    array::{Array, huge_pages},
};

const MAGIC: [u8; 8] = *b"\x89LXM\r\n\x1a\n";
const ALIGNMENT: usize = 8;
const MAX_VALUE_BYTES: usize = 1 << 30;

/// What a file holds, and the newest format version of it that this release writes and reads.
#[derive(Clone, Copy, Debug)]
pub struct Kind {
    name: &'static str,
    version: u32,
}

impl Kind {
    /// A kind whose name, of up to 32 bytes, appears in messages.
    pub const fn new(name: &'static str, version: u32) -> Self {
        assert!(name.len() <= 32);
        Self { name, version }
    }

    fn padded_name(self) -> [u8; 32] {
        std::array::from_fn(|i| self.name.as_bytes().get(i).copied().unwrap_or(0))
    }
}

/// The start of a file. The table of sections follows it, and then the sections, each padded with
/// zeros.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    kind: [u8; 32],
    file_len: u64,
    version: u32,
    table_len: u32,
    table_checksum: u32,
    checksum: u32,
}

impl Header {
    fn own_checksum(self) -> u32 {
        crc32fast::hash(bytemuck::bytes_of(&Self {
            checksum: 0,
            ..self
        }))
    }
}

#[derive(Serialize, Deserialize)]
struct Section {
    name: String,
    len: u64,
    checksum: u32,
}

fn config() -> impl Config {
    bincode::config::standard()
        .with_fixed_int_encoding()
        .with_limit::<MAX_VALUE_BYTES>()
}

fn encode(value: &impl Serialize) -> Option<Vec<u8>> {
    bincode::serde::encode_to_vec(value, config())
        .ok()
        .filter(|bytes| bytes.len() <= MAX_VALUE_BYTES)
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let (value, used) = bincode::serde::decode_from_slice(bytes, config()).ok()?;
    (used == bytes.len()).then_some(value)
}

/// Collects sections and saves them as one file.
pub struct Writer<'a> {
    kind: Kind,
    /// `None` stands for a value that is too large.
    sections: Vec<(String, Option<Cow<'a, [u8]>>)>,
}

impl<'a> Writer<'a> {
    /// A file with no sections yet.
    pub fn new(kind: Kind) -> Self {
        Self {
            kind,
            sections: Vec::new(),
        }
    }

    /// Adds a section of up to 1 GiB through serde.
    pub fn value(mut self, name: &str, value: &impl Serialize) -> Self {
        self.sections
            .push((name.into(), encode(value).map(Cow::Owned)));
        self
    }

    /// Adds a section of raw little-endian numbers.
    pub fn array<T: Pod>(mut self, name: &str, values: &'a [T]) -> Self {
        self.sections
            .push((name.into(), Some(bytemuck::cast_slice(values).into())));
        self
    }

    /// Writes a temporary file beside `path`, syncs it and renames it, so that a save that fails or
    /// is killed leaves the old file whole.
    pub fn save(self, path: impl AsRef<Path>) -> Result<()> {
        let too_large = || Error::TooLarge {
            what: "bytes in one saved value",
            limit: MAX_VALUE_BYTES as u64,
        };
        let (mut table, mut parts) = (Vec::new(), Vec::new());
        for (name, bytes) in self.sections {
            let bytes = bytes.ok_or_else(too_large)?;
            table.push(Section {
                name,
                len: bytes.len() as u64,
                checksum: crc32fast::hash(&bytes),
            });
            parts.push(bytes);
        }
        parts.insert(0, encode(&table).ok_or_else(too_large)?.into());
        let padded: usize = parts
            .iter()
            .map(|part| part.len().next_multiple_of(ALIGNMENT))
            .sum();
        let mut header = Header {
            magic: MAGIC,
            kind: self.kind.padded_name(),
            file_len: (size_of::<Header>() + padded) as u64,
            version: self.kind.version,
            table_len: parts[0].len() as u32,
            table_checksum: crc32fast::hash(&parts[0]),
            checksum: 0,
        };
        header.checksum = header.own_checksum();
        replace_file(path.as_ref(), |out| {
            out.write_all(bytemuck::bytes_of(&header))?;
            parts.iter().try_for_each(|part| {
                out.write_all(part)?;
                out.write_all(
                    &[0; ALIGNMENT][..part.len().next_multiple_of(ALIGNMENT) - part.len()],
                )
            })
        })
        .map_err(Error::io(path.as_ref()))
    }
}

/// Replaces the file at `path` with what `write` writes, all at once or not at all. The file keeps
/// its permissions, a symbolic link is followed, and a device or pipe is simply written to.
pub fn replace_file<E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    let write_to = |file: &File| -> Result<(), E> {
        let mut out = BufWriter::new(file);
        write(&mut out)?;
        Ok(out.flush()?)
    };
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return write_to(&File::options().write(true).open(path)?);
    }
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    let temporary = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Some(old) = old {
        temporary.as_file().set_permissions(old.permissions())?;
    }
    write_to(temporary.as_file())?;
    temporary.as_file().sync_all()?;
    temporary.persist(&path).map_err(io::Error::from)?;
    #[cfg(unix)]
    File::open(folder)?.sync_all()?;
    Ok(())
}

/// A saved file, open for reading.
pub struct Archive {
    path: PathBuf,
    bytes: Arc<Mmap>,
    sections: Vec<(Section, Range<usize>)>,
}

impl Archive {
    /// Reads the file into memory and verifies every checksum.
    ///
    /// # Errors
    /// Says whether the file is foreign, of another kind, newer, cut short or otherwise damaged.
    pub fn open(path: impl AsRef<Path>, kind: Kind) -> Result<Self> {
        let archive = Self::load(path.as_ref(), kind, |mut file, header| {
            let mut pages = huge_pages(header.file_len as usize)?;
            file.read_exact(&mut pages[size_of::<Header>()..])?;
            pages.make_read_only()
        })?;
        let spoilt = archive.sections.par_iter().find_first(|(section, range)| {
            crc32fast::hash(&archive.bytes[range.clone()]) != section.checksum
                || !zero_padding(&archive.bytes, range)
        });
        match spoilt {
            Some((section, _)) => {
                Err(archive.damaged(format!("section `{}` fails its checksum", section.name)))
            }
            None => Ok(archive),
        }
    }

    /// Maps the file, checking only its header and table.
    ///
    /// # Safety
    /// Nobody may change the file while the archive, or an array from it, is alive.
    #[allow(unsafe_code)]
    pub(crate) unsafe fn map(path: &Path, kind: Kind) -> Result<Self> {
        // SAFETY: the caller promises that the file stays as it is.
        Self::load(path, kind, |file, _| unsafe { Mmap::map(&file) })
    }

    fn load(
        path: &Path,
        kind: Kind,
        bytes: impl FnOnce(File, Header) -> io::Result<Mmap>,
    ) -> Result<Self> {
        let file = File::open(path).map_err(Error::io(path))?;
        let header = read_header(&file, path, kind)?;
        let bytes = Arc::new(bytes(file, header).map_err(Error::io(path))?);
        let sections = read_table(&bytes, header);
        let damaged = || Error::Damaged {
            path: path.into(),
            problem: "its table of sections is unreadable".into(),
        };
        Ok(Self {
            path: path.into(),
            bytes,
            sections: sections.ok_or_else(damaged)?,
        })
    }

    /// The section that [`Writer::value`] wrote under this name.
    pub fn value<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        decode(self.array(name)?)
            .ok_or_else(|| self.damaged(format!("section `{name}` is unreadable")))
    }

    /// The section that [`Writer::array`] wrote under this name.
    pub fn array<T: Pod>(&self, name: &str) -> Result<&[T]> {
        bytemuck::try_cast_slice(&self.bytes[self.range(name)?])
            .map_err(|_| self.damaged(format!("section `{name}` has the wrong length")))
    }

    /// The error for contents that pass their checksums but make no sense.
    pub fn damaged(&self, problem: impl Into<String>) -> Error {
        Error::Damaged {
            path: self.path.clone(),
            problem: problem.into(),
        }
    }

    pub(crate) fn shared<T: Pod>(&self, name: &str) -> Result<Array<T>> {
        self.array::<T>(name)?;
        Ok(Array::Mapped(self.bytes.clone(), self.range(name)?))
    }

    fn range(&self, name: &str) -> Result<Range<usize>> {
        let found = self
            .sections
            .iter()
            .find(|(section, _)| section.name == name);
        found
            .map(|(_, range)| range.clone())
            .ok_or_else(|| self.damaged(format!("section `{name}` is missing")))
    }
}

fn read_header(file: &File, path: &Path, kind: Kind) -> Result<Header> {
    let found = file.metadata().map_err(Error::io(path))?.len();
    let mut start = Vec::new();
    file.take(size_of::<Header>() as u64)
        .read_to_end(&mut start)
        .map_err(Error::io(path))?;
    let path = path.to_owned();
    if !start.iter().zip(MAGIC).all(|(&byte, magic)| byte == magic) {
        return Err(Error::Foreign { path });
    }
    let Ok(header) = bytemuck::try_pod_read_unaligned::<Header>(&start) else {
        return Err(Error::Truncated {
            path,
            found,
            expected: size_of::<Header>() as u64,
        });
    };
    if header.checksum != header.own_checksum() {
        Err(Error::Damaged {
            path,
            problem: "its header fails its checksum".into(),
        })
    } else if header.kind != kind.padded_name() {
        let found = String::from_utf8_lossy(&header.kind)
            .trim_end_matches('\0')
            .into();
        Err(Error::WrongKind {
            path,
            found,
            expected: kind.name,
        })
    } else if header.version > kind.version {
        Err(Error::Newer {
            path,
            found: header.version,
            known: kind.version,
        })
    } else if found < header.file_len {
        Err(Error::Truncated {
            path,
            found,
            expected: header.file_len,
        })
    } else if found > header.file_len {
        Err(Error::Damaged {
            path,
            problem: "it goes on past its end".into(),
        })
    } else {
        Ok(header)
    }
}

fn read_table(bytes: &[u8], header: Header) -> Option<Vec<(Section, Range<usize>)>> {
    let mut at = size_of::<Header>();
    let mut next = |len: u64| {
        let range = at..at.checked_add(usize::try_from(len).ok()?)?;
        at = range
            .end
            .checked_next_multiple_of(ALIGNMENT)
            .filter(|&end| end <= bytes.len())?;
        Some(range)
    };
    let table = next(header.table_len.into())?;
    if crc32fast::hash(&bytes[table.clone()]) != header.table_checksum
        || !zero_padding(bytes, &table)
    {
        return None;
    }
    let sections: Vec<Section> = decode(&bytes[table])?;
    sections
        .into_iter()
        .map(|section| next(section.len).map(|range| (section, range)))
        .collect()
}

fn zero_padding(bytes: &[u8], part: &Range<usize>) -> bool {
    bytes[part.end..part.end.next_multiple_of(ALIGNMENT)]
        .iter()
        .all(|&byte| byte == 0)
}
