//! What the test files share.

use std::fmt::Debug;

use lexometry_base::{ErrorKind, Result};
use proptest::test_runner::{Config, RngSeed};

/// A seeded configuration.
pub fn config(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

/// The result of `work`, which must be the same on one thread and on four.
pub fn on_any_threads<T: PartialEq + Debug + Send>(work: impl Fn() -> T + Sync) -> T {
    let pool = |threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
    };
    let [one, four] = [1, 4].map(|threads| pool(threads).install(&work));
    assert_eq!(one, four);
    one
}

/// Checks the kind of an error, and some words of its message.
#[track_caller]
pub fn assert_fails<T>(result: Result<T>, kind: ErrorKind, words: &str) {
    let error = result.err().expect("an error");
    assert_eq!(error.kind(), kind);
    assert!(error.to_string().contains(words), "{error}");
}
