//! Indexes a corpus and saves it, so that the other programs start at once; or makes and changes a
//! collection.

use std::{
    io::Write,
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::Parser;
use cli::{CorpusArgs, Result, ensure};
use lexometry::corpus_index::{Changes, Collection, Corpus, Indexer};

/// The flags that need no input.
const UPKEEP: [&str; 4] = ["remove", "prune", "compact", "verify"];

/// Index a corpus and save it, or add it to a collection.
#[derive(Parser)]
#[command(mut_arg("paths", |it| it.required(false).required_unless_present_any(UPKEEP)))]
struct Args {
    /// The file to write, or NAME.lxc for a collection, which is made or added to
    #[arg(short, long, value_name = "FILE.lxm", value_parser = cli::output_file(&["lxm"]))]
    output: cli::OutputFile,
    /// Split raw Chinese and Japanese into words, as --lang says, instead of characters
    #[arg(long, requires = "lang")]
    words: bool,
    /// Keep each token's byte offsets
    #[arg(long)]
    keep_offsets: bool,
    /// Build a collection within this much memory [default: as last time, else 1000]
    #[arg(long, value_name = "MB", value_parser = clap::value_parser!(u32).range(1..))]
    memory: Option<u32>,
    /// Take this source file or folder out of the collection; can be repeated
    #[arg(long, value_name = "FILE")]
    remove: Vec<PathBuf>,
    /// Take out the source files that no longer exist
    #[arg(long)]
    prune: bool,
    /// Merge the collection's small shards, and drop removed documents from the disk
    #[arg(long)]
    compact: bool,
    /// Read and check every shard of the collection
    #[arg(long)]
    verify: bool,
    #[command(flatten)]
    input: CorpusArgs,
}

fn main() -> ExitCode {
    cli::run(|args: Args| {
        cli::refuse_bitext_flags()?;
        cli::refuse_unused(
            "layer case-sensitive",
            "here: an index holds every layer and case",
        )?;
        if Collection::is_at(&args.output) {
            return update(&args);
        }
        check_flags(&args)?;
        let corpus = read(&args)?;
        corpus.save(&args.output)?;
        describe(&corpus.into(), args.output.metadata()?.len())
    })
}

fn check_flags(args: &Args) -> Result<()> {
    let is_index = |path: &Path| path.extension().is_some_and(|it| it == "lxm");
    ensure!(
        is_index(&args.output),
        "name the index FILE.lxm or the collection NAME.lxc, which is how it is recognised"
    );
    let only_indexes = args
        .input
        .paths
        .iter()
        .all(|path| is_index(path) || Collection::is_at(path));
    cli::check_flags([
        (
            true,
            "memory remove prune compact verify",
            "without a collection, NAME.lxc",
        ),
        (only_indexes, "keep-offsets", "on a saved index"),
        (
            only_indexes && !args.words,
            "tokenizer mecab-dictionary",
            "on a saved index without --words",
        ),
    ])
}

fn read(
    Args {
        words,
        keep_offsets,
        input,
        ..
    }: &Args,
) -> Result<Corpus> {
    let language = input.read.lang.as_ref();
    let reader = input.read.reader(language)?.whole_words(*words);
    // A collection is cut down first, and may then be of any size.
    let part = input
        .collection(false)?
        .map(|it| it.to_corpus())
        .transpose()?;
    let is_chosen = part.is_some();
    let mut corpus =
        part.map_or_else(|| input.corpus_by(reader.keep_offsets(*keep_offsets)), Ok)?;
    if *words {
        corpus = input.read.in_words(corpus, language)?;
    } else if let Some(language) = language {
        corpus = corpus.with_language(language.clone());
    }
    if is_chosen {
        return Ok(corpus);
    }
    Ok(input.view_of(&corpus)?.to_corpus()?)
}

fn update(args: &Args) -> Result<()> {
    let Args { input, output, .. } = args;
    cli::refuse_unused("where map", "on a collection, which takes whole files")?;
    let has_changes =
        !input.paths.is_empty() || !args.remove.is_empty() || args.prune || args.compact;
    if input.paths.is_empty() {
        ensure!(
            output.is_dir(),
            "there is no collection {}",
            output.display()
        );
    }
    if has_changes {
        let mut update = indexer(args)?.lock()?;
        for path in &args.remove {
            update.remove(path)?;
        }
        update.add(input.paths.iter().map(|path| cli::source(path)))?;
        if args.prune {
            update.prune();
        }
        if args.compact {
            update.compact()?;
        }
        note_changes(&update.commit()?);
    }
    let text = if args.verify {
        Collection::open_verified(output)?
    } else {
        Collection::open(output)?
    };
    let sizes = output
        .read_dir()?
        .flatten()
        .flat_map(|file| file.metadata());
    describe(&text, sizes.map(|it| it.len()).sum())
}

fn indexer(args: &Args) -> Result<Indexer> {
    let reader = args.input.read.reader(args.input.read.lang.as_ref())?;
    let reader = reader
        .whole_words(args.words)
        .keep_offsets(args.keep_offsets);
    let mut indexer = Indexer::new(&*args.output).reader(reader);
    if let Some(megabytes) = args.memory {
        indexer = indexer.memory((megabytes as usize).saturating_mul(1_000_000));
    }
    Ok(args
        .input
        .path_attributes
        .iter()
        .cloned()
        .fold(indexer, Indexer::path_attributes))
}

fn note_changes(changes: &Changes) {
    cli::note(changes);
    if changes.missing > 0 {
        cli::note(format_args!(
            "warning: source files that no longer exist stay in the collection ({}); take them out \
             with --prune",
            changes.missing
        ));
    }
}

fn describe(text: &Collection, bytes: u64) -> Result<()> {
    let mut out = cli::stdout();
    writeln!(out, "documents   {}", text.document_count())?;
    writeln!(out, "segments    {}", text.segment_count())?;
    writeln!(out, "tokens      {}", text.len())?;
    match text.path() {
        // Counting its types would take a merge of all the vocabularies.
        Some(_) => writeln!(out, "shards      {}", text.shards().len())?,
        None => writeln!(out, "types       {}", text.vocabulary()?.words().len())?,
    }
    writeln!(
        out,
        "layers      {}",
        Vec::from_iter(text.layers()).join(" ")
    )?;
    writeln!(
        out,
        "attributes  {}",
        Vec::from_iter(text.attributes()).join(" ")
    )?;
    writeln!(out, "bytes       {bytes}")?;
    Ok(out.flush()?)
}
