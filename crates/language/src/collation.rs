//! The order of a language's dictionaries.

use std::{cmp::Ordering, fmt};

use icu_collator::CollatorBorrowed;
use icu_locale_core::Locale;

use crate::Language;

/// Alphabetical order as the Unicode CLDR gives it for a language, through ICU4X. Words that it
/// cannot tell apart are in code point order.
///
/// ```
/// # use lexometry_language::{Collation, Language};
/// assert!(Collation::new(Some(&Language::GERMAN)).compare("Äpfel", "Zaun").is_lt());
/// assert!(Collation::new(Some(&Language::SWEDISH)).compare("äpple", "zon").is_gt());
/// ```
pub struct Collation(CollatorBorrowed<'static>);

impl Collation {
    /// The order of a language or, for none or an unknown one, the order that most languages share.
    pub fn new(language: Option<&Language>) -> Self {
        let locale = language
            .and_then(|language| language.tag().parse().ok())
            .unwrap_or(Locale::UNKNOWN);
        let collator = CollatorBorrowed::try_new(locale.into(), Default::default());
        Self(collator.expect("the built-in data falls back to the root order"))
    }

    /// Orders two texts.
    pub fn compare(&self, first: &str, second: &str) -> Ordering {
        self.0
            .compare(beginning(first), beginning(second))
            .then_with(|| first.cmp(second))
    }

    /// Appends bytes that sort as the text does, which is faster where each text is compared many
    /// times.
    pub fn write_key(&self, text: &str, key: &mut Vec<u8>) {
        let Ok(()) = self.0.write_sort_key_to(beginning(text), key);
    }
}

/// Only so much of a text is collated, since its key takes many times its size.
fn beginning(text: &str) -> &str {
    const BYTES: usize = 8192;
    &text[..text.floor_char_boundary(BYTES)]
}

impl fmt::Debug for Collation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Collation").finish_non_exhaustive()
    }
}
