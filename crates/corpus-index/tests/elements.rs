//! Elements, their attributes, and views of parts of segments.

use lexometry_corpus_index::{
    Corpus, CorpusBuilder, Position, SegmentId, Span, Token, tokenizer::Characters,
};
use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

fn sample() -> Corpus {
    let mut builder = CorpusBuilder::new();
    builder
        .open_element("div", &[("type", "chapter")])
        .push_text("Intro");
    builder.open_element("div", &[("type", "section")]);
    builder
        .open_element_at("name", &[("type", "place")], 3)
        .close_element_at("name", 11);
    builder
        .open_element_at("pb", &[], 14)
        .close_element_at("pb", 14);
    builder
        .push_text("In New\nYork today")
        .close_element("div")
        .close_element("div");
    builder
        .push_token(Token::new("ask"))
        .open_element("name", &[("type", "person")]);
    builder
        .push_token(Token::new("Ann"))
        .close_element("name")
        .push_token(Token::new("now"));
    builder.finish().unwrap()
}

fn texts(corpus: &Corpus, name: &str) -> Vec<String> {
    corpus
        .elements(name)
        .unwrap()
        .spans()
        .iter()
        .map(|&span| corpus.text(span))
        .collect()
}

#[test]
fn elements_survive_saving_joining_and_splitting_anew() {
    let corpus = sample();
    let file = tempfile::NamedTempFile::new().unwrap();
    corpus.save(&file).unwrap();
    let merged = corpus.merge_tokens([Span::at(Position(2), 2)]).unwrap();
    for copy in [
        Corpus::open(&file).unwrap(),
        Corpus::join([&corpus]).unwrap(),
        corpus.retokenize(Characters).unwrap(),
        merged,
    ] {
        assert_eq!(texts(&copy, "name"), ["New York", "Ann"]);
        assert_eq!(
            texts(&copy, "div"),
            ["Intro In New York today", "In New York today"]
        );
        assert_eq!(texts(&copy, "pb"), [""]);
        let people = copy.view().subcorpus(["name.type=person"]).unwrap();
        assert_eq!(copy.text(people.spans()[0]), "Ann");
    }
}

#[test]
fn an_attribute_describes_exactly_its_elements() {
    let corpus = sample();
    assert_eq!(
        corpus.view().subcorpus(["div.type=chapter"]).unwrap().len(),
        5
    );
    let (division, name) = (
        corpus.attribute("div.type").unwrap(),
        corpus.attribute("name_type").unwrap(),
    );
    assert_eq!(
        [0, 1, 2].map(|id| division.value(SegmentId(id))),
        [Some("chapter"), Some("section"), None]
    );
    assert_eq!(
        (name.value(SegmentId(1)), name.value_at(Position(3))),
        (None, Some("place"))
    );
    let places = corpus
        .view()
        .subcorpus(["name.type=place"])
        .unwrap()
        .to_corpus()
        .unwrap();
    assert_eq!(
        (places.len(), texts(&places, "name")),
        (2, vec!["New York".to_owned()])
    );
}

#[test]
fn version_1_keeps_its_folding_and_gains_elements() {
    let path = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/fixtures/corpus-1-elements.lxm"
    );
    // SAFETY: nothing writes to the fixture.
    #[allow(unsafe_code)]
    let mapped = unsafe { Corpus::map(path.as_ref() as &std::path::Path) };
    let file = tempfile::NamedTempFile::new().unwrap();
    Corpus::open(path).unwrap().save(&file).unwrap();
    for corpus in [Corpus::open(path), mapped, Corpus::open(&file)].map(Result::unwrap) {
        let view = corpus.view();
        assert_eq!((view.frequency("Maße"), view.frequency("Masse")), (2, 2));
        assert_eq!(view.spelling(view.id("strasse").unwrap()), "Straße");
        assert_eq!(texts(&corpus, "sp"), ["die Maße", "die Masse der Straße"]);
        assert_eq!(view.subcorpus(["who=b"]).unwrap().len(), 4);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn a_view_of_spans_counts_like_a_corpus_of_them(
        lines in vec("[ab]( [ab]){0,8}", 1..4),
        cuts in vec((0..20u32, 0..6usize), 0..4),
    ) {
        let corpus = Corpus::from_segments(&lines).unwrap();
        let spans = cuts.iter().map(|&(start, len)| Span::at(Position(start), len));
        let chosen = corpus.view().within(spans);
        prop_assert_eq!(chosen.len() + chosen.complement().len(), corpus.len());
        for view in [chosen.complement(), chosen] {
            let pieces = view.segments().map(|span| corpus.text(span));
            let twin = Corpus::from_segments(pieces).unwrap().view();
            let repeats = |view: &lexometry_corpus_index::View| -> Vec<_> {
                let all = view.index().repeats(1..=4, 1);
                all.map(|it| (view.phrase(it.example()), it.frequency())).collect()
            };
            prop_assert_eq!(repeats(&view), repeats(&twin));
            prop_assert_eq!(repeats(&view.to_corpus().unwrap().view()), repeats(&twin));
        }
    }

    #[test]
    fn a_token_has_the_value_of_the_last_element_that_holds_it(
        mut spans in vec((0..8usize, 0..6usize), 1..6),
    ) {
        spans.sort_unstable();
        let mut builder = CorpusBuilder::new();
        // Elements of one name close from the inside, so these are cut to nest.
        let mut open: Vec<(usize, usize)> = Vec::new();
        let mut expected = Vec::new();
        for at in 0..12 {
            while open.pop_if(|(end, _)| *end <= at).is_some() {
                builder.close_element("e");
            }
            for (number, span) in spans.iter().enumerate().filter(|(_, span)| span.0 == at) {
                builder.open_element("e", &[("n", &number.to_string())]);
                open.push((at + span.1 + 1, number));
            }
            builder.push_token(Token::new("x"));
            expected.push(open.last().map(|(_, number)| number.to_string()));
        }
        let corpus = builder.finish().unwrap();
        let attribute = corpus.attribute("e.n").unwrap();
        let found = (0..12).map(|at| attribute.value_at(Position(at)).map(String::from));
        prop_assert_eq!(found.collect::<Vec<_>>(), expected);
    }
}
