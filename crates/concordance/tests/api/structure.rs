//! Patterns with labels, elements, constraints and places, held equal to the naive matcher.

use std::{collections::BTreeSet, time::Duration};

use lexometry_concordance::{Concordance, ErrorKind, Limits, Query, Strategy as Hits};
use lexometry_corpus_index::{Position, Span, View};
use proptest::{prelude::*, sample::select};

use crate::naive::{Pattern, Sample, chosen, patterns, samples};

type Tokens = (usize, usize);
type Labels = [Option<usize>; 2];
type Constraint = fn(&Sample, Tokens, Labels) -> bool;

const CONSTRAINTS: [(&str, Constraint); 6] = [
    ("", |_, _, _| true),
    ("", |_, _, _| true),
    (":: p.lemma = q.lemma", |it, _, [p, q]| {
        p.zip(q)
            .is_some_and(|(p, q)| it.words[p].lemma == it.words[q].lemma)
    }),
    (":: !p | p.pos != matchend.pos", |it, (_, end), [p, _]| {
        p.is_none_or(|p| it.words[p].pos != it.words[end - 1].pos)
    }),
    (":: distabs(match, matchend) >= 1", |_, (start, end), _| {
        end - start > 1
    }),
    (":: q -> q.word = 'b'", |it, _, [_, q]| {
        q.is_none_or(|q| it.words[q].word == "b")
    }),
];

type IsInside = fn(&Sample, Tokens) -> bool;
const BOUNDS: [(&str, IsInside); 6] = [
    ("", |_, _| true),
    ("", |_, _| true),
    ("within s", |it, (start, end)| {
        it.words[start].sentence == it.words[end - 1].sentence
    }),
    ("within e", |it, (start, end)| {
        it.elements.iter().any(|e| e.0 <= start && end <= e.1)
    }),
    ("within <e n>=2/>", |it, (start, end)| {
        it.elements
            .iter()
            .any(|e| e.0 <= start && end <= e.1 && e.2 == "2")
    }),
    ("within ('a'%c [] []?)", |it, (start, end)| {
        let mut firsts = end.saturating_sub(3)..=start;
        firsts.any(|at| {
            it.words[at].word != "b"
                && it
                    .words
                    .get((at + 1).max(end - 1))
                    .is_some_and(|last| last.segment == it.words[at].segment)
        })
    }),
];

type Change = fn(&Sample, Tokens) -> Option<Tokens>;
const CHANGES: [(&str, Change); 7] = [
    ("", |_, hit| Some(hit)),
    ("", |_, hit| Some(hit)),
    ("!within e", |it, hit| {
        (!BOUNDS[3].1(it, hit)).then_some(hit)
    }),
    ("containing <e/>", |it, hit| {
        it.elements
            .iter()
            .any(|e| hit.0 <= e.0 && e.1 <= hit.1)
            .then_some(hit)
    }),
    ("!containing ([]* 'b')", |it, hit| {
        it.words[hit.0..hit.1]
            .iter()
            .all(|it| it.word != "b")
            .then_some(hit)
    }),
    ("expand to s", |it, (start, end)| {
        let before = |sentence| it.words.iter().filter(|it| it.sentence < sentence).count();
        Some((
            before(it.words[start].sentence),
            before(it.words[end - 1].sentence + 1),
        ))
    }),
    ("expand right to e", |it, (start, end)| {
        Some((
            start,
            it.elements
                .iter()
                .filter(|e| e.0 < end)
                .map(|e| e.1)
                .fold(end, usize::max),
        ))
    }),
];

/// The sample without its padding.
pub fn view_of(sample: &Sample) -> View {
    let corpus = sample.corpus();
    corpus.view().within([Span::new(
        Position(sample.padding as u32),
        Position(corpus.len() as u32),
    )])
}

pub fn tokens(sample: &Sample, span: Span) -> Tokens {
    (
        span.start.index() - sample.padding,
        span.end.index() - sample.padding,
    )
}

/// A deadline keeps the index from being built, so the first search does without it.
pub fn both_ways(query: &Query, view: &View) -> lexometry_concordance::Result<Concordance> {
    let swept = query.find_with(view, &Limits::new().timeout(Duration::from_secs(3600)))?;
    view.corpus().view().index();
    let indexed = query.find(view)?;
    assert_eq!(swept.hits(), indexed.hits());
    assert_eq!(query.count(view)?, indexed.len());
    Ok(indexed)
}

