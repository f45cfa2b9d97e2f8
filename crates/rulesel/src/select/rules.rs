//! Rules as sparse bit sets of the items on which they fire.

use std::collections::BTreeSet;

use crate::{
    Result,
    error::{check_index, check_size, check_weight},
    symbols::Symbols,
};

/// The items in a block of bits.
const BLOCK: usize = u64::BITS as usize;

/// Rules, each known by the items on which it fires. The first rule that fires on an item decides
/// it, and that is a success, a failure or neither.
///
/// ```
/// use lexometry_rulesel::{ForwardSelection, RuleSet};
///
/// let (gold, usual) = (["N", "V", "V", "N"], ["N", "N", "N", "N"]);
/// let rules = RuleSet::ordered(&gold, &usual, [("V", vec![0, 1]), ("V", vec![1, 2])])?;
/// assert_eq!((rules.score(&[])?, rules.score(&[0, 1])?), (2.0, 3.0));
/// assert_eq!(ForwardSelection::new().stop_at_loss(true).rank_rules(&rules)?.order(), [1]);
/// # Ok::<(), lexometry_rulesel::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct RuleSet {
    items: usize,
    /// The blocks in which each rule fires, in order.
    rules: Vec<Vec<(usize, Firing)>>,
    /// The items that are right with no rule.
    right: usize,
    /// What a success adds, and what a failure takes away.
    weights: [f64; 2],
}

/// The items of one block on which a rule fires, and those of them that are successes and failures.
#[derive(Debug, Clone, Copy, Default)]
struct Firing {
    items: u64,
    outcomes: [u64; 2],
}

impl RuleSet {
    /// Rules that flag items, as a grammar checker's do. `wanted` says which items should be
    /// flagged, and the score is the detections less the false alarms.
    ///
    /// A rule lists its items in any order; `FixedBitSet::ones` will do.
    ///
    /// # Errors
    /// A rule fires on an item that does not exist.
    pub fn flagging(
        wanted: &[bool],
        rules: impl IntoIterator<Item = impl IntoIterator<Item = usize>>,
    ) -> Result<Self> {
        let mut set = Self::empty(wanted.len(), 0);
        for items in rules {
            set.push(items, |item| [wanted[item], !wanted[item]])?;
        }
        Ok(set)
    }

    /// An ordered list of rules, each an answer and the items to which it gives it. Items on which
    /// no rule fires keep their `defaults`. The score is the number of items whose answer is
    /// `gold`: those right by default, plus those that rules correct, less those that they spoil.
    ///
    /// # Errors
    /// `gold` and `defaults` differ in length, or a rule fires on an item that does not exist.
    pub fn ordered(
        gold: &[impl AsRef<str>],
        defaults: &[impl AsRef<str>],
        rules: impl IntoIterator<Item = (impl AsRef<str>, impl IntoIterator<Item = usize>)>,
    ) -> Result<Self> {
        check_size("defaults", gold.len(), defaults.len())?;
        let mut answers = Symbols::default();
        let items: Vec<(u32, bool)> = (gold.iter().map(AsRef::as_ref).zip(defaults))
            .map(|(gold, default)| (answers.add(gold), gold == default.as_ref()))
            .collect();
        let mut set = Self::empty(items.len(), items.iter().filter(|item| item.1).count());
        for (answer, fired) in rules {
            let answer = answers.add(answer.as_ref());
            set.push(fired, |item| {
                let (right, was_right) = (items[item].0 == answer, items[item].1);
                [right & !was_right, was_right & !right]
            })?;
        }
        Ok(set)
    }

    fn empty(items: usize, right: usize) -> Self {
        Self {
            items,
            rules: Vec::new(),
            right,
            weights: [1.0; 2],
        }
    }

    fn push(
        &mut self,
        items: impl IntoIterator<Item = usize>,
        outcomes: impl Fn(usize) -> [bool; 2],
    ) -> Result<()> {
        let mut items: Vec<usize> = items.into_iter().collect();
        items.sort_unstable();
        items
            .last()
            .map_or(Ok(()), |&last| check_index("item", last, self.items))?;
        let block = |items: &[usize]| {
            let mut firing = Firing::default();
            for &item in items {
                firing.items |= 1 << (item % BLOCK);
                for (bits, outcome) in firing.outcomes.iter_mut().zip(outcomes(item)) {
                    *bits |= u64::from(outcome) << (item % BLOCK);
                }
            }
            (items[0] / BLOCK, firing)
        };
        self.rules.push(
            items
                .chunk_by(|a, b| a / BLOCK == b / BLOCK)
                .map(block)
                .collect(),
        );
        Ok(())
    }

