//! Word files, books and compressed files.

use std::io::{Cursor, Write};

use zip::{ZipWriter, write::SimpleFileOptions};

use crate::*;

pub fn zip(members: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in members {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

const WORD: &str = "<w:document><w:body>
<w:p><w:pPr><w:pStyle w:val='Title'/></w:pPr><w:r><w:t>Ti</w:t></w:r><w:r><w:t>des</w:t><w:tab/>
  <w:t>e</w:t><w:noBreakHyphen/><w:t>book</w:t></w:r></w:p>
<w:p><w:del><w:r><w:delText>no</w:delText></w:r></w:del><w:ins><w:r><w:t>Run </w:t></w:r></w:ins>
  <w:r><w:instrText>PAGE</w:instrText></w:r><w:r><w:rPr><w:vanish/></w:rPr><w:t>no</w:t></w:r>
  <mc:AlternateContent><mc:Choice><w:txbxContent><w:p><w:r><w:t>Box</w:t></w:r></w:p></w:txbxContent></mc:Choice>
  <mc:Fallback><w:p><w:r><w:t>Box</w:t></w:r></w:p></mc:Fallback></mc:AlternateContent>
  <w:r><w:rPr><w:rStyle w:val='VerbatimChar'/></w:rPr><w:t>ls</w:t></w:r></w:p>
<w:p><w:pPr><w:pStyle w:val='SourceCode'/></w:pPr><w:r><w:t>no</w:t></w:r></w:p>
<w:tbl><w:tr><w:tc><w:p><w:r><w:ruby><w:rt><w:r><w:t>しお</w:t></w:r></w:rt>
  <w:rubyBase><w:r><w:t>潮</w:t></w:r></w:rubyBase></w:ruby></w:r></w:p></w:tc></w:tr></w:tbl>
</w:body></w:document>";

#[test]
fn a_word_file_is_its_current_text_and_its_notes() {
    let relation = |kind, target| format!("<Relationship Type='x/{kind}' Target='{target}'/>");
    let docx = zip(&[
        ("_rels/.rels", &relation("officeDocument", "/word/main.xml")),
        ("word/main.xml", WORD),
        (
            "word/_rels/main.xml.rels",
            &(relation("footnotes", "n.xml") + &relation("header", "h.xml")),
        ),
        (
            "word/n.xml",
            "<w:footnotes><w:p><w:r><w:t>Note</w:t></w:r></w:p></w:footnotes>",
        ),
    ]);
    let corpus = read("a.docx", &docx);
    assert_eq!(
        segments(&corpus),
        ["Tides e-book", "Run ls", "Box", "潮", "Note"]
    );
    assert_eq!(elements(&corpus, "code"), ["ls"]);
    assert_eq!(values(&corpus, "p.style")[..2], ["Title", "-"]);
    assert_eq!(
        left_out("a.docx", &docx),
        "1 code block, 2 deletions or other readings, 2 parts beside the text"
    );
}

#[test]
fn a_book_is_its_spine_in_order() {
    let package = "<package><metadata><dc:title>Tides</dc:title></metadata><manifest>
        <item id='a' href='../text/a%20b.xhtml'/><item id='z' href='z.xhtml'/>
        <item id='toc' href='toc.xhtml' properties='nav'/></manifest>
        <spine><itemref idref='toc'/><itemref idref='z'/><itemref idref='a'/></spine></package>";
    let mut members = vec![
        (
            "META-INF/container.xml",
            "<container><rootfile full-path='o/p.opf'/></container>",
        ),
        ("o/p.opf", package),
        (
            "text/a b.xhtml",
            "<html><head><title/></head><body><p>Flow</p></body></html>",
        ),
        (
            "o/z.xhtml",
            "<html><head><title>z.xhtml</title></head><p>Ebb&nbsp;tide</p></html>",
        ),
    ];
    let corpus = read("a.epub", zip(&members));
    assert_eq!(segments(&corpus), ["Ebb tide", "Flow"]);
    assert_eq!(values(&corpus, "title"), ["Tides", "Tides"]);
    members.push((
        "META-INF/encryption.xml",
        "<e><CipherReference URI='o/z.xhtml'/></e>",
    ));
    assert!(refusal("a.epub", zip(&members)).contains("encrypted"));
}

#[test]
fn an_archive_that_is_too_large_damaged_or_of_another_kind_is_refused() {
    let mut docx = zip(&[("word/document.xml", WORD)]);
    assert!(refusal("a.docx", &docx[..docx.len() / 2]).contains("damaged"));
    assert!(refusal("a.docx", "%PDF-1.4").contains("pdftotext"));
    assert!(refusal("a.epub", &docx).contains("not an EPUB book"));
    // The unpacked size in the central directory.
    let entry = docx.windows(4).position(|it| it == b"PK\x01\x02").unwrap();
    docx[entry + 24..entry + 28].copy_from_slice(&(1_u32 << 30).to_le_bytes());
    assert!(refusal("a.docx", &docx).contains("too many unpacked bytes"));
}

#[test]
fn zstandard_is_unpacked_frame_after_frame() {
    let frame = |text: &str| zstd::encode_all(text.as_bytes(), 3).unwrap();
    let packed = [
        frame("{\"text\": \"ebb\"}\n"),
        frame("{\"text\": \"flow\"}\n"),
    ]
    .concat();
    assert_eq!(segments(&read("a.jsonl.ZST", &packed)), ["ebb", "flow"]);
    assert!(refusal("a.jsonl.zst", &packed[..packed.len() - 3]).starts_with("a.jsonl.zst: "));
}
