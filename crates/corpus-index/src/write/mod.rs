//! Writing out what was read.

mod conllu;
mod vrt;

use std::io::{BufWriter, Write};

pub use conllu::write_conllu;
use lexometry_base::{Cell, TableFormat, escape};

use crate::{Attribute, Case, Corpus, Result, Span, View};

impl View {
    /// Writes a sentence a line, as it was written.
    ///
    /// ```
    /// # use lexometry_corpus_index::Corpus;
    /// let view = Corpus::from_segments(["Dr. Lee left. Who knew?"])?.view();
    /// let (mut sentences, mut tokens) = (Vec::new(), Vec::new());
    /// view.write_sentences(&mut sentences)?;
    /// view.write_tokens(&mut tokens)?;
    /// assert_eq!(sentences, b"Dr. Lee left.\nWho knew?\n");
    /// assert_eq!(tokens, b"Dr . Lee left .\nWho knew ?\n");
    /// # Ok::<(), lexometry_corpus_index::Error>(())
    /// ```
    pub fn write_sentences(&self, out: impl Write) -> Result<()> {
        let mut out = BufWriter::new(out);
        for sentence in self.sentences() {
            writeln!(out, "{}", escape::tsv(&self.corpus().text(sentence)))?;
        }
        Ok(out.flush()?)
    }

    /// Writes a sentence a line, with a space between the tokens of the view's layer. White space
    /// inside a token becomes a no-break space, so that the `tokens` format reads it back whole.
    pub fn write_tokens(&self, out: impl Write) -> Result<()> {
        let mut out = BufWriter::new(out);
        let written = self.case(Case::Written);
        let words = written.vocabulary().iter();
        let words: Vec<_> = words
            .map(|(_, word)| word.replace(char::is_whitespace, "\u{a0}"))
            .collect();
        for sentence in self.sentences() {
            let mut separator = "";
            for id in written.ids(sentence) {
                out.write_all(std::mem::replace(&mut separator, " ").as_bytes())?;
                out.write_all(words[id.index()].as_bytes())?;
            }
            out.write_all(b"\n")?;
        }
        Ok(out.flush()?)
    }
}

impl Corpus {
    /// Writes JSON Lines: for each document its `id`, its attributes, and its `text` with an empty
    /// line between segments. Where an attribute changes within a document, a new record begins.
    /// Attributes of elements are left out unless they describe most of the text, as a speaker's
    /// does, and are no mere `id` or `class`.
    pub fn write_jsonl(&self, out: impl Write) -> Result<()> {
        let is_field = |it: &&Attribute| self.is_field(it);
        let attributes: Vec<_> = self.attributes().iter().filter(is_field).collect();
        let names = attributes.iter().map(|it| it.name());
        let columns: Vec<_> = ["id"].into_iter().chain(names).chain(["text"]).collect();

        let describe = |segment: Span| {
            let document = self.document_at(segment.start);
            let id = self.segment_at(segment.start);
            let values: Vec<_> = attributes.iter().map(|it| it.value(id)).collect();
            (document, values)
        };
        let mut segments = self.segments().filter(|it| !it.is_empty()).peekable();
        let records = std::iter::from_fn(|| {
            let first = segments.next()?;
            let (description, mut text) = (describe(first), self.text(first));
            while let Some(next) = segments.next_if(|&next| describe(next) == description) {
                text.extend(["\n\n", &self.text(next)]);
            }
            let (document, values) = description;
            let mut cells = vec![Cell::from(self.document_name(document))];
            cells.extend(values.into_iter().map(Cell::from).chain([text.into()]));
            Some(cells)
        });
        TableFormat::Jsonl.write(BufWriter::new(out), &columns, records)
    }

    fn is_field(&self, attribute: &Attribute) -> bool {
        let name = attribute.name();
        if attribute.is_of_segments() {
            return !["id", "text"].contains(&name);
        }
        let valued = attribute
            .token_values()
            .filter(|(_, value)| value.is_some());
        let described: usize = valued.map(|(span, _)| span.len()).sum();
        !name.ends_with(".id") && !name.ends_with(".class") && 2 * described >= self.len()
    }
}
