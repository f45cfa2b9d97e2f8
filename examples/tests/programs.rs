//! The programs, run as their users run them. `cargo test --workspace` builds them first.

mod common;

use std::{
    fs,
    path::Path,
    process::{Command, Output, Stdio},
};

use common::program;

const MANUAL: &str =
    "The dialog box opens.\nClose the dialog box now.\nThe menu bar opens.\nClose the menu bar.\n";
const CHINESE: &str = "打开对话框。\n关闭对话框。\n打开菜单。\n关闭菜单。\n";
const PAIRS: &str = "red house\tmaison rouge\nred book\tlivre rouge\nthe red house\tla maison rouge\nthe book\tle livre\n";
const LINKS: &str = "source\ttarget\tfrequency\nfolder\tdossier\t9\ndirectory\tdossier\t4\n";
const TREEBANK: &str =
    "1\tto\tto\tPART\t_\t_\t0\troot\t_\t_\n2\tgo\tgo\tVERB\t_\t_\t1\tdep\t_\t_\n";

/// A command in which `INPUT` is the file under test, that file's name and good content, and how
/// the output begins.
const PROGRAMS: &[(&str, &str, &str, &str)] = &[
    ("tour INPUT", "a.txt", MANUAL, "# Your corpus"),
    (
        "index INPUT -o out.lxm",
        "a.txt",
        MANUAL,
        "documents   1\nsegments    1\ntokens      21",
    ),
    (
        "kwic box INPUT --from lines --sort right --format tsv",
        "a.txt",
        MANUAL,
        "document\tleft\tmatch\tright\na.txt\tClose the dialog\tbox\tnow.",
    ),
    (
        "ngrams INPUT --min-len 3 --format tsv",
        "a.txt",
        MANUAL,
        "ngram\tfrequency\tdocuments\tscore\nthe dialog box\t2\t1",
    ),
    (
        "collocates box INPUT --window 1 --format tsv",
        "a.txt",
        MANUAL,
        "collocate\tfrequency\tscore\ndialog\t2",
    ),
    (
        "keywords INPUT --reference chinese.txt --format tsv",
        "a.txt",
        MANUAL,
        "word\tfrequency\tscore\treference\nthe\t4",
    ),
    (
        "terms INPUT --format tsv",
        "a.txt",
        MANUAL,
        "term\tfrequency\tscore\tvariants\n",
    ),
    (
        "convert INPUT --to tokens",
        "a.txt",
        MANUAL,
        "The dialog box opens .\nClose the dialog box now .\n",
    ),
    ("segment INPUT", "a.txt", CHINESE, "打开"),
    (
        "align_sentences INPUT chinese.txt --from lines --beads",
        "a.txt",
        MANUAL,
        "0\t0\n1\t1",
    ),
    ("align_words INPUT", "a.tsv", PAIRS, "0-"),
    (
        "phrases INPUT --format tsv",
        "a.tsv",
        PAIRS,
        "source\ttarget\tfrequency\tscore",
    ),
    (
        "lexicon INPUT --langs en,fr --format tsv",
        "a.tsv",
        PAIRS,
        "source\ttarget\tfrequency\tscore",
    ),
    (
        "thesaurus --links INPUT --format tsv",
        "a.tsv",
        LINKS,
        "cluster\tsource\ttarget\tfrequency\n",
    ),
    (
        "thesaurus --links INPUT --skos out.ttl --dot out.dot",
        "a.tsv",
        LINKS,
        "cluster",
    ),
    (
        "align_sentences INPUT chinese.txt --from lines --tmx out.tmx",
        "a.txt",
        MANUAL,
        "source",
    ),
    (
        "word_classes INPUT --classes 2 --format tsv",
        "a.txt",
        MANUAL,
        "word\tclass\tfrequency",
    ),
    (
        "tag --train treebank.conllu INPUT",
        "a.conllu",
        TREEBANK,
        "1\tto\tto\tPART",
    ),
    (
        "select_rules --rules rules.txt --train INPUT --format tsv",
        "a.conllu",
        TREEBANK,
        "rank\trule\tgain\tscore",
    ),
];

