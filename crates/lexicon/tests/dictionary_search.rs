//! Searching and segmenting, against plain scans of the entries.

use lexometry_language::Tokenizer;
use lexometry_lexicon::{Dictionary, Entry, Sense};
use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

fn entries() -> impl Strategy<Value = Vec<Entry>> {
    let word = || "[aBк中文]{1,4}";
    let entry = |(headword, variants, gloss): (String, _, String)| Entry {
        variants,
        senses: vec![Sense::new(gloss)],
        ..Entry::new(headword)
    };
    vec((word(), vec(word(), 0..2), word()).prop_map(entry), 0..25)
}

fn scan(entries: &[Entry], test: impl Fn(&str) -> bool) -> Vec<&Entry> {
    entries
        .iter()
        .filter(|entry| entry.spellings().any(|it| test(&it.to_lowercase())))
        .collect()
}

fn chars(text: &str) -> Vec<char> {
    text.to_lowercase().chars().collect()
}

fn fits(pattern: &[char], word: &[char]) -> bool {
    match (pattern, word) {
        (['*', rest @ ..], _) => (0..=word.len()).any(|skip| fits(rest, &word[skip..])),
        ([p, pattern @ ..], [c, word @ ..]) => (*p == '?' || p == c) && fits(pattern, word),
        _ => pattern.is_empty() && word.is_empty(),
    }
}

fn distance(a: &[char], b: &[char]) -> usize {
    match (a, b) {
        ([x, xs @ ..], [y, ys @ ..]) => {
            (distance(xs, ys) + usize::from(x != y)).min(1 + distance(xs, b).min(distance(a, ys)))
        }
        _ => a.len() + b.len(),
    }
}

/// The greatest log probability of any cut of `text`.
fn likeliest(text: &[char], score: &impl Fn(&str) -> Option<f64>) -> f64 {
    let cut = |len| Some(score(&String::from_iter(&text[..len]))? + likeliest(&text[len..], score));
    (1..=text.len())
        .filter_map(cut)
        .reduce(f64::max)
        .unwrap_or(0.0)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128,
        rng_seed: RngSeed::Fixed(9),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn searches_equal_scans(
        entries in entries(),
        query in "[abк中文]{1,3}",
        pattern in "[ab中?*]{0,5}",
    ) {
        let dictionary = Dictionary::new(entries.clone()).unwrap();
        prop_assert_eq!(
            dictionary.get(&query),
            Vec::from_iter(entries.iter().filter(|it| it.headword == query))
        );
        prop_assert_eq!(dictionary.lookup(&query), scan(&entries, |it| it == query));
        prop_assert_eq!(
            dictionary.starting_with(&query),
            scan(&entries, |it| it.starts_with(&query))
        );
        prop_assert_eq!(
            dictionary.containing(&query).unwrap(),
            scan(&entries, |it| it.contains(&query))
        );
        prop_assert_eq!(
            dictionary.matching(&pattern).unwrap(),
            scan(&entries, |it| fits(&chars(&pattern), &chars(it)))
        );
        let glossed = entries
            .iter()
            .filter(|it| it.senses[0].definition.to_lowercase().contains(&query));
        prop_assert_eq!(
            dictionary.with_gloss(&query).unwrap(),
            Vec::from_iter(glossed)
        );
    }

    #[test]
    fn near_words_equal_a_scan(entries in entries(), query in "[abк中文]{0,3}", edits in 0..3usize) {
        let nearest = |entry: &Entry| {
            entry
                .spellings()
                .map(|it| distance(&chars(it), &chars(&query)))
                .min()
                .unwrap()
        };
        let mut slow: Vec<_> = entries
            .iter()
            .map(|it| (it, nearest(it)))
            .filter(|it| it.1 <= edits)
            .collect();
        slow.sort_by_key(|it| it.1);
        let dictionary = Dictionary::new(entries.clone()).unwrap();
        prop_assert_eq!(dictionary.near(&query, edits).unwrap(), slow);
    }

    #[test]
    fn variants_equal_a_scan_of_unified_spellings(entries in entries(), query in "[abк中文]{1,3}") {
        let dictionary = Dictionary::new(entries.clone())
            .unwrap()
            .with_variants(&[("中", "a")].into_iter().collect());
        let unify = |word: &str| word.replace('中', "a");
        prop_assert_eq!(
            dictionary.lookup(&query),
            scan(&entries, |it| unify(it) == unify(&query))
        );
    }

    #[test]
    fn segmenters_equal_exhaustive_search(
        words in proptest::collection::btree_map("[中文字]{1,3}", 0..50u64, 1..12),
        text in "[中文字]{0,9}",
    ) {
        let entries = words.iter().map(|(word, &count)| Entry {
            frequency: Some(count),
            ..Entry::new(word)
        });
        let dictionary = Dictionary::new(entries).unwrap();
        let total = words.values().map(|&count| count as f64 + 1.0).sum::<f64>() + 1.0;
        let score = |word: &str| {
            let count = words
                .get(word)
                .copied()
                .or((word.chars().count() == 1).then_some(0))?;
            Some(((count as f64 + 1.0) / total).ln())
        };
        let path = dictionary.best_path().split(&text);
        prop_assert_eq!(path.concat(), &*text);
        let found: f64 = path.iter().map(|word| score(word).unwrap()).sum();
        prop_assert!((found - likeliest(&chars(&text), &score)).abs() < 1e-4);

        let mut rest = &*text;
        for word in dictionary.longest_match().split(&text) {
            let listed = words
                .keys()
                .filter(|word| rest.starts_with(*word))
                .map(String::len);
            prop_assert_eq!(word, &rest[..listed.max().unwrap_or('中'.len_utf8())]);
            rest = &rest[word.len()..];
        }
        prop_assert_eq!(rest, "");
    }
}

#[test]
fn segmenting_keeps_latin_words_and_spaces() {
    let dictionary = Dictionary::new(["T恤", "pd", "文件", "保證"].map(Entry::new)).unwrap();
    let dictionary = dictionary.with_variants(&[("證", "証")].into_iter().collect());
    let words = ["t恤", "PDF", "文件", "文", "件", "，", "保証", "3.5"];
    assert_eq!(
        dictionary.best_path().split("t恤PDF文件文 件，保証3.5"),
        words
    );
}

#[test]
fn wildcards_can_be_literal_and_limits_are_errors() {
    let dictionary = Dictionary::new(["a*", "ab"].map(Entry::new)).unwrap();
    assert_eq!(dictionary.matching(r"a\*").unwrap(), [&Entry::new("a*")]);
    assert!(dictionary.matching(&"?".repeat(127)).unwrap().is_empty());
    assert!(dictionary.matching(&"?".repeat(128)).is_err());
    assert!(dictionary.near("a", 3).is_err());
}
