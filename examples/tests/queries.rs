//! The programs that work on labels, relations and attributes.

mod common;

use std::{fs, process::Command};

const TREEBANK: &str = "\
1 Make make VERB _ _ 0 root _ _\n2 good good ADJ _ _ 3 amod _ _\n3 teas tea NOUN _ _ 1 obj _ _\n\n\
1 made make VERB _ _ 0 root _ _\n2 points point NOUN _ _ 1 obj _ _\n\n\
1 make make VERB _ _ 0 root _ _\n2 good good ADJ _ _ 3 amod _ _\n3 tea tea NOUN _ _ 1 obj _ _\n";
const SPEECHES: [(&str, &str); 4] = [
    ("999-a.txt", "\u{feff}café war\nwar war peace"),
    ("1990-b.txt", "war taxes taxes taxes"),
    ("1995-b.txt", "war peace peace"),
    ("2005-a.txt", "web web war"),
];

/// What a command prints and any page that it writes, or else what it says as it fails. A space
/// inside an argument is `·`.
fn run(command: &str) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.conllu"), TREEBANK.replace(' ', "\t")).unwrap();
    let odd = TREEBANK.replace("tea", "<b>").replace("good", "<script>");
    fs::write(folder.path().join("odd.conllu"), odd.replace(' ', "\t")).unwrap();
    fs::write(folder.path().join("long.txt"), "a ".repeat(50_000)).unwrap();
    fs::create_dir(folder.path().join("talks")).unwrap();
    for (name, text) in SPEECHES {
        fs::write(folder.path().join("talks").join(name), text).unwrap();
    }
    let mut words = command.split(' ').map(|word| word.replace('·', " "));
    let mut program = Command::new(common::program(&words.next().unwrap()));
    let output = program.args(words).current_dir(&folder).output().unwrap();
    let page = fs::read_to_string(folder.path().join("page.html")).unwrap_or_default();
    match output.status.success() {
        true => Ok(String::from_utf8(output.stdout).unwrap() + &page),
        false => Err(String::from_utf8(output.stderr).unwrap()),
    }
}

/// The first cells of the rows below the header.
fn first_column(command: &str) -> String {
    let rows = run(&format!("{command} --format tsv")).unwrap();
    let cells = rows
        .lines()
        .skip(1)
        .filter_map(|row| row.split('\t').next());
    cells.collect::<Vec<_>>().join(" ")
}

#[test]
fn labels_are_columns_keys_and_centres() {
    let made = "[lemma='make']·-obj->·x:_ a.conllu --cql";
    assert_eq!(
        first_column(&format!("kwic {made} --group-by x:lemma")),
        "tea point"
    );
    let lines = run(&format!("kwic {made} --sort x --format jsonl")).unwrap();
    assert!(
        lines.lines().next().unwrap().ends_with(r#""x":"points"}"#),
        "{lines}"
    );
    assert_eq!(
        first_column(&format!("collocates {made} --around x --left 1 --right 0")),
        "good"
    );
    assert!(
        run(&format!("kwic {made} --sort y"))
            .unwrap_err()
            .contains("x, left")
    );
    assert_eq!(
        run(&format!("kwic {made} --first 2 --count")).unwrap(),
        "2\n"
    );
}

#[test]
fn json_lines_lead_back_to_the_file() {
    let hit = run("kwic peace talks --include 999* --format jsonl").unwrap();
    assert!(
        hit.contains(r#"999-a.txt","line":2,"start":17,"end":22}"#),
        "{hit}"
    );
}

#[test]
fn a_table_by_attribute_is_sorted_as_asked() {
    let by_year = "kwic war talks --path-attributes {year}-{who}.txt --by-attribute year";
    assert_eq!(
        first_column(&format!("{by_year} --sort year")),
        "999 1990 1995 2005"
    );
    assert_eq!(
        first_column(&format!("{by_year} --sort per_million --where year>=1000")),
        "1995 2005 1990"
    );
    assert!(
        run(&format!("{by_year} --sort right"))
            .unwrap_err()
            .contains("frequency")
    );
    assert!(run("kwic war talks --group-by 1 --sort right").is_err());
}

#[test]
fn keywords_of_one_part_against_another() {
    let of_b = "keywords talks --path-attributes {year}-{who} --where who=b";
    assert_eq!(
        first_column(&format!("{of_b} --against year=2005")),
        "taxes peace war"
    );
    assert_eq!(
        first_column(&format!("{of_b} --against rest --min-documents 2")),
        "war"
    );
    let table = run(&format!("{of_b} --against year<1000 --format tsv")).unwrap();
    assert!(table.ends_with("\t3\n"), "{table}");
}

#[test]
fn a_timeout_is_an_error() {
    let quadratic = "kwic x:[]·[]*·y:[]·::·x.word·!=·y.word long.txt --cql --timeout 0.2";
    assert!(run(quadratic).unwrap_err().contains("raise --timeout"));
}

#[test]
fn a_sketch_its_rows_lines_and_its_neighbours() {
    let table = run("sketch tea a.conllu --format tsv").unwrap();
    assert!(
        table.starts_with("relation\tcollocate\tfrequency\tscore\texample\namod\tgood\t2\t14\t"),
        "{table}"
    );
    assert_eq!(
        first_column("sketch tea a.conllu --from-tags"),
        "amod obj_of"
    );
    assert_eq!(
        first_column("sketch tea a.conllu --lines obj_of make"),
        "a.conllu a.conllu"
    );
    assert_eq!(
        first_column("sketch tea a.conllu --similar --min-frequency 1"),
        "point"
    );
    assert_eq!(
        first_column("sketch point a.conllu --versus tea"),
        "obj_of amod"
    );
    assert!(run("sketch war talks").unwrap_err().contains("--train"));
    assert!(run("sketch war talks --train a.conllu").is_ok());
}

#[test]
fn trends_of_words_and_of_a_query() {
    let by_year = "trends talks --path-attributes {year}-{who} --by year";
    assert_eq!(first_column(by_year), "war");
    assert_eq!(
        first_column(&format!("{by_year} --query peace")),
        "999 1990 1995 2005"
    );
    assert_eq!(
        run("kwic war talks --good-examples --count").unwrap(),
        "3\n"
    );
}

#[test]
fn pages_keep_text_as_text() {
    for command in [
        "sketch <b> odd.conllu --min-frequency 1",
        "sketch <b> odd.conllu --min-frequency 1 --versus <script>",
        "trends talks --path-attributes {year}-{who} --by year --query <b><script>",
    ] {
        let output = run(&format!("{command} --html page.html")).unwrap();
        let (_, page) = output.split_once("<!doctype html>").unwrap();
        assert!(page.contains("&lt;b&gt;") && !page.contains("<script>"));
    }
}
