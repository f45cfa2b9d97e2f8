//! The terminology of a text.

use std::{path::PathBuf, process::ExitCode};

use clap::{Parser, ValueEnum};
use cli::{CorpusArgs, OutputArgs, Reference, Result};
use lexometry::{
    base::Record,
    concordance::Query,
    corpus_index::{Collection, Span, View},
    termextract::{
        KeywordUnits, LanguageFilter, Ranking, TemplateExtractor, TermClassifier, TermExtractor,
        TermFeatures, UnitCount, UnitExtractor, UnitOrder,
    },
};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Method {
    /// Single words and phrases, by a formula that needs no training
    #[value(alias = "default")]
    Ranker,
    /// Frantzi and Ananiadou's C-value
    #[value(alias = "cvalue")]
    CValue,
    /// Multi-word units by frequency and the filter
    #[value(name = "frasse-1", alias = "frasse1")]
    Frasse1,
    /// Multi-word units by frequency, the filter and entropy
    #[value(name = "frasse-2", alias = "frasse2", alias = "frasse")]
    Frasse2,
    /// Phrases with gaps
    Templates,
    /// The shortest keyword units
    MinimumUnits,
    /// The longest keyword units
    MaximumUnits,
}

/// Extract terms, multi-word units or templates.
#[derive(Parser)]
struct Args {
    /// What to extract
    #[arg(long, value_enum, default_value = "ranker")]
    method: Method,
    /// General language to compare with: a corpus, or a table with the columns word and frequency
    #[arg(long, value_name = "CORPUS_OR_FREQUENCIES")]
    reference: Option<PathBuf>,
    /// A language filter, in place of the built-in one; `include: en` in it extends that
    #[arg(long, value_name = "FILE")]
    filter: Option<PathBuf>,
    /// Take the candidates from this CQL pattern
    #[arg(long, value_name = "CQL")]
    pattern: Option<String>,
    /// Rank by a classifier trained on this corpus and the matching --train-terms; both can be
    /// repeated
    #[arg(long, value_name = "CORPUS", conflicts_with = "method")]
    train: Vec<PathBuf>,
    /// Known terms, one a line: of each --train corpus, or else of the input itself
    #[arg(long, value_name = "FILE", conflicts_with = "method")]
    train_terms: Vec<PathBuf>,
    /// What the classifier looks at: full, or paper for frequency, mutual information and tags
    #[arg(long, default_value = "full", requires = "train_terms")]
    features: TermFeatures,
    /// Save the trained classifier
    #[arg(long, value_name = "FILE", requires = "train_terms")]
    #[arg(value_parser = cli::output_file(&["lxm"]))]
    save: Option<cli::OutputFile>,
    /// Rank by a saved classifier
    #[arg(long, value_name = "FILE", conflicts_with_all = ["method", "train", "train_terms"])]
    model: Option<PathBuf>,
    /// List only what is seen this often or more [default: 1; 2 for Frasse; 3 for templates]
    #[arg(long, value_name = "N")]
    min_frequency: Option<usize>,
    /// The fewest words in a term
    #[arg(long, value_name = "N", default_value_t = 1)]
    min_len: usize,
    /// The most words in a term [default: 4; 8 for Frasse]
    #[arg(long, value_name = "N")]
    max_len: Option<usize>,
    /// The entropy in bits that each side of a unit must reach in Frasse-2
    #[arg(long, value_name = "BITS", default_value_t = 0.75)]
    min_entropy: f64,
    /// List Frasse's units alphabetically, instead of by size and entropy
    #[arg(long)]
    alphabetical: bool,
    /// Add where each term or unit occurs, as DOCUMENT:LINE:WORD; words count from 1 in their
    /// segment
    #[arg(long)]
    positions: bool,
    #[command(flatten)]
    input: CorpusArgs,
    #[command(flatten)]
    output: OutputArgs,
}

fn main() -> ExitCode {
    cli::run(|args: Args| {
        check_flags(&args)?;
        let filter = match &args.filter {
            Some(path) => Some(LanguageFilter::parse(&args.input.read.text(path)?)?),
            None => None,
        };
        let text = args.input.text()?;
        cli::check_language(text.largest_shard());
        let view = || text.to_view();
        match args.method {
            Method::Ranker | Method::CValue => terms(&args, &text, filter),
            Method::Frasse1 => units(&args, &view()?, filter, UnitExtractor::frasse_1()),
            Method::Frasse2 => units(
                &args,
                &view()?,
                filter,
                UnitExtractor::new().min_entropy(args.min_entropy),
            ),
            Method::Templates => {
                let templates = TemplateExtractor::new()
                    .min_frequency(args.min_frequency.unwrap_or(3))
                    .extract(&view()?)?;
                args.output.print_list(templates.as_slice())
            }
            Method::MinimumUnits | Method::MaximumUnits => keyword_units(&args, &view()?, filter),
        }
    })
}

