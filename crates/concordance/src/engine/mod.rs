//! Running a query. The anchor gives the places worth a look, in corpus order and in parallel
//! parts, and a matcher reads the text around them.

mod automaton;
mod fuzzy;

use automaton::Automaton;
use fixedbitset::FixedBitSet;
use lexometry_corpus_index::{Position, Span, Stream, View};
use rayon::prelude::*;

use crate::{
    Concordance, Hit, Query, Result,
    compile::{Compiler, anchor::Anchor},
    query::Node,
};

const BITS: usize = usize::BITS as usize;

/// What a matcher reads.
struct Text<'a> {
    /// One for each of the compiler's sources.
    streams: Vec<Stream<'a>>,
    /// Any of them.
    boundaries: Stream<'a>,
    within_sentence: bool,
}

impl Text<'_> {
    /// Whether no hit may go on past this token.
    #[inline(always)]
    fn ends_unit(&self, position: Position) -> bool {
        if self.within_sentence {
            self.boundaries.ends_sentence(position)
        } else {
            self.boundaries.ends_segment(position)
        }
    }
}

pub(crate) fn find(query: &Query, view: View) -> Result<Concordance> {
    let compiler = Compiler::new(&view)?;
    let whole = &compiler.sources[0];
    let text = Text {
        streams: compiler.sources.iter().map(View::stream).collect(),
        boundaries: whole.stream(),
        within_sentence: query.within_sentence,
    };
    if let Node::Fuzzy(words, fuzzy) = &query.node {
        let pattern = compiler.fuzzy_pattern(words, *fuzzy)?;
        let hits = search(&view, &text, compiler.fuzzy_anchor(&pattern), |places| {
            fuzzy::find(&pattern, &view, &text, places)
        });
        return Ok(Concordance::new(
            view,
            hits,
            Some((
                *fuzzy,
                pattern.words.into_iter().map(|word| word.text).collect(),
            )),
        ));
    }
    let pattern = compiler.pattern(&query.node)?;
    let anchor = compiler.anchor(&pattern);
    let after = anchor.as_ref().map_or(0, |anchor| anchor.after);
    macro_rules! run {
        ($blocks:literal) => {{
            let automaton = Automaton::<$blocks>::new(&pattern, query.strategy);
            search(&view, &text, anchor, |places| {
                automaton.find(&text, places, after)
            })
        }};
    }
    let hits = match pattern.size() {
        0..=64 => run!(1),
        65..=256 => run!(4),
        _ => run!(16),
    };
    Ok(Concordance::new(view, hits, None))
}

/// `matcher` gets sorted places, with those of one segment always together.
fn search(
    view: &View,
    text: &Text,
    anchor: Option<Anchor>,
    matcher: impl Fn(&[Position]) -> Vec<Hit> + Sync,
) -> Vec<Hit> {
    /// So few places are not worth waking another thread for.
    const FEW: usize = 2000;
    let in_parts = |places_in: &(dyn Fn(Span, &mut Vec<Position>) + Sync)| {
        let search_part = |places: &mut Vec<Position>, part: Span| {
            places.clear();
            places_in(part, places);
            matcher(places)
        };
        view.parts()
            .into_par_iter()
            .map_init(Vec::new, search_part)
            .collect::<Vec<_>>()
            .concat()
    };
    let Some(anchor) = anchor else {
        return in_parts(&|part, places| places.extend(part.positions()));
    };
    let lists = || {
        anchor
            .listed
            .iter()
            .map(|found| found.positions())
            .chain(anchor.given.iter().copied())
    };

    if anchor.scanned.is_empty() && anchor.places <= FEW.max(view.corpus().len() >> 11) {
        let mut sorted: Vec<_> = lists()
            .flatten()
            .copied()
            .filter(|&place| view.contains(place))
            .collect();
        sorted.sort_unstable();
        sorted.dedup();
        let first_from = |position| sorted.partition_point(|&place| place < position);
        if sorted.len() <= FEW.max(view.spans().len()) {
            return matcher(&sorted);
        }
        return in_parts(&|part, places| {
            places.extend(&sorted[first_from(part.start)..first_from(part.end)])
        });
    }
    // Many places are sorted faster by marking them in a bitmap.
    let mut marks = FixedBitSet::with_capacity(view.corpus().len());
    let bits = marks.as_mut_slice();
    lists()
        .flatten()
        .for_each(|place| bits[place.index() / BITS] |= 1 << (place.index() % BITS));
    in_parts(&|part, places| {
        for block in part.start.index() / BITS..part.end.index().div_ceil(BITS) {
            let first = block * BITS;
            let own = Span::new(
                part.start.max(Position(first as u32)),
                part.end.min(Position((first + BITS) as u32)),
            );
            let mut bits = marks.as_slice()[block] >> (own.start.index() - first)
                & usize::MAX >> (BITS - own.len());
            for &(source, set) in &anchor.scanned {
                bits |= text.streams[source].ids(own).rev().fold(0, |bits, id| {
                    bits << 1 | usize::from(set.contains(id.index()))
                });
            }
            while bits != 0 {
                places.push(own.start + bits.trailing_zeros());
                bits &= bits - 1;
            }
        }
    })
}
