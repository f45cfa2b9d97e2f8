//! Dictionaries, bilingual lexicons, thesauri and Chinese word morphology.
//!
//! | To get | Part | Start with |
//! |---|---|---|
//! | The entries of CC-CEDICT, EDICT, moedict or your own table | [`dictionary`] | [`Dictionary`] |
//! | Ranked translations from a bitext | [`bilingual`] | [`Lexicon`] |
//! | Words, phrases and patterns from raw English and Chinese | [`bilingual`] | [`Acquisition`] |
//! | Clusters of synonymous keywords from a bitext | [`thesaurus`] | [`Thesaurus`] |
//! | How a two-character Chinese word is built | [`morphology`] | [`MorphologyTrainer`] |
//!
//! The parts meet in few places. A lexicon and a thesaurus read a bitext in the same way, and a
//! thesaurus verifies its links by a lexicon's matches. A lexicon can become a dictionary, and a
//! morphology model learns from one.

pub mod bilingual;
pub mod dictionary;
mod evidence;
pub mod morphology;
pub mod thesaurus;

pub use bilingual::{
    Acquisition, ExamplePair, Knowledge, Lexicon, LexiconBuilder, LexiconMethod, Translation,
};
pub use dictionary::{Dictionary, DictionaryTokenizer, Entry, Sense, VariantTable};
pub use lexometry_base::{Error, ErrorKind, Result};
pub use morphology::{
    Analysis, Annotations, CharacterCounts, HeldOut, LabelledWords, MorphologicalType,
    MorphologyFeatures, MorphologyLearner, MorphologyModel, MorphologyTrainer,
};
pub use thesaurus::{
    Cluster, Expansion, KeywordGraph, KeywordLink, KeywordLinker, KeywordNode, Removal,
    RemovedLink, Thesaurus, ThesaurusBuilder, ThesaurusMethod,
};
