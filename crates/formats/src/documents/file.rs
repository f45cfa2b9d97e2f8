//! One file on its way into a sink.

use lexometry_base::{Error, Result, Text};

use super::DocumentOptions;
use crate::{Sink, SkipReason};

const LINES_BETWEEN_REPORTS: usize = 1 << 14;

pub(super) struct File<'a> {
    pub text: &'a Text,
    pub sink: &'a mut dyn Sink,
    pub options: &'a DocumentOptions,
    attributes: &'a [(&'a str, String)],
    /// How many have begun.
    documents: usize,
}

impl<'a> File<'a> {
    pub fn new(
        text: &'a Text,
        attributes: &'a [(&'a str, String)],
        options: &'a DocumentOptions,
        sink: &'a mut dyn Sink,
    ) -> Self {
        Self {
            text,
            sink,
            attributes,
            options,
            documents: 0,
        }
    }

    /// Begins a document, named by its own id or else after the file.
    pub fn start_document(&mut self, id: Option<&str>) -> &mut dyn Sink {
        self.documents += 1;
        let file = self.text.name();
        match (id.filter(|id| !id.is_empty()), self.documents) {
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
        if self.documents == 0 {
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

    /// Each line's number, byte offset and text, with a progress report now and then.
    pub fn lines(&self) -> impl Iterator<Item = Result<(usize, usize, &'a str)>> + use<'a> {
        let (raw, progress) = (self.text.raw(), &self.options.progress);
        (1..)
            .zip(lexometry_base::lines(raw))
            .map(move |(number, (offset, line))| {
                if number % LINES_BETWEEN_REPORTS == 0 {
                    progress.report("reading", offset, raw.len())?;
                }
                Ok((number, offset, line))
            })
    }
}
