//! Compressed files.

use std::{io::Read, path::Path};

use flate2::read::MultiGzDecoder;

use super::MAX_BYTES;
use crate::{Error, Result};

/// Any file may unpack to so many bytes.
const ALWAYS_ALLOWED: u64 = 1 << 30;
/// Beyond that, it may grow by this factor. Real text grows by less than twenty.
const MAX_GROWTH: u64 = 200;

#[derive(Clone, Copy)]
pub(super) enum Packing {
    Gzip,
    Zstandard,
}

impl Packing {
    pub fn of(name: &str) -> Option<Self> {
        match Path::new(name).extension()?.to_ascii_lowercase().to_str()? {
            "gz" => Some(Self::Gzip),
            "zst" => Some(Self::Zstandard),
            _ => None,
        }
    }

    pub fn unpack(self, packed: &[u8]) -> Result<Vec<u8>> {
        let limit = (packed.len() as u64 * MAX_GROWTH).clamp(ALWAYS_ALLOWED, MAX_BYTES);
        let mut bytes = Vec::new();
        let mut stream = self.decoder(packed)?.take(limit + 1);
        if stream.read_to_end(&mut bytes)? as u64 > limit {
            return Err(Error::limit("bytes once it is unpacked", limit));
        }
        Ok(bytes)
    }

    fn decoder(self, packed: &[u8]) -> Result<Box<dyn Read + '_>> {
        match self {
            Self::Gzip => Ok(Box::new(MultiGzDecoder::new(packed))),
            #[cfg(feature = "zstd")]
            Self::Zstandard => {
                let mut decoder = zstd::Decoder::with_buffer(packed)?;
                // Large dumps are packed with `--long=31`.
                decoder.window_log_max(if usize::BITS > 32 { 31 } else { 30 })?;
                Ok(Box::new(decoder))
            }
            #[cfg(not(feature = "zstd"))]
            Self::Zstandard => Err(Error::needs_feature("a .zst file", "zstd")),
        }
    }
}
