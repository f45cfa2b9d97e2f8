//! A part-of-speech tagger made of decision trees.

mod conllu;
mod features;
mod lexicon;
mod lin;
mod spelling;
mod train;

use std::{collections::BTreeMap, path::Path};

use foldhash::HashMap;
use lexometry_corpus_index::{
    Case, Corpus, Span, View,
    envelope::{Archive, Kind, Writer},
    fold,
};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use self::{
    conllu::{rewrite_conllu, write_conllu},
    lexicon::TagLexicon,
    lin::LinFeatures,
    train::TaggerTrainer,
};
use self::{
    features::{Entry, Sentence},
    lin::Tag,
    train::Group,
};
use crate::{Result, Tree, symbols::Symbols, tree::Router};

const KIND: Kind = Kind::new("tagger", 1);
/// The layer that tags are read from and written to.
const TAG_LAYER: &str = "pos";
/// How many sentences a thread tags at a time.
const BATCH: usize = 256;

/// The tags of a corpus, as written.
fn tag_view(corpus: &Corpus) -> Result<View> {
    Ok(corpus.view().layer(TAG_LAYER)?.case(Case::Written))
}

/// Tags each sentence from left to right with decision trees.
///
/// A common ambiguous word has a tree of its own. Rarer words share one, and unknown words have
/// another. The trees ask about [`LinFeatures`], in which tags to the left are those just decided
/// and tags to the right are the usual ones, and about each word's spelling and training counts.
///
/// Treebanks split *don't* and *manual's* in two, and raw text does not. An unknown word that ends
/// in a known clitic gets the tag of what precedes the clitic.
///
/// ```
/// use lexometry_corpus_index::Corpus;
/// use lexometry_rulesel::{Decider, Tagger};
///
/// let train = Corpus::from_segments(["the run", "we run"].repeat(9))?;
/// let train = train.with_layer("pos", ["DET", "NOUN", "PRON", "VERB"].repeat(9))?;
/// let tagger = Tagger::trainer().min_frequency(10).train(&train)?;
/// assert!(matches!(tagger.explain("run"), Decider::Own(tree) if tree.leaves() == 2));
///
/// let tagged = tagger.tag(&Corpus::from_segments(["We run"])?)?;
/// assert_eq!(tagged.view().layer("pos")?.frequency("VERB"), 1);
/// # Ok::<(), lexometry_rulesel::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Layout")]
pub struct Tagger(Layout);

/// A tagger that may not have been checked yet. A tree is absent if it had no examples.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Layout {
    lexicon: TagLexicon,
    /// By folded word.
    own: BTreeMap<String, Tree>,
    shared: Option<Tree>,
    unknown: Option<Tree>,
}

impl Layout {
    fn trees(&self) -> impl Iterator<Item = &Tree> {
        self.own.values().chain(&self.shared).chain(&self.unknown)
    }
}

impl TryFrom<Layout> for Tagger {
    type Error = &'static str;

    fn try_from(tagger: Layout) -> Result<Self, Self::Error> {
        let known = |tree: &Tree| {
            tree.features()
                .eq(features::names().take(tree.features().count()))
        };
        let sound = tagger.trees().all(known);
        if sound {
            Ok(Self(tagger))
        } else {
            Err("a tree asks about unknown features")
        }
    }
}

