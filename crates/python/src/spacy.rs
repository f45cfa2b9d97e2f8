//! A corpus from spaCy's documents, through the arrays that `Doc.to_array` gives.

use std::{fmt::Write, ops::Range};

use foldhash::HashMap;
use lexometry::corpus_index::{CorpusBuilder, Language, Token};
use pyo3::{prelude::*, pybacked::PyBackedBytes, types::PyDict};

use crate::{corpus::Corpus, interop, options::Options, texts::Metadata};

/// The columns of `_interop.SPACY_COLUMNS`.
const TEXT: usize = 0;
const SPACE_AFTER: usize = 1;
const HEAD: usize = 2;
const SENTENCE_START: usize = 3;
const ENTITY_EDGE: usize = 4;
const ENTITY_TYPE: usize = 5;
const RELATION: usize = 6;
const LAYERS: [(&str, usize); 5] = [
    ("lemma", 7),
    ("pos", 8),
    ("xpos", 9),
    ("feats", 10),
    ("deprel", RELATION),
];
type Row = [u64; 11];

/// Values of `ENTITY_EDGE`.
const INSIDE: u64 = 1;
const BEGINS: u64 = 3;
const ENTITY: &str = "ent";

#[pymethods]
impl Corpus {
    /// A corpus with a document for each of some spaCy `Doc`s.
    ///
    /// It has their sentences, the layers lemma, pos, xpos, feats, head and deprel, and entities as
    /// elements, as in `<ent type="ORG">`. Tokens of white space are left out. `Concordance.to_spacy`
    /// leads back. Options: lang, names, attributes.
    #[staticmethod]
    #[pyo3(signature = (docs, **options))]
    fn from_spacy<'py>(
        docs: &Bound<'py, PyAny>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Self> {
        let py = docs.py();
        let mut options = Options::new(py, "from_spacy", options)?;
        let metadata = Metadata::new(&mut options)?;
        let mut language: Option<Language> = options.get("lang")?;
        let work = options.work()?;
        let (mut strings, mut documents) = (Strings::default(), Vec::new());
        for item in interop(py, "spacy_arrays")?.call1((docs,))?.try_iter()? {
            let (bytes, store, code): (PyBackedBytes, Bound<PyAny>, Bound<PyAny>) =
                item?.extract()?;
            let (rows, _) = bytes.as_chunks::<{ size_of::<Row>() }>();
            let row = |bytes: &[u8; _]| {
                std::array::from_fn(|at| u64::from_ne_bytes(bytes.as_chunks().0[at]))
            };
            let rows: Vec<Row> = rows.iter().map(row).collect();
            strings.learn(&rows, &store)?;
            if documents.is_empty() && language.is_none() {
                language = code.extract::<&str>()?.parse().ok();
            }
            documents.push(rows);
        }
        metadata.check(documents.len())?;
        let corpus = work.run(|monitor| {
            let mut builder = CorpusBuilder::new();
            language
                .into_iter()
                .for_each(|language| _ = builder.set_language(language));
            for (number, rows) in documents.iter().enumerate() {
                monitor.report("reading", number, documents.len())?;
                metadata.start(number, &mut builder);
                Document::new(rows, &strings, &mut builder).push();
            }
            builder.finish()
        })?;
        Ok(corpus.into())
    }
}

/// The strings behind spaCy's hashes, which are the same in every vocabulary.
#[derive(Default)]
struct Strings(HashMap<u64, String>);

impl Strings {
    fn learn(&mut self, rows: &[Row], store: &Bound<PyAny>) -> PyResult<()> {
        for row in rows {
            for &hash in [&row[TEXT]].into_iter().chain(&row[ENTITY_TYPE..]) {
                if hash != 0 && !self.0.contains_key(&hash) {
                    self.0.insert(hash, store.get_item(hash)?.extract()?);
                }
            }
        }
        Ok(())
    }

