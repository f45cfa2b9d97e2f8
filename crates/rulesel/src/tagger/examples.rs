//! The tokens of a treebank as examples for the tagger's trees.

use std::collections::BTreeMap;

use lexometry_corpus_index::{Case, Corpus, Span, View};
use lexometry_language::fold;

use super::{
    Group, LinFeatures, TagLexicon,
    features::{Entry, FEATURES, Sentence},
    lexicon::is_tag,
    lin::{self, Tag},
    tag_view,
};
use crate::{Result, symbols::Symbols, table::Value};

/// The examples of one tree.
#[derive(Default)]
pub(super) struct Examples<'a> {
    pub rows: Vec<[Value; FEATURES]>,
    pub tags: Vec<&'a str>,
}

/// The layers of a treebank, and the lexicon of all of it.
pub(super) struct Treebank {
    pub written: View,
    /// Each written word, folded.
    pub keys: Vec<String>,
    pub tags: View,
    pub lexicon: TagLexicon,
}

impl Treebank {
    pub fn new(corpus: &Corpus) -> Result<Self> {
        let written = corpus.view().case(Case::Written);
        let words = written.vocabulary().iter();
        Ok(Self {
            keys: words.map(|(_, word)| fold(word).into()).collect(),
            lexicon: TagLexicon::train(corpus)?,
            tags: tag_view(corpus)?,
            written,
        })
    }
}

/// Gathers the examples of all trees.
pub(super) struct Collector<'a> {
    treebank: &'a Treebank,
    /// How often an ambiguous word must occur to get its own tree.
    min_frequency: u64,
    /// By the id of each tag in the treebank.
    tag_codes: Vec<Tag>,
    pub symbols: Symbols,
    pub examples: BTreeMap<Group<'a>, Examples<'a>>,
}

impl<'a> Collector<'a> {
    pub fn new(treebank: &'a Treebank, min_frequency: u64) -> Self {
        let mut symbols = lin::symbols();
        let code = |tag: &String| LinFeatures::new().tag(tag, &mut symbols);
        let tag_codes = treebank.lexicon.tags.iter().map(code).collect();
        Self {
            treebank,
            min_frequency,
            tag_codes,
            symbols,
            examples: BTreeMap::new(),
        }
    }

    /// Adds the tagged tokens of some sentences, as `lexicon` describes them.
    pub fn add(&mut self, sentences: &[Span], lexicon: &TagLexicon) {
        let Treebank {
            written,
            keys,
            tags,
            ..
        } = self.treebank;
        let mut entries = vec![None; written.vocabulary().len()];
        for id in sentences.iter().flat_map(|&span| written.ids(span)) {
            entries[id.index()]
                .get_or_insert_with(|| Entry::new(written.word(id), lexicon, &mut self.symbols));
        }
        let mut sentence = Sentence::default();
        for &span in sentences {
            sentence.start(
                written
                    .ids(span)
                    .filter_map(|id| entries[id.index()].as_ref()),
            );
            for (place, position) in span.positions().enumerate() {
                let tag = tags.word_at(position);
                if !is_tag(tag) {
                    continue;
                }
                if let Some(group) = self.group(&keys[written.id_at(position).index()], lexicon) {
                    let examples = self.examples.entry(group).or_default();
                    let row = std::array::from_fn(|feature| sentence.value(feature, place));
                    examples.rows.push(row);
                    examples.tags.push(tag);
                }
                // Later tokens see the gold tag here, as they will see the one just decided.
                sentence.tokens[place].tag = self.tag_codes[tags.id_at(position).index()];
            }
        }
    }

    /// The tree to which a folded word's examples go. The whole treebank decides which words
    /// have their own, so that a word's examples stay together.
    fn group(&self, word: &'a str, lexicon: &TagLexicon) -> Option<Group<'a>> {
        match self.treebank.lexicon.folded(word) {
            Some(counts) if counts.tags.len() > 1 && counts.total() >= self.min_frequency => {
                Some(Group::Own(word))
            }
            _ => Group::common(word, lexicon),
        }
    }
}
