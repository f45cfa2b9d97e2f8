//! The results as web pages of plots.

use cli::page::{card, html};
use lexometry::{
    association::{Rate, Timeline, Trend},
    base::{Record, escape::xml},
};

const STYLE: &str = include_str!("page.css");
/// The room for the labels of the axes, and around the rest.
const LEFT: f64 = 54.0;
const BOTTOM: f64 = 24.0;
const MARGIN: f64 = 10.0;
/// The width that one label of a period takes.
const LABEL: f64 = 90.0;

pub fn rates(query: &str, attribute: &str, rates: &[Rate]) -> String {
    let header: String = Rate::COLUMNS.iter().map(|it| format!("<th>{it}")).collect();
    let row = |it: &Rate| {
        let Rate {
            frequency,
            tokens,
            per_million,
            low,
            high,
            ..
        } = it;
        format!(
            "<tr><td>{}<td>{frequency}<td>{tokens}<td>{per_million:.1}<td>{low:.1}<td>{high:.1}\n",
            xml(&it.period)
        )
    };
    let table = format!(
        "<table><tr>{header}\n{}</table>",
        String::from_iter(rates.iter().map(row))
    );
    let cards = card(
        "wide",
        "Per million tokens",
        "",
        &Plot::new(rates, 1000.0, 340.0).svg(),
    ) + &card("wide", "Periods", "", &table);
    html(
        query,
        &format!("Its rate by {attribute}. The band is the 95% interval."),
        STYLE,
        &cards,
    )
}

pub fn words(attribute: &str, trends: &[Trend], timeline: &Timeline, is_relative: bool) -> String {
    let word = |it: &Trend| {
        let trend = match is_relative {
            true => format!("{:+.1}%", 100.0 * it.trend),
            false => format!("{:+.1}", it.trend),
        };
        let p = if it.p < 0.001 {
            "< 0.001".into()
        } else {
            format!("= {:.3}", it.p)
        };
        let plot = Plot::new(&it.rates(timeline), 330.0, 150.0).svg();
        card(
            if it.trend < 0.0 { "falls" } else { "" },
            &it.word,
            &format!("{trend}, p {p}"),
            &plot,
        )
    };
    let subtitle = "Each word's rate per million tokens with its 95% interval, its Theil–Sen slope and \
        its Mann–Kendall test. Blue rises and orange falls.";
    html(
        &format!("Trends by {attribute}"),
        subtitle,
        STYLE,
        &String::from_iter(trends.iter().map(word)),
    )
}

/// A line with its band. There is at least one rate.
struct Plot<'a> {
    rates: &'a [Rate],
    width: f64,
    height: f64,
    /// The rate between two lines of the grid, and the number of such steps.
    step: f64,
    steps: f64,
}

impl<'a> Plot<'a> {
    fn new(rates: &'a [Rate], width: f64, height: f64) -> Self {
        // The wide interval of one small period is cut off, so that it does not flatten the line.
        let highest = |value: fn(&Rate) -> f64| rates.iter().map(value).fold(0.0, f64::max);
        let top = match (highest(|it| it.per_million), highest(|it| it.high)) {
            (0.0, interval) => interval,
            (rate, interval) => interval.min(1.5 * rate),
        };
        let least_step = top / (height / 50.0).floor();
        let power = 10f64.powf(least_step.log10().floor());
        let mut round_steps = [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power);
        let step = round_steps
            .find(|&it| it >= least_step)
            .unwrap_or(10.0 * power);
        Self {
            rates,
            width,
            height,
            step,
            steps: (top / step).ceil(),
        }
    }

    fn x(&self, rate: &Rate) -> f64 {
        let (first, last) = (self.rates[0].time, self.rates[self.rates.len() - 1].time);
        let share = if first < last {
            (rate.time - first) / (last - first)
        } else {
            0.5
        };
        LEFT + share * (self.width - LEFT - LABEL / 2.5)
    }

    fn y(&self, per_million: f64) -> f64 {
        let share = (per_million / (self.step * self.steps)).min(1.0);
        MARGIN + (1.0 - share) * (self.height - BOTTOM - MARGIN)
    }

    fn svg(&self) -> String {
        let point = |rate: &Rate, value: f64| format!("{:.1},{:.1} ", self.x(rate), self.y(value));
        let line: String = self
            .rates
            .iter()
            .map(|it| point(it, it.per_million))
            .collect();
        let upper = self.rates.iter().map(|it| point(it, it.high));
        let band: String = upper
            .chain(self.rates.iter().rev().map(|it| point(it, it.low)))
            .collect();
        format!(
            "<svg viewBox=\"0 0 {} {}\" role=\"img\">{}{}<polygon class=\"band\" points=\"{band}\"/>\
             <polyline class=\"rate\" points=\"{line}\"/>{}</svg>",
            self.width,
            self.height,
            self.grid(),
            self.periods(),
            self.dots()
        )
    }

    fn grid(&self) -> String {
        let line = |number: u32| {
            let rate = self.step * f64::from(number);
            let (y, end) = (self.y(rate), self.width - MARGIN);
            format!(
                "<path class=\"rule\" d=\"M{LEFT},{y:.1}H{end}\"/><text x=\"{}\" y=\"{y:.1}\" text-anchor=\"end\">{}</text>",
                LEFT - 6.0,
                rate as f32
            )
        };
        (0..=self.steps as u32).map(line).collect()
    }

    /// The labels of as many periods as fit.
    fn periods(&self) -> String {
        let (mut labels, mut free_from) = (String::new(), 0.0);
        for rate in self.rates {
            let (x, y) = (self.x(rate), self.height - MARGIN / 1.25);
            if x >= free_from {
                labels += &format!(
                    "<text x=\"{x:.1}\" y=\"{y}\" text-anchor=\"middle\">{}</text>",
                    xml(&rate.period)
                );
                free_from = x + LABEL * (rate.period.len() as f64 / 10.0).max(0.6);
            }
        }
        labels
    }

    /// A dot for each period, if there is room for them.
    fn dots(&self) -> String {
        let dot = |it: &Rate| {
            let (x, y) = (self.x(it), self.y(it.per_million));
            let tip = format!(
                "{}: {} in {} tokens",
                xml(&it.period),
                it.frequency,
                it.tokens
            );
            format!("<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"3\"><title>{tip}</title></circle>")
        };
        let has_room = self.rates.len() as f64 <= self.width / 10.0;
        self.rates.iter().filter(|_| has_room).map(dot).collect()
    }
}
