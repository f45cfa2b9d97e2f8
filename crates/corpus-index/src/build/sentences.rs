//! Finding the sentences of the segments that came without any.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use lexometry_language::sentences::{Shape, Splitter, WordToken};
use rayon::prelude::*;

use super::{merge::Draft, outline::Outline};
use crate::{
    Language,
    layer::{ENDS_SENTENCE, ID, SPACE_BEFORE},
};

/// The splitter learns from a window of about so many tokens of one document, so that a document
/// reads the same in any corpus.
const WINDOW_TOKENS: usize = 1 << 17;
/// So little is not worth another thread.
const FEW: usize = 1 << 12;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Stored(u32);

impl WordToken for Stored {
    #[inline]
    fn word(self) -> usize {
        (self.0 & ID) as usize
    }

    #[inline]
    fn space_before(self) -> bool {
        self.0 & SPACE_BEFORE != 0
    }
}

/// `segments` has the first token of each segment, and the number of tokens.
pub(super) fn mark_sentences(
    words: &mut Draft,
    segments: &[u32],
    outline: &Outline,
    language: Option<&Language>,
) {
    if !outline.unsplit.contains(&true) {
        return;
    }
    let vocabulary: Vec<_> = words.written.iter().collect();
    let shapes: Vec<_> = vocabulary
        .par_iter()
        .with_min_len(FEW)
        .map(|word| Shape::of(word))
        .collect();
    let splitter = || Splitter::new(language, &vocabulary, &shapes, &words.keys.folds);
    let tokens: &[Stored] = bytemuck::cast_slice(&words.tokens);
    let ends_in = |splitter: &mut Splitter, window: Range<usize>| {
        let unsplit = window.filter(|&segment| outline.unsplit[segment]);
        let ranges =
            unsplit.map(|segment| segments[segment] as usize..segments[segment + 1] as usize);
        splitter.ends(tokens, &ranges.collect::<Vec<_>>())
    };
    let ends: Vec<_> = windows(segments, outline)
        .into_par_iter()
        .map_init(splitter, ends_in)
        .collect();
    for last in ends.into_iter().flatten() {
        words.tokens[last] |= ENDS_SENTENCE;
    }
}

/// Runs of segments, none of which crosses a document or a place where one may be cut.
fn windows(segments: &[u32], outline: &Outline) -> Vec<Range<usize>> {
    let (mut windows, mut cuts) = (Vec::new(), outline.document_starts.clone());
    cuts.extend(&outline.window_ends);
    cuts.sort();
    for ends in cuts.windows(2) {
        let (mut start, end) = (ends[0] as usize, ends[1] as usize);
        while start < end {
            let limit = segments[start] as usize + WINDOW_TOKENS;
            let len = segments[start..end].partition_point(|&first| (first as usize) < limit);
            windows.push(start..start + len);
            start += len;
        }
    }
    windows
}
