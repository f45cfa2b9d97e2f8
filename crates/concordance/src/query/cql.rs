//! The CQL parser, by recursive descent.
//!
//! ```text
//! query       = choice [ "within" "s" ] [ ";" ]
//! choice      = sequence { "|" sequence }
//! sequence    = item { item }
//! item        = ( value | "[" [ either ] "]" | "(" choice ")" ) [ "?" | "*" | "+" | "{" m [ "," [ n ] ] "}" ]
//! either      = all { "|" all }
//! all         = test { "&" test }
//! test        = "!" test | "(" either ")" | layer ( "=" | "!=" ) value
//! value       = quoted regular expression [ "%" { "c" | "d" | "l" } ]
//! ```

use super::{Condition, MAX_NESTING, Node, Query, word_pattern::WordPattern};
use crate::{
    Error, Result,
    error::{Fault, reversed_bounds},
};

pub(super) fn parse(text: &str) -> Result<Query> {
    let mut parser = Parser {
        text,
        rest: text,
        depth: 0,
    };
    let mut query = Query::from(parser.choice()?);
    if parser.eat_name("within") {
        if !parser.eat_name("s") {
            return Err(parser.error("only `within s` is supported"));
        }
        query = query.within_sentence();
    }
    parser.eat(";");
    if parser.peek().is_some() {
        Err(parser.expected("the end of the query"))
    } else {
        Ok(query)
    }
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn choice(&mut self) -> Result<Node> {
        let mut choices = vec![self.sequence()?];
        while self.eat("|") {
            choices.push(self.sequence()?);
        }
        Ok(if choices.len() == 1 {
            choices.remove(0)
        } else {
            Node::Alternatives(choices)
        })
    }

    fn sequence(&mut self) -> Result<Node> {
        let mut items = vec![self.item()?];
        while matches!(self.peek(), Some('"' | '\'' | '[' | '(')) {
            items.push(self.item()?);
        }
        Ok(if items.len() == 1 {
            items.remove(0)
        } else {
            Node::Sequence(items)
        })
    }

    fn item(&mut self) -> Result<Node> {
        let node = match self.peek() {
            Some('"' | '\'') => Node::Token(self.value("word")?),
            _ if self.eat("(") => self.enclosed(Self::choice, ")")?,
            _ if !self.eat("[") => {
                return Err(self.expected("a token, such as \"word\" or [pos=\"NOUN\"]"));
            }
            _ if self.eat("]") => Node::Token(Condition::any()),
            _ => Node::Token(self.enclosed(Self::either, "]")?),
        };
        let (min, max) = match () {
            () if self.eat("?") => (0, Some(1)),
            () if self.eat("*") => (0, None),
            () if self.eat("+") => (1, None),
            () if self.eat("{") => self.enclosed(Self::bounds, "}")?,
            () => return Ok(node),
        };
        Ok(Node::Repeat(Box::new(node), min, max))
    }

    fn bounds(&mut self) -> Result<(usize, Option<usize>)> {
        let min = self.number();
        match (min, if self.eat(",") { self.number() } else { min }) {
            (None, None) => Err(self.expected("a number")),
            (Some(min), Some(max)) if min > max => Err(self.error(reversed_bounds(min, max))),
            (min, max) => Ok((min.unwrap_or(0), max)),
        }
    }

    fn either(&mut self) -> Result<Condition> {
        let mut condition = self.all()?;
        while self.eat("|") {
            condition = condition | self.all()?;
        }
        Ok(condition)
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
            return self.enclosed(Self::either, ")");
        }
        match self.take_while(is_name) {
            "" => Err(self.expected("a layer, such as word or pos")),
            layer if self.eat("!=") => Ok(!self.value(layer)?),
            layer if self.eat("=") => self.value(layer),
            _ => Err(self.expected("`=` or `!=`")),
        }
    }

    fn value(&mut self, layer: &str) -> Result<Condition> {
        let (start, quoted, quote) = self.quoted()?;
        let flags = if self.eat("%") {
            self.take_while(|c| "cdl".contains(c))
        } else {
            " "
        };
        if flags.is_empty() {
            return Err(self.expected("the flag c, d or l"));
        }
        let value = quoted.replace(&format!("{quote}{quote}"), &quote.to_string());
        let mut condition = match flags.contains('l') {
            true => Condition::is(
                layer,
                &value.replace(&format!("\\{quote}"), &quote.to_string()),
            ),
            false => {
                let pattern = WordPattern::regex(&value);
                Condition::value(
                    layer,
                    pattern.map_err(|fault| self.error_at(start + fault.at, fault.problem))?,
                )
            }
        };
        if flags.contains('c') {
            condition = condition.ignore_case();
        }
        Ok(if flags.contains('d') {
            condition.ignore_diacritics()
        } else {
            condition
        })
    }

    /// Where a string's content starts, that content, and its quotation mark, which is escaped or
    /// doubled inside it.
    fn quoted(&mut self) -> Result<(usize, &'a str, char)> {
        let quote = self
            .peek()
            .filter(|c| "\"'".contains(*c))
            .ok_or_else(|| self.expected("a value in quotation marks"))?;
        let (start, content) = (self.at() + 1, &self.rest[1..]);
        let mut chars = content.char_indices().peekable();
        while let Some((len, c)) = chars.next() {
            if c == '\\' {
                chars.next();
            } else if c == quote && chars.next_if(|&(_, next)| next == quote).is_none() {
                self.rest = &content[len + 1..];
                return Ok((start, &content[..len], quote));
            }
        }
        Err(self.error("this quotation mark is never closed"))
    }

    fn enclosed<T>(&mut self, inner: fn(&mut Self) -> Result<T>, close: &str) -> Result<T> {
        if self.depth == MAX_NESTING {
            return Err(Error::limit("levels of nesting in a query", MAX_NESTING));
        }
        self.depth += 1;
        let inner = inner(self)?;
        self.depth -= 1;
        if self.eat(close) {
            Ok(inner)
        } else {
            Err(self.expected(&format!("`{close}`")))
        }
    }

    fn number(&mut self) -> Option<usize> {
        let digits = self.take_while(|c| c.is_ascii_digit());
        (!digits.is_empty()).then(|| digits.parse().unwrap_or(usize::MAX))
    }

    fn peek(&mut self) -> Option<char> {
        self.rest = self.rest.trim_start();
        self.rest.chars().next()
    }

    fn eat(&mut self, symbol: &str) -> bool {
        self.peek();
        self.rest
            .strip_prefix(symbol)
            .inspect(|rest| self.rest = rest)
            .is_some()
    }

    fn eat_name(&mut self, name: &str) -> bool {
        self.rest.trim_start().split(|c| !is_name(c)).next() == Some(name) && self.eat(name)
    }

    fn take_while(&mut self, wanted: fn(char) -> bool) -> &'a str {
        self.peek();
        let taken;
        (taken, self.rest) = self
            .rest
            .split_at(self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len()));
        taken
    }

    fn at(&self) -> usize {
        self.text.len() - self.rest.trim_start().len()
    }

    /// Says what was expected, or names the part of CQP's language that stands there and that we
    /// lack.
    fn expected(&self, wanted: &str) -> Error {
        let rest = self.rest.trim_start();
        let after_name = rest.trim_start_matches(is_name);
        let lacking = match rest.chars().next() {
            Some('<') => "structure tags are",
            Some('@') => "target markers are",
            Some('/' | '$') => "macros and variables are",
            _ if rest.starts_with("::") => "global constraints are",
            _ if after_name.starts_with(':') => "labels and lookahead are",
            _ if [
                "contains",
                "matches",
                "containing",
                "expand",
                "cut",
                "MU",
                "TAB",
            ]
            .contains(&&rest[..rest.len() - after_name.len()]) =>
            {
                "this keyword is"
            }
            _ => return self.error(format!("expected {wanted}")),
        };
        self.error(format!("{lacking} not supported"))
    }

    fn error(&self, problem: impl std::fmt::Display) -> Error {
        self.error_at(self.at(), problem)
    }

    fn error_at(&self, at: usize, problem: impl std::fmt::Display) -> Error {
        Fault::new(at, problem).in_query(self.text)
    }
}

fn is_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '-'
}
