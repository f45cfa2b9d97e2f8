//! Named ranges of tokens, and the names under which they and their attributes are found.

use std::collections::BTreeSet;

use lexometry_base::array::Array;

use crate::{Attribute, Corpus, DocumentId, Error, Result, Span};

/// All the elements of one name: ranges of tokens, which may be empty, nest or overlap.
///
/// ```
/// # use lexometry_corpus_index::CorpusBuilder;
/// let mut builder = CorpusBuilder::new();
/// builder.open_element_at("name", &[("type", "place")], 7).close_element_at("name", 15);
/// builder.push_text("We saw New York today.");
/// let corpus = builder.finish()?;
/// let name = corpus.elements("name")?.spans()[0];
/// assert_eq!(corpus.text(name), "New York");
/// assert_eq!(corpus.element_attribute("name", "type")?.value_of(name), Some("place"));
/// assert_eq!(corpus.view().with_attribute("name.type", ["place"])?.len(), 2);
/// # Ok::<(), lexometry_corpus_index::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Elements {
    pub(crate) name: String,
    pub(crate) spans: Array<Span>,
}

impl Elements {
    /// Their name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Their tokens, in order of their starts.
    pub fn spans(&self) -> &[Span] {
        &self.spans
    }
}

/// The elements that every corpus has, unless it has others of that name.
const IMPLICIT: [&str; 5] = ["s", "p", "segment", "text", "doc"];

impl Corpus {
    /// The names of the elements that the source marked. Sentences without attributes are not among
    /// them.
    pub fn element_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.structure.elements.iter().map(Elements::name)
    }

    /// The elements of a name. Where the source marked none, `s` gives the sentences, `p` and
    /// `segment` the segments, and `text` and `doc` the documents. The error lists the known names.
    pub fn elements(&self, name: &str) -> Result<Elements> {
        if let Some(marked) = self
            .structure
            .elements
            .iter()
            .find(|marked| marked.name == name)
        {
            return Ok(marked.clone());
        }
        let spans: Vec<_> = match name {
            "s" => self.sentences().collect(),
            "p" | "segment" => self.segments().collect(),
            "text" | "doc" => (0..self.document_count() as u32)
                .map(|id| self.document(DocumentId(id)))
                .collect(),
            _ => {
                let known: BTreeSet<_> = self.element_names().chain(IMPLICIT).collect();
                return Err(Error::unknown("element", name, known));
            }
        };
        Ok(Elements {
            name: name.into(),
            spans: spans.into(),
        })
    }

    /// This corpus with these sorted spans as the elements of a name.
    pub(crate) fn with_elements(&self, name: &str, spans: &[Span]) -> Self {
        let mut structure = (*self.structure).clone();
        structure.elements.retain(|elements| elements.name != name);
        structure.elements.push(Elements {
            name: name.into(),
            spans: spans.to_vec().into(),
        });
        Self {
            layers: self.layers.clone(),
            structure: structure.into(),
        }
    }

    /// The attributes of segments, and those of elements under names such as `speaker.party`.
    pub fn attributes(&self) -> &[Attribute] {
        &self.structure.attributes
    }

    /// The attribute with this name, in any letter case. An element's `speaker.party` is also
    /// `speaker_party`, and `party` if no other element has one. The error lists the known names.
    pub fn attribute(&self, name: &str) -> Result<&Attribute> {
        let only = |fits: &dyn Fn(&str) -> bool| {
            let mut fitting = self
                .attributes()
                .iter()
                .filter(|attribute| fits(&attribute.name));
            fitting.next().filter(|_| fitting.next().is_none())
        };
        let joined = |name: &str| name.replace('.', "_");
        let exact = self
            .attributes()
            .iter()
            .find(|attribute| attribute.name == name);
        exact
            .or_else(|| only(&|known| joined(known).eq_ignore_ascii_case(&joined(name))))
            .or_else(|| {
                only(&|known| {
                    known
                        .split_once('.')
                        .is_some_and(|(_, key)| key.eq_ignore_ascii_case(name))
                })
            })
            .or_else(|| {
                only(&|known| {
                    known
                        .rsplit_once('.')
                        .is_some_and(|(_, key)| key.eq_ignore_ascii_case(name))
                })
            })
            .ok_or_else(|| {
                Error::unknown(
                    "attribute",
                    name,
                    self.attributes().iter().map(Attribute::name),
                )
            })
    }

    /// An element's attribute. Sentences, segments and documents also have those of their segments,
    /// so that `text` has the `genre` of a JSON record, and `s` the `sent_id` of a treebank.
    pub fn element_attribute(&self, element: &str, key: &str) -> Result<&Attribute> {
        let of_segments = |attribute: &&Attribute| {
            attribute.is_of_segments() && attribute.name.eq_ignore_ascii_case(key)
        };
        self.attribute(&format!("{element}.{key}"))
            .or_else(|error| {
                let inherited = self.attributes().iter().find(of_segments);
                inherited
                    .filter(|_| IMPLICIT.contains(&element))
                    .ok_or(error)
            })
    }
}
