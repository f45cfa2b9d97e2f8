//! CSV and TSV files, as people and spreadsheets save them.
//!
//! ```
//! use lexometry_base::{Text, table::Sheet};
//!
//! let text = Text::new("counts.csv", "Word counts\n\nWord;Frequency\ncat;3\n");
//! assert_eq!(Sheet::parse(&text)?.select(["word", "frequency"])?, [(4, ["cat", "3"])]);
//! # Ok::<(), lexometry_base::Error>(())
//! ```

mod csv;
mod tsv;

use std::borrow::Cow;

pub use tsv::Quoting;

use crate::{Error, Result, Text};

/// How many filled rows are searched for the header.
pub const HEADER_ROWS: usize = 20;

/// The filled rows of a table.
#[derive(Clone, Debug)]
pub struct Sheet<'a> {
    text: &'a Text,
    rows: Vec<Row<'a>>,
}

/// One row of a [`Sheet`].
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

impl<'a> Sheet<'a> {
    /// A `.tsv` file is split at tabs, with quoting only where [`Quoting`] finds it. A `.csv` file
    /// has quoting, and commas, semicolons or tabs, whichever gives the most even rows. Under any
    /// other name it is TSV if its first lines have a tab.
    pub fn parse(text: &'a Text) -> Result<Self> {
        Self::parse_with(text, |_| true)
    }

    /// Like [`parse`](Self::parse), for a table that may have no header. A quoted first row is a
    /// sign of quoting only if it passes `is_header`.
    #[doc(hidden)]
    pub fn parse_with(text: &'a Text, is_header: impl Fn(&Row) -> bool) -> Result<Self> {
        let mut first_lines = text.lines().take(HEADER_ROWS);
        let has_tabs = match text.extension().as_str() {
            "csv" => false,
            "tsv" => true,
            _ => first_lines.any(|(_, line)| line.contains('\t')),
        };
        let mut rows = if has_tabs {
            tsv::rows(text, is_header)?
        } else {
            csv::rows(text)?
        };
        rows.retain(|row| row.width() > 0);
        Ok(Self { text, rows })
    }

    /// Takes out the rows that are wider than the header, and gives the error of each.
    #[doc(hidden)]
    pub fn remove_wide_rows(&mut self, is_header: impl Fn(&Row) -> bool) -> Vec<Error> {
        let mut top = self.rows.iter().take(HEADER_ROWS);
        let Some(header) = top.find(|row| is_header(row)).cloned() else {
            return Vec::new();
        };
        let is_wide = |row: &mut Row| row.line > header.line && row.width() > header.cells.len();
        let wide = self.rows.extract_if(.., is_wide);
        wide.map(|row| too_wide(self.text, &row, &header)).collect()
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
            Some(row) => Err(too_wide(self.text, row, header)),
            None => Ok(Some((header, body))),
        }
    }

    /// Like [`find_header`](Self::find_header), for a table that may be two columns with no header.
    /// Below a row of two filled cells, another such row is data even if it looks like a header.
    #[doc(hidden)]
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

fn too_wide(text: &Text, row: &Row, header: &Row) -> Error {
    let (found, expected) = (row.width(), header.cells.len());
    text.error(
        row.line,
        format!("{found} cells under a header of {expected}"),
    )
}
