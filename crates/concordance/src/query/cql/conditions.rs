//! Conditions: those in a token's brackets, in an element's tag, and after `::`.

use super::scanner::Parser;
use crate::{
    Comparison, Condition, Element, Operand, Result,
    query::{Term, word_pattern::WordPattern},
};

/// What follows `%`.
#[derive(Default)]
struct Flags {
    ignore_case: bool,
    ignore_diacritics: bool,
    literal: bool,
}

impl<'a> Parser<'a> {
    pub(super) fn condition(&mut self) -> Result<Condition> {
        let mut condition = self.all()?;
        while self.eat("|") {
            condition = condition | self.all()?;
        }
        match self.eat("->") {
            true => Ok(!condition | self.enclosed(Self::condition, "")?),
            false => Ok(condition),
        }
    }

    fn all(&mut self) -> Result<Condition> {
        let mut condition = self.test()?;
        while self.eat("&") {
            condition = condition & self.test()?;
        }
        Ok(condition)
    }

    fn test(&mut self) -> Result<Condition> {
        if self.eat("!") {
            return Ok(!self.enclosed(Self::test, "")?);
        } else if self.eat("(") {
            return self.enclosed(Self::condition, ")");
        } else if self.sees_quote() {
            return self.value("word");
        } else if let Some(edge) = self.element_edge()? {
            return Ok(edge);
        }
        let left = self.operand()?;
        self.predicate(left)
    }

    /// CQP's `lbound(s)` and `rbound(s)`.
    fn element_edge(&mut self) -> Result<Option<Condition>> {
        let edge: fn(Element) -> Condition = match () {
            () if self.eat("lbound(") => Condition::starts,
            () if self.eat("rbound(") => Condition::ends,
            () => return Ok(None),
        };
        self.enclosed(|it| Ok(Some(edge(it.element_name()?))), ")")
    }

    /// What is said of `left`.
    fn predicate(&mut self, left: Operand) -> Result<Condition> {
        if let Term::Value { label, name } = &left.0
            && let Some(condition) = self.predicate_of_value(name)?
        {
            return Ok(label.iter().fold(condition, |it, label| it.at(label)));
        }
        let Some(comparison) = self.comparison() else {
            return match left.0 {
                Term::Value { label, name } if !self.sees_quote() => Ok(label
                    .iter()
                    .fold(Condition::has(&name), |it, label| it.at(label))),
                _ => Err(self.expected("`=` or `!=`")),
            };
        };
        let right = self.operand()?;
        let (left, right) = (self.bare_label(left), self.bare_label(right));
        Ok(match self.flags()? {
            Flags {
                ignore_diacritics: true,
                ..
            } => {
                return Err(self.error("a comparison takes only the flag %c"));
            }
            Flags {
                ignore_case: true, ..
            } => Condition::compare(left.folded(), comparison, right.folded()),
            _ => Condition::compare(left, comparison, right),
        })
    }

    /// A test of a value against a string, if that is what follows.
    fn predicate_of_value(&mut self, name: &str) -> Result<Option<Condition>> {
        let operator = self.attempt(|it| {
            let is_negated = it.eat("!") || it.eat_keyword("not");
            let operator = ["==", "=", "contains", "matches"]
                .into_iter()
                .find(|symbol| it.eat(symbol))?;
            it.sees_quote().then_some((is_negated, operator))
        });
        let Some((is_negated, operator)) = operator else {
            return Ok(None);
        };
        let mut pattern = self.pattern(operator == "==")?;
        match operator {
            "contains" => pattern = pattern.in_some_item(),
            "matches" => pattern = pattern.in_every_item(),
            _ => {}
        }
        let condition = Condition::value(name, pattern);
        Ok(Some(if is_negated {
            Condition::has(name) & !condition
        } else {
            condition
        }))
    }

    fn comparison(&mut self) -> Option<Comparison> {
        self.peek();
        let (comparison, rest) = Comparison::split_from(self.rest)?;
        self.rest = rest.strip_prefix('=').unwrap_or(rest);
        Some(comparison)
    }

