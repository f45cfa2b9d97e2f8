//! Telling the tags of vertical text from its tokens.

use std::collections::HashSet;

use quick_xml::events::attributes::Attributes;

/// The white space of the format. Any other, such as a no-break space, may be a token.
pub(super) const BLANKS: [char; 2] = [' ', '\t'];

const SENTENCES: [&str; 3] = ["s", "sentence", "sent"];
const DOCUMENTS: [&str; 4] = ["text", "doc", "document", "tei"];
/// These part segments even where loose tokens stand beside them.
const BLOCKS: [&str; 12] = [
    "p",
    "paragraph",
    "div",
    "head",
    "title",
    "item",
    "l",
    "u",
    "sp",
    "speaker",
    "cell",
    "note",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    Start,
    End,
    Empty,
    /// A comment, a declaration or a processing instruction.
    Remark,
}

#[derive(Clone, Copy)]
pub(super) struct Tag<'a> {
    pub shape: Shape,
    pub name: &'a str,
    /// All between the brackets and slashes.
    pub content: &'a str,
}

impl<'a> Tag<'a> {
    /// The tag on a line, unless the line is a token such as `<`, `<3` or `<b>` with its columns.
    #[inline]
    pub fn parse(line: &'a str) -> Option<Self> {
        let inner = line.trim_start_matches(BLANKS).strip_prefix('<')?;
        let inner = inner.trim_end_matches(BLANKS).strip_suffix('>')?;
        let (shape, content) = match (inner.strip_prefix('/'), inner.strip_suffix('/')) {
            _ if inner.starts_with(['?', '!']) => (Shape::Remark, inner),
            (Some(content), _) => (Shape::End, content),
            (_, Some(content)) => (Shape::Empty, content),
            _ => (Shape::Start, inner),
        };
        let name = content.split(BLANKS).next()?;
        let is_name =
            name.starts_with(|c: char| c.is_alphabetic() || c == '_') && !name.contains(['<', '>']);
        let is_tag = match shape {
            Shape::Remark => !content.contains(">\t"),
            // Tabs part columns, unless they lie among well-formed attributes.
            _ if content.contains('\t') => {
                is_name && Attributes::new(content, name.len()).all(|it| it.is_ok())
            }
            _ => is_name,
        };
        is_tag.then_some(Self {
            shape,
            name,
            content,
        })
    }

    pub fn is_sentence(self) -> bool {
        self.is_among(&SENTENCES)
    }

    pub fn is_document(self) -> bool {
        self.is_among(&DOCUMENTS)
    }

    fn is_among(self, names: &[&str]) -> bool {
        let is_own = |name: &&str| name.eq_ignore_ascii_case(self.name);
        names.iter().any(is_own)
    }
}

/// What the text so far shows of the names of elements.
#[derive(Default)]
pub(super) struct Names {
    inline: HashSet<String>,
    blocks: HashSet<String>,
}

impl Names {
    /// Whether they stand in running text. Those that ever hold a sentence or a block do not.
    pub fn is_inline(&self, name: &str) -> bool {
        self.inline.contains(name) && !self.blocks.contains(name)
    }

    pub fn learn(&mut self, text: &str) {
        let [inline, blocks] = inline_names_and_blocks(text);
        self.inline.extend(inline.into_iter().map(String::from));
        self.blocks.extend(blocks.into_iter().map(String::from));
    }
}

/// An element is inline if one of its name begins just after a token, or ends just before one.
fn inline_names_and_blocks(text: &str) -> [HashSet<&str>; 2] {
    let (mut inline, mut blocks) = (HashSet::new(), HashSet::new());
    let mut open = Vec::new();
    let (mut after_token, mut just_closed) = (false, None);
    for (_, line) in lexometry_base::lines(text).filter(|(_, line)| !line.is_empty()) {
        let Some(tag) = Tag::parse(line) else {
            inline.extend(just_closed.take());
            after_token = true;
            continue;
        };
        match tag.shape {
            Shape::Start => {
                if tag.is_sentence() || tag.is_document() || tag.is_among(&BLOCKS) {
                    blocks.extend(open.drain(..).chain([tag.name]));
                } else {
                    open.push(tag.name);
                    inline.extend(after_token.then_some(tag.name));
                }
                (after_token, just_closed) = (false, None);
            }
            Shape::End => {
                open.pop_if(|name| *name == tag.name);
                after_token &= inline.contains(tag.name);
                just_closed = Some(tag.name);
            }
            Shape::Empty | Shape::Remark => {}
        }
    }
    [inline, blocks]
}
