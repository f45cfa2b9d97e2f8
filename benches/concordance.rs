//! Queries of every form, beside the `sassy` crate for fuzzy search.

use criterion::Criterion;
use lexometry::{
    concordance::{Fuzzy, Key, Query, Result},
    corpus_index::{Case, Format, View},
};

fn bench(
    criterion: &mut Criterion,
    view: &View,
    name: &str,
    query: impl Fn(&str) -> Result<Query>,
    text: &str,
) {
    let find = || query(text).unwrap().find(view).unwrap();
    criterion.bench_function(&format!("{name} {text} ({} hits)", find().len()), |b| {
        b.iter(find)
    });
}

fn main() {
    let mut criterion = support::criterion().configure_from_args();
    let fuzzy = |distance| move |text: &str| Query::fuzzy(text, Fuzzy::new(distance));

    let english = support::english().view().case(Case::Written);
    for word in ["water", "the"] {
        let sorted = || {
            Query::parse(word)
                .unwrap()
                .find(&english)
                .unwrap()
                .sort_by([Key::Right])
                .unwrap()
        };
        criterion.bench_function(
            &format!("{word}, sorted right ({} hits)", sorted().len()),
            |b| b.iter(sorted),
        );
    }
    for text in ["dialog box", "*ation", "the * of"] {
        bench(&mut criterion, &english, "plain", Query::parse, text);
    }
    for text in [
        "'the' []{0,3} 'of'",
        "[] 'water'",
        "[word!='the'] 'of'",
        "'[A-Z].*' '[A-Z].*'",
        "'resume'%cd",
    ] {
        bench(&mut criterion, &english, "cql", Query::cql, text);
    }
    for distance in 1..=3 {
        bench(
            &mut criterion,
            &english,
            &format!("fuzzy {distance}"),
            fuzzy(distance),
            "necessary",
        );
    }
    #[cfg(feature = "peers")]
    for distance in 1..=2 {
        let text = std::fs::read(support::data("mono/en.txt")).unwrap();
        let mut searcher = sassy::Searcher::<sassy::profiles::Ascii>::new_fwd();
        criterion.bench_function(&format!("sassy {distance} necessary"), |b| {
            b.iter(|| searcher.search(b"necessary", &text, distance))
        });
    }

    let tagged = support::read("mono/zh_pos.txt", Format::Tagged).view();
    for text in [
        "[pos='a']+ [pos='n']",
        "[pos='n'] [pos='v']",
        "[pos!='n'] [] [pos='u']",
    ] {
        bench(&mut criterion, &tagged, "cql", Query::cql, text);
    }
    let chinese = support::read("mono/zh.txt", Format::Lines).view();
    bench(&mut criterion, &chinese, "plain", Query::parse, "从*后");
    bench(&mut criterion, &chinese, "fuzzy 1", fuzzy(1), "从今以后");
    bench(
        &mut criterion,
        &chinese,
        "fuzzy 2",
        fuzzy(2),
        "中华人民共和国",
    );
}
