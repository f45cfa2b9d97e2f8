//! The report's figures, as inline SVG. The style sheet colours them.

use std::collections::BTreeSet;

use lexometry::{alignment::Link, base::escape::xml, clustering::Dendrogram, lexicon::KeywordLink};
use unicode_width::UnicodeWidthStr;

/// The height of a row of text.
const ROW: f64 = 22.0;

fn svg(description: &str, width: f64, height: f64, content: String) -> String {
    let size = format!(
        "width=\"{width:.0}\" height=\"{height:.0}\" viewBox=\"0 0 {width:.0} {height:.0}\""
    );
    format!("<svg role=\"img\" aria-label=\"{description}\" {size}>{content}</svg>\n")
}

fn label(x: f64, y: f64, anchor: &str, class: &str, text: &str) -> String {
    format!(
        "<text x=\"{x:.1}\" y=\"{y:.1}\" text-anchor=\"{anchor}\" class=\"{class}\">{}</text>",
        xml(text)
    )
}

fn path(class: &str, steps: &str) -> String {
    format!("<path class=\"{class}\" d=\"{steps}\"/>")
}

/// Room for the widest of some labels.
fn margin<'a>(labels: impl IntoIterator<Item = &'a str>) -> f64 {
    labels
        .into_iter()
        .map(|label| label.width())
        .max()
        .unwrap_or(0) as f64
        * 7.5
        + 14.0
}

fn middle(row: usize) -> f64 {
    (row as f64 + 0.5) * ROW
}

/// A row for each term, with a tick wherever it occurs. Places run from 0 to 1.
pub fn dispersion(terms: &[(&str, Vec<f64>)]) -> String {
    const WIDTH: f64 = 480.0;
    let left = margin(terms.iter().map(|(term, _)| *term));
    let rows = terms.iter().enumerate().map(|(row, (term, places))| {
        let (y, pixels) = (
            middle(row),
            places
                .iter()
                .map(|place| (left + place * WIDTH) as u32)
                .collect::<BTreeSet<_>>(),
        );
        let ticks: String = pixels
            .iter()
            .map(|x| format!("M{x} {}v14", y - 7.0))
            .collect();
        label(left - 8.0, y, "end", "", term)
            + &path("rule", &format!("M{left} {y}h{WIDTH}"))
            + &path("mark", &ticks)
    });
    svg(
        "Where each term occurs",
        left + WIDTH + 4.0,
        terms.len() as f64 * ROW,
        rows.collect(),
    )
}

/// Leaves on the left, and the root on the right.
pub fn dendrogram(tree: &Dendrogram, names: &[String]) -> String {
    const WIDTH: f64 = 320.0;
    let (left, paths) = (margin(names.iter().map(String::as_str)), tree.paths());
    let mut order: Vec<_> = (0..names.len()).collect();
    order.sort_by_key(|&leaf| &paths[leaf]);
    let (mut places, mut content) = (vec![(left, 0.0); names.len()], String::new());
    for (row, &leaf) in order.iter().enumerate() {
        places[leaf].1 = middle(row);
        content += &label(left - 6.0, middle(row), "end", "", &names[leaf]);
    }
    let highest = tree
        .merges()
        .iter()
        .map(|merge| merge.height)
        .fold(f64::MIN_POSITIVE, f64::max);
    for merge in tree.merges() {
        let ([(x1, y1), (x2, y2)], x) = (
            merge.children.map(|child| places[child]),
            left + WIDTH * merge.height / highest,
        );
        content += &path("mark", &format!("M{x1:.1} {y1:.1}H{x:.1}V{y2:.1}H{x2:.1}"));
        places.push((x, (y1 + y2) / 2.0));
    }
    svg(
        "Words grouped by their contexts",
        left + WIDTH + 4.0,
        names.len() as f64 * ROW,
        content,
    )
}

/// Source words down the side and target words along the top, with a square for each link.
pub fn alignment_grid(source: &[&str], target: &[&str], links: &[Link]) -> String {
    let (left, top) = (
        margin(source.iter().copied()),
        margin(target.iter().copied()) * 0.75 + 8.0,
    );
    let (width, height) = (target.len() as f64 * ROW, source.len() as f64 * ROW);
    let across =
        (0..=source.len()).map(|row| format!("M{left} {}h{width}", top + row as f64 * ROW));
    let down =
        (0..=target.len()).map(|column| format!("M{} {top}v{height}", left + column as f64 * ROW));
    let mut content = path("rule", &across.chain(down).collect::<String>());
    content.extend(
        source
            .iter()
            .enumerate()
            .map(|(row, word)| label(left - 6.0, top + middle(row), "end", "source", word)),
    );
    for (column, word) in target.iter().enumerate() {
        let turned = format!(
            "translate({} {}) rotate(-45)",
            left + middle(column),
            top - 8.0
        );
        content += &format!(
            "<g transform=\"{turned}\">{}</g>",
            label(0.0, 0.0, "start", "target", word)
        );
    }
    for link in links {
        let (x, y) = (
            left + f64::from(link.target) * ROW + 3.0,
            top + f64::from(link.source) * ROW + 3.0,
        );
        content += &format!(
            "<rect class=\"source\" x=\"{x}\" y=\"{y}\" width=\"16\" height=\"16\" rx=\"3\" opacity=\"{:.2}\"/>",
            link.probability
        );
    }
    svg(
        "Word links",
        left + width + top,
        top + height + 2.0,
        content,
    )
}

/// One language's keywords on each side, joined by lines as thick as they are frequent.
pub fn cluster_graph(links: &[KeywordLink]) -> String {
    const GAP: f64 = 70.0;
    let (mut sides, mut edges) = ([Vec::new(), Vec::new()], Vec::new());
    for KeywordLink {
        source,
        target,
        frequency,
    } in links
    {
        let rows = [(0, &**source), (1, &**target)].map(|(side, keyword)| {
            sides[side]
                .iter()
                .position(|known| *known == keyword)
                .unwrap_or_else(|| {
                    sides[side].push(keyword);
                    sides[side].len() - 1
                })
        });
        edges.push((rows, *frequency));
    }
    let (left, rows) = (
        margin(sides[0].iter().copied()),
        sides[0].len().max(sides[1].len()),
    );
    let y = |side: usize, row: usize| middle(row) + (rows - sides[side].len()) as f64 * ROW / 2.0;
    let mut content = String::new();
    for ([source, target], frequency) in edges {
        let (thickness, steps) = (
            1.0 + f64::from(frequency.max(1)).ln() / 2.0,
            format!("M{left} {}L{} {}", y(0, source), left + GAP, y(1, target)),
        );
        content += &format!(
            "<g stroke-width=\"{thickness:.1}\">{}</g>",
            path("line", &steps)
        );
    }
    content.extend(
        sides[0]
            .iter()
            .enumerate()
            .map(|(row, keyword)| label(left - 6.0, y(0, row), "end", "source", keyword)),
    );
    content.extend(
        sides[1]
            .iter()
            .enumerate()
            .map(|(row, keyword)| label(left + GAP + 6.0, y(1, row), "start", "target", keyword)),
    );
    svg(
        "A cluster of synonymous keywords",
        left + GAP + margin(sides[1].iter().copied()),
        rows as f64 * ROW,
        content,
    )
}
