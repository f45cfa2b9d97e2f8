//! Sentence, word, phrase and structure alignment.

use criterion::{Criterion, criterion_group, criterion_main};
use lexometry::alignment::{
    Champollion, ChunkAligner, ItgParser, PhraseExtractor, SentenceAligner, WordAligner, WordPairs,
};
use lexometry::corpus_index::{Bitext, BitextReader, Format, Reader};
use support::data;

fn bitext(name: &str) -> Bitext {
    BitextReader::new()
        .read(data(&format!("words/{name}-dev.bitext")))
        .unwrap()
}

fn sentences(c: &mut Criterion) {
    let read = |side| {
        Reader::new()
            .format(Format::Lines)
            .read([data(&format!("sentences/pol-zhen.0.{side}"))])
            .unwrap()
    };
    let (source, target) = (read("src"), read("tgt"));
    c.bench_function("sentences/pol", |b| {
        b.iter(|| {
            SentenceAligner::new()
                .align_lines(&source, &target)
                .unwrap()
        })
    });
}

fn words(c: &mut Criterion) {
    let bitext = bitext("tsinghua-zhen");
    let model = WordAligner::new().train(&bitext).unwrap();
    let links = model.align(&bitext).unwrap();
    c.bench_function("words/train tsinghua", |b| {
        b.iter(|| WordAligner::new().train(&bitext).unwrap())
    });
    c.bench_function("words/apply tsinghua", |b| {
        b.iter(|| model.align(&bitext).unwrap())
    });
    c.bench_function("phrases/tsinghua", |b| {
        b.iter(|| PhraseExtractor::new().extract(&bitext, &links).unwrap())
    });
    c.bench_function("itg/tsinghua", |b| {
        b.iter(|| ItgParser::new().parse(&bitext, &model).unwrap())
    });
}

fn champollion(c: &mut Criterion) {
    let champollion = Champollion::new(&bitext("hansards-enfr"));
    for collocation in ["free trade", "employment equity", "affirmative action"] {
        c.bench_function(&format!("champollion/{collocation}"), |b| {
            b.iter(|| champollion.translate(collocation).unwrap())
        });
    }
}

fn chunks(c: &mut Criterion) {
    let [english, chinese] =
        ["en", "zh"].map(|code| data(&format!("treebanks/{code}_pud-test.conllu")));
    let bitext = BitextReader::new().read_pair(english, chinese).unwrap();
    let pairs =
        WordPairs::from_links(&bitext, &WordAligner::new().align(&bitext).unwrap()).unwrap();
    c.bench_function("chunks/pud", |b| {
        b.iter(|| ChunkAligner::new().align(&bitext, &pairs).unwrap())
    });
}

criterion_group!(name = benches; config = support::criterion(); targets = sentences, words, champollion, chunks);
criterion_main!(benches);
