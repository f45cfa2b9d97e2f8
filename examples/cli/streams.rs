//! Standard output, standard error and output files.

use std::{
    io::{self, IsTerminal, Write},
    ops::ControlFlow,
    path::Path,
    sync::{
        LazyLock,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use lexometry::base::{Monitor, replace_file};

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

pub fn clear_progress() {
    if io::stderr().is_terminal() {
        BAR.finish_and_clear();
    }
}

/// Prints a line on standard error.
pub fn note(message: impl std::fmt::Display) {
    clear_progress();
    let _nowhere_to_report = writeln!(io::stderr(), "{message}");
}

/// Buffered standard output. Flush it at the end, so that a full disk is noticed.
pub fn stdout() -> impl Write {
    clear_progress();
    io::BufWriter::with_capacity(1 << 16, Stdout(io::stdout().lock()))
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
    let mut out = stdout();
    writeln!(out, "{count}")?;
    Ok(out.flush()?)
}

static STDOUT_IS_CLOSED: AtomicBool = AtomicBool::new(false);

/// Whether a write has found that nothing reads standard output any more, as after `| head`.
pub fn stdout_is_closed() -> bool {
    STDOUT_IS_CLOSED.load(Ordering::Relaxed)
}

/// Standard output, which remembers being closed.
struct Stdout(io::StdoutLock<'static>);

impl Stdout {
    fn remember(error: &io::Error) {
        STDOUT_IS_CLOSED.store(error.kind() == io::ErrorKind::BrokenPipe, Ordering::Relaxed);
    }
}

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).inspect_err(Self::remember)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush().inspect_err(Self::remember)
    }
}
