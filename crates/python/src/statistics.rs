//! Collocates, n-grams, keywords, sketches, trends and word classes.

use std::path::PathBuf;

use lexometry::{
    Error,
    association::{
        CollocateList, Collocates, Dispersion, FrequencyList, Keyword, Keywords, Measure, Ngrams,
        Pairs, Parts, Period, SketchGrammar, Sketcher, StopWords, Timeline, Trends,
    },
    base::{Ranked, Record, row},
    clustering::{Contexts, Linkage, Method, WordClusterer},
    concordance::Limits,
    corpus_index::{Collection, Encoding, Source, Window},
};
use pyo3::{
    IntoPyObjectExt,
    prelude::*,
    types::{PyBool, PyDict},
};

use crate::{
    concordance::query as parse_query,
    corpus::{Conditions, Corpus, FEW_TOKENS},
    errors::Raise,
    interop,
    job::Job,
    options::{Items, Options, argument, set, unknown},
    table::{Copied, Table},
    work::Work,
};

/// The options that every finder of scored words has.
macro_rules! scored {
    ($finder:expr, $options:ident, $text:expr) => {{
        let mut finder = $finder.stop_words(stop_words(&mut $options, &$text)?);
        if let Some(measure) = $options.get::<Measure>("measure")? {
            finder = finder.measure(measure);
        }
        set!(finder.min_frequency(2), $options: min_frequency, keep_punctuation, top)
    }};
}

/// `stop_words` is a list of words or a file of them; `no_stop_words` takes the language's.
fn stop_words(options: &mut Options, text: &Collection) -> PyResult<StopWords> {
    let given = options.get::<Bound<PyAny>>("stop_words")?;
    match (options.or_default("no_stop_words")?, given) {
        (_, Some(value)) if !value.is_instance_of::<PyBool>() => match value.extract::<PathBuf>() {
            Ok(path) => StopWords::read(&path).raise(),
            Err(_) => Ok(argument::<Vec<String>>("stop_words", &value)?
                .into_iter()
                .collect()),
        },
        (_, Some(flag)) if flag.is_truthy()? => Ok(text.stop_words()),
        (true, _) => Ok(text.stop_words()),
        (false, _) => Ok(StopWords::default()),
    }
}

/// General language, to compare a text with.
pub enum Reference {
    Corpus(Collection),
    List(FrequencyList),
}

impl Reference {
    /// What the argument `reference` means for a text.
    pub fn new(argument_given: Option<Bound<PyAny>>, text: &Collection) -> PyResult<Option<Self>> {
        let Some(mut value) = argument_given else {
            return Ok(None);
        };
        if let Ok(corpus) = value.cast::<Corpus>() {
            return Ok(Some(Self::Corpus(corpus.get().text.clone())));
        }
        if value.extract::<&str>().is_ok_and(|name| name == "wordfreq") {
            let language = text.largest_shard().language();
            value = interop(value.py(), "general_frequencies")?.call1((language.tag(),))?;
        }
        Ok(Some(Self::List(match value.extract::<PathBuf>() {
            Ok(path) => value.py().detach(|| FrequencyList::read(&path)).raise()?,
            Err(_) => argument::<Items<String, u64>>("reference", &value)?
                .0
                .into_iter()
                .collect(),
        })))
    }
}

#[pymethods]
impl Corpus {
    /// The words that keep company with a query's hits.
    ///
    /// Options: cql, around (a label of the query); window, left, right; tags; positions=True for a
    /// column for each place; measure, min_frequency, keep_punctuation, no_stop_words, stop_words,
    /// top.
    #[pyo3(signature = (query, **options))]
    fn collocates<'py>(
        &self,
        py: Python<'py>,
        query: &str,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Py<PyAny>> {
        let mut options = Options::new(py, "collocates", options)?;
        let (text, query) = (
            self.chosen(&mut options)?,
            parse_query(query, &mut options)?,
        );
        let both = options.get("window")?.unwrap_or(5);
        let window = Window {
            left: options.get("left")?.unwrap_or(both),
            right: options.get("right")?.unwrap_or(both),
        };
        let mut finder = scored!(Collocates::new(), options, text).window(window);
        if let Some(tags) = options.get::<Vec<String>>("tags")? {
            finder = finder.tags("pos", tags);
        }
        let (label, has_positions) = (
            options.get::<String>("around")?,
            options.or_default("positions")?,
        );
        let table = move |collocates: CollocateList| match has_positions {
            true => Table::new(Copied::of(&collocates.with_positions())),
            false => Table::of(collocates),
        };
        if options.wants_job()? {
            return Job::checked(options, text, move |step| {
                step.of(&finder.around(&query, label.as_deref()), table)
            });
        }
        let work = options.work()?.quick_if(text.len() < FEW_TOKENS);
        work.run(|monitor| {
            let hits = query.find_with(&text, &Limits::new().progress(monitor))?;
            let hits = label.iter().try_fold(hits, |it, label| it.focus(label))?;
            finder.of(&text, &hits).map(table)
        })?
        .into_py_any(py)
    }

