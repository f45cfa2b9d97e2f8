//! XML and TEI.

use crate::*;

fn text_of(xml: &str) -> Vec<String> {
    segments(&read("a.xml", xml))
}

#[test]
fn an_element_in_running_text_is_inline_whatever_its_name() {
    for name in [
        "gadget", "label", "title", "item", "app", "choice", "text", "u",
    ] {
        let xml =
            format!("<log><entry>Press <{name}>Go</{name}> now</entry><entry>Wait</entry></log>");
        assert_eq!(text_of(&xml), ["Press Go now", "Wait"], "{name}");
    }
    assert_eq!(text_of("<a><x>one</x> <y>line</y></a>"), ["one line"]);
    assert_eq!(
        text_of("<a>\n<x>two</x>\n<y>lines</y></a>"),
        ["two", "lines"]
    );
    assert_eq!(
        text_of("<doc><title>Top</title>Body</doc>"),
        ["Top", "Body"]
    );
    let list =
        "<p>By <who><given>Ada</given><family>King</family></who>:<list><item>a</item></list></p>";
    assert_eq!(text_of(list), ["By Ada King:", "a"]);
}

#[test]
fn elements_describe_only_their_own_tokens() {
    let xml = "<u who='A'>We saw <name type='place'>New <hi>York</hi></name> today<note>Late</note>. \
        Run <command>ls</command><screen>$ ls</screen></u>";
    let corpus = read("a.xml", xml);
    assert_eq!(segments(&corpus), ["We saw New York today. Run ls", "Late"]);
    assert_eq!(
        corpus.view().subcorpus(["name.type=place"]).unwrap().len(),
        2
    );
    assert_eq!(values(&corpus, "who"), ["A", "A"]);
    assert_eq!(
        [elements(&corpus, "hi"), elements(&corpus, "code")],
        [["York"], ["ls"]]
    );
    assert_eq!(left_out("a.xml", xml), "1 code block");
}

#[test]
fn one_reading_is_taken() {
    let xml = "<TEI><standOff><p>no</p></standOff><p>t<choice>\n<corr>he</corr>\n<sic>eh</sic>\n</choice> \
        <app><rdg>first</rdg><rdg>second</rdg><note>no</note></app> \
        <app><rdg>no</rdg><rdgGrp><rdg>no</rdg><lem>best</lem></rdgGrp></app> \
        c<subst> <del>o</del> <add>a</add> </subst>t <del>no</del>sat<gap><desc>no</desc></gap>down \
        <ruby><rb>猫</rb><rt>ねこ</rt></ruby></p></TEI>";
    assert_eq!(text_of(xml), ["teh first best cat sat down 猫"]);
    assert_eq!(
        left_out("a.xml", xml),
        "7 deletions or other readings, 3 parts beside the text"
    );
}

#[test]
fn a_break_parts_words_unless_it_says_otherwise() {
    let xml =
        "<p>one<lb/>two<pb n='2'/>wa <fw>Page</fw>\n<cb break='no'/>\n<lb break='no'/> ter</p>";
    assert_eq!(text_of(xml), ["one two water", "Page"]);
}

#[test]
fn marked_words_are_tokens_with_layers() {
    let xml = "<p><s n='1'><name><w lemma='NY' pos='N'>New\n York</w></name>\n<w lemma='be' join='right'>is</w>\n\
        <w lemma='not'>n't</w>, <w>del<w lemma='de'/><w lemma='el'/></w></s> <s><w>Go</w><w>on</w><pc pos='P'>!</pc></s></p>";
    let corpus = read("a.xml", xml);
    assert_eq!(segments(&corpus), ["New York isn't, del Go on!"]);
    assert_eq!(layer(&corpus, "lemma"), "NY be not _ de+el _ _ _");
    assert_eq!(layer(&corpus, "pos"), "N _ _ _ _ _ _ P");
    assert_eq!(elements(&corpus, "name"), ["New York"]);
    assert_eq!(
        corpus.sentences().map(|it| it.len()).collect::<Vec<_>>(),
        [5, 3]
    );
}

#[test]
fn a_file_is_in_the_encoding_that_it_declares() {
    let latin = b"<?xml version='1.0' encoding = 'ISO-8859-1'?><p>caf\xe9</p>";
    let declared = "<?xml version='1.0' encoding='UTF-16'?><p>café</p>";
    let wide: Vec<_> = declared.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [latin, declared.as_bytes(), &wide] {
        assert_eq!(segments(&read("a.xml", bytes)), ["café"]);
    }
    assert!(refusal("a.xml", "<?xml encoding='runes'?><p/>").contains("unknown encoding"));
}

#[test]
fn its_own_entities_are_expanded_within_a_limit() {
    let xml = "<!DOCTYPE d SYSTEM 'd.dtd' [<!-- <!ENTITY a 'no'> --><!ENTITY a 'Caf&#233;'>\
        <!ENTITY b \"<hi>&a; Two</hi>\">]><d k='&a;'>At &b; &mdash; now</d>";
    let corpus = read("a.xml", xml);
    assert_eq!(segments(&corpus), ["At Café Two — now"]);
    assert_eq!(
        [elements(&corpus, "hi"), values(&corpus, "k")],
        [["Café Two"], ["Café"]]
    );

    let refused =
        |entities: &str| refusal("a.xml", format!("<!DOCTYPE d [{entities}]><d>&e0;</d>"));
    let tenfold = |n| format!("<!ENTITY e{n} '{}'>", format!("&e{};", n + 1).repeat(10));
    let laughs: String = (0..9).map(tenfold).collect();
    let long = "ha".repeat(500);
    assert!(refused(&format!("{laughs}<!ENTITY e9 '{long}'>")).contains("bytes from entities"));
    assert!(refused("<!ENTITY e0 '&e0;'>").contains("entities inside each other"));
    assert!(refused("<!ENTITY e0 SYSTEM 'other.txt'>").contains("never read"));
}

#[test]
fn nesting_is_read_up_to_its_limit() {
    let nested = |depth| format!("{}deep{}", "<a>".repeat(depth), "</a>".repeat(depth));
    assert_eq!(text_of(&nested(1000)), ["deep"]);
    assert!(refusal("a.xml", nested(1001)).contains("the limit is 1000"));
}
