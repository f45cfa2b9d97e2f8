//! Tagging one corpus.

use std::collections::BTreeMap;

use lexometry_corpus_index::{Case, Corpus, Span, View};
use rayon::prelude::*;

use super::{
    Group, LinFeatures, TAG_LAYER, Tagger,
    features::{Entry, Sentence},
    lin::{self, Tag},
};
use crate::{Result, Tree, symbols::Symbols, tree::Router};

/// How many sentences a thread tags at a time.
const BATCH: usize = 256;

/// The corpus with a layer of predicted tags. All strings are looked up once for each word type,
/// so that a token costs only its way through a tree.
pub(super) fn tag(tagger: &Tagger, corpus: &Corpus) -> Result<Corpus> {
    let words = corpus.view().case(Case::Written);
    let lexicon = &tagger.lexicon;
    let mut symbols = lin::symbols();
    for tag in &lexicon.tags {
        symbols.add(tag);
    }
    let mut entries = Vec::with_capacity(words.vocabulary().len());
    for (_, word) in words.vocabulary().iter() {
        entries.push(Entry::new(lexicon.host(word), lexicon, &mut symbols));
    }
    let mut bound = BTreeMap::<Group, BoundTree>::new();
    for (group, tree) in tagger.trees() {
        bound.insert(group, BoundTree::new(tree, &mut symbols));
    }
    let tree_of = |(_, word)| bound.get(&tagger.tree_of(word)?.0);
    let trees: Vec<_> = words.vocabulary().iter().map(tree_of).collect();

    let sentences: Vec<Span> = corpus.sentences().collect();
    let batches: Vec<Vec<u32>> = sentences
        .par_chunks(BATCH)
        .map(|batch| tag_sentences(batch, &words, &entries, &trees))
        .collect();
    let tags = batches.iter().flatten().map(|&tag| symbols.name(tag));
    corpus.with_layer(TAG_LAYER, tags)
}

/// The code of each token's tag. `entries` and `trees` are by word id, and a word without a tree
/// keeps its usual tag.
fn tag_sentences(
    spans: &[Span],
    words: &View,
    entries: &[Entry],
    trees: &[Option<&BoundTree>],
) -> Vec<u32> {
    let mut sentence = Sentence::default();
    let mut tags = Vec::new();
    for &span in spans {
        sentence.start(words.ids(span).map(|id| &entries[id.index()]));
        for (place, id) in words.ids(span).enumerate() {
            if let Some(tree) = trees[id.index()] {
                let leaf = tree.router.leaf(|feature| sentence.value(feature, place));
                sentence.tokens[place].tag = tree.tags[leaf];
            }
        }
        tags.extend(sentence.tokens.iter().map(|token| token.tag.code));
    }
    tags
}

/// A tree in terms of the codes of one corpus.
struct BoundTree {
    router: Router,
    /// The tag of each node.
    tags: Vec<Tag>,
}

impl BoundTree {
    fn new(tree: &Tree, symbols: &mut Symbols) -> Self {
        let tags = tree
            .answers()
            .map(|tag| LinFeatures::new().tag(tag, symbols))
            .collect();
        let router = tree.router(|_, name| symbols.code(name));
        Self { router, tags }
    }
}
