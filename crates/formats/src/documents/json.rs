//! JSON and JSON Lines: a document a record.

use std::borrow::Cow;

use serde_json::{Map, Value, value::RawValue};

use super::{File, records::Record};
use crate::{Error, Result, markup::LineCounter};

pub(super) fn read_lines(file: &mut File, field: &str) -> Result<()> {
    for line in file.lines() {
        let (number, _, line) = line?;
        if line.trim().is_empty() {
            continue;
        }
        let object = serde_json::from_str(line).map_err(|error| {
            let cause = error.to_string().replace("line 1 ", "");
            Error::syntax(format!("expected a JSON object on one line: {cause}"))
        });
        report(file, number, object, field)?;
    }
    Ok(())
}

/// Reads an array of objects or strings, an object that is a record or holds such an array, or
/// several of these one after another.
pub(super) fn read(file: &mut File, field: &str) -> Result<()> {
    let json = &*closed(file);
    let mut records = Vec::new();
    for value in serde_json::Deserializer::from_str(json).into_iter::<&RawValue>() {
        match value {
            Ok(value) => records.extend(records_in(value, field)),
            // Line by line, a bad record does not take the others with it.
            Err(_) if is_one_object_a_line(json) => return read_lines(file, field),
            Err(error) => {
                let problem = format!("this is not JSON: {error}");
                return Err(file
                    .text
                    .error(file.start.lines + error.line().max(1), problem));
            }
        }
    }
    let mut lines = LineCounter::new(json);
    for (done, record) in records.iter().enumerate() {
        file.report_progress(done, records.len())?;
        let line =
            file.start.lines + lines.line_at(record.get().as_ptr().addr() - json.as_ptr().addr());
        let object = match serde_json::from_str(record.get()) {
            Ok(Value::Object(object)) => Ok(object),
            Ok(text @ Value::String(_)) => Ok(Map::from_iter([(field.into(), text)])),
            Ok(_) => Err(Error::syntax("expected an object or a string")),
            Err(error) => Err(Error::syntax(error)),
        };
        report(file, line, object, field)?;
    }
    Ok(())
}

/// A piece of a long array, with the brackets that make it an array of its own.
fn closed<'a>(file: &mut File<'a>) -> Cow<'a, str> {
    let json = file.text.as_str();
    let unfinished = json.strip_suffix(',').filter(|_| !file.is_last);
    let is_continued = std::mem::replace(&mut file.carried.is_in_array, unfinished.is_some());
    let opening = if is_continued { "[" } else { "" };
    match unfinished {
        Some(records) => format!("{opening}{records}]").into(),
        None if is_continued => format!("[{json}").into(),
        None => json.into(),
    }
}

fn is_one_object_a_line(json: &str) -> bool {
    let mut first_lines = json.lines().take(2);
    json.starts_with('{') && first_lines.any(|it| serde_json::from_str::<Map<_, _>>(it).is_ok())
}

fn records_in<'a>(value: &'a RawValue, field: &str) -> Vec<&'a RawValue> {
    let items = |value: &'a RawValue| serde_json::from_str::<Vec<&RawValue>>(value.get()).ok();
    let wrapped = || {
        let members: std::collections::BTreeMap<String, &RawValue> =
            serde_json::from_str(value.get()).ok()?;
        let outermost = field.split('.').next()?;
        let is_record = members
            .keys()
            .any(|key| key == field || key.eq_ignore_ascii_case(outermost));
        let has_objects = |items: &Vec<&RawValue>| items.iter().any(|it| it.get().starts_with('{'));
        let mut arrays = members.into_values().filter_map(items).filter(has_objects);
        arrays
            .next()
            .filter(|_| !is_record && arrays.next().is_none())
    };
    items(value).or_else(wrapped).unwrap_or_else(|| vec![value])
}

/// Reports one record, or passes over it.
pub(super) fn report(
    file: &mut File,
    line: usize,
    object: Result<Map<String, Value>>,
    field: &str,
) -> Result<()> {
    let mut fields = Vec::new();
    let record = object.and_then(|object| {
        flatten("", object, &mut fields);
        let fields = fields
            .iter()
            .map(|(key, value)| (key.as_str(), value.as_str()));
        Record::new(fields.collect(), field)
    });
    match record {
        Ok(record) => record.report(file, line, false),
        Err(error) => file.pass_over(error.in_file(file.text.name()).on_line(line))?,
    }
    Ok(())
}

/// A nested object's fields are named like `meta.year`. `serde_json` limits the depth.
fn flatten(prefix: &str, object: Map<String, Value>, fields: &mut Vec<(String, String)>) {
    for (key, value) in object {
        let name = format!("{prefix}{key}");
        match value {
            Value::Object(inner) => flatten(&format!("{name}."), inner, fields),
            Value::String(text) => fields.push((name, text)),
            Value::Array(items) if items.iter().all(Value::is_string) => {
                let paragraphs: Vec<_> = items.iter().filter_map(Value::as_str).collect();
                fields.push((name, paragraphs.join("\n\n")));
            }
            Value::Null => fields.push((name, String::new())),
            other => fields.push((name, other.to_string())),
        }
    }
}
