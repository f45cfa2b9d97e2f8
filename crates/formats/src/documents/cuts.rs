//! Where a long file may be cut, so that it is read a piece at a time.

use super::{Carried, DocumentOptions, json, subtitles};
use crate::{Format, markup::before_last_tag, pairs::before_last_entry};

/// The last byte of some text at which a piece may end.
pub(super) fn last(
    text: &str,
    format: Format,
    options: &DocumentOptions,
    carried: &Carried,
) -> Option<usize> {
    match format {
        _ if is_read_whole(format, options) => None,
        Format::Text => after_paragraph(text),
        Format::Lines | Format::Tokens | Format::Tagged | Format::Vrt | Format::Jsonl => {
            after_line(text)
        }
        Format::Conllu => after_sentence(text),
        Format::Xml | Format::Tmx | Format::Xliff => before_last_tag(text),
        Format::Html => text.rfind('<'),
        Format::Po => before_last_entry(text),
        Format::Subtitles => subtitles::before_last_cue(text),
        Format::Csv => after_row(text),
        Format::Json => json::after_last_record(text, carried.json_opening, options.field()),
        #[cfg(feature = "markdown")]
        Format::Markdown => super::markdown::before_last_block(text),
        _ => None,
    }
}

/// Tables, JSON and Markdown are cut only to keep within a budget, since their layout or their
/// links are told from all that is read at once.
pub(super) fn is_read_whole(format: Format, options: &DocumentOptions) -> bool {
    matches!(format, Format::Csv | Format::Json | Format::Markdown)
        && options.max_bytes_at_once.is_none()
}

fn after_line(text: &str) -> Option<usize> {
    text.rfind('\n').map(|end| end + 1)
}

/// Each whole line and the byte after it, from the last to the first.
pub(super) fn lines_backwards(text: &str) -> impl Iterator<Item = (&str, usize)> + Clone {
    let mut end = after_line(text).unwrap_or(0);
    text[..end].split_inclusive('\n').rev().map(move |line| {
        end -= line.len();
        (line, end + line.len())
    })
}

fn after_paragraph(text: &str) -> Option<usize> {
    lines_backwards(text).find_map(|(line, end)| match line.trim().is_empty() {
        true => Some(end),
        false => line.starts_with('\u{3000}').then_some(end - line.len()),
    })
}

/// Comments belong to the next sentence, even across a blank line.
fn after_sentence(text: &str) -> Option<usize> {
    let mut pairs = lines_backwards(text).zip(lines_backwards(text).skip(1));
    let is_word = |line: &str| {
        !line.trim().is_empty() && !line.trim_start_matches('\u{feff}').starts_with('#')
    };
    pairs.find_map(|((line, end), (before, _))| {
        (line.trim().is_empty() && is_word(before)).then_some(end)
    })
}

/// A line end is that of a row, unless it lies in a cell that begins with a quotation mark.
fn after_row(text: &str) -> Option<usize> {
    let (mut last, mut is_quoted, mut may_open) = (None, false, true);
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            // The second of two marks opens the cell again.
            b'"' if is_quoted || may_open => (is_quoted, may_open) = (!is_quoted, true),
            b'\n' if !is_quoted => (last, may_open) = (Some(at + 1), true),
            _ => may_open = matches!(byte, b',' | b';' | b'\t'),
        }
    }
    last
}
