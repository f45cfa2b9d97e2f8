//! Every corpus format, as clean files and as people save them.

use std::{
    fs,
    io::Write,
    ops::ControlFlow,
    sync::{Arc, Mutex},
};

use lexometry_corpus_index::{
    Case, Corpus, DocumentId, ErrorKind, Format, Position, Reader, Result, SegmentId, Source, Span,
    tokenizer::Characters,
};

fn read(name: &str, text: &str) -> Result<Corpus> {
    Reader::new()
        .keep_offsets(true)
        .read([Source::reader(name, text.as_bytes())])
}

fn read_as(format: Format, text: &str) -> Result<Corpus> {
    Reader::new()
        .format(format)
        .read([Source::reader("in", text.as_bytes())])
}

fn segments(corpus: &Corpus) -> Vec<String> {
    corpus
        .segments()
        .map(|segment| corpus.text(segment))
        .collect()
}

fn sentences(corpus: &Corpus) -> Vec<String> {
    corpus
        .sentences()
        .map(|sentence| corpus.text(sentence))
        .collect()
}

fn layer(corpus: &Corpus, name: &str) -> String {
    corpus
        .view()
        .case(Case::Written)
        .layer(name)
        .unwrap()
        .phrase(Span::at(Position(0), corpus.len()))
}

fn values(corpus: &Corpus, name: &str) -> Vec<String> {
    corpus
        .view()
        .segment_ids()
        .map(|id| {
            corpus
                .attribute(name)
                .unwrap()
                .value(id)
                .unwrap_or("-")
                .into()
        })
        .collect()
}

fn row(id: &str, form: &str) -> String {
    format!("{id}\t{form}\t{form}\tX\t_\t_\t0\troot\t_\t_\n")
}

#[test]
fn prose_is_unwrapped_and_leads_back_to_its_source() {
    let clean = "One line\nwraps here.\n\n中文的\n段落。\n\u{3000}新段。\n";
    for text in [
        clean.into(),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        format!("\u{feff}{clean}\n \n"),
    ] {
        let corpus = read("a.txt", &text).unwrap();
        assert_eq!(
            segments(&corpus),
            ["One line wraps here.", "中文的段落。", "新段。"]
        );
        let places: Vec<_> = (0..corpus.len() as u32)
            .map(|at| corpus.locate(Span::at(Position(at), 1)))
            .collect();
        assert_eq!(
            places.iter().map(|it| it.line).collect::<Vec<_>>(),
            [1, 1, 2, 2, 2, 4, 4, 4, 5, 5, 5, 6, 6, 6]
        );
        for (at, place) in (0..).zip(places) {
            assert_eq!(&text[place.bytes.unwrap()], corpus.word(Position(at)));
        }
    }
}

#[test]
fn sentences_end_at_stops_but_not_at_abbreviations() {
    let corpus = Corpus::from_segments([
        "Mr. Smith left, e.g. Monday. \"Why?\" he asked. Yes!",
        "好。“对！”是",
    ])
    .unwrap();
    assert_eq!(
        sentences(&corpus),
        [
            "Mr. Smith left, e.g. Monday.",
            "\"Why?\" he asked.",
            "Yes!",
            "好。",
            "“对！”",
            "是"
        ]
    );
}

#[test]
fn line_formats_have_a_blank_line_between_documents() {
    let corpus = read_as(Format::Tagged, "\n1/2/NUM 我(Nh)\n\n \n(/PUNCT )/PUNCT\n").unwrap();
    assert_eq!(
        (segments(&corpus), corpus.document_count()),
        (vec!["1/2 我".into(), "( )".into()], 2)
    );
    assert_eq!(layer(&corpus, "pos"), "NUM Nh PUNCT PUNCT");
    assert!(
        read_as(Format::Tagged, "a/X\nb/X c")
            .unwrap_err()
            .to_string()
            .starts_with("in:2: `c` has no tag")
    );
    assert_eq!(
        read_as(Format::Tokens, "U.S. 1\u{a0}000 a,b")
            .unwrap()
            .len(),
        3
    );
}

#[test]
fn conllu_counts_words_and_keeps_the_written_form() {
    let rows = [
        row("1-2", "dalla"),
        row("1", "da"),
        row("2", "la"),
        row("2.1", "empty"),
        "\n".into(),
    ];
    let more = [
        row("1-2", "don't"),
        row("1", "do"),
        row("2", "n't"),
        row("3", "100 000"),
    ];
    let text = format!(
        "# newdoc id = d\n# genre = news\n# sent_id = s1\n{}{}",
        rows.concat(),
        more.concat()
    );
    let corpus = read("a.conllu", &text).unwrap();
    assert_eq!(layer(&corpus, "word"), "da la do n't 100 000");
    assert_eq!(segments(&corpus), ["dalla", "don't 100 000"]);
    assert_eq!(
        [values(&corpus, "genre"), values(&corpus, "sent_id")],
        [["news", "news"], ["s1", "-"]]
    );
    assert_eq!(corpus.document_name(DocumentId(0)), "d");
    let twice = Corpus::join([&corpus, &corpus]).unwrap();
    assert_eq!(
        segments(&twice),
        [segments(&corpus), segments(&corpus)].concat()
    );
    assert_eq!(values(&twice, "sent_id"), ["s1", "-", "s1", "-"]);
}

