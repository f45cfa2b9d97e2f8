//! Terms and multi-word units.

use std::{path::PathBuf, sync::Arc};

use lexometry::{
    Result,
    base::Ranked,
    concordance::Query,
    corpus_index::{Collection, View},
    termextract::{
        self, KeywordUnits, LanguageFilter, Ranking, TemplateExtractor, TermExtractor, UnitCount,
        UnitExtractor,
    },
};
use pyo3::{exceptions::PyValueError, prelude::*, types::PyDict};

use crate::{
    corpus::{Corpus, check_language, to_view},
    errors::Raise,
    options::{Argument, Options, argument, set, unknown},
    saved::saved,
    statistics::Reference,
    table::Table,
};

const METHODS: &str = "ranker c-value frasse-1 frasse-2 templates minimum-units maximum-units";

#[pymethods]
impl Corpus {
    /// Its terms, the best first, each in its base form with its variants.
    ///
    /// Options: reference, as for `keywords`; min_frequency, min_len, max_len, top; filter, a file;
    /// pattern, in CQL; model, a TermClassifier; method ("ranker" or "c-value"; for other units
    /// "frasse-1", "frasse-2", "templates", "minimum-units" or "maximum-units").
    #[pyo3(signature = (**options))]
    fn terms<'py>(&self, py: Python<'py>, options: Option<&Bound<'py, PyDict>>) -> PyResult<Table> {
        let mut options = Options::new(py, "terms", options)?;
        let (text, top) = (self.chosen(&mut options)?, options.top()?);
        let method = options.get::<String>("method")?.unwrap_or("ranker".into());
        check_language(py, text.largest_shard())?;
        let view = || to_view(py, &text);
        match &*method {
            "ranker" => terms(options, &text, Ranking::Formula, top),
            "c-value" => terms(options, &text, Ranking::CValue, top),
            "frasse-1" => units(options, &view()?, UnitExtractor::frasse_1(), top),
            "frasse-2" => {
                let extractor = set!(UnitExtractor::new(), options: min_entropy);
                units(options, &view()?, extractor, top)
            }
            "templates" => {
                let extractor = set!(TemplateExtractor::new(), options: min_frequency);
                Ok(Table::of(Ranked::top(
                    options
                        .work()?
                        .run(|_| extractor.extract(&text.to_view()?))?,
                    top,
                )))
            }
            "minimum-units" => keyword_units(options, &view()?, |units| units.minimum, top),
            "maximum-units" => keyword_units(options, &view()?, |units| units.maximum, top),
            other => Err(unknown("method", other, METHODS)),
        }
    }
}

impl<'py> Argument<'py> for LanguageFilter {
    fn from_python(value: &Bound<'py, PyAny>) -> PyResult<Self> {
        Self::read(&value.extract::<PathBuf>()?).raise()
    }
}

/// An extractor, once it is given the reference, which takes time.
fn extractor(
    options: &mut Options,
    text: &Collection,
) -> PyResult<impl FnOnce() -> Result<TermExtractor> + Send + use<>> {
    let min_len = options.get("min_len")?.unwrap_or(1);
    let extractor = TermExtractor::new()
        .min_len(min_len)
        .max_len(min_len.max(4));
    let mut extractor = set!(extractor, options: min_frequency, max_len, filter);
    if let Some(pattern) = options.get::<String>("pattern")? {
        extractor = extractor.pattern(Query::cql(&pattern).raise()?);
    }
    let reference = Reference::new(options.get("reference")?, text)?;
    Ok(|| match reference {
        Some(Reference::List(list)) => Ok(extractor.reference(list)),
        Some(Reference::Corpus(corpus)) => extractor.reference_corpus(corpus),
        None => Ok(extractor),
    })
}

fn terms(mut options: Options, text: &Collection, ranking: Ranking, top: usize) -> PyResult<Table> {
    let extractor = extractor(&mut options, text)?;
    let model = options.get::<Arc<termextract::TermClassifier>>("model")?;
    let ranking = model.map_or(ranking, |it| Ranking::Classifier(Arc::unwrap_or_clone(it)));
    options.work()?.run(|monitor| {
        extractor()?
            .ranking(ranking)
            .top(top)
            .progress(monitor)
            .extract(text)
            .map(Table::of)
    })
}

fn units(
    mut options: Options,
    text: &View,
    extractor: UnitExtractor,
    top: usize,
) -> PyResult<Table> {
    let extractor = set!(extractor.min_frequency(2).max_len(8), options: min_frequency, min_len, max_len, filter);
    Ok(Table::of(Ranked::top(
        options.work()?.run(|_| extractor.extract(text))?,
        top,
    )))
}

fn keyword_units(
    mut options: Options,
    text: &View,
    kind: fn(KeywordUnits) -> Vec<lexometry::corpus_index::Span>,
    top: usize,
) -> PyResult<Table> {
    let (filter, min_frequency) = (options.get("filter")?, options.get("min_frequency")?);
    options.work()?.run(|_| {
        let units = filter.map_or_else(
            || KeywordUnits::find(text),
            |it| KeywordUnits::find_with(text, &it),
        )?;
        Ok(Table::of(Ranked::top(
            UnitCount::of(text, &kind(units), min_frequency.unwrap_or(1)),
            top,
        )))
    })
}

/// Ranks terms as it has learned from your own lists. Give it to `Corpus.terms` as `model`.
#[pyclass(frozen, module = "lexometry")]
pub struct TermClassifier(Arc<termextract::TermClassifier>);

saved!(TermClassifier, termextract::TermClassifier);

#[pymethods]
impl TermClassifier {
    /// Learns from pairs of a corpus and the list of its terms.
    ///
    /// Options: reference, min_frequency, min_len, max_len, filter, pattern.
    #[staticmethod]
    #[pyo3(signature = (examples, **options))]
    fn train<'py>(
        examples: &Bound<'py, PyAny>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Self> {
        let mut options = Options::new(examples.py(), "train", options)?;
        let mut texts = Vec::new();
        for (corpus, terms) in argument::<Vec<(Bound<PyAny>, Vec<String>)>>("examples", examples)? {
            texts.push((corpus.cast::<Corpus>()?.get().view(examples.py())?, terms));
        }
        let (first, _) = texts
            .first()
            .ok_or_else(|| PyValueError::new_err("there are no examples"))?;
        let extractor = extractor(&mut options, &first.into())?;
        let train =
            |monitor| termextract::TermClassifier::train(&extractor()?.progress(monitor), texts);
        Ok(Self(options.work()?.run(train)?.into()))
    }
}
