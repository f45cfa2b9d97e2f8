//! Parquet tables: a document a row. They have no lines, so a row's number stands for one.

use std::panic::{AssertUnwindSafe, catch_unwind};

use parquet::{
    errors::ParquetError,
    file::reader::{ChunkReader, FileReader, SerializedFileReader},
    record::{Field, Row},
};
use serde_json::{Map, Value};

use super::{File, binary::Binary, json};
use crate::{Error, Result};

/// The rows of any file may take so many bytes once they are unpacked.
const MAX_UNPACKED: i64 = 16 << 30;

/// Beyond that, they may grow by this factor.
const MAX_GROWTH: i64 = 200;

pub(super) fn read(file: &mut File, binary: Binary) -> Result<()> {
    let (head, field) = (binary.head, file.options.field());
    if !head.bytes.starts_with(b"PAR1") {
        return Err(head.not_a("a Parquet file", "it does not begin with `PAR1`"));
    }
    match binary.file {
        Some(stored) => read_rows(file, stored, field),
        None => read_rows(file, bytes::Bytes::from(head.bytes), field),
    }
}

fn read_rows(file: &mut File, stored: impl ChunkReader + 'static, field: &str) -> Result<()> {
    let (name, limit) = (
        file.text.name(),
        MAX_UNPACKED.max(stored.len() as i64 * MAX_GROWTH),
    );
    let table = guarded(name, || SerializedFileReader::new(stored))?;
    let sizes = table
        .metadata()
        .row_groups()
        .iter()
        .map(|group| group.total_byte_size());
    if sizes.fold(0, i64::saturating_add) > limit {
        return Err(Error::limit("unpacked bytes", limit).in_file(name));
    }
    let total = table.metadata().file_metadata().num_rows() as usize;
    let mut rows = guarded(name, || table.get_row_iter(None))?;
    let mut number = 0;
    while let Some(row) = guarded(name, || rows.next().transpose())? {
        file.report_progress(number, total)?;
        number += 1;
        json::report(file, number, Ok(object(row)), field)?;
    }
    Ok(())
}

/// The `parquet` crate panics on some damaged files, and on types that it cannot show.
fn guarded<T>(name: &str, step: impl FnOnce() -> Result<T, ParquetError>) -> Result<T> {
    let outcome = catch_unwind(AssertUnwindSafe(step));
    let outcome = outcome.unwrap_or_else(|_| Err(ParquetError::General("bad data".into())));
    outcome.map_err(|error| {
        Error::syntax(format!("this Parquet file cannot be read: {error}")).in_file(name)
    })
}

fn object(row: Row) -> Map<String, Value> {
    let columns = row.into_columns().into_iter();
    columns.map(|(name, field)| (name, value(field))).collect()
}

fn value(field: Field) -> Value {
    match field {
        Field::Null => Value::Null,
        Field::Str(text) => text.into(),
        // Older writers do not mark their strings. Other bytes are pictures or sound.
        Field::Bytes(bytes) => bytes.as_utf8().ok().filter(|it| !it.contains('\0')).into(),
        Field::Group(row) => object(row).into(),
        Field::ListInternal(list) => list.elements().iter().cloned().map(value).collect(),
        Field::MapInternal(map) => {
            let name = |key: &Field| key.to_string().trim_matches('"').to_owned();
            map.entries()
                .iter()
                .map(|(key, it)| (name(key), value(it.clone())))
                .collect()
        }
        other => other.to_string().into(),
    }
}
