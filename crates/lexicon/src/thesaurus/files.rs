//! A thesaurus as a saved file, as SKOS and as a Graphviz graph.

use std::{io::Write, path::Path};

use lexometry_corpus_index::{
    Language,
    envelope::{Archive, Kind, Writer},
    escape::{dot, quoted},
};

use super::{Cluster, KeywordLink, Removal, RemovedLink, Thesaurus};
use crate::{Error, Result};

const KIND: Kind = Kind::new("thesaurus", 1);

/// A link in a saved file: its source, target and frequency.
type SavedLink = (String, String, u32);

/// The reasons for removal, in the order of their numbers in a saved file.
const REASONS: [Removal; 2] = [Removal::LowAffinity, Removal::LightCut];

impl Thesaurus {
    /// Saves the clusters, the removed links and the languages.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let saved = |link: &KeywordLink| -> SavedLink {
            (link.source.clone(), link.target.clone(), link.frequency)
        };
        let clusters: Vec<Vec<_>> = self
            .clusters
            .iter()
            .map(|cluster| cluster.links().iter().map(saved).collect())
            .collect();
        let removed: Vec<_> = self
            .removed
            .iter()
            .map(|it| (saved(&it.link), it.reason as u8))
            .collect();
        let writer = Writer::new(KIND).value("languages", &self.languages);
        Ok(writer
            .value("clusters", &clusters)
            .value("removed", &removed)
            .save(path)?)
    }

    /// Opens a saved thesaurus.
    ///
    /// # Errors
    /// If the file cannot be read, is not a thesaurus, or is damaged.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let archive = Archive::open(path, KIND)?;
        let link = |(source, target, frequency): SavedLink| KeywordLink {
            source,
            target,
            frequency,
        };
        let clusters = archive
            .value::<Vec<Vec<SavedLink>>>("clusters")?
            .into_iter()
            .map(|links| {
                Cluster::new(links.into_iter().map(link).collect())
                    .ok_or_else(|| archive.damaged("a cluster has no links"))
            });
        let removed = archive
            .value::<Vec<(SavedLink, u8)>>("removed")?
            .into_iter()
            .map(|(saved, reason)| {
                let reason = REASONS
                    .get(usize::from(reason))
                    .ok_or_else(|| archive.damaged("a removed link has no known reason"));
                reason.map(|&reason| RemovedLink {
                    link: link(saved),
                    reason,
                })
            });
        let languages: Option<[Language; 2]> = archive.value("languages")?;
        Ok(Self::new(
            clusters.collect::<Result<_, _>>()?,
            removed.collect::<Result<_, _>>()?,
            languages,
        ))
    }

    /// Writes SKOS in Turtle, with a concept for each cluster. The most frequent keyword of each
    /// language is its preferred label. Concepts are `<#c1>`, `<#c2>` and so on, relative to the
    /// address of the file.
    ///
    /// # Errors
    /// If the languages are not known, or writing fails.
    pub fn write_skos(&self, mut out: impl Write) -> Result<()> {
        let languages = self
            .languages
            .as_ref()
            .ok_or(Error::NoLanguages { format: "SKOS" })?;
        writeln!(
            out,
            "@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n"
        )?;
        writeln!(out, "<#scheme> a skos:ConceptScheme .")?;
        for (number, cluster) in (1..).zip(&self.clusters) {
            write!(
                out,
                "\n<#c{number}> a skos:Concept ;\n  skos:inScheme <#scheme>"
            )?;
            let mut labels = Vec::new();
            for (side, language) in languages.iter().enumerate() {
                for keyword in cluster.keywords(side) {
                    // Both sides may be one language, which still has one preferred label.
                    let is_first = labels.last().is_none_or(|&(last, _)| last != language);
                    if !labels.contains(&(language, keyword)) {
                        let kind = if is_first { "prefLabel" } else { "altLabel" };
                        write!(out, " ;\n  skos:{kind} {}@{language}", quoted(keyword))?;
                        labels.push((language, keyword));
                    }
                }
            }
            writeln!(out, " .")?;
        }
        Ok(out.flush()?)
    }

    /// Writes the clusters as one graph for Graphviz. Source keywords are boxes, target keywords
    /// are ellipses, and each link is labelled with its frequency.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write_dot(&self, out: impl Write) -> Result<()> {
        write_dot(&self.clusters, out)
    }
}

impl Cluster {
    /// Writes this cluster alone, as [`Thesaurus::write_dot`] does.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write_dot(&self, out: impl Write) -> Result<()> {
        write_dot(std::slice::from_ref(self), out)
    }
}

fn write_dot(clusters: &[Cluster], mut out: impl Write) -> Result<()> {
    writeln!(out, "graph thesaurus {{\n  rankdir=LR;")?;
    for (number, cluster) in (1..).zip(clusters) {
        let mut nodes = foldhash::HashMap::default();
        for (side, shape) in ["box", "ellipse"].into_iter().enumerate() {
            for keyword in cluster.keywords(side) {
                let node = format!("c{number}k{}", nodes.len() + 1);
                writeln!(out, "  {node} [label={}, shape={shape}];", dot(keyword))?;
                nodes.insert((side, keyword), node);
            }
        }
        for KeywordLink {
            source,
            target,
            frequency,
        } in cluster.links()
        {
            let (source, target) = (&nodes[&(0, source.as_str())], &nodes[&(1, target.as_str())]);
            writeln!(out, "  {source} -- {target} [label={frequency}];")?;
        }
    }
    writeln!(out, "}}")?;
    Ok(out.flush()?)
}
