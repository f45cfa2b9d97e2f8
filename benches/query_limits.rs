//! How long hostile queries take, and how soon after its deadline each kind of work stops.

use std::time::{Duration, Instant};

use lexometry::{
    concordance::{Fuzzy, Key, Limits, Query, Result},
    corpus_index::{Corpus, CorpusBuilder, Token},
};

const HOSTILE: [&str; 12] = [
    "'the|a' []{1000} 'of|a'",
    "'a' []{0,1000} 'b'",
    "[] []* [strlen(word) = 99]",
    "(?longest) []+",
    "([]? []?){0,200} [] </s>",
    "x:[] []* y:[] []* </s>",
    "x:[] []* [word != x.word]",
    "(?traditional) x:[] []* y:[] [] []* </s>",
    "([]{1,100} containing 'a') []",
    "[] expand to s",
    "(meet [] [] -100000 100000)",
    "[] !within ([] []{0,500} [])",
];
/// Only the deadline bounds this one.
const QUADRATIC: &str = "x:[] []* y:[] :: strlen(x.word) > 99 & x.word != y.word";

/// One document of `len` tokens, in segments of `segment_len`.
fn corpus(len: usize, segment_len: usize, word: impl Fn(usize) -> String) -> Result<Corpus> {
    let mut builder = CorpusBuilder::new();
    for at in 0..len {
        builder.push_token(Token::new(&word(at)));
        if (at + 1) % segment_len == 0 {
            builder.end_sentence().end_segment();
        }
    }
    builder.finish()
}

/// Prints the most by which some work outlasts any of several deadlines.
fn overrun<T>(name: &str, work: impl Fn(&Limits) -> Result<T>) {
    let late_by = |milliseconds| {
        let deadline = Instant::now() + Duration::from_millis(milliseconds);
        let _outcome = work(&Limits::new().deadline(deadline));
        deadline.elapsed()
    };
    let worst = [1, 10, 40, 150].map(late_by).into_iter().max();
    println!("{:>10.1?} late  {name}", worst.unwrap_or_default());
}

fn main() -> Result<()> {
    let same = corpus(1_000_000, 1_000_000, |_| "a".into())?;
    for text in HOSTILE {
        let (query, start) = (Query::cql(text)?, Instant::now());
        let outcome = query.find_with(&same, &Limits::new().timeout(Duration::from_secs(10)));
        let outcome = outcome.map(|hits| hits.len()).map_err(|error| error.kind());
        println!("{:>10.1?} {outcome:?}  {text}", start.elapsed());
    }
    let varied = corpus(10_000_000, 25, |at| {
        format!(
            "w{}",
            1_000_000 / (1 + at * 7919 % 999_983) + at % 3 * (at % 200_003)
        )
    })?;
    for text in HOSTILE
        .into_iter()
        .chain([QUADRATIC, r"'(\w*\d){20}' 'w1.*'"])
    {
        let query = Query::cql(text)?;
        overrun(text, |limits| query.find_with(&same, limits));
        overrun("  on ten million varied tokens", |limits| {
            query.find_with(&varied, limits)
        });
    }
    let (plain, fuzzy) = (
        Query::parse("w1 * w2")?,
        Query::fuzzy("w100 w200", Fuzzy::new(2))?,
    );
    overrun("a plain query, with no index yet", |limits| {
        plain.find_with(&varied, limits)
    });
    overrun("a fuzzy query", |limits| fuzzy.find_with(&varied, limits));
    let all = Query::cql("[]")?.find(&varied)?;
    let copies = std::cell::RefCell::new(vec![all; 8]);
    let hits = |limits: &Limits| {
        copies
            .borrow_mut()
            .pop()
            .expect("one for each run")
            .limits(limits)
    };
    overrun("sorting ten million hits", |limits| {
        hits(limits).sort_by([Key::Right])
    });
    overrun("grouping them", |limits| {
        hits(limits).frequencies([Key::Match, Key::Offset(1)])
    });
    Ok(())
}
