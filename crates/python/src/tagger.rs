//! The part-of-speech tagger.

use std::{path::PathBuf, sync::Arc};

use lexometry::{
    corpus_index::{self, Format, Reader},
    rulesel,
};
use pyo3::{prelude::*, types::PyDict};

use crate::{
    corpus::Corpus,
    options::{Options, argument},
    saved::saved,
    work::Work,
};

/// Gives words their part of speech and lemma, as it has learned from a treebank.
#[pyclass(frozen, module = "lexometry")]
pub struct Tagger(Arc<rulesel::Tagger>);

saved!(Tagger, rulesel::Tagger);

#[pymethods]
impl Tagger {
    /// Learns from a corpus with a layer `pos`, or from CoNLL-U files.
    #[staticmethod]
    #[pyo3(signature = (treebank, **options))]
    fn train<'py>(
        treebank: &Bound<'py, PyAny>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Self> {
        let work = Options::new(treebank.py(), "train", options)?.work()?;
        let treebank = read_treebank(treebank)?;
        let tagger = work.run(|monitor| {
            rulesel::Tagger::trainer()
                .progress(monitor)
                .train(&treebank)
        })?;
        Ok(Self(tagger.into()))
    }

    /// The corpus with the layer `pos`, and `lemma` if it has none.
    fn tag(&self, py: Python, corpus: &Corpus) -> PyResult<Corpus> {
        let corpus = corpus.to_corpus(py)?;
        Ok(Work::plain(py).run(|_| self.0.tag(&corpus))?.into())
    }

    /// The share of a treebank's tags that it gets right.
    fn accuracy(&self, treebank: &Bound<PyAny>) -> PyResult<f64> {
        let corpus = read_treebank(treebank)?;
        Ok(Work::plain(treebank.py())
            .run(|_| self.0.evaluate(&corpus))?
            .accuracy())
    }
}

fn read_treebank(value: &Bound<PyAny>) -> PyResult<corpus_index::Corpus> {
    if let Ok(corpus) = value.cast::<Corpus>() {
        return corpus.get().to_corpus(value.py());
    }
    let paths: Vec<PathBuf> = argument("treebank", value)?;
    Work::plain(value.py()).run(|monitor| {
        Reader::new()
            .format(Format::Conllu)
            .progress(monitor)
            .read(&paths)
    })
}
