//! JSON Lines and tables: a document a record, with its other fields as attributes.

use lexometry_base::{Result, table::Table};
use serde_json::{Map, Value};

use super::{File, read_prose};

pub(super) fn read_jsonl(file: &mut File, field: &str) -> Result<()> {
    for line in file.lines() {
        let (number, _, line) = line?;
        if line.trim().is_empty() {
            continue;
        }
        let record: Map<String, Value> = serde_json::from_str(line).map_err(|error| {
            let cause = error.to_string().replace("line 1 ", "");
            file.text.error(
                number,
                format!("expected a JSON object on one line: {cause}"),
            )
        })?;
        let mut fields = Vec::new();
        flatten("", record, &mut fields);
        let named = |name: &str| {
            let exact = fields.iter().position(|(key, _)| key == name);
            exact.or_else(|| {
                fields
                    .iter()
                    .position(|(key, _)| key.eq_ignore_ascii_case(name))
            })
        };
        let Some(text) = named(field) else {
            let known: Vec<_> = fields.iter().map(|(key, _)| key).collect();
            return Err(file.text.error(
                number,
                format!("no field `{field}` among {known:?}; name the text field"),
            ));
        };
        let fields = fields
            .iter()
            .map(|(key, value)| (key.as_str(), value.as_str()));
        push_record(file, number, &fields.collect::<Vec<_>>(), text, false);
    }
    Ok(())
}

/// A nested object's fields are named like `meta.year`. `serde_json` limits the depth.
fn flatten(prefix: &str, object: Map<String, Value>, fields: &mut Vec<(String, String)>) {
    for (key, value) in object {
        match value {
            Value::Object(inner) => flatten(&format!("{prefix}{key}."), inner, fields),
            Value::String(text) => fields.push((format!("{prefix}{key}"), text)),
            Value::Array(items) if items.iter().all(Value::is_string) => {
                fields.push((
                    format!("{prefix}{key}"),
                    items
                        .iter()
                        .filter_map(Value::as_str)
                        .collect::<Vec<_>>()
                        .join("\n\n"),
                ));
            }
            Value::Null => fields.push((format!("{prefix}{key}"), String::new())),
            other => fields.push((format!("{prefix}{key}"), other.to_string())),
        }
    }
}

pub(super) fn read_table(file: &mut File, field: &str) -> Result<()> {
    let table = Table::parse(file.text)?;
    if !table.rows().is_empty() {
        let (header, rows) = table.header(&[field])?;
        let text = header.column(field).unwrap_or_default();
        for row in rows {
            let fields: Vec<_> = header
                .cells()
                .enumerate()
                .map(|(column, name)| (name, row.get(column)))
                .collect();
            push_record(file, row.line, &fields, text, true);
        }
    }
    Ok(())
}

fn push_record(
    file: &mut File,
    line: usize,
    fields: &[(&str, &str)],
    text: usize,
    count_lines: bool,
) {
    let id = fields
        .iter()
        .find(|(key, _)| key.eq_ignore_ascii_case("id"));
    let sink = file.start_document(id.map(|&(_, id)| id));
    for (_, (key, value)) in fields
        .iter()
        .enumerate()
        .filter(|(index, (key, _))| *index != text && !key.is_empty())
    {
        sink.set_attribute(key, value);
    }
    read_prose(fields[text].1, line, count_lines, sink);
}
