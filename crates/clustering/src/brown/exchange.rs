//! The exchange algorithm (Kneser and Ney 1993): move each word to the class where it fits best.
//!
//! Words are taken in batches. Threads propose a class for each word against the unchanging
//! table; then the proposals are checked exactly and applied in order. So every move is a gain,
//! and the result does not depend on the number of threads.

use lexometry_base::Tally;
use multiversion::multiversion;
use rayon::prelude::*;

use super::{
    bigrams::{Bigrams, LEFT, RIGHT, opposite},
    counts::Counts,
};

/// The counts up to which [`Counts::growth`] is kept for every cell. Most words meet most classes
/// once or twice, and then scoring all classes is adding up rows of floats.
const CACHED: usize = 2;
/// A gain below this is rounding.
const MIN_GAIN: f64 = 1e-4;
/// A common word's move changes much, so a batch is at most this fraction of the words before it.
const BATCH_DIVISOR: usize = 16;
/// The fewest and the most words in a batch.
const MIN_BATCH: usize = 8;
const MAX_BATCH: usize = 1024;

/// A classification that is being improved.
pub(super) struct Exchange<'a> {
    bigrams: &'a Bigrams,
    pub counts: Counts,
    /// The class of every context.
    pub class_of: Vec<u32>,
    /// By side and count: for each context, what each class gains from meeting it that often.
    growths: [[Vec<f32>; CACHED]; 2],
}

/// One word's contexts, by class.
struct Profile {
    /// On each side, without the word itself.
    contexts: [Tally<u32>; 2],
    /// How often the word follows itself.
    repeats: u64,
    totals: [u64; 2],
}

/// A thread's working memory.
struct Scratch {
    profile: Profile,
    scores: Vec<f32>,
    /// What the margins cost each class for a word with these totals. Words come by frequency, so
    /// the next word usually has the same.
    margin_totals: [u64; 2],
    margin_scores: Vec<f32>,
}

impl<'a> Exchange<'a> {
    /// Starts from `labels` for the first words. The others have no class until the first pass.
    pub fn new(bigrams: &'a Bigrams, labels: &[u32], classes: usize) -> Self {
        let mut class_of = labels.to_vec();
        class_of.resize(bigrams.words(), classes as u32);
        class_of.extend((classes as u32 + 1..).take(bigrams.fixed));
        let counts = Counts::new(bigrams, &class_of, classes);
        let growths = [LEFT, RIGHT].map(|side| {
            std::array::from_fn(|place| {
                let more = place as u64 + 1;
                let contexts = 0..counts.size;
                let cells =
                    contexts.flat_map(|context| &counts.row(opposite(side), context)[..classes]);
                cells
                    .map(|&count| counts.growth(count.into(), more) as f32)
                    .collect()
            })
        });
        Self {
            bigrams,
            counts,
            class_of,
            growths,
        }
    }

    /// Gives each of `words` one chance to move, and returns the total gain.
    pub fn pass(&mut self, words: std::ops::Range<usize>) -> f64 {
        let mut profile = self.scratch().profile;
        let (mut start, mut total) = (words.start, 0.0);
        while start < words.end {
            let batch = (start / BATCH_DIVISOR).clamp(MIN_BATCH, MAX_BATCH);
            let end = words.end.min(start + batch);
            let proposals: Vec<_> = (start..end)
                .into_par_iter()
                .map_init(
                    || self.scratch(),
                    |scratch, word| Some((word, self.propose(word, scratch)?)),
                )
                .collect();
            for (word, class) in proposals.into_iter().flatten() {
                self.describe(word, &mut profile);
                let from = self.class_of[word] as usize;
                let gain = self.gain(&profile, from, class);
                if gain > MIN_GAIN || from == self.counts.classes {
                    self.change(&profile, from, -1);
                    self.change(&profile, class, 1);
                    self.class_of[word] = class as u32;
                    total += gain;
                }
            }
            start = end;
        }
        total
    }

