//! The container of every saved index, model and dictionary: a kind, a format version, and named
//! sections with checksums.
//!
//! A reader asks the [`Archive`] for its version, and migrates the older layouts:
//!
//! ```
//! use lexometry_base::envelope::{Archive, Kind, Writer};
//!
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("toy.lxm");
//! Writer::new(Kind::new("toy model", 1)).array("weights", &[0.5f32, 2.0]).save(&path)?;
//!
//! let archive = Archive::open(&path, Kind::new("toy model", 2))?;
//! let bias: f32 = if archive.version() >= 2 { archive.value("bias")? } else { 0.0 };
//! assert_eq!((archive.array::<f32>("weights")?, bias), (&[0.5, 2.0][..], 0.0));
//! # Ok::<(), lexometry_base::Error>(())
//! ```

mod archive;
mod layout;
mod writer;

pub use archive::{Archive, is_saved};
pub use layout::{Kind, from_bytes, to_bytes};
pub use writer::Writer;
