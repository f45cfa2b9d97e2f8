//! Rows of results, as an aligned table, TSV, CSV or JSON Lines.

use std::{borrow::Cow, fmt, io::Write};

use anyhow::Result;
use clap::{Args, ValueEnum};
use lexometry::corpus_index::escape;
use rayon::prelude::*;
use unicode_width::UnicodeWidthStr;

/// How rows are printed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum OutputFormat {
    /// Aligned columns, for reading
    #[default]
    Table,
    /// A header row and no quoting, for pipelines
    Tsv,
    /// For spreadsheets: cells that would run as formulas are guarded
    Csv,
    /// A JSON object a row
    Jsonl,
}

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
    /// The format of the rows
    #[arg(long, value_enum, default_value_t)]
    pub format: OutputFormat,
}

/// One value in a row. Strings, integers and floats convert to it, and [`row!`](crate::row)
/// converts a list.
#[derive(Clone, Debug)]
pub enum Cell<'a> {
    /// Text, and the side that it keeps to in a table.
    Text(Cow<'a, str>, Align),
    /// A count.
    Integer(i64),
    /// A score.
    Float(f64),
}

/// The side of its column that a cell keeps to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    /// Padded on the right.
    Left,
    /// Padded on the left.
    Right,
}

/// An array of [`Cell`]s from strings and numbers.
#[macro_export]
macro_rules! row {
    ($($value:expr),* $(,)?) => { [$($crate::Cell::from($value)),*] };
}

macro_rules! cells {
    ($($type:ty),* => |$value:ident| $cell:expr) => {
        $(impl<'a> From<$type> for Cell<'a> {
            fn from($value: $type) -> Self {
                $cell
            }
        })*
    };
}

cells!(&'a str, &'a String, String => |text| Self::Text(text.into(), Align::Left));
cells!(Cow<'a, str> => |text| Self::Text(text, Align::Left));
cells!(usize, u32, u64, i32, i64 => |number| Self::Integer(number as _));
cells!(f32, f64 => |number| Self::Float(number as _));

impl fmt::Display for Cell<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self, f.alternate()) {
            (Self::Text(text, _), _) => f.write_str(text),
            (Self::Integer(number), _) => write!(f, "{number}"),
            (Self::Float(number), true) => write!(f, "{number:.3}"),
            // Seven digits keep rankings apart, without the noise of the last ones.
            (Self::Float(number), false) => write!(f, "{}", *number as f32),
        }
    }
}

impl OutputArgs {
    /// The most rows to print.
    pub fn limit(&self) -> usize {
        if self.all {
            usize::MAX
        } else {
            self.top.unwrap_or(30)
        }
    }

