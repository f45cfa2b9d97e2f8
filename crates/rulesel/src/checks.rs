//! What this crate asks of its numbers and rows.

use lexometry_base::check;

use crate::{Error, Result};

/// The largest number that can safely be squared and summed.
pub(crate) const MAX_NUMBER: f64 = 1e100;

pub(crate) fn check_weight(name: &str, found: f64) -> Result<()> {
    check::range(name, found, 0.0..=MAX_NUMBER)
}

#[inline]
pub(crate) fn check_number(row: usize, value: f64) -> Result<()> {
    if value.abs() <= MAX_NUMBER {
        return Ok(());
    }
    Err(Error::parameter(format!(
        "row {row} holds {value:?}: numbers must lie within ±{MAX_NUMBER:e}"
    )))
}

pub(crate) fn check_some_rows(rows: usize) -> Result<()> {
    if rows == 0 {
        return Err(Error::parameter("there are no rows to learn from"));
    }
    Ok(())
}

/// The `items` with these numbers.
pub(crate) fn pick<T: Clone>(what: &str, items: &[T], indices: &[usize]) -> Result<Vec<T>> {
    let mut picked = Vec::with_capacity(indices.len());
    for &index in indices {
        check::index(what, index, items.len())?;
        picked.push(items[index].clone());
    }
    Ok(picked)
}
