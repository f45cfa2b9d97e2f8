//! A corpus as a saved file.

mod contents;
mod load;
mod save;
mod verify;

use std::path::Path;

use contents::CORPUS;
use lexometry_base::envelope::Archive;
use load::{load, migrate};
use verify::{follows_text, is_consistent};

use crate::{Corpus, Result};

impl Corpus {
    /// Saves the corpus with the suffix array of its default view. A save that fails or is killed
    /// leaves any old file whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        save::save(self, path.as_ref())
    }

    /// Reads a saved corpus into memory and verifies it.
    ///
    /// # Errors
    /// Says whether the file is foreign, newer, cut short or otherwise damaged.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        checked(&Archive::open(path, CORPUS)?)
    }

    /// Maps a saved corpus. This is instant, and serves files larger than memory.
    ///
    /// # Safety
    /// The file must be intact, for it is not verified, and nobody may change it while the corpus
    /// or anything made from it is alive. Saving over it is harmless on Unix, since a save replaces
    /// the file.
    #[allow(unsafe_code)]
    pub unsafe fn map(path: impl AsRef<Path>) -> Result<Self> {
        // SAFETY: the caller makes the same promise.
        unsafe { Self::map_checked(path.as_ref(), false) }
    }

    /// Like [`map`](Self::map), and verifies the file if asked to.
    #[allow(unsafe_code)]
    pub(crate) unsafe fn map_checked(path: &Path, verifies: bool) -> Result<Self> {
        // SAFETY: the caller promises that nobody changes the file.
        let archive = unsafe { Archive::map(path, CORPUS) }?;
        if !verifies {
            return Ok(migrate(load(&archive)?, &archive));
        }
        archive.verify()?;
        checked(&archive)
    }
}

/// The corpus in a file whose checksums are right.
fn checked(archive: &Archive) -> Result<Corpus> {
    let corpus = load(archive)?;
    if is_consistent(&corpus) && follows_text(&corpus) {
        Ok(migrate(corpus, archive))
    } else {
        Err(archive.damaged("its sections do not fit together"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Position, index::SuffixArray};

    #[test]
    fn an_index_that_passes_its_checksums_must_still_follow_the_text() {
        let file = tempfile::NamedTempFile::new().unwrap();
        for (suffixes, lcp, is_right) in [
            ([0, 1], [0, 0], true),
            ([1, 1], [0, 0], false),
            ([0, 1], [0, 9], false),
        ] {
            let corpus = Corpus::from_segments(["a b"]).unwrap();
            let (suffixes, lcp) = (
                Vec::from(suffixes.map(Position)).into(),
                Vec::from(lcp).into(),
            );
            corpus.layers[0].counts[0]
                .suffixes
                .get_or_init(|| SuffixArray {
                    suffixes,
                    lcp,
                    buckets: vec![0, 1, 2].into(),
                });
            corpus.save(&file).unwrap();
            assert_eq!(Corpus::open(&file).is_ok(), is_right);
        }
    }
}
