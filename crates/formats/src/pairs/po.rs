//! Gettext catalogues, as the GNU gettext manual describes them.
//!
//! The parser is our own: `polib` panics on malformed lines, and its errors have no place.

use lexometry_base::{Error, Result};
use lexometry_language::Language;

use super::memory::{Memory, Unit, are_akin};
use crate::{SkipReason, Skipping, markup::Stretch};

/// Where a piece of a catalogue may end.
pub(crate) fn before_last_entry(text: &str) -> Option<usize> {
    let (mut last, mut is_translated) = (None, false);
    for (start, line) in lexometry_base::lines(text) {
        let begins_entry = ["#", "msgid", "msgctxt"]
            .iter()
            .any(|it| line.starts_with(it));
        if is_translated && begins_entry {
            last = Some(start);
        }
        is_translated = line.starts_with("msgstr") || is_translated && !begins_entry;
    }
    last
}

/// `sides` keeps the numbers of the two languages for later stretches.
pub(super) fn read(
    stretch: Stretch,
    sides: &mut Option<[usize; 2]>,
    wanted: &[Language],
    skipping: &Skipping,
    memory: &mut Memory,
) -> Result<()> {
    let (text, entries) = (stretch.text, parse(stretch));
    memory.is_work_list = true;
    if entries.is_empty() {
        return Ok(());
    }
    let sides = *sides.get_or_insert_with(|| {
        let header = entries.iter().find(|entry| entry.is_header());
        let header = header.and_then(|header| header.translations.first());
        memory.number_sides(languages(header.map_or("", |it| it), wanted), wanted)
    });
    for entry in entries {
        match entry.fault() {
            Some((line, problem)) => {
                skipping.pass_over(SkipReason::BadRecord, text.error(line, problem))?;
            }
            None if entry.is_header() => {}
            None if entry.is_unusable => {
                skipping
                    .log
                    .add(SkipReason::Unusable, text.name(), Some(entry.line));
            }
            None => memory.units.extend(entry.units(sides)),
        }
    }
    Ok(())
}

/// Messages are in English, unless the header or a wanted pair without English says otherwise.
fn languages(header: &str, wanted: &[Language]) -> [Option<Language>; 2] {
    let field = |name: &str| -> Option<Language> {
        let mut fields = header.lines().filter_map(|line| line.split_once(':'));
        let (_, locale) = fields.find(|(key, _)| key.trim().eq_ignore_ascii_case(name))?;
        locale.split(['@', '.']).next()?.parse().ok()
    };
    let target = field("Language");
    let is_english = |language: &Language| are_akin(language, &Language::ENGLISH);
    let may_be_english = !target.as_ref().is_some_and(is_english)
        && (wanted.len() < 2 || wanted.iter().any(is_english));
    let source = field("X-Source-Language").or(may_be_english.then_some(Language::ENGLISH));
    [source, target]
}

#[derive(Default)]
struct Entry {
    /// That of its `msgid`.
    line: usize,
    context: Option<String>,
    id: Option<String>,
    plural: Option<String>,
    translations: Vec<String>,
    /// Its comments, as attributes.
    comments: Vec<(&'static str, String)>,
    /// It is fuzzy or obsolete.
    is_unusable: bool,
    error: Option<(usize, String)>,
}

fn parse(stretch: Stretch) -> Vec<Entry> {
    let (mut entries, mut entry) = (Vec::new(), Entry::default());
    for (number, line) in stretch.text.lines() {
        let number = stretch.lines_before + number;
        let obsolete = line
            .trim()
            .strip_prefix("#~")
            .filter(|rest| !rest.starts_with('|'));
        let line = obsolete.unwrap_or(line).trim();
        if entry.ends_before(line) {
            entries.push(std::mem::take(&mut entry));
        }
        entry.is_unusable |= obsolete.is_some() && !line.is_empty();
        if let Err(error) = entry.add_line(number, line) {
            entry.error.get_or_insert((number, error.message().into()));
        }
    }
    if entry.line > 0 || entry.error.is_some() {
        entries.push(entry);
    }
    entries
}

impl Entry {
    fn is_header(&self) -> bool {
        self.id.as_deref() == Some("") && self.context.is_none()
    }

    fn ends_before(&self, line: &str) -> bool {
        let is_id = line.starts_with("msgid") && !line.starts_with("msgid_plural");
        let starts_entry = is_id || line.starts_with("msgctxt");
        let is_complete = !self.translations.is_empty() || self.error.is_some();
        is_complete && line.starts_with('#') || starts_entry && (self.id.is_some() || is_complete)
    }

