//! Dependency patterns, held equal to trying every choice of tokens.

use lexometry_concordance::Query;
use proptest::{collection::vec, prelude::*, sample::select};

use crate::{
    naive::{Sample, TESTS, samples},
    structure::{both_ways, tokens, view_of},
};

#[derive(Clone, Debug)]
struct Node {
    test: usize,
    /// Each with its relation, and whether it is wanted.
    children: Vec<(&'static str, bool, Node)>,
}

fn nodes() -> impl Strategy<Value = Node> {
    let test = || select(&[0, 0, 0, 3, 4, 5, 7][..]);
    let relation = || select(&["", "", "x", "y", "x|z"][..]);
    test()
        .prop_map(|test| Node {
            test,
            children: Vec::new(),
        })
        .prop_recursive(2, 5, 3, move |inner| {
            let child = (relation(), proptest::bool::weighted(0.75), inner);
            (test(), vec(child, 1..4)).prop_map(|(test, children)| Node { test, children })
        })
}

impl Node {
    /// The wanted nodes are labelled `n0`, `n1` and so on, if `count` is given.
    fn cql(&self, mut count: Option<&mut usize>) -> String {
        let label = count
            .as_deref_mut()
            .map(|n| format!("n{}:", std::mem::replace(n, *n + 1)));
        let arrows = self.children.iter().map(|(relation, is_wanted, child)| {
            let child = child.cql(count.as_deref_mut().filter(|_| *is_wanted));
            format!(
                "{}-{relation}-> ({child})",
                if *is_wanted { "" } else { "!" }
            )
        });
        format!(
            "{}{} {}",
            label.unwrap_or_default(),
            TESTS[self.test].0,
            arrows.collect::<Vec<_>>().join(" ; ")
        )
    }

    /// Each way to match at a token, as the tokens of the wanted nodes.
    fn ways(&self, sample: &Sample, at: usize) -> Vec<Vec<usize>> {
        let mut ways = Vec::from_iter(TESTS[self.test].1(sample, at).then(|| vec![at]));
        for (relation, is_wanted, child) in &self.children {
            let fits = |&other: &usize| {
                let word = &sample.words[other];
                word.head == Some(at) && (relation.is_empty() || relation.contains(word.deprel))
            };
            let below: Vec<_> = (0..sample.words.len())
                .filter(fits)
                .flat_map(|it| child.ways(sample, it))
                .collect();
            if *is_wanted {
                let pairs = ways
                    .iter()
                    .flat_map(|way| below.iter().map(move |more| (way, more)));
                ways = pairs
                    .filter(|(way, more)| !way.contains(&more[0]))
                    .map(|(way, more)| [&way[..], more].concat())
                    .collect();
            } else if !below.is_empty() {
                ways.clear();
            }
        }
        ways
    }
}

proptest! {
    #![proptest_config(crate::seeded(600))]

    #[test]
    fn dependencies_equal_trying_every_choice(sample in samples(), node in nodes(), is_constrained in any::<bool>(), is_root in proptest::bool::weighted(0.2)) {
        let mut count = 0;
        let mut text = format!("{}({})", if is_root { "^--> " } else { "" }, node.cql(Some(&mut count)));
        // Without a dependency, it would test the other matcher.
        prop_assume!(text.contains("->"));
        if is_constrained {
            text += &format!(" :: n0.pos = n{}.pos", count - 1);
        }
        let ways_at = |at: usize| {
            let mut ways = node.ways(&sample, at);
            ways.retain(|way| !is_constrained || sample.words[at].pos == sample.words[way[count - 1]].pos);
            ways.retain(|_| !is_root || sample.words[at].head.is_none());
            ways
        };
        let found = both_ways(&Query::cql(&text).unwrap(), &view_of(&sample)).unwrap();
        let heads: Vec<_> = found.spans().map(|it| tokens(&sample, it).0).collect();
        prop_assert_eq!(&heads, &(0..sample.words.len()).filter(|&at| !ways_at(at).is_empty()).collect::<Vec<_>>(), "{}", text);
        let each = Query::cql(&format!("(?each) {text}")).unwrap().count(view_of(&sample)).unwrap();
        prop_assert_eq!(each, heads.iter().map(|&at| ways_at(at).len()).sum::<usize>(), "{}", text);
        for (&hit, head) in found.hits().iter().zip(heads) {
            let way = found.captures(hit).map(|span| tokens(&sample, span.unwrap()).0).collect();
            prop_assert!(ways_at(head).contains(&way), "{text}");
        }
    }
}
