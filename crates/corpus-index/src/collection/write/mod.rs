//! Writing a collection: building shards from source files, and committing them.

mod compact;
mod outline;
mod shards;
mod sources;
mod update;

use std::path::{Path, PathBuf};

use lexometry_base::envelope::{self, Archive, Kind, Writer};
use serde::{Deserialize, Serialize};
use shards::ShardWriter;
pub use sources::SourceFile;
pub use update::{Changes, Update};

use super::{
    folder::Folder,
    manifest::{Indexed, Manifest, Settings, Shard, Stamp},
};
use crate::{Error, PathPattern, Reader, Result, Source};

/// The bytes of memory within which a collection is built, unless others are asked for.
pub const DEFAULT_MEMORY: usize = 1_000_000_000;

const JOURNAL: Kind = Kind::new("journal", 1);

/// Makes a [`Collection`](crate::Collection), or changes one.
///
/// ```
/// # use lexometry_corpus_index::{Collection, Indexer};
/// # let folder = tempfile::tempdir()?;
/// # let (texts, path) = (folder.path().join("texts"), folder.path().join("texts.lxc"));
/// # std::fs::create_dir(&texts)?;
/// # std::fs::write(texts.join("a.txt"), "One file.")?;
/// # std::fs::write(texts.join("b.txt"), "And another one.")?;
/// let indexer = Indexer::new(&path).memory(300_000_000);
/// assert_eq!(indexer.add([&texts])?.added, 2);
/// assert_eq!(indexer.add([&texts])?.unchanged, 2);
///
/// let mut update = indexer.lock()?;
/// update.remove(texts.join("a.txt"))?;
/// update.compact()?;
/// update.commit()?;
/// assert_eq!(Collection::open(&path)?.len(), 4);
/// # Ok::<(), lexometry_corpus_index::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Indexer {
    folder: Folder,
    reader: Reader,
    memory: Option<usize>,
    path_attributes: Option<PathPattern>,
}

/// Shards that are finished but not yet committed, and the source files that they hold.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Batch {
    settings: Settings,
    shards: Vec<Shard>,
    sources: Vec<Indexed>,
    /// A file of which the shards hold only the beginning, and how many steps that is.
    unfinished: Option<(Indexed, u64)>,
    /// What compacting has copied into them.
    moves: Vec<compact::Move>,
}

impl Batch {
    /// The number of tokens in its shards.
    pub fn tokens(&self) -> u64 {
        self.shards.iter().map(|shard| shard.tokens).sum()
    }

    /// The bytes in which it goes to another process of the same release.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        envelope::to_bytes(self)
    }

    /// What [`to_bytes`](Self::to_bytes) was called on.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        envelope::from_bytes(bytes)
    }

    /// What an earlier run of a job has finished, if all of that is still as it was left.
    fn of_job(folder: &Folder, job: u64) -> Option<Self> {
        let batch: Self = Archive::open(folder.journal(job), JOURNAL)
            .ok()?
            .value("batch")
            .ok()?;
        let is_intact =
            |it: &Shard| Stamp::of(&folder.shard(it.id)).is_ok_and(|now| now == it.stamp);
        batch.shards.iter().all(is_intact).then_some(batch)
    }

    fn record(&self, folder: &Folder, job: u64) -> Result<()> {
        Writer::new(JOURNAL)
            .value("batch", self)
            .save(folder.journal(job))
    }
}

