//! Any text as a plain, CQL or fuzzy query, run to the end.
#![no_main]

use std::sync::LazyLock;

use lexometry::prelude::*;

static CORPUS: LazyLock<Corpus> = LazyLock::new(|| {
    let corpus =
        Corpus::from_segments(["The cat sat. A b a b, été!", "從今以後 %s e-mail", ""]).unwrap();
    corpus
        .with_layer("pos", (0..corpus.len()).map(|n| ["N", "V"][n % 2]))
        .unwrap()
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    let fuzzy = Fuzzy::new(text.len() as u16 % 4).by_tokens(text.len().is_multiple_of(5));
    for query in [
        Query::parse(text),
        Query::cql(text),
        Query::fuzzy(text, fuzzy),
    ] {
        match query
            .and_then(|query| query.find(&*CORPUS))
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
