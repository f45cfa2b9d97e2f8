//! Logistic regression, folds and scores.

mod common;

use lexometry_rulesel::{
    ClassWeights, Confusion, CrossValidation, ErrorKind, Labels, LogisticRegression, Vectors,
};
use ndarray::{Array1, Array2, array};
use proptest::{collection::vec, prelude::*};

proptest! {
    #![proptest_config(common::config(32))]

    #[test]
    fn the_fit_is_where_the_textbook_gradient_vanishes(
        rows in vec((-3.0..3.0f64, 0..2u8, "[abc]"), 5..40),
        l2 in 0.1..3.0f64,
        standardise: bool,
    ) {
        let matrix = Array2::from(Vec::from_iter(
            rows.iter().map(|row| [row.0 + 9.0, row.1.into(), 2.0]),
        ));
        let (vectors, labels) = (
            Vectors::dense(&matrix).unwrap(),
            Labels::new(rows.iter().map(|row| &row.2)),
        );
        let regression = LogisticRegression::new().l2(l2).standardise(standardise);
        let model = regression
            .class_weights(ClassWeights::Balanced)
            .fit(&vectors, &labels)
            .unwrap();
        let size = |class| labels.iter().filter(|&other| other == class).count();
        let importance = |class| rows.len() as f64 / (size(class) * labels.classes().len()) as f64;
        let probabilities = model.probabilities(&vectors).unwrap();
        for (class, column) in model.classes().iter().zip(probabilities.columns()) {
            let error = |(gold, p)| importance(gold) * (p - f64::from(gold == class));
            let errors = Array1::from_iter(labels.iter().zip(column.iter().copied()).map(error));
            prop_assert!(errors.sum().abs() < 0.01);
            for (feature, weight) in matrix
                .columns()
                .into_iter()
                .zip(model.weights(class).unwrap())
            {
                let penalty = l2 * if standardise { feature.var(0.0) } else { 1.0 };
                prop_assert!(
                    (errors.dot(&(&feature - feature.mean().unwrap())) + penalty * weight).abs()
                        < 0.05
                );
            }
        }
    }

    #[test]
    fn folds_share_out_rows_and_classes_evenly(names in vec("[abc]", 5..40), count in 2..6usize) {
        let folds = CrossValidation::new(count)
            .folds(&Labels::new(&names))
            .unwrap();
        let mut tested: Vec<usize> = folds.iter().flat_map(|fold| fold.test.clone()).collect();
        tested.sort();
        prop_assert_eq!(tested, Vec::from_iter(0..names.len()));
        for fold in &folds {
            prop_assert!(
                (0..names.len()).all(|row| fold.train.contains(&row) != fold.test.contains(&row))
            );
            for class in ["a", "b", "c", ""] {
                let here = fold
                    .test
                    .iter()
                    .filter(|&&row| names[row].contains(class))
                    .count();
                let all = names.iter().filter(|name| name.contains(class)).count();
                prop_assert!((all / count..=all.div_ceil(count)).contains(&here));
            }
        }
    }
}

#[test]
fn cross_validated_regression_is_the_same_on_any_number_of_threads() {
    let vectors =
        Vectors::sparse(9, (0..2400).map(|n| [(n % 3, 1.0), (3 + n % 5, n as f64)])).unwrap();
    let labels = Labels::new((0..2400).map(|n| ["a", "b", "c"][n % 3]));
    let fit =
        |rows: &[usize]| LogisticRegression::new().fit(&vectors.rows(rows)?, &labels.rows(rows)?);
    common::on_any_threads(|| fit(&Vec::from_iter(0..2400)).unwrap());
    let confusion = CrossValidation::new(2).evaluate(&labels, |fold| {
        Ok::<_, lexometry_rulesel::Error>(Labels::new(
            fit(&fold.train)?.predict(&vectors.rows(&fold.test)?)?,
        ))
    });
    assert_eq!(confusion.unwrap().accuracy(), 1.0);
}

#[test]
fn the_seed_decides_the_folds() {
    let folds = |seed| {
        CrossValidation::new(2)
            .seed(seed)
            .folds(&Labels::new(["a"; 20]))
            .unwrap()
    };
    assert!(folds(1) == folds(1) && folds(1) != folds(2));
}

#[test]
fn scores_match_a_worked_example() {
    let cells = [
        ("yes", "yes", 20),
        ("yes", "no", 5),
        ("no", "yes", 10),
        ("no", "no", 15),
    ];
    let confusion = Confusion::new(
        cells
            .into_iter()
            .flat_map(|(gold, found, n)| vec![(gold, found); n]),
    );
    let yes = &confusion.scores()[1];
    assert_eq!(
        (yes.precision, yes.recall, yes.f1),
        (20.0 / 30.0, 0.8, 40.0 / 55.0)
    );
    assert!((confusion.kappa() - 0.4).abs() < 1e-12);
    assert_eq!(confusion.macro_f1(), (30.0 / 45.0 + 40.0 / 55.0) / 2.0);
    assert!(confusion.to_string().ends_with("15 10  no\n 5 20  yes\n"));
    assert_eq!(Confusion::new([("a", "a"); 0]).kappa(), 0.0);
}

#[test]
fn bad_input_is_an_error() {
    common::assert_fails(
        Vectors::dense(&array![[0.0], [f64::NAN]]),
        ErrorKind::Parameter,
        "row 1 holds",
    );
    common::assert_fails(
        Vectors::sparse(2, [[(2, 1.0)]]),
        ErrorKind::Parameter,
        "there is no ",
    );
    let (vectors, labels) = (
        Vectors::dense(&array![[0.0], [1.0]]).unwrap(),
        Labels::new(["a", "b"]),
    );
    common::assert_fails(
        LogisticRegression::new().l2(-1.0).fit(&vectors, &labels),
        ErrorKind::Parameter,
        "but must be",
    );
    common::assert_fails(
        CrossValidation::new(3).folds(&labels),
        ErrorKind::Parameter,
        "but must be",
    );
    let model = LogisticRegression::new().fit(&vectors, &labels).unwrap();
    common::assert_fails(
        model.predict(&Vectors::dense(&array![[0.0, 1.0]]).unwrap()),
        ErrorKind::Parameter,
        "expected ",
    );
}
