//! The class of every result.

mod arrow;
mod display;
mod rows;

use std::{
    ops::Range,
    path::PathBuf,
    sync::{Arc, OnceLock},
};

use lexometry::base::{Align, Cell, TableFormat, Tabular};
use pyo3::{
    IntoPyObjectExt, PyClass,
    exceptions::{PyIndexError, PyKeyError},
    prelude::*,
    types::{PyCapsule, PyDict, PyList, PySlice, PyString},
};
pub use rows::{Copied, First, Rows};

use crate::{errors::Raise, interop, saved::write_file, work::Work};

/// So few rows are converted on the calling thread.
const FEW: usize = 1000;

/// A result. It has a length, gives each row as a dict and each column as a list, and goes to
/// pandas, Polars, DuckDB and others through Arrow.
#[pyclass(frozen, subclass, module = "lexometry")]
pub struct Table {
    rows: Box<dyn Rows>,
    len: usize,
    /// Made when a row is asked for by its number, if that would otherwise mean a scan.
    copy: OnceLock<Copied>,
}

impl Table {
    pub fn new(rows: impl Rows + 'static) -> Self {
        Self {
            len: rows.len(),
            rows: Box::new(rows),
            copy: OnceLock::new(),
        }
    }

    pub fn of(result: impl Tabular + Send + Sync + 'static) -> Self {
        Self::first(result, usize::MAX)
    }

    pub fn first(result: impl Tabular + Send + Sync + 'static, top: usize) -> Self {
        Self::new(First(Arc::new(result), top))
    }

    /// An instance of a subclass, with these rows.
    pub fn extend<T: PyClass<BaseType = Self>>(self, py: Python, subclass: T) -> PyResult<Py<T>> {
        Py::new(py, PyClassInitializer::from(self).add_subclass(subclass))
    }

    fn indexed(&self) -> &dyn Rows {
        match self.rows.has_random_access() {
            true => &*self.rows,
            false => self
                .copy
                .get_or_init(|| Copied::from_rows(&*self.rows, 0..self.len)),
        }
    }

    /// What `convert` makes of each row in a range.
    fn convert<T>(
        &self,
        range: Range<usize>,
        convert: impl Fn(&[Cell]) -> PyResult<T>,
    ) -> PyResult<Vec<T>> {
        let rows = if range.start == 0 {
            &*self.rows
        } else {
            self.indexed()
        };
        let mut converted = Vec::with_capacity(range.len());
        rows.visit(range, &mut |row| converted.push(convert(row)));
        converted.into_iter().collect()
    }

    fn dicts<'py>(
        &self,
        py: Python<'py>,
        range: Range<usize>,
    ) -> PyResult<Vec<Bound<'py, PyDict>>> {
        let names: Vec<_> = self
            .columns()
            .iter()
            .map(|name| PyString::new(py, name))
            .collect();
        self.convert(range, |row| {
            let dict = PyDict::new(py);
            for (name, cell) in names.iter().zip(row) {
                dict.set_item(name, value(py, cell)?)?;
            }
            Ok(dict)
        })
    }
}

fn value<'py>(py: Python<'py>, cell: &Cell) -> PyResult<Bound<'py, PyAny>> {
    match cell {
        Cell::Text(text, _) => text.into_bound_py_any(py),
        Cell::Integer(number) => number.into_bound_py_any(py),
        Cell::Float(number) => number.into_bound_py_any(py),
        _ => Ok(py.None().into_bound(py)),
    }
}

#[derive(FromPyObject)]
enum Key<'py> {
    Row(isize),
    Rows(Bound<'py, PySlice>),
    Column(String),
}

#[derive(FromPyObject)]
enum Value {
    Integer(i64),
    Float(f64),
    Text(String),
}

#[pymethods]
impl Table {
    /// The names of the columns.
    #[getter]
    fn columns(&self) -> Vec<String> {
        self.rows.columns()
    }

    /// How many rows there were before `top` cut them.
    #[getter]
    fn total(&self) -> usize {
        self.rows.total().max(self.len)
    }

