//! Rules as sparse bit sets of the items on which they fire.

use lexometry_base::{Rows, check};

use crate::{Result, checks::check_weight, symbols::Symbols};

/// The items in a block of bits.
pub(super) const BLOCK: usize = u64::BITS as usize;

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
    pub(super) items: usize,
    /// The blocks in which each rule fires, in order.
    pub(super) rules: Rows<(usize, Firing)>,
    /// The items that are right with no rule.
    right: usize,
    success_weight: f64,
    failure_weight: f64,
}

/// The items of one block on which a rule fires, and those of them that are successes and failures.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Firing {
    pub items: u64,
    pub successes: u64,
    pub failures: u64,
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
            set.push(items, |item| wanted[item], |item| !wanted[item])?;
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
        check::size("defaults", gold.len(), defaults.len())?;
        let mut answers = Symbols::default();
        let mut expected = Vec::new();
        let mut was_right = Vec::new();
        for (gold, default) in gold.iter().zip(defaults) {
            expected.push(answers.add(gold.as_ref()));
            was_right.push(gold.as_ref() == default.as_ref());
        }
        let right = was_right.iter().filter(|&&right| right).count();
        let mut set = Self::empty(gold.len(), right);
        for (answer, items) in rules {
            let answer = answers.add(answer.as_ref());
            let corrects = |item: usize| !was_right[item] & (expected[item] == answer);
            let spoils = |item: usize| was_right[item] & (expected[item] != answer);
            set.push(items, corrects, spoils)?;
        }
        Ok(set)
    }

    fn empty(items: usize, right: usize) -> Self {
        Self {
            items,
            rules: Rows::new(),
            right,
            success_weight: 1.0,
            failure_weight: 1.0,
        }
    }

    /// Adds a rule that fires on these items.
    fn push(
        &mut self,
        items: impl IntoIterator<Item = usize>,
        succeeds: impl Fn(usize) -> bool,
        fails: impl Fn(usize) -> bool,
    ) -> Result<()> {
        let mut items: Vec<usize> = items.into_iter().collect();
        items.sort_unstable();
        if let Some(&last) = items.last() {
            check::index("item", last, self.items)?;
        }
        let mut firings = Vec::new();
        for block in items.chunk_by(|a, b| a / BLOCK == b / BLOCK) {
            let mut firing = Firing::default();
            for &item in block {
                let bit = item % BLOCK;
                firing.items |= 1 << bit;
                firing.successes |= u64::from(succeeds(item)) << bit;
                firing.failures |= u64::from(fails(item)) << bit;
            }
            firings.push((block[0] / BLOCK, firing));
        }
        self.rules.push(firings);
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
            success_weight: success,
            failure_weight: failure,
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
        let mut curve = vec![self.baseline()];
        let mut totals = Outcomes::default();
        for &rule in order {
            check::index("rule", rule, self.len())?;
            for &(block, firing) in &self.rules[rule] {
                totals.add(firing, !decided[block]);
                decided[block] |= firing.items;
            }
            curve.push(self.baseline() + self.worth(totals));
        }
        Ok(curve)
    }

    pub(super) fn baseline(&self) -> f64 {
        self.right as f64
    }

    /// What these outcomes add to the score.
    pub(super) fn worth(&self, outcomes: Outcomes) -> f64 {
        outcomes.successes as f64 * self.success_weight
            - outcomes.failures as f64 * self.failure_weight
    }
}

/// Numbers of successes and failures. They are integers so that long runs gather no rounding.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Outcomes {
    successes: i64,
    failures: i64,
}

impl Outcomes {
    /// Adds those of a rule on some `items` of a block.
    pub fn add(&mut self, firing: Firing, items: u64) {
        self.successes += i64::from((firing.successes & items).count_ones());
        self.failures += i64::from((firing.failures & items).count_ones());
    }

    /// Takes them away again.
    pub fn remove(&mut self, firing: Firing, items: u64) {
        self.successes -= i64::from((firing.successes & items).count_ones());
        self.failures -= i64::from((firing.failures & items).count_ones());
    }
}
