//! What the test files share.

use std::fmt::Debug;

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
