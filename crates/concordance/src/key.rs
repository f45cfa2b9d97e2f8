//! What hits are sorted and counted by.

use std::str::FromStr;

use lexometry_corpus_index::{Collection, RankedText, Span, View, Window};
use rayon::prelude::*;

use crate::{Concordance, Error, Hit, Result, limits::Watch};

/// Left and right contexts are compared this far.
const CONTEXT_TOKENS: usize = 32;

/// A property of a hit, to sort or count by. Words compare in the alphabetical order of the
/// corpus's language, in the view's case.
///
/// ```
/// # use lexometry_concordance::Key;
/// assert_eq!("-1:pos".parse::<Key>()?, Key::Offset(-1).on("pos"));
/// # Ok::<(), lexometry_concordance::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Key {
    /// Up to 32 tokens before the hit, nearest first.
    Left,
    /// Up to 32 tokens after the hit.
    Right,
    /// The hit's own tokens.
    Match,
    /// One token: -1 is the one before the hit, 1 the one after it, and 0 its first.
    Offset(i32),
    /// The document, in corpus order.
    Document,
    /// The fuzzy distance.
    Distance,
    /// The tokens that a label of the query marks.
    Label(String),
    /// Another key, on this layer instead of the view's.
    Layer(Box<Key>, String),
}

impl Key {
    /// This key on another layer.
    pub fn on(self, layer: &str) -> Self {
        Self::Layer(
            Box::new(if let Self::Layer(key, _) = self {
                *key
            } else {
                self
            }),
            layer.into(),
        )
    }
}

impl FromStr for Key {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, layer) = split_layer(text);
        let key = match name.trim() {
            "left" => Self::Left,
            "right" => Self::Right,
            "match" => Self::Match,
            "document" => Self::Document,
            "distance" => Self::Distance,
            label if is_label(label) => Self::Label(label.into()),
            offset => Self::Offset(offset.parse().map_err(|_| {
                Error::parameter(format!(
                    "`{text}` is not a key; use left, right, match, document, distance, a label \
                     or an offset such as -1, then :LAYER if needed"
                ))
            })?),
        };
        Ok(layer.map_or(key.clone(), |layer| key.on(layer)))
    }
}

/// The name of a key, and any layer after its colon.
fn split_layer(key: &str) -> (&str, Option<&str>) {
    key.split_once(':')
        .map_or((key, None), |(name, layer)| (name, Some(layer)))
}

fn is_label(name: &str) -> bool {
    name.parse::<i32>().is_err()
        && !name.is_empty()
        && name.chars().all(|c| c.is_alphanumeric() || c == '_')
}

impl Concordance {
    /// Parses a key, in which the labels of this query come before any other meaning: `1:lemma` is
    /// the label `1` if there is one, and `+1:lemma` always the offset.
    pub fn key(&self, text: &str) -> Result<Key> {
        let (name, layer) = split_layer(text);
        match self.slot(name) {
            Ok(_) => Ok(layer.into_iter().fold(Key::Label(name.into()), Key::on)),
            Err(_) => text.parse(),
        }
    }
}

/// A key with the view that it reads.
pub(crate) struct BoundKey<'a> {
    concordance: &'a Concordance,
    /// The number of its label, if it is one.
    slot: usize,
    key: Key,
    /// The whole corpus, since context goes beyond a subcorpus.
    text: Collection,
    /// By shard.
    ranked: Vec<RankedText>,
    ranks: usize,
}

impl<'a> BoundKey<'a> {
    pub fn all(
        keys: impl IntoIterator<Item = Key>,
        concordance: &'a Concordance,
    ) -> Result<Vec<Self>> {
        keys.into_iter()
            .map(|key| Self::new(key, concordance.text().whole(), concordance))
            .collect()
    }

    fn new(key: Key, text: Collection, concordance: &'a Concordance) -> Result<Self> {
        let slot = match key {
            Key::Layer(key, layer) => return Self::new(*key, text.layer(&layer)?, concordance),
            Key::Label(ref label) => concordance.slot(label).map_err(|_| {
                let others = [
                    "left",
                    "right",
                    "match",
                    "document",
                    "distance",
                    "an offset such as -1",
                ];
                Error::unknown(
                    "key",
                    label,
                    concordance
                        .labels()
                        .iter()
                        .map(String::as_str)
                        .chain(others),
                )
            })?,
            _ => 0,
        };
        let mut bound = Self {
            concordance,
            slot,
            key,
            text,
            ranked: Vec::new(),
            ranks: 0,
        };
        (bound.ranked, bound.ranks) = bound.rank_words()?;
        Ok(bound)
    }