    /// Prints the first rows, and on standard error how many there are.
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
        let (mut out, mut shown) = (crate::stdout(), 0);
        self.format.write(
            &mut out,
            columns,
            rows.into_iter().take(self.limit()).inspect(|_| shown += 1),
        )?;
        out.flush()?;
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
        if !self.all || self.format == OutputFormat::Table {
            return self.print_some(columns, total, page(0, self.limit()));
        }
        let mut out = crate::stdout();
        self.format.write_header(&mut out, columns)?;
        let render = |&number: &usize| {
            let mut bytes = Vec::with_capacity(PAGE * 128);
            self.format
                .write_rows(&mut bytes, columns, page(number, PAGE))
                .map(|()| bytes)
        };
        for numbers in (0..total.div_ceil(PAGE)).collect::<Vec<_>>().chunks(32) {
            numbers
                .par_iter()
                .map(render)
                .collect::<Result<Vec<_>>>()?
                .iter()
                .try_for_each(|bytes| out.write_all(bytes))?;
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

impl OutputFormat {
    /// Writes a header, where the format has one, and all the rows.
    pub fn write<'a, R: AsRef<[Cell<'a>]>>(
        self,
        mut out: impl Write,
        columns: &[&str],
        rows: impl Iterator<Item = R>,
    ) -> Result<()> {
        self.write_header(&mut out, columns)?;
        self.write_rows(out, columns, rows)
    }

    /// A table's header is written with its rows, whose widths it shares.
    fn write_header(self, out: impl Write, columns: &[&str]) -> Result<()> {
        let names = columns
            .iter()
            .map(|&name| Cell::from(name))
            .collect::<Vec<_>>();
        if matches!(self, Self::Tsv | Self::Csv) {
            self.write_rows(out, columns, [names].into_iter())
        } else {
            Ok(())
        }
    }

    fn write_rows<'a, R: AsRef<[Cell<'a>]>>(
        self,
        mut out: impl Write,
        columns: &[&str],
        rows: impl Iterator<Item = R>,
    ) -> Result<()> {
        match self {
            Self::Table => write_table(out, columns, rows)?,
            Self::Tsv => {
                for row in rows {
                    for (index, cell) in row.as_ref().iter().enumerate() {
                        match cell {
                            Cell::Text(text, _) => out.write_all(escape::tsv(text).as_bytes())?,
                            number => write!(out, "{number}")?,
                        }
                        out.write_all(if index + 1 < row.as_ref().len() {
                            b"\t"
                        } else {
                            b"\n"
                        })?;
                    }
                }
            }
            Self::Csv => {
                let mut csv = csv::Writer::from_writer(out);

                for row in rows {
                    csv.write_record(row.as_ref().iter().map(|cell| {
                        match cell {
                            Cell::Text(text, _)
                                if text
                                    .trim_start_matches(' ')
                                    .starts_with(['=', '+', '-', '@', '\t', '\r']) =>
                            {
                                format!("'{text}")
                            }
                            other => other.to_string(),
                        }
                    }))?;
                }
                csv.flush()?;
            }
            Self::Jsonl => {
                for row in rows {
                    let fields = columns.iter().zip(row.as_ref()).map(|(&name, cell)| {
                        let value: serde_json::Value = match cell {
                            Cell::Text(text, _) => text.as_ref().into(),
                            Cell::Integer(number) => (*number).into(),
                            Cell::Float(number) => (*number).into(),
                        };
                        format!("{}:{value}", serde_json::Value::from(name))
                    });
                    writeln!(out, "{{{}}}", fields.collect::<Vec<_>>().join(","))?;
                }
            }
        }
        Ok(())
    }
}

fn write_table<'a, R: AsRef<[Cell<'a>]>>(
    mut out: impl Write,
    columns: &[&str],
    rows: impl Iterator<Item = R>,
) -> Result<()> {
    /// One very long cell sticks out, rather than padding every other row to its width.
    const WIDEST: usize = 120;
    let mut aligns = vec![Align::Left; columns.len()];
    let mut lines = vec![columns.iter().map(ToString::to_string).collect::<Vec<_>>()];
    for row in rows {
        for (align, cell) in aligns.iter_mut().zip(row.as_ref()) {
            *align = if let Cell::Text(_, side) = cell {
                *side
            } else {
                Align::Right
            };
        }
        // Control characters in a corpus must not reach the terminal.
        lines.push(
            row.as_ref()
                .iter()
                .map(|cell| format!("{cell:#}").replace(char::is_control, " "))
                .collect(),
        );
    }
    let widest = |column: usize| {
        lines
            .iter()
            .filter_map(|line| line.get(column))
            .map(|cell| cell.width().min(WIDEST))
            .max()
    };
    let widths: Vec<_> = (0..columns.len()).filter_map(widest).collect();
    for line in &lines {
        let cells: Vec<_> = line
            .iter()
            .zip(&widths)
            .zip(&aligns)
            .map(|((cell, &width), &align)| pad(cell, width, align))
            .collect();
        writeln!(out, "{}", cells.join("  ").trim_end())?;
    }
    Ok(())
}

/// `text` padded to a display width.
pub fn pad(text: &str, width: usize, align: Align) -> String {
    let spaces = " ".repeat(width.saturating_sub(text.width()));
    if align == Align::Left {
        format!("{text}{spaces}")
    } else {
        format!("{spaces}{text}")
    }
}
