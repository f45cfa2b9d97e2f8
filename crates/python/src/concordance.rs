//! Queries and their lines.

use std::{ops::Range, sync::Arc};

use lexometry::{
    Result,
    association::{Flaw, GoodExamples},
    base::{Align, Cell, Monitor, Tabular, row},
    concordance::{self, AttributeOrder, Context, Fuzzy, Limits, Line, Query},
    corpus_index::{Collection, View},
};
use pyo3::{IntoPyObjectExt, exceptions::PyValueError, prelude::*, types::PyDict};

use crate::{
    bitext::Bitext,
    corpus::{Corpus, FEW_TOKENS},
    errors::Raise,
    interop,
    job::Job,
    options::{Argument, Items, Options, set},
    table::{Copied, Rows, Table},
};

/// A plain query with a word this rare is quick.
const RARE: usize = 20_000;

/// The query that the option `cql` makes of a text.
pub fn query(text: &str, options: &mut Options) -> PyResult<Query> {
    if options.or_default("cql")? {
        Query::cql(text)
    } else {
        Query::parse(text)
    }
    .raise()
}

/// The same, with the options of a fuzzy search.
fn any_query(text: &str, options: &mut Options) -> PyResult<Query> {
    let distance: Option<u16> = options.get("fuzzy")?;
    let fuzzy = set!(Fuzzy::new(distance.unwrap_or(0)), options: by_tokens);
    let weights = options.get::<Vec<u16>>("weights")?.unwrap_or(vec![1; 3]);
    let &[insertion, deletion, replacement] = &weights[..] else {
        return Err(PyValueError::new_err("`weights` takes three numbers"));
    };
    let fuzzy = fuzzy
        .insertion(insertion)
        .deletion(deletion)
        .replacement(replacement);
    match (distance, options.or_default("cql")?) {
        (Some(_), true) => return Err(PyValueError::new_err("a CQL query cannot be fuzzy")),
        (Some(_), false) => Query::fuzzy(text, fuzzy),
        (None, true) => Query::cql(text),
        (None, false) => Query::parse(text),
    }
    .raise()
}

/// Whether a search is sure to end before anyone could want to stop it.
fn is_quick(query: &str, text: &Collection) -> bool {
    let is_plain = query.chars().all(|c| c.is_alphanumeric() || c == ' ');
    let is_rare = |word| text.frequency(word) < RARE;
    let is_indexed = text.as_view().is_some_and(View::has_index);
    text.len() < FEW_TOKENS || is_plain && is_indexed && query.split(' ').any(is_rare)
}

#[pymethods]
impl Corpus {
    /// How often a query matches. Options: cql, fuzzy, by_tokens, weights.
    #[pyo3(signature = (query, **options))]
    fn count<'py>(
        &self,
        py: Python<'py>,
        query: &str,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Py<PyAny>> {
        let mut options = Options::new(py, "count", options)?;
        let (text, parsed) = (self.chosen(&mut options)?, any_query(query, &mut options)?);
        if options.wants_job()? {
            return Job::checked(options, text, move |step| step.of(&parsed, |count| count));
        }
        let hits = options
            .work()?
            .quick_if(is_quick(query, &text))
            .run(|monitor| {
                parsed.find_with(
                    &text,
                    &Limits::new().progress(monitor).max_hits(0).count_all(true),
                )
            })?;
        hits.total().unwrap_or_default().into_py_any(py)
    }

    /// Each hit of a query in its context.
    ///
    /// A plain query has words, with ? and * as wildcards or gaps. Options: cql; fuzzy, by_tokens,
    /// weights; sort, such as "right" or ["-1", "match:lemma"]; context (a number of tokens,
    /// "sentence" or "segment") or width; near, not_near, window; first, sample, seed, top;
    /// good_examples, example_weights. With group_by or by_attribute, the hits are counted instead.
    #[pyo3(signature = (query, **options))]
    fn kwic<'py>(
        &self,
        py: Python<'py>,
        query: &str,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Py<PyAny>> {
        let mut options = Options::new(py, "kwic", options)?;
        kwic(self.chosen(&mut options)?, None, query, options)
    }
}

#[pymethods]
impl Bitext {
    /// Like `Corpus.kwic` on the source, with a column `translation`.
    #[pyo3(signature = (query, **options))]
    fn kwic<'py>(
        &self,
        py: Python<'py>,
        query: &str,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Py<PyAny>> {
        let mut options = Options::new(py, "kwic", options)?;
        let source = Corpus::from(self.bitext.source().clone()).chosen(&mut options)?;
        kwic(source, Some(self.bitext.target().clone()), query, options)
    }
}

