//! HTML and Markdown.

use crate::*;

const PAGE: &str = "<!doctype html><html lang=en><title>Tides &amp; moons</title>
<style>b { x: 1 }</style><script>if (a < b) write('<p>no')</script>
<nav><a href=1>Home</a><a href=2>Maps</a></nav><!-- <p>no -->
<p class=lead>The <b>sp</b>ring tide<br>comes&nbsp;<a
 href=x>twice</a> a month<sup><a href=#n>1</a></sup>
<ul><li>Run <kbd>tide --now</kbd> daily<li><s>Never</s> <ruby>潮<rp>(<rt>しお<rp>)</ruby>だ</ul>
<pre>tide = 1</pre><noscript><p>Plain</p></noscript><template>no</template>
<table><tr><td>high<td>low</table><svg><text>no</text></svg>";

#[test]
fn a_page_is_the_text_that_a_browser_shows() {
    let corpus = read("a.HTML", PAGE);
    let expected = [
        "Tides & moons",
        "Home Maps",
        "The spring tide comes twice a month 1",
        "Run tide --now daily",
        "Never 潮だ",
        "Plain",
        "high",
        "low",
    ];
    assert_eq!(segments(&corpus), expected);
    assert_eq!(values(&corpus, "title")[7], "Tides & moons");
    assert_eq!(
        left_out("a.html", PAGE),
        "1 code block, 1 deletion or other reading, 1 part beside the text"
    );
    let lines = ["Home", "spring", "month", "daily", "low"].map(|word| line_of(&corpus, word));
    assert_eq!(lines, [3, 4, 5, 6, 8]);
}

#[test]
fn inline_elements_have_exactly_their_tokens() {
    let corpus = read("a.html", PAGE);
    assert_eq!(elements(&corpus, "code"), ["tide --now"]);
    assert_eq!(elements(&corpus, "b"), ["spring"]);
    assert_eq!(elements(&corpus, "s").len(), corpus.sentences().count());
    assert_eq!(
        corpus
            .view()
            .with_attribute("p.class", ["lead"])
            .unwrap()
            .len(),
        8
    );
}

#[test]
fn xhtml_may_close_any_element_in_its_own_tag() {
    let page = "<html><head><title/><script src='a'/></head><p>kept <![CDATA[a < b]]></p></html>";
    assert_eq!(segments(&read("a.xhtml", page)), ["kept a < b"]);
}

#[test]
fn a_page_is_in_the_encoding_that_it_declares() {
    let page = b"<!-- <meta charset=big5> --><META content='text/html; charset=ISO-8859-1'>caf\xe9";
    assert_eq!(segments(&read("a.htm", page)), ["café"]);
    let named = Reader::new().encoding("koi8-r".parse().unwrap());
    assert_eq!(segments(&read_by(&named, "a.htm", page).unwrap()), ["cafИ"]);
}

#[test]
fn nesting_is_read_up_to_its_limit() {
    assert_eq!(
        segments(&read("a.html", "<div>".repeat(990) + "deep")),
        ["deep"]
    );
    assert!(refusal("a.html", "<div>".repeat(100_000)).contains("the limit is 1000"));
    assert!(refusal("a.md", ">".repeat(100_000)).contains("the limit is 1000"));
}

#[test]
fn markdown_is_the_text_that_it_renders_to() {
    let text = "---\ntitle: \"Tides\"\n---\n# Tides {#top}\n\nSee *the* [chart][1] and `tide -n`[^a]\n\
        <span>today</span> &copy; ![photo](a.png).\n\n    indented = 1\n\n- [x] one\n- two\n\n\
        | a | b |\n|---|---|\n| high | low |\n\n~~~\nfenced\n~~~\n\n[1]: http://example.org\n\n\
        [^a]: A note.\n";
    let corpus = read("a.md", text);
    let expected = [
        "Tides",
        "See the chart and tide -n today © .",
        "one",
        "two",
        "a",
        "b",
        "high",
        "low",
        "A note.",
    ];
    assert_eq!(segments(&corpus), expected);
    assert_eq!(elements(&corpus, "code"), ["tide -n"]);
    assert_eq!(values(&corpus, "title")[0], "Tides");
    assert_eq!(
        ["See", "today", "two", "note"].map(|it| line_of(&corpus, it)),
        [6, 7, 12, 24]
    );
    assert_eq!(left_out("a.md", text), "2 code blocks");
    assert_eq!(
        segments(&read("a.md", "---\n\nNo fields\n\n---\n")),
        ["No fields"]
    );
}

#[test]
fn labels_of_menus_and_marks_of_notes_make_no_words() {
    let page = "<p><a href=n><b>Next</b>Chapter 2</a><p><span>Home</span><span>About</span>\
        <p><a><b>F</b>ox</a> <span>wa</span><span>ter</span> Java<b>Script</b>\
        <p>owl<a epub:type=noteref href=#n>1</a>, night.<a role=doc-backlink>↩</a>";
    let expected = [
        "Next Chapter 2",
        "Home About",
        "Fox water JavaScript",
        "owl, night.",
    ];
    assert_eq!(segments(&read("a.html", page)), expected);
}

#[test]
fn a_page_is_one_json_record() {
    let page = "<title>Owls</title><p class=a>One <a href=x>owl</a><p class=b>Two owls";
    let mut record = Vec::new();
    read("a.html", page).write_jsonl(&mut record).unwrap();
    assert_eq!(
        String::from_utf8(record).unwrap().trim(),
        r#"{"id":"a.html","file":"a.html","title":"Owls","text":"Owls\n\nOne owl\n\nTwo owls"}"#
    );
}
