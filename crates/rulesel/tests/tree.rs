//! Trees, against trying every question and every subtree.

mod common;

use lexometry_rulesel::{Cart, Criterion, ErrorKind, Labels, Pruning, Table, Tree};
use proptest::{collection::vec, prelude::*};

/// A category, a number of which 0 stands for a missing one, and a target.
type Row = (u8, u8, u8);

fn rows(targets: u8) -> impl Strategy<Value = Vec<Row>> {
    vec((0..5u8, 0..7u8, 0..targets), 2..40)
}

fn table(rows: &[Row]) -> Table {
    let categories = rows
        .iter()
        .map(|row| ["", "a", "b", "c", "d"][usize::from(row.0)]);
    let numbers = rows
        .iter()
        .map(|row| if row.1 == 0 { f64::NAN } else { row.1.into() });
    Table::new()
        .categorical("category", categories)
        .unwrap()
        .numeric("number", numbers)
        .unwrap()
}

fn labels(rows: &[Row]) -> Labels {
    Labels::new(rows.iter().map(|row| row.2.to_string()))
}

fn numbers(rows: &[Row]) -> Vec<f64> {
    rows.iter().map(|row| row.2.into()).collect()
}

fn plain() -> Cart {
    Cart::new().pruning(Pruning::None).caution(0.0)
}

fn squared_error(side: &[Row]) -> f64 {
    let mean = numbers(side).iter().sum::<f64>() / side.len() as f64;
    numbers(side)
        .iter()
        .map(|number| (number - mean).powi(2))
        .sum()
}

fn impurity(criterion: Criterion, side: &[Row]) -> f64 {
    let share =
        |row: &Row| side.iter().filter(|other| other.2 == row.2).count() as f64 / side.len() as f64;
    side.iter()
        .map(share)
        .map(|p| {
            if criterion == Criterion::Gini {
                1.0 - p
            } else {
                -p.ln()
            }
        })
        .sum()
}

fn after(rows: &[Row], impurity: impl Fn(&[Row]) -> f64, question: impl Fn(usize) -> bool) -> f64 {
    let side = |answer| {
        (0..rows.len())
            .filter(|&row| question(row) == answer)
            .map(|row| rows[row])
            .collect::<Vec<_>>()
    };
    impurity(&side(true)) + impurity(&side(false))
}

/// The least impurity that any one question leaves.
fn least(rows: &[Row], impurity: impl Fn(&[Row]) -> f64) -> f64 {
    let subsets = (0..32).map(|set| after(rows, &impurity, |row| set >> rows[row].0 & 1 == 1));
    let thresholds = (0..14).map(|n| {
        after(rows, &impurity, |row| {
            if rows[row].1 == 0 {
                n % 2 == 1
            } else {
                rows[row].1 <= n / 2
            }
        })
    });
    subsets.chain(thresholds).fold(f64::INFINITY, f64::min)
}

/// The least error plus price of any subtree below the node that is `depth` steps along the
/// conditions of these rows.
fn cheapest(rows: &[(Row, Vec<String>)], depth: usize, price: f64) -> f64 {
    let leaf = squared_error(&rows.iter().map(|row| row.0).collect::<Vec<_>>()) + price;
    let Some(condition) = rows[0].1.get(depth) else {
        return leaf;
    };
    let (yes, no): (Vec<_>, Vec<_>) = rows
        .iter()
        .cloned()
        .partition(|row| row.1[depth] == *condition);
    leaf.min(cheapest(&yes, depth + 1, price) + cheapest(&no, depth + 1, price))
}

