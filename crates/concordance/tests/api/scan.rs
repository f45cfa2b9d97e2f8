//! Every query form, and sorting, held equal to a plain scan.

use std::collections::BTreeSet;

use lexometry_concordance::{Edit, Fuzzy, Key, Query, Strategy as Hits};
use lexometry_corpus_index::{Case, Corpus, Position, Span, View};
use proptest::{collection::vec, prelude::*, sample::select};

const WORDS: [&str; 8] = ["a", "a", "b", "A", "ab", "ba", "abb", "!"];

fn views() -> impl Strategy<Value = View> {
    // Unused words make the vocabulary large enough for the index to be worth using.
    let rare: String = (0..40).map(|n| format!("rareword{n} ")).collect();
    (
        vec(vec(select(&WORDS[..]), 0..14), 1..5),
        select(&[Case::Folded, Case::Written][..]),
        any::<bool>(),
    )
        .prop_map(move |(lines, case, all)| {
            let corpus = Corpus::from_segments(
                lines
                    .iter()
                    .map(|line| line.join(" "))
                    .chain([rare.clone()]),
            )
            .unwrap();
            let tags = (0..corpus.len()).map(|n| ["N", "V", "N"][n * n % 5 % 3]);
            corpus
                .with_layer("pos", tags)
                .unwrap()
                .view()
                .case(case)
                .filter(|id| all || id.0 % 2 == 0)
        })
}

type Test = fn(&str, &str) -> bool;
const TESTS: [(&str, Test); 10] = [
    ("[]", |_, _| true),
    ("\"a\"", |word, _| word == "a"),
    ("\"b\"", |word, _| word == "b"),
    ("\"A\"%c", |word, _| word.eq_ignore_ascii_case("a")),
    ("\".*b\"", |word, _| word.ends_with('b')),
    ("\"ab?|zz\"", |word, _| word == "a" || word == "ab"),
    ("[pos=\"V\"]", |_, tag| tag == "V"),
    ("[word!=\"a\"]", |word, _| word != "a"),
    ("[word=\"b\" | word=\"a\" & pos!=\"N\"]", |word, tag| {
        word == "b" || word == "a" && tag != "N"
    }),
    ("[!(word=\"[^a]\"%c | pos=\"V\")]", |word, tag| {
        !(word == "b" || word == "!" || word == "A" || tag == "V")
    }),
];

#[derive(Clone, Debug)]
enum Tree {
    Token(usize),
    Sequence(Vec<Tree>),
    Choice(Vec<Tree>),
    Repeat(Box<Tree>, usize, Option<usize>),
}

fn trees() -> impl Strategy<Value = Tree> {
    (0..TESTS.len())
        .prop_map(Tree::Token)
        .prop_recursive(3, 10, 3, |inner| {
            prop_oneof![
                vec(inner.clone(), 2..4).prop_map(Tree::Sequence),
                vec(inner.clone(), 2..3).prop_map(Tree::Choice),
                (inner, 0..3usize, proptest::option::of(0..4usize)).prop_map(|(it, min, more)| {
                    Tree::Repeat(Box::new(it), min, more.map(|n| min + n))
                }),
            ]
        })
}

impl Tree {
    fn cql(&self) -> String {
        let all = |parts: &[Tree], glue| {
            format!(
                "({})",
                parts.iter().map(Tree::cql).collect::<Vec<_>>().join(glue)
            )
        };
        match self {
            Tree::Token(test) => TESTS[*test].0.into(),
            Tree::Sequence(parts) => all(parts, " "),
            Tree::Choice(parts) => all(parts, " | "),
            Tree::Repeat(inner, min, max) => {
                format!(
                    "({}){{{min},{}}}",
                    inner.cql(),
                    max.map_or(String::new(), |n| n.to_string())
                )
            }
        }
    }

    /// Where matches that begin at any of `starts` can end.
    fn ends(&self, tokens: &[(&str, &str)], starts: BTreeSet<usize>) -> BTreeSet<usize> {
        match self {
            Tree::Token(test) => starts
                .into_iter()
                .filter(|&at| tokens.get(at).is_some_and(|(w, t)| TESTS[*test].1(w, t)))
                .map(|at| at + 1)
                .collect(),
            Tree::Sequence(parts) => parts.iter().fold(starts, |at, part| part.ends(tokens, at)),
            Tree::Choice(parts) => parts
                .iter()
                .flat_map(|part| part.ends(tokens, starts.clone()))
                .collect(),
            Tree::Repeat(inner, min, max) => {
                let rounds =
                    std::iter::successors(Some(starts), |at| Some(inner.ends(tokens, at.clone())));
                rounds
                    .take(max.unwrap_or(min + tokens.len()) + 1)
                    .skip(*min)
                    .flatten()
                    .collect()
            }
        }
    }
}

