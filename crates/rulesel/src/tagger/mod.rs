//! A part-of-speech tagger made of decision trees.

mod apply;
mod conllu;
mod examples;
mod features;
mod lemmas;
mod lexicon;
mod lin;
mod rules;
mod saved;
mod spelling;
mod train;

use std::collections::BTreeMap;

use foldhash::HashMap;
use lemmas::Lemmas;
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
const LEMMA_LAYER: &str = "lemma";
/// What CoNLL-U has for a value that is not given.
const UNKNOWN: &str = "_";

/// The tags of a corpus, as written.
fn tag_view(corpus: &Corpus) -> Result<View> {
    Ok(corpus.view().layer(TAG_LAYER)?.case(Case::Written))
}

/// The tag or lemma of each token in turn.
fn each_value(tags: &View) -> impl Iterator<Item = &str> {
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
/// From a treebank with lemmas it also learns those: a table by form and tag, and rules on endings
/// for the forms that it has not seen.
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
    lemmas: Lemmas,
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

    /// The corpus with a `pos` layer of predicted tags. Any tags that it had are not looked at. If
    /// it has no lemmas, it gets [those](Self::lemmatize) too.
    ///
    /// # Errors
    /// The layer cannot be added.
    pub fn tag(&self, corpus: &Corpus) -> Result<Corpus> {
        let tagged = apply::tag(self, corpus)?;
        match corpus.layers().any(|layer| layer == LEMMA_LAYER) {
            true => Ok(tagged),
            false => self.lemmatize(&tagged),
        }
    }

    /// A tagged corpus with a `lemma` layer of predicted lemmas, in place of any that it had. A
    /// tagger that learned none leaves it as it is.
    ///
    /// ```
    /// # use lexometry_corpus_index::{Corpus, Position};
    /// # use lexometry_rulesel::Tagger;
    /// let train = Corpus::from_segments(["cities ladies"])?.with_layer("pos", ["NOUN"; 2])?;
    /// let tagger = Tagger::train(&train.with_layer("lemma", ["city", "lady"])?)?;
    /// let text = Corpus::from_segments(["ponies"])?.with_layer("pos", ["NOUN"])?;
    /// assert_eq!(tagger.lemmatize(&text)?.view().layer("lemma")?.word_at(Position(0)), "pony");
    /// # Ok::<(), lexometry_rulesel::Error>(())
    /// ```
    ///
    /// # Errors
    /// The corpus has no `pos` layer.
    pub fn lemmatize(&self, corpus: &Corpus) -> Result<Corpus> {
        if self.lemmas.is_empty() {
            return Ok(corpus.clone());
        }
        let (words, tags) = (corpus.view().case(Case::Written), tag_view(corpus)?);
        let pairs = || {
            words
                .spans()
                .iter()
                .flat_map(|&span| words.ids(span).zip(tags.ids(span)))
        };
        let (folded, mut lemmas) = (corpus.view(), HashMap::default());
        for (word, tag) in pairs() {
            lemmas.entry((word, tag)).or_insert_with(|| {
                let (form, key) = (words.word(word), words.folded_id(word));
                // One occurrence may be a heading, or begin a sentence.
                let is_usual =
                    words.frequencies()[word.index()] > 1 && folded.spelling(key) == form;
                self.lemmas
                    .lemma(self.lexicon.host(form), tags.word(tag), is_usual)
            });
        }
        corpus.with_layer(LEMMA_LAYER, pairs().map(|pair| &lemmas[&pair]))
    }

    /// The share of a treebank's lemmas that come out right, case aside, from predicted tags.
    /// There is none if the treebank or the tagger has no lemmas.
    ///
    /// # Errors
    /// A layer cannot be added.
    pub fn evaluate_lemmas(&self, treebank: &Corpus) -> Result<Option<f64>> {
        let (Ok(gold), false) = (treebank.view().layer(LEMMA_LAYER), self.lemmas.is_empty()) else {
            return Ok(None);
        };
        let predicted = self
            .lemmatize(&self.tag(treebank)?)?
            .view()
            .layer(LEMMA_LAYER)?;
        let pairs = each_value(&gold).zip(each_value(&predicted));
        let right = pairs.filter(|(gold, predicted)| gold == predicted).count();
        Ok(Some(right as f64 / treebank.len().max(1) as f64))
    }

    /// Tags a treebank, and compares the result with its own `pos` tags, token by token.
    ///
    /// # Errors
    /// The treebank has no `pos` layer.
    pub fn evaluate(&self, treebank: &Corpus) -> Result<Confusion> {
        let gold = tag_view(treebank)?;
        let predicted = tag_view(&apply::tag(self, treebank)?)?;
        Ok(Confusion::new(
            each_value(&gold).zip(each_value(&predicted)),
        ))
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
            Some(counts) if counts.tags.len() == 1 && counts.total() >= SETTLED => None,
            Some(_) => Some(Self::Shared),
        }
    }
}
