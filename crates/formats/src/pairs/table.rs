//! Pairs in two columns of a table.

use lexometry_base::{
    Error, Result, Text,
    table::{Row, Sheet},
};
use lexometry_language::Language;

use super::{
    PairOptions, TextPair, TextPairs,
    memory::{LacksLanguage, are_akin},
};
use crate::SkipReason;

/// The header has the columns that are named, or `source` and `target`, or the languages. A table
/// without one has two columns.
pub(super) fn read<'a>(text: &'a Text, options: &PairOptions) -> Result<TextPairs<'a>> {
    let pass_over = |error| options.skipping.pass_over(SkipReason::BadRecord, error);
    let could_be_header =
        |row: &Row| columns_of(row, options, options.languages.as_ref()).is_some();
    let mut sheet = Sheet::parse_with(text, |row| {
        could_be_header(row) || two_languages(row).is_some()
    })?;
    let first_pair = sheet.rows().iter().find(|row| row.width() > 1).cloned();
    let languages = options
        .languages
        .clone()
        .or_else(|| two_languages(first_pair.as_ref()?));
    let columns_of = |row: &Row| columns_of(row, options, languages.as_ref());
    if options.skipping.lenient {
        let wide = sheet.remove_wide_rows(|row| columns_of(row).is_some());
        wide.into_iter().try_for_each(pass_over)?;
    }
    let header = match &options.columns {
        Some([source, target]) => Some(sheet.header(&[source, target])?),
        None => sheet.optional_header(|row| columns_of(row).is_some())?,
    };
    let (header, rows) = header.map_or((None, sheet.rows()), |(it, rows)| (Some(it), rows));
    if let (None, Some(first)) = (header, &first_pair) {
        refuse_other_languages(text, first)?;
    }
    let columns = header.and_then(columns_of).unwrap_or([0, 1]);
    let mut pairs = Vec::with_capacity(rows.len());
    for row in rows {
        if row.cells().len() < 2 || header.is_none() && row.width() > 2 {
            let found = row.width();
            let problem =
                format!("expected two columns, or a header that names them; found {found}");
            pass_over(text.error(row.line, problem))?;
        } else {
            pairs.push(pair(row, header, columns));
        }
    }
    Ok(TextPairs { pairs, languages })
}

fn pair<'a>(row: &Row<'a>, header: Option<&Row>, columns: [usize; 2]) -> TextPair<'a> {
    let named = header
        .into_iter()
        .flat_map(|header| header.cells().zip(row.cells()))
        .enumerate();
    let further = named.filter(|(column, (name, _))| !columns.contains(column) && !name.is_empty());
    TextPair {
        attributes: further
            .map(|(_, (name, value))| (name.into(), value.into()))
            .collect(),
        ..TextPair::new(row.line, columns.map(|column| row.cell(column)))
    }
}

/// The source's and the target's column, if this row is the header.
fn columns_of(
    row: &Row,
    options: &PairOptions,
    languages: Option<&[Language; 2]>,
) -> Option<[usize; 2]> {
    let named = |source: &str, target: &str| Some([row.column(source)?, row.column(target)?]);
    let by_language = || {
        let [source, target] = languages?.each_ref().map(|it| language_column(row, it));
        (source != target).then_some([source?, target?])
    };
    match &options.columns {
        Some([source, target]) => named(source, target),
        None => named("source", "target").or_else(by_language),
    }
}

/// The column that is headed by this language's code or name.
pub(crate) fn language_column(header: &Row, wanted: &Language) -> Option<usize> {
    let fits = |cell| language_of(cell).is_some_and(|found| are_akin(wanted, &found));
    header
        .column(wanted.tag())
        .or_else(|| header.cells().position(fits))
}

fn language_of(cell: &str) -> Option<Language> {
    Language::from_name(cell).or_else(|| cell.parse().ok())
}

/// The languages of a row such as `en`, `ja` or `English`, `Japanese`.
fn two_languages(row: &Row) -> Option<[Language; 2]> {
    let language = |column| language_of(row.get(column)).filter(Language::is_major);
    let (source, target) = (language(0)?, language(1)?);
    (source != target && row.width() == 2).then_some([source, target])
}

/// Codes such as `no` and `it` may be words, but two different languages by name are a header.
fn refuse_other_languages(text: &Text, first: &Row) -> Result<()> {
    match [0, 1].map(|column| Language::from_name(first.get(column))) {
        [Some(source), Some(target)] if source != target => {
            let problem =
                format!("there is no text in those languages; the columns are {source}, {target}");
            let error = Error::parameter(problem).caused_by(LacksLanguage);
            Err(error.in_file(text.name()).on_line(first.line))
        }
        _ => Ok(()),
    }
}
