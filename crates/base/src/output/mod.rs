//! The shape that every list of results has.

mod cell;
mod write;

use std::{io::Write, ops::Deref};

pub use cell::{Align, Cell};
use serde::{Deserialize, Serialize};
pub use write::TableFormat;

use crate::Result;

/// A list of results, seen as a table. Any slice of [`Record`]s is one.
///
/// ```
/// use lexometry_base::{Cell, Record, Tabular, row};
///
/// struct Count(&'static str, u64);
/// impl Record for Count {
///     const COLUMNS: &[&str] = &["word", "frequency"];
///     fn cells(&self) -> impl AsRef<[Cell<'_>]> {
///         row![self.0, self.1]
///     }
/// }
///
/// let mut csv = Vec::new();
/// [Count("tea", 3), Count("=1+1", 1)].write_csv(&mut csv)?;
/// assert_eq!(csv, b"word,frequency\ntea,3\n'=1+1,1\n");
/// # Ok::<(), lexometry_base::Error>(())
/// ```
pub trait Tabular {
    /// The names of the columns.
    fn columns(&self) -> Vec<&str>;

    /// Each row, with a cell for each column.
    fn table_rows(&self) -> impl Iterator<Item = impl AsRef<[Cell<'_>]>>;

    /// How many rows there were before `top` cut the list.
    fn total_rows(&self) -> usize;

    /// Writes the columns' names, where the format has them, and every row.
    fn write_table(&self, format: TableFormat, out: impl Write) -> Result<()> {
        format.write(out, &self.columns(), self.table_rows())
    }

    /// Writes [`TableFormat::Tsv`].
    fn write_tsv(&self, out: impl Write) -> Result<()> {
        self.write_table(TableFormat::Tsv, out)
    }

    /// Writes [`TableFormat::Csv`].
    fn write_csv(&self, out: impl Write) -> Result<()> {
        self.write_table(TableFormat::Csv, out)
    }

    /// Writes [`TableFormat::Jsonl`].
    fn write_jsonl(&self, out: impl Write) -> Result<()> {
        self.write_table(TableFormat::Jsonl, out)
    }
}

/// One result, which is one row of a [`Tabular`] list.
pub trait Record {
    /// The names of the columns.
    const COLUMNS: &[&str];

    /// A cell for each column. [`row!`](crate::row) makes them.
    fn cells(&self) -> impl AsRef<[Cell<'_>]>;
}

impl<T: Record> Tabular for [T] {
    fn columns(&self) -> Vec<&str> {
        T::COLUMNS.into()
    }

    fn table_rows(&self) -> impl Iterator<Item = impl AsRef<[Cell<'_>]>> {
        self.iter().map(T::cells)
    }

    fn total_rows(&self) -> usize {
        self.len()
    }
}

/// The best rows of a result, in order, and how many there were in all. It is used as a slice.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ranked<T> {
    /// The rows that `top` allows.
    pub rows: Vec<T>,
    /// The number of rows before `top` cut the list.
    pub total: usize,
}

impl<T> Ranked<T> {
    /// The first `top` of these rows, which are in order.
    pub fn top(mut rows: Vec<T>, top: usize) -> Self {
        let total = rows.len();
        rows.truncate(top);
        Self { rows, total }
    }
}

impl<T> From<Vec<T>> for Ranked<T> {
    fn from(rows: Vec<T>) -> Self {
        Self::top(rows, usize::MAX)
    }
}

impl<T> Deref for Ranked<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.rows
    }
}

impl<T> IntoIterator for Ranked<T> {
    type Item = T;
    type IntoIter = std::vec::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.rows.into_iter()
    }
}

impl<'a, T> IntoIterator for &'a Ranked<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.rows.iter()
    }
}

impl<T: Record> Tabular for Ranked<T> {
    fn columns(&self) -> Vec<&str> {
        self.rows.columns()
    }

    fn table_rows(&self) -> impl Iterator<Item = impl AsRef<[Cell<'_>]>> {
        self.rows.table_rows()
    }

    fn total_rows(&self) -> usize {
        self.total
    }
}
