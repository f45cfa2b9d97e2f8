//! Statistics in three steps: count on each shard, merge the counts, and score the total.

mod counts;
mod phrases;

use std::{fmt, ops::Range};

pub use counts::{Counts, Phrase};
use lexometry_base::envelope;
use serde::{Deserialize, Serialize};

use crate::{Collection, Result};

/// Something that is worked out from counts which can be made on each shard apart, by any thread,
/// process or machine.
///
/// [`score`](Self::score) asks for totals as often as it needs. Whoever provides them calls
/// [`count_shard`](Self::count_shard) on every shard, and [merges](Counts::merge) the answers.
///
/// ```
/// # use lexometry_corpus_index::*;
/// struct Types;
///
/// impl Statistic for Types {
///     type Output = usize;
///
///     fn count_shard(&self, text: &Collection, shard: usize, request: &Request) -> Result<Counts> {
///         request.answer(text, shard)
///     }
///
///     fn score(&self, totals: &mut Totals) -> Result<usize> {
///         Ok(totals.words()?.len())
///     }
/// }
///
/// assert_eq!(Types.run(&Corpus::from_segments(["to be or not to be"])?.into())?, 4);
/// # Ok::<(), Error>(())
/// ```
pub trait Statistic: Sync {
    /// The result.
    type Output;

    /// One shard's answer to a request of [`score`](Self::score). It changes nothing, so it may be
    /// asked for twice.
    fn count_shard(&self, text: &Collection, shard: usize, request: &Request) -> Result<Counts>;

    /// The result, from totals over all the shards.
    fn score(&self, totals: &mut Totals) -> Result<Self::Output>;

    /// All three steps, on the threads of this process.
    fn run(&self, text: &Collection) -> Result<Self::Output> {
        self.score(&mut Totals::here(text, |shard, request| {
            self.count_shard(text, shard, request)
        }))
    }
}

/// What a [`Statistic`] wants to know from each shard.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Request {
    step: String,
    phrases: Counts,
}

impl Request {
    /// The name of what is to be counted.
    pub fn step(&self) -> &str {
        &self.step
    }

    /// The phrases for which it is to be counted, in order.
    pub fn phrases(&self) -> &Counts {
        &self.phrases
    }

    /// The bytes in which it goes to another process of the same release.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        envelope::to_bytes(self)
    }

    /// What [`to_bytes`](Self::to_bytes) was called on.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        envelope::from_bytes(bytes)
    }
}

type Gather<'a> = dyn FnMut(&Request) -> Result<Counts> + 'a;

/// Gives a [`Statistic`] the sum of all shards' answers to each of its requests.
pub struct Totals<'a> {
    text: &'a Collection,
    gather: Box<Gather<'a>>,
}

impl<'a> Totals<'a> {
    /// Totals that `gather` gets from anywhere, by [`Statistic::count_shard`] on every shard and
    /// [`Counts::merge`].
    pub fn new(text: &'a Collection, gather: impl FnMut(&Request) -> Result<Counts> + 'a) -> Self {
        let gather = Box::new(gather);
        Self { text, gather }
    }

    /// Totals of what `count` gives for each shard, on the threads of this process.
    pub fn here(
        text: &'a Collection,
        count: impl Fn(usize, &Request) -> Result<Counts> + Sync + 'a,
    ) -> Self {
        Self::new(text, move |request| {
            sum(0..text.shards().len(), &|shard| count(shard, request))
        })
    }

    /// What is being counted.
    pub fn text(&self) -> &'a Collection {
        self.text
    }

    /// The sorted total of one step, which has rows of this width, for some sorted phrases.
    pub fn ask(&mut self, step: &str, phrases: &Counts, width: usize) -> Result<Counts> {
        let (step, phrases) = (step.into(), phrases.clone());
        let total = (self.gather)(&Request { step, phrases })?;
        total.check_width(width)?;
        Ok(total.sorted())
    }

    /// Like [`ask`](Self::ask), as `N` counts for each phrase in turn. Those of a phrase with no
    /// row are zero.
    pub fn ask_each<const N: usize>(
        &mut self,
        step: &str,
        phrases: &Counts,
    ) -> Result<Vec<[u64; N]>> {
        let total = self.ask(step, phrases, N)?;
        let counts = |mut rows: Range<usize>| match rows.next() {
            Some(row) => std::array::from_fn(|column| total.row(row)[column]),
            None => [0; N],
        };
        Ok(total.along(phrases).map(counts).collect())
    }
}

impl fmt::Debug for Totals<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Totals").field(self.text).finish()
    }
}

/// Merging in a tree holds few tables at once, and copies each row a logarithmic number of times.
fn sum(shards: Range<usize>, count: &(dyn Fn(usize) -> Result<Counts> + Sync)) -> Result<Counts> {
    if shards.len() == 1 {
        return count(shards.start);
    }
    let middle = shards.start.midpoint(shards.end);
    let (first, second) = rayon::join(
        || sum(shards.start..middle, count),
        || sum(middle..shards.end, count),
    );
    first?.merge(second?)
}
