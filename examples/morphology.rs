//! Tells how Chinese two-character words are built.

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::Parser;
use cli::{Cell, OutputArgs, Result, ensure, row};
use lexometry::{
    base::Record,
    corpus_index::{Encoding, Text},
    lexicon::{
        Analysis, Annotations, LabelledWords, MorphologyFeatures, MorphologyLearner,
        MorphologyModel, MorphologyTrainer,
    },
    rulesel::CrossValidation,
};

/// Tell how Chinese two-character words are built
#[derive(Parser)]
struct Args {
    /// A file with a word a line, and perhaps its pinyin after a tab; or `-` for standard input
    #[arg(required_unless_present_any = ["cross_validate", "save", "annotations"])]
    words: Option<PathBuf>,
    /// moedict JSON, CC-CEDICT or another dictionary; repeat it for more
    #[arg(long, value_name = "FILE", required_unless_present_any = ["model", "annotations"])]
    dictionary: Vec<PathBuf>,
    /// A table of words and their types
    #[arg(long, value_name = "LABELS", required_unless_present_any = ["model", "annotations"])]
    train: Option<PathBuf>,
    /// Score the model over this many folds; without WORDS, also list each labelled word's held-out
    /// type
    #[arg(long, value_name = "K")]
    cross_validate: Option<usize>,
    /// Seeds the division into folds
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// full, characters or paper
    #[arg(long, default_value = "full")]
    features: MorphologyFeatures,
    /// svm, crf or naive-bayes
    #[arg(long, visible_alias = "method", default_value = "svm")]
    learner: MorphologyLearner,
    /// Treat every pronunciation as unknown
    #[arg(long)]
    no_pronunciations: bool,
    /// Apply the rules of all the paper's eight types, also of those that the labels lack
    #[arg(long)]
    all_types: bool,
    /// Add a column with each type's probability
    #[arg(long, requires = "words")]
    probabilities: bool,
    /// Save the trained model
    #[arg(long, value_name = "FILE", value_parser = cli::output_file(&["lxm"]))]
    save: Option<cli::OutputFile>,
    /// Apply a saved model instead of training
    #[arg(long, value_name = "FILE", conflicts_with_all = [
        "train", "cross_validate", "features", "learner", "no_pronunciations", "all_types",
    ])]
    model: Option<PathBuf>,
    /// Instead, list the majority vote of a table with a column for each annotator, and report
    /// their agreement
    #[arg(long, value_name = "FILE", conflicts_with_all = [
        "words", "train", "model", "cross_validate", "save",
    ])]
    annotations: Option<PathBuf>,
    /// The encoding of files that are not UTF-8 and have no byte-order mark
    #[arg(long, value_name = "LABEL")]
    encoding: Option<Encoding>,
    #[command(flatten)]
    output: OutputArgs,
}

fn main() -> ExitCode {
    cli::run(|args: Args| {
        check_flags(&args)?;
        if let Some(path) = &args.annotations {
            return args.vote(&Annotations::parse(&args.text(path)?)?);
        }
        let words = args
            .words
            .as_deref()
            .map(|path| args.text(path))
            .transpose()?;
        let model = match (&args.model, &args.train) {
            (Some(path), _) => Some(MorphologyModel::open(path)?),
            (_, Some(path)) => args.learn(&LabelledWords::parse(&args.text(path)?)?)?,
            _ => None,
        };
        let Some(model) = model else { return Ok(()) };
        args.save.iter().try_for_each(|path| model.save(path))?;
        words.map_or(Ok(()), |words| args.classify(&model, &words))
    })
}

fn check_flags(args: &Args) -> Result<()> {
    let of_training = "dictionary features learner no-pronunciations all-types";
    cli::check_flags([
        (
            args.cross_validate.is_none(),
            "seed",
            "without --cross-validate",
        ),
        (
            args.model.is_some(),
            "dictionary",
            "with --model, which holds its own",
        ),
        (
            args.annotations.is_some(),
            of_training,
            "with --annotations",
        ),
    ])
}

impl Args {
    fn text(&self, path: &Path) -> Result<Text> {
        Ok(cli::source(path).decode(self.encoding.unwrap_or_default())?)
    }

    /// Cross-validates if asked to, and trains a model if there is a use for one.
    fn learn(&self, labelled: &LabelledWords) -> Result<Option<MorphologyModel>> {
        let dictionary = cli::dictionary(&self.dictionary, self.encoding)?;
        let trainer = MorphologyTrainer::new()
            .features(self.features)
            .learner(self.learner)
            .pronunciations(!self.no_pronunciations)
            .all_types(self.all_types)
            .progress(cli::progress());
        if let Some(folds) = self.cross_validate {
            let held_out = trainer.cross_validate(
                &dictionary,
                labelled,
                CrossValidation::new(folds).seed(self.seed),
            )?;
            if self.words.is_none() {
                self.print(&held_out.analyses, &[])?;
            }
            cli::note(held_out.confusion);
        }
        let is_needed = self.words.is_some() || self.save.is_some();
        Ok(is_needed
            .then(|| trainer.train(&dictionary, labelled))
            .transpose()?)
    }

    /// Prints the words that can be classified, and names the others.
    fn classify(&self, model: &MorphologyModel, text: &Text) -> Result<()> {
        let mut analyses = Vec::new();
        let mut refused = 0;
        for analysis in model.classify_lines(text) {
            match analysis {
                Ok(analysis) => analyses.push(analysis),
                Err(problem) => {
                    cli::note(problem);
                    refused += 1;
                }
            }
        }
        let types = if self.probabilities {
            model.types()
        } else {
            &[]
        };
        self.print(&analyses, types)?;
        let words = analyses.len() + refused;
        ensure!(
            refused == 0,
            "{refused} of {words} words could not be classified"
        );
        Ok(())
    }

    /// Prints the analyses, with a further column for the probability of each of `types`.
    fn print(&self, analyses: &[Analysis], types: &[String]) -> Result<()> {
        let mut columns = Analysis::COLUMNS.to_vec();
        columns.extend(types.iter().map(String::as_str));
        let rows = analyses.iter().map(|analysis| {
            let mut row = analysis.cells().as_ref().to_vec();
            row.extend(
                analysis.probabilities[..types.len()]
                    .iter()
                    .copied()
                    .map(Cell::from),
            );
            row
        });
        self.output.print(&columns, rows)
    }

    fn vote(&self, annotations: &Annotations) -> Result<()> {
        let majority = annotations.majority();
        self.output.print(
            &["word", "type"],
            majority.iter().map(|(word, label)| row![word, label]),
        )?;
        for word in annotations.ties() {
            cli::note(format_args!("tied: {word}"));
        }
        for (one, other, kappa) in annotations.kappas() {
            cli::note(format_args!("{one} and {other}: kappa {kappa:.3}"));
        }
        if let Some(kappa) = annotations.mean_kappa() {
            cli::note(format_args!("mean kappa {kappa:.3}"));
        }
        for (name, confusion) in annotations.against(&majority) {
            cli::note(format_args!("\n{name} against the majority:\n{confusion}"));
        }
        Ok(())
    }
}
