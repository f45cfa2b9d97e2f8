//! Interrupted phrases, after Shimohata, Sugio and Nagata.

use std::{cmp::Reverse, fmt};

use foldhash::{HashMap, HashSet};
use lexometry_association::Branching;
use lexometry_corpus_index::{Case, Position, Span, Stream, View, WordId, is_punctuation};
use rayon::prelude::*;

use crate::{Result, error::check};

/// The longest fixed part that begins a template.
const MAX_OPENING: usize = 8;
/// The share of an opening's occurrences that must go on with the same part.
const MIN_SHARE: f64 = 0.5;
/// The entropy in bits that an opening needs on each side.
const MIN_ENTROPY: f32 = 0.75;

/// Finds fixed parts that recur in one order within a sentence, with varied text between them.
///
/// ```
/// # use lexometry_corpus_index::Corpus;
/// # use lexometry_termextract::TemplateExtractor;
/// let topics = [("tables", "Help"), ("page layout", "chapter 2"), ("fonts", "your dealer")];
/// let corpus = Corpus::from_segments(topics.map(|(a, b)| format!("For more information on {a}, refer to {b}")))?;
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
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Template {
    /// Two parts or more, as they are usually written.
    pub parts: Vec<String>,
    /// Whether the sentence always goes on after the last part.
    pub is_open: bool,
    /// Each occurrence, from its first part to its last.
    pub spans: Vec<Span>,
}

/// Where each part stands in one occurrence.
type Instance = Vec<Span>;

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
        check("the window", self.window as f64, 1.0..=250.0)?;
        let view = &view.into();
        let (stream, suffixes) = (view.stream(), view.index().suffixes());
        let openings = Branching::of_all(view, 2..=MAX_OPENING, self.min_frequency).into_par_iter();
        let free = openings.filter(|it| {
            it.left.entropy.min(it.right.entropy) >= MIN_ENTROPY && has_words(view, it.example)
        });
        let grow = |opening: Branching| {
            // What varies before `. For more` is the last sentence, so the mark is no part of the
            // template.
            let marks = view
                .ids(opening.example)
                .take_while(|&id| is_punctuation(view.word(id)))
                .count();
            let starts = suffixes[opening.rank as usize..][..opening.frequency as usize].iter();
            let spans =
                starts.map(|&start| Span::at(start + marks as u32, opening.example.len() - marks));
            let in_one_sentence = |span: &Span| {
                !span
                    .positions()
                    .skip(1)
                    .any(|at| stream.starts_sentence(at))
            };
            let mut instances: Vec<Instance> = spans
                .filter(in_one_sentence)
                .map(|span| vec![span])
                .collect();
            instances.sort_unstable();
            while let Some(longer) = self.add_part(view, &instances) {
                instances = longer;
            }
            (instances.first()?.len() > 1).then_some(instances)
        };
        let mut found: Vec<_> = free.filter_map(grow).collect();
        found.sort_by_key(|instances| {
            Reverse(instances.len() * instances[0].iter().map(|part| part.len()).sum::<usize>())
        });

        // A template is a fragment of a better one if most of its occurrences use that one's
        // tokens.
        let mut taken = HashSet::<Position>::default();
        found.retain(|instances| {
            let is_fresh =
                |instance: &&Instance| !instance.iter().any(|part| taken.contains(&part.start));
            let kept = instances.iter().filter(is_fresh).count()
                >= self.min_frequency.max(instances.len() / 2);
            taken.extend(
                instances
                    .iter()
                    .filter(|_| kept)
                    .flatten()
                    .flat_map(|part| part.positions()),
            );
            kept
        });
        // A template may be a whole sentence, so it keeps its capital.
        let written = view.case(Case::Written);
        let usual_form = |spans: &[Span]| written.phrase_spelling(spans);
        let template = |instances: Vec<Instance>| {
            let part = |part: usize| {
                usual_form(
                    &instances
                        .iter()
                        .map(|instance| instance[part])
                        .collect::<Vec<_>>(),
                )
            };
            let spans: Vec<_> = instances
                .iter()
                .map(|parts| Span::new(parts[0].start, parts[parts.len() - 1].end))
                .collect();
            Template {
                parts: (0..instances[0].len()).map(part).collect(),
                is_open: !spans.iter().any(|span| stream.ends_sentence(span.end - 1)),
                spans,
            }
        };
        Ok(found.into_iter().map(template).collect())
    }

    /// Adds the pair of tokens that most instances have after a gap, and widens it as far as most
    /// of those agree.
    fn add_part(&self, view: &View, instances: &[Instance]) -> Option<Vec<Instance>> {
        let stream = view.stream();
        let needed = self
            .min_frequency
            .max((instances.len() as f64 * MIN_SHARE).ceil() as usize);
        let end = |instance: usize| instances[instance][instances[instance].len() - 1].end;
        let mut pairs = HashMap::<[WordId; 2], Vec<(usize, Span)>>::default();
        for instance in 0..instances.len() {
            let in_sentence = |at: &Position| !stream.ends_sentence(*at - 1);
            for second in Span::at(end(instance), self.window + 2)
                .positions()
                .take_while(in_sentence)
                .skip(2)
            {
                let found = pairs
                    .entry([stream.id(second - 1), stream.id(second)])
                    .or_default();
                if found.last().is_none_or(|&(last, _)| last != instance) {
                    found.push((instance, Span::at(second - 1, 2)));
                }
            }
        }
        let pairs = pairs
            .into_values()
            .filter(|found| found.len() >= needed && has_words(view, found[0].1));
        let mut found = pairs.max_by_key(|found| (found.len(), Reverse(found[0].1)))?;
        let left = |&(instance, span): &(usize, Span)| {
            (span.start > end(instance) + 1)
                .then(|| (span.start - 1, Span::new(span.start - 1, span.end)))
        };
        let right = |&(_, span): &(usize, Span)| {
            (!stream.ends_sentence(span.end - 1))
                .then(|| (span.end, Span::new(span.start, span.end + 1)))
        };
        while widen(stream, &mut found, needed, left) {}
        while widen(stream, &mut found, needed, right) {}

        let gaps = found.iter().map(|&(instance, span)| {
            stream
                .ids(Span::new(end(instance), span.start))
                .collect::<Vec<_>>()
        });
        let varied = gaps.collect::<HashSet<_>>().len() * 2 > found.len();
        varied.then(|| {
            found
                .into_iter()
                .map(|(instance, span)| [&instances[instance][..], &[span]].concat())
                .collect()
        })
    }
}

/// Takes in one more token if nearly all of `found` agree on it. `step` gives that token and the
/// wider span.
fn widen(
    stream: Stream,
    found: &mut Vec<(usize, Span)>,
    needed: usize,
    step: impl Fn(&(usize, Span)) -> Option<(Position, Span)>,
) -> bool {
    let mut wider: Vec<_> = found
        .iter()
        .filter_map(|item| step(item).map(|(at, span)| (stream.id(at), item.0, span)))
        .collect();
    wider.sort_unstable();
    let agreed = wider
        .chunk_by(|a, b| a.0 == b.0)
        .find(|run| run.len() >= needed && run.len() * 5 >= found.len() * 4);
    agreed
        .map(|run| {
            *found = run
                .iter()
                .map(|&(_, instance, span)| (instance, span))
                .collect()
        })
        .is_some()
}

fn has_words(view: &View, span: Span) -> bool {
    view.ids(span).any(|id| !is_punctuation(view.word(id)))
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
