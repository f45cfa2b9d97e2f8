//! The classes of examples.

use std::sync::Arc;

use lexometry_base::check;

use crate::{
    Result,
    checks::{check_some_rows, pick},
    symbols::encode,
};

/// The most classes that a classifier can learn.
const MAX_CLASSES: usize = 4096;

/// The class of each example. Classes are known by name, and numbered in alphabetical order.
///
/// ```
/// let labels = lexometry_rulesel::Labels::new(["verb", "noun", "verb"]);
/// assert_eq!(labels.classes(), ["noun", "verb"]);
/// assert_eq!(labels.rows(&[1])?.iter().collect::<Vec<_>>(), ["noun"]);
/// # Ok::<(), lexometry_rulesel::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Labels {
    pub(crate) classes: Arc<[String]>,
    pub(crate) codes: Vec<u32>,
}

impl Labels {
    /// Labels from the name of each example's class.
    pub fn new(names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let (classes, codes) = encode(names);
        Self { classes, codes }
    }

    /// The distinct names.
    pub fn classes(&self) -> &[String] {
        &self.classes
    }

    /// The number of examples.
    pub fn len(&self) -> usize {
        self.codes.len()
    }

    /// Whether there are no examples.
    pub fn is_empty(&self) -> bool {
        self.codes.is_empty()
    }

    /// The class of each example.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        self.codes
            .iter()
            .map(|&code| self.classes[code as usize].as_str())
    }

    /// The labels of these examples. All classes are kept, with their numbers.
    ///
    /// # Errors
    /// One of the rows does not exist.
    pub fn rows(&self, rows: &[usize]) -> Result<Self> {
        Ok(Self {
            classes: self.classes.clone(),
            codes: pick("row", &self.codes, rows)?,
        })
    }

    /// Checks that these can be learned as the labels of so many rows.
    pub(crate) fn check(&self, rows: usize) -> Result<()> {
        check::size("labels", rows, self.len())?;
        check::limit("classes", self.classes.len(), MAX_CLASSES)?;
        check_some_rows(self.len())
    }
}

/// The place of the first of the greatest `values`.
pub(crate) fn first_max<T: PartialOrd>(values: &[T]) -> usize {
    let mut best = 0;
    for (place, value) in values.iter().enumerate() {
        if *value > values[best] {
            best = place;
        }
    }
    best
}
