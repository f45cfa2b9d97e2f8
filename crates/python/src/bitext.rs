//! Bitexts.

use std::{ops::Range, path::PathBuf};

use lexometry::{
    Result,
    alignment::DocumentPairs,
    base::{Cell, Monitor, row},
    corpus_index::{self, BitextReader, Language, View},
};
use pyo3::{prelude::*, pybacked::PyBackedStr, types::PyDict};

use crate::{
    corpus::{Corpus, check_language},
    options::Options,
    reading::Reading,
    saved::{from_bytes, to_bytes, write_file},
    table::{Rows, Table},
    work::Work,
};

type Languages = Option<(Language, Language)>;

/// Pairs of a text and its translation, with a row for each.
#[pyclass(frozen, extends = Table, module = "lexometry")]
pub struct Bitext {
    pub bitext: corpus_index::Bitext,
    documents: Option<DocumentPairs>,
}

impl Bitext {
    pub fn wrap(
        py: Python,
        bitext: corpus_index::Bitext,
        documents: Option<DocumentPairs>,
    ) -> PyResult<Py<Self>> {
        Table::new(Pairs(bitext.clone())).extend(py, Self { bitext, documents })
    }

    pub fn check_languages(&self, py: Python) -> PyResult<()> {
        self.bitext
            .sides()
            .iter()
            .try_for_each(|side| check_language(py, side))
    }
}

fn reader(reading: &Reading, languages: &Languages, monitor: Monitor) -> Result<BitextReader> {
    let (source, target) = languages.clone().unzip();
    let reader = BitextReader::of_sides(
        reading.reader(source.as_ref())?,
        reading.reader(target.as_ref())?,
    );
    Ok(reader.progress(monitor))
}

#[pymethods]
impl Bitext {
    /// Reads a TMX, XLIFF, PO, TSV or CSV file, a folder of them, or two files whose segments
    /// correspond.
    ///
    /// Options: langs, as in ("en", "de"); layout; columns, the names of a table's two; and those
    /// of Corpus.read.
    #[staticmethod]
    #[pyo3(signature = (path, target = None, **options))]
    fn read<'py>(
        py: Python<'py>,
        path: PathBuf,
        target: Option<PathBuf>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Py<Self>> {
        let mut options = Options::new(py, "read", options)?;
        let (reading, languages) = (Reading::of_files(&mut options)?, options.get("langs")?);
        let layout = options.get("layout")?;
        let columns: Option<(String, String)> = options.get("columns")?;
        let bitext = options.work()?.run(|monitor| {
            let reader = layout
                .into_iter()
                .fold(reader(&reading, &languages, monitor)?, BitextReader::layout);
            let reader = columns
                .into_iter()
                .fold(reader, |it, (first, second)| it.columns(first, second));
            match &target {
                Some(target) => reader.read_pair(&path, target),
                None => reader.read(&path),
            }
        })?;
        reading.report(py)?;
        Self::wrap(py, bitext, None)
    }

    /// A bitext of any iterable of two strings. Options: langs, tokenizer, words, mecab_dictionary.
    #[staticmethod]
    #[pyo3(signature = (pairs, **options))]
    fn from_pairs<'py>(
        pairs: &Bound<'py, PyAny>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Py<Self>> {
        let py = pairs.py();
        let mut options = Options::new(py, "from_pairs", options)?;
        let (reading, languages) = (Reading::of_strings(&mut options)?, options.get("langs")?);
        let work = options.work()?;
        let pairs = pairs
            .try_iter()?
            .map(|pair| Ok(<[PyBackedStr; 2]>::into(pair?.extract()?)));
        let pairs: Vec<(PyBackedStr, PyBackedStr)> = pairs.collect::<PyResult<_>>()?;
        let pairs = pairs.iter().map(|(source, target)| (source, target));
        Self::wrap(
            py,
            work.run(|monitor| reader(&reading, &languages, monitor)?.pairs(pairs))?,
            None,
        )
    }

    /// The source side.
    #[getter]
    fn source(&self) -> Corpus {
        self.bitext.source().clone().into()
    }

    /// The target side.
    #[getter]
    fn target(&self) -> Corpus {
        self.bitext.target().clone().into()
    }

    /// If `align_sentences` made it: the files that were paired.
    #[getter]
    fn documents(&self) -> Option<Table> {
        self.documents.clone().map(Table::of)
    }

    /// The same with the sides swapped.
    fn reversed(&self, py: Python) -> PyResult<Py<Self>> {
        Self::wrap(py, self.bitext.reversed(), None)
    }

    /// Writes a translation memory in TMX, which needs the languages.
    fn write_tmx(&self, py: Python, path: PathBuf) -> PyResult<()> {
        write_file(py, &path, |out| self.bitext.write_tmx(out))
    }

    /// Writes the two columns, as `read` takes them.
    fn write_tsv(&self, py: Python, path: PathBuf) -> PyResult<()> {
        write_file(py, &path, |out| self.bitext.write_tsv(out))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, pyo3::types::PyTuple>> {
        let save = |side: &View| to_bytes(|path| side.to_corpus()?.save(path));
        let sides = Work::plain(py)
            .run(|_| Ok((save(self.bitext.source())?, save(self.bitext.target())?)))?;
        (py.get_type::<Self>().getattr("_from_bytes")?, sides).into_pyobject(py)
    }

    #[staticmethod]
    fn _from_bytes(py: Python, source: &[u8], target: &[u8]) -> PyResult<Py<Self>> {
        let open = |bytes| from_bytes(bytes, |path| corpus_index::Corpus::open(path));
        Self::wrap(
            py,
            Work::plain(py).run(|_| corpus_index::Bitext::new(open(source)?, open(target)?))?,
            None,
        )
    }
}

/// The rows of a bitext: its two sides, and the attributes of its source.
struct Pairs(corpus_index::Bitext);

impl Rows for Pairs {
    fn columns(&self) -> Vec<String> {
        let mut columns = vec!["source".to_owned(), "target".into()];
        for attribute in self.0.source().corpus().attributes() {
            let is_taken = columns.iter().any(|name| name == attribute.name());
            columns.push(format!(
                "{}{}",
                attribute.name(),
                if is_taken { "_attribute" } else { "" }
            ));
        }
        columns
    }

    fn len(&self) -> usize {
        self.0.len()
    }

    fn total(&self) -> usize {
        self.len()
    }

    fn visit(&self, rows: Range<usize>, visit: &mut dyn FnMut(&[Cell])) {
        let attributes = self.0.source().corpus().attributes();
        for (row, segment) in rows
            .clone()
            .zip(self.0.source().segment_ids().skip(rows.start))
        {
            let (source, target) = self.0.text(row);
            let values = attributes
                .iter()
                .map(|it| match (it.name(), it.value(segment)) {
                    ("confidence", value) => value.and_then(|it| it.parse::<f64>().ok()).into(),
                    (_, value) => Cell::from(value),
                });
            visit(&Vec::from_iter(
                row![source, target].into_iter().chain(values),
            ));
        }
    }

    fn has_random_access(&self) -> bool {
        true
    }
}
