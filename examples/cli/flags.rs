//! Checks of the command line as a whole.

use std::{
    path::{Path, PathBuf},
    sync::OnceLock,
};

use anyhow::{Result, bail};
use clap::{
    ArgMatches, Command,
    builder::{PathBufValueParser, TypedValueParser},
    parser::ValueSource,
};
use lexometry::{
    formats::{FileFilter, Format, OutputFile},
    language::Language,
};

/// The flags that only say how a corpus or a bitext is read.
pub const READ_FLAGS: &str = "from layout columns text-field tokenizer mecab-dictionary include \
    exclude lenient list-skipped skip-undecodable case-sensitive";

static COMMAND_LINE: OnceLock<(Command, ArgMatches)> = OnceLock::new();

pub fn parse<A: clap::Parser>() -> A {
    let command = || {
        A::command()
            .next_help_heading(None)
            .arg(crate::timeout::argument())
    };
    let (_, matches) = COMMAND_LINE.get_or_init(|| (command(), command().get_matches()));
    crate::timeout::start(matches);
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

/// Refuses the flags that none of the inputs has a use for. A folder may hold anything.
pub fn check_read_flags() -> Result<()> {
    use Format::{Bars, Conllu, Csv, Json, Jsonl, Parquet, Tagged, Text, Tokens, Vrt};
    let paths: Vec<PathBuf> =
        values(|id| !["mecab_dictionary", "taggers", "encoder"].contains(&id));
    let named = values::<Format>(|id| id == "from").pop();
    let format = |path: &PathBuf| {
        let by_name = || Format::from_extension(&crate::source(path).extension());
        named.or_else(by_name).unwrap_or(Text)
    };
    let formats: Vec<_> = paths.iter().map(format).collect();
    let only_files = !paths.iter().any(|path| path.is_dir());
    let is_table = is_given("layout") || paths.iter().any(|path| is_named_like_a_table(path));
    let lacks = |wanted: &[Format]| only_files && !formats.iter().any(|it| wanted.contains(it));
    let in_tokens = |it: &Format| [Conllu, Vrt, Tokens, Tagged, Bars].contains(it);
    let mut languages: Vec<Language> = values(|_| true);
    languages.extend(
        values::<(Language, Language)>(|_| true)
            .into_iter()
            .flat_map(<[_; 2]>::from),
    );
    let lacks_japanese = !languages.is_empty() && languages.iter().all(|it| it.code() != "ja");
    check_flags([
        (only_files, "include exclude", "without a folder"),
        (
            lacks(&[Csv, Json, Jsonl, Parquet]),
            "text-field",
            "without records",
        ),
        (
            !is_table && lacks(&[Csv, Vrt]),
            "columns",
            "without VRT or a table",
        ),
        (
            !is_table && lacks(&[Csv, Text]),
            "quoting",
            "without a table",
        ),
        (
            formats.iter().all(in_tokens),
            "tokenizer mecab-dictionary",
            "on ready-made tokens",
        ),
        (lacks_japanese, "mecab-dictionary", "without Japanese"),
    ])
}

fn is_named_like_a_table(path: &Path) -> bool {
    Format::from_extension(&crate::source(path).extension()) == Some(Format::Csv)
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

/// [`refuse_unused`] for each rule whose condition holds.
pub fn check_flags<'a>(rules: impl IntoIterator<Item = (bool, &'a str, &'a str)>) -> Result<()> {
    let mut holding = rules.into_iter().filter(|&(holds, ..)| holds);
    holding.try_for_each(|(_, flags, when)| refuse_unused(flags, when))
}
