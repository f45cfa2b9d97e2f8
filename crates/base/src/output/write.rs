//! Rows of results as an aligned table, TSV, CSV or JSON Lines.

use std::io::{self, Write};

use serde_json::Value;
use unicode_width::UnicodeWidthStr;

use super::{Align, Cell};
use crate::{Result, escape};

/// How rows are written. It parses from `table`, `tsv`, `csv` or `jsonl`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum TableFormat {
    /// Aligned columns, for reading.
    #[default]
    Table,
    /// For pipelines: a header and no quoting. Tabs and line breaks in a cell become spaces.
    Tsv,
    /// For spreadsheets: text that would run as a formula gets an apostrophe before it.
    Csv,
    /// A JSON object a row.
    Jsonl,
}

crate::names!(TableFormat, "format", { Table = "table", Tsv = "tsv", Csv = "csv", Jsonl = "jsonl" });

impl TableFormat {
    /// Writes a header, where the format has one, and all the rows.
    pub fn write<'a, R: AsRef<[Cell<'a>]>>(
        self,
        out: impl Write,
        columns: &[&str],
        rows: impl IntoIterator<Item = R>,
    ) -> Result<()> {
        let mut out = io::BufWriter::new(out);
        if matches!(self, Self::Tsv | Self::Csv) {
            let names: Vec<_> = columns.iter().copied().map(Cell::from).collect();
            self.write_more(&mut out, columns, [names])?;
        }
        self.write_more(&mut out, columns, rows)?;
        Ok(out.flush()?)
    }

    /// Writes further rows below those that [`write`](Self::write) wrote. An aligned table starts
    /// afresh, since its header shares the widths of its rows.
    pub fn write_more<'a, R: AsRef<[Cell<'a>]>>(
        self,
        mut out: impl Write,
        columns: &[&str],
        rows: impl IntoIterator<Item = R>,
    ) -> Result<()> {
        let mut rows = rows.into_iter();
        Ok(match self {
            Self::Table => write_aligned(out, columns, rows),
            Self::Tsv => rows.try_for_each(|row| write_tsv_row(&mut out, row.as_ref())),
            Self::Csv => write_csv(out, rows),
            Self::Jsonl => rows.try_for_each(|row| write_object(&mut out, columns, row.as_ref())),
        }?)
    }
}

fn write_tsv_row(mut out: impl Write, row: &[Cell]) -> io::Result<()> {
    for (column, cell) in row.iter().enumerate() {
        match cell {
            Cell::Text(text, _) => out.write_all(escape::tsv(text).as_bytes())?,
            other => write!(out, "{other}")?,
        }
        out.write_all(if column + 1 < row.len() { b"\t" } else { b"\n" })?;
    }
    Ok(())
}

fn write_csv<'a>(
    out: impl Write,
    rows: impl Iterator<Item = impl AsRef<[Cell<'a>]>>,
) -> io::Result<()> {
    let is_formula = |text: &str| {
        text.trim_start_matches(' ')
            .starts_with(['=', '+', '-', '@', '\t', '\r'])
    };
    let mut csv = csv::Writer::from_writer(out);
    for row in rows {
        let cells = row.as_ref().iter().map(|cell| match cell {
            Cell::Text(text, _) if is_formula(text) => format!("'{text}"),
            other => other.to_string(),
        });
        // The crate's own conversion would hide the kind of an I/O error, such as a closed pipe.
        csv.write_record(cells)
            .map_err(|error| match error.into_kind() {
                csv::ErrorKind::Io(cause) => cause,
                _ => io::Error::other("the rows differ in length"),
            })?;
    }
    csv.flush()
}

fn write_object(mut out: impl Write, columns: &[&str], row: &[Cell]) -> io::Result<()> {
    let field = |(&name, cell): (&&str, &Cell)| {
        let value = match cell {
            Cell::Text(text, _) => text.as_ref().into(),
            Cell::Integer(number) => (*number).into(),
            Cell::Float(number) => (*number).into(),
            Cell::Absent => Value::Null,
        };
        format!("{}:{value}", Value::from(name))
    };
    let fields: Vec<_> = columns.iter().zip(row).map(field).collect();
    writeln!(out, "{{{}}}", fields.join(","))
}

fn write_aligned<'a>(
    mut out: impl Write,
    columns: &[&str],
    rows: impl Iterator<Item = impl AsRef<[Cell<'a>]>>,
) -> io::Result<()> {
    /// One very long cell sticks out, rather than padding every other row to its width.
    const WIDEST: usize = 120;
    let mut layout: Vec<_> = columns
        .iter()
        .map(|name| (Align::Left, name.width()))
        .collect();
    let mut lines = vec![columns.iter().map(ToString::to_string).collect::<Vec<_>>()];
    for row in rows {
        let mut line = Vec::with_capacity(columns.len());
        for ((align, width), cell) in layout.iter_mut().zip(row.as_ref()) {
            // Control characters in a corpus must not reach the terminal.
            let text = format!("{cell:#}").replace(char::is_control, " ");
            *width = text.width().min(WIDEST).max(*width);
            *align = match cell {
                Cell::Text(_, side) => *side,
                Cell::Integer(_) | Cell::Float(_) => Align::Right,
                Cell::Absent => *align,
            };
            line.push(text);
        }
        lines.push(line);
    }
    for line in &lines {
        let cells = line
            .iter()
            .zip(&layout)
            .map(|(text, &(align, width))| align.pad(text, width));
        writeln!(out, "{}", cells.collect::<Vec<_>>().join("  ").trim_end())?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::row;

    #[test]
    fn every_format_keeps_text_as_text() {
        let written = |format: TableFormat| {
            let mut out = Vec::new();
            let rows = [row!["=a\t\"中\"", 12, -0.5], row!["b", None::<u32>, 2.0]];
            format
                .write(&mut out, &["word", "n", "score"], rows)
                .unwrap();
            String::from_utf8(out).unwrap()
        };
        assert_eq!(
            written(TableFormat::Tsv),
            "word\tn\tscore\n=a \"中\"\t12\t-0.5\nb\t\t2\n"
        );
        assert_eq!(
            written(TableFormat::Csv),
            "word,n,score\n\"'=a\t\"\"中\"\"\",12,-0.5\nb,,2\n"
        );
        assert_eq!(
            written(TableFormat::Table),
            "word      n   score\n=a \"中\"  12  -0.500\nb             2.000\n"
        );
        assert!(
            written(TableFormat::Jsonl).ends_with("{\"word\":\"b\",\"n\":null,\"score\":2.0}\n")
        );
    }
}
