//! `--timeout`, which every program has.

use std::{process, thread, time::Duration};

use anyhow::{Result, ensure};
use clap::{Arg, ArgMatches};

pub fn argument() -> Arg {
    Arg::new("timeout")
        .long("timeout")
        .value_name("SECONDS")
        .value_parser(parse)
        .global(true)
        .help("Give up after this long")
}

fn parse(seconds: &str) -> Result<Duration> {
    let seconds: f64 = seconds.parse()?;
    ensure!(seconds > 0.0, "it must be above zero");
    Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
}

/// Ends the process when the time is up, whatever it is doing. Output files are renamed into place
/// only when they are whole, so none is left half written.
pub fn start(matches: &ArgMatches) {
    let Some(&timeout) = matches.get_one::<Duration>("timeout") else {
        return;
    };
    thread::spawn(move || {
        thread::sleep(timeout);
        crate::note(format_args!(
            "error: ran out of time after {} s; narrow the work, or raise --timeout",
            timeout.as_secs_f64()
        ));
        process::exit(1);
    });
}
