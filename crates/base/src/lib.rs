//! The plumbing that every crate of Lexometry shares. It knows nothing of languages or corpora.
//!
//! | For | Use |
//! |---|---|
//! | Failures | [`Error`] |
//! | Progress and cancelling | [`Progress`], [`Monitor`] |
//! | Reading text and tables | [`Source`], [`Text`], [`table`] |
//! | Lists of results, and writing them | [`Ranked`], [`Tabular`], [`escape`], [`replace_file`] |
//! | Saved indexes and models | [`envelope`] |

#[doc(hidden)]
pub mod array;
mod batches;
#[doc(hidden)]
pub mod check;
pub mod envelope;
mod error;
pub mod escape;
mod files;
mod names;
mod output;
mod progress;
mod rows;
mod source;
pub mod table;
mod tally;
mod write_behind;

#[doc(hidden)]
pub use batches::batches;
pub use error::{Error, ErrorKind, Place, Result};
pub use files::{FileId, is_written_through, remove_abandoned_files, replace_file};
pub use names::parse_name;
pub use output::{Align, Cell, Ranked, Record, TableFormat, Tabular};
pub use progress::{Monitor, Progress};
pub use rows::Rows;
pub use source::{Contents, Encoding, Offset, Piece, Pieces, Source, Text, lines};
pub use tally::Tally;
