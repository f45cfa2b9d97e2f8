//! One writer's changes, which are committed together or not at all.

use std::{collections::BTreeMap, fs::File, path::Path};

use foldhash::{HashMap, HashSet};
use serde::Serialize;

use super::{Batch, Indexer, ShardWriter, SourceFile, sources::Key};
use crate::{
    Collection, Error, Result, Source,
    collection::{
        folder::Folder,
        manifest::{Contents, Indexed, Manifest, Shard, Stamp, joined_runs},
        open::map_shard,
    },
};

/// The job of the writer's own reading.
const ADDING: u64 = 0;

/// The lock on a collection, and changes that no reader sees until they are
/// [committed](Self::commit). If it is dropped or its process dies before that, the collection
/// stays as it was, and the next writer uses the shards that were finished. See [`Indexer`] for an
/// example.
#[derive(Debug)]
pub struct Update {
    pub(super) indexer: Indexer,
    /// Its runs are those of the last commit.
    pub(super) contents: Contents,
    pub(super) sources: BTreeMap<Key, Indexed>,
    pub(super) changes: Changes,
    /// The committed shards that are missing or damaged.
    lost: HashSet<u64>,
    streams: usize,
    _lock: File,
}

/// What a commit did.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Changes {
    /// The number of new source files.
    pub added: usize,
    /// Those that had changed, and were read again.
    pub replaced: usize,
    /// Those that were named, and had not changed.
    pub unchanged: usize,
    /// Those that were taken out.
    pub removed: usize,
    /// Those that are gone from a folder that was named, but stay in the collection.
    pub missing: usize,
    /// The number of shards that compacting rewrote.
    pub compacted: usize,
}

impl std::fmt::Display for Changes {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self {
            added,
            replaced,
            unchanged,
            removed,
            ..
        } = self;
        write!(
            f,
            "source files: {added} added, {replaced} replaced, {unchanged} unchanged, \
             {removed} removed"
        )?;
        match self.compacted {
            0 => Ok(()),
            shards => write!(f, "; shards compacted: {shards}"),
        }
    }
}

type Input<'a> = (SourceFile, Option<Source<'a>>);

impl Update {
    pub(super) fn begin(indexer: &Indexer) -> Result<Self> {
        let folder = &indexer.folder;
        folder.create()?;
        let lock = folder.lock()?;
        let (contents, sources) = match Manifest::open(folder)? {
            Some(manifest) => (Some(manifest.contents()?), manifest.sources()?),
            None => (None, Vec::new()),
        };
        let (indexer, mut contents) = (
            indexer.fitted_to(contents.as_ref())?,
            contents.unwrap_or_default(),
        );
        let finished = folder
            .jobs()
            .into_iter()
            .filter_map(|job| Batch::of_job(folder, job));
        let shards = finished
            .flat_map(|batch| batch.shards)
            .chain(contents.shards.clone());
        let needed: HashSet<_> = shards.map(|shard| shard.id).collect();
        folder.clear(|id| needed.contains(&id));
        let lost = contents
            .shards
            .iter_mut()
            .filter_map(|it| check(folder, it).err().map(|_| it.id));
        Ok(Self {
            lost: lost.collect(),
            indexer,
            contents,
            sources: sources
                .into_iter()
                .map(|it| (it.file.key.clone(), it))
                .collect(),
            changes: Changes::default(),
            streams: 0,
            _lock: lock,
        })
    }

