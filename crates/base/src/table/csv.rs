//! The rows of a CSV file.

use super::Row;
use crate::{Result, Text};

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

pub(super) fn rows(text: &Text) -> Result<Vec<Row<'static>>> {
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
