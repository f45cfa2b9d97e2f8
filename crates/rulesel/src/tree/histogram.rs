//! The targets of a node's rows, summed by the codes that the rows have in one column.

use lexometry_base::Rows;

use super::impurity::{Measure, Sample, Sides};

/// With more than two classes, categories are ordered by each of this many of the commonest.
pub(super) const MAX_ORDERS: usize = 4;
/// With more classes in a node, most codes lack most of them, and a sum for each is mostly waste.
const MAX_DENSE_SLOTS: usize = 64;

/// It keeps its working memory from node to node.
#[derive(Default)]
pub(super) struct Histogram {
    pub present: Vec<Present>,
    /// One more than each code's place in `present`, or 0.
    places: Vec<u32>,
    /// The place in `present` of each of the node's rows.
    row_places: Vec<u32>,
    /// For each code in `present`, its sum in each of the first `width` slots.
    sums: Vec<f64>,
    width: usize,
    /// If those are not all the slots: for each code, the slot of each of its rows.
    sparse: Option<Rows<u16>>,
}

/// A code that some rows of the node have.
#[derive(Clone, Copy)]
pub(super) struct Present {
    pub code: u32,
    pub rows: usize,
}

impl Histogram {
    /// For columns of at most so many codes.
    pub fn new(codes: usize) -> Self {
        Self {
            places: vec![0; codes],
            ..Self::default()
        }
    }

    /// Most of the time goes here. Fetching the codes, placing them and adding up are separate
    /// loops, so that the cache misses of the first overlap.
    pub fn count(&mut self, sample: &Sample, rows: &[u32], codes: &[u32]) {
        self.row_places.clear();
        self.row_places
            .extend(rows.iter().map(|&row| codes[row as usize]));
        self.place_codes();

        let is_sparse = sample.sums.len() > MAX_DENSE_SLOTS;
        self.width = if is_sparse {
            MAX_ORDERS
        } else {
            sample.sums.len()
        };
        self.sums.clear();
        self.sums.resize(self.present.len() * self.width, 0.0);
        self.sparse = None;
        if is_sparse {
            self.add_many_classes(&sample.classes);
        } else if sample.classes.is_empty() {
            self.add_numbers(sample, rows);
        } else {
            self.add_classes(&sample.classes);
        }
    }

    /// Each code, with its sums in the slots that it can be ordered by.
    pub fn iter(&self) -> impl Iterator<Item = (&[f64], Present)> {
        self.sums
            .chunks(self.width)
            .zip(self.present.iter().copied())
    }

    /// Moves the rows of the code at a place of `present` to the first side, and counts them.
    #[inline]
    pub fn cross<M: Measure>(&self, place: usize, sides: &mut Sides) -> usize {
        match &self.sparse {
            None => sides.move_sums::<M>(&self.sums[place * self.width..][..self.width]),
            Some(slots) => {
                for &slot in &slots[place] {
                    sides.move_row::<M>(slot.into(), 1.0);
                }
            }
        }
        self.present[place].rows
    }

    /// Lists the codes of `row_places` in `present`, and replaces each by its place there.
    fn place_codes(&mut self) {
        let places = &mut self.places[..];
        for old in self.present.drain(..) {
            places[old.code as usize] = 0;
        }
        for code in &mut self.row_places {
            let place = &mut places[*code as usize];
            if *place == 0 {
                self.present.push(Present {
                    code: *code,
                    rows: 0,
                });
                *place = self.present.len() as u32;
            }
            *code = *place - 1;
        }
    }

    fn add_numbers(&mut self, sample: &Sample, rows: &[u32]) {
        let sums = &mut self.sums[..];
        for (&place, &row) in self.row_places.iter().zip(rows) {
            let (_, amount) = sample.cells[row as usize];
            self.present[place as usize].rows += 1;
            sums[place as usize] += amount;
        }
    }

    fn add_classes(&mut self, slots: &[u16]) {
        let (sums, width) = (&mut self.sums[..], self.width);
        for (&place, &slot) in self.row_places.iter().zip(slots) {
            sums[place as usize * width + usize::from(slot)] += 1.0;
        }
        for (present, counts) in self.present.iter_mut().zip(sums.chunks(width)) {
            present.rows = counts.iter().sum::<f64>() as usize;
        }
    }

    fn add_many_classes(&mut self, slots: &[u16]) {
        let rows = self.row_places.iter().copied().zip(slots.iter().copied());
        for (place, slot) in rows.clone() {
            self.present[place as usize].rows += 1;
            if usize::from(slot) < self.width {
                self.sums[place as usize * self.width + usize::from(slot)] += 1.0;
            }
        }
        self.sparse = Some(Rows::grouped(self.present.len(), rows));
    }
}
