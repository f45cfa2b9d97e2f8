//! A collection gives exactly what one corpus of the same documents does, however it is divided.

use std::{collections::BTreeMap, fmt::Write, fs, path::Path};

use lexometry_association::*;
use lexometry_concordance::{Fuzzy, Key, Limits, Query};
use lexometry_corpus_index::{
    Case, Collection, Corpus, Counts, Indexer, Reader, Request, Statistic, Totals,
};
use proptest::{collection::vec, prelude::*, test_runner::RngSeed};
use serde::Serialize;

const WORDS: [&str; 10] = [
    "tea", "Tea", "the", "The", "of", "pot", "Äpfel", "zoo", "TEA", ",",
];
const TAGS: [&str; 4] = ["NOUN", "ADJ", "VERB", "ADP"];
const RELATIONS: [&str; 5] = ["amod", "obj", "obl", "case", "obl:agent"];

/// A word, a tag, a head and a relation.
type Token = (usize, usize, usize, usize);

#[derive(Clone, Debug)]
struct Document {
    year: usize,
    /// Some files lack the attribute, the element and the layer that others have.
    is_plain: bool,
    sentences: Vec<Vec<Token>>,
}

#[derive(Clone, Debug)]
enum Change {
    Write(Vec<(u8, Vec<Document>)>),
    Remove(u8),
    Compact,
}

fn document() -> impl Strategy<Value = Document> {
    let word = prop_oneof![0..4usize, 0..WORDS.len()];
    let token = (word, 0..TAGS.len(), 0..4usize, 0..RELATIONS.len());
    (
        0..4usize,
        prop::bool::weighted(0.3),
        vec(vec(token, 1..7), 0..7),
    )
        .prop_map(|(year, is_plain, sentences)| Document {
            year,
            is_plain,
            sentences,
        })
}

/// Changes, each with the memory that it is made in.
fn history() -> impl Strategy<Value = Vec<(Change, usize)>> {
    let write = || vec((0..6u8, vec(document(), 0..4)), 1..4).prop_map(Change::Write);
    let change = prop_oneof![4 => write(), 1 => (0..6u8).prop_map(Change::Remove), 1 => Just(Change::Compact)];
    vec((change, prop_oneof![1..60_000usize, Just(1 << 20)]), 1..6)
}

fn vertical(documents: &[Document]) -> String {
    let mut text =
        String::from("<!-- #vrt positional-attributes: word pos head deprel lemma -->\n");
    for Document {
        year,
        is_plain,
        sentences,
    } in documents
    {
        let genre = if *is_plain { "" } else { " genre=\"news\"" };
        writeln!(text, "<text year=\"{}\"{genre}>", 2000 + year).unwrap();
        for sentence in sentences {
            text += "<s>\n";
            for &(word, tag, head, relation) in sentence {
                let lemma = if *is_plain { "_" } else { WORDS[word / 2] };
                let row = format!(
                    "{}\t{}\t{head}\t{}\t{lemma}\n",
                    WORDS[word], TAGS[tag], RELATIONS[relation]
                );
                text += &match !is_plain && tag == 0 {
                    true => format!("<name kind=\"k{head}\">\n{row}</name>\n"),
                    false => row,
                };
            }
            text += "</s>\n";
        }
        text += "</text>\n";
    }
    text
}

/// The collection that some changes leave, and one corpus of the files that it then has.
fn build(folder: &Path, history: &[(Change, usize)]) -> (Collection, Corpus) {
    let (path, mut files) = (folder.join("all.lxc"), BTreeMap::new());
    // This one is never removed, so that the two have the same layers.
    let lasting = Document {
        year: 1,
        is_plain: false,
        sentences: vec![(0..4).map(|it| (it, it, 1, it)).collect()],
    };
    let first = (Change::Write(vec![(9, vec![lasting])]), 1 << 20);
    for (change, memory) in [&first].into_iter().chain(history) {
        let mut update = Indexer::new(&path).memory(*memory).lock().unwrap();
        match change {
            Change::Write(written) => {
                for (number, documents) in written {
                    let file = folder.join(format!("{}.vrt", number * 7 % 10));
                    fs::write(&file, vertical(documents)).unwrap();
                    files.insert(file, *number);
                }
                update.add(files.keys()).unwrap();
            }
            Change::Remove(number) => {
                for (file, _) in files.extract_if(.., |_, own| own == number) {
                    update.remove(file).unwrap();
                }
            }
            Change::Compact => update.compact().unwrap(),
        }
        update.commit().unwrap();
    }
    (
        Collection::open_verified(path).unwrap(),
        Reader::new().read(files.keys()).unwrap(),
    )
}

