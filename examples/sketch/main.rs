//! A word's collocates by grammatical relation, beside another word's, or the words like it.

mod page;

use std::{path::PathBuf, process::ExitCode};

use clap::Parser;
use cli::{CorpusArgs, OutputArgs, Result, ensure};
use lexometry::{
    association::{SketchGrammar, Sketcher},
    base::Tabular,
    corpus_index::{Collection, Reader},
    rulesel::Tagger,
};

/// So many rows of each relation are shown, unless --top or --all asks for others.
const PER_RELATION: usize = 8;

/// Show a word's whole behaviour: its collocates in each grammatical relation.
#[derive(Parser)]
struct Args {
    /// The lemma
    lemma: String,
    /// Count the lemma only where it has this tag
    #[arg(long, value_name = "TAG")]
    pos: Option<String>,
    /// List only what is seen this often or more
    #[arg(long, value_name = "N", default_value_t = 2)]
    min_frequency: usize,
    /// List this many collocates in each relation [default: 8; with --top or --all, all of them,
    /// pronouns and distant words too]
    #[arg(long, value_name = "N", conflicts_with_all = ["similar", "lines"])]
    per_relation: Option<usize>,
    /// Find relations by the queries in this file
    #[arg(long, value_name = "FILE")]
    grammar: Option<PathBuf>,
    /// Find relations by the built-in grammar, even if the corpus has dependencies
    #[arg(long, conflicts_with = "grammar")]
    from_tags: bool,
    /// First tag the corpus, with a tagger learned from this treebank
    #[arg(long, value_name = "FILE.conllu")]
    train: Vec<PathBuf>,
    /// First tag the corpus, with a tagger that `tag --save` saved
    #[arg(long, value_name = "FILE", conflicts_with = "train")]
    model: Option<PathBuf>,
    /// Set the collocates of another lemma beside these
    #[arg(long, value_name = "LEMMA")]
    versus: Option<String>,
    /// List the words that keep the same company
    #[arg(long, conflicts_with = "versus")]
    similar: bool,
    /// Show the concordance of one row
    #[arg(long, num_args = 2, value_names = ["RELATION", "COLLOCATE"])]
    #[arg(conflicts_with_all = ["versus", "similar", "html", "min_frequency"])]
    lines: Vec<String>,
    /// Also write the result as a web page
    #[arg(long, value_name = "FILE", value_parser = cli::output_file(&["html", "htm"]))]
    html: Option<cli::OutputFile>,
    #[command(flatten)]
    input: CorpusArgs,
    #[command(flatten)]
    output: OutputArgs,
}

fn main() -> ExitCode {
    cli::run(|args: Args| {
        let sketcher = args.sketcher()?;
        let (lemma, text) = (&args.lemma, sketcher.text().clone());
        for word in args
            .versus
            .iter()
            .chain([lemma])
            .filter(|word| text.whole().frequency(word) == 0)
        {
            cli::note(format_args!(
                "warning: `{word}` is not a {} of this corpus",
                text.layer_name()
            ));
        }
        let title = args
            .pos
            .iter()
            .fold(lemma.clone(), |it, tag| format!("{it} ({tag})"));
        if let [relation, collocate] = &args.lines[..] {
            args.print_lines(sketcher, relation, collocate)
        } else if args.similar {
            let words = sketcher.top(args.output.limit()).similar(lemma)?;
            args.write_page(|| Ok(page::similar(&title, &words)))?;
            args.output.print_list(&words)
        } else if let Some(other) = &args.versus {
            let rows = args.limited(sketcher).difference(lemma, other)?;
            args.write_page(|| Ok(page::difference([lemma, other], &rows)))?;
            args.print_rows(&rows)
        } else {
            let rows = args.limited(sketcher).sketch(lemma)?;
            args.write_page(|| page::sketch(&title, &rows, &text))?;
            args.print_rows(&rows)
        }
    })
}

impl Args {
    fn sketcher(&self) -> Result<Sketcher> {
        let grammar = match &self.grammar {
            Some(path) => Some(SketchGrammar::parse(&self.input.read.text(path)?)?),
            None => self.from_tags.then(SketchGrammar::universal),
        };
        let sketcher = Sketcher::new(self.tagged_text()?)
            .min_frequency(self.min_frequency)
            .progress(cli::progress());
        let sketcher = self.pos.iter().fold(sketcher, |it, tag| it.pos(tag));
        Ok(grammar.into_iter().fold(sketcher, Sketcher::grammar))
    }

    fn tagged_text(&self) -> Result<Collection> {
        let tagger = match (&self.model, &self.train[..]) {
            (Some(path), _) => Tagger::open(path)?,
            (None, []) => {
                let text = self.input.text()?;
                let is_raw = text.layers().len() == 1 && self.grammar.is_none();
                ensure!(
                    !is_raw,
                    "the corpus has no tags; name a treebank with --train FILE.conllu"
                );
                return Ok(text);
            }
            (None, paths) => {
                let reader = Reader::new().format("conllu".parse()?);
                let treebank = reader.read(paths.iter().map(|path| cli::source(path)))?;
                Tagger::trainer()
                    .progress(cli::progress())
                    .train(&treebank)?
            }
        };
        Ok(self
            .input
            .view_of(&tagger.tag(&self.input.corpus()?)?)?
            .into())
    }

    fn limited(&self, sketcher: Sketcher) -> Sketcher {
        let OutputArgs { top, all, .. } = self.output;
        let is_summary = !all && top.is_none();
        let usual = if is_summary { PER_RELATION } else { usize::MAX };
        sketcher
            .keep_pronouns(!is_summary)
            .keep_distant(!is_summary)
            .per_relation(self.per_relation.unwrap_or(usual))
            .top(top.unwrap_or(usize::MAX))
    }

    /// The sketcher has chosen the rows already.
    fn print_rows(&self, rows: &impl Tabular) -> Result<()> {
        OutputArgs {
            all: true,
            ..self.output
        }
        .print_list(rows)
    }

    fn print_lines(&self, sketcher: Sketcher, relation: &str, collocate: &str) -> Result<()> {
        let text = sketcher.text().clone();
        let rows = sketcher.min_frequency(1).sketch(&self.lemma)?;
        let mut own = rows.iter().filter(|row| row.relation == relation);
        match own.find(|row| text.form(&row.collocate) == text.form(collocate)) {
            Some(row) => self.output.print_list(&row.concordance(text)?),
            None => cli::bail!("the sketch has no row `{relation} {collocate}`"),
        }
    }

    fn write_page(&self, page: impl FnOnce() -> Result<String>) -> Result<()> {
        let Some(path) = &self.html else {
            return Ok(());
        };
        let page = page()?;
        cli::write_file(path, |out| out.write_all(page.as_bytes()))
    }
}
