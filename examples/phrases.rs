//! Lists the phrases of a bitext that translate each other.

use std::{io::Write, path::PathBuf, process::ExitCode};

use clap::{Parser, ValueEnum};
use cli::{BitextArgs, OutputArgs, Result, ZhouArgs, ensure};
use lexometry::alignment::{
    Champollion, ChunkAligner, ChunkAlignment, Chunker, ItgParser, PhraseExtractor, PhrasePair,
    WordAligner, WordAlignment, WordModel, WordPairs,
};
use lexometry::{
    base::Ranked,
    corpus_index::{Bitext, View},
    lexicon::{Lexicon, LexiconBuilder, LexiconMethod},
};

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
    zhou: ZhouArgs,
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
    /// Shallow parses of tagged text: two CoNLL-U files, or any bitext with --taggers
    Chunks,
    /// Zhou, Liu and Yu's whole system: chunks of adjusted words, matched through their lexicon
    Zhou,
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
    /// The translations of words (zhou)
    Lexicon,
}

fn main() -> ExitCode {
    cli::run(|args: Args| {
        args.check()?;
        args.check_flags()?;
        let bitext = args.input.bitext()?;
        bitext.sides().iter().for_each(cli::check_language);
        if args.translates() {
            return args.champollion(&bitext);
        }
        match args.method {
            Method::Consistent => {
                let table = args.extractor().extract(&bitext, &args.links(&bitext)?)?;
                args.output.print_list(&table)
            }
            Method::Itg => args.itg(&bitext),
            Method::Chunks | Method::Zhou => args.chunks(&bitext),
        }
    })
}

impl Args {
    fn check(&self) -> Result<()> {
        let can_show = match self.show {
            Show::Phrases => true,
            Show::Parses => self.method != Method::Consistent,
            Show::Links => self.method == Method::Itg,
            Show::Chunks | Show::Words | Show::Patterns => self.makes_chunks(),
            Show::Lexicon => self.method == Method::Zhou,
        };
        ensure!(
            !self.input.read.case_sensitive,
            "phrases are always counted in folded case"
        );
        ensure!(
            can_show,
            "this --method does not make what --show asks for; see --help"
        );
        ensure!(
            self.links.is_none() || self.method != Method::Itg,
            "--method itg needs a model, not --links"
        );
        Ok(())
    }

    fn check_flags(&self) -> Result<()> {
        let is_chunks = self.makes_chunks();
        let has_links = self.links.is_some() || self.model.is_some();
        let is_counted = matches!(self.show, Show::Phrases | Show::Patterns | Show::Lexicon);
        let is_table = is_chunks || self.show == Show::Phrases;
        let (of_links, of_phrases) = ("links model dictionary", "min-len max-len unfiltered");
        cli::check_flags([
            (self.translates(), "method show", "with --translate"),
            (self.translates(), of_links, "with --translate"),
            (self.translates(), of_phrases, "with --translate"),
            (
                !is_chunks,
                "rules taggers without",
                "without --method chunks or zhou",
            ),
            (is_chunks, of_phrases, "on chunks"),
            (
                self.method == Method::Zhou,
                "links model",
                "with --method zhou",
            ),
            (
                self.show == Show::Lexicon,
                "rules dictionary",
                "with --show lexicon",
            ),
            (
                !is_chunks && has_links,
                "dictionary",
                "with --links or --model",
            ),
            (self.show == Show::Chunks, of_links, "with --show chunks"),
            (!is_counted, of_phrases, "with this --show"),
            (!is_counted, "min-frequency", "with this --show"),
            (!is_table, "top", "with this --show"),
        ])
    }

    fn makes_chunks(&self) -> bool {
        matches!(self.method, Method::Chunks | Method::Zhou)
    }

    fn translates(&self) -> bool {
        !self.translate.is_empty() || self.translate_list.is_some()
    }

