//! Vertical text: a token a line, between tags that have lines of their own.

use std::borrow::Cow;

use quick_xml::{escape::unescape, events::attributes::Attributes};

use super::{File, elements::Elements};
use crate::{
    Result, Token,
    markup::{MAX_NESTING, attributes},
};

const MAX_COLUMNS: usize = 256;

pub(super) fn read(file: &mut File, named_columns: Option<&[String]>) -> Result<()> {
    let mut columns: Vec<String> =
        named_columns.map_or(["word", "pos", "lemma"].map(String::from).into(), Vec::from);
    let mut elements = Elements::default();
    let (mut in_segment, mut glued) = (false, false);
    for line in file.lines() {
        let (number, _, line) = line?;
        let trimmed = line.trim();
        if let Some(declared) = trimmed
            .strip_prefix("<!-- #vrt positional-attributes:")
            .filter(|_| named_columns.is_none())
        {
            columns = declared
                .trim_end_matches("-->")
                .split_whitespace()
                .map(|name| name.trim_end_matches('/').into())
                .collect();
        } else if let Some(tag) = tag_content(trimmed) {
            let content = tag.trim_matches('/');
            let name = content.split_whitespace().next().unwrap_or_default();
            if tag.ends_with('/') || tag.starts_with(['?', '!']) {
                glued |= name == "g";
                continue;
            }
            if in_segment && (name == "s" || !elements.inside("s")) {
                end_segment(file, &elements);
                in_segment = false;
            }
            if tag.starts_with('/') {
                elements.close(name).ok_or_else(|| {
                    file.text
                        .error(number, format!("`</{name}>` closes nothing"))
                })?;
            } else if elements.depth() == MAX_NESTING {
                return Err(file
                    .text
                    .error(number, format!("more than {MAX_NESTING} elements are open")));
            } else {
                elements.open(
                    file,
                    name,
                    attributes(file.text, number, Attributes::html(content, name.len()))?,
                );
            }
        } else if !trimmed.is_empty() {
            if !std::mem::replace(&mut in_segment, true) {
                elements.start_segment(file, number);
            }
            let values: Vec<_> = line
                .trim_end()
                .split('\t')
                .map(|value| unescape(value).unwrap_or(Cow::from(value)))
                .collect();
            if values.len() > MAX_COLUMNS {
                return Err(file
                    .text
                    .error(number, format!("more than {MAX_COLUMNS} columns")));
            }
            columns
                .extend((columns.len()..values.len()).map(|index| format!("column{}", index + 1)));
            let word_column = columns.iter().position(|name| name == "word").unwrap_or(0);
            let word = values
                .get(word_column)
                .map(|word| word.trim())
                .filter(|word| !word.is_empty());
            let word = word.ok_or_else(|| file.text.error(number, "the word is empty"))?;
            let others = columns
                .iter()
                .zip(&values)
                .enumerate()
                .filter(|&(index, _)| index != word_column);
            let layers: Vec<_> = others
                .map(|(_, (name, value))| (name.as_str(), &**value))
                .collect();
            file.sink.push_token(Token {
                word,
                space_before: !std::mem::take(&mut glued),
                layers: &layers,
                bytes: None,
            });
        } else if elements.depth() == 0 && std::mem::take(&mut in_segment) {
            end_segment(file, &elements);
        }
    }
    if in_segment {
        end_segment(file, &elements);
    }
    Ok(())
}

fn end_segment(file: &mut File, elements: &Elements) {
    if elements.inside("s") {
        file.sink.end_sentence();
    }
    file.sink.end_segment();
}

/// What stands between the angle brackets, if the line is a tag and not a token such as `<` or
/// `<3`.
fn tag_content(line: &str) -> Option<&str> {
    let content = line
        .strip_prefix('<')?
        .strip_suffix('>')
        .filter(|content| !content.contains(">\t"))?;
    content
        .trim_start_matches('/')
        .starts_with(|c: char| c.is_alphabetic() || "_?!".contains(c))
        .then_some(content)
}
