//! Plain prose.

use std::ops::Range;

use lexometry_base::{Offset, lines};

use crate::Sink;

/// Reports a segment for each paragraph. A blank line or an ideographic-space indent begins one.
///
/// The prose begins on `first_line` of its source. With `count_lines` its line breaks are those of
/// the source, which those in a JSON string are not.
#[doc(hidden)]
pub fn read_prose(prose: &str, first_line: usize, count_lines: bool, sink: &mut dyn Sink) {
    let mut start = Offset::default();
    start.lines = first_line.saturating_sub(1);
    read_piece(prose, start, count_lines, sink);
}

/// Like [`read_prose`], for prose that begins anywhere in its source.
pub(super) fn read_piece(prose: &str, start: Offset, count_lines: bool, sink: &mut dyn Sink) {
    let mut paragraph: Option<(usize, Range<usize>)> = None;
    let mut characters_before = character_counter(prose);
    // A blank line at the end closes the last paragraph.
    for (number, (offset, line)) in lines(prose).chain([(0, "")]).enumerate() {
        let is_blank = line.trim().is_empty();
        if let Some((line, bytes)) = paragraph.take_if(|_| is_blank || line.starts_with('\u{3000}'))
        {
            sink.set_line(line);
            sink.set_character(start.characters + characters_before(bytes.start));
            sink.push_text(&prose[bytes.clone()], start.bytes + bytes.start);
        }
        if !is_blank {
            let source_line = start.lines + 1 + if count_lines { number } else { 0 };
            let (_, bytes) = paragraph.get_or_insert((source_line, offset..offset));
            bytes.end = offset + line.len();
        }
    }
}

/// Tells how many characters of a text stand before each of some bytes, which come in order. A
/// byte-order mark is not one.
pub(super) fn character_counter(text: &str) -> impl FnMut(usize) -> usize {
    let mut counted_bytes = text.len() - text.trim_start_matches('\u{feff}').len();
    let mut characters = 0;
    move |byte| {
        characters += text[counted_bytes..byte].chars().count();
        counted_bytes = byte;
        characters
    }
}
