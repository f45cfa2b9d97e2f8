//! JSON, CoNLL-U, and passing over bad records.

use crate::*;

#[test]
fn json_holds_records_in_several_shapes() {
    for json in [
        r#"[{"text": "ebb", "m": {"n": 1}}, {"Text": "flow"}]"#,
        r#"["ebb", "flow"]"#,
        r#"{"version": 2, "data": [{"text": "ebb"}, {"text": "flow"}]}"#,
        "{\"text\": \"ebb\"}\n{\"text\": \"flow\"}\n",
        r#"{"text": ["ebb", "flow"], "notes": [{"text": "no"}]}"#,
    ] {
        assert_eq!(segments(&read("a.json", json)), ["ebb", "flow"], "{json}");
    }
    assert_eq!(
        line_of(
            &read("a.json", "[\n\"ebb\",\n\n{\"text\":\n\"flow\"}]"),
            "flow"
        ),
        4
    );
    assert!(refusal("a.json", "[\n{\"text\": \"a\"},\n").starts_with("a.json:3: this is not JSON"));
}

#[test]
fn conllu_plus_has_the_layers_that_it_declares() {
    let text = "# global.columns = FORM UPOS PARSEME:MWE MISC\ngave\tVERB\t1:VPC\t_\n\
        up\tADP\t1\tSpaceAfter=No\n!\tPUNCT\t*\t_\n";
    let corpus = read("a.conllup", text);
    assert_eq!(segments(&corpus), ["gave up!"]);
    assert_eq!(layer(&corpus, "parseme_mwe"), "1:VPC 1 *");
    assert_eq!(layer(&corpus, "misc"), "_ SpaceAfter=No _");
}

#[test]
fn lenient_reading_drops_just_the_bad_record_and_gives_its_place() {
    let word = |id, form| format!("{id}\t{form}\t_\tX\t_\t_\t0\troot\t_\t_\n");
    let conllu = [
        word(1, "ebb"),
        word(1, "half") + "2\tbroken\n",
        word(1, "flow"),
    ]
    .join("\n");
    for (name, text, line) in [
        ("a.conllu", conllu.as_str(), 4),
        (
            "a.jsonl",
            "{\"text\":\"ebb\"}\n{\"body\":\"x\"}\n{\"text\":\"flow\"}",
            2,
        ),
        (
            "a.json",
            "{\"text\":\"ebb\"}\n{\"text\n{\"text\":\"flow\"}",
            2,
        ),
        ("a.json", "[\"ebb\",\n7,\n\"flow\"]", 2),
        ("a.csv", "text,n\nebb,1\nx,y,2\nflow,3", 3),
        ("a.vrt", "<s>\nebb\n</s>\n</p>\n<s>\nflow\n</s>", 4),
    ] {
        assert!(
            refusal(name, text).starts_with(&format!("{name}:{line}: ")),
            "{text}"
        );
        let reader = Reader::new().lenient(true);
        assert_eq!(
            segments(&read_by(&reader, name, text).unwrap()),
            ["ebb", "flow"],
            "{text}"
        );
        let lines: Vec<_> = reader
            .skipped()
            .list()
            .iter()
            .map(|skip| skip.line)
            .collect();
        assert_eq!(lines, [Some(line)], "{text}");
    }
}

#[test]
fn a_known_binary_is_refused_with_advice() {
    assert!(refusal("a.pdf", "%PDF-1.4\n1 0 obj").contains("pdftotext"));
    assert!(refusal("a.txt", "{\\rtf1 hello}").contains("convert"));
    assert!(refusal("a.doc", b"\xd0\xcf\x11\xe0\xa1").contains("convert"));
}

#[cfg(not(feature = "parquet"))]
#[test]
fn a_format_whose_feature_is_off_names_it() {
    assert!(refusal("a.parquet", "PAR1").contains("the cargo feature `parquet`"));
}
