//! Dictionaries as tables, and plain lists of words.

use lexometry_base::{
    Text,
    table::{Row, Sheet},
};

use super::{filled_lines, split_list};
use crate::{
    Result,
    dictionary::{Entry, Sense},
};

#[derive(Clone, Copy, PartialEq)]
enum Column {
    Headword,
    Variants,
    Readings,
    PartOfSpeech,
    Domain,
    Frequency,
    Features,
    Radical,
    Definition,
    Examples,
    Translations,
    /// One translation, which is never split.
    Target,
    Synonyms,
}

impl Column {
    /// The column of this name, whatever its letter case and spacing, in the singular or plural.
    fn named(name: &str) -> Option<Self> {
        let name = name.to_lowercase().replace([' ', '_', '-', '"'], "");
        Some(
            match name
                .strip_suffix('s')
                .filter(|_| name != "pos" && name != "gloss")
                .unwrap_or(&name)
            {
                "headword" | "word" | "term" | "entry" | "source" | "traditional" => Self::Headword,
                "variant" | "simplified" => Self::Variants,
                "reading" | "pronunciation" | "pinyin" | "bopomofo" => Self::Readings,
                "partofspeech" | "pos" | "category" => Self::PartOfSpeech,
                "domain" => Self::Domain,
                "frequency" | "freq" | "count" => Self::Frequency,
                "feature" | "semanticfeature" => Self::Features,
                "radical" => Self::Radical,
                "definition" | "sense" | "gloss" | "glosse" => Self::Definition,
                "example" => Self::Examples,
                "translation" => Self::Translations,
                "target" => Self::Target,
                "synonym" => Self::Synonyms,
                _ => return None,
            },
        )
    }

    /// Puts a cell of this column into its row's entry, or into that entry's one sense.
    fn fill(self, cell: &str, entry: &mut Entry, sense: &mut Sense) -> Result<(), String> {
        let list = || split_list(cell, &[';', '；', '|']);
        match self {
            Self::Headword if entry.headword.is_empty() => entry.headword = cell.into(),
            // In `word, source`, the second is where the word was found.
            Self::Headword => {}
            Self::Variants => entry.variants.extend(list()),
            Self::Readings => entry.readings.extend(list()),
            Self::PartOfSpeech => entry.part_of_speech = Some(cell.into()),
            Self::Domain => entry.domain = Some(cell.into()),
            Self::Frequency => {
                let problem =
                    || format!("`{cell}` is not a frequency; write a whole number in plain digits");
                entry.frequency = Some(frequency(cell).ok_or_else(problem)?);
            }
            Self::Features => entry.features.extend(list()),
            Self::Radical => entry.radical = cell.chars().next(),
            Self::Definition if sense.definition.is_empty() => sense.definition = cell.into(),
            Self::Definition => sense.definition.extend(["; ", cell]),
            Self::Examples => sense.examples.extend(list()),
            Self::Translations => entry.translations.extend(list()),
            Self::Target => entry.translations.push(cell.into()),
            Self::Synonyms => entry
                .synonyms
                .extend(split_list(cell, &[';', '；', '|', '，', '、'])),
        }
        Ok(())
    }
}

/// Whether a text is a table: by its name, by a tab, or by separators in most of its top lines.
pub(super) fn is_table(text: &Text, top: &[&str]) -> bool {
    let with = |separators: &[char]| top.iter().filter(|line| line.contains(separators)).count();
    matches!(&*text.extension(), "csv" | "tsv")
        || with(&['\t']) > 0
        || 2 * with(&[',', ';']) > top.len()
}

