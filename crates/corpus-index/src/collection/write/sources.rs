//! Telling source files apart, and telling whether one has changed.

use std::{
    fs::File,
    io::{self, BufRead, BufReader},
    path::{Component, Path, PathBuf},
};

use lexometry_formats::InputFile;
use serde::{Deserialize, Serialize};

use super::Indexer;
use crate::{
    Error, Result, Source,
    collection::manifest::{Indexed, Stamp},
};

/// A file that is to be indexed, as it was when it was listed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceFile {
    pub(super) key: Key,
    /// The path as it was given, after which its documents are named.
    name: String,
    pub(super) attributes: Vec<(String, String)>,
    pub(super) is_from_folder: bool,
    /// A stream has none.
    pub(super) stamp: Option<Stamp>,
    /// The options that it is read with.
    recipe: String,
}

/// An absolute path with a zero byte before each name, so that keys sort as the files of a folder
/// are listed. That of a stream begins with no zero.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(super) struct Key(Vec<u8>);

impl Key {
    /// It follows no links, so a file need not exist to have one.
    pub fn of(path: &Path) -> Result<Self> {
        let (absolute, mut plain) = (
            std::path::absolute(path).map_err(Error::io(path))?,
            PathBuf::new(),
        );
        for component in absolute.components() {
            match component {
                Component::ParentDir => _ = plain.pop(),
                name => plain.push(name),
            }
        }
        let names = plain
            .iter()
            .flat_map(|name| [&[0], name.as_encoded_bytes()]);
        Ok(Self(names.flatten().copied().collect()))
    }

    /// Streams sort after files, in the order in which they came.
    pub fn of_stream(generation: u64, number: usize) -> Self {
        Self(format!("stream {generation:020} {number:020}").into())
    }

    /// Whether this is the other, or lies in it.
    pub fn is_under(&self, other: &Self) -> bool {
        self.0
            .strip_prefix(&other.0[..])
            .is_some_and(|rest| matches!(rest, [] | [0, ..]))
    }

    pub fn path(&self) -> PathBuf {
        #[cfg(unix)]
        let name = <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes;
        #[cfg(not(unix))]
        let name = |bytes| String::from_utf8_lossy(bytes).into_owned();
        self.0.split(|&byte| byte == 0).skip(1).map(name).collect()
    }
}

impl SourceFile {
    /// `stream_key` serves if it is no file.
    pub(super) fn new(input: &InputFile, indexer: &Indexer, stream_key: Key) -> Result<Self> {
        let (reader, source) = (&indexer.reader, &input.source);
        let options = &reader.options;
        let pattern = indexer.path_attributes.as_ref().map(ToString::to_string);
        let format = reader.format_of(source).to_string();
        let columns = (
            &options.text_field,
            &options.columns,
            options.quoting.to_string(),
        );
        // A pipe can be read once, and is never the same again.
        let path = source.file().filter(|path| path.is_file());
        let attributes = input.attributes.iter();
        Ok(Self {
            key: path.map_or(Ok(stream_key), Key::of)?,
            name: source.name(),
            attributes: attributes
                .map(|(name, value)| (name.to_string(), value.clone()))
                .collect(),
            is_from_folder: input.is_from_folder,
            stamp: path.map(Stamp::of).transpose()?,
            recipe: format!("{:?}", (format, options.encoding, columns, pattern)),
        })
    }

    /// Its path as it was given.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its size on disk.
    pub fn bytes(&self) -> u64 {
        self.stamp.map_or(0, |stamp| stamp.bytes)
    }

    /// It opens the same file from any working directory.
    pub(super) fn source(&self) -> Source<'static> {
        Source::path(self.key.path()).named(&self.name)
    }

    /// Whether it was a file, and is no longer where it was.
    pub(super) fn is_missing(&self) -> bool {
        self.stamp.is_some() && matches!(self.key.path().try_exists(), Ok(false))
    }

    pub(super) fn checksum(&self) -> Option<u32> {
        let read = || -> io::Result<u32> {
            let mut file = BufReader::with_capacity(1 << 18, File::open(self.key.path())?);
            let mut hasher = crc32fast::Hasher::new();
            while let bytes @ [_, ..] = file.fill_buf()? {
                let len = bytes.len();
                hasher.update(bytes);
                file.consume(len);
            }
            Ok(hasher.finalize())
        };
        self.stamp.and_then(|_| read().ok())
    }

    /// Whether reading this would give what was indexed. Only a file that has been touched but
    /// keeps its size is looked into.
    pub(super) fn is_same_as(&self, Indexed { file, checksum, .. }: &Indexed) -> bool {
        checksum.is_some()
            && (self.bytes(), &self.recipe) == (file.bytes(), &file.recipe)
            && (self.stamp == file.stamp || self.checksum() == *checksum)
    }
}

/// A number for the job of building these files.
pub(super) fn job_of(files: &[SourceFile]) -> u64 {
    let hash = |files: &mut dyn Iterator<Item = &SourceFile>| {
        let mut hasher = crc32fast::Hasher::new();
        files.for_each(|file| hasher.update(&file.key.0));
        u64::from(hasher.finalize())
    };
    hash(&mut files.iter()) << u32::BITS | hash(&mut files.iter().skip(1).rev())
}
