//! What is under way at any moment of reading a file, so that another shard can take over.

use crate::{CorpusBuilder, collection::manifest::Cut};

/// What the builder keeps for a name or a value, beside its bytes.
const BYTES_PER_ENTRY: usize = 48;

type Attributes = Vec<(String, String)>;

#[derive(Default)]
pub(super) struct Outline {
    document: String,
    attributes: Attributes,
    /// The open elements, the outermost first.
    pub elements: Vec<(String, Attributes)>,
    /// That of the next segment.
    pub line: usize,
    /// About how many bytes the builder keeps of all this.
    pub footprint: usize,
}

impl Outline {
    pub fn start_document(&mut self, name: &str) {
        name.clone_into(&mut self.document);
        self.attributes.clear();
        self.line = 1;
        self.weigh(name);
    }

    pub fn set_attribute(&mut self, name: &str, value: &str) {
        match self.attributes.iter_mut().find(|(own, _)| own == name) {
            Some((_, old)) => value.clone_into(old),
            None => self.attributes.push((name.into(), value.into())),
        }
        self.weigh(value);
    }

    pub fn open_element(&mut self, name: &str, attributes: &[(&str, &str)]) {
        self.weigh("");
        attributes.iter().for_each(|(_, value)| self.weigh(value));
        let owned = attributes
            .iter()
            .map(|&(key, value)| (key.into(), value.into()));
        self.elements.push((name.into(), owned.collect()));
    }

    pub fn close_element(&mut self, name: &str) {
        if let Some(innermost) = self.elements.iter().rposition(|(own, _)| own == name) {
            self.elements.remove(innermost);
        }
    }

    /// What a cut here would go through.
    pub fn cut(&self, tokens_before: Option<u64>) -> Cut {
        let elements = self.elements.iter().map(|(name, _)| name.clone());
        Cut {
            tokens_before,
            elements: elements.collect(),
        }
    }

    /// Brings a new builder to the same point.
    pub fn repeat(&self, builder: &mut CorpusBuilder, is_in_document: bool) {
        if is_in_document {
            builder.start_document(&self.document).set_line(self.line);
            for (name, value) in &self.attributes {
                builder.set_attribute(name, value);
            }
        }
        for (name, attributes) in &self.elements {
            let borrowed: Vec<_> = attributes.iter().map(|(key, it)| (&**key, &**it)).collect();
            builder.open_element(name, &borrowed);
        }
    }

    /// Strings are kept twice while a corpus is finished.
    fn weigh(&mut self, text: &str) {
        self.footprint += BYTES_PER_ENTRY + 2 * text.len();
    }
}
