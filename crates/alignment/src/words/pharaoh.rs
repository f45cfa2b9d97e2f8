//! The Pharaoh format: a line of `i-j` links for each pair.

use std::io::{self, Write};

use lexometry_base::{Rows, Source};
use rayon::prelude::*;

use super::{Link, WordAlignment};
use crate::Result;

/// Lines that one thread formats at a time, and lines that are held before they are written.
const LINES_A_TASK: usize = 1 << 10;
const LINES_A_BATCH: usize = 1 << 15;

/// A link as a gold standard has it: `i-j` is sure, and `i?j` or `ipj` only possible.
#[derive(Debug, Clone)]
pub(crate) struct MarkedLink {
    pub(crate) link: Link,
    pub(crate) is_sure: bool,
}

impl MarkedLink {
    fn parse(item: &str) -> Option<Self> {
        let (ends, probability) = item.split_once(':').unwrap_or((item, "1"));
        let (source, target) = ends.split_once(['-', '?', 'p'])?;
        let link = Link {
            source: source.parse().ok()?,
            target: target.parse().ok()?,
            probability: probability.parse().ok()?,
        };
        let is_sure = ends.contains('-');
        (0.0..=1.0)
            .contains(&link.probability)
            .then_some(Self { link, is_sure })
    }
}

/// Passes each line's links to `row`, in order and each once.
pub(crate) fn read_pharaoh(source: Source, mut row: impl FnMut(Vec<MarkedLink>)) -> Result<()> {
    let text = source.decode(Default::default())?;
    for (number, line) in text.lines() {
        let mut links = Vec::new();
        for item in line.split_whitespace() {
            let problem = || text.error(number, format!("`{item}` is not a link such as 3-4"));
            links.push(MarkedLink::parse(item).ok_or_else(problem)?);
        }
        links.sort_by_key(|marked| (marked.link.ends(), !marked.is_sure));
        links.dedup_by_key(|marked| marked.link.ends());
        row(links);
    }
    Ok(())
}

impl WordAlignment {
    /// Reads a line of `i-j` or `i-j:probability` links for each pair, from a path or a [`Source`].
    ///
    /// # Errors
    /// If it cannot be read, or holds something other than links.
    pub fn read<'a>(source: impl Into<Source<'a>>) -> Result<Self> {
        let mut rows = Rows::default();
        read_pharaoh(source.into(), |links| {
            rows.push(links.iter().map(|marked| marked.link))
        })?;
        Ok(Self(rows))
    }

    /// Writes a line of `i-j` links for each pair.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write_pharaoh(&self, out: impl Write) -> Result<()> {
        self.write_lines(out, |line, link| write!(line, "{link}"))
    }

    /// Writes a line of `i-j:probability` links for each pair.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write_probabilities(&self, out: impl Write) -> Result<()> {
        self.write_lines(out, |line, link| {
            write!(line, "{link}:{:.3}", link.probability)
        })
    }

    fn write_lines(
        &self,
        mut out: impl Write,
        write_link: impl Fn(&mut Vec<u8>, &Link) -> io::Result<()> + Sync,
    ) -> Result<()> {
        let format = |rows: &[&[Link]]| {
            let mut text = Vec::new();
            for links in rows {
                for (at, link) in links.iter().enumerate() {
                    if at > 0 {
                        text.push(b' ');
                    }
                    write_link(&mut text, link)?;
                }
                text.push(b'\n');
            }
            Ok(text)
        };
        for batch in self.iter().collect::<Vec<_>>().chunks(LINES_A_BATCH) {
            let texts: io::Result<Vec<_>> = batch.par_chunks(LINES_A_TASK).map(format).collect();
            for text in texts? {
                out.write_all(&text)?;
            }
        }
        Ok(out.flush()?)
    }
}
