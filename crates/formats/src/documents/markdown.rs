//! CommonMark with GitHub's extensions. It may hold any HTML, so it is read as the page that it
//! renders to.

use std::{cell::Cell, fmt};

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, html::write_html_fmt};

use super::{
    File,
    flow::Flow,
    html::{ends_paragraph, read_page},
};
use crate::{
    Result,
    markup::{HtmlParser, LineCounter},
};

const EXTENSIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_GFM)
    .union(Options::ENABLE_HEADING_ATTRIBUTES);

/// Where a piece may end: before a block that follows a blank line, outside code.
pub(super) fn before_last_block(text: &str) -> Option<usize> {
    let (mut last, mut fence, mut is_after_blank) = (None, None, false);
    for (start, line) in lexometry_base::lines(text) {
        if fence.is_none() && is_after_blank && line.starts_with(|c: char| !c.is_whitespace()) {
            last = Some(start);
        }
        fence = match (fence, code_fence(line)) {
            (None, opening) => opening.map(|(marks, _)| marks),
            (Some(opening), Some((closing, ""))) if closing.starts_with(opening) => None,
            (open, _) => open,
        };
        is_after_blank = line.trim().is_empty();
    }
    last
}

/// The marks of a line that may open or close a block of code, and what follows them.
fn code_fence(line: &str) -> Option<(&str, &str)> {
    const FEWEST_MARKS: usize = 3;
    let line = line.trim();
    let mark = line.chars().next().filter(|c| "`~".contains(*c))?;
    let (marks, info) = line.split_at(line.len() - line.trim_start_matches(mark).len());
    let is_inline_code = mark == '`' && info.contains('`');
    (marks.len() >= FEWEST_MARKS && !is_inline_code).then_some((marks, info))
}

pub(super) fn read(file: &mut File) -> Result<()> {
    let (text, stretch) = (file.text, file.stretch());
    let (front_matter, body) = match file.start.bytes {
        0 => split_front_matter(text.as_str()),
        _ => ("", text.as_str()),
    };
    let body_start = text.as_str().len() - body.len();
    let mut lines = LineCounter::new(text.as_str());
    let line = Cell::new(1);
    let events = Parser::new_ext(body, EXTENSIONS).into_offset_iter();
    let events = events.filter_map(|(event, bytes)| {
        if !matches!(event, Event::End(_)) {
            line.set(stretch.lines_before + lines.line_at(body_start + bytes.start));
        }
        without_footnote_numbers(event)
    });
    let mut page = Page {
        parser: file
            .carried
            .html
            .get_or_insert_with(|| HtmlParser::new(false)),
        line: &line,
    };
    write_html_fmt(&mut page, events).map_err(|error| text.error(line.get(), error))?;
    let page = page.parser.take_finished(stretch, ends_paragraph)?;

    for (key, value) in front_matter.lines().filter_map(field) {
        file.document().set_attribute(key, value);
    }
    read_page(&mut Flow::new(file), page.root());
    Ok(())
}

/// The YAML between `---` lines or the TOML between `+++` lines at the top, and what follows.
fn split_front_matter(text: &str) -> (&str, &str) {
    let mut lines = lexometry_base::lines(text).map(|(start, line)| (start, line.trim_end()));
    let fence = lines.next().map_or("", |(_, line)| line);
    let mut lines = lines.peekable();
    // A thematic break at the top is followed by prose, and not by a field or a comment.
    let has_fields = lines.peek().is_some_and(|(_, line)| {
        line.starts_with('#')
            || line
                .split_once([':', '='])
                .is_some_and(|(key, _)| is_key(key))
    });
    if !(["---", "+++"].contains(&fence) && has_fields) {
        return ("", text);
    }
    match lines.find(|&(_, line)| line == fence || line == "...") {
        Some((start, line)) => (&text[..start], &text[start + line.len()..]),
        None => ("", text),
    }
}

fn is_key(key: &str) -> bool {
    !key.is_empty() && !key.trim_end().contains(char::is_whitespace)
}

/// A line such as `title: "Owls"` at the top level.
fn field(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once([':', '='])?;
    is_key(key).then(|| (key.trim_end(), value.trim().trim_matches(['"', '\''])))
}

/// The renderer would add a number to each footnote and to the word that it follows.
fn without_footnote_numbers(event: Event) -> Option<Event> {
    match event {
        Event::FootnoteReference(_) => None,
        Event::Start(Tag::FootnoteDefinition(_)) => Some(Event::Html("<aside>".into())),
        Event::End(TagEnd::FootnoteDefinition) => Some(Event::Html("</aside>".into())),
        event => Some(event),
    }
}

/// Hands each piece of HTML to the parser as it is rendered, with its line in the Markdown.
struct Page<'a> {
    parser: &'a mut HtmlParser,
    line: &'a Cell<usize>,
}

impl fmt::Write for Page<'_> {
    fn write_str(&mut self, piece: &str) -> fmt::Result {
        self.parser.feed(piece, self.line.get());
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::before_last_block;

    #[test]
    fn no_piece_ends_inside_a_block_of_code() {
        for start in ["```owl``` hoots\n\n", "Owls hoot.\n\n"] {
            for code in ["```\ncode\n\ncode\n", "```\n```rust\n\ncode\n"] {
                let text = format!("{start}{code}");
                assert_eq!(before_last_block(&text), Some(start.len()), "{text}");
            }
        }
    }
}
