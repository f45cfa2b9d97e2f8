//! Compressed files.

use std::{
    cell::Cell,
    io::{self, Read},
    path::Path,
    rc::Rc,
};

use flate2::read::MultiGzDecoder;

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

    pub fn unpack<'a>(self, packed: Box<dyn Read + 'a>) -> Result<Box<dyn Read + 'a>> {
        let packed_bytes = Rc::new(Cell::new(0));
        let counted = packed_bytes.clone();
        let packed = Watched::new(packed, move |bytes| {
            counted.set(bytes);
            Ok(())
        });
        Ok(Box::new(Watched::new(
            self.decoder(packed)?,
            move |bytes| match (packed_bytes.get() * MAX_GROWTH).max(ALWAYS_ALLOWED) {
                limit if bytes > limit => Err(Error::limit("bytes once it is unpacked", limit)),
                _ => Ok(()),
            },
        )))
    }

    fn decoder<'a>(self, packed: impl Read + 'a) -> Result<Box<dyn Read + 'a>> {
        match self {
            Self::Gzip => Ok(Box::new(MultiGzDecoder::new(packed))),
            #[cfg(feature = "zstd")]
            Self::Zstandard => {
                let mut decoder = zstd::Decoder::new(packed)?;
                // Large dumps are packed with `--long=31`.
                decoder.window_log_max(if usize::BITS > 32 { 31 } else { 30 })?;
                Ok(Box::new(decoder))
            }
            #[cfg(not(feature = "zstd"))]
            Self::Zstandard => Err(Error::needs_feature("a .zst file", "zstd")),
        }
    }
}

/// A stream that tells `watch` how many bytes have passed, and fails if that does.
struct Watched<R, F> {
    stream: R,
    bytes: u64,
    watch: F,
}

impl<R, F: Fn(u64) -> Result<()>> Watched<R, F> {
    fn new(stream: R, watch: F) -> Self {
        Self {
            stream,
            bytes: 0,
            watch,
        }
    }
}

impl<R: Read, F: Fn(u64) -> Result<()>> Read for Watched<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.stream.read(buffer)?;
        self.bytes += read as u64;
        (self.watch)(self.bytes).map_err(io::Error::other)?;
        Ok(read)
    }
}
