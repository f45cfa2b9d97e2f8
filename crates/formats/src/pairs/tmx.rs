//! Translation memories in TMX 1.1 to 1.4b.

use lexometry_base::{Error, Result, Text};
use lexometry_language::Language;

use super::{
    inline::{self, Inline},
    memory::{Memory, Unit},
};
use crate::{
    SkipReason, Skipping,
    markup::{Node, Stretch, XmlParser},
};

/// Every source is paired with every target, so their number has a limit.
const MAX_VARIANTS: usize = 1000;
/// Our own attributes, which are written as properties with TMX's prefix for unpublished types.
pub(super) const OWN_PROPERTIES: [&str; 2] = ["file", "confidence"];

pub(super) fn read(
    stretch: Stretch,
    xml: &mut XmlParser,
    skipping: &Skipping,
    memory: &mut Memory,
) -> Result<()> {
    let tree = xml.parse_records(stretch, |it, _| it.name() == "tu", &["tu"], skipping)?;
    let text = stretch.text;
    let mut reader = Reader {
        text,
        skipping,
        memory,
    };
    for root in tree.root().elements() {
        if root.name() != "tmx" {
            let problem = format!("expected `<tmx>`, found `<{}>`", root.name());
            return Err(text.error(root.line(), problem));
        }
        reader.read_units(root)?;
    }
    Ok(())
}

struct Reader<'a> {
    text: &'a Text,
    skipping: &'a Skipping,
    memory: &'a mut Memory,
}

impl Reader<'_> {
    fn read_units(&mut self, parent: Node) -> Result<()> {
        for child in parent.children() {
            let outcome = match child.name() {
                "header" => {
                    let language = child.attribute("srclang").and_then(|tag| tag.parse().ok());
                    self.memory.source_language = language;
                    Ok(())
                }
                "tu" => self.read_unit(child),
                "tuv" | "seg" => Err(self.misplaced(child, "`<tu>`")),
                "" => self.check_blank(child),
                _ => {
                    self.read_units(child)?;
                    Ok(())
                }
            };
            outcome.or_else(|error| self.skipping.pass_over(SkipReason::BadRecord, error))?;
        }
        Ok(())
    }

    fn read_unit(&mut self, tu: Node) -> Result<()> {
        let mut unit = Unit::new(tu.line());
        tu.attributes()
            .for_each(|(name, value)| unit.describe(name, value));
        let mut variants = Vec::new();
        for child in tu.children() {
            match child.name() {
                "tuv" => variants.push(self.read_variant(child, &mut unit)?),
                "prop" | "note" => describe(&mut unit, child),
                "seg" => return Err(self.misplaced(child, "`<tuv>`")),
                _ => self.check_blank(child)?,
            }
        }
        if variants.len() > MAX_VARIANTS {
            let error = Error::limit("variants in a unit", MAX_VARIANTS);
            return Err(error.in_file(self.text.name()).on_line(tu.line()));
        }
        let rows = inline::rows(variants).into_iter();
        self.memory
            .units
            .extend(rows.map(|row| unit.with_variants(row)));
        Ok(())
    }

    /// Text that stands beside the `seg`, or in place of one, is the variant's too.
    fn read_variant(&mut self, tuv: Node, unit: &mut Unit) -> Result<(usize, Inline)> {
        let language = tuv
            .attribute("lang")
            .unwrap_or_default()
            .parse::<Language>();
        let language = language.map_err(|error| self.text.error(tuv.line(), error))?;
        let mut inline = Inline::default();
        for child in tuv.children() {
            match child.name() {
                "prop" | "note" => describe(unit, child),
                "seg" => {
                    inline.text.push(' ');
                    inline.add_children(child, None);
                    inline.text.push(' ');
                }
                _ => inline.add(child, None),
            }
        }
        Ok((self.memory.number(language), inline))
    }

    fn check_blank(&self, node: Node) -> Result<()> {
        match node
            .text()
            .map_or_else(|| node.content().is_empty(), |it| it.trim().is_empty())
        {
            true => Ok(()),
            false => Err(self.misplaced(node, "`<seg>`")),
        }
    }

    fn misplaced(&self, node: Node, container: &str) -> Error {
        let what = node
            .text()
            .map_or(format!("`<{}>`", node.name()), |_| "text".into());
        self.text
            .error(node.line(), format!("{what} outside a {container}"))
    }
}

fn describe(unit: &mut Unit, element: Node) {
    let name = element.attribute("type").unwrap_or(element.name());
    let own = name
        .strip_prefix("x-")
        .filter(|name| OWN_PROPERTIES.contains(name));
    unit.describe(own.unwrap_or(name), &element.content());
}