proptest! {
    #![proptest_config(common::config(64))]

    #[test]
    fn the_first_question_of_a_classifier_is_the_best(rows in rows(2), entropy: bool) {
        let criterion = if entropy {
            Criterion::Entropy
        } else {
            Criterion::Gini
        };
        let table = table(&rows);
        let tree = plain()
            .criterion(criterion)
            .max_depth(1)
            .classify(&table, &labels(&rows))
            .unwrap();
        let same_leaf =
            |row| tree.explain(&table, row).unwrap() == tree.explain(&table, 0).unwrap();
        let impurity = |side: &[Row]| impurity(criterion, side);
        prop_assert!((after(&rows, impurity, same_leaf) - least(&rows, impurity)).abs() < 1e-9);
    }

    #[test]
    fn a_threshold_among_very_many_classes_is_the_best(
        rows in vec((Just(0u8), 0..7u8, any::<u8>()), 150..200),
        entropy: bool,
    ) {
        let criterion = [Criterion::Gini, Criterion::Entropy][usize::from(entropy)];
        let table = table(&rows);
        let stump = plain().criterion(criterion).max_depth(1);
        let tree = stump.classify(&table, &labels(&rows)).unwrap();
        let rule = |row| tree.explain(&table, row).unwrap();
        let impurity = |side: &[Row]| impurity(criterion, side);
        let found = after(&rows, impurity, |row| rule(row) == rule(0));
        prop_assert!((found - least(&rows, impurity)).abs() < 1e-9);
    }

    #[test]
    fn the_first_question_of_a_regression_is_the_best(rows in rows(9)) {
        let table = table(&rows);
        let tree = plain()
            .max_depth(1)
            .regress(&table, &numbers(&rows))
            .unwrap();
        let errors = tree
            .predict(&table)
            .unwrap()
            .into_iter()
            .zip(numbers(&rows))
            .map(|(a, b)| (a - b).powi(2));
        prop_assert!((errors.sum::<f64>() - least(&rows, squared_error)).abs() < 1e-9);
    }

    #[test]
    fn a_full_tree_gives_each_row_the_majority_of_its_twins(rows in rows(4)) {
        let tree = Cart::new()
            .pruning(Pruning::None)
            .classify(&table(&rows), &labels(&rows))
            .unwrap();
        for (row, answer) in rows.iter().zip(tree.predict(&table(&rows)).unwrap()) {
            let votes = |class| {
                rows.iter()
                    .filter(|&&twin| twin == (row.0, row.1, class))
                    .count()
            };
            prop_assert_eq!(
                Some(votes(answer.parse().unwrap())),
                (0..4).map(votes).max()
            );
        }
    }

    #[test]
    fn pruning_finds_the_cheapest_subtree(rows in rows(9), price in 0.0..0.5) {
        let (table, numbers) = (table(&rows), numbers(&rows));
        let full = plain().regress(&table, &numbers).unwrap();
        let paths: Vec<_> = (0..rows.len())
            .map(|row| (rows[row], full.explain(&table, row).unwrap().conditions))
            .collect();
        let pruned = plain()
            .pruning(Pruning::Price(price))
            .regress(&table, &numbers)
            .unwrap();
        let error: f64 = pruned
            .predict(&table)
            .unwrap()
            .iter()
            .zip(&numbers)
            .map(|(a, b)| (a - b).powi(2))
            .sum();
        let price = price * rows.len() as f64;
        prop_assert!(
            (error + price * pruned.leaves() as f64 - cheapest(&paths, 0, price)).abs() < 1e-9
        );
    }

    #[test]
    fn no_price_beats_pruning_by_a_validation_set(train in rows(3), test in rows(4)) {
        let right = |tree: &Tree| {
            let answers = tree.predict(&table(&test)).unwrap();
            labels(&test)
                .iter()
                .zip(answers)
                .filter(|(gold, answer)| gold == answer)
                .count()
        };
        let grow = |pruning| {
            plain()
                .pruning(pruning)
                .classify(&table(&train), &labels(&train))
                .unwrap()
        };
        let best = right(
            &grow(Pruning::None)
                .prune(&table(&test), &labels(&test))
                .unwrap(),
        );
        for price in 0..20 {
            prop_assert!(right(&grow(Pruning::Price(f64::from(price) / 199.0))) <= best);
        }
    }
}

