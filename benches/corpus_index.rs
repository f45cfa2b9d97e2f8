//! Building, opening and counting, beside the `suffix` and `libsais` crates.

use std::hint::black_box;

use criterion::Criterion;
use lexometry::corpus_index::{Case, Corpus, Position, SegmentId, Span, View};

fn main() {
    let mut criterion = support::criterion().configure_from_args();
    criterion.bench_function("build one sentence", |b| {
        b.iter(|| {
            Corpus::from_segments(["The quick brown fox jumps over the lazy dog."])
                .unwrap()
                .view()
                .index()
                .phrase(["the"])
                .frequency()
        })
    });
    let path = support::saved_english();
    criterion.bench_function("read and verify", |b| {
        b.iter_with_large_drop(|| Corpus::open(&path).unwrap())
    });
    // SAFETY: nothing writes to the file while this runs.
    #[allow(unsafe_code)]
    criterion.bench_function("map", |b| b.iter(|| unsafe { Corpus::map(&path) }.unwrap()));

    let view = support::english().view();
    let phrases = sample_phrases(&view);
    let ids: Vec<Vec<_>> = phrases
        .iter()
        .map(|words| words.iter().flat_map(|word| view.id(word)).collect())
        .collect();
    let index = view.index();
    criterion.bench_function("10,000 counts by word", |b| {
        b.iter(|| {
            phrases
                .iter()
                .map(|it| index.phrase(it).frequency())
                .sum::<usize>()
        })
    });
    criterion.bench_function("10,000 counts by id", |b| {
        b.iter(|| {
            ids.iter()
                .map(|it| index.find(it).frequency())
                .sum::<usize>()
        })
    });
    sort_a_tenth(&mut criterion, &view);
}

/// Phrases of one to five words from all over the corpus.
fn sample_phrases(view: &View) -> Vec<Vec<&str>> {
    let spans =
        (0..10_000).map(|n| Span::at(Position((n * (view.len() / 10_001)) as u32), 1 + n % 5));
    spans
        .map(|span| span.positions().map(|at| view.corpus().word(at)).collect())
        .collect()
}

/// The suffix sort alone, on a slice that the slowest peer can manage ten times.
fn sort_a_tenth(criterion: &mut Criterion, view: &View) {
    let segments = view.corpus().segment_count() as u32 / 10;
    let tenth = || {
        view.case(Case::Written)
            .select((0..segments).map(SegmentId))
    };
    criterion.bench_function("sort a tenth/lexometry", |b| {
        b.iter(|| black_box(tenth().index().suffixes().len()))
    });
    #[cfg(feature = "peers")]
    {
        let (view, span) = (tenth(), tenth().spans()[0]);
        let (ids, text): (Vec<_>, _) = (
            view.ids(span).map(|id| id.0 as i32).collect(),
            view.corpus().text(span),
        );
        criterion.bench_function("sort a tenth/libsais, no LCP", |b| {
            b.iter(|| {
                let mut ids = ids.clone();
                let sort =
                    libsais::SuffixArrayConstruction::for_text_mut(&mut ids).in_owned_buffer32();
                sort.single_threaded().run().unwrap().into_vec()
            })
        });
        criterion.bench_function("sort a tenth/suffix, by byte", |b| {
            b.iter(|| suffix::SuffixTable::new(&*text).len())
        });
    }
}
