//! Sharing tasks among threads whose state is too large to make for each task.

use rayon::prelude::*;

/// Runs `work` on every task, with one state for each thread, and returns the states. Which tasks a
/// state saw is a matter of chance, so the caller must combine them in a way that does not depend
/// on it.
pub(crate) fn for_each_task<T: Send, S: Send, E: Send>(
    tasks: Vec<T>,
    state: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, usize, T) -> Result<(), E> + Sync,
) -> Result<Vec<S>, E> {
    let threads = tasks.len().min(rayon::current_num_threads());
    let queue = std::sync::Mutex::new(tasks.into_iter().enumerate());
    let next = || queue.lock().ok()?.next();
    let run = |_| {
        let mut state = state();
        std::iter::from_fn(next)
            .try_for_each(|(number, task)| work(&mut state, number, task))
            .map(|()| state)
    };
    (0..threads)
        .into_par_iter()
        .with_max_len(1)
        .map(run)
        .collect()
}
