//! What the test files share.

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
