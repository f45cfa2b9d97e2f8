//! Collocates as a result.

use lexometry_base::{Cell, Ranked, Tabular, row};
use lexometry_corpus_index::Window;
use serde::Serialize;

use crate::{Contingency, ranking::result_list};

/// A word near the hits.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Collocate<'a> {
    /// The word, on the view's layer, as it is usually written.
    pub word: &'a str,
    /// How often it stands in a window.
    pub frequency: usize,
    /// Its score.
    pub score: f64,
    /// The counts behind the score.
    pub table: Contingency,
    /// Its frequency at each place of the window, from the leftmost to the rightmost.
    pub by_position: &'a [u32],
}

/// The result of [`Collocates::of`](super::Collocates::of), best first.
#[derive(Clone, Debug)]
pub struct CollocateList {
    pub(super) window: Window,
    pub(super) rows: Ranked<Row>,
    /// Those of all rows, end to end.
    pub(super) by_position: Vec<u32>,
}

#[derive(Clone, Debug)]
pub(super) struct Row {
    pub(super) word: String,
    pub(super) score: f64,
    pub(super) table: Contingency,
}

impl CollocateList {
    /// The collocates, best first.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Collocate<'_>> {
        let by_position = self
            .by_position
            .chunks(self.window.left + self.window.right);
        self.rows
            .iter()
            .zip(by_position)
            .map(|(row, by_position)| Collocate {
                word: &row.word,
                frequency: row.table.pair() as usize,
                score: row.score,
                table: row.table,
                by_position,
            })
    }

    /// The same table with a column for each place of the window, such as `L2`, `L1` and `R1`.
    pub fn with_positions(&self) -> impl Tabular + '_ {
        let left = (1..=self.window.left)
            .rev()
            .map(|distance| format!("L{distance}"));
        let right = (1..=self.window.right).map(|distance| format!("R{distance}"));
        WithPositions {
            list: self,
            places: left.chain(right).collect(),
        }
    }
}

result_list!(CollocateList, Collocate<'a>);

/// The columns `collocate`, `frequency` and `score`.
impl Tabular for CollocateList {
    fn columns(&self) -> Vec<&str> {
        vec!["collocate", "frequency", "score"]
    }

    fn table_rows(&self) -> impl Iterator<Item = impl AsRef<[Cell<'_>]>> {
        self.iter().map(|it| row![it.word, it.frequency, it.score])
    }

    fn total_rows(&self) -> usize {
        self.total()
    }
}

/// Collocates with a column for each place of their window.
struct WithPositions<'a> {
    list: &'a CollocateList,
    places: Vec<String>,
}

impl Tabular for WithPositions<'_> {
    fn columns(&self) -> Vec<&str> {
        let mut columns = self.list.columns();
        columns.extend(self.places.iter().map(String::as_str));
        columns
    }

    fn table_rows(&self) -> impl Iterator<Item = impl AsRef<[Cell<'_>]>> {
        self.list.iter().map(|it| {
            let mut cells = Vec::from(row![it.word, it.frequency, it.score]);
            cells.extend(it.by_position.iter().map(|&count| Cell::from(count)));
            cells
        })
    }

    fn total_rows(&self) -> usize {
        self.list.total()
    }
}
