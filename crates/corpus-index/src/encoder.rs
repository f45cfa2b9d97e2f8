//! What the aligners ask of a pretrained model.

use std::{fmt, sync::Arc};

use crate::{Error, Result};

/// Gives vectors that lie close together for text that means the same, in whatever language.
///
/// `lexometry_encoder::Bert` is one. Callers pass a few thousand words at a time, and go by cosines,
/// so the length of a vector does not matter. All that one method gives have the same size.
///
/// ```
/// # use lexometry_corpus_index::{Encoder, Result};
/// /// Knows only that digits mean the same everywhere.
/// struct Digits;
///
/// impl Encoder for Digits {
///     fn sentences(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
///         let counts = |text: &&str| ('0'..='9').map(|it| text.matches(it).count() as f32).collect();
///         Ok(texts.iter().map(counts).collect())
///     }
/// }
/// assert_eq!(Digits.sentences(&["1 May 2001"])?[0][..3], [2.0, 2.0, 1.0]);
/// # Ok::<(), lexometry_corpus_index::Error>(())
/// ```
pub trait Encoder: Send + Sync {
    /// A vector for each text, however long.
    fn sentences(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>>;

    /// For each sentence, given as its words, the vectors of their parts in context, in order. A
    /// word may have any number. Only word alignment needs this.
    fn subwords(&self, sentences: &[Vec<&str>]) -> Result<Vec<Vec<Subword>>> {
        let _ = sentences;
        Err(Error::parameter(
            "this encoder gives no vectors of subwords, so it cannot align words",
        ))
    }
}

/// A word or a part of one, as an [`Encoder`] sees it in its sentence.
#[derive(Clone, Debug, PartialEq)]
pub struct Subword {
    /// The number of its word in the sentence, from zero.
    pub word: usize,
    /// Its vector.
    pub vector: Vec<f32>,
}

/// One model can serve several aligners.
impl<E: Encoder + ?Sized> Encoder for Arc<E> {
    fn sentences(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        E::sentences(self, texts)
    }

    fn subwords(&self, sentences: &[Vec<&str>]) -> Result<Vec<Vec<Subword>>> {
        E::subwords(self, sentences)
    }
}

impl fmt::Debug for dyn Encoder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Encoder")
    }
}
