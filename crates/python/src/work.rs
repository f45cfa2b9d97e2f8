//! Doing work without the GIL, with a progress bar, a timeout and Ctrl-C.
//!
//! Python runs signal handlers only on its main thread. So long work goes to rayon's pool, while
//! the calling thread looks up now and then, and cancels it through its monitor.

use std::{
    ops::ControlFlow,
    process,
    sync::{
        Arc, Mutex, OnceLock, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc::{self, Receiver, RecvTimeoutError},
    },
    time::{Duration, Instant},
};

use lexometry::base::{Monitor, Progress};
use pyo3::{
    exceptions::{PyRuntimeError, PyTimeoutError},
    prelude::*,
};
use rayon::{Scope, ThreadPool, ThreadPoolBuilder};

use crate::errors::Raise;

/// How often the calling thread looks for signals and progress.
const TICK: Duration = Duration::from_millis(20);

/// The process that imported the module.
static PROCESS: OnceLock<u32> = OnceLock::new();

pub fn remember_process() {
    PROCESS.get_or_init(process::id);
}

fn new_pool(builder: ThreadPoolBuilder) -> PyResult<Arc<ThreadPool>> {
    let pool = builder.build().map(Arc::new);
    pool.map_err(|error| PyRuntimeError::new_err(error.to_string()))
}

/// A forked process lacks the threads of rayon's global pool, and needs a pool of its own.
fn pool_after_fork() -> PyResult<Option<Arc<ThreadPool>>> {
    static POOL: Mutex<Option<(u32, Arc<ThreadPool>)>> = Mutex::new(None);
    let id = process::id();
    if PROCESS.get() == Some(&id) {
        return Ok(None);
    }
    let mut known = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    if known.as_ref().is_none_or(|&(owner, _)| owner != id) {
        let pool = new_pool(ThreadPoolBuilder::new())?;
        // A parent's pool must not be dropped here, since its locks may be held.
        std::mem::forget(known.replace((id, pool)));
    }
    Ok(known.as_ref().map(|(_, pool)| pool.clone()))
}

/// What the work and the calling thread tell each other.
#[derive(Default)]
struct Status {
    is_cancelled: AtomicBool,
    is_shown: bool,
    latest: Mutex<Option<(String, usize, usize)>>,
}

struct Reporter(Arc<Status>);

impl Progress for Reporter {
    fn report(&self, stage: &str, done: usize, total: usize) -> ControlFlow<()> {
        if self.0.is_shown
            && let Ok(mut latest) = self.0.latest.try_lock()
        {
            *latest = Some((stage.into(), done, total));
        }
        match self.0.is_cancelled.load(Relaxed) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    }
}

/// How one call does its work.
pub struct Work<'py> {
    py: Python<'py>,
    /// Called with the stage, the steps done and their total.
    progress: Option<Bound<'py, PyAny>>,
    /// Whether that is a bar of our own, which is closed at the end.
    is_bar: bool,
    deadline: Option<Instant>,
    is_quick: bool,
    is_task: bool,
}

impl<'py> Work<'py> {
    /// `progress` is true for a bar, or a function.
    pub fn new(
        py: Python<'py>,
        progress: Option<Bound<'py, PyAny>>,
        timeout: Option<Duration>,
    ) -> PyResult<Self> {
        let (progress, is_bar) = match progress {
            Some(function) if function.is_callable() => (Some(function), false),
            Some(flag) if flag.is_truthy()? => (Some(crate::interop(py, "Bar")?.call0()?), true),
            _ => (None, false),
        };
        let deadline = timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        Ok(Self {
            progress,
            is_bar,
            deadline,
            ..Self::plain(py)
        })
    }

    /// Work with no progress and no timeout.
    pub fn plain(py: Python<'py>) -> Self {
        Self {
            py,
            progress: None,
            is_bar: false,
            deadline: None,
            is_quick: false,
            is_task: false,
        }
    }

    /// A task of a cluster, which has been given one core.
    pub fn task(py: Python<'py>) -> Self {
        Self {
            is_task: true,
            ..Self::plain(py)
        }
    }

    /// Work that takes less than a tick stays on the calling thread, which saves waking another.
    pub fn quick_if(self, is_quick: bool) -> Self {
        Self { is_quick, ..self }
    }

    pub fn run<T: Send>(
        self,
        work: impl FnOnce(Monitor) -> lexometry::Result<T> + Send,
    ) -> PyResult<T> {
        let pool = match self.is_task {
            true => Some(new_pool(ThreadPoolBuilder::new().num_threads(1))?),
            false => pool_after_fork()?,
        };
        if self.is_quick && pool.is_none() && self.deadline.is_none() && self.progress.is_none() {
            return self.py.detach(|| work(Monitor::default())).raise();
        }
        let status = Arc::new(Status {
            is_shown: self.progress.is_some(),
            ..Status::default()
        });
        let outcome = match pool {
            Some(pool) => pool.in_place_scope(|scope| self.supervise(scope, &status, work)),
            None => rayon::in_place_scope(|scope| self.supervise(scope, &status, work)),
        };
        if let Some(bar) = self.progress.filter(|_| self.is_bar) {
            bar.call_method0("close")?;
        }
        outcome
    }

    fn supervise<'scope, T: Send + 'scope>(
        &self,
        scope: &Scope<'scope>,
        status: &Arc<Status>,
        work: impl FnOnce(Monitor) -> lexometry::Result<T> + Send + 'scope,
    ) -> PyResult<T> {
        let (sender, mut receiver) = mpsc::channel();
        let monitor = Monitor::from(Reporter(status.clone()));
        scope.spawn(move |_| _ = sender.send(work(monitor)));
        let mut interruption = None;
        loop {
            let receiver: &mut Receiver<_> = &mut receiver;
            let received = self.py.detach(move || receiver.recv_timeout(TICK));
            if interruption.is_none() {
                interruption = self.look_up(status, received.is_ok()).err();
                status.is_cancelled.store(interruption.is_some(), Relaxed);
            }
            match received {
                Ok(result) => return interruption.map_or_else(|| result.raise(), Err),
                Err(RecvTimeoutError::Timeout) => {}
                // The work has panicked, and the scope passes that on.
                Err(RecvTimeoutError::Disconnected) => return Err(PyRuntimeError::new_err(())),
            }
        }
    }

    /// Shows the progress, and fails if the work is to stop.
    fn look_up(&self, status: &Status, is_finished: bool) -> PyResult<()> {
        self.py.check_signals()?;
        if let Some(progress) = &self.progress {
            let latest = status
                .latest
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .take();
            latest.map(|report| progress.call1(report)).transpose()?;
        }
        if !is_finished
            && self
                .deadline
                .is_some_and(|deadline| Instant::now() >= deadline)
        {
            return Err(PyTimeoutError::new_err(
                "the work took longer than `timeout`",
            ));
        }
        Ok(())
    }
}
