//! What the example programs share: their common arguments, their tables, and how they end.

mod dictionary;
mod encoder;
mod flags;
mod input;
mod output;
pub mod page;
mod scoring;
mod streams;
mod timeout;
mod zhou;

use std::{process::ExitCode, sync::LazyLock};

pub use anyhow::{Context, Result, bail, ensure};
pub use dictionary::{dictionary, word_pairs};
pub use encoder::EncoderArgs;
pub use flags::{READ_FLAGS, check_flags, is_given, output_file, refuse_unused};
pub use input::{BitextArgs, CorpusArgs, ReadArgs, refuse_bitext_flags, source, word_list};
use lexometry::corpus_index::{SkipLog, SkipReason};
pub use lexometry::{
    base::{Align, Cell, TableFormat, row},
    formats::OutputFile,
};
pub use output::OutputArgs;
pub use scoring::{Reference, ScoreArgs, reference};
pub use streams::{note, print_count, progress, stdout, write_file};
pub use zhou::ZhouArgs;

/// Parses the arguments, checks the outputs and runs a program. A failure is one message and a
/// non-zero exit. Only a closed standard output is a quiet end.
pub fn run<A: clap::Parser>(program: impl FnOnce(A) -> Result<()>) -> ExitCode {
    let arguments = flags::parse();
    let result = flags::check_outputs()
        .and_then(|()| flags::check_read_flags())
        .and_then(|()| program(arguments));
    streams::clear_progress();
    match result {
        Ok(()) => note_skipped(),
        Err(_) if streams::stdout_is_closed() => {}
        Err(error) => {
            note_skipped();
            note(format_args!("error: {}", message(&error)));
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}

/// An error and its causes, with the library's options named as flags.
fn message(error: &anyhow::Error) -> String {
    let mut message = error.to_string();
    for cause in error.chain().skip(1).map(ToString::to_string) {
        if !message.contains(&cause) {
            message = format!("{message}: {cause}");
        }
    }
    as_flags(&message)
}

fn as_flags(message: &str) -> String {
    message
        .replace("the `encoding` option", "--encoding")
        .replace("the `language` option", "--lang")
}

/// What all the readers of this program have left out.
fn skip_log() -> SkipLog {
    static LOG: LazyLock<SkipLog> = LazyLock::new(SkipLog::new);
    LOG.clone()
}

fn note_skipped() {
    let (log, lists_all) = (skip_log(), is_given("list_skipped"));
    for skip in log.list() {
        if lists_all || matches!(skip.reason, SkipReason::BadFile | SkipReason::BadRecord) {
            note(format_args!("skipped {}", as_flags(&skip.to_string())));
        }
    }
    if !log.is_empty() {
        note(format_args!("left out: {log}"));
    }
}

/// Warns if a text is plainly a mix of languages, or not in the one that was named.
pub fn check_language(view: &lexometry::corpus_index::View) {
    if let Some(doubt) = view.language_doubt() {
        note(format_args!("warning: {doubt}"));
    }
}
