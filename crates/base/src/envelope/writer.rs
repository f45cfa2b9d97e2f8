//! Saving.

use std::{borrow::Cow, fmt, io, path::Path};

use bytemuck::Pod;
use serde::Serialize;

use super::layout::{ALIGNMENT, Header, Kind, MAGIC, MAX_VALUE_BYTES, Section, encode};
use crate::{Error, Result, replace_file};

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

    /// Saves the file through [`replace_file`], so that a save that fails or is killed leaves the
    /// old one whole.
    pub fn save(self, path: impl AsRef<Path>) -> Result<()> {
        let too_large = || Error::limit("bytes in one saved value", MAX_VALUE_BYTES);
        let mut table = Vec::new();
        let mut parts = Vec::new();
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

        let header = header(self.kind, &parts);
        let written = replace_file(path.as_ref(), |out| -> io::Result<()> {
            out.write_all(bytemuck::bytes_of(&header))?;
            for part in &parts {
                let padding = part.len().next_multiple_of(ALIGNMENT) - part.len();
                out.write_all(part)?;
                out.write_all(&[0; ALIGNMENT][..padding])?;
            }
            Ok(())
        });
        written.map_err(Error::io(path))
    }
}

/// The header of a file with these parts, of which the first is the table.
fn header(kind: Kind, parts: &[Cow<[u8]>]) -> Header {
    let padded: usize = parts
        .iter()
        .map(|part| part.len().next_multiple_of(ALIGNMENT))
        .sum();
    let header = Header {
        magic: MAGIC,
        kind: kind.padded_name(),
        file_len: (size_of::<Header>() + padded) as u64,
        version: kind.version,
        table_len: parts[0].len() as u32,
        table_checksum: crc32fast::hash(&parts[0]),
        checksum: 0,
    };
    Header {
        checksum: header.own_checksum(),
        ..header
    }
}

impl fmt::Debug for Writer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Writer")
            .field("kind", &self.kind)
            .finish_non_exhaustive()
    }
}
