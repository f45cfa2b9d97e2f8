//! Chinese words: finding them, and telling how they are built.

use std::{path::PathBuf, sync::Arc};

use lexometry::{
    Error, Result,
    base::{Monitor, Ranked},
    corpus_index::{self, Tokenizer, tokenizer::Jieba},
    lexicon::{LabelledWords, MorphologyModel, MorphologyTrainer},
    termextract::{self, Adjusted, Adjustment, NewWordFinder, PairGrouper, SegmenterTrainer},
};
use pyo3::{prelude::*, pybacked::PyBackedStr, types::PyDict};
use rayon::prelude::*;

use crate::{
    dictionary::Known,
    errors::Raise,
    options::{Items, Options, argument, set},
    saved::saved,
    table::Table,
    work::Work,
};

/// Splits Chinese into the words that it has learned from raw text. It can be a corpus's
/// `tokenizer`.
#[pyclass(frozen, module = "lexometry")]
pub struct Segmenter(pub Arc<termextract::Segmenter>);

saved!(Segmenter, termextract::Segmenter);

#[pymethods]
impl Segmenter {
    /// Learns from strings. Options: dictionary, of words that are known already.
    #[staticmethod]
    #[pyo3(signature = (texts, **options))]
    fn train<'py>(
        texts: &Bound<'py, PyAny>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Self> {
        let mut options = Options::new(texts.py(), "train", options)?;
        let dictionary = options.get("dictionary")?;
        let work = options.work()?;
        let texts: Vec<PyBackedStr> = argument("texts", texts)?;
        Ok(Self(
            work.run(|monitor| train(&texts, &dictionary, monitor))?
                .into(),
        ))
    }

    /// The words of one string.
    fn split<'a>(&self, py: Python, text: &'a str) -> Vec<&'a str> {
        py.detach(|| self.0.split(text))
    }
}

fn known_words(dictionary: &Option<Known>) -> impl Iterator<Item = &str> {
    dictionary.iter().flat_map(|it| it.0.words())
}

fn train(
    texts: &[PyBackedStr],
    dictionary: &Option<Known>,
    monitor: Monitor,
) -> Result<termextract::Segmenter> {
    let trainer = SegmenterTrainer::new()
        .words(known_words(dictionary))
        .progress(monitor);
    trainer.train(corpus_index::Corpus::from_segments(texts)?)
}

/// The words of each of some Chinese strings.
///
/// Options: method ("entropy", which learns from the texts; "sproat", "jieba", "longest-match" or
/// "best-path"), dictionary, model (a Segmenter), and adjust, a list of rules such as "numerals".
#[pyfunction]
#[pyo3(signature = (texts, **options))]
pub fn segment<'py>(
    texts: &Bound<'py, PyAny>,
    options: Option<&Bound<'py, PyDict>>,
) -> PyResult<Vec<Vec<String>>> {
    let mut options = Options::new(texts.py(), "segment", options)?;
    let method: String = options.get("method")?.unwrap_or("entropy".into());
    let dictionary: Option<Known> = options.get("dictionary")?;
    let model: Option<Arc<termextract::Segmenter>> = options.get("model")?;
    let adjustments: Vec<Adjustment> = options.or_default("adjust")?;
    let work = options.work()?;
    let texts: Vec<PyBackedStr> = argument("texts", texts)?;
    work.run(|monitor| {
        let needed = || {
            dictionary
                .as_ref()
                .ok_or_else(|| Error::parameter("this method needs a `dictionary`"))
        };
        let tokenizer: Arc<dyn Tokenizer> = match (model, &*method) {
            (Some(model), _) => model,
            (_, "entropy") => Arc::new(train(&texts, &dictionary, monitor)?),
            (_, "sproat") => Arc::new(PairGrouper::train(corpus_index::Corpus::from_segments(
                &texts,
            )?)?),
            (_, "jieba") => Arc::new(Jieba::new()),
            (_, "longest-match") => Arc::new(needed()?.0.longest_match()),
            (_, "best-path") => Arc::new(needed()?.0.best_path()),
            _ => {
                let known = ["entropy", "sproat", "jieba", "longest-match", "best-path"];
                return Err(Error::unknown("method", &method, known));
            }
        };
        let tokenizer = Adjusted::new(tokenizer, adjustments);
        let words = |text: &PyBackedStr| {
            tokenizer
                .split(text)
                .into_iter()
                .map(String::from)
                .collect()
        };
        Ok(texts.par_iter().map(words).collect())
    })
}

/// The words of some Chinese strings that a dictionary lacks.
///
/// Options: dictionary, min_frequency, top, and min_entropy for Tung and Lee's method.
#[pyfunction]
#[pyo3(signature = (texts, **options))]
pub fn new_words<'py>(
    texts: &Bound<'py, PyAny>,
    options: Option<&Bound<'py, PyDict>>,
) -> PyResult<Table> {
    let mut options = Options::new(texts.py(), "new_words", options)?;
    let finder = set!(NewWordFinder::new(), options: min_frequency, min_entropy);
    let (dictionary, top) = (options.get("dictionary")?, options.top()?);
    let work = options.work()?;
    let texts: Vec<PyBackedStr> = argument("texts", texts)?;
    work.run(|_| {
        let finder = finder.known_words(known_words(&dictionary));
        let words = finder.find(corpus_index::Corpus::from_segments(&texts)?)?;
        Ok(Table::of(Ranked::top(words, top)))
    })
}

/// Tells how Chinese two-character words are built.
#[pyclass(frozen, module = "lexometry")]
pub struct Morphology(Arc<MorphologyModel>);

saved!(Morphology, MorphologyModel);

#[pymethods]
impl Morphology {
    /// Learns from a dictionary, and from a table or a mapping of words and their types.
    ///
    /// Options: features, learner, pronunciations, all_types.
    #[staticmethod]
    #[pyo3(signature = (dictionary, labels, **options))]
    fn train<'py>(
        dictionary: &Bound<'py, PyAny>,
        labels: &Bound<'py, PyAny>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Self> {
        let mut options = Options::new(labels.py(), "train", options)?;
        let trainer =
            set!(MorphologyTrainer::new(), options: features, learner, pronunciations, all_types);
        let work = options.work()?;
        let Known(dictionary) = argument("dictionary", dictionary)?;
        let labelled = match labels.extract::<PathBuf>() {
            Ok(path) => LabelledWords::read(&path),
            Err(_) => LabelledWords::new(argument::<Items<String, String>>("labels", labels)?.0),
        };
        let labelled = labelled.raise()?;
        Ok(Self(
            work.run(|monitor| trainer.progress(monitor).train(&dictionary, &labelled))?
                .into(),
        ))
    }

    /// The types that it knows.
    #[getter]
    fn types(&self) -> Vec<String> {
        self.0.types().into()
    }

    /// The type of each word.
    fn classify(&self, words: &Bound<PyAny>) -> PyResult<Table> {
        let work = Work::plain(words.py());
        let words: Vec<PyBackedStr> = argument("words", words)?;
        let analyses: Vec<_> = work.run(|_| self.0.classify_all(&words).into_iter().collect())?;
        Ok(Table::of(Ranked::from(analyses)))
    }
}
