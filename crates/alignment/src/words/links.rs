//! Links between words.

use lexometry_base::Rows;
use lexometry_corpus_index::Bitext;
use serde::{Deserialize, Serialize};

use super::Symmetrization;
use crate::{Error, Result};

/// A source word and a target word of one pair that translate each other.
///
/// ```
/// let link = lexometry_alignment::Link { source: 0, target: 2, probability: 0.9 };
/// assert_eq!(link.to_string(), "0-2");
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Link {
    /// The source word's place in its segment, from zero.
    pub source: u32,
    /// The target word's place in its segment.
    pub target: u32,
    /// The mean of the link's posterior probabilities in the two directions; 1 if not known.
    pub probability: f32,
}

impl Link {
    pub(crate) fn ends(&self) -> [u32; 2] {
        [self.source, self.target]
    }

    /// The link between two words, among links that are in order.
    pub(crate) fn find(links: &[Self], ends: [u32; 2]) -> Option<&Self> {
        let at = links.binary_search_by_key(&ends, Self::ends).ok()?;
        Some(&links[at])
    }
}

impl std::fmt::Display for Link {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}-{}", self.source, self.target)
    }
}

/// The links of each pair of a bitext, ordered by source word and then target word.
///
/// ```
/// use lexometry_alignment::WordAlignment;
///
/// let alignment = WordAlignment::from_links([vec![(1, 0), (0, 1)], vec![]]);
/// let mut pharaoh = Vec::new();
/// alignment.write_pharaoh(&mut pharaoh)?;
/// assert_eq!(pharaoh, b"0-1 1-0\n\n");
/// # Ok::<(), lexometry_alignment::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(from = "Vec<Vec<Link>>")]
pub struct WordAlignment(pub(crate) Rows<Link>);

impl WordAlignment {
    /// Takes the `(source, target)` links of each pair.
    pub fn from_links(
        pairs: impl IntoIterator<Item = impl IntoIterator<Item = (u32, u32)>>,
    ) -> Self {
        let link = |(source, target)| Link {
            source,
            target,
            probability: 1.0,
        };
        pairs
            .into_iter()
            .map(|links| links.into_iter().map(link).collect())
            .collect()
    }

    /// The number of pairs.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there is no pair.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The links of one pair.
    ///
    /// # Panics
    /// If there is no such pair.
    pub fn links(&self, row: usize) -> &[Link] {
        &self.0[row]
    }

    /// The links of each pair.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[Link]> + Clone {
        self.0.iter()
    }

    /// Joins these links with those of the reverse direction. Both give the source word first.
    ///
    /// # Errors
    /// If they are for different numbers of pairs.
    pub fn symmetrize(&self, reverse: &Self, how: Symmetrization) -> Result<Self> {
        check_row_count(reverse.len(), self.len())?;
        Ok(self
            .iter()
            .zip(reverse.iter())
            .map(|(forward, reverse)| how.join(forward, reverse))
            .collect())
    }

    /// Checks that these can be the links of a bitext.
    ///
    /// # Errors
    /// If the numbers of pairs differ, or a link points past the end of its pair.
    pub fn check(&self, bitext: &Bitext) -> Result<()> {
        check_row_count(self.len(), bitext.len())?;
        for (number, (links, (source, target))) in (1..).zip(self.iter().zip(bitext.pairs())) {
            let (sources, targets) = (source.len(), target.len());
            let is_outside =
                |link: &&Link| link.source as usize >= sources || link.target as usize >= targets;
            if let Some(link) = links.iter().find(is_outside) {
                let problem = format!(
                    "pair {number} has {sources} and {targets} words, so it cannot have the link \
                     {link}; were the links made with another tokeniser?"
                );
                return Err(Error::parameter(problem));
            }
        }
        Ok(())
    }
}

/// As a list of links for each pair.
impl Serialize for WordAlignment {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl From<Vec<Vec<Link>>> for WordAlignment {
    fn from(pairs: Vec<Vec<Link>>) -> Self {
        pairs.into_iter().collect()
    }
}

impl FromIterator<Vec<Link>> for WordAlignment {
    fn from_iter<I: IntoIterator<Item = Vec<Link>>>(pairs: I) -> Self {
        let ordered = pairs.into_iter().map(|mut links| {
            links.sort_by_key(Link::ends);
            links.dedup_by_key(|link| link.ends());
            links
        });
        Self(ordered.collect())
    }
}

/// Refuses links that belong to another number of pairs than a bitext or a gold standard has.
pub(crate) fn check_row_count(found: usize, expected: usize) -> Result<()> {
    if found == expected {
        return Ok(());
    }
    let problem = format!("there are links for {found} pairs, but {expected} are needed");
    Err(Error::parameter(problem))
}
