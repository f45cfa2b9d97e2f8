//! A page of results from every tool that the input allows.

mod bilingual;
mod figures;
mod monolingual;
mod report;

use std::{io::Write, path::PathBuf, process::ExitCode};

use clap::Parser;
use cli::{BitextArgs, ReadArgs, Result};
use lexometry::prelude::*;
use report::Chapter;

/// Show what Lexometry finds in the built-in sample, or in your own files.
#[derive(Parser)]
struct Args {
    /// Files, folders, `-` for standard input, or a saved index [default: the built-in sample]
    corpus: Vec<PathBuf>,
    /// A .tmx, .xlf, .po, .tsv, .csv or .bitext file, a folder of them, or two files with
    /// corresponding segments
    #[arg(long, value_name = "BITEXT", num_args = 1..=2, conflicts_with = "corpus")]
    bitext: Vec<PathBuf>,
    /// Also write a self-contained report, with figures
    #[arg(long, value_name = "FILE", value_parser = cli::output_file(&["html", "htm"]))]
    html: Option<cli::OutputFile>,
    #[command(flatten)]
    read: ReadArgs,
}

fn main() -> ExitCode {
    cli::run(|args: Args| {
        cli::refuse_unused("case-sensitive", "here")?;
        let chapters = chapters(&args)?;
        if let Some(path) = &args.html {
            cli::write_file(path, |out| report::write_html(&chapters, out))?;
        }
        let mut out = cli::stdout();
        report::write_text(&chapters, &mut out)?;
        Ok(out.flush()?)
    })
}

fn chapters(args: &Args) -> Result<Vec<Chapter>> {
    if !args.corpus.is_empty() {
        let corpus = args.read.corpus(&args.corpus)?;
        return Ok(vec![monolingual::chapter("Your corpus", &corpus)?]);
    }
    if args.bitext.is_empty() {
        for flags in [cli::READ_FLAGS, "lang langs encoding quoting"] {
            cli::refuse_unused(flags, "on the built-in sample")?;
        }
        return sample();
    }
    let (paths, read) = (args.bitext.clone(), args.read.clone());
    let bitext = BitextArgs { paths, read }.bitext()?;
    Ok(vec![
        monolingual::chapter("Source", bitext.source().corpus())?,
        monolingual::chapter("Target", bitext.target().corpus())?,
        bilingual::chapter("Both sides", &bitext, None)?,
    ])
}

/// A model-written manual in three languages.
fn sample() -> Result<Vec<Chapter>> {
    let read = |name, language, text: &str| {
        Reader::new()
            .language(language)
            .whole_words(true)
            .read([Source::reader(name, text.as_bytes())])
    };
    let english = read(
        "manual.en.txt",
        Language::ENGLISH,
        include_str!("../sample/manual.en.txt"),
    )?;
    let chinese = read(
        "manual.zh.txt",
        Language::CHINESE,
        include_str!("../sample/manual.zh.txt"),
    )?;
    let japanese = read(
        "manual.ja.txt",
        Language::JAPANESE,
        include_str!("../sample/manual.ja.txt"),
    )?;
    let sentences = SentenceAligner::new().align(&english, &chinese)?;
    Ok(vec![
        monolingual::chapter("The sample manual in English", &english)?,
        monolingual::chapter("The sample manual in Japanese", &japanese)?,
        bilingual::chapter(
            "English and Chinese",
            &sentences.to_bitext()?,
            Some(&sentences),
        )?,
    ])
}
