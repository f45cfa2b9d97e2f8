//! Aligning words and phrases.

use std::{path::PathBuf, sync::Arc};

use lexometry::{
    alignment::{self, PhraseExtractor, WordAligner, WordAlignment, WordPairs},
    base::{Cell, Monitor, Tabular, row},
    corpus_index,
};
use pyo3::{prelude::*, types::PyDict};

use crate::{
    bitext::Bitext,
    dictionary::Known,
    encoder::AnyEncoder,
    options::{Options, set},
    saved::{saved, write_file},
    table::{First, Table},
    work::Work,
};

#[pymethods]
impl Bitext {
    /// Links the words of each pair.
    ///
    /// Options: method ("hmm", "ibm1" or "gale-church"), symmetrize, min_probability, dictionary,
    /// encoder, memory in megabytes, and model, a WordModel to apply in place of training one.
    #[pyo3(signature = (**options))]
    fn align_words<'py>(
        &self,
        py: Python<'py>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Py<WordLinks>> {
        let mut options = Options::new(py, "align_words", options)?;
        let mut aligner = set!(WordAligner::new(), options: method);
        if let Some(megabytes) = options.get::<usize>("memory")? {
            aligner = aligner.memory_budget(megabytes.saturating_mul(1_000_000));
        }
        let dictionary: Option<Known> = options.get("dictionary")?;
        let given: Option<Arc<alignment::WordModel>> = options.get("model")?;
        let encoder: Option<AnyEncoder> = options.get("encoder")?;
        let (how, min_probability) = (options.get("symmetrize")?, options.get("min_probability")?);
        let links = options.work()?.run(|monitor| {
            if let Some(known) = dictionary {
                aligner = aligner.dictionary(known.word_pairs(self.bitext.sides())?);
            }
            let model = match given {
                Some(model) => Arc::unwrap_or_clone(model),
                None => aligner.progress(monitor.clone()).train(&self.bitext)?,
            };
            let model = how
                .into_iter()
                .fold(model, alignment::WordModel::symmetrization);
            let model = min_probability
                .into_iter()
                .fold(model, alignment::WordModel::min_probability);
            let model = model.progress(monitor);
            let links = match encoder {
                Some(encoder) => model.clone().encoder(encoder).align(&self.bitext),
                None => model.align(&self.bitext),
            }?;
            let model = model.progress(Monitor::default()).into();
            Ok(Links {
                bitext: self.bitext.clone(),
                links,
                model,
            })
        })?;
        let links = Arc::new(links);
        Table::new(First(links.clone(), usize::MAX)).extend(py, WordLinks(links))
    }
}

/// What `Bitext.align_words` has learned, to apply to other pairs.
#[pyclass(frozen, module = "lexometry")]
pub struct WordModel(Arc<alignment::WordModel>);

saved!(WordModel, alignment::WordModel);

struct Links {
    bitext: corpus_index::Bitext,
    links: WordAlignment,
    model: Arc<alignment::WordModel>,
}

impl Tabular for Links {
    fn columns(&self) -> Vec<&str> {
        vec![
            "pair",
            "source_index",
            "target_index",
            "source",
            "target",
            "probability",
        ]
    }

    fn table_rows(&self) -> impl Iterator<Item = impl AsRef<[Cell<'_>]>> {
        let [sources, targets] = self.bitext.sides().each_ref().map(|side| side.corpus());
        let pairs = self.links.iter().zip(self.bitext.pairs()).enumerate();
        pairs.flat_map(move |(pair, (links, (source, target)))| {
            links.iter().map(move |link| {
                let words = (
                    sources.word(source.start + link.source),
                    targets.word(target.start + link.target),
                );
                row![
                    pair,
                    link.source,
                    link.target,
                    words.0,
                    words.1,
                    link.probability
                ]
            })
        })
    }

    fn total_rows(&self) -> usize {
        self.links.iter().map(<[_]>::len).sum()
    }
}

/// The links between the words of a bitext, with a row for each. Pairs and words count from zero.
#[pyclass(frozen, extends = Table, module = "lexometry")]
pub struct WordLinks(Arc<Links>);

#[pymethods]
impl WordLinks {
    /// The model that made them.
    #[getter]
    fn model(&self) -> WordModel {
        WordModel(self.0.model.clone())
    }

    /// For each pair, the places of its linked words.
    fn by_pair(&self) -> Vec<Vec<(u32, u32)>> {
        let places =
            |links: &[alignment::Link]| links.iter().map(|it| (it.source, it.target)).collect();
        self.0.links.iter().map(places).collect()
    }

    /// How often each two words are linked.
    fn word_pairs(&self, py: Python) -> PyResult<Table> {
        Work::plain(py).run(|_| WordPairs::from_links(&self.0.bitext, &self.0.links).map(Table::of))
    }

    /// The phrases that translate each other. Options: min_len, max_len, min_frequency, top.
    #[pyo3(signature = (**options))]
    fn phrases<'py>(
        &self,
        py: Python<'py>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Table> {
        let mut options = Options::new(py, "phrases", options)?;
        let extractor = set!(PhraseExtractor::new(), options: min_len, max_len, min_frequency);
        let top = options.top()?;
        let extract = |monitor| {
            extractor
                .progress(monitor)
                .extract(&self.0.bitext, &self.0.links)
        };
        Ok(Table::first(options.work()?.run(extract)?, top))
    }

    /// Writes a line of `i-j` links for each pair.
    fn write_pharaoh(&self, py: Python, path: PathBuf) -> PyResult<()> {
        write_file(py, &path, |out| self.0.links.write_pharaoh(out))
    }
}
