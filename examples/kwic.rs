//! Key words in context: plain, wildcard, fuzzy and CQL queries.

use std::{ops::Range, process::ExitCode};

use clap::Parser;
use cli::{
    Align, BitextArgs, Cell, Context as _, CorpusArgs, OutputArgs, Result, TableFormat, row,
};
use lexometry::{
    association::{Flaw, GoodExamples},
    base::Tabular,
    concordance::{AttributeOrder, Concordance, Context, Edit, Fuzzy, Key, Limits, Line, Query},
    corpus_index::{Collection, View},
};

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
    /// Sort by left, right, match, document, distance, a label or an offset such as -1, each with
    /// :LAYER if needed; with --by-attribute, by value, frequency, tokens or per_million
    #[arg(
        long,
        value_name = "KEY,...",
        value_delimiter = ',',
        allow_hyphen_values = true
    )]
    sort: Vec<String>,
    /// Show the sentences that would suit a dictionary best, and near-duplicates once
    #[arg(long, conflicts_with_all = ["sort", "context", "width", "group_by", "by_attribute"])]
    good_examples: bool,
    /// How much a flaw of an example counts: fragment, length, rare-words, no-collocate, pronoun,
    /// address, debris or names
    #[arg(long, value_name = "FLAW=WEIGHT,...", value_delimiter = ',', value_parser = parse_weight, requires = "good_examples")]
    example_weights: Vec<(Flaw, f64)>,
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
    /// Stop searching after this many hits
    #[arg(long, value_name = "N")]
    first: Option<usize>,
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

fn parse_weight(text: &str) -> Result<(Flaw, f64)> {
    let (flaw, weight) = text.split_once('=').context("expected FLAW=WEIGHT")?;
    Ok((flaw.parse()?, weight.parse()?))
}

fn main() -> ExitCode {
    cli::run(|args: Args| {
        args.refuse_unused()?;
        let hits = args.search()?;
        match &args.by_attribute {
            Some(name) => args.print_by_attribute(&hits, name),
            None if !args.group_by.is_empty() => args.print_groups(&hits),
            None => args.print_lines(args.in_order(hits)?),
        }
    })
}

type Column = (&'static str, fn(&Line) -> Cell<'static>);

