//! CSV and TSV files, as people and spreadsheets save them.
//!
//! ```
//! use lexometry_base::{Text, table::Table};
//!
//! let text = Text::new("counts.csv", "Word counts\n\nWord;Frequency\ncat;3\n");
//! assert_eq!(Table::parse(&text)?.select(["word", "frequency"])?, [(4, ["cat", "3"])]);
//! # Ok::<(), lexometry_base::Error>(())
//! ```

use std::borrow::Cow;

use crate::{Result, Text};

/// How many filled rows are searched for the header.
const HEADER_ROWS: usize = 20;

/// The filled rows of a table.
#[derive(Clone, Debug)]
pub struct Table<'a> {
    text: &'a Text,
    rows: Vec<Row<'a>>,
}

/// One row of a [`Table`].
#[derive(Clone, Debug)]
pub struct Row<'a> {
    /// The line on which the row begins.
    pub line: usize,
    cells: Vec<Cow<'a, str>>,
}

impl<'a> Row<'a> {
    /// Like [`get`](Self::get), but it outlives the table.
    pub fn cell(&self, column: usize) -> Cow<'a, str> {
        match self.cells.get(column) {
            Some(Cow::Borrowed(cell)) => cell.trim().into(),
            _ => self.get(column).to_owned().into(),
        }
    }

    /// A cell without white space around it; empty if the row is shorter.
    pub fn get(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.trim())
    }

    /// Every cell, without white space around it.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = &str> + DoubleEndedIterator + Clone {
        self.cells.iter().map(|cell| cell.trim())
    }

    /// The column whose cell is `name`, in any letter case.
    pub fn column(&self, name: &str) -> Option<usize> {
        self.cells()
            .position(|cell| cell.trim_matches('"').to_lowercase() == name.to_lowercase())
    }

    /// The number of cells up to the last filled one.
    pub fn width(&self) -> usize {
        self.cells()
            .rposition(|cell| !cell.is_empty())
            .map_or(0, |last| last + 1)
    }
}

impl<'a> Table<'a> {
    /// A `.tsv` file is split at tabs with no quoting, since real sentences begin with quotation
    /// marks. A `.csv` file has quoting, and commas, semicolons or tabs, whichever gives the most
    /// even rows. Under any other name it is TSV if its first lines have a tab.
    pub fn parse(text: &'a Text) -> Result<Self> {
        let has_tab = || {
            text.lines()
                .take(HEADER_ROWS)
                .any(|(_, line)| line.contains('\t'))
        };
        let mut rows = match text.extension().as_str() {
            "csv" => quoted_rows(text)?,
            other if other != "tsv" && !has_tab() => quoted_rows(text)?,
            _ => text
                .lines()
                .map(|(line, row)| Row {
                    line,
                    cells: row.split('\t').map(Cow::from).collect(),
                })
                .collect(),
        };
        rows.retain(|row| row.width() > 0);
        Ok(Self { text, rows })
    }

    /// Every filled row, a header too.
    pub fn rows(&self) -> &[Row<'a>] {
        &self.rows
    }

