//! Opening.

use std::{
    fmt::Display,
    fs::File,
    io::{self, Read},
    ops::Range,
    path::{Path, PathBuf},
    sync::Arc,
};

use bytemuck::Pod;
use memmap2::Mmap;
use rayon::prelude::*;
use serde::de::DeserializeOwned;

use super::layout::{ALIGNMENT, Header, Kind, MAGIC, Section, decode};
use crate::{
    Error, ErrorKind, Result,
    array::{Array, huge_pages},
};

/// A saved file, open for reading.
#[derive(Debug)]
pub struct Archive {
    path: PathBuf,
    version: u32,
    bytes: Arc<Mmap>,
    /// Each section and its place in `bytes`.
    sections: Vec<(Section, Range<usize>)>,
}

impl Archive {
    /// Reads the file into memory and verifies every checksum.
    ///
    /// # Errors
    /// Says whether the file is foreign, of another kind, newer, cut short or otherwise damaged.
    pub fn open(path: impl AsRef<Path>, kind: Kind) -> Result<Self> {
        let archive = Self::load(path.as_ref(), kind, |file, header| {
            let mut pages = huge_pages(header.file_len as usize)?;
            read_rest(file, &mut pages[size_of::<Header>()..])?;
            pages.make_read_only()
        })?;
        archive.verify().map(|()| archive)
    }

    /// Checks every section against its checksum.
    pub fn verify(&self) -> Result<()> {
        let is_spoilt = |(section, range): &&(Section, Range<usize>)| {
            !is_intact(&self.bytes, range, section.checksum)
        };
        match self.sections.par_iter().find_first(is_spoilt) {
            Some((Section { name, .. }, _)) => {
                Err(self.damaged(format!("section `{name}` fails its checksum")))
            }
            None => Ok(()),
        }
    }

    /// Maps the file, checking only its header and table.
    ///
    /// # Safety
    /// Nobody may change the file while the archive, or an array from it, is alive.
    #[allow(unsafe_code)]
    pub unsafe fn map(path: &Path, kind: Kind) -> Result<Self> {
        // SAFETY: the caller promises that the file stays as it is.
        Self::load(path, kind, |file, _| unsafe { Mmap::map(&file) })
    }

    fn load(
        path: &Path,
        kind: Kind,
        bytes: impl FnOnce(File, Header) -> io::Result<Mmap>,
    ) -> Result<Self> {
        let file = File::open(path).map_err(Error::io(path))?;
        let header = read_header(&file, kind).map_err(|error| error.in_file(path.display()))?;
        let bytes = Arc::new(bytes(file, header).map_err(Error::io(path))?);
        let unreadable = || damaged("its table of sections is unreadable").in_file(path.display());
        let sections = read_table(&bytes, header).ok_or_else(unreadable)?;
        Ok(Self {
            path: path.into(),
            version: header.version,
            bytes,
            sections,
        })
    }

    /// The format version in which the file was saved: from 1 up to that of the [`Kind`].
    pub fn version(&self) -> u32 {
        self.version
    }

    /// The section that [`Writer::value`](super::Writer::value) wrote under this name.
    pub fn value<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        decode(self.array(name)?)
            .ok_or_else(|| self.damaged(format!("section `{name}` is unreadable")))
    }

    /// The section that [`Writer::array`](super::Writer::array) wrote under this name.
    pub fn array<T: Pod>(&self, name: &str) -> Result<&[T]> {
        bytemuck::try_cast_slice(&self.bytes[self.range(name)?])
            .map_err(|_| self.damaged(format!("section `{name}` has the wrong length")))
    }

    /// Like [`array`](Self::array), but it keeps the file's bytes alive, and so outlives the
    /// archive.
    pub fn shared<T: Pod>(&self, name: &str) -> Result<Array<T>> {
        self.array::<T>(name)?;
        Ok(Array::mapped(self.bytes.clone(), self.range(name)?))
    }

    /// The error for contents that pass their checksums but make no sense.
    pub fn damaged(&self, problem: impl Display) -> Error {
        damaged(problem).in_file(self.path.display())
    }

    fn range(&self, name: &str) -> Result<Range<usize>> {
        match self
            .sections
            .iter()
            .find(|(section, _)| section.name == name)
        {
            Some((_, range)) => Ok(range.clone()),
            None => Err(self.damaged(format!("section `{name}` is missing"))),
        }
    }
}

