//! Groups the keywords of a bitext into clusters of synonyms.

use std::{path::PathBuf, process::ExitCode};

use clap::{ArgGroup, Parser};
use cli::{BitextArgs, Context, OutputArgs, ReadArgs, Result};
use lexometry::base::Tabular;
use lexometry::lexicon::{
    Cluster, KeywordGraph, KeywordLink, KeywordLinker, Thesaurus, ThesaurusMethod,
};

/// Group the keywords of a bitext into clusters of synonyms
#[derive(Parser)]
#[command(group = ArgGroup::new("input").required(true).args(["paths", "links", "open"]))]
#[command(group = ArgGroup::new("show").args(["lookup", "expand", "removed"]))]
struct Args {
    /// A .tmx, .xlf, .po, .tsv, .csv or .bitext file, a folder of them, or two files with
    /// corresponding segments
    #[arg(value_name = "BITEXT", num_args = 1..=2)]
    paths: Vec<PathBuf>,
    /// Cluster the links of this table, with the columns source, target and frequency
    #[arg(long, value_name = "FILE")]
    links: Option<PathBuf>,
    /// Use this saved thesaurus
    #[arg(long, value_name = "FILE")]
    open: Option<PathBuf>,
    /// How the keyword graph is split: relative, or fixed as in the paper
    #[arg(long, default_value = "relative")]
    method: ThesaurusMethod,
    /// The frequency from which no cut removes a link (N_α)
    #[arg(long, value_name = "N", default_value_t = 4)]
    protect_from: u32,
    /// Every cut must leave a keyword this frequent on both sides (N_β)
    #[arg(long, value_name = "N", default_value_t = 1)]
    core_from: u32,
    /// Remove cuts lighter than this (N_ε)
    #[arg(long, value_name = "N", default_value_t = 10)]
    cut_below: u32,
    /// How strongly groups must be linked to be joined (relative); more gives smaller clusters
    #[arg(long, value_name = "X", default_value_t = 0.07)]
    min_affinity: f64,
    /// The log-likelihood that a link must exceed (X_S)
    #[arg(long, value_name = "X", default_value_t = 10.0, conflicts_with_all = ["links", "open"])]
    min_score: f64,
    /// The most links of a keyword (X_C)
    #[arg(long, value_name = "N", default_value_t = 10, conflicts_with_all = ["links", "open"])]
    max_translations: usize,
    /// The links that a keyword rarer than --max-translations keeps for each occurrence (X_P)
    #[arg(long, value_name = "X", default_value_t = 0.5, conflicts_with_all = ["links", "open"])]
    translations_per_token: f64,
    /// Count identical pairs each time
    #[arg(long, conflicts_with_all = ["links", "open"])]
    keep_repeats: bool,
    /// Print only the cluster of this keyword, of either language
    #[arg(long, value_name = "KEYWORD")]
    lookup: Option<String>,
    /// Print the synonyms and translations of the keywords in this query instead
    #[arg(long, value_name = "QUERY")]
    expand: Option<String>,
    /// Print the removed links instead, each with its reason
    #[arg(long)]
    removed: bool,
    /// Also write the thesaurus as SKOS, in Turtle
    #[arg(long, value_name = "FILE", value_parser = cli::output_file(&["ttl"]))]
    skos: Option<cli::OutputFile>,
    /// Also write the thesaurus, or the cluster of --lookup, for Graphviz
    #[arg(long, value_name = "FILE", value_parser = cli::output_file(&["dot"]))]
    dot: Option<cli::OutputFile>,
    /// Also save the thesaurus
    #[arg(long, value_name = "FILE", value_parser = cli::output_file(&["lxm"]))]
    save: Option<cli::OutputFile>,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    output: OutputArgs,
}

fn main() -> ExitCode {
    cli::run(|args: Args| {
        check_flags(&args)?;
        let thesaurus = args.thesaurus()?;
        if let Some(path) = &args.save {
            thesaurus.save(path)?;
        }
        if let Some(path) = &args.skos {
            cli::write_file(path, |out| thesaurus.write_skos(out))?;
        }
        let lookup = |keyword| {
            thesaurus
                .lookup(keyword)
                .with_context(|| format!("no cluster has `{keyword}`"))
        };
        let chosen = args.lookup.as_deref().map(lookup).transpose()?;
        if let Some(path) = &args.dot {
            cli::write_file(path, |out| match chosen {
                Some(cluster) => cluster.write_dot(out),
                None => thesaurus.write_dot(out),
            })?;
        }
        args.print(&thesaurus, chosen)
    })
}

fn check_flags(args: &Args) -> Result<()> {
    let of_clustering = "method protect-from core-from cut-below min-affinity";
    cli::check_flags([
        (args.open.is_some(), of_clustering, "with --open"),
        (args.paths.is_empty(), cli::READ_FLAGS, "without a bitext"),
        (args.paths.is_empty(), "lang", "without a bitext"),
        (
            args.method == ThesaurusMethod::Fixed,
            "min-affinity",
            "with --method fixed",
        ),
    ])
}

impl Args {
    fn print(&self, thesaurus: &Thesaurus, chosen: Option<&Cluster>) -> Result<()> {
        if let Some(query) = &self.expand {
            return self.output.print_list(thesaurus.expand(query).as_slice());
        }
        if self.removed {
            return self.output.print_list(thesaurus.removed());
        }
        let Some(chosen) = chosen else {
            return self.output.print_list(thesaurus);
        };
        // The cluster keeps the number that it has in the whole table.
        let earlier = thesaurus.iter().take_while(|&cluster| cluster != chosen);
        let skipped = earlier.map(|cluster| cluster.links().len()).sum();
        let rows = thesaurus.table_rows().skip(skipped);
        let len = chosen.links().len();
        self.output
            .print_some(&thesaurus.columns(), len, rows.take(len))
    }

    fn thesaurus(&self) -> Result<Thesaurus> {
        if let Some(path) = &self.open {
            return Ok(Thesaurus::open(path)?);
        }
        let builder = Thesaurus::builder()
            .method(self.method)
            .protect_from(self.protect_from)
            .core_from(self.core_from)
            .cut_below(self.cut_below)
            .min_affinity(self.min_affinity);
        if let Some(path) = &self.links {
            let (source, target) = self.read.langs_or_undetermined()?;
            let graph = KeywordGraph::new(KeywordLink::parse(&self.read.text(path)?)?);
            return Ok(builder.cluster(&graph.with_languages(source, target))?);
        }
        let bitext = BitextArgs {
            paths: self.paths.clone(),
            read: self.read.clone(),
        }
        .bitext()?;
        bitext.sides().iter().for_each(cli::check_language);
        let linker = KeywordLinker::new()
            .min_score(self.min_score)
            .max_translations(self.max_translations)
            .translations_per_token(self.translations_per_token)
            .keep_repeats(self.keep_repeats)
            .case(self.read.case())
            .progress(cli::progress());
        Ok(builder.linker(linker).build(&bitext)?)
    }
}
