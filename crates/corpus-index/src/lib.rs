//! Corpora, their readers, and the token-level suffix array that the rest of Lexometry counts with.
//!
//! A [`Corpus`] is documents, made of segments, made of tokens. The segment (a paragraph, a line, a
//! treebank sentence) is the one hard boundary: nothing that we count or find crosses it.
//! Algorithms take a [`View`], which is a corpus with a choice of segments, layer and case, and a
//! view's [`Index`] answers questions about phrases.
//!
//! ```
//! use lexometry_corpus_index::Corpus;
//!
//! let corpus = Corpus::from_segments(["Open the dialog box.", "The dialog closes."])?;
//! let view = corpus.view();
//! let found = view.index().phrase(["the", "dialog"]);
//! assert_eq!(found.frequency(), 2);
//! let neighbours = found.right_neighbours();
//! let after: Vec<_> = neighbours.words.iter().map(|&(id, _)| view.word(id)).collect();
//! assert_eq!(after, ["box", "closes"]);
//! # Ok::<(), lexometry_corpus_index::Error>(())
//! ```
//!
//! Files come in through a [`Reader`], and your own strings or tokens through a [`CorpusBuilder`].
//!
//! # Memory and limits
//!
//! Each layer takes four bytes a token and each suffix array five. A corpus holds up to
//! [`MAX_TOKENS`] tokens. A [`Collection`] holds any number, can be added to, and is built within
//! a budget of memory.

mod alphabet;
mod attribute;
mod bitext;
mod build;
mod capitals;
mod collation;
mod collection;
mod corpus;
mod documents;
mod elements;
mod encoder;
mod ids;
mod index;
mod layer;
mod once;
mod ordinal;
mod origin;
mod path_pattern;
mod read;
mod relations;
mod saved;
mod selection;
mod spelling;
mod statistic;
mod strings;
mod subcorpus;
mod view;
mod vocabulary;
mod word_kinds;
#[cfg(feature = "identify")]
mod words;
mod write;

pub use alphabet::Alphabet;
pub use attribute::Attribute;
pub use bitext::Bitext;
pub use build::{CorpusBuilder, MAX_TOKENS};
pub use collation::{RankedText, WordOrder};
pub use collection::{
    Batch, Changes, Collection, DEFAULT_MEMORY, Indexer, JointVocabulary, Seam, SourceFile, Update,
};
pub use corpus::{Corpus, Location};
pub use documents::DocumentCounter;
pub use elements::Elements;
pub use encoder::{Encoder, Subword};
pub use ids::{DocumentId, Position, SegmentId, Span, Window, WordId};
pub use index::{
    Candidates, Index, MAX_DEPTH, NeighbourCounts, Occurrences, Repeats, ValueMasks, ones,
};
pub use layer::{Case, Stream};
pub use lexometry_base::{
    Encoding, Error, ErrorKind, Monitor, Progress, Result, Source, Text, table::Quoting,
};
pub use lexometry_formats::{BitextFormat, Format, Skip, SkipLog, SkipReason, Token};
pub use lexometry_language::{Collation, Folding, Language, Tokenizer, tokenizer};
pub use ordinal::{Comparison, Date, Ordinal};
pub use path_pattern::PathPattern;
pub use read::{BitextReader, Reader};
pub use relations::Relations;
pub use statistic::{Counts, Phrase, Request, Statistic, Totals};
pub use view::View;
pub use vocabulary::Vocabulary;
pub use write::write_conllu;