    /// `_` for what is not annotated.
    fn get(&self, hash: u64) -> &str {
        self.0
            .get(&hash)
            .filter(|it| !it.is_empty())
            .map_or("_", |it| it)
    }
}

/// One document on its way into the builder.
struct Document<'a> {
    rows: &'a [Row],
    strings: &'a Strings,
    builder: &'a mut CorpusBuilder,
    /// Where the next token stands in `Doc.text`.
    byte: usize,
    character: usize,
    space_before: bool,
    is_in_entity: bool,
}

impl<'a> Document<'a> {
    fn new(rows: &'a [Row], strings: &'a Strings, builder: &'a mut CorpusBuilder) -> Self {
        Self {
            rows,
            strings,
            builder,
            byte: 0,
            character: 0,
            space_before: false,
            is_in_entity: false,
        }
    }

    /// A document is one segment. If spaCy has not marked its sentences, the builder finds them.
    fn push(mut self) {
        let has_sentences = self
            .rows
            .iter()
            .skip(1)
            .any(|row| row[SENTENCE_START] != 0 || row[RELATION] != 0);
        let mut start = 0;
        for sentence in self.rows.chunk_by(|_, next| next[SENTENCE_START] != 1) {
            self.push_sentence(start..start + sentence.len());
            start += sentence.len();
            if has_sentences {
                self.builder.end_sentence();
            }
        }
        self.builder.close_element(ENTITY).end_segment();
    }

    fn is_space(&self, token: usize) -> bool {
        self.strings
            .get(self.rows[token][TEXT])
            .chars()
            .all(char::is_whitespace)
    }

    fn push_sentence(&mut self, tokens: Range<usize>) {
        // Heads are numbered from one, as in CoNLL-U, and only over the tokens that are kept.
        let mut kept = 0;
        let numbers = tokens.clone().map(|token| {
            let is_kept = !self.is_space(token);
            kept += usize::from(is_kept);
            if is_kept { kept } else { 0 }
        });
        let numbers: Vec<usize> = numbers.collect();
        let mut digits = String::new();
        for (place, token) in tokens.enumerate() {
            let row = self.rows[token];
            let head = place
                .checked_add_signed(row[HEAD] as isize)
                .filter(|&head| head != place);
            let head = head.and_then(|head| numbers.get(head)).unwrap_or(&0);
            digits.clear();
            _ = write!(digits, "{head}");
            self.mark_entity(&row);
            self.push_token(
                &row,
                numbers[place] > 0,
                if row[RELATION] == 0 { "_" } else { &digits },
            );
        }
    }

    fn mark_entity(&mut self, row: &Row) {
        if self.is_in_entity && row[ENTITY_EDGE] != INSIDE {
            self.builder.close_element(ENTITY);
            self.is_in_entity = false;
        }
        if row[ENTITY_EDGE] == BEGINS && row[ENTITY_TYPE] != 0 {
            self.builder
                .open_element(ENTITY, &[("type", self.strings.get(row[ENTITY_TYPE]))]);
            self.is_in_entity = true;
        }
    }

    fn push_token(&mut self, row: &Row, is_kept: bool, head: &str) {
        let word = self.strings.get(row[TEXT]);
        let (byte, character) = (
            self.byte + word.len(),
            self.character + word.chars().count(),
        );
        if is_kept {
            let [a, b, c, d, e] =
                LAYERS.map(|(name, column)| (name, self.strings.get(row[column])));
            let layers = &[a, b, c, d, ("head", head), e];
            let bytes = Some(self.byte..byte);
            self.builder.push_token(Token {
                word,
                space_before: self.space_before,
                layers,
                bytes,
            });
            self.builder.set_characters(self.character..character);
        }
        let space = usize::from(row[SPACE_AFTER] != 0);
        self.space_before = space > 0 || !is_kept;
        (self.byte, self.character) = (byte + space, character + space);
    }
}
