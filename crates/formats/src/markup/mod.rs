//! XML and HTML, parsed into one kind of tree.

#[cfg(feature = "html")]
mod dom;
mod entities;
#[cfg(feature = "html")]
mod html;
mod tree;
mod xml;

#[cfg(feature = "html")]
pub(crate) use html::HtmlParser;
use lexometry_base::{Error, Result, Text};
use quick_xml::{XmlVersion, events::attributes::Attributes};
pub(crate) use tree::{Node, Tree};
pub(crate) use xml::{parse_xml, parse_xml_records};

/// The deepest nesting of elements that is read.
pub(crate) const MAX_NESTING: usize = 1000;

fn too_deep() -> Error {
    Error::limit("elements inside each other", MAX_NESTING)
}

/// Finds the lines of bytes that are asked for more or less in order.
pub(crate) struct LineCounter<'a> {
    text: &'a [u8],
    byte: usize,
    line: usize,
}

impl<'a> LineCounter<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text: text.as_bytes(),
            byte: 0,
            line: 1,
        }
    }

    pub fn line_at(&mut self, byte: usize) -> usize {
        if byte >= self.byte {
            self.line += line_breaks(&self.text[self.byte..byte]);
        } else {
            self.line -= line_breaks(&self.text[byte..self.byte]);
        }
        self.byte = byte;
        self.line
    }
}

pub(crate) fn line_breaks(text: impl AsRef<[u8]>) -> usize {
    memchr::memchr_iter(b'\n', text.as_ref()).count()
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
