//! Values that are made on first use by parallel work.
//!
//! `OnceLock::get_or_init` cannot simply run such work. A rayon worker that waits inside it may
//! steal a task that asks for the same value, and would then wait for itself.

use std::{panic, sync::OnceLock, thread};

/// The cell's value. No lock is held while `make` runs, so threads that race may each make it. That
/// suits work that is cheap.
pub(crate) fn racing<T>(cell: &OnceLock<T>, make: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let value = make();
        cell.get_or_init(|| value)
    })
}

/// The cell's value, made once while other threads wait. `make` gets a pool of its own, as large as
/// the caller's, in which there is no task to steal that could ask for the cell.
pub(crate) fn exactly_once<T: Send>(cell: &OnceLock<T>, make: impl FnOnce() -> T + Send) -> &T {
    if let Some(value) = cell.get() {
        return value;
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads());
    let Ok(pool) = pool.build() else {
        return racing(cell, make);
    };
    // A worker that called `install` itself would go on stealing from its own pool.
    let make_apart = || thread::scope(|scope| scope.spawn(|| pool.install(make)).join());
    cell.get_or_init(|| make_apart().unwrap_or_else(|payload| panic::resume_unwind(payload)))
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use rayon::prelude::*;

    use super::*;

    #[test]
    fn threads_and_nested_tasks_share_one_making() {
        let (cell, makings) = (OnceLock::new(), AtomicUsize::new(0));
        let make = || {
            makings.fetch_add(1, Ordering::Relaxed);
            (0..200_000u32)
                .into_par_iter()
                .with_max_len(100)
                .map(u64::from)
                .sum::<u64>()
        };
        let ask = || assert_eq!(*exactly_once(&cell, make), 19_999_900_000);
        thread::scope(|scope| {
            scope.spawn(ask);
            (0..64).into_par_iter().with_max_len(1).for_each(|_| ask());
        });
        assert_eq!(makings.into_inner(), 1);
    }
}
