//! What the benchmarks share: where the data is, and how long criterion measures.

use std::{env, path::PathBuf, time::Duration};

use criterion::Criterion;
use lexometry::corpus_index::{Corpus, Format, Reader};

/// A file under `$LEXOMETRY_DATA`, by default `~/.cache/lexometry-data`.
pub fn data(file: &str) -> PathBuf {
    let default = || {
        env::home_dir()
            .unwrap_or_default()
            .join(".cache/lexometry-data")
    };
    env::var_os("LEXOMETRY_DATA")
        .map_or_else(default, PathBuf::from)
        .join(file)
}

/// Criterion with short runs: most of our jobs take milliseconds or more.
pub fn criterion() -> Criterion {
    Criterion::default()
        .sample_size(10)
        .nresamples(2000)
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(500))
}

/// The index of `mono/en.txt`, saved on first use.
pub fn saved_english() -> PathBuf {
    let path = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../target/en.lxm");
    if !path.exists() {
        read("mono/en.txt", Format::Tokens)
            .save(&path)
            .expect("the target folder can be written");
    }
    path
}

/// `mono/en.txt`, from its saved index.
pub fn english() -> Corpus {
    Corpus::open(saved_english()).expect("the index was just saved")
}

/// A corpus from the benchmark data.
pub fn read(file: &str, format: Format) -> Corpus {
    Reader::new()
        .format(format)
        .read([data(file)])
        .expect("the data is laid out as docs/benchmarks.md says")
}
