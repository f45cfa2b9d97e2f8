//! Conditions, as tests of one token and as checks on labelled ones.

use std::sync::Arc;

use lexometry_corpus_index::Attribute;

use super::{Compiler, deeper};
use crate::{
    Comparison, Error, Result,
    engine::{Check, Compare, Quantity, Subject, Test},
    query::{Function, Logic, Term, word_pattern::WordPattern},
};

impl Compiler {
    /// The part of a condition that looks at one token alone, and any that looks at labels.
    pub(super) fn token(&self, logic: &Logic, depth: usize) -> Result<(Test, Option<Check>)> {
        let (mut tests, mut checks) = (Vec::new(), Vec::new());
        for part in logic.conjuncts() {
            match self.check(part, depth)? {
                Check::Token(test) => tests.push(test),
                check => checks.push(check),
            }
        }
        Ok((
            Test::all(tests),
            (!checks.is_empty()).then_some(Check::All(checks)),
        ))
    }

    /// Global constraints as one check, which may read only the labels that are `visible`.
    pub(super) fn constraint(
        &self,
        constraints: &[&Logic],
        visible: &[usize],
        depth: usize,
    ) -> Result<Option<Check>> {
        let mut checks = Vec::new();
        for logic in constraints {
            if let Some(name) = logic.unlabelled_name(&|name| self.is_label(name)) {
                return Err(Error::parameter(format!(
                    "a global constraint must say which token's `{name}` it means, as in match.{name}"
                )));
            }
            checks.push(self.check(logic, depth)?);
        }
        let check = (!checks.is_empty()).then_some(Check::All(checks));
        check
            .iter()
            .try_for_each(|check| self.refuse_hidden_labels(check, visible))?;
        Ok(check)
    }

    /// The numbers of the labels that a condition speaks of.
    pub(super) fn labels_read(&self, logic: &Logic) -> Result<Vec<usize>> {
        Ok(self.check(logic, 0)?.labels())
    }

    pub(super) fn refuse_hidden_labels(&self, check: &Check, visible: &[usize]) -> Result<()> {
        match check
            .labels()
            .into_iter()
            .find(|slot| !visible.contains(slot))
        {
            Some(slot) => Err(Error::parameter(format!(
                "the label `{}` belongs to another pattern than the one that refers to it; compare \
                 labels inside the parentheses that hold them all",
                self.labels[slot]
            ))),
            None => Ok(()),
        }
    }

    fn is_label(&self, name: &str) -> bool {
        self.folded_source(name).is_none() && self.subject(name).is_ok()
    }

    fn subject(&self, label: &str) -> Result<Subject> {
        match label {
            "match" => Ok(Subject::First),
            "matchend" => Ok(Subject::Last),
            label => self.slot(label).map(Subject::Label),
        }
    }

    /// It is a [`Check::Token`] if it names no label.
    fn check(&self, logic: &Logic, depth: usize) -> Result<Check> {
        let depth = deeper(depth)?;
        let all = |parts: &[Logic]| {
            parts
                .iter()
                .map(|part| self.check(part, depth))
                .collect::<Result<Vec<_>>>()
        };
        Ok(match logic {
            Logic::Value { layer, pattern } => Check::Token(self.value(layer, pattern)?),
            Logic::All(parts) => combined(all(parts)?, Test::all, Check::All),
            Logic::Either(parts) => combined(all(parts)?, Test::either, Check::Either),
            Logic::Not(inner) => match self.check(inner, depth)? {
                Check::Token(test) => Check::Token(test.negated()),
                check => Check::Not(Box::new(check)),
            },
            Logic::Has(name) if self.is_label(name) => {
                Check::At(self.subject(name)?, Box::new(Check::Token(Test::ANY)))
            }
            Logic::Has(name) => Check::Token(self.has(name)?),
            Logic::Starts(element) => Check::Token(self.first_tokens(element)?),
            Logic::Ends(element) => Check::Token(self.last_tokens(element)?),
            Logic::At(label, inner) => {
                Check::At(self.subject(label)?, Box::new(self.check(inner, depth)?))
            }
            Logic::Compare(left, comparison, right) => {
                self.compare(left, *comparison, right, depth)?
            }
        })
    }

    fn value(&self, name: &str, pattern: &WordPattern) -> Result<Test> {
        if let Some(folded) = self.folded_source(name) {
            return self.matching(folded, pattern);
        }
        let (attribute, matches) = (self.attribute(name)?, pattern.tester(&self.budget)?);
        let (mut spans, mut pace) = (Vec::new(), self.budget.watch.pace());
        for (span, value) in attribute.token_values() {
            pace.step(32)?;
            spans.extend(value.is_some_and(&matches).then_some(span));
        }
        self.marked(spans)
    }

