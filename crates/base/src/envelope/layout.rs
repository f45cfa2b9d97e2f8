//! The bytes of the envelope. This is the one module that knows of bincode.

use bincode::config::Config;
use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{Error, ErrorKind, Result};

pub(super) const MAGIC: [u8; 8] = *b"\x89LXM\r\n\x1a\n";
/// Each section starts at a multiple of this, so that arrays can be used where they lie.
pub(super) const ALIGNMENT: usize = 8;
pub(super) const MAX_VALUE_BYTES: usize = 1 << 30;

/// What a file holds, and the newest format version of it that this release writes and reads.
#[derive(Clone, Copy, Debug)]
pub struct Kind {
    pub(super) name: &'static str,
    pub(super) version: u32,
}

impl Kind {
    /// A kind whose name, of up to 32 bytes, appears in messages.
    pub const fn new(name: &'static str, version: u32) -> Self {
        assert!(name.len() <= 32);
        Self { name, version }
    }

    pub(super) fn padded_name(self) -> [u8; 32] {
        std::array::from_fn(|at| self.name.as_bytes().get(at).copied().unwrap_or(0))
    }
}

/// The start of a file. The table of sections follows it, and then the sections, each padded with
/// zeros.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Header {
    pub magic: [u8; 8],
    pub kind: [u8; 32],
    pub file_len: u64,
    pub version: u32,
    pub table_len: u32,
    pub table_checksum: u32,
    pub checksum: u32,
}

impl Header {
    pub fn own_checksum(self) -> u32 {
        crc32fast::hash(bytemuck::bytes_of(&Self {
            checksum: 0,
            ..self
        }))
    }
}

/// An entry in the table of sections.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Section {
    pub name: String,
    pub len: u64,
    pub checksum: u32,
}

fn config() -> impl Config {
    bincode::config::standard()
        .with_fixed_int_encoding()
        .with_limit::<MAX_VALUE_BYTES>()
}

/// A value's bytes, unless there are too many.
pub(super) fn encode(value: &impl Serialize) -> Option<Vec<u8>> {
    let bytes = bincode::serde::encode_to_vec(value, config()).ok()?;
    (bytes.len() <= MAX_VALUE_BYTES).then_some(bytes)
}

/// The value that takes up exactly these bytes.
pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let (value, used) = bincode::serde::decode_from_slice(bytes, config()).ok()?;
    (used == bytes.len()).then_some(value)
}

/// A value of up to 1 GiB as bare bytes, for another process of the same release.
pub fn to_bytes(value: &impl Serialize) -> Result<Vec<u8>> {
    encode(value).ok_or_else(|| Error::limit("bytes in one value", MAX_VALUE_BYTES))
}

/// The value that [`to_bytes`] was given.
pub fn from_bytes<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    decode(bytes).ok_or_else(|| Error::new(ErrorKind::Damaged, "these bytes are not such a value"))
}
