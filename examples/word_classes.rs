//! Finds the natural word classes of a corpus.

use std::process::ExitCode;

use clap::{Parser, ValueEnum};
use cli::{Context, CorpusArgs, OutputArgs, row};
use lexometry::clustering::{Contexts, Linkage, Method, Neighbours, Weighting, WordClusterer};

/// Groups words that occur in like contexts.
#[derive(Parser)]
struct Args {
    /// How many classes to find
    #[arg(long, value_name = "K", required_unless_present = "similar")]
    classes: Option<usize>,
    /// How to find them
    #[arg(long, value_enum, default_value = "brown")]
    method: MethodName,
    /// Leave out rarer words
    #[arg(long, value_name = "N", default_value_t = 1)]
    min_frequency: usize,
    /// Print a row for each class, with its commonest words
    #[arg(long)]
    summary: bool,
    /// Instead of classes, list the words whose contexts are most like this one's
    #[arg(long, value_name = "WORD")]
    #[arg(conflicts_with_all = ["classes", "summary", "paths_file", "newick"])]
    similar: Option<String>,
    /// Write each word's bit string in the format of wcluster (brown, hierarchy)
    #[arg(long = "paths", value_name = "FILE", value_parser = cli::output_file(&["tsv"]))]
    paths_file: Option<cli::OutputFile>,
    /// Write the tree of the classes in Newick format (brown, hierarchy)
    #[arg(long, value_name = "FILE", value_parser = cli::output_file(&["nwk"]))]
    newick: Option<cli::OutputFile>,
    /// How much a word's shape and ending count; 0 for not at all [default: 1]
    #[arg(long, value_name = "N")]
    spelling: Option<u32>,
    /// The neighbours in a context vector: left, right, both, or the width of a window
    #[arg(long, default_value = "both")]
    neighbours: Neighbours,
    /// What a count becomes in a context vector: count, log or ppmi
    #[arg(long, default_value = "log")]
    weighting: Weighting,
    /// Count neighbours as words, and not by the classes of a first draft (kmeans, lbg, hierarchy)
    #[arg(long)]
    no_draft: bool,
    /// The distance between clusters (hierarchy): single, complete, average, weighted, ward,
    /// centroid or median
    #[arg(long, default_value = "ward")]
    linkage: Linkage,
    /// The seed of the start and of the draft (kmeans, lbg, hierarchy)
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    corpus: CorpusArgs,
    #[command(flatten)]
    output: OutputArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum MethodName {
    Brown,
    Kmeans,
    Lbg,
    Hierarchy,
}

impl Args {
    fn contexts(&self) -> Contexts {
        Contexts::new()
            .neighbours(self.neighbours)
            .weighting(self.weighting)
    }

    fn clusterer(&self) -> WordClusterer {
        let method = match self.method {
            MethodName::Brown => Method::Brown,
            MethodName::Kmeans => Method::KMeans,
            MethodName::Lbg => Method::Lbg,
            MethodName::Hierarchy => Method::Hierarchy(self.linkage),
        };
        let clusterer = WordClusterer::new(self.classes.unwrap_or_default())
            .method(method)
            .min_frequency(self.min_frequency)
            .contexts(self.contexts())
            .draft(!self.no_draft)
            .seed(self.seed)
            .progress(cli::progress());
        match self.spelling {
            Some(weight) => clusterer.spelling(weight),
            None => clusterer,
        }
    }
}

fn main() -> ExitCode {
    cli::run(|args: Args| {
        check_flags(&args)?;
        let text = args.corpus.text()?;
        if let Some(word) = &args.similar {
            let vectors = args
                .contexts()
                .min_frequency(args.min_frequency)
                .build(&text)?;
            let similar = vectors.nearest(&text.form(word), usize::MAX);
            let similar = similar.with_context(|| format!("`{word}` is absent or too rare"))?;
            let rows = similar.into_iter().map(|(word, cosine)| row![word, cosine]);
            return args.output.print(&["word", "score"], rows);
        }
        let classes = args.clusterer().cluster(&text)?;
        if let Some(path) = &args.paths_file {
            cli::write_file(path, |out| classes.write_paths(out))?;
        }
        if let Some(path) = &args.newick {
            cli::write_file(path, |out| classes.write_newick(out))?;
        }
        if args.summary {
            return args.output.print_list(classes.summaries().as_slice());
        }
        args.output.print_list(&classes)
    })
}

fn check_flags(args: &Args) -> cli::Result<()> {
    use MethodName::{Brown, Hierarchy};
    cli::check_flags([
        (
            args.similar.is_some(),
            "method spelling linkage seed no-draft",
            "with --similar",
        ),
        (
            matches!(args.method, Brown) && args.similar.is_none(),
            "neighbours weighting seed no-draft",
            "with --method brown",
        ),
        (
            !matches!(args.method, Hierarchy),
            "linkage",
            "without --method hierarchy",
        ),
        (
            matches!(args.method, Hierarchy) && args.no_draft,
            "seed",
            "on a hierarchy with no draft",
        ),
    ])
}
