//! Vertical text: a token a line, between tags that have lines of their own.

mod tabs;
mod tag;

use std::{borrow::Cow, sync::LazyLock};

use super::MAX_COLUMNS;
use crate::{Error, markup::too_deep};
use quick_xml::{escape::unescape, events::attributes::Attributes};
use tabs::Tabs;
use tag::{BLANKS, Names, Shape, Tag};

use super::File;
use crate::{
    Result, Token,
    markup::{MAX_NESTING, attributes},
};

const DECLARATION: &str = "!-- #vrt positional-attributes:";

/// The names of the columns that have no others.
static NUMBERED: LazyLock<Vec<String>> =
    LazyLock::new(|| (1..=MAX_COLUMNS).map(|n| format!("column{n}")).collect());

/// What holds from one line to the next.
#[derive(Default)]
pub(super) struct Carried {
    /// The names of the columns, if the file has declared them.
    declared: Option<Vec<String>>,
    /// The open elements, each with whether it is the document.
    open: Vec<(String, bool)>,
    open_sentences: usize,
    /// Only a file that has tokens outside sentences needs them.
    names: Names,
    in_segment: bool,
    /// Whether a document has ended, so that more tokens need a new one.
    after_document: bool,
    is_glued: bool,
}

pub(super) fn read(file: &mut File, named_columns: Option<&[String]>) -> Result<()> {
    let state = std::mem::take(&mut file.carried.vrt);
    let declared = state.declared.clone();
    let mut reader = Reader {
        columns: match named_columns.or(declared.as_deref()) {
            Some(names) => Columns::new(names.iter().map(String::as_str)),
            None => Columns::new(["word", "pos", "lemma"]),
        },
        heeds_declaration: named_columns.is_none(),
        layers: Vec::new(),
        has_seen_names: false,
        state,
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
        // A line that has a value for a further name is refused.
        names.truncate(MAX_COLUMNS);
        names.extend(NUMBERED.iter().skip(names.len()).map(String::as_str));
        let word = names.iter().position(|&name| name == "word").unwrap_or(0);
        Self { names, word }
    }
}

struct Reader<'a, 'f> {
    file: &'a mut File<'f>,
    columns: Columns<'a>,
    heeds_declaration: bool,
    /// The latest token's values. It is kept only for its allocation.
    layers: Vec<(&'a str, &'a str)>,
    /// Whether the names in this piece of the file have been looked at.
    has_seen_names: bool,
    state: Carried,
}

impl<'a> Reader<'a, '_> {
    fn tag(&mut self, tag: Tag<'a>, line: usize) -> Result<()> {
        match tag.shape {
            Shape::Remark => self.declare_columns(tag.content),
            Shape::Empty if tag.name == "g" => self.state.is_glued = true,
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
            let names = names.map(|name| name.trim_end_matches('/'));
            self.state.declared = Some(names.clone().map(String::from).collect());
            self.columns = Columns::new(names);
        }
    }

    fn start(&mut self, tag: Tag<'a>, line: usize) -> Result<()> {
        if self.state.open.len() == MAX_NESTING {
            return Err(too_deep().in_file(self.file.text.name()).on_line(line));
        }
        self.end_segment_at(tag);
        let is_document = tag.is_document()
            && self.state.open_sentences == 0
            && !self.state.open.iter().any(|&(_, is_document)| is_document);
        self.report_start(tag, line, is_document)?;
        self.state.open.push((tag.name.into(), is_document));
        self.state.open_sentences += usize::from(tag.is_sentence());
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
            self.state.after_document = false;
        }
        self.file.sink.open_element(tag.name, &pairs, 0);
        Ok(())
    }

    /// Closes the innermost element of a name. Regions may overlap, so others stay open.
    fn end(&mut self, tag: Tag<'a>, line: usize) -> Result<()> {
        let Some(at) = self
            .state
            .open
            .iter()
            .rposition(|(name, _)| name == tag.name)
        else {
            let problem = format!("`</{}>` closes nothing", tag.name);
            return Err(self.file.text.error(line, problem));
        };
        self.end_segment_at(tag);
        self.file.sink.close_element(tag.name, 0);
        self.state.after_document |= self.state.open.remove(at).1;
        self.state.open_sentences -= usize::from(tag.is_sentence());
        Ok(())
    }

    /// A segment is a sentence or, outside sentences, the tokens between two tags of blocks.
    fn end_segment_at(&mut self, tag: Tag) {
        if !self.state.in_segment {
            return;
        }
        let is_boundary = tag.is_sentence()
            || self.state.open_sentences == 0 && {
                if !std::mem::replace(&mut self.has_seen_names, true) {
                    self.state.names.learn(self.file.text.raw());
                }
                !self.state.names.is_inline(tag.name)
            };
        if is_boundary {
            self.end_segment();
        }
    }

    fn end_segment(&mut self) {
        if std::mem::take(&mut self.state.in_segment) {
            if self.state.open_sentences > 0 {
                self.file.sink.end_sentence();
            }
            self.file.sink.end_segment();
        }
    }

    fn blank_line(&mut self) {
        if self.state.open.is_empty() {
            self.end_segment();
        }
    }

    fn start_segment(&mut self, line: usize) {
        self.state.in_segment = true;
        if std::mem::take(&mut self.state.after_document) {
            self.file.start_document(None);
        }
        self.file.document().set_line(line);
    }

    fn token(&mut self, line: &'a str, number: usize) -> Result<()> {
        if !self.state.in_segment {
            self.start_segment(number);
        }
        let (word, has_entity) = self.split(line, number)?;
        let space_before = !std::mem::take(&mut self.state.is_glued);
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
                    let error = Error::limit("columns", MAX_COLUMNS);
                    return Err(error.in_file(self.file.text.name()).on_line(number));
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
        if !self.file.is_last {
            self.file.carried.vrt = self.state;
            return;
        }
        self.end_segment();
        for (name, _) in self.state.open.iter().rev() {
            self.file.sink.close_element(name, 0);
        }
    }
}

/// A value with a bare `&`, which the format allows, stays as it is.
fn unescaped(value: &str) -> Cow<'_, str> {
    unescape(value).unwrap_or(value.into())
}
