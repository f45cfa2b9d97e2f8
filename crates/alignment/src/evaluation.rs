//! Scores against a gold standard.

use std::ops::Range;

use foldhash::HashSet;
use lexometry_base::Source;
use lexometry_corpus_index::Bitext;

use crate::Link;
use crate::words::{MarkedLink, check_row_count, read_pharaoh};
use crate::{Bead, Error, Result, WordAlignment};

/// Counts of right and wrong answers. Add them up to pool documents.
///
/// ```
/// use lexometry_alignment::{Accuracy, Bead};
///
/// let bead = |(source, target)| Bead { source, target, confidence: 1.0 };
/// let found = [(0..1, 0..1), (1..3, 1..3)].map(bead);
/// let accuracy = Accuracy::of_beads(&found, [(0..1, 0..1), (1..2, 1..2), (2..3, 2..3)]);
/// assert_eq!((accuracy.precision(), accuracy.f1()), (0.5, 0.4));
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Accuracy {
    /// The answers given.
    pub proposed: usize,
    /// Those of them that the gold standard allows.
    pub right: usize,
    /// The answers that the gold standard requires.
    pub wanted: usize,
    /// Those of them that were given.
    pub recalled: usize,
}

impl Accuracy {
    /// Scores beads strictly: one is right only if it has exactly the sentences of a gold bead.
    /// Recall is over the gold beads with both sides filled, as in Thompson and Koehn (2019).
    pub fn of_beads<S>(found: &[Bead], gold: impl IntoIterator<Item = (S, S)>) -> Self
    where
        S: IntoIterator<Item = usize>,
    {
        let sorted = |side: S| {
            let mut side: Vec<usize> = side.into_iter().collect();
            side.sort_unstable();
            side
        };
        let gold: HashSet<_> = gold
            .into_iter()
            .map(|(source, target)| [source, target].map(sorted))
            .collect();
        let sides =
            |bead: &Bead| [bead.source.clone(), bead.target.clone()].map(Range::collect::<Vec<_>>);
        let right = found.iter().filter(|bead| gold.contains(&sides(bead)));
        Self {
            proposed: found.len(),
            right: right.clone().count(),
            wanted: gold
                .iter()
                .filter(|sides| !sides.iter().any(Vec::is_empty))
                .count(),
            recalled: right.filter(|bead| bead.is_paired()).count(),
        }
    }

    /// Scores the links of the first pairs, as many as the gold standard has. Precision is against
    /// possible links and recall against sure ones. [`GoldLinks::check`] tells first whether the
    /// gold standard fits the text.
    ///
    /// # Errors
    /// If `found` has fewer pairs than `gold`.
    pub fn of_links(found: &WordAlignment, gold: &GoldLinks) -> Result<Self> {
        // Pairs beyond those of the gold standard are not scored.
        check_row_count(found.len().min(gold.rows.len()), gold.rows.len())?;
        let mut accuracy = Self::default();
        for (links, gold) in found.iter().zip(&gold.rows) {
            for wanted in gold {
                let is_found = Link::find(links, wanted.link.ends()).is_some();
                accuracy.right += usize::from(is_found);
                accuracy.wanted += usize::from(wanted.is_sure);
                accuracy.recalled += usize::from(wanted.is_sure && is_found);
            }
            accuracy.proposed += links.len();
        }
        Ok(accuracy)
    }

    /// `right / proposed`, or zero.
    pub fn precision(&self) -> f64 {
        ratio(self.right as f64, self.proposed as f64)
    }

    /// `recalled / wanted`, or zero.
    pub fn recall(&self) -> f64 {
        ratio(self.recalled as f64, self.wanted as f64)
    }

    /// The harmonic mean of precision and recall, or zero.
    pub fn f1(&self) -> f64 {
        ratio(
            2.0 * self.precision() * self.recall(),
            self.precision() + self.recall(),
        )
    }

    /// Och and Ney's (2003) alignment error rate, `1 − (right + recalled) / (proposed + wanted)`,
    /// which is zero if nothing is proposed or wanted.
    pub fn error_rate(&self) -> f64 {
        let all = (self.proposed + self.wanted) as f64;
        ratio(all - (self.right + self.recalled) as f64, all)
    }
}

impl std::fmt::Display for Accuracy {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let (precision, recall, errors) = (self.precision(), self.recall(), self.error_rate());
        write!(
            f,
            "precision {precision:.3}, recall {recall:.3}, error rate {errors:.4}"
        )
    }
}

impl std::ops::Add for Accuracy {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            proposed: self.proposed + other.proposed,
            right: self.right + other.right,
            wanted: self.wanted + other.wanted,
            recalled: self.recalled + other.recalled,
        }
    }
}

fn ratio(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { part / whole } else { 0.0 }
}

/// Reference links: a line for each pair, with `i-j` for a sure link and `i?j` or `ipj` for a
/// possible one.
///
/// ```
/// use lexometry_alignment::{Accuracy, GoldLinks, WordAlignment};
/// use lexometry_corpus_index::Source;
///
/// let gold = GoldLinks::read(Source::reader("gold", &b"0-0 1-1 2?1"[..]))?;
/// let found = WordAlignment::from_links([[(0, 0), (2, 1)]]);
/// assert_eq!(Accuracy::of_links(&found, &gold)?.error_rate(), 0.25);
/// # Ok::<(), lexometry_alignment::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct GoldLinks {
    file: String,
    rows: Vec<Vec<MarkedLink>>,
}

impl GoldLinks {
    /// Reads a path or a [`Source`].
    ///
    /// # Errors
    /// If it cannot be read, or holds something other than links.
    pub fn read<'a>(source: impl Into<Source<'a>>) -> Result<Self> {
        let source = source.into();
        let (file, mut rows) = (source.name(), Vec::new());
        read_pharaoh(source, |links| rows.push(links))?;
        Ok(Self { file, rows })
    }

    /// Checks that these can be the links of the first pairs of a bitext.
    ///
    /// # Errors
    /// Names the first line that has no pair, or a link past the end of its pair.
    pub fn check(&self, bitext: &Bitext) -> Result<()> {
        for (row, links) in self.rows.iter().enumerate() {
            let refuse = |problem| {
                Err(Error::parameter(problem)
                    .in_file(&self.file)
                    .on_line(row + 1))
            };
            if row >= bitext.len() {
                return refuse(format!("the bitext has only {} pairs", bitext.len()));
            }
            let (source, target) = bitext.pair(row);
            let (sources, targets) = (source.len(), target.len());
            let is_outside =
                |link: &Link| link.source as usize >= sources || link.target as usize >= targets;
            if let Some(link) = links.iter().map(|it| it.link).find(is_outside) {
                return refuse(format!(
                    "this pair has {sources} and {targets} words, so it cannot have the link \
                     {link}; links count from 0, in the bitext's own tokens"
                ));
            }
        }
        Ok(())
    }
}
