//! Printing rows of results.

use std::io::Write;

use anyhow::Result;
use clap::Args;
use lexometry::base::{Cell, TableFormat, Tabular};
use rayon::prelude::*;

const DEFAULT_ROWS: usize = 30;

/// How many rows to print, and how.
#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs {
    /// Print this many rows [default: 30]
    #[arg(long, value_name = "N", conflicts_with = "all")]
    pub top: Option<usize>,
    /// Print every row
    #[arg(long)]
    pub all: bool,
    /// table (aligned, for reading), tsv (for pipelines), csv (for spreadsheets) or jsonl
    #[arg(long, default_value_t)]
    pub format: TableFormat,
}

impl OutputArgs {
    /// The most rows to print.
    pub fn limit(&self) -> usize {
        if self.all {
            usize::MAX
        } else {
            self.top.unwrap_or(DEFAULT_ROWS)
        }
    }

    /// Prints the first rows of a list of results, and on standard error how many there are.
    pub fn print_list(&self, list: &(impl Tabular + ?Sized)) -> Result<()> {
        self.print_some(&list.columns(), list.total_rows(), list.table_rows())
    }

    /// Like [`print_list`](Self::print_list), for rows that the program has put together.
    pub fn print<'a, R: AsRef<[Cell<'a>]>>(
        &self,
        columns: &[&str],
        rows: impl IntoIterator<Item = R, IntoIter: ExactSizeIterator>,
    ) -> Result<()> {
        let rows = rows.into_iter();
        self.print_some(columns, rows.len(), rows)
    }

    /// Like [`print`](Self::print), where `rows` may be only the first of `total`.
    pub fn print_some<'a, R: AsRef<[Cell<'a>]>>(
        &self,
        columns: &[&str],
        total: usize,
        rows: impl IntoIterator<Item = R>,
    ) -> Result<()> {
        let mut shown = 0;
        let rows = rows.into_iter().take(self.limit()).inspect(|_| shown += 1);
        self.format.write(crate::stdout(), columns, rows)?;
        note_total(shown, total);
        Ok(())
    }

    /// Like [`print_some`](Self::print_some), for rows that take time to build and can be built a
    /// page at a time. `page` gets a page's number and size. Many rows for a pipeline are built on
    /// all threads.
    pub fn print_pages<'a, R: AsRef<[Cell<'a>]>, I: Iterator<Item = R>>(
        &self,
        columns: &[&str],
        total: usize,
        page: impl Fn(usize, usize) -> I + Sync,
    ) -> Result<()> {
        const PAGE: usize = 2048;
        const PAGES_AT_ONCE: usize = 32;
        if !self.all || self.format == TableFormat::Table {
            return self.print_some(columns, total, page(0, self.limit()));
        }
        let render = |&number: &usize| {
            let mut bytes = Vec::with_capacity(PAGE * 128);
            self.format
                .write_more(&mut bytes, columns, page(number, PAGE))
                .map(|()| bytes)
        };
        let mut out = crate::stdout();
        self.format.write(&mut out, columns, page(0, PAGE))?;
        let later_pages: Vec<_> = (1..total.div_ceil(PAGE)).collect();
        for numbers in later_pages.chunks(PAGES_AT_ONCE) {
            for bytes in numbers.par_iter().map(render).collect::<Vec<_>>() {
                out.write_all(&bytes?)?;
            }
        }
        out.flush()?;
        note_total(total, total);
        Ok(())
    }
}

fn note_total(shown: usize, total: usize) {
    match total {
        1 if shown == 1 => crate::note("1 row"),
        _ if shown >= total => crate::note(format_args!("{total} rows")),
        _ => crate::note(format_args!(
            "{shown} of {total} rows; --top or --all shows more"
        )),
    }
}
