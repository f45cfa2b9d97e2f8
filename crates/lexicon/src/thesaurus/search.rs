//! Looking keywords up, and expanding queries.

use std::{collections::BTreeMap, ops::Bound};

use lexometry_language::{fold, is_cjk};
use serde::Serialize;

use super::{Cluster, Thesaurus};

/// A keyword of a query, and what else to search for. See [`Thesaurus::expand`] for an example.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Expansion<'a> {
    /// The keyword, folded.
    pub keyword: &'a str,
    /// The other keywords of its cluster in its own language, the most frequent first.
    pub synonyms: Vec<&'a str>,
    /// The keywords of its cluster in the other language, the most frequent first.
    pub translations: Vec<&'a str>,
}

/// Each folded keyword's cluster and side.
pub(super) type Index = BTreeMap<String, (usize, usize)>;

impl Thesaurus {
    /// The cluster of a keyword of either language, in any letter case. Where several clusters
    /// have that spelling, it is the most frequent one.
    pub fn lookup(&self, keyword: &str) -> Option<&Cluster> {
        self.index()
            .get(&normal(keyword))
            .map(|&(cluster, _)| &self.clusters[cluster])
    }

    /// Finds the longest keywords in a query of either language, from left to right, and gives the
    /// alternatives of each. Other words are passed over.
    ///
    /// ```
    /// use lexometry_lexicon::{KeywordLink, Thesaurus};
    ///
    /// let thesaurus = Thesaurus::builder().cluster_links([
    ///     KeywordLink::new("text retrieval", "テキスト検索", 6),
    ///     KeywordLink::new("text search", "テキスト検索", 3),
    /// ])?;
    /// let found = thesaurus.expand("fast Text Search");
    /// assert_eq!(found[0].synonyms, ["text retrieval"]);
    /// assert_eq!(found[0].translations, ["テキスト検索"]);
    /// # Ok::<(), lexometry_lexicon::Error>(())
    /// ```
    pub fn expand(&self, query: &str) -> Vec<Expansion<'_>> {
        let query = normal(query);
        let is_letter = |c: char| c.is_alphanumeric() && !is_cjk(c);
        let is_edge =
            |&at: &usize| !(query[..at].ends_with(is_letter) && query[at..].starts_with(is_letter));
        let edges: Vec<_> = query
            .char_indices()
            .map(|(at, _)| at)
            .chain([query.len()])
            .filter(is_edge)
            .collect();
        let (mut found, mut done) = (Vec::new(), 0);
        for (number, &start) in edges.iter().enumerate() {
            let prefixes = edges[number + 1..].iter().map(|&end| &query[start..end]);
            if start >= done
                && let Some(expansion) = self.longest(prefixes)
            {
                done = start + expansion.keyword.len();
                found.push(expansion);
            }
        }
        found
    }

    /// The last keyword among ever longer strings.
    fn longest<'q>(&self, prefixes: impl Iterator<Item = &'q str>) -> Option<Expansion<'_>> {
        let mut longest = None;
        for prefix in prefixes {
            let from_prefix = (Bound::Included(prefix), Bound::Unbounded);
            match self.index().range::<str, _>(from_prefix).next() {
                Some((keyword, place)) if keyword == prefix => longest = Some((keyword, place)),
                Some((keyword, _)) if keyword.starts_with(prefix) => {}
                _ => break,
            }
        }
        let (keyword, &(cluster, side)) = longest?;
        let mut synonyms = self.clusters[cluster].keywords(side);
        synonyms.retain(|synonym| normal(synonym) != *keyword);
        Some(Expansion {
            keyword,
            synonyms,
            translations: self.clusters[cluster].keywords(1 - side),
        })
    }

    /// Built on first use, since writing a thesaurus out needs none.
    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let mut index = Index::new();
            for (number, cluster) in self.clusters.iter().enumerate() {
                for link in cluster.links() {
                    for (side, keyword) in link.keywords().into_iter().enumerate() {
                        index.entry(normal(keyword)).or_insert((number, side));
                    }
                }
            }
            index
        })
    }
}

/// Folded, with single spaces.
fn normal(text: &str) -> String {
    fold(text).split_whitespace().collect::<Vec<_>>().join(" ")
}
