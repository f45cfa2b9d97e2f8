//! Where a long file may be cut, so that it is read a piece at a time.

use crate::Format;

/// Gives the last byte of a text at which a piece may end.
pub(super) type Cut = fn(&str) -> Option<usize>;

/// How a format is cut, unless it can only be read whole. Tables and JSON are cut only to keep
/// within a budget, since their layout is told from all that is read at once.
pub(super) fn of(format: Format, has_budget: bool, is_in_array: bool) -> Option<Cut> {
    Some(match format {
        Format::Text => after_paragraph,
        Format::Lines | Format::Tokens | Format::Tagged | Format::Vrt | Format::Jsonl => after_line,
        Format::Conllu => after_sentence,
        Format::Csv if has_budget => after_row,
        Format::Json if has_budget && is_in_array => |text| after_record(text, 1),
        Format::Json if has_budget => |text| after_record(text, 0),
        _ => return None,
    })
}

fn after_line(text: &str) -> Option<usize> {
    text.rfind('\n').map(|end| end + 1)
}

/// Each whole line and the byte after it, from the last to the first.
fn lines_backwards(text: &str) -> impl Iterator<Item = (&str, usize)> + Clone {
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

/// After a comma of an outermost array, or a line end between values. The text begins `depth`
/// brackets deep.
fn after_record(text: &str, mut depth: usize) -> Option<usize> {
    let (mut last, mut is_in_array, mut is_in_string) = (None, depth > 0, false);
    let mut bytes = text.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' if is_in_string => _ = bytes.next(),
            b'"' => is_in_string = !is_in_string,
            _ if is_in_string => {}
            b'[' | b'{' => {
                is_in_array = if depth == 0 {
                    byte == b'['
                } else {
                    is_in_array
                };
                depth += 1;
            }
            b']' | b'}' => depth = depth.saturating_sub(1),
            b',' if depth == 1 && is_in_array => last = Some(at + 1),
            b'\n' if depth == 0 => last = Some(at + 1),
            _ => {}
        }
    }
    last
}
