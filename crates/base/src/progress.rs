//! Progress reports from long work, and cancelling it.

use std::{fmt, ops::ControlFlow, sync::Arc};

use crate::{Error, ErrorKind, Result};

/// Hears how far long work has come, from any thread, and may stop it. Closures of this shape
/// implement it.
pub trait Progress: Send + Sync {
    /// `done` of the `total` steps of `stage` are finished. `Break` cancels the work.
    fn report(&self, stage: &str, done: usize, total: usize) -> ControlFlow<()>;
}

impl<F: Fn(&str, usize, usize) -> ControlFlow<()> + Send + Sync> Progress for F {
    fn report(&self, stage: &str, done: usize, total: usize) -> ControlFlow<()> {
        self(stage, done, total)
    }
}

/// A shared handle on a [`Progress`], which is what `progress` options hold. The default hears
/// nothing.
///
/// ```
/// # use std::ops::ControlFlow;
/// # use lexometry_base::{ErrorKind, Monitor};
/// let monitor = Monitor::from(|_: &str, _: usize, _: usize| ControlFlow::Break(()));
/// assert_eq!(monitor.report("reading", 1, 2).unwrap_err().kind(), ErrorKind::Cancelled);
/// ```
#[derive(Clone, Default)]
pub struct Monitor(Option<Arc<dyn Progress>>);

impl Monitor {
    /// Passes a report on, and fails if the work is to stop.
    pub fn report(&self, stage: &str, done: usize, total: usize) -> Result<()> {
        match &self.0 {
            Some(progress) if progress.report(stage, done, total).is_break() => {
                Err(Error::new(ErrorKind::Cancelled, "the work was cancelled"))
            }
            _ => Ok(()),
        }
    }
}

impl<P: Progress + 'static> From<P> for Monitor {
    fn from(progress: P) -> Self {
        Self(Some(Arc::new(progress)))
    }
}

impl fmt::Debug for Monitor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Monitor").finish_non_exhaustive()
    }
}