    fn scratch(&self) -> Scratch {
        let contexts = [Tally::new(self.counts.size), Tally::new(self.counts.size)];
        let profile = Profile {
            contexts,
            repeats: 0,
            totals: [0; 2],
        };
        Scratch {
            profile,
            scores: Vec::new(),
            margin_totals: [0; 2],
            margin_scores: Vec::new(),
        }
    }

    /// Fills `profile` with the classes that `word` meets.
    fn describe(&self, word: usize, profile: &mut Profile) {
        profile.repeats = 0;
        profile.totals = [0; 2];
        for (side, tally) in profile.contexts.iter_mut().enumerate() {
            tally.clear();
            for &(context, count) in &self.bigrams.contexts[side][word] {
                profile.totals[side] += u64::from(count);
                if context as usize == word {
                    profile.repeats = count.into();
                } else {
                    tally.add(self.class_of[context as usize], count);
                }
            }
        }
    }

    /// The best other class for `word`, if it beats the present one.
    fn propose(&self, word: usize, scratch: &mut Scratch) -> Option<usize> {
        self.describe(word, &mut scratch.profile);
        self.score(scratch);
        let from = self.class_of[word] as usize;
        if let Some(own) = scratch.scores.get_mut(from) {
            *own = f32::NEG_INFINITY;
        }
        let best = position_of_max(&scratch.scores);
        let placed = from < self.counts.classes;
        (!placed || best != from && self.gain(&scratch.profile, from, best) > MIN_GAIN)
            .then_some(best)
    }

    /// Scores what each class would gain from a second copy of the word.
    fn score(&self, scratch: &mut Scratch) {
        self.score_margins(scratch);
        self.score_cells(&scratch.profile, &mut scratch.scores);
        self.correct_diagonal(&scratch.profile, &mut scratch.scores);
    }

    /// Starts each class's score at what its two margins would cost.
    fn score_margins(&self, scratch: &mut Scratch) {
        let counts = &self.counts;
        let totals = scratch.profile.totals;
        if scratch.margin_totals != totals {
            let cost =
                |side: usize, class: usize| counts.growth(counts.totals[side][class], totals[side]);
            let score = |class| -(cost(LEFT, class) + cost(RIGHT, class)) as f32;
            scratch.margin_scores = (0..counts.classes).map(score).collect();
            scratch.margin_totals = totals;
        }
        scratch.scores.clone_from(&scratch.margin_scores);
    }

    /// Adds what each class's cells with the word's contexts would gain.
    fn score_cells(&self, profile: &Profile, scores: &mut [f32]) {
        let counts = &self.counts;
        for (side, contexts) in profile.contexts.iter().enumerate() {
            for (context, more) in contexts.iter() {
                let context = context as usize;
                if let Some(growths) = self.growths[side].get(more as usize - 1) {
                    add_row(
                        scores,
                        &growths[context * counts.classes..][..counts.classes],
                    );
                } else {
                    let cells = counts.row(opposite(side), context);
                    for (score, &count) in scores.iter_mut().zip(cells) {
                        *score += counts.growth(count.into(), more.into()) as f32;
                    }
                }
            }
        }
    }

    /// A class's cell with itself takes the contexts of both sides, and the repeats, together.
    fn correct_diagonal(&self, profile: &Profile, scores: &mut [f32]) {
        let counts = &self.counts;
        let mut correct = |class: usize| {
            let [left, right] = profile.meetings(class);
            let growth = |more| counts.growth(counts.get(RIGHT, class, class), more);
            let together = growth(left + right + profile.repeats);
            scores[class] += (together - growth(left) - growth(right)) as f32;
        };
        if profile.repeats > 0 {
            (0..counts.classes).for_each(correct);
            return;
        }
        // Without repeats, only a class that is met on both sides needs it.
        for (class, _) in profile.contexts[LEFT].iter() {
            if (class as usize) < counts.classes && profile.contexts[RIGHT].get(class) > 0 {
                correct(class as usize);
            }
        }
    }

