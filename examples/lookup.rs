//! Looks words up in dictionaries, and compiles them into one saved file.

use std::{path::PathBuf, process::ExitCode};

use clap::{Parser, ValueEnum};
use cli::{OutputArgs, Result};
use lexometry::{
    corpus_index::Encoding,
    lexicon::{Dictionary, Entry, VariantTable},
};

#[derive(Clone, Copy, ValueEnum)]
enum Search {
    /// A headword or variant, in any letter case
    Word,
    /// A headword, exactly
    Exact,
    /// The beginning of a word
    Prefix,
    /// A pattern with `?` and `*`
    Wildcard,
    /// Any part of a word
    Substring,
    /// Any part of a definition or translation
    Gloss,
}

/// Look words up in dictionaries, or compile them into one saved file
#[derive(Parser)]
struct Args {
    /// What to look for
    #[arg(value_name = "QUERY", required_unless_present = "save")]
    queries: Vec<String>,
    /// CC-CEDICT, EDICT, moedict JSON, a table, a word list or a saved dictionary; repeat it for
    /// more
    #[arg(long, value_name = "FILE", required = true)]
    dictionary: Vec<PathBuf>,
    /// A table whose rows are characters or words that may stand for each other
    #[arg(long, value_name = "FILE")]
    variants: Option<PathBuf>,
    /// What a query is
    #[arg(long, value_enum, default_value = "word")]
    by: Search,
    /// Find the words within this many edits, up to 2
    #[arg(long, value_name = "K", conflicts_with = "by")]
    fuzzy: Option<usize>,
    /// Save the compiled dictionary
    #[arg(long, value_name = "FILE", value_parser = cli::output_file(&["lxm"]))]
    save: Option<cli::OutputFile>,
    /// The encoding of files that are not UTF-8 and have no byte-order mark
    #[arg(long, value_name = "LABEL")]
    encoding: Option<Encoding>,
    #[command(flatten)]
    output: OutputArgs,
}

fn main() -> ExitCode {
    cli::run(|args: Args| {
        check_flags(&args)?;
        let mut dictionary = cli::dictionary(&args.dictionary, args.encoding)?;
        if let Some(path) = &args.variants {
            let text = cli::source(path).decode(args.encoding.unwrap_or_default())?;
            dictionary = dictionary.with_variants(&VariantTable::parse(&text)?);
        }
        if let Some(path) = &args.save {
            dictionary.save(path)?;
            cli::note(format_args!("saved {} entries", dictionary.len()));
        }
        if args.queries.is_empty() {
            return Ok(());
        }
        let mut found = Vec::new();
        for query in &args.queries {
            found.extend(search(&dictionary, query, &args)?);
        }
        args.output.print_list(found.as_slice())
    })
}

fn check_flags(args: &Args) -> Result<()> {
    let is_by_word = matches!(args.by, Search::Word) && args.fuzzy.is_none();
    cli::check_flags([
        (args.queries.is_empty(), "by fuzzy top", "without a query"),
        (
            !is_by_word && args.save.is_none(),
            "variants",
            "on this kind of search",
        ),
    ])
}

fn search<'a>(dictionary: &'a Dictionary, query: &str, args: &Args) -> Result<Vec<&'a Entry>> {
    if let Some(edits) = args.fuzzy {
        return Ok(dictionary
            .near(query, edits)?
            .into_iter()
            .map(|(entry, _)| entry)
            .collect());
    }
    Ok(match args.by {
        Search::Word => dictionary.lookup(query),
        Search::Exact => dictionary.get(query),
        Search::Prefix => dictionary.starting_with(query),
        Search::Wildcard => dictionary.matching(query)?,
        Search::Substring => dictionary.containing(query)?,
        Search::Gloss => dictionary.with_gloss(query)?,
    })
}
