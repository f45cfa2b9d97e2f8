//! Interrupted phrases, after Shimohata, Sugio and Nagata.

mod grow;

use std::{cmp::Reverse, fmt};

use foldhash::HashSet;
use lexometry_association::Branching;
use lexometry_base::{Cell, Record, check, row};
use lexometry_corpus_index::{Case, Position, Span, View};
use rayon::prelude::*;
use serde::Serialize;

use self::grow::{Instance, has_words};
use crate::Result;

/// The longest fixed part that begins a template.
const MAX_OPENING: usize = 8;
/// The most tokens that a gap may be allowed.
const MAX_WINDOW: usize = 250;
/// The entropy in bits that an opening needs on each side.
const MIN_ENTROPY: f32 = 0.75;

/// Finds fixed parts that recur in one order within a sentence, with varied text between them.
///
/// ```
/// # use lexometry_corpus_index::Corpus;
/// # use lexometry_termextract::TemplateExtractor;
/// let topics = [("tables", "Help"), ("page layout", "chapter 2"), ("fonts", "your dealer")];
/// let lines = topics.map(|(a, b)| format!("For more information on {a}, refer to {b}"));
/// let corpus = Corpus::from_segments(lines)?;
/// let templates = TemplateExtractor::new().extract(&corpus)?;
/// assert_eq!(templates[0].to_string(), "For more information on …, refer to …");
/// # Ok::<(), lexometry_termextract::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct TemplateExtractor {
    min_frequency: usize,
    window: usize,
}

/// Fixed parts with gaps between them. It prints with `…` for each gap.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Template {
    /// Two parts or more, as they are usually written.
    pub parts: Vec<String>,
    /// Whether the sentence always goes on after the last part.
    pub is_open: bool,
    /// Each occurrence, from its first part to its last.
    #[serde(rename = "frequency", serialize_with = "crate::serialize_len")]
    pub spans: Vec<Span>,
}

/// Its score is its frequency.
impl Record for Template {
    const COLUMNS: &[&str] = crate::COLUMNS;

    fn cells(&self) -> impl AsRef<[Cell<'_>]> {
        row![self.to_string(), self.spans.len(), self.spans.len()]
    }
}

impl Default for TemplateExtractor {
    fn default() -> Self {
        Self::new()
    }
}

impl TemplateExtractor {
    /// Templates seen three times or more, with gaps of up to ten tokens.
    pub fn new() -> Self {
        Self {
            min_frequency: 3,
            window: 10,
        }
    }

    /// The frequency threshold, which is at least 2.
    pub fn min_frequency(self, min_frequency: usize) -> Self {
        Self {
            min_frequency: min_frequency.max(2),
            ..self
        }
    }

    /// The most tokens in a gap.
    pub fn window(self, window: usize) -> Self {
        Self { window, ..self }
    }

    /// The templates of a corpus or view, those that cover most text first.
    pub fn extract(&self, view: impl Into<View>) -> Result<Vec<Template>> {
        check::range("the window", self.window, 1..=MAX_WINDOW)?;
        let view = &view.into();
        let is_free = |phrase: &Branching| {
            phrase.left.entropy.min(phrase.right.entropy) >= MIN_ENTROPY
                && has_words(view, phrase.example)
        };
        let phrases = Branching::of_all(view, 2..=MAX_OPENING, self.min_frequency);
        let openings = phrases.into_par_iter().filter(is_free);
        let mut found: Vec<_> = openings
            .filter_map(|opening| self.grow(view, opening))
            .collect();
        found.sort_by_key(|instances| {
            let fixed_tokens: usize = instances[0].iter().map(|part| part.len()).sum();
            Reverse(instances.len() * fixed_tokens)
        });
        self.drop_fragments(&mut found);

        // A template may be a whole sentence, so it keeps its capital.
        let written = view.case(Case::Written);
        Ok(found
            .iter()
            .map(|instances| Template::new(&written, instances))
            .collect())
    }

    /// A template is a fragment of a better one if most of its occurrences use that one's tokens.
    fn drop_fragments(&self, best_first: &mut Vec<Vec<Instance>>) {
        let mut taken = HashSet::<Position>::default();
        best_first.retain(|instances| {
            let is_fresh =
                |parts: &&Instance| !parts.iter().any(|part| taken.contains(&part.start));
            let fresh = instances.iter().filter(is_fresh).count();
            if fresh < self.min_frequency.max(instances.len() / 2) {
                return false;
            }
            taken.extend(instances.iter().flatten().flat_map(|part| part.positions()));
            true
        });
    }
}

impl Template {
    fn new(view: &View, instances: &[Instance]) -> Self {
        let spelling = |part: usize| {
            let spans: Vec<Span> = instances.iter().map(|parts| parts[part]).collect();
            view.phrase_spelling(&spans)
        };
        let whole = |parts: &Instance| Span::new(parts[0].start, parts[parts.len() - 1].end);
        let spans: Vec<Span> = instances.iter().map(whole).collect();
        let stream = view.stream();
        Self {
            parts: (0..instances[0].len()).map(spelling).collect(),
            is_open: !spans.iter().any(|span| stream.ends_sentence(span.end - 1)),
            spans,
        }
    }
}

impl fmt::Display for Template {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, part) in self.parts.iter().enumerate() {
            let gap = if index == 0 {
                ""
            } else if part.starts_with([',', '.', ';', ':']) {
                " …"
            } else {
                " … "
            };
            write!(f, "{gap}{part}")?;
        }
        f.write_str(if self.is_open { " …" } else { "" })
    }
}
