//! The class `Corpus`: making, choosing a part of, and saving one.

use std::path::{self, Path, PathBuf};

use lexometry::{
    Error, Result,
    corpus_index::{self, Case, Collection, Language, PathPattern, View, write_conllu},
};
use pyo3::{
    IntoPyObjectExt,
    prelude::*,
    types::{PyDict, PyTuple},
};

use crate::{
    errors::Raise,
    options::{Argument, Items, Options, argument, unknown},
    reading::Reading,
    saved::{from_bytes, to_bytes, write_file},
    work::Work,
};

/// Any work on so few tokens is quick.
pub const FEW_TOKENS: usize = 50_000;

/// Documents with their index, a collection, or a part of either. It never changes, and threads can share it.
///
/// Every method that searches or counts also takes `layer`, `case_sensitive` and `where`, and all
/// that take options take `progress` (True, or a function) and `timeout` in seconds.
#[pyclass(frozen, module = "lexometry")]
pub struct Corpus {
    /// As it was read, and as `selections` have narrowed it.
    whole: Collection,
    pub text: Collection,
    selections: Vec<Vec<String>>,
}

impl<T: Into<Collection>> From<T> for Corpus {
    fn from(text: T) -> Self {
        let text = text.into();
        Self {
            whole: text.clone(),
            text,
            selections: Vec::new(),
        }
    }
}

/// A pickle names a collection by its path, which must hold in any working directory.
pub fn open_collection(path: &Path) -> Result<Collection> {
    Collection::open(path::absolute(path)?)
}

impl Corpus {
    /// The text for work that only one corpus allows.
    pub fn view(&self, py: Python) -> PyResult<View> {
        to_view(py, &self.text)
    }

    pub fn to_corpus(&self, py: Python) -> PyResult<corpus_index::Corpus> {
        Work::plain(py).run(|_| self.text.to_corpus())
    }

    /// The text as the options `where`, `layer` and `case_sensitive` see it.
    pub fn chosen(&self, options: &mut Options) -> PyResult<Collection> {
        let conditions = options.get::<Conditions>("where")?;
        let (layer, is_sensitive) = (
            options.get::<String>("layer")?,
            options.get("case_sensitive")?,
        );
        let mut text = match conditions {
            Some(Conditions(conditions)) => self.narrowed(options.py(), conditions)?.text,
            None => self.text.clone(),
        };
        if let Some(layer) = layer {
            text = text.layer(&layer).raise()?;
        }
        Ok(match is_sensitive {
            Some(true) => text.case(Case::Written),
            Some(false) => text.case(Case::Folded),
            None => text,
        })
    }

    fn narrowed(&self, py: Python, conditions: Vec<String>) -> PyResult<Self> {
        let text = Work::plain(py)
            .quick_if(true)
            .run(|_| self.text.subcorpus(&conditions))?;
        let selections = [&self.selections[..], &[conditions]].concat();
        Ok(Self {
            whole: self.whole.clone(),
            text,
            selections,
        })
    }

    fn selecting(self, py: Python, selections: Vec<Vec<String>>) -> PyResult<Self> {
        let narrow = |it: Self, conditions| it.narrowed(py, conditions);
        selections.into_iter().try_fold(self, narrow)
    }

    /// What tells one commit of a collection from another.
    fn state(&self) -> (u64, usize) {
        (self.whole.generation(), self.whole.len())
    }
}

pub fn to_view(py: Python, text: &Collection) -> PyResult<View> {
    let work = Work::plain(py).quick_if(text.as_view().is_some());
    work.run(|_| text.to_view())
}

/// Says so if a text is plainly a mix of languages, or not in the one named.
pub fn check_language(py: Python, view: &View) -> PyResult<()> {
    let doubt = Work::plain(py)
        .quick_if(true)
        .run(|_| Ok(view.language_doubt()))?;
    doubt.map_or(Ok(()), |doubt| crate::note(py, doubt))
}

/// Conditions such as `year>=2000`, or a mapping from attributes to their values.
pub struct Conditions(pub Vec<String>);

impl<'py> Argument<'py> for Conditions {
    fn from_python(value: &Bound<'py, PyAny>) -> PyResult<Self> {
        if !value.hasattr("items")? {
            return Vec::from_python(value).map(Self);
        }
        let mut conditions = Vec::new();
        for (name, values) in Items::<String, Vec<Bound<PyAny>>>::from_python(value)?.0 {
            if values.is_empty() {
                return Err(Error::parameter(format!("`{name}` is given no value"))).raise();
            }
            conditions.extend(values.iter().map(|value| format!("{name}={value}")));
        }
        Ok(Self(conditions))
    }
}

