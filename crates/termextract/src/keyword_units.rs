//! The shortest and the longest keyword candidates of a text.

use lexometry_concordance::Strategy;
use lexometry_corpus_index::{Corpus, Span, View};

use crate::{LanguageFilter, Result, tagset::Tagset, words::Words};

/// Kageura, Tsuji and Aizawa's minimum and maximum units, each as spans in corpus order that do not
/// overlap.
///
/// With a `pos` layer of Universal, Penn, IPADIC, UniDic, jieba or Peking University tags, a
/// minimum unit is a content word with its affixes, and a maximum unit a whole noun compound with
/// its adjectives. Otherwise they are the language filter's content words, and the longest runs of
/// those.
///
/// ```
/// # use lexometry_corpus_index::Corpus;
/// # use lexometry_termextract::KeywordUnits;
/// let corpus = Corpus::from_segments(["a method for automatic keyword extraction"])?;
/// let units = KeywordUnits::find(&corpus)?;
/// assert_eq!((units.minimum.len(), corpus.text(units.maximum[1])), (4, "automatic keyword extraction".into()));
/// # Ok::<(), lexometry_termextract::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeywordUnits {
    /// The shortest meaningful units.
    pub minimum: Vec<Span>,
    /// The longest complex units.
    pub maximum: Vec<Span>,
}

impl KeywordUnits {
    /// The units under the built-in filter of the view's language.
    pub fn find(view: impl Into<View>) -> Result<Self> {
        Self::of(&Words::new(view.into(), None)?)
    }

    /// The units under your own filter.
    pub fn find_with(view: impl Into<View>, filter: &LanguageFilter) -> Result<Self> {
        Self::of(&Words::new(view.into(), Some(filter))?)
    }

    /// The corpus as units are found in it: with its language guessed if it records none, and with
    /// Chinese or Japanese characters joined into words. Its segments stay the same.
    pub fn in_words(corpus: &Corpus) -> Result<Corpus> {
        Ok(corpus.in_words()?)
    }

    fn of(words: &Words) -> Result<Self> {
        let (view, stream) = (&words.view, words.view.stream());
        let units = |maximum: bool| -> Result<Vec<Span>> {
            let stretches: Vec<_> = match Tagset::of(view) {
                Some(tags) => tags
                    .unit(maximum)?
                    .strategy(Strategy::Longest)
                    .within_sentence()
                    .find(view)?
                    .spans()
                    .collect(),
                None if maximum => view.sentences().collect(),
                None => view
                    .spans()
                    .iter()
                    .flat_map(|span| span.positions())
                    .map(|at| Span::at(at, 1))
                    .collect(),
            };
            // The filter has the last word, so a tagger's `other` or `%s` is never part of a unit.
            let (mut units, mut done) = (Vec::<Span>::new(), Default::default());
            for stretch in stretches {
                let start = stretch.start.max(std::mem::replace(&mut done, stretch.end));
                for at in Span::new(start, stretch.end)
                    .positions()
                    .filter(|&at| words.role(stream.id(at)).is_content())
                {
                    match units.last_mut() {
                        Some(last) if last.end == at && at > start => last.end = at + 1,
                        _ => units.push(Span::at(at, 1)),
                    }
                }
            }
            Ok(units.into_iter().map(|unit| words.original(unit)).collect())
        };
        Ok(Self {
            minimum: units(false)?,
            maximum: units(true)?,
        })
    }
}
