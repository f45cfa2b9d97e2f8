//! The file formats of corpora and bitexts. Readers report what they find to a [`Sink`], and know
//! nothing of the index.
//!
//! Most users want `lexometry_corpus_index::Reader`, which joins these readers to the builder of a
//! corpus.

mod declared;
mod documents;
mod folder;
mod format;
mod markup;
mod outputs;
pub mod pairs;
mod sink;
mod skips;

pub use documents::{DocumentOptions, Tagged, read_documents, read_prose};
pub use folder::{FileFilter, InputFile, is_collection};
pub use format::{BitextFormat, Format};
pub use lexometry_base::{Error, ErrorKind, Result};
pub use outputs::OutputFile;
pub use sink::{Sink, Token};
pub use skips::{Skip, SkipLog, SkipReason, Skipping};