impl Indexer {
    /// An indexer for the collection in this folder, which is made if it is not there.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self {
            folder: Folder(path.into()),
            reader: Reader::new(),
            memory: None,
            path_attributes: None,
        }
    }

    /// How the files are read. A collection keeps the language, the tokeniser and the offsets that
    /// it was first made with.
    pub fn reader(self, reader: Reader) -> Self {
        Self { reader, ..self }
    }

    /// Keeps within about so many bytes of memory, which sets the size of the shards. By default
    /// it is what the collection was last written with, or else [`DEFAULT_MEMORY`]. Reading takes
    /// some 60 MB however little is allowed.
    pub fn memory(self, bytes: usize) -> Self {
        Self {
            memory: Some(bytes),
            ..self
        }
    }

    /// Gives the files that are read [attributes from their paths](PathPattern).
    pub fn path_attributes(self, pattern: PathPattern) -> Self {
        Self {
            path_attributes: Some(pattern),
            ..self
        }
    }

    /// The collection's folder.
    pub fn path(&self) -> &Path {
        &self.folder.0
    }

    /// [Adds](Update::add) files, folders and streams, and commits.
    pub fn add<'a>(
        &self,
        sources: impl IntoIterator<Item = impl Into<Source<'a>>>,
    ) -> Result<Changes> {
        let mut update = self.lock()?;
        update.add(sources)?;
        update.commit()
    }

    /// Becomes the collection's one writer, and clears away what killed writers have left.
    ///
    /// # Errors
    /// At once, if there is another writer. Also if the reader's language, tokeniser or offsets are
    /// not the collection's.
    pub fn lock(&self) -> Result<Update> {
        Update::begin(self)
    }

    /// Builds shards from some of the files that [`Update::plan`] gave, for that update to
    /// [include](Update::include). It takes no lock, so any number of processes can do it at once.
    /// Doing it again for the same files goes on from the last finished shard, or only gives the
    /// same batch.
    pub fn build(&self, files: &[SourceFile]) -> Result<Batch> {
        self.folder.create()?;
        let manifest = Manifest::open(&self.folder)?;
        let indexer = self.fitted_to(manifest.map(|it| it.contents()).transpose()?.as_ref())?;
        let job = sources::job_of(files);
        ShardWriter::new(&indexer, job).write(files.iter().map(|file| (file.clone(), None)))
    }

    fn budget(&self) -> usize {
        self.memory.unwrap_or(DEFAULT_MEMORY)
    }

    fn settings(&self) -> Settings {
        let Reader {
            tokenizer, options, ..
        } = &self.reader;
        Settings {
            language: options.language.as_ref().map(ToString::to_string),
            tokenizer: tokenizer.as_ref().map(|it| it.name().into()),
            whole_words: self.reader.whole_words,
            keep_offsets: self.reader.keep_offsets,
        }
    }

    /// This indexer with what it leaves unsaid taken from the last commit.
    fn fitted_to(&self, committed: Option<&super::manifest::Contents>) -> Result<Self> {
        let mut fitted = self.clone();
        let Some(contents) = committed else {
            return Ok(fitted);
        };
        fitted.memory.get_or_insert(contents.memory as usize);
        if contents.shards.is_empty() {
            return Ok(fitted);
        }
        let (old, reader) = (&contents.settings, &mut fitted.reader);
        if let (None, Some(tag)) = (&reader.options.language, &old.language) {
            reader.options.language = Some(tag.parse()?);
        }
        if let (None, Some(name)) = (&reader.tokenizer, &old.tokenizer) {
            reader.tokenizer = crate::tokenizer::by_name(name, reader.options.language.as_ref())?;
        }
        reader.whole_words |= old.whole_words;
        reader.keep_offsets |= old.keep_offsets;
        Ok(fitted)
    }

    /// Checks that shards made in one way may join those made in another.
    fn check_settings(&self, old: &Settings, new: &Settings) -> Result<()> {
        let named = |what: &str, name: &Option<String>| match name {
            Some(name) => format!("with the {what} `{name}`"),
            None => format!("without a {what} being named"),
        };
        let chosen = |what: &str, is_on: bool| match is_on {
            true => format!("with {what}"),
            false => format!("without {what}"),
        };
        let how = if old.language != new.language {
            named("language", &old.language)
        } else if old.tokenizer != new.tokenizer {
            named("tokeniser", &old.tokenizer)
        } else if old.whole_words != new.whole_words {
            chosen("whole words", old.whole_words)
        } else if old.keep_offsets != new.keep_offsets {
            chosen("offsets", old.keep_offsets)
        } else {
            return Ok(());
        };
        let problem = format!(
            "the collection was made {how}; add to it in the same way, or make a new collection"
        );
        Err(Error::parameter(problem).in_file(self.path().display()))
    }
}
