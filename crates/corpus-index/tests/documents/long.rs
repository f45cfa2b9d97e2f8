//! Long files, which are read a piece at a time.

use lexometry_corpus_index::{Collection, ErrorKind, Indexer, Language, tokenizer::WhiteSpace};

use crate::*;

/// With this much space in each, the records fill three pieces.
const RECORDS: usize = 450;
const SPACE: usize = 20_000;

fn file(head: &str, record: &str, tail: &str, space: usize) -> String {
    let record = record.replace('_', &" ".repeat(space));
    let records = (0..RECORDS).map(|number| record.replace('#', &number.to_string()));
    format!("{head}{}{tail}", String::from_iter(records))
}

fn reader() -> Reader {
    Reader::new()
        .language(Language::ENGLISH)
        .tokenizer(WhiteSpace)
}

fn collect(reader: Reader, name: &str, bytes: &[u8]) -> Result<Corpus> {
    let folder = tempfile::tempdir()?;
    let indexer = Indexer::new(folder.path()).reader(reader);
    indexer.add([Source::reader(name, bytes)])?;
    Collection::open(folder.path())?.to_corpus()
}

/// Its text with the places, documents, attributes and elements.
fn described(corpus: &Corpus) -> Vec<String> {
    let segments = corpus.segments().map(|span| {
        let place = corpus.locate(span);
        format!(
            "{} {} {:?}",
            corpus.text(span),
            place.line,
            corpus.document_at(span.start)
        )
    });
    let attributes = corpus.attributes().iter();
    let attributes = attributes.map(|it| format!("{:?}", (it.name(), values(corpus, it.name()))));
    let elements = ["p", "div", "body", "b", "text"].into_iter();
    let elements = elements.map(|name| {
        format!(
            "{:?}",
            corpus.elements(name).ok().map(|it| it.spans().to_vec())
        )
    });
    segments.chain(attributes).chain(elements).collect()
}

fn assert_is_read_as_if_short(name: &str, bytes: impl Fn(usize) -> Vec<u8>) {
    let short = read_by(&reader(), name, bytes(1)).unwrap();
    assert!(short.view().frequency("word449") > 0, "{name}");
    let long = collect(reader(), name, &bytes(SPACE)).unwrap();
    assert_eq!(described(&long), described(&short), "{name}");
}

#[test]
fn pieces_leave_no_trace_in_any_format() {
    let tu = "<tu><tuv xml:lang='en'><seg>word# _ x</seg></tuv></tu>\n";
    let unit = "<trans-unit id='#'><source>word# _ x</source></trans-unit>\n";
    let formats = [
        (
            "a.xml",
            "<!DOCTYPE a [<!ENTITY e 'tea'>]><text id='one'><body><div n='1'>",
            "<p>word# <!-- <p> _ --><b>&e;</b> <![CDATA[<i>]]></p>\n",
            "</div></body></text>",
        ),
        (
            "b.xml",
            "<all>",
            "<text id='#'><p>word# _ x</p></text>\n",
            "</all>",
        ),
        ("c.xml", "<text>", "word# <b>_ x</b>\n", "</text>"),
        (
            "a.tmx",
            "<tmx><header srclang='en'/><body>",
            tu,
            "</body></tmx>",
        ),
        (
            "a.xlf",
            "<xliff><file original='f' source-language='en'><body>",
            unit,
            "</body></file></xliff>",
        ),
        (
            "a.po",
            "msgid \"\"\nmsgstr \"Language: de\\n\"\n",
            "msgctxt \"c\"\nmsgid \"word# _ x\"\nmsgstr \"y\"\n",
            "",
        ),
        (
            "a.vtt",
            "WEBVTT\n\n",
            "NOTE n\n\ncue#\n00:01.000 --> 00:02.000\nword# _ x\n\n",
            "",
        ),
        ("a.srt", "", "#\n00:01,000 --> 00:02,000\nword# _ x\n", ""),
        (
            "a.json",
            "{\"v\": [1, 2], \"data\": [",
            "{\"text\": \"word# },{ _ x\"},\n",
            "{\"text\": \"end\"}], \"n\": 1}",
        ),
        #[cfg(feature = "markdown")]
        (
            "a.md",
            "---\ntitle: T\n---\n",
            "word# x\n\n```\n\nno _\n\nno\n```\n\n",
            "",
        ),
        #[cfg(feature = "html")]
        (
            "a.html",
            "<title>T</title><div id=a>",
            "<p>word# <b>y _<p>z</b> <script>'<p>'</script>\n",
            "",
        ),
        #[cfg(feature = "html")]
        (
            "b.html",
            "<div>",
            "<table><b>early# _<tr><td>word#</table></b>\n",
            "",
        ),
    ];
    for (name, head, record, tail) in formats {
        assert_is_read_as_if_short(name, |space| file(head, record, tail, space).into());
    }
}

#[cfg(all(feature = "docx", feature = "epub", feature = "zstd"))]
#[test]
fn long_parts_of_archives_are_read_in_pieces() {
    assert_is_read_as_if_short("a.docx", |space| {
        let paragraph = "<w:p><w:r><w:t>word# _ x</w:t></w:r></w:p>";
        let body = file(
            "<w:document><w:body>",
            paragraph,
            "</w:body></w:document>",
            space,
        );
        archives::zip(&[("word/document.xml", &body)])
    });
    assert_is_read_as_if_short("a.epub", |space| {
        archives::zip(&[
            ("META-INF/container.xml", "<rootfile full-path='p.opf'/>"),
            (
                "p.opf",
                "<p><item id='a' href='a.html'/><itemref idref='a'/></p>",
            ),
            (
                "a.html",
                &file("<body>", "<p>word# _ x</p>\n", "</body>", space),
            ),
        ])
    });
}

#[test]
fn a_bad_unit_is_passed_over_wherever_a_piece_ends() {
    let units = "<tu><tuv xml:lang='en'><seg>word#</seg></tuv></tu>\n\
                 <tu><tuv xml:lang='en'><seg>a & b<hi>_</hi></seg></tuv></tu>\n";
    let memory = file("<tmx><body>", units, "</body></tmx>", SPACE);
    let reader = reader().lenient(true);
    assert_eq!(read_by(&reader, "a.tmx", memory).unwrap().len(), RECORDS);
    assert_eq!(reader.skipped().to_string(), "450 bad records");
}

#[test]
fn a_fault_far_into_xml_has_its_line() {
    let xml = file("<text>", "<p>_</p>\n", "</p>", SPACE);
    let error = read_by(&reader(), "a.xml", xml).unwrap_err();
    assert_eq!(
        (error.kind(), error.place().line),
        (ErrorKind::Syntax, Some(RECORDS + 1))
    );
}
