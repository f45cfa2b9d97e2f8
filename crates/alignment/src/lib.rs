//! Finds what translates what: sentences, words, phrases and structure. Everything is learned
//! from the texts themselves, so no dictionary, segmenter or neural model is needed. Given an
//! [`Encoder`](lexometry_corpus_index::Encoder), the aligners use that too.
//!
//! | Task | Start with |
//! |---|---|
//! | Two documents or folders to a bitext | [`SentenceAligner`] |
//! | A clean translation memory | [`MemoryFilter`] |
//! | Links between the words of a bitext | [`WordAligner`] |
//! | A table of word translations | [`WordPairs`] |
//! | A list of phrase translations | [`PhraseExtractor`] |
//! | The translation of one collocation | [`Champollion`] |
//! | How word order changes | [`ItgParser`] |
//! | Matching groups and sentence patterns of tagged text | [`ChunkAligner`] |
//! | A method of your own | [`cooccurrence`], [`linking`] |
//!
//! ```
//! use lexometry_alignment::{SentenceAligner, WordAligner};
//! use lexometry_corpus_index::Corpus;
//!
//! let english = Corpus::from_segments(["Anna left in 1956. She never came back to Berlin."])?;
//! let german = Corpus::from_segments(["Anna ging 1956. Nach Berlin kam sie nie zurück."])?;
//! let bitext = SentenceAligner::new().align(&english, &german)?.to_bitext()?;
//! assert_eq!(bitext.text(0), ("Anna left in 1956.".into(), "Anna ging 1956.".into()));
//!
//! let words = WordAligner::new().align(&bitext)?;
//! assert!(words.links(0).iter().any(|link| (link.source, link.target) == (3, 2)));
//! # Ok::<(), lexometry_alignment::Error>(())
//! ```

mod chunks;
pub mod cooccurrence;
mod evaluation;
mod itg;
pub mod linking;
mod phrases;
mod sentences;
pub mod sides;
mod stems;
mod tables;
mod vectors;
mod word_pairs;
mod words;

pub use chunks::{Chunk, ChunkAligner, ChunkAlignment, ChunkMatch, Chunker, PlacedChunk};
pub use evaluation::{Accuracy, GoldLinks};
pub use itg::{ItgParser, Node, Parse, TooLong};
pub use lexometry_base::{Error, ErrorKind, Result};
pub use phrases::{
    Champollion, CollocationTranslation, PhraseExtractor, PhrasePair, PhrasePairs, PhraseTable,
};
pub use sentences::{
    Bead, DocumentPair, DocumentPairs, LeftOut, Memory, MemoryFilter, SentenceAligner,
    SentenceAlignment, SentenceMethod,
};
pub use word_pairs::{WordPair, WordPairs};
pub use words::{Link, Symmetrization, WordAligner, WordAlignment, WordMethod, WordModel};

#[cfg(test)]
mod testing {
    use proptest::test_runner::{Config, RngSeed};

    pub(crate) fn config() -> Config {
        Config {
            cases: 64,
            rng_seed: RngSeed::Fixed(7),
            failure_persistence: None,
            ..Config::default()
        }
    }
}
