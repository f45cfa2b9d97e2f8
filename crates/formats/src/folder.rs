//! From what the user named to the files to read.

use std::path::Path;

use lexometry_base::{Error, Result, Source};
use walkdir::{DirEntry, WalkDir};

/// A file or stream to read, with the attributes that its place gives it.
#[derive(Debug)]
#[non_exhaustive]
pub struct InputFile<'a> {
    /// Where its bytes come from.
    pub source: Source<'a>,
    /// `folder` and `subfolder`, if it was found in a folder.
    pub attributes: Vec<(&'static str, String)>,
}

impl<'a> InputFile<'a> {
    /// The sources in order, with each folder replaced by its files in sorted order. Hidden files
    /// and saved indexes in a folder are left out.
    pub fn list(sources: impl IntoIterator<Item = Source<'a>>) -> Result<Vec<Self>> {
        let mut files = Vec::new();
        for source in sources {
            match source.file().filter(|path| path.is_dir()) {
                Some(folder) => list_folder(folder, &mut files)?,
                None => files.push(Self {
                    source,
                    attributes: Vec::new(),
                }),
            }
        }
        Ok(files)
    }

    /// Its path, if that is named like a saved corpus.
    pub fn saved_corpus(&self) -> Option<&Path> {
        self.source.file().filter(|path| is_saved(path))
    }
}

fn is_saved(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("lxm"))
}

fn list_folder(root: &Path, files: &mut Vec<InputFile>) -> Result<()> {
    let full_path = root.canonicalize().map_err(Error::io(root))?;
    let own_name = full_path.file_name().unwrap_or_default().to_string_lossy();
    let is_shown = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
    };
    let entries = WalkDir::new(root).follow_links(true).sort_by_file_name();
    for entry in entries.into_iter().filter_entry(is_shown) {
        let entry = entry.map_err(|error| {
            let path = error.path().unwrap_or(root).to_owned();
            Error::io(path)(error.into())
        })?;
        // An index that was saved beside its sources would count them all twice.
        if !entry.file_type().is_file() || is_saved(entry.path()) {
            continue;
        }
        let below_root = entry
            .path()
            .parent()
            .and_then(|parent| parent.strip_prefix(root).ok());
        let mut folders = below_root
            .into_iter()
            .flatten()
            .map(|name| name.to_string_lossy());
        let folder = folders
            .next()
            .unwrap_or_else(|| own_name.clone())
            .into_owned();
        let subfolder = folders.collect::<Vec<_>>().join("/");
        files.push(InputFile {
            source: Source::path(entry.path()),
            attributes: vec![("folder", folder), ("subfolder", subfolder)],
        });
    }
    Ok(())
}
