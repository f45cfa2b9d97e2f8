//! Counting ids again and again, in time that does not depend on the size of the vocabulary.

use lexometry_corpus_index::{View, WordId};

pub(crate) struct Tally {
    counts: Vec<u32>,
    seen: Vec<WordId>,
}

impl Tally {
    pub fn new(view: &View) -> Self {
        Self { counts: vec![0; view.vocabulary().len()], seen: Vec::new() }
    }

    #[inline]
    pub fn add(&mut self, id: WordId) {
        let count = &mut self.counts[id.index()];
        if *count == 0 {
            self.seen.push(id);
        }
        *count = count.saturating_add(1);
    }

    /// Hands over each id and its count, in order of first appearance, and starts again from zero.
    #[inline]
    pub fn drain(&mut self, mut visit: impl FnMut(WordId, u32)) {
        self.seen.drain(..).for_each(|id| visit(id, std::mem::take(&mut self.counts[id.index()])));
    }
}

/// Runs `work` on every task, with one state for each thread, and returns the states. Which tasks a state saw is a
/// matter of chance, so the caller must combine them in a way that does not depend on it.
pub(crate) fn for_each_task<T: Send, S: Send, E: Send>(
    tasks: Vec<T>,
    state: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, usize, T) -> Result<(), E> + Sync,
) -> Result<Vec<S>, E> {
    use rayon::prelude::*;
    let threads = tasks.len().min(rayon::current_num_threads());
    let queue = std::sync::Mutex::new(tasks.into_iter().enumerate());
    let next = || queue.lock().ok()?.next();
    let run = |_| {
        let mut state = state();
        std::iter::from_fn(next)
            .try_for_each(|(number, task)| work(&mut state, number, task))
            .map(|()| state)
    };
    (0..threads).into_par_iter().with_max_len(1).map(run).collect()
}
