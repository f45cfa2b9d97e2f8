//! Counting links with no hashing and no branch.

use lexometry_corpus_index::{Case, View, WordId};

/// A cell for each wanted label with each wanted word. All the other labels share column 0, and all
/// the other words row 0.
pub(super) struct Grid {
    columns: Vec<u32>,
    /// The row of each of a view's words, and of each written form, which spares a token a look-up.
    rows: Vec<u32>,
    rows_by_spelling: Vec<u32>,
    width: usize,
    len: usize,
}

impl Grid {
    pub fn new(view: &View, labels: usize, wanted: impl Iterator<Item = (u32, WordId)>) -> Self {
        let (mut columns, mut rows) = (vec![0; labels], vec![0; view.vocabulary().len()]);
        let (mut width, mut height) = (1, 1);
        let number = |slot: &mut u32, count: &mut usize| {
            if *slot == 0 {
                (*slot, *count) = (*count as u32, *count + 1);
            }
        };
        for (label, word) in wanted {
            number(&mut columns[label as usize], &mut width);
            number(&mut rows[word.index()], &mut height);
        }
        let written = view.case(Case::Written);
        let row_of = |id| match view.is_folded() {
            true => rows[written.folded_id(id).index()],
            false => rows[id.index()],
        };
        let spellings = (0..written.vocabulary().len() as u32).map(WordId);
        let rows_by_spelling = spellings.map(row_of).collect();
        Self {
            columns,
            rows,
            rows_by_spelling,
            width,
            len: width * height,
        }
    }

    pub fn cell(&self, label: u32, word: WordId) -> usize {
        self.rows[word.index()] as usize * self.width + self.columns[label as usize] as usize
    }

    #[inline(always)]
    pub fn cell_of_spelling(&self, label: u32, written: WordId) -> usize {
        self.rows_by_spelling[written.index()] as usize * self.width
            + self.columns[label as usize] as usize
    }

    #[inline(always)]
    pub fn has_spelling(&self, label: u32, written: WordId) -> bool {
        self.rows_by_spelling[written.index()] != 0 && self.columns[label as usize] != 0
    }
}

/// A count for each cell of a grid. Cells are noted first and counted in a loop of their own, since
/// a store to an address that took several loads to find holds up the loads after it.
pub(super) struct Cells {
    counts: Vec<u32>,
    noted: Vec<usize>,
}

impl Cells {
    pub fn new(grid: &Grid) -> Self {
        Self {
            counts: vec![0; grid.len],
            noted: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn add(&mut self, cells: [usize; 2]) {
        const AT_ONCE: usize = 1 << 9;
        self.noted.extend_from_slice(&cells);
        if self.noted.len() >= AT_ONCE {
            self.count_noted();
        }
    }

    fn count_noted(&mut self) {
        let counts = &mut self.counts[..];
        self.noted.drain(..).for_each(|cell| counts[cell] += 1);
    }

    pub fn into_counts(mut self) -> Vec<u32> {
        self.count_noted();
        self.counts
    }
}
