//! Brown classes: the partition of the words that keeps the most information about neighbours.

mod bigrams;
mod counts;
mod exchange;
mod merge;

use std::f64::consts::LN_2;

use lexometry_base::Monitor;

use self::{
    bigrams::{Bigrams, RIGHT},
    counts::Counts,
    exchange::Exchange,
    merge::Merger,
};
use crate::{Dendrogram, Result, labels::renumber, text::RankedText};

/// The most classes that can be asked for. Memory grows with their square.
pub(crate) const MAX_CLASSES: usize = 4096;
/// The fewest and the most classes that are founded beyond those wanted. More cost time, and gain
/// next to nothing.
const MIN_SURPLUS: usize = 250;
const MAX_SURPLUS: usize = 600;
/// Exchanging stops when a pass gains fewer nats than this for each pair of words.
const CONVERGED: f64 = 2e-4;

/// The options of Brown's method.
pub(crate) struct Brown<'a> {
    pub classes: usize,
    pub spelling: u32,
    pub passes: usize,
    pub monitor: &'a Monitor,
}

impl Brown<'_> {
    /// The class of each of the first `words` words of `text`, and the tree of the classes.
    ///
    /// The commonest words found more classes than are wanted, and the other words join them.
    /// Greedy merging brings their number down, and exchange passes then refine them.
    pub fn cluster(&self, text: &RankedText, words: usize) -> Result<(Vec<u32>, Dendrogram)> {
        let mut bigrams = Bigrams::new(text, words)?;
        if self.spelling > 0 {
            bigrams.add_spelling(text, self.spelling);
        }
        let surplus = (2 * self.classes).clamp(MIN_SURPLUS, MAX_SURPLUS);
        let founders = words.min(self.classes + surplus);
        let labels: Vec<u32> = (0..founders as u32).collect();
        let mut fine = Exchange::new(&bigrams, &labels, founders);
        self.monitor.report("placing words", 0, 2)?;
        fine.pass(founders..words);
        self.monitor.report("placing words", 1, 2)?;
        fine.pass(0..words);

        let Exchange {
            counts,
            class_of: mut labels,
            ..
        } = fine;
        labels.truncate(words);
        self.merge(counts, &mut labels)?;
        let mut labels = self.refine(Exchange::new(&bigrams, &labels, self.classes), words)?;
        renumber(&mut labels, self.classes);
        let tree = self.tree(Exchange::new(&bigrams, &labels, self.classes).counts)?;
        Ok((labels, tree))
    }

    /// Merges classes until the number wanted is left, and relabels the words.
    fn merge(&self, counts: Counts, labels: &mut [u32]) -> Result<()> {
        let mut merged_into: Vec<usize> = (0..counts.classes).collect();
        let surplus = counts.classes - self.classes;
        for (done, merge) in Merger::new(counts).take(surplus).enumerate() {
            self.monitor.report("merging classes", done + 1, surplus)?;
            merged_into[merge.gone] = merge.kept;
        }
        // A class joins a lower-numbered one, whose own chain of merges is followed by then.
        for class in 0..merged_into.len() {
            merged_into[class] = merged_into[merged_into[class]];
        }
        for label in labels.iter_mut() {
            *label = merged_into[*label as usize] as u32;
        }
        renumber(labels, merged_into.len());
        Ok(())
    }

    /// Exchanges words until that gains next to nothing, and gives their labels.
    fn refine(&self, mut exchange: Exchange, words: usize) -> Result<Vec<u32>> {
        let pairs = exchange.counts.totals[RIGHT].iter().sum::<u64>() as f64;
        for done in 0..self.passes {
            self.monitor.report("exchanging words", done, self.passes)?;
            if exchange.pass(0..words) < CONVERGED * pairs {
                break;
            }
        }
        exchange.class_of.truncate(words);
        Ok(exchange.class_of)
    }

    /// Merges all classes. A merge's height is the number of bits lost so far.
    fn tree(&self, counts: Counts) -> Result<Dendrogram> {
        let pairs = counts.totals[RIGHT].iter().sum::<u64>() as f64;
        let mut tree = Dendrogram::new(self.classes);
        let mut node_of: Vec<usize> = (0..self.classes).collect();
        let mut height = 0.0;
        for (done, merge) in Merger::new(counts).enumerate() {
            self.monitor
                .report("building the tree", done + 1, self.classes - 1)?;
            height += merge.loss.max(0.0) / pairs / LN_2;
            node_of[merge.kept] = tree.join([node_of[merge.kept], node_of[merge.gone]], height);
        }
        Ok(tree)
    }
}

#[cfg(test)]
mod tests {
    use lexometry_corpus_index::Corpus;
    use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

    use super::*;

    pub fn config() -> ProptestConfig {
        let rng_seed = RngSeed::Fixed(1);
        ProptestConfig {
            cases: 48,
            rng_seed,
            failure_persistence: None,
            ..Default::default()
        }
    }

    pub fn segments() -> impl Strategy<Value = Vec<String>> {
        vec("([a-h] ){1,12}", 1..12)
    }

    /// With spelling cues, and with the rarest word left without a class.
    pub fn bigrams(segments: &[String]) -> Bigrams {
        let text = Corpus::from_segments(segments).unwrap().into();
        let text = RankedText::new(&text).unwrap();
        let mut bigrams = Bigrams::new(&text, text.words.len().max(2) - 1).unwrap();
        bigrams.add_spelling(&text, 1);
        bigrams
    }
}
