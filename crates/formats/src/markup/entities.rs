//! The entities that an XML file declares for itself. External ones are never read.

use std::{borrow::Cow, collections::HashMap, rc::Rc};

use lexometry_base::{Error, ErrorKind, Result};
use quick_xml::{escape::resolve_predefined_entity, events::BytesRef};

/// The deepest that entities may refer to each other.
const MAX_DEPTH: usize = 16;
/// The bytes that entities may add to a file beyond its own size.
const ALLOWANCE: usize = 8 << 20;

#[derive(Default)]
pub(super) struct Entities {
    /// An external entity has no value.
    declared: HashMap<String, Option<Rc<str>>>,
    /// Such a file may use HTML's names, which DocBook, XHTML and TEI all declare.
    has_external_dtd: bool,
    file_bytes: usize,
    added: usize,
}

/// What a reference stands for.
pub(super) enum Replacement {
    Text(Cow<'static, str>),
    /// It may hold elements and further references.
    Markup(Rc<str>),
}

impl Entities {
    /// Takes note of so many more bytes of the file.
    pub fn allow(&mut self, bytes: usize) {
        self.file_bytes += bytes;
    }

    /// Takes the declarations of a `<!DOCTYPE …>`. The first one of a name counts.
    pub fn declare(&mut self, doctype: &str) {
        self.has_external_dtd = doctype.contains("SYSTEM") || doctype.contains("PUBLIC");
        let mut rest = doctype;
        while let Some((_, declaration)) = rest.split_once("<!") {
            rest = match declaration.strip_prefix("--") {
                Some(comment) => comment.split_once("-->").map_or("", |(_, after)| after),
                None => self.declare_one(declaration).unwrap_or(declaration),
            };
        }
    }

    /// Gives what follows the declaration, if it is that of an entity.
    fn declare_one<'a>(&mut self, declaration: &'a str) -> Option<&'a str> {
        let named = declaration.strip_prefix("ENTITY")?.trim_start();
        let (name, definition) = named.split_once(char::is_whitespace)?;
        let definition = definition.trim_start();
        let (value, rest) = match definition.chars().next()? {
            quote @ ('"' | '\'') => {
                let (value, rest) = definition[1..].split_once(quote)?;
                (Some(value.into()), rest)
            }
            _ => (None, definition),
        };
        self.declared.entry(name.into()).or_insert(value);
        Some(rest)
    }

    /// Looks up `&name;`, which stands inside `depth` other entities.
    pub fn resolve(&mut self, name: &str, depth: usize) -> Result<Replacement> {
        if let Some(text) = resolve_predefined_entity(name) {
            return Ok(Replacement::Text(text.into()));
        }
        if let Some(character) = BytesRef::new(name)
            .resolve_char_ref()
            .map_err(Error::syntax)?
        {
            return Ok(Replacement::Text(character.to_string().into()));
        }
        match self.declared.get(name) {
            Some(Some(_)) if depth == MAX_DEPTH => {
                Err(Error::limit("entities inside each other", MAX_DEPTH))
            }
            Some(Some(value)) => {
                self.added += value.len() + 1;
                let limit = self.file_bytes + ALLOWANCE;
                if self.added > limit {
                    return Err(Error::limit("bytes from entities", limit));
                }
                Ok(Replacement::Markup(value.clone()))
            }
            Some(None) => Err(Error::syntax(format!(
                "the entity `&{name};` is another file, which is never read; write its text here"
            ))),
            None => self.of_html(name),
        }
    }

    fn of_html(&self, name: &str) -> Result<Replacement> {
        let reference = format!("&{name};");
        match html_escape::decode_html_entities(&reference) {
            text if self.has_external_dtd && text != reference => {
                Ok(Replacement::Text(text.into_owned().into()))
            }
            _ => Err(Error::syntax(format!(
                "unknown entity `{reference}`; write the character itself"
            ))),
        }
    }

    /// Appends an attribute's value to `out`. What is no known reference, such as the `&` of an
    /// address, stays as it is.
    pub fn expand(&mut self, value: &str, depth: usize, out: &mut String) -> Result<()> {
        let mut pieces = value.split('&');
        out.extend(pieces.next());
        for piece in pieces {
            let reference = piece.split_once(';');
            match reference.map(|(name, after)| (self.resolve(name, depth), after)) {
                Some((Ok(Replacement::Text(text)), after)) => out.extend([&text, after]),
                Some((Ok(Replacement::Markup(inner)), after)) => {
                    self.expand(&inner, depth + 1, out)?;
                    out.push_str(after);
                }
                Some((Err(error), _)) if error.kind() == ErrorKind::Limit => {
                    return Err(error);
                }
                _ => out.extend(["&", piece]),
            }
        }
        Ok(())
    }
}
