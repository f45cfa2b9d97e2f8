//! A safetensors file: eight bytes of length, a JSON table of tensors, and their numbers.
//!
//! Only what is asked for is read. Four fifths of LaBSE is its table of subwords, of which a text
//! needs few rows; mapping it would count far more than those as resident memory.

use std::{
    collections::HashMap,
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    path::PathBuf,
    sync::{Mutex, PoisonError},
};

use serde::Deserialize;

use crate::{Error, ErrorKind, Result};

/// The format's own limit on its table.
const MAX_TABLE_BYTES: u64 = 100_000_000;
const FLOAT_BYTES: usize = size_of::<f32>();

pub(crate) struct Weights {
    path: PathBuf,
    file: Mutex<File>,
    tensors: HashMap<String, Tensor>,
    /// Where the numbers begin.
    data: u64,
}

/// The entry `__metadata__` has none of these.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Tensor {
    dtype: String,
    shape: Vec<usize>,
    data_offsets: [u64; 2],
}

impl Weights {
    pub(crate) fn open(path: PathBuf) -> Result<Self> {
        let mut file = File::open(&path).map_err(Error::io(&path))?;
        let size = file.metadata().map_err(Error::io(&path))?.len();
        let Some((start, tensors)) = read_table(&mut file) else {
            return Err(damaged("this is not a safetensors file").in_file(path.display()));
        };
        if tensors.values().any(|it| it.data_offsets[1] > size - start) {
            return Err(
                damaged("the file is cut short; delete it and fetch it again")
                    .in_file(path.display()),
            );
        }
        let tensors = tensors
            .into_iter()
            .map(|(name, it)| (usual_name(&name), it))
            .collect();
        Ok(Self {
            path,
            file: file.into(),
            tensors,
            data: start,
        })
    }

    /// All of a tensor, which must have this shape.
    pub(crate) fn tensor(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>> {
        let start = self.start(name, shape)?;
        self.read(start, shape.iter().product())
    }

    /// One row of a matrix, which must have this shape.
    pub(crate) fn row(&self, name: &str, shape: [usize; 2], row: usize) -> Result<Vec<f32>> {
        let start = self.start(name, &shape)?;
        if row >= shape[0] {
            return Err(damaged(format!("`{name}` has no row {row}")).in_file(self.path.display()));
        }
        self.read(start + (row * shape[1] * FLOAT_BYTES) as u64, shape[1])
    }

    fn start(&self, name: &str, shape: &[usize]) -> Result<u64> {
        let bytes = shape
            .iter()
            .try_fold(FLOAT_BYTES as u64, |it, &len| it.checked_mul(len as u64));
        let problem = match self.tensors.get(name) {
            None => "is missing".into(),
            Some(it) if it.dtype != "F32" => {
                format!("is of type {}, and only F32 can be run", it.dtype)
            }
            Some(it) if it.shape != shape => {
                format!("has the shape {:?}, and not {shape:?}", it.shape)
            }
            Some(Tensor {
                data_offsets: [start, end],
                ..
            }) if end.checked_sub(*start) == bytes => {
                return Ok(self.data + start);
            }
            Some(_) => "has the wrong size".into(),
        };
        Err(damaged(format!("the tensor `{name}` {problem}")).in_file(self.path.display()))
    }

    fn read(&self, start: u64, numbers: usize) -> Result<Vec<f32>> {
        let mut bytes = vec![0; numbers * FLOAT_BYTES];
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let read: io::Result<_> = file
            .seek(SeekFrom::Start(start))
            .and_then(|_| file.read_exact(&mut bytes));
        read.map_err(Error::io(&self.path))?;
        Ok(bytes
            .as_chunks()
            .0
            .iter()
            .map(|&it| f32::from_le_bytes(it))
            .collect())
    }
}

/// Where the numbers start, and the tensors.
fn read_table(file: &mut File) -> Option<(u64, HashMap<String, Tensor>)> {
    let mut length = [0; 8];
    file.read_exact(&mut length).ok()?;
    let length = Some(u64::from_le_bytes(length)).filter(|&it| it <= MAX_TABLE_BYTES)?;
    let mut table = vec![0; length as usize];
    file.read_exact(&mut table).ok()?;
    Some((8 + length, serde_json::from_slice(&table).ok()?))
}

/// Models with a head put `bert.` before each name, and the first ones named a norm's two vectors
/// after Greek letters.
fn usual_name(name: &str) -> String {
    let name = name.strip_prefix("bert.").unwrap_or(name);
    name.replace(".gamma", ".weight").replace(".beta", ".bias")
}

fn damaged(problem: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Damaged, problem)
}
