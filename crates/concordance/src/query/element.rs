//! Elements as queries name them.

use super::{Condition, Logic};

/// The elements of one name, or those of them whose attributes meet a condition. A name converts to
/// it.
///
/// Where the source marked none, `s` is a sentence, `p` a segment, and `text` or `doc` a document.
///
/// ```
/// # use lexometry_concordance::{Condition, Element, Query};
/// # use lexometry_corpus_index::CorpusBuilder;
/// let mut builder = CorpusBuilder::new();
/// builder.open_element_at("name", &[("type", "place")], 7).close_element_at("name", 15);
/// builder.push_text("We saw New York today.");
/// let places = Query::element(Element::new("name").with(Condition::is("type", "place")));
/// assert_eq!(places.find(builder.finish()?)?.lines().next().unwrap().keyword(), "New York");
/// # Ok::<(), lexometry_concordance::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Element {
    pub(crate) name: String,
    /// In it, the empty name stands for the attribute that `name` ends with, as in `text_genre`.
    pub(crate) condition: Option<Box<Logic>>,
}

impl Element {
    /// All the elements of this name.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            condition: None,
        }
    }

    /// Only those that also meet a condition, whose names are those of the element's attributes.
    pub fn with(self, condition: Condition) -> Self {
        let all = match self.condition {
            Some(earlier) => Condition(*earlier) & condition,
            None => condition,
        };
        Self {
            name: self.name,
            condition: Some(Box::new(all.0)),
        }
    }

    /// Whether these are simply the sentences.
    pub(crate) fn is_sentence(&self) -> bool {
        self.name == "s" && self.condition.is_none()
    }
}

impl From<&str> for Element {
    fn from(name: &str) -> Self {
        Self::new(name)
    }
}
