//! XML of any vocabulary. Blocks are segments, and an element that stands in running text is a
//! range inside one.

use super::{File, flow::Flow, tei};
use crate::{Result, SkipReason, markup::Node};

/// The outermost of these is a document, in any letter case.
const DOCUMENTS: &[&str] = &["text", "doc", "document", "tei"];
/// These are blocks wherever they stand.
const PARAGRAPHS: &[&str] = &["p", "para", "simpara", "div", "TEI"];
/// These hold running text, even if all of it is inside further elements. They are blocks unless
/// they stand in running text themselves.
const TEXT_BLOCKS: &[&str] = &[
    "ab", "u", "l", "head", "item", "label", "desc", "cell", "speaker", "li", "td", "th", "h1",
    "h2", "h3", "h4", "h5", "h6",
];
/// These hold blocks. A heading at their start is one even if loose text follows it.
const CONTAINERS: &[&str] = &["text", "doc", "document", "body", "div", "section", "sp"];
/// These may interrupt a paragraph, which then goes on.
const ASIDES: &[&str] = &["note", "stage", "figure", "fw", "footnote", "indexterm"];
/// These are inline wherever they stand, and may be part of a word.
const PHRASES: &[&str] = &[
    "hi", "emph", "emphasis", "w", "c", "pc", "lb", "pb", "cb", "name", "choice", "subst", "app",
    "add", "supplied", "unclear", "ex", "b", "i", "em", "strong", "span", "a", "br", "ruby", "rb",
];
const CODE_BLOCKS: &[&str] = &[
    "programlisting",
    "screen",
    "synopsis",
    "codeblock",
    "pre",
    "eg",
    "egXML",
];
/// Besides `code` itself.
const INLINE_CODE: &[&str] = &[
    "literal",
    "command",
    "filename",
    "option",
    "computeroutput",
    "userinput",
    "codeph",
    "kbd",
    "samp",
    "tt",
];

pub(super) fn read(file: &mut File) -> Result<()> {
    let stretch = file.stretch();
    let tree = file.carried.xml.parse(stretch, ends_paragraph)?;
    let layers = tei::check_layers(tree.root(), &mut file.carried.layers);
    layers.map_err(|error| error.in_file(file.text.name()))?;
    let mut flow = Flow::new(file);
    read_children(&mut flow, tree.root(), Place::default());
    flow.end_paragraph();
    Ok(())
}

fn ends_paragraph(element: Node, is_beside_text: bool) -> bool {
    let name = element.name();
    PARAGRAPHS.contains(&name) || !is_beside_text && !PHRASES.contains(&name)
}

/// What surrounds a node.
#[derive(Clone, Copy, Default)]
struct Place<'t> {
    parent: &'t str,
    /// The parent has text of its own.
    in_text: bool,
    /// The parent is a line of running text, though all of that may be inside its elements.
    in_line: bool,
    /// The parent has white space between its elements.
    is_spaced: bool,
    in_document: bool,
    in_token: bool,
}

impl<'t> Place<'t> {
    /// The place of the children of `element`, which stands here.
    fn inside(self, element: Node<'t>, is_inline: bool) -> Self {
        let name = element.name();
        let holds_text = name != "div" && name != "TEI" && PARAGRAPHS.contains(&name)
            || name == "s"
            || TEXT_BLOCKS.contains(&name)
            || ASIDES.contains(&name);
        let in_text = element.has_own_text();
        Self {
            parent: name,
            in_text,
            in_line: in_text || is_inline || holds_text || reads_as_one_line(element),
            is_spaced: element.children().any(|child| child.text().is_some()),
            ..self
        }
    }
}

/// Whether only spaces part its elements, as in `<a>apt</a> <b>install</b>`.
fn reads_as_one_line(element: Node) -> bool {
    let mut children = element.children();
    let starts_with_element = children.next().is_some_and(|first| first.text().is_none());
    let mut gaps = children.filter_map(Node::text).peekable();
    starts_with_element
        && !CONTAINERS.contains(&element.name())
        && gaps.peek().is_some()
        && gaps.all(|gap| gap == " ")
}

enum Role {
    Document,
    Block,
    Aside,
    Inline,
    CodeBlock,
}

