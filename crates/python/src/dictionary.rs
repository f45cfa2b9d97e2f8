//! Dictionaries.

use std::{path::PathBuf, sync::Arc};

use lexometry::{
    Result,
    alignment::WordPairs,
    corpus_index::{Source, View},
    lexicon::{self, Entry, VariantTable},
};
use pyo3::{exceptions::PyValueError, prelude::*, types::PyDict};

use crate::{
    options::{Argument, Options, argument, unknown},
    saved::saved,
    table::{Copied, Table},
    work::Work,
};

/// The entries of CC-CEDICT, EDICT, moedict, a table or a word list.
#[pyclass(frozen, module = "lexometry")]
pub struct Dictionary(pub Arc<lexicon::Dictionary>);

saved!(Dictionary, lexicon::Dictionary);

#[pymethods]
impl Dictionary {
    /// Reads one file or several, in any of those formats or saved, as one dictionary.
    ///
    /// Options: encoding; variants, a table of characters that may stand for each other.
    #[staticmethod]
    #[pyo3(signature = (paths, **options))]
    fn read<'py>(
        paths: &Bound<'py, PyAny>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Self> {
        let mut options = Options::new(paths.py(), "read", options)?;
        let encoding = options.or_default("encoding")?;
        let variants: Option<PathBuf> = options.get("variants")?;
        let work = options.work()?;
        let paths: Vec<PathBuf> = argument("paths", paths)?;
        work.run(|_| {
            let parts = paths
                .iter()
                .map(|path| lexicon::Dictionary::read_encoded(path, encoding));
            let mut dictionary = lexicon::Dictionary::join(parts.collect::<Result<Vec<_>>>()?)?;
            if let Some(path) = variants {
                let table = VariantTable::parse(&Source::path(path).decode(encoding)?)?;
                dictionary = dictionary.with_variants(&table);
            }
            Ok(Self(dictionary.into()))
        })
    }

    /// The entries that fit a query.
    ///
    /// `by` is "word", "exact", "prefix", "wildcard", "substring" or "gloss". `fuzzy` finds the
    /// words within that many edits instead.
    #[pyo3(signature = (query, *, by = "word", fuzzy = None))]
    fn lookup(&self, py: Python, query: &str, by: &str, fuzzy: Option<usize>) -> PyResult<Table> {
        type Search = for<'a> fn(&'a lexicon::Dictionary, &str) -> Result<Vec<&'a Entry>>;
        let search: Search = match by {
            "word" => |all, query| Ok(all.lookup(query)),
            _ if fuzzy.is_some() => {
                return Err(PyValueError::new_err("give `by` or `fuzzy`, not both"));
            }
            "exact" => |all, query| Ok(all.get(query)),
            "prefix" => |all, query| Ok(all.starting_with(query)),
            "wildcard" => |all, query| all.matching(query),
            "substring" => |all, query| all.containing(query),
            "gloss" => |all, query| all.with_gloss(query),
            _ => {
                return Err(unknown(
                    "search",
                    by,
                    "word exact prefix wildcard substring gloss",
                ));
            }
        };
        Work::plain(py)
            .quick_if(matches!(by, "word" | "exact"))
            .run(|_| {
                let entries = match fuzzy {
                    Some(edits) => self
                        .0
                        .near(query, edits)?
                        .into_iter()
                        .map(|it| it.0)
                        .collect(),
                    None => search(&self.0, query)?,
                };
                Ok(Table::new(Copied::of(entries.as_slice())))
            })
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }

    fn __repr__(&self) -> String {
        format!("<Dictionary of {} entries>", self.0.len())
    }
}

/// An argument that is a `Dictionary`, or files to read one from.
pub struct Known(pub Arc<lexicon::Dictionary>);

impl Known {
    /// Its translations, in the direction that fits two texts.
    pub fn word_pairs(&self, [source, target]: &[View; 2]) -> Result<WordPairs> {
        let pairs = self.0.word_pairs_for(source, target);
        match pairs.is_empty() {
            true => Err(lexometry::Error::parameter(
                "the dictionary has no translations",
            )),
            false => Ok(pairs),
        }
    }
}

impl<'py> Argument<'py> for Known {
    fn from_python(value: &Bound<'py, PyAny>) -> PyResult<Self> {
        Ok(Self(match value.cast::<Dictionary>() {
            Ok(dictionary) => dictionary.get().0.clone(),
            Err(_) => Dictionary::read(value, None)?.0,
        }))
    }
}
