//! One match of a query.

use lexometry_base::check;
use lexometry_corpus_index::{Collection, Span};

use crate::{Concordance, Error, Result};

/// One match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hit {
    /// Its tokens, in its shard.
    pub span: Span,
    /// Its distance from a fuzzy query; zero for other queries.
    pub distance: u32,
    /// Where its concordance keeps its captures.
    pub(crate) row: u32,
    pub(crate) shard: u32,
}

impl Hit {
    /// The number of the shard that it lies in. A corpus has only shard 0.
    #[inline]
    pub fn shard(self) -> usize {
        self.shard as usize
    }

    #[inline]
    pub(crate) fn exact(span: Span) -> Self {
        Self {
            span,
            distance: 0,
            row: 0,
            shard: 0,
        }
    }
}

/// Places to count at: a `&Concordance`, or any [`Span`]s of a single corpus.
pub trait Hits {
    /// Those in each shard of the text that they were found in.
    ///
    /// # Errors
    /// If it has several shards, and they do not say in which they lie.
    fn by_shard(self, text: &Collection) -> Result<Vec<Vec<Span>>>;
}

impl<I: IntoIterator<Item = Span>> Hits for I {
    fn by_shard(self, text: &Collection) -> Result<Vec<Vec<Span>>> {
        match text.shards() {
            [_] => Ok(vec![self.into_iter().collect()]),
            _ => Err(Error::parameter(
                "spans do not say in which shard of a collection they lie; pass the concordance \
                 itself, as in `&hits`",
            )),
        }
    }
}

impl Hits for &Concordance {
    fn by_shard(self, text: &Collection) -> Result<Vec<Vec<Span>>> {
        check::size("shards", text.shards().len(), self.text().shards().len())?;
        let mut spans = vec![Vec::new(); text.shards().len()];
        for same in self.hits().chunk_by(|a, b| a.shard == b.shard) {
            spans[same[0].shard()].extend(same.iter().map(|hit| hit.span));
        }
        Ok(spans)
    }
}
