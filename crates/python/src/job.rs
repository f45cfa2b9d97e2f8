//! A statistic whose steps `lexometry.dask` takes apart: workers count, and the client scores.

use lexometry::{
    Result,
    corpus_index::{Collection, Counts, Request, Statistic, Totals},
};
use pyo3::{IntoPyObjectExt, prelude::*, pybacked::PyBackedBytes};

use crate::{errors::carried, options::Options, table::Table, work::Work};

/// What is wanted of a statistic.
pub enum Step<'a> {
    Count(&'a Collection, usize, Request),
    Score(Totals<'a>),
    /// Both, in this process.
    Run(&'a Collection),
}

/// What a step gives.
#[derive(IntoPyObject)]
pub enum Outcome {
    Counts(Vec<u8>),
    Number(u64),
    Table(Table),
}

impl From<u64> for Outcome {
    fn from(number: u64) -> Self {
        Self::Number(number)
    }
}

impl From<Table> for Outcome {
    fn from(table: Table) -> Self {
        Self::Table(table)
    }
}

impl Step<'_> {
    /// Takes the step. `finish` makes what Python sees of the statistic's result.
    pub fn of<S: Statistic, T: Into<Outcome>>(
        self,
        statistic: &S,
        finish: impl FnOnce(S::Output) -> T,
    ) -> Result<Outcome> {
        Ok(match self {
            Self::Count(text, shard, request) => {
                Outcome::Counts(statistic.count_shard(text, shard, &request)?.to_bytes()?)
            }
            Self::Score(mut totals) => finish(statistic.score(&mut totals)?).into(),
            Self::Run(text) => finish(statistic.run(text)?).into(),
        })
    }
}

type Steps = dyn Fn(Step) -> Result<Outcome> + Send + Sync;

/// A statistic of one text. The same call makes the same job in any process.
#[pyclass(frozen, name = "_Job", module = "lexometry._native")]
pub struct Job {
    text: Collection,
    take: Box<Steps>,
}

impl Job {
    /// The job, once the options are found to be in order.
    pub fn checked(
        options: Options,
        text: Collection,
        take: impl Fn(Step) -> Result<Outcome> + Send + Sync + 'static,
    ) -> PyResult<Py<PyAny>> {
        let (py, take) = (options.py(), Box::new(take));
        options.work()?;
        Self { text, take }.into_py_any(py)
    }

    /// The job if the options want it, and otherwise its result.
    pub fn or_result(
        mut options: Options,
        text: Collection,
        take: impl Fn(Step) -> Result<Outcome> + Send + Sync + 'static,
    ) -> PyResult<Py<PyAny>> {
        if options.wants_job()? {
            return Self::checked(options, text, take);
        }
        let py = options.py();
        options
            .work()?
            .run(|_| take(Step::Run(&text)))?
            .into_py_any(py)
    }
}

#[pymethods]
impl Job {
    /// The number of shards.
    #[getter]
    fn shards(&self) -> usize {
        self.text.shards().len()
    }

    /// One shard's counts for a request.
    fn count(&self, py: Python, shard: usize, request: &[u8]) -> PyResult<Outcome> {
        let step = || {
            Ok(Step::Count(
                &self.text,
                shard,
                Request::from_bytes(request)?,
            ))
        };
        Work::task(py).run(|_| step().and_then(&self.take))
    }

    /// The result. `gather` gives the merged counts of all the shards for a request.
    fn score(&self, py: Python, gather: Py<PyAny>) -> PyResult<Outcome> {
        // Staying on the calling thread lets Ctrl-C interrupt `gather`.
        Work::plain(py).quick_if(true).run(|_| {
            let totals = Totals::new(&self.text, |request| {
                let request = request.to_bytes()?;
                let call = |py: Python| Ok(gather.bind(py).call1((request,))?.extract()?);
                let counts: PyBackedBytes = Python::attach(call).map_err(carried)?;
                Counts::from_bytes(&counts)
            });
            (self.take)(Step::Score(totals))
        })
    }
}

/// The sum of some counts.
#[pyfunction]
pub fn _merge(py: Python, counts: Vec<PyBackedBytes>) -> PyResult<Vec<u8>> {
    let add = |sum: Counts, bytes: &PyBackedBytes| sum.merge(Counts::from_bytes(bytes)?);
    Work::task(py).run(|_| counts.iter().try_fold(Counts::default(), add)?.to_bytes())
}
