//! From positions to documents, quickly enough to do it for every n-gram.

use crate::{Corpus, DocumentId, Position, strings::range_of};

const BLOCK_BITS: u32 = 8;

/// Narrows the search for a position's document to those that begin in its block of tokens.
#[derive(Clone, Debug)]
pub(crate) struct DocumentFinder {
    /// The first token of each document.
    starts: Vec<u32>,
    /// The document of each block's first token.
    blocks: Vec<u32>,
}

impl DocumentFinder {
    pub fn new(starts: Vec<u32>, tokens: usize) -> Self {
        let firsts = (0..(tokens >> BLOCK_BITS) + 2)
            .map(|block| u32::try_from(block << BLOCK_BITS).unwrap_or(u32::MAX));
        Self {
            blocks: firsts
                .map(|first| range_of(&starts, first) as u32)
                .collect(),
            starts,
        }
    }

    #[inline]
    pub fn find(&self, position: Position) -> DocumentId {
        let block = position.index() >> BLOCK_BITS;
        let (first, last) = (self.blocks[block], self.blocks[block + 1]);
        if first == last {
            return DocumentId(first);
        }
        DocumentId(
            first + range_of(&self.starts[first as usize..=last as usize], position.0) as u32,
        )
    }
}

/// Counts the distinct documents among positions, again and again, in time linear in the positions.
///
/// ```
/// # use lexometry_corpus_index::{Corpus, DocumentCounter, Position};
/// let corpus = Corpus::from_documents([("one", "a b"), ("two", "a")])?;
/// assert_eq!(DocumentCounter::new(&corpus).count(&[Position(0), Position(1), Position(2)]), 2);
/// # Ok::<(), lexometry_corpus_index::Error>(())
/// ```
#[derive(Debug)]
pub struct DocumentCounter<'a> {
    finder: &'a DocumentFinder,
    /// For each document, the last count that met it.
    seen_in: Vec<u64>,
    counts: u64,
}

impl<'a> DocumentCounter<'a> {
    /// A counter for positions in `corpus`.
    pub fn new(corpus: &'a Corpus) -> Self {
        Self {
            finder: corpus.document_finder(),
            seen_in: vec![0; corpus.document_count() + 1],
            counts: 0,
        }
    }

    /// The number of documents that hold one of `positions`.
    #[inline]
    pub fn count(&mut self, positions: &[Position]) -> usize {
        self.counts += 1;
        let mut documents = 0;
        for &position in positions {
            let seen_in = &mut self.seen_in[self.finder.find(position).index()];
            documents += usize::from(std::mem::replace(seen_in, self.counts) != self.counts);
        }
        documents
    }

    /// Whether the last count met a document.
    pub(crate) fn has_met(&self, id: DocumentId) -> bool {
        self.seen_in[id.index()] == self.counts
    }
}
