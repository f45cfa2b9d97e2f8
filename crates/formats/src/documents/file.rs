//! One file on its way into a sink.

use std::collections::HashSet;

use lexometry_base::{Error, Offset, Piece, Result, Text};

use super::{DocumentOptions, conllu, vrt};
use crate::{
    Sink, SkipReason,
    markup::{Stretch, XmlParser},
    pairs::MemoryReader,
};

const LINES_BETWEEN_REPORTS: usize = 1 << 14;

/// What one piece of a long file leaves for the next.
#[derive(Default)]
pub(super) struct Carried {
    /// How many documents have begun.
    documents: usize,
    /// The bytes of the file, as far as they are known.
    pub size: usize,
    pub is_after_blank_line: bool,
    /// The lines of a table down to its header.
    pub header: String,
    /// What opens the JSON array whose records go on, if there is one.
    pub json_opening: &'static str,
    pub is_vtt: bool,
    /// Whether the last document of marked-up text has ended, so that more text needs a new one.
    pub is_between_documents: bool,
    /// The names of the attributes of TEI's tokens.
    pub layers: HashSet<String>,
    pub xml: XmlParser,
    #[cfg(feature = "html")]
    pub html: Option<crate::markup::HtmlParser>,
    pub memory: MemoryReader,
    pub conllu: conllu::Carried,
    pub vrt: vrt::Carried,
}

pub(super) struct File<'a> {
    /// All of the file, or a piece of it.
    pub text: &'a Text,
    pub start: Offset,
    pub is_last: bool,
    pub carried: &'a mut Carried,
    pub sink: &'a mut dyn Sink,
    pub options: &'a DocumentOptions,
    attributes: &'a [(&'a str, String)],
}

impl<'a> File<'a> {
    pub fn new(
        piece: &'a Piece,
        attributes: &'a [(&'a str, String)],
        options: &'a DocumentOptions,
        sink: &'a mut dyn Sink,
        carried: &'a mut Carried,
    ) -> Self {
        Self {
            text: &piece.text,
            start: piece.start,
            is_last: piece.is_last,
            carried,
            sink,
            attributes,
            options,
        }
    }

    /// Its text, as the parsers take it.
    pub fn stretch(&self) -> Stretch<'a> {
        Stretch {
            text: self.text,
            lines_before: self.start.lines,
            is_last: self.is_last,
            max_bytes: self.options.max_bytes(),
        }
    }

    /// Begins a document, named by its own id or else after the file.
    pub fn start_document(&mut self, id: Option<&str>) -> &mut dyn Sink {
        self.carried.documents += 1;
        let file = self.text.name();
        match (id.filter(|id| !id.is_empty()), self.carried.documents) {
            (Some(id), _) => self.sink.start_document(id),
            (None, 1) => self.sink.start_document(file),
            (None, number) => self.sink.start_document(&format!("{file}#{number}")),
        }
        for (name, value) in self.attributes {
            self.sink.set_attribute(name, value);
        }
        self.sink.set_attribute("file", file);
        self.sink
    }

    /// The sink, inside a document of this file.
    pub fn document(&mut self) -> &mut dyn Sink {
        if self.carried.documents == 0 {
            self.start_document(None)
        } else {
            self.sink
        }
    }

    /// Notes a bad record if reading is lenient, and otherwise fails with its error.
    pub fn pass_over(&self, error: Error) -> Result<()> {
        self.options
            .skipping
            .pass_over(SkipReason::BadRecord, error)
    }

    /// Counts something on a line that is left out.
    pub fn skip(&self, reason: SkipReason, line: usize) {
        self.options
            .skipping
            .log
            .add(reason, self.text.name(), Some(line));
    }

    /// Counts a member of an archive that is left out.
    #[cfg(any(feature = "docx", feature = "epub"))]
    pub fn skip_part(&self, reason: SkipReason, part: &str) {
        let name = format!("{}/{part}", self.text.name());
        self.options.skipping.log.add(reason, &name, None);
    }

    /// Reports now and then how many records have been read.
    pub fn report_progress(&self, done: usize, total: usize) -> Result<()> {
        if (done + 1).is_multiple_of(LINES_BETWEEN_REPORTS) {
            self.options.progress.report("reading", done, total)?;
        }
        Ok(())
    }

    /// Each line's number in the file, byte offset in the piece and text, with a progress report
    /// now and then.
    pub fn lines(&self) -> impl Iterator<Item = Result<(usize, usize, &'a str)>> + use<'a> {
        let (raw, progress) = (self.text.raw(), &self.options.progress);
        let (start, size) = (self.start, self.carried.size.max(raw.len()));
        (start.lines + 1..)
            .zip(lexometry_base::lines(raw))
            .map(move |(number, (offset, line))| {
                if number % LINES_BETWEEN_REPORTS == 0 {
                    progress.report("reading", start.bytes + offset, size)?;
                }
                Ok((number, offset, line))
            })
    }
}
