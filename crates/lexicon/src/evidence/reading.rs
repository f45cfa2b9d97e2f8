//! The options that say how a bitext is read as evidence.

use lexometry_base::Monitor;
use lexometry_corpus_index::Case;
use lexometry_language::LanguageFilter;

#[derive(Clone, Debug)]
pub(crate) struct Reading {
    pub keep_repeats: bool,
    pub case: Case,
    pub filters: [Option<LanguageFilter>; 2],
    pub monitor: Monitor,
}

impl Default for Reading {
    fn default() -> Self {
        Self {
            keep_repeats: false,
            case: Case::Folded,
            filters: [None, None],
            monitor: Monitor::default(),
        }
    }
}

/// The setters of a builder that has a field `reading`.
macro_rules! reading_setters {
    () => {
        /// Whether identical pairs count each time. By default they count once.
        pub fn keep_repeats(mut self, keep_repeats: bool) -> Self {
            self.reading.keep_repeats = keep_repeats;
            self
        }

        /// Whether words that differ in letter case are one, as they are by default.
        pub fn case(mut self, case: lexometry_corpus_index::Case) -> Self {
            self.reading.case = case;
            self
        }

        /// The function words of the source and the target, instead of their languages' own.
        pub fn filters(
            mut self,
            source: lexometry_language::LanguageFilter,
            target: lexometry_language::LanguageFilter,
        ) -> Self {
            self.reading.filters = [Some(source), Some(target)];
            self
        }

        /// Where to report progress.
        pub fn progress(mut self, progress: impl Into<lexometry_base::Monitor>) -> Self {
            self.reading.monitor = progress.into();
            self
        }
    };
}
pub(crate) use reading_setters;
