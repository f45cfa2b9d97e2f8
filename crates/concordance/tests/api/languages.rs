//! Matching, showing and sorting in languages other than English.

use lexometry_concordance::{Key, Query, Result};
use lexometry_corpus_index::{Case, Corpus, Reader, Source, View};

fn read(language: &str, text: &str) -> Corpus {
    let reader = Reader::new().language(language.parse().unwrap());
    reader
        .read([Source::reader("a.txt", text.as_bytes())])
        .unwrap()
}

fn hits(query: Result<Query>, view: impl Into<View>) -> String {
    let found = query.unwrap().find(view).unwrap();
    found
        .lines()
        .map(|line| line.keyword())
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn words_that_differ_in_lower_case_stay_apart_but_capitals_find_both() {
    let german = read("de", "Buße Busse BUSSE BUẞE");
    assert_eq!(hits(Query::parse("buße"), &german), "Buße BUSSE BUẞE");
    assert_eq!(hits(Query::parse("busse"), &german), "Busse BUSSE");
    assert_eq!(
        hits(Query::parse("BUSSE"), &german),
        "Buße Busse BUSSE BUẞE"
    );
    assert_eq!(hits(Query::parse("buß*"), &german), "Buße BUSSE BUẞE");
    assert_eq!(hits(Query::cql("'Buße'%c"), &german), "Buße BUSSE BUẞE");
    let greek = read("el", "πότε ποτέ ΠΟΤΕ, η καλή μέρα, Η ΚΑΛΗ ΜΕΡΑ");
    assert_eq!(hits(Query::parse("ποτέ"), &greek), "ποτέ ΠΟΤΕ");
    assert_eq!(
        hits(Query::parse("καλή μέρα"), &greek),
        "καλή μέρα ΚΑΛΗ ΜΕΡΑ"
    );
    assert_eq!(hits(Query::parse("*λή"), &greek), "καλή ΚΑΛΗ");
}

#[test]
fn case_follows_the_language_also_once_saved() {
    let text = "KIR kır kir KİR";
    let file = tempfile::NamedTempFile::new().unwrap();
    read("az", text).save(&file).unwrap();
    let saved = Corpus::open(&file).unwrap();
    let named_later = Corpus::from_segments([text])
        .unwrap()
        .with_language("tr".parse().unwrap());
    for corpus in [
        saved.with_language("en".parse().unwrap()),
        saved,
        named_later,
    ] {
        assert_eq!(hits(Query::parse("kır"), &corpus), "KIR kır");
        assert_eq!(hits(Query::cql("'Kİ.'%c"), &corpus), "kir KİR");
    }
    assert_eq!(hits(Query::parse("kir"), read("en", text)), "KIR kir KİR");
}

#[test]
fn text_that_looks_alike_matches_alike() {
    let corpus = read("es", "año an\u{303}o a\u{200d}ño \u{2066}año\u{2069} ano");
    let written = corpus.view().case(Case::Written);
    for query in [
        Query::cql("'año'"),
        Query::cql("'an\u{303}o'"),
        Query::cql("'a[ñ]o'"),
        Query::parse("año"),
    ] {
        assert_eq!(query.unwrap().find(&written).unwrap().len(), 4);
    }
    assert_eq!(
        hits(Query::parse("waterfall"), read("en", "a water\u{200b}fall")),
        "waterfall"
    );
    assert_eq!(
        hits(Query::cql("'كتب'%d"), read("ar", "كَتَبَ كتب كاتب")),
        "كَتَبَ كتب"
    );
}

#[test]
fn ignoring_case_only_adds_hits() {
    let corpus = read("de", "ﬁx Fuß A a İ ǅ");
    for regex in ["..", "...", ".", "[^a]", "\\P{Ll}.*", "Fu.", "[A-Z]"] {
        let spans = |flag| {
            Query::cql(&format!("'{regex}'{flag}"))
                .unwrap()
                .find(&corpus)
                .unwrap()
        };
        let ignoring: Vec<_> = spans("%c").spans().collect();
        assert!(
            spans("").spans().all(|span| ignoring.contains(&span)),
            "{regex}"
        );
    }
}

#[test]
fn lines_and_groups_follow_the_language_and_its_spellings() {
    let text = "en öl\n\nen Zoo\n\nen orm";
    for (language, order) in [("sv", "orm Zoo öl"), ("de", "öl orm Zoo")] {
        let found = Query::parse("en")
            .unwrap()
            .find(read(language, text))
            .unwrap();
        let groups = found.frequencies([Key::Offset(1)]).unwrap();
        let groups: Vec<_> = groups.iter().map(|row| row.values.concat()).collect();
        let lines: Vec<_> = found
            .sort_by([Key::Right])
            .unwrap()
            .lines()
            .map(|it| it.right())
            .collect();
        assert_eq!([groups.join(" "), lines.join(" ")], [order; 2]);
    }
}

#[test]
fn a_hit_stays_inside_the_chosen_tokens_but_its_context_does_not() {
    let corpus = Corpus::from_segments(["we saw New York today"]).unwrap();
    let name = Query::parse("New York").unwrap().find(&corpus).unwrap();
    let view = corpus.view().within(name.spans());
    assert_eq!(hits(Query::cql("[] []"), &view), "New York");
    assert_eq!(hits(Query::parse("York today"), &view), "");
    let york = Query::parse("York").unwrap().find(&view).unwrap();
    assert_eq!(york.lines().next().unwrap().right(), "today");
}
