//! Reading vertical text, and writing out what was read.

use lexometry_corpus_index::{Case, Corpus, ErrorKind, Reader, Source, write_conllu};

fn read(name: &str, text: &str) -> Corpus {
    let source = Source::reader(name, text.as_bytes());
    Reader::new().read([source]).unwrap()
}

/// Reads lines that are parted by `|`.
fn vertical(lines: &str) -> Corpus {
    read("a.vrt", &lines.replace('|', "\n"))
}

fn segments(corpus: &Corpus) -> Vec<String> {
    corpus.segments().map(|it| corpus.text(it)).collect()
}

fn elements(corpus: &Corpus, name: &str) -> Vec<String> {
    let elements = corpus.elements(name).unwrap();
    elements.spans().iter().map(|&it| corpus.text(it)).collect()
}

fn written(write: impl FnOnce(&mut Vec<u8>) -> lexometry_corpus_index::Result<()>) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn an_element_in_running_text_splits_nothing_and_has_only_its_tokens() {
    for block in ["s", "sentence", "Sent", "p", "satz"] {
        let corpus = vertical(&format!(
            "<{block}>|<ne t='who'>|Ada|</ne>|<ne t='where'>|Bonn|</ne>|met|<pb n='2'/>|us|</{block}>|\
             <{block}>|then|<hi>|<ne t='where'>|Ulm|</ne>|</hi>|</{block}>"
        ));
        assert_eq!(
            segments(&corpus),
            ["Ada Bonn met us", "then Ulm"],
            "{block}"
        );
        assert_eq!(elements(&corpus, "ne"), ["Ada", "Bonn", "Ulm"]);
        assert_eq!(corpus.elements("pb").unwrap().spans()[0].range(), 3..3);
        assert_eq!(
            corpus
                .view()
                .with_attribute("ne.t", ["where"])
                .unwrap()
                .len(),
            2
        );
    }
}

#[test]
fn blocks_part_the_tokens_beside_them_and_no_element_outlives_its_file() {
    let corpus = vertical("<text>|Title|<p>|one|</p>|loose|<turn>|<s>|two|</s>|</turn>|</text>");
    assert_eq!(segments(&corpus), ["Title", "one", "loose", "two"]);
    let files = ["<q>\nopen\n", "after\n"].map(|it| Source::reader("a.vrt", it.as_bytes()));
    assert_eq!(elements(&Reader::new().read(files).unwrap(), "q"), ["open"]);
}

#[test]
fn odd_tokens_stay_tokens() {
    let words = ["\u{3000}", " ", "<", "<3", "<b>", "</b>", "<i", "<!>"];
    let lines = words.map(|word| format!("{word}\tSYM\t<unknown>"));
    let corpus = vertical(&format!(
        "<s\tn=\"1\">|{}|&lt;&amp;\t_|</s>",
        lines.join("|")
    ));
    let positions = corpus.segments().flat_map(|it| it.positions());
    let found: Vec<_> = positions.map(|at| corpus.word(at)).collect();
    assert_eq!(found, [&words[..], &["<&"]].concat());
    assert_eq!(corpus.attribute("s.n").unwrap().values().count(), 1);
}

#[test]
fn a_layer_without_values_is_absent() {
    let corpus = vertical("a\t_\tone|b\t_\t_");
    assert!(corpus.layers().eq(["word", "lemma"]));
}

#[test]
fn vertical_text_reads_back_as_it_was() {
    let corpus = vertical(
        "<text id='t' by='A &amp; B'>|<s>|<q>|&lt;b&gt;\tX|<ne t='x'>|New York\tN|</q>|<g/>|!\tP|\
         </ne>|</s>|<pb n='1'/>|<s>|end\tN|</s>|</text>",
    );
    let text = written(|out| corpus.write_vrt(out));
    let again = read("a.vrt", &text);
    assert_eq!(segments(&again), ["<b> New York!", "end"]);
    assert_eq!(elements(&again, "ne"), ["New York!"]);
    assert!(again.attribute("by").unwrap().values().eq(["A & B"]));
    assert_eq!(
        again
            .view()
            .case(Case::Written)
            .layer("pos")
            .unwrap()
            .frequency("N"),
        2
    );
    assert!(text.contains("</s>\n<pb n=\"1\"/>\n<s>"), "{text}");
    assert!(written(|out| corpus.view().write_tokens(out)).starts_with("<b> New\u{a0}York !\n"));
}

#[test]
fn every_export_keeps_text_and_attributes() {
    let records = r#"{"id": "a", "year": 1999, "text": "It rains. We stay.\n\nGood \"tea\"!"}
                     {"id": "b", "text": "No year."}"#;
    let corpus = read("a.jsonl", records);
    let sentences = written(|out| corpus.view().write_sentences(out));
    assert_eq!(sentences, "It rains.\nWe stay.\nGood \"tea\"!\nNo year.\n");
    for (name, text) in [
        ("b.jsonl", written(|out| corpus.write_jsonl(out))),
        ("b.vrt", written(|out| corpus.write_vrt(out))),
        ("b.conllu", written(|out| write_conllu(&corpus, out))),
    ] {
        let again = read(name, &text);
        assert_eq!(written(|out| again.view().write_sentences(out)), sentences);
        assert_eq!(
            again.view().with_attribute("year", ["1999"]).unwrap().len(),
            11,
            "{text}"
        );
        assert_eq!(
            again.locate(again.sentences().last().unwrap()).document,
            "b"
        );
    }
}

#[test]
fn declaring_columns_does_not_lift_their_limit() {
    let outcome = |columns: usize| {
        let names: Vec<_> = (0..columns).map(|number| format!("c{number}")).collect();
        let (names, token) = (names.join(" "), vec!["owl"; columns].join("\t"));
        let text = format!("<!-- #vrt positional-attributes: {names} -->\n{token}\n");
        Reader::new().read([Source::reader("a.vrt", text.as_bytes())])
    };
    assert_eq!(outcome(256).unwrap().layers().len(), 256);
    let error = outcome(257).unwrap_err();
    assert_eq!(
        (error.kind(), error.place().line),
        (ErrorKind::Limit, Some(2))
    );
}
