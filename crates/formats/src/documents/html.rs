//! HTML. Its blocks are segments, and its other elements are ranges inside them.

use super::{File, flow::Flow};
use crate::{
    Result, SkipReason,
    markup::{HtmlParser, Node},
};

pub(super) fn read(file: &mut File) -> Result<()> {
    let stretch = file.stretch();
    let is_xhtml = file.text.extension() == "xhtml" || file.text.as_str().starts_with("<?xml");
    let parser = file
        .carried
        .html
        .get_or_insert_with(|| HtmlParser::new(is_xhtml));
    let page = parser.parse(stretch, ends_paragraph)?;
    let head = page.root().find_all("head").next();
    let title = head.and_then(|head| head.child("title"));
    if title.is_some() || file.start.bytes == 0 {
        let text = title.map(Node::content).unwrap_or_default();
        file.document().set_attribute("title", &text);
    }
    let mut flow = Flow::new(file);
    if let Some(title) = title {
        read_block(&mut flow, title);
    }
    read_page(&mut flow, page.root());
    Ok(())
}

/// Reads all but the head.
pub(super) fn read_page<'t>(flow: &mut Flow<'_, '_, 't>, root: Node<'t>) {
    read_children(flow, root);
    flow.end_paragraph();
}

pub(super) fn ends_paragraph(element: Node, _is_beside_text: bool) -> bool {
    matches!(role(element), Role::Block | Role::CodeBlock)
}

enum Role {
    Block,
    Inline,
    /// Inline, but never part of a word.
    Apart,
    Code,
    CodeBlock,
    /// No part of the text that a reader of the page sees.
    Unseen,
    LeftOut(SkipReason),
}

/// Blocks are those of the HTML standard's section on rendering.
fn role(element: Node) -> Role {
    if is_note_link(element) {
        return Role::Unseen;
    }
    match element.name() {
        "address" | "article" | "aside" | "blockquote" | "body" | "caption" | "center" | "dd"
        | "details" | "dialog" | "dir" | "div" | "dl" | "dt" | "fieldset" | "figcaption"
        | "figure" | "footer" | "form" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "header"
        | "hgroup" | "hr" | "html" | "legend" | "li" | "main" | "menu" | "nav" | "ol"
        | "optgroup" | "option" | "p" | "search" | "section" | "summary" | "table" | "tbody"
        | "td" | "textarea" | "tfoot" | "th" | "thead" | "title" | "tr" | "ul" => Role::Block,
        "br" | "button" | "del" | "img" | "input" | "label" | "select" => Role::Apart,
        // The mark of a footnote.
        "sup" if element.child("a").is_some() => Role::Apart,
        "a" if element.child("sup").is_some() => Role::Apart,
        "code" | "kbd" | "math" | "samp" | "tt" => Role::Code,
        "listing" | "plaintext" | "pre" | "xmp" => Role::CodeBlock,
        "annotation" | "annotation-xml" | "audio" | "canvas" | "head" | "iframe" | "noembed"
        | "noframes" | "rp" | "script" | "style" | "template" | "video" => Role::Unseen,
        "rt" | "rtc" => Role::LeftOut(SkipReason::OtherReading),
        "svg" => Role::LeftOut(SkipReason::Apparatus),
        _ => Role::Inline,
    }
}

/// The number that leads to a footnote, or the arrow that leads back, as EPUB and ARIA mark them.
fn is_note_link(element: Node) -> bool {
    let is_mark = |value: &str| value.ends_with("noteref") || value.ends_with("backlink");
    let mut attributes = element.attributes();
    element.name() == "a"
        && attributes.any(|(key, value)| ["role", "epub:type"].contains(&key) && is_mark(value))
}

/// Menus set links and labels side by side, and leave the space between them to the style sheet,
/// as in `<a><b>Next</b>Chapter 2</a>`.
fn begins_label(written: &str, previous: &str, node: Node, parent: Node) -> bool {
    match (previous, node.name()) {
        ("a", "a") => true,
        ("", _) | (_, "sub" | "sup") => false,
        (_, name) => {
            let may_be_label = parent.name() == "a" || previous == "span" && name == "span";
            let first = node.text().or_else(|| node.children().next()?.text());
            let is_initial = |c: char| c.is_uppercase() || c.is_ascii_digit();
            may_be_label
                && written.ends_with(char::is_lowercase)
                && first.is_some_and(|text| text.starts_with(is_initial))
        }
    }
}

fn read_children<'t>(flow: &mut Flow<'_, '_, 't>, parent: Node<'t>) {
    let mut previous = "";
    for child in parent.children() {
        if begins_label(flow.written(), previous, child, parent) {
            flow.part_words();
        }
        match child.text() {
            Some(text) => flow.text(text, child.line()),
            None => read_element(flow, child),
        }
        previous = if child.children().next().is_some() {
            child.name()
        } else {
            ""
        };
    }
}

fn read_element<'t>(flow: &mut Flow<'_, '_, 't>, element: Node<'t>) {
    match role(element) {
        Role::Block => read_block(flow, element),
        // In a corpus `s` is a sentence.
        Role::Inline if element.name() == "s" => read_as(flow, element, "strike"),
        Role::Inline => read_as(flow, element, element.name()),
        Role::Apart => {
            flow.part_words();
            read_as(flow, element, element.name());
            flow.part_words();
        }
        Role::Code => read_as(flow, element, "code"),
        Role::CodeBlock => {
            flow.end_paragraph();
            flow.skip(SkipReason::CodeBlock, element.line());
        }
        Role::Unseen => {}
        Role::LeftOut(reason) => {
            if reason == SkipReason::Apparatus {
                flow.part_words();
            }
            flow.skip(reason, element.line());
        }
    }
}

fn read_block<'t>(flow: &mut Flow<'_, '_, 't>, element: Node<'t>) {
    flow.end_paragraph();
    read_as(flow, element, element.name());
    flow.end_paragraph();
}

/// Elements without content, and attributes that are for the browser alone, are not kept.
fn read_as<'t>(flow: &mut Flow<'_, '_, 't>, element: Node<'t>, name: &'t str) {
    if element.children().next().is_none() && !element.is_continued() {
        return;
    }
    let describes = |&(key, _): &(&str, &str)| {
        key != "style"
            && !["on", "aria-", "xmlns"]
                .iter()
                .any(|start| key.starts_with(start))
    };
    flow.enter(element, name, element.attributes().filter(describes));
    read_children(flow, element);
    flow.leave(element, name);
}
