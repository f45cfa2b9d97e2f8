//! Running text as the readers of markup find it, gathered into paragraphs.

use std::{borrow::Cow, mem};

use super::{
    File,
    paragraph::{Edge, Paragraph, Word},
};
use crate::{
    SkipReason,
    markup::{Node, line_breaks},
};

/// Takes text and the elements around it, and reports a segment for each paragraph. Names and
/// attributes are borrowed from the markup, `'t`.
pub(super) struct Flow<'f, 'a, 't> {
    pub file: &'f mut File<'a>,
    paragraph: Paragraph<'t>,
    /// The source line on which the paragraph's text ends so far.
    last_line: usize,
    /// Notes inside the paragraph, which become segments after it.
    asides: Vec<Paragraph<'t>>,
    /// Inside a note or a token, a block only parts words.
    is_unbroken: bool,
    /// Whether the next text continues the last word.
    is_joining: bool,
}

impl<'f, 'a, 't> Flow<'f, 'a, 't> {
    pub fn new(file: &'f mut File<'a>) -> Self {
        Self {
            file,
            paragraph: Paragraph::default(),
            last_line: 0,
            asides: Vec::new(),
            is_unbroken: false,
            is_joining: false,
        }
    }

    /// The paragraph's text so far.
    pub fn written(&self) -> &str {
        &self.paragraph.text
    }

    /// Adds text that begins on `line` of the source.
    pub fn text(&mut self, text: &str, line: usize) {
        let is_start = self.paragraph.text.is_empty();
        let kept = if is_start || self.is_joining {
            text.trim_start()
        } else {
            text
        };
        if kept.is_empty() {
            return;
        }
        let line = line + line_breaks(&text[..text.len() - kept.len()]);
        if is_start {
            (self.paragraph.line, self.last_line) = (line, line);
        } else if line > self.last_line && kept.starts_with(' ') {
            // Line breaks inside tags and skipped elements are made up for at the next space.
            let missing = line - mem::replace(&mut self.last_line, line);
            self.paragraph
                .text
                .extend(std::iter::repeat_n('\n', missing));
        }
        self.last_line += line_breaks(kept);
        self.paragraph.text.push_str(kept);
        self.is_joining = false;
    }

    /// Keeps the words on either side of this place apart.
    pub fn part_words(&mut self) {
        let text = &mut self.paragraph.text;
        if !(text.is_empty() || self.is_joining || text.ends_with(char::is_whitespace)) {
            text.push(' ');
        }
    }

    /// Drops the white space on either side of this place.
    pub fn join_words(&mut self) {
        self.paragraph.trim_end();
        self.is_joining = true;
    }

    /// Joins the halves of a word that a line's end has cut. Whether a hyphen before the cut
    /// belongs to the word is decided as in plain text.
    pub fn join_cut_word(&mut self) {
        self.join_words();
        if self.paragraph.text.ends_with(['-', '\u{ad}']) && !self.is_unbroken {
            self.paragraph.text.push('\n');
            self.last_line += 1;
        }
    }

    pub fn open(
        &mut self,
        name: &'t str,
        attributes: impl IntoIterator<Item = (&'t str, &'t str)>,
    ) {
        self.add_edge(name, Some(attributes.into_iter().collect()));
    }

    pub fn close(&mut self, name: &'t str) {
        self.add_edge(name, None);
    }

    /// Opens an element under `name`, unless an earlier part of the file has.
    pub fn enter(
        &mut self,
        element: Node,
        name: &'t str,
        attributes: impl IntoIterator<Item = (&'t str, &'t str)>,
    ) {
        if !element.is_continued() {
            self.open(name, attributes);
        }
    }

    /// Closes it, unless a later part will.
    pub fn leave(&mut self, element: Node, name: &'t str) {
        if !element.goes_on() {
            self.close(name);
        }
    }

    fn add_edge(&mut self, name: &'t str, attributes: Option<Vec<(&'t str, &'t str)>>) {
        self.paragraph.edges.push(Edge {
            byte: self.paragraph.text.len(),
            name,
            attributes,
        });
    }

    /// Says that a sentence begins or ends here.
    pub fn cut_sentence(&mut self) {
        self.paragraph.cuts.push(self.paragraph.text.len());
    }

    /// Makes one token of the text that `read` adds.
    pub fn token(&mut self, layers: Vec<(&'t str, Cow<'t, str>)>, read: impl FnOnce(&mut Self)) {
        let (start, earlier_words) = (self.paragraph.text.len(), self.paragraph.words.len());
        self.unbroken(read);
        let Paragraph { text, words, .. } = &mut self.paragraph;
        let added = text.get(start..).unwrap_or_default();
        if !added.trim().is_empty() {
            let bytes = text.len() - added.trim_start().len()..start + added.trim_end().len();
            words.truncate(earlier_words);
            words.push(Word { bytes, layers });
        }
    }

    /// Makes a segment after this paragraph of the text that `read` adds.
    pub fn aside(&mut self, read: impl FnOnce(&mut Self)) {
        let interrupted = mem::take(&mut self.paragraph);
        let (last_line, is_joining) = (self.last_line, mem::take(&mut self.is_joining));
        self.unbroken(read);
        self.asides
            .push(mem::replace(&mut self.paragraph, interrupted));
        (self.last_line, self.is_joining) = (last_line, is_joining);
    }

    fn unbroken(&mut self, read: impl FnOnce(&mut Self)) {
        let was_unbroken = mem::replace(&mut self.is_unbroken, true);
        read(self);
        self.is_unbroken = was_unbroken;
    }

    /// Reports all that has been gathered.
    pub fn end_paragraph(&mut self) {
        if self.is_unbroken {
            return self.part_words();
        }
        self.is_joining = false;
        let paragraphs = [mem::take(&mut self.paragraph)].into_iter();
        for paragraph in paragraphs.chain(self.asides.drain(..)) {
            if !paragraph.text.is_empty() {
                match mem::take(&mut self.file.carried.is_between_documents) {
                    true => self.file.start_document(None),
                    false => self.file.document(),
                };
            }
            paragraph.report(self.file.sink);
        }
    }

    /// Makes a document of the paragraphs that `read` adds from an element.
    pub fn document(&mut self, element: Node, read: impl FnOnce(&mut Self)) {
        if self.is_unbroken {
            return read(self);
        }
        self.end_paragraph();
        if !element.is_continued() {
            self.file.start_document(element.attribute("id"));
        }
        self.file.carried.is_between_documents = false;
        read(self);
        self.end_paragraph();
        self.file.carried.is_between_documents = !element.goes_on();
    }

    /// Counts something on a line that is left out.
    pub fn skip(&mut self, reason: SkipReason, line: usize) {
        self.file.skip(reason, line);
    }
}