fn check_flags(args: &Args) -> Result<()> {
    use Method::{CValue, Frasse1, Frasse2, Ranker, Templates};
    cli::check_flags([
        (args.method != Ranker, "reference", "with this --method"),
        (
            !matches!(args.method, Ranker | CValue),
            "pattern",
            "with this --method",
        ),
        (
            !matches!(args.method, Ranker | CValue | Frasse1 | Frasse2),
            "min-len max-len positions",
            "with this --method",
        ),
        (
            !matches!(args.method, Frasse1 | Frasse2),
            "alphabetical",
            "with this --method",
        ),
        (
            args.method != Frasse2,
            "min-entropy",
            "without --method frasse-2",
        ),
        (
            args.method == Templates,
            "filter",
            "with --method templates",
        ),
    ])
}

fn terms(args: &Args, text: &Collection, filter: Option<LanguageFilter>) -> Result<()> {
    let mut extractor = TermExtractor::new()
        .min_frequency(args.min_frequency.unwrap_or(1))
        .min_len(args.min_len)
        .max_len(args.max_len.unwrap_or(4.max(args.min_len)))
        .top(args.output.limit())
        .progress(cli::progress());
    if let Some(filter) = filter {
        extractor = extractor.filter(filter);
    }
    if let Some(path) = &args.reference {
        extractor = match cli::reference(path, &args.input.read, text)? {
            Reference::List(list) => extractor.reference(list),
            Reference::Corpus(corpus) => extractor.reference_corpus(corpus)?,
        };
    }
    if let Some(pattern) = &args.pattern {
        extractor = extractor.pattern(Query::cql(pattern)?);
    }
    let ranking = match &args.model {
        Some(path) => Ranking::Classifier(TermClassifier::open(path)?),
        None if args.train.len() + args.train_terms.len() > 0 => {
            Ranking::Classifier(train(args, text, &extractor)?)
        }
        None if args.method == Method::CValue => Ranking::CValue,
        None => Ranking::Formula,
    };
    let extractor = extractor.ranking(ranking);
    if !args.positions {
        return args.output.print_list(&extractor.extract(text)?);
    }
    let view = text.to_view()?;
    let terms = extractor.extract(&view)?;
    print(args, &view, &terms, terms.total, |term| &term.spans)
}

fn train(args: &Args, text: &Collection, extractor: &TermExtractor) -> Result<TermClassifier> {
    let read = &args.input.read;
    cli::ensure!(
        args.train.len().max(1) == args.train_terms.len(),
        "give one --train-terms for each --train"
    );
    let mut views = Vec::new();
    for path in &args.train {
        let reader = read.reader(text.language())?;
        views.push(reader.read([cli::source(path)])?.view());
    }
    if views.is_empty() {
        views.push(text.to_view()?);
    }
    let lists = args
        .train_terms
        .iter()
        .map(|path| cli::word_list(path, read));
    let lists = lists.collect::<Result<Vec<_>>>()?;
    let classifier =
        TermClassifier::train_on(args.features, extractor, views.into_iter().zip(lists))?;
    if let Some(path) = &args.save {
        classifier.save(path)?;
    }
    Ok(classifier)
}

fn units(
    args: &Args,
    view: &View,
    filter: Option<LanguageFilter>,
    mut extractor: UnitExtractor,
) -> Result<()> {
    if let Some(filter) = filter {
        extractor = extractor.filter(filter);
    }
    let order = if args.alphabetical {
        UnitOrder::Alphabetical
    } else {
        UnitOrder::SizeAndEntropy
    };
    let units = extractor
        .min_frequency(args.min_frequency.unwrap_or(2))
        .min_len(args.min_len)
        .max_len(args.max_len.unwrap_or(8))
        .order(order)
        .extract(view)?;
    print(args, view, &units, units.len(), |unit| &unit.spans)
}

fn print<T: Record>(
    args: &Args,
    view: &View,
    rows: &[T],
    total: usize,
    spans: fn(&T) -> &[Span],
) -> Result<()> {
    let corpus = view.corpus();
    let position = |&span: &Span| {
        let segment = corpus.segment(corpus.segment_at(span.start));
        format!(
            "{}:{}",
            corpus.locate(span),
            Span::new(segment.start, span.start).len() + 1
        )
    };
    let mut columns = T::COLUMNS.to_vec();
    columns.extend(args.positions.then_some("positions"));
    let rows = rows.iter().map(|row| {
        let mut cells = row.cells().as_ref().to_vec();
        if args.positions {
            cells.push(
                Vec::from_iter(spans(row).iter().map(position))
                    .join("; ")
                    .into(),
            );
        }
        cells
    });
    args.output.print_some(&columns, total, rows)
}

fn keyword_units(args: &Args, view: &View, filter: Option<LanguageFilter>) -> Result<()> {
    let units = match filter {
        Some(filter) => KeywordUnits::find_with(view, &filter)?,
        None => KeywordUnits::find(view)?,
    };
    let spans = match args.method {
        Method::MinimumUnits => units.minimum,
        _ => units.maximum,
    };
    let counts = UnitCount::of(view, &spans, args.min_frequency.unwrap_or(1));
    args.output.print_list(counts.as_slice())
}