    /// Repeated phrases with their cohesion; with `max_len=1`, a frequency list.
    ///
    /// Options: min_len, max_len, maximal; window, for pairs of words that far apart instead;
    /// measure, min_frequency, keep_punctuation, no_stop_words, stop_words, top.
    #[pyo3(signature = (**options))]
    fn ngrams<'py>(
        &self,
        py: Python<'py>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Py<PyAny>> {
        let mut options = Options::new(py, "ngrams", options)?;
        let (text, wants_job) = (self.chosen(&mut options)?, options.wants_job()?);
        if let Some(window) = options.get("window")? {
            let finder = scored!(Pairs::new(), options, text).window(window);
            return options
                .work()?
                .run(|monitor| finder.progress(monitor).find(&text).map(Table::of))?
                .into_py_any(py);
        }
        let max_len = options.get("max_len")?;
        // Single words have no cohesion to rank by.
        let finder = if max_len == Some(1) {
            Ngrams::new().measure(Measure::Frequency)
        } else {
            Ngrams::new()
        };
        let finder = set!(scored!(finder, options, text), options: min_len, maximal);
        let finder = max_len.into_iter().fold(finder, Ngrams::max_len);
        if wants_job {
            return Job::checked(options, text, move |step| step.of(&finder, Table::of));
        }
        let work = options.work()?.quick_if(text.len() < FEW_TOKENS);
        work.run(|monitor| finder.progress(monitor).find(&text).map(Table::of))?
            .into_py_any(py)
    }

    /// The words that set it apart from a reference, or a part of a corpus from the rest.
    ///
    /// `reference` is a Corpus, a frequency list's file, a mapping of words to counts, or
    /// "wordfreq". Further options: against, conditions like those of `where`; min_documents;
    /// dispersion=True; measure, min_frequency, keep_punctuation, no_stop_words, stop_words, top.
    #[pyo3(signature = (reference = None, **options))]
    fn keywords<'py>(
        &self,
        py: Python<'py>,
        reference: Option<Bound<'py, PyAny>>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Py<PyAny>> {
        let mut options = Options::new(py, "keywords", options)?;
        let text = self.chosen(&mut options)?;
        let reference = Reference::new(reference, &text)?;
        let finder = set!(scored!(Keywords::new(), options, text), options: min_documents);
        let against = options
            .get::<Conditions>("against")?
            .map_or(Vec::new(), |it| it.0);
        let reference = match reference {
            Some(reference) => reference,
            None => {
                let conditions = against.iter().filter(|&it| it != "rest");
                let rest = py.detach(|| text.complement().subcorpus(conditions));
                Reference::Corpus(rest.raise()?)
            }
        };
        let spread_in = options
            .or_default::<bool>("dispersion")?
            .then(|| text.clone());
        let table = move |keywords| match &spread_in {
            Some(text) => with_dispersion(&keywords, text),
            None => Table::of(keywords),
        };
        Job::or_result(options, text, move |step| match &reference {
            Reference::List(list) => step.of(&finder.against_list(list), &table),
            Reference::Corpus(other) => step.of(&finder.against(other), &table),
        })
    }

    /// A lemma's collocates by grammatical relation. The corpus needs dependencies or tags.
    ///
    /// Options: pos, min_frequency, per_relation, top; grammar, a file of queries; from_tags=True;
    /// versus, another lemma to set beside it; similar=True for the words that keep the same company.
    #[pyo3(signature = (lemma, **options))]
    fn sketch<'py>(
        &self,
        py: Python<'py>,
        lemma: &str,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Table> {
        let mut options = Options::new(py, "sketch", options)?;
        let sketcher = Sketcher::new(self.chosen(&mut options)?)
            .min_frequency(2)
            .keep_pronouns(true)
            .keep_distant(true);
        let mut sketcher =
            set!(sketcher.per_relation(usize::MAX), options: min_frequency, per_relation, top);
        if let Some(tag) = options.get::<String>("pos")? {
            sketcher = sketcher.pos(&tag);
        }
        let grammar = match (
            options.get::<PathBuf>("grammar")?,
            options.or_default::<bool>("from_tags")?,
        ) {
            (Some(path), _) => Some(
                Source::path(path)
                    .decode(Encoding::default())
                    .and_then(|it| SketchGrammar::parse(&it))
                    .raise()?,
            ),
            (None, from_tags) => from_tags.then(SketchGrammar::universal),
        };
        let (other, is_similar) = (
            options.get::<String>("versus")?,
            options.or_default("similar")?,
        );
        options.work()?.run(|monitor| {
            let sketcher = grammar
                .into_iter()
                .fold(sketcher.progress(monitor), Sketcher::grammar);
            match (other, is_similar) {
                (Some(_), true) => Err(Error::parameter("give `versus` or `similar`, not both")),
                (Some(other), false) => sketcher.difference(lemma, &other).map(Table::of),
                (None, true) => sketcher.similar(lemma).map(Table::of),
                (None, false) => sketcher.sketch(lemma).map(Table::of),
            }
        })
    }

    /// The words that rise or fall most over an attribute that holds a number or a date.
    ///
    /// With `query` (and `cql`), that query's rate in each period instead. Further options: period,
    /// min_frequency, relative, keep_punctuation, no_stop_words, stop_words, top.
    #[pyo3(signature = (by, **options))]
    fn trends<'py>(
        &self,
        py: Python<'py>,
        by: &str,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Py<PyAny>> {
        let mut options = Options::new(py, "trends", options)?;
        let (text, top) = (self.chosen(&mut options)?, options.top()?);
        let finder = Trends::new()
            .min_frequency(5)
            .top(top)
            .stop_words(stop_words(&mut options, &text)?);
        let finder = set!(finder, options: min_frequency, relative, keep_punctuation);
        let period: Option<Period> = options.get("period")?;
        let query = options
            .get::<String>("query")?
            .map(|it| parse_query(&it, &mut options))
            .transpose()?;
        options.get::<bool>("cql")?;
        let timeline = Work::plain(py).run(|_| match period {
            Some(period) => Timeline::by(&text, by, period),
            None => Timeline::new(&text, by),
        })?;
        if let tokens @ 1.. = timeline.undated_tokens() {
            let note = format_args!("left out: {tokens} tokens whose `{by}` gives no period");
            crate::note(py, note)?;
        }
        if options.wants_job()? && query.is_none() {
            let text = timeline.text().clone();
            return Job::checked(options, text, move |step| {
                step.of(&finder.over(&timeline), Table::of)
            });
        }
        options
            .work()?
            .run(|monitor| match query {
                Some(query) => {
                    let hits = query.find_with(&text, &Limits::new().progress(monitor))?;
                    Ok(Table::of(Ranked::top(timeline.rates(&hits)?.rows, top)))
                }
                None => finder.progress(monitor).find(&timeline).map(Table::of),
            })?
            .into_py_any(py)
    }

    /// Each word with its class, among so many classes of words that occur in like contexts.
    ///
    /// Options: method ("brown", "kmeans", "lbg" or "hierarchy"), min_frequency, spelling,
    /// neighbours, weighting, linkage, seed, top, and summary=True for a row for each class.
    #[pyo3(signature = (classes, **options))]
    fn word_classes<'py>(
        &self,
        py: Python<'py>,
        classes: usize,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Table> {
        let mut options = Options::new(py, "word_classes", options)?;
        let (text, top) = (self.chosen(&mut options)?, options.top()?);
        let linkage = options.get("linkage")?.unwrap_or(Linkage::Ward);
        let method = match options.get::<String>("method")?.as_deref() {
            None | Some("brown") => Method::Brown,
            Some("kmeans") => Method::KMeans,
            Some("lbg") => Method::Lbg,
            Some("hierarchy") => Method::Hierarchy(linkage),
            Some(other) => return Err(unknown("method", other, "brown kmeans lbg hierarchy")),
        };
        let contexts = set!(Contexts::new(), options: neighbours, weighting);
        let clusterer = WordClusterer::new(classes)
            .method(method)
            .contexts(contexts);
        let clusterer = set!(clusterer, options: min_frequency, spelling, seed);
        let is_summary = options.or_default("summary")?;
        let classes = options
            .work()?
            .run(|monitor| clusterer.progress(monitor).cluster(&text))?;
        Ok(if is_summary {
            Table::of(Ranked::top(classes.summaries(), top))
        } else {
            Table::first(classes, top)
        })
    }
}

fn with_dispersion(keywords: &Ranked<Keyword>, text: &Collection) -> Table {
    let parts = Parts::documents(text);
    let rows = keywords.iter().map(|keyword| {
        let spread = parts.of_phrase([&keyword.word]);
        [
            keyword.cells().as_ref(),
            &row![spread.range, spread.juilland_d, spread.gries_dp],
        ]
        .concat()
    });
    let mut rows = Copied::new(&[Keyword::COLUMNS, Dispersion::COLUMNS].concat(), rows);
    rows.total = keywords.total;
    Table::new(rows)
}
