//! Word sketches, after Kilgarriff, Rychlý, Smrž and Tugwell: a word's collocates by grammatical
//! relation.
//!
//! Dependencies or a grammar give links between tokens. Each link is a triple of word, relation and
//! collocate for both of its ends, and every score comes from counts of triples.

mod dependencies;
mod difference;
mod grammar;
mod grid;
mod links;
mod merge;
mod rows;
mod similar;
mod triples;

use std::{
    collections::BTreeMap,
    sync::{Arc, OnceLock},
};

pub use difference::SketchDifference;
pub use grammar::SketchGrammar;
use lexometry_base::{Monitor, Ranked};
use lexometry_corpus_index::{Case, Collection};
use links::Linker;
use merge::Counter;
pub use rows::SketchRow;
pub use similar::SimilarWord;

use crate::{Result, collocates::check_tag};

const TAG_LAYER: &str = "pos";

/// Makes the word sketches of a corpus, view or collection: from its dependencies if it has them,
/// and otherwise from its tags by a [`SketchGrammar`].
///
/// Words are lemmas if the view is on the words and the corpus has that layer. The score is
/// Rychlý's logDice, 14 + log₂(2·f(w,r,c) / (f(w,r,·) + f(·,r,c))). A sketch reads the corpus twice
/// and needs nothing computed beforehand. Clones share the matches of a grammar.
///
/// ```
/// # use lexometry_association::Sketcher;
/// # use lexometry_corpus_index::Corpus;
/// let corpus = Corpus::from_segments(["make strong tea", "make weak tea"])?
///     .with_layer("pos", ["VERB", "ADJ", "NOUN"].repeat(2))?;
/// let row = &Sketcher::new(&corpus).sketch("tea")?[0];
/// assert_eq!((&*row.relation, &*row.collocate, row.frequency), ("obj_of", "make", 2));
/// assert_eq!((&*row.example, row.score), ("make strong tea", 14.0));
/// # Ok::<(), lexometry_association::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sketcher {
    text: Collection,
    grammar: Option<SketchGrammar>,
    links: Arc<OnceLock<Linker>>,
    pos: Option<String>,
    min_frequency: usize,
    keep_pronouns: bool,
    keep_distant: bool,
    per_relation: usize,
    top: usize,
    progress: Monitor,
}

impl Sketcher {
    /// A sketcher that lists all that is seen twice or more.
    pub fn new(text: impl Into<Collection>) -> Self {
        let text = text.into();
        let lemmas = text.layer("lemma").ok();
        Self {
            text: lemmas
                .filter(|_| text.layer_name() == "word")
                .unwrap_or(text),
            grammar: None,
            links: Arc::default(),
            pos: None,
            min_frequency: 2,
            keep_pronouns: true,
            keep_distant: true,
            per_relation: usize::MAX,
            top: usize::MAX,
            progress: Monitor::default(),
        }
    }

    /// Finds relations by this grammar, even if the corpus has dependencies.
    pub fn grammar(self, grammar: SketchGrammar) -> Self {
        Self {
            grammar: Some(grammar),
            links: Arc::default(),
            ..self
        }
    }

    /// Counts the word only where it has this tag on the layer `pos`, in any letter case.
    pub fn pos(self, tag: &str) -> Self {
        Self {
            pos: Some(tag.into()),
            ..self
        }
    }

    /// Keeps only what is seen this often or more. The default is 2.
    pub fn min_frequency(self, min_frequency: usize) -> Self {
        Self {
            min_frequency: min_frequency.max(1),
            ..self
        }
    }

    /// Whether to list collocates that are mostly tagged `PRON`, as by default. They count in the
    /// scores of the others either way.
    pub fn keep_pronouns(self, keep_pronouns: bool) -> Self {
        Self {
            keep_pronouns,
            ..self
        }
    }

    /// Whether to list collocates that mostly stand six tokens or more from the word, as by
    /// default. Those are mainly the verbs of other clauses.
    pub fn keep_distant(self, keep_distant: bool) -> Self {
        Self {
            keep_distant,
            ..self
        }
    }

