//! Making sure, before any work, that no output destroys something.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use lexometry_base::{Error, FileId, Result, Source, is_written_through};

use crate::{FileFilter, Format, InputFile, Skipping};

/// The extensions that we read, besides those of a [`Format`].
const OTHER_INPUTS: [&str; 5] = ["txt", "text", "lxm", "gz", "zst"];

/// A file that is going to be written. It is used as its path.
///
/// ```
/// # use lexometry_formats::OutputFile;
/// let memory = OutputFile::new("src/../Cargo.toml", &["tmx"]);
/// let refusal = OutputFile::check(&[memory], &["Cargo.toml"], &Default::default()).unwrap_err();
/// assert!(refusal.to_string().contains("is also the input"));
/// ```
#[derive(Clone, Debug)]
pub struct OutputFile {
    path: PathBuf,
    extensions: &'static [&'static str],
}

impl OutputFile {
    /// An output in the format that has these extensions.
    pub fn new(path: impl Into<PathBuf>, extensions: &'static [&'static str]) -> Self {
        Self {
            path: path.into(),
            extensions,
        }
    }

    /// Checks outputs against the files and folders that are going to be read.
    ///
    /// # Errors
    /// If an output is an input or another output, by any link or spelling; if it would replace a
    /// file with the extension of another format that we read; or if its folder does not exist.
    pub fn check(outputs: &[Self], inputs: &[impl AsRef<Path>], filter: &FileFilter) -> Result<()> {
        let mut taken: HashMap<FileId, String> = HashMap::new();
        if outputs.iter().any(|output| output.is_file()) {
            let named = inputs.iter().map(Source::path);
            // What cannot be listed is reported when it is read.
            let lenient = Skipping {
                lenient: true,
                ..Skipping::default()
            };
            let files = named.flat_map(|source| InputFile::list([source], filter, &lenient));
            for name in files.flatten().map(|file| file.source) {
                let id = FileId::of(name.file().unwrap_or(Path::new("")));
                taken.insert(id, format!("the input {}", name.name()));
            }
        }
        for output in outputs {
            let (id, name) = (FileId::of(&output.path), output.display());
            let refuse = |problem: String| Error::parameter(problem).in_file(&name);
            if let Some(other) = taken
                .get(&id)
                .filter(|_| output.is_file() || !output.exists())
            {
                return Err(refuse(format!(
                    "this output is also {other}; give it another name"
                )));
            }
            if !is_written_through(output) {
                output.check_place().map_err(refuse)?;
                taken.insert(id, format!("the output {name}"));
            }
        }
        Ok(())
    }

    fn check_place(&self) -> Result<(), String> {
        let folder = self
            .parent()
            .filter(|folder| !folder.as_os_str().is_empty());
        if folder.is_some_and(|folder| !folder.is_dir()) {
            return Err("the folder of this output does not exist".into());
        }
        let is_filled = self.metadata().is_ok_and(|old| old.len() > 0);
        let linked = self.canonicalize().unwrap_or_default();
        let names = [&self.path, &linked].into_iter().filter(|_| is_filled);
        for extension in names.filter_map(|name| name.extension()?.to_str()) {
            let extension = extension.to_lowercase();
            let is_read = Format::from_extension(&extension).is_some()
                || OTHER_INPUTS.contains(&extension.as_str());
            if is_read && !self.extensions.contains(&extension.as_str()) {
                return Err(format!(
                    "this output would replace a .{extension} file with another format; give it \
                     another name, or delete that file first"
                ));
            }
        }
        Ok(())
    }
}

impl std::ops::Deref for OutputFile {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.path
    }
}

impl AsRef<Path> for OutputFile {
    fn as_ref(&self) -> &Path {
        &self.path
    }
}
