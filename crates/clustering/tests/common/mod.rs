//! What the test files share.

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

/// Checks the kind of an error, and some words of its message.
#[track_caller]
pub fn assert_fails<T>(result: Result<T>, kind: ErrorKind, words: &str) {
    let error = result.err().expect("an error");
    assert_eq!(error.kind(), kind);
    assert!(error.to_string().contains(words), "{error}");
}
