//! The file of a word model.

use std::path::Path;

use lexometry_base::envelope::{Archive, Kind, Writer};
use serde::{Deserialize, Serialize};

use super::classes::Classes;
use super::correspondence::{Correspondence, Slopes};
use super::generative::Generative;
use super::jumps::Jumps;
use super::model::{Parameters, WordModel};
use super::table::{Entry, Row, Table};
use crate::Result;

const KIND: Kind = Kind::new("word model", 1);
/// The distances that have a weight of their own in a file.
const DISTANCES: usize = 31;
/// Less than the logarithm of any slope's probability can be.
const MIN_SLOPE: f32 = -100.0;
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
                let unlinked = model.unlinked.clone();
                let weights = |jumps: &[Jumps; 2]| Box::new(jumps.each_ref().map(Jumps::weights));
                let jumps = model.jumps.as_ref().map(weights);
                (&model.table, Method::Generative { unlinked, jumps })
            }
            Parameters::Correspondence(model) => {
                let slopes = model.slopes.0.into();
                (&model.table, Method::Correspondence { slopes })
            }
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
        writer
            .array("targets", &targets)
            .array("weights", &weights)
            .save(path)
    }

    /// Opens a saved model.
    ///
    /// # Errors
    /// If the file cannot be read, is not a word model, or is damaged.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let archive = Archive::open(path, KIND)?;
        let Header { classes, method } = archive.value("header")?;
        let sizes = classes
            .each_ref()
            .map(|[words, stems]| 1 + words.len() + stems.len());
        let classes = classes.map(|[words, stems]| Classes::new(words, stems));
        if classes.each_ref().map(Classes::len) != sizes {
            return Err(archive.damaged("a word is listed twice"));
        }
        let table = read_table(&archive, sizes)?;
        let parameters = method
            .with_table(table, sizes)
            .map_err(|problem| archive.damaged(problem))?;
        Ok(Self::new(classes, parameters))
    }
}

impl Method {
    /// The parameters for so many classes of each language, or what is wrong with them.
    fn with_table(self, table: Table, sizes: [usize; 2]) -> Result<Parameters, &'static str> {
        match self {
            Self::Generative { unlinked, jumps } => {
                let are_counts = unlinked
                    .iter()
                    .all(|counts| all_within(counts, 0.0, MAX_COUNT));
                if unlinked.each_ref().map(Vec::len) != sizes || !are_counts {
                    return Err("the counts of unlinked words do not fit the words");
                }
                if let Some(weights) = &jumps
                    && !all_within(weights.as_flattened(), Jumps::MIN_WEIGHT, 1.0)
                {
                    return Err("a jump's weight is out of range");
                }
                let jumps = jumps.map(|weights| weights.map(Jumps::new));
                Ok(Parameters::Generative(
                    Generative::new(table, unlinked, jumps).into(),
                ))
            }
            Self::Correspondence { slopes } => {
                if !all_within(slopes.as_flattened(), MIN_SLOPE, 0.0) {
                    return Err("a slope's probability is out of range");
                }
                let slopes = Slopes(*slopes);
                Ok(Parameters::Correspondence(
                    Correspondence { table, slopes }.into(),
                ))
            }
        }
    }
}

fn read_table(archive: &Archive, [source_count, target_count]: [usize; 2]) -> Result<Table> {
    let lengths = archive.array::<u32>("row lengths")?;
    let targets = archive.array::<u32>("targets")?;
    let weights = archive.array::<f32>("weights")?;
    let total: u64 = lengths.iter().map(|&len| u64::from(len)).sum();
    let fits = lengths.len() == source_count
        && total == targets.len() as u64
        && targets.len() == weights.len();
    if !fits || !all_within(weights, 0.0, MAX_COUNT) {
        return Err(archive.damaged("the table does not fit the words"));
    }
    let mut entries = targets.iter().copied().zip(weights.iter().copied());
    let mut rows = Vec::with_capacity(lengths.len());
    for &len in lengths {
        let row: Vec<Entry> = entries.by_ref().take(len as usize).collect();
        let is_in_order = row.is_sorted_by(|(target, _), (next, _)| target < next);
        if !is_in_order
            || row
                .last()
                .is_some_and(|&(target, _)| target as usize >= target_count)
        {
            return Err(archive.damaged("a row of the table is out of order"));
        }
        rows.push(Row::new(&row));
    }
    Ok(Table::new(rows))
}

fn all_within(values: &[f32], min: f32, max: f32) -> bool {
    values.iter().all(|value| (min..=max).contains(value))
}
