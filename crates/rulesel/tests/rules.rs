//! The language of tagging rules.

use lexometry_base::Text;
use lexometry_corpus_index::Corpus;
use lexometry_rulesel::{ErrorKind, TagLexicon, TagRule, TagRules};

/// The positions that a rule tags.
fn tagged(rule: &str, segments: &[&str]) -> Vec<u32> {
    let corpus = Corpus::from_segments(segments).unwrap();
    let found = rule.parse::<TagRule>().unwrap().find(&corpus).unwrap();
    found.iter().map(|position| position.0).collect()
}

#[test]
fn optional_context_before_the_target_may_be_there_or_not() {
    let text = ["to go", "to just go", "to just now go", "go"];
    assert_eq!(tagged(r#""to" "just"? @"go" -> V"#, &text), [1, 4]);
    assert_eq!(tagged(r#""to" []{0,2} @"go" -> V"#, &text), [1, 4, 8]);
    assert_eq!(tagged(r#""to" "just|now"+ @"go" -> V"#, &text), [4, 8]);
    assert_eq!(tagged(r#""just"? @"go" -> V"#, &text), [1, 4, 8, 9]);
}

#[test]
fn targets_that_share_their_later_context_all_fire() {
    assert_eq!(
        tagged(r#"@"big" []* "dog" -> A"#, &["big big old dog", "big"]),
        [0, 1]
    );
}

#[test]
fn context_stays_in_its_segment() {
    assert_eq!(tagged(r#""to" @"go" -> V"#, &["to", "go to go"]), [3]);
}

#[test]
fn markers_and_arrows_inside_strings_are_characters() {
    assert_eq!(tagged(r#""at|x @(y)" @"home" N"#, &["at home"]), [1]);
    assert_eq!(tagged(r#"'at'@'home'->N"#, &["at home"]), [1]);
    let rule: TagRule = r#""->" SYM"#.parse().unwrap();
    assert_eq!(rule.to_string(), r#""->" -> SYM"#);
}

#[test]
fn faults_and_warnings_name_their_line() {
    let parse = |text| TagRules::parse(&Text::new("rules", text));
    for bad in ["# one\n\n'a'", "# one\n\n'a' -> X Y", "# one\n\n[pos= -> X"] {
        let error = parse(bad).unwrap_err();
        assert_eq!(
            (error.kind(), error.place().line),
            (ErrorKind::Syntax, Some(3))
        );
    }
    assert_eq!(
        parse("# none").unwrap_err().to_string(),
        "rules has no rules"
    );

    let treebank = Corpus::from_segments(["a"])
        .unwrap()
        .with_layer("pos", ["X"])
        .unwrap();
    let lexicon = TagLexicon::train(&treebank).unwrap();
    let rules = parse("'a' X\n[lemma='a'] Y").unwrap();
    let warnings: Vec<_> = rules
        .unknown_tags(&lexicon)
        .iter()
        .map(ToString::to_string)
        .collect();
    assert_eq!(warnings, ["rules:2: the treebank has no tag `Y`"]);
    assert_eq!(
        rules.apply(&lexicon, &treebank).unwrap_err().place().line,
        Some(2)
    );
}
