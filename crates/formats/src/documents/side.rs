//! One side of a bitext, as a corpus.

use super::File;
use crate::{BitextFormat, Result, SkipReason, pairs};

pub(super) fn read(file: &mut File, layout: BitextFormat) -> Result<()> {
    let (options, mut reader) = (file.options, std::mem::take(&mut file.carried.memory));
    let wanted = options.language.as_slice();
    let memory = reader.read(file.stretch(), layout, wanted, &options.skipping)?;
    let languages = match memory.side(file.text, wanted.first()) {
        // It may still come.
        Err(error) if pairs::lacks_language(&error) && !file.is_last => Vec::new(),
        outcome => outcome?,
    };
    for unit in &memory.units {
        let texts = unit.texts_in(&languages);
        if texts.is_empty() {
            file.skip(SkipReason::OtherLanguage, unit.line);
        }
        for text in texts {
            let name = file.text.name();
            pairs::push_side(file.document(), name, unit.line, &unit.attributes, text);
        }
    }
    file.carried.memory = reader;
    Ok(())
}
