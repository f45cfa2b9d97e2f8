//! The file that says what a collection holds. Replacing it is a commit.

use std::{fs::Metadata, ops::Range, path::Path, time::UNIX_EPOCH};

use foldhash::HashMap;
use lexometry_base::envelope::{Archive, Kind, Writer};
use serde::{Deserialize, Serialize};

use super::{folder::Folder, write::SourceFile};
use crate::Result;

const COLLECTION: Kind = Kind::new("collection", 1);

/// The section `contents`, which is all that a reader needs. A writer also reads `sources`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Contents {
    pub generation: u64,
    pub memory: u64,
    pub settings: Settings,
    pub shards: Vec<Shard>,
    /// In order. A document that is in none is removed.
    pub runs: Vec<Run>,
}

/// What all the shards of a collection must have been made with.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Settings {
    pub language: Option<String>,
    /// The name of the tokeniser, if one was chosen.
    pub tokenizer: Option<String>,
    pub whole_words: bool,
    pub keep_offsets: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Shard {
    /// Its file is named after this.
    pub id: u64,
    /// That of its file, when it was last known to be intact.
    pub stamp: Stamp,
    pub tokens: u64,
    pub documents: u32,
    /// About how many bytes of memory it took to build.
    pub footprint: u64,
}

/// Consecutive documents of one shard.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Run {
    pub shard: u64,
    pub documents: Range<u32>,
    /// What was under way when the run before ended.
    pub cut: Cut,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Cut {
    /// If it is inside a document, the tokens of it so far.
    pub tokens_before: Option<u64>,
    /// The names of the open elements.
    pub elements: Vec<String>,
}

/// A source file, and where its documents are.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Indexed {
    pub file: SourceFile,
    /// The CRC-32 of its bytes, unless it could not be read or is a stream.
    pub checksum: Option<u32>,
    pub runs: Vec<Run>,
}

/// What changes when a file is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Stamp {
    pub bytes: u64,
    /// In nanoseconds since 1970.
    pub modified: u64,
}

impl From<Metadata> for Stamp {
    fn from(metadata: Metadata) -> Self {
        let age = metadata
            .modified()
            .ok()
            .and_then(|it| it.duration_since(UNIX_EPOCH).ok());
        Self {
            bytes: metadata.len(),
            modified: age.unwrap_or_default().as_nanos() as u64,
        }
    }
}

impl Stamp {
    pub fn of(path: &Path) -> Result<Self> {
        Ok(path.metadata().map_err(crate::Error::io(path))?.into())
    }
}

/// A manifest, open for reading.
pub(super) struct Manifest(Archive);

impl Manifest {
    /// That of a folder, if anything has been committed there.
    pub fn open(folder: &Folder) -> Result<Option<Self>> {
        let path = folder.manifest();
        let open = || Archive::open(&path, COLLECTION).map(Self);
        path.exists().then(open).transpose()
    }

    pub fn contents(&self) -> Result<Contents> {
        self.0.value("contents")
    }

    pub fn sources(&self) -> Result<Vec<Indexed>> {
        let (contents, sources): (_, Vec<Indexed>) = (self.contents()?, self.0.value("sources")?);
        let sizes: HashMap<_, _> = contents
            .shards
            .iter()
            .map(|it| (it.id, it.documents))
            .collect();
        let fits = |run: &Run| {
            !run.documents.is_empty()
                && sizes
                    .get(&run.shard)
                    .is_some_and(|&size| run.documents.end <= size)
        };
        if joined_runs(sources.iter()) != contents.runs
            || !sources.iter().flat_map(|it| &it.runs).all(fits)
        {
            return Err(self.0.damaged("its source files do not fit its shards"));
        }
        Ok(sources)
    }

    pub fn save(folder: &Folder, contents: &Contents, sources: &[&Indexed]) -> Result<()> {
        Writer::new(COLLECTION)
            .value("contents", contents)
            .value("sources", &sources)
            .save(folder.manifest())
    }
}

/// The runs of these sources, with those that follow one another in a shard as one.
pub(super) fn joined_runs<'a>(sources: impl Iterator<Item = &'a Indexed>) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    for run in sources.flat_map(|source| &source.runs) {
        match runs.last_mut() {
            Some(last)
                if (last.shard, last.documents.end) == (run.shard, run.documents.start)
                    && run.cut == Cut::default() =>
            {
                last.documents.end = run.documents.end;
            }
            _ => runs.push(run.clone()),
        }
    }
    runs
}
