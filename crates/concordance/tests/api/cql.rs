//! Each form of the query language on a small treebank, and the same through the builder.

use lexometry_concordance::{
    Comparison, Concordance, Condition, Element, ErrorKind, Key, Operand, Query, Result, Strategy,
};
use lexometry_corpus_index::{Corpus, Format, Reader, Source};

const TREEBANK: &str = r#"<!-- #vrt positional-attributes: word lemma pos feats head deprel -->
<text genre="news" date="2019-05-04">
<s>
<name type="person">
Ada Ada PROPN _ 3 nsubj
King King PROPN _ 1 flat
</name>
made make VERB Mood=Ind|Tense=Past 0 root
good good ADJ _ 6 amod
strong strong ADJ _ 6 amod
tea tea NOUN _ 3 obj
</s>
<s>
Day day NOUN _ 5 obl
by by ADP _ 3 case
day day NOUN _ 1 nmod
<pb n="2"/>
<name type="place">
Bern Bern PROPN _ 5 nsubj
</name>
grew grow VERB Tense=Past 0 root
</s>
</text>
<text genre="mail" date="2021-01-30">
<s>
Make make VERB Mood=Imp 0 root
points point NOUN _ 1 obj
</s>
</text>
"#;

fn treebank() -> Corpus {
    let tabbed = |line: &str| {
        if line.starts_with('<') {
            line.into()
        } else {
            line.replace(' ', "\t")
        }
    };
    let text = TREEBANK
        .lines()
        .map(tabbed)
        .collect::<Vec<String>>()
        .join("\n");
    Reader::new()
        .format(Format::Vrt)
        .read([Source::reader("in", text.as_bytes())])
        .unwrap()
}

fn find(query: &str) -> Result<Concordance> {
    Query::cql(query)?.find(treebank())
}

/// The hits, each with what its labels mark.
fn shown(hits: &Concordance) -> String {
    let lines = hits.lines().map(|line| {
        let captures = line
            .captures()
            .filter_map(|(label, text)| Some(format!(" {label}={}", text?)));
        line.keyword() + &captures.collect::<String>()
    });
    lines.collect::<Vec<_>>().join(" / ")
}

fn assert_finds(cases: &[(&str, &str)]) {
    for (query, expected) in cases {
        assert_eq!(shown(&find(query).unwrap()), *expected, "{query}");
    }
}

#[test]
fn elements_in_the_spellings_of_all_three_dialects() {
    assert_finds(&[
        ("<s> []", "Ada / Day / Make"),
        (
            "<name> []+ </name> [pos='VERB']",
            "Ada King made / Bern grew",
        ),
        ("<name_type='place'> []", "Bern"),
        ("<name_type!='place'> []+ </name_type>", "Ada King"),
        ("<name type='p.*' & type!='place'/>", "Ada King"),
        ("'day' [name]", "day Bern"),
        ("[] <name>", "day"),
        ("[] <s>", ""),
        ("[] <pb/> []", "day Bern"),
        ("[lemma='make' & _.text_genre='mail']", "Make"),
        ("[lemma='make'] :: int(match.text_date) < 2020", "made"),
        ("[lemma='make'] within <text date>='2021-01'/>", "Make"),
        ("[pos='PROPN'] !within <name type='person'/>", "Bern"),
        ("[lbound(name)] [rbound(name)]", "Ada King"),
        ("<s/> containing 'Make'", "Make points"),
        (
            "<s/> containing [pos='VERB'] !containing name",
            "Make points",
        ),
        ("[pos='VERB'] within s containing 'tea'", "made"),
        ("'King' expand to name", "Ada King"),
        ("'made' expand left to s", "Ada King made"),
        ("(meet [pos='NOUN'] 'by' -1 -1)", "day"),
        ("MU(meet [pos='VERB'] 'Bern' s)", "grew"),
        ("([pos='ADJ']+ containing 'good') 'tea'", "good strong tea"),
    ]);
}

#[test]
fn an_element_may_be_longer_than_a_segment() {
    let news = "Ada King made good strong tea Day by day Bern grew";
    assert_finds(&[
        ("<text/> containing 'tea' containing 'Bern'", news),
        ("[pos='PROPN'] expand to text", news),
        ("<text_genre='news'> []* </text_genre>", news),
        ("'tea' [] within text", ""),
    ]);
}

