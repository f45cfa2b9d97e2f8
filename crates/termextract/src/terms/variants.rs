//! Which phrases are inflections or spellings of one term.

use foldhash::HashMap;
use lexometry_corpus_index::{Span, View, WordId};
use lexometry_language::{WordForm, inflection::Inflection};
use rayon::prelude::*;

use crate::words::{MIN_JOB, Words};

/// The multiplier of the hash. Any large odd number would do.
const BASE: u128 = 0x2360_ed05_1fc6_5da4_4385_df64_9fcc_f645;

/// What the inflections and spellings of a phrase share, such as *wind farm*, *wind farms* and
/// *windfarm*: a hash of its base forms' letters, too long for two phrases to meet by chance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TermKey(pub(super) u128);

/// A word's part in a key. The hash is a polynomial in the letters, so a phrase has the same
/// however it is divided into words.
#[derive(Clone, Copy)]
struct Letters {
    hash: u128,
    /// [`BASE`] to the power of their number.
    shift: u128,
}

impl Letters {
    fn of(word: &str) -> Self {
        let add = |hash: u128, byte: u8| hash.wrapping_add(byte.into()).wrapping_mul(BASE);
        Self {
            hash: word.bytes().fold(0, add),
            shift: BASE.wrapping_pow(word.len() as u32),
        }
    }
}

/// Each word's base form.
pub(super) struct Variants {
    pub inflection: Inflection,
    /// The word that stands for all of a word's forms.
    bases: Vec<WordId>,
    letters: Vec<Letters>,
    /// The usual lemmas of the words that are not their own.
    lemmas: HashMap<WordId, Box<str>>,
}

impl Variants {
    pub fn new(words: &Words) -> Self {
        let view = &words.view;
        let inflection = Inflection::new(&words.language);
        let all = || view.vocabulary().iter().map(|(id, _)| id);
        let content: Vec<_> = all().filter(|&id| words.role(id).is_content()).collect();
        let spellings: Vec<_> = content.iter().map(|&id| view.spelling(id)).collect();
        let mut bases: Vec<_> = all().collect();
        for (id, base) in content.iter().zip(inflection.bases(&spellings)) {
            bases[id.index()] = content[base];
        }
        let mut lemmas = usual_lemmas(words);
        let mut firsts = HashMap::default();
        for &id in &content {
            if let Some(lemma) = lemmas.get(&id) {
                bases[id.index()] = view.id(lemma).unwrap_or(*firsts.entry(lemma).or_insert(id));
            }
        }
        let letters = (0..bases.len())
            .into_par_iter()
            .with_min_len(MIN_JOB)
            .map(|id| {
                let lemma = lemmas.get(&WordId(id as u32)).map(|lemma| view.form(lemma));
                let base = lemma.unwrap_or_else(|| view.word(bases[id]).into());
                Letters::of(&inflection.plain_spelling(&base))
            });
        let letters = letters.collect();
        lemmas.retain(|&id, lemma| view.form(lemma) != view.word(id));
        Self {
            inflection,
            bases,
            letters,
            lemmas,
        }
    }

    #[inline]
    pub fn base(&self, id: WordId) -> WordId {
        self.bases[id.index()]
    }

    /// A word's usual lemma, if the corpus has one that differs from it.
    pub fn lemma(&self, id: WordId) -> Option<&str> {
        self.lemmas.get(&id).map(|lemma| &**lemma)
    }

    /// The key of a phrase with one more word.
    #[inline]
    pub fn extend(&self, key: TermKey, id: WordId) -> TermKey {
        let Letters { hash, shift } = self.letters[id.index()];
        TermKey(key.0.wrapping_mul(shift).wrapping_add(hash))
    }

    pub fn key(&self, view: &View, span: Span) -> TermKey {
        view.ids(span)
            .fold(TermKey::default(), |key, id| self.extend(key, id))
    }
}

/// Each word's commonest lemma, if the corpus has lemmas. Participles stay as they are, since an
/// *operating system* is no *operated system*.
fn usual_lemmas(words: &Words) -> HashMap<WordId, Box<str>> {
    let view = &words.view;
    let Ok(lemmas) = view.layer("lemma") else {
        return HashMap::default();
    };
    let mut counts = HashMap::<_, u32>::default();
    for &span in view.spans() {
        for pair in view.ids(span).zip(lemmas.ids(span)) {
            *counts.entry(pair).or_default() += 1;
        }
    }
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_unstable_by_key(|&(pair, count)| (count, pair));
    let rarest_first = counts.into_iter().filter_map(|((word, lemma), _)| {
        let (lemma, form) = (lemmas.spelling(lemma), words.filter.form(view.word(word)));
        let is_kept = matches!(form, WordForm::Participle | WordForm::Gerund)
            || !words.role(word).is_content();
        (!is_kept && !matches!(lemma, "" | "_")).then(|| (word, lemma.into()))
    });
    rarest_first.collect()
}
