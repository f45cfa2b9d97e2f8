//! Templates, against the same procedure on plain lists of words.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use lexometry_corpus_index::Corpus;
use lexometry_termextract::TemplateExtractor;
use proptest::{
    collection::vec,
    prelude::*,
    sample::select,
    test_runner::{RngSeed, TestRunner},
};

const MIN_FREQUENCY: usize = 3;
/// Stands before and after each line.
const EDGE: &str = "";

/// The parts of one occurrence, as ranges of the text.
type Instance = Vec<Range<usize>>;

/// Each edge is a neighbour unlike any other.
fn entropy(neighbours: Vec<&str>) -> f64 {
    let total = neighbours.len() as f64;
    let surprise = |&word: &&str| {
        let alike = neighbours.iter().filter(|&&other| other == word).count();
        (total / if word == EDGE { 1.0 } else { alike as f64 }).log2()
    };
    neighbours.iter().map(surprise).sum::<f64>() / total
}

/// The occurrences of each repeated phrase that is free on both sides.
fn openings(text: &[&str]) -> Vec<Vec<Instance>> {
    let mut phrases = BTreeMap::<&[&str], Vec<Instance>>::new();
    for len in 2..=8 {
        for (start, phrase) in text.windows(len).enumerate() {
            if !phrase.contains(&EDGE) {
                let opening = start..start + len;
                phrases.entry(phrase).or_default().push(vec![opening]);
            }
        }
    }
    let is_free = |found: &Vec<Instance>| {
        let left = entropy(found.iter().map(|parts| text[parts[0].start - 1]).collect());
        let right = entropy(found.iter().map(|parts| text[parts[0].end]).collect());
        found.len() >= MIN_FREQUENCY && left.min(right) >= 0.75
    };
    phrases.into_values().filter(is_free).collect()
}

fn gap(parts: &Instance) -> Range<usize> {
    parts[parts.len() - 2].end..parts[parts.len() - 1].start
}

/// The instances whose last part can take in the same word on one side, if they are enough.
fn widen(text: &[&str], all: &[Instance], needed: usize, left: bool) -> Option<Vec<Instance>> {
    let mut by_word = BTreeMap::<&str, Vec<Instance>>::new();
    for parts in all {
        let mut wider = parts.clone();
        let last = wider.last_mut().unwrap();
        let word = if left {
            last.start -= 1;
            text[last.start]
        } else {
            last.end += 1;
            text[last.end - 1]
        };
        if word != EDGE && !gap(&wider).is_empty() {
            by_word.entry(word).or_default().push(wider);
        }
    }
    by_word
        .into_values()
        .find(|same| same.len() >= needed && 5 * same.len() >= 4 * all.len())
}

fn add_part(text: &[&str], instances: &[Instance], window: usize) -> Option<Vec<Instance>> {
    let needed = MIN_FREQUENCY.max(instances.len().div_ceil(2));
    let mut by_pair = BTreeMap::<&[&str], Vec<Instance>>::new();
    for parts in instances {
        let end = parts[parts.len() - 1].end;
        let line_end = (end..).find(|&at| text[at] == EDGE).unwrap();
        let mut seen = BTreeSet::new();
        for start in (end + 1..=end + window).filter(|start| start + 2 <= line_end) {
            if seen.insert(&text[start..start + 2]) {
                let mut longer = parts.clone();
                longer.push(start..start + 2);
                by_pair
                    .entry(&text[start..start + 2])
                    .or_default()
                    .push(longer);
            }
        }
    }
    let common = by_pair.into_values().filter(|all| all.len() >= needed);
    let mut best = common.min_by_key(|all| (Reverse(all.len()), gap(&all[0]).end))?;
    for left in [true, false] {
        while let Some(wider) = widen(text, &best, needed, left) {
            best = wider;
        }
    }
    let gaps: BTreeSet<_> = best.iter().map(|parts| &text[gap(parts)]).collect();
    (2 * gaps.len() > best.len()).then_some(best)
}

/// Each template's parts and frequency.
fn slow_templates(text: &[&str], window: usize) -> Vec<(Vec<String>, usize)> {
    let mut found = openings(text);
    for instances in &mut found {
        while let Some(longer) = add_part(text, instances, window) {
            *instances = longer;
        }
    }
    found.retain(|instances| instances[0].len() > 1);
    found.sort_by_key(|all| Reverse(all.iter().flatten().map(Range::len).sum::<usize>()));

    let mut taken = BTreeSet::new();
    let mut templates = Vec::new();
    for instances in found {
        let is_fresh = |parts: &&Instance| parts.iter().all(|part| !taken.contains(&part.start));
        if instances.iter().filter(is_fresh).count() >= MIN_FREQUENCY.max(instances.len() / 2) {
            taken.extend(instances.iter().flatten().cloned().flatten());
            let parts = instances[0].iter().map(|part| text[part.clone()].join(" "));
            templates.push((parts.collect(), instances.len()));
        }
    }
    templates
}

#[test]
fn templates_equal_those_of_a_plain_scan() {
    let config = ProptestConfig {
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        cases: 384,
        ..Default::default()
    };
    let pieces = &[
        "go to",
        "and then click",
        "then click it",
        "a",
        "b",
        "c",
        "d",
        "e",
    ][..];
    let line = vec(select(pieces), 1..9).prop_map(|pieces| pieces.join(" "));
    let compared = std::cell::Cell::new(0);
    let result = TestRunner::new(config).run(&(vec(line, 6..24), 1..6usize), |(lines, window)| {
        let mut text = vec![EDGE];
        for line in &lines {
            text.extend(line.split(' ').chain([EDGE]));
        }
        let corpus = Corpus::from_segments(&lines).unwrap();
        let fast = TemplateExtractor::new()
            .window(window)
            .extract(corpus)
            .unwrap();
        let fast: Vec<_> = fast
            .into_iter()
            .map(|it| (it.parts, it.spans.len()))
            .collect();
        compared.set(compared.get() + fast.len());
        prop_assert_eq!(fast, slow_templates(&text, window));
        Ok(())
    });
    result.unwrap();
    assert!(compared.get() > 50, "only {} templates", compared.get());
}
