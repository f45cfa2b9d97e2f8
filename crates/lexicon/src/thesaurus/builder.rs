//! Cluster generation (Kageura, Tsuji and Aizawa, §2.3), and its options.

use std::cmp::Reverse;

use lexometry_base::{check, names};
use lexometry_clustering::Splitter;
use lexometry_corpus_index::Bitext;
use lexometry_language::fold;
use petgraph::{
    graph::{EdgeIndex, EdgeReference, NodeIndex, UnGraph},
    visit::EdgeRef,
};

use super::{
    Cluster, KeywordGraph, KeywordLink, KeywordLinker, KeywordNode, Removal, RemovedLink,
    Thesaurus, groups::group,
};
use crate::{Result, evidence};

/// How the keyword graph is split.
///
/// ```
/// use lexometry_lexicon::ThesaurusMethod;
/// assert_eq!("fixed".parse::<ThesaurusMethod>()?, ThesaurusMethod::Fixed);
/// # Ok::<(), lexometry_lexicon::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ThesaurusMethod {
    /// `relative`: keywords are first grouped by the strength of their links relative to their
    /// frequencies. The paper's procedure then runs inside each group, and also spares each
    /// keyword's strongest link.
    #[default]
    Relative,
    /// `fixed`: the paper's procedure, on links that are not [verified](KeywordLinker::verify).
    /// On a large corpus, frequent keywords draw much of the graph into one cluster.
    Fixed,
}

names!(ThesaurusMethod, "method", { Relative = "relative", Fixed = "fixed" });

/// Makes a [`Thesaurus`] from a bitext, from links, or from a keyword graph.
///
/// A link is protected if it is frequent, joins identical strings, or is a keyword's only one.
/// The lightest cut that spares those and leaves a core keyword on both sides is removed if it is
/// light enough, and then the same is done on both sides.
///
/// ```
/// use lexometry_lexicon::{KeywordLink, Thesaurus, ThesaurusMethod};
///
/// let links = [("image", "画像", 9), ("layer", "レイヤー", 7), ("layer", "画像", 3)];
/// let links = links.map(|(source, target, count)| KeywordLink::new(source, target, count));
/// let paper = Thesaurus::builder().method(ThesaurusMethod::Fixed);
/// assert_eq!(paper.cluster_links(links.clone())?.clusters().len(), 2);
/// assert_eq!(paper.protect_from(3).cluster_links(links)?.clusters().len(), 1);
/// # Ok::<(), lexometry_lexicon::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ThesaurusBuilder {
    method: ThesaurusMethod,
    protect_from: u32,
    core_from: u32,
    cut_below: u32,
    min_affinity: f64,
    linker: KeywordLinker,
}

impl Default for ThesaurusBuilder {
    fn default() -> Self {
        let (method, linker) = Default::default();
        Self {
            method,
            protect_from: 4,
            core_from: 1,
            cut_below: 10,
            min_affinity: 0.07,
            linker,
        }
    }
}

impl ThesaurusBuilder {
    /// How the graph is split.
    pub fn method(self, method: ThesaurusMethod) -> Self {
        Self { method, ..self }
    }

    /// The frequency from which no cut removes a link (N<sub>α</sub>): 4 by default.
    pub fn protect_from(self, protect_from: u32) -> Self {
        Self {
            protect_from,
            ..self
        }
    }

    /// The total frequency from which a keyword is a core (N<sub>β</sub>): 1 by default.
    pub fn core_from(self, core_from: u32) -> Self {
        Self { core_from, ..self }
    }

    /// Cuts lighter than this are removed (N<sub>ε</sub>): 10 by default.
    pub fn cut_below(self, cut_below: u32) -> Self {
        Self { cut_below, ..self }
    }

    /// For [`ThesaurusMethod::Relative`], two groups of keywords are joined if the links between
    /// them weigh at least this share of the geometric mean of the weights of all their links: 0.07
    /// by default. A link weighs the square root of its frequency, so that a very frequent keyword
    /// keeps its rare synonyms. More gives smaller and purer clusters.
    pub fn min_affinity(self, min_affinity: f64) -> Self {
        Self {
            min_affinity,
            ..self
        }
    }

    /// How [`build`](Self::build) finds links, and where it reports progress.
    pub fn linker(self, linker: KeywordLinker) -> Self {
        Self { linker, ..self }
    }

    /// All the stages: keyword units, links, the graph and its clusters.
    ///
    /// # Errors
    /// As for [`KeywordLinker::link`] and [`cluster`](Self::cluster).
    pub fn build(&self, bitext: &Bitext) -> Result<Thesaurus> {
        self.check()?;
        let links = match self.method {
            ThesaurusMethod::Relative => self.linker.link(bitext),
            ThesaurusMethod::Fixed => self.linker.clone().verify(false).link(bitext),
        };
        let mut graph = KeywordGraph::new(links?);
        graph.languages = evidence::languages(bitext);
        self.cluster(&graph)
    }