    fn add_line(&mut self, number: usize, line: &str) -> Result<()> {
        if line.is_empty() {
            return Ok(());
        } else if let Some(comment) = line.strip_prefix('#') {
            self.add_comment(comment);
            return Ok(());
        }
        let (keyword, strings) = line.split_at(line.find('"').unwrap_or(line.len()));
        let keyword = keyword.trim_end();
        if keyword == "msgid" || self.line == 0 {
            self.line = number;
        }
        let field = match keyword {
            "msgctxt" => self.context.insert(String::new()),
            "msgid" => self.id.insert(String::new()),
            "msgid_plural" => self.plural.insert(String::new()),
            _ if keyword == "msgstr" || keyword.starts_with("msgstr[") => {
                self.translations.push_mut(String::new())
            }
            "" => self
                .last_field()
                .ok_or_else(|| Error::syntax("this string has no keyword"))?,
            _ => {
                return Err(Error::syntax(
                    "expected `msgid`, `msgstr`, a string or a comment",
                ));
            }
        };
        field.push_str(&unquote(strings)?);
        Ok(())
    }

    fn last_field(&mut self) -> Option<&mut String> {
        let translation = self.translations.last_mut();
        translation
            .or(self.plural.as_mut())
            .or(self.id.as_mut())
            .or(self.context.as_mut())
    }

    fn add_comment(&mut self, comment: &str) {
        match comment.split_at_checked(1).unwrap_or_default() {
            (",", flags) => self.is_unusable |= flags.split(',').any(|it| it.trim() == "fuzzy"),
            (":", places) => self.comments.push(("location", places.trim().into())),
            ("." | " ", note) => self.comments.push(("note", note.trim().into())),
            _ => {}
        }
    }

    fn fault(&self) -> Option<(usize, &str)> {
        match &self.error {
            Some((line, problem)) => Some((*line, problem)),
            None if self.id.is_none() => Some((self.line, "this entry has no `msgid`")),
            None if self.translations.is_empty() => Some((self.line, "this entry has no `msgstr`")),
            None => None,
        }
    }

    /// The singular goes with the first form, and the plural with each further one, or with the
    /// only one of a language that has no plural.
    fn units(self, [source, target]: [usize; 2]) -> Vec<Unit> {
        let mut unit = Unit::new(self.line);
        unit.describe("context", self.context.as_deref().unwrap_or_default());
        self.comments
            .iter()
            .for_each(|(name, value)| unit.describe(name, value));
        let (first, further) = self.translations.split_at(1);
        let plural_forms = if further.is_empty() { first } else { further };
        let messages = [(self.id, first), (self.plural, plural_forms)].into_iter();
        let units = messages.filter_map(|(message, forms)| {
            let mut variants = vec![(source, message?)];
            variants.extend(
                forms
                    .iter()
                    .filter(|it| !it.is_empty())
                    .map(|it| (target, it.clone())),
            );
            variants.dedup();
            Some(unit.with_variants(variants))
        });
        units.collect()
    }
}

/// The text of one or more C strings.
fn unquote(mut rest: &str) -> Result<String> {
    let unclosed = || Error::syntax("expected a string in quotation marks");
    let mut bytes = Vec::new();
    loop {
        rest = rest.strip_prefix('"').ok_or_else(unclosed)?;
        loop {
            let (plain, marked) = rest.split_at(rest.find(['"', '\\']).ok_or_else(unclosed)?);
            bytes.extend(plain.bytes());
            rest = &marked[1..];
            if marked.starts_with('"') {
                break;
            }
            let (byte, len) = escaped_byte(rest)?;
            // Of the control characters, only a line break matters to the text.
            bytes.push(if byte.is_ascii_control() && byte != b'\n' {
                b' '
            } else {
                byte
            });
            rest = &rest[len..];
        }
        rest = rest.trim_start();
        if rest.is_empty() || rest.starts_with('#') {
            return String::from_utf8(bytes)
                .map_err(|_| Error::syntax("the escaped bytes of this string are not UTF-8"));
        }
    }
}

/// The byte that an escape stands for, and its length after the backslash.
fn escaped_byte(escape: &str) -> Result<(u8, usize)> {
    let number = |start: usize, most: usize, radix: u32| {
        let digits = escape[start..]
            .chars()
            .take(most)
            .take_while(|c| c.is_digit(radix));
        let end = start + digits.count();
        Some((u8::from_str_radix(&escape[start..end], radix).ok()?, end))
    };
    let found = match escape.bytes().next() {
        Some(b'n') => Some((b'\n', 1)),
        Some(b't' | b'r' | b'a' | b'b' | b'f' | b'v') => Some((b' ', 1)),
        Some(same @ (b'"' | b'\\' | b'\'' | b'?')) => Some((same, 1)),
        Some(b'x') => number(1, 2, 16),
        _ => number(0, 3, 8),
    };
    found.ok_or_else(|| Error::syntax("unknown escape; write a backslash as `\\\\`"))
}
