//! The formats with a segment a line.

use std::ops::Range;

use lexometry_base::Result;
use lexometry_language::tokenizer::{Tokenizer, WhiteSpace, for_each_field};

use super::{File, prose::character_counter};
use crate::Format;

pub(super) fn read(file: &mut File, format: Format, keep_blank_lines: bool) -> Result<()> {
    let start = file.start;
    let mut characters_before = character_counter(file.text.raw());
    for line in file.lines() {
        let (number, offset, line) = line?;
        if line.trim_start().is_empty() && !keep_blank_lines {
            file.carried.is_after_blank_line = true;
            continue;
        }
        if format == Format::Tagged
            && let Some(token) = WhiteSpace
                .split(line)
                .into_iter()
                .find(|token| split_tag(token).is_none())
        {
            let problem = format!("`{token}` has no tag; expected `word/TAG` or `word(TAG)`");
            file.pass_over(file.text.error(number, problem))?;
            // On one side of a bitext, the lines below must stay in step.
            if keep_blank_lines {
                file.document().push_text("", start.bytes + offset);
            }
            continue;
        }
        let sink = if std::mem::take(&mut file.carried.is_after_blank_line) {
            file.start_document(None)
        } else {
            file.document()
        };
        sink.set_line(number);
        sink.set_character(start.characters + characters_before(offset));
        sink.push_text(line, start.bytes + offset);
    }
    Ok(())
}

fn split_tag(token: &str) -> Option<(&str, &str)> {
    let filled = |(word, tag): &(&str, &str)| !word.is_empty() && !tag.is_empty();
    let bracketed = token
        .strip_suffix(')')
        .and_then(|rest| rest.rsplit_once('('))
        .filter(|(_, tag)| !tag.contains('/'));
    bracketed
        .filter(filled)
        .or_else(|| token.rsplit_once('/').filter(filled))
}

/// The tokeniser for the lines of [`Format::Tagged`].
#[derive(Clone, Copy, Debug)]
pub struct Tagged;

impl Tokenizer for Tagged {
    fn name(&self) -> &str {
        "tagged"
    }

    fn layers(&self) -> &[&str] {
        &["pos"]
    }

    fn tokenize(&self, text: &str, emit: &mut dyn FnMut(Range<usize>, &[&str])) {
        for_each_field(text, |chunk| match split_tag(&text[chunk.clone()]) {
            Some((word, tag)) => emit(chunk.start..chunk.start + word.len(), &[tag]),
            None => emit(chunk, &[]),
        });
    }
}