    /// The exact gain of moving a word between two classes.
    fn gain(&self, profile: &Profile, from: usize, to: usize) -> f64 {
        let counts = &self.counts;
        let change =
            |count: u64, more: u64, less: u64| counts.h(count + more - less) - counts.h(count);
        let transfer =
            |old: u64, new: u64, moved: u64| change(old, 0, moved) + change(new, moved, 0);

        // The four cells between the two classes change through both sides at once.
        let [from_left, from_right] = profile.meetings(from);
        let [to_left, to_right] = profile.meetings(to);
        let cell = |first, second| counts.get(RIGHT, first, second);
        let mut gain = change(
            cell(from, from),
            0,
            from_left + from_right + profile.repeats,
        ) + change(cell(to, to), to_left + to_right + profile.repeats, 0)
            + change(cell(from, to), from_left, to_right)
            + change(cell(to, from), from_right, to_left);

        // Everywhere else, counts simply move from one row to the other.
        for (side, contexts) in profile.contexts.iter().enumerate() {
            let (old, new) = (counts.row(side, from), counts.row(side, to));
            for (context, moved) in contexts.iter() {
                let context = context as usize;
                if context != from && context != to {
                    gain += transfer(old[context].into(), new[context].into(), moved.into());
                }
            }
            let totals = &counts.totals[side];
            gain -= transfer(totals[from], totals[to], profile.totals[side]);
        }
        gain
    }

    /// Adds a word's counts to a class (`sign` 1), or takes them from it (-1).
    fn change(&mut self, profile: &Profile, class: usize, sign: i64) {
        self.add(RIGHT, class, class, sign * profile.repeats as i64);
        for (side, contexts) in profile.contexts.iter().enumerate() {
            for (context, count) in contexts.iter() {
                self.add(side, class, context as usize, sign * i64::from(count));
            }
        }
    }

    /// Changes one cell, and what is cached about it on both sides.
    fn add(&mut self, side: usize, class: usize, context: usize, change: i64) {
        self.counts.add(side, class, context, change);
        let count = self.counts.get(side, class, context);
        let classes = self.counts.classes;
        for (side, class, context) in [(side, class, context), (opposite(side), context, class)] {
            if class < classes {
                for (more, growths) in (1..).zip(&mut self.growths[side]) {
                    growths[context * classes + class] = self.counts.growth(count, more) as f32;
                }
            }
        }
    }
}

impl Profile {
    /// How often the word meets `class` on each side.
    fn meetings(&self, class: usize) -> [u64; 2] {
        [LEFT, RIGHT].map(|side| self.contexts[side].get(class as u32).into())
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn add_row(sums: &mut [f32], row: &[f32]) {
    for (sum, value) in sums.iter_mut().zip(row) {
        *sum += value;
    }
}

/// Where the first of the highest scores is.
#[multiversion(targets("x86_64+avx2"))]
fn position_of_max(scores: &[f32]) -> usize {
    let max = scores.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    scores
        .iter()
        .position(|&score| score == max)
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::brown::tests::{bigrams, config, segments};

    proptest! {
        #![proptest_config(config())]

        #[test]
        fn gains_and_counts_equal_those_of_a_recount(segments in segments(), classes in 1..5u32) {
            let bigrams = bigrams(&segments);
            let (words, classes) = (bigrams.words(), classes as usize);
            let labels: Vec<u32> = (0..classes as u32).cycle().take(words / 2).collect();
            let mut exchange = Exchange::new(&bigrams, &labels, classes);
            for _ in 0..2 {
                let before = exchange.counts.objective();
                let gain = exchange.pass(0..words);
                let recount = Exchange::new(&bigrams, &exchange.class_of[..words], classes);
                prop_assert!((recount.counts.objective() - before - gain).abs() < 1e-6);
                prop_assert_eq!(&exchange.growths, &recount.growths);
                prop_assert_eq!(&exchange.counts.totals, &recount.counts.totals);
            }
        }
    }
}
