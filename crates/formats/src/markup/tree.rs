//! A parsed XML or HTML document, kept flat so that it takes little more memory than its file.

use std::ops::Range;

/// Elements, their attributes and text, in document order.
pub(crate) struct Tree {
    entries: Vec<Entry>,
    /// The strings of all entries, end to end.
    strings: String,
    /// The elements that are being built, outermost first.
    open: Vec<usize>,
    /// Whether the last entry is text in the innermost open element.
    in_text: bool,
}

struct Entry {
    kind: Kind,
    line: u32,
    /// The entry after the last of its descendants.
    next: usize,
    string_end: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// Its string is its name.
    Element,
    /// Its string is its key, a NUL and its value.
    Attribute,
    Text,
}

impl Tree {
    pub fn new() -> Self {
        let mut tree = Self {
            entries: Vec::new(),
            strings: String::new(),
            open: Vec::new(),
            in_text: false,
        };
        tree.push(Kind::Element, 1, &[]);
        tree
    }

    /// The nameless element that holds the whole document.
    pub fn root(&self) -> Node<'_> {
        Node {
            tree: self,
            index: 0,
        }
    }

    /// The elements that are open, outermost first.
    pub fn open_elements(&self) -> impl DoubleEndedIterator<Item = Node<'_>> + ExactSizeIterator {
        self.open.iter().map(|&index| Node { tree: self, index })
    }

    pub fn open(&mut self, name: &str, line: usize) {
        self.open.push(self.entries.len());
        self.push(Kind::Element, line, &[name]);
    }

    /// Adds an attribute to the element that has just been opened.
    pub fn add_attribute(&mut self, key: &str, value: &str) {
        self.push(Kind::Attribute, 0, &[key, "\0", value]);
    }

    pub fn add_text(&mut self, text: &str, line: usize) {
        if !self.in_text {
            self.push(Kind::Text, line, &[]);
        }
        self.strings.push_str(text);
        if let Some(last) = self.entries.last_mut() {
            last.string_end = self.strings.len();
        }
    }

    pub fn close(&mut self) {
        if let Some(index) = self.open.pop() {
            self.entries[index].next = self.entries.len();
        }
        self.in_text = false;
    }

    /// Removes the open element at this depth, and all that it holds so far.
    pub fn abandon(&mut self, depth: usize) {
        let index = self.open[depth];
        self.open.truncate(depth);
        self.entries.truncate(index);
        self.strings.truncate(self.entries[index - 1].string_end);
        self.entries[0].next = index;
        self.in_text = false;
    }

    fn push(&mut self, kind: Kind, line: usize, parts: &[&str]) {
        self.strings.extend(parts.iter().copied());
        self.entries.push(Entry {
            kind,
            line: line.try_into().unwrap_or(u32::MAX),
            next: self.entries.len() + 1,
            string_end: self.strings.len(),
        });
        self.entries[0].next = self.entries.len();
        self.in_text = kind == Kind::Text;
    }
}

/// An element, or a run of text.
#[derive(Clone, Copy)]
pub(crate) struct Node<'t> {
    tree: &'t Tree,
    index: usize,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl<'t> Node<'t> {
    /// An element's name without its namespace prefix. That of text is empty.
    pub fn name(self) -> &'t str {
        let name = self.string_of(Kind::Element).unwrap_or_default();
        name.bytes()
            .rposition(|byte| byte == b':')
            .map_or(name, |colon| &name[colon + 1..])
    }

    /// An element's name as its tags spell it.
    pub fn tag(self) -> &'t str {
        self.string_of(Kind::Element).unwrap_or_default()
    }

    /// Its text, unless it is an element.
    pub fn text(self) -> Option<&'t str> {
        self.string_of(Kind::Text)
    }

    /// The line on which it begins.
    pub fn line(self) -> usize {
        self.entry().line as usize
    }

    pub fn attributes(self) -> impl Iterator<Item = (&'t str, &'t str)> {
        let inside = self.inside().map(move |index| self.at(index));
        inside.map_while(|entry| entry.string_of(Kind::Attribute)?.split_once('\0'))
    }

    pub fn attribute(self, key: &str) -> Option<&'t str> {
        let found = self.attributes().find(|&(known, _)| known == key);
        found.map(|(_, value)| value)
    }

    /// The elements and text directly inside it.
    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        let Range { start, end } = self.inside();
        let within = move |index: usize| (index < end).then(|| self.at(index));
        let entries = std::iter::successors(within(start), move |it| within(it.entry().next));
        entries.filter(|node| node.entry().kind != Kind::Attribute)
    }

    /// The elements directly inside it.
    pub fn elements(self) -> impl Iterator<Item = Self> + Clone {
        self.children().filter(|node| node.text().is_none())
    }

    /// The first element of this name directly inside it.
    pub fn child(self, name: &str) -> Option<Self> {
        self.children().find(|node| node.name() == name)
    }

    /// The elements of this name anywhere inside it.
    pub fn find_all(self, name: &'t str) -> impl Iterator<Item = Self> {
        let inside = self.inside().map(move |index| self.at(index));
        inside.filter(move |node| node.name() == name)
    }

    /// Whether anything but white space stands directly inside it, between its elements.
    pub fn has_own_text(self) -> bool {
        let mut texts = self.children().filter_map(Self::text);
        texts.any(|text| !text.trim_start().is_empty())
    }

    /// All the text inside it, with one space for each run of white space.
    pub fn content(self) -> String {
        let whole: String = self
            .inside()
            .filter_map(|index| self.at(index).text())
            .collect();
        whole.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    fn inside(self) -> Range<usize> {
        self.index + 1..self.entry().next
    }

    fn at(self, index: usize) -> Self {
        Self { index, ..self }
    }

    fn entry(self) -> &'t Entry {
        &self.tree.entries[self.index]
    }

    fn string_of(self, kind: Kind) -> Option<&'t str> {
        let previous = self.index.checked_sub(1).map(|index| self.at(index));
        let start = previous.map_or(0, |node| node.entry().string_end);
        (self.entry().kind == kind).then(|| &self.tree.strings[start..self.entry().string_end])
    }
}
