//! The flag `--encoder`.

use std::path::PathBuf;

use lexometry::encoder::{Bert, Hub};

use crate::Result;

/// The pretrained model that an aligner may use.
#[derive(clap::Args)]
pub struct EncoderArgs {
    /// Also go by meaning, which is more accurate and far slower: a model's folder, or its name on
    /// the Hugging Face Hub, such as sentence-transformers/LaBSE
    #[arg(long, value_name = "NAME_OR_FOLDER")]
    encoder: Option<PathBuf>,
}

impl EncoderArgs {
    /// The model, if one is named. It is downloaded if need be.
    pub fn open(&self) -> Result<Option<Bert>> {
        let open = |name| Hub::new().progress(crate::progress()).open(name);
        Ok(self.encoder.as_ref().map(open).transpose()?)
    }
}