fn kwic(
    text: Collection,
    translation: Option<View>,
    query: &str,
    mut options: Options,
) -> PyResult<Py<PyAny>> {
    let py = options.py();
    let parsed = set!(any_query(query, &mut options)?, options: first);
    let (filters, layout) = (Filters::new(&mut options)?, Layout::new(&mut options)?);
    let needs_all = !filters.is_empty() || !layout.is_as_found();
    let is_quick = is_quick(query, &text) && filters.is_empty() && layout.ranker.is_none();
    let (outcome, hint) = options.work()?.quick_if(is_quick).run(|monitor| {
        let limits = Limits::new().progress(monitor.clone());
        let limits = if needs_all {
            limits
        } else {
            limits.max_hits(layout.top).count_all(true)
        };
        let hits = parsed.find_with(&text, &limits)?;
        let hint = (hits.total() == Some(0)).then(|| parsed.hint(&text));
        let hits = translation
            .into_iter()
            .try_fold(hits, |it, other| it.translated_by(other))?;
        Ok((layout.apply(filters.apply(hits)?, monitor)?, hint.flatten()))
    })?;
    if let Some(hint) = hint {
        crate::note(py, format_args!("{hint}"))?;
    }
    match outcome {
        Outcome::Counts(table) => table.into_py_any(py),
        Outcome::Lines(lines) => Ok(Table::new(lines.clone())
            .extend(py, Concordance(lines))?
            .into_any()),
    }
}

/// The options that choose among the hits.
struct Filters {
    near: Vec<String>,
    not_near: Vec<String>,
    window: usize,
    sample: Option<usize>,
    seed: u64,
}

impl Filters {
    fn new(options: &mut Options) -> PyResult<Self> {
        Ok(Self {
            near: options.or_default("near")?,
            not_near: options.or_default("not_near")?,
            window: options.get("window")?.unwrap_or(5),
            sample: options.get("sample")?,
            seed: options.or_default("seed")?,
        })
    }

    fn is_empty(&self) -> bool {
        self.near.is_empty() && self.not_near.is_empty() && self.sample.is_none()
    }

    fn apply(&self, mut hits: concordance::Concordance) -> Result<concordance::Concordance> {
        for other in &self.near {
            hits = hits.near(&Query::parse(other)?, self.window)?;
        }
        for other in &self.not_near {
            hits = hits.not_near(&Query::parse(other)?, self.window)?;
        }
        Ok(self
            .sample
            .into_iter()
            .fold(hits, |it, size| it.sample(size, self.seed)))
    }
}

/// The options that order the hits or count them.
struct Layout {
    sort: Vec<String>,
    group_by: Vec<String>,
    by_attribute: Option<String>,
    ranker: Option<GoodExamples>,
    context: Context,
    top: usize,
}

enum Outcome {
    Lines(Lines),
    Counts(Table),
}

impl Layout {
    fn new(options: &mut Options) -> PyResult<Self> {
        let mut keys = |name| -> PyResult<Vec<String>> {
            let given: Vec<Bound<PyAny>> = options.or_default(name)?;
            let texts = Vec::from_iter(given.iter().map(ToString::to_string));
            Ok(texts
                .iter()
                .flat_map(|it| it.split(','))
                .map(String::from)
                .collect())
        };
        let (sort, group_by) = (keys("sort")?, keys("group_by")?);
        let weights = options
            .get::<Items<Flaw, f64>>("example_weights")?
            .into_iter()
            .flat_map(|it| it.0);
        let ranker = weights.fold(GoodExamples::new(), |it, (flaw, weight)| {
            it.weight(flaw, weight)
        });
        let width = options.get("width")?.map(Context::Width);
        Ok(Self {
            sort,
            group_by,
            by_attribute: options.get("by_attribute")?,
            ranker: options
                .or_default::<bool>("good_examples")?
                .then_some(ranker),
            context: options.get("context")?.or(width).unwrap_or_default(),
            top: options.top()?,
        })
    }

    fn is_as_found(&self) -> bool {
        self.sort.is_empty()
            && self.group_by.is_empty()
            && self.by_attribute.is_none()
            && self.ranker.is_none()
    }

