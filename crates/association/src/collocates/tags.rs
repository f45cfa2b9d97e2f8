//! Counting only the tokens that have some tags.

use lexometry_corpus_index::{Case, Collection, Span, View};

use crate::{Error, Result};

/// Checks that some document has a tag, in any letter case, on the text's layer.
pub(crate) fn check_tag(text: &Collection, tag: &str) -> Result<()> {
    let tags = text.whole().case(Case::Folded);
    if tags.frequency(tag) > 0 {
        return Ok(());
    }
    let joint = tags.vocabulary()?;
    let counted = joint.words().iter().zip(joint.frequencies(&tags));
    let known = counted
        .filter(|&(_, count)| count > 0)
        .filter_map(|((_, tag), _)| tags.spelling(tag));
    Err(Error::unknown("tag", tag, known))
}

/// The tags that a collocate must have.
pub(crate) struct Tags {
    view: View,
    wanted: Vec<bool>,
}

impl Tags {
    pub fn new(view: &View, layer: &str, tags: &[String]) -> Result<Self> {
        let view = view.layer(layer)?.case(Case::Folded);

        let mut wanted = vec![false; view.vocabulary().len()];
        for id in tags.iter().filter_map(|tag| view.id(tag)) {
            wanted[id.index()] = true;
        }
        Ok(Self { view, wanted })
    }

    /// How often each of a view's words has one of the tags.
    pub fn frequencies(&self, words: &View) -> Vec<u32> {
        let mut frequencies = vec![0; words.vocabulary().len()];
        for &span in words.spans() {
            for (word, tag) in words.ids(span).zip(self.view.ids(span)) {
                frequencies[word.index()] += u32::from(self.wanted[tag.index()]);
            }
        }
        frequencies
    }

    /// `noted` ends with an item for each token of `span`. Removes those whose token has another
    /// tag.
    #[inline]
    pub fn drop_unwanted<T: Copy>(&self, span: Span, noted: &mut Vec<T>) {
        let first = noted.len() - span.len();
        let mut kept = first;
        for (place, tag) in (first..).zip(self.view.ids(span)) {
            noted[kept] = noted[place];
            kept += usize::from(self.wanted[tag.index()]);
        }
        noted.truncate(kept);
    }
}
