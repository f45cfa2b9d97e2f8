//! Telling whether a sentence is nearly one that has been seen, by Chaudhuri, Ganti and Kaushik's
//! prefix filter: sets that share most of their words share one of their rarest.

use foldhash::HashMap;
use lexometry_base::Rows;
use lexometry_corpus_index::{Span, View, WordId};
use lexometry_language::is_punctuation;

/// A sentence is compared with this many earlier ones for each of its rare words, which keeps the
/// time linear.
const MOST_COMPARED: usize = 32;

pub(super) struct Distinct<'a> {
    words: &'a View,
    /// The words of each sentence that was new, in the order of their ids.
    kept: Rows<WordId>,
    /// The first sentences that have each word among their rarest.
    holders: HashMap<WordId, Vec<usize>>,
}

impl<'a> Distinct<'a> {
    pub fn new(words: &'a View) -> Self {
        Self {
            words,
            kept: Rows::new(),
            holders: HashMap::default(),
        }
    }

    /// Adds a sentence, unless it is nearly an earlier one. Tells whether it was new.
    pub fn insert(&mut self, sentence: Span) -> bool {
        let is_word = |&id: &WordId| !is_punctuation(self.words.word(id));
        let mut own: Vec<_> = self.words.ids(sentence).filter(is_word).collect();
        if own.is_empty() {
            own.extend(self.words.ids(sentence));
        }
        own.sort_unstable();
        own.dedup();
        let (mut rarest, frequencies) = (own.clone(), self.words.frequencies());
        rarest.sort_by_key(|id| frequencies[id.index()]);
        rarest.truncate(own.len() / 3 + 1);

        let mut earlier = rarest
            .iter()
            .filter_map(|id| self.holders.get(id))
            .flatten();
        if earlier.any(|&other| are_alike(&own, &self.kept[other])) {
            return false;
        }
        for id in rarest {
            let holders = self.holders.entry(id).or_default();
            if holders.len() < MOST_COMPARED {
                holders.push(self.kept.len());
            }
        }
        self.kept.push(own);
        true
    }
}

/// Whether two sorted sets share two thirds of all their words.
fn are_alike(mut first: &[WordId], mut second: &[WordId]) -> bool {
    let (both, mut shared) = (first.len() + second.len(), 0);
    while let ([a, ..], [b, ..]) = (first, second) {
        shared += usize::from(a == b);
        (first, second) = (
            &first[usize::from(a <= b)..],
            &second[usize::from(b <= a)..],
        );
    }
    3 * shared >= 2 * (both - shared)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use lexometry_corpus_index::Corpus;
    use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..Default::default() })]

        #[test]
        fn the_filter_misses_no_pair(lines in vec("([a-h] ){1,9}", 1..25)) {
            let view = Corpus::from_segments(&lines).unwrap().view();
            let (mut distinct, mut kept) = (Distinct::new(&view), Vec::<BTreeSet<_>>::new());
            for (line, span) in lines.iter().zip(view.segments()) {
                let own: BTreeSet<_> = line.split_whitespace().collect();
                let is_new = kept.iter().all(|it| 3 * (it & &own).len() < 2 * (it | &own).len());
                prop_assert_eq!(distinct.insert(span), is_new);
                kept.extend(is_new.then_some(own));
            }
        }
    }
}