    /// The first of the top rows that passes a test, and the rows below it. Rows above it are
    /// titles.
    ///
    /// # Errors
    /// If a row below is wider than the header, which is what an unquoted separator does.
    pub fn find_header(
        &self,
        is_header: impl Fn(&Row) -> bool,
    ) -> Result<Option<(&Row<'a>, &[Row<'a>])>> {
        let Some(at) = self.rows.iter().take(HEADER_ROWS).position(is_header) else {
            return Ok(None);
        };
        let (header, body) = (&self.rows[at], &self.rows[at + 1..]);
        match body.iter().find(|row| row.width() > header.cells.len()) {
            Some(row) => Err(self.text.error(
                row.line,
                format!(
                    "{} cells under a header of {}",
                    row.width(),
                    header.cells.len()
                ),
            )),
            None => Ok(Some((header, body))),
        }
    }

    /// Like [`find_header`](Self::find_header), for a table that may be two columns with no header.
    /// Below a row of two filled cells, another such row is data even if it looks like a header.
    pub fn optional_header(
        &self,
        is_header: impl Fn(&Row) -> bool,
    ) -> Result<Option<(&Row<'a>, &[Row<'a>])>> {
        let first_pair = self
            .rows
            .iter()
            .find(|row| row.width() == 2 && !row.get(0).is_empty());
        self.find_header(|row| {
            (first_pair.is_none_or(|pair| row.line <= pair.line) || row.width() > 2)
                && is_header(row)
        })
    }

    /// The row that names all of `columns`, and the rows below it.
    pub fn header(&self, columns: &[&str]) -> Result<(&Row<'a>, &[Row<'a>])> {
        self.find_header(|row| columns.iter().all(|name| row.column(name).is_some()))?
            .ok_or_else(|| {
                let widest = self
                    .rows
                    .iter()
                    .take(HEADER_ROWS)
                    .rev()
                    .max_by_key(|row| row.width());
                let cells = widest.iter().flat_map(|row| row.cells().take(HEADER_ROWS));
                let found: Vec<String> =
                    cells.map(|cell| cell.chars().take(30).collect()).collect();
                let problem =
                    format!("expected a header row with the columns {columns:?}, found {found:?}");
                self.text.error(widest.map_or(1, |row| row.line), problem)
            })
    }

    /// The line and the named cells of each row below the header.
    pub fn select<const N: usize>(&self, columns: [&str; N]) -> Result<Vec<(usize, [&str; N])>> {
        let (header, body) = self.header(&columns)?;
        let columns = columns.map(|name| header.column(name).unwrap_or_default());
        Ok(body
            .iter()
            .map(|row| (row.line, columns.map(|column| row.get(column))))
            .collect())
    }
}

fn records(csv: &str, separator: u8) -> impl Iterator<Item = csv::Result<csv::StringRecord>> {
    let mut reader = csv::ReaderBuilder::new();
    reader
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(csv.as_bytes())
        .into_records()
}

/// The separator that gives most of the first rows one width of two cells or more.
fn evenest_separator(csv: &str) -> Option<u8> {
    const SAMPLE: usize = 100;
    let even_rows = |separator: u8| {
        let sample = records(csv, separator).take(SAMPLE).flatten();
        let widths: Vec<_> = sample.map(|record| record.len()).collect();
        let rows_of = |width: &usize| widths.iter().filter(|&other| other == width).count();
        let most = widths
            .iter()
            .filter(|&&width| width > 1)
            .map(rows_of)
            .max()?;
        (most * 2 >= widths.len()).then_some((most, separator))
    };
    let best = b",;\t"
        .iter()
        .copied()
        .filter_map(even_rows)
        .max_by_key(|&(rows, _)| rows);
    best.map(|(_, separator)| separator)
}

fn quoted_rows(text: &Text) -> Result<Vec<Row<'static>>> {
    let csv = text.as_str();
    // Spreadsheets may name the separator on a line of its own.
    let first_line = text.lines().next().map_or("", |(_, line)| line);
    let declared = first_line
        .strip_prefix("sep=")
        .and_then(|rest| rest.bytes().next());
    let separator = declared.or_else(|| evenest_separator(csv)).unwrap_or(b',');

    // An unclosed quotation mark swallows the rest of the file without a word, and then this last
    // row too.
    const END: &str = "\0";
    let (closed, mut rows, mut line, mut counted) = (format!("{csv}\n{END}"), Vec::new(), 1, 0);
    for record in records(&closed, separator).skip(declared.is_some().into()) {
        let record = record.map_err(|error| text.error(line, error))?;
        let start = record
            .position()
            .map_or(counted, |position| position.byte() as usize);
        let start = closed.len() - closed[start..].trim_start_matches(['\r', '\n']).len();
        line += closed[std::mem::replace(&mut counted, start)..start]
            .matches('\n')
            .count();
        rows.push(Row {
            line,
            cells: record.iter().map(|cell| cell.to_owned().into()).collect(),
        });
    }
    match rows.pop() {
        Some(last) if last.cells != [END] => {
            Err(text.error(last.line, "a quotation mark is never closed"))
        }
        _ => Ok(rows),
    }
}
