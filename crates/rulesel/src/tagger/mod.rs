//! A part-of-speech tagger made of decision trees.

mod apply;
mod conllu;
mod examples;
mod features;
mod lexicon;
mod lin;
mod rules;
mod saved;
mod spelling;
mod train;

use std::collections::BTreeMap;

use lexometry_corpus_index::{Case, Corpus, View};
use lexometry_language::fold;
use serde::{Deserialize, Serialize};

pub use self::{
    conllu::rewrite_conllu,
    lexicon::TagLexicon,
    lin::LinFeatures,
    rules::{TagRule, TagRules},
    train::TaggerTrainer,
};
use crate::{Confusion, Result, Tree};

/// A word that has had one tag this often is taken to have no other.
const SETTLED: u64 = 10;
/// The layer that tags are read from and written to.
const TAG_LAYER: &str = "pos";

/// The tags of a corpus, as written.
fn tag_view(corpus: &Corpus) -> Result<View> {
    Ok(corpus.view().layer(TAG_LAYER)?.case(Case::Written))
}

/// The tag of each token in turn.
fn each_tag(tags: &View) -> impl Iterator<Item = &str> {
    tags.segments()
        .flat_map(|segment| tags.ids(segment))
        .map(|id| tags.word(id))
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
#[serde(try_from = "saved::Layout", into = "saved::Layout")]
pub struct Tagger {
    lexicon: TagLexicon,
    /// By folded word.
    own: BTreeMap<String, Tree>,
    /// These two are absent if they had no examples.
    shared: Option<Tree>,
    unknown: Option<Tree>,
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
        &self.lexicon
    }

    /// What decides the tag of `word`.
    pub fn explain(&self, word: &str) -> Decider<'_> {
        match self.tree_of(word) {
            Some((Group::Own(_), tree)) => Decider::Own(tree),
            Some((Group::Shared, tree)) => Decider::Shared(tree),
            Some((Group::Unknown, tree)) => Decider::Unknown(tree),
            None => Decider::Fixed(self.lexicon.usual_tag(self.lexicon.host(word))),
        }
    }

    /// The corpus with a `pos` layer of predicted tags. Any tags that it had are not looked at.
    ///
    /// # Errors
    /// The layer cannot be added.
    pub fn tag(&self, corpus: &Corpus) -> Result<Corpus> {
        apply::tag(self, corpus)
    }

    /// Tags a treebank, and compares the result with its own `pos` tags, token by token.
    ///
    /// # Errors
    /// The treebank has no `pos` layer.
    pub fn evaluate(&self, treebank: &Corpus) -> Result<Confusion> {
        let gold = tag_view(treebank)?;
        let predicted = tag_view(&self.tag(treebank)?)?;
        Ok(Confusion::new(each_tag(&gold).zip(each_tag(&predicted))))
    }

    /// The tree that decides a written word's tag, if any does.
    fn tree_of(&self, word: &str) -> Option<(Group<'_>, &Tree)> {
        let folded = fold(self.lexicon.host(word));
        if let Some((word, tree)) = self.own.get_key_value(&*folded) {
            return Some((Group::Own(word), tree));
        }
        let group = Group::common(&folded, &self.lexicon)?;
        let tree = if group == Group::Shared {
            &self.shared
        } else {
            &self.unknown
        };
        Some((group, tree.as_ref()?))
    }

    fn trees(&self) -> impl Iterator<Item = (Group<'_>, &Tree)> {
        let own = self.own.iter().map(|(word, tree)| (Group::Own(word), tree));
        let shared = self.shared.iter().map(|tree| (Group::Shared, tree));
        let unknown = self.unknown.iter().map(|tree| (Group::Unknown, tree));
        own.chain(shared).chain(unknown)
    }
}

/// Which tree decides a word's tag.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Group<'a> {
    Shared,
    Unknown,
    Own(&'a str),
}

impl Group<'_> {
    /// The group of a folded word that has no tree of its own; `None` if its tag is settled.
    fn common(word: &str, lexicon: &TagLexicon) -> Option<Self> {
        match lexicon.folded(word) {
            None => Some(Self::Unknown),
            Some(counts) if counts.0.len() == 1 && counts.total() >= SETTLED => None,
            Some(_) => Some(Self::Shared),
        }
    }
}
