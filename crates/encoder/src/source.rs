//! A model's files, wherever they are.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde::de::DeserializeOwned;

use crate::{Error, Result, hub::Snapshot};

pub(crate) enum Files<'a> {
    Folder(&'a Path),
    Hub(Snapshot<'a>),
}

impl Files<'_> {
    fn find(&self, file: &str) -> Result<Option<PathBuf>> {
        match self {
            Self::Folder(folder) => Ok(Some(folder.join(file)).filter(|path| path.is_file())),
            Self::Hub(snapshot) => snapshot.file(file),
        }
    }

    /// Where a file is that the model must have.
    pub(crate) fn path(&self, file: &str) -> Result<PathBuf> {
        self.find(file)?
            .ok_or_else(|| self.unfit(format_args!("it has no {file}")))
    }

    pub(crate) fn json<T: DeserializeOwned>(&self, file: &str) -> Result<T> {
        read_json(&self.path(file)?)
    }

    pub(crate) fn optional_json<T: DeserializeOwned>(&self, file: &str) -> Result<Option<T>> {
        self.find(file)?.map(|path| read_json(&path)).transpose()
    }

    /// The error for a model that cannot be run.
    pub(crate) fn unfit(&self, reason: impl std::fmt::Display) -> Error {
        let error = Error::parameter(format!("this model cannot be used: {reason}"));
        match self {
            Self::Folder(folder) => error.in_file(folder.display()),
            Self::Hub(snapshot) => error.in_file(snapshot.name),
        }
    }
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let bytes = fs::read(path).map_err(Error::io(path))?;
    serde_json::from_slice(&bytes).map_err(|cause| {
        Error::syntax(&cause)
            .in_file(path.display())
            .on_line(cause.line())
    })
}