    fn operand(&mut self) -> Result<Operand> {
        if let Some(number) = self.number() {
            return Ok(number.into());
        } else if self.sees_quote() {
            return Ok(Operand::text(&self.quoted()?.literal()));
        }
        let (at, name) = (self.at(), self.name());
        if name.is_empty() {
            return Err(
                self.expected("a layer, such as word or pos, or a value in quotation marks")
            );
        } else if self.eat("(") {
            return self.enclosed(|it| it.call(at, name), ")");
        } else if !self.eat(".") {
            return Ok(Operand::value(name));
        }
        let field = self.take_while(|c| c.is_alphanumeric() || "_.".contains(c));
        match (name, field) {
            (_, "") => Err(self.expected("a layer or an attribute")),
            ("_", _) => Ok(Operand::value(field)),
            _ => {
                self.references.push((at, name));
                Ok(Operand::value_at(name, field))
            }
        }
    }

    /// In `a < b`, a label stands for its position.
    fn bare_label(&self, operand: Operand) -> Operand {
        match &operand.0 {
            Term::Value { label: None, name } if self.is_label(name) => Operand::position(name),
            _ => operand,
        }
    }

    fn call(&mut self, at: usize, function: &str) -> Result<Operand> {
        Ok(match function {
            "int" => self.operand()?.number(),
            "strlen" => self.operand()?.length(),
            "f" => self.operand()?.frequency(),
            "start" => Operand::start(self.reference()?),
            "end" => Operand::end(self.reference()?),
            "distance" | "dist" | "distabs" => {
                let first = Operand::position(self.reference()?);
                self.expect(",")?;
                let distance = first.minus(Operand::position(self.reference()?));
                if function == "distabs" {
                    distance.abs()
                } else {
                    distance
                }
            }
            _ => {
                let known = "int, strlen, f, start, end, distance, distabs, lbound, rbound";
                return Err(self.error_at(
                    at,
                    format!("unknown function `{function}`; the choices are {known}"),
                ));
            }
        })
    }

    fn reference(&mut self) -> Result<&'a str> {
        let (at, label) = (self.at(), self.word());
        if label.is_empty() {
            return Err(self.expected("a label"));
        }
        self.references.push((at, label));
        Ok(label)
    }

    /// A quoted pattern with its flags, as a test of one layer.
    pub(super) fn value(&mut self, layer: &str) -> Result<Condition> {
        Ok(Condition::value(layer, self.pattern(false)?))
    }

    fn pattern(&mut self, is_literal: bool) -> Result<WordPattern> {
        let is_literal = self.eat("l") || is_literal;
        let (quoted, flags) = (self.quoted()?, self.flags()?);
        let mut pattern = match is_literal || flags.literal {
            true => WordPattern::literal(&quoted.literal()),
            false => self.regex(quoted.start, &quoted.regex())?,
        };
        pattern.ignore_case = flags.ignore_case;
        pattern.ignore_diacritics = flags.ignore_diacritics;
        Ok(pattern)
    }

    /// A regular expression that stands at `start` in the query.
    pub(super) fn regex(&self, start: usize, regex: &str) -> Result<WordPattern> {
        WordPattern::regex(regex).map_err(|fault| self.error_at(start + fault.at, fault.problem))
    }

    fn flags(&mut self) -> Result<Flags> {
        if !self.eat("%") {
            return Ok(Flags::default());
        }
        match self.take_while(|c| "cdl".contains(c)) {
            "" => Err(self.error("expected the flag c, d or l")),
            flags => Ok(Flags {
                ignore_case: flags.contains('c'),
                ignore_diacritics: flags.contains('d'),
                literal: flags.contains('l'),
            }),
        }
    }

    pub(super) fn element_name(&mut self) -> Result<Element> {
        match self.name() {
            name if name.starts_with(char::is_alphabetic) => Ok(Element::new(name)),
            name => Err(self.error_at(
                self.at().saturating_sub(name.len()),
                "expected the name of an element, such as s",
            )),
        }
    }

    /// An element with the conditions in its tag, between which `&` may be left out.
    pub(super) fn element(&mut self) -> Result<Element> {
        let mut element = self.element_name()?;
        // In CQP's `<text_genre="news">`, the name itself is that of the attribute.
        let own = match self.sees_quote() {
            true => Some(self.value("")?),
            false => self.predicate_of_value("")?,
        };
        element = own.into_iter().fold(element, Element::with);
        while self.peek().is_some_and(|c| !"/>".contains(c)) {
            element = element.with(self.condition()?);
        }
        Ok(element)
    }
}