    fn apply(self, hits: concordance::Concordance, monitor: Monitor) -> Result<Outcome> {
        let keys = |names: &[String]| {
            names
                .iter()
                .map(|name| hits.key(name))
                .collect::<Result<Vec<_>>>()
        };
        let counts = |mut rows: Copied, total| {
            rows.total = total;
            Ok(Outcome::Counts(Table::new(rows)))
        };
        if let Some(name) = &self.by_attribute {
            let order = match self.sort.first() {
                Some(column) if column == name => AttributeOrder::Value,
                column => column.map_or(Ok(AttributeOrder::default()), |it| it.parse())?,
            };
            let table = hits.sorted_frequencies_by_attribute(name, order)?;
            let columns = [name, "frequency", "tokens", "per_million"];
            return counts(
                Copied::new(&columns, table.table_rows().take(self.top)),
                table.len(),
            );
        }
        if !self.group_by.is_empty() {
            let table = hits.frequencies(keys(&self.group_by)?)?;
            let rows = table.iter().take(self.top).map(|group| {
                Vec::from_iter(
                    group
                        .values
                        .iter()
                        .map(Cell::from)
                        .chain(row![group.frequency]),
                )
            });
            return counts(
                Copied::new(&[&self.group_by[..], &["frequency".into()]].concat(), rows),
                table.len(),
            );
        }
        let order = keys(&self.sort)?;
        let hits = match self.ranker {
            Some(ranker) => ranker.top(self.top).progress(monitor).rank(hits)?,
            None => hits.sort_by(order)?.context(self.context),
        };
        Ok(Outcome::Lines(Lines {
            len: hits.len().min(self.top),
            hits: hits.into(),
            are_places: false,
        }))
    }
}

impl<'py> Argument<'py> for Context {
    fn from_python(value: &Bound<'py, PyAny>) -> PyResult<Self> {
        Ok(match value.extract::<&str>() {
            Ok("sentence") => Self::Sentence,
            Ok("segment") => Self::Segment,
            _ => Self::Tokens(value.extract()?),
        })
    }
}

/// The first lines of a concordance: their text, or else their places.
#[derive(Clone)]
struct Lines {
    hits: Arc<concordance::Concordance>,
    len: usize,
    are_places: bool,
}

impl Lines {
    fn cells<'a>(line: &Line<'a>, is_fuzzy: bool, cells: &mut Vec<Cell<'a>>) {
        let left = Cell::Text(line.left().into(), Align::Right);
        cells.extend(row![line.document(), left, line.keyword(), line.right()]);
        cells.extend(is_fuzzy.then(|| line.hit.distance.into()));
        cells.extend(line.translation().map(Cell::from));
        cells.extend(line.captures().map(|(_, text)| Cell::from(text)));
    }

    fn place<'a>(line: &Line<'a>, cells: &mut Vec<Cell<'a>>) {
        let place = line.location();
        let (start, end) = place.characters.map(|it| (it.start, it.end)).unzip();
        cells.extend(row![line.document(), place.file, place.line, start, end]);
    }
}

impl Rows for Lines {
    fn columns(&self) -> Vec<String> {
        if self.are_places {
            return ["document", "file", "line", "start", "end"]
                .map(String::from)
                .into();
        }
        let own = self.hits.columns();
        // A label may be called `left`, like a column.
        let suffix = |label: &str| if own.contains(&label) { "_label" } else { "" };
        let labels = self
            .hits
            .labels()
            .iter()
            .map(|label| format!("{label}{}", suffix(label)));
        own.iter()
            .copied()
            .map(String::from)
            .chain(labels)
            .collect()
    }

    fn len(&self) -> usize {
        self.len
    }

    fn total(&self) -> usize {
        self.hits.total().unwrap_or(self.len)
    }

    fn visit(&self, rows: Range<usize>, visit: &mut dyn FnMut(&[Cell])) {
        let (is_fuzzy, mut cells) = (self.hits.columns().contains(&"distance"), Vec::new());
        for line in self.hits.lines().skip(rows.start).take(rows.len()) {
            cells.clear();
            match self.are_places {
                true => Self::place(&line, &mut cells),
                false => Self::cells(&line, is_fuzzy, &mut cells),
            }
            visit(&cells);
        }
    }

    fn has_random_access(&self) -> bool {
        true
    }
}

/// The hits of a query, each in its context. A label of the query is a further column.
#[pyclass(frozen, extends = Table, module = "lexometry")]
pub struct Concordance(Lines);

#[pymethods]
impl Concordance {
    /// Where each hit stands: its document, file and line, and its characters if offsets were kept.
    fn locations(&self) -> Table {
        Table::new(Lines {
            are_places: true,
            ..self.0.clone()
        })
    }

    /// Each hit as a `Span` of the `Doc`s that `Corpus.from_spacy` was given: a sequence, or a
    /// mapping if they were given names.
    fn to_spacy<'py>(&self, docs: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        interop(docs.py(), "spacy_spans")?.call1((self.locations(), docs))
    }
}
