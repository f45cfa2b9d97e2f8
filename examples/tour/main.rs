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
    cli::run(
        |Args {
             corpus,
             bitext,
             html,
             read,
         }| {
            let chapters = if !bitext.is_empty() {
                let bitext = BitextArgs {
                    paths: bitext,
                    read,
                }
                .bitext()?;
                vec![
                    monolingual::chapter("Source", bitext.source().corpus())?,
                    monolingual::chapter("Target", bitext.target().corpus())?,
                    bilingual::chapter("Both sides", &bitext, None)?,
                ]
            } else if !corpus.is_empty() {
                vec![monolingual::chapter(
                    "Your corpus",
                    &read.reader(read.lang.as_ref())?.read(&corpus)?,
                )?]
            } else {
                sample()?
            };
            if let Some(path) = html {
                cli::write_file(&path, |out| report::write_html(&chapters, out))?;
            }
            let mut out = cli::stdout();
            report::write_text(&chapters, &mut out)?;
            Ok(out.flush()?)
        },
    )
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
