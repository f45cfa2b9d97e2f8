//! From what the user named to the files to read.

use std::path::Path;

use globset::{GlobBuilder, GlobMatcher};
use lexometry_base::{Error, Result, Source};
use walkdir::{DirEntry, WalkDir};

use crate::{SkipReason, Skipping};

/// The extensions of images, fonts, sound and video, style sheets, scripts and compiled files.
const NO_PROSE: &str = "ai apng avif bmp dia emf eps gif heic icns ico jpeg jpg png psd svg svgz \
    tif tiff webp wmf xbm xcf xpm \
    eot otf pfb ttc ttf woff woff2 \
    aac avi flac m4a mkv mov mp3 mp4 mpeg mpg oga ogg ogv opus swf wav webm \
    css less sass scss xsl xslt \
    bat cjs js jsx map mjs ps1 py rb sh tsx webmanifest \
    class dll dylib exe gmo jar mo o pyc so wasm";
/// The names of such files that have no telling extension.
const NO_PROSE_NAMES: [&str; 4] = ["makefile", "thumbs.db", "desktop.ini", "_success"];

/// Which files of a folder are read. Files that are named one by one are always read.
///
/// A glob is matched, in any letter case, against the name and the path of a file and of each
/// folder above it. `*` stays within one name, and `**` spans folders.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct FileFilter {
    /// If there are any, only files that match one are read. One that ends in an extension, such as
    /// `*.js`, also takes files that would be passed over for holding no prose.
    pub include: Vec<String>,
    /// Files that match one are not read.
    pub exclude: Vec<String>,
}

struct Globs(Vec<GlobMatcher>);

impl Globs {
    fn new(patterns: &[String]) -> Result<Self> {
        let compile = |pattern: &String| {
            let mut glob = GlobBuilder::new(pattern.trim_start_matches("./").trim_end_matches('/'));
            let glob = glob.literal_separator(true).case_insensitive(true).build();
            Ok(glob.map_err(Error::parameter)?.compile_matcher())
        };
        patterns
            .iter()
            .map(compile)
            .collect::<Result<_>>()
            .map(Self)
    }

    fn matching(&self, root: &Path, entry: &DirEntry) -> impl Iterator<Item = &str> {
        let fits = move |glob: &&GlobMatcher| {
            entry.path().ancestors().take(entry.depth()).any(|path| {
                let name = Path::new(path.file_name().unwrap_or_default());
                let below_root = path.strip_prefix(root).unwrap_or(path);
                [name, below_root, path].iter().any(|it| glob.is_match(it))
            })
        };
        self.0.iter().filter(fits).map(|glob| glob.glob().glob())
    }
}

/// A file or stream to read, with the attributes that its place gives it.
#[derive(Debug)]
#[non_exhaustive]
pub struct InputFile<'a> {
    /// Where its bytes come from.
    pub source: Source<'a>,
    /// `folder` and `subfolder`, if it was found in a folder.
    pub attributes: Vec<(&'static str, String)>,
    /// Whether it was found in a folder, rather than named.
    pub is_from_folder: bool,
}

impl<'a> InputFile<'a> {
    /// The sources in order, with each folder replaced by the files that `filter` takes, in sorted
    /// order. Hidden files and saved indexes in a folder are left out, and files that hold no prose
    /// are counted.
    ///
    /// # Errors
    /// If a path does not exist, a glob is malformed, or `include` matches no file in any folder.
    pub fn list(
        sources: impl IntoIterator<Item = Source<'a>>,
        filter: &FileFilter,
        skipping: &Skipping,
    ) -> Result<Vec<Self>> {
        let mut lister = Lister {
            include: Globs::new(&filter.include)?,
            exclude: Globs::new(&filter.exclude)?,
            skipping,
            files: Vec::new(),
        };
        let mut has_folder = false;
        for source in sources {
            match source.file() {
                Some(path)
                    if path.metadata().map_err(Error::io(path))?.is_dir()
                        && !is_collection(path) =>
                {
                    has_folder = true;
                    lister.add_folder(path)?;
                }
                _ => lister.files.push(Self {
                    source,
                    attributes: Vec::new(),
                    is_from_folder: false,
                }),
            }
        }
        let found_none = has_folder && !lister.files.iter().any(|file| file.is_from_folder);
        if found_none && !filter.include.is_empty() {
            let globs = filter.include.join("` or `");
            return Err(Error::parameter(format!(
                "no file to read matches `{globs}`"
            )));
        }
        Ok(lister.files)
    }