#[test]
fn labels_constraints_and_strategies() {
    assert_finds(&[
        (
            "a:[] 'by' b:[] :: a.lemma = b.lemma",
            "Day by day a=Day b=day",
        ),
        ("1:[] 'by' 2:[] & 1.word = 2.word", ""),
        ("a:[] 'by' [word = a.word %c]", "Day by day a=Day"),
        (
            "[lemma='make'] x:[pos='ADJ']* @[pos='NOUN']",
            "made good strong tea x=good strong target=tea / Make points target=points",
        ),
        (
            "a:[pos='PROPN'] []* b:[pos='NOUN'] :: distance(b, a) > 4",
            "Ada King made good strong tea a=Ada b=tea",
        ),
        (
            "a:[pos='NOUN'] :: f(a.lemma) > 1 & strlen(a.word) = 3",
            "Day a=Day / day a=day",
        ),
        (
            "(a:[] [] b:[] :: a.lemma = b.lemma) 'Bern'",
            "Day by day Bern a=Day b=day",
        ),
        (
            "<s/> containing x:[pos='NOUN'] :: x.lemma = 'point'",
            "Make points x=points",
        ),
        ("(?longest) [pos='ADJ']+", "good strong"),
        ("(?shortest) [pos='ADJ']* 'tea'", "tea"),
        (
            "(?traditional) [pos='ADJ']+ 'tea'",
            "good strong tea / strong tea",
        ),
        ("[pos='ADJ']+ [: pos!='ADJ' :]", "good strong"),
        ("[pos='NOUN'] cut 2", "tea / Day"),
        ("[feats contains 'Tense=Past']", "made / grew"),
        ("[feats matches 'Mood=.{3}']", "Make"),
        ("[word=='.' | word=l'tea']", "tea"),
    ]);
}

#[test]
fn dependencies_give_the_head_once() {
    assert_finds(&[
        ("_ -amod-> x:_", "tea x=good"),
        ("(?each) _ -amod-> x:_", "tea x=good / tea x=strong"),
        ("_ -amod-> x:_ ; -amod-> y:'good'", "tea x=strong y=good"),
        ("_ -amod-> _ ; -amod-> _ ; -amod-> _", ""),
        ("[pos='VERB'] -obj-> _ ; !-nsubj-> _", "Make"),
        ("_ -obj-> x:_ -amod-> 'strong'", "made x=tea"),
        ("_ -.*subj|obl-> [lemma='day']", "grew"),
        ("a:_ --> [lemma = a.lemma]", "Day a=Day"),
        ("^--> [lemma='make'] within <text genre='news'/>", "made"),
        ("'made' []* (_ -amod-> x:_)", "made good strong tea x=good"),
    ]);
}

#[test]
fn hits_are_sorted_grouped_and_focused_by_their_labels() -> Result<()> {
    let hits = find("[lemma='make'] -obj-> 1:_")?;
    let rows = hits.frequencies([hits.key("1:lemma")?])?;
    assert_eq!(
        rows.iter().map(|row| &*row.values[0]).collect::<Vec<_>>(),
        ["point", "tea"]
    );
    assert_eq!(hits.key("+1")?, Key::Offset(1));
    let sorted = hits.sort_by([Key::Label("1".into())])?;
    assert_eq!(shown(&sorted), "Make 1=points / made 1=tea");
    assert_eq!(shown(&sorted.focus("1")?), "points 1=points / tea 1=tea");
    let optional = find("x:[pos='ADJ']? [pos='NOUN']")?;
    assert_eq!(optional.frequencies(["x".parse()?])?[0].values, [""]);
    assert_eq!(optional.focus("x")?.len(), 1);
    Ok(())
}

#[test]
fn the_builder_says_what_the_syntax_says() -> Result<()> {
    let (any, tag) = (
        || Query::token(Condition::any()),
        |tag| Query::token(Condition::is("pos", tag)),
    );
    let lemma = |label| Operand::value_at(label, "lemma");
    let places = || Element::new("name").with(Condition::is("type", "place"));
    let cases = [
        (
            "<s> [] [] </s>",
            Query::start_of("s")
                .then(any())
                .then(any())
                .then(Query::end_of("s")),
        ),
        (
            "[] within <name type='place'/>",
            any().within(Query::element(places())),
        ),
        (
            "<s/> !containing [name]",
            Query::element("s").not_containing(Query::token(Condition::has("name"))),
        ),
        ("[pos='ADJ'] expand to s", tag("ADJ").expand_to("s")),
        (
            "(?longest) [pos='ADJ']+ cut 1",
            tag("ADJ").repeat(1..).strategy(Strategy::Longest).first(1),
        ),
        (
            "a:[] [] b:[] :: a.lemma = b.lemma",
            any()
                .label("a")
                .then(any())
                .then(any().label("b"))
                .such_that(Condition::compare(
                    lemma("a"),
                    Comparison::Equal,
                    lemma("b"),
                )),
        ),
        (
            "^--> _ -obj-> x:_ ; !-nsubj-> _",
            any()
                .with_child("obj", any().label("x"))?
                .without_child("nsubj", any())?
                .root(),
        ),
        (
            "_ -obj-> 'tea'",
            any().with_child("obj", Query::parse("TEA")?)?,
        ),
    ];
    for (text, built) in cases {
        let found = shown(&built.find(treebank())?);
        assert!(
            !found.is_empty() && found == shown(&find(text)?),
            "{text}: {found}"
        );
    }
    Ok(())
}

