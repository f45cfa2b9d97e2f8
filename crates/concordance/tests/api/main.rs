//! The public API, in one test program.

mod cql;
mod languages;
mod limits;
mod naive;
mod queries;
mod scan;
mod structure;
mod trees;

use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config {
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        cases,
        ..Config::default()
    }
}
