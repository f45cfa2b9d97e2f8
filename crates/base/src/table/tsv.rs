//! The rows of a TSV file, whose cells may or may not be quoted.

use std::borrow::Cow;

use super::Row;
use crate::{Result, Text};

/// Whether quotation marks around the cells of a TSV file are quoting or text. It parses from
/// `auto`, `always` or `never`.
///
/// ```
/// # use lexometry_base::{Text, table::{Quoting, Sheet}};
/// let dialogue = Text::new("a.tsv", "owl\thibou\n\"Yes.\"\t\"Oui.\"\n");
/// assert_eq!(Sheet::parse(&dialogue)?.rows()[1].get(1), "\"Oui.\"");
/// let quoted = dialogue.with_quoting(Quoting::Always);
/// assert_eq!(Sheet::parse(&quoted)?.rows()[1].get(1), "Oui.");
/// # Ok::<(), lexometry_base::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Quoting {
    /// They are quoting if the whole file parses that way into rows of one width, and its header is
    /// quoted, or doubled quotes occur, or it is ragged without quoting.
    #[default]
    Auto,
    /// They are quoting.
    Always,
    /// They are text.
    Never,
}

crate::names!(Quoting, "quoting", {
    Auto = "auto",
    Always = "always" | "yes",
    Never = "never" | "no" | "none",
});

pub(super) fn rows(text: &Text, is_header: impl Fn(&Row) -> bool) -> Result<Vec<Row<'_>>> {
    if text.quoting == Quoting::Never || !text.as_str().contains('"') {
        return Ok(plain_rows(text));
    }
    // Spreadsheets double a quotation mark inside a cell, and R puts a backslash before it.
    let parse = |escape| Parser::new(text.as_str(), escape).parse();
    let quoted = parse("\"\"").or_else(|line| parse("\\\"").map_err(|_| line));
    match (quoted, text.quoting) {
        (Ok(quoted), Quoting::Always) => Ok(quoted.rows),
        (Err(line), Quoting::Always) => Err(text.error(
            line,
            "a quoted cell does not end in a quotation mark before its tab or line end",
        )),
        (Ok(quoted), _) if quoted.is_convincing(text, is_header) => Ok(quoted.rows),
        _ => Ok(plain_rows(text)),
    }
}

fn plain_rows(text: &Text) -> Vec<Row<'_>> {
    let rows = text.lines().map(|(line, row)| Row {
        line,
        cells: row.split('\t').map(Cow::from).collect(),
    });
    rows.collect()
}

/// A file as it reads with quoting.
#[derive(Default)]
struct Quoted<'a> {
    /// The filled rows.
    rows: Vec<Row<'a>>,
    /// Which of them have quotation marks around every filled cell.
    wholly_quoted: Vec<bool>,
    has_doubled_quotes: bool,
    has_separators_in_cells: bool,
}

impl Quoted<'_> {
    /// The first row below any titles.
    fn top(&self) -> usize {
        self.rows
            .iter()
            .position(|row| row.width() > 1)
            .unwrap_or(0)
    }

    /// R writes row names, and no cell for them in the header.
    fn add_header_of_row_names(&mut self) {
        if let [header, body @ ..] = &mut self.rows[..]
            && self.wholly_quoted[0]
            && !body.is_empty()
            && body
                .iter()
                .all(|row| row.cells.len() == header.cells.len() + 1)
        {
            header.cells.insert(0, "".into());
        }
    }

    fn is_convincing(&self, text: &Text, is_header: impl Fn(&Row) -> bool) -> bool {
        let top = self.top();
        let Some((first, body)) = self.rows[top..].split_first() else {
            return false;
        };
        let width = first.cells.len();
        let is_name = |cell: &str| !cell.ends_with(['.', ',', '!', '?', '…', '。', '！', '？']);
        let header_is_quoted =
            self.wholly_quoted[top] && first.cells().all(is_name) && is_header(first);
        let is_ragged_without = || {
            let lines = text.lines().skip(first.line - 1).map(|(_, line)| line);
            let mut filled = lines.filter(|line| !line.trim().is_empty());
            self.has_separators_in_cells && filled.any(|line| line.split('\t').count() != width)
        };
        body.iter().all(|row| row.cells.len() == width)
            && (header_is_quoted || self.has_doubled_quotes || is_ragged_without())
    }
}

/// A strict parser, since its failure is the sign that quotation marks are text. Those of CSV
/// libraries take anything.
struct Parser<'a> {
    rest: &'a str,
    /// What stands for a quotation mark inside a quoted cell.
    escape: &'static str,
    line: usize,
    found: Quoted<'a>,
}

impl<'a> Parser<'a> {
    fn new(rest: &'a str, escape: &'static str) -> Self {
        Self {
            rest,
            escape,
            line: 1,
            found: Quoted::default(),
        }
    }

    /// The error is the line of the first row that does not parse.
    fn parse(mut self) -> Result<Quoted<'a>, usize> {
        while !self.rest.is_empty() {
            let line = self.line;
            self.row().ok_or(line)?;
        }
        self.found.add_header_of_row_names();
        Ok(self.found)
    }

    fn row(&mut self) -> Option<()> {
        let mut row = Row {
            line: self.line,
            cells: Vec::new(),
        };
        let mut wholly_quoted = true;
        loop {
            let is_quoted = self.skip("\"");
            let cell = if is_quoted {
                self.quoted_cell()?
            } else {
                self.plain_cell()
            };
            wholly_quoted &= is_quoted || cell.trim().is_empty();
            row.cells.push(cell);
            if !self.skip("\t") {
                break;
            }
        }
        self.rest = self.rest.trim_start_matches('\r');
        (self.rest.is_empty() || self.skip("\n")).then_some(())?;
        self.line += 1;
        if row.width() > 0 {
            self.found.rows.push(row);
            self.found.wholly_quoted.push(wholly_quoted);
        }
        Some(())
    }

    fn plain_cell(&mut self) -> Cow<'a, str> {
        let end = memchr::memchr2(b'\t', b'\n', self.rest.as_bytes());
        let (cell, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        cell.into()
    }

    /// Reads up to and past the closing quotation mark.
    fn quoted_cell(&mut self) -> Option<Cow<'a, str>> {
        let start = self.rest;
        let stops = ['"', '\\'];
        let cell = loop {
            self.rest = &self.rest[self.rest.find(stops)?..];
            let cell = &start[..start.len() - self.rest.len()];
            if !self.skip(self.escape) && !self.skip("\\") {
                self.skip("\"");
                break cell;
            }
        };
        self.line += cell.matches('\n').count();
        self.found.has_separators_in_cells |= cell.contains(['\t', '\n']);
        self.found.has_doubled_quotes |= cell.contains("\"\"");
        Some(match cell.contains(self.escape) {
            true => cell.replace(self.escape, "\"").into(),
            false => cell.into(),
        })
    }

    fn skip(&mut self, prefix: &str) -> bool {
        let rest = self.rest.strip_prefix(prefix);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }
}