impl Args {
    fn refuse_unused(&self) -> Result<()> {
        let has_windows = !self.near.is_empty() || !self.not_near.is_empty();
        let of_lines = "context width edits line-numbers";
        cli::check_flags([
            (self.fuzzy.is_none(), "weights", "without --fuzzy"),
            (self.sample.is_none(), "seed", "without --sample"),
            (!has_windows, "window", "without --near or --not-near"),
            (self.by_attribute.is_some(), of_lines, "with --by-attribute"),
            (!self.group_by.is_empty(), of_lines, "with --group-by"),
            (!self.group_by.is_empty(), "sort", "with --group-by"),
        ])
    }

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
        let query = match self.fuzzy {
            Some(distance) => Query::fuzzy(&self.query, fuzzy(distance).by_tokens(self.by_tokens))?,
            None if self.cql => Query::cql(&self.query)?,
            None => Query::parse(&self.query)?,
        };
        Ok(self.first.into_iter().fold(query, Query::first))
    }

    /// With `--lang`, one side of a bitext file is read as a corpus.
    fn is_bitext(&self) -> bool {
        let CorpusArgs { paths, read, .. } = &self.input;
        let extension = cli::source(&paths[0]).extension();
        let is_parallel = ["tmx", "bitext"].contains(&&*extension) && read.lang.is_none();
        self.bitext || self.target || read.langs.is_some() || is_parallel
    }

    fn is_json(&self) -> bool {
        self.output.format == TableFormat::Jsonl
    }

    /// What to search, and any translation of it. Raw text is searched by character, so no word
    /// segmenter's mistake can hide a hit.
    fn sides(&self) -> Result<(Collection, Option<View>)> {
        let CorpusArgs { paths, read, .. } = self.input.clone();
        if !self.is_bitext() {
            match self.input.collection(false)? {
                // Good examples are judged by all the text, if that fits in one corpus.
                Some(text) if self.good_examples && text.whole().check_fits().is_err() => {
                    return Ok((text.to_view()?.into(), None));
                }
                Some(text) if !self.good_examples => return Ok((text, None)),
                _ => {}
            }
            let reader = read.reader(read.lang.as_ref())?.whole_words(false);
            let corpus = self.input.corpus_by(reader.keep_offsets(self.is_json()))?;
            return Ok((self.input.view_of(&corpus)?.into(), None));
        }
        let reader = read.bitext_reader()?.whole_words(false);
        let mut bitext = BitextArgs { paths, read }.bitext_by(reader)?;
        if self.target {
            bitext = bitext.reversed();
        }
        let source = self
            .input
            .with_path_attributes(bitext.source().corpus().clone())?;
        Ok((
            self.input.view_of(&source)?.into(),
            Some(bitext.target().clone()),
        ))
    }

    /// Where hits are shown as they come, those beyond the page are only counted.
    fn limits(&self) -> Limits {
        let limits = Limits::new().progress(cli::progress());
        let lists = [&self.near, &self.not_near, &self.sort, &self.group_by];
        let needs_all_hits = lists.iter().any(|list| !list.is_empty())
            || self.good_examples
            || self.sample.is_some()
            || self.by_attribute.is_some();
        match (needs_all_hits, self.count) {
            (true, _) => limits,
            (false, true) => limits.max_hits(0).count_all(true),
            (false, false) => limits.max_hits(self.last_line()).count_all(true),
        }
    }

    fn last_line(&self) -> usize {
        self.output.limit().saturating_mul(self.page.get())
    }

    fn search(&self) -> Result<Concordance> {
        let query = self.query()?;
        let (text, translation) = self.sides()?;
        let mut hits = query.find_with(&text, &self.limits())?;
        if hits.total() == Some(0)
            && let Some(hint) = query.hint(&text)
        {
            cli::note(format_args!("warning: {hint}"));
        }
        if let Some(other_side) = translation {
            hits = hits.translated_by(other_side)?;
        }
        for other in &self.near {
            hits = hits.near(&Query::parse(other)?, self.window)?;
        }
        for other in &self.not_near {
            hits = hits.not_near(&Query::parse(other)?, self.window)?;
        }
        if let Some(size) = self.sample {
            hits = hits.sample(size, self.seed);
        }
        Ok(hits)
    }

    fn print_by_attribute(&self, hits: &Concordance, name: &str) -> Result<()> {
        let order = match &self.sort[..] {
            [] => AttributeOrder::default(),
            [column] if column == name => AttributeOrder::Value,
            [column] => column.parse().context("--sort with --by-attribute")?,
            _ => cli::bail!("--sort takes one column with --by-attribute"),
        };
        let table = hits.sorted_frequencies_by_attribute(name, order)?;
        let columns = [name, "frequency", "tokens", "per_million"];
        self.print(&columns, table.len(), table.table_rows())
    }

    fn print_groups(&self, hits: &Concordance) -> Result<()> {
        let table = hits.frequencies(keys(hits, &self.group_by)?)?;
        let names = self.group_by.iter().map(String::as_str);
        let columns: Vec<_> = names.chain(["frequency"]).collect();
        let rows = table.iter().map(|group| {
            let values = group.values.iter().map(Cell::from);
            values.chain(row![group.frequency]).collect::<Vec<_>>()
        });
        self.print(&columns, table.len(), rows)
    }

    fn in_order(&self, hits: Concordance) -> Result<Concordance> {
        if self.good_examples {
            let top = if self.count {
                usize::MAX
            } else {
                self.last_line()
            };
            let ranker = GoodExamples::new().top(top).progress(cli::progress());
            let weights = self.example_weights.iter();
            return Ok(weights
                .fold(ranker, |it, &(flaw, weight)| it.weight(flaw, weight))
                .rank(hits)?);
        }
        let order = keys(&hits, &self.sort)?;
        Ok(hits
            .sort_by(order)?
            .context(self.context.unwrap_or(Context::Width(self.width))))
    }

    fn print_lines(&self, hits: Concordance) -> Result<()> {
        let total = hits.total().unwrap_or(hits.len());
        if self.count {
            return cli::print_count(total);
        }
        let extras = self.extra_columns();
        let mut columns = vec!["document", "left", "match", "right"];
        columns.extend(extras.iter().map(|&(name, _)| name));
        // A label may be called `left`, like a column.
        let column_of = |label: &String| match columns.contains(&label.as_str()) {
            true => format!("{label}_label"),
            false => label.clone(),
        };
        let labels: Vec<_> = hits.labels().iter().map(column_of).collect();
        columns.extend(labels.iter().map(String::as_str));
        let rows = |page: usize, size| {
            hits.page(page + self.page.get() - 1, size).map(|line| {
                let left = Cell::Text(line.left().into(), Align::Right);
                let mut cells =
                    Vec::from(row![line.document(), left, line.keyword(), line.right()]);
                cells.extend(extras.iter().map(|(_, cell)| cell(&line)));
                cells.extend(line.captures().map(|(_, text)| Cell::from(text)));
                cells
            })
        };
        self.output.print_pages(&columns, total, rows)
    }

    fn extra_columns(&self) -> Vec<Column> {
        let json = self.is_json();
        let columns: [(bool, Column); 7] = [
            (json, ("file", |it| it.location().file.into())),
            (
                json || self.line_numbers,
                ("line", |it| it.location().line.into()),
            ),
            (
                json,
                ("start", |it| characters(it).map(|it| it.start).into()),
            ),
            (json, ("end", |it| characters(it).map(|it| it.end).into())),
            (
                self.fuzzy.is_some(),
                ("distance", |it| it.hit.distance.into()),
            ),
            (self.edits, ("edits", |it| edits(it).into())),
            (
                self.is_bitext(),
                ("translation", |it| it.translation().into()),
            ),
        ];
        let wanted = columns.into_iter().filter(|&(is_wanted, _)| is_wanted);
        wanted.map(|(_, column)| column).collect()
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

fn keys(hits: &Concordance, names: &[String]) -> Result<Vec<Key>> {
    names.iter().map(|name| Ok(hits.key(name)?)).collect()
}

fn characters(line: &Line) -> Option<Range<usize>> {
    line.location().characters
}

fn edits(line: &Line) -> String {
    let describe = |edit| match edit {
        Edit::Keep(_) => None,
        Edit::Insert(text) => Some(format!("+{text}")),
        Edit::Delete(text) => Some(format!("-{text}")),
        Edit::Replace(old, new) => Some(format!("{old}>{new}")),
    };
    let edits: Vec<_> = line.edits().into_iter().filter_map(describe).collect();
    edits.join(" ")
}
