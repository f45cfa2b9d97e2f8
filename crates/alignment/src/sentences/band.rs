//! The part of the matrix that is searched. Cell `[i, j]` stands after `i` source sentences and
//! `j` target sentences.

use std::ops::Range;

use super::document::Document;

pub(super) type Cell = [usize; 2];

/// A range of columns in each row. Both its ends only ever move right, and each row overlaps the
/// next, so a path leads from the first cell to the last.
#[derive(Debug, Clone)]
pub(super) struct Band {
    rows: Vec<Range<usize>>,
    /// The number of each row's first cell, and then the number of cells.
    firsts: Vec<usize>,
}

impl Band {
    /// The least band that holds these rows.
    pub(super) fn new(mut rows: Vec<Range<usize>>) -> Self {
        for i in (1..rows.len()).rev() {
            rows[i - 1].start = rows[i - 1].start.min(rows[i].start);
        }
        for i in 1..rows.len() {
            rows[i - 1].end = rows[i - 1].end.max(rows[i].start + 1);
            rows[i].end = rows[i].end.max(rows[i - 1].end);
        }
        let mut firsts = vec![0];
        for (i, row) in rows.iter().enumerate() {
            firsts.push(firsts[i] + row.len());
        }
        Self { rows, firsts }
    }

    /// The band through ascending `points`, from the first cell to the last. Between two points it
    /// keeps within `radius` of where the lengths lead.
    pub(super) fn through(
        points: &[Cell],
        radius: usize,
        [source, target]: &[Document; 2],
    ) -> Self {
        const NO_COLUMNS: Range<usize> = Range {
            start: usize::MAX,
            end: 0,
        };
        // Half of the radius is spent on rows and half on columns.
        let reach = radius / 2;
        let mut rows = vec![NO_COLUMNS; source.len() + 1];
        for &[[top, left], [bottom, right]] in points.array_windows() {
            let pace = target.characters(left..right) / source.characters(top..bottom).max(1.0);
            let expected_column = |i: usize| {
                let ahead = (source.offsets[i] - source.offsets[top]) * f64::from(pace);
                let offset = target.offsets[left] + ahead;
                left + target.offsets[left..right].partition_point(|&other| other < offset)
            };
            for (i, row) in (top..).zip(&mut rows[top..=bottom]) {
                let first = expected_column(i.saturating_sub(reach).max(top)).saturating_sub(reach);
                let last = if i + reach < bottom {
                    expected_column(i + reach) + reach
                } else {
                    right
                };
                row.start = row.start.min(first.max(left));
                row.end = row.end.max(last.min(right) + 1);
            }
        }
        Self::new(rows)
    }

    /// The band with every cell within `margin` of it.
    pub(super) fn dilated(&self, margin: usize) -> Self {
        let [last_row, last_column] = self.last();
        let row = |i: usize| {
            let above = &self.rows[i.saturating_sub(margin)];
            let below = &self.rows[(i + margin).min(last_row)];
            above.start.saturating_sub(margin)..(below.end + margin).min(last_column + 1)
        };
        Self::new((0..=last_row).map(row).collect())
    }

    /// The cells of both bands, which must share a path.
    pub(super) fn intersection(&self, other: &Self) -> Self {
        Self::new(
            self.rows
                .iter()
                .zip(&other.rows)
                .map(|(a, b)| a.start.max(b.start)..a.end.min(b.end))
                .collect(),
        )
    }

    /// The band with `radius` more room around each of `cells` that is at its edge, if one is.
    pub(super) fn widened(&self, cells: &[Cell], radius: usize) -> Option<Self> {
        /// A cell is at the edge if the band ends within so many rows and columns of it.
        const NEAR: usize = 2;
        let [last_row, last_column] = self.last();
        let corners = |[i, j]: Cell, reach: usize| {
            [
                [i.saturating_sub(reach), (j + reach).min(last_column)],
                [(i + reach).min(last_row), j.saturating_sub(reach)],
            ]
        };
        let is_at_edge = |&&cell: &&Cell| {
            corners(cell, NEAR)
                .iter()
                .any(|&corner| self.index(corner).is_none())
        };
        let mut rows = None;
        for &cell in cells.iter().filter(is_at_edge) {
            let rows = rows.get_or_insert_with(|| self.rows.clone());
            let [[top, right], [bottom, left]] = corners(cell, radius);
            rows[top].end = rows[top].end.max(right + 1);
            rows[bottom].start = rows[bottom].start.min(left);
        }
        rows.map(Self::new)
    }

    /// The same cells, with source and target swapped.
    pub(super) fn transposed(&self) -> Self {
        let column = |j| {
            self.rows.partition_point(|row| row.end <= j)
                ..self.rows.partition_point(|row| row.start <= j)
        };
        Self::new((0..=self.last()[1]).map(column).collect())
    }

    pub(super) fn row(&self, i: usize) -> Range<usize> {
        self.rows[i].clone()
    }

    pub(super) fn last(&self) -> Cell {
        [self.rows.len() - 1, self.rows[self.rows.len() - 1].end - 1]
    }

    pub(super) fn cells(&self) -> usize {
        self.firsts[self.rows.len()]
    }

    /// The number of a cell, if the band has it.
    #[inline]
    pub(super) fn index(&self, [i, j]: Cell) -> Option<usize> {
        self.rows.get(i)?.contains(&j).then(|| self.number([i, j]))
    }

    /// The number of a cell that the band has.
    #[inline]
    pub(super) fn number(&self, [i, j]: Cell) -> usize {
        self.firsts[i] + j - self.rows[i].start
    }
}
