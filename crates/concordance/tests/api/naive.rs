//! Small random corpora with every kind of annotation, and a matcher that tries everything.

use std::collections::BTreeSet;

use lexometry_concordance::Strategy as Hits;
use lexometry_corpus_index::{Corpus, CorpusBuilder, Token};
use proptest::{collection::vec, prelude::*, sample::select};

#[derive(Clone, Debug)]
pub struct Word {
    pub word: &'static str,
    pub pos: &'static str,
    pub lemma: &'static str,
    pub deprel: &'static str,
    pub head: Option<usize>,
    pub sentence: usize,
    pub segment: usize,
}

/// The tokens, and the elements `e`, each with its tokens and its attribute `n`.
#[derive(Clone, Debug)]
pub struct Sample {
    pub words: Vec<Word>,
    pub elements: Vec<(usize, usize, &'static str)>,
    /// Tokens of rare words before the sample, which move it across a block of 64. With many, the
    /// layers are large enough to be indexed.
    pub padding: usize,
}

pub fn samples() -> impl Strategy<Value = Sample> {
    let word = (
        select(&["a", "a", "b", "A"][..]),
        select(&["N", "V"][..]),
        0..5u8,
        select(&["x", "y"][..]),
        0..40usize,
    );
    let sentences = vec((vec(word, 1..8), any::<bool>()), 1..4);
    (sentences, vec(0..5u8, 24), select(&[0, 55, 3000][..])).prop_map(
        |(sentences, edges, padding)| {
            let (mut words, mut segment) = (Vec::new(), 0);
            for (sentence, (tokens, ends_segment)) in sentences.into_iter().enumerate() {
                let start = words.len();
                for (own, (word, pos, odd, deprel, head)) in tokens.into_iter().enumerate() {
                    let lemma = if (word == "b") == (odd > 0) {
                        "be"
                    } else {
                        "an"
                    };

                    let head = match own {
                        0 => None,
                        _ => Some(start + head % own),
                    };
                    words.push(Word {
                        word,
                        pos,
                        lemma,
                        deprel,
                        head,
                        sentence,
                        segment,
                    });
                }
                // Often the second token is the root, so that heads lie on both sides.
                if words.len() - start > 1 && edges[sentence] > 1 {
                    (words[start].head, words[start + 1].head) = (Some(start + 1), None);
                }
                segment += usize::from(ends_segment);
            }
            Sample {
                elements: elements(&edges[..words.len()]),
                words,
                padding,
            }
        },
    )
}

/// Elements that nest, from a number for each token. The first holds only that token.
fn elements(edges: &[u8]) -> Vec<(usize, usize, &'static str)> {
    let (mut all, mut open) = (vec![(0, 1, "1")], Vec::new());
    for (at, edge) in edges.iter().enumerate().skip(1) {
        if [0, 1].contains(edge) {
            open.push(all.len());
            all.push((at, edges.len(), ["1", "2"][at % 2]));
        }
        if [1, 2, 3].contains(edge)
            && let Some(closed) = open.pop()
        {
            all[closed].1 = at + 1;
        }
    }
    all
}

impl Sample {
    pub fn corpus(&self) -> Corpus {
        let mut builder = CorpusBuilder::new();
        for number in 0..self.padding {
            let word = format!("rare{}", number % 300);
            let layers = &[
                ("pos", "X"),
                ("lemma", &word),
                ("head", "0"),
                ("deprel", "z"),
            ];
            builder.push_token(Token {
                layers,
                ..Token::new(&word)
            });
        }
        builder.end_sentence().end_segment();
        for (at, it) in self.words.iter().enumerate() {
            for (.., n) in self.elements.iter().filter(|element| element.0 == at) {
                builder.open_element("e", &[("n", n)]);
            }
            let first = self
                .words
                .iter()
                .position(|other| other.sentence == it.sentence)
                .unwrap();
            let head = it.head.map_or(0, |head| head - first + 1).to_string();
            let layers = &[
                ("pos", it.pos),
                ("lemma", it.lemma),
                ("head", &head),
                ("deprel", it.deprel),
            ];
            builder.push_token(Token {
                layers,
                ..Token::new(it.word)
            });
            for _ in self.elements.iter().filter(|element| element.1 == at + 1) {
                builder.close_element("e");
            }
            let next = self.words.get(at + 1);
            if next.is_none_or(|next| next.sentence != it.sentence) {
                builder.end_sentence();
            }
            if next.is_none_or(|next| next.segment != it.segment) {
                builder.end_segment();
            }
        }
        builder.finish().unwrap()
    }

