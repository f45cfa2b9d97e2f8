//! What readers leave out.

use std::{
    collections::BTreeMap,
    fmt,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use lexometry_base::{Error, ErrorKind, Result};

/// Why something was left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum SkipReason {
    /// Lenient reading passed over a file.
    BadFile,
    /// Lenient reading passed over a line, row, sentence, cue or unit.
    BadRecord,
    /// A file in a folder is an image, a font, a style sheet, a script or the like.
    NoProse,
    /// A file in a folder of bitexts is not one.
    NoBitext,
    /// A block of code in marked-up text.
    CodeBlock,
    /// Deleted text, a variant reading or a ruby reading.
    OtherReading,
    /// What stands beside the text: a header, a comment, a drawing or stand-off annotation.
    Apparatus,
    /// A translation that is marked as fuzzy, obsolete or not to be made.
    Unusable,
    /// An entry that has no translation yet.
    Untranslated,
    /// A unit or file that lacks the languages that were asked for.
    OtherLanguage,
}

impl SkipReason {
    /// What one of them is called, and what several are.
    fn nouns(self) -> [&'static str; 2] {
        match self {
            Self::BadFile => ["bad file", "bad files"],
            Self::BadRecord => ["bad record", "bad records"],
            Self::NoProse => ["file without prose", "files without prose"],
            Self::NoBitext => ["file that is no bitext", "files that are no bitexts"],
            Self::CodeBlock => ["code block", "code blocks"],
            Self::OtherReading => ["deletion or other reading", "deletions or other readings"],
            Self::Apparatus => ["part beside the text", "parts beside the text"],
            Self::Unusable => ["fuzzy or unused entry", "fuzzy or unused entries"],
            Self::Untranslated => ["untranslated entry", "untranslated entries"],
            Self::OtherLanguage => [
                "unit or file in other languages",
                "units or files in other languages",
            ],
        }
    }
}

/// One thing that was left out. It is shown as its place and what it was.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Skip {
    /// Why it was left out.
    pub reason: SkipReason,
    /// The file's path, or the name of the stream.
    pub file: Arc<str>,
    /// Its line, unless it is the whole file.
    pub line: Option<usize>,
    /// What is wrong with a bad file or record.
    pub fault: Option<String>,
}

impl fmt::Display for Skip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = self.fault.as_deref().unwrap_or(self.reason.nouns()[0]);
        match self.line {
            Some(line) => write!(f, "{}:{line}: {what}", self.file),
            None => write!(f, "{}: {what}", self.file),
        }
    }
}

/// All that readers have left out. Clones share one list. It is shown as a count for each reason,
/// such as `2 code blocks, 1 bad record`.
#[derive(Clone, Debug, Default)]
pub struct SkipLog(Arc<Mutex<Vec<Skip>>>);

impl SkipLog {
    /// An empty log.
    pub fn new() -> Self {
        Self::default()
    }

    /// Each thing that was left out, in order.
    pub fn list(&self) -> Vec<Skip> {
        self.skips().clone()
    }

    /// How many were left out for this reason.
    pub fn count(&self, reason: SkipReason) -> usize {
        let skips = self.skips();
        skips.iter().filter(|skip| skip.reason == reason).count()
    }

    /// Whether nothing was left out.
    pub fn is_empty(&self) -> bool {
        self.skips().is_empty()
    }

    /// Notes that a file, or something on a line of it, was left out.
    pub fn add(&self, reason: SkipReason, file: &str, line: Option<usize>) {
        self.push(reason, file, line, None);
    }

    fn push(&self, reason: SkipReason, file: &str, line: Option<usize>, fault: Option<String>) {
        let mut skips = self.skips();
        let same_file = skips.last().filter(|last| *last.file == *file);
        let file = same_file.map_or_else(|| file.into(), |last| last.file.clone());
        skips.push(Skip {
            reason,
            file,
            line,
            fault,
        });
    }

    fn skips(&self) -> MutexGuard<'_, Vec<Skip>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Display for SkipLog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut counts = BTreeMap::new();
        for skip in self.skips().iter() {
            *counts.entry(skip.reason).or_insert(0_usize) += 1;
        }
        let counted = counts.into_iter().map(|(reason, count)| {
            let [one, several] = reason.nouns();
            format!("{count} {}", if count == 1 { one } else { several })
        });
        f.write_str(&counted.collect::<Vec<_>>().join(", "))
    }
}

/// What readers do about bad input, and where they note what they leave out.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Skipping {
    /// Whether a bad record or file is passed over. If not, it is an error.
    pub lenient: bool,
    /// Takes everything that is left out.
    pub log: SkipLog,
}

impl Skipping {
    /// Notes a bad file or record if reading is lenient, and otherwise fails with its error.
    ///
    /// # Errors
    /// A wrong option or a cancellation is no fault of the input, so it is never passed over.
    pub fn pass_over(&self, reason: SkipReason, error: Error) -> Result<()> {
        let is_of_input = !matches!(error.kind(), ErrorKind::Parameter | ErrorKind::Cancelled);
        if !(self.lenient && is_of_input) {
            return Err(error);
        }
        let (place, fault) = (error.place(), error.message().into());
        let file = place.file.as_deref().unwrap_or_default();
        self.log.push(reason, file, place.line, Some(fault));
        Ok(())
    }
}
