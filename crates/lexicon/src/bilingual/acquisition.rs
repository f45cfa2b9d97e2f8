//! Zhou, Liu and Yu's whole system, from raw pairs to dictionaries of words, phrases and patterns.

use foldhash::{HashMap, HashSet};
use lexometry_alignment::{ChunkAligner, ChunkAlignment, WordPair, WordPairs, sides::both};
use lexometry_corpus_index::{Bitext, Corpus, View};
use lexometry_rulesel::Tagger;
use lexometry_termextract::{Adjusted, Adjustment};

use super::{Lexicon, LexiconBuilder, LexiconMethod};
use crate::Result;

/// Adjusts the Chinese words, tags both sides, learns a lexicon, and matches chunks through it.
///
/// ```
/// use lexometry_corpus_index::{Bitext, Corpus};
/// use lexometry_lexicon::Acquisition;
/// use lexometry_rulesel::Tagger;
///
/// let tagger = |text: &str, tags: &[&str]| {
///     Tagger::train(&Corpus::from_segments([text; 10])?.with_layer("pos", tags.repeat(10))?)
/// };
/// let english = tagger("red dry wine car", &["ADJ", "ADJ", "NOUN", "NOUN"])?;
/// let other = tagger("rot herb Wein Auto", &["ADJ", "ADJ", "NOUN", "NOUN"])?;
/// let pairs = [("red wine", "rot Wein"), ("dry wine", "herb Wein"), ("wine", "Wein")];
/// let bitext = Bitext::from_pairs(pairs)?.with_languages("en".parse()?, "en".parse()?);
/// let knowledge = Acquisition::new().taggers(english, other).acquire(&bitext)?;
/// assert_eq!(knowledge.lexicon.best("wine").unwrap().target, "Wein");
/// assert_eq!(knowledge.chunks.phrases()[0].target, "herb Wein");
/// # Ok::<(), lexometry_lexicon::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Acquisition {
    adjustments: Vec<Adjustment>,
    taggers: Option<[Tagger; 2]>,
    lexicon: LexiconBuilder,
    chunks: ChunkAligner,
    dictionary: WordPairs,
}

/// What an [`Acquisition`] finds; see there for an example.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Knowledge {
    /// The pairs in their adjusted words, with their tags.
    pub bitext: Bitext,
    /// The translations of words.
    pub lexicon: Lexicon,
    /// The matched chunks, and from them the dictionaries of phrases and patterns.
    pub chunks: ChunkAlignment,
}

impl Default for Acquisition {
    fn default() -> Self {
        Self {
            adjustments: Adjustment::ALL.into(),
            taggers: None,
            lexicon: Lexicon::builder().method(LexiconMethod::Zhou),
            chunks: ChunkAligner::new(),
            dictionary: WordPairs::default(),
        }
    }
}

impl Acquisition {
    /// All six adjustments, the paper's lexicon, and the built-in chunk rules.
    pub fn new() -> Self {
        Self::default()
    }

    /// The adjustments of a Chinese side. Tokens that came ready-made stay as they are.
    pub fn adjustments(mut self, adjustments: impl IntoIterator<Item = Adjustment>) -> Self {
        self.adjustments = adjustments.into_iter().collect();
        self
    }

    /// The taggers of the source and the target. Without them, each side keeps any tags that it
    /// has.
    pub fn taggers(mut self, source: Tagger, target: Tagger) -> Self {
        self.taggers = Some([source, target]);
        self
    }

    /// How the lexicon is learned.
    pub fn lexicon(self, lexicon: LexiconBuilder) -> Self {
        Self { lexicon, ..self }
    }

    /// How chunks are made and matched.
    pub fn chunks(self, chunks: ChunkAligner) -> Self {
        Self { chunks, ..self }
    }

    /// Known translations, which match chunks beside those that are learned.
    pub fn dictionary(self, dictionary: WordPairs) -> Self {
        Self { dictionary, ..self }
    }

    /// All the steps.
    ///
    /// # Errors
    /// As for [`LexiconBuilder::build`] and [`ChunkAligner::align`].
    pub fn acquire(&self, bitext: &Bitext) -> Result<Knowledge> {
        let bitext = self.prepare(bitext)?;
        let lexicon = self.lexicon.build(&bitext)?;
        let known = self.dictionary.iter().cloned();
        let word_pairs = inflected_pairs(&lexicon, &bitext).into_iter().chain(known);
        Ok(Knowledge {
            chunks: self.chunks.align(&bitext, &word_pairs.collect())?,
            lexicon,
            bitext,
        })
    }

    /// The first steps alone: the pairs in adjusted words, with their tags.
    ///
    /// # Errors
    /// If a language needs a cargo feature that is off.
    pub fn prepare(&self, bitext: &Bitext) -> Result<Bitext> {
        let [source, target] = both(|side| -> Result<View> {
            let words = bitext.sides()[side].in_words()?;
            let mut corpus = self.adjusted(words.corpus())?;
            if let Some(taggers) = &self.taggers {
                corpus = taggers[side].tag(&corpus)?;
            }
            Ok(corpus.view().select(words.segment_ids()))
        });
        Bitext::new(source?, target?)
    }

    fn adjusted(&self, corpus: &Corpus) -> Result<Corpus> {
        let is_chinese = corpus.language().is_some_and(|it| it.code() == "zh");
        if is_chinese
            && !self.adjustments.is_empty()
            && let Some(inner) = corpus.rebuild_tokenizer()?
        {
            return corpus.retokenize(Adjusted::new(inner, self.adjustments.clone()));
        }
        Ok(corpus.clone())
    }
}

/// The lexicon's entries in every form that the text has, each scored against its source's best.
fn inflected_pairs(lexicon: &Lexicon, bitext: &Bitext) -> Vec<WordPair> {
    let forms = bitext.sides().each_ref().map(forms_of_lemmas);
    let mut pairs = Vec::new();
    for it in lexicon {
        let best = lexicon.best(&it.source).unwrap_or(it);
        let [sources, targets] = [(0, &it.source), (1, &it.target)].map(|(side, lemma)| {
            let inflected = forms[side].get(&*bitext.sides()[side].form(lemma));
            Vec::from_iter(inflected.into_iter().flatten().copied().chain([&**lemma]))
        });
        for source in sources {
            for &target in &targets {
                let mut pair = WordPair::new(source, target);
                (pair.frequency, pair.score) = (it.frequency, it.score / best.score);
                pairs.push(pair);
            }
        }
    }
    pairs
}

/// The words under each lemma, as the view matches it.
fn forms_of_lemmas(words: &View) -> HashMap<String, HashSet<&str>> {
    let Ok(lemmas) = words.layer("lemma") else {
        return HashMap::default();
    };
    let tokens = words
        .spans()
        .iter()
        .flat_map(|&span| lemmas.ids(span).zip(words.ids(span)));
    let mut forms = HashMap::<_, HashSet<_>>::default();
    for (lemma, word) in HashSet::from_iter(tokens) {
        let lemma = words.form(lemmas.word(lemma)).into_owned();
        forms.entry(lemma).or_default().insert(words.word(word));
    }
    forms
}