    fn dictionary(&self, bitext: &Bitext) -> Result<WordPairs> {
        match &self.dictionary {
            Some(path) => cli::word_pairs(path, self.input.read.encoding, bitext.sides()),
            None => Ok(WordPairs::default()),
        }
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
            Some(path) => WordAlignment::read(cli::source(path))?,
            None => self.model(bitext)?.align(bitext)?,
        })
    }

    fn extractor(&self) -> PhraseExtractor {
        let mut extractor = PhraseExtractor::new()
            .max_len(self.max_len)
            .progress(cli::progress());
        if self.unfiltered {
            extractor = extractor.unfiltered();
        }
        if let Some(min_len) = self.min_len {
            extractor = extractor.min_len(min_len);
        }
        if let Some(min_frequency) = self.min_frequency {
            extractor = extractor.min_frequency(min_frequency);
        }
        extractor
    }

    fn champollion(&self, bitext: &Bitext) -> Result<()> {
        let mut collocations = self.translate.clone();
        if let Some(path) = &self.translate_list {
            let text = self.input.read.text(path)?;
            let lines = text.lines().map(|(_, line)| line.trim().to_owned());
            collocations.extend(lines.filter(|line| !line.is_empty()));
        }
        let champollion = Champollion::new(bitext).min_frequency(self.min_frequency.unwrap_or(2));
        let mut translations = Vec::new();
        for (collocation, found) in collocations
            .iter()
            .zip(champollion.translate_all(&collocations)?)
        {
            match found {
                Some(translation) => translations.push(translation),
                None => cli::note(format_args!("no translation of `{collocation}`")),
            }
        }
        self.output.print_list(translations.as_slice())
    }

    fn itg(&self, bitext: &Bitext) -> Result<()> {
        let parser = ItgParser::new().progress(cli::progress());
        let parses = parser.parse(bitext, &self.model(bitext)?)?;
        for too_long in parses.iter().filter_map(|parse| parse.as_ref().err()) {
            cli::note(too_long);
        }
        match self.show {
            Show::Parses => {
                let mut out = cli::stdout();
                for parse in &parses {
                    let brackets = parse.as_ref().map(|parse| parse.brackets(bitext));
                    writeln!(out, "{}", brackets.unwrap_or_default())?;
                }
                Ok(out.flush()?)
            }
            Show::Links => Ok(WordAlignment::from_parses(&parses).write_pharaoh(cli::stdout())?),
            _ => self
                .output
                .print_list(&self.extractor().constituents(bitext, &parses)?),
        }
    }

    fn chunks(&self, raw: &Bitext) -> Result<()> {
        let is_zhou = self.method == Method::Zhou;
        let acquisition = self.zhou.acquisition(is_zhou)?;
        let has_tags = |side: &View| side.layer("pos").is_ok();
        ensure!(
            !self.zhou.taggers.is_empty() || raw.sides().iter().all(has_tags),
            "chunks need tags: name a treebank or a saved tagger for each side with --taggers"
        );
        let aligner = self.chunk_aligner(raw)?;
        let mut lexicon = self
            .zhou
            .configure(Lexicon::builder().method(LexiconMethod::Zhou));
        lexicon = lexicon.progress(cli::progress());
        // Tags that come with the text stay with its own tokens, which --links may count.
        let bitext = || match is_zhou || !self.zhou.taggers.is_empty() {
            true => acquisition.prepare(raw),
            false => Ok(raw.clone()),
        };
        match self.show {
            Show::Chunks => self.output.print_list(&aligner.chunk(&bitext()?)?),
            Show::Lexicon => {
                lexicon = self
                    .min_frequency
                    .into_iter()
                    .fold(lexicon, LexiconBuilder::min_frequency);
                self.output.print_list(&lexicon.build(&bitext()?)?)
            }
            _ if is_zhou => {
                let system = acquisition.lexicon(lexicon).chunks(aligner);
                self.print_chunks(
                    &system
                        .dictionary(self.dictionary(raw)?)
                        .acquire(raw)?
                        .chunks,
                )
            }
            _ => {
                let bitext = bitext()?;
                let learned = WordPairs::from_links(&bitext, &self.links(&bitext)?)?;
                let word_pairs = learned.into_iter().chain(self.dictionary(&bitext)?);
                self.print_chunks(&aligner.align(&bitext, &word_pairs.collect())?)
            }
        }
    }

    fn chunk_aligner(&self, bitext: &Bitext) -> Result<ChunkAligner> {
        let chunker = |side: usize| match self.rules.get(side) {
            Some(path) => Chunker::read(cli::source(path)),
            None => Chunker::for_corpus(&bitext.sides()[side]),
        };
        Ok(ChunkAligner::new()
            .source_chunker(chunker(0)?)
            .target_chunker(chunker(1)?))
    }

    fn print_chunks(&self, aligned: &ChunkAlignment) -> Result<()> {
        let percent = 100.0 * aligned.matched_share();
        cli::note(format_args!("{percent:.1}% of the chunks are matched"));
        match self.show {
            Show::Patterns => self.print_frequent(aligned.patterns()),
            Show::Words => self.output.print_list(&aligned.words()),
            Show::Parses => self.output.print_list(aligned),
            _ => self.print_frequent(aligned.phrases()),
        }
    }

    fn print_frequent(&self, pairs: Ranked<PhrasePair>) -> Result<()> {
        let is_frequent = |pair: &PhrasePair| pair.frequency >= self.min_frequency.unwrap_or(1);
        let frequent: Vec<_> = pairs.into_iter().filter(is_frequent).collect();
        self.output.print_list(frequent.as_slice())
    }
}
