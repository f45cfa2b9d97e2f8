//! Lexometry's errors as Python's exceptions.

use std::{error::Error as _, io};

use lexometry::{Error, ErrorKind};
use pyo3::{
    exceptions::{PyInterruptedError, PyOSError, PyUnicodeError, PyValueError},
    prelude::*,
};

/// Turns the error of a result into an exception.
pub trait Raise<T> {
    fn raise(self) -> PyResult<T>;
}

impl<T> Raise<T> for lexometry::Result<T> {
    fn raise(self) -> PyResult<T> {
        self.map_err(|error| exception(&error))
    }
}

/// Takes an exception of the user's own code through the library, to be raised again.
pub fn carried(exception: PyErr) -> Error {
    Error::new(ErrorKind::Cancelled, "Python raised an exception").caused_by(exception)
}

/// The exception of a fitting class, with the attributes `file`, `line` and `offset`.
fn exception(error: &Error) -> PyErr {
    if let Some(own) = error.source().and_then(|it| it.downcast_ref::<PyErr>()) {
        return Python::attach(|py| own.clone_ref(py));
    }
    let (message, place) = (error.to_string(), error.place());
    let exception = match error.kind() {
        ErrorKind::Io => os_error(error),
        ErrorKind::Decoding => PyUnicodeError::new_err(message),
        ErrorKind::Cancelled => PyInterruptedError::new_err(message),
        _ => PyValueError::new_err(message),
    };
    let placed = Python::attach(|py| {
        let value = exception.value(py);
        value.setattr("file", &place.file)?;
        value.setattr("line", place.line)?;
        value.setattr("offset", place.offset)
    });
    placed.err().unwrap_or(exception)
}

/// Python picks the subclass, such as `FileNotFoundError`, by the number or the kind.
fn os_error(error: &Error) -> PyErr {
    let cause = error.source().and_then(|it| it.downcast_ref::<io::Error>());
    match (cause.and_then(io::Error::raw_os_error), &error.place().file) {
        (Some(number), Some(file)) if cfg!(unix) => {
            let suffix = format!(" (os error {number})");
            PyOSError::new_err((number, error.message().replace(&suffix, ""), file.clone()))
        }
        _ => {
            let kind = cause.map_or(io::ErrorKind::Other, io::Error::kind);
            io::Error::new(kind, error.to_string()).into()
        }
    }
}
