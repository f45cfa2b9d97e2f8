//! Any bytes as a corpus or a bitext. The first byte picks the format.
#![no_main]

use lexometry::prelude::*;

const FORMATS: [&str; 9] = [
    "text", "lines", "tokens", "tagged", "conllu", "vrt", "xml", "jsonl", "csv",
];
const BITEXTS: [&str; 4] = ["a.tmx", "a.tsv", "a.csv", "a.bitext"];

fn walk(corpus: &Corpus) {
    assert_eq!(
        corpus
            .sentences()
            .map(|sentence| sentence.len())
            .sum::<usize>(),
        corpus.len()
    );
    corpus
        .sentences()
        .for_each(|sentence| _ = (corpus.text(sentence), corpus.locate(sentence)));
    assert_eq!(Corpus::join([corpus]).unwrap().len(), corpus.len());
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&choice, bytes)) = data.split_first() else {
        return;
    };
    let choice = usize::from(choice.wrapping_sub(b'a')) % (FORMATS.len() + BITEXTS.len());
    if let Some(format) = FORMATS.get(choice) {
        let reader = Reader::new()
            .format(format.parse().unwrap())
            .language(Language::FRENCH)
            .keep_offsets(true);
        reader
            .read([Source::reader("a", bytes)])
            .iter()
            .for_each(walk);
        return;
    }
    for reader in [
        BitextReader::new(),
        BitextReader::new().languages(Language::ENGLISH, Language::FRENCH),
    ] {
        reader
            .read(Source::reader(BITEXTS[choice - FORMATS.len()], bytes))
            .iter()
            .for_each(|bitext| walk(bitext.target().corpus()));
    }
});
