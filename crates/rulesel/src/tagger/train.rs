//! Training the tagger.

use std::{
    collections::BTreeMap,
    sync::atomic::{AtomicUsize, Ordering},
};

use lexometry_base::Monitor;
use lexometry_corpus_index::{Corpus, Span};
use rayon::prelude::*;

use super::{
    Group, Lemmas, TagLexicon, Tagger,
    examples::{Collector, Examples, Treebank},
    features::{self, CONTEXT_FEATURES, FEATURES},
    lin,
};
use crate::{Cart, Criterion, Labels, Result, Tree, symbols::Symbols};

/// Into how many parts the corpus is cut, each to be described by the lexicon of the others.
const PARTS: usize = 10;

/// The options of training a [`Tagger`]; see there for an example.
#[derive(Debug, Clone)]
pub struct TaggerTrainer {
    min_frequency: u32,
    cart: Cart,
    monitor: Monitor,
}

impl Default for TaggerTrainer {
    fn default() -> Self {
        let cart = Cart::new().criterion(Criterion::Entropy).caution(3.0);
        Self {
            min_frequency: 100,
            cart,
            monitor: Monitor::default(),
        }
    }
}

impl TaggerTrainer {
    /// Gives an ambiguous word a tree of its own if it occurs this often; 100 by default.
    pub fn min_frequency(self, min_frequency: u32) -> Self {
        Self {
            min_frequency,
            ..self
        }
    }

    /// Sets how the trees are learned; by default with entropy and a caution of 3.
    pub fn cart(self, cart: Cart) -> Self {
        Self { cart, ..self }
    }

    /// Reports progress to a monitor, which can also cancel the work.
    pub fn progress(self, monitor: impl Into<Monitor>) -> Self {
        Self {
            monitor: monitor.into(),
            ..self
        }
    }

    /// Learns the `pos` tags of a corpus, and any lemmas. Tokens tagged `_` or not at all are only
    /// context.
    ///
    /// # Errors
    /// The corpus has no `pos` layer or no tagged token, an option is out of range, or the work is
    /// cancelled.
    pub fn train(&self, corpus: &Corpus) -> Result<Tagger> {
        let treebank = Treebank::new(corpus)?;
        let mut collector = Collector::new(&treebank, self.min_frequency.into());

        // A lexicon that has seen the very token makes it look easy. Without the token's own part
        // of the corpus, it meets unknown words and new uses of words as often as new text will.
        let sentences: Vec<Span> = corpus.sentences().collect();
        let parts = sentences.chunks(sentences.len().div_ceil(PARTS));
        for (done, part) in parts.enumerate() {
            self.monitor.report("describing words", done, PARTS)?;
            let before = 0..part[0].start.index();
            let after = part[part.len() - 1].end.index()..corpus.len();
            let others = TagLexicon::from_positions(corpus, before.chain(after))?;
            collector.add(part, others.as_ref().unwrap_or(&treebank.lexicon));
        }

        let mut tagger = Tagger {
            lexicon: treebank.lexicon.clone(),
            own: BTreeMap::new(),
            shared: None,
            unknown: None,
            lemmas: Lemmas::train(corpus)?,
        };
        for (group, tree) in self.grow(collector.examples, &collector.symbols)? {
            match group {
                Group::Own(word) => tagger.own.insert(word.to_owned(), tree),
                Group::Shared => tagger.shared.replace(tree),
                Group::Unknown => tagger.unknown.replace(tree),
            };
        }
        Ok(tagger)
    }

    /// Grows the tree of each group, in parallel.
    fn grow<'a>(
        &self,
        examples: BTreeMap<Group<'a>, Examples>,
        symbols: &Symbols,
    ) -> Result<Vec<(Group<'a>, Tree)>> {
        let total = examples.len();
        let started = AtomicUsize::new(0);
        let learn = |(group, Examples { rows, tags })| {
            let done = started.fetch_add(1, Ordering::Relaxed);
            self.monitor.report("growing trees", done, total)?;
            let width = match group {
                Group::Own(_) => CONTEXT_FEATURES,
                Group::Shared | Group::Unknown => FEATURES,
            };
            let columns = features::names().zip(rows[0]).take(width);
            let table = lin::table(columns, &rows, symbols)?;
            Ok((group, self.cart.classify(&table, &Labels::new(tags))?))
        };
        // The two common trees take most of the time, so each tree is a job of its own.
        let jobs = Vec::from_iter(examples).into_par_iter().with_max_len(1);
        jobs.map(learn).collect()
    }
}
