//! What becomes of the files that cannot be read.

use lexometry_formats::pairs::lacks_language;

use super::Reader;
use crate::{Error, ErrorKind, Result, SkipReason};

/// Takes the outcome of reading each file, and passes over those failures that the reader allows.
pub(crate) struct Outcomes<'a> {
    reader: &'a Reader,
    has_read_any: bool,
    /// The refusal of the first file in other languages.
    other_languages: Option<Error>,
}

impl<'a> Outcomes<'a> {
    pub fn new(reader: &'a Reader) -> Self {
        Self {
            reader,
            has_read_any: false,
            other_languages: None,
        }
    }

    /// What was read, unless the file is passed over.
    pub fn take<T>(&mut self, outcome: Result<T>, is_from_folder: bool) -> Result<Option<T>> {
        let skipping = &self.reader.options.skipping;
        match (outcome, &self.reader.on_skip) {
            (Ok(read), _) => {
                self.has_read_any = true;
                return Ok(Some(read));
            }
            (Err(error), Some(on_skip)) if error.kind() == ErrorKind::Decoding => on_skip(&error),
            // A folder of catalogues has one for each language.
            (Err(error), _) if is_from_folder && lacks_language(&error) => {
                let file = error.place().file.as_deref().unwrap_or_default();
                skipping.log.add(SkipReason::OtherLanguage, file, None);
                self.other_languages.get_or_insert(error);
            }
            (Err(error), _) => skipping.pass_over(SkipReason::BadFile, error)?,
        }
        Ok(None)
    }

    /// Fails if there were only files in other languages.
    pub fn finish(self) -> Result<()> {
        match self.other_languages {
            Some(error) if !self.has_read_any => Err(error),
            _ => Ok(()),
        }
    }
}
