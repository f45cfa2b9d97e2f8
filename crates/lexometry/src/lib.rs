//! Corpus linguistics from one suffix-array index: concordances, collocations, terms, word classes,
//! alignments, bilingual lexicons and thesauri.
//!
//! # Study a word
//!
//! Read a [`Corpus`](prelude::Corpus) once, and hand `&corpus` to any tool. Each tool is a small
//! builder whose defaults are the best method we have.
//!
//! ```no_run
//! use lexometry::prelude::*;
//!
//! let corpus = Corpus::read("novels/")?;
//! let hits = Query::parse("water*")?.find(&corpus)?.sort_by([Key::Right])?;
//! for line in hits.page(0, 20) {
//!     println!("{line}");
//! }
//! for collocate in Collocates::new().top(10).of(&corpus, &hits)?.iter() {
//!     println!("{} {:.1}", collocate.word, collocate.score);
//! }
//! # Ok::<(), lexometry::Error>(())
//! ```
//!
//! In place of `&corpus`, any tool takes a [`View`](prelude::View): a subcorpus, a layer such as
//! `lemma`, or the words as written instead of folded. Most also take a
//! [`Collection`](prelude::Collection), which can grow and be larger than memory.
//!
//! # Extract terms
//!
//! The language is recognised, and Chinese or Japanese is split into words on the way.
//!
//! ```no_run
//! use lexometry::prelude::*;
//!
//! for term in TermExtractor::new().top(100).extract(&Corpus::read("手册.txt")?)? {
//!     println!("{} {}", term.text, term.frequency);
//! }
//! # Ok::<(), lexometry::Error>(())
//! ```
//!
//! # From two translated documents to a lexicon and a thesaurus
//!
//! ```no_run
//! use lexometry::prelude::*;
//!
//! let english = Corpus::read("manual.en.txt")?.with_language(Language::ENGLISH);
//! let chinese = Corpus::read("manual.zh.txt")?.with_language(Language::CHINESE);
//! let bitext = SentenceAligner::new().align(&english, &chinese)?.to_memory()?.bitext;
//! bitext.write_tmx(std::fs::File::create("manual.tmx")?)?;
//!
//! let lexicon = Lexicon::builder().build(&bitext)?;
//! println!("{:?}", lexicon.best("clipboard").map(|translation| &translation.target));
//! let thesaurus = Thesaurus::builder().build(&bitext)?;
//! println!("{:?}", thesaurus.lookup("folder").map(|cluster| cluster.sources()));
//! # Ok::<(), lexometry::Error>(())
//! ```
//!
//! If you have a translation memory already, start from [`Bitext::read`](prelude::Bitext::read).
//!
//! # Features
//!
//! [`base`], [`language`], [`formats`] and [`corpus_index`] are always there. Each other module is
//! a feature of the same name, and all but `encoder` are on by default. So are the word segmenters
//! `jieba` (Chinese) and `icu` (Japanese, Thai and its neighbours); `vibrato` (Japanese, with a
//! MeCab dictionary) is off. No feature changes a result: without a segmenter, a call that needs
//! its words is an error that names it.
//!
//! # What holds everywhere
//!
//! - Results are the same on every run and for any number of threads. Work runs on the caller's
//!   rayon pool.
//! - Long work has a `progress` option, which can also cancel it. The library never prints.
//! - Bad input is an error that names its place. There is one [`Error`] type, with a
//!   [`kind`](Error::kind) to match on.
//! - Every list of results is [`Tabular`](base::Tabular): it can be written as TSV, CSV or JSON
//!   Lines.

#[cfg(feature = "alignment")]
#[doc(inline)]
pub use lexometry_alignment as alignment;
#[cfg(feature = "association")]
#[doc(inline)]
pub use lexometry_association as association;
#[doc(inline)]
pub use lexometry_base as base;
pub use lexometry_base::{Error, ErrorKind, Result};
#[cfg(feature = "clustering")]
#[doc(inline)]
pub use lexometry_clustering as clustering;
#[cfg(feature = "concordance")]
#[doc(inline)]
pub use lexometry_concordance as concordance;
#[doc(inline)]
pub use lexometry_corpus_index as corpus_index;
#[cfg(feature = "encoder")]
#[doc(inline)]
pub use lexometry_encoder as encoder;
#[doc(inline)]
pub use lexometry_formats as formats;
#[doc(inline)]
pub use lexometry_language as language;
#[cfg(feature = "lexicon")]
#[doc(inline)]
pub use lexometry_lexicon as lexicon;
#[cfg(feature = "rulesel")]
#[doc(inline)]
pub use lexometry_rulesel as rulesel;
#[cfg(feature = "termextract")]
#[doc(inline)]
pub use lexometry_termextract as termextract;

/// The types of the everyday calls.
pub mod prelude {
    #[cfg(feature = "alignment")]
    pub use crate::alignment::{SentenceAligner, WordAligner};
    #[cfg(feature = "association")]
    pub use crate::association::{
        Collocates, FrequencyList, GoodExamples, Keywords, Measure, Ngrams, Pairs, Sketcher,
        Timeline, Trends,
    };
    pub use crate::base::Tabular;
    #[cfg(feature = "clustering")]
    pub use crate::clustering::WordClusterer;
    #[cfg(feature = "concordance")]
    pub use crate::concordance::{Fuzzy, Key, Query};
    pub use crate::corpus_index::{
        Bitext, BitextReader, Case, Collection, Corpus, CorpusBuilder, Format, Indexer, Language,
        Reader, Source, Tokenizer, View,
    };
    #[cfg(feature = "encoder")]
    pub use crate::encoder::Bert;
    pub use crate::language::StopWords;
    #[cfg(feature = "lexicon")]
    pub use crate::lexicon::{Dictionary, Lexicon, Thesaurus};
    #[cfg(feature = "termextract")]
    pub use crate::termextract::{Segmenter, TermExtractor};
}

/// Compiles and runs the snippets of the README and the guides.
#[cfg(all(doctest, feature = "lexicon"))]
mod guides {
    macro_rules! guides {
        ($($name:ident $file:literal)*) => { $(#[doc = include_str!(concat!("../../../", $file))] struct $name;)* };
    }

    guides! {
        Readme "README.md"
        CorpusIndex "docs/corpus-index.md"
        Collections "docs/collections.md"
        Languages "docs/languages.md"
        Concordance "docs/concordance.md"
        Queries "docs/queries.md"
        Association "docs/association.md"
        Sketches "docs/sketches.md"
        Rulesel "docs/rulesel.md"
        Clustering "docs/clustering.md"
        Termextract "docs/termextract.md"
        Alignment "docs/alignment.md"
        Lexicon "docs/lexicon.md"
        Dictionaries "docs/dictionaries.md"
        Morphology "docs/morphology.md"
        Methods "docs/methods.md"
    }
    #[cfg(feature = "encoder")]
    guides! { Encoders "docs/encoders.md" }
}
