//! Pairs in two columns of a table.

use lexometry_base::{
    Result, Text,
    table::{Row, Table},
};
use lexometry_language::Language;

use super::pair::{TextPair, TextPairs};

/// The header has the columns `named`, or `source` and `target`, or the languages. A table without
/// one has two columns.
pub(super) fn read<'a>(
    text: &'a Text,
    languages: Option<[Language; 2]>,
    named: Option<&[String; 2]>,
) -> Result<TextPairs<'a>> {
    let table = Table::parse(text)?;
    let first_pair = table.rows().iter().find(|row| row.width() > 1);
    let languages = languages.or_else(|| two_languages(first_pair?));
    let columns_of = |row: &Row| match named {
        Some([source, target]) => named_columns(row, [source, target]),
        None => named_columns(row, ["source", "target"])
            .or_else(|| language_columns(row, languages.as_ref()?)),
    };
    let header = match named {
        Some([source, target]) => Some(table.header(&[source, target])?),
        None => table.optional_header(|row| columns_of(row).is_some())?,
    };
    let columns = header
        .and_then(|(header, _)| columns_of(header))
        .unwrap_or([0, 1]);
    let rows = header.map_or(table.rows(), |(_, rows)| rows);

    let is_misfit = |row: &&Row| row.cells().len() < 2 || header.is_none() && row.width() > 2;
    if let Some(row) = rows.iter().find(is_misfit) {
        let found = row.width();
        let problem = format!("expected two columns, or a header that names them; found {found}");
        return Err(text.error(row.line, problem));
    }
    let pair = |row: &Row<'a>| TextPair::new(row.line, columns.map(|column| row.cell(column)));
    Ok(TextPairs {
        pairs: rows.iter().map(pair).collect(),
        languages,
    })
}

/// The languages of a row such as `en`, `ja`.
fn two_languages(row: &Row) -> Option<[Language; 2]> {
    let language = |column| row.get(column).parse().ok().filter(Language::is_major);
    let (source, target) = (language(0)?, language(1)?);
    (source != target && row.width() == 2).then_some([source, target])
}

fn named_columns(row: &Row, [source, target]: [&str; 2]) -> Option<[usize; 2]> {
    Some([row.column(source)?, row.column(target)?])
}

fn language_columns(row: &Row, languages: &[Language; 2]) -> Option<[usize; 2]> {
    let column = |wanted: &Language| {
        let fits = |found: Language| wanted.covers(&found) || found.covers(wanted);
        row.column(wanted.tag())
            .or_else(|| row.cells().position(|cell| cell.parse().is_ok_and(fits)))
    };
    let (source, target) = (column(&languages[0])?, column(&languages[1])?);
    (source != target).then_some([source, target])
}