/// Results by name, as JSON. An error is its kind.
#[derive(Default)]
struct Results(Vec<(String, String)>);

impl Results {
    fn add(&mut self, name: &str, result: Result<impl Serialize>) {
        let shown = result.map(|it| serde_json::to_string(&it).unwrap());
        self.0.push((
            name.into(),
            shown.unwrap_or_else(|error| format!("{:?}", error.kind())),
        ));
    }

    fn of(text: &Collection) -> Self {
        let mut all = Self::default();
        all.add(
            "size",
            Ok((text.len(), text.segment_count(), text.document_count())),
        );
        all.add_queries(text);
        all.add_statistics(text);
        all.add_sketches_and_trends(text);
        all
    }

    fn add_queries(&mut self, text: &Collection) {
        let cql = [
            r#"a:[pos="ADJ"] []{0,2} b:"tea"%c"#,
            r#"<text> []"#,
            r#"[] </text>"#,
            r#"<name/> within <text genre="news"/>"#,
            r#""of" !within <text genre="news"/>"#,
            r#"[f(word) > 5 & text_year="2001"]"#,
            r#"[pos="VERB"] -obj-> []"#,
        ];
        let others = [
            Query::parse("the tea"),
            Query::parse("t*"),
            Query::fuzzy("tee", Fuzzy::new(1)),
        ];
        let first = Query::parse("tea").map(|it| it.first(3));
        for (number, query) in cql
            .map(Query::cql)
            .into_iter()
            .chain(others)
            .chain([first])
            .enumerate()
        {
            let (query, name) = (query.unwrap(), |what: &str| {
                format!("{what} of query {number}")
            });
            let hits = || query.find(text);
            self.add(&name("count"), query.count(text));
            self.add(&name("lines"), hits());
            let page = query.find_with(text, &Limits::new().max_hits(2).count_all(true));
            self.add(&name("page"), page.map(|it| (it.total(), it)));
            self.add(&name("sample"), hits().map(|it| it.sample(3, 7)));
            self.add(
                &name("near"),
                hits().and_then(|it| it.near(&Query::parse("the")?, 2)),
            );
            for keys in [
                [Key::Right, Key::Document],
                [Key::Offset(-1).on("pos"), Key::Left],
                [Key::Match, Key::Distance],
            ] {
                self.add(
                    &name("order"),
                    hits().and_then(|it| it.sort_by(keys.clone())),
                );
                self.add(&name("groups"), hits().and_then(|it| it.frequencies(keys)));
            }
            self.add(
                &name("years"),
                hits().and_then(|it| it.frequencies_by_attribute("year")),
            );
            self.add(
                &name("collocates"),
                hits().and_then(|it| Collocates::new().window(2).of(text, &it)),
            );
            self.add(
                &name("spread"),
                hits().and_then(|it| Parts::equal(text, 3).of_hits(&it)),
            );
            self.add(
                &name("rates"),
                hits().and_then(|it| Timeline::new(text, "year")?.rates(&it)),
            );
        }
    }

