//! TEI-style XML. Paragraphs and other blocks are segments, and `<s>` gives their sentences.

use super::{File, elements::Elements};
use crate::{
    Result,
    markup::{Markup, attributes, for_each_event},
};

/// The blocks that hold running text, in which any unknown element is inline.
const TEXT_BLOCKS: &[&str] = &[
    "p", "ab", "u", "l", "head", "item", "label", "desc", "cell", "speaker", "para", "li", "td",
    "th", "h1", "h2", "h3",
];
/// Blocks that may interrupt a paragraph, which then goes on.
const ASIDES: &[&str] = &["note", "stage", "figure", "fw"];
const INLINE: [&str; 16] = [
    "hi", "emph", "w", "c", "pc", "lb", "pb", "name", "choice", "b", "i", "em", "strong", "span",
    "a", "br",
];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Block {
        running_text: bool,
    },
    Sentence,
    Inline,
    /// A note inside a paragraph, or any element of it.
    Aside,

    /// The header, or an editor's alternative to what was written.
    Skipped,
}

#[derive(Default)]
struct Parser {
    elements: Elements,
    kinds: Vec<Kind>,
    /// The open segment's text, cut wherever an `<s>` began or ended.
    sentences: Vec<String>,
    /// They become segments after it.
    asides: Vec<String>,
    after_word: bool,
    /// Whether a line break has just split a word.
    inside_word: bool,
}

pub(super) fn read(file: &mut File) -> Result<()> {
    let (text, mut parser) = (file.text, Parser::default());
    for_each_event(text, |line, event| {
        let skipping = parser.kinds.last() == Some(&Kind::Skipped);
        match event {
            Markup::Open(_) if skipping => parser.kinds.push(Kind::Skipped),
            Markup::Open(tag) => parser.open(
                file,
                tag.local_name().into_inner(),
                attributes(text, line, tag.attributes())?,
            ),
            Markup::Close(name) => parser.close(file, name),
            Markup::Text(_) if skipping => {}
            Markup::Text(content) => parser.text(file, line, &content),
        }
        Ok(())
    })?;
    parser.end_segment(file);
    Ok(())
}

impl Parser {
    fn open(&mut self, file: &mut File, name: &str, attributes: Vec<(String, String)>) {
        let in_text = !self.sentences.is_empty()
            || self
                .kinds
                .iter()
                .any(|&kind| kind == Kind::Block { running_text: true } || kind == Kind::Sentence);
        let kind = match name {
            "teiHeader" | "script" | "style" => Kind::Skipped,
            "corr" | "reg" | "expan" if self.elements.inside("choice") => Kind::Skipped,
            _ if self.kinds.last() == Some(&Kind::Aside)
                || ASIDES.contains(&name) && !self.sentences.is_empty() =>
            {
                Kind::Aside
            }
            _ if TEXT_BLOCKS.contains(&name) || ASIDES.contains(&name) => {
                Kind::Block { running_text: true }
            }
            "div" | "text" => Kind::Block {
                running_text: false,
            },
            "s" if in_text => Kind::Sentence,
            _ if in_text || INLINE.contains(&name) => Kind::Inline,
            _ => Kind::Block {
                running_text: name == "s",
            },
        };
        let is_break = ["lb", "br"].contains(&name);
        self.inside_word = is_break && attributes.contains(&("break".into(), "no".into()));
        if kind == Kind::Aside && self.kinds.last() != Some(&Kind::Aside) {
            self.asides.push(String::new());
        }
        let parts_words = is_break
            || name == "w" && self.after_word
            || kind == Kind::Aside && !INLINE.contains(&name);
        match if kind == Kind::Aside {
            self.asides.last_mut()
        } else {
            self.sentences.last_mut()
        } {
            Some(text) if self.inside_word => text.truncate(text.trim_end().len()),
            Some(text) if parts_words => text.push(' '),
            _ => {}
        }
        self.boundary(file, kind);
        self.kinds.push(kind);
        if kind != Kind::Skipped {
            self.elements.open(
                file,
                name,
                if matches!(kind, Kind::Block { .. }) {
                    attributes
                } else {
                    Vec::new()
                },
            );
        }
    }

    fn close(&mut self, file: &mut File, name: &str) {
        if let Some(kind) = self.kinds.pop().filter(|&kind| kind != Kind::Skipped) {
            self.boundary(file, kind);
            self.elements.close(name);
            self.after_word = name == "w";
        }
    }

    fn text(&mut self, file: &mut File, line: usize, content: &str) {
        self.after_word = false;
        let content = if std::mem::take(&mut self.inside_word) {
            content.trim_start()
        } else {
            content
        };
        let open = if self.kinds.last() == Some(&Kind::Aside) {
            &mut self.asides
        } else {
            &mut self.sentences
        };
        if let Some(last) = open.last_mut() {
            last.push_str(content);
        } else if !content.trim().is_empty() {
            let start = content.len() - content.trim_start().len();
            self.elements
                .start_segment(file, line + content[..start].matches('\n').count());
            self.sentences.push(content[start..].into());
        }
    }

    fn boundary(&mut self, file: &mut File, kind: Kind) {
        match kind {
            Kind::Block { .. } => self.end_segment(file),
            Kind::Sentence if !self.sentences.is_empty() => self.sentences.push(String::new()),
            _ => {}
        }
    }

    fn end_segment(&mut self, file: &mut File) {
        match &std::mem::take(&mut self.sentences)[..] {
            [] => {}
            [text] if !self.elements.inside("s") => file.sink.push_text(text, 0),
            sentences => file.sink.push_sentences(sentences),
        }
        self.asides
            .drain(..)
            .filter(|aside| !aside.trim().is_empty())
            .for_each(|aside| file.sink.push_text(aside.trim(), 0));
    }
}
