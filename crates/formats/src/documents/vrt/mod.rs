//! Vertical text: a token a line, between tags that have lines of their own.

mod tabs;
mod tag;

use std::{borrow::Cow, collections::HashSet, sync::LazyLock};

use quick_xml::{escape::unescape, events::attributes::Attributes};
use tabs::Tabs;
use tag::{BLANKS, Shape, Tag, inline_names};

use super::File;
use crate::{
    Result, Token,
    markup::{MAX_NESTING, attributes},
};

const MAX_COLUMNS: usize = 256;
const DECLARATION: &str = "!-- #vrt positional-attributes:";

/// The names of the columns that have no others.
static NUMBERED: LazyLock<Vec<String>> =
    LazyLock::new(|| (1..=MAX_COLUMNS).map(|n| format!("column{n}")).collect());

pub(super) fn read<'a>(file: &mut File<'a>, named_columns: Option<&'a [String]>) -> Result<()> {
    let mut reader = Reader {
        columns: match named_columns {
            Some(names) => Columns::new(names.iter().map(String::as_str)),
            None => Columns::new(["word", "pos", "lemma"]),
        },
        heeds_declaration: named_columns.is_none(),
        layers: Vec::new(),
        open: Vec::new(),
        open_sentences: 0,
        inline: None,
        in_segment: false,
        after_document: false,
        is_glued: false,
        file,
    };
    for line in reader.file.lines() {
        let (number, _, line) = line?;
        // Most lines are tokens, and show it by their first byte.
        let is_plain = !matches!(line.as_bytes(), [] | [b'<' | b' ' | b'\t', ..]);
        let outcome = if is_plain {
            reader.token(line, number)
        } else if let Some(tag) = Tag::parse(line) {
            reader.tag(tag, number)
        } else if line.trim_start_matches(BLANKS).is_empty() {
            reader.blank_line();
            continue;
        } else {
            reader.token(line, number)
        };
        outcome.or_else(|error| reader.file.pass_over(error))?;
    }
    reader.finish();
    Ok(())
}

struct Columns<'a> {
    names: Vec<&'a str>,
    word: usize,
}

impl<'a> Columns<'a> {
    fn new(names: impl IntoIterator<Item = &'a str>) -> Self {
        let mut names: Vec<_> = names.into_iter().collect();
        names.extend(NUMBERED.iter().skip(names.len()).map(String::as_str));
        let word = names.iter().position(|&name| name == "word").unwrap_or(0);
        Self { names, word }
    }
}

struct Reader<'a, 'f> {
    file: &'f mut File<'a>,
    columns: Columns<'a>,
    heeds_declaration: bool,
    /// The latest token's values. It is kept only for its allocation.
    layers: Vec<(&'a str, &'a str)>,
    /// The open elements, each with whether it is the document.
    open: Vec<(Tag<'a>, bool)>,
    open_sentences: usize,
    /// Worked out only for a file that has tokens outside sentences.
    inline: Option<HashSet<&'a str>>,
    in_segment: bool,
    /// Whether a document has ended, so that more tokens need a new one.
    after_document: bool,
    is_glued: bool,
}

impl<'a> Reader<'a, '_> {
    fn tag(&mut self, tag: Tag<'a>, line: usize) -> Result<()> {
        match tag.shape {
            Shape::Remark => self.declare_columns(tag.content),
            Shape::Empty if tag.name == "g" => self.is_glued = true,
            Shape::Empty => {
                self.report_start(tag, line, false)?;
                self.file.sink.close_element(tag.name, 0);
            }
            Shape::Start => self.start(tag, line)?,
            Shape::End => self.end(tag, line)?,
        }
        Ok(())
    }

    fn declare_columns(&mut self, remark: &'a str) {
        if let Some(names) = remark.strip_prefix(DECLARATION)
            && self.heeds_declaration
        {
            let names = names.trim_end_matches("--").split_whitespace();
            self.columns = Columns::new(names.map(|name| name.trim_end_matches('/')));
        }
    }

    fn start(&mut self, tag: Tag<'a>, line: usize) -> Result<()> {
        if self.open.len() == MAX_NESTING {
            let problem = format!("more than {MAX_NESTING} elements are open");
            return Err(self.file.text.error(line, problem));
        }
        self.end_segment_at(tag);
        let is_document = tag.is_document()
            && self.open_sentences == 0
            && !self.open.iter().any(|&(_, is_document)| is_document);
        self.report_start(tag, line, is_document)?;
        self.open.push((tag, is_document));
        self.open_sentences += usize::from(tag.is_sentence());
        Ok(())
    }

