//! Any bytes as a corpus or a bitext. The first byte picks the format: `a` for the first.
#![no_main]

use lexometry::prelude::*;

/// File names, or the names of formats that have no extension.
const CORPORA: [&str; 9] = [
    "text", "lines", "tokens", "tagged", "a.conllu", "a.vrt", "a.xml", "a.jsonl", "a.csv",
];
const BITEXTS: [&str; 6] = ["a.tmx", "a.tsv", "a.csv", "a.bitext", "a.po", "a.xlf"];
const DOCUMENTS: [&str; 11] = [
    "a.html",
    "a.md",
    "a.docx",
    "a.epub",
    "a.srt",
    "a.json",
    "a.txt.zst",
    "a.txt.gz",
    "a.tmx",
    "a.po",
    "a.xlf",
];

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

fn read_corpus(name: &str, bytes: &[u8], lenient: bool) {
    let mut reader = Reader::new()
        .language(Language::FRENCH)
        .keep_offsets(true)
        .lenient(lenient);
    if let Ok(format) = name.parse() {
        reader = reader.format(format);
    }
    reader
        .read([Source::reader(name, bytes)])
        .iter()
        .for_each(walk);
}

fn read_bitext(name: &str, bytes: &[u8], lenient: bool) {
    let any = BitextReader::new().lenient(lenient);
    for reader in [
        any.clone(),
        any.languages(Language::ENGLISH, Language::FRENCH),
    ] {
        let bitext = reader.read(Source::reader(name, bytes));
        bitext
            .iter()
            .for_each(|bitext| walk(bitext.target().corpus()));
    }
}

/// The `parquet` crate panics on some damaged files and the reader catches that, but libFuzzer's
/// hook would abort first.
fn read_parquet(name: &str, bytes: &[u8], lenient: bool) {
    let hook = std::panic::take_hook();
    let outcome = std::panic::catch_unwind(|| read_corpus(name, bytes, lenient));
    std::panic::set_hook(hook);
    outcome.unwrap();
}

type Read = fn(&str, &[u8], bool);

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let groups: [(&[&str], Read); 4] = [
        (&CORPORA, read_corpus),
        (&BITEXTS, read_bitext),
        (&DOCUMENTS, read_corpus),
        (&["a.parquet"], read_parquet),
    ];
    let choices = groups
        .iter()
        .flat_map(|&(names, read)| names.iter().map(move |name| (name, read)));
    if let Some((&choice, bytes)) = data.split_first()
        && let Some((name, read)) = choices.cycle().nth(choice.wrapping_sub(b'a').into())
    {
        read(name, bytes, false);
        read(name, bytes, true);
    }
});
