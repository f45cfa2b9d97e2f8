//! Real documents: nothing is lost, and nothing is invented.

#[cfg(all(feature = "docx", feature = "epub", feature = "zstd"))]
mod archives;
mod bitexts;
mod folders;
mod long;
mod memories;
mod records;
mod subtitles;
mod tables;
#[cfg(feature = "markdown")]
mod web;
mod xml;

use lexometry_corpus_index::{
    Bitext, BitextReader, Case, Corpus, Position, Reader, Result, Source, Span,
};

fn read_by(reader: &Reader, name: &str, bytes: impl AsRef<[u8]>) -> Result<Corpus> {
    reader.read([Source::reader(name, bytes.as_ref())])
}

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Corpus {
    read_by(&Reader::new(), name, bytes).unwrap()
}

/// The message with which a file is refused.
fn refusal(name: &str, bytes: impl AsRef<[u8]>) -> String {
    read_by(&Reader::new(), name, bytes)
        .unwrap_err()
        .to_string()
}

/// The counts of what is left out of a file.
fn left_out(name: &str, bytes: impl AsRef<[u8]>) -> String {
    let reader = Reader::new();
    read_by(&reader, name, bytes).unwrap();
    reader.skipped().to_string()
}

fn segments(corpus: &Corpus) -> Vec<String> {
    corpus.segments().map(|span| corpus.text(span)).collect()
}

fn elements(corpus: &Corpus, name: &str) -> Vec<String> {
    let elements = corpus.elements(name).unwrap();
    elements
        .spans()
        .iter()
        .map(|&span| corpus.text(span))
        .collect()
}

fn layer(corpus: &Corpus, name: &str) -> String {
    let view = corpus.view().case(Case::Written).layer(name).unwrap();
    view.phrase(Span::at(Position(0), corpus.len()))
}

/// Each segment's value, or `-`.
fn values(corpus: &Corpus, name: &str) -> Vec<String> {
    let attribute = corpus.attribute(name).unwrap();
    let value = |id| attribute.value(id).unwrap_or("-").into();
    corpus.view().segment_ids().map(value).collect()
}

fn line_of(corpus: &Corpus, word: &str) -> usize {
    let found = (0..).map(Position).find(|&at| corpus.word(at) == word);
    corpus.locate(Span::at(found.unwrap(), 1)).line
}

fn reader_of(languages: &str) -> BitextReader {
    let (source, target) = languages.split_once(',').unwrap();
    BitextReader::new().languages(source.parse().unwrap(), target.parse().unwrap())
}

fn bitext(reader: &BitextReader, name: &str, bytes: impl AsRef<[u8]>) -> Result<Bitext> {
    reader.read(Source::reader(name, bytes.as_ref()))
}

fn rows(bitext: Result<Bitext>) -> Vec<String> {
    let bitext = bitext.unwrap();
    let pairs = (0..bitext.len()).map(|row| bitext.text(row));
    pairs
        .map(|(source, target)| format!("{source}={target}"))
        .collect()
}
