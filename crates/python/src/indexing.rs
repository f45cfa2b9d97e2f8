//! Making and changing a collection, here or on the workers of `lexometry.dask`.

use std::path::{Path, PathBuf};

use lexometry::{
    Result,
    base::{Monitor, envelope},
    corpus_index::{Batch, Collection, Indexer, Language, PathPattern, SourceFile, Update},
};
use pyo3::{prelude::*, pybacked::PyBackedBytes, types::PyDict};

use crate::{
    corpus::{Corpus, open_collection},
    errors::Raise,
    note,
    options::{Options, argument},
    reading::Reading,
    work::Work,
};

/// The options that say how shards are built.
struct Building {
    reading: Reading,
    words: bool,
    language: Option<Language>,
    pattern: Option<PathPattern>,
    megabytes: Option<usize>,
}

impl Building {
    fn new(options: &mut Options, output: &Path) -> PyResult<Self> {
        // Without `words`, a collection keeps the choice that it was made with.
        let is_new = || Collection::open(output).ok().is_none_or(|it| it.is_empty());
        let words = options.get("words")?.unwrap_or_else(is_new);
        Ok(Self {
            reading: Reading::of_files(options)?
                .with_columns(options)?
                .whole_words(words),
            words,
            language: options.get("lang")?,
            pattern: options.get("path_attributes")?,
            megabytes: options.get("memory")?,
        })
    }

    fn indexer(&self, output: &Path, monitor: Monitor) -> Result<Indexer> {
        let reader = self.reading.reader(self.language.as_ref())?;
        let mut indexer = Indexer::new(output).reader(reader.progress(monitor));
        if let Some(megabytes) = self.megabytes {
            indexer = indexer.memory(megabytes.saturating_mul(1_000_000));
        }
        Ok(self
            .pattern
            .iter()
            .cloned()
            .fold(indexer, Indexer::path_attributes))
    }
}

/// Makes a collection (NAME.lxc) from files and folders, or adds those that are new or changed.
///
/// Gives the collection. Options: those of `Corpus.read`; memory, in megabytes; remove, source files
/// to take out; prune=True to take out those that no longer exist; compact=True to rewrite shards.
#[pyfunction]
#[pyo3(signature = (paths, output, **options))]
pub fn index<'py>(
    paths: &Bound<'py, PyAny>,
    output: PathBuf,
    options: Option<&Bound<'py, PyDict>>,
) -> PyResult<Corpus> {
    let py = paths.py();
    let mut options = Options::new(py, "index", options)?;
    let building = Building::new(&mut options, &output)?;
    let removed: Vec<PathBuf> = options.or_default("remove")?;
    let [prunes, compacts]: [bool; 2] =
        [options.or_default("prune")?, options.or_default("compact")?];
    let workers = options.get::<Bound<PyAny>>("_workers")?.map(Bound::unbind);
    let work = options.work()?;
    let paths: Vec<PathBuf> = argument("paths", paths)?;
    if !Collection::is_at(&output) {
        let problem = "name the collection NAME.lxc, which is how it is recognised";
        return Err(lexometry::Error::parameter(problem).in_file(output.display())).raise();
    }

    let begin = |monitor| {
        let mut update = building.indexer(&output, monitor)?.lock()?;
        removed
            .iter()
            .try_for_each(|path| update.remove(path).map(drop))?;
        Ok(update)
    };
    let finish = |mut update: Update| {
        if prunes {
            update.prune();
        }
        if compacts {
            update.compact()?;
        }
        Ok((update.commit()?, open_collection(&output)?))
    };
    let (changes, collection) = match workers {
        None => work.run(|monitor| {
            let mut update = begin(monitor)?;
            update.add(&paths)?;
            finish(update)
        })?,
        Some(workers) => {
            let mut update = Work::plain(py).run(begin)?;
            share_out(workers.bind(py), &mut update, &paths, building.words)?;
            Work::plain(py).run(|_| finish(update))?
        }
    };
    building.reading.report(py)?;
    if let files @ 1.. = changes.missing {
        note(
            py,
            format_args!("{files} source files no longer exist; `prune=True` takes them out"),
        )?;
    }
    Ok(collection.into())
}

/// `workers` takes the files that are to be read, each with its size, and gives their batches.
fn share_out(
    workers: &Bound<PyAny>,
    update: &mut Update,
    paths: &[PathBuf],
    words: bool,
) -> PyResult<()> {
    let pack = |file: &SourceFile| Ok((envelope::to_bytes(file)?, file.bytes()));
    let plan = |_| update.plan(paths)?.iter().map(pack).collect();
    let files: Vec<_> = Work::plain(workers.py()).run(plan)?;
    for batch in workers
        .call1((files, words))?
        .extract::<Vec<PyBackedBytes>>()?
    {
        Batch::from_bytes(&batch)
            .and_then(|it| update.include(it))
            .raise()?;
    }
    Ok(())
}

/// A worker's part of `index`: the batch of some files, with notes on what was left out.
#[pyfunction]
#[pyo3(signature = (files, output, **options))]
pub fn _build<'py>(
    py: Python<'py>,
    files: Vec<PyBackedBytes>,
    output: PathBuf,
    options: Option<&Bound<'py, PyDict>>,
) -> PyResult<(Vec<u8>, Vec<String>)> {
    let building = Building::new(&mut Options::new(py, "index", options)?, &output)?;
    let batch = Work::task(py).run(|monitor| {
        let files = files.iter().map(|bytes| envelope::from_bytes(bytes));
        let files: Vec<SourceFile> = files.collect::<Result<_>>()?;
        building
            .indexer(&output, monitor)?
            .build(&files)?
            .to_bytes()
    })?;
    Ok((batch, building.reading.notes()))
}