    fn report_start(&mut self, tag: Tag, line: usize, is_document: bool) -> Result<()> {
        let pairs = Attributes::html(tag.content, tag.name.len());
        let pairs = attributes(self.file.text, line, pairs)?;
        let pairs: Vec<_> = pairs
            .iter()
            .map(|(key, value)| (&**key, &**value))
            .collect();
        if is_document {
            let id = pairs.iter().find(|&&(key, _)| key == "id");
            self.file.start_document(id.map(|&(_, id)| id));
            self.after_document = false;
        }
        self.file.sink.open_element(tag.name, &pairs, 0);
        Ok(())
    }

    /// Closes the innermost element of a name. Regions may overlap, so others stay open.
    fn end(&mut self, tag: Tag<'a>, line: usize) -> Result<()> {
        let Some(at) = self.open.iter().rposition(|(it, _)| it.name == tag.name) else {
            let problem = format!("`</{}>` closes nothing", tag.name);
            return Err(self.file.text.error(line, problem));
        };
        self.end_segment_at(tag);
        self.file.sink.close_element(tag.name, 0);
        self.after_document |= self.open.remove(at).1;
        self.open_sentences -= usize::from(tag.is_sentence());
        Ok(())
    }

    /// A segment is a sentence or, outside sentences, the tokens between two tags of blocks.
    fn end_segment_at(&mut self, tag: Tag) {
        if !self.in_segment {
            return;
        }
        let is_boundary = tag.is_sentence()
            || self.open_sentences == 0 && {
                let text = self.file.text;
                let inline = self.inline.get_or_insert_with(|| inline_names(text.raw()));
                !inline.contains(tag.name)
            };
        if is_boundary {
            self.end_segment();
        }
    }

    fn end_segment(&mut self) {
        if std::mem::take(&mut self.in_segment) {
            if self.open_sentences > 0 {
                self.file.sink.end_sentence();
            }
            self.file.sink.end_segment();
        }
    }

    fn blank_line(&mut self) {
        if self.open.is_empty() {
            self.end_segment();
        }
    }

    fn start_segment(&mut self, line: usize) {
        self.in_segment = true;
        if std::mem::take(&mut self.after_document) {
            self.file.start_document(None);
        }
        self.file.document().set_line(line);
    }

    fn token(&mut self, line: &'a str, number: usize) -> Result<()> {
        if !self.in_segment {
            self.start_segment(number);
        }
        let (word, has_entity) = self.split(line, number)?;
        let space_before = !std::mem::take(&mut self.is_glued);
        let mut push = |word: &str, layers: &[(&str, &str)]| {
            self.file.sink.push_token(Token {
                word,
                space_before,
                layers,
                bytes: None,
            });
        };
        if has_entity {
            let values: Vec<_> = self.layers.iter().map(|(_, it)| unescaped(it)).collect();
            let names = self.layers.iter().map(|&(name, _)| name);
            let layers: Vec<_> = names.zip(values.iter().map(|it| &**it)).collect();
            push(&unescaped(word), &layers);
        } else {
            push(word, &self.layers);
        }
        Ok(())
    }

    /// Gives a line's word and whether the line may hold an entity, and leaves the other values in
    /// `layers`.
    #[inline]
    fn split(&mut self, mut line: &'a str, number: usize) -> Result<(&'a str, bool)> {
        if line.ends_with(BLANKS) {
            line = line.trim_end_matches(BLANKS);
        }
        self.layers.clear();
        let mut tabs = Tabs::new(line);
        let mut word = "";
        let (mut column, mut start) = (0, 0);
        while start <= line.len() {
            let end = tabs.next().unwrap_or(line.len());
            let value = &line[std::mem::replace(&mut start, end + 1)..end];
            match self.columns.names.get(column) {
                _ if column == self.columns.word => word = value,
                Some(name) => self.layers.push((name, value)),
                None => {
                    let problem = format!("more than {MAX_COLUMNS} columns");
                    return Err(self.file.text.error(number, problem));
                }
            }
            column += 1;
        }
        match word.as_bytes() {
            [] => return Err(self.file.text.error(number, "the word is empty")),
            // Some taggers make a token of a run of spaces.
            [b' ', ..] | [.., b' '] if !word.trim_matches(' ').is_empty() => {
                word = word.trim_matches(' ');
            }
            _ => {}
        }
        Ok((word, tabs.saw_ampersand))
    }

    /// No element reaches into the next file.
    fn finish(mut self) {
        self.end_segment();
        for (tag, _) in self.open.iter().rev() {
            self.file.sink.close_element(tag.name, 0);
        }
    }
}

/// A value with a bare `&`, which the format allows, stays as it is.
fn unescaped(value: &str) -> Cow<'_, str> {
    unescape(value).unwrap_or(value.into())
}
