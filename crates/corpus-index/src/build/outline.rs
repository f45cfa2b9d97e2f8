//! Documents, attributes and source lines. They go by segment number, so they need not wait for the
//! tokens.

use foldhash::HashMap;
use lexometry_base::array::Array;

use super::interner::Interner;
use crate::{
    Attribute, Result,
    attribute::{Extent, NO_VALUE},
    strings::Strings,
};

#[derive(Default)]
pub(super) struct Outline {
    /// The source line of each segment so far.
    pub lines: Vec<u32>,
    /// Whether each segment's sentences are still to be found.
    pub unsplit: Vec<bool>,
    /// The segments before which a long document may be cut, since nothing is learned across.
    pub window_ends: Vec<u32>,
    pub next_line: u32,
    pub document_starts: Vec<u32>,
    pub document_names: Vec<String>,
    attributes: Vec<Runs>,
    by_name: HashMap<String, usize>,
    /// The attributes that have been set since the document began.
    in_use: Vec<usize>,
}

#[derive(Default)]
struct Runs {
    name: String,
    /// The first segment and the value of each run.
    runs: Vec<(u32, u32)>,
    values: Interner,
    in_use: bool,
}

impl Runs {
    fn set(&mut self, segment: u32, value: u32) {
        self.runs.pop_if(|(start, _)| *start == segment);
        if self.runs.last().is_none_or(|&(_, last)| last != value) {
            self.runs.push((segment, value));
        }
    }
}

impl Outline {
    pub fn start_document(&mut self, name: &str) {
        let segment = self.lines.len() as u32;
        self.document_starts.push(segment);
        self.document_names.push(name.into());
        self.next_line = 1;
        for attribute in self.in_use.drain(..) {
            self.attributes[attribute].set(segment, NO_VALUE);
            self.attributes[attribute].in_use = false;
        }
    }

    pub fn set_attribute(&mut self, name: &str, value: &str) {
        let index = match self.by_name.get(name) {
            Some(&index) => index,
            None if value.is_empty() => return,
            None => {
                self.by_name.insert(name.into(), self.attributes.len());
                self.attributes.push(Runs {
                    name: name.into(),
                    runs: vec![(0, NO_VALUE)],
                    ..Runs::default()
                });
                self.attributes.len() - 1
            }
        };
        let attribute = &mut self.attributes[index];
        let value = if value.is_empty() {
            NO_VALUE
        } else {
            attribute.values.intern(value)
        };
        attribute.set(self.lines.len() as u32, value);
        if !std::mem::replace(&mut attribute.in_use, true) {
            self.in_use.push(index);
        }
    }

    pub fn end_window(&mut self) {
        self.window_ends.push(self.lines.len() as u32);
    }

    /// Notes one more segment, in a document without a name if none has begun.
    pub fn add_segment(&mut self, find_sentences: bool) {
        self.unsplit.push(find_sentences);
        if self.document_starts.is_empty() {
            self.document_starts.push(0);
            self.document_names.push("text".into());
        }
        let line = self.next_line.max(1);
        self.lines.push(line);
        self.next_line = line.saturating_add(1);
    }

    pub fn attributes(&self, segments: &Array<u32>) -> Result<Vec<Attribute>> {
        let finish = |Runs {
                          name, runs, values, ..
                      }: &Runs| {
            let (mut starts, runs): (Vec<_>, Vec<_>) = runs.iter().copied().unzip();
            starts.push(self.lines.len() as u32);
            Ok(Attribute {
                name: name.clone(),
                extent: Extent::Segments(starts.into()),
                ids: runs.into(),
                segments: segments.clone(),
                token_runs: Default::default(),
                values: Strings::new(values.iter())?,
            })
        };
        self.attributes.iter().map(finish).collect()
    }
}
