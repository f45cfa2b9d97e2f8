//! The open elements of an XML or VRT file, whose attributes become those of the segments inside
//! them.

use super::File;

#[derive(Default)]
pub(super) struct Elements {
    open: Vec<Element>,
    /// The attributes that the sink has from us.
    applied: Vec<String>,
    /// Whether the last document has ended, so that more text needs a new one.
    between_documents: bool,
}

struct Element {
    name: String,
    attributes: Vec<(String, String)>,
    is_document: bool,
}

impl Elements {
    pub fn inside(&self, name: &str) -> bool {
        self.open.iter().any(|element| element.name == name)
    }

    pub fn open(&mut self, file: &mut File, name: &str, attributes: Vec<(String, String)>) {
        let is_document = ["text", "doc", "document", "tei"]
            .iter()
            .any(|known| known.eq_ignore_ascii_case(name))
            && !self.open.iter().any(|element| element.is_document);
        if is_document {
            file.start_document(
                attributes
                    .iter()
                    .find(|(key, _)| key == "id")
                    .map(|(_, id)| id.as_str()),
            );
            self.between_documents = false;
        }
        let attributes = attributes
            .into_iter()
            .map(|(key, value)| (format!("{name}.{key}"), value))
            .collect();
        self.open.push(Element {
            name: name.into(),
            attributes,
            is_document,
        });
    }

    /// Closes the innermost element of this name. VRT's regions may overlap, so others stay open.
    pub fn close(&mut self, name: &str) -> Option<()> {
        let at = self.open.iter().rposition(|element| element.name == name)?;
        self.between_documents |= self.open.remove(at).is_document;
        Some(())
    }

    /// Gives the next segment its line and the attributes of the elements that are open now.
    pub fn start_segment(&mut self, file: &mut File, line: usize) {
        let sink = if std::mem::take(&mut self.between_documents) {
            file.start_document(None)
        } else {
            file.document()
        };
        for name in self.applied.drain(..) {
            sink.set_attribute(&name, "");
        }
        for (name, value) in self.open.iter().flat_map(|element| &element.attributes) {
            sink.set_attribute(name, value);
            self.applied.push(name.clone());
        }
        sink.set_line(line);
    }
}
