//! Frequency lists as tables.

use std::collections::BTreeMap;

use lexometry_base::{
    Text,
    table::{Row, Sheet},
};

use super::{FrequencyList, published};
use crate::Result;

/// The most that one word may count, which keeps every sum exact.
const MAX_COUNT: u64 = 1 << 50;
/// How the labels that spreadsheets and people give to a sum end.
const SUM_LABELS: &str = "total totals totale totaal sum summe somme suma gesamt ergebnis all \
    tokens итого всего 合計 合计 總計 总计 総計 Σ";

struct Entry<'a> {
    row: &'a Row<'a>,
    word: &'a str,
    count: u64,
}

pub(super) fn parse(text: &Text) -> Result<FrequencyList> {
    if let Some(list) = published::parse(text)? {
        return Ok(list);
    }
    let sheet = Sheet::parse(text)?;
    let (header, rows) = split_header(&sheet)?;
    let column = |name| header.and_then(|header| header.column(name));
    let words = column("word").or(column("ngram")).unwrap_or(0);
    let counts = column("frequency").unwrap_or(1);
    let cells = rows.iter().map(|row| (row.get(words), row.get(counts)));
    if let Some(list) = published::from_shares(cells) {
        return Ok(list);
    }
    let mut entries = Vec::with_capacity(rows.len());
    for row in rows {
        let (word, cell) = (row.get(words), row.get(counts));
        let problem =
            || format!("`{cell}` is not a count; write a whole number without separators");
        let count = count(cell).ok_or_else(|| text.error(row.line, problem()))?;
        entries.push(Entry { row, word, count });
    }
    if ends_in_sum(&entries) {
        entries.pop();
    }
    let mut list: FrequencyList = entries.iter().map(|it| (it.word, it.count)).collect();
    if let Some(rates) = column("per_million") {
        list.total = list.total.max(corpus_size(text, &entries, rates)?);
    }
    Ok(list)
}

fn split_header<'a>(sheet: &'a Sheet) -> Result<(Option<&'a Row<'a>>, &'a [Row<'a>])> {
    let first = sheet.rows().first();
    let is_entry =
        |row: &Row| row.width() == 2 && row.get(1).parse::<f64>().is_ok_and(f64::is_finite);
    if first.is_none_or(is_entry) {
        return Ok((None, sheet.rows()));
    }
    // If neither header is there, the error names the usual one.
    let of_ngrams = |error| sheet.header(&["ngram", "frequency"]).map_err(|_| error);
    let (header, rows) = sheet.header(&["word", "frequency"]).or_else(of_ngrams)?;
    Ok((Some(header), rows))
}

/// A spreadsheet may write `12.0` or `1.2E+07`. `1.000` is one to some readers and a thousand to
/// others.
pub(super) fn count(cell: &str) -> Option<u64> {
    let count = cell.parse().ok().or_else(|| {
        let number: f64 = cell.parse().ok()?;
        let is_whole = number >= 0.0 && number.fract() == 0.0;
        (is_whole && !cell.ends_with(".000")).then_some(number as u64)
    })?;
    (count <= MAX_COUNT).then_some(count)
}

/// Whether the last row adds up the others. In a list of a few words that may be chance, so there
/// its label or the order of the others must agree.
fn ends_in_sum(entries: &[Entry]) -> bool {
    const BEYOND_CHANCE: usize = 5;
    let Some((last, above @ [first, .., lowest])) = entries.split_last() else {
        return false;
    };
    let label = last.word.trim_end_matches(':').to_lowercase();
    let is_labelled = label.is_empty()
        || SUM_LABELS
            .split(' ')
            .any(|known| label.ends_with(&known.to_lowercase()));
    let descends = first.count > lowest.count && above.is_sorted_by(|a, b| a.count >= b.count);
    above.iter().map(|it| it.count).fold(0, u64::saturating_add) == last.count
        && (is_labelled || descends || above.len() >= BEYOND_CHANCE)
}

/// The number of tokens that the rates in a column are shares of; zero if it is empty.
fn corpus_size(text: &Text, entries: &[Entry], column: usize) -> Result<u64> {
    // Rates are rounded. Over distinct counts, their errors cancel.
    let mut rates = BTreeMap::new();
    for entry in entries.iter().filter(|it| !it.row.get(column).is_empty()) {
        let (cell, line) = (entry.row.get(column), entry.row.line);
        let rate = cell.replace(',', ".").parse::<f64>().ok();
        let rate = rate.filter(|rate| (0.0..=1e6).contains(rate));
        let problem = || text.error(line, format!("`{cell}` is not a rate per million"));
        rates.insert(entry.count, (rate.ok_or_else(problem)?, line));
    }
    let listed: f64 = rates.keys().map(|&count| count as f64).sum();
    let share = rates.values().map(|(rate, _)| rate).sum::<f64>() / 1e6;
    if share == 0.0 {
        return Ok(0);
    }
    let size = listed / share;
    for (&count, &(rate, line)) in rates.iter().rev() {
        if (rate - 1e6 * count as f64 / size).abs() > 1.0 + rate / 100.0 {
            let problem = "the rates in `per_million` are not all of one corpus; remove the column";
            return Err(text.error(line, problem));
        }
    }
    Ok((size.round() as u64).min(u64::MAX / 2))
}
