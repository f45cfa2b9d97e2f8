//! From XML to a [`Tree`].

use lexometry_base::{Error, ErrorKind, Result};
use quick_xml::{
    Reader,
    events::{BytesStart, Event},
};

use super::{
    LineCounter, MAX_NESTING, MayEnd, Stretch, Tree,
    entities::{Entities, Replacement},
    too_deep,
};
use crate::{SkipReason, Skipping};

/// Where a piece of XML may end: at the last tag that is in no comment or other such section.
pub(crate) fn before_last_tag(xml: &str) -> Option<usize> {
    const SECTIONS: [(&str, &str); 3] = [("<!--", "-->"), ("<![CDATA[", "]]>"), ("<?", "?>")];
    let mut outside = 0;
    for mark in memchr::memchr2_iter(b'!', b'?', xml.as_bytes()).filter(|&mark| mark > 0) {
        let rest = xml
            .get(mark - 1..)
            .filter(|_| mark > outside)
            .unwrap_or_default();
        if let Some((_, end)) = SECTIONS.iter().find(|(start, _)| rest.starts_with(start)) {
            match rest.find(end) {
                Some(found) => outside = mark - 1 + found + end.len(),
                None => return Some(mark - 1),
            }
        }
    }
    Some(outside + xml[outside..].rfind('<').unwrap_or(0))
}

/// Takes a file in stretches that end [before a tag](before_last_tag). It may have several
/// elements at its top.
#[derive(Default)]
pub(crate) struct XmlParser {
    tree: Tree,
    entities: Entities,
    has_elements: bool,
    /// The end tag of a bad record, up to which the file is passed over.
    awaited: Option<String>,
    /// Where the latest event begins: its line in the file, and its byte in the stretch.
    line: usize,
    byte: usize,
}

/// A reader that leaves the matching of tags to us, since it may begin in the middle of a file.
fn reader(xml: &str) -> Reader<&[u8]> {
    let mut reader = Reader::from_str(xml);
    let config = reader.config_mut();
    config.check_end_names = false;
    config.allow_unmatched_ends = true;
    reader
}

impl XmlParser {
    /// The part of the document that is finished with this stretch.
    pub fn parse(&mut self, stretch: Stretch, may_end: MayEnd) -> Result<Tree> {
        self.parse_records(stretch, may_end, &[], &Skipping::default())
    }

    /// Like [`parse`](Self::parse). An element named in `records` that is not well formed is a bad
    /// record.
    pub fn parse_records(
        &mut self,
        stretch: Stretch,
        may_end: MayEnd,
        records: &[&str],
        skipping: &Skipping,
    ) -> Result<Tree> {
        let (text, xml) = (stretch.text, stretch.text.as_str());
        self.entities.allow(xml.len());
        self.byte = 0;
        let mut lines = LineCounter::new(xml);
        while let Err(error) = self.parse_rest(stretch, &mut lines) {
            let error = error.in_file(text.name()).on_line(self.line);
            if error.kind() == ErrorKind::Limit || !self.leave_record(stretch, records) {
                return Err(error);
            }
            skipping.pass_over(SkipReason::BadRecord, error)?;
        }
        if stretch.is_last && !self.has_elements && !xml.trim().is_empty() {
            return Err(text.error(1, "there is no XML element"));
        }
        stretch.readable(&mut self.tree, may_end)
    }

    fn parse_rest(&mut self, stretch: Stretch, lines: &mut LineCounter) -> Result<()> {
        let xml = stretch.text.as_str();
        if let Some(end_tag) = &self.awaited {
            let found = xml[self.byte..].find(end_tag);
            self.byte = found.map_or(xml.len(), |found| self.byte + found + end_tag.len());
            self.awaited.take_if(|_| found.is_some());
        }
        let start = self.byte;
        let mut reader = reader(&xml[start..]);
        loop {
            self.byte = xml.floor_char_boundary(start + reader.buffer_position() as usize);
            self.line = stretch.lines_before + lines.line_at(self.byte);
            match reader.read_event().map_err(Error::syntax)? {
                Event::Eof if stretch.is_last && self.tree.open_elements().len() > 0 => {
                    return Err(Error::syntax("the file ends inside an element"));
                }
                Event::Eof => return Ok(()),
                event => self.take(event, 0)?,
            }
        }
    }

    /// Drops the open record, if there is one and its end tag may still come.
    fn leave_record(&mut self, stretch: Stretch, records: &[&str]) -> bool {
        let mut open = self.tree.open_elements().enumerate();
        let Some((depth, record)) = open.rfind(|(_, it)| records.contains(&it.name())) else {
            return false;
        };
        drop(open);
        let end_tag = format!("</{}>", record.tag());
        if stretch.is_last && !stretch.text.as_str()[self.byte..].contains(&end_tag) {
            return false;
        }
        self.awaited = Some(end_tag);
        self.tree.abandon(depth);
        true
    }

    /// Takes an event that stands inside `depth` entities.
    fn take(&mut self, event: Event, depth: usize) -> Result<()> {
        match event {
            Event::Start(tag) => self.open(&tag)?,
            Event::Empty(tag) => {
                self.open(&tag)?;
                self.tree.close();
            }
            Event::End(tag) => self.close(tag.name().into_inner())?,
            Event::Text(text) => self.tree.add_text(&text.xml10_content(), self.line),
            Event::CData(text) => self.tree.add_text(&text.xml10_content(), self.line),
            Event::DocType(doctype) => self.entities.declare(&doctype.into_inner()),
            Event::GeneralRef(name) => match self.entities.resolve(&name, depth)? {
                Replacement::Text(text) => self.tree.add_text(&text, self.line),
                Replacement::Markup(markup) => self.parse_entity(&markup, depth + 1)?,
            },
            _ => {}
        }
        Ok(())
    }

    fn parse_entity(&mut self, markup: &str, depth: usize) -> Result<()> {
        let mut reader = reader(markup);
        loop {
            match reader.read_event().map_err(Error::syntax)? {
                Event::Eof => return Ok(()),
                event => self.take(event, depth)?,
            }
        }
    }

    fn open(&mut self, tag: &BytesStart) -> Result<()> {
        if self.tree.open_elements().len() == MAX_NESTING {
            return Err(too_deep());
        }
        self.has_elements = true;
        self.tree.open(tag.name().into_inner(), self.line);
        for attribute in tag.attributes() {
            let attribute = attribute.map_err(Error::syntax)?;
            if attribute.key.as_namespace_binding().is_some() {
                continue;
            }
            let key = attribute.key.local_name().into_inner();
            if attribute.value.contains(['&', '\t', '\r', '\n']) {
                let spaced = attribute
                    .value
                    .replace("\r\n", " ")
                    .replace(['\t', '\r', '\n'], " ");
                let mut value = String::new();
                self.entities.expand(&spaced, 0, &mut value)?;
                self.tree.add_attribute(key, &value);
            } else {
                self.tree.add_attribute(key, &attribute.value);
            }
        }
        Ok(())
    }

    fn close(&mut self, tag: &str) -> Result<()> {
        let innermost = self.tree.open_elements().next_back();
        match innermost.map(|open| open.tag()) {
            Some(expected) if expected == tag => self.tree.close(),
            Some(expected) => {
                let problem = format!("expected `</{expected}>`, found `</{tag}>`");
                return Err(Error::syntax(problem));
            }
            None => return Err(Error::syntax(format!("`</{tag}>` closes nothing"))),
        }
        Ok(())
    }
}