    /// Sets what a detection or correction adds to the score, and what a false alarm or a spoilt
    /// item takes from it; both are 1 by default.
    ///
    /// # Errors
    /// A weight is negative or not finite.
    pub fn weights(self, success: f64, failure: f64) -> Result<Self> {
        check_weight("the weight of a success", success)?;
        check_weight("the weight of a failure", failure)?;
        Ok(Self {
            weights: [success, failure],
            ..self
        })
    }

    /// The number of rules.
    pub fn len(&self) -> usize {
        self.rules.len()
    }

    /// Whether there are no rules.
    pub fn is_empty(&self) -> bool {
        self.rules.is_empty()
    }

    /// The score of these rules, in this order.
    ///
    /// # Errors
    /// One of the rules does not exist.
    pub fn score(&self, order: &[usize]) -> Result<f64> {
        Ok(self.curve(order)?[order.len()])
    }

    /// The score of each start of `order`, from the empty one.
    pub(super) fn curve(&self, order: &[usize]) -> Result<Vec<f64>> {
        let mut decided = vec![0; self.items.div_ceil(BLOCK)];
        let (mut curve, mut totals) = (vec![self.baseline()], Tally::default());
        for &rule in order {
            check_index("rule", rule, self.len())?;
            for &(block, firing) in &self.rules[rule] {
                totals.count(firing, !decided[block], 1);
                decided[block] |= firing.items;
            }
            curve.push(self.baseline() + self.worth(totals));
        }
        Ok(curve)
    }

    pub(super) fn baseline(&self) -> f64 {
        self.right as f64
    }

    fn worth(&self, Tally([successes, failures]): Tally) -> f64 {
        successes as f64 * self.weights[0] - failures as f64 * self.weights[1]
    }
}

/// Numbers of successes and failures. They are integers so that long runs gather no rounding.
#[derive(Debug, Clone, Copy, Default)]
struct Tally([i64; 2]);

impl Tally {
    /// Adds (`sign` 1) or removes (-1) the outcomes of a rule on some `items` of a block.
    fn count(&mut self, firing: Firing, items: u64, sign: i64) {
        for (total, outcome) in self.0.iter_mut().zip(firing.outcomes) {
            *total += sign * i64::from((outcome & items).count_ones());
        }
    }
}

/// A forward selection of rules that is under way.
pub(super) struct Greedy<'a> {
    set: &'a RuleSet,
    /// For each block, the items that are decided and the rules that succeed or fail there.
    blocks: Vec<(u64, Vec<(usize, Firing)>)>,
    /// Each rule's outcomes on the undecided items.
    tallies: Vec<Tally>,
    /// The rules that are left, best first, and the key under which each is there.
    queue: BTreeSet<(i64, usize)>,
    keys: Vec<i64>,
    totals: Tally,
}

impl<'a> Greedy<'a> {
    pub fn new(set: &'a RuleSet) -> Self {
        let mut blocks = vec![(0, Vec::new()); set.items.div_ceil(BLOCK)];
        let mut tallies = vec![Tally::default(); set.len()];
        for (rule, firings) in set.rules.iter().enumerate() {
            for &(block, firing) in firings.iter().filter(|firing| firing.1.outcomes != [0; 2]) {
                blocks[block].1.push((rule, firing));
                tallies[rule].count(firing, u64::MAX, 1);
            }
        }
        let keys: Vec<i64> = tallies
            .iter()
            .map(|&tally| descending(set.worth(tally)))
            .collect();
        let queue = keys.iter().copied().zip(0..).collect();
        Self {
            set,
            blocks,
            tallies,
            queue,
            keys,
            totals: Tally::default(),
        }
    }

    /// Takes the best of the rules that are left, and gives the score with it.
    pub fn choose(&mut self) -> (usize, f64) {
        let (_, chosen) = self
            .queue
            .pop_first()
            .expect("no more steps are taken than there are rules");
        let mut changed = Vec::new();
        let mut is_changed = vec![false; self.set.len()];
        for &(block, firing) in &self.set.rules[chosen] {
            let (decided, rivals) = &mut self.blocks[block];
            let new = firing.items & !*decided;
            if new == 0 {
                continue;
            }
            *decided |= new;
            self.totals.count(firing, new, 1);
            for &(rule, firing) in rivals.iter().filter(|rival| rival.1.items & new != 0) {
                self.tallies[rule].count(firing, new, -1);
                if !std::mem::replace(&mut is_changed[rule], true) {
                    changed.push(rule);
                }
            }
        }
        for rule in changed {
            if self.queue.remove(&(self.keys[rule], rule)) {
                self.keys[rule] = descending(self.set.worth(self.tallies[rule]));
                self.queue.insert((self.keys[rule], rule));
            }
        }
        (chosen, self.set.baseline() + self.set.worth(self.totals))
    }
}

/// An integer that sorts as `-gain` does.
fn descending(gain: f64) -> i64 {
    let magnitude = gain.abs().to_bits() as i64;
    if gain > 0.0 { -magnitude } else { magnitude }
}