/// Whether `path` is a file that begins as saved files do.
pub fn is_saved(path: &Path) -> bool {
    let mut start = [0; MAGIC.len()];
    // A pipe is not opened, since looking would use up its bytes.
    path.is_file()
        && File::open(path)
            .and_then(|mut file| file.read_exact(&mut start))
            .is_ok()
        && start == MAGIC
}

fn damaged(problem: impl Display) -> Error {
    Error::new(
        ErrorKind::Damaged,
        format!("the file is damaged: {problem}"),
    )
}

fn read_header(file: &File, kind: Kind) -> Result<Header> {
    let refuse = |message: String| Err(Error::new(ErrorKind::Damaged, message));
    let len = file.metadata()?.len();
    let cut_short = |whole: u64| {
        Err(damaged(format!(
            "it is cut short, at {len} bytes of {whole}"
        )))
    };

    let mut start = Vec::new();
    file.take(size_of::<Header>() as u64)
        .read_to_end(&mut start)?;
    if !start.iter().zip(MAGIC).all(|(&byte, magic)| byte == magic) {
        return refuse("this is not a file saved by Lexometry".into());
    }
    let Ok(header) = bytemuck::try_pod_read_unaligned::<Header>(&start) else {
        return cut_short(size_of::<Header>() as u64);
    };
    if header.checksum != header.own_checksum() || header.version == 0 {
        Err(damaged("its header fails its checksum"))
    } else if header.kind != kind.padded_name() {
        let found = String::from_utf8_lossy(&header.kind);
        let (found, wanted) = (found.trim_end_matches('\0'), kind.name);
        refuse(format!(
            "it holds a saved {found}, not the {wanted} that was asked for"
        ))
    } else if header.version > kind.version {
        let (found, known) = (header.version, kind.version);
        refuse(format!(
            "it is in format {found}, newer than this release's {known}; upgrade Lexometry"
        ))
    } else if len < header.file_len {
        cut_short(header.file_len)
    } else if len > header.file_len {
        Err(damaged("it goes on past its end"))
    } else {
        Ok(header)
    }
}

/// Reads what follows the header. Most of the work is the system's clearing and filling of pages,
/// which threads can share.
#[cfg(unix)]
fn read_rest(file: File, rest: &mut [u8]) -> io::Result<()> {
    use std::os::unix::fs::FileExt;
    const PART: usize = 32 << 20;
    let offset = |number: usize| (size_of::<Header>() + number * PART) as u64;
    let parts = rest.par_chunks_mut(PART).enumerate();
    parts.try_for_each(|(number, part)| file.read_exact_at(part, offset(number)))
}

#[cfg(not(unix))]
fn read_rest(mut file: File, rest: &mut [u8]) -> io::Result<()> {
    file.read_exact(rest)
}

fn read_table(bytes: &[u8], header: Header) -> Option<Vec<(Section, Range<usize>)>> {
    let mut at = size_of::<Header>();
    let mut next_part = |len: u64| {
        let range = at..at.checked_add(usize::try_from(len).ok()?)?;
        at = range
            .end
            .checked_next_multiple_of(ALIGNMENT)
            .filter(|&end| end <= bytes.len())?;
        Some(range)
    };
    let table = next_part(header.table_len.into())?;
    if !is_intact(bytes, &table, header.table_checksum) {
        return None;
    }
    let sections: Vec<Section> = decode(&bytes[table])?;
    sections
        .into_iter()
        .map(|section| next_part(section.len).map(|range| (section, range)))
        .collect()
}

/// Whether a part has this checksum, and only zeros after it.
fn is_intact(bytes: &[u8], part: &Range<usize>, checksum: u32) -> bool {
    let padding = &bytes[part.end..part.end.next_multiple_of(ALIGNMENT)];
    crc32fast::hash(&bytes[part.clone()]) == checksum && padding.iter().all(|&byte| byte == 0)
}
