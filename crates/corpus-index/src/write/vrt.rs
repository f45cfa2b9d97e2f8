//! Writing vertical text.

use std::{
    cmp::Reverse,
    io::{BufWriter, Write},
};

use lexometry_base::escape;

use crate::{Attribute, Case, Corpus, Position, Result, Span, View};

/// An element to write.
struct Tag<'a> {
    span: Span,
    name: &'a str,
    attributes: Vec<(&'a str, &'a str)>,
}

impl Tag<'_> {
    /// The order in which tags open: of those with the same tokens, documents first and then
    /// sentences.
    fn order(&self) -> (Position, bool, Reverse<Position>, usize) {
        let depth = ["text", "doc", "p", "s"]
            .iter()
            .position(|&it| it == self.name);
        let Span { start, end } = self.span;
        (
            start,
            start < end,
            Reverse(end),
            depth.unwrap_or(usize::MAX),
        )
    }

    fn write_start(&self, out: &mut impl Write) -> Result<()> {
        write!(out, "<{}", xml_name(self.name))?;
        for (key, value) in &self.attributes {
            write!(out, " {}=\"{}\"", xml_name(key), escaped(value))?;
        }
        Ok(writeln!(
            out,
            "{}>",
            if self.span.is_empty() { "/" } else { "" }
        )?)
    }
}

impl Corpus {
    /// Writes vertical text, as CWB and Sketch Engine read it: a token a line with a column for
    /// each layer, inside `text`, `s` and all the corpus's elements. A `<g/>` stands where there
    /// was no space.
    pub fn write_vrt(&self, out: impl Write) -> Result<()> {
        let mut out = BufWriter::new(out);
        let names: Vec<_> = self.layers().map(xml_name).collect();
        writeln!(
            out,
            "<!-- #vrt positional-attributes: {} -->",
            names.join(" ")
        )?;
        let written = self.view().case(Case::Written);
        let layers: Vec<_> = self
            .layers()
            .map(|it| written.layer(it))
            .collect::<Result<_>>()?;

        let mut tags = self.tags()?.into_iter().peekable();
        let mut open: Vec<Tag> = Vec::new();
        for at in (0..=self.len() as u32).map(Position) {
            // Elements may overlap, so the one that ends need not be the innermost.
            while let Some(index) = open.iter().rposition(|tag| tag.span.end == at) {
                writeln!(out, "</{}>", xml_name(open.remove(index).name))?;
            }
            while let Some(tag) = tags.next_if(|tag| tag.span.start == at) {
                tag.write_start(&mut out)?;
                open.extend((!tag.span.is_empty()).then_some(tag));
            }
            if at.index() < self.len() {
                self.write_token(&layers, at, &mut out)?;
            }
        }
        Ok(out.flush()?)
    }

    fn write_token(&self, layers: &[View], at: Position, out: &mut impl Write) -> Result<()> {
        if !self.written().space_before(at) && !self.written().starts_segment(at) {
            out.write_all(b"<g/>\n")?;
        }
        let mut separator = "";
        for layer in layers {
            let value = escape::tsv(layer.word_at(at));
            out.write_all(std::mem::replace(&mut separator, "\t").as_bytes())?;
            if value.contains(['&', '<', '>']) {
                let value = value.replace('&', "&amp;").replace('<', "&lt;");
                out.write_all(value.replace('>', "&gt;").as_bytes())?;
            } else {
                out.write_all(value.as_bytes())?;
            }
        }
        Ok(out.write_all(b"\n")?)
    }

    /// The marked elements, and the implicit ones that they leave room for, in opening order.
    fn tags(&self) -> Result<Vec<Tag<'_>>> {
        let is_marked = |names: &[&str]| self.element_names().any(|it| names.contains(&it));
        let mut names: Vec<_> = self.element_names().collect();
        names.extend((!is_marked(&["text", "doc"])).then_some("text"));
        names.extend((!is_marked(&["s", "sentence", "sent"])).then_some("s"));
        let has_paragraphs = self.sentences().count() > self.segment_count();
        names.extend((has_paragraphs && !is_marked(&["p"])).then_some("p"));

        let of_segments = |it: &&Attribute| it.is_of_segments();
        let (of_documents, of_sentences): (Vec<_>, Vec<_>) = (self.attributes().iter())
            .filter(of_segments)
            .partition(|attribute| self.describes_documents(attribute));
        let mut tags = Vec::new();
        for name in names {
            let inherited = match name {
                "text" | "doc" => &of_documents[..],
                "s" | "sentence" | "sent" => &of_sentences[..],
                _ => &[],
            };
            let keys = self.keys_of(name, inherited);
            tags.extend(
                self.elements(name)?
                    .spans()
                    .iter()
                    .map(|&span| self.tag(name, span, &keys)),
            );
        }
        tags.sort_by_key(Tag::order);
        Ok(tags)
    }

    /// An element's own attributes and those that it takes from its segments, each with its key.
    fn keys_of<'a>(
        &'a self,
        name: &str,
        inherited: &[&'a Attribute],
    ) -> Vec<(&'a str, &'a Attribute)> {
        let own = self.attributes().iter().filter_map(|attribute| {
            let key = attribute.name().strip_prefix(name)?.strip_prefix('.')?;
            (!attribute.is_of_segments()).then_some((key, attribute))
        });
        let mut keys: Vec<_> = own.collect();
        for &attribute in inherited {
            let full = attribute.name();
            let key = full
                .strip_prefix(name)
                .and_then(|it| it.strip_prefix('.'))
                .unwrap_or(full);
            if keys.iter().all(|&(known, _)| known != key) {
                keys.push((key, attribute));
            }
        }
        keys
    }

    fn tag<'a>(&'a self, name: &'a str, span: Span, keys: &[(&'a str, &'a Attribute)]) -> Tag<'a> {
        let value = |&(key, it): &(&'a str, &'a Attribute)| Some((key, it.value_of(span)?));
        let mut attributes: Vec<_> = keys.iter().filter_map(value).collect();
        if name == "text" && !span.is_empty() && attributes.iter().all(|&(key, _)| key != "id") {
            attributes.insert(0, ("id", self.document_name(self.document_at(span.start))));
        }
        Tag {
            span,
            name,
            attributes,
        }
    }

    /// Whether an attribute changes only between documents.
    fn describes_documents(&self, attribute: &Attribute) -> bool {
        let starts_document = |at: Position| self.document(self.document_at(at)).start == at;
        attribute
            .token_values()
            .all(|(span, _)| starts_document(span.start))
    }
}

/// A name of anything, as XML allows it for an element or attribute.
fn xml_name(name: &str) -> String {
    let name = name.replace(|c: char| !c.is_alphanumeric() && !"_-.".contains(c), "_");
    let is_led_well = name.starts_with(|c: char| c.is_alphabetic() || c == '_');
    if is_led_well {
        name
    } else {
        format!("_{name}")
    }
}

fn escaped(value: &str) -> String {
    escape::xml(&escape::tsv(value))
}