    /// Its path, if that is named like a saved corpus or a collection.
    #[doc(hidden)]
    pub fn saved_corpus(&self) -> Option<&Path> {
        self.source
            .file()
            .filter(|path| is_saved(path) || is_collection(path))
    }
}

/// Whether a path is named like a collection.
#[doc(hidden)]
pub fn is_collection(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("lxc"))
}

fn is_saved(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("lxm"))
}

struct Lister<'a, 's> {
    include: Globs,
    exclude: Globs,
    skipping: &'s Skipping,
    files: Vec<InputFile<'a>>,
}

impl Lister<'_, '_> {
    fn add_folder(&mut self, root: &Path) -> Result<()> {
        let full_path = root.canonicalize().map_err(Error::io(root))?;
        let own_name = full_path.file_name().unwrap_or_default().to_string_lossy();
        let is_shown = |entry: &DirEntry| {
            // Word keeps `~$name.docx` beside a file that is open.
            let name = entry.file_name().to_string_lossy();
            let is_hidden =
                name.starts_with('.') || name.starts_with("~$") || is_collection(entry.path());
            entry.depth() == 0 || !is_hidden && self.exclude.matching(root, entry).next().is_none()
        };
        let entries = WalkDir::new(root).follow_links(true).sort_by_file_name();
        for entry in entries.into_iter().filter_entry(is_shown) {
            match entry {
                Ok(entry) if self.takes(root, &entry) => self.files.push(InputFile {
                    source: Source::path(entry.path()),
                    attributes: folder_attributes(root, &own_name, entry.path()),
                    is_from_folder: true,
                }),
                Ok(_) => {}
                Err(error) => {
                    let path = error.path().unwrap_or(root).to_owned();
                    self.skipping
                        .pass_over(SkipReason::BadFile, Error::io(path)(error.into()))?;
                }
            }
        }
        Ok(())
    }

    fn takes(&self, root: &Path, entry: &DirEntry) -> bool {
        let included_by: Vec<_> = self.include.matching(root, entry).collect();
        let is_included = self.include.0.is_empty() || !included_by.is_empty();
        // An index that was saved beside its sources would count them all twice.
        if !entry.file_type().is_file() || is_saved(entry.path()) || !is_included {
            return false;
        }
        let source = Source::path(entry.path());
        let (name, extension) = (entry.file_name().to_ascii_lowercase(), source.extension());
        let holds_no_prose = NO_PROSE.split(' ').any(|known| known == extension)
            || NO_PROSE_NAMES.iter().any(|known| name == *known);
        if holds_no_prose
            && included_by
                .iter()
                .all(|glob| !names_files(glob, &extension))
        {
            self.skipping
                .log
                .add(SkipReason::NoProse, &source.name(), None);
            return false;
        }
        true
    }
}

/// Whether a glob spells out this extension, as `*.js` and `*.{js,css}` do.
fn names_files(glob: &str, extension: &str) -> bool {
    let mut endings = glob.split(['.', '{', ',', '}']).skip(1);
    endings.any(|ending| ending.eq_ignore_ascii_case(extension))
}

fn folder_attributes(root: &Path, own_name: &str, file: &Path) -> Vec<(&'static str, String)> {
    let below_root = file
        .parent()
        .and_then(|parent| parent.strip_prefix(root).ok());
    let mut folders = below_root
        .into_iter()
        .flatten()
        .map(|name| name.to_string_lossy());
    let folder = folders.next().unwrap_or(own_name.into()).into_owned();
    let subfolder = folders.collect::<Vec<_>>().join("/");
    vec![("folder", folder), ("subfolder", subfolder)]
}
