//! Scoring beads by where they stand: translators keep paragraphs, and no bead leaves its pair of
//! documents.
//!
//! A bead's score is a log-likelihood ratio against breaks that fall by chance. It is learned, so
//! paragraphs count for nothing where one side has none, or has one for every sentence.

use super::Bead;
use super::band::Cell;
use super::document::{Document, Start};
use super::priors::MAX_SIDE;
use super::search::Scorer;

const FORBIDDEN: f32 = -1e30;
/// No break counts against a bead by more than this.
const MIN_SCORE: f32 = -4.0;
/// How many beads the first guess counts as.
const GUESS_WEIGHT: f32 = 10.0;
/// The first guess at the share of breaks that are kept.
const KEPT: f32 = 0.9;

pub(super) struct Layout {
    /// For each side, by the place between two sentences.
    places: [Vec<Place>; 2],
    /// The score of a bead's edge, by what starts there on each side.
    edges: [[f32; 3]; 3],
    /// Whether there is only one paragraph on each side.
    is_flat: bool,
}

#[derive(Clone, Copy)]
struct Place {
    start: Start,
    /// The pair of documents that has the sentence before it.
    part: u32,
    /// The score of the places inside the span that ends here, by its size less one.
    inside: [f32; MAX_SIDE],
}

impl Layout {
    /// `borders` are the cells between pairs of documents. It learns from `beads`.
    pub(super) fn new(documents: &[Document; 2], borders: &[Cell], beads: &[&Bead]) -> Self {
        let rates = documents.each_ref().map(break_rate);
        let places = [0, 1].map(|side| {
            let inner = inner_scores(&documents[side], side, rates[side], beads);
            let part = |end| borders.partition_point(|border| border[side] < end) as u32;
            let place = |end| Place::new(&documents[side], end, part(end), inner);
            (0..=documents[side].len()).map(place).collect()
        });
        let has_breaks = |it: &Document| it.starts[1..].iter().any(|&it| it != Start::Sentence);
        Self {
            places,
            edges: edge_scores(documents, rates, beads),
            is_flat: !documents.iter().any(has_breaks),
        }
    }
}

impl Scorer for Layout {
    #[inline(always)]
    fn score(&self, end: Cell, shape: [usize; 2]) -> f32 {
        if self.is_flat || shape[0] == 0 || shape[1] == 0 {
            return 0.0;
        }
        let [sources, targets] = &self.places;
        let (source, target) = (&sources[end[0]], &targets[end[1]]);
        if source.part != target.part {
            return FORBIDDEN;
        }
        let edge = |a: &Place, b: &Place| self.edges[a.start as usize][b.start as usize];
        let opening = edge(&sources[end[0] - shape[0]], &targets[end[1] - shape[1]]);
        // Two beads share each edge.
        (opening + edge(source, target)) / 2.0
            + source.inside[shape[0] - 1]
            + target.inside[shape[1] - 1]
    }
}

impl Place {
    fn new(document: &Document, end: usize, part: u32, inner: [f32; 3]) -> Self {
        let inside = |crossed: usize| {
            let starts = &document.starts[end.saturating_sub(crossed)..end];
            starts.iter().map(|&start| inner[start as usize]).sum()
        };
        Self {
            start: start_at(document, end),
            part,
            inside: std::array::from_fn(inside),
        }
    }
}

fn start_at(document: &Document, place: usize) -> Start {
    *document.starts.get(place).unwrap_or(&Start::Document)
}

/// The share of the places inside documents at which a paragraph starts.
fn break_rate(document: &Document) -> f32 {
    const SMOOTHING: f32 = 0.01;
    let count = |kind| document.starts.iter().filter(|&&it| it == kind).count() as f32 + SMOOTHING;
    count(Start::Paragraph) / (count(Start::Paragraph) + count(Start::Sentence))
}

/// The log ratio to `chance` of a share that was seen `count` times in `total`, or else is guessed.
fn log_ratio(count: f32, total: f32, guess: f32, chance: f32) -> f32 {
    let share = (count + GUESS_WEIGHT * guess) / (total + GUESS_WEIGHT);
    (share / chance).ln().max(MIN_SCORE)
}

/// The score of each kind of start inside one side of a bead.
fn inner_scores(document: &Document, side: usize, rate: f32, beads: &[&Bead]) -> [f32; 3] {
    let mut counts = [0.0; 3];
    for place in beads.iter().flat_map(|bead| bead.side(side).skip(1)) {
        counts[document.starts[place] as usize] += 1.0;
    }
    // Where nearly every sentence is a paragraph, beads have to cross them.
    let guess = rate * (1.0 - KEPT).max(rate.powi(8));
    let total = counts[0] + counts[1];
    [
        log_ratio(counts[0], total, 1.0 - guess, 1.0 - rate).min(1.0),
        log_ratio(counts[1], total, guess, rate),
        FORBIDDEN,
    ]
}

/// The ends of documents are given, so they are no evidence.
fn edge_scores(documents: &[Document; 2], rates: [f32; 2], beads: &[&Bead]) -> [[f32; 3]; 3] {
    let mut counts = [[0.0; 3]; 3];
    for bead in beads {
        let [source, target] = [0, 1].map(|side| start_at(&documents[side], bead.end()[side]));
        counts[source as usize][target as usize] += 1.0;
    }
    let total = counts[..2].iter().map(|row| row[0] + row[1]).sum();
    let beyond_chance = KEPT * (rates[0].min(rates[1]) - rates[0] * rates[1]);
    let mut scores = [[0.0; 3]; 3];
    for [source, target] in [[0, 0], [0, 1], [1, 0], [1, 1]] {
        let chance = [1.0 - rates[0], rates[0]][source] * [1.0 - rates[1], rates[1]][target];
        let guess = chance
            + if source == target {
                beyond_chance
            } else {
                -beyond_chance
            };
        scores[source][target] = log_ratio(counts[source][target], total, guess, chance);
    }
    scores
}
