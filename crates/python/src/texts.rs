//! A corpus from Python's strings.

use lexometry::corpus_index::{CorpusBuilder, Language, Token};
use pyo3::{
    exceptions::PyValueError,
    prelude::*,
    pybacked::PyBackedStr,
    types::{PyDict, PyString},
};

use crate::{
    corpus::Corpus,
    options::{Argument, Items, Options, argument},
    reading::Reading,
};

/// One document.
enum Text {
    Prose(PyBackedStr),
    Tokens(Vec<PyBackedStr>),
}

impl<'py> Argument<'py> for Text {
    fn from_python(value: &Bound<'py, PyAny>) -> PyResult<Self> {
        match value.is_instance_of::<PyString>() {
            true => value.extract().map(Self::Prose),
            false => Vec::from_python(value).map(Self::Tokens),
        }
    }
}

/// Any value as text. `None` and pandas's missing values are none.
struct Value(String);

impl<'py> Argument<'py> for Value {
    fn from_python(value: &Bound<'py, PyAny>) -> PyResult<Self> {
        let text: String = value.str()?.extract()?;
        let is_missing =
            !value.is_instance_of::<PyString>() && ["None", "nan", "NaT", "<NA>"].contains(&&*text);
        Ok(Self(if is_missing { String::new() } else { text }))
    }
}

/// The options `names` and `attributes`, which have a value for each document.
pub struct Metadata {
    names: Option<Vec<Value>>,
    attributes: Vec<(String, Vec<Value>)>,
}

impl Metadata {
    pub fn new(options: &mut Options) -> PyResult<Self> {
        let attributes = options.get::<Items<_, _>>("attributes")?;
        Ok(Self {
            names: options.get("names")?,
            attributes: attributes.map_or(Vec::new(), |it| it.0),
        })
    }

    /// Checks that every list has as many values as there are documents.
    pub fn check(&self, documents: usize) -> PyResult<()> {
        let attributes = self
            .attributes
            .iter()
            .map(|(name, values)| (&**name, values));
        let mut lists = self
            .names
            .iter()
            .map(|values| ("names", values))
            .chain(attributes);
        match lists.find(|(_, values)| values.len() != documents) {
            Some((name, values)) => {
                let problem = format!(
                    "`{name}` has {} values for {documents} documents",
                    values.len()
                );
                Err(PyValueError::new_err(problem))
            }
            None => Ok(()),
        }
    }

    /// Starts a document, which is named by its number unless there are names.
    pub fn start(&self, number: usize, builder: &mut CorpusBuilder) {
        match self.names.as_ref().and_then(|names| names.get(number)) {
            Some(Value(name)) => builder.start_document(name),
            None => builder.start_document(&number.to_string()),
        };
        for (name, values) in &self.attributes {
            builder.set_attribute(name, values.get(number).map_or("", |it| &it.0));
        }
    }
}

#[pymethods]
impl Corpus {
    /// A corpus with a document for each of some strings, or of some lists of tokens.
    ///
    /// A blank line begins a paragraph. Options: lang, tokenizer, words, mecab_dictionary; names,
    /// one for each document; attributes, a mapping or a DataFrame with a value for each.
    #[staticmethod]
    #[pyo3(signature = (texts, **options))]
    fn from_texts<'py>(
        texts: &Bound<'py, PyAny>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Self> {
        let mut options = Options::new(texts.py(), "from_texts", options)?;
        let (reading, metadata) = (
            Reading::of_strings(&mut options)?,
            Metadata::new(&mut options)?,
        );
        let language: Option<Language> = options.get("lang")?;
        let work = options.work()?;
        let texts: Vec<Text> = argument("texts", texts)?;
        metadata.check(texts.len())?;
        let corpus = work.run(|monitor| {
            let mut builder = reading
                .reader(language.as_ref())?
                .progress(monitor.clone())
                .builder()?;
            for (number, text) in texts.iter().enumerate() {
                monitor.report("reading", number, texts.len())?;
                metadata.start(number, &mut builder);
                match text {
                    Text::Prose(prose) => builder.set_line(1).push_prose(prose),
                    Text::Tokens(tokens) => {
                        let tokens = tokens.iter().filter(|token| !token.is_empty());
                        tokens
                            .fold(&mut builder, |it, token| it.push_token(Token::new(token)))
                            .end_segment()
                    }
                };
            }
            builder.finish()
        })?;
        Ok(corpus.into())
    }
}
