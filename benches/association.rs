//! Collocates, pairs and n-grams, on the whole of a corpus, a subcorpus, a tag layer and Chinese.

use criterion::Criterion;
use lexometry::{
    association::{Branching, Collocates, Ngrams, Pairs},
    concordance::Query,
    corpus_index::{Case, DocumentCounter, Format, View},
};
use rayon::prelude::*;

fn bench(criterion: &mut Criterion, name: &str, view: &View, words: [&str; 2]) {
    view.index();
    let mut run = |work: &str, job: &dyn Fn() -> usize| {
        _ = criterion.bench_function(&format!("{name}: {work}"), |b| b.iter(job))
    };
    let collocates = Collocates::new().min_frequency(1).keep_punctuation(true);
    for word in words {
        let hits = || Query::parse(word).unwrap().find(view).unwrap();
        run(&format!("collocates of {word}"), &|| {
            collocates.of(view, hits().spans()).unwrap().total()
        });
    }
    run("all bigrams", &|| {
        Pairs::new()
            .min_frequency(1)
            .keep_punctuation(true)
            .find(view)
            .unwrap()
            .total()
    });
    let ngrams = Ngrams::new().min_len(1).max_len(6).keep_punctuation(true);
    let all = || ngrams.occurrences(view).unwrap();
    run("n-grams", &|| all().map(|ngram| ngram.frequency()).sum());
    run("n-grams, documents", &|| {
        all()
            .map_init(
                || DocumentCounter::new(view.corpus()),
                |counter, ngram| counter.count(ngram.positions()),
            )
            .sum()
    });
    run("best 100 by cohesion", &|| {
        ngrams.clone().top(100).find(view).unwrap().iter().count()
    });
    run("entropies to length 2", &|| {
        Branching::of_all(view, 1..=2, 2).len()
    });
}

fn main() {
    let mut criterion = support::criterion().configure_from_args();
    let english = support::english().view().case(Case::Written);
    bench(&mut criterion, "en", &english, ["water", "the"]);
    let quarter = english.filter(|segment| segment.0 % 4 == 0);
    bench(&mut criterion, "quarter", &quarter, ["water", "the"]);
    let tagged = support::read("mono/zh_pos.txt", Format::Tagged).view();
    bench(
        &mut criterion,
        "tags",
        &tagged.layer("pos").unwrap(),
        ["a", "n"],
    );
    let chinese = support::read("mono/zh.txt", Format::Lines).view();
    bench(&mut criterion, "zh", &chinese, ["水", "的"]);
}
