//! How often each word stands at each place of a window.

use lexometry_corpus_index::{View, WordId};

/// A row of counts for each word met so far.
#[derive(Clone, Debug)]
pub(crate) struct Counts {
    /// For each id, its row's number plus one.
    slots: Vec<u32>,
    pub words: Vec<WordId>,
    cells: Vec<u32>,

    width: usize,
    pub in_windows: u64,
}

impl Counts {
    pub fn new(view: &View, width: usize) -> Self {
        Self {
            slots: vec![0; view.vocabulary().len()],
            words: Vec::new(),
            cells: Vec::new(),
            width,
            in_windows: 0,
        }
    }

    /// The count inside hits, and those by position.
    pub fn row(&self, slot: usize) -> (u32, &[u32]) {
        let row = &self.cells[slot * self.width..][..self.width];
        (row[self.width - 1], &row[..self.width - 1])
    }

    #[inline(always)]
    fn row_start(&mut self, id: WordId) -> usize {
        let slot = &mut self.slots[id.index()];
        if *slot == 0 {
            self.words.push(id);
            self.cells.resize(self.cells.len() + self.width, 0);
            *slot = self.words.len() as u32;
        }
        (*slot as usize - 1) * self.width
    }

    /// Counts each word in its column, and empties the list.
    pub fn add(&mut self, noted: &mut Vec<(WordId, usize)>) {
        noted
            .iter_mut()
            .for_each(|(id, cell)| *cell += self.row_start(*id));
        noted.drain(..).for_each(|(_, cell)| self.cells[cell] += 1);
    }

    pub fn merge(mut self, other: Self) -> Self {
        self.in_windows += other.in_windows;
        for (&id, row) in other.words.iter().zip(other.cells.chunks(other.width)) {
            let start = self.row_start(id);
            self.cells[start..]
                .iter_mut()
                .zip(row)
                .for_each(|(sum, count)| *sum += count);
        }
        self
    }
}