    /// Reads the files that are new or have changed, which replace what they were. Folders and
    /// saved corpora are read as [`Reader::read`](crate::Reader::read) reads them. A stream is
    /// always new.
    pub fn add<'a>(
        &mut self,
        sources: impl IntoIterator<Item = impl Into<Source<'a>>>,
    ) -> Result<()> {
        let inputs = self.changed(sources.into_iter().map(Into::into).collect())?;
        if inputs.is_empty() {
            return Ok(());
        }
        let batch = ShardWriter::new(&self.indexer, ADDING).write(inputs.into_iter())?;
        self.include(batch)
    }

    /// The files that [`add`](Self::add) would read, in order, to share out among calls of
    /// [`Indexer::build`].
    ///
    /// # Errors
    /// If a path is that of a pipe, which no other process could read.
    pub fn plan(
        &mut self,
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Vec<SourceFile>> {
        let inputs = self.changed(paths.into_iter().map(Source::path).collect())?;
        let file = |(file, stream): Input| match stream {
            Some(_) => Err(Error::parameter("this is no regular file").in_file(file.name())),
            None => Ok(file),
        };
        inputs.into_iter().map(file).collect()
    }

    /// Takes in the shards that [`Indexer::build`] made. Taking a batch twice does no harm.
    pub fn include(&mut self, batch: Batch) -> Result<()> {
        if !self.contents.shards.is_empty() {
            self.indexer
                .check_settings(&self.contents.settings, &batch.settings)?;
        }
        self.contents.settings = batch.settings;
        for source in batch.sources {
            let stamp = source.file.stamp;
            let runs = source.runs.clone();
            match self.sources.insert(source.file.key.clone(), source) {
                None => self.changes.added += 1,
                Some(old) => {
                    self.changes.replaced +=
                        usize::from((old.file.stamp, old.runs) != (stamp, runs))
                }
            }
        }
        self.contents.shards.extend(batch.shards);
        Ok(())
    }

    /// Takes out a source file, or all those in a folder, and gives their number. They need not
    /// exist any more.
    ///
    /// # Errors
    /// If the collection has none.
    pub fn remove(&mut self, path: impl AsRef<Path>) -> Result<usize> {
        let (path, before) = (path.as_ref(), self.sources.len());
        let key = Key::of(path)?;
        self.sources.retain(|own, _| !own.is_under(&key));
        if self.sources.len() == before {
            // A stream has no other name, nor has a file from another working directory.
            self.sources
                .retain(|_, it| Path::new(it.file.name()) != path);
        }
        let removed = before - self.sources.len();
        if removed == 0 {
            return Err(Error::unknown(
                "source file",
                &path.display().to_string(),
                self.files(),
            ));
        }
        self.changes.removed += removed;
        Ok(removed)
    }

    /// Takes out the source files that no longer exist, and gives their number.
    pub fn prune(&mut self) -> usize {
        let before = self.sources.len();
        self.sources.retain(|_, it| !it.file.is_missing());
        self.changes.missing = 0;
        self.changes.removed += before - self.sources.len();
        before - self.sources.len()
    }

    /// The names of the source files, in order.
    pub fn files(&self) -> impl ExactSizeIterator<Item = &str> {
        self.sources.values().map(|it| it.file.name())
    }

    /// Makes all the changes visible at once, and deletes the shards that are no longer needed.
    ///
    /// # Errors
    /// If a shard is missing or damaged. Nothing has then changed.
    pub fn commit(mut self) -> Result<Changes> {
        let folder = self.indexer.folder.clone();
        self.contents.runs = joined_runs(self.sources.values());
        self.contents.shards = self.used_shards();
        for shard in &mut self.contents.shards {
            check(&folder, shard)?;
        }
        if self.contents.shards.is_empty() {
            self.contents.settings = self.indexer.settings();
        }
        self.contents.generation = self.contents.generation.wrapping_add(1);
        self.contents.memory = self.indexer.budget() as u64;
        Manifest::save(
            &folder,
            &self.contents,
            &Vec::from_iter(self.sources.values()),
        )?;
        let needed: HashSet<_> = self.contents.shards.iter().map(|shard| shard.id).collect();
        folder.clear_journals();
        folder.clear(|id| needed.contains(&id));
        Ok(self.changes)
    }

    /// The shards that have any document of a source, in order of their first ones.
    pub(super) fn used_shards(&self) -> Vec<Shard> {
        let mut shards: HashMap<_, _> = self.contents.shards.iter().map(|it| (it.id, it)).collect();
        let runs = self.sources.values().flat_map(|source| &source.runs);
        runs.filter_map(|run| shards.remove(&run.shard))
            .cloned()
            .collect()
    }

    /// Lists the sources, and gives those that have to be read, in order.
    fn changed<'a>(&mut self, sources: Vec<Source<'a>>) -> Result<Vec<Input<'a>>> {
        let paths = sources.iter().filter_map(Source::file);
        if let Some(other) = paths.clone().find(|path| Collection::is_at(path)) {
            let problem = "a collection cannot be added to another; add its source files";
            return Err(Error::parameter(problem).in_file(other.display()));
        }
        let folders: Vec<_> = paths
            .filter(|it| it.is_dir())
            .map(Key::of)
            .collect::<Result<_>>()?;
        let mut inputs = BTreeMap::new();
        for input in self.indexer.reader.list(sources)? {
            let stream_key = Key::of_stream(self.contents.generation, self.streams);
            let file = SourceFile::new(&input, &self.indexer, stream_key)?;
            self.streams += usize::from(file.stamp.is_none());
            let stream = file.stamp.is_none().then_some(input.source);
            inputs.entry(file.key.clone()).or_insert((file, stream));
        }
        if let Some(pattern) = &self.indexer.path_attributes
            && !inputs.is_empty()
        {
            pattern.check(inputs.values().map(|(file, _)| file.name()))?;
        }
        self.follow_moves(&inputs);
        let is_gone = |(key, it): &(&Key, &Indexed)| {
            !inputs.contains_key(key)
                && folders.iter().any(|it| key.is_under(it))
                && it.file.is_missing()
        };
        self.changes.missing += self.sources.iter().filter(is_gone).count();
        let mut inputs: Vec<_> = inputs.into_values().collect();
        inputs.retain_mut(|(file, _)| self.has_changed(file));
        if !self.contents.shards.is_empty() {
            self.indexer
                .check_settings(&self.contents.settings, &self.indexer.settings())?;
        }
        Ok(inputs)
    }

    /// When a project's folder is moved, its files keep the names that they are given by.
    fn follow_moves(&mut self, inputs: &BTreeMap<Key, Input>) {
        let new = inputs
            .iter()
            .filter(|(key, (_, stream))| stream.is_none() && !self.sources.contains_key(key));
        let mut new: HashMap<_, _> = new.map(|(key, (file, _))| (file.name(), key)).collect();
        let has_moved =
            |_: &Key, it: &mut Indexed| new.contains_key(it.file.name()) && it.file.is_missing();
        let moved: Vec<_> = self.sources.extract_if(.., has_moved).collect();
        for (old_key, mut source) in moved {
            source.file.key = new.remove(source.file.name()).cloned().unwrap_or(old_key);
            self.sources.insert(source.file.key.clone(), source);
        }
    }

    fn has_changed(&mut self, file: &mut SourceFile) -> bool {
        let Some(old) = self.sources.get_mut(&file.key) else {
            return true;
        };
        if !file.is_from_folder {
            file.attributes.clone_from(&old.file.attributes);
        }
        // Indexing a file again is also the way to make up for a shard that is lost.

        if !file.is_same_as(old) || old.runs.iter().any(|run| self.lost.contains(&run.shard)) {
            return true;
        }
        old.file.stamp = file.stamp;
        self.changes.unchanged += 1;
        false
    }
}

/// Verifies a shard whose file has been written or copied, and notes that it is sound.
fn check(folder: &Folder, shard: &mut Shard) -> Result<()> {
    let path = folder.shard(shard.id);
    if Stamp::of(&path).ok() != Some(shard.stamp) {
        map_shard(folder, shard, true)?;
        shard.stamp = Stamp::of(&path)?;
    }
    Ok(())
}
