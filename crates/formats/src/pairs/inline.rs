//! The text of a segment in TMX or XLIFF, without the codes of the file that it came from.

use html_escape::decode_html_entities;
use quick_xml::events::BytesRef;

use crate::markup::Node;

/// Elements that stand for the source format's own codes.
const CODES: [&str; 10] = ["bpt", "ept", "ph", "it", "ut", "x", "bx", "ex", "sc", "ec"];
/// The types of codes, and the tags of HTML, Word and OpenDocument, that part words.
const BREAKS: &[&str] = &[
    "lb",
    "pb",
    "cb",
    "br",
    "cr",
    "break",
    "linebreak",
    "line-break",
    "newline",
    "softreturn",
    "tab",
    "space",
    "nbsp",
    "image",
    "img",
    "hr",
    "p",
    "para",
    "div",
    "li",
    "ul",
    "ol",
    "dt",
    "dd",
    "td",
    "th",
    "tr",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
];
/// What follows a backslash in RTF or in a string literal, and parts words.
const ESCAPED_BREAKS: [&str; 10] = [
    "n", "r", "t", "par", "line", "tab", "page", "column", "sect", "cell",
];

#[derive(Default)]
pub(super) struct Inline {
    pub text: String,
    /// Text inside its codes, such as a footnote or the description of a picture.
    pub subflows: Vec<String>,
}

impl Inline {
    /// The content of an element. `data` is an XLIFF 2 unit's `originalData`.
    pub fn of(element: Node, data: Option<Node>) -> Self {
        let mut inline = Self::default();
        inline.add_children(element, data);
        inline
    }

    pub fn add_children(&mut self, parent: Node, data: Option<Node>) {
        parent.children().for_each(|child| self.add(child, data));
    }

    pub fn add(&mut self, node: Node, data: Option<Node>) {
        if let Some(text) = node.text() {
            return self.text.push_str(text);
        }
        let gap = if is_break(node, data) { " " } else { "" };
        self.text.push_str(gap);
        match node.name() {
            "cp" => self
                .text
                .push(code_point(node).filter(|c| !c.is_control()).unwrap_or(' ')),
            "mrk" if node.attribute("mtype") == Some("x-sdl-deleted") => {}
            name if CODES.contains(&name) => {
                for sub in node.elements() {
                    let inner = Self::of(sub, data);
                    self.subflows.push(inner.text);
                    self.subflows.extend(inner.subflows);
                }
            }
            _ => {
                self.add_children(node, data);
                self.text.push_str(gap);
            }
        }
    }
}

fn code_point(element: Node) -> Option<char> {
    let reference = format!("#x{}", element.attribute("hex")?);
    BytesRef::new(reference).resolve_char_ref().ok()?
}

fn is_break(element: Node, data: Option<Node>) -> bool {
    let values = |keys: &'static [&str]| keys.iter().filter_map(move |key| element.attribute(key));
    let referred = values(&["dataRef", "dataRefStart"])
        .filter_map(|id| data?.elements().find(|it| it.attribute("id") == Some(id)));
    let holders = referred.chain(CODES.contains(&element.name()).then_some(element));
    let held = holders.flat_map(Node::children).filter_map(Node::text);
    let mut natives = values(&["equiv-text", "equiv", "disp"]).chain(held);
    values(&["type", "ctype", "subType"]).any(is_break_type) || natives.any(is_native_break)
}

/// Such as `lb`, `x-tab`, `x-html-br` or `xlf:lb`.
fn is_break_type(name: &str) -> bool {
    let last = name.rsplit(['-', ':']).next().unwrap_or_default();
    BREAKS.contains(&last.to_ascii_lowercase().as_str())
}

fn is_native_break(code: &str) -> bool {
    let code = decode_html_entities(code).to_ascii_lowercase();
    let mut tags = code.split('<').skip(1).filter_map(|tag| {
        let name = tag.trim_start_matches('/').split([' ', '/', '>']).next()?;
        name.rsplit(':').next()
    });
    let escapes = code.split('\\').skip(1);
    let mut escapes = escapes.filter_map(|it| it.split(|c: char| !c.is_alphabetic()).next());
    !code.is_empty() && code.trim().is_empty()
        || BREAKS.contains(&code.trim_matches(['{', '}', '[', ']', '/', ' ']))
        || tags.any(|name| BREAKS.contains(&name))
        || escapes.any(|name| ESCAPED_BREAKS.contains(&name))
}

/// The texts of a unit by language, and then its first subflows, its second ones and so on.
pub(super) fn rows(variants: Vec<(usize, Inline)>) -> Vec<Vec<(usize, String)>> {
    let mut rows: Vec<Vec<_>> = Vec::new();
    for (language, Inline { text, subflows }) in variants {
        rows.resize_with(rows.len().max(1 + subflows.len()), Vec::new);
        for (row, text) in rows.iter_mut().zip([text].into_iter().chain(subflows)) {
            row.push((language, text));
        }
    }
    rows
}
