//! What the benchmarks share: where the data is, and how long criterion measures.

use std::{env, path::PathBuf, time::Duration};

use criterion::Criterion;

/// A file under `$LEXOMETRY_DATA`, by default `~/.cache/lexometry-data`.
pub fn data(file: &str) -> PathBuf {
    let default = || env::home_dir().unwrap_or_default().join(".cache/lexometry-data");
    env::var_os("LEXOMETRY_DATA").map_or_else(default, PathBuf::from).join(file)
}

/// Criterion with short runs: most of our jobs take milliseconds or more.
pub fn criterion() -> Criterion {
    Criterion::default()
        .sample_size(10)
        .nresamples(2000)
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(500))
}
