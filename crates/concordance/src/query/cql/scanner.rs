//! The words and symbols of a CQL query, and errors that point at them.

use std::fmt::Display;

use crate::{Error, MAX_NESTING, Result, error::Fault};

pub(super) struct Parser<'a> {
    text: &'a str,
    pub rest: &'a str,
    depth: usize,
    /// The labels that the query sets.
    pub labels: Vec<&'a str>,
    /// The labels that it refers to, each with its place.
    pub references: Vec<(usize, &'a str)>,
}

/// A string in quotation marks.
pub(super) struct Quoted<'a> {
    /// Where its content starts.
    pub start: usize,
    pub content: &'a str,
    pub quote: char,
}

impl Quoted<'_> {
    /// The content as a regular expression, in which only a doubled mark needs undoing.
    pub fn regex(&self) -> String {
        self.content
            .replace(&format!("{0}{0}", self.quote), &self.quote.to_string())
    }

    pub fn literal(&self) -> String {
        self.regex()
            .replace(&format!("\\{}", self.quote), &self.quote.to_string())
    }
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            rest: text,
            depth: 0,
            labels: Vec::new(),
            references: Vec::new(),
        }
    }

    pub fn at(&self) -> usize {
        self.text.len() - self.rest.trim_start().len()
    }

    pub fn peek(&mut self) -> Option<char> {
        self.rest = self.rest.trim_start();
        self.rest.chars().next()
    }

    pub fn sees(&self, symbol: &str) -> bool {
        self.rest.trim_start().starts_with(symbol)
    }

    pub fn sees_quote(&self) -> bool {
        ["\"", "'", "l\"", "l'"]
            .iter()
            .any(|start| self.sees(start))
    }

    pub fn eat(&mut self, symbol: &str) -> bool {
        let rest = self.rest.trim_start().strip_prefix(symbol);
        rest.inspect(|rest| self.rest = rest).is_some()
    }

    pub fn expect(&mut self, symbol: &str) -> Result<()> {
        match self.eat(symbol) {
            true => Ok(()),
            false => Err(self.expected(&format!("`{symbol}`"))),
        }
    }

    /// What `read` gives; if that is nothing, the parser stays where it was.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let rest = self.rest;
        let found = read(self);
        if found.is_none() {
            self.rest = rest;
        }
        found
    }

    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.attempt(|it| (it.word() == keyword).then_some(()))
            .is_some()
    }

    /// A label, a keyword or a function.
    pub fn word(&mut self) -> &'a str {
        self.take_while(is_in_word)
    }

    /// A layer, an element or an attribute, which may also hold hyphens.
    pub fn name(&mut self) -> &'a str {
        self.peek();
        let rest = self.rest;
        while !self.rest.starts_with("->") && self.rest.starts_with(|c| is_in_word(c) || c == '-') {
            self.rest = &self.rest[self.rest.ceil_char_boundary(1)..];
        }
        &rest[..rest.len() - self.rest.len()]
    }

    pub fn take_while(&mut self, wanted: fn(char) -> bool) -> &'a str {
        self.peek();
        let len = self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len());
        let taken;
        (taken, self.rest) = self.rest.split_at(len);
        taken
    }

    pub fn count(&mut self) -> Option<usize> {
        let digits = self.take_while(|c| c.is_ascii_digit());
        (!digits.is_empty()).then(|| digits.parse().unwrap_or(usize::MAX))
    }

    /// A number with any sign and decimals. In `1.lemma`, `1` is not one.
    pub fn number(&mut self) -> Option<f64> {
        self.attempt(|it| {
            let sign = if it.eat("-") { -1.0 } else { 1.0 };
            let digits = it.take_while(|c| is_in_word(c) || c == '.');
            let is_plain = digits.bytes().all(|c| c.is_ascii_digit() || c == b'.');
            Some(sign * digits.parse::<f64>().ok().filter(|_| is_plain)?)
        })
    }

    /// Its quotation mark is escaped or doubled inside it.
    pub fn quoted(&mut self) -> Result<Quoted<'a>> {
        let quote = self.peek().filter(|c| "\"'".contains(*c));
        let quote = quote.ok_or_else(|| self.expected("a value in quotation marks"))?;
        let (start, content) = (self.at() + 1, &self.rest[1..]);
        let mut chars = content.char_indices().peekable();
        while let Some((len, c)) = chars.next() {
            if c == '\\' {
                chars.next();
            } else if c == quote && chars.next_if(|&(_, next)| next == quote).is_none() {
                self.rest = &content[len + 1..];
                return Ok(Quoted {
                    start,
                    content: &content[..len],
                    quote,
                });
            }
        }
        Err(self.error("this quotation mark is never closed"))
    }

    /// Reads one level further in, and then the symbol that closes it.
    pub fn enclosed<T>(
        &mut self,
        inner: impl FnOnce(&mut Self) -> Result<T>,
        close: &str,
    ) -> Result<T> {
        let depth = self.depth;
        self.descend()?;
        let inner = inner(self)?;
        self.depth = depth;
        self.expect(close).map(|()| inner)
    }

    /// Counts a level of nesting until the end of what encloses it.
    pub fn descend(&mut self) -> Result<()> {
        if self.depth == MAX_NESTING {
            return Err(Error::limit("levels of nesting in a query", MAX_NESTING));
        }
        self.depth += 1;
        Ok(())
    }

    /// Says what was expected and, for the usual slips, what to write.
    pub fn expected(&self, wanted: &str) -> Error {
        match advice(self.rest.trim_start()) {
            Some(advice) => self.error(format!("expected {wanted}; {advice}")),
            None => self.error(format!("expected {wanted}")),
        }
    }

    pub fn error(&self, problem: impl Display) -> Error {
        self.error_at(self.at(), problem)
    }

    pub fn error_at(&self, at: usize, problem: impl Display) -> Error {
        Fault::new(at, problem).in_query(self.text)
    }
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The right form of what `rest` seems to mean.
fn advice(rest: &str) -> Option<String> {
    let after = rest.trim_start_matches(is_in_word);
    let word = &rest[..rest.len() - after.len()];
    let advice = match (word, after.trim_start().chars().next()) {
        ("", Some('“' | '”' | '‘' | '’' | '„' | '«')) => {
            "write plain quotation marks, \" or '"
        }
        ("", Some('/' | '$')) => "macros and variables are not supported, so write them out",
        ("", Some('?' | '*' | '+' | '{')) => {
            "a repetition follows a token or a group, as in []* or (\"a\"+)?"
        }
        ("", Some('&')) => "write one `&` between conditions, as in [lemma=\"run\" & pos=\"VERB\"]",
        ("", Some(',')) => "join conditions with `&`, and write tokens one after another",
        ("", Some('~')) => "values are regular expressions already, so write `=`",
        ("", Some('>' | '-')) => "write a dependency as A -obj-> B, or A --> B for any relation",
        ("", Some('<')) if rest.starts_with("<-") => "write the head first, as in A -obj-> B",
        ("", _) => return None,
        ("and" | "AND", _) => "write `&` for and",
        ("or" | "OR", _) => "write `|` for or",
        ("not" | "NOT", _) => "write `!` for not, as in [pos!=\"NOUN\"] or !within",
        ("where" | "WHERE", _) => "a global constraint follows `::`",
        ("contains", _) => "write `containing` between queries",
        ("WITHIN" | "CONTAINING", _) => "keywords are in lower case",
        ("TAB" | "rspan" | "rcapture", _) => return Some(format!("`{word}` is not supported")),
        (_, Some('=')) => {
            return Some(format!(
                "a condition stands in brackets, as in [{word}=\"…\"], with `&` before each further one"
            ));
        }
        _ => return Some(format!("write \"{word}\" to find that text")),
    };
    Some(advice.into())
}
