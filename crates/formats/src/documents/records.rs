//! A document a record, with its other fields as attributes.

use super::DocumentOptions;
use lexometry_base::{
    Text,
    table::{HEADER_ROWS, Row, Sheet},
};

use super::{File, read_prose};
use crate::{Error, Result};

pub(super) struct Record<'a> {
    fields: Vec<(&'a str, &'a str)>,
    /// The field that holds the text.
    text: usize,
}

impl<'a> Record<'a> {
    /// The text is in the field with this name, or else with this name in another letter case.
    pub fn new(fields: Vec<(&'a str, &'a str)>, name: &str) -> Result<Self> {
        let names = || fields.iter().map(|&(key, _)| key);
        let exact = names().position(|key| key == name);
        match exact.or_else(|| names().position(|key| key.eq_ignore_ascii_case(name))) {
            Some(text) => Ok(Self { fields, text }),
            None => {
                let known: Vec<_> = names().take(30).collect();
                let problem = format!("no field `{name}` among {known:?}; name the text field");
                Err(Error::syntax(problem))
            }
        }
    }

    /// With `count_lines`, line breaks in the text are those of the file.
    pub fn report(&self, file: &mut File, line: usize, count_lines: bool) {
        let id = self
            .fields
            .iter()
            .find(|(key, _)| key.eq_ignore_ascii_case("id"));
        let sink = file.start_document(id.map(|&(_, id)| id));
        for (index, (key, value)) in self.fields.iter().enumerate() {
            if index != self.text && !key.is_empty() {
                sink.set_attribute(key, value);
            }
        }
        read_prose(self.fields[self.text].1, line, count_lines, sink);
    }
}

/// The text is in the column `field`. A table without one may be a bitext, whose column in the
/// language of the corpus is taken.
pub(super) fn read_table(file: &mut File, field: &str) -> Result<()> {
    // Each piece of a long table is read under a copy of its header.
    let header = std::mem::take(&mut file.carried.header);
    if header.is_empty() {
        return read_rows(file, file.text, 0, field);
    }
    let lines_before = file.start.lines - header.matches('\n').count();
    let text = Text::new(file.text.name(), header + file.text.raw());
    read_rows(
        file,
        &text.with_quoting(file.options.quoting),
        lines_before,
        field,
    )
}

/// The rows of `table` stand `lines_before` further down in the file.
fn read_rows(file: &mut File, table: &Text, lines_before: usize, field: &str) -> Result<()> {
    let placed = |error: Error| match error.place().line {
        Some(line) => error.on_line(lines_before + line),
        None => error,
    };
    let mut sheet = Sheet::parse(table).map_err(placed)?;
    if sheet.rows().is_empty() {
        return Ok(());
    }
    let side = side_of_bitext(&sheet, file.options);
    let field = side.as_deref().unwrap_or(field);
    for error in sheet.remove_wide_rows(|row| row.column(field).is_some()) {
        file.pass_over(placed(error))?;
    }
    let (header, rows) = sheet.header(&[field]).map_err(placed)?;
    if !file.is_last {
        let above = rows.first().map_or(usize::MAX, |row| row.line - 1);
        file.carried.header = table.raw().split_inclusive('\n').take(above).collect();
    }
    let text = header.column(field).unwrap_or_default();
    for (done, row) in rows.iter().enumerate() {
        file.report_progress(done, rows.len())?;
        let fields = header
            .cells()
            .enumerate()
            .map(|(column, name)| (name, row.get(column)));
        let fields = fields.collect();
        Record { fields, text }.report(file, lines_before + row.line, true);
    }
    Ok(())
}

/// The name of the column in the corpus's language, if the table has no field for its text.
fn side_of_bitext(sheet: &Sheet, options: &DocumentOptions) -> Option<String> {
    let language = options.language.as_ref()?;
    let mut top = sheet.rows().iter().take(HEADER_ROWS);
    let has_field = |row: &Row| row.column(options.field()).is_some();
    if options.text_field.is_some() || top.clone().any(has_field) {
        return None;
    }
    let header = top.find(|row| row.width() > 1)?;
    let column = crate::pairs::language_column(header, language)?;
    Some(header.get(column).into())
}