/// The shortest match from each start, and of those with the same end the earliest.
fn standard_hits(units: Vec<Span>, shortest: impl Fn(Span) -> Option<usize>) -> Vec<Span> {
    let from_each_start = units.into_iter().flat_map(|unit| {
        unit.positions()
            .map(move |start| Span::new(start, unit.end))
    });
    let mut ends = BTreeSet::new();
    from_each_start
        .filter_map(|rest| Some(Span::at(rest.start, shortest(rest)?)))
        .filter(|hit| ends.insert(hit.end))
        .collect()
}

fn glob<T, U>(
    pattern: &[T],
    text: &[U],
    is_gap: &impl Fn(&T) -> bool,
    fits: &impl Fn(&T, &U) -> bool,
) -> bool {
    match pattern {
        [] => text.is_empty(),
        [gap, rest @ ..] if is_gap(gap) => {
            (0..=text.len()).any(|skip| glob(rest, &text[skip..], is_gap, fits))
        }
        [first, rest @ ..] => {
            text.first().is_some_and(|item| fits(first, item))
                && glob(rest, &text[1..], is_gap, fits)
        }
    }
}

fn distance<T>(
    old: &[T],
    new: &[T],
    len: &dyn Fn(&T) -> usize,
    replace: &dyn Fn(&T, &T) -> usize,
    [insert, delete]: [usize; 2],
) -> usize {
    let rest = |i: usize, j: usize| distance(&old[i..], &new[j..], len, replace, [insert, delete]);
    let choices = [
        new.first().map(|it| insert * len(it) + rest(0, 1)),
        old.first().map(|it| delete * len(it) + rest(1, 0)),
        old.first()
            .zip(new.first())
            .map(|(a, b)| replace(a, b) + rest(1, 1)),
    ];
    choices.into_iter().flatten().min().unwrap_or(0)
}

