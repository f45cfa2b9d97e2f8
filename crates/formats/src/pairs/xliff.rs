//! XLIFF 1.2 and 2, as OASIS specifies them.

use lexometry_base::{Result, Text};
use lexometry_language::Language;

use super::{
    inline::{self, Inline},
    memory::{Memory, Unit},
};
use crate::{
    SkipReason, Skipping,
    markup::{Node, Stretch, XmlParser},
};

/// The states in which a target that equals its source is only a copy to work on.
const UNTOUCHED: [&str; 3] = ["new", "needs-translation", "initial"];

const UNITS: [&str; 2] = ["trans-unit", "unit"];

pub(super) fn read(
    stretch: Stretch,
    xml: &mut XmlParser,
    wanted: &[Language],
    skipping: &Skipping,
    memory: &mut Memory,
) -> Result<()> {
    let is_unit = |element: Node, _| UNITS.contains(&element.name());
    let (text, tree) = (
        stretch.text,
        xml.parse_records(stretch, is_unit, &UNITS, skipping)?,
    );
    memory.is_work_list = true;
    for root in tree.root().elements() {
        if root.name() != "xliff" {
            let problem = format!("expected `<xliff>`, found `<{}>`", root.name());
            return Err(text.error(root.line(), problem));
        }
        for file in root.elements().filter(|it| it.name() == "file") {
            let sides = memory.number_sides(languages(root, file), wanted);
            let mut reader = Reader {
                text,
                skipping,
                memory,
                original: file.attribute("original").unwrap_or_default(),
                sides,
            };
            reader.read_group(file, true)?;
        }
    }
    Ok(())
}

fn languages(root: Node, file: Node) -> [Option<Language>; 2] {
    let places = [
        ("source", "source-language", "srcLang"),
        ("target", "target-language", "trgLang"),
    ];
    places.map(|(element, of_version_1, of_version_2)| {
        let declared = file
            .attribute(of_version_1)
            .or(root.attribute(of_version_2));
        let own = || file.find_all(element).next()?.attribute("lang");
        declared.or_else(own)?.parse().ok()
    })
}

/// Reads one `<file>`.
struct Reader<'a> {
    text: &'a Text,
    skipping: &'a Skipping,
    memory: &'a mut Memory,
    original: &'a str,
    sides: [usize; 2],
}

impl Reader<'_> {
    fn read_group(&mut self, group: Node, inherited: bool) -> Result<()> {
        let is_translatable =
            |it: Node, inherited| it.attribute("translate").map_or(inherited, |it| it != "no");
        let inherited = is_translatable(group, inherited);
        for child in group.elements() {
            match child.name() {
                "body" | "group" => self.read_group(child, inherited)?,
                "trans-unit" | "unit" if is_translatable(child, inherited) => {
                    let outcome = self.read_unit(child);
                    outcome
                        .or_else(|error| self.skipping.pass_over(SkipReason::BadRecord, error))?;
                }
                "trans-unit" | "unit" => self.skip(SkipReason::Unusable, child),
                _ => {}
            }
        }
        Ok(())
    }

    fn read_unit(&mut self, element: Node) -> Result<()> {
        let mut unit = Unit::new(element.line());
        unit.describe("original", self.original);
        for key in ["id", "resname", "name"] {
            unit.describe(key, element.attribute(key).unwrap_or_default());
        }
        for note in element.find_all("note") {
            unit.describe("note", &note.content());
        }
        for alternative in element
            .find_all("alt-trans")
            .chain(element.find_all("match"))
        {
            self.skip(SkipReason::OtherReading, alternative);
        }
        let segments = segments(element).ok_or_else(|| {
            self.text
                .error(element.line(), "this unit has no `<source>`")
        })?;
        for segment in segments {
            self.add_segment(&unit, &segment, element.child("originalData"));
        }
        Ok(())
    }

    fn add_segment(&mut self, unit: &Unit, segment: &Segment, data: Option<Node>) {
        let source = Inline::of(segment.source, data);
        let is_translation = |target: &Inline| {
            let is_copy = UNTOUCHED.contains(&segment.state) && target.text == source.text;
            !is_copy && !target.text.trim().is_empty()
        };
        let target = segment
            .target
            .map(|it| Inline::of(it, data))
            .filter(is_translation);
        let variants = self
            .sides
            .into_iter()
            .zip([source].into_iter().chain(target));
        for row in inline::rows(variants.collect()) {
            let mut unit = unit.with_variants(row);
            unit.describe("state", segment.state);
            self.memory.units.push(unit);
        }
    }

    fn skip(&self, reason: SkipReason, element: Node) {
        self.skipping
            .log
            .add(reason, self.text.name(), Some(element.line()));
    }
}

struct Segment<'t> {
    source: Node<'t>,
    target: Option<Node<'t>>,
    state: &'t str,
}

impl<'t> Segment<'t> {
    fn of(parent: Node<'t>) -> Option<Self> {
        let target = parent.child("target");
        let state = parent
            .attribute("state")
            .or(target.and_then(|it| it.attribute("state")));
        Some(Self {
            source: parent.child("source")?,
            target,
            state: state.unwrap_or_default(),
        })
    }
}

/// Version 2 has `segment` elements. Version 1.2 has a whole source and target, unless both mark
/// the same segments.
fn segments(unit: Node<'_>) -> Option<Vec<Segment<'_>>> {
    if unit.name() == "unit" {
        return unit
            .elements()
            .filter(|it| it.name() == "segment")
            .map(Segment::of)
            .collect();
    }
    let whole = Segment::of(unit)?;
    let [sources, targets] = [unit.child("seg-source"), whole.target].map(|side| {
        let marks = side.into_iter().flat_map(|it| it.find_all("mrk"));
        let mut marks: Vec<_> = marks
            .filter(|it| it.attribute("mtype") == Some("seg"))
            .collect();
        marks.sort_by_key(|mark| mark.attribute("mid").map(|id| (id.len(), id)));
        marks
    });
    let id = |mark: &Node<'_>| mark.attribute("mid").map(String::from);
    if sources.is_empty() || !sources.iter().map(id).eq(targets.iter().map(id)) {
        return Some(vec![whole]);
    }
    let marked = sources
        .into_iter()
        .zip(targets)
        .map(|(source, target)| Segment {
            source,
            target: Some(target),
            state: whole.state,
        });
    Some(marked.collect())
}