    fn has(&self, name: &str) -> Result<Test> {
        if name == "s" || self.folded_source(name).is_some() {
            return Ok(Test::ANY);
        }
        match self.corpus().elements(name) {
            Ok(elements) => self.marked(elements.spans().iter().copied()),
            Err(_) => self.marked(self.attribute(name)?.spans().map(|(span, _)| span)),
        }
    }

    /// The attribute that a name stands for, if it is not that of a layer.
    fn attribute(&self, name: &str) -> Result<&Attribute> {
        let corpus = self.corpus();
        let of_element = || self.split_name(name).map(|(_, attribute)| attribute);
        corpus
            .attribute(name)
            .ok()
            .or_else(of_element)
            .ok_or_else(|| {
                let known: Vec<_> = corpus
                    .attributes()
                    .iter()
                    .map(|it| it.name().replace('.', "_"))
                    .collect();
                let unknown = Error::unknown("layer", name, corpus.layers());
                match known.len() {
                    0 => unknown,
                    len => Error::parameter(format!(
                        "{unknown}, or an attribute such as {}",
                        known[..len.min(10)].join(", ")
                    )),
                }
            })
    }

    fn compare(
        &self,
        left: &Term,
        comparison: Comparison,
        right: &Term,
        depth: usize,
    ) -> Result<Check> {
        let unquoted = |error| match right {
            Term::Value { label: None, name } => Error::parameter(format!(
                "{error}; a value stands in quotation marks, as in \"{name}\""
            )),
            _ => error,
        };
        let (left, right) = (
            self.quantity(left, depth)?,
            self.quantity(right, depth).map_err(unquoted)?,
        );
        let check = Check::Compare(Compare {
            left,
            comparison,
            right,
        });
        let mut reads = Vec::new();
        check.add_reads(&mut reads);
        Ok(match check {
            Check::Compare(compare) if reads.is_empty() => {
                Check::Token(Test::Compare(Arc::new(compare)))
            }
            check => check,
        })
    }

    fn quantity(&self, term: &Term, depth: usize) -> Result<Quantity> {
        let depth = deeper(depth)?;
        let inner = |term| self.quantity(term, depth).map(Box::new);
        Ok(match term {
            Term::Value { label, name } => {
                let subject = label
                    .as_ref()
                    .map_or(Ok(Subject::This), |label| self.subject(label))?;
                match self.folded_source(name) {
                    Some(folded) => Quantity::Layer(subject, folded + 1),
                    None => Quantity::Attribute(subject, Box::new(self.attribute(name)?.clone())),
                }
            }
            Term::Number(number) => Quantity::Number(*number),
            Term::Text(text) => Quantity::Text(text.clone()),
            Term::Start(label) => Quantity::Start(self.subject(label)?),
            Term::End(label) => Quantity::End(self.subject(label)?),
            Term::Position(label) => Quantity::Difference(
                Box::new(Quantity::End(self.subject(label)?)),
                Box::new(Quantity::Number(1.0)),
            ),
            Term::Difference(left, right) => Quantity::Difference(inner(left)?, inner(right)?),
            Term::Function(function, term) => match (function, *inner(term)?) {
                (Function::Folded, Quantity::Layer(subject, source)) => {
                    Quantity::Layer(subject, source - source % 2)
                }
                (Function::Frequency, Quantity::Layer(subject, source)) => {
                    Quantity::Frequency(subject, source, self.frequencies(source)?)
                }
                (Function::Frequency, _) => {
                    return Err(Error::parameter(
                        "only the values of a layer have a frequency, as in f(a.lemma)",
                    ));
                }
                (_, other) => Quantity::Function(*function, Box::new(other)),
            },
        })
    }
}

/// The parts that are plain tests become one.
fn combined(
    parts: Vec<Check>,
    of_tests: fn(Vec<Test>) -> Test,
    of_checks: fn(Vec<Check>) -> Check,
) -> Check {
    let (mut tests, mut checks) = (Vec::new(), Vec::new());
    for part in parts {
        match part {
            Check::Token(test) => tests.push(test),
            check => checks.push(check),
        }
    }
    let test = Check::Token(of_tests(tests));
    if checks.is_empty() {
        return test;
    }
    checks.insert(0, test);
    of_checks(checks)
}