/// What decides a word's tag; see [`Tagger`] for an example.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Decider<'a> {
    /// Nothing: the word always gets this tag.
    Fixed(&'a str),
    /// A tree learned from this word alone.
    Own(&'a Tree),
    /// The tree of all known words that are too rare for their own.
    Shared(&'a Tree),
    /// The tree of unknown words.
    Unknown(&'a Tree),
}

/// A tree that is ready to tag one corpus.
struct Bound {
    router: Router,
    /// The tag of each node.
    tags: Vec<Tag>,
}

impl Tagger {
    /// Learns the `pos` tags of a corpus with the default options.
    ///
    /// # Errors
    /// The corpus has no `pos` layer, or no tagged token.
    pub fn train(corpus: &Corpus) -> Result<Self> {
        Self::trainer().train(corpus)
    }

    /// The options of training.
    pub fn trainer() -> TaggerTrainer {
        TaggerTrainer::default()
    }

    /// The training counts of each word.
    pub fn lexicon(&self) -> &TagLexicon {
        &self.0.lexicon
    }

    /// What decides the tag of `word`.
    pub fn explain(&self, word: &str) -> Decider<'_> {
        let Layout {
            lexicon,
            own,
            shared,
            unknown,
        } = &self.0;
        let word = lexicon.host(word);
        let folded = fold(word);
        let decider = match Group::of(&folded, lexicon, own.contains_key(&*folded)) {
            Some(Group::Own(word)) => own.get(word).map(Decider::Own),
            Some(Group::Shared) => shared.as_ref().map(Decider::Shared),
            Some(Group::Unknown) => unknown.as_ref().map(Decider::Unknown),
            None => None,
        };
        decider.unwrap_or_else(|| Decider::Fixed(lexicon.usual_tag(word)))
    }

    /// The corpus with a `pos` layer of predicted tags. Any tags that it had are not looked at.
    ///
    /// # Errors
    /// The layer cannot be added.
    pub fn tag(&self, corpus: &Corpus) -> Result<Corpus> {
        let words = corpus.view().case(Case::Written);
        let mut symbols = lin::symbols();
        self.0
            .lexicon
            .tags
            .iter()
            .for_each(|tag| _ = symbols.add(tag));
        let describe =
            |(_, word)| Entry::new(self.0.lexicon.host(word), &self.0.lexicon, &mut symbols);
        let entries: Vec<Entry> = words.vocabulary().iter().map(describe).collect();
        let bound: HashMap<*const Tree, Bound> = self
            .0
            .trees()
            .map(|tree| (tree as *const Tree, Bound::new(tree, &mut symbols)))
            .collect();
        let tree_of = |(_, word)| match self.explain(word) {
            Decider::Fixed(_) => None,
            Decider::Own(tree) | Decider::Shared(tree) | Decider::Unknown(tree) => {
                bound.get(&(tree as *const Tree))
            }
        };
        let trees: Vec<Option<&Bound>> = words.vocabulary().iter().map(tree_of).collect();

        let tag_batch = |spans: &[Span]| {
            let (mut sentence, mut tags) = (Sentence::default(), Vec::new());
            for &span in spans {
                sentence.start(words.ids(span).map(|id| &entries[id.index()]));
                for (place, id) in words.ids(span).enumerate() {
                    if let Some(Bound { router, tags }) = trees[id.index()] {
                        sentence.tokens[place].tag =
                            tags[router.leaf(|feature| sentence.value(feature, place))];
                    }
                }
                tags.extend(sentence.tokens.iter().map(|token| token.tag.code));
            }
            tags
        };
        let sentences: Vec<Span> = corpus.sentences().collect();
        let tags: Vec<Vec<u32>> = sentences.par_chunks(BATCH).map(tag_batch).collect();
        Ok(corpus.with_layer(
            TAG_LAYER,
            tags.iter().flatten().map(|&tag| symbols.name(tag)),
        )?)
    }

    /// Saves the tagger to a file.
    ///
    /// # Errors
    /// The file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Ok(Writer::new(KIND).value("tagger", self).save(path)?)
    }

    /// Opens a saved tagger.
    ///
    /// # Errors
    /// The file cannot be read, holds something else, or is damaged.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Archive::open(path, KIND)?.value("tagger")?)
    }
}

impl Bound {
    fn new(tree: &Tree, symbols: &mut Symbols) -> Self {
        let tags: Vec<Tag> = tree
            .answers()
            .map(|tag| LinFeatures::new().tag(tag, symbols))
            .collect();
        Self {
            router: tree.router(|_, name| symbols.code(name)),
            tags,
        }
    }
}
