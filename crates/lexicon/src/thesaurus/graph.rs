//! The keyword graph.

use lexometry_alignment::sides::{SOURCE, TARGET};
use lexometry_language::Language;
use petgraph::graph::{EdgeIndex, NodeIndex, UnGraph};
use rayon::prelude::*;

use super::KeywordLink;

/// A node of the [`KeywordGraph`]; see there for an example.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KeywordNode {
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
/// let keywords = graph.as_petgraph().node_weights();
/// let frequencies: Vec<_> = keywords.map(|keyword| keyword.frequency).collect();
/// assert_eq!(frequencies, [9, 2, 11]);
/// ```
#[derive(Clone, Debug)]
pub struct KeywordGraph {
    graph: UnGraph<KeywordNode, u32>,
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
        let sources = add_keywords(&mut graph, &links, SOURCE);
        let targets = add_keywords(&mut graph, &links, TARGET);
        for (at, link) in links.iter().enumerate() {
            graph.add_edge(sources[at], targets[at], link.frequency);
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
    pub fn as_petgraph(&self) -> &UnGraph<KeywordNode, u32> {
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

/// Adds one side's keywords in the order of their texts, and returns each link's node on that side.
fn add_keywords(
    graph: &mut UnGraph<KeywordNode, u32>,
    links: &[KeywordLink],
    side: usize,
) -> Vec<NodeIndex> {
    let texts = links.iter().map(|link| link.keywords()[side]);
    let mut by_text: Vec<(&str, usize)> = texts.zip(0..).collect();
    by_text.par_sort_unstable();
    let mut nodes = vec![NodeIndex::end(); links.len()];
    for same in by_text.chunk_by(|(text, _), (other, _)| text == other) {
        let (text, _) = same[0];
        let node = graph.add_node(KeywordNode {
            text: text.into(),
            is_source: side == SOURCE,
            frequency: 0,
        });
        for &(_, link) in same {
            graph[node].frequency += u64::from(links[link].frequency);
            nodes[link] = node;
        }
    }
    nodes
}
