//! Points that the path of beads is thought to pass, found before any search.

use lexometry_base::Tally;
use rayon::prelude::*;

use super::band::Cell;
use super::lexical::Seeker;

/// How much likelier a tie must be than chance finding one anywhere.
const MIN_ODDS: f32 = 7.5;
/// A cue whose partner is in more sentences ties none of them.
const MAX_PARTNERS: usize = 100;

/// The longest ascending chain of sentence pairs that rare cues tie together, or that are `twins`,
/// wherever in a pair of documents they are. This is what finds the way past a missing chapter.
/// `borders` are the cells between pairs of documents.
pub(super) fn anchors(source: &Seeker, borders: &[Cell], twins: &[Cell]) -> Vec<Cell> {
    let best_match = |tally: &mut Tally<f32>, sentence: usize| {
        if let Ok(found) = twins.binary_search_by_key(&sentence, |twin| twin[0]) {
            return Some(twins[found]);
        }
        let part = borders.partition_point(|border| border[0] <= sentence);
        let [left, right] = [part - 1, part].map(|border| borders[border][1]);
        for (partners, gain) in source.partners_of(sentence) {
            let [first, end] =
                [left, right].map(|at| partners.partition_point(|&it| (it as usize) < at));
            if end - first <= MAX_PARTNERS && gain > 0.0 {
                for &partner in &partners[first..end] {
                    tally.add(partner, gain);
                }
            }
        }
        let gains = tally.take().into_iter();
        let (partner, gain) = gains.max_by(|(_, gain), (_, other)| gain.total_cmp(other))?;
        let min_gain = (MIN_ODDS * (right - left + 1) as f32).ln();
        (gain >= min_gain).then_some([sentence, partner as usize])
    };
    let sentences = (0..source.len()).into_par_iter();
    let matches = sentences.map_init(|| Tally::new(source.ends_opposite()), best_match);
    longest_chain(&matches.flatten().collect::<Vec<_>>())
}

/// The longest subsequence of cells, given by row, whose columns ascend too: patience sorting.
fn longest_chain(cells: &[Cell]) -> Vec<Cell> {
    // For each length, the cell of lowest column that ends a chain so long.
    let mut tails: Vec<usize> = Vec::new();
    let mut previous = Vec::new();
    for (at, &[_, column]) in cells.iter().enumerate() {
        let len = tails.partition_point(|&tail| cells[tail][1] < column);
        previous.push(len.checked_sub(1).map(|before| tails[before]));
        match tails.get_mut(len) {
            Some(tail) => *tail = at,
            None => tails.push(at),
        }
    }
    let backwards = std::iter::successors(tails.last().copied(), |&at| previous[at]);
    let mut chain: Vec<Cell> = backwards.map(|at| cells[at]).collect();
    chain.reverse();
    chain
}
