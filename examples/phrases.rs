//! Lists the phrases of a bitext that translate each other.

use std::{io::Write, path::PathBuf, process::ExitCode};

use clap::{Parser, ValueEnum};
use cli::{BitextArgs, OutputArgs, Result, ensure, row};
use lexometry::alignment::{
    Champollion, Chunk, ChunkAligner, Chunker, ItgParser, PhraseExtractor, PhrasePair, WordAligner,
    WordAlignment, WordModel, WordPairs,
};
use lexometry::corpus_index::{Bitext, Corpus};

/// List the phrases of a bitext that translate each other
#[derive(Parser)]
struct Args {
    /// How phrases are found
    #[arg(long, default_value = "consistent")]
    method: Method,
    /// Translate this collocation with Champollion, such as "make … decision"; can be repeated
    #[arg(long, value_name = "PHRASE")]
    translate: Vec<String>,
    /// Translate each line of this file
    #[arg(long, value_name = "FILE")]
    translate_list: Option<PathBuf>,
    /// What to print
    #[arg(long, default_value = "phrases")]
    show: Show,
    /// The most words on a side
    #[arg(long, value_name = "N", default_value_t = 5)]
    max_len: usize,
    /// The fewest words on the longer side [default: 2]
    #[arg(long, value_name = "N")]
    min_len: Option<usize>,
    /// How often a pair must occur [default: 2; for chunks, 1]
    #[arg(long, value_name = "N")]
    min_frequency: Option<usize>,
    /// Keep every consistent pair, as a phrase table does
    #[arg(long)]
    unfiltered: bool,
    /// Take the word links from this file instead of aligning
    #[arg(long, value_name = "FILE", conflicts_with = "model")]
    links: Option<PathBuf>,
    /// Use this saved word model instead of training one
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// A table of known translations, to add to those learned
    #[arg(long, value_name = "FILE")]
    dictionary: Option<PathBuf>,
    /// Chunk rules for the source and the target, instead of the built-in ones
    #[arg(long, value_name = "FILE", num_args = 2)]
    rules: Vec<PathBuf>,
    #[command(flatten)]
    input: BitextArgs,
    #[command(flatten)]
    output: OutputArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Method {
    /// Phrases consistent with the word links
    Consistent,
    /// Constituents of an inversion transduction grammar
    Itg,
    /// Shallow parses of tagged text, such as two CoNLL-U files
    Chunks,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Show {
    /// The phrase pairs
    Phrases,
    /// Each pair's parse in brackets (itg), or its matched and unmatched chunks (chunks)
    Parses,
    /// Each side's own chunks, with the places of their words (chunks)
    Chunks,
    /// Each pair's word links (itg)
    Links,
    /// The matches with one word on a side (chunks)
    Words,
    /// The sentence patterns (chunks)
    Patterns,
}

fn main() -> ExitCode {
    cli::run(|args: Args| {
        let can_show = match args.show {
            Show::Phrases => true,
            Show::Parses => args.method != Method::Consistent,
            Show::Links => args.method == Method::Itg,
            Show::Chunks | Show::Words | Show::Patterns => args.method == Method::Chunks,
        };
        ensure!(
            !args.input.read.case_sensitive,
            "phrases are always counted in folded case"
        );
        ensure!(
            can_show,
            "this --method does not make what --show asks for; see --help"
        );
        ensure!(
            args.links.is_none() || args.method != Method::Itg,
            "--method itg needs a model, not --links"
        );
        let bitext = args.input.bitext()?;
        match args.method {
            _ if !args.translate.is_empty() || args.translate_list.is_some() => {
                args.champollion(&bitext)
            }
            Method::Consistent => args.extract(&bitext, &args.links(&bitext)?),
            Method::Itg => args.itg(&bitext),
            Method::Chunks => args.chunks(&bitext),
        }
    })
}

impl Args {
    fn dictionary(&self, bitext: &Bitext) -> Result<WordPairs> {
        let read = |path: &PathBuf| {
            cli::word_pairs(
                path,
                self.input.read.encoding,
                bitext.source(),
                bitext.target(),
            )
        };
        Ok(self
            .dictionary
            .as_ref()
            .map(read)
            .transpose()?
            .unwrap_or_default())
    }

    fn model(&self, bitext: &Bitext) -> Result<WordModel> {
        Ok(match &self.model {
            Some(path) => WordModel::open(path)?,
            None => WordAligner::new()
                .dictionary(self.dictionary(bitext)?)
                .progress(cli::progress())
                .train(bitext)?,
        })
    }

    fn links(&self, bitext: &Bitext) -> Result<WordAlignment> {
        Ok(match &self.links {
            Some(path) => WordAlignment::read(path)?,
            None => self.model(bitext)?.align(bitext)?,
        })
    }

    fn extract(&self, bitext: &Bitext, links: &WordAlignment) -> Result<()> {
        let mut extractor = PhraseExtractor::new()
            .max_len(self.max_len)
            .progress(cli::progress());
        if self.unfiltered {
            extractor = extractor.unfiltered();
        }
        if let Some(min_len) = self.min_len.or((self.max_len == 1).then_some(1)) {
            extractor = extractor.min_len(min_len);
        }
        if let Some(min_frequency) = self.min_frequency {
            extractor = extractor.min_frequency(min_frequency);
        }
        self.print(extractor.extract(bitext, links)?.iter())
    }

    fn print_frequent(&self, mut pairs: Vec<PhrasePair>) -> Result<()> {
        pairs.retain(|pair| pair.frequency >= self.min_frequency.unwrap_or(1));
        self.print(pairs.into_iter())
    }

    fn print(&self, pairs: impl ExactSizeIterator<Item = PhrasePair>) -> Result<()> {
        let columns = [
            "source",
            "target",
            "frequency",
            "score",
            "target_given_source",
            "source_given_target",
        ];
        let rows = pairs.map(|it| {
            row![
                it.source,
                it.target,
                it.frequency,
                it.score,
                it.target_given_source,
                it.source_given_target
            ]
        });
        self.output.print(&columns, rows)
    }

    fn champollion(&self, bitext: &Bitext) -> Result<()> {
        let mut collocations = self.translate.clone();
        if let Some(path) = &self.translate_list {
            let text = self.input.read.text(path)?;
            collocations.extend(
                text.lines()
                    .map(|(_, line)| line.trim().to_owned())
                    .filter(|line| !line.is_empty()),
            );
        }
        let found = Champollion::new(bitext)
            .min_frequency(self.min_frequency.unwrap_or(2))
            .translate_all(&collocations)?;
        for (collocation, _) in collocations
            .iter()
            .zip(&found)
            .filter(|(_, found)| found.is_none())
        {
            cli::note(format_args!("no translation of `{collocation}`"));
        }
        let rows = found.iter().flatten().map(|it| {
            row![
                &*it.source,
                &*it.target,
                it.frequency,
                it.score,
                if it.is_rigid { "rigid" } else { "flexible" },
                &*it.example
            ]
        });
        self.output.print(
            &["source", "target", "frequency", "score", "form", "example"],
            rows.collect::<Vec<_>>(),
        )
    }

    fn itg(&self, bitext: &Bitext) -> Result<()> {
        let parses = ItgParser::new()
            .progress(cli::progress())
            .parse(bitext, &self.model(bitext)?)?;
        parses
            .iter()
            .filter_map(|parse| parse.as_ref().err())
            .for_each(cli::note);
        let links = parses.iter().map(|parse| {
            parse
                .as_ref()
                .map_or(Vec::new(), |parse| parse.links().to_vec())
        });
        match self.show {
            Show::Parses => {
                let mut out = cli::stdout();
                for parse in &parses {
                    writeln!(
                        out,
                        "{}",
                        parse
                            .as_ref()
                            .map_or(String::new(), |parse| parse.brackets(bitext))
                    )?;
                }
                Ok(out.flush()?)
            }
            Show::Links => Ok(links
                .collect::<WordAlignment>()
                .write_pharaoh(cli::stdout())?),
            _ => self.extract(bitext, &links.collect()),
        }
    }

    fn print_chunks(&self, sides: [(&str, &Corpus, Chunker); 2]) -> Result<()> {
        let mut rows = Vec::new();
        for (side, corpus, chunker) in sides {
            for (pair, (chunks, segment)) in
                (1usize..).zip(chunker.chunk(corpus)?.into_iter().zip(corpus.segments()))
            {
                rows.extend(chunks.into_iter().map(|Chunk { span, kind }| {
                    row![
                        side,
                        pair,
                        span.start.index() - segment.start.index(),
                        span.len(),
                        kind,
                        corpus.text(span)
                    ]
                }));
            }
        }
        self.output
            .print(&["side", "pair", "start", "words", "kind", "text"], rows)
    }

    fn chunks(&self, bitext: &Bitext) -> Result<()> {
        let chunker = |side: usize, corpus| {
            self.rules
                .get(side)
                .map_or_else(|| Chunker::for_corpus(corpus), Chunker::read)
        };
        let (source, target) = (chunker(0, bitext.source())?, chunker(1, bitext.target())?);
        if self.show == Show::Chunks {
            return self.print_chunks([
                ("source", bitext.source(), source),
                ("target", bitext.target(), target),
            ]);
        }
        let aligner = ChunkAligner::new()
            .source_chunker(source)
            .target_chunker(target);
        let learned = WordPairs::from_links(bitext, &self.links(bitext)?)?;
        let aligned = aligner.align(
            bitext,
            &learned
                .iter()
                .chain(&self.dictionary(bitext)?)
                .cloned()
                .collect(),
        )?;
        cli::note(format_args!(
            "{:.1}% of the chunks are matched",
            100.0 * aligned.matched_share()
        ));
        match self.show {
            Show::Patterns => self.print_frequent(aligned.patterns()),
            Show::Words => {
                let words = aligned.words();
                let rows = words
                    .iter()
                    .map(|it| row![&*it.source, &*it.target, it.frequency, it.score]);
                self.output
                    .print(&["source", "target", "frequency", "score"], rows)
            }
            Show::Parses => {
                let cell = |corpus: &Corpus, chunk: &Option<Chunk>| {
                    chunk.as_ref().map_or("ε".into(), |chunk| {
                        format!("[{} {}]", chunk.kind, corpus.text(chunk.span))
                    })
                };
                let matches = (1usize..)
                    .zip(aligned.matches())
                    .flat_map(|(pair, row)| row.iter().map(move |it| (pair, it)));
                let rows = matches.map(|(pair, it)| {
                    row![
                        pair,
                        cell(bitext.source(), &it.source),
                        cell(bitext.target(), &it.target)
                    ]
                });
                self.output
                    .print(&["pair", "source", "target"], rows.collect::<Vec<_>>())
            }
            _ => self.print_frequent(aligned.phrases()),
        }
    }
}
