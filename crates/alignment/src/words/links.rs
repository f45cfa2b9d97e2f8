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

    /// These links of a bitext in `units`, as links of the `words` that its tokens were
    /// [merged](lexometry_corpus_index::Corpus::merge_tokens) from. Each word of a unit gets all
    /// the unit's links.
    ///
    /// ```
    /// # use lexometry_alignment::WordAlignment;
    /// # use lexometry_corpus_index::{Bitext, Position, Span};
    /// let words = Bitext::from_pairs([("a last name", "ett efternamn")])?;
    /// let merged = words.source().corpus().merge_tokens([Span::at(Position(1), 2)])?;
    /// let units = Bitext::new(merged, words.target())?;
    /// let links = WordAlignment::from_links([[(1, 1)]]).spread(&units, &words)?;
    /// assert_eq!(links, WordAlignment::from_links([[(1, 1), (2, 1)]]));
    /// # Ok::<(), lexometry_alignment::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the links are not of `units`, or that is not made of `words`.
    pub fn spread(&self, units: &Bitext, words: &Bitext) -> Result<Self> {
        self.check(units)?;
        check_row_count(self.len(), words.len())?;
        let spread_row = |(row, links): (usize, &[Link])| {
            let [sources, targets] = [0, 1].map(|side| unit_starts([units, words], row, side));
            let (sources, targets) = (sources?, targets?);
            let inside =
                |starts: &[u32], unit: u32| starts[unit as usize]..starts[unit as usize + 1];
            let mut spread = Vec::new();
            for link in links {
                for source in inside(&sources, link.source) {
                    let to = |target| Link {
                        source,
                        target,
                        ..*link
                    };
                    spread.extend(inside(&targets, link.target).map(to));
                }
            }
            Ok(spread)
        };
        self.iter().enumerate().map(spread_row).collect()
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

/// The word at which each unit of one side of a pair begins, and then the number of words. Both
/// spell the same characters, spaces aside.
fn unit_starts(bitexts: [&Bitext; 2], row: usize, side: usize) -> Result<Vec<u32>> {
    let [units, mut words] = bitexts.map(|bitext| {
        let corpus = bitext.sides()[side].corpus();
        let tokens = <[_; 2]>::from(bitext.pair(row))[side].positions();
        tokens.map(|at| corpus.word(at).bytes().filter(|&byte| byte != b' ').count())
    });
    let (mut starts, mut taken) = (vec![0], 0);
    for mut bytes in units {
        loop {
            let rest = words.next().and_then(|len| bytes.checked_sub(len));
            let problem = || format!("the units of pair {} are not made of its words", row + 1);
            (bytes, taken) = (rest.ok_or_else(|| Error::parameter(problem()))?, taken + 1);
            if bytes == 0 {
                break;
            }
        }
        starts.push(taken);
    }
    Ok(starts)
}

/// Refuses links that belong to another number of pairs than a bitext or a gold standard has.
pub(crate) fn check_row_count(found: usize, expected: usize) -> Result<()> {
    if found == expected {
        return Ok(());
    }
    let problem = format!("there are links for {found} pairs, but {expected} are needed");
    Err(Error::parameter(problem))
}