    fn add_statistics(&mut self, text: &Collection) {
        self.add("frequencies", Ok(FrequencyList::from(text).sorted()));
        let stop_words: StopWords = ["the", "of"].into_iter().collect();
        for least in [1, 2, 5, 11] {
            let ngrams = Ngrams::new().min_frequency(least).min_len(1).max_len(4);
            self.add("n-grams", ngrams.find(text));
            let maximal = ngrams.clone().maximal(true).stop_words(stop_words.clone());
            self.add("maximal n-grams", maximal.clone().top(5).find(text));
            self.add("count of n-grams", maximal.count(text));
        }
        self.add(
            "tagged collocates",
            Collocates::new()
                .tags("pos", ["adj"])
                .top(3)
                .of_phrase(text, ["tea"]),
        );
        self.add(
            "keywords",
            Keywords::new()
                .min_documents(2)
                .find(text, text.complement()),
        );
        self.add(
            "dispersion",
            Ok(Parts::documents(text).of_phrase(["the", "tea"])),
        );
    }

    fn add_sketches_and_trends(&mut self, text: &Collection) {
        let by_trees = Sketcher::new(text).min_frequency(1);
        for sketcher in [
            by_trees
                .clone()
                .grammar(SketchGrammar::universal())
                .pos("noun"),
            by_trees,
        ] {
            self.add("sketch", sketcher.sketch("tea"));
            self.add("difference", sketcher.difference("tea", "the"));
            self.add("similar words", sketcher.similar("tea"));
            let lines =
                |rows: Ranked<SketchRow>| rows.first().map(|row| row.concordance(text)).transpose();
            self.add("lines of a sketch", sketcher.sketch("tea").and_then(lines));
        }
        self.add(
            "trends",
            Timeline::new(text, "year").and_then(|it| Trends::new().min_frequency(2).find(&it)),
        );
    }
}

fn outline(corpus: &Corpus) -> Vec<String> {
    let elements = ["text", "name", "s"].map(|name| {
        let elements = corpus.elements(name).unwrap();
        format!(
            "{:?}",
            Vec::from_iter(elements.spans().iter().filter(|it| !it.is_empty()))
        )
    });
    let segments = corpus
        .segments()
        .map(|it| format!("{:?} {}", corpus.locate(it), corpus.text(it)));
    segments.chain(elements).collect()
}

fn choose(text: Collection, choice: usize) -> Result<Collection> {
    match choice {
        0 => Ok(text.case(Case::Written)),
        1 => text.layer("lemma"),
        2 => text.subcorpus(["year<=2001"]),
        3 => text.subcorpus(["genre!=news"]),
        4 => Ok(text.subcorpus(["name.kind=k1"])?.complement()),
        _ => Ok(text),
    }
}

/// Counts as other machines would: through bytes, from the last shard to the first.
fn run_apart<S: Statistic>(statistic: S, text: &Collection) -> Result<S::Output> {
    statistic.score(&mut Totals::new(text, |request| {
        let request = Request::from_bytes(&request.to_bytes()?)?;
        (0..text.shards().len())
            .rev()
            .try_fold(Counts::default(), |sum, shard| {
                let bytes = statistic.count_shard(text, shard, &request)?.to_bytes()?;
                Counts::from_bytes(&bytes)?.merge(sum)
            })
    }))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 16,
        rng_seed: RngSeed::Fixed(21),
        failure_persistence: None,
        max_shrink_time: 2_000,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_collection_gives_what_one_corpus_does(history in history(), choice in 0..7usize) {
        let folder = tempfile::tempdir().unwrap();
        let (collection, corpus) = build(folder.path(), &history);
        let expected = Results::of(&choose((&corpus).into(), choice).unwrap());
        let found = Results::of(&choose(collection.clone(), choice).unwrap());
        for (found, expected) in found.0.iter().zip(&expected.0) {
            prop_assert_eq!(found, expected);
        }
        for (found, expected) in outline(&collection.to_corpus().unwrap()).iter().zip(&outline(&corpus)) {
            prop_assert_eq!(found, expected);
        }
    }

    #[test]
    fn counts_may_travel_and_be_merged_in_any_order(history in history()) {
        let folder = tempfile::tempdir().unwrap();
        let (text, corpus) = build(folder.path(), &history);
        let (query, finder, keywords) = (Query::parse("tea").unwrap(), Collocates::new(), Keywords::new());
        let list = FrequencyList::from_iter([("tea", 1), ("the", 50)]);
        let (mut found, mut expected) = (Results::default(), Results::default());
        found.add("count", run_apart(query.clone(), &text));
        expected.add("count", query.count(&corpus));
        found.add("collocates", run_apart(finder.around(&query, None), &text));
        expected.add("collocates", finder.of_phrase(&corpus, ["tea"]));
        found.add("n-grams", run_apart(Ngrams::new().min_frequency(3), &text));
        expected.add("n-grams", Ngrams::new().min_frequency(3).find(&corpus));
        found.add("keywords", run_apart(keywords.against_list(&list), &text));
        expected.add("keywords", keywords.find_in_list(&corpus, &list));
        prop_assert_eq!(found.0, expected.0);
        prop_assert_eq!(run_apart(WordFrequencies, &text).unwrap(), FrequencyList::from(&corpus));
    }
}

