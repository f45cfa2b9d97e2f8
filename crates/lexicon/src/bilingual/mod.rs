//! Bilingual lexicons: the words and terms of a bitext, with their ranked translations.

mod acquisition;
mod builder;
mod candidates;
mod export;
mod matches;
mod repair;
mod tbx;
mod word_classes;
mod zhou;

use std::collections::BTreeMap;

pub use acquisition::{Acquisition, Knowledge};
pub use builder::{LexiconBuilder, LexiconMethod};
use lexometry_language::{Folding, Language};
use serde::{Deserialize, Serialize};

/// A word or term, and one of its translations. See [`Lexicon`] for an example.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Translation {
    /// The source word or term, as it is usually written.
    pub source: String,
    /// Its translation.
    pub target: String,
    /// The number of pairs in which the two translate each other.
    pub frequency: usize,
    /// How good a translation it is; higher is better. The scale is the [`LexiconMethod`]'s.
    pub score: f64,
    /// Some of those pairs.
    pub examples: Vec<ExamplePair>,
}

/// A pair of the bitext that shows a [`Translation`] in use. See [`Lexicon`] for an example.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ExamplePair {
    /// The pair's row in the bitext, from zero.
    pub row: usize,
    /// Its source, as written. Of a long pair, only the sentences or words around the entry.
    pub source: String,
    /// Its target, as written.
    pub target: String,
}

/// Translations learned from a bitext.
///
/// They are in order of score, then frequency, then text, and those of function words come last.
///
/// ```
/// use lexometry_corpus_index::Bitext;
/// use lexometry_lexicon::Lexicon;
///
/// let bitext = Bitext::from_pairs([
///     ("the house", "das Haus"),
///     ("the book", "das Buch"),
///     ("a book", "ein Buch"),
///     ("a house", "ein Haus"),
/// ])?;
/// let lexicon = Lexicon::builder().build(&bitext)?;
/// let book = lexicon.best("Book").unwrap();
/// assert_eq!((book.target.as_str(), book.frequency), ("Buch", 2));
/// assert_eq!(book.examples[0].target, "ein Buch");
/// # Ok::<(), lexometry_lexicon::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Parts")]
pub struct Lexicon {
    translations: Vec<Translation>,
    /// The places of each folded source's translations.
    #[serde(skip)]
    by_source: BTreeMap<String, Vec<usize>>,
    untranslated: [Vec<String>; 2],
    languages: Option<[Language; 2]>,
    is_term_base: bool,
}

impl Lexicon {
    /// The default options.
    pub fn builder() -> LexiconBuilder {
        LexiconBuilder::default()
    }

    /// The translations of a word or term, in any letter case, best first.
    pub fn translations(&self, source: &str) -> impl Iterator<Item = &Translation> + use<'_> {
        let key = folding(&self.languages).fold(source);
        let places = self.by_source.get(&*key).into_iter().flatten();
        places.map(|&place| &self.translations[place])
    }

    /// The best translation of a word or term.
    pub fn best(&self, source: &str) -> Option<&Translation> {
        self.translations(source).next()
    }

    /// The source words that have no translation, such as *to*, commonest first. Only function
    /// words seen 10 times and others seen 100 times are judged, and term bases judge none.
    pub fn untranslated_source(&self) -> &[String] {
        &self.untranslated[0]
    }

    /// The same for the target, such as 的.
    pub fn untranslated_target(&self) -> &[String] {
        &self.untranslated[1]
    }

    /// Every translation.
    pub fn iter(&self) -> std::slice::Iter<'_, Translation> {
        self.translations.iter()
    }

    /// The number of translations.
    pub fn len(&self) -> usize {
        self.translations.len()
    }

    /// Whether there is no translation.
    pub fn is_empty(&self) -> bool {
        self.translations.is_empty()
    }
}

fn folding(languages: &Option<[Language; 2]>) -> Folding {
    Folding::for_language(languages.as_ref().map(|[source, _]| source))
}

impl<'a> IntoIterator for &'a Lexicon {
    type Item = &'a Translation;
    type IntoIter = std::slice::Iter<'a, Translation>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

/// What a serialised lexicon holds: all but the index.
#[derive(Deserialize)]
struct Parts {
    translations: Vec<Translation>,
    untranslated: [Vec<String>; 2],
    languages: Option<[Language; 2]>,
    #[serde(default)]
    is_term_base: bool,
}

impl From<Parts> for Lexicon {
    fn from(
        Parts {
            translations,
            untranslated,
            languages,
            is_term_base,
        }: Parts,
    ) -> Self {
        let mut by_source: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (place, translation) in translations.iter().enumerate() {
            let key = folding(&languages).fold(&translation.source);
            by_source.entry(key.into_owned()).or_default().push(place);
        }
        Self {
            translations,
            by_source,
            untranslated,
            languages,
            is_term_base,
        }
    }
}

impl IntoIterator for Lexicon {
    type Item = Translation;
    type IntoIter = std::vec::IntoIter<Translation>;

    fn into_iter(self) -> Self::IntoIter {
        self.translations.into_iter()
    }
}
