//! The one route by which results cross: any [`Tabular`], behind one trait object.

use std::{ops::Range, sync::Arc};

use lexometry::base::{Cell, Tabular};

/// Rows that are turned into cells only when they are asked for.
pub trait Rows: Send + Sync {
    fn columns(&self) -> Vec<String>;

    fn len(&self) -> usize;

    /// How many rows there were before `top` cut them.
    fn total(&self) -> usize;

    fn visit(&self, rows: Range<usize>, visit: &mut dyn FnMut(&[Cell]));

    /// Whether a range costs no more than its own rows.
    fn has_random_access(&self) -> bool {
        false
    }
}

/// The first rows of a result of the library.
pub struct First<T>(pub Arc<T>, pub usize);

impl<T: Tabular + Send + Sync> Rows for First<T> {
    fn columns(&self) -> Vec<String> {
        self.0.columns().into_iter().map(String::from).collect()
    }

    fn len(&self) -> usize {
        let rows = self.0.table_rows().take(self.1);
        match rows.size_hint() {
            (least, Some(most)) if least == most => least,
            _ => rows.count(),
        }
    }

    fn total(&self) -> usize {
        self.0.total_rows()
    }

    fn visit(&self, rows: Range<usize>, visit: &mut dyn FnMut(&[Cell])) {
        let own = self.0.table_rows().take(rows.end).skip(rows.start);
        own.for_each(|row| visit(row.as_ref()));
    }
}

/// Rows that own their cells.
pub struct Copied {
    columns: Vec<String>,
    rows: Vec<Vec<Cell<'static>>>,
    pub total: usize,
}

impl Copied {
    pub fn new<'a>(
        columns: &[impl AsRef<str>],
        rows: impl IntoIterator<Item = impl AsRef<[Cell<'a>]>>,
    ) -> Self {
        let rows = rows
            .into_iter()
            .map(|row| row.as_ref().iter().map(owned).collect());
        let rows: Vec<_> = rows.collect();
        let columns = columns.iter().map(|name| name.as_ref().into()).collect();
        Self {
            columns,
            total: rows.len(),
            rows,
        }
    }

    /// A copy of a result that borrows from another.
    pub fn of(result: &(impl Tabular + ?Sized)) -> Self {
        Self {
            total: result.total_rows(),
            ..Self::new(&result.columns(), result.table_rows())
        }
    }

    pub fn from_rows(rows: &dyn Rows, range: Range<usize>) -> Self {
        let mut copies = Vec::new();
        rows.visit(range, &mut |row| {
            copies.push(row.iter().map(owned).collect())
        });
        Self {
            columns: rows.columns(),
            total: rows.total(),
            rows: copies,
        }
    }

    pub fn cells(&self) -> &[Vec<Cell<'static>>] {
        &self.rows
    }
}

fn owned(cell: &Cell) -> Cell<'static> {
    match *cell {
        Cell::Text(ref text, align) => Cell::Text(text.to_string().into(), align),
        Cell::Integer(number) => Cell::Integer(number),
        Cell::Float(number) => Cell::Float(number),
        _ => Cell::Absent,
    }
}

impl Rows for Copied {
    fn columns(&self) -> Vec<String> {
        self.columns.clone()
    }

    fn len(&self) -> usize {
        self.rows.len()
    }

    fn total(&self) -> usize {
        self.total
    }

    fn visit(&self, rows: Range<usize>, visit: &mut dyn FnMut(&[Cell])) {
        self.rows[rows].iter().for_each(|row| visit(row));
    }

    fn has_random_access(&self) -> bool {
        true
    }
}
