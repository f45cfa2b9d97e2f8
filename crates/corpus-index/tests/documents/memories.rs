//! TMX, XLIFF and PO.

use crate::*;

fn tmx(units: &str) -> String {
    format!("<tmx version='1.4'><header srclang='en'/><body>\n{units}</body></tmx>")
}

fn unit(english: &str, german: &str) -> String {
    format!(
        "<tu><tuv lang='en'><seg>{english}</seg></tuv><tuv lang='de'><seg>{german}</seg></tuv></tu>\n"
    )
}

fn pairs(name: &str, text: &str) -> Vec<String> {
    rows(bitext(&reader_of("en,de"), name, text))
}

#[test]
fn only_codes_that_stand_for_a_break_part_words() {
    for (code, expected) in [
        ("<ph type='x-tab'/>", "up on=x"),
        ("<ph>&lt;BR /&gt;</ph>", "up on=x"),
        ("<ph>{\\line }</ph>", "up on=x"),
        ("<ept>&lt;/li&gt;</ept>", "up on=x"),
        ("<ut>\\n</ut>", "up on=x"),
        ("<bpt type='bold'>&lt;b&gt;</bpt>", "upon=x"),
        ("<it>&lt;brand&gt;</it>", "upon=x"),
        ("<ph>{\\b </ph>", "upon=x"),
    ] {
        assert_eq!(
            pairs("a.tmx", &tmx(&unit(&format!("up{code}on"), "x"))),
            [expected],
            "{code}"
        );
    }
}

#[test]
fn no_text_of_a_memory_is_dropped_in_silence() {
    let with_note = unit(
        "sea<ph>{<sub>salty</sub>}</ph>",
        "Meer<ph>{<sub>salzig</sub>}</ph>",
    );
    assert_eq!(
        pairs("a.tmx", &tmx(&with_note)),
        ["sea=Meer", "salty=salzig"]
    );
    let loose = "<tu><tuv lang='en'>sea</tuv><tuv lang='de'><seg>Meer</seg></tuv>\
        <tuv lang='de-AT'><seg>See</seg></tuv></tu>";
    assert_eq!(pairs("a.tmx", &tmx(loose)), ["sea=Meer", "sea=See"]);
    let stray = bitext(&reader_of("en,de"), "a.tmx", tmx("<tu>sea</tu>"));
    assert_eq!(
        stray.unwrap_err().to_string(),
        "a.tmx:2: text outside a `<seg>`"
    );
}

#[test]
fn properties_are_attributes_and_are_written_back() {
    let described = "<tu tuid='7'><note>a &amp; b</note><prop type='x-area'>law</prop>";
    let memory = tmx(&(unit("court", "Gericht").replace("<tu>", described) + &unit("sea", "Meer")));
    let mut written = Vec::new();
    let read = bitext(&reader_of("en,de"), "a.tmx", memory).unwrap();
    read.write_tmx(&mut written).unwrap();
    let again = bitext(&reader_of("de,en"), "b.tmx", written).unwrap();
    assert_eq!(
        rows(again.with_attribute("x-area", ["law"])),
        ["Gericht=court"]
    );
    let found = ["tuid", "note", "file"].map(|name| values(again.target().corpus(), name));
    assert_eq!(found, [["7", "-"], ["a & b", "-"], ["a.tmx", "a.tmx"]]);
}

#[test]
fn a_malformed_unit_is_a_bad_record() {
    let memory = tmx(&[
        unit("a", "b"),
        unit("R&D", "x"),
        unit("<b>", "x"),
        unit("c", "d"),
    ]
    .concat());
    assert!(bitext(&reader_of("en,de"), "a.tmx", &memory).is_err());
    let reader = reader_of("en,de").lenient(true);
    assert_eq!(rows(bitext(&reader, "a.tmx", &memory)), ["a=b", "c=d"]);
    let lines: Vec<_> = reader
        .skipped()
        .list()
        .iter()
        .map(|skip| skip.line)
        .collect();
    assert_eq!(lines, [Some(3), Some(4)]);
}

const PO: &str = r#"# Title
#, fuzzy
msgid ""
msgstr ""
"Language: de_DE\n"

#: sea.c:4
msgctxt "map"
msgid "The \"deep\"\n"
  "sea"
