//! The module `lexometry._native`. It converts types, and holds no logic.
//!
//! Each method reads its keywords through [`options::Options`], does its work through
//! [`work::Work`], and gives its rows as a [`table::Table`]. The doc comments of what Python sees
//! are its docstrings, and `_native.pyi` has its types.
#![cfg(feature = "extension")]

mod bitext;
mod chinese;
mod concordance;
mod corpus;
mod dictionary;
mod encoder;
mod errors;
mod indexing;
mod job;
mod lexicon;
mod options;
mod reading;
mod saved;
mod sentences;
mod spacy;
mod statistics;
mod table;
mod tagger;
mod terms;
mod texts;
mod words;
mod work;

#[pyo3::pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        bitext::Bitext,
        chinese::{Morphology, Segmenter, new_words, segment},
        concordance::Concordance,
        corpus::Corpus,
        dictionary::Dictionary,
        encoder::Encoder,
        indexing::{_build, index},
        job::{_merge, Job},
        lexicon::{Lexicon, Thesaurus},
        sentences::align_sentences,
        table::Table,
        tagger::Tagger,
        terms::TermClassifier,
        words::{WordLinks, WordModel},
    };

    #[pymodule_init]
    fn init(module: &Bound<PyModule>) -> PyResult<()> {
        crate::work::remember_process();
        module.add("__version__", env!("CARGO_PKG_VERSION"))
    }
}

/// A function of `lexometry._interop`, which does what is simpler in Python.
fn interop<'py>(
    py: pyo3::Python<'py>,
    name: &str,
) -> pyo3::PyResult<pyo3::Bound<'py, pyo3::PyAny>> {
    use pyo3::prelude::*;
    py.import("lexometry._interop")?.getattr(name)
}

/// Tells the user what a program would print on standard error, through the logger `lexometry`.
fn note(py: pyo3::Python, message: impl std::fmt::Display) -> pyo3::PyResult<()> {
    use pyo3::prelude::*;
    interop(py, "note")?.call1((message.to_string(),)).map(drop)
}
