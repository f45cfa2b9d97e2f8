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

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

    use super::*;

    /// The markup again, without the tags that only join two parts.
    fn written(parent: Node) -> String {
        let child = |node: Node| {
            let attributes = Vec::from_iter(node.attributes());
            let start = (!node.is_continued()).then(|| format!("<{}{attributes:?}>", node.tag()));
            let end = if node.goes_on() { "" } else { "</>" };
            let element = || start.unwrap_or_default() + &written(node) + end;
            node.text().map_or_else(element, String::from)
        };
        parent.children().map(child).collect()
    }

    fn parsed(
        pieces: &[impl AsRef<str>],
        mut parse: impl FnMut(Stretch) -> Result<Tree>,
    ) -> String {
        let each = pieces.iter().enumerate().map(|(index, piece)| {
            let (text, is_last) = (Text::new("a", piece.as_ref()), index + 1 == pieces.len());
            written(
                parse(Stretch {
                    is_last,
                    ..Stretch::from(&text)
                })
                .unwrap()
                .root(),
            )
        });
        each.collect()
    }

    fn xml() -> impl Strategy<Value = String> {
        "<e/>[xy ]{0,3}".prop_recursive(5, 60, 5, |inner| {
            let parts = ("[pd]", vec(inner, 0..5), "[z ]{0,2}");
            parts.prop_map(|(name, inner, text)| {
                format!("<{name} n='1'>{text}{}</{name}>", inner.concat())
            })
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, failure_persistence: None, ..Default::default() })]

        #[test]
        fn xml_in_pieces_is_the_same_as_whole(xml in xml(), tags in 1usize..6) {
            let all: Vec<_> = xml.split('<').skip(1).map(|it| format!("<{it}")).collect();
            let pieces: Vec<_> = all.chunks(tags).map(<[_]>::concat).collect();
            let parse = |pieces: &[String]| {
                let mut parser = XmlParser::default();
                parsed(pieces, |stretch| parser.parse(stretch, |it, _| it.name() != "d"))
            };
            prop_assert_eq!(parse(&pieces), parse(&[xml]));
        }

        #[cfg(feature = "html")]
        #[test]
        fn html_in_pieces_loses_no_visible_text_however_it_is_nested(tags in vec(select(
            "p /p b /b a /a div /div table /table tr td form /form li select svg /body"
                .split(' ').collect::<Vec<_>>()
        ), 1..30), has_text in vec(any::<bool>(), 30)) {
            let piece = |(tag, has_text)| format!("<{tag}>{}", if has_text { "X" } else { "" });
            let pieces: Vec<_> = tags.iter().zip(has_text).map(piece).collect();
            let count = |pieces: &[String]| {
                let mut parser = HtmlParser::new(false);
                parsed(pieces, |stretch| parser.parse(stretch, |_, _| true)).matches('X').count()
            };
            prop_assert_eq!(count(&pieces), count(&[pieces.concat()]));
        }
    }
}
