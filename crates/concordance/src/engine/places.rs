//! Handing an anchor's places to a matcher, sorted, and with those of one segment always together.

use lexometry_corpus_index::{Position, Span, View};
use rayon::prelude::*;

use super::{
    mask::{Bitmap, Mask, blocks},
    text::Text,
};
use crate::{Hit, compile::anchor::Anchor};

/// So few places are not worth waking another thread for.
const FEW: usize = 2000;
/// With a place in this many tokens or fewer, marking a bitmap is faster than sorting.
const TOKENS_PER_SORTED_PLACE: usize = 2048;

/// The hits that `matcher` finds at the anchor's places. With no anchor, every token is a place.
pub(super) fn search(
    view: &View,
    text: &Text,
    anchor: Option<Anchor>,
    matcher: impl Fn(&[Position]) -> Vec<Hit> + Sync,
) -> Vec<Hit> {
    let is_sparse = |anchor: &Anchor| {
        anchor.scanned.is_empty()
            && anchor.places <= FEW.max(view.corpus().len() / TOKENS_PER_SORTED_PLACE)
    };
    match anchor {
        None => in_parts(view, &matcher, &|part, places| {
            places.extend(part.positions())
        }),
        Some(anchor) if is_sparse(&anchor) => search_sorted(view, &anchor, &matcher),
        Some(anchor) => search_marked(view, text, &anchor, &matcher),
    }
}

type Matcher<'a> = &'a (dyn Fn(&[Position]) -> Vec<Hit> + Sync);

fn search_sorted(view: &View, anchor: &Anchor, matcher: Matcher) -> Vec<Hit> {
    let mut sorted: Vec<_> = anchor
        .positions()
        .filter(|&place| view.contains(place))
        .collect();
    sorted.sort_unstable();
    sorted.dedup();
    if sorted.len() <= FEW.max(view.spans().len()) {
        return matcher(&sorted);
    }
    let first_from = |position| sorted.partition_point(|&place| place < position);
    in_parts(view, matcher, &|part, places| {
        places.extend(&sorted[first_from(part.start)..first_from(part.end)]);
    })
}

fn search_marked(view: &View, text: &Text, anchor: &Anchor, matcher: Matcher) -> Vec<Hit> {
    let listed = Bitmap::new(view.corpus().len(), anchor.positions());
    in_parts(view, matcher, &|part, places| {
        for block in blocks(part) {
            let mut candidates = listed.mask(block);
            for &(source, set) in &anchor.scanned {
                let ids = text.streams[source].ids(block);
                candidates |= Mask::of(ids.map(|id| set.contains(id.index())));
            }
            candidates.for_each_position(block, |place| places.push(place));
        }
    })
}

/// Matches each part of the view on some thread, at the places that `add_places` gives it.
fn in_parts(
    view: &View,
    matcher: Matcher,
    add_places: &(dyn Fn(Span, &mut Vec<Position>) + Sync),
) -> Vec<Hit> {
    let search_part = |places: &mut Vec<Position>, part: Span| {
        places.clear();
        add_places(part, places);
        matcher(places)
    };
    let hits: Vec<_> = view
        .parts()
        .into_par_iter()
        .map_init(Vec::new, search_part)
        .collect();
    hits.concat()
}
