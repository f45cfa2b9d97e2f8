//! Deadlines, cancelling and limits. Work is measured in progress reports, not by the clock.

use std::{
    ops::ControlFlow,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::Instant,
};

use lexometry_concordance::{ErrorKind, Fuzzy, Key, Limits, Query, Result};
use lexometry_corpus_index::{Corpus, CorpusBuilder, Token};

/// One document of `len` tokens, in segments of `segment_len`.
fn corpus(len: usize, segment_len: usize, word: impl Fn(usize) -> String) -> Corpus {
    let mut builder = CorpusBuilder::new();
    for at in 0..len {
        builder.push_token(Token::new(&word(at)));
        if (at + 1) % segment_len == 0 {
            builder.end_sentence().end_segment();
        }
    }
    builder.finish().unwrap()
}

/// Limits that cancel at one report, and the number of reports so far.
fn cancelling_at(last: usize) -> (Limits, Arc<AtomicUsize>) {
    let reports = Arc::new(AtomicUsize::new(0));
    let counter = reports.clone();
    let limits = Limits::new().progress(move |_: &str, _: usize, _: usize| {
        match counter.fetch_add(1, Relaxed) == last {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    });
    (limits, reports)
}

#[test]
fn a_deadline_stops_finding_sorting_and_grouping() -> Result<()> {
    let corpus = corpus(500, 50, |at| format!("w{}", at % 7));
    let late = Limits::new().deadline(Instant::now());
    let hits = || {
        Query::parse("w1")?
            .find(&corpus)
            .map(|hits| hits.limits(&late))
    };
    let errors = [
        Query::cql("[] []")?.find_with(&corpus, &late).unwrap_err(),
        Query::fuzzy("w1", Fuzzy::new(1))?
            .find_with(&corpus, &late)
            .unwrap_err(),
        hits()?.sort_by([Key::Right]).unwrap_err(),
        hits()?.frequencies([Key::Left]).unwrap_err(),
        hits()?.near(&Query::parse("w2")?, 1).unwrap_err(),
    ];
    for error in errors {
        assert!(error.kind() == ErrorKind::Cancelled && error.to_string().contains("out of time"));
    }
    Ok(())
}

#[test]
fn cancelling_once_stops_a_quadratic_constraint() -> Result<()> {
    let (limits, reports) = cancelling_at(30);
    let query = Query::cql("a:[] []* b:[] :: a.word != b.word")?;
    let error = query
        .find_with(corpus(100_000, 100_000, |_| "a".into()), &limits)
        .unwrap_err();
    assert_eq!(
        (error.kind(), reports.load(Relaxed)),
        (ErrorKind::Cancelled, 31)
    );
    Ok(())
}

#[test]
fn the_work_grows_no_faster_than_a_segment() -> Result<()> {
    let corpora = [5_000, 20_000].map(|len| corpus(len, len, |_| "a".into()));
    for query in [
        "'the|a' []{1000} 'of|a'",
        "'a' []{20,300} 'a'",
        "x:'a' []* 'a' </s>",
        "(?longest) ('a' x:'a')+",
        "<s> ('a' 'a')* </s>",
        "x:[] []* [word != x.word]",
        "x:[] []* [word = x.word] </s>",
        "'a' expand to s",
        "<s/> containing 'a' []*",
    ] {
        let [small, large] = [&corpora[0], &corpora[1]].map(|corpus| {
            let (limits, reports) = cancelling_at(usize::MAX);
            Query::cql(query)
                .unwrap()
                .find_with(corpus, &limits)
                .unwrap();
            reports.load(Relaxed)
        });
        assert!(large <= 6 * small, "{query}: {small} reports, then {large}");
    }
    Ok(())
}

#[test]
fn the_first_hits_need_only_the_start_of_the_corpus() -> Result<()> {
    let corpus = corpus(600_000, 20, |at| ["a", "b"][at % 2].into());
    let (query, searched) = (Query::cql("'a' 'b'")?, Arc::new(AtomicUsize::new(0)));
    let furthest = searched.clone();
    let limits = Limits::new()
        .max_hits(20)
        .progress(move |_: &str, done: usize, _: usize| {
            furthest.fetch_max(done, Relaxed);
            ControlFlow::Continue(())
        });
    let first = query.find_with(&corpus, &limits)?;
    assert!(first.total().is_none() && searched.load(Relaxed) < corpus.len() / 4);
    assert_eq!(first.hits(), &query.find(&corpus)?.hits()[..20]);
    let counted = query.find_with(&corpus, &limits.count_all(true))?;
    assert_eq!((counted.len(), counted.total()), (20, Some(300_000)));
    // Every window of the search reports the one document.
    assert_eq!(query.expand_to("text").count(&corpus)?, 1);
    Ok(())
}

#[test]
fn a_plain_query_need_not_wait_for_the_index() -> Result<()> {
    let corpus = corpus(200_000, 20, |at| format!("w{}", at * at % 1009));
    let (query, (limits, _)) = (Query::parse("w1 w4")?, cancelling_at(0));
    let error = query.find_with(&corpus, &limits).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Cancelled);
    assert_eq!(query.find(&corpus)?.len(), query.count(&corpus)?);
    Ok(())
}

