//! Files: exports, saved models, and pickles, which hold the bytes of a saved file.

use std::{
    fs,
    io::{self, Write},
    path::Path,
};

use lexometry::{Error, Result, base::replace_file};
use pyo3::prelude::*;

use crate::work::Work;

/// Writes a file whole or not at all.
pub fn write_file(
    py: Python,
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<()> + Send,
) -> PyResult<()> {
    let placed = |error: Error| match error.kind() {
        lexometry::ErrorKind::Io => error.in_file(path.display()),
        _ => error,
    };
    Work::plain(py).run(|_| replace_file(path, write).map_err(placed))
}

/// The bytes that `save` writes.
pub fn to_bytes(save: impl FnOnce(&Path) -> Result<()>) -> Result<Vec<u8>> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("pickle.lxm");
    save(&path)?;
    Ok(fs::read(path)?)
}

/// What `open` makes of a file with these bytes.
pub fn from_bytes<T>(bytes: &[u8], open: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
    let mut file = tempfile::NamedTempFile::new()?;
    io::copy(&mut &*bytes, &mut file)?;
    open(file.path())
}

/// Gives a class that wraps a model in an `Arc` the methods `open` and `save` and pickling, and lets
/// an argument be an instance of it or the path of a saved one. `$wrap` makes the instance.
macro_rules! saved {
    ($class:ident, $model:ty) => {
        crate::saved::saved!($class, $model, |py, model| Py::new(py, $class(model)));
    };
    ($class:ident, $model:ty, |$py:ident, $loaded:ident| $wrap:expr) => {
        #[pymethods]
        impl $class {
            /// Opens a saved one.
            #[staticmethod]
            fn open($py: Python, path: std::path::PathBuf) -> PyResult<Py<Self>> {
                let $loaded = crate::work::Work::plain($py)
                    .run(|_| <$model>::open(path))?
                    .into();
                $wrap
            }

            /// Saves it, in the format that the Rust library and its programs use.
            fn save(&self, py: Python, path: std::path::PathBuf) -> PyResult<()> {
                crate::work::Work::plain(py).run(|_| self.0.save(path))
            }

            fn __reduce__<'py>(
                &self,
                py: Python<'py>,
            ) -> PyResult<(Bound<'py, PyAny>, (Vec<u8>,))> {
                let save = |_| crate::saved::to_bytes(|path| self.0.save(path));
                let bytes = crate::work::Work::plain(py).run(save)?;
                Ok((py.get_type::<Self>().getattr("_from_bytes")?, (bytes,)))
            }

            #[staticmethod]
            fn _from_bytes($py: Python, bytes: &[u8]) -> PyResult<Py<Self>> {
                let open = |_| crate::saved::from_bytes(bytes, |path| <$model>::open(path));
                let $loaded = crate::work::Work::plain($py).run(open)?.into();
                $wrap
            }
        }

        impl<'py> crate::options::Argument<'py> for std::sync::Arc<$model> {
            fn from_python(value: &Bound<'py, PyAny>) -> PyResult<Self> {
                match value.cast::<$class>() {
                    Ok(instance) => Ok(instance.get().0.clone()),
                    Err(_) => Ok($class::open(value.py(), value.extract()?)?.get().0.clone()),
                }
            }
        }
    };
}
pub(crate) use saved;
