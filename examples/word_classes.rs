//! Finds the natural word classes of a corpus.

use std::{path::PathBuf, process::ExitCode};

use clap::{Parser, ValueEnum};
use cli::{Context, CorpusArgs, OutputArgs, Result, row};
use lexometry::clustering::{
    Contexts, Linkage, Member, Method, Neighbours, Weighting, WordClasses, WordClusterer,
};

/// How many of a class's words a summary shows.
const SAMPLE: usize = 12;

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
    #[arg(long, value_name = "WORD", conflicts_with_all = ["classes", "summary", "paths_file", "newick"])]
    similar: Option<String>,
    /// Write each word's bit string in the format of wcluster (brown, hierarchy)
    #[arg(long = "paths", value_name = "FILE")]
    paths_file: Option<PathBuf>,
    /// Write the tree of the classes in Newick format (brown, hierarchy)
    #[arg(long, value_name = "FILE")]
    newick: Option<PathBuf>,
    /// Count a word's shape and ending as this many occurrences each (brown)
    #[arg(long, value_name = "N")]
    spelling: Option<u32>,
    /// The neighbours in a context vector: left, right, both, or the width of a window
    #[arg(long, default_value = "both", value_parser = neighbours)]
    neighbours: Neighbours,
    /// What a count becomes in a context vector
    #[arg(long, value_enum, default_value = "log")]
    weighting: WeightingName,
    /// The distance between clusters (hierarchy)
    #[arg(long, value_enum, default_value = "ward")]
    linkage: LinkageName,
    /// The seed of the start (kmeans, lbg)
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

#[derive(Clone, Copy, ValueEnum)]
enum WeightingName {
    Count,
    Log,
    Ppmi,
}

#[derive(Clone, Copy, ValueEnum)]
enum LinkageName {
    Single,
    Complete,
    Average,
    Weighted,
    Ward,
    Centroid,
    Median,
}

fn neighbours(name: &str) -> Result<Neighbours> {
    Ok(match name {
        "left" => Neighbours::Left,
        "right" => Neighbours::Right,
        "both" => Neighbours::Both,
        _ => Neighbours::Window(
            name.parse()
                .context("expected left, right, both or a number")?,
        ),
    })
}

impl Args {
    fn contexts(&self) -> Contexts {
        let weighting = match self.weighting {
            WeightingName::Count => Weighting::Count,
            WeightingName::Log => Weighting::Log,
            WeightingName::Ppmi => Weighting::PositivePmi,
        };
        Contexts::new()
            .neighbours(self.neighbours)
            .weighting(weighting)
    }

    fn clusterer(&self) -> WordClusterer {
        let method = match self.method {
            MethodName::Brown => Method::Brown,
            MethodName::Kmeans => Method::KMeans,
            MethodName::Lbg => Method::Lbg,
            MethodName::Hierarchy => Method::Hierarchy(match self.linkage {
                LinkageName::Single => Linkage::Single,
                LinkageName::Complete => Linkage::Complete,
                LinkageName::Average => Linkage::Average,
                LinkageName::Weighted => Linkage::Weighted,
                LinkageName::Ward => Linkage::Ward,
                LinkageName::Centroid => Linkage::Centroid,
                LinkageName::Median => Linkage::Median,
            }),
        };
        let clusterer = WordClusterer::new(self.classes.unwrap_or_default())
            .method(method)
            .min_frequency(self.min_frequency)
            .contexts(self.contexts())
            .seed(self.seed)
            .progress(cli::progress());
        self.spelling
            .into_iter()
            .fold(clusterer, WordClusterer::spelling)
    }
}

fn main() -> ExitCode {
    cli::run(|args: Args| {
        let view = args.corpus.view()?;
        if let Some(word) = &args.similar {
            let vectors = args
                .contexts()
                .min_frequency(args.min_frequency)
                .build(&view)?;
            let similar = vectors.nearest(&view.form(word), usize::MAX);
            let similar = similar.with_context(|| format!("`{word}` is absent or too rare"))?;
            let rows = similar.into_iter().map(|(word, cosine)| row![word, cosine]);
            return args.output.print(&["word", "score"], rows);
        }
        let classes = args.clusterer().cluster(&view)?;
        if let Some(path) = &args.paths_file {
            cli::write_file(path, |out| classes.write_paths(out))?;
        }
        if let Some(path) = &args.newick {
            cli::write_file(path, |out| classes.write_newick(out))?;
        }
        if args.summary {
            return summarise(&classes, &args.output);
        }
        let rows = classes
            .members()
            .iter()
            .map(|it| row![&it.word, it.class, it.frequency]);
        args.output.print(&["word", "class", "frequency"], rows)
    })
}

fn summarise(classes: &WordClasses, output: &OutputArgs) -> Result<()> {
    let summary = |members: &[Member]| {
        let words: Vec<&str> = members
            .iter()
            .take(SAMPLE)
            .map(|member| &*member.word)
            .collect();
        let frequency: u64 = members
            .iter()
            .map(|member| u64::from(member.frequency))
            .sum();
        row![members[0].class, members.len(), frequency, words.join(" ")]
    };
    let rows: Vec<_> = classes.classes().map(summary).collect();
    output.print(&["class", "size", "frequency", "words"], rows)
}