#[test]
fn a_saved_corpus_counts_and_finds_what_an_unsaved_one_does() -> Result<()> {
    let spelling = |at: usize| match (at * at + at / 7) % 997 {
        number @ ..400 => format!("{}{}", ["w", "w", "W"][at % 3], number % 3),
        number => format!("w{number}"),
    };
    let lemma = |at: usize| match at % 11 {
        0 => "W1".into(),
        _ => spelling(at).to_lowercase(),
    };
    let corpus = corpus(20_000, 13, spelling).with_layer("lemma", (0..20_000).map(lemma))?;
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("a.lxm");
    let queries = [
        "'W1'",
        "'w1' 'w2'",
        "'w1'%c",
        "[lemma='w1']",
        "[lemma='W1|w2'] []",
        "[lemma='w1'%c]",
    ];
    let queries = queries.map(|text| Query::cql(text).unwrap());
    // Under cancelling, no index is built and every token is read.
    let read = |query: &Query| {
        query
            .find_with(&corpus, &cancelling_at(usize::MAX).0)
            .unwrap()
    };
    let expected = queries.each_ref().map(read);
    corpus.save(&path)?;
    let saved = Corpus::open(&path)?;
    for (query, expected) in queries.iter().zip(expected) {
        assert_eq!(query.find(&saved)?.hits(), expected.hits());
        let first = query.find_with(&saved, &Limits::new().max_hits(3).count_all(true))?;
        assert_eq!(
            (first.hits(), first.total()),
            (&expected.hits()[..3], expected.total())
        );
    }
    Ok(())
}

#[test]
fn the_deepest_queries_fit_on_the_stack() -> Result<()> {
    let corpus = Corpus::from_segments(["a a"])?;
    let nested =
        |open: &str, close: &str, levels| open.repeat(levels) + "'a'" + &close.repeat(levels);
    for query in [
        nested("(", " | 'b')+", 99),
        nested("(<s> ", " []? </s>)", 5),
        nested("(", " containing []){1}", 35),
        nested("", " containing []", 95),
        nested("[] within (", ")", 49),
    ] {
        assert!(Query::cql(&query)?.count(&corpus)? > 0);
    }
    Ok(())
}

#[test]
fn a_query_past_a_limit_is_refused() {
    let corpus = corpus(5000, 5000, |_| "a".into());
    for huge in [
        "[]{99999999999999999999}".into(),
        "(([]{50}){50}){50}".into(),
        "(".repeat(5000),
        "(".repeat(99) + "'a'" + &" containing []){1}".repeat(99),
        "(<s> ".repeat(99) + "'a'" + &" []? </s>)".repeat(99),
        "'a' ".repeat(50_000),
        format!("[]{}", " within s".repeat(5000)),
        format!("_{}", " --> _".repeat(5000)),
        "(<s> | </s> | [: word='a' :]) ".repeat(30) + "[]",
        "('a'+ containing 'a') 'a'".into(),
        "(?traditional) [] []* x:[] []* </s>".into(),
        // Each of these expressions is small enough alone.
        r"'\w{60}' ".repeat(12),
    ] {
        let error = Query::cql(&huge)
            .and_then(|query| query.find(&corpus))
            .unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Limit, "{error}");
    }
    assert!(Query::cql(r"'\w{60}'").unwrap().find(&corpus).is_ok());
    assert_eq!(
        Query::fuzzy("a", Fuzzy::new(17)).unwrap_err().kind(),
        ErrorKind::Limit
    );
}
