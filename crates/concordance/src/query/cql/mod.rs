//! The CQL parser, by recursive descent. `docs/queries.md` has the grammar. It says everything
//! through the builder's methods, so the two cannot differ.

mod conditions;
mod scanner;

use scanner::Parser;

use super::{Condition, Node, Query, Strategy, TARGET};
use crate::{Result, error::reversed_bounds};

pub(super) fn parse(text: &str) -> Result<Query> {
    let mut parser = Parser::new(text);
    let query = parser.query()?;
    if parser.peek().is_some() {
        return Err(parser.expected("the end of the query"));
    }
    match parser
        .references
        .iter()
        .find(|(_, label)| !parser.is_label(label))
    {
        Some(&(at, label)) => Err(parser.error_at(
            at,
            format!("no token has the label `{label}`; mark one as in {label}:[pos=\"NOUN\"]"),
        )),
        None => Ok(query),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Keyword {
    Within,
    Containing,
}

impl<'a> Parser<'a> {
    fn is_label(&self, name: &str) -> bool {
        ["match", "matchend"].contains(&name) || self.labels.contains(&name)
    }

    fn query(&mut self) -> Result<Query> {
        let strategy = self.strategy()?;
        self.attempt(|it| (it.word() == "MU" && it.sees("(")).then_some(()));
        let mut query = self.phrase()?;
        if let Some(sentence_bound) = within_sentence(&query) {
            query = sentence_bound;
        }
        loop {
            query = match () {
                () if self.eat_keyword("cut") => query.first(
                    self.count()
                        .ok_or_else(|| self.expected("a number of hits"))?,
                ),
                () if self.eat_keyword("expand") => self.expansion(query)?,
                () => break,
            };
        }
        self.eat(";");
        Ok(query.strategy(strategy))
    }

    fn strategy(&mut self) -> Result<Strategy> {
        if !self.eat("(?") {
            return Ok(Strategy::default());
        }
        let at = self.at();
        let strategy = match self.word() {
            "standard" => Strategy::Shortest,
            "shortest" => Strategy::Innermost,
            "longest" => Strategy::Longest,
            "traditional" => Strategy::EachStart,
            "each" => Strategy::EachTree,
            _ => {
                return Err(self.error_at(
                    at,
                    "expected standard, shortest, longest, traditional or each",
                ));
            }
        };
        self.expect(")").map(|()| strategy)
    }

    fn expansion(&mut self, query: Query) -> Result<Query> {
        self.descend()?;
        let expand = match () {
            () if self.eat_keyword("left") => Query::expand_left_to,
            () if self.eat_keyword("right") => Query::expand_right_to,
            () => Query::expand_to,
        };
        if !self.eat_keyword("to") {
            return Err(self.error("expected `to`, as in `expand to s`"));
        }
        Ok(expand(query, self.element_name()?))
    }

    /// A pattern with its constraints and places.
    fn phrase(&mut self) -> Result<Query> {
        let mut query = self.tree()?;
        loop {
            if self.eat("::") || self.eat("&") {
                if self.sees("[") || self.sees_quote() {
                    return Err(self.error("expected a constraint on labels, such as a.lemma = b.lemma; \
                        two conditions on one token share its brackets, as in [lemma=\"run\" & pos=\"VERB\"]"));
                }
                query = query.such_that(self.condition()?);
            } else if let Some(keyword) = self.keyword(None) {
                query = self.placed(query, keyword)?;
            } else {
                return Ok(query);
            }
            self.descend()?;
        }
    }

    /// `within` or `containing`, if it is not `other_than`, and whether it is free of `!`.
    fn keyword(&mut self, other_than: Option<Keyword>) -> Option<(Keyword, bool)> {
        self.attempt(|it| {
            let is_wanted = !(it.eat("!") || it.eat_keyword("not"));
            let keyword = match it.word() {
                "within" => Keyword::Within,
                "containing" => Keyword::Containing,
                _ => return None,
            };
            (Some(keyword) != other_than).then_some((keyword, is_wanted))
        })
    }

    /// As in BlackLab, `A within B containing C` says what B contains. A keyword that is repeated
    /// speaks of A again.
    fn placed(&mut self, query: Query, (keyword, is_wanted): (Keyword, bool)) -> Result<Query> {
        let mut other = match self.sees_item() || self.sees("^") {
            true => self.tree()?,
            false => Query::element(self.element_name()?),
        };
        while let Some(inner) = self.keyword(Some(keyword)) {
            self.descend()?;
            other = self.placed(other, inner)?;
        }
        Ok(match (keyword, is_wanted) {
            (Keyword::Within, true) => query.within(other),
            (Keyword::Within, false) => query.not_within(other),
            (Keyword::Containing, true) => query.containing(other),
            (Keyword::Containing, false) => query.not_containing(other),
        })
    }

    /// A pattern with any dependents. The arrows group from the right.
    fn tree(&mut self) -> Result<Query> {
        if self.eat("^") {
            let relation = self.relation()?;
            return Ok(self.enclosed(Self::tree, "")?.also(relation).root());
        }
        let mut head = self.choice()?;
        let mut goes_on = self.sees_relation();
        while goes_on {
            let is_wanted = !self.eat("!");
            let relation = self.relation()?;
            head = head.governing(relation, self.enclosed(Self::tree, "")?, is_wanted);
            goes_on = self
                .attempt(|it| (it.eat(";") && it.sees_relation()).then_some(()))
                .is_some();
        }
        Ok(head)
    }

    fn sees_relation(&self) -> bool {
        let rest = self.rest.trim_start();
        rest.strip_prefix('!')
            .unwrap_or(rest)
            .trim_start()
            .starts_with('-')
    }

    /// `-regex->`, as a condition on the dependent.
    fn relation(&mut self) -> Result<Condition> {
        let at = self.at();
        let label = self.eat("-").then(|| self.rest.split_once("->")).flatten();
        let Some((label, rest)) = label.filter(|(label, _)| !label.starts_with('>')) else {
            return Err(self.error_at(
                at,
                "write a dependency as A -obj-> B, or A --> B for any relation",
            ));
        };
        self.rest = rest;
        Ok(match label.trim().trim_matches(['"', '\'']) {
            "" => Condition::any(),
            label => Condition::value("deprel", self.regex(at + 1, label)?),
        })
    }

    fn choice(&mut self) -> Result<Query> {
        let mut query = self.sequence()?;
        while self.eat("|") {
            query = query.or(self.sequence()?);
        }
        Ok(query)
    }

    fn sequence(&mut self) -> Result<Query> {
        let mut query = self.item()?;
        while self.sees_item() {
            query = query.then(self.item()?);
        }
        Ok(query)
    }

    fn sees_item(&mut self) -> bool {
        let rest = self.rest;
        let sees = self.sees_quote()
            || ["[", "(", "@", "![", "!\"", "!'"]
                .iter()
                .any(|start| self.sees(start))
            || self.sees("<") && !self.sees("<-")
            || self.label().is_some()
            || self.word() == "_";
        self.rest = rest;
        sees
    }

    fn label(&mut self) -> Option<&'a str> {
        self.attempt(|it| {
            let label = it.word();
            (!label.is_empty() && !it.sees("::") && it.eat(":")).then_some(label)
        })
    }

    fn item(&mut self) -> Result<Query> {
        let at = self.at();
        let label = match self.eat("@") {
            true if self.eat("1") => Some("keyword"),
            true => Some(TARGET).inspect(|_| _ = self.eat("0")),
            false => self.label(),
        };
        if let Some(label) = label {
            if ["match", "matchend", "_"].contains(&label) {
                return Err(self.error_at(
                    at,
                    format!("`{label}` has a meaning already; choose another label"),
                ));
            }
            self.eat(":");
            self.labels.push(label);
            return Ok(self.enclosed(Self::item, "")?.label(label));
        }
        let atom = self.atom()?;
        Ok(match () {
            () if self.eat("?") => atom.repeat(0..=1),
            () if self.eat("*") => atom.repeat(0..),
            () if self.eat("+") => atom.repeat(1..),
            () if self.eat("{") => match self.enclosed(Self::bounds, "}")? {
                (min, Some(max)) => atom.repeat(min..=max),
                (min, None) => atom.repeat(min..),
            },
            () => atom,
        })
    }

    fn atom(&mut self) -> Result<Query> {
        match () {
            () if self.eat("(") => self.enclosed(Self::group, ")"),
            () if self.eat("</") => self.enclosed(Self::element_name, ">").map(Query::end_of),
            () if self.eat("<") => {
                let element = self.element()?;
                match self.eat("/>") {
                    true => Ok(Query::element(element)),
                    false => self.expect(">").map(|()| Query::start_of(element)),
                }
            }
            () if self.eat("[:") => match self.eat(":]") {
                true => Ok(Query::ahead(Condition::any())),
                false => self.enclosed(Self::condition, ":]").map(Query::ahead),
            },
            () if self.eat("!") => Ok(Query::token(!self.token()?)),
            () => self.token().map(Query::token),
        }
    }

    fn token(&mut self) -> Result<Condition> {
        match () {
            () if self.sees_quote() => self.value("word"),
            () if self.eat_keyword("_") => Ok(Condition::any()),
            () if !self.eat("[") => {
                Err(self.expected("a token, such as \"word\" or [pos=\"NOUN\"]"))
            }
            () if self.eat("]") => Ok(Condition::any()),
            () => self.enclosed(Self::condition, "]"),
        }
    }

    fn group(&mut self) -> Result<Query> {
        let keyword = self.attempt(|it| {
            let word = it.word();
            (["meet", "union"].contains(&word) && !it.sees(":")).then_some(word)
        });
        let Some(keyword) = keyword else {
            return self.phrase();
        };
        let (first, second) = (self.item()?, self.item()?);
        if keyword == "union" {
            return Ok(first.or(second));
        }
        match (self.number(), self.number()) {
            (Some(from), Some(to)) if from <= to => {
                Ok(first.meeting(second, from as i32..=to as i32))
            }
            (None, _) if !self.sees(")") => {
                Ok(first.within(Query::element(self.element_name()?).containing(second)))
            }
            _ => Err(self.error("expected two offsets in order, as in (meet \"a\" \"b\" -3 3)")),
        }
    }

    fn bounds(&mut self) -> Result<(usize, Option<usize>)> {
        let min = self.count();
        match (min, if self.eat(",") { self.count() } else { min }) {
            (None, None) => Err(self.expected("a number")),
            (Some(min), Some(max)) if min > max => Err(self.error(reversed_bounds(min, max))),
            (min, max) => Ok((min.unwrap_or(0), max)),
        }
    }
}

/// A final `within s`, as the setting that also holds for any query that this becomes part of.
fn within_sentence(query: &Query) -> Option<Query> {
    match &query.node {
        Node::Placed {
            node,
            other,
            placement: super::Placement::Around,
            is_wanted: true,
        } => matches!(&**other, Node::Whole(element) if element.is_sentence())
            .then(|| Query::from((**node).clone()).within_sentence()),
        _ => None,
    }
}
