//! A parsed XML or HTML document, kept flat so that it takes little more memory than its file.

use std::ops::Range;

/// An open element with fewer bytes than this is never [cut](Tree::take_finished).
const SMALL: usize = if cfg!(test) { 8 } else { 2 << 20 };

/// Whether a long document may be cut after an element. The second argument says whether that
/// stands beside text.
pub(crate) type MayEnd = fn(Node, bool) -> bool;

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

#[derive(Clone, Copy)]
struct Entry {
    kind: Kind,
    is_continued: bool,
    goes_on: bool,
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

impl Default for Tree {
    fn default() -> Self {
        let mut tree = Self {
            entries: Vec::new(),
            strings: String::new(),
            open: Vec::new(),
            in_text: false,
        };
        tree.push(Kind::Element, 1, &[]);
        tree
    }
}

impl Tree {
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

    /// About how many bytes of its source it holds.
    pub fn size(&self) -> usize {
        self.size_from(0)
    }

    /// Takes out all that has been built up to the last element that may end a part. The elements
    /// around that one are in both trees: there they go on, and here they are continued.
    pub fn take_finished(&mut self, may_end: MayEnd) -> Self {
        for &index in &self.open {
            self.entries[index].next = self.entries.len();
        }
        let Some((depth, end)) = self.last_cut(may_end) else {
            return Self::default();
        };
        let mut rest = Self::default();
        for element in self.open_elements().take(depth) {
            rest.open(element.tag(), element.line());
            rest.entries[rest.open[rest.open.len() - 1]].is_continued = true;
            for (key, value) in element.attributes() {
                rest.add_attribute(key, value);
            }
        }
        rest.append(self, depth, end);
        self.entries.truncate(end);
        self.entries[0].next = end;
        for index in self.open.drain(..).take(depth) {
            (self.entries[index].next, self.entries[index].goes_on) = (end, true);
        }
        std::mem::replace(self, rest)
    }

    /// How many open elements a cut goes through, and the entry after it.
    fn last_cut(&self, may_end: MayEnd) -> Option<(usize, usize)> {
        let is_large =
            |&&index: &&usize| self.entries[index].is_continued || self.size_from(index) > SMALL;
        let large = self.open.iter().take_while(is_large).count();
        (0..=large).rev().find_map(|depth| {
            let parent = depth.checked_sub(1).map_or(0, |outer| self.open[outer]);
            let (parent, open_child) = (self.root().at(parent), self.open.get(depth));
            let has_text = parent.has_own_text();
            let finished = parent.elements().filter(|it| Some(&it.index) != open_child);
            let last = finished.filter(|&it| may_end(it, has_text)).last()?;
            Some((depth, last.entry().next))
        })
    }

    /// Copies another tree's entries from `start` on, with its open elements from `depth` on.
    fn append(&mut self, other: &Self, depth: usize, start: usize) {
        let (entries, bytes) = (self.entries.len(), self.strings.len());
        let first_byte = other.entries[start - 1].string_end;
        let moved = |index: usize| index - start + entries;
        self.strings.push_str(&other.strings[first_byte..]);
        self.entries
            .extend(other.entries[start..].iter().map(|entry| Entry {
                next: moved(entry.next),
                string_end: entry.string_end - first_byte + bytes,
                ..*entry
            }));
        self.entries[0].next = self.entries.len();
        self.open
            .extend(other.open[depth..].iter().map(|&index| moved(index)));
        self.in_text = other.in_text;
    }

    fn size_from(&self, index: usize) -> usize {
        /// The brackets of a tag, or the quotation marks of an attribute.
        const MARKUP: usize = 4;
        self.strings.len() - self.entries[index].string_end + MARKUP * (self.entries.len() - index)
    }

    fn push(&mut self, kind: Kind, line: usize, parts: &[&str]) {
        self.strings.extend(parts.iter().copied());
        self.entries.push(Entry {
            kind,
            is_continued: false,
            goes_on: false,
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
        let name = self.tag();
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

    /// Whether it began in an earlier part of a long document.
    pub fn is_continued(self) -> bool {
        self.entry().is_continued
    }

    /// Whether it ends in a later part.
    pub fn goes_on(self) -> bool {
        self.entry().goes_on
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
