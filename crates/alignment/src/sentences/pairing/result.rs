//! The paired files, as users see them.

use std::path::Path;

use lexometry_base::{Cell, Record, Tabular, row};
use serde::Serialize;

/// A file and its translation. See [`DocumentPairs`] for an example.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct DocumentPair {
    /// The source file's path.
    pub source: String,
    /// The target file's path.
    pub target: String,
    /// The share of the shorter one's text that has a counterpart in the other.
    pub score: f32,
}

/// The files of two folders that translate each other, and those left over.
///
/// ```
/// # use lexometry_corpus_index::{Reader, Source};
/// let read = |files: [(&str, &'static str); 2]| {
///     Reader::new().read(files.map(|(name, text)| Source::reader(name, text.as_bytes())))
/// };
/// let english = read([("en/owl.txt", "Owls hunt."), ("en/fox.txt", "Foxes run.")])?;
/// let french = read([("fr/fox.fr.txt", "Les renards courent."), ("fr/news.txt", "")])?;
/// let aligned = lexometry_alignment::SentenceAligner::new().align(&english, &french)?;
/// let documents = aligned.documents().relative_to("en", "fr");
/// assert_eq!(documents.pairs[0].target, "fox.fr.txt");
/// assert_eq!(documents.unpaired_sources, ["owl.txt"]);
/// # Ok::<(), lexometry_alignment::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct DocumentPairs {
    /// The pairs, in the order of their sources.
    pub pairs: Vec<DocumentPair>,
    /// The source files that have no translation.
    pub unpaired_sources: Vec<String>,
    /// The target files that translate none.
    pub unpaired_targets: Vec<String>,
}

impl DocumentPairs {
    /// The same, with each path as it is within its folder.
    pub fn relative_to(&self, source: impl AsRef<Path>, target: impl AsRef<Path>) -> Self {
        let shorten = |path: &mut String, folder: &Path| {
            if let Ok(inner) = Path::new(path).strip_prefix(folder)
                && inner != ""
            {
                *path = inner.display().to_string();
            }
        };
        let (mut all, source, target) = (self.clone(), source.as_ref(), target.as_ref());
        for pair in &mut all.pairs {
            shorten(&mut pair.source, source);
            shorten(&mut pair.target, target);
        }
        all.unpaired_sources
            .iter_mut()
            .for_each(|path| shorten(path, source));
        all.unpaired_targets
            .iter_mut()
            .for_each(|path| shorten(path, target));
        all
    }

    /// Each of the pairs.
    pub fn iter(&self) -> std::slice::Iter<'_, DocumentPair> {
        self.pairs.iter()
    }

    /// The number of pairs.
    pub fn len(&self) -> usize {
        self.pairs.len()
    }

    /// Whether there is no pair.
    pub fn is_empty(&self) -> bool {
        self.pairs.is_empty()
    }
}

impl<'a> IntoIterator for &'a DocumentPairs {
    type Item = &'a DocumentPair;
    type IntoIter = std::slice::Iter<'a, DocumentPair>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl Record for DocumentPair {
    const COLUMNS: &[&str] = &["source", "target", "score"];

    fn cells(&self) -> impl AsRef<[Cell<'_>]> {
        row![&self.source, &self.target, self.score]
    }
}

impl Tabular for DocumentPairs {
    fn columns(&self) -> Vec<&str> {
        self.pairs.columns()
    }

    fn table_rows(&self) -> impl Iterator<Item = impl AsRef<[Cell<'_>]>> {
        self.pairs.table_rows()
    }

    fn total_rows(&self) -> usize {
        self.len()
    }
}
