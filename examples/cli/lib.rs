//! What the example programs share: their common arguments, their tables, and how they end.

mod dictionary;
mod input;
mod output;
mod scoring;

use std::{
    io::{self, IsTerminal, Write},
    ops::ControlFlow,
    path::Path,
    process::ExitCode,
    sync::LazyLock,
    time::Duration,
};

pub use anyhow::{Context, Result, bail, ensure};
pub use dictionary::{dictionary, word_pairs};
use indicatif::{ProgressBar, ProgressStyle};
pub use input::{BitextArgs, CorpusArgs, ReadArgs, source, word_list};
pub use lexometry::base::{Align, Cell, TableFormat, row};
use lexometry::base::{Monitor, replace_file};
pub use output::OutputArgs;
pub use scoring::{Reference, ScoreArgs, reference};

/// Parses the arguments and runs a program. A failure is one message and a non-zero exit; a closed
/// pipe is a quiet end.
pub fn run<A: clap::Parser>(program: impl FnOnce(A) -> Result<()>) -> ExitCode {
    let result = program(A::parse());
    clear_progress();
    // Transparent errors hide the `io::Error` inside them, but not its message.
    let closed_pipe = |error: &anyhow::Error| {
        let io_error = error
            .chain()
            .find_map(|cause| cause.downcast_ref::<io::Error>());
        io_error.is_some_and(|it| it.kind() == io::ErrorKind::BrokenPipe)
            || error.to_string().contains("Broken pipe")
    };
    match result {
        Err(error) if !closed_pipe(&error) => {
            let mut message = error.to_string();
            for cause in error.chain().skip(1).map(ToString::to_string) {
                if !message.contains(&cause) {
                    message = format!("{message}: {cause}");
                }
            }
            note(format_args!(
                "error: {}",
                message.replace("the `encoding` option", "--encoding")
            ));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

static BAR: LazyLock<ProgressBar> = LazyLock::new(|| {
    let style =
        ProgressStyle::with_template("{msg} {wide_bar} {percent}%").expect("the template is valid");
    ProgressBar::no_length().with_style(style)
});

/// A progress bar on standard error, shown if that is a terminal and the work takes a while.
pub fn progress() -> Monitor {
    if !io::stderr().is_terminal() {
        return Monitor::default();
    }
    Monitor::from(|stage: &str, done: usize, total: usize| {
        if BAR.elapsed() > Duration::from_millis(300) {
            BAR.set_message(stage.to_owned());
            BAR.set_length(total as u64);
            BAR.set_position(done as u64);
        }
        ControlFlow::Continue(())
    })
}

fn clear_progress() {
    if io::stderr().is_terminal() {
        BAR.finish_and_clear();
    }
}

/// Prints a line on standard error.
pub fn note(message: impl std::fmt::Display) {
    clear_progress();
    let _nowhere_to_report = writeln!(io::stderr(), "{message}");
}

/// Warns if a text is plainly a mix of languages, or not in the one that was named.
pub fn check_language(view: &lexometry::corpus_index::View) {
    if let Some(doubt) = view.language_doubt() {
        note(format_args!("warning: {doubt}"));
    }
}

/// Buffered standard output. Flush it at the end, so that a full disk is noticed.
pub fn stdout() -> impl Write {
    clear_progress();
    io::BufWriter::with_capacity(1 << 16, io::stdout().lock())
}

/// Writes a file whole, or leaves any old one as it was.
pub fn write_file<E: Into<anyhow::Error>>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<()> {
    replace_file(path, |out| write(out).map_err(Into::into))
        .with_context(|| path.display().to_string())
}

/// Prints the answer to `--count`.
pub fn print_count(count: usize) -> Result<()> {
    Ok(writeln!(io::stdout(), "{count}")?)
}
