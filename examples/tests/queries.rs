//! What `kwic`, `collocates` and `keywords` do with labels, attributes and limits.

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

/// What a command prints, or else what it says as it fails. A space inside an argument is `·`.
fn run(command: &str) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.conllu"), TREEBANK.replace(' ', "\t")).unwrap();
    fs::write(folder.path().join("long.txt"), "a ".repeat(50_000)).unwrap();
    fs::create_dir(folder.path().join("talks")).unwrap();
    for (name, text) in SPEECHES {
        fs::write(folder.path().join("talks").join(name), text).unwrap();
    }
    let mut words = command.split(' ').map(|word| word.replace('·', " "));
    let mut program = Command::new(common::program(&words.next().unwrap()));
    let output = program.args(words).current_dir(&folder).output().unwrap();
    match output.status.success() {
        true => Ok(String::from_utf8(output.stdout).unwrap()),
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