/// Every way in which a pattern matches inside a segment, or inside a sentence.
fn all_matches(
    sample: &Sample,
    pattern: &Pattern,
    in_sentence: bool,
) -> BTreeSet<(Tokens, Labels)> {
    let from = |start: usize| {
        let end = sample
            .words
            .iter()
            .filter(|it| it.segment <= sample.words[start].segment)
            .filter(|it| !in_sentence || it.sentence <= sample.words[start].sentence)
            .count();
        let states = pattern
            .run(sample, end, [(start, [None; 2])].into())
            .into_iter();
        states
            .filter(move |&(end, _)| end > start)
            .map(move |(end, labels)| ((start, end), labels))
    };
    (0..sample.words.len()).flat_map(from).collect()
}

proptest! {
    #![proptest_config(crate::seeded(1200))]

    #[test]
    fn cql_equals_the_naive_matcher(
        sample in samples(), pattern in patterns(),
        constraint in 0..CONSTRAINTS.len(), bounds in 0..BOUNDS.len(), change in 0..CHANGES.len(),
        strategy in select(&[Hits::Shortest, Hits::Shortest, Hits::Longest, Hits::Innermost, Hits::EachStart, Hits::All(4)][..]),
    ) {
        let ((constraint, meets), (bounds, is_inside), (change, changed)) = (CONSTRAINTS[constraint], BOUNDS[bounds], CHANGES[change]);
        // The labels exist in every query, on a token that never matches.
        let unused = if (pattern.cql() + constraint).contains(['p', 'q']) && sample.words.len() % 2 == 0 { " | p:q:'none'" } else { "" };
        let text = format!("(({}{unused}){{1}} {constraint} {bounds}) {change}", pattern.cql());
        let found = match Query::cql(&text).and_then(|it| both_ways(&it.strategy(strategy), &view_of(&sample))) {
            Ok(found) => found,
            Err(error) => {
                let is_fair = ["no token has the label", "takes no token", "unknown layer `p`", "token's `"].iter().any(|it| error.to_string().contains(it));
                prop_assert!(is_fair || error.kind() == ErrorKind::Limit, "{error}");
                return Ok(());
            }
        };

        let mut all = all_matches(&sample, &pattern, bounds == "within s");
        all.retain(|&(hit, labels)| meets(&sample, hit, labels) && is_inside(&sample, hit));
        let hits = chosen(&all.iter().map(|&(hit, _)| hit).collect(), strategy);
        let expected: BTreeSet<_> = hits.into_iter().filter_map(|hit| changed(&sample, hit)).collect();
        prop_assert_eq!(found.spans().map(|it| tokens(&sample, it)).collect::<Vec<_>>(), Vec::from_iter(expected), "{}", text);

        for &hit in found.hits() {
            let last_of = |label| {
                let slot = found.labels().iter().position(|it| it == label)?;
                Some(tokens(&sample, found.captures(hit).nth(slot)??).1 - 1)
            };
            let (span, labels) = (tokens(&sample, hit.span), ["p", "q"].map(last_of));
            prop_assert!(all.iter().any(|&it| changed(&sample, it.0) == Some(span) && it.1 == labels), "{text} {labels:?}");
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded(150))]

    #[test]
    fn long_partial_matches_do_not_change_the_hits(
        sample in samples(), pattern in patterns(),
        strategy in select(&[Hits::Shortest, Hits::Longest, Hits::Innermost, Hits::EachStart][..]),
    ) {
        // Partial matches that run through the padding leave the search to the backward matcher.
        let sample = Sample { padding: 3000, ..sample };
        let text = format!("({}){{1}} | [pos='X'] []* []* []* []* [strlen(word) = 99]", pattern.cql());
        prop_assume!(!text.contains("p.word"));
        let found = match Query::cql(&text).unwrap().strategy(strategy).find(sample.corpus()) {
            Err(error) if error.kind() == ErrorKind::Limit => return Ok(()),
            found => found.unwrap(),
        };
        let in_sample = found.spans().filter(|it| it.start.index() >= sample.padding);
        let all = all_matches(&sample, &pattern, false).into_iter().map(|(hit, _)| hit);
        prop_assert_eq!(in_sample.map(|it| tokens(&sample, it)).collect::<Vec<_>>(), chosen(&all.collect(), strategy), "{}", text);
    }
}
