//! Lexicons, term bases and thesauri.

use std::{path::PathBuf, sync::Arc};

use lexometry::{
    base::{Record, Tabular},
    corpus_index::Case,
    lexicon::{self, KeywordLink, KeywordLinker, Translation},
};
use pyo3::{exceptions::PyValueError, prelude::*, types::PyDict};

use crate::{
    bitext::Bitext,
    dictionary::{Dictionary, Known},
    encoder::AnyEncoder,
    options::{Options, set},
    saved::{saved, write_file},
    table::{Copied, First, Table},
    work::Work,
};

#[pymethods]
impl Bitext {
    /// The words and terms of the source, with their translations, the best first.
    ///
    /// With `terms=True` it is a term base: noun phrases in their base forms. Further options:
    /// method, min_frequency, max_translations, keep_repeats, dictionary, encoder, case_sensitive,
    /// top, and examples=True for two more columns.
    #[pyo3(signature = (**options))]
    fn lexicon<'py>(
        &self,
        py: Python<'py>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Py<Lexicon>> {
        let mut options = Options::new(py, "lexicon", options)?;
        let builder = lexicon::Lexicon::builder().case(case(&mut options)?);
        let mut builder =
            set!(builder, options: terms, method, min_frequency, max_translations, keep_repeats);
        let dictionary: Option<Known> = options.get("dictionary")?;
        let encoder: Option<AnyEncoder> = options.get("encoder")?;
        let (has_examples, top) = (options.or_default("examples")?, options.top()?);
        let lexicon = options.work()?.run(|monitor| {
            if let Some(known) = dictionary {
                builder = builder.dictionary(known.word_pairs(self.bitext.sides())?);
            }
            if let Some(encoder) = encoder {
                builder = builder.encoder(encoder);
            }
            builder.progress(monitor).build(&self.bitext)
        })?;
        self.check_languages(py)?;
        Lexicon {
            lexicon: lexicon.into(),
            has_examples,
            top,
        }
        .into_table(py)
    }

    /// Clusters of terms that mean the same, in both languages.
    ///
    /// Options: method, min_affinity, protect_from, core_from, cut_below, min_score, keep_repeats,
    /// case_sensitive, top.
    #[pyo3(signature = (**options))]
    fn thesaurus<'py>(
        &self,
        py: Python<'py>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Py<Thesaurus>> {
        let mut options = Options::new(py, "thesaurus", options)?;
        let builder = lexicon::Thesaurus::builder();
        let builder =
            set!(builder, options: method, min_affinity, protect_from, core_from, cut_below);
        let linker =
            set!(KeywordLinker::new().case(case(&mut options)?), options: min_score, keep_repeats);
        let top = options.top()?;
        let build = |monitor| builder.linker(linker.progress(monitor)).build(&self.bitext);
        let thesaurus = Arc::new(options.work()?.run(build)?);
        self.check_languages(py)?;
        Table::new(First(thesaurus.clone(), top)).extend(py, Thesaurus(thesaurus))
    }
}

pub fn case(options: &mut Options) -> PyResult<Case> {
    Ok(if options.or_default("case_sensitive")? {
        Case::Written
    } else {
        Case::Folded
    })
}

/// Translations learned from a bitext.
#[pyclass(frozen, extends = Table, module = "lexometry")]
pub struct Lexicon {
    lexicon: Arc<lexicon::Lexicon>,
    has_examples: bool,
    top: usize,
}

impl Lexicon {
    fn into_table(self, py: Python) -> PyResult<Py<Self>> {
        let table = match self.has_examples {
            true => self.table(self.lexicon.iter().take(self.top)),
            false => Table::new(First(self.lexicon.clone(), self.top)),
        };
        table.extend(py, self)
    }

    fn table<'a>(&self, translations: impl Iterator<Item = &'a Translation>) -> Table {
        let mut columns = self.lexicon.columns();
        columns.extend(
            ["source_example", "target_example"]
                .iter()
                .filter(|_| self.has_examples),
        );
        let rows = translations.map(|it| {
            let example = it.examples.first().filter(|_| self.has_examples);
            let sides = example
                .into_iter()
                .flat_map(|pair| [&pair.source, &pair.target]);
            Vec::from_iter(
                it.cells()
                    .as_ref()
                    .iter()
                    .cloned()
                    .chain(sides.map(Into::into)),
            )
        });
        Table::new(Copied::new(&columns, rows))
    }
}

#[pymethods]
impl Lexicon {
    /// The translations of a word or term, the best first.
    fn lookup(&self, source: &str) -> Table {
        self.table(self.lexicon.translations(source))
    }

    /// Writes all of it as TBX. In a term base, synonyms share an entry.
    fn write_tbx(&self, py: Python, path: PathBuf) -> PyResult<()> {
        write_file(py, &path, |out| self.lexicon.write_tbx(out))
    }

    /// All of it as a dictionary.
    fn to_dictionary(&self, py: Python) -> PyResult<Dictionary> {
        Ok(Dictionary(
            Work::plain(py)
                .run(|_| self.lexicon.to_dictionary())?
                .into(),
        ))
    }

    fn __reduce__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyAny>, (String, bool, usize))> {
        let json = serde_json::to_string(&*self.lexicon).map_err(invalid)?;
        Ok((
            py.get_type::<Self>().getattr("_from_json")?,
            (json, self.has_examples, self.top),
        ))
    }

    #[staticmethod]
    fn _from_json(py: Python, json: &str, has_examples: bool, top: usize) -> PyResult<Py<Self>> {
        let lexicon = Arc::new(serde_json::from_str(json).map_err(invalid)?);
        Self {
            lexicon,
            has_examples,
            top,
        }
        .into_table(py)
    }
}

pub fn invalid(error: serde_json::Error) -> PyErr {
    PyValueError::new_err(error.to_string())
}

/// Clusters of terms that mean the same, with a row for each link.
#[pyclass(frozen, extends = Table, module = "lexometry")]
pub struct Thesaurus(Arc<lexicon::Thesaurus>);

saved!(Thesaurus, lexicon::Thesaurus, |py, loaded| {
    Table::new(First(Arc::<lexicon::Thesaurus>::clone(&loaded), usize::MAX))
        .extend(py, Thesaurus(loaded))
});

#[pymethods]
impl Thesaurus {
    /// The links of a keyword's cluster; none if it is in no cluster.
    fn lookup(&self, keyword: &str) -> Table {
        let links: &[KeywordLink] = self
            .0
            .lookup(keyword)
            .map_or(&[], |cluster| cluster.links());
        Table::new(Copied::of(links))
    }

    /// The synonyms and translations of the keywords in a query.
    fn expand(&self, query: &str) -> Table {
        Table::new(Copied::of(self.0.expand(query).as_slice()))
    }

    /// The links that are in no cluster, each with its reason.
    fn removed(&self) -> Table {
        Table::new(Copied::of(self.0.removed()))
    }

    /// Writes it as SKOS, in Turtle.
    fn write_skos(&self, py: Python, path: PathBuf) -> PyResult<()> {
        write_file(py, &path, |out| self.0.write_skos(out))
    }

    /// Writes it for Graphviz.
    fn write_dot(&self, py: Python, path: PathBuf) -> PyResult<()> {
        write_file(py, &path, |out| self.0.write_dot(out))
    }
}