#[test]
fn cross_validation_prunes_noise_alike_on_any_number_of_threads() {
    let noisy = |n: u32| {
        (
            (n % 5) as u8,
            (n % 7) as u8,
            u8::from((n % 5 < 2) != n.is_multiple_of(11)),
        )
    };
    let rows: Vec<Row> = (0..200).map(noisy).collect();
    let tree =
        common::on_any_threads(|| Cart::new().classify(&table(&rows), &labels(&rows)).unwrap());
    let rules: Vec<String> = tree.rules().map(|rule| rule.to_string()).collect();
    assert_eq!(
        rules[0],
        r#"if category is one of missing, "a" then 1 (1 72, 0 8)"#
    );
    assert_eq!(
        (rules.len(), tree.importances()),
        (2, vec![("category", 1.0), ("number", 0.0)])
    );
}

#[test]
fn a_missing_number_follows_the_majority_if_training_had_none() {
    let column = |numbers: &[f64]| Table::new().numeric("x", numbers.iter().copied()).unwrap();
    let tree = plain()
        .regress(
            &column(&[f64::NEG_INFINITY, 2.0, f64::INFINITY]),
            &[1.0, 1.0, 5.0],
        )
        .unwrap();
    assert_eq!(
        tree.predict(&column(&[f64::NAN, f64::INFINITY, 0.0]))
            .unwrap(),
        [1.0, 5.0, 1.0]
    );
}

#[test]
fn categories_tell_very_many_classes_apart() {
    let classes = (0..900).map(|row| row % 300);
    let words = classes.clone().map(|class| format!("word {class}"));
    let table = Table::new().categorical("word", words).unwrap();
    let labels = Labels::new(classes.map(|class| class.to_string()));
    let tree = plain()
        .criterion(Criterion::Entropy)
        .classify(&table, &labels)
        .unwrap();
    assert_eq!(tree.predict(&table).unwrap(), Vec::from_iter(labels.iter()));
    // Each question halves the classes.
    assert_eq!(
        tree.rules().map(|rule| rule.conditions.len()).max(),
        Some(9)
    );
}

#[test]
fn a_deep_tree_needs_no_deep_stack() {
    let work = || {
        let table = Table::new().numeric("n", (0..1500).map(f64::from)).unwrap();
        let labels = Labels::new((0..1500).map(|n| ["even", "odd"][n % 2]));
        let tree = plain()
            .classify(&table, &labels)
            .unwrap()
            .prune(&table, &labels)
            .unwrap();
        let tree: Tree = serde_json::from_str(&serde_json::to_string(&tree).unwrap()).unwrap();
        assert_eq!(tree.to_string().lines().count(), 2999);
        assert_eq!(tree.rules().last().unwrap().conditions.len(), 1499);
    };
    std::thread::Builder::new()
        .stack_size(64 << 10)
        .spawn(work)
        .unwrap()
        .join()
        .unwrap();
}

#[test]
fn words_stay_text_in_dot() {
    let table = Table::new()
        .categorical("word", ["\"]; x [", "b", "c"])
        .unwrap();
    let mut dot = Vec::new();
    plain()
        .classify(&table, &Labels::new(["1", "2", "2"]))
        .unwrap()
        .write_dot(&mut dot)
        .unwrap();
    assert!(
        String::from_utf8(dot)
            .unwrap()
            .contains(r#"0 [label="word is \"\\\"]; x [\"?\n2 2, 1 1", shape"#)
    );
}

#[test]
fn bad_input_is_an_error() {
    let rows = [(1, 1, 0), (2, 1, 1)];
    common::assert_fails(
        table(&rows).numeric("short", [1.0]),
        ErrorKind::Parameter,
        "expected ",
    );
    common::assert_fails(
        table(&rows).numeric("number", [1.0; 2]),
        ErrorKind::Parameter,
        "already has",
    );
    common::assert_fails(
        plain().classify(&table(&[]), &labels(&[])),
        ErrorKind::Parameter,
        "to learn from",
    );
    common::assert_fails(
        plain().regress(&table(&rows), &[0.0, f64::NAN]),
        ErrorKind::Parameter,
        "row 1 holds",
    );
    let tree = plain().classify(&table(&rows), &labels(&rows)).unwrap();
    let wrong_kind = Table::new().numeric("category", [1.0]).unwrap();
    common::assert_fails(
        tree.predict(&wrong_kind),
        ErrorKind::Parameter,
        "the tree needs",
    );
}
