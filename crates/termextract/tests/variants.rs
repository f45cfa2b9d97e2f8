//! Base forms, variants, and what is no term.

use lexometry_corpus_index::{Corpus, Format, Reader, Source};
use lexometry_termextract::{KeywordUnits, Term, TermExtractor};

fn read(language: &str, format: Format, text: &str) -> Corpus {
    let reader = Reader::new()
        .language(language.parse().unwrap())
        .format(format);
    reader
        .read([Source::reader("in", text.as_bytes())])
        .unwrap()
}

fn extract(corpus: &Corpus) -> Vec<Term> {
    TermExtractor::new().extract(corpus).unwrap().rows
}

fn terms(language: &str, text: &str) -> Vec<Term> {
    extract(&read(language, Format::Lines, text))
}

#[track_caller]
fn find<'a>(terms: &'a [Term], text: &str) -> &'a Term {
    let found = terms.iter().find(|term| term.text == text);
    found.unwrap_or_else(|| panic!("no `{text}` in {terms:?}"))
}

#[test]
fn inflections_and_spellings_are_variants_of_the_base_form() {
    let text = "The wind farms are new. Two wind farms hum. It is a wind farm. See the windfarm.";
    let found = terms("en", text);
    let farm = find(&found, "wind farm");
    assert_eq!((farm.frequency, farm.spans.len()), (4, 4));
    assert_eq!(farm.variants, ["wind farms", "windfarm"]);
    assert!(found.iter().all(|term| term.text != "wind farms"));

    let found = terms(
        "fr",
        "Les réseaux locaux sont ici. Il voit un réseau local.",
    );
    assert_eq!(find(&found, "réseau local").variants, ["réseaux locaux"]);
    let found = terms(
        "de",
        "Mit der komplexen Zahl. Nach der komplexen Zahl. Die komplexe Zahl.",
    );
    assert_eq!(find(&found, "komplexe Zahl").variants, ["komplexen Zahl"]);
}

#[test]
fn no_form_is_invented_and_derivations_are_other_terms() {
    let found = terms(
        "en",
        "The generators are in the generation of the rotor blades.",
    );
    for text in ["generators", "generation", "rotor blades"] {
        assert!(find(&found, text).variants.is_empty());
    }
}

#[test]
fn a_lemma_is_the_base_form_where_there_is_one() {
    let corpus = Corpus::from_segments(["the field mice"]).unwrap();
    let found = extract(
        &corpus
            .with_layer("lemma", ["the", "field", "mouse"])
            .unwrap(),
    );
    assert_eq!(find(&found, "field mouse").variants, ["field mice"]);
}

#[test]
fn a_heading_does_not_give_a_term_its_capitals() {
    let text = "Package Removal\nIt is a package. We wait for its removal.";
    assert_eq!(find(&terms("en", text), "package removal").frequency, 1);
}

#[test]
fn a_fragment_ranks_below_its_whole_and_a_single_word() {
    let frames = [
        "It is in the {}.",
        "The {} is low.",
        "We saw an {}.",
        "Is it the {}?",
    ];
    let fill = |phrase| frames.map(|frame| frame.replace("{}", phrase)).join("\n");
    let found = terms(
        "en",
        &[fill("ejection fraction index"), fill("ventricle")].join("\n"),
    );
    let best: Vec<_> = found[..2].iter().map(|term| &*term.text).collect();
    assert_eq!(best, ["ejection fraction index", "ventricle"]);
}

#[test]
fn code_is_in_no_term() {
    let page = "<p>Run the <code>dpkg</code> tool on the archive.</p>";
    let found = extract(&read("en", Format::Xml, page));
    find(&found, "archive");
    assert!(found.iter().all(|term| !term.text.contains("dpkg")));
}

#[test]
fn a_clause_is_no_keyword() {
    let corpus = read(
        "en",
        Format::Lines,
        "The system generates optimal schedules quickly.",
    );
    let units = KeywordUnits::find(&corpus).unwrap().maximum;
    let texts: Vec<_> = units.into_iter().map(|span| corpus.text(span)).collect();
    assert_eq!(texts, ["system", "optimal schedules"]);
}