#[pymethods]
impl Corpus {
    /// Reads a file, a folder or a saved corpus, or a list of them, into memory.
    ///
    /// Options: lang, format, encoding, include, exclude, lenient, text_field, columns, quoting,
    /// path_attributes, keep_offsets, tokenizer, mecab_dictionary, and words=False to keep Chinese
    /// and Japanese in characters. What is left out is logged.
    #[staticmethod]
    #[pyo3(signature = (paths, **options))]
    fn read<'py>(
        paths: &Bound<'py, PyAny>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Self> {
        let py = paths.py();
        let mut options = Options::new(py, "read", options)?;
        let reading = Reading::of_files(&mut options)?.with_columns(&mut options)?;
        let language: Option<Language> = options.get("lang")?;
        let pattern: Option<PathPattern> = options.get("path_attributes")?;
        let work = options.work()?;
        let paths: Vec<PathBuf> = argument("paths", paths)?;
        let corpus = work.run(|monitor| {
            let corpus = reading
                .reader(language.as_ref())?
                .progress(monitor)
                .read(&paths)?;
            let corpus = language
                .into_iter()
                .fold(corpus, |it, language| it.with_language(language));
            pattern
                .iter()
                .try_fold(corpus, |it, pattern| it.with_path_attributes(pattern))
        })?;
        reading.report(py)?;
        Ok(corpus.into())
    }

    /// Opens a saved corpus (.lxm) or a collection (.lxc).
    ///
    /// A collection opens at once, and so does a saved corpus with `map=True`, unverified. Its file
    /// must then be intact, and not be written to while it is open.
    #[staticmethod]
    #[pyo3(signature = (path, *, map = false))]
    #[allow(unsafe_code)]
    fn open(py: Python, path: PathBuf, map: bool) -> PyResult<Self> {
        if Collection::is_at(&path) {
            return Ok(Work::plain(py).run(|_| open_collection(&path))?.into());
        }
        let open = |_| match map {
            // SAFETY: by asking for `map`, the user promises an intact file that stays as it is.
            true => unsafe { corpus_index::Corpus::map(&path) },
            false => corpus_index::Corpus::open(&path),
        };
        Ok(Work::plain(py).quick_if(map).run(open)?.into())
    }

    /// Saves it with its index, as a .lxm file.
    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        Work::plain(py).run(|_| self.text.to_corpus()?.save(path))
    }

    /// Writes the text as "sentences", "tokens", "vrt", "conllu" or "jsonl".
    fn write(&self, py: Python, path: PathBuf, to: &str) -> PyResult<()> {
        let write: fn(&View, &mut dyn std::io::Write) -> Result<()> = match to {
            "sentences" => |view, out| view.write_sentences(out),
            "tokens" => |view, out| view.write_tokens(out),
            "vrt" => |view, out| view.to_corpus()?.write_vrt(out),
            "conllu" => |view, out| write_conllu(&view.to_corpus()?, out),
            "jsonl" => |view, out| view.to_corpus()?.write_jsonl(out),
            _ => return Err(unknown("format", to, "sentences tokens vrt conllu jsonl")),
        };
        let view = self.view(py)?;
        write_file(py, &path, |out| write(&view, out))
    }

    /// The part whose attributes meet some conditions.
    ///
    /// As in `where(genre="news")`, `where(genre=["news", "blog"])` or `where("year>=2000")`.
    #[pyo3(name = "where", signature = (*conditions, **values))]
    fn subcorpus<'py>(
        &self,
        py: Python<'py>,
        conditions: Vec<String>,
        values: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Self> {
        let further = values
            .map(|values| Conditions::from_python(values))
            .transpose()?;
        self.narrowed(
            py,
            conditions
                .into_iter()
                .chain(further.into_iter().flat_map(|it| it.0))
                .collect(),
        )
    }

    /// Its language's code, if it was told one.
    #[getter]
    fn lang(&self) -> Option<String> {
        self.text.language().map(ToString::to_string)
    }

    /// The names of its layers, such as word, lemma and pos.
    #[getter]
    fn layers(&self) -> Vec<&str> {
        self.text.layers().collect()
    }

    /// The names of the attributes that `where` can test.
    #[getter]
    fn attributes(&self) -> Vec<&str> {
        self.text.attributes().collect()
    }

    /// The folder, if it is a collection or a part of one.
    #[getter]
    fn path(&self) -> Option<&Path> {
        self.text.path()
    }

    /// The tokens of each sentence as they are written, or their values on another layer.
    #[pyo3(signature = (layer = "word"))]
    fn sentences<'py>(&self, py: Python<'py>, layer: &str) -> PyResult<Bound<'py, PyAny>> {
        let view = self.view(py)?.layer(layer).raise()?.case(Case::Written);
        let words = |span| Vec::from_iter(view.ids(span).map(|id| view.word(id)));
        Vec::from_iter(view.sentences().map(words)).into_bound_py_any(py)
    }

    /// The number of tokens.
    fn __len__(&self) -> usize {
        self.text.len()
    }

    fn __repr__(&self) -> String {
        format!(
            "<Corpus of {} tokens; layers: {}>",
            self.text.len(),
            self.layers().join(", ")
        )
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        if let Some(path) = self.whole.path() {
            let reopen = py.get_type::<Self>().getattr("_reopen")?;
            return (reopen, (path, self.state(), &self.selections)).into_pyobject(py);
        }
        let bytes = Work::plain(py).run(|_| to_bytes(|path| self.whole.to_corpus()?.save(path)))?;
        (
            py.get_type::<Self>().getattr("_from_bytes")?,
            (bytes, &self.selections),
        )
            .into_pyobject(py)
    }

    #[staticmethod]
    fn _from_bytes(py: Python, bytes: &[u8], selections: Vec<Vec<String>>) -> PyResult<Self> {
        let whole =
            Work::plain(py).run(|_| from_bytes(bytes, |path| corpus_index::Corpus::open(path)))?;
        Self::from(whole).selecting(py, selections)
    }

    #[staticmethod]
    fn _reopen(
        py: Python,
        path: PathBuf,
        state: (u64, usize),
        selections: Vec<Vec<String>>,
    ) -> PyResult<Self> {
        let whole = Self::open(py, path.clone(), false)?;
        if whole.state() != state {
            let problem = "the collection has changed since it was opened; open it again";
            return Err(Error::parameter(problem).in_file(path.display())).raise();
        }
        whole.selecting(py, selections)
    }
}
