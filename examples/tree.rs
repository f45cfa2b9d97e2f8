//! Grows a decision tree from a table of examples.

use std::{
    fmt::Display,
    io::Write,
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::{Parser, ValueEnum};
use cli::{Cell, OutputArgs, Result, row};
use lexometry::{
    base::Tabular,
    corpus_index::Encoding,
    rulesel::{
        Cart, Classes, Confusion, Criterion, Dataset, Numbers, Outcome, Pruning, Table, Tree,
    },
};

/// Learn yes-or-no questions that predict one column of a table from the others.
#[derive(Parser)]
struct Args {
    /// A CSV or TSV file with a header, and an example a row
    #[arg(
        required_unless_present = "model",
        conflicts_with = "model",
        requires = "target"
    )]
    table: Option<PathBuf>,
    /// The column to predict
    #[arg(long, value_name = "COLUMN")]
    target: Option<String>,
    /// Predict a number, and not a class
    #[arg(long)]
    regress: bool,
    /// Ask nothing about these columns
    #[arg(long, value_name = "COLUMN,...", value_delimiter = ',')]
    ignore: Vec<String>,
    /// Take these columns as categories, though they hold numbers
    #[arg(long, value_name = "COLUMN,...", value_delimiter = ',')]
    categorical: Vec<String>,
    /// Measure impurity by entropy, and not by Gini's index
    #[arg(long, conflicts_with = "regress")]
    entropy: bool,
    /// The most questions on the way to an answer
    #[arg(long, value_name = "N")]
    max_depth: Option<usize>,
    /// The fewest examples behind an answer
    #[arg(long, value_name = "N", default_value_t = 1)]
    min_leaf: usize,
    /// Grow until each leaf is pure or cannot be split, instead of pruning by cross-validation
    #[arg(long)]
    unpruned: bool,
    /// How to print the tree
    #[arg(long, value_enum, default_value = "questions")]
    show: Show,
    /// Instead, print the tree's scores on this table
    #[arg(
        long,
        value_name = "TABLE",
        requires = "target",
        conflicts_with = "show"
    )]
    test: Option<PathBuf>,
    /// Instead, print this table with the further column `predicted`
    #[arg(long, value_name = "TABLE", conflicts_with_all = ["show", "test"])]
    predict: Option<PathBuf>,
    /// Save the tree
    #[arg(long, value_name = "FILE", value_parser = cli::output_file(&["lxm"]))]
    save: Option<cli::OutputFile>,
    /// Use a saved tree
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// The encoding of tables with no byte-order mark [default: UTF-8]
    #[arg(long, value_name = "LABEL")]
    encoding: Option<Encoding>,
    #[command(flatten)]
    output: OutputArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Show {
    Questions,
    Rules,
    Dot,
    /// Each column's share of the impurity that the questions remove
    Importances,
}

fn main() -> ExitCode {
    cli::run(|args: Args| {
        let of_growing = "ignore categorical entropy max-depth min-leaf unpruned";
        let prints_table = args.predict.is_some() || args.show == Show::Importances;
        cli::check_flags([
            (args.model.is_some(), of_growing, "with --model"),
            (
                !prints_table,
                "top all format",
                "without --predict or --show importances",
            ),
        ])?;
        if args.regress {
            args.regress()
        } else {
            args.classify()
        }
    })
}

impl Args {
    fn classify(&self) -> Result<()> {
        let tree: Tree<Classes> = self.tree(|cart, train| {
            Ok(cart.classify(&self.features(train)?, &train.labels(self.target())?)?)
        })?;
        self.print(&tree, |test, answers| {
            Ok(Confusion::new(
                test.labels(self.target())?.iter().zip(answers),
            ))
        })
    }

    fn regress(&self) -> Result<()> {
        let tree: Tree<Numbers> = self.tree(|cart, train| {
            Ok(cart.regress(&self.features(train)?, &train.numbers(self.target())?)?)
        })?;
        self.print(&tree, |test, answers| {
            let errors = test.numbers(self.target())?.into_iter().zip(&answers);
            let squares: f64 = errors.map(|(right, found)| (right - found).powi(2)).sum();
            let mean = squares / answers.len() as f64;
            Ok(format!("root mean squared error {:.4}\n", mean.sqrt()))
        })
    }

    fn target(&self) -> &str {
        self.target.as_deref().unwrap_or_default()
    }

    fn features(&self, train: &Dataset) -> Result<Table> {
        Ok(train.features(self.ignore.iter().chain(&self.target))?)
    }

    fn read(&self, path: &Path) -> Result<Dataset> {
        let text = cli::source(path).decode(self.encoding.unwrap_or_default())?;
        Ok(Dataset::parse(&text)?)
    }

    fn tree<O: Outcome>(
        &self,
        grow: impl Fn(Cart, &Dataset) -> Result<Tree<O>>,
    ) -> Result<Tree<O>> {
        let Some(path) = &self.table else {
            return Ok(Tree::open(self.model.clone().unwrap_or_default())?);
        };
        let mut cart = Cart::new()
            .max_depth(self.max_depth.unwrap_or(usize::MAX))
            .min_leaf(self.min_leaf)
            .progress(cli::progress());
        if self.entropy {
            cart = cart.criterion(Criterion::Entropy);
        }
        if self.unpruned {
            cart = cart.pruning(Pruning::None).caution(0.0);
        }
        grow(cart, &self.read(path)?.categorical(&self.categorical)?)
    }

    fn print<'a, O: Outcome<Answer<'a>: Into<Cell<'a>>>, S: Display>(
        &self,
        tree: &'a Tree<O>,
        score: impl Fn(&Dataset, Vec<O::Answer<'a>>) -> Result<S>,
    ) -> Result<()> {
        if let Some(path) = &self.save {
            tree.save(path)?;
        }
        let Some(path) = self.test.as_ref().or(self.predict.as_ref()) else {
            return self.print_tree(tree);
        };
        let examples = self.read(path)?;
        let answers = tree.predict(&examples.features_for(tree)?)?;
        if self.test.is_some() {
            let mut out = cli::stdout();
            write!(out, "{}", score(&examples, answers)?)?;
            return Ok(out.flush()?);
        }
        let rows = Vec::from_iter(examples.table_rows());
        let rows = rows.iter().zip(answers);
        let rows = rows.map(|(cells, answer)| [cells.as_ref(), &[answer.into()]].concat());
        let columns = [&examples.columns()[..], &["predicted"]].concat();
        self.output.print(&columns, rows)
    }

    fn print_tree<O: Outcome>(&self, tree: &Tree<O>) -> Result<()> {
        if self.show == Show::Importances {
            let rows = tree.importances().into_iter();
            let rows = rows.map(|(name, share)| row![name, share]);
            return self.output.print(&["feature", "importance"], rows);
        }
        let mut out = cli::stdout();
        match self.show {
            Show::Rules => tree.rules().try_for_each(|rule| writeln!(out, "{rule}"))?,
            Show::Dot => tree.write_dot(&mut out)?,
            _ => write!(out, "{tree}")?,
        }
        Ok(out.flush()?)
    }
}
