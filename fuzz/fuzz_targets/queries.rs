//! Any text as a plain, CQL or fuzzy query, run to the end.
#![no_main]

use std::{sync::LazyLock, time::Duration};

use lexometry::{concordance::Limits, prelude::*};

static CORPUS: LazyLock<Corpus> = LazyLock::new(|| {
    let corpus =
        Corpus::from_segments(["The cat sat. A b a b, été!", "從今以後 %s e-mail", ""]).unwrap();
    let layers = [
        ("pos", ["N", "V", "N"]),
        ("lemma", ["a", "b", "b"]),
        ("head", ["2", "0", "1"]),
        ("deprel", ["obj", "root", "amod"]),
    ];
    layers.into_iter().fold(corpus, |corpus, (name, values)| {
        let values = (0..corpus.len()).map(|n| values[n % 3]);
        corpus.with_layer(name, values).unwrap()
    })
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    let fuzzy = Fuzzy::new(text.len() as u16 % 4).by_tokens(text.len().is_multiple_of(5));
    // Only a deadline bounds a global constraint.
    let limits = Limits::new().timeout(Duration::from_secs(1));
    for query in [
        Query::parse(text),
        Query::cql(text),
        Query::fuzzy(text, fuzzy),
    ] {
        match query
            .and_then(|query| query.find_with(&*CORPUS, &limits))
            .and_then(|hits| hits.sort_by(text.parse::<Key>()))
        {
            Ok(hits) => hits
                .lines()
                .take(3)
                .for_each(|line| _ = (line.to_string(), line.edits())),
            Err(error) => assert!(!error.to_string().is_empty()),
        }
    }
});