fn run(folder: &Path, command: &str, stdout: Stdio) -> Output {
    for (name, text) in [
        ("chinese.txt", CHINESE),
        ("treebank.conllu", TREEBANK),
        ("rules.txt", "\"to\" [pos=\"VERB\"]->PART\n"),
    ] {
        fs::write(folder.join(name), text).unwrap();
    }
    let (name, arguments) = command.split_once(' ').unwrap_or((command, ""));
    Command::new(program(name))
        .args(arguments.split_whitespace())
        .current_dir(folder)
        .stdout(stdout)
        .output()
        .unwrap()
}

/// Runs each program on a file with `content`, or without the file, and hands over the program's
/// row and output.
fn run_all(
    content: impl Fn(&str) -> Option<Vec<u8>>,
    stdout: fn() -> Stdio,
    check: impl Fn(&str, &str, &Output) -> bool,
) {
    for &(command, file, good, expected) in PROGRAMS {
        let folder = tempfile::tempdir().unwrap();
        content(good)
            .into_iter()
            .for_each(|bytes| fs::write(folder.path().join(file), bytes).unwrap());
        let output = run(folder.path(), &command.replace("INPUT", file), stdout());
        assert!(check(file, expected, &output), "{command}: {output:?}");
    }
}

fn fails_naming(file: &str, output: &Output) -> bool {
    let message = String::from_utf8_lossy(&output.stderr);
    output.status.code() == Some(1)
        && message.starts_with("error: ")
        && message.contains(file)
        && message.lines().count() == 1
}

#[test]
fn good_input_gives_the_same_rows_however_it_was_saved() {
    let windows = |text: &str| {
        format!("\u{feff}{}", text.replace('\n', "\r\n"))
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect()
    };
    for save in [|text: &str| text.as_bytes().to_vec(), windows] {
        run_all(
            |good| Some(save(good)),
            Stdio::piped,
            |_, expected, output| {
                output.status.success() && output.stdout.starts_with(expected.as_bytes())
            },
        );
    }
}

#[test]
fn a_missing_or_binary_file_is_one_message_that_names_it() {
    for content in [None, Some(b"\x7fELF\x02\0\0\xff\xfe".to_vec())] {
        run_all(
            |_| content.clone(),
            Stdio::piped,
            |file, _, output| fails_naming(file, output),
        );
    }
}

#[test]
fn empty_input_is_an_empty_result_or_one_message() {
    run_all(
        |_| Some(Vec::new()),
        Stdio::piped,
        |_, _, output| output.status.success() || fails_naming("", output),
    );
}

#[test]
fn a_closed_pipe_ends_a_program_quietly() {
    let closed = || std::io::pipe().unwrap().1.into();
    run_all(
        |good| Some(good.into()),
        closed,
        |_, _, output| {
            output.status.success() && !output.stderr.windows(5).any(|it| it == b"error")
        },
    );
}

#[test]
fn users_text_stays_text_in_a_spreadsheet_and_in_the_report() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(
        folder.path().join("a.txt"),
        "=cmd() dialog box <script>alert(1)</script>\n\nthe dialog box </table>",
    )
    .unwrap();
    let csv = run(
        folder.path(),
        "kwic dialog a.txt --format csv",
        Stdio::piped(),
    )
    .stdout;
    assert!(
        String::from_utf8(csv)
            .unwrap()
            .contains("a.txt,'=cmd(),dialog")
    );
    assert!(
        run(folder.path(), "tour a.txt --html a.html", Stdio::piped())
            .status
            .success()
    );
    let page = fs::read_to_string(folder.path().join("a.html")).unwrap();
    assert!(page.contains("&lt;script&gt;alert") && !page.contains("<script"));
}

#[test]
fn the_tour_shows_the_sample() {
    let page =
        String::from_utf8(run(tempfile::tempdir().unwrap().path(), "tour", Stdio::piped()).stdout)
            .unwrap();
    assert!(
        [
            "Concordance of “dialog box”",
            "For more information on …, refer to …",
            "ダイアログボックス",
            "Term base"
        ]
        .iter()
        .all(|part| page.contains(part))
    );
    assert!(
        !page.contains("Word classes"),
        "the sample is too small for them"
    );
}
