//! Elements as they are opened and closed, before the positions of their tokens are known.

use foldhash::HashMap;
use lexometry_base::array::Array;

use super::interner::Interner;
use crate::{Attribute, Elements, Position, Result, Span, attribute::Extent, strings::Strings};

/// A place between tokens: so many of them into a segment.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub segment: u32,
    pub token: u32,
}

/// The start or the end of one element.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct EdgeId {
    kind: u32,
    element: u32,
    pub is_end: bool,
}

impl EdgeId {
    pub fn end(self) -> Self {
        Self {
            is_end: true,
            ..self
        }
    }
}

#[derive(Default)]
pub(super) struct Marks {
    kinds: Vec<Kind>,
    by_name: HashMap<String, u32>,
}

/// The elements of one name.
#[derive(Default)]
struct Kind {
    name: String,
    /// The start and the end of each, where they have been placed.
    edges: Vec<[Option<Place>; 2]>,
    open: Vec<u32>,
    keys: Vec<Key>,
    by_key: HashMap<String, usize>,
}

/// One attribute of a kind.
#[derive(Default)]
struct Key {
    name: String,
    values: Interner,
    /// Each element that has it, and its value's id.
    given: Vec<(u32, u32)>,
}

impl Marks {
    /// Adds an element that is not waiting to be closed, and gives its start.
    pub fn add(&mut self, name: &str, attributes: &[(&str, &str)]) -> EdgeId {
        let number = self.by_name.get(name).copied().unwrap_or_else(|| {
            self.by_name.insert(name.into(), self.kinds.len() as u32);
            self.kinds.push(Kind {
                name: name.into(),
                ..Kind::default()
            });
            self.kinds.len() as u32 - 1
        });
        let kind = &mut self.kinds[number as usize];
        let element = kind.edges.len() as u32;
        kind.edges.push([None; 2]);
        for &(key, value) in attributes.iter().filter(|(_, value)| !value.is_empty()) {
            let key = kind.key(key);
            key.given.push((element, key.values.intern(value)));
        }
        EdgeId {
            kind: number,
            element,
            is_end: false,
        }
    }

    pub fn open(&mut self, name: &str, attributes: &[(&str, &str)]) -> EdgeId {
        let start = self.add(name, attributes);
        self.kinds[start.kind as usize].open.push(start.element);
        start
    }

    pub fn close(&mut self, name: &str) -> Option<EdgeId> {
        let kind = *self.by_name.get(name)?;
        Some(EdgeId {
            kind,
            element: self.kinds[kind as usize].open.pop()?,
            is_end: true,
        })
    }

    pub fn place(&mut self, edge: EdgeId, place: Place) {
        *self.slot(edge) = Some(place);
    }

    /// Moves an edge within its segment.
    pub fn move_to_token(&mut self, edge: EdgeId, token: u32) {
        if let Some(place) = self.slot(edge) {
            place.token = token;
        }
    }

    fn slot(&mut self, edge: EdgeId) -> &mut Option<Place> {
        &mut self.kinds[edge.kind as usize].edges[edge.element as usize][usize::from(edge.is_end)]
    }

    /// The elements and their attributes, in a corpus whose segments start at these tokens. An
    /// element that is still open ends with the corpus.
    pub fn finish(self, segments: &Array<u32>) -> Result<(Vec<Elements>, Vec<Attribute>)> {
        let len = segments[segments.len() - 1];
        let position = |place: Option<Place>| {
            Position(place.map_or(len, |it| segments[it.segment as usize] + it.token))
        };
        let (mut elements, mut attributes) = (Vec::new(), Vec::new());
        for Kind {
            name, edges, keys, ..
        } in self.kinds
        {
            let span = |&[start, end]: &[Option<Place>; 2]| {
                Span::new(position(start), position(end).max(position(start)))
            };
            let mut spans: Vec<_> = edges.iter().map(span).collect();
            for key in &keys {
                attributes.push(key.finish(&name, &spans, segments)?);
            }
            // The tokens' own flags mark the sentences.
            if name != "s" || !keys.is_empty() {
                spans.sort_by_key(|span| span.start);
                elements.push(Elements {
                    name,
                    spans: spans.into(),
                });
            }
        }
        Ok((elements, attributes))
    }
}

impl Kind {
    fn key(&mut self, name: &str) -> &mut Key {
        let number = self.by_key.get(name).copied().unwrap_or_else(|| {
            self.by_key.insert(name.into(), self.keys.len());
            self.keys.push(Key {
                name: name.into(),
                ..Key::default()
            });
            self.keys.len() - 1
        });
        &mut self.keys[number]
    }
}

impl Key {
    fn finish(&self, element: &str, spans: &[Span], segments: &Array<u32>) -> Result<Attribute> {
        let mut given: Vec<_> = self
            .given
            .iter()
            .map(|&(element, id)| (spans[element as usize], id))
            .collect();
        given.sort_by_key(|(span, _)| span.start);
        let (spans, ids): (Vec<_>, Vec<_>) = given.into_iter().unzip();
        Ok(Attribute {
            name: format!("{element}.{}", self.name),
            extent: Extent::Elements(spans.into()),
            ids: ids.into(),
            values: Strings::new(self.values.iter())?,
            segments: segments.clone(),
            token_runs: Default::default(),
        })
    }
}