fn role(flow: &Flow, name: &str, place: Place) -> Role {
    let interrupts = !flow.written().is_empty();
    let is_heading = !interrupts
        && CONTAINERS.contains(&place.parent)
        && (name == "title" || TEXT_BLOCKS.contains(&name));
    let is_document = DOCUMENTS
        .iter()
        .any(|known| known.eq_ignore_ascii_case(name));
    match name {
        _ if is_document && !place.in_document && !(place.in_text && interrupts) => Role::Document,
        _ if CODE_BLOCKS.contains(&name) => Role::CodeBlock,
        _ if ASIDES.contains(&name) && interrupts => Role::Aside,
        _ if ASIDES.contains(&name) || PARAGRAPHS.contains(&name) || is_heading => Role::Block,
        _ if place.parent.is_empty() => Role::Block,
        _ if place.in_text => Role::Inline,
        _ if TEXT_BLOCKS.contains(&name) || is_document => Role::Block,
        _ if place.in_line || PHRASES.contains(&name) => Role::Inline,
        "code" => Role::CodeBlock,
        _ => Role::Block,
    }
}

fn read_children<'t>(flow: &mut Flow<'_, '_, 't>, parent: Node<'t>, place: Place<'t>) {
    let readings = tei::Readings::of(parent);
    for child in parent.children() {
        match (child.text(), readings.reason_to_skip(child)) {
            (Some(_), _) if readings.are_all_there_is => {}
            (Some(text), _) => flow.text(text, child.line()),
            (None, Some(reason)) => flow.skip(reason, child.line()),
            (None, None) => {
                // As in `<forename>Ada</forename><surname>Byron</surname>`.
                let is_as_written = place.is_spaced || readings.are_all_there_is || place.in_token;
                if !is_as_written
                    && !PHRASES.contains(&child.name())
                    && parent.elements().next() != Some(child)
                {
                    flow.part_words();
                }
                read_element(flow, child, place);
            }
        }
    }
}

fn read_element<'t>(flow: &mut Flow<'_, '_, 't>, element: Node<'t>, place: Place<'t>) {
    match element.name() {
        "script" | "style" | "rp" => return,
        "lb" | "pb" | "cb" | "br" | "milestone" | "gap" | "space" => {
            return tei::read_milestone(flow, element);
        }
        _ if !place.in_token && tei::is_token(element) => {
            let inside = Place {
                in_token: true,
                ..place.inside(element, true)
            };
            let read = |flow: &mut Flow<'_, '_, 't>| read_children(flow, element, inside);
            return tei::read_token(flow, element, place.is_spaced, read);
        }
        _ => {}
    }
    let as_block = || place.inside(element, false);
    match role(flow, element.name(), place) {
        Role::Document => {
            let inside = Place {
                in_document: true,
                ..as_block()
            };
            flow.document(element, |flow| read_block(flow, element, inside));
        }
        Role::Block => read_block(flow, element, as_block()),
        Role::Aside => flow.aside(|flow| read_range(flow, element, as_block())),
        Role::Inline => read_inline(flow, element, place.inside(element, true)),
        Role::CodeBlock => {
            flow.end_paragraph();
            flow.skip(SkipReason::CodeBlock, element.line());
        }
    }
}

/// The notes that follow its last paragraph are inside it too.
fn read_block<'t>(flow: &mut Flow<'_, '_, 't>, element: Node<'t>, inside: Place<'t>) {
    flow.end_paragraph();
    flow.enter(element, element.name(), element.attributes());
    read_content(flow, element, inside);
    flow.end_paragraph();
    flow.leave(element, element.name());
}

fn read_inline<'t>(flow: &mut Flow<'_, '_, 't>, element: Node<'t>, inside: Place<'t>) {
    let name = element.name();
    if INLINE_CODE.contains(&name) {
        flow.enter(element, "code", []);
        read_range(flow, element, inside);
        flow.leave(element, "code");
        return;
    }
    // Neither a block nor JATS's mark of a note is part of the word before it. `u` may underline.
    let is_block = name != "u" && TEXT_BLOCKS.contains(&name);
    let is_note_mark = element.attribute("ref-type").is_some();
    if (is_block || is_note_mark) && flow.written().ends_with(char::is_alphanumeric) {
        flow.part_words();
    }
    read_range(flow, element, inside);
}

fn read_range<'t>(flow: &mut Flow<'_, '_, 't>, element: Node<'t>, inside: Place<'t>) {
    flow.enter(element, element.name(), element.attributes());
    read_content(flow, element, inside);
    flow.leave(element, element.name());
}

fn read_content<'t>(flow: &mut Flow<'_, '_, 't>, element: Node<'t>, inside: Place<'t>) {
    let is_sentence = element.name() == "s" && !inside.in_token;
    if is_sentence {
        flow.cut_sentence();
    }
    read_children(flow, element, inside);
    if is_sentence {
        flow.cut_sentence();
    }
}