    /// A corpus has all its words in order. Of a collection's, only those in the keys are ranked.
    fn rank_words(&self) -> Result<(Vec<RankedText>, usize)> {
        let (shards, hits) = (self.text.shards(), self.concordance.hits());
        let watch = self.concordance.limits.watch("sorting", hits.len());
        if let [view] = shards {
            watch.prepare(view, |it| _ = it.word_order())?;
            return Ok((vec![view.word_order().text()], view.vocabulary().len()));
        }
        let used_in = |(shard, view): (usize, &View)| {
            let (mut used, mut pace) = (vec![false; view.vocabulary().len()], watch.pace());
            for &hit in hits.iter().filter(|hit| hit.shard() == shard) {
                let tokens = self.tokens(hit);
                view.ids(tokens).for_each(|id| used[id.index()] = true);
                pace.step(16 + tokens.len())?;
            }
            Ok(used)
        };
        let used: Vec<_> = shards
            .par_iter()
            .enumerate()
            .map(used_in)
            .collect::<Result<_>>()?;
        Ok(self.text.ranked_texts(&used))
    }

    /// Starts fetching the text of a hit.
    #[inline]
    pub fn prefetch(&self, hit: Hit) {
        self.ranked[hit.shard()].stream().prefetch(hit.span.end);
    }

    #[inline]
    fn view(&self, hit: Hit) -> &View {
        &self.text.shards()[hit.shard()]
    }

    /// Makes sure that [`text`](Self::text) need not stop to choose the spellings of all words.
    pub fn prepare_text(&self, watch: &Watch) -> Result<()> {
        let choose_spellings = |view: &View| {
            let first = view.vocabulary().iter().next();
            first.into_iter().for_each(|(id, _)| _ = view.spelling(id));
        };
        match self.text.shards() {
            [view] => watch.prepare(view, choose_spellings),
            _ => Ok(()),
        }
    }

    /// The bits that one symbol takes.
    pub fn bits(&self) -> u32 {
        match self.key {
            Key::Document | Key::Distance => u32::BITS,
            _ => (usize::BITS - self.ranks.leading_zeros()).max(1),
        }
    }

    /// Visits the key's value as numbers above zero: up to `count` of them, from the one at `skip`
    /// on.
    #[inline]
    pub fn symbols(&self, hit: Hit, skip: usize, count: usize, mut visit: impl FnMut(u32)) {
        let stream = self.ranked[hit.shard()].stream();
        let context = CONTEXT_TOKENS.min(skip.saturating_add(count));
        match self.key {
            Key::Left => stream
                .before(hit.span.start)
                .take(context)
                .skip(skip)
                .for_each(|id| visit(id.0 + 1)),
            Key::Right => stream
                .after(hit.span.end - 1)
                .take(context)
                .skip(skip)
                .for_each(|id| visit(id.0 + 1)),
            Key::Document | Key::Distance if skip > 0 => {}
            Key::Document => {
                let id = self.view(hit).corpus().document_at(hit.span.start);
                visit(self.text.document_number(hit.shard(), id) as u32 + 1);
            }
            Key::Distance => visit(hit.distance + 1),
            _ => self
                .tokens(hit)
                .positions()
                .skip(skip)
                .take(count)
                .for_each(|at| visit(stream.id(at).0 + 1)),
        }
    }

    /// The value that some hits share, as it is usually written.
    pub fn text(&self, hits: &[Hit]) -> String {
        let hit = hits[0];
        let corpus = self.view(hit).corpus();
        match self.key {
            Key::Document => corpus
                .document_name(corpus.document_at(hit.span.start))
                .into(),
            Key::Distance => hit.distance.to_string(),
            _ if self.tokens(hit).is_empty() => String::new(),
            _ => {
                // One word has the same spelling wherever it stands.
                let spelt = if self.tokens(hit).len() == 1 {
                    &hits[..1]
                } else {
                    hits
                };
                let places = spelt.iter().map(|&hit| (hit.shard(), self.tokens(hit)));
                self.text.ngram_spelling(&Vec::from_iter(places))
            }
        }
    }

    #[inline]
    fn tokens(&self, hit: Hit) -> Span {
        let span = hit.span;
        let widen = |left, right| self.view(hit).stream().widen(span, Window { left, right });
        match self.key {
            Key::Left => Span::new(widen(CONTEXT_TOKENS, 0).start, span.start),
            Key::Right => Span::new(span.end, widen(0, CONTEXT_TOKENS).end),
            Key::Offset(offset) => {
                let steps = offset.unsigned_abs() as usize;
                let wide = if offset <= 0 {
                    widen(steps, 0)
                } else {
                    widen(0, steps)
                };
                Span::at(
                    if offset <= 0 {
                        wide.start
                    } else {
                        wide.end - 1
                    },
                    usize::from(wide.len() == span.len() + steps),
                )
            }
            Key::Label(_) => self.concordance.capture(hit, self.slot),
            _ => span,
        }
    }
}
