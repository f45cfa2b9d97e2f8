//! Links between words, and their Pharaoh format.

use std::io::Write;

use lexometry_corpus_index::{Bitext, Source};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Symmetrization;
use crate::rows::Rows;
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
#[derive(Debug, Clone, Default, PartialEq)]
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

    /// Reads a line of `i-j` or `i-j:probability` links for each pair, from a path or a [`Source`].
    ///
    /// # Errors
    /// If it cannot be read, or holds something other than links.
    pub fn read<'a>(source: impl Into<Source<'a>>) -> Result<Self> {
        let mut rows = Rows::default();
        read_pharaoh(source.into(), |links| {
            rows.push(links.iter().map(|&(link, _)| link))
        })?;
        Ok(Self(rows))
    }

    /// Writes a line of `i-j` links for each pair.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write_pharaoh(&self, out: impl Write) -> Result<()> {
        self.write(out, |line, link| write!(line, "{link}"))
    }

    /// Writes a line of `i-j:probability` links for each pair.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write_probabilities(&self, out: impl Write) -> Result<()> {
        self.write(out, |line, link| {
            write!(line, "{link}:{:.3}", link.probability)
        })
    }

    fn write(
        &self,
        mut out: impl Write,
        write: impl Fn(&mut Vec<u8>, &Link) -> std::io::Result<()> + Sync,
    ) -> Result<()> {
        let format = |rows: &[&[Link]]| {
            let mut text = Vec::new();
            for links in rows {
                for (at, link) in links.iter().enumerate() {
                    text.extend((at > 0).then_some(b' '));
                    write(&mut text, link)?;
                }
                text.push(b'\n');
            }
            Ok(text)
        };
        for batch in self.iter().collect::<Vec<_>>().chunks(1 << 15) {
            let texts: std::io::Result<Vec<_>> = batch.par_chunks(1 << 10).map(format).collect();
            texts?.iter().try_for_each(|text| out.write_all(text))?;
        }
        Ok(out.flush()?)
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
        if reverse.len() != self.len() {
            return Err(Error::RowCount {
                found: reverse.len(),
                expected: self.len(),
            });
        }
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
        if self.len() != bitext.len() {
            return Err(Error::RowCount {
                found: self.len(),
                expected: bitext.len(),
            });
        }
        for (row, (links, (source, target))) in self.iter().zip(bitext.pairs()).enumerate() {
            let lens = [source.len(), target.len()];
            if let Some(link) = links
                .iter()
                .find(|it| it.source as usize >= lens[0] || it.target as usize >= lens[1])
            {
                return Err(Error::LinkOutOfRange {
                    row,
                    link: link.ends(),
                    lens,
                });
            }
        }
        Ok(())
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

/// Passes each line's links to `row`, in order, each with whether it is marked as sure.
pub(crate) fn read_pharaoh(source: Source, mut row: impl FnMut(&[(Link, bool)])) -> Result<()> {
    let text = source.decode(Default::default())?;
    let parse = |item: &str| {
        let (ends, probability) = item.split_once(':').unwrap_or((item, "1"));
        let (source, target) = ends.split_once(['-', '?', 'p'])?;
        let probability = probability
            .parse()
            .ok()
            .filter(|it| (0.0..=1.0).contains(it))?;
        Some((
            Link {
                source: source.parse().ok()?,
                target: target.parse().ok()?,
                probability,
            },
            ends.contains('-'),
        ))
    };
    for (number, line) in text.lines() {
        let link = |item| {
            parse(item)
                .ok_or_else(|| text.error(number, format!("`{item}` is not a link such as 3-4")))
        };
        let mut links = line
            .split_whitespace()
            .map(link)
            .collect::<Result<Vec<_>, _>>()?;
        links.sort_by_key(|(link, sure)| (link.ends(), !sure));
        links.dedup_by_key(|(link, _)| link.ends());
        row(&links);
    }
    Ok(())
}