    fn __len__(&self) -> usize {
        self.len
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(PyList::new(py, self.dicts(py, 0..self.len)?)?
            .try_iter()?
            .into_any())
    }

    fn __getitem__<'py>(&self, py: Python<'py>, key: Key<'py>) -> PyResult<Bound<'py, PyAny>> {
        match key {
            Key::Row(number) => {
                let place = if number < 0 {
                    self.len.checked_add_signed(number)
                } else {
                    Some(number as usize)
                };
                let place = place.filter(|&place| place < self.len);
                let place = place.ok_or_else(|| PyIndexError::new_err("no such row"))?;
                Ok(self.dicts(py, place..place + 1)?.remove(0).into_any())
            }
            Key::Rows(slice) => {
                let range = slice.indices(self.len as isize)?;
                if range.step != 1 {
                    return PyList::new(py, self.dicts(py, 0..self.len)?)?
                        .into_any()
                        .get_item(slice);
                }
                let start = range.start as usize;
                self.dicts(py, start..start + range.slicelength)?
                    .into_bound_py_any(py)
            }
            Key::Column(name) => {
                let column = self.columns().iter().position(|known| *known == name);
                let column = column.ok_or_else(|| PyKeyError::new_err(name))?;
                self.convert(0..self.len, |row| value(py, &row[column]))?
                    .into_bound_py_any(py)
            }
        }
    }

    /// The rows as a stream of Arrow's PyCapsule interface.
    #[pyo3(signature = (requested_schema = None))]
    fn __arrow_c_stream__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyCapsule>> {
        // The interface lets a producer give its own schema instead.
        drop(requested_schema);
        let work = Work::plain(py).quick_if(self.len < FEW);
        let stream = work.run(|monitor| arrow::stream(&*self.rows, self.len, &monitor))?;
        PyCapsule::new_with_value(py, stream, c"arrow_array_stream")
    }

    /// The rows as a pandas `DataFrame`.
    fn to_pandas<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        interop(slf.py(), "to_pandas")?.call1((slf,))
    }

    /// The rows as a Polars `DataFrame`.
    fn to_polars<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        slf.py().import("polars")?.call_method1("DataFrame", (slf,))
    }

    /// Writes the rows as "tsv", "csv" or "jsonl", by default as the file's extension says.
    #[pyo3(signature = (path, format = None))]
    fn write_table(&self, py: Python, path: PathBuf, format: Option<String>) -> PyResult<()> {
        let extension = || {
            path.extension()
                .unwrap_or_default()
                .to_string_lossy()
                .into()
        };
        let format: TableFormat = format.unwrap_or_else(extension).parse().raise()?;
        write_file(py, &path, |out| {
            let (all, columns) = (Copied::from_rows(&*self.rows, 0..self.len), self.columns());
            let names: Vec<_> = columns.iter().map(String::as_str).collect();
            format.write(out, &names, all.cells())
        })
    }

    fn __repr__(&self) -> PyResult<String> {
        display::text(&*self.rows, self.len).raise()
    }

    fn _repr_html_(&self) -> String {
        display::html(&*self.rows, self.len)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let values = |row: &[Cell]| row.iter().map(|cell| value(py, cell)).collect();
        let rows: Vec<Vec<_>> = self.convert(0..self.len, values)?;
        let restore = py.get_type::<Self>().getattr("_restore")?;
        (restore, (self.columns(), rows, self.total())).into_bound_py_any(py)
    }

    #[staticmethod]
    fn _restore(columns: Vec<String>, rows: Vec<Vec<Option<Value>>>, total: usize) -> Self {
        let cell = |(value, column): (Option<Value>, &String)| match value {
            Some(Value::Integer(number)) => number.into(),
            Some(Value::Float(number)) => number.into(),
            Some(Value::Text(text)) if column == "left" => Cell::Text(text.into(), Align::Right),
            Some(Value::Text(text)) => text.into(),
            None => Cell::Absent,
        };
        let cells = |row: Vec<_>| Vec::from_iter(row.into_iter().zip(&columns).map(cell));
        let mut rows = Copied::new(&columns, rows.into_iter().map(cells));
        rows.total = total;
        Self::new(rows)
    }
}
