//! Suffix arrays for the shards of a collection, which together would not fit in memory.

use std::sync::{Mutex, PoisonError};

use super::SuffixArray;
use crate::View;

impl SuffixArray {
    /// Builds the array and moves it to a temporary file. Only one is built at a time, on all
    /// threads, so this takes no more memory than the shard did.
    pub fn build_mapped(view: &View) -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let built = Self::build(view);
        Self {
            suffixes: built.suffixes.spilled(),
            lcp: built.lcp.spilled(),
            ..built
        }
    }
}
