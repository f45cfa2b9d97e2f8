//! Many strings in two flat arrays, which can lie in a mapped file.

use lexometry_base::array::Array;

use crate::{Error, Result};

#[derive(Clone)]
pub(crate) struct Strings {
    pub bytes: Array<u8>,
    /// Where each string starts, and where the last one ends.
    pub starts: Array<u32>,
}

impl Strings {
    pub fn new<'a>(strings: impl IntoIterator<Item = &'a str>) -> Result<Self> {
        let too_large = |_| Error::limit("bytes of distinct words or names", u32::MAX);
        let (mut bytes, mut starts) = (Vec::new(), vec![0]);
        for string in strings {
            bytes.extend_from_slice(string.as_bytes());
            starts.push(u32::try_from(bytes.len()).map_err(too_large)?);
        }
        Ok(Self {
            bytes: bytes.into(),
            starts: starts.into(),
        })
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.starts.len().saturating_sub(1)
    }

    #[inline]
    pub fn raw(&self, index: usize) -> &[u8] {
        let starts = &*self.starts;
        &self.bytes[starts[index] as usize..starts[index + 1] as usize]
    }

    #[inline]
    pub fn get(&self, index: usize) -> &str {
        str::from_utf8(self.raw(index)).expect("strings are checked when they are built or opened")
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        (0..self.len()).map(|index| self.get(index))
    }

    pub fn is_valid(&self) -> bool {
        let on_boundaries = |text: &str| {
            self.starts
                .iter()
                .all(|&start| text.is_char_boundary(start as usize))
        };
        are_bounds(&self.starts, self.bytes.len())
            && str::from_utf8(&self.bytes).is_ok_and(on_boundaries)
    }
}

/// Whether `starts` divides `0..len` into consecutive ranges.
pub(crate) fn are_bounds(starts: &[u32], len: usize) -> bool {
    starts.first() == Some(&0)
        && starts.last().is_some_and(|&last| last as usize == len)
        && starts.is_sorted()
}

/// Which of the ranges that begin at `starts` holds `item`. Empty ranges hold nothing.
#[inline]
pub(crate) fn range_of(starts: &[u32], item: u32) -> usize {
    starts.partition_point(|&start| start <= item) - 1
}
