//! Change over time: the words that rise or fall, or the rate of one query.

mod page;

use std::process::ExitCode;

use clap::Parser;
use cli::{CorpusArgs, OutputArgs, Result};
use lexometry::{
    association::{Period, Timeline, Trends},
    concordance::{Limits, Query},
    corpus_index::Collection,
};

/// List the words that rise or fall most over time, or follow one query.
#[derive(Parser)]
struct Args {
    /// The attribute that holds the time: a number or a date
    #[arg(long, value_name = "ATTRIBUTE")]
    by: String,
    /// Group dates by year, month or day [default: the longest of which there are five]
    #[arg(long)]
    period: Option<Period>,
    /// Give this query's rate in each period, with its 95% interval
    #[arg(long)]
    #[arg(conflicts_with_all = ["min_frequency", "relative", "keep_punctuation", "no_stop_words"])]
    query: Option<String>,
    /// The query is CQL
    #[arg(long, requires = "query")]
    cql: bool,
    /// List only words that are seen this often or more
    #[arg(long, value_name = "N", default_value_t = 5)]
    min_frequency: usize,
    /// Give each trend as a share of the word's rate, so that common words do not lead
    #[arg(long)]
    relative: bool,
    /// List punctuation too
    #[arg(long)]
    keep_punctuation: bool,
    /// Leave out stop words
    #[arg(long)]
    no_stop_words: bool,
    /// Also write the plots as a web page
    #[arg(long, value_name = "FILE", value_parser = cli::output_file(&["html", "htm"]))]
    html: Option<cli::OutputFile>,
    #[command(flatten)]
    input: CorpusArgs,
    #[command(flatten)]
    output: OutputArgs,
}

fn main() -> ExitCode {
    cli::run(|args: Args| {
        let text = args.input.text()?;
        let timeline = match args.period {
            Some(period) => Timeline::by(&text, &args.by, period)?,
            None => Timeline::new(&text, &args.by)?,
        };
        if let tokens @ 1.. = timeline.undated_tokens() {
            cli::note(format_args!(
                "left out: {tokens} tokens whose `{}` gives no period",
                args.by
            ));
        }
        match &args.query {
            Some(query) => args.follow(query, &text, &timeline),
            None => args.list_words(&text, &timeline),
        }
    })
}

impl Args {
    fn follow(&self, wording: &str, text: &Collection, timeline: &Timeline) -> Result<()> {
        let query = if self.cql {
            Query::cql(wording)
        } else {
            Query::parse(wording)
        }?;
        let hits = query.find_with(text, &Limits::new().progress(cli::progress()))?;
        let rates = timeline.rates(&hits)?;
        self.write_page(|| page::rates(wording, &self.by, &rates))?;
        // A series that is cut short would mislead.
        let all = self.output.top.is_none();
        OutputArgs { all, ..self.output }.print_list(&rates)
    }

    fn list_words(&self, text: &Collection, timeline: &Timeline) -> Result<()> {
        let mut finder = Trends::new()
            .min_frequency(self.min_frequency)
            .relative(self.relative)
            .keep_punctuation(self.keep_punctuation)
            .top(self.output.limit())
            .progress(cli::progress());
        if self.no_stop_words {
            finder = finder.stop_words(text.stop_words());
        }
        let trends = finder.find(timeline)?;
        self.write_page(|| page::words(&self.by, &trends, timeline, self.relative))?;
        self.output.print_list(&trends)
    }

    fn write_page(&self, page: impl FnOnce() -> String) -> Result<()> {
        let write = |path| cli::write_file(path, |out| out.write_all(page().as_bytes()));
        self.html.as_deref().map_or(Ok(()), write)
    }
}