pub(super) fn entries(text: &Text) -> Result<Vec<Entry>> {
    let table = Sheet::parse(text)?;
    let columns_of = |row: &Row| row.cells().map(Column::named).collect::<Vec<_>>();
    // `word` and `source` are also words, so a header needs more than one such name, or no other
    // cell.
    let is_header = |row: &Row| {
        let (columns, is_first) = (columns_of(row), row.line == table.rows()[0].line);
        let alone = is_first && table.rows().iter().all(|row| row.width() == 1);
        row.column("headword").is_some()
            || columns.contains(&Some(Column::Headword))
                && (alone || columns.iter().flatten().count() > 1)
    };
    let header = table.optional_header(is_header)?;
    // Some programs quote TSV, which shows in the header.
    let is_quoted = header.is_some_and(|(row, _)| row.cells().any(|name| name.starts_with('"')));
    let (columns, rows) = match header {
        Some((header, rows)) => (columns_of(header), rows),
        None => (unnamed_columns(text, table.rows())?, table.rows()),
    };
    rows.iter()
        .map(|row| entry(text, &columns, row, is_quoted))
        .collect()
}

/// The columns of a table with no header: a word, then its frequency, or its translation and
/// perhaps a number.
fn unnamed_columns(text: &Text, rows: &[Row]) -> Result<Vec<Option<Column>>> {
    let is_unsplit_header = |row: &&Row| {
        row.get(0)
            .split([',', ';'])
            .filter_map(Column::named)
            .count()
            > 1
    };
    if let Some(row) = rows.first().filter(is_unsplit_header) {
        return Err(text.error(row.line, "this header has no tabs; name a CSV file .csv"));
    }
    let has_number = |row: &Row, column| row.get(column).parse::<f64>().is_ok();
    if 2 * rows.iter().filter(|row| has_number(row, 1)).count() > rows.len() {
        return Ok(vec![Some(Column::Headword), Some(Column::Frequency)]);
    }
    match rows
        .iter()
        .find(|row| row.width() > 2 && !has_number(row, 2))
    {
        None => Ok(vec![Some(Column::Headword), Some(Column::Target)]),
        Some(row) => {
            let problem =
                "more than two columns need a header that names them, `headword` among them";
            Err(text.error(row.line, problem))
        }
    }
}

fn entry(text: &Text, columns: &[Option<Column>], row: &Row, is_quoted: bool) -> Result<Entry> {
    let (mut entry, mut sense) = (Entry::default(), Sense::default());
    for (column, cell) in columns.iter().zip(row.cells()) {
        let cell = if is_quoted {
            cell.trim_matches('"')
        } else {
            cell
        };
        if let Some(column) = column
            && !cell.is_empty()
        {
            let filled = column.fill(cell, &mut entry, &mut sense);
            filled.map_err(|problem| text.error(row.line, problem))?;
        }
    }
    if entry.headword.is_empty() {
        return Err(text.error(row.line, "the headword is missing"));
    }
    if sense != Sense::default() {
        sense.part_of_speech = entry.part_of_speech.clone();
        entry.senses.push(sense);
    }
    Ok(entry)
}

/// A whole number, perhaps as `12.0` or `1.2e3`. `1.000` could be one or a thousand, and is
/// refused.
fn frequency(cell: &str) -> Option<u64> {
    let is_float = cell.ends_with(".0") || cell.contains(['e', 'E']);
    let float = cell
        .parse::<f64>()
        .ok()
        .filter(|it| is_float && *it >= 0.0 && it.fract() == 0.0);
    cell.parse().ok().or(float.map(|it| it as u64))
}

/// A word a line. If most lines read `word frequency` or `word frequency tag`, as jieba's do, those
/// are kept.
pub(super) fn word_list(text: &Text) -> Vec<Entry> {
    let counted = |line: &str| {
        let mut fields = line.split_whitespace();
        let (word, frequency) = (fields.next()?, Some(fields.next()?.parse().ok()?));
        let part_of_speech = fields.next().map(String::from);
        fields.next().is_none().then(|| Entry {
            frequency,
            part_of_speech,
            ..Entry::new(word)
        })
    };
    let lines: Vec<_> = filled_lines(text)
        .map(|(_, line)| (line, counted(line)))
        .collect();
    let has_counts = 2 * lines.iter().filter(|(_, entry)| entry.is_some()).count() > lines.len();
    let entry = |(line, counted): (&str, Option<Entry>)| {
        counted
            .filter(|_| has_counts)
            .unwrap_or_else(|| Entry::new(line))
    };
    lines.into_iter().map(entry).collect()
}
