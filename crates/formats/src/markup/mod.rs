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
pub(crate) use tree::{MayEnd, Node, Tree};
pub(crate) use xml::{XmlParser, before_last_tag};

/// The deepest nesting of elements that is read.
pub(crate) const MAX_NESTING: usize = 1000;

pub(crate) fn too_deep() -> Error {
    Error::limit("elements inside each other", MAX_NESTING)
}

/// All of a file, or one of the pieces in which it is read.
#[derive(Clone, Copy)]
pub(crate) struct Stretch<'a> {
    pub text: &'a Text,
    pub lines_before: usize,
    pub is_last: bool,
    /// The most that may be held over for the next.
    pub max_bytes: usize,
}

impl<'a> From<&'a Text> for Stretch<'a> {
    fn from(text: &'a Text) -> Self {
        Self {
            text,
            lines_before: 0,
            is_last: true,
            max_bytes: usize::MAX,
        }
    }
}

impl Stretch<'_> {
    /// As much of the tree of the file so far as can be read at the end of this stretch.
    fn readable(self, tree: &mut Tree, may_end: MayEnd) -> Result<Tree> {
        if self.is_last {
            return Ok(std::mem::take(tree));
        }
        let finished = tree.take_finished(may_end);
        if tree.size() > self.max_bytes {
            let error = Error::limit("bytes in one paragraph or record", self.max_bytes);
            return Err(error
                .in_file(self.text.name())
                .on_line(self.lines_before + 1));
        }
        Ok(finished)
    }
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
