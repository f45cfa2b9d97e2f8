//! Key words in context: plain, wildcard, fuzzy and CQL queries.

use std::process::ExitCode;

use clap::Parser;
use cli::{Align, BitextArgs, Cell, CorpusArgs, OutputArgs, Result, row};
use lexometry::concordance::{Concordance, Context, Edit, Fuzzy, Key, Line, Query};

/// Search a corpus and show each hit in its context.
#[derive(Parser)]
struct Args {
    /// Words, with ? and * as wildcards or gaps
    query: String,
    /// The query is CQL, such as '[pos="ADJ"]+ "box"'
    #[arg(long, conflicts_with = "fuzzy")]
    cql: bool,
    /// Allow this edit distance, counted in characters
    #[arg(long, value_name = "K")]
    fuzzy: Option<u16>,
    /// Count the edit distance in whole tokens
    #[arg(long, requires = "fuzzy")]
    by_tokens: bool,
    /// The costs of an insertion, a deletion and a replacement
    #[arg(
        long,
        value_name = "I,D,R",
        value_delimiter = ',',
        default_value = "1,1,1"
    )]
    weights: Vec<u16>,
    /// Show the edits from the query to each hit
    #[arg(long, requires = "fuzzy")]
    edits: bool,
    /// Sort by left, right, match, document, distance or an offset such as -1, each with :LAYER if
    /// needed
    #[arg(
        long,
        value_name = "KEY,...",
        value_delimiter = ',',
        allow_hyphen_values = true
    )]
    sort: Vec<Key>,
    /// Show a number of tokens on each side, or `sentence` or `segment`
    #[arg(long, value_parser = parse_context, conflicts_with = "width")]
    context: Option<Context>,
    /// Show this many columns on each side
    #[arg(long, default_value_t = 40)]
    width: usize,
    /// Keep only hits with this plain query nearby
    #[arg(long, value_name = "QUERY")]
    near: Vec<String>,
    /// Keep only hits without this plain query nearby
    #[arg(long, value_name = "QUERY")]
    not_near: Vec<String>,
    /// How many tokens on each side are nearby
    #[arg(long, default_value_t = 5)]
    window: usize,
    /// Keep a random sample of this many hits
    #[arg(long, value_name = "N")]
    sample: Option<usize>,
    /// The seed of the sample
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Show this page of --top lines
    #[arg(long, default_value = "1", conflicts_with_all = ["all", "group_by", "by_attribute"])]
    page: std::num::NonZeroUsize,
    /// Instead of lines, count the hits by these keys, which are those of --sort
    #[arg(
        long,
        value_name = "KEY,...",
        value_delimiter = ',',
        allow_hyphen_values = true
    )]
    group_by: Vec<String>,
    /// Instead of lines, count the hits by an attribute, with rates per million
    #[arg(long, value_name = "NAME", conflicts_with = "group_by")]
    by_attribute: Option<String>,
    /// The input is a bitext: search its source side and show the translations
    #[arg(long)]
    bitext: bool,
    /// Search the target side of the bitext
    #[arg(long)]
    target: bool,
    /// Add each hit's source line
    #[arg(long)]
    line_numbers: bool,
    /// Print only the number of rows
    #[arg(long)]
    count: bool,
    #[command(flatten)]
    input: CorpusArgs,
    #[command(flatten)]
    output: OutputArgs,
}

fn parse_context(text: &str) -> Result<Context> {
    Ok(match text {
        "sentence" => Context::Sentence,
        "segment" => Context::Segment,
        tokens => Context::Tokens(tokens.parse()?),
    })
}

fn main() -> ExitCode {
    cli::run(|args: Args| {
        let hits = args.search()?;
        if let Some(name) = &args.by_attribute {
            let table = hits.frequencies_by_attribute(name)?;
            let rows = table
                .iter()
                .map(|it| row![&it.value, it.frequency, it.tokens, it.per_million]);
            return args.print(
                &[name, "frequency", "tokens", "per_million"],
                table.len(),
                rows,
            );
        } else if !args.group_by.is_empty() {
            let table = hits.frequencies(
                args.group_by
                    .iter()
                    .map(|key| key.parse())
                    .collect::<Result<Vec<_>, _>>()?,
            )?;
            let columns: Vec<_> = args
                .group_by
                .iter()
                .map(String::as_str)
                .chain(["frequency"])
                .collect();
            let rows = table.iter().map(|it| {
                it.values
                    .iter()
                    .map(Cell::from)
                    .chain(row![it.frequency])
                    .collect::<Vec<_>>()
            });
            return args.print(&columns, table.len(), rows);
        }
        let extras = args.extra_columns();
        let columns: Vec<_> = ["document", "left", "match", "right"]
            .into_iter()
            .chain(extras.iter().map(|it| it.0))
            .collect();
        let rows = |page: usize, size| {
            hits.page(page + args.page.get() - 1, size).map(|line| {
                let cells = row![
                    line.document(),
                    Cell::Text(line.left().into(), Align::Right),
                    line.keyword(),
                    line.right()
                ];
                cells
                    .into_iter()
                    .chain(extras.iter().map(|(_, cell)| cell(&line)))
                    .collect::<Vec<_>>()
            })
        };
        if args.count {
            cli::print_count(hits.len())
        } else {
            args.output.print_pages(&columns, hits.len(), rows)
        }
    })
}

