//! Bilingual thesauri, after Kageura, Tsuji and Aizawa: clusters of synonymous keywords.

mod builder;
mod cluster;
mod export;
mod graph;
mod groups;
mod link;
mod linker;

mod saved;
mod search;

use std::{cmp::Reverse, sync::OnceLock};

pub use builder::{ThesaurusBuilder, ThesaurusMethod};
pub use cluster::{Cluster, Removal, RemovedLink};
pub use graph::{KeywordGraph, KeywordNode};
use lexometry_language::Language;
pub use link::KeywordLink;
pub use linker::KeywordLinker;
pub use search::Expansion;

/// Clusters of keywords that mean about the same, in two languages.
///
/// ```
/// use lexometry_lexicon::{KeywordLink, Thesaurus};
///
/// let thesaurus = Thesaurus::builder().cluster_links([
///     KeywordLink::new("keyword", "キーワード", 39),
///     KeywordLink::new("keyword", "検索指示語", 1),
///     KeywordLink::new("information retrieval", "キーワード", 1),
///     KeywordLink::new("information retrieval", "情報検索", 320),
/// ])?;
/// assert_eq!(thesaurus.lookup("Keyword").unwrap().targets(), ["キーワード", "検索指示語"]);
/// assert_eq!(thesaurus.removed().len(), 1);
/// # Ok::<(), lexometry_lexicon::Error>(())
/// ```
#[derive(Clone, Debug, serde::Serialize)]
pub struct Thesaurus {
    clusters: Vec<Cluster>,
    removed: Vec<RemovedLink>,
    languages: Option<[Language; 2]>,
    #[serde(skip)]
    index: OnceLock<search::Index>,
}

impl Thesaurus {
    /// The default options.
    pub fn builder() -> ThesaurusBuilder {
        ThesaurusBuilder::default()
    }

    fn new(
        mut clusters: Vec<Cluster>,
        mut removed: Vec<RemovedLink>,
        languages: Option<[Language; 2]>,
    ) -> Self {
        clusters.sort_by_cached_key(|cluster| Reverse(cluster.frequency()));
        removed.sort_by_key(|removed| Reverse(removed.link.frequency));
        Self {
            clusters,
            removed,
            languages,
            index: OnceLock::new(),
        }
    }

    /// The clusters: the most frequent first, then by their alphabetically first source keywords.
    pub fn clusters(&self) -> &[Cluster] {
        &self.clusters
    }

    /// Each of the [clusters](Self::clusters).
    pub fn iter(&self) -> std::slice::Iter<'_, Cluster> {
        self.clusters.iter()
    }

    /// The number of clusters.
    pub fn len(&self) -> usize {
        self.clusters.len()
    }

    /// Whether there is no cluster.
    pub fn is_empty(&self) -> bool {
        self.clusters.is_empty()
    }

    /// The links that are in no cluster: the most frequent first, then by text.
    pub fn removed(&self) -> &[RemovedLink] {
        &self.removed
    }

    /// The languages of the source and the target, if they were named.
    pub fn languages(&self) -> Option<&[Language; 2]> {
        self.languages.as_ref()
    }
}

impl PartialEq for Thesaurus {
    fn eq(&self, other: &Self) -> bool {
        (&self.clusters, &self.removed, &self.languages)
            == (&other.clusters, &other.removed, &other.languages)
    }
}

impl<'a> IntoIterator for &'a Thesaurus {
    type Item = &'a Cluster;
    type IntoIter = std::slice::Iter<'a, Cluster>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
