//! Checking that what passed its checksums is a corpus.

use rayon::prelude::*;

use crate::{
    Attribute, Case, Corpus, Index, MAX_DEPTH, Position, Span, Stream, Vocabulary,
    attribute::{Extent, NO_VALUE},
    corpus::Structure,
    index::{BLOCK, Lists, SuffixArray},
    layer::{ENDS_SEGMENT, ENDS_SENTENCE, ID, Layer},
    strings::are_bounds,
};

const CHUNK: usize = 1 << 16;
/// Reading the text at every suffix would take several times as long as the rest of opening, so in
/// a large corpus an even sample of this many is checked.
const SAMPLE: usize = 1 << 16;

/// Whether every length agrees and every number points at something.
pub(super) fn is_consistent(corpus: &Corpus) -> bool {
    let (tokens, words) = (corpus.len(), &corpus.layers[0]);
    let index = words.counts[Case::Folded as usize].suffixes.get();
    structure_fits(&corpus.structure, tokens)
        && corpus.layers.iter().all(|layer| {
            layer_fits(layer, tokens) && caches_fit(layer) && shortcuts_fit(layer, words)
        })
        && index.is_some_and(|index| index_fits(index, tokens, words.folded.len()))
}

/// Whether the `mask`ed bits of all the numbers are below `limit`. No early exit keeps it
/// vectorised.
fn are_below(numbers: &[u32], mask: u32, limit: usize) -> bool {
    let chunk_is_below = |chunk: &[u32]| {
        chunk
            .iter()
            .fold(true, |all, number| all & (number & mask < limit as u32))
    };
    numbers.par_chunks(CHUNK).all(chunk_is_below)
}

fn spans_fit(spans: &[Span], tokens: usize) -> bool {
    spans.is_sorted_by_key(|span| span.start)
        && spans
            .iter()
            .all(|span| span.start <= span.end && span.end.index() <= tokens)
}

fn structure_fits(it: &Structure, tokens: usize) -> bool {
    let segments = it.lines.len();
    (are_bounds(&it.segments, tokens) && it.segments.len() == segments + 1)
        && (are_bounds(&it.documents, segments)
            && it.documents.len() == it.document_names.len() + 1)
        && (it.document_names.is_valid() && it.contracted_forms.is_valid())
        && it.line_breaks.is_sorted()
        && it.contractions.len() == it.contracted_forms.len()
        && it.contractions.iter().all(|[start, end]| start < end)
        && (it.offsets.is_empty() || it.offsets.len() == tokens)
        && (it.characters.is_empty() || it.characters.len() == tokens)
        && it
            .elements
            .iter()
            .all(|elements| spans_fit(elements.spans(), tokens))
        && it
            .attributes
            .iter()
            .all(|attribute| attribute_fits(attribute, segments, tokens))
}

fn attribute_fits(attribute: &Attribute, segments: usize, tokens: usize) -> bool {
    let Attribute {
        extent,
        ids,
        values,
        ..
    } = attribute;
    let extent_fits = match extent {
        Extent::Segments(starts) => are_bounds(starts, segments) && starts.len() == ids.len() + 1,
        Extent::Elements(spans) => spans_fit(spans, tokens) && spans.len() == ids.len(),
    };
    extent_fits
        && values.is_valid()
        && ids
            .iter()
            .all(|&id| id == NO_VALUE || (id as usize) < values.len())
}

fn vocabulary_fits(vocabulary: &Vocabulary) -> bool {
    let fst = vocabulary.fst();
    vocabulary.words.is_valid() && fst.len() == vocabulary.len() && fst.as_fst().verify().is_ok()
}

fn layer_fits(layer: &Layer, tokens: usize) -> bool {
    let ends = ENDS_SEGMENT | ENDS_SENTENCE;
    layer.tokens.len() == tokens
        && layer.tokens.last().is_none_or(|last| last & ends == ends)
        && (vocabulary_fits(&layer.written) && vocabulary_fits(&layer.folded))
        && layer.folds.len() == layer.written.len()
        && are_below(&layer.tokens, ID, layer.written.len())
        && are_below(&layer.folds, !0, layer.folded.len())
}

/// What was saved of that which is otherwise worked out on first use.
fn caches_fit(layer: &Layer) -> bool {
    let (written, folded) = (layer.written.len(), layer.folded.len());
    let total = |counts: &[u32]| counts.iter().map(|&count| count as usize).sum::<usize>();
    let frequencies = layer.counts[Case::Written as usize].frequencies.get();
    let spellings = layer.counts[Case::Folded as usize].spellings.get();
    let ranks = layer
        .ranks
        .lock()
        .expect("nothing panics under this lock")
        .clone();
    frequencies.is_none_or(|it| it.len() == written && total(it) == layer.tokens.len())
        && (layer.counts[Case::Written as usize].openings.get())
            .is_none_or(|it| it.len() == written)
        && spellings.is_none_or(|it| it.len() == folded && are_below(it, !0, written))
        && ranks
            .iter()
            .all(|it| it.ranks.len() == folded && are_below(&it.ranks, !0, folded))
        && layer
            .written
            .irregular
            .get()
            .is_none_or(|it| it.iter().all(|id| id.index() < written))
}

