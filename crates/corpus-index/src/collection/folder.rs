//! The files in a collection's folder.

use std::{
    fs::{self, File, TryLockError},
    hash::{BuildHasher, RandomState},
    io,
    path::{Path, PathBuf},
    time::SystemTime,
};

use lexometry_base::remove_abandoned_files;

use crate::{Error, Result};

const MANIFEST: &str = "manifest";
const LOCK: &str = "lock";
const SHARD: &str = "lxm";
const JOURNAL: &str = "journal";

#[derive(Clone, Debug)]
pub(super) struct Folder(pub PathBuf);

impl Folder {
    pub fn manifest(&self) -> PathBuf {
        self.0.join(MANIFEST)
    }

    pub fn shard(&self, id: u64) -> PathBuf {
        self.0.join(format!("{id:016x}.{SHARD}"))
    }

    /// Where one job lists the shards that it has finished, until they are committed.
    pub fn journal(&self, job: u64) -> PathBuf {
        self.0.join(format!("{job:016x}.{JOURNAL}"))
    }

    /// An id that no other process picks.
    pub fn new_id() -> u64 {
        RandomState::new().hash_one((std::process::id(), SystemTime::now()))
    }

    /// Makes the folder, unless it is a collection's already.
    ///
    /// # Errors
    /// If it holds anything else.
    pub fn create(&self) -> Result<()> {
        match fs::create_dir(&self.0) {
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => {
                return Err(Error::io(&self.0)(error));
            }
            _ => {}
        }
        // The lock is the first file that any writer makes, so it is looked for last.
        let is_empty = self.0.read_dir().is_ok_and(|mut it| it.next().is_none());
        if !(is_empty || self.manifest().exists() || self.0.join(LOCK).exists()) {
            let problem = "this is neither a collection nor an empty folder; choose another name";
            return Err(Error::parameter(problem).in_file(self.0.display()));
        }
        self.lock_file().map(drop)
    }

    /// The writer's lock, which the system frees when the file is closed or its process dies.
    pub fn lock(&self) -> Result<File> {
        let file = self.lock_file()?;
        let cause = match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::Error(cause)) => cause,
            Err(TryLockError::WouldBlock) => io::Error::new(
                io::ErrorKind::WouldBlock,
                "the collection is locked by another writer; try again when that one has finished",
            ),
        };
        Err(Error::io(&self.0)(cause))
    }

    fn lock_file(&self) -> Result<File> {
        let path = self.0.join(LOCK);
        let file = File::options().create(true).append(true).open(&path);
        file.map_err(Error::io(path))
    }

    /// The jobs that have journals.
    pub fn jobs(&self) -> Vec<u64> {
        self.ids(JOURNAL)
    }

    /// Deletes half-written files, and the shards that are not needed. What cannot be deleted now,
    /// such as a file that a reader has mapped on Windows, is left for the next writer.
    pub fn clear(&self, is_needed: impl Fn(u64) -> bool) {
        remove_abandoned_files(&self.0);
        for id in self.ids(SHARD).into_iter().filter(|&id| !is_needed(id)) {
            let _left_for_later = fs::remove_file(self.shard(id));
        }
    }

    pub fn clear_journals(&self) {
        for job in self.jobs() {
            let _left_for_later = fs::remove_file(self.journal(job));
        }
    }

    fn ids(&self, extension: &str) -> Vec<u64> {
        let id_of = |path: &Path| {
            let stem = path.file_stem()?.to_str()?;
            let is_ours = stem.len() == 16 && path.extension()? == extension;
            u64::from_str_radix(stem, 16).ok().filter(|_| is_ours)
        };
        let entries = self.0.read_dir().into_iter().flatten().flatten();
        entries.filter_map(|entry| id_of(&entry.path())).collect()
    }
}
