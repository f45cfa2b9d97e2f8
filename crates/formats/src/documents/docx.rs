//! Word's files, as ECMA-376 specifies WordprocessingML. They have no lines, so a paragraph's
//! number stands for one.

use super::{
    File,
    archive::{Archive, describe, resolve},
    binary::Binary,
    flow::Flow,
};
use crate::{
    Error, Format, Result, SkipReason,
    markup::{Node, XmlParser},
};

/// The document's properties that become attributes, and the names that they get.
const PROPERTIES: [(&str, &str); 3] = [
    ("title", "title"),
    ("creator", "author"),
    ("created", "date"),
];

/// A long part may be cut after one of these.
const ENDS: [&str; 5] = ["p", "tbl", "tr", "footnote", "endnote"];

pub(super) fn read(file: &mut File, binary: Binary) -> Result<()> {
    let mut archive = Archive::open(file, binary, "a DOCX file")?;
    let package = Relations::of(&mut archive, "")?;
    let main = package.targets("officeDocument").next();
    let main = main.unwrap_or("word/document.xml");
    let relations = Relations::of(&mut archive, main)?;
    let properties = package.part(&archive, "core-properties");
    let mut properties = properties.map(|part| archive.xml(part)).transpose()?;
    let notes = ["footnotes", "endnotes"].map(|kind| relations.part(&archive, kind));
    let mut paragraphs = 0;
    for part in [main].into_iter().chain(notes.into_iter().flatten()) {
        let mut parser = XmlParser::default();
        archive.read(part, Format::Xml, |stretch| {
            let tree = parser.parse(stretch, |element, _| ENDS.contains(&element.name()))?;
            if part == main && stretch.is_last && tree.root().child("document").is_none() {
                let problem =
                    "this is not a DOCX file, or it is damaged: it holds no Word document";
                return Err(Error::syntax(problem).in_file(file.text.name()));
            }
            if let Some(properties) = properties.take() {
                describe(file, &properties, &PROPERTIES);
            }
            let mut flow = Flow::new(file);
            read_children(&mut flow, tree.root(), &mut paragraphs);
            flow.end_paragraph();
            Ok(())
        })?;
    }
    for kind in ["header", "footer", "comments"] {
        relations
            .targets(kind)
            .for_each(|part| file.skip_part(SkipReason::Apparatus, part));
    }
    Ok(())
}

/// The kind and the name of each part that one part refers to.
struct Relations(Vec<(String, String)>);

impl Relations {
    fn of(archive: &mut Archive, part: &str) -> Result<Self> {
        let name = part.rsplit('/').next().unwrap_or_default();
        let list = resolve(part, &format!("_rels/{name}.rels"));
        if !archive.has(&list) {
            let notes = ["footnotes", "endnotes"]
                .into_iter()
                .filter(|_| !part.is_empty());
            let usual = notes.map(|kind| (kind.into(), resolve(part, &format!("{kind}.xml"))));
            return Ok(Self(usual.collect()));
        }
        let list = archive.xml(&list)?;
        let relations = list.root().find_all("Relationship").filter_map(|relation| {
            let kind = relation.attribute("Type")?.rsplit('/').next()?;
            Some((kind.into(), resolve(part, relation.attribute("Target")?)))
        });
        Ok(Self(relations.collect()))
    }

    fn targets<'a>(&'a self, kind: &str) -> impl Iterator<Item = &'a str> {
        let of_kind = self.0.iter().filter(move |(known, _)| known == kind);
        of_kind.map(|(_, target)| target.as_str())
    }

    fn part(&self, archive: &Archive, kind: &str) -> Option<&str> {
        self.targets(kind).find(|target| archive.has(target))
    }
}

/// `number` is that of the latest paragraph.
fn read_children<'t>(flow: &mut Flow<'_, '_, 't>, parent: Node<'t>, number: &mut usize) {
    for element in parent.elements() {
        match element.name() {
            "p" => read_paragraph(flow, element, number),
            "r" => read_run(flow, element, number),
            "t" => element
                .children()
                .filter_map(Node::text)
                .for_each(|text| flow.text(text, *number)),
            "br" | "cr" | "tab" | "ptab" | "sym" => flow.part_words(),
            "noBreakHyphen" => flow.text("-", *number),
            "del" | "moveFrom" | "rt" => flow.skip(SkipReason::OtherReading, *number),
            "txbxContent" => flow.aside(|flow| read_children(flow, element, &mut number.clone())),
            // Its further children say the same for older programs.
            "AlternateContent" => {
                if let Some(first) = element.elements().next() {
                    read_children(flow, first, number);
                }
            }
            "pPr" | "rPr" | "trPr" | "sdtPr" => {}
            _ => read_children(flow, element, number),
        }
    }
}

fn read_paragraph<'t>(flow: &mut Flow<'_, '_, 't>, paragraph: Node<'t>, number: &mut usize) {
    *number += 1;
    flow.end_paragraph();
    let style = property(paragraph, "pPr", "pStyle");
    if style.is_some_and(is_code_style) {
        return flow.skip(SkipReason::CodeBlock, *number);
    }
    if paragraph.find_all("t").next().is_some() {
        flow.open("p", style.map(|style| ("style", style)));
        read_children(flow, paragraph, number);
        flow.close("p");
        flow.end_paragraph();
    } else {
        read_children(flow, paragraph, number);
    }
}

fn read_run<'t>(flow: &mut Flow<'_, '_, 't>, run: Node<'t>, number: &mut usize) {
    if property(run, "rPr", "vanish").is_some_and(|value| !["0", "false", "off"].contains(&value)) {
        flow.skip(SkipReason::Apparatus, *number);
    } else if property(run, "rPr", "rStyle").is_some_and(is_code_style) {
        flow.open("code", []);
        read_children(flow, run, number);
        flow.close("code");
    } else {
        read_children(flow, run, number);
    }
}

fn property<'t>(element: Node<'t>, properties: &str, name: &str) -> Option<&'t str> {
    let property = element.child(properties)?.child(name)?;
    Some(property.attribute("val").unwrap_or_default())
}

/// The styles that Word, LibreOffice and pandoc give to code.
fn is_code_style(style: &str) -> bool {
    let known = [
        "code",
        "codeblock",
        "codechar",
        "inlinecode",
        "htmlcode",
        "htmlpreformatted",
        "preformattedtext",
        "sourcecode",
        "sourcetext",
        "verbatimchar",
    ];
    known.contains(
        &style
            .to_ascii_lowercase()
            .replace(['-', '_', ' '], "")
            .as_str(),
    )
}