fn words(view: &View, span: Span) -> Vec<&str> {
    span.positions().map(|at| view.word_at(at)).collect()
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn cql_equals_a_scan(view in views(), tree in trees(), within in any::<bool>()) {
        let tags = view.case(Case::Written).layer("pos").unwrap();
        let expected = standard_hits(if within { view.sentences().collect() } else { view.segments().collect() }, |rest| {
            let tokens: Vec<_> = rest.positions().map(|at| (view.corpus().word(at), tags.word_at(at))).collect();
            tree.ends(&tokens, [0].into()).into_iter().find(|&len| len > 0)
        });
        let query = Query::cql(&(tree.cql() + if within { " within s" } else { "" })).unwrap();
        prop_assert_eq!(query.find(&view).unwrap().spans().collect::<Vec<_>>(), expected);
    }

    #[test]
    fn the_other_strategies_equal_a_scan(view in views(), tree in trees(), max_len in 0..5usize) {
        let (tags, mut all) = (view.case(Case::Written).layer("pos").unwrap(), Vec::new());
        for rest in view.segments().flat_map(|it| it.positions().map(move |start| Span::new(start, it.end))) {
            let tokens: Vec<_> = rest.positions().map(|at| (view.corpus().word(at), tags.word_at(at))).collect();
            all.extend(tree.ends(&tokens, [0].into()).into_iter().filter(|&len| len > 0).map(|len| Span::at(rest.start, len)));
        }
        let find = |hits| Query::cql(&tree.cql()).unwrap().strategy(hits).find(&view).unwrap();
        let outermost = all.iter().filter(|&it| !all.iter().any(|other| other != it && other.start <= it.start && it.end <= other.end));
        prop_assert!(find(Hits::Longest).spans().eq(outermost.copied()));
        prop_assert!(find(Hits::All(max_len)).spans().eq(all.iter().copied().filter(|span| span.len() <= max_len)));
    }

    #[test]
    fn plain_queries_equal_a_scan(view in views(), query in vec(select(&["a", "A", "b", "ab", "?", "*", "a*", "*b", "?a", "a?b", "zz"][..]), 1..4)) {
        let fits = |part: &&str, word: &&str| {
            *part == "?" || glob(view.form(part).as_bytes(), word.as_bytes(), &|&c| c == b'*', &|&c, &own| c == b'?' || c == own)
        };
        let expected = standard_hits(view.segments().collect(), |rest| {
            (1..=rest.len().min(14)).find(|&len| glob(&query, &words(&view, Span::at(rest.start, len)), &|&part| part == "*", &fits))
        });
        prop_assert_eq!(Query::parse(&query.join(" ")).unwrap().find(&view).unwrap().spans().collect::<Vec<_>>(), expected);
    }

    #[test]
    fn fuzzy_queries_equal_a_scan(
        view in views(), query in vec(select(&["a", "b", "ab", "bba", "c"][..]), 1..4),
        most in 0..4usize, weights in [1..3usize, 1..3, 1..3], by_tokens in any::<bool>(),
    ) {
        let [insert, delete, replace] = weights;
        let len = |word: &&str| if by_tokens { 1 } else { word.len() };
        let letters = |a: &&str, b: &&str| match by_tokens {
            true => replace * usize::from(a != b),
            false => distance(a.as_bytes(), b.as_bytes(), &|_| 1, &|x, y| replace * usize::from(x != y), [insert, delete]),
        };
        let view = view.filter(|id| id.index() + 1 < view.corpus().segment_count());
        let spans = view.segments().flat_map(|it| it.positions().flat_map(move |start| (1..=6).map(move |n| Span::at(start, n)).filter(move |span| span.end <= it.end)));
        let total = |words: &[&str]| words.iter().map(len).sum::<usize>();
        let plausible = spans.filter(|&span| total(&words(&view, span)).abs_diff(total(&query)) <= most);
        let rate = |span| (distance(&query, &words(&view, span), &len, &letters, [insert, delete]), total(&words(&view, span)).abs_diff(total(&query)), span);
        let mut expected: Vec<(Span, usize)> = Vec::new();
        for (distance, _, span) in plausible.map(rate).filter(|it| it.0 <= most).collect::<BTreeSet<_>>() {
            if expected.iter().all(|(kept, _)| kept.end <= span.start || span.end <= kept.start) {
                expected.push((span, distance));
            }
        }
        expected.sort();

        let fuzzy = Fuzzy::new(most as u16).insertion(insert as u16).deletion(delete as u16).replacement(replace as u16).by_tokens(by_tokens);
        let found = Query::fuzzy(&query.join(" "), fuzzy).unwrap().find(&view).unwrap();
        prop_assert_eq!(found.hits().iter().map(|hit| (hit.span, hit.distance as usize)).collect::<Vec<_>>(), expected);
        for line in found.lines() {
            let cost = |edit: &Edit| match edit {
                Edit::Keep(_) => 0,
                Edit::Insert(text) => insert * len(&&**text),
                Edit::Delete(text) => delete * len(&&**text),
                Edit::Replace(..) => replace,
            };
            prop_assert_eq!(line.edits().iter().map(cost).sum::<usize>(), line.hit.distance as usize);
        }
    }

    #[test]
    fn sorting_equals_a_plain_sort(view in views(), keys in vec(select(&["left", "right", "match", "-1", "2:pos", "right:pos"][..]), 1..3)) {
        let found = Query::cql("[pos=\"N\"] [word!=\"b\"]* [pos=\"N\"]").unwrap().find(&view).unwrap();
        let tags = view.layer("pos").unwrap();
        let value = |key: &str, hit: Span| {
            let segment = view.corpus().segment(view.corpus().segment_at(hit.start));
            let (left, right) = (Span::new(segment.start, hit.start).positions().rev(), Span::new(hit.end, segment.end).positions());
            let positions: Vec<Position> = match key {
                "left" => left.take(32).collect(),
                "-1" => left.take(1).collect(),
                "2:pos" => right.skip(1).take(1).collect(),
                "match" => hit.positions().collect(),
                _ => right.take(32).collect(),
            };
            positions.into_iter().map(|at| if key.ends_with("pos") { tags.word_at(at) } else { view.word_at(at) }).map(|word| (word.to_lowercase(), word != word.to_lowercase())).collect::<Vec<_>>()
        };
        let mut expected: Vec<_> = found.spans().collect();
        expected.sort_by_key(|&hit| keys.iter().map(|key| value(key, hit)).collect::<Vec<_>>());
        prop_assert_eq!(found.sort_by(keys.iter().map(|key| key.parse().unwrap())).unwrap().spans().collect::<Vec<_>>(), expected);
    }
}

#[test]
fn large_results_are_right_on_one_thread_and_on_four() {
    let line = |n: usize| {
        (0..20)
            .map(|k| format!("w{}", (n * 31 + k * k * 7 + n * k / 3) % 53 % 19))
            .collect::<Vec<_>>()
            .join(" ")
    };
    let view = Corpus::from_segments((0..14_000).map(line)).unwrap().view();
    let mut expected = standard_hits(view.segments().collect(), |rest| {
        let words = (view.word_at(rest.start) == "w1").then(|| words(&view, rest))?;
        words
            .iter()
            .skip(1)
            .position(|&word| word == "w2")
            .map(|gap| gap + 2)
    });
    expected.sort_by_cached_key(|hit| view.stream().after(hit.end - 1).collect::<Vec<_>>());
    assert!(expected.len() > 4096);
    for (threads, gap) in [(1, "*"), (4, "*"), (4, "{0,100}"), (4, "{0,300}")] {
        let search = || {
            Query::cql(&format!("'w1' []{gap} 'w2'"))?
                .find(&view)?
                .sort_by([Key::Right])
        };
        let found = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(search)
            .unwrap();
        assert!(found.spans().eq(expected.iter().copied()));
    }
}