    /// The clusters of links from elsewhere, or of a [`Lexicon`](crate::Lexicon)'s translations.
    ///
    /// # Errors
    /// As for [`cluster`](Self::cluster).
    pub fn cluster_links(
        &self,
        links: impl IntoIterator<Item = impl Into<KeywordLink>>,
    ) -> Result<Thesaurus> {
        self.cluster(&KeywordGraph::new(links))
    }

    /// The clusters of a keyword graph.
    ///
    /// # Errors
    /// If `min_affinity` is not between 0.01 and 1.
    pub fn cluster(&self, keywords: &KeywordGraph) -> Result<Thesaurus> {
        self.check()?;
        let graph = keywords.as_petgraph();
        let groups = self.groups(graph);
        let is_inside = |edge: EdgeIndex| {
            let edge = &graph.raw_edges()[edge.index()];
            groups[edge.source().index()] == groups[edge.target().index()]
        };
        // The same nodes, and the edges inside groups, each with its index in the whole graph.
        let inner = graph.filter_map(|_, _| Some(()), |edge, _| is_inside(edge).then_some(edge));
        let protected = self.protected(graph, is_inside);
        let partition = Splitter::new(&inner)
            .protect(|edge| protected[edge.weight().index()])
            .core(|node| graph[node].frequency >= self.core_from.into())
            .split_below(self.cut_below, |edge| graph[*edge.weight()])?;

        Ok(sort_links(keywords, &partition.clusters, is_inside))
    }

    fn check(&self) -> Result<()> {
        check::range("min_affinity", self.min_affinity, 0.01..=1.0)
    }

    /// The group of each node.
    fn groups(&self, graph: &UnGraph<KeywordNode, u32>) -> Vec<usize> {
        if self.method == ThesaurusMethod::Fixed {
            return vec![0; graph.node_count()];
        }
        // The square root in fixed point, so that sums are exact in any order.
        const FRACTION_BITS: u32 = 8;
        let damped = |frequency: u32| (u64::from(frequency) << (2 * FRACTION_BITS)).isqrt() as u32;
        let links = graph.raw_edges().iter().map(|edge| {
            (
                [edge.source(), edge.target()].map(NodeIndex::index),
                damped(edge.weight),
            )
        });
        group(
            graph.node_count(),
            &links.collect::<Vec<_>>(),
            self.min_affinity,
        )
    }

    /// For each edge, whether no cut may remove it.
    fn protected(
        &self,
        graph: &UnGraph<KeywordNode, u32>,
        is_inside: impl Fn(EdgeIndex) -> bool,
    ) -> Vec<bool> {
        let is_protected = |edge: EdgeReference<u32>| {
            let (source, target) = (&graph[edge.source()], &graph[edge.target()]);
            let frequency = *edge.weight();
            let is_only_link = source.frequency.min(target.frequency) == u64::from(frequency);
            frequency >= self.protect_from
                || is_only_link
                || fold(&source.text) == fold(&target.text)
        };
        let mut protected: Vec<bool> = graph.edge_references().map(is_protected).collect();
        if self.method == ThesaurusMethod::Relative {
            // Of equally strong links, the one that means most to the keyword at its other end.
            let strength = |edge: &EdgeReference<u32>| {
                let other_end = &graph[edge.target()];
                (*edge.weight(), Reverse((other_end.frequency, edge.id())))
            };
            for node in graph.node_indices() {
                let in_group = graph.edges(node).filter(|edge| is_inside(edge.id()));
                if let Some(strongest) = in_group.max_by_key(strength) {
                    protected[strongest.id().index()] = true;
                }
            }
        }
        protected
    }
}

/// Puts each link in the cluster that has both its keywords, or else among the removed ones.
fn sort_links(
    keywords: &KeywordGraph,
    clusters: &[Vec<NodeIndex>],
    is_inside_group: impl Fn(EdgeIndex) -> bool,
) -> Thesaurus {
    let graph = keywords.as_petgraph();
    let mut cluster_of = vec![0; graph.node_count()];
    for (cluster, nodes) in clusters.iter().enumerate() {
        for node in nodes {
            cluster_of[node.index()] = cluster;
        }
    }
    let mut kept = vec![Vec::new(); clusters.len()];
    let mut removed = Vec::new();
    for edge in graph.edge_references() {
        let link = keywords.link(edge.id());
        let cluster = cluster_of[edge.source().index()];
        if cluster == cluster_of[edge.target().index()] {
            kept[cluster].push(link);
        } else {
            let reason = if is_inside_group(edge.id()) {
                Removal::LightCut
            } else {
                Removal::LowAffinity
            };
            removed.push(RemovedLink { link, reason });
        }
    }
    let clusters = kept.into_iter().filter_map(Cluster::new).collect();
    Thesaurus::new(clusters, removed, keywords.languages.clone())
}
