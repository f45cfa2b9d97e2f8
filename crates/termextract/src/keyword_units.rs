//! The shortest and the longest keyword candidates of a text.

use std::cmp::Reverse;

use lexometry_base::{Cell, Record, row};
use lexometry_concordance::{Query, Strategy};
use lexometry_corpus_index::{Position, Span, View};
use lexometry_language::LanguageFilter;
use serde::{Deserialize, Serialize};

use crate::{
    NounPhrases, Result,
    tagset::{Patterns, untagged_sentences},
    words::Words,
};

/// Kageura, Tsuji and Aizawa's minimum and maximum units, each as spans in corpus order that do not
/// overlap.
///
/// With a `pos` layer of Universal, Penn, STTS, IPADIC, UniDic, jieba or Peking University tags, a
/// minimum unit is a content word with its affixes, and a maximum unit a whole noun compound with
/// its adjectives. Otherwise they are the language filter's content words, and the longest runs of
/// those that hold no verb or adverb, as [`NounPhrases`] guesses them.
///
/// ```
/// # use lexometry_corpus_index::Corpus;
/// # use lexometry_termextract::KeywordUnits;
/// let corpus = Corpus::from_segments(["a method for automatic keyword extraction"])?;
/// let units = KeywordUnits::find(&corpus)?;
/// assert_eq!(units.minimum.len(), 4);
/// assert_eq!(corpus.text(units.maximum[1]), "automatic keyword extraction");
/// # Ok::<(), lexometry_termextract::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KeywordUnits {
    /// The shortest meaningful units.
    pub minimum: Vec<Span>,
    /// The longest complex units.
    pub maximum: Vec<Span>,
}

impl KeywordUnits {
    /// The units under the built-in filter of the view's language.
    pub fn find(view: impl Into<View>) -> Result<Self> {
        Self::of(Words::new(view.into(), None)?)
    }

    /// The units under your own filter.
    pub fn find_with(view: impl Into<View>, filter: &LanguageFilter) -> Result<Self> {
        Self::of(Words::new(view.into(), Some(filter))?)
    }

    fn of(words: Words) -> Result<Self> {
        let phrases = NounPhrases::of(words);
        let (words, view) = (phrases.words(), phrases.view());
        let (mut minimum, mut maximum, untagged) = match Patterns::of(view) {
            Some(tags) => (
                longest_matches(tags.minimum_unit()?, view)?,
                longest_matches(tags.maximum_unit()?, view)?,
                untagged_sentences(view),
            ),
            None => (Vec::new(), Vec::new(), view.sentences().collect()),
        };
        let positions = untagged.iter().flat_map(|span| span.positions());
        minimum.extend(positions.map(|at| Span::at(at, 1)));
        let runs = content_runs(words, untagged);
        maximum.extend(runs.into_iter().flat_map(|run| phrases.chunks(run)));
        let [minimum, maximum] = [minimum, maximum].map(|mut stretches| {
            stretches.sort_by_key(|span| span.start);
            let runs = content_runs(words, stretches).into_iter();
            runs.map(|run| words.original(run)).collect()
        });
        Ok(Self { minimum, maximum })
    }
}

fn longest_matches(pattern: Query, view: &View) -> Result<Vec<Span>> {
    let pattern = pattern.strategy(Strategy::Longest).within_sentence();
    Ok(pattern.find(view)?.spans().collect())
}

/// The runs of content words in each stretch. The filter thus has the last word, so a
/// tagger's `other` or `%s` is never part of a unit.
fn content_runs(words: &Words, stretches: impl IntoIterator<Item = Span>) -> Vec<Span> {
    let stream = words.view.stream();
    let mut runs = Vec::<Span>::new();
    let mut done = Position(0);
    for stretch in stretches {
        // Where stretches overlap, the earlier keeps the tokens.
        let start = stretch.start.max(done);
        done = stretch.end;
        for at in Span::new(start, stretch.end).positions() {
            if !words.role(stream.id(at)).is_content() {
                continue;
            }
            match runs.last_mut() {
                Some(run) if run.end == at && at > start => run.end = at + 1,
                _ => runs.push(Span::at(at, 1)),
            }
        }
    }
    runs
}

/// A keyword unit, and how often it was found.
///
/// ```
/// # use lexometry_corpus_index::Corpus;
/// # use lexometry_termextract::{KeywordUnits, UnitCount};
/// let corpus = Corpus::from_segments(["a wind turbine", "the blades of the wind turbine"])?;
/// let counts = UnitCount::of(&corpus, &KeywordUnits::find(&corpus)?.maximum, 1);
/// assert_eq!((counts[0].text.as_str(), counts[0].frequency), ("wind turbine", 2));
/// # Ok::<(), lexometry_termextract::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct UnitCount {
    /// Its words on the view's layer, as they are usually written.
    pub text: String,
    /// How many of the spans it is.
    pub frequency: usize,
}

impl UnitCount {
    /// The distinct units among the `spans` of a view that occur `min_frequency` times or more:
    /// commonest first, and then alphabetically.
    pub fn of(view: impl Into<View>, spans: &[Span], min_frequency: usize) -> Vec<Self> {
        let view = view.into();
        let alphabet = view.alphabet(spans.len());
        let mut spans = spans.to_vec();
        spans.sort_by(|&a, &b| alphabet.phrases(a, b));
        let count = |same: &[Span]| Self {
            text: view.ngram_spelling(same.len(), |nth| same[nth]),
            frequency: same.len(),
        };
        let distinct = spans.chunk_by(|&a, &b| view.ids(a).eq(view.ids(b)));
        let frequent = distinct.filter(|same| same.len() >= min_frequency);
        let mut units: Vec<_> = frequent.map(count).collect();
        units.sort_by_key(|unit| Reverse(unit.frequency));
        units
    }
}

/// Its score is its frequency.
impl Record for UnitCount {
    const COLUMNS: &[&str] = crate::COLUMNS;

    fn cells(&self) -> impl AsRef<[Cell<'_>]> {
        row![&self.text, self.frequency, self.frequency]
    }
}