#[test]
fn errors_point_at_their_place_and_give_the_right_form() {
    for (query, place, message) in [
        (r#"[word="a" "b"]"#, 10, "expected `]`"),
        (r#""a" "b(c""#, 6, "unclosed group"),
        (r#""a" :: b.lemma = "x""#, 7, r#"as in b:[pos="NOUN"]"#),
        (r#"[]*? "a""#, 3, r#"("a"+)?"#),
        (r#""a"%x"#, 4, "flag"),
        (r#""a"{3,2}"#, 7, "cannot be at most"),
        ("the cat", 0, r#"write "the""#),
        (r#"lemma="cat""#, 0, "in brackets"),
        (r#"[pos="A" and word="b"]"#, 9, "write `&`"),
        (r#"[pos="A"] & [word="b"]"#, 12, "share its brackets"),
        ("“cat”", 0, "plain quotation marks"),
        ("_ -obj _", 2, "A -obj-> B"),
        ("_ -> _", 2, "A --> B"),
        ("_ <-obj- _", 2, "head first"),
        (r#""a" expand s"#, 11, "expand to s"),
        ("(?greedy) []", 2, "longest"),
    ] {
        let error = Query::cql(query).unwrap_err();
        assert!(
            error.place().offset == Some(place) && error.to_string().contains(message),
            "{error}"
        );
    }
    for (query, message) in [
        ("[tag='X']", "the choices are word, lemma, pos"),
        ("[pos=NOUN]", r#"as in "NOUN""#),
        ("<nome> []", "unknown element `nome`"),
        ("<name kind='x'/>", "name.type"),
        ("<s>", "<s/>"),
        ("a:[] :: pos='X'", "match.pos"),
        ("'a' 'b' -obj-> _", "one token"),
        ("a:[] containing b:[] :: a.pos = b.pos", "another pattern"),
    ] {
        let error = find(query).unwrap_err();
        assert!(
            error.kind() == ErrorKind::Parameter && error.to_string().contains(message),
            "{error}"
        );
    }
    let untagged = Query::cql("_ --> _")
        .unwrap()
        .find(Corpus::from_segments(["a"]).unwrap());
    assert!(
        untagged
            .unwrap_err()
            .to_string()
            .contains("no dependencies")
    );
}

#[test]
fn a_bar_inside_a_plain_word_means_either() {
    let corpus = Corpus::from_segments(["a Fox and an owl | old owls", "an e-mail"]).unwrap();
    for (query, expected) in [
        ("fox|owl", "Fox / owl"),
        ("a|an fox|ow*|e-mail", "a Fox / an owl / an e-mail"),
        ("owl | old", "owl | old"),
        ("fox\\|owl", ""),
    ] {
        assert_eq!(
            shown(&Query::parse(query).unwrap().find(&corpus).unwrap()),
            expected
        );
    }
}

#[test]
fn a_hint_names_a_tag_or_relation_that_the_corpus_lacks() -> Result<()> {
    let corpus = Corpus::from_segments(["owls hoot"])?
        .with_layer("pos", ["NOUN", "VERB"])?
        .with_layer("head", ["2", "0"])?
        .with_layer("deprel", ["nsubj", "root"])?;
    let hint = |query| Query::cql(query).unwrap().hint(&corpus);
    assert_eq!(
        hint(r#"[pos="VERB"] -subj-> _"#).unwrap(),
        "unknown relation `subj`; the choices are nsubj, root"
    );
    let of_tag = hint(r#""owls" [word="hoot" & upos="verb"]"#).unwrap();
    assert!(of_tag.starts_with("unknown tag `verb`"), "{of_tag}");
    for sound in [
        "_ -.*subj-> _",
        r#"[pos="verb"%c]"#,
        r#"[pos!="ADJ"] "larks""#,
    ] {
        assert_eq!(hint(sound), None, "{sound}");
    }
    Ok(())
}