fn shortcuts_fit(layer: &Layer, words: &Layer) -> bool {
    let (shortcuts, tokens) = (&layer.shortcuts, layer.tokens.len());
    let blocks = tokens.div_ceil(BLOCK);
    let lists_fit = |Lists { starts, items }: &Lists, limit| {
        starts.len() == layer.written.len() + 1
            && are_bounds(starts, items.len())
            && are_below(items, !0, limit)
    };
    // The last token ends a segment and a sentence, and no bit stands beyond it.
    let ends_fit = |ends: &[u64]| {
        ends.len() == blocks
            && ends
                .last()
                .is_none_or(|last| last >> ((tokens - 1) % BLOCK) == 1)
    };
    let planes = blocks * layer.plane_count().unwrap_or(0);
    shortcuts.planes.get().is_none_or(|it| it.len() == planes)
        && shortcuts.segment_ends.get().is_none_or(|it| ends_fit(it))
        && shortcuts.sentence_ends.get().is_none_or(|it| ends_fit(it))
        && shortcuts.values.get().is_none_or(|it| {
            lists_fit(&it.words, words.folded.len())
                && lists_fit(&it.exceptions, tokens)
                && it.departures.len() == blocks
        })
}

fn index_fits(index: &SuffixArray, tokens: usize, words: usize) -> bool {
    let SuffixArray {
        suffixes,
        lcp,
        buckets,
    } = index;
    (suffixes.len() == tokens && lcp.len() == tokens)
        && are_below(bytemuck::cast_slice(suffixes), !0, tokens)
        && (are_bounds(buckets, tokens) && buckets.len() == words + 1)
}

/// Whether the flags mark the segments, and the suffixes are in order.
pub(super) fn follows_text(corpus: &Corpus) -> bool {
    let view = corpus.view();
    let (stream, index) = (view.stream(), view.index());
    let sample = (0..corpus.len())
        .into_par_iter()
        .step_by(corpus.len().div_ceil(SAMPLE).max(1));
    flags_fit(corpus) && counts_fit(corpus) && sample.all(|rank| is_in_order(index, stream, rank))
}

fn flags_fit(corpus: &Corpus) -> bool {
    let (stream, words) = (corpus.written(), &*corpus.layers[0].tokens);
    let lasts = || {
        corpus
            .segments()
            .filter(|segment| !segment.is_empty())
            .map(|it| it.end - 1)
    };
    let count_ends = |chunk: &[u32]| {
        chunk
            .iter()
            .filter(|&token| token & ENDS_SEGMENT != 0)
            .count()
    };
    let same_flags = |layer: &Layer| {
        layer
            .tokens
            .iter()
            .zip(words)
            .all(|(own, word)| (own ^ word) & !ID == 0)
    };
    lasts().all(|last| stream.ends_segment(last) && stream.ends_sentence(last))
        && words.par_chunks(CHUNK).map(count_ends).sum::<usize>() == lasts().count()
        && corpus.layers[1..].iter().all(|layer| same_flags(layer))
}

/// Saved frequencies size the buckets of further suffix arrays. A small corpus is counted again.
fn counts_fit(corpus: &Corpus) -> bool {
    let is_right = |layer: &Layer| {
        let mut counts = vec![0; layer.written.len()];
        layer
            .tokens
            .iter()
            .for_each(|token| counts[(token & ID) as usize] += 1);
        layer.counts[Case::Written as usize]
            .frequencies
            .get()
            .is_none_or(|saved| **saved == counts)
    };
    corpus.len() > SAMPLE || corpus.layers.iter().all(|layer| is_right(layer))
}

/// Whether a suffix is in its word's bucket, follows the one before it, and shares with it what
/// `lcp` says.
fn is_in_order(index: Index, stream: Stream, rank: usize) -> bool {
    let suffix = |start: Position| {
        std::iter::once(stream.id(start))
            .chain(stream.after(start))
            .take(MAX_DEPTH)
    };
    let start = index.suffixes()[rank];
    let word = stream.id(start).index();
    if !(index.buckets[word]..index.buckets[word + 1]).contains(&(rank as u32)) {
        return false;
    }
    let Some(before) = rank
        .checked_sub(1)
        .map(|previous| index.suffixes()[previous])
    else {
        return index.lcp()[rank] == 0;
    };
    let shared = suffix(before)
        .zip(suffix(start))
        .take_while(|(a, b)| a == b)
        .count();
    shared == usize::from(index.lcp()[rank])
        && suffix(before)
            .cmp(suffix(start))
            .then(before.cmp(&start))
            .is_lt()
}
