//! Growing a template from its opening, one fixed part after another.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};
use lexometry_association::Branching;
use lexometry_corpus_index::{Position, Span, Stream, View, WordId};
use lexometry_language::is_punctuation;

use super::TemplateExtractor;

/// The share of an opening's occurrences that must go on with the same part.
const MIN_SHARE: f64 = 0.5;
/// The percentage of a part's occurrences that must agree on a further token.
const MIN_AGREEMENT: usize = 80;

/// Where each part stands in one occurrence of a template.
pub(super) type Instance = Vec<Span>;

/// Where the next part would stand in one instance.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Sequel {
    instance: usize,
    /// The end of the instance's last part.
    gap_start: Position,
    span: Span,
}

impl TemplateExtractor {
    /// The instances of the template that begins with `opening`, if it has a second part.
    pub(super) fn grow(&self, view: &View, opening: Branching) -> Option<Vec<Instance>> {
        let mut instances = occurrences(view, opening);
        while let Some(longer) = self.add_part(view, &instances) {
            instances = longer;
        }
        (instances.first()?.len() > 1).then_some(instances)
    }

    /// Adds the pair of tokens that most instances have after a gap, and widens it as far as most
    /// of those agree.
    fn add_part(&self, view: &View, instances: &[Instance]) -> Option<Vec<Instance>> {
        let stream = view.stream();
        let share = (instances.len() as f64 * MIN_SHARE).ceil() as usize;
        let needed = self.min_frequency.max(share);
        let pairs = self.later_pairs(stream, instances).into_values();
        let common =
            pairs.filter(|sequels| sequels.len() >= needed && has_words(view, sequels[0].span));
        let mut sequels = common.max_by_key(|sequels| (sequels.len(), Reverse(sequels[0].span)))?;

        let leftwards = |Sequel {
                             gap_start, span, ..
                         }| {
            let leaves_gap = span.start > gap_start + 1;
            leaves_gap.then(|| (span.start - 1, Span::new(span.start - 1, span.end)))
        };
        let rightwards = |Sequel { span, .. }| {
            let goes_on = !stream.ends_sentence(span.end - 1);
            goes_on.then(|| (span.end, Span::new(span.start, span.end + 1)))
        };
        widen(stream, &mut sequels, needed, leftwards);
        widen(stream, &mut sequels, needed, rightwards);

        let lengthen = |sequel: &Sequel| [&instances[sequel.instance][..], &[sequel.span]].concat();
        has_varied_gaps(stream, &sequels).then(|| sequels.iter().map(lengthen).collect())
    }

    /// For each pair of tokens, where it first follows each instance after a gap, in the same
    /// sentence.
    fn later_pairs(
        &self,
        stream: Stream,
        instances: &[Instance],
    ) -> HashMap<[WordId; 2], Vec<Sequel>> {
        let mut pairs = HashMap::<_, Vec<Sequel>>::default();
        for (instance, parts) in instances.iter().enumerate() {
            let gap_start = parts[parts.len() - 1].end;
            let reach = Span::at(gap_start, self.window + 2).positions();
            // Before the second token of a pair come its first, and a gap of at least one.
            for second in reach
                .take_while(|&at| !stream.ends_sentence(at - 1))
                .skip(2)
            {
                let pair = [stream.id(second - 1), stream.id(second)];
                let sequels = pairs.entry(pair).or_default();
                if sequels.last().is_none_or(|last| last.instance != instance) {
                    sequels.push(Sequel {
                        instance,
                        gap_start,
                        span: Span::at(second - 1, 2),
                    });
                }
            }
        }
        pairs
    }
}

/// An instance for each occurrence of an opening that lies in one sentence, in corpus order.
fn occurrences(view: &View, opening: Branching) -> Vec<Instance> {
    let stream = view.stream();
    // What varies before `. For more` is the last sentence, so the mark is no part of the template.
    let marks = view
        .ids(opening.example)
        .take_while(|&id| is_punctuation(view.word(id)))
        .count();
    let starts = &view.index().suffixes()[opening.rank as usize..][..opening.frequency as usize];
    let mut instances = Vec::new();
    for &start in starts {
        let span = Span::at(start + marks as u32, opening.example.len() - marks);
        if !span
            .positions()
            .skip(1)
            .any(|at| stream.starts_sentence(at))
        {
            instances.push(vec![span]);
        }
    }
    instances.sort_unstable();
    instances
}

/// Takes in one token after another while nearly all `sequels` agree on it, and drops the others.
/// `step` gives that token's position and the wider span.
fn widen(
    stream: Stream,
    sequels: &mut Vec<Sequel>,
    needed: usize,
    step: impl Fn(Sequel) -> Option<(Position, Span)>,
) {
    loop {
        let mut wider = Vec::new();
        for &sequel in sequels.iter() {
            if let Some((token, span)) = step(sequel) {
                wider.push((stream.id(token), Sequel { span, ..sequel }));
            }
        }
        wider.sort_unstable();
        let enough = needed.max((sequels.len() * MIN_AGREEMENT).div_ceil(100));
        let mut by_token = wider.chunk_by(|(a, _), (b, _)| a == b);
        let Some(agreed) = by_token.find(|run| run.len() >= enough) else {
            return;
        };
        *sequels = agreed.iter().map(|&(_, sequel)| sequel).collect();
    }
}

/// Whether the gaps hold more than half as many texts as there are gaps.
fn has_varied_gaps(stream: Stream, sequels: &[Sequel]) -> bool {
    let gap = |sequel: &Sequel| {
        stream
            .ids(Span::new(sequel.gap_start, sequel.span.start))
            .collect()
    };
    let texts: HashSet<Vec<WordId>> = sequels.iter().map(gap).collect();
    texts.len() * 2 > sequels.len()
}

pub(super) fn has_words(view: &View, span: Span) -> bool {
    view.ids(span).any(|id| !is_punctuation(view.word(id)))
}
