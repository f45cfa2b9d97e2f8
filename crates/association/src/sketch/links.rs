//! Links between tokens, from dependencies or from a grammar, and the names of their relations.

use lexometry_base::Monitor;
use lexometry_corpus_index::{Position, Span, View};

use super::{SketchGrammar, dependencies::Dependencies};
use crate::Result;

/// Two tokens in a relation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Link {
    pub head: Position,
    pub dependent: Position,
    /// The number of the relation's name as the head sees it, and as the dependent does.
    pub labels: [u32; 2],
    /// The preposition that belongs to the relation, if any.
    pub marker: Span,
}

impl Link {
    /// From its first token to its last.
    pub fn span(self) -> Span {
        let (first, last) = (self.head.min(self.dependent), self.head.max(self.dependent));
        match self.marker.is_empty() {
            true => Span::new(first, last + 1),
            false => Span::new(first.min(self.marker.start), self.marker.end.max(last + 1)),
        }
    }
}

/// The names of relations. Each is what stands before any preposition, and what stands after it.
#[derive(Debug, Default)]
pub(super) struct Labels(Vec<(String, &'static str)>);

impl Labels {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn number(&mut self, stem: &str, ending: &'static str) -> u32 {
        let known = self
            .0
            .iter()
            .position(|it| (&*it.0, it.1) == (stem, ending));
        known.unwrap_or_else(|| {
            self.0.push((stem.into(), ending));
            self.0.len() - 1
        }) as u32
    }

    /// The numbers of `amod` and `amod_of`.
    pub fn pair(&mut self, stem: &str) -> [u32; 2] {
        [self.number(stem, ""), self.number(stem, "_of")]
    }

    /// As in `obl:out_of`, or `obl:with_of`.
    pub fn name(&self, label: u32, preposition: &[&str]) -> String {
        let (stem, ending) = &self.0[label as usize];
        match preposition {
            [] => format!("{stem}{ending}"),
            words => format!("{stem}:{}{ending}", words.join("_")),
        }
    }
}

#[derive(Debug)]
pub(super) struct Links {
    pub labels: Labels,
    source: Source,
}

#[derive(Debug)]
enum Source {
    Dependencies(Box<Dependencies>),
    /// In order of their heads.
    Listed(Vec<Link>),
}

impl Links {
    pub fn find(view: &View, grammar: Option<&SketchGrammar>, progress: &Monitor) -> Result<Self> {
        let mut labels = Labels::default();
        let source = match (grammar, view.corpus().relations()) {
            (Some(grammar), _) => Source::Listed(grammar.links(view, &mut labels, progress)?),
            (None, Ok(relations)) => {
                Source::Dependencies(Dependencies::new(view, relations, &mut labels)?.into())
            }
            (None, Err(_)) => {
                let grammar = SketchGrammar::for_corpus(view.corpus())?;
                Source::Listed(grammar.links(view, &mut labels, progress)?)
            }
        };
        Ok(Self { labels, source })
    }

    /// Visits the links in one of a view's parts. Given sorted places, it may pass over the links
    /// that have no end at one.
    #[inline]
    pub fn for_each(&self, part: Span, places: Option<&[Position]>, visit: impl FnMut(Link)) {
        match &self.source {
            Source::Dependencies(dependencies) => dependencies.for_each(part, places, visit),
            Source::Listed(links) => {
                let first_from = |at| links.partition_point(|link| link.head < at);
                let own = &links[first_from(part.start)..first_from(part.end)];
                own.iter().copied().for_each(visit);
            }
        }
    }
}