    fn is_edge_of_sentence(&self, at: usize) -> bool {
        at == 0 || at == self.words.len() || self.words[at - 1].sentence != self.words[at].sentence
    }
}

type Test = fn(&Sample, usize) -> bool;
pub const TESTS: [(&str, Test); 9] = [
    ("[]", |_, _| true),
    ("[]", |_, _| true),
    ("'a'", |it, at| it.words[at].word == "a"),
    ("'a'%c", |it, at| it.words[at].word != "b"),
    ("[pos='N']", |it, at| it.words[at].pos == "N"),
    ("[lemma='be']", |it, at| it.words[at].lemma == "be"),
    ("[lemma='an' & pos!='V']", |it, at| {
        it.words[at].lemma == "an" && it.words[at].pos != "V"
    }),
    ("[!e | word='b']", |it, at| {
        it.words[at].word == "b" || !it.elements.iter().any(|e| e.0 <= at && at < e.1)
    }),
    ("[_.e_n='2']", |it, at| {
        it.elements
            .iter()
            .rfind(|e| e.0 <= at && at < e.1)
            .is_some_and(|e| e.2 == "2")
    }),
];

/// Each is written inside `( ){1}`, so that no two tags pair up by chance.
const PLACES: [(&str, Test); 6] = [
    ("<s>", |it, at| {
        at < it.words.len() && it.is_edge_of_sentence(at)
    }),
    ("</s>", |it, at| {
        (at > 0 || it.padding > 0) && it.is_edge_of_sentence(at)
    }),
    ("<e>", |it, at| it.elements.iter().any(|e| e.0 == at)),
    ("</e>", |it, at| it.elements.iter().any(|e| e.1 == at)),
    ("<e_n='1'>", |it, at| {
        it.elements.iter().any(|e| e.0 == at && e.2 == "1")
    }),
    ("[: pos='V' :]", |it, at| {
        it.words.get(at).is_some_and(|it| it.pos == "V")
    }),
];

#[derive(Clone, Debug)]
pub enum Pattern {
    Token(usize),
    Place(usize),
    /// `[word != p.word]`
    OtherWord,
    /// The label `p` or `q` on one token.
    Label(usize, usize),
    Sequence(Vec<Pattern>),
    Choice(Vec<Pattern>),
    Repeat(Box<Pattern>, usize, Option<usize>),
    /// `<e> … </e>`
    Enclosed(Box<Pattern>),
    /// `(… containing 'b')`
    ContainingB(usize, usize),
}

/// Where a partial match stands, and the last token of each label.
pub type State = (usize, [Option<usize>; 2]);

pub fn patterns() -> impl Strategy<Value = Pattern> {
    let test = || 0..TESTS.len();
    let leaf = prop_oneof![
        8 => test().prop_map(Pattern::Token),
        3 => (0..PLACES.len()).prop_map(Pattern::Place),
        3 => (0..2usize, test()).prop_map(|(label, test)| Pattern::Label(label, test)),
        1 => Just(Pattern::OtherWord),
        1 => (test(), 1..4usize).prop_map(|(test, most)| Pattern::ContainingB(test, most)),
    ];
    leaf.prop_recursive(3, 8, 3, |inner| {
        let more = proptest::option::of(select(&[0, 1, 2, 5usize][..]));
        prop_oneof![
            3 => vec(inner.clone(), 2..4).prop_map(Pattern::Sequence),
            1 => vec(inner.clone(), 2..3).prop_map(Pattern::Choice),
            1 => inner.clone().prop_map(|it| Pattern::Enclosed(Box::new(it))),
            3 => (inner, 0..2usize, more).prop_map(|(it, min, more)| Pattern::Repeat(Box::new(it), min, more.map(|n| (min + n).max(1)))),
        ]
    })
}

impl Pattern {
    pub fn cql(&self) -> String {
        let all = |parts: &[Self], glue| parts.iter().map(Self::cql).collect::<Vec<_>>().join(glue);
        match self {
            Self::Token(test) => TESTS[*test].0.into(),
            Self::Place(place) => format!("({}){{1}}", PLACES[*place].0),
            Self::OtherWord => "[word != p.word]".into(),
            Self::Label(label, test) => format!("{}:{}", ["p", "q"][*label], TESTS[*test].0),
            Self::Sequence(parts) => format!("({})", all(parts, " ")),
            Self::Choice(parts) => format!("({})", all(parts, " | ")),
            Self::Repeat(inner, min, max) => {
                format!(
                    "({}){{{min},{}}}",
                    inner.cql(),
                    max.map_or(String::new(), |n| n.to_string())
                )
            }
            Self::Enclosed(inner) => format!("(<e> ({}){{1}} </e>)", inner.cql()),
            Self::ContainingB(test, most) => {
                format!("({}{{1,{most}}} containing 'b'){{1}}", TESTS[*test].0)
            }
        }
    }

