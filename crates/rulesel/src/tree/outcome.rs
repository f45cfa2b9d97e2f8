//! What a tree predicts: a class or a number.

use std::{fmt::Debug, sync::Arc};

use lexometry_base::envelope::Kind;
use serde::{Serialize, de::DeserializeOwned};

/// What a [`Tree`](super::Tree) predicts: [`Classes`] or [`Numbers`].
pub trait Outcome: Clone + Debug {
    /// A prediction: `&str` or `f64`.
    type Answer<'a>: Debug + Clone
    where
        Self: 'a;

    /// What a file holds of it.
    #[doc(hidden)]
    type Saved: Serialize + DeserializeOwned;

    #[doc(hidden)]
    const KIND: Kind;

    #[doc(hidden)]
    fn answer(&self, stored: f64) -> Self::Answer<'_>;

    #[doc(hidden)]
    fn classes(&self) -> Option<&[String]>;

    #[doc(hidden)]
    fn to_saved(&self) -> Self::Saved;

    #[doc(hidden)]
    fn from_saved(saved: Self::Saved) -> Self;
}

/// The outcome of a classification [`Tree`](super::Tree).
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Classes(pub(super) Arc<[String]>);

impl Outcome for Classes {
    type Answer<'a> = &'a str;
    type Saved = Vec<String>;

    const KIND: Kind = Kind::new("classification tree", 1);

    fn answer(&self, class: f64) -> &str {
        &self.0[class as usize]
    }

    fn classes(&self) -> Option<&[String]> {
        Some(&self.0)
    }

    fn to_saved(&self) -> Vec<String> {
        self.0.to_vec()
    }

    fn from_saved(classes: Vec<String>) -> Self {
        Self(classes.into())
    }
}

/// The outcome of a regression [`Tree`](super::Tree).
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Numbers;

impl Outcome for Numbers {
    type Answer<'a> = f64;
    type Saved = ();

    const KIND: Kind = Kind::new("regression tree", 1);

    fn answer(&self, mean: f64) -> f64 {
        mean
    }

    fn classes(&self) -> Option<&[String]> {
        None
    }

    fn to_saved(&self) {}

    fn from_saved((): ()) -> Self {
        Self
    }
}