    /// Keeps only the best rows of each relation.
    pub fn per_relation(self, per_relation: usize) -> Self {
        Self {
            per_relation,
            ..self
        }
    }

    /// Keeps only the best rows of all.
    pub fn top(self, top: usize) -> Self {
        Self { top, ..self }
    }

    /// Reports progress to a monitor, which can also cancel the work.
    pub fn progress(self, progress: impl Into<Monitor>) -> Self {
        Self {
            progress: progress.into(),
            ..self
        }
    }

    /// The text whose words are sketched, on their layer.
    pub fn text(&self) -> &Collection {
        &self.text
    }

    /// A word's collocates: the commonest relations first, and in each the best scores. A word that
    /// the corpus lacks has none.
    ///
    /// # Errors
    /// If the corpus has neither dependencies nor the tags that the grammar needs.
    pub fn sketch(&self, word: &str) -> Result<Ranked<SketchRow>> {
        let counter = self.counter()?;
        let profiles = counter.profiles([counter.id(word)], self.tag()?)?;
        let [profile] = &profiles;
        Ok(rows::list(self, &counter, profile))
    }

    /// The collocates of two words side by side. In each relation, those that lean most to the
    /// first word come first, the shared ones in the middle, and those of the second word last.
    /// [`per_relation`](Self::per_relation) holds for each of the three kinds.
    pub fn difference(&self, word: &str, other: &str) -> Result<Ranked<SketchDifference>> {
        let counter = self.counter()?;
        let words = [word, other].map(|word| counter.id(word));
        let profiles = counter.profiles(words, self.tag()?)?;
        Ok(difference::list(self, &counter, &profiles))
    }

    /// The words whose sketches are most like this one's, within its part of speech: the one that
    /// was [asked for](Self::pos), or else its commonest.
    pub fn similar(&self, word: &str) -> Result<Ranked<SimilarWord>> {
        let counter = self.counter()?;
        let tag = self.tag()?;
        let Some(id) = counter.id(word) else {
            return Ok(Vec::new().into());
        };
        let tag = tag.or_else(|| self.commonest_tag(word, counter.tags.as_ref()?));
        similar::list(self, &counter, id, tag)
    }

    fn hides(&self, triple: &triples::Triple) -> bool {
        !self.keep_pronouns && triple.is_pronoun() || !self.keep_distant && triple.is_distant()
    }

    fn counter(&self) -> Result<Counter<'_>> {
        let linker = match self.links.get() {
            Some(linker) => linker,
            None => {
                let linker = Linker::new(&self.text, self.grammar.as_ref())?;
                self.links.get_or_init(|| linker)
            }
        };
        Ok(Counter {
            text: &self.text,
            whole: self.text.whole(),
            joint: self.text.vocabulary()?,
            tags: self.tags().ok(),
            linker,
            progress: &self.progress,
        })
    }

    fn tags(&self) -> Result<Collection> {
        Ok(self.text.whole().layer(TAG_LAYER)?.case(Case::Folded))
    }

    /// The tag that was asked for.
    fn tag(&self) -> Result<Option<&str>> {
        if let Some(tag) = &self.pos {
            check_tag(&self.tags()?, tag)?;
        }
        Ok(self.pos.as_deref())
    }

    fn commonest_tag<'a>(&self, word: &str, tags: &'a Collection) -> Option<&'a str> {
        let mut counts = BTreeMap::<&str, usize>::new();
        for (view, tags) in self.text.shards().iter().zip(tags.shards()) {
            for tag in view
                .id(word)
                .into_iter()
                .flat_map(|id| triples::tags_of(view, tags, id))
            {
                *counts.entry(tags.word(tag)).or_default() += 1;
            }
        }
        counts
            .into_iter()
            .max_by_key(|&(_, count)| count)
            .map(|(tag, _)| tag)
    }
}
