//! JSON and JSON Lines: a document a record.

use std::{borrow::Cow, mem};

use serde_json::{Map, Value, value::RawValue};

use super::{File, records::Record};
use crate::{Error, Result, markup::LineCounter};

/// What is put before a piece that begins inside an array, and inside an object's array.
const ARRAY: &str = "[";
const WRAPPED_ARRAY: &str = r#"{"":["#;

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

/// A piece of a long array, with the brackets that make it a value of its own.
fn closed<'a>(file: &mut File<'a>) -> Cow<'a, str> {
    let (json, opening) = (file.text.as_str(), file.carried.json_opening);
    let cut = (!file.is_last).then(|| last_cut(json, opening)).flatten();
    file.carried.json_opening = cut.map_or("", |(_, next_opening)| next_opening);
    match (opening, file.carried.json_opening) {
        ("", "") => json.into(),
        (_, "") => format!("{opening}{json}").into(),
        (_, ARRAY) => format!("{opening}{}]", json.trim_end_matches(',')).into(),
        _ => format!("{opening}{}]}}", json.trim_end_matches(',')).into(),
    }
}

/// Where a piece that follows `opening` may end. An object is cut only if it is no record itself.
pub(super) fn after_last_record(json: &str, opening: &str, field: &str) -> Option<usize> {
    let (end, next_opening) = last_cut(json, opening)?;
    if opening.is_empty() && next_opening == WRAPPED_ARRAY {
        let object = format!("{}]}}", json[..end - 1].trim_start_matches('\u{feff}'));
        let value = serde_json::from_str(&object).ok()?;
        return (records_in(value, field).len() > 1).then_some(end);
    }
    Some(end)
}

/// The byte after a comma of an outermost array or a line end between values, and failing those
/// after one between objects in an array inside an object. With it comes the opening of the rest.
fn last_cut(json: &str, opening: &str) -> Option<(usize, &'static str)> {
    let mut brackets: Vec<u8> = opening
        .bytes()
        .filter(|byte| b"[{".contains(byte))
        .collect();
    let (mut last, mut last_wrapped) = (None, None);
    let (mut is_in_string, mut is_after_object) = (false, false);
    let mut bytes = json.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' if is_in_string => _ = bytes.next(),
            b'"' => is_in_string = !is_in_string,
            _ if is_in_string => {}
            b'[' | b'{' => brackets.push(byte),
            b']' | b'}' => is_after_object = brackets.pop() == Some(b'{'),
            b',' if brackets == b"[" => last = Some((at + 1, ARRAY)),
            b',' if brackets == b"{[" && mem::take(&mut is_after_object) => {
                last_wrapped = Some((at + 1, WRAPPED_ARRAY));
            }
            b'\n' if brackets.is_empty() => last = Some((at + 1, "")),
            _ => {}
        }
    }
    last.or(last_wrapped)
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