/// Scores a statistic as if each of 2³⁰ shards held this text.
fn multiplied<S: Statistic>(statistic: S, text: &Collection) -> S::Output {
    let mut totals = Totals::new(text, |request| {
        (0..30).try_fold(statistic.count_shard(text, 0, request)?, |sum, _| {
            sum.clone().merge(sum)
        })
    });
    statistic.score(&mut totals).unwrap()
}

#[test]
fn totals_go_beyond_32_bits() {
    let text = Corpus::from_segments(["strong tea"; 6].into_iter().chain(["a car"; 3]))
        .unwrap()
        .into();
    let query = Query::parse("tea").unwrap();
    assert_eq!(multiplied(query.clone(), &text), 6 << 30);
    let list = multiplied(WordFrequencies, &text);
    assert_eq!((list.frequency("tea"), list.total()), (6 << 30, 18 << 30));
    // Mutual information does not change with the size of the text, if no count overflows.
    let finder = Collocates::new().measure(Measure::Pmi);
    let (large, small) = (
        multiplied(finder.around(&query, None), &text),
        finder.of_phrase(&text, ["tea"]).unwrap(),
    );
    let (large, small) = (large.iter().next().unwrap(), small.iter().next().unwrap());
    assert_eq!(
        (large.word, large.frequency, large.score),
        ("strong", 6 << 30, small.score)
    );
    let ngrams = Ngrams::new().measure(Measure::Pmi).min_frequency(1);
    let (large, small) = (
        multiplied(ngrams.clone(), &text),
        ngrams.find(&text).unwrap(),
    );
    let rows = |list: NgramList, times| {
        Vec::from_iter(
            list.iter()
                .map(|it| (it.text, it.frequency * times, it.score)),
        )
    };
    assert_eq!(rows(large, 1), rows(small, 1 << 30));
    let reference = FrequencyList::from_iter([("tea", 1), ("car", 1 << 40)]);
    assert_eq!(
        multiplied(Keywords::new().against_list(&reference), &text)[0].frequency,
        6 << 30
    );
}

#[test]
fn what_a_collection_cannot_do_names_the_way_out() {
    let folder = tempfile::tempdir().unwrap();
    let long = Document {
        year: 0,
        is_plain: true,
        sentences: vec![vec![(0, 0, 0, 0)]; 3],
    };
    let (text, _) = build(folder.path(), &[(Change::Write(vec![(0, vec![long])]), 1)]);
    let refusal = Query::cql("<text/>").unwrap().find(&text).unwrap_err();
    assert!(refusal.to_string().contains("<text> []"), "{refusal}");
    let hits = Query::parse("tea").unwrap().find(&text).unwrap();
    let refusal = Collocates::new().of(&text, hits.spans()).unwrap_err();
    assert!(
        refusal.to_string().contains("pass the concordance"),
        "{refusal}"
    );
    assert!(
        GoodExamples::new()
            .rank(hits)
            .unwrap_err()
            .to_string()
            .contains("to_view")
    );
}
