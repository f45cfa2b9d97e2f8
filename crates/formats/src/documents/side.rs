//! One side of a bitext, as a corpus.

use super::File;
use crate::{BitextFormat, Result, SkipReason, pairs};

pub(super) fn read(file: &mut File, layout: BitextFormat) -> Result<()> {
    let language = file.options.language.as_ref();
    let memory = pairs::read_memory(
        file.text,
        layout,
        language.into_iter(),
        &file.options.skipping,
    )?;
    let languages = memory.side(file.text, language)?;
    for unit in &memory.units {
        let texts = unit.texts_in(&languages);
        if texts.is_empty() {
            file.skip(SkipReason::OtherLanguage, unit.line);
        }
        let name = file.text.name();
        let sink = file.document();
        for text in texts {
            pairs::push_side(sink, name, unit.line, &unit.attributes, text);
        }
    }
    Ok(())
}
