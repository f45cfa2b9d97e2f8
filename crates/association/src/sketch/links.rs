//! Links between tokens, from dependencies or from a grammar, and the names of their relations.

use std::sync::{Arc, OnceLock};

use lexometry_base::Monitor;
use lexometry_corpus_index::{Collection, Position, Span};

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
#[derive(Clone, Debug, Default)]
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

/// Where the links of a text come from.
#[derive(Debug)]
pub(super) struct Linker {
    pub labels: Labels,
    /// There is none for dependencies.
    grammar: Option<SketchGrammar>,
    /// Only a text of one shard keeps its links, which may take more memory than it does.
    kept: OnceLock<Arc<Links>>,
}

impl Linker {
    pub fn new(text: &Collection, grammar: Option<&SketchGrammar>) -> Result<Self> {
        let grammar = match (grammar, text.shards()[0].corpus().relations()) {
            (Some(grammar), _) => Some(grammar.clone()),
            (None, Ok(_)) => None,
            (None, Err(_)) => Some(SketchGrammar::for_text(text)?),
        };
        let mut labels = Labels::default();
        match &grammar {
            Some(grammar) => grammar.add_labels(&mut labels),
            None => text
                .shards()
                .iter()
                .try_for_each(|view| Dependencies::new(view, &mut labels).map(drop))?,
        }
        // Their order then does not depend on which shard has which.
        labels.0.sort();
        Ok(Self {
            labels,
            grammar,
            kept: OnceLock::new(),
        })
    }

    pub fn links(&self, text: &Collection, shard: usize, progress: &Monitor) -> Result<Arc<Links>> {
        if let Some(links) = self.kept.get() {
            return Ok(links.clone());
        }
        let (view, labels) = (&text.shards()[shard], &mut self.labels.clone());
        let links = Arc::new(match &self.grammar {
            Some(grammar) => Links::Listed(grammar.links(view, labels, progress)?),
            None => Links::Dependencies(Dependencies::new(view, labels)?.into()),
        });
        if text.shards().len() == 1 {
            self.kept.get_or_init(|| links.clone());
        }
        Ok(links)
    }
}

/// The links of one shard.
#[derive(Debug)]
pub(super) enum Links {
    Dependencies(Box<Dependencies>),
    /// In order of their heads.
    Listed(Vec<Link>),
}

impl Links {
    /// Visits the links in one of a view's parts. Given sorted places, it may pass over the links
    /// that have no end at one.
    #[inline]
    pub fn for_each(&self, part: Span, places: Option<&[Position]>, visit: impl FnMut(Link)) {
        match self {
            Self::Dependencies(dependencies) => dependencies.for_each(part, places, visit),
            Self::Listed(links) => {
                let first_from = |at| links.partition_point(|link| link.head < at);
                let own = &links[first_from(part.start)..first_from(part.end)];
                own.iter().copied().for_each(visit);
            }
        }
    }
}
