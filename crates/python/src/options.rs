//! Keyword arguments.

use std::{path::PathBuf, time::Duration};

use lexometry::{
    alignment::{SentenceMethod, Symmetrization, WordMethod},
    association::{Flaw, Measure, Period},
    clustering::{Linkage, Neighbours, Weighting},
    concordance::AttributeOrder,
    corpus_index::{BitextFormat, Encoding, Format, Language, PathPattern, Quoting},
    lexicon::{LexiconMethod, MorphologyFeatures, MorphologyLearner, ThesaurusMethod},
    termextract::Adjustment,
};
use pyo3::{
    exceptions::{PyOverflowError, PyTypeError, PyValueError},
    prelude::*,
    pybacked::PyBackedStr,
    types::{PyDict, PyString},
};

use crate::{errors::Raise, work::Work};

/// The keywords of one call. A method asks for all that it takes, whichever are given, so that
/// [`work`](Self::work) can name them if another is left over.
pub struct Options<'py> {
    py: Python<'py>,
    method: &'static str,
    given: Vec<(PyBackedStr, Bound<'py, PyAny>)>,
    known: Vec<&'static str>,
}

impl<'py> Options<'py> {
    pub fn new(
        py: Python<'py>,
        method: &'static str,
        keywords: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Self> {
        let pairs = keywords.into_iter().flatten();
        let given = pairs.map(|(name, value)| Ok((name.extract()?, value)));
        Ok(Self {
            py,
            method,
            given: given.collect::<PyResult<_>>()?,
            known: Vec::new(),
        })
    }

    pub fn py(&self) -> Python<'py> {
        self.py
    }

    /// An option's value. `None` counts as not given.
    pub fn get<T: Argument<'py>>(&mut self, name: &'static str) -> PyResult<Option<T>> {
        self.known.push(name);
        let place = self.given.iter().position(|(given, _)| given == name);
        let value = place.map(|place| self.given.swap_remove(place).1);
        let value = value.filter(|value| !value.is_none());
        value.map(|value| argument(name, &value)).transpose()
    }

    /// An option that is false, zero or empty unless it is given.
    pub fn or_default<T: Argument<'py> + Default>(&mut self, name: &'static str) -> PyResult<T> {
        Ok(self.get(name)?.unwrap_or_default())
    }

    /// The option `top`.
    pub fn top(&mut self) -> PyResult<usize> {
        Ok(self.get("top")?.unwrap_or(usize::MAX))
    }

    /// Whether `lexometry.dask` asks for a [job](crate::job::Job) in place of the result.
    pub fn wants_job(&mut self) -> PyResult<bool> {
        self.or_default("_job")
    }

    /// Takes `progress` and `timeout`, and refuses whatever else is left.
    pub fn work(mut self) -> PyResult<Work<'py>> {
        let progress = self.get("progress")?;
        let timeout = self.get("timeout")?;
        let Some((unknown, _)) = self.given.first() else {
            return Work::new(self.py, progress, timeout);
        };
        self.known.sort_unstable();
        self.known.dedup();
        self.known.retain(|name| !name.starts_with('_'));
        Err(PyTypeError::new_err(format!(
            "{}() got an unexpected keyword argument '{unknown}'; it takes {}",
            self.method,
            self.known.join(", ")
        )))
    }
}

/// Passes the options that are given to the builder's setters of the same names.
macro_rules! set {
    ($builder:expr, $options:ident: $($name:ident),+) => {{
        let mut builder = $builder;
        $(if let Some(value) = $options.get(stringify!($name))? {
            builder = builder.$name(value);
        })+
        builder
    }};
}
pub(crate) use set;

/// Converts an argument, and names it if it is of the wrong type or out of range.
pub fn argument<'py, T: Argument<'py>>(name: &str, value: &Bound<'py, PyAny>) -> PyResult<T> {
    let py = value.py();
    T::from_python(value).map_err(|error: PyErr| {
        if error.is_instance_of::<PyOverflowError>(py) {
            PyValueError::new_err(format!("`{name}` is out of range: {value}"))
        } else if error.is_instance_of::<PyTypeError>(py) {
            PyTypeError::new_err(format!("`{name}`: {}", error.value(py)))
        } else {
            error
        }
    })
}

/// The error for a name that is none of the choices.
pub fn unknown(what: &str, found: &str, choices: &str) -> PyErr {
    PyValueError::new_err(lexometry::Error::unknown(what, found, choices.split(' ')).to_string())
}

/// What an argument can become.
pub trait Argument<'py>: Sized {
    fn from_python(value: &Bound<'py, PyAny>) -> PyResult<Self>;
}

macro_rules! arguments {
    ($($type:ty),+ => |$value:ident| $convert:expr) => {
        $(impl<'py> Argument<'py> for $type {
            fn from_python($value: &Bound<'py, PyAny>) -> PyResult<Self> {
                $convert
            }
        })+
    };
}

arguments!(bool, u16, u32, u64, usize, f32, f64, String, PyBackedStr, PathBuf => |value| value.extract());
arguments!(Bound<'py, PyAny> => |value| Ok(value.clone()));
arguments!(Duration => |value| {
    let seconds = Duration::try_from_secs_f64(value.extract()?);
    seconds.map_err(|error| PyOverflowError::new_err(error.to_string()))
});
arguments!(
    Adjustment, AttributeOrder, BitextFormat, Encoding, Flaw, Format, Language, LexiconMethod,
    Linkage, Measure, MorphologyFeatures, MorphologyLearner, Neighbours, PathPattern, Period,
    Quoting, SentenceMethod, Symmetrization, ThesaurusMethod, Weighting, WordMethod
    => |value| value.str()?.to_str()?.parse().raise()
);

/// Any iterable, or one string or path in place of a list of one.
impl<'py, T: Argument<'py>> Argument<'py> for Vec<T> {
    fn from_python(value: &Bound<'py, PyAny>) -> PyResult<Self> {
        match value.try_iter() {
            Ok(items) if !value.is_instance_of::<PyString>() => {
                items.map(|item| T::from_python(&item?)).collect()
            }
            _ => Ok(vec![T::from_python(value)?]),
        }
    }
}

/// Two values, or a string with a comma between them.
impl<'py, A: Argument<'py>, B: Argument<'py>> Argument<'py> for (A, B) {
    fn from_python(value: &Bound<'py, PyAny>) -> PyResult<Self> {
        let items = match value.is_instance_of::<PyString>() {
            true => value.call_method1("split", (",",))?,
            false => value.clone(),
        };
        match &Vec::<Bound<PyAny>>::from_python(&items)?[..] {
            [first, second] => Ok((A::from_python(first)?, B::from_python(second)?)),
            _ => Err(PyTypeError::new_err(format!(
                "expected two values, not {}",
                value.repr()?
            ))),
        }
    }
}

/// The items of a mapping, or of an iterable of pairs.
pub struct Items<K, V>(pub Vec<(K, V)>);

impl<'py, K: Argument<'py>, V: Argument<'py>> Argument<'py> for Items<K, V> {
    fn from_python(value: &Bound<'py, PyAny>) -> PyResult<Self> {
        let pairs = match value.getattr_opt("items")? {
            Some(items) => items.call0()?,
            None => value.clone(),
        };
        Vec::from_python(&pairs).map(Self)
    }
}
