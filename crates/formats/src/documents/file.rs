//! One file on its way into a sink.

use lexometry_base::{Monitor, Result, Text};

use crate::Sink;

const LINES_BETWEEN_REPORTS: usize = 1 << 14;

pub(super) struct File<'a> {
    pub text: &'a Text,
    pub sink: &'a mut dyn Sink,
    attributes: &'a [(&'a str, String)],
    progress: &'a Monitor,
    /// How many have begun.
    documents: usize,
}

impl<'a> File<'a> {
    pub fn new(
        text: &'a Text,
        attributes: &'a [(&'a str, String)],
        progress: &'a Monitor,
        sink: &'a mut dyn Sink,
    ) -> Self {
        Self {
            text,
            sink,
            attributes,
            progress,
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

    /// Each line's number, byte offset and text, with a progress report now and then.
    pub fn lines(&self) -> impl Iterator<Item = Result<(usize, usize, &'a str)>> + use<'a> {
        let (raw, progress) = (self.text.raw(), self.progress);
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
