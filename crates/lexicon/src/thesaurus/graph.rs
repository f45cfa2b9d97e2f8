//! The keyword graph.

use lexometry_corpus_index::Language;
use petgraph::graph::{EdgeIndex, NodeIndex, UnGraph};
use rayon::prelude::*;

use super::KeywordLink;

/// A node of the [`KeywordGraph`]; see there for an example.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Keyword {
    /// The keyword.
    pub text: String,
    /// Whether it is of the source language. The same text in the other language is another node.
    pub is_source: bool,
    /// The sum of its links' capacities.
    pub frequency: u64,
}

/// Keywords as nodes, and links as edges whose weight is their capacity.
///
/// Nodes and edges are in the order of their texts, so the order of the links does not matter.
/// A link that is given twice has the sum of its frequencies, and one of frequency 0 is no link.
///
/// ```
/// use lexometry_lexicon::{KeywordGraph, KeywordLink};
///
/// let links = [KeywordLink::new("image", "画像", 9), KeywordLink::new("picture", "画像", 2)];
/// let graph = KeywordGraph::new(links);
/// let frequencies: Vec<_> = graph.as_petgraph().node_weights().map(|it| it.frequency).collect();
/// assert_eq!(frequencies, [9, 2, 11]);
/// ```
#[derive(Clone, Debug)]
pub struct KeywordGraph {
    graph: UnGraph<Keyword, u32>,
    pub(super) languages: Option<[Language; 2]>,
}

impl KeywordGraph {
    /// The graph of these links, or of a [`Lexicon`](crate::Lexicon)'s translations.
    pub fn new(links: impl IntoIterator<Item = impl Into<KeywordLink>>) -> Self {
        let mut links: Vec<KeywordLink> = links
            .into_iter()
            .map(Into::into)
            .filter(|link| link.frequency > 0)
            .collect();
        links.par_sort_unstable();
        links.dedup_by(|again, first| {
            let is_same = again.keywords() == first.keywords();
            if is_same {
                first.frequency = first.frequency.saturating_add(again.frequency);
            }
            is_same
        });
        let mut graph = UnGraph::default();
        let mut ends = vec![[NodeIndex::end(); 2]; links.len()];
        for side in [0, 1] {
            let mut texts: Vec<_> = links
                .iter()
                .map(|link| link.keywords()[side])
                .zip(0..)
                .collect();
            texts.par_sort_unstable();
            for same in texts.chunk_by(|a, b| a.0 == b.0) {
                let frequency = same
                    .iter()
                    .map(|&(_, link): &(_, usize)| u64::from(links[link].frequency))
                    .sum();
                let node = graph.add_node(Keyword {
                    text: same[0].0.into(),
                    is_source: side == 0,
                    frequency,
                });
                same.iter().for_each(|&(_, link)| ends[link][side] = node);
            }
        }
        for (link, [source, target]) in links.iter().zip(ends) {
            graph.add_edge(source, target, link.frequency);
        }
        Self {
            graph,
            languages: None,
        }
    }

    /// Names the languages of the keywords, which SKOS output needs.
    pub fn with_languages(self, source: Language, target: Language) -> Self {
        Self {
            languages: Some([source, target]),
            ..self
        }
    }

    /// The graph, for petgraph's algorithms. Each edge leads from its source keyword.
    pub fn as_petgraph(&self) -> &UnGraph<Keyword, u32> {
        &self.graph
    }

    pub(super) fn link(&self, edge: EdgeIndex) -> KeywordLink {
        let edge = &self.graph.raw_edges()[edge.index()];
        KeywordLink::new(
            &self.graph[edge.source()].text,
            &self.graph[edge.target()].text,
            edge.weight,
        )
    }
}