type Column = (&'static str, fn(&Line) -> Cell<'static>);

impl Args {
    fn query(&self) -> Result<Query> {
        let &[insertion, deletion, replacement] = &self.weights[..] else {
            cli::bail!("--weights takes three numbers")
        };
        let fuzzy = |distance| {
            Fuzzy::new(distance)
                .insertion(insertion)
                .deletion(deletion)
                .replacement(replacement)
        };
        Ok(match self.fuzzy {
            Some(distance) => Query::fuzzy(&self.query, fuzzy(distance).by_tokens(self.by_tokens))?,
            None if self.cql => Query::cql(&self.query)?,
            None => Query::parse(&self.query)?,
        })
    }

    fn is_bitext(&self) -> bool {
        let parallel = |extension: &std::ffi::OsStr| {
            ["tmx", "bitext"]
                .iter()
                .any(|known| extension.eq_ignore_ascii_case(known))
        };
        self.bitext
            || self.target
            || self.input.read.langs.is_some()
            || self.input.paths[0].extension().is_some_and(parallel)
    }

    /// Raw text is searched by character, so no word segmenter's mistake can hide a hit.
    fn search(&self) -> Result<Concordance> {
        let (query, CorpusArgs { paths, read, .. }) = (self.query()?, self.input.clone());
        let mut hits = if self.is_bitext() {
            let reader = read.bitext_reader()?.whole_words(false);
            let bitext = BitextArgs { paths, read }.bitext_by(reader)?;
            let bitext = if self.target {
                bitext.reversed()
            } else {
                bitext
            };
            query
                .find(self.input.view_of(bitext.source().corpus())?)?
                .translated_by(bitext.target())?
        } else {
            query.find(
                self.input.view_of(
                    &self
                        .input
                        .corpus_by(read.reader(read.lang.as_ref())?.whole_words(false))?,
                )?,
            )?
        };
        for other in &self.near {
            hits = hits.near(&Query::parse(other)?, self.window)?;
        }
        for other in &self.not_near {
            hits = hits.not_near(&Query::parse(other)?, self.window)?;
        }
        if let Some(size) = self.sample {
            hits = hits.sample(size, self.seed);
        }
        Ok(hits
            .sort_by(self.sort.clone())?
            .context(self.context.unwrap_or(Context::Width(self.width))))
    }

    fn extra_columns(&self) -> Vec<Column> {
        let columns: [(bool, Column); 4] = [
            (
                self.line_numbers,
                ("line", |line| line.location().line.into()),
            ),
            (
                self.fuzzy.is_some(),
                ("distance", |line| line.hit.distance.into()),
            ),
            (
                self.edits,
                ("edits", |line| {
                    line.edits()
                        .iter()
                        .filter_map(describe)
                        .collect::<Vec<_>>()
                        .join(" ")
                        .into()
                }),
            ),
            (
                self.is_bitext(),
                ("translation", |line| {
                    line.translation().unwrap_or_default().into()
                }),
            ),
        ];
        columns
            .into_iter()
            .filter_map(|(wanted, column)| wanted.then_some(column))
            .collect()
    }

    fn print<'a>(
        &self,
        columns: &[&str],
        total: usize,
        rows: impl Iterator<Item = impl AsRef<[Cell<'a>]>>,
    ) -> Result<()> {
        if self.count {
            cli::print_count(total)
        } else {
            self.output.print_some(columns, total, rows)
        }
    }
}

fn describe(edit: &Edit) -> Option<String> {
    match edit {
        Edit::Keep(_) => None,
        Edit::Insert(text) => Some(format!("+{text}")),
        Edit::Delete(text) => Some(format!("-{text}")),
        Edit::Replace(old, new) => Some(format!("{old}>{new}")),
    }
}
