//! Metadata on ranges of segments.

use std::{fmt, ops::Range};

use lexometry_base::array::Array;

use crate::{
    SegmentId,
    strings::{Strings, range_of},
};

/// The value id of segments that have no value.
pub(crate) const NO_VALUE: u32 = u32::MAX;

/// A named property of segments, such as their genre or speaker.
///
/// ```
/// # use lexometry_corpus_index::{CorpusBuilder, SegmentId};
/// let mut builder = CorpusBuilder::new();
/// builder.set_attribute("genre", "news").push_text("Rain is expected.");
/// let corpus = builder.finish()?;
/// assert_eq!(corpus.attribute("genre")?.value(SegmentId(0)), Some("news"));
/// # Ok::<(), lexometry_corpus_index::Error>(())
/// ```
#[derive(Clone)]
pub struct Attribute {
    pub(crate) name: String,
    /// The first segment of each run of one value, and the number of segments.
    pub(crate) starts: Array<u32>,
    pub(crate) runs: Array<u32>,
    pub(crate) values: Strings,
}

impl Attribute {
    /// The attribute's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The value on a segment, if it has one.
    pub fn value(&self, segment: SegmentId) -> Option<&str> {
        self.value_of_run(range_of(&self.starts, segment.0))
    }

    /// The distinct values, in order of first appearance.
    pub fn values(&self) -> impl ExactSizeIterator<Item = &str> {
        self.values.iter()
    }

    /// Each run of segments that share a value, in order.
    pub fn runs(&self) -> impl Iterator<Item = (Range<SegmentId>, &str)> {
        let runs = self.starts.windows(2).enumerate();
        runs.filter_map(|(run, ends)| {
            Some((
                SegmentId(ends[0])..SegmentId(ends[1]),
                self.value_of_run(run)?,
            ))
        })
    }

    fn value_of_run(&self, run: usize) -> Option<&str> {
        self.runs
            .get(run)
            .filter(|&&id| id != NO_VALUE)
            .map(|&id| self.values.get(id as usize))
    }
}

impl fmt::Debug for Attribute {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Attribute")
            .field("name", &self.name)
            .field("values", &self.values.len())
            .finish()
    }
}
