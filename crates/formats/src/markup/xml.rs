//! From XML to a [`Tree`].

use lexometry_base::{Error, ErrorKind, Result, Text};
use quick_xml::{
    Reader,
    events::{BytesStart, Event},
};

use super::{
    LineCounter, MAX_NESTING, Tree,
    entities::{Entities, Replacement},
    too_deep,
};
use crate::{SkipReason, Skipping};

/// Parses a whole file, which may have several elements at its top.
pub(crate) fn parse_xml(text: &Text) -> Result<Tree> {
    parse_xml_records(text, &[], &Skipping::default())
}

/// Like [`parse_xml`]. An element named in `records` that is not well formed is a bad record.
pub(crate) fn parse_xml_records(
    text: &Text,
    records: &[&str],
    skipping: &Skipping,
) -> Result<Tree> {
    let xml = text.as_str();
    let mut parser = Parser {
        tree: Tree::new(),
        entities: Entities::for_file_of(xml.len()),
        lines: LineCounter::new(xml),
        line: 1,
        byte: 0,
    };
    while let Err(error) = parser.parse_rest(xml) {
        let error = error.in_file(text.name()).on_line(parser.line);
        if error.kind() == ErrorKind::Limit || !parser.leave_record(xml, records) {
            return Err(error);
        }
        skipping.pass_over(SkipReason::BadRecord, error)?;
    }
    if parser.tree.root().elements().next().is_none() && !xml.trim().is_empty() {
        return Err(text.error(1, "there is no XML element"));
    }
    Ok(parser.tree)
}

struct Parser<'a> {
    tree: Tree,
    entities: Entities,
    lines: LineCounter<'a>,
    /// Where the latest event of the file begins.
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

impl Parser<'_> {
    fn parse_rest(&mut self, xml: &str) -> Result<()> {
        let start = self.byte;
        let mut reader = reader(&xml[start..]);
        loop {
            self.byte = xml.len().min(start + reader.buffer_position() as usize);
            self.line = self.lines.line_at(self.byte);
            match reader.read_event().map_err(Error::syntax)? {
                Event::Eof if self.tree.open_elements().len() > 0 => {
                    return Err(Error::syntax("the file ends inside an element"));
                }
                Event::Eof => return Ok(()),
                event => self.take(event, 0)?,
            }
        }
    }

    /// Drops the open record and moves past its end tag, if there is one.
    fn leave_record(&mut self, xml: &str, records: &[&str]) -> bool {
        let mut open = self.tree.open_elements().enumerate();
        let Some((depth, record)) = open.rfind(|(_, it)| records.contains(&it.name())) else {
            return false;
        };
        drop(open);
        let end_tag = format!("</{}>", record.tag());
        let rest = &xml.as_bytes()[self.byte..];
        let Some(found) = memchr::memmem::find(rest, end_tag.as_bytes()) else {
            return false;
        };
        self.byte += found + end_tag.len();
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
