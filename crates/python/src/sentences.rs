//! Aligning sentences.

use std::path::PathBuf;

use lexometry::{
    Result,
    alignment::{MemoryFilter, SentenceAligner},
    corpus_index::{Format, Language, View},
};
use pyo3::{prelude::*, pybacked::PyBackedStr, types::PyDict};

use crate::{
    bitext::Bitext,
    corpus::Corpus,
    dictionary::Known,
    encoder::AnyEncoder,
    options::{Argument, Options, argument, set, unknown},
    reading::Reading,
};

/// What `align_sentences` is given for one side.
enum Side {
    Path(PathBuf),
    Corpus(View),
    Sentences(Vec<PyBackedStr>),
}

impl<'py> Argument<'py> for Side {
    fn from_python(value: &Bound<'py, PyAny>) -> PyResult<Self> {
        if let Ok(corpus) = value.cast::<Corpus>() {
            return Ok(Self::Corpus(corpus.get().view(corpus.py())?));
        }
        value
            .extract()
            .map(Self::Path)
            .or_else(|_| Vec::from_python(value).map(Self::Sentences))
    }
}

impl Side {
    fn read(&self, reading: &Reading, language: Option<&Language>) -> Result<View> {
        let reader = reading.reader(language)?.whole_words(false);
        let view = match self {
            Self::Path(path) => reader.read([path])?.view(),
            Self::Corpus(view) => {
                language.map_or(view.clone(), |it| view.with_language(it.clone()))
            }
            Self::Sentences(sentences) => {
                let mut builder = reader.builder()?;
                sentences
                    .iter()
                    .for_each(|sentence| _ = builder.push_text(sentence));
                builder.finish()?.view()
            }
        };
        match view.is_empty() {
            true => Err(lexometry::Error::parameter("one side has no text to align")),
            false => Ok(view),
        }
    }
}

/// Aligns a text and its translation, and gives a translation memory.
///
/// Each side is a file, a folder, a Corpus or a list of sentences. Options: langs, method,
/// wide_beads, dictionary, encoder, min_confidence, keep (any of "empty", "copies" and
/// "duplicates"), and those of Corpus.read. What is left out is logged.
#[pyfunction]
#[pyo3(signature = (source, target, **options))]
pub fn align_sentences<'py>(
    source: &Bound<'py, PyAny>,
    target: &Bound<'py, PyAny>,
    options: Option<&Bound<'py, PyDict>>,
) -> PyResult<Py<Bitext>> {
    let py = source.py();
    let format = options
        .map(|it| it.get_item("format"))
        .transpose()?
        .flatten();
    let mut options = Options::new(py, "align_sentences", options)?;
    let reading = Reading::of_files(&mut options)?;
    let (first, second) = options.get::<(Language, Language)>("langs")?.unzip();
    let mut aligner = set!(SentenceAligner::new(), options: method, wide_beads);
    if let Some(encoder) = options.get::<AnyEncoder>("encoder")? {
        aligner = aligner.encoder(encoder);
    }
    let dictionary: Option<Known> = options.get("dictionary")?;
    let filter = memory_filter(&mut options)?;
    let work = options.work()?;
    let sides: [Side; 2] = [argument("source", source)?, argument("target", target)?];
    let format = format
        .filter(|it| !it.is_none())
        .map(|it| Format::from_python(&it))
        .transpose()?;
    let is_in_lines = matches!(
        format,
        Some(Format::Lines | Format::Tokens | Format::Tagged)
    ) || matches!(sides, [Side::Sentences(_), Side::Sentences(_)]);
    let (memory, mut documents) = work.run(|monitor| {
        let views = [
            sides[0].read(&reading, first.as_ref())?,
            sides[1].read(&reading, second.as_ref())?,
        ];
        if let Some(known) = dictionary {
            aligner = aligner.dictionary(known.word_pairs(&views)?);
        }
        let (aligner, [source, target]) = (aligner.progress(monitor), views);
        let aligned = if is_in_lines {
            aligner.align_lines(source, target)
        } else {
            aligner.align(source, target)
        }?;
        Ok((filter.apply(&aligned)?, aligned.documents().clone()))
    })?;
    reading.report(py)?;
    for file in documents
        .unpaired_sources
        .iter()
        .chain(&documents.unpaired_targets)
    {
        crate::note(py, format_args!("unpaired: {file}"))?;
    }
    if memory.left_out != Default::default() {
        crate::note(
            py,
            format_args!("left out of the memory: {}", memory.left_out),
        )?;
    }
    if let [Side::Path(source), Side::Path(target)] = &sides {
        documents = documents.relative_to(source, target);
    }
    Bitext::wrap(py, memory.bitext, Some(documents))
}

fn memory_filter(options: &mut Options) -> PyResult<MemoryFilter> {
    let filter = set!(MemoryFilter::new(), options: min_confidence);
    let kinds: Vec<String> = options.or_default("keep")?;
    kinds.iter().try_fold(filter, |filter, kind| match &**kind {
        "empty" => Ok(filter.keep_empty(true)),
        "copies" => Ok(filter.keep_copies(true)),
        "duplicates" => Ok(filter.keep_duplicates(true)),
        _ => Err(unknown("kind", kind, "empty copies duplicates")),
    })
}
