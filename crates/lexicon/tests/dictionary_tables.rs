//! Dictionary tables lose nothing.

use lexometry_base::Text;
use lexometry_lexicon::Dictionary;

fn glosses(table: &str, word: &str) -> Vec<String> {
    let dictionary = Dictionary::parse(&Text::new("a.tsv", table)).unwrap();
    dictionary
        .get(word)
        .iter()
        .flat_map(|entry| entry.glosses())
        .map(String::from)
        .collect()
}

#[test]
fn an_entry_that_looks_like_a_header_is_an_entry() {
    let table = "cat\tchat\nsource\tsource\ndog\tchien";
    assert_eq!(
        [glosses(table, "cat"), glosses(table, "dog")],
        [["chat"], ["chien"]]
    );
}

#[test]
fn every_column_of_definitions_is_kept() {
    assert_eq!(
        glosses("word\tglosses\tdefinition\ncat\tfeline\tjazz fan", "cat"),
        ["feline; jazz fan"]
    );
}
