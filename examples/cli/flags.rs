//! Checks of the command line as a whole.

use std::{path::PathBuf, sync::OnceLock};

use anyhow::{Result, bail};
use clap::{
    ArgMatches, Command,
    builder::{PathBufValueParser, TypedValueParser},
    parser::ValueSource,
};
use lexometry::formats::{FileFilter, OutputFile};

static COMMAND_LINE: OnceLock<(Command, ArgMatches)> = OnceLock::new();

pub fn parse<A: clap::Parser>() -> A {
    let (_, matches) = COMMAND_LINE.get_or_init(|| (A::command(), A::command().get_matches()));
    A::from_arg_matches(matches).unwrap_or_else(|error| error.exit())
}

/// The parser of an argument that names an output, in the format with these extensions. Every
/// argument that is a plain `PathBuf` is an input.
pub fn output_file(extensions: &'static [&str]) -> impl TypedValueParser<Value = OutputFile> {
    PathBufValueParser::new().map(|path| OutputFile::new(path, extensions))
}

pub fn check_outputs() -> Result<()> {
    let mut filter = FileFilter::default();
    filter.include = values(|id| id == "include");
    filter.exclude = values(|id| id == "exclude");
    let mut inputs: Vec<PathBuf> = values(|_| true);
    for input in inputs.iter_mut().filter(|input| input.as_os_str() == "-") {
        *input = "/dev/stdin".into();
    }
    Ok(OutputFile::check(&values(|_| true), &inputs, &filter)?)
}

/// The values of this type among those of the chosen arguments.
fn values<T: Clone + Send + Sync + 'static>(is_chosen: impl Fn(&str) -> bool) -> Vec<T> {
    let Some((command, matches)) = COMMAND_LINE.get() else {
        return Vec::new();
    };
    let ids = command
        .get_arguments()
        .map(|argument| argument.get_id().as_str());
    let typed = ids
        .filter(|id| is_chosen(id))
        .filter_map(|id| matches.try_get_many(id).ok()?);
    typed.flatten().cloned().collect()
}

/// Whether the user gave the argument that is kept in the field of this name.
pub fn is_given(field: &str) -> bool {
    COMMAND_LINE.get().is_some_and(|(_, matches)| {
        matches.try_contains_id(field).is_ok()
            && matches.value_source(field) == Some(ValueSource::CommandLine)
    })
}

/// Refuses flags that would have no effect. `flags` has their long names, between spaces, and
/// `when` completes the message, as in "with --method brown".
pub fn refuse_unused(flags: &str, when: &str) -> Result<()> {
    let arguments = COMMAND_LINE
        .get()
        .into_iter()
        .flat_map(|(command, _)| command.get_arguments());
    let given = arguments.filter(|argument| is_given(argument.get_id().as_str()));
    let mut names = given.filter_map(|argument| argument.get_long());
    match names.find(|name| flags.split(' ').any(|flag| flag == *name)) {
        Some(name) => bail!("--{name} has no effect {when}; leave it out"),
        None => Ok(()),
    }
}
