//! EPUB 2 and 3. A book is one document: the pages of its spine, in order.

use std::collections::{HashMap, HashSet};

use super::{
    File,
    archive::{Archive, describe, resolve},
    binary::Binary,
    flow::Flow,
    html::{ends_paragraph, read_page},
};
use crate::{
    Error, Format, Result, SkipReason,
    markup::{HtmlParser, Node},
};

/// The book's metadata that become attributes, and the names that they get.
const METADATA: [(&str, &str); 4] = [
    ("title", "title"),
    ("creator", "author"),
    ("date", "date"),
    ("language", "language"),
];
const ENCRYPTION: &str = "META-INF/encryption.xml";

pub(super) fn read(file: &mut File, binary: Binary) -> Result<()> {
    let mut archive = Archive::open(file, binary, "an EPUB book")?;
    let package_name = package_name(&mut archive)?;
    let package = archive.xml(&package_name)?;
    let encrypted = encrypted_members(&mut archive)?;
    let mut pages = Vec::new();
    for item in spine(&archive, package.root())? {
        let name = resolve(&package_name, item.attribute("href").unwrap_or_default());
        if encrypted.contains(&name) {
            let problem = "this book is encrypted (DRM), so its text cannot be read";
            return Err(Error::syntax(problem).in_file(file.text.name()));
        } else if !is_page(item) {
            file.skip_part(SkipReason::Apparatus, &name);
        } else if archive.has(&name) {
            pages.push(name);
        } else {
            return Err(archive.fault(format!("it lacks the page {name}")));
        }
    }

    describe(file, &package, &METADATA);
    for name in &pages {
        file.document().set_attribute("part", name);
        let mut parser = HtmlParser::new(true);
        archive.read(name, Format::Html, |stretch| {
            let page = parser.parse(stretch, ends_paragraph)?;
            read_page(&mut Flow::new(file), page.root());
            Ok(())
        })?;
    }
    Ok(())
}

fn package_name(archive: &mut Archive) -> Result<String> {
    let container = archive.xml("META-INF/container.xml")?;
    let mut packages = container.root().find_all("rootfile");
    let name = packages.find_map(|package| package.attribute("full-path"));
    let name = name.ok_or_else(|| archive.fault("its container names no package"))?;
    Ok(resolve("", name))
}

/// The items of the manifest in reading order, each once.
fn spine<'t>(archive: &Archive, package: Node<'t>) -> Result<Vec<Node<'t>>> {
    let items = package.find_all("item");
    let by_id: HashMap<_, _> = items
        .filter_map(|it| Some((it.attribute("id")?, it)))
        .collect();
    let mut seen = HashSet::new();
    let ids = package
        .find_all("itemref")
        .filter_map(|it| it.attribute("idref"));
    let item = |id| {
        let missing = || archive.fault(format!("its manifest lacks the page `{id}`"));
        by_id.get(id).copied().ok_or_else(missing)
    };
    ids.filter(|&id| seen.insert(id)).map(item).collect()
}

/// Neither a picture nor the table of contents.
fn is_page(item: Node) -> bool {
    let properties = item.attribute("properties").unwrap_or_default();
    !item
        .attribute("media-type")
        .is_some_and(|it| it.starts_with("image/"))
        && !properties
            .split_whitespace()
            .any(|property| property == "nav")
}

fn encrypted_members(archive: &mut Archive) -> Result<HashSet<String>> {
    if !archive.has(ENCRYPTION) {
        return Ok(HashSet::new());
    }
    let list = archive.xml(ENCRYPTION)?;
    let references = list.root().find_all("CipherReference");
    Ok(references
        .filter_map(|it| Some(resolve("", it.attribute("URI")?)))
        .collect())
}
