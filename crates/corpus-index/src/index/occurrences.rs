//! Everything about one phrase: where it stands, and what stands beside it.

use std::{borrow::Cow, fmt};

use crate::{DocumentCounter, Position, Span, View, WordId};

/// The occurrences of one phrase, from [`Index::phrase`](crate::Index::phrase) or
/// [`Repeats`](crate::Repeats).
///
/// ```
/// # use lexometry_corpus_index::Corpus;
/// let view = Corpus::from_documents([("one", "red fox, red hen"), ("two", "a red fox")])?.view();
/// let red = view.index().phrase(["red"]);
/// assert_eq!((red.frequency(), red.document_frequency()), (3, 2));
/// assert_eq!(red.left_neighbours().edges, 1);
/// # Ok::<(), lexometry_corpus_index::Error>(())
/// ```
#[derive(Clone)]
pub struct Occurrences<'a> {
    pub(super) view: &'a View,
    pub(super) positions: Cow<'a, [Position]>,
    /// Parallel to `positions`, unless the phrase is longer than the index is deep.
    pub(super) lcp: &'a [u8],
    pub(super) len: usize,
    pub(super) rank: usize,
}

/// The tokens on one side of a phrase.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NeighbourCounts {
    /// Each neighbour and its count, in the order of their ids.
    pub words: Vec<(WordId, u32)>,
    /// How many occurrences have no neighbour, because their segment ends on that side.
    pub edges: u32,
}

impl NeighbourCounts {
    /// Tallies the neighbour, or the lack of one, of each occurrence.
    pub fn tally(neighbours: impl IntoIterator<Item = Option<WordId>>) -> Self {
        let mut edges = 0;
        let count_edge = |neighbour: &Option<WordId>| edges += u32::from(neighbour.is_none());
        let mut ids: Vec<_> = neighbours
            .into_iter()
            .inspect(count_edge)
            .flatten()
            .collect();
        ids.sort_unstable();
        Self {
            words: ids
                .chunk_by(|a, b| a == b)
                .map(|run| (run[0], run.len() as u32))
                .collect(),
            edges,
        }
    }
}

impl<'a> Occurrences<'a> {
    /// How often the phrase occurs. Occurrences may overlap.
    #[inline]
    pub fn frequency(&self) -> usize {
        self.positions.len()
    }

    /// The phrase's length in tokens.
    #[inline]
    pub fn phrase_len(&self) -> usize {
        self.len
    }

    /// Where each occurrence begins, in the order of what follows it.
    #[inline]
    pub fn positions(&self) -> &[Position] {
        &self.positions
    }

    /// The same as [`positions`](Self::positions), for as long as the view lives.
    pub fn into_positions(self) -> Cow<'a, [Position]> {
        self.positions
    }

    /// Where [`positions`](Self::positions) begin in [`Index::suffixes`](crate::Index::suffixes),
    /// for a phrase of up to [`MAX_DEPTH`](super::MAX_DEPTH) tokens.
    #[inline]
    pub fn rank(&self) -> usize {
        self.rank
    }

    /// The occurrences in corpus order.
    pub fn spans(&self) -> Vec<Span> {
        let mut starts = self.positions.to_vec();
        starts.sort_unstable();
        starts
            .into_iter()
            .map(|start| Span::at(start, self.len))
            .collect()
    }

    /// One occurrence, from which to read the phrase; an empty span if there is none.
    #[inline]
    pub fn example(&self) -> Span {
        self.positions
            .first()
            .map_or_else(Span::default, |&start| Span::at(start, self.len))
    }

    /// The number of documents that hold the phrase. For many phrases, keep one
    /// [`DocumentCounter`].
    pub fn document_frequency(&self) -> usize {
        DocumentCounter::new(self.view.corpus()).count(&self.positions)
    }

    /// The tokens just before the phrase.
    pub fn left_neighbours(&self) -> NeighbourCounts {
        let stream = self.view.stream();
        NeighbourCounts::tally(
            stream
                .visit(&self.positions, |&start| start)
                .map(|&start| stream.before(start).next()),
        )
    }

    /// The tokens just after the phrase. Equal ones are adjacent in the index, so each is read only
    /// once.
    pub fn right_neighbours(&self) -> NeighbourCounts {
        let stream = self.view.stream();
        let next = |start: Position| stream.after(start + (self.len as u32 - 1)).next();
        if self.len >= super::MAX_DEPTH {
            return NeighbourCounts::tally(self.positions.iter().map(|&start| next(start)));
        }
        let (mut neighbours, mut rank) = (NeighbourCounts::default(), 0);
        for run in self
            .lcp
            .chunk_by(|_, &shared| usize::from(shared) > self.len)
        {
            match next(self.positions[rank]) {
                Some(id) => neighbours.words.push((id, run.len() as u32)),
                None => neighbours.edges += run.len() as u32,
            }
            rank += run.len();
        }
        neighbours
    }
}

impl fmt::Debug for Occurrences<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let phrase = self.view.phrase(self.example());
        f.debug_struct("Occurrences")
            .field("phrase", &phrase)
            .field("frequency", &self.frequency())
            .finish()
    }
}
