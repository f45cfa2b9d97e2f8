//! Training the tagger.

use std::collections::BTreeMap;

use lexometry_corpus_index::{Case, Corpus, Monitor, Span};
use rayon::prelude::*;

use super::{
    Layout, LinFeatures, TagLexicon, Tagger,
    features::{self, CONTEXT_FEATURES, Entry, FEATURES, Sentence},
    lexicon::is_tag,
    lin, tag_view,
};
use crate::{Cart, Criterion, Labels, Result, Tree, symbols::Symbols, table::Value};

/// Into how many parts the corpus is cut, each to be described by the lexicon of the others.
const PARTS: usize = 10;
/// A word that has had one tag this often is taken to have no other.
const SETTLED: u64 = 10;

/// The options of training a [`Tagger`]; see there for an example.
#[derive(Debug, Clone)]
pub struct TaggerTrainer {
    min_frequency: u32,
    cart: Cart,
    monitor: Monitor,
}

/// Which tree decides a word's tag.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Group<'a> {
    Shared,
    Unknown,
    Own(&'a str),
}

impl<'a> Group<'a> {
    /// The group of a folded word; `None` if its tag is settled.
    pub fn of(word: &'a str, lexicon: &TagLexicon, has_own_tree: bool) -> Option<Self> {
        match lexicon.folded(word) {
            _ if has_own_tree => Some(Self::Own(word)),
            None => Some(Self::Unknown),
            Some(counts) if counts.0.len() == 1 && counts.total() >= SETTLED => None,
            Some(_) => Some(Self::Shared),
        }
    }
}

/// The examples of one tree.
#[derive(Default)]
struct Examples<'a> {
    rows: Vec<[Value; FEATURES]>,
    tags: Vec<&'a str>,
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

    /// Learns the `pos` tags of a corpus. Tokens tagged `_` or not at all are only context.
    ///
    /// # Errors
    /// The corpus has no `pos` layer or no tagged token, an option is out of range, or the work is
    /// cancelled.
    pub fn train(&self, corpus: &Corpus) -> Result<Tagger> {
        let lexicon = TagLexicon::train(corpus)?;
        let (folded, words, tags) = (
            corpus.view(),
            corpus.view().case(Case::Written),
            tag_view(corpus)?,
        );
        let mut symbols = lin::symbols();
        let codes: Vec<_> = lexicon
            .tags
            .iter()
            .map(|tag| LinFeatures::new().tag(tag, &mut symbols))
            .collect();
        let mut examples = BTreeMap::<Group, Examples>::new();

        // A lexicon that has seen the very token makes it look easy. Without the token's own part
        // of the corpus, it meets unknown words and new uses of words as often as new text will.
        let sentences: Vec<Span> = corpus.sentences().collect();
        for (done, part) in sentences
            .chunks(sentences.len().div_ceil(PARTS))
            .enumerate()
        {
            self.monitor.report("describing words", done, PARTS)?;
            let inside = part[0].start.index()..part[part.len() - 1].end.index();
            let others = TagLexicon::from_positions(
                corpus,
                (0..inside.start).chain(inside.end..corpus.len()),
            )?;
            let others = others.as_ref().unwrap_or(&lexicon);
            let mut entries = vec![None; words.vocabulary().len()];
            for id in part.iter().flat_map(|&span| words.ids(span)) {
                entries[id.index()]
                    .get_or_insert_with(|| Entry::new(words.word(id), others, &mut symbols));
            }
            let mut sentence = Sentence::default();
            for &span in part {
                sentence.start(
                    words
                        .ids(span)
                        .filter_map(|id| entries[id.index()].as_ref()),
                );
                for (place, at) in span
                    .positions()
                    .enumerate()
                    .filter(|&(_, at)| is_tag(tags.word_at(at)))
                {
                    let word = folded.word_at(at);
                    if let Some(group) = Group::of(word, others, self.deserves_tree(word, &lexicon))
                    {
                        let examples = examples.entry(group).or_default();
                        examples.rows.push(std::array::from_fn(|feature| {
                            sentence.value(feature, place)
                        }));
                        examples.tags.push(tags.word_at(at));
                    }
                    sentence.tokens[place].tag = codes[tags.id_at(at).index()];
                }
            }
        }
        self.grow(lexicon.clone(), examples, &symbols)
    }

    fn deserves_tree(&self, word: &str, lexicon: &TagLexicon) -> bool {
        lexicon
            .folded(word)
            .is_some_and(|counts| counts.0.len() > 1 && counts.total() >= self.min_frequency.into())
    }

    fn grow(
        &self,
        lexicon: TagLexicon,
        examples: BTreeMap<Group, Examples>,
        symbols: &Symbols,
    ) -> Result<Tagger> {
        let (done, total) = (std::sync::atomic::AtomicUsize::new(0), examples.len());
        let learn = |(group, Examples { rows, tags })| {
            self.monitor.report(
                "growing trees",
                done.fetch_add(1, std::sync::atomic::Ordering::Relaxed),
                total,
            )?;
            let width = if matches!(group, Group::Own(_)) {
                CONTEXT_FEATURES
            } else {
                FEATURES
            };
            let columns = features::names().zip(rows[0]).take(width);
            Ok((
                group,
                self.cart
                    .classify(&lin::table(columns, &rows, symbols)?, &Labels::new(tags))?,
            ))
        };
        let trees: Vec<(Group, Tree)> = Vec::from_iter(examples)
            .into_par_iter()
            .with_max_len(1)
            .map(learn)
            .collect::<Result<_>>()?;
        let mut tagger = Layout {
            lexicon,
            own: BTreeMap::new(),
            shared: None,
            unknown: None,
        };
        for (group, tree) in trees {
            match group {
                Group::Own(word) => tagger.own.insert(word.to_owned(), tree),
                Group::Shared => tagger.shared.replace(tree),
                Group::Unknown => tagger.unknown.replace(tree),
            };
        }
        Ok(Tagger(tagger))
    }
}
