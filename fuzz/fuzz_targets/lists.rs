//! Any bytes as a filter, a rule file, a word list, links or a dictionary. The first byte picks
//! which.
#![no_main]

use std::sync::LazyLock;

use lexometry::{
    alignment::{Chunker, GoldLinks, WordAlignment, WordPairs},
    lexicon::{Annotations, KeywordLink, LabelledWords, VariantTable},
    prelude::*,
    rulesel::{TagLexicon, TagRules},
    termextract::{LanguageFilter, UnitExtractor},
};

static CORPUS: LazyLock<Corpus> = LazyLock::new(|| {
    let corpus = Corpus::from_segments(["a (big) cat of a dog", "a (big) cat"]).unwrap();
    corpus
        .with_layer(
            "pos",
            (0..corpus.len()).map(|n| ["DET", "ADJ", "NOUN"][n % 3]),
        )
        .unwrap()
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&choice, bytes)) = data.split_first() else {
        return;
    };
    let source = Source::reader("a", bytes);
    match choice.wrapping_sub(b'a') % 13 {
        0 => drop(LanguageFilter::read(source).map(|filter| {
            (
                TermExtractor::new()
                    .filter(filter.clone())
                    .extract(&*CORPUS),
                UnitExtractor::frasse_1().filter(filter).extract(&*CORPUS),
            )
        })),
        1 => drop(Chunker::read(source).map(|chunker| chunker.chunk(&*CORPUS))),
        2 => drop(
            FrequencyList::read(source).map(|list| Keywords::new().find_in_list(&*CORPUS, &list)),
        ),
        3 => drop(StopWords::read(source)),
        4 => drop(WordPairs::read(source)),
        5 => drop(WordAlignment::read(source)),
        6 => drop(GoldLinks::read(source)),
        7 => drop(KeywordLink::read(source).map(|links| Thesaurus::builder().cluster_links(links))),
        8 => drop(LabelledWords::read(source)),
        9 => drop(
            Annotations::read(source)
                .map(|annotations| (annotations.mean_kappa(), annotations.majority())),
        ),
        10 => drop(VariantTable::read(source)),
        12 => drop(
            TagRules::read(source)
                .and_then(|rules| rules.apply(&TagLexicon::train(&CORPUS)?, &CORPUS)),
        ),
        _ => drop(
            source
                .decode(Default::default())
                .map(|text| Dictionary::parse(&text))
                .ok()
                .and_then(Result::ok)
                .map(|dictionary| {
                    (
                        dictionary.matching("*").map(|all| all.len()),
                        dictionary.best_path().split("中文").len(),
                    )
                }),
        ),
    }
});
