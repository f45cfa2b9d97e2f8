//! The file of a word model.

use std::path::Path;

use lexometry_corpus_index::envelope::{Archive, Kind, Writer};
use serde::{Deserialize, Serialize};

use super::classes::Classes;
use super::correspondence::{Correspondence, Slopes};
use super::generative::Generative;
use super::hmm::{DISTANCES, Jumps};
use super::model::{Parameters, WordModel};
use super::table::{Entry, Row, Table};
use crate::Result;

const KIND: Kind = Kind::new("word model", 1);
/// More than any count can be, and little enough that sums of counts stay finite.
const MAX_COUNT: f32 = 1e12;

/// Everything but the table, which is three arrays: `row lengths`, `targets` and `weights`.
#[derive(Serialize, Deserialize)]
struct Header {
    /// Each language's whole words and stems.
    classes: [[Vec<String>; 2]; 2],
    method: Method,
}

#[derive(Serialize, Deserialize)]
enum Method {
    Generative {
        unlinked: [Vec<f32>; 2],
        jumps: Option<Box<[[f32; DISTANCES]; 2]>>,
    },
    Correspondence {
        slopes: Box<[[f32; DISTANCES]; 3]>,
    },
}

impl WordModel {
    /// Saves what was learned. How links are chosen from it is not part of the file.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let (table, method) = match &self.parameters {
            Parameters::Generative(model) => {
                let jumps = model
                    .jumps
                    .as_ref()
                    .map(|jumps| Box::new(jumps.each_ref().map(Jumps::weights)));
                (
                    &model.table,
                    Method::Generative {
                        unlinked: model.unlinked.clone(),
                        jumps,
                    },
                )
            }
            Parameters::Correspondence(model) => (
                &model.table,
                Method::Correspondence {
                    slopes: model.slopes.0.into(),
                },
            ),
        };
        let lengths: Vec<u32> = table
            .rows()
            .iter()
            .map(|row| row.entries().count() as u32)
            .collect();
        let (targets, weights): (Vec<u32>, Vec<f32>) =
            table.rows().iter().flat_map(Row::sorted_entries).unzip();
        let header = Header {
            classes: self.classes.each_ref().map(Classes::names),
            method,
        };
        let writer = Writer::new(KIND)
            .value("header", &header)
            .array("row lengths", &lengths);
        Ok(writer
            .array("targets", &targets)
            .array("weights", &weights)
            .save(path)?)
    }

    /// Opens a saved model.
    ///
    /// # Errors
    /// If the file cannot be read, is not a word model, or is damaged.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let archive = Archive::open(path, KIND)?;
        let require = |holds: bool, problem: &str| {
            if holds {
                Ok(())
            } else {
                Err(archive.damaged(problem))
            }
        };
        let within = |values: &[f32], min: f32, max: f32| {
            values.iter().all(|value| (min..=max).contains(value))
        };

        let Header { classes, method } = archive.value("header")?;
        let sizes = classes
            .each_ref()
            .map(|[words, stems]| 1 + words.len() + stems.len());
        let classes = classes.map(|[words, stems]| Classes::new(words, stems));
        require(
            classes.each_ref().map(Classes::len) == sizes,
            "a word is listed twice",
        )?;

        let lengths = archive.array::<u32>("row lengths")?;
        let (targets, weights) = (
            archive.array::<u32>("targets")?,
            archive.array::<f32>("weights")?,
        );
        let total: u64 = lengths.iter().map(|&len| u64::from(len)).sum();
        let fits = lengths.len() == sizes[0]
            && total == targets.len() as u64
            && targets.len() == weights.len();
        require(
            fits && within(weights, 0.0, MAX_COUNT),
            "the table does not fit the words",
        )?;
        let mut entries = targets.iter().copied().zip(weights.iter().copied());
        let rows = lengths.iter().map(|&len| {
            let row: Vec<Entry> = entries.by_ref().take(len as usize).collect();
            let in_order = row.is_sorted_by(|a, b| a.0 < b.0)
                && row.last().is_none_or(|last| (last.0 as usize) < sizes[1]);
            require(in_order, "a row of the table is out of order").map(|()| Row::new(&row))
        });
        let table = Table::new(rows.collect::<Result<_, _>>()?);

        let parameters = match method {
            Method::Generative { unlinked, jumps } => {
                let fits = (0..2).all(|side| {
                    unlinked[side].len() == sizes[side] && within(&unlinked[side], 0.0, MAX_COUNT)
                });
                require(fits, "the counts of unlinked words do not fit the words")?;
                let valid = jumps
                    .iter()
                    .all(|jumps| within(jumps.as_flattened(), Jumps::MIN_WEIGHT, 1.0));
                require(valid, "a jump's weight is out of range")?;
                Parameters::Generative(
                    Generative::new(table, unlinked, jumps.map(|it| it.map(Jumps::new))).into(),
                )
            }
            Method::Correspondence { slopes } => {
                require(
                    within(slopes.as_flattened(), -100.0, 0.0),
                    "a slope's probability is out of range",
                )?;
                Parameters::Correspondence(
                    Correspondence {
                        table,
                        slopes: Slopes(*slopes),
                    }
                    .into(),
                )
            }
        };
        Ok(Self::new(classes, parameters))
    }
}