#[test]
fn a_malformed_row_is_an_error_with_its_place() {
    let text = [row("1", "a"), "\n1\tb\n\n".into(), row("1", "c")].concat();
    assert_eq!(
        read("a.conllu", &text).unwrap_err().to_string(),
        "a.conllu:3: expected 10 columns separated by tabs, found 2"
    );
    for (name, text, line) in [
        ("a.jsonl", "{\"text\":\"a\"}\n{\"body\":\"a\"}", 2),
        ("a.csv", "text,id\na,1\n\"b,2\nc,3", 3),
        ("a.csv", "text,id\n\na,b,1", 3),
        ("a.xml", "<a>\n<p>x</a>", 2),
        ("a.xml", "<a>\n\n&secret;</a>", 3),
        ("a.vrt", "<s>\na\n</p>", 3),
    ] {
        assert!(
            read(name, text).is_err_and(
                |error| (error.kind(), error.place().line) == (ErrorKind::Syntax, Some(line))
            ),
            "{text}"
        );
    }
}

#[test]
fn vrt_segments_are_sentences_or_else_the_innermost_element() {
    let text = "<text id=\"t\">\n<sp who=\"R&D\">\n<p>\nA\tDT\ta\n<\tSYM\t<\n</p>\n</sp>\n<s>\n<ne>\n&amp;\tCC\tand\n</ne>\n<g/>\nb\tNN\n</s>\n</text>\n";
    let corpus = read("a.vrt", text).unwrap();
    assert_eq!(segments(&corpus), ["A <", "&b"]);
    assert_eq!(layer(&corpus, "lemma"), "a < and _");
    assert_eq!(
        [values(&corpus, "who"), values(&corpus, "text_id")],
        [["R&D", "-"], ["t", "t"]]
    );
}

#[test]
fn xml_keeps_running_text_and_given_sentences() {
    let text = "<TEI xml:id=\"t\"><teiHeader><p>No</p></teiHeader><text><div type=\"act\"><head>Title</head>\n\
        <p><s>A <hi>b</hi>ig. One</s> <s>x &amp; y</s></p></div><p>Last. Two.</p></text></TEI>";
    let corpus = read("a.xml", text).unwrap();
    assert_eq!(
        segments(&corpus),
        ["Title", "A big. One x & y", "Last. Two."]
    );
    assert_eq!(
        sentences(&corpus),
        ["Title", "A big. One", "x & y", "Last.", "Two."]
    );
    assert_eq!(values(&corpus, "div.type"), ["act", "act", "-"]);
    assert_eq!(
        corpus.locate(corpus.segment(SegmentId(1))).to_string(),
        "t:2"
    );
}

#[test]
fn xml_neither_glues_words_nor_cuts_paragraphs_at_notes() {
    let text = "<text><item><label>Cat</label><desc>dog</desc></item>\
        <p>The cat<note>See <hi>A</hi><p>B</p></note> sat beauti\n<lb break=\"no\"/>fully.</p></text>";
    assert_eq!(
        segments(&read("a.xml", text).unwrap()),
        ["Cat", "dog", "The cat sat beautifully.", "See A B"]
    );
}

#[test]
fn a_sentences_attribute_only_hides_its_documents() {
    let text = [
        "# newdoc\n# genre = news\n# sent_id = 1\n",
        "# genre = quote\n",
        "",
        "# sent_id = 4\n# newdoc\n",
    ];
    let corpus = read(
        "a.conllu",
        &text
            .map(|comments| format!("{comments}{}\n", row("1", "a")))
            .concat(),
    )
    .unwrap();
    assert_eq!(
        [values(&corpus, "genre"), values(&corpus, "sent_id")],
        [["news", "quote", "news", "-"], ["1", "-", "-", "4"]]
    );
    assert_eq!(corpus.document_count(), 2);
}

#[test]
fn separators_are_those_that_the_file_means() {
    assert_eq!(
        layer(
            &read_as(Format::Tagged, "我(Nh)\u{3000}喜歡(VK)").unwrap(),
            "pos"
        ),
        "Nh VK"
    );
    assert_eq!(
        segments(&read_as(Format::Lines, "a\rb\rc\n").unwrap()),
        ["a", "b", "c"]
    );
    assert_eq!(
        segments(&read("a.csv", "text\nI came; I saw\nmore").unwrap()),
        ["I came; I saw", "more"]
    );
}

