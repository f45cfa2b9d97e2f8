//! A user's own table of examples, and a grammar checker's rules.

use lexometry_corpus_index::{Corpus, Position, Span, Text};
use lexometry_rulesel::{Cart, CheckRules, Dataset, Pruning, Result};

fn dataset(csv: &str) -> Result<Dataset> {
    Dataset::parse(&Text::new("a.csv", csv))
}

fn questions(examples: &Dataset) -> Result<String> {
    let cart = Cart::new().pruning(Pruning::None).caution(0.0);
    let tree = cart.classify(&examples.features(["Class"])?, &examples.labels("class")?)?;
    Ok(tree.to_string())
}

#[test]
fn a_table_gives_the_same_tree_however_it_was_saved() -> Result<()> {
    let clean = questions(&dataset("size,class\n1.5,a\n900,a\n1200,b\n,b\n")?)?;
    assert!(clean.contains("1050"), "{clean}");
    for saved in [
        "My sizes\r\n\r\nsize;class\r\n1,5;a\r\n900;a\r\n1200;b\r\nNA;b\r\n",
        ",size,class\n0,1.5,a\n1,900,a\n2,\"1,200\",b\n3,?,b\n",
    ] {
        assert_eq!(questions(&dataset(saved)?)?, clean);
    }
    Ok(())
}

#[test]
fn a_new_table_takes_the_kinds_of_columns_from_the_tree() -> Result<()> {
    let train = dataset("code,class\n1,a\n2,b\n3,a\n")?.categorical(["code"])?;
    let cart = Cart::new().pruning(Pruning::None).caution(0.0);
    let tree = cart.classify(&train.features(["class"])?, &train.labels("class")?)?;
    assert_eq!(tree.leaves(), 2);
    assert_eq!(
        tree.predict(&dataset("CODE\n2\n3")?.features_for(&tree)?)?,
        ["b", "a"]
    );
    Ok(())
}

#[test]
fn a_bad_table_names_its_line() -> Result<()> {
    let examples = dataset("x,y\n1,2\nten,\n")?;
    for (error, expected) in [
        (examples.numbers("x").err(), "a.csv:3: `x` needs a number"),
        (examples.numbers("y").err(), "a.csv:3: `y` has no number"),
        (examples.labels("y").err(), "a.csv:3: `y` is empty"),
        (examples.labels("z").err(), "unknown column `z`"),
        (dataset("x,y\n").err(), "examples below"),
        (dataset("x,y\n1,2\n1,2,3\n").err(), "a.csv:3"),
    ] {
        let message = error.unwrap().to_string();
        assert!(message.contains(expected), "{message}");
    }
    Ok(())
}

#[test]
fn a_check_scores_the_errors_that_it_touches_less_the_sentences_that_it_wrongs() -> Result<()> {
    let text = Corpus::from_segments(["he go to school", "go and go", "she is teacher"])?;
    let errors = [Span::at(Position(1), 1), Span::at(Position(9), 0)];
    let rules = Text::new(
        "rules",
        "# checks\n'he' 'go'\n'go'\n'is'\n'to'\n'go' 'to'\n'teacher'",
    );
    let rules = CheckRules::parse(&rules)?;
    let outcomes = rules.apply(&text, errors)?;
    let alone = (0..6).map(|rule| outcomes.score(&[rule]));
    assert_eq!(
        alone.collect::<Result<Vec<_>>>()?,
        [1.0, 0.0, 1.0, -1.0, 1.0, 1.0]
    );
    assert_eq!(outcomes.score(&[0, 4, 2, 5])?, 2.0);

    assert!(rules.apply(&text, []).is_err());
    let error = CheckRules::parse(&Text::new("rules", "'a'\n[pos=")).unwrap_err();
    assert!(error.to_string().starts_with("rules:2"), "{error}");
    Ok(())
}
