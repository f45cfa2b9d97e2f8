//! Forward selection: the bit sets against scoring item by item.

mod common;

use std::ops::ControlFlow;

use lexometry_rulesel::{ErrorKind, ForwardSelection, RuleSet, Verdict};
use proptest::{collection::vec, prelude::*};

const ITEMS: usize = 150;

fn rules() -> impl Strategy<Value = Vec<(String, Vec<usize>)>> {
    vec(("[abc]", vec(0..ITEMS, 0..70)), 0..8)
}

proptest! {
    #![proptest_config(common::config(24))]

    #[test]
    fn flagging_rules_rank_as_by_counting_flags(
        wanted in vec(any::<bool>(), ITEMS),
        rules in rules(),
        alarm in 0..4u8,
    ) {
        let alarm = f64::from(alarm) / 2.0;
        let score = |chosen: &[usize]| -> f64 {
            let flagged =
                (0..ITEMS).filter(|item| chosen.iter().any(|&rule| rules[rule].1.contains(item)));
            flagged
                .map(|item| if wanted[item] { 1.0 } else { -alarm })
                .sum()
        };
        let set = RuleSet::flagging(&wanted, rules.iter().map(|rule| rule.1.clone())).unwrap();
        let fast = ForwardSelection::new()
            .rank_rules(&set.weights(1.0, alarm).unwrap())
            .unwrap();
        prop_assert_eq!(
            fast,
            ForwardSelection::new().rank(rules.len(), score).unwrap()
        );
    }

    #[test]
    fn ordered_rules_rank_as_by_applying_the_list(
        gold in vec("[abc]", ITEMS),
        defaults in vec("[abc]", ITEMS),
        rules in rules(),
    ) {
        let score = |chosen: &[usize]| {
            let first = |item| {
                chosen
                    .iter()
                    .map(|&rule| &rules[rule])
                    .find(|rule| rule.1.contains(&item))
            };
            let answer = |item| first(item).map_or(&defaults[item], |rule| &rule.0);
            (0..ITEMS)
                .filter(|&item| *answer(item) == gold[item])
                .count() as f64
        };
        let set = RuleSet::ordered(&gold, &defaults, rules.clone()).unwrap();
        let fast = ForwardSelection::new()
            .rank_rules(&set)
            .unwrap()
            .with_held_out_rules(&set)
            .unwrap();
        let slow =
            common::on_any_threads(|| ForwardSelection::new().rank(rules.len(), score).unwrap());
        prop_assert_eq!(fast, slow.with_held_out(score));
    }
}

#[test]
fn selection_stops_at_a_count_at_a_loss_or_at_the_end() {
    let gains = [0.0, -1.0, 3.0, 2.0];
    let rank = |selection: ForwardSelection| {
        selection
            .rank(4, |chosen| chosen.iter().map(|&c| gains[c]).sum())
            .unwrap()
    };
    assert_eq!(rank(ForwardSelection::new().top(1)).order(), [2]);
    assert_eq!(
        rank(ForwardSelection::new().stop_at_loss(true)).order(),
        [2, 3, 0]
    );
    let all = rank(ForwardSelection::new().top(9));
    assert_eq!((all.order(), all.best().len()), (vec![2, 3, 0, 1], 2));
    assert_eq!(all.steps[3].verdict, Verdict::Harmful);
}

#[test]
fn bad_input_and_cancelling_are_errors() {
    common::assert_fails(
        ForwardSelection::new().rank(2, |_| f64::NAN),
        ErrorKind::Parameter,
        "is not finite",
    );
    common::assert_fails(
        RuleSet::flagging(&[true], [[1]]),
        ErrorKind::Parameter,
        "there is no ",
    );
    let stop = |_: &str, _, _| ControlFlow::Break(());
    common::assert_fails(
        ForwardSelection::new().progress(stop).rank(2, |_| 0.0),
        ErrorKind::Cancelled,
        "cancel",
    );
}
