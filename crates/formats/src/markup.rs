//! XML as a stream of openings, closings and text, each with its line. External entities are never
//! read.

use std::borrow::Cow;

use quick_xml::{
    XmlVersion,
    escape::resolve_predefined_entity,
    events::{BytesStart, Event, attributes::Attributes},
};

use lexometry_base::{Error, Result, Text};

/// The deepest nesting of elements that is read.
pub(crate) const MAX_NESTING: usize = 1000;

pub(crate) enum Markup<'a> {
    Open(BytesStart<'a>),
    Close(&'a str),
    Text(Cow<'a, str>),
}

pub(crate) fn for_each_event(
    text: &Text,
    mut visit: impl FnMut(usize, Markup) -> Result<()>,
) -> Result<()> {
    let xml = text.as_str();
    let mut reader = quick_xml::Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    let line_breaks = |bytes: &[u8]| memchr::memchr_iter(b'\n', bytes).count();
    let (mut line, mut counted, mut depth, mut elements) = (1, 0, 0, 0);
    loop {
        let at = xml.len().min(reader.buffer_position() as usize);
        line += line_breaks(&xml.as_bytes()[std::mem::replace(&mut counted, at)..at]);
        match reader
            .read_event()
            .map_err(|error| text.error(line, error))?
        {
            Event::Start(_) if depth == MAX_NESTING => {
                return Err(text.error(
                    line,
                    format!("elements are nested more than {MAX_NESTING} deep"),
                ));
            }
            Event::Start(tag) => {
                (depth, elements) = (depth + 1, elements + 1);
                visit(line, Markup::Open(tag))?;
            }
            Event::End(tag) => {
                depth -= 1;
                visit(line, Markup::Close(tag.local_name().into_inner()))?;
            }
            Event::Text(content) => visit(line, Markup::Text(content.xml10_content()))?,
            Event::CData(content) => visit(line, Markup::Text(content.xml10_content()))?,
            Event::GeneralRef(name) => {
                let character = name
                    .resolve_char_ref()
                    .map_err(|error| text.error(line, error))?;
                let value = character
                    .map(|c| c.to_string().into())
                    .or(resolve_predefined_entity(&name).map(Cow::from));
                let unknown = || {
                    text.error(
                        line,
                        format!("unknown entity `&{};`; write the character itself", &*name),
                    )
                };
                visit(line, Markup::Text(value.ok_or_else(unknown)?))?;
            }
            Event::Eof if depth > 0 => {
                return Err(text.error(line, "the file ends inside an element"));
            }
            Event::Eof if elements == 0 && !xml.trim().is_empty() => {
                return Err(text.error(1, "there is no XML element"));
            }
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

/// A tag's attributes, without namespace prefixes. A value with a bare `&`, which VRT allows, is
/// kept as it is.
pub(crate) fn attributes(
    text: &Text,
    line: usize,
    attributes: Attributes,
) -> Result<Vec<(String, String)>> {
    let mut all = Vec::new();
    for attribute in attributes {
        let attribute = attribute.map_err(|error| -> Error { text.error(line, error) })?;
        if attribute.key.as_namespace_binding().is_none() {
            let value = attribute
                .normalized_value(XmlVersion::Implicit1_0)
                .unwrap_or_else(|_| attribute.value.clone());
            all.push((attribute.key.local_name().into_inner().into(), value.into()));
        }
    }
    Ok(all)
}