msgstr "Das\tM\303\244r"
msgid "%d wave"
msgid_plural "%d waves"
msgstr[0] "%d Welle"
msgstr[1] "%d Wellen"

#, c-format, fuzzy
#| msgid "tile"
msgid "tide"
msgstr "Kachel"

#~ msgid "old"
#~ msgstr "alt"

msgid "shore"
msgstr ""
"#;

#[test]
fn a_catalogue_gives_its_finished_translations() {
    let reader = reader_of("de,en");
    let found = bitext(&reader, "a.po", PO).unwrap();
    assert_eq!(
        values(found.source().corpus(), "context"),
        ["map", "-", "-"]
    );
    let expected = [
        "Das Mär=The \"deep\" sea",
        "%d Welle=%d wave",
        "%d Wellen=%d waves",
    ];
    assert_eq!(rows(Ok(found)), expected);
    assert_eq!(
        reader.skipped().to_string(),
        "2 fuzzy or unused entries, 1 untranslated entry"
    );
    assert!(bitext(&reader_of("en,fr"), "a.po", PO).is_err());
}

#[test]
fn a_catalogue_has_its_charset_and_its_faults_their_lines() {
    let latin = b"msgid \"\"\nmsgstr \"Content-Type: text/plain; charset=ISO-8859-1\\n\"\n\
        msgid \"a\"\nmsgstr \"\xe4\"";
    assert_eq!(rows(bitext(&reader_of("en,de"), "a.po", latin)), ["a=ä"]);
    let broken = "msgid \"a\"\nmsgstr \"open\n\nmsgid \"b\"\n\nmsgid \"c\"\nmsgstr \"d\"";
    assert_eq!(
        bitext(&reader_of("en,de"), "a.po", broken)
            .unwrap_err()
            .place()
            .line,
        Some(2)
    );
    let reader = reader_of("en,de").lenient(true);
    assert_eq!(rows(bitext(&reader, "a.po", broken)), ["c=d"]);
    assert_eq!(reader.skipped().to_string(), "2 bad records");
}

#[test]
fn a_bitext_as_a_corpus_is_the_side_that_is_named() {
    let side = |language: &str| read_by(&Reader::new().language(language.parse()?), "a.po", PO);
    assert_eq!(
        segments(&side("de").unwrap()),
        ["Das Mär", "%d Welle", "%d Wellen"]
    );
    assert_eq!(segments(&side("en").unwrap()).last().unwrap(), "shore");
    assert!(side("fr").is_err());
    assert!(refusal("a.po", PO).ends_with("en or de-DE"));
}

#[test]
fn xliff_1_gives_its_segments() {
    let xliff = "<xliff version='1.2'><file source-language='en-US' target-language='de'><body><group>
        <trans-unit id='1'><source>Go. Now.</source>
          <seg-source><mrk mtype='seg' mid='1'>Go.</mrk> <mrk mtype='seg' mid='2'>Now.</mrk></seg-source>
          <target><mrk mtype='seg' mid='1'>Geh.</mrk> <mrk mtype='seg' mid='2'>Jetzt.</mrk></target></trans-unit>
        <trans-unit id='2'><source>a<x ctype='lb'/>b<bx/>c</source><target>d</target></trans-unit>
        <trans-unit id='3'><source>copy</source><target state='new'>copy</target></trans-unit>
        </group><group translate='no'><trans-unit><source>x</source><target>x</target></trans-unit></group>
        </body></file></xliff>";
    assert_eq!(pairs("a.xlf", xliff), ["Go.=Geh.", "Now.=Jetzt.", "a bc=d"]);
}

#[test]
fn xliff_2_gives_its_segments() {
    let xliff = "<xliff version='2.0' srcLang='de' trgLang='en'><file><unit id='u'>
        <mtc:matches><mtc:match><source>nein</source><target>no</target></mtc:match></mtc:matches>
        <originalData><data id='d'>&lt;br/></data></originalData>
        <segment><source><pc>Me</pc>er</source><target>the<ph dataRef='d'/>sea</target></segment>
        <ignorable><source> </source></ignorable>
        <segment state='final'><source>a<cp hex='0009'/>b</source><target>c<sm/>d</target></segment>
        </unit></file></xliff>";
    assert_eq!(pairs("a.xliff", xliff), ["the sea=Meer", "cd=a b"]);
}
