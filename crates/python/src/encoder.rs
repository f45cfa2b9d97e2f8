//! Encoders: ours for Python, and Python's for the aligners.

use std::{path::PathBuf, sync::Arc};

use lexometry::{
    Result,
    corpus_index::{self, Encoder as _, Subword},
    encoder::{Bert, Hub},
};
use pyo3::{
    prelude::*,
    types::{PyBool, PyTuple},
};

use crate::{
    errors::carried,
    options::{Argument, argument},
    work::Work,
};

/// A pretrained multilingual model of BERT's architecture, to give as `encoder`.
///
/// Any other object with the method `encode`, such as a SentenceTransformer, serves for sentences.
/// To serve for words, it needs `encode_words` too.
#[pyclass(frozen, module = "lexometry")]
pub struct Encoder {
    model: Arc<Bert>,
    name: PathBuf,
}

#[pymethods]
impl Encoder {
    /// Opens a folder, or a model of the Hugging Face Hub, which is downloaded once.
    #[staticmethod]
    fn open(py: Python, name_or_folder: PathBuf) -> PyResult<Self> {
        // Only a download reports any progress.
        let work = Work::new(py, Some(PyBool::new(py, true).to_owned().into_any()), None)?;
        let model = work
            .run(|monitor| Hub::new().progress(monitor).open(&name_or_folder))?
            .into();
        let name = if name_or_folder.is_dir() {
            name_or_folder.canonicalize()?
        } else {
            name_or_folder
        };
        Ok(Self { model, name })
    }

    /// A vector for each text.
    fn encode(&self, texts: &Bound<PyAny>) -> PyResult<Vec<Vec<f32>>> {
        let (py, texts): (_, Vec<String>) = (texts.py(), argument("texts", texts)?);
        in_batches(py, &texts, |some| self.model.sentences(&strs(some)))
    }

    /// For each list of words, its subwords in order: the number of their word, and their vector.
    fn encode_words(&self, py: Python, sentences: Vec<Vec<String>>) -> PyResult<Vec<Pairs>> {
        in_batches(py, &sentences, |some| {
            let encoded = self
                .model
                .subwords(&Vec::from_iter(some.iter().map(|it| strs(it))))?;
            let pairs =
                |all: Vec<Subword>| all.into_iter().map(|it| (it.word, it.vector)).collect();
            Ok(encoded.into_iter().map(pairs).collect())
        })
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        (py.get_type::<Self>().getattr("open")?, (&self.name,)).into_pyobject(py)
    }
}

/// A sentence's subwords, as Python has them.
type Pairs = Vec<(usize, Vec<f32>)>;

fn strs(strings: &[String]) -> Vec<&str> {
    strings.iter().map(String::as_str).collect()
}

/// Between batches, Ctrl-C takes effect.
fn in_batches<I: Sync, O: Send>(
    py: Python,
    items: &[I],
    encode: impl Fn(&[I]) -> Result<Vec<O>> + Send,
) -> PyResult<Vec<O>> {
    const BATCH: usize = 128;
    Work::plain(py).run(move |monitor| {
        let mut all = Vec::new();
        for batch in items.chunks(BATCH) {
            monitor.report("encoding", all.len(), items.len())?;
            all.extend(encode(batch)?);
        }
        Ok(all)
    })
}

/// A user's object.
struct Foreign(Py<PyAny>);

impl corpus_index::Encoder for Foreign {
    fn sentences(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        Python::attach(|py| self.0.bind(py).call_method1("encode", (texts,))?.extract())
            .map_err(carried)
    }

    fn subwords(&self, sentences: &[Vec<&str>]) -> Result<Vec<Vec<Subword>>> {
        let call = |py: Python| {
            self.0
                .bind(py)
                .call_method1("encode_words", (sentences,))?
                .extract()
        };
        let encoded: Vec<Pairs> = Python::attach(call).map_err(carried)?;
        let subwords = |pairs: Pairs| {
            pairs
                .into_iter()
                .map(|(word, vector)| Subword { word, vector })
                .collect()
        };
        Ok(encoded.into_iter().map(subwords).collect())
    }
}

/// The option `encoder`.
pub type AnyEncoder = Arc<dyn corpus_index::Encoder>;

impl<'py> Argument<'py> for AnyEncoder {
    fn from_python(value: &Bound<'py, PyAny>) -> PyResult<Self> {
        match (value.cast::<Encoder>(), value.extract::<PathBuf>()) {
            (Ok(own), _) => Ok(own.get().model.clone()),
            (_, Ok(name)) => Ok(Encoder::open(value.py(), name)?.model),
            _ if value.hasattr("encode")? || value.hasattr("encode_words")? => {
                Ok(Arc::new(Foreign(value.clone().unbind())))
            }
            (_, Err(error)) => Err(error),
        }
    }
}
