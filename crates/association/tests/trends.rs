//! Periods, rates and trends, and keywords of one part against another.

use lexometry_association::{Keywords, Period, Result, Timeline, Trends};
use lexometry_concordance::Query;
use lexometry_corpus_index::{Corpus, CorpusBuilder};

/// A document for each date and text.
fn dated(texts: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>) -> Result<Corpus> {
    let mut builder = CorpusBuilder::new();
    for (date, text) in texts {
        builder
            .start_document("a")
            .set_attribute("date", date.as_ref())
            .push_text(text.as_ref());
    }
    builder.finish()
}

#[test]
fn dates_in_any_spelling_are_grouped_and_ordered() -> Result<()> {
    let corpus = dated([
        ("2021-01-31", "a b"),
        ("5 Dec 2020", "a a a b"),
        ("unknown", "a"),
        ("2020/12/24", "b"),
        ("", "a"),
        ("2020", "a"),
    ])?;
    let hits = Query::parse("a")?.find(&corpus)?;
    let shown = |timeline: Timeline| {
        let rates = timeline.rates(&hits).unwrap().into_iter();
        let rows = rates.map(|it| format!("{} {}/{}", it.period, it.frequency, it.tokens));
        (
            rows.collect::<Vec<_>>().join(", "),
            timeline.undated_tokens(),
        )
    };
    let by = |period| Timeline::by(&corpus, "date", period).map(shown);
    assert_eq!(by(Period::Year)?, ("2020 4/6, 2021 1/2".into(), 2));
    assert_eq!(by(Period::Month)?, ("2020-12 3/5, 2021-01 1/2".into(), 3));
    assert_eq!(shown(Timeline::new(&corpus, "date")?), by(Period::Day)?);
    let error = Timeline::new(dated([("spring", "a")])?, "date").unwrap_err();
    assert!(error.to_string().contains("`spring`"));
    Ok(())
}

#[test]
fn steady_change_comes_before_noise_and_heeds_gaps_in_time() -> Result<()> {
    let text = |(year, noise): (usize, usize)| {
        let words = [
            "web ".repeat(year),
            "the ".repeat(noise),
            "of ".repeat(90 - noise),
        ];
        (year.to_string(), words.concat() + &". ".repeat(10 - year))
    };
    let corpus = dated([(10, 80), (0, 10), (1, 50), (2, 5), (4, 60), (8, 30)].map(text))?;
    let timeline = Timeline::new(&corpus, "date")?;
    let trends = Trends::new().find(&timeline)?;
    assert_eq!(
        (&*trends[0].word, trends[0].trend, trends.len()),
        ("web", 10_000.0, 3)
    );
    assert!(trends[1].trend.abs() > trends[0].trend && trends[1].p > 0.05);
    assert_eq!(trends[0].rates(&timeline)[5].per_million, 100_000.0);
    assert!((Trends::new().relative(true).find(&timeline)?[0].trend - 6.0 / 25.0).abs() < 1e-12);
    assert!(
        Trends::new()
            .find(&Timeline::new(dated([("1", "a")])?, "date")?)
            .is_err()
    );
    Ok(())
}

#[test]
fn one_long_text_makes_no_keyword() -> Result<()> {
    let view = dated([
        ("1", "whale whale whale sea"),
        ("1", "sea"),
        ("2", "whale land land"),
    ])?
    .view();
    let part = view.subcorpus(["date=1"])?;
    let words = |finder: Keywords, reference| {
        let rows = finder.find(&part, reference).unwrap().into_iter();
        rows.map(|it| (it.word, it.reference_frequency))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        words(Keywords::new().min_documents(2), part.complement()),
        [("sea".into(), 0)]
    );
    // A part of the same corpus is counted by id, and another corpus by word.
    let apart = part.complement().to_corpus()?.view();
    assert_eq!(
        words(Keywords::new(), part.complement()),
        words(Keywords::new(), apart)
    );
    Ok(())
}
