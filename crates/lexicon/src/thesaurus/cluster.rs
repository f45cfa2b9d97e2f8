//! A cluster of keywords, and the links that were left out of clusters.

use std::{cmp::Reverse, collections::BTreeMap, fmt};

use serde::{Deserialize, Serialize};

use super::KeywordLink;

/// Keywords of two languages that mean about the same.
///
/// ```
/// use lexometry_lexicon::{KeywordLink, Thesaurus};
///
/// let links = [KeywordLink::new("picture", "画像", 2), KeywordLink::new("image", "画像", 9)];
/// let thesaurus = Thesaurus::builder().cluster_links(links)?;
/// let cluster = &thesaurus.clusters()[0];
/// assert_eq!((cluster.sources(), cluster.targets()), (vec!["image", "picture"], vec!["画像"]));
/// assert_eq!(cluster.frequency(), 11);
/// # Ok::<(), lexometry_lexicon::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Cluster {
    links: Vec<KeywordLink>,
}

impl Cluster {
    /// The cluster of these links, if there are any.
    pub(super) fn new(mut links: Vec<KeywordLink>) -> Option<Self> {
        links.sort_by(|a, b| b.frequency.cmp(&a.frequency).then_with(|| a.cmp(b)));
        (!links.is_empty()).then_some(Self { links })
    }

    /// Its links, of which there is at least one: the most frequent first, then by text.
    pub fn links(&self) -> &[KeywordLink] {
        &self.links
    }

    /// Its keywords of the source language, the most frequent first.
    pub fn sources(&self) -> Vec<&str> {
        self.keywords(0)
    }

    /// Its keywords of the target language, the most frequent first.
    pub fn targets(&self) -> Vec<&str> {
        self.keywords(1)
    }

    /// The sum of its links' frequencies.
    pub fn frequency(&self) -> u64 {
        self.links
            .iter()
            .map(|link| u64::from(link.frequency))
            .sum()
    }

    pub(super) fn keywords(&self, side: usize) -> Vec<&str> {
        let mut totals: BTreeMap<&str, u64> = BTreeMap::new();
        for link in &self.links {
            *totals.entry(link.keywords()[side]).or_default() += u64::from(link.frequency);
        }
        let mut keywords: Vec<_> = totals.keys().copied().collect();
        keywords.sort_by_key(|keyword| Reverse(totals[keyword]));
        keywords
    }
}

/// A link that is in no cluster. See [`Removal`] for an example.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RemovedLink {
    /// The link.
    pub link: KeywordLink,
    /// Why it was removed.
    pub reason: Removal,
}

/// Why a link is in no cluster.
///
/// ```
/// use lexometry_lexicon::{KeywordLink, Removal, Thesaurus};
///
/// let links = [("image", "画像", 900), ("layer", "レイヤー", 700), ("layer", "画像", 5)];
/// let links = links.map(|(source, target, count)| KeywordLink::new(source, target, count));
/// let thesaurus = Thesaurus::builder().cluster_links(links)?;
/// assert_eq!(thesaurus.removed()[0].reason, Removal::LowAffinity);
/// # Ok::<(), lexometry_lexicon::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Removal {
    /// It joins two groups of keywords whose links to each other are few beside their frequencies.
    LowAffinity,
    /// It was part of a minimum cut below the threshold.
    LightCut,
}

impl fmt::Display for Removal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::LowAffinity => "low affinity",
            Self::LightCut => "light cut",
        })
    }
}