#[test]
fn records_are_documents_even_when_empty() {
    for (name, text) in [
        (
            "a.jsonl",
            "{\"text\":\"a b\",\"year\":1}\n{\"text\":\"\"}\n\n{\"text\":\"a\\nb\",\"year\":2}",
        ),
        ("a.csv", "text,year\na b,1\n,3\n\"a\nb\",2\n"),
        (
            "a.CSV",
            "\u{feff}My corpus;\r\n;\r\nYear; TEXT\r\n1;a b\r\n3;\r\n;\r\n2;a b",
        ),
        ("a.csv", "sep=|\ntext|year\na b|1\n|3\na b|2"),
        ("a.tsv", "text\tyear\na b\t1\n\t3\na b\t2"),
    ] {
        let corpus = read(name, text).unwrap();
        assert_eq!(values(&corpus, "year"), ["1", "2"], "{text}");
        assert_eq!(corpus.document_at(Position(2)), DocumentId(2));
        let view = corpus.view();
        let found = view.index().phrase(["a", "b"]);
        assert_eq!((found.frequency(), found.document_frequency()), (2, 2));
        assert_eq!(view.with_attribute("year", ["2"]).unwrap().len(), 2);
    }
}

#[test]
fn folders_are_sorted_and_name_their_files() {
    let root = tempfile::tempdir().unwrap();
    let mut zipped = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    zipped.write_all(b"zipped").unwrap();
    for (path, bytes) in [
        ("news/2026/b.txt.gz", &zipped.finish().unwrap()[..]),
        ("law/a.txt", b"plain"),
        ("law/.hidden", b"no"),
        ("law/z.txt", b"\ncaf\xe9"),
    ] {
        fs::create_dir_all(root.path().join(path).parent().unwrap()).unwrap();
        fs::write(root.path().join(path), bytes).unwrap();
    }
    assert!(
        Corpus::read(root.path()).is_err_and(
            |error| (error.kind(), error.place().line) == (ErrorKind::Decoding, Some(2))
        )
    );
    let skipped = Arc::new(Mutex::new(Vec::new()));
    let list = skipped.clone();
    let corpus = Reader::new()
        .skip_undecodable(move |error| list.lock().unwrap().push(error.to_string()))
        .read([root.path()])
        .unwrap();
    assert_eq!(segments(&corpus), ["plain", "zipped"]);
    assert_eq!(
        [values(&corpus, "folder"), values(&corpus, "subfolder")],
        [["law", "news"], ["-", "2026"]]
    );
    assert!(skipped.lock().unwrap()[0].contains("z.txt:2"));
    let cancelled = Reader::new()
        .progress(|_: &str, _: usize, _: usize| ControlFlow::Break(()))
        .read([root.path()]);
    assert!(cancelled.is_err_and(|error| error.kind() == ErrorKind::Cancelled));
}

#[test]
fn encodings_come_from_a_label_or_a_mark() {
    let big5 = Reader::new().encoding("Big5".parse().unwrap());
    for bytes in [
        &b"\xa4\xa4\xa4\xe5"[..],
        b"\xff\xfe\x2d\x4e\x87\x65",
        "\u{feff}中文".as_bytes(),
    ] {
        assert_eq!(
            segments(&big5.read([Source::reader("a", bytes)]).unwrap()),
            ["中文"]
        );
    }
    assert!(read("a.txt", "a\0b").is_err_and(|error| error.to_string().contains("not text")));
}

#[test]
fn derived_corpora_keep_their_outline() {
    let corpus = read("a.txt", "\nopen the\ndialog box now")
        .unwrap()
        .with_layer("pos", ["V", "D", "N", "N", "R"])
        .unwrap();
    let merged = corpus
        .merge_tokens([Span::at(Position(2), 2), Span::at(Position(3), 2)])
        .unwrap();
    assert_eq!(
        (
            merged.word(Position(2)),
            merged.len(),
            layer(&merged, "pos")
        ),
        ("dialog box", 4, "V D N N R".into())
    );
    assert_eq!(merged.locate(Span::at(Position(2), 1)).bytes, Some(10..20));
    assert_eq!(merged.locate(Span::at(Position(3), 1)).line, 3);
    let letters = corpus.retokenize(Characters).unwrap();
    assert_eq!((letters.len(), segments(&letters)), (19, segments(&corpus)));
    assert!(
        corpus
            .with_layer("pos", ["V"])
            .is_err_and(|error| error.to_string().contains("expected 5 values"))
    );
}

/// Elsewhere a file may take up its whole length on the disk.
#[cfg(unix)]
#[test]
fn a_table_too_large_to_hold_is_refused_before_it_is_read() {
    let file = tempfile::NamedTempFile::with_suffix(".csv").unwrap();
    file.as_file().set_len((16 << 30) + 1).unwrap();
    let error = Corpus::read(file.path()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit, "{error}");
}