    /// Where the matches that go on from any of `from` can stand, before the token at `end`.
    pub fn run(&self, sample: &Sample, end: usize, from: BTreeSet<State>) -> BTreeSet<State> {
        let words = &sample.words;
        let step = |takes: &dyn Fn(State) -> bool| {
            let taking = from.iter().filter(|&&state| state.0 < end && takes(state));
            taking
                .map(|&(at, labels)| (at + 1, labels))
                .collect::<BTreeSet<_>>()
        };
        let from_each = |inner: &Self, fits: &dyn Fn(usize, usize) -> bool| {
            let ends = |&state: &State| {
                inner
                    .run(sample, end, [state].into())
                    .into_iter()
                    .filter(move |to| fits(state.0, to.0))
            };
            from.iter().flat_map(ends).collect()
        };
        match self {
            Self::Token(test) => step(&|(at, _)| TESTS[*test].1(sample, at)),
            // A start tag stands with the token after it.
            Self::Place(place) => from
                .into_iter()
                .filter(|&(at, _)| at < end || !PLACES[*place].0.starts_with("<e") && *place > 0)
                .filter(|&(at, _)| PLACES[*place].1(sample, at))
                .collect(),
            Self::OtherWord => {
                step(&|(at, [p, _])| p.is_some_and(|p| words[p].word != words[at].word))
            }
            Self::Label(label, test) => {
                let mark = |(at, mut labels): State| {
                    labels[*label] = Some(at - 1);
                    (at, labels)
                };
                Self::Token(*test)
                    .run(sample, end, from)
                    .into_iter()
                    .map(mark)
                    .collect()
            }
            Self::Sequence(parts) => parts
                .iter()
                .fold(from, |from, part| part.run(sample, end, from)),
            Self::Choice(parts) => parts
                .iter()
                .flat_map(|part| part.run(sample, end, from.clone()))
                .collect(),
            Self::Repeat(inner, min, max) => {
                let mut all = (0..*min).fold(from, |from, _| inner.run(sample, end, from));
                for _ in *min..max.unwrap_or(usize::MAX) {
                    let more = inner.run(sample, end, all.clone());
                    if more.is_subset(&all) {
                        break;
                    }
                    all.extend(more);
                }
                all
            }
            Self::Enclosed(inner) => from_each(inner, &|start, end| {
                sample.elements.iter().any(|e| (e.0, e.1) == (start, end))
            }),
            Self::ContainingB(test, most) => {
                let run = Self::Repeat(Box::new(Self::Token(*test)), 1, Some(*most));
                from_each(&run, &|start, end| {
                    words[start..end].iter().any(|it| it.word == "b")
                })
            }
        }
    }
}

/// The spans that a strategy keeps of all those that match.
pub fn chosen(all: &BTreeSet<(usize, usize)>, strategy: Hits) -> Vec<(usize, usize)> {
    let none = |is_better: &dyn Fn(&(usize, usize)) -> bool| !all.iter().any(is_better);
    let is_shortest = |&(start, end): &(usize, usize)| none(&|it| it.0 == start && it.1 < end);
    let is_kept = |&&(start, end): &&(usize, usize)| match strategy {
        Hits::Shortest => {
            is_shortest(&(start, end)) && none(&|it| it.0 < start && it.1 == end && is_shortest(it))
        }
        Hits::Longest => none(&|&it| it != (start, end) && it.0 <= start && end <= it.1),
        Hits::Innermost => none(&|&it| it != (start, end) && start <= it.0 && it.1 <= end),
        Hits::All(max_len) => end - start <= max_len,
        _ => is_shortest(&(start, end)),
    };
    all.iter().filter(is_kept).copied().collect()
}
