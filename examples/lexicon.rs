//! Learns a bilingual lexicon of words and terms from a bitext.

use std::{path::PathBuf, process::ExitCode};

use clap::Parser;
use cli::{BitextArgs, EncoderArgs, OutputArgs, Result, ZhouArgs, row};
use lexometry::lexicon::{Lexicon, LexiconMethod, Translation};
use lexometry::{base::Record, corpus_index::Bitext, termextract::UnitExtractor};

/// Learn a bilingual lexicon of words and terms from a bitext
#[derive(Parser)]
struct Args {
    /// How translations are found: alignment, log-likelihood or zhou
    #[arg(long, default_value = "alignment")]
    method: LexiconMethod,
    /// Make a term base: noun phrases that are terms, in their base forms, the best first
    #[arg(long, conflicts_with = "untranslated")]
    terms: bool,
    /// In how many pairs a translation must be found [default: 2; for zhou, a source seen 3 times]
    #[arg(long, value_name = "N")]
    min_frequency: Option<usize>,
    /// The most translations of one word or term
    #[arg(long, value_name = "N", default_value_t = 5)]
    max_translations: usize,
    /// Take each multi-word unit of Frasse-2 as one token
    #[arg(long, conflicts_with_all = ["terms", "taggers"])]
    units: bool,
    /// Count identical pairs each time
    #[arg(long)]
    keep_repeats: bool,
    /// Known translations, to guide the aligner: a table, CC-CEDICT, EDICT or a saved dictionary
    #[arg(long, value_name = "FILE")]
    dictionary: Option<PathBuf>,
    /// Print only the translations of this word or term; can be repeated
    #[arg(long, value_name = "WORD")]
    lookup: Vec<String>,
    /// Print an example pair beside each translation
    #[arg(long)]
    examples: bool,
    /// Print the words that have no translation instead
    #[arg(long, conflicts_with_all = ["lookup", "examples"])]
    untranslated: bool,
    /// Also write the whole lexicon as a TBX term base
    #[arg(long, value_name = "FILE", value_parser = cli::output_file(&["tbx"]))]
    tbx: Option<cli::OutputFile>,
    /// Also save the whole lexicon as a compiled dictionary
    #[arg(long, value_name = "FILE", value_parser = cli::output_file(&["lxm"]))]
    save: Option<cli::OutputFile>,
    #[command(flatten)]
    encoder: EncoderArgs,
    #[command(flatten)]
    zhou: ZhouArgs,
    #[command(flatten)]
    input: BitextArgs,
    #[command(flatten)]
    output: OutputArgs,
}

fn main() -> ExitCode {
    cli::run(|args: Args| {
        let lexicon = args.lexicon()?;
        if let Some(path) = &args.tbx {
            cli::write_file(path, |out| lexicon.write_tbx(out))?;
        }
        if let Some(path) = &args.save {
            lexicon.to_dictionary()?.save(path)?;
        }
        if args.untranslated {
            return args.print_untranslated(&lexicon);
        }
        if args.lookup.is_empty() {
            return args.print(lexicon.iter().collect());
        }
        let mut found = Vec::new();
        for word in &args.lookup {
            if lexicon.best(word).is_none() {
                cli::note(format_args!("no translation of `{word}`"));
            }
            found.extend(lexicon.translations(word));
        }
        args.print(found)
    })
}

impl Args {
    fn lexicon(&self) -> Result<Lexicon> {
        let mut builder = self
            .zhou
            .configure(Lexicon::builder())
            .method(self.method)
            .terms(self.terms)
            .max_translations(self.max_translations)
            .keep_repeats(self.keep_repeats)
            .case(self.input.read.case())
            .progress(cli::progress());
        if let Some(min_frequency) = self.min_frequency {
            builder = builder.min_frequency(min_frequency);
        }
        let is_aligned = self.method == LexiconMethod::Alignment;
        cli::check_flags([(
            !is_aligned,
            "dictionary encoder",
            "without --method alignment",
        )])?;
        let (bitext, encoder) = (self.bitext()?, self.encoder.open()?);
        if let Some(path) = &self.dictionary {
            let known = cli::word_pairs(path, self.input.read.encoding, bitext.sides())?;
            builder = builder.dictionary(known);
        }
        if let Some(encoder) = encoder {
            builder = builder.encoder(encoder);
        }
        Ok(builder.build(&bitext)?)
    }

    fn bitext(&self) -> Result<Bitext> {
        let is_zhou = self.method == LexiconMethod::Zhou;
        let acquisition = self.zhou.acquisition(is_zhou)?;
        let mut bitext = self.input.bitext()?;
        bitext.sides().iter().for_each(cli::check_language);
        if is_zhou || self.units || !self.zhou.taggers.is_empty() {
            bitext = acquisition.prepare(&bitext)?;
        }
        if self.units {
            bitext = UnitExtractor::new().rewrite_bitext(&bitext)?;
        }
        Ok(bitext)
    }

    fn print_untranslated(&self, lexicon: &Lexicon) -> Result<()> {
        let mut rows = Vec::new();
        for (side, words) in [
            ("source", lexicon.untranslated_source()),
            ("target", lexicon.untranslated_target()),
        ] {
            rows.extend(words.iter().map(|word| row![side, word]));
        }
        self.output.print(&["side", "word"], rows)
    }

    fn print(&self, translations: Vec<&Translation>) -> Result<()> {
        let mut columns = Translation::COLUMNS.to_vec();
        if self.examples {
            columns.extend(["source_example", "target_example"]);
        }
        let rows = translations.into_iter().map(|translation| {
            let mut row = translation.cells().as_ref().to_vec();
            if self.examples {
                let example = &translation.examples[0];
                row.extend(row![&example.source, &example.target]);
            }
            row
        });
        self.output.print(&columns, rows)
    }
}
