//! Forward selection of rules, in which a step updates only the rules that it affects.

use std::collections::BTreeSet;

use super::rules::{BLOCK, Firing, Outcomes, RuleSet};

/// A forward selection of rules that is under way.
pub(super) struct Greedy<'a> {
    set: &'a RuleSet,
    blocks: Vec<Block>,
    /// Each rule's outcomes on the undecided items.
    prospects: Vec<Outcomes>,
    /// The rules that are left, best first, and the key under which each is there.
    queue: BTreeSet<(i64, usize)>,
    keys: Vec<i64>,
    /// The outcomes of the rules that were chosen.
    totals: Outcomes,
}

/// What is known of [`BLOCK`] items.
#[derive(Clone, Default)]
struct Block {
    decided: u64,
    /// The rules that succeed or fail here.
    rivals: Vec<(usize, Firing)>,
}

impl<'a> Greedy<'a> {
    pub fn new(set: &'a RuleSet) -> Self {
        let mut blocks = vec![Block::default(); set.items.div_ceil(BLOCK)];
        let mut prospects = vec![Outcomes::default(); set.len()];
        for (rule, firings) in set.rules.iter().enumerate() {
            for &(block, firing) in firings {
                if firing.successes | firing.failures != 0 {
                    blocks[block].rivals.push((rule, firing));
                    prospects[rule].add(firing, u64::MAX);
                }
            }
        }
        let keys: Vec<i64> = prospects
            .iter()
            .map(|&outcomes| descending(set.worth(outcomes)))
            .collect();
        let queue = keys.iter().copied().zip(0..).collect();
        Self {
            set,
            blocks,
            prospects,
            queue,
            keys,
            totals: Outcomes::default(),
        }
    }

    /// Takes the best of the rules that are left, and gives the score with it.
    pub fn choose(&mut self) -> (usize, f64) {
        let (_, chosen) = self
            .queue
            .pop_first()
            .expect("no more steps are taken than there are rules");
        for rule in self.decide(chosen) {
            if self.queue.remove(&(self.keys[rule], rule)) {
                self.keys[rule] = descending(self.set.worth(self.prospects[rule]));
                self.queue.insert((self.keys[rule], rule));
            }
        }
        (chosen, self.set.baseline() + self.set.worth(self.totals))
    }

    /// Lets a rule decide its undecided items, and lists the rules that lose some by that.
    fn decide(&mut self, chosen: usize) -> Vec<usize> {
        let mut changed = Vec::new();
        let mut is_changed = vec![false; self.set.len()];
        for &(block, firing) in &self.set.rules[chosen] {
            let block = &mut self.blocks[block];
            let taken = firing.items & !block.decided;
            if taken == 0 {
                continue;
            }
            block.decided |= taken;
            self.totals.add(firing, taken);
            for &(rival, firing) in &block.rivals {
                if firing.items & taken == 0 {
                    continue;
                }
                self.prospects[rival].remove(firing, taken);
                if !is_changed[rival] {
                    is_changed[rival] = true;
                    changed.push(rival);
                }
            }
        }
        changed
    }
}

/// An integer that sorts as `-gain` does. The bits of positive floats sort as the floats do.
fn descending(gain: f64) -> i64 {
    let magnitude = gain.abs().to_bits() as i64;
    if gain > 0.0 { -magnitude } else { magnitude }
}
