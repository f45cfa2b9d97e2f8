//! What hits are sorted and counted by.

use std::str::FromStr;

use lexometry_corpus_index::{RankedText, Span, View, Window};

use crate::{Error, Hit, Result};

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
        let (name, layer) = text
            .split_once(':')
            .map_or((text, None), |(name, layer)| (name, Some(layer)));
        let key = match name.trim() {
            "left" => Self::Left,
            "right" => Self::Right,
            "match" => Self::Match,
            "document" => Self::Document,
            "distance" => Self::Distance,
            offset => Self::Offset(offset.parse().map_err(|_| {
                Error::parameter(format!(
                    "`{text}` is not a key; use left, right, match, document, distance or an \
                     offset such as -1, then :LAYER if needed"
                ))
            })?),
        };
        Ok(layer.map_or(key.clone(), |layer| key.on(layer)))
    }
}

/// A key with the view that it reads.
pub(crate) struct BoundKey {
    key: Key,
    /// The whole corpus, since context goes beyond a subcorpus.
    view: View,
    ranked: RankedText,
}

impl BoundKey {
    pub fn all(keys: impl IntoIterator<Item = Key>, view: &View) -> Result<Vec<Self>> {
        keys.into_iter()
            .map(|key| Self::new(key, view.whole()))
            .collect()
    }

    fn new(key: Key, view: View) -> Result<Self> {
        match key {
            Key::Layer(key, layer) => Self::new(*key, view.layer(&layer)?),
            key => Ok(Self {
                key,
                ranked: view.word_order().text(),
                view,
            }),
        }
    }

    /// The bits that one symbol takes.
    pub fn bits(&self) -> u32 {
        match self.key {
            Key::Document | Key::Distance => u32::BITS,
            _ => (usize::BITS - self.view.vocabulary().len().leading_zeros()).max(1),
        }
    }

    /// Visits the key's value as numbers above zero: up to `count` of them, from the one at `skip`
    /// on.
    #[inline]
    pub fn symbols(&self, hit: Hit, skip: usize, count: usize, mut visit: impl FnMut(u32)) {
        let stream = self.ranked.stream();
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
            Key::Document => visit(self.view.corpus().document_at(hit.span.start).0 + 1),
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
        let corpus = self.view.corpus();
        match self.key {
            Key::Document => corpus
                .document_name(corpus.document_at(hit.span.start))
                .into(),
            Key::Distance => hit.distance.to_string(),
            _ => self
                .view
                .ngram_spelling(hits.len(), |index| self.tokens(hits[index])),
        }
    }

    #[inline]
    fn tokens(&self, Hit { span, .. }: Hit) -> Span {
        let widen = |left, right| self.view.stream().widen(span, Window { left, right });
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
            _ => span,
        }
    }
}
