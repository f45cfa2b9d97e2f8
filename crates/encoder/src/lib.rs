//! Runs a pretrained multilingual encoder on a CPU, in pure Rust. With one, the aligners use what
//! sentences and words mean, besides what they learn from the texts.
//!
//! ```no_run
//! use lexometry_corpus_index::Encoder;
//! use lexometry_encoder::Bert;
//!
//! // A folder, or a model of the Hugging Face Hub, which is downloaded once.
//! let labse = Bert::open("sentence-transformers/LaBSE")?;
//! let vectors = labse.sentences(&["The cat sleeps.", "猫在睡觉。"])?;
//! assert_eq!(vectors[0].len(), 768);
//! # Ok::<(), lexometry_encoder::Error>(())
//! ```

mod bert;
mod hub;
mod layers;
mod modules;
mod network;
mod source;
mod weights;

pub use bert::Bert;
pub use hub::Hub;
pub use lexometry_base::{Error, ErrorKind, Result};
