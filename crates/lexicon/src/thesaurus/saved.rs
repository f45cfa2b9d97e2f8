//! The file of a thesaurus.

use std::path::Path;

use lexometry_base::envelope::{Archive, Kind, Writer};
use serde::{Deserialize, Serialize};

use super::{Cluster, KeywordLink, Removal, RemovedLink, Thesaurus};
use crate::Result;

const KIND: Kind = Kind::new("thesaurus", 1);

/// The numbers of the reasons for removal.
const LOW_AFFINITY: u8 = 0;
const LIGHT_CUT: u8 = 1;

#[derive(Serialize, Deserialize)]
struct SavedLink {
    source: String,
    target: String,
    frequency: u32,
}

impl SavedLink {
    fn new(link: &KeywordLink) -> Self {
        Self {
            source: link.source.clone(),
            target: link.target.clone(),
            frequency: link.frequency,
        }
    }

    fn restore(self) -> KeywordLink {
        KeywordLink::new(self.source, self.target, self.frequency)
    }
}

impl Thesaurus {
    /// Saves the clusters, the removed links and the languages.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let languages = self
            .languages()
            .map(|both| both.each_ref().map(ToString::to_string));
        let links_of = |cluster: &Cluster| cluster.links().iter().map(SavedLink::new).collect();
        let clusters: Vec<Vec<SavedLink>> = self.iter().map(links_of).collect();
        let with_reason = |removed: &RemovedLink| match removed.reason {
            Removal::LowAffinity => (SavedLink::new(&removed.link), LOW_AFFINITY),
            Removal::LightCut => (SavedLink::new(&removed.link), LIGHT_CUT),
        };
        let removed: Vec<_> = self.removed.iter().map(with_reason).collect();
        Writer::new(KIND)
            .value("languages", &languages)
            .value("clusters", &clusters)
            .value("removed", &removed)
            .save(path)
    }

    /// Opens a saved thesaurus.
    ///
    /// # Errors
    /// If the file cannot be read, is not a thesaurus, or is damaged.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let archive = Archive::open(path, KIND)?;
        let mut clusters = Vec::new();
        for links in archive.value::<Vec<Vec<SavedLink>>>("clusters")? {
            let cluster = Cluster::new(links.into_iter().map(SavedLink::restore).collect());
            clusters.push(cluster.ok_or_else(|| archive.damaged("a cluster has no links"))?);
        }
        let mut removed = Vec::new();
        for (link, reason) in archive.value::<Vec<(SavedLink, u8)>>("removed")? {
            let reason = match reason {
                LOW_AFFINITY => Removal::LowAffinity,
                LIGHT_CUT => Removal::LightCut,
                _ => return Err(archive.damaged("a removed link has no known reason")),
            };
            removed.push(RemovedLink {
                link: link.restore(),
                reason,
            });
        }
        let language = |tag: String| {
            tag.parse()
                .map_err(|_| archive.damaged("a language has no valid tag"))
        };
        let languages = match archive.value::<Option<[String; 2]>>("languages")? {
            Some([source, target]) => Some([language(source)?, language(target)?]),
            None => None,
        };
        Ok(Self::new(clusters, removed, languages))
    }
}
