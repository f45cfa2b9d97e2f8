//! Deadlines, cancelling, and a limit on hits.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::{Duration, Instant},
};

use lexometry_base::Monitor;
use lexometry_corpus_index::View;

use crate::{Error, ErrorKind, Result};

/// Bounds on finding, sorting and grouping, for queries that come from other people. Work that
/// meets its deadline or is cancelled stops within milliseconds, with [`ErrorKind::Cancelled`].
///
/// ```
/// # use std::time::Duration;
/// # use lexometry_concordance::{Key, Limits, Query};
/// # use lexometry_corpus_index::Corpus;
/// let corpus = Corpus::from_segments(["a b a c a d"])?;
/// let limits = Limits::new().timeout(Duration::from_secs(2)).max_hits(2);
/// let hits = Query::parse("a")?.find_with(&corpus, &limits)?.sort_by([Key::Right])?;
/// assert_eq!(hits.len(), 2);
/// # Ok::<(), lexometry_concordance::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Limits {
    deadline: Option<Instant>,
    progress: Option<Monitor>,
    pub(crate) max_hits: Option<usize>,
    pub(crate) count_all: bool,
}

impl Limits {
    /// No bounds.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives up at this moment.
    pub fn deadline(self, deadline: Instant) -> Self {
        Self {
            deadline: Some(deadline),
            ..self
        }
    }

    /// Gives up this long from now.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self {
            deadline: Instant::now().checked_add(timeout),
            ..self
        }
    }

    /// Reports about every millisecond, from any thread, and may cancel the work.
    pub fn progress(self, progress: impl Into<Monitor>) -> Self {
        Self {
            progress: Some(progress.into()),
            ..self
        }
    }

    /// Keeps only the first hits, and stops searching once it has them.
    pub fn max_hits(self, max_hits: usize) -> Self {
        Self {
            max_hits: Some(max_hits),
            ..self
        }
    }

    /// Goes on past [`max_hits`](Self::max_hits) to count the [total](crate::Concordance::total),
    /// without keeping the further hits.
    pub fn count_all(self, count_all: bool) -> Self {
        Self { count_all, ..self }
    }

    /// The same deadline and cancelling, for work that needs every hit.
    pub(crate) fn with_all_hits(&self) -> Self {
        Self {
            max_hits: None,
            ..self.clone()
        }
    }

    pub(crate) fn watch(&self, stage: &'static str, total: usize) -> Watch {
        Watch(Arc::new(Stage {
            limits: self.clone(),
            name: stage,
            done: AtomicUsize::new(0),
            total,
            is_cancelled: AtomicBool::new(false),
        }))
    }
}

/// Tells the threads of one stage of work when to stop.
#[derive(Clone)]
pub(crate) struct Watch(Arc<Stage>);

struct Stage {
    limits: Limits,
    name: &'static str,
    done: AtomicUsize,
    total: usize,
    /// The caller need say so only once.
    is_cancelled: AtomicBool,
}

impl Watch {
    /// Whether the work may be stopped at all.
    pub fn is_armed(&self) -> bool {
        self.0.limits.deadline.is_some() || self.0.limits.progress.is_some()
    }

    pub fn check(&self) -> Result<()> {
        let Stage {
            limits,
            name,
            done,
            total,
            is_cancelled,
        } = &*self.0;
        if limits
            .deadline
            .is_some_and(|deadline| Instant::now() >= deadline)
        {
            let message = format!("{name} ran out of time; narrow the query, or allow more time");
            return Err(Error::new(ErrorKind::Cancelled, message));
        }
        let report = |it: &Monitor| it.report(name, done.load(Relaxed).min(*total), *total);
        if is_cancelled.load(Relaxed)
            || limits
                .progress
                .as_ref()
                .is_some_and(|it| report(it).is_err())
        {
            is_cancelled.store(true, Relaxed);
            return Err(Error::new(ErrorKind::Cancelled, "the work was cancelled"));
        }
        Ok(())
    }

    /// Notes some more of the total as done, and checks.
    pub fn advance(&self, done: usize) -> Result<()> {
        self.0.done.fetch_add(done, Relaxed);
        self.check()
    }

    /// Does work that fills one of a corpus's caches and cannot be interrupted. If the search may be
    /// stopped, the work has a thread of its own, and is left to finish for the next search.
    pub fn prepare(&self, view: &View, work: fn(&View)) -> Result<()> {
        /// No cache of a smaller corpus takes more than a few milliseconds.
        const LARGE: usize = 1 << 14;
        if !self.is_armed() || view.corpus().len() < LARGE || view.is_prepared() {
            work(view);
            return Ok(());
        }
        // The channel carries nothing. It closes when the thread ends, however it does.
        let (view, (running, ended)) = (view.clone(), mpsc::channel::<()>());
        thread::Builder::new().spawn(move || {
            work(&view);
            drop(running);
        })?;
        while ended.recv_timeout(Duration::from_millis(1)) == Err(RecvTimeoutError::Timeout) {
            self.check()?;
        }
        Ok(())
    }

    pub fn pace(&self) -> Pace<'_> {
        Pace {
            watch: self,
            unchecked: 0,
        }
    }
}

/// Checks a [`Watch`] from an inner loop, after enough steps that the check costs nothing.
pub(crate) struct Pace<'a> {
    pub watch: &'a Watch,
    unchecked: usize,
}

impl Pace<'_> {
    /// Notes some steps, which the next [`step`](Self::step) takes into account.
    #[inline]
    pub fn add(&mut self, steps: usize) {
        self.unchecked += steps;
    }

    /// Notes some steps, each of a few nanoseconds.
    #[inline]
    pub fn step(&mut self, steps: usize) -> Result<()> {
        const STEPS_PER_CHECK: usize = 1 << 15;
        self.unchecked += steps;
        if self.unchecked < STEPS_PER_CHECK {
            return Ok(());
        }
        self.unchecked = 0;
        self.watch.check()
    }
}
