//! The results as web pages.

use cli::{
    Result,
    page::{card, html},
};
use lexometry::{
    association::{SimilarWord, SketchDifference, SketchRow},
    base::escape::xml,
    concordance::{Context, Line},
    corpus_index::Collection,
};

const STYLE: &str = include_str!("page.css");
/// So many lines of each row's concordance are in the page, with so many tokens on each side.
const LINES: usize = 10;
const CONTEXT: usize = 10;
/// A difference of logDice from which a row has its whole colour.
const FULL_LEAN: f64 = 4.0;

pub fn sketch(title: &str, rows: &[SketchRow], text: &Collection) -> Result<String> {
    let mut cards = String::new();
    for rows in rows.chunk_by(|a, b| a.relation == b.relation) {
        let mut body = String::from(
            "<div class=\"row names\"><b></b><span>count</span><span>score</span></div>\n",
        );
        for row in rows {
            body += &collocate(row, text)?;
        }
        cards += &card(
            "",
            &rows[0].relation,
            &rows[0].relation_frequency.to_string(),
            &body,
        );
    }
    let subtitle =
        "Collocates in each grammatical relation, by logDice. Open a row for its concordance.";
    Ok(html(title, subtitle, STYLE, &cards))
}

fn collocate(row: &SketchRow, text: &Collection) -> Result<String> {
    let hits = row
        .concordance(text)?
        .sample(LINES, 0)
        .context(Context::Tokens(CONTEXT));
    let item = |line: Line| {
        let [document, left, hit, right] = [
            line.document(),
            &line.left(),
            &line.keyword(),
            &line.right(),
        ]
        .map(xml);
        let is_joined = !right.is_empty()
            && !hits
                .view_of(line.hit)
                .stream()
                .space_before(line.hit.span.end);
        let space = if is_joined { "" } else { " " };
        format!("<li title=\"{document}\">{left} <mark>{hit}</mark>{space}{right}")
    };
    let lines: String = hits.lines().map(item).collect();
    let (word, example) = (xml(&row.collocate), xml(&row.example));
    Ok(format!(
        "<details><summary><b>{word}<i>{example}</i></b><span>{}</span><span>{:.1}</span></summary>\
         <ul>{lines}</ul></details>\n",
        row.frequency, row.score
    ))
}

pub fn difference([own, other]: [&str; 2], rows: &[SketchDifference]) -> String {
    let names = format!(
        "<div class=\"row pair names\"><b></b><span class=\"own\">{}</span><span class=\"other\">{}</span></div>\n",
        xml(own),
        xml(other)
    );
    let relation = |rows: &[SketchDifference]| {
        let body: String = rows.iter().map(pair).collect();
        card("", &rows[0].relation, "", &(names.clone() + &body))
    };
    let cards: String = rows
        .chunk_by(|a, b| a.relation == b.relation)
        .map(relation)
        .collect();
    let subtitle = format!(
        "Each collocate's count and logDice with both words. Blue leans to {own}, and orange to {other}."
    );
    html(&format!("{own} and {other}"), &subtitle, STYLE, &cards)
}

fn pair(row: &SketchDifference) -> String {
    let lean = row.score.unwrap_or(0.0) - row.other_score.unwrap_or(0.0);
    let colour = if lean > 0.0 { "source" } else { "target" };
    let percent = 22.0 * (lean.abs() / FULL_LEAN).min(1.0);
    let cells = |count: usize, score: Option<f64>| match score {
        Some(score) => format!("<span>{count}</span><span>{score:.1}</span>"),
        None => "<span></span><span>–</span>".into(),
    };
    format!(
        "<div class=\"row pair\" style=\"background: color-mix(in srgb, var(--{colour}) {percent:.0}%, transparent)\">\
         <b>{}</b>{}{}</div>\n",
        xml(&row.collocate),
        cells(row.frequency, row.score),
        cells(row.other_frequency, row.other_score)
    )
}

pub fn similar(title: &str, words: &[SimilarWord]) -> String {
    let row = |it: &SimilarWord| {
        let percent = 100.0 * it.score / words[0].score;
        format!(
            "<div class=\"row ranked\" style=\"background: linear-gradient(to right, var(--rule) {percent:.0}%, transparent 0)\">\
             <b>{}</b><span>{:.3}</span></div>\n",
            xml(&it.word),
            it.score
        )
    };
    let body: String = words.iter().map(row).collect();
    let subtitle = "The words that keep the same company, in the same relations.";
    html(
        title,
        subtitle,
        STYLE,
        &card("", "Similar words", "score", &body),
    )
}
