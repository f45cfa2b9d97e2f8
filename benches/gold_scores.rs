//! Our association scores against those that the UCS toolkit and pandas-association-measures
//! publish.

use std::f64::consts::LOG10_2;

use lexometry::{
    association::{Contingency, Measure},
    base::{Result, Source, Text, table::Sheet},
};

fn read(name: &str) -> Result<Text> {
    let text = Source::path(support::data(&format!("formats/{name}"))).decode(Default::default())?;
    let rows: Vec<_> = text
        .lines()
        .map(|(_, line)| line)
        .filter(|line| !line.starts_with('#'))
        .collect();
    Ok(Text::new("gold.tsv", rows.join("\n")))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // The last number turns our logarithms into theirs.
    for (file, column, measure, scale) in [
        ("ucs-gold-100.ds", "am.MI", Measure::Pmi, LOG10_2),
        ("ucs-gold-100.ds", "am.MI3", Measure::Mi3, LOG10_2),
        ("ucs-gold-100.ds", "am.Dice", Measure::Dice, 1.0),
        ("ucs-gold-100.ds", "am.t.score", Measure::TScore, 1.0),
        ("ucs-gold-100.ds", "am.z.score", Measure::ZScore, 1.0),
        (
            "ucs-gold-100.ds",
            "am.chi.squared",
            Measure::ChiSquared,
            1.0,
        ),
        (
            "ucs-gold-100.ds",
            "am.chi.squared.corr",
            Measure::ChiSquaredYates,
            1.0,
        ),
        (
            "ucs-gold-100.ds",
            "am.log.likelihood",
            Measure::LogLikelihood,
            1.0,
        ),
        ("ucs-gold-100.ds", "am.Fisher.pv", Measure::Fisher, 1.0),
        (
            "ucs-gold-100.ds",
            "am.odds.ratio",
            Measure::OddsRatio,
            std::f64::consts::LOG10_E,
        ),
        ("log-ratio-gold.tsv", "lr", Measure::LogRatio, 1.0),
    ] {
        let (text, mut agreeing, mut infinite) = (read(file)?, 0, 0);
        let table = Sheet::parse(&text)?;
        let rows = table.select(["f", "f1", "f2", "N", column])?;
        for (_, [pair, first, second, total, gold]) in &rows {
            let score = scale
                * measure.of(Contingency::new(
                    pair.parse()?,
                    first.parse()?,
                    second.parse()?,
                    total.parse()?,
                )?);
            let gold: f64 = gold.parse()?;
            // UCS writes an infinite odds ratio as 10⁷, where we add ½ to each cell.
            if gold == 1e7 {
                infinite += 1;
            } else if (score - gold).abs() <= 1e-6 * gold.abs().max(1.0) {
                agreeing += 1;
            } else {
                println!("  {measure} of {pair} {first} {second} {total} is {score}, not {gold}");
            }
        }
        println!("{measure}: {agreeing} of {} agree", rows.len() - infinite);
    }
    let (text, mut undefined) = (read("df-zeros.tsv")?, 0);
    for (_, [a, b, c, d]) in Sheet::parse(&text)?.select(["O11", "O12", "O21", "O22"])? {
        let table = Contingency::from_cells(a.parse()?, b.parse()?, c.parse()?, d.parse()?);
        undefined += Measure::ALL
            .iter()
            .filter(|measure| measure.of(table).is_nan())
            .count();
    }
    println!("tables with zero cells: {undefined} scores are NaN");
    Ok(())
}
