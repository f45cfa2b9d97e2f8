//! A thesaurus as a table, as SKOS and as a Graphviz graph.

use std::io::Write;

use lexometry_base::{
    Cell, Record, Tabular,
    escape::{dot, quoted},
    row,
};

use super::{Cluster, Expansion, KeywordLink, RemovedLink, Thesaurus};
use crate::{Result, evidence};

/// A row for each link, with the number of its cluster from 1.
impl Tabular for Thesaurus {
    fn columns(&self) -> Vec<&str> {
        [&["cluster"], KeywordLink::COLUMNS].concat()
    }

    fn table_rows(&self) -> impl Iterator<Item = impl AsRef<[Cell<'_>]>> {
        (1usize..).zip(self).flat_map(|(number, cluster)| {
            let links = cluster.links().iter();
            links.map(move |link| row![number, &link.source, &link.target, link.frequency])
        })
    }

    fn total_rows(&self) -> usize {
        self.iter().map(|cluster| cluster.links().len()).sum()
    }
}

impl Record for KeywordLink {
    const COLUMNS: &[&str] = &["source", "target", "frequency"];

    fn cells(&self) -> impl AsRef<[Cell<'_>]> {
        row![&self.source, &self.target, self.frequency]
    }
}

impl Record for RemovedLink {
    const COLUMNS: &[&str] = &["source", "target", "frequency", "reason"];

    fn cells(&self) -> impl AsRef<[Cell<'_>]> {
        let Self { link, reason } = self;
        row![
            &link.source,
            &link.target,
            link.frequency,
            reason.to_string()
        ]
    }
}

impl Record for Expansion<'_> {
    const COLUMNS: &'static [&'static str] = &["keyword", "synonyms", "translations"];

    fn cells(&self) -> impl AsRef<[Cell<'_>]> {
        row![
            self.keyword,
            self.synonyms.join(" | "),
            self.translations.join(" | ")
        ]
    }
}

impl Thesaurus {
    /// Writes SKOS in Turtle, with a concept for each cluster. The most frequent keyword of each
    /// language is its preferred label. Concepts are `<#c1>`, `<#c2>` and so on, relative to the
    /// address of the file.
    ///
    /// # Errors
    /// If the languages are not known, or writing fails.
    pub fn write_skos(&self, mut out: impl Write) -> Result<()> {
        let languages = evidence::required(self.languages(), "SKOS")?;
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
        for link in cluster.links() {
            let source = &nodes[&(0, link.source.as_str())];
            let target = &nodes[&(1, link.target.as_str())];
            let frequency = link.frequency;
            writeln!(out, "  {source} -- {target} [label={frequency}];")?;
        }
    }
    writeln!(out, "}}")?;
    Ok(out.flush()?)
}
